//! Formulas as clauses.
//!
//! An integer is encoded by how far it is above its low bound: in unary if it is narrow, which propagates
//! best, and else in binary. Either form is derived from the other when an operator needs it. A sum has no
//! form of its own: each comparison with it uses a counter if that is small enough, and else adders.

mod binary;
mod circuit;
mod counter;
mod dimacs;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use varisat::{ExtendFormula, Lit, Var};

use self::binary::weighted;
use self::circuit::{Circuit, Gate, Wire};
use self::counter::Counter;
use crate::acyclic::{Acyclic, Clauses};
use crate::term::{Choice, Node, width};
use crate::{Bool, Budget, Formula, Int, Unknown};

/// The widest span that is written in unary.
const UNARY_SPAN: i128 = 256;

/// How many clauses a comparison with a sum of `terms` terms may take as a counter. The more terms, the
/// worse adders propagate, and the more a counter is worth.
fn counter_allowance(terms: usize) -> i128 {
    (200_000 + 4_000 * terms as i128).min(4_000_000)
}

/// A formula's variable is its low bound plus the worth of those of its digits that hold.
pub(crate) struct Digit {
    pub(crate) node: usize,
    pub(crate) variable: Var,
    pub(crate) worth: u64,
}

/// What a node has become so far.
#[derive(Clone, Default)]
struct Forms {
    translated: bool,
    wire: Option<Wire>,
    unary: Option<Rc<[Wire]>>,
    binary: Option<Rc<[Wire]>>,
}

/// Translates one growing formula, each part once.
#[derive(Default)]
pub(crate) struct Encoder {
    circuit: Circuit,
    forms: Vec<Forms>,
    /// The counter of each weighted term, and of each sum with weight 1.
    counters: FxHashMap<(i128, Int), Counter>,
    /// The quotient and remainder of the magnitudes.
    divisions: FxHashMap<(Int, Int), (Vec<Wire>, Vec<Wire>)>,
    acyclic: Acyclic<Wire>,
    digits: Vec<Digit>,
    asserted: usize,
}

impl Encoder {
    /// Adds the clauses for the new assertions to `sink`, and returns a literal for each assumption.
    pub(crate) fn encode(
        &mut self,
        f: &Formula,
        assuming: &[Bool],
        sink: &mut impl ExtendFormula,
        budget: &Budget,
    ) -> Result<Vec<Lit>, Unknown> {
        let assertions = &f.assertions[self.asserted..];
        self.asserted = f.assertions.len();
        self.translate(f, assertions.iter().chain(assuming).map(|b| b.node()), budget)?;
        let mut acyclic = std::mem::take(&mut self.acyclic);
        acyclic.encode(f, self, budget)?;
        self.acyclic = acyclic;
        for &assertion in assertions.iter().rev() {
            self.circuit.require(self.wire(assertion));
        }
        let literals = assuming.iter().map(|&b| self.circuit.literal(self.wire(b))).collect();
        self.circuit.flush(sink, budget)?;
        Ok(literals)
    }

    pub(crate) fn variable_count(&self) -> usize {
        self.circuit.variable_count
    }

    /// The digits of the variables translated so far. Those of one variable are together.
    pub(crate) fn digits(&self) -> &[Digit] {
        &self.digits
    }

    fn translate(
        &mut self,
        f: &Formula,
        roots: impl Iterator<Item = usize>,
        budget: &Budget,
    ) -> Result<(), Unknown> {
        self.forms.resize(f.len(), Forms::default());
        for node in f.pending(roots, |node| self.forms[node].translated) {
            budget.check()?;
            self.forms[node] = Forms { translated: true, ..self.forms_of(f, node) };
        }
        Ok(())
    }

