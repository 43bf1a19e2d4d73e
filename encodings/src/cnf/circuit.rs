//! Gates, and the clauses that define them.
//!
//! A gate costs nothing until a clause mentions it. Then it gets a variable, and clauses for one direction
//! only: the literal that was mentioned implies its meaning (Plaisted and Greenbaum). So in a model an
//! input's variable can be trusted, and a gate's only where it is true in the direction that was used.

use rustc_hash::FxHashSet;
use varisat::{ExtendFormula, Lit, Var};

use super::counter::{Counter, Counters};
use crate::term::conjuncts;
use crate::{Budget, Unknown};

/// The output of a gate, or its negation: a handle like a formula's, but numbered by the circuit.
pub(super) type Wire = crate::Bool;

#[derive(Clone)]
pub(super) enum Gate {
    True,
    Input,
    All(Box<[Wire]>),
    Choose([Wire; 3]),
    Majority([Wire; 3]),
    /// The counter is at least this.
    Reaches(Counter, i128),
}

struct Slot {
    gate: Gate,
    variable: Option<Var>,
    /// Whether the output, and its negation, have been given their meaning.
    defined: [bool; 2],
}

pub(super) struct Circuit {
    slots: Vec<Slot>,
    pub(super) counters: Counters,
    pub(super) variable_count: usize,
    required: Vec<Wire>,
    undefined: Vec<Wire>,
    /// Clauses not yet handed over, each ended by `None`.
    clauses: Vec<Option<Lit>>,
}

impl Default for Circuit {
    fn default() -> Self {
        Self {
            slots: vec![Slot { gate: Gate::True, variable: None, defined: [false; 2] }],
            counters: Counters::default(),
            variable_count: 0,
            required: Vec::new(),
            undefined: Vec::new(),
            clauses: Vec::new(),
        }
    }
}

impl Circuit {
    pub(super) fn gate(&mut self, gate: Gate) -> Wire {
        self.slots.push(Slot { gate, variable: None, defined: [false; 2] });
        Wire::of(self.slots.len() - 1)
    }

    pub(super) fn all(&mut self, parts: impl IntoIterator<Item = Wire>) -> Wire {
        match conjuncts(parts).as_deref() {
            None => Wire::FALSE,
            Some([]) => Wire::TRUE,
            Some(&[only]) => only,
            Some(parts) => self.gate(Gate::All(parts.into())),
        }
    }

    pub(super) fn any(&mut self, parts: impl IntoIterator<Item = Wire>) -> Wire {
        !self.all(parts.into_iter().map(|part| !part))
    }

    pub(super) fn choose(&mut self, c: Wire, a: Wire, b: Wire) -> Wire {
        match (c, a, b) {
            _ if a == b => a,
            (Wire::TRUE, ..) => a,
            (Wire::FALSE, ..) => b,
            (_, Wire::TRUE, _) => self.any([c, b]),
            (_, Wire::FALSE, _) => self.all([!c, b]),
            (.., Wire::TRUE) => self.any([!c, a]),
            (.., Wire::FALSE) => self.all([c, a]),
            _ => self.gate(Gate::Choose([c, a, b])),
        }
    }

    pub(super) fn differ(&mut self, a: Wire, b: Wire) -> Wire {
        self.choose(a, !b, b)
    }

    pub(super) fn majority(&mut self, mut votes: [Wire; 3]) -> Wire {
        votes.sort_unstable();
        match votes {
            [Wire::TRUE, a, b] => self.any([a, b]),
            [Wire::FALSE, a, b] => self.all([a, b]),
            _ => self.gate(Gate::Majority(votes)),
        }
    }

    /// Makes `wire` hold in every model.
    pub(super) fn require(&mut self, wire: Wire) {
        self.required.push(wire);
    }

    /// A literal that implies `wire`, and can be true whenever `wire` is.
    pub(super) fn literal(&mut self, wire: Wire) -> Lit {
        let slot = &mut self.slots[wire.node()];
        let variable = *slot.variable.get_or_insert_with(|| {
            self.variable_count += 1;
            Var::from_index(self.variable_count - 1)
        });
        if !std::mem::replace(&mut slot.defined[usize::from(wire.is_negated())], true) {
            self.undefined.push(wire);
        }
        variable.lit(!wire.is_negated())
    }

    pub(super) fn clause(&mut self, wires: &[Wire]) {
        if !wires.contains(&Wire::TRUE) {
            for &wire in wires.iter().filter(|&&wire| wire != Wire::FALSE) {
                let literal = self.literal(wire);
                self.clauses.push(Some(literal));
            }
            self.clauses.push(None);
        }
    }

    /// Hands over the clauses for everything that was required or mentioned so far.
    pub(super) fn flush(&mut self, sink: &mut impl ExtendFormula, budget: &Budget) -> Result<(), Unknown> {
        // Shared parts of required conjunctions would otherwise be visited once for each path to them.
        let mut enforced = FxHashSet::default();
        let mut clause = Vec::new();
        loop {
            budget.check()?;
            for entry in self.clauses.drain(..) {
                match entry {
                    Some(literal) => clause.push(literal),
                    None => {
                        sink.add_clause(&clause);
                        clause.clear();
                    }
                }
            }
            if let Some(wire) = self.undefined.pop() {
                self.define(wire);
            } else if let Some(wire) = self.required.pop() {
                if enforced.insert(wire) {
                    self.enforce(wire);
                }
            } else {
                return Ok(());
            }
        }
    }

    /// A required conjunction or disjunction needs no variable of its own.
    fn enforce(&mut self, wire: Wire) {
        match &self.slots[wire.node()].gate {
            Gate::All(parts) if wire.is_negated() => {
                self.clause(&parts.iter().map(|&part| !part).collect::<Vec<_>>())
            }
            Gate::All(parts) => self.required.extend(parts),
            _ => self.clause(&[wire]),
        }
    }

    /// Adds the clauses by which `wire` implies its meaning.
    fn define(&mut self, wire: Wire) {
        let negated = wire.is_negated();
        match self.slots[wire.node()].gate.clone() {
            Gate::Input => {}
            Gate::True => {
                let always = self.literal(Wire::TRUE);
                self.clauses.extend([Some(always), None]);
            }
            Gate::All(parts) if negated => {
                self.premised(wire, &parts.iter().map(|&part| !part).collect::<Vec<_>>())
            }
            Gate::All(parts) => parts.iter().for_each(|&part| self.premised(wire, &[part])),
            Gate::Choose([c, a, b]) => {
                let (a, b) = (a.negated_if(negated), b.negated_if(negated));
                self.premised(wire, &[!c, a]);
                self.premised(wire, &[c, b]);
                if a != !b {
                    self.premised(wire, &[a, b]);
                }
            }
            Gate::Majority(votes) => {
                let [a, b, c] = votes.map(|vote| vote.negated_if(negated));
                [[a, b], [a, c], [b, c]].iter().for_each(|pair| self.premised(wire, pair));
            }
            Gate::Reaches(counter, k) => self.define_reaches(wire, counter, k),
        }
    }

    /// Adds that `premise`, which is being defined, implies one of `wires`. Its negation appears in the
    /// clause without asking for a definition in turn.
    pub(super) fn premised(&mut self, premise: Wire, wires: &[Wire]) {
        if !wires.contains(&Wire::TRUE) {
            let premise = self.literal(premise);
            self.clauses.push(Some(!premise));
            self.clause(wires);
        }
    }
}
