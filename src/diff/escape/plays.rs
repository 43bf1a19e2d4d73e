//! A play of each game from one inventory, as a formula.
//!
//! That the second game lacks an atom is easy to say: a set that is closed under its rules lacks it. That the
//! first has it needs a loop not to support itself, which is learnt from each model in which one does.
//!
//! The formula *covers* only the atoms that were asked about and those that they depend on, so a small change to a
//! large game makes a small problem.

use encodings::{Bool, Formula, Int, Model, Unknown};
use fixedbitset::FixedBitSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;

use super::rules::{Language, Rules};
use crate::diff::joint::Joint;
use crate::diff::layout::Common;
use crate::diff::player::Probe;
use crate::diff::supply::Supply;
use crate::solve::{Encoding, Terms};
use crate::world::Leaf;

pub(super) struct Plays<'a> {
    first: &'a Rules,
    second: &'a Rules,
    layouts: &'a Common<'a>,
    shared: Shared<'a>,
    /// By atom: whether the first player has it so far, and whether the second ever can.
    has: Vec<Bool>,
    can: Vec<Bool>,
    /// By price: whether the first player has paid it, whether the second is known to afford it, and both.
    paid: Vec<Bool>,
    affordable: Vec<Bool>,
    copied: Vec<Bool>,
    /// By rule of the first game whose head is covered: whether it applies.
    bodies: Vec<Bool>,
    covered: FixedBitSet,
    /// The items that a covered rule spends.
    keys: FxHashSet<usize>,
}

/// The variables that both games read.
struct Shared<'a> {
    language: &'a Language,
    encoding: Encoding<'a>,
    /// By position in the stock.
    counts: Vec<Int>,
}

/// What a model says of the first player.
pub(super) struct Claim {
    pub probe: Probe,
    /// By price.
    pub paid: FixedBitSet,
    atoms: FixedBitSet,
}