    /// The first form of a node whose operands are translated.
    fn forms_of(&mut self, f: &Formula, node: usize) -> Forms {
        let wire = |wire| Forms { wire: Some(wire), ..Forms::default() };
        let unary = |digits: Vec<Wire>| Forms { unary: Some(digits.into()), ..Forms::default() };
        let binary = |bits: Vec<Wire>| Forms { binary: Some(bits.into()), ..Forms::default() };
        let x = Int::of(node);
        let (low, span) = (f.low(x), f.span(x));
        match *f.node(node) {
            Node::True => wire(Wire::TRUE),
            Node::Boolean => wire(self.input(node, 1)),
            Node::All(ref parts) => {
                let parts: Vec<Wire> = parts.iter().map(|&part| self.wire(part)).collect();
                wire(self.circuit.all(parts))
            }
            Node::AtLeast(x, k) => wire(self.reaches(f, x, k)),
            Node::Integer if is_narrow(f, x) => {
                let digits: Vec<Wire> = (0..span).map(|_| self.input(node, 1)).collect();
                digits.windows(2).for_each(|pair| self.circuit.clause(&[pair[0], !pair[1]]));
                unary(digits)
            }
            Node::Integer => {
                let bits: Vec<Wire> = (0..width(span)).map(|place| self.input(node, 1 << place)).collect();
                let too_high = self.circuit.bits_reach(&bits, span + 1);
                self.circuit.require(!too_high);
                binary(bits)
            }
            Node::Indicator(b) => unary(vec![self.wire(b)]),
            Node::Sum(..) | Node::Rank => Forms::default(),
            Node::Before(a, b) => {
                let chosen = self.input(node, 1);
                self.acyclic.edges.push((a, b, chosen));
                wire(chosen)
            }
            Node::Choose(choice, c, a, b) if is_narrow(f, x) => {
                let digits = (low + 1..=low + span).map(|k| {
                    let (a, b) = (self.reaches(f, a, k), self.reaches(f, b, k));
                    match choice {
                        Choice::Either => self.circuit.choose(self.wire(c), a, b),
                        Choice::Smaller => self.circuit.all([a, b]),
                        Choice::Larger => self.circuit.any([a, b]),
                    }
                });
                unary(digits.collect())
            }
            Node::Choose(_, c, a, b) => {
                let c = self.wire(c);
                let [a, b] = [a, b].map(|side| self.bits_above(f, side, low, width(span)));
                binary(a.into_iter().zip(b).map(|(a, b)| self.circuit.choose(c, a, b)).collect())
            }
            Node::Product(a, b) => binary(self.product(f, x, a, b)),
            Node::Quotient(a, b) | Node::Remainder(a, b) => binary(self.division(f, x, a, b)),
        }
    }

    fn input(&mut self, node: usize, worth: u64) -> Wire {
        let wire = self.circuit.gate(Gate::Input);
        self.digits.push(Digit { node, variable: self.circuit.literal(wire).var(), worth });
        wire
    }

    fn wire(&self, b: Bool) -> Wire {
        self.forms[b.node()].wire.expect("operands are translated first").negated_if(b.is_negated())
    }

    /// Holds when `x >= k`.
    fn reaches(&mut self, f: &Formula, x: Int, k: i128) -> Wire {
        let (k, span) = (k - f.low(x), f.span(x));
        if k <= 0 || k > span {
            return (k <= 0).into();
        }
        if let Some(digits) = &self.forms[x.node()].unary {
            return digits[k as usize - 1];
        }
        if let Node::Sum(_, terms) = f.node(x.node())
            && terms.iter().all(|&(_, term)| is_narrow(f, term))
        {
            if span == terms.len() as i128 && (k == 2 || k == span - 1) {
                // All but one hold unless two fail.
                let failures = k != 2;
                let wires: Vec<Wire> = terms
                    .iter()
                    .map(|&(weight, term)| self.unary(f, term)[0].negated_if((weight < 0) != failures))
                    .collect();
                return self.circuit.two_of(&wires).negated_if(failures);
            }
            let counter = self.sum_counter(f, x, terms);
            if self.circuit.counters.cost(counter, k) <= counter_allowance(terms.len()) {
                return self.circuit.reaches(counter, k);
            }
        }
        let bits = self.binary(f, x);
        self.circuit.bits_reach(&bits, k)
    }

    /// Terms of one weight form a balanced tree. The trees form a chain with the heaviest outermost, which
    /// is a decision diagram when all the weights differ.
    fn sum_counter(&mut self, f: &Formula, sum: Int, terms: &[(i128, Int)]) -> Counter {
        if let Some(&counter) = self.counters.get(&(1, sum)) {
            return counter;
        }
        let mut terms = terms.to_vec();
        terms.sort_by_key(|(weight, _)| weight.abs());
        let trees: Vec<Counter> =
            terms.chunk_by(|a, b| a.0.abs() == b.0.abs()).map(|alike| self.tree(f, alike)).collect();
        let counter = trees[1..].iter().fold(trees[0], |rest, &tree| self.circuit.counters.add(tree, rest));
        self.counters.insert((1, sum), counter);
        counter
    }

    /// Splits by the bits of the terms' numbers, so that sums with many terms in common share subtrees.
    fn tree(&mut self, f: &Formula, terms: &[(i128, Int)]) -> Counter {
        let (first, last) = (terms[0].1.node(), terms[terms.len() - 1].1.node());
        if first == last {
            return self.leaf(f, terms[0]);
        }
        let bit = 1 << (first ^ last).ilog2();
        let (left, right) = terms.split_at(terms.partition_point(|(_, x)| x.node() & bit == 0));
        let (left, right) = (self.tree(f, left), self.tree(f, right));
        self.circuit.counters.add(left, right)
    }

    fn leaf(&mut self, f: &Formula, (weight, x): (i128, Int)) -> Counter {
        if let Some(&counter) = self.counters.get(&(weight, x)) {
            return counter;
        }
        let mut digits = self.unary(f, x);
        if weight < 0 {
            digits = digits.iter().rev().map(|&digit| !digit).collect();
        }
        let counter = self.circuit.counters.digits(weight.abs(), digits);
        self.counters.insert((weight, x), counter);
        counter
    }

