//! Sums in unary: totalizers, built on demand.
//!
//! A counter is a number from 0 up: a weighted unary number, or the sum of two counters. Only the
//! thresholds that some clause mentions get a gate, and each mentions only the thresholds of the two halves
//! that bear on it. That truncates the totalizer from both ends, and shares it between comparisons.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Gate, Wire};
use crate::term::{divide_up, gcd};

/// Up to this many wires, "two of them hold" is a disjunction of pairs.
const PAIRWISE: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Counter(usize);

enum Shape {
    /// Wire `i` holds when the counter is more than `i` steps.
    Digits(Rc<[Wire]>),
    /// The first half has no more values than the second.
    Sum(Counter, Counter),
}

/// A counter's values are among the multiples of `step` from 0 to `top`.
struct Entry {
    step: i128,
    top: i128,
    shape: Shape,
}

#[derive(Default)]
pub(super) struct Counters {
    entries: Vec<Entry>,
    sums: FxHashMap<(Counter, Counter), Counter>,
    thresholds: FxHashMap<(Counter, i128), Wire>,
}

impl Counters {
    /// `step` for each of the digits that holds. Each digit must imply the one before it.
    pub(super) fn digits(&mut self, step: i128, digits: Rc<[Wire]>) -> Counter {
        self.entries.push(Entry { step, top: step * digits.len() as i128, shape: Shape::Digits(digits) });
        Counter(self.entries.len() - 1)
    }

    pub(super) fn add(&mut self, a: Counter, b: Counter) -> Counter {
        *self.sums.entry((a, b)).or_insert_with(|| {
            let (x, y) = (&self.entries[a.0], &self.entries[b.0]);
            let shape = if x.top / x.step <= y.top / y.step { Shape::Sum(a, b) } else { Shape::Sum(b, a) };
            self.entries.push(Entry { step: gcd(x.step, y.step), top: x.top + y.top, shape });
            Counter(self.entries.len() - 1)
        })
    }

    /// At most about how many clauses one direction of "`counter` is at least `k`" takes.
    pub(super) fn cost(&self, counter: Counter, k: i128) -> i128 {
        let window = k.min(self.entries[counter.0].top - k + 1);
        let values = |counter: Counter| {
            let entry = &self.entries[counter.0];
            entry.top.min(window) / entry.step + 1
        };
        let mut cost = 0i128;
        let mut asked = vec![(counter, 1i128)];
        while let Some((counter, thresholds)) = asked.pop() {
            if let Shape::Sum(a, b) = self.entries[counter.0].shape {
                let clauses = thresholds.saturating_mul(values(a));
                cost = cost.saturating_add(clauses);
                asked.extend([(a, values(a)), (b, values(b).min(clauses))]);
            }
        }
        cost
    }
}

impl Circuit {
    /// Holds when `counter` is at least `k`.
    pub(super) fn reaches(&mut self, counter: Counter, k: i128) -> Wire {
        let entry = &self.counters.entries[counter.0];
        if k <= 0 || k > entry.top {
            return (k <= 0).into();
        }
        let steps = divide_up(k, entry.step);
        if let Shape::Digits(digits) = &entry.shape {
            return digits[steps as usize - 1];
        }
        let k = steps * entry.step;
        if let Some(&wire) = self.counters.thresholds.get(&(counter, k)) {
            return wire;
        }
        let wire = self.gate(Gate::Reaches(counter, k));
        self.counters.thresholds.insert((counter, k), wire);
        wire
    }

    pub(super) fn define_reaches(&mut self, wire: Wire, counter: Counter, k: i128) {
        let Shape::Sum(a, b) = self.counters.entries[counter.0].shape else {
            unreachable!("digits need no gate")
        };
        let Entry { step, top, .. } = self.counters.entries[a.0];
        // With less than this, `a` falls short whatever `b` is.
        let least = divide_up(k - self.counters.entries[b.0].top, step);
        let enough = divide_up(k, step);
        if wire.is_negated() {
            for value in (least.max(0)..=enough.min(top / step)).map(|steps| steps * step) {
                let short = [!self.reaches(a, value), !self.reaches(b, k - value)];
                self.premised(wire, &short);
            }
        } else {
            for value in ((least - 1).max(0)..=(enough - 1).min(top / step)).map(|steps| steps * step) {
                let made_up = [self.reaches(a, value + 1), self.reaches(b, k - value)];
                self.premised(wire, &made_up);
            }
        }
    }

    /// Holds when at least two of `wires` do. Laid out in a square, they then touch two rows or two columns
    /// (Chen's product encoding), which takes far fewer variables than a counter.
    pub(super) fn two_of(&mut self, wires: &[Wire]) -> Wire {
        let mut ways = Vec::new();
        if wires.len() <= PAIRWISE {
            for (i, &a) in wires.iter().enumerate() {
                ways.extend(wires[..i].iter().map(|&b| self.all([a, b])));
            }
        } else {
            let side = wires.len().isqrt();
            let rows: Vec<Wire> = wires.chunks(side).map(|row| self.any(row.iter().copied())).collect();
            let columns: Vec<Wire> =
                (0..side).map(|i| self.any(wires[i..].iter().copied().step_by(side))).collect();
            ways.extend([self.two_of(&rows), self.two_of(&columns)]);
        }
        self.any(ways)
    }
}