impl<'a> Plays<'a> {
    pub fn new(
        joint: &Joint,
        language: &'a Language,
        [first, second]: [&'a Rules; 2],
        layouts: &'a Common<'a>,
    ) -> Self {
        let mut encoding = layouts.encoding();
        let formula = &mut encoding.formula;
        let counts = joint.stock.iter().map(|stock| formula.integer("", 0, stock.copies.into())).collect();
        let mut fresh = |len: usize| (0..len).map(|_| formula.boolean("")).collect::<Vec<_>>();
        let [mut has, can] = [(); 2].map(|()| fresh(language.atoms.len));
        let [paid, affordable] = [(); 2].map(|()| fresh(language.prices.len()));
        let copied = paid.iter().zip(&affordable).map(|(&paid, &may)| formula.all([paid, may])).collect();
        let key_spots: FxHashSet<usize> = language
            .prices
            .iter()
            .flat_map(|price| &first.supplies[price.key].found)
            .map(|it| it.0)
            .collect();
        for (atom, has) in has.iter_mut().enumerate() {
            let is_read = !first.reading[atom].is_empty() || key_spots.contains(&atom);
            if !is_read || first.giving[atom].is_empty() {
                *has = Bool::FALSE;
            }
        }
        Self {
            first,
            second,
            layouts,
            shared: Shared { language, encoding, counts },
            has,
            can,
            paid,
            affordable,
            copied,
            bodies: vec![Bool::FALSE; first.list.len()],
            covered: FixedBitSet::with_capacity(language.atoms.len),
            keys: FxHashSet::default(),
        }
    }

    pub fn formula(&mut self) -> &mut Formula {
        &mut self.shared.encoding.formula
    }

    /// Asserts the rules of both games for these atoms, and for all that they depend on.
    pub fn cover(&mut self, atoms: impl Iterator<Item = usize>) {
        let (first, second) = (self.first, self.second);
        let (mut pending, mut atoms): (Vec<usize>, _) = (atoms.collect(), Vec::new());
        while let Some(atom) = pending.pop() {
            if self.covered.put(atom) {
                continue;
            }
            atoms.push(atom);
            for rules in [first, second] {
                for &rule in &rules.giving[atom] {
                    pending.extend(rules.inputs(rule));
                    for key in rules.prices(rule).map(|price| self.shared.language.prices[price].key) {
                        if self.keys.insert(key) {
                            self.limit_spending(key);
                            pending.extend(first.supplies[key].found.iter().map(|found| found.0));
                        }
                    }
                }
            }
        }
        atoms.sort_unstable();

        let giving = |rules: &'a Rules| atoms.iter().flat_map(|&atom| &rules.giving[atom]).copied();
        for (rule, body) in giving(first).zip(self.shared.bodies(first, giving(first), &self.has, &self.paid))
        {
            self.bodies[rule] = body;
        }
        for &atom in &atoms {
            let support = first.giving[atom].iter().map(|&rule| self.bodies[rule]);
            self.shared.encoding.assert_any(support.chain([!self.has[atom]]));
        }
        for (rule, body) in
            giving(second).zip(self.shared.bodies(second, giving(second), &self.can, &self.copied))
        {
            self.shared.encoding.assert_any([!body, self.can[second.list[rule].head]]);
        }
    }

    /// Asserts that the first player spends no more of the key than they gain.
    fn limit_spending(&mut self, key: usize) {
        let Shared { language, encoding: Encoding { formula, .. }, counts } = &mut self.shared;
        let prices = language.prices.iter().zip(&self.paid).filter(|(price, _)| price.key == key);
        let spent: Vec<_> = prices.map(|(price, &paid)| (price.amount, formula.indicator(paid))).collect();
        let (spent, gained) =
            (formula.sum(spent), count(formula, counts, &self.first.supplies[key], &self.has));
        let is_enough = formula.le(spent, gained);
        formula.assert(is_enough);
    }

    /// Whether the rule, whose head is covered, gives the first player what the second cannot get.
    pub fn outruns_by(&mut self, rule: usize) -> Bool {
        let parts = [self.bodies[rule], !self.can[self.first.list[rule].head]];
        self.formula().all(parts)
    }

    /// Whether the first player has the atom, and the second cannot get it.
    pub fn is_lead(&mut self, atom: usize) -> Bool {
        let parts = [self.has[atom], !self.can[atom]];
        self.formula().all(parts)
    }

    /// Assumptions that the first player leads in no other atoms.
    pub fn leading_only_in(&mut self, atoms: &FixedBitSet) -> Vec<Bool> {
        let others: Vec<usize> = self.covered.difference(atoms).collect();
        others.into_iter().map(|atom| !self.is_lead(atom)).collect()
    }

    /// Assumptions that the second player affords just the prices that pass the test.
    pub fn affording(&self, test: impl Fn(usize) -> bool) -> Vec<Bool> {
        let prices = self.shared.language.prices.iter().zip(&self.affordable).enumerate();
        let covered = prices.filter(|(_, (price, _))| self.keys.contains(&price.key));
        covered.map(|(price, (_, &affords))| if test(price) { affords } else { !affords }).collect()
    }

    pub fn read(&self, model: &Model) -> Claim {
        let Shared { encoding, counts, .. } = &self.shared;
        let mut layout = self.layouts.listed[0].clone();
        encoding.read_layout(model, &mut layout);
        let counts = counts.iter().map(|&count| model.integer(&encoding.formula, count) as u32).collect();
        let holds = |variable| model.boolean(&encoding.formula, variable);
        let mut paid = FixedBitSet::with_capacity(self.paid.len());
        paid.extend((0..self.paid.len()).filter(|&price| holds(self.paid[price])));
        let mut atoms = FixedBitSet::with_capacity(self.has.len());
        atoms.extend(self.covered.ones().filter(|&atom| holds(self.has[atom])));
        Claim { probe: Probe { counts, layout }, paid, atoms }
    }

    /// Learns that what is claimed beyond what the player `got` needs support from outside itself.
    pub fn break_loops(&mut self, claim: &Claim, got: &FixedBitSet) -> Result<(), Unknown> {
        let graph = self.sources(claim, got);
        let mut rests_on_claim = FixedBitSet::with_capacity(self.has.len());
        let mut learnt = false;
        // Sources come before what rests on them, and only the lowest loops are worth a lesson.
        for component in kosaraju_scc(&graph) {
            let is_above =
                component.iter().flat_map(|&atom| graph.neighbors(atom)).any(|it| rests_on_claim[it.index()]);
            let is_claimed = component.iter().any(|atom| claim.atoms[atom.index()] && !got[atom.index()]);
            rests_on_claim
                .extend(component.iter().filter(|_| is_above || is_claimed).map(|atom| atom.index()));
            if is_above || !is_claimed {
                continue;
            }
            let (mut without, mut members, mut pending) = (self.has.clone(), FxHashSet::default(), component);
            while let Some(atom) = pending.pop() {
                if members.insert(atom.index()) {
                    without[atom.index()] = Bool::FALSE;
                    pending.extend(graph.neighbors(atom));
                }
            }
            let giving = members.iter().flat_map(|&atom| &self.first.giving[atom]).copied();
            let support = self.shared.bodies(self.first, giving, &without, &self.paid);
            let any = self.shared.encoding.formula.any(members.iter().map(|&atom| self.has[atom]));
            self.shared.encoding.assert_any(support.into_iter().chain([!any]));
            learnt = true;
        }
        if learnt { Ok(()) } else { Err(crate::play::refused()) }
    }

    /// Of the atoms that the player has not `got`: an edge from each that is claimed to what it could have come from,
    /// through a rule whose `needs` the claim meets, and so on from there.
    fn sources(&self, Claim { probe, paid, atoms }: &Claim, got: &FixedBitSet) -> DiGraph<(), ()> {
        let (first, mut edges) = (self.first, Vec::new());
        let (mut pending, mut seen): (Vec<usize>, _) = (atoms.difference(got).collect(), atoms.clone());
        let is_met =
            |&&rule: &&usize| first.allows(self.shared.language, first.list[rule].needs, atoms, probe, paid);
        while let Some(atom) = pending.pop() {
            edges.push((atom as u32, atom as u32));
            for &rule in first.giving[atom].iter().filter(is_met) {
                let sources =
                    first.reads[rule].iter().filter(|&&read| atoms[read]).chain(&first.list[rule].at);
                for &source in sources.filter(|&&source| !got[source]) {
                    edges.push((atom as u32, source as u32));
                    pending.extend((!seen.put(source)).then_some(source));
                }
            }
        }
        DiGraph::from_edges(edges)
    }
}

impl Shared<'_> {
    /// Whether each of the `chosen` rules applies to a player who has the atoms `on` and pays `paid`.
    fn bodies(
        &mut self,
        rules: &Rules,
        chosen: impl Iterator<Item = usize>,
        on: &[Bool],
        paid: &[Bool],
    ) -> Vec<Bool> {
        let Encoding { formula, randoms, joins, .. } = &mut self.encoding;
        let atoms = self.language.atoms;
        let mut read = |formula: &mut Formula, leaf| {
            let truth = match leaf {
                Leaf::Count(item) => return count(formula, &self.counts, &rules.supplies[item], on),
                Leaf::Random(random) => return randoms[random],
                Leaf::Visited(node) => formula.any(on[atoms.places(node.index())].iter().copied()),
                Leaf::Collected(spot) => on[spot],
                Leaf::Opened(lock) => on[atoms.lock(lock.index())],
                Leaf::Variable(price) => paid[price],
                Leaf::Joined(shuffle, left, right) => joins[shuffle][left as usize][right as usize],
                Leaf::Level(_) | Leaf::Placed(_) => unreachable!("no rule reads {leaf:?}"),
            };
            formula.indicator(truth)
        };
        let mut terms = Terms::new(&self.language.exprs, formula, &mut read);
        let bodies = chosen.map(|index| match rules.list[index].at.map_or(Bool::TRUE, |at| on[at]) {
            Bool::FALSE => Bool::FALSE,
            at => {
                let needs = terms.truth(rules.list[index].needs);
                terms.formula.all([at, needs])
            }
        });
        bodies.collect()
    }
}

/// What a player gains who starts with `counts` and has the atoms `on`.
fn count(formula: &mut Formula, counts: &[Int], supply: &Supply, on: &[Bool]) -> Int {
    let mut terms = vec![(1, formula.constant(supply.starting))];
    for &(stock, most, each) in &supply.held {
        let most = formula.constant(most.into());
        terms.push((each, formula.min(counts[stock], most)));
    }
    terms.extend(supply.found.iter().map(|&(spot, each)| (each, formula.indicator(on[spot]))));
    formula.sum(terms)
}