    fn unary(&mut self, f: &Formula, x: Int) -> Rc<[Wire]> {
        if let Some(digits) = &self.forms[x.node()].unary {
            return digits.clone();
        }
        let (low, high) = f.range(x);
        let digits = (low + 1..=high).map(|k| self.reaches(f, x, k)).collect();
        self.forms[x.node()].unary.insert(digits).clone()
    }

    fn binary(&mut self, f: &Formula, x: Int) -> Rc<[Wire]> {
        if let Some(bits) = &self.forms[x.node()].binary {
            return bits.clone();
        }
        let bits = if let Node::Sum(constant, terms) = f.node(x.node()) {
            let (mut constant, mut parts) = (constant - f.low(x), Vec::new());
            for &(weight, term) in terms.iter() {
                constant += weight * f.low(term);
                parts.extend(weighted(weight, &self.binary(f, term)));
            }
            self.circuit.total(constant, parts, width(f.span(x)))
        } else {
            let digits = self.unary(f, x);
            self.circuit.bits_of(&digits)
        };
        self.forms[x.node()].binary.insert(bits.into()).clone()
    }

    /// The low `len` bits of `x - base`, in two's complement.
    fn bits_above(&mut self, f: &Formula, x: Int, base: i128, len: usize) -> Vec<Wire> {
        let bits = self.binary(f, x);
        self.circuit.total(f.low(x) - base, weighted(1, &bits), len)
    }

    fn product(&mut self, f: &Formula, product: Int, a: Int, b: Int) -> Vec<Wire> {
        let (a_bits, b_bits) = (self.binary(f, a), self.binary(f, b));
        let mut parts: Vec<_> = weighted(f.low(b), &a_bits).chain(weighted(f.low(a), &b_bits)).collect();
        for (weight, a_bit) in weighted(1, &a_bits) {
            parts.extend(
                weighted(weight, &b_bits).map(|(weight, b_bit)| (weight, self.circuit.all([a_bit, b_bit]))),
            );
        }
        self.circuit.total(f.low(a) * f.low(b) - f.low(product), parts, width(f.span(product)))
    }

    /// If `a` is negative and `-1 - a` gives `q` and `r`, then `a` gives `-1 - q` and `b - 1 - r`. In two's
    /// complement, `-1 - n` is `n` with every bit flipped.
    fn division(&mut self, f: &Formula, result: Int, a: Int, b: Int) -> Vec<Wire> {
        let negative = !self.reaches(f, a, 0);
        let flipped = |circuit: &mut Circuit, bits: &[Wire]| -> Vec<Wire> {
            bits.iter().map(|&bit| circuit.differ(negative, bit)).collect()
        };
        let divisor = self.bits_above(f, b, 0, width(f.range(b).1));
        if !self.divisions.contains_key(&(a, b)) {
            let (low, high) = f.range(a);
            let signed = self.bits_above(f, a, 0, width(high.max(-1 - low)));
            let dividend = flipped(&mut self.circuit, &signed);
            self.divisions.insert((a, b), self.circuit.divide(&dividend, &divisor));
        }
        let (quotient, remainder) = &self.divisions[&(a, b)];
        let is_quotient = matches!(f.node(result.node()), Node::Quotient(..));
        let bits = flipped(&mut self.circuit, if is_quotient { quotient } else { remainder });
        let mut parts: Vec<_> = weighted(1, &bits).chain([(-1 << bits.len(), negative)]).collect();
        if !is_quotient {
            parts.extend(
                weighted(1, &divisor).map(|(weight, bit)| (weight, self.circuit.all([negative, bit]))),
            );
        }
        self.circuit.total(-f.low(result), parts, width(f.span(result)))
    }
}

impl Clauses for Encoder {
    type Literal = Wire;

    fn fresh(&mut self) -> Wire {
        self.circuit.gate(Gate::Input)
    }

    fn imply(&mut self, premises: &[&Wire], conclusion: Option<Wire>) {
        self.circuit.clause(&premises.iter().map(|&&premise| !premise).chain(conclusion).collect::<Vec<_>>());
    }

    fn rises(&mut self, f: &Formula, source: Int, target: Int) -> Wire {
        let [low, high] = [source, target].map(|rank| {
            let bits = (0..width(f.span(rank))).map(|_| self.circuit.gate(Gate::Input));
            self.forms[rank.node()].binary.get_or_insert_with(|| bits.collect()).clone()
        });
        let pairs = low.iter().zip(high.iter());
        pairs.fold(Wire::FALSE, |so_far, (&low, &high)| self.circuit.majority([so_far, !low, high]))
    }
}

fn is_narrow(f: &Formula, x: Int) -> bool {
    f.span(x) <= UNARY_SPAN
}
