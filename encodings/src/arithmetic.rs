//! The integer operators and comparisons.
//!
//! Every comparison becomes "a term is at least a constant", with sums in lowest terms, so that the ways
//! of writing one condition meet in one node.

use crate::Formula;
use crate::term::{Bool, Choice, Int, Node, divide_up, gcd};

/// No term, and no part of a sum, is larger than this. The back ends rely on the room left in `i128`.
const LARGEST: i128 = 1 << 120;
const TOO_LARGE: &str = "a number is too large";
const ZERO_DIVISOR: &str = "a divisor may be 0";

pub(crate) fn saturate(value: i128) -> i64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

impl Formula {
    /// The term that is always `value`.
    pub fn constant(&mut self, value: i64) -> Int {
        self.linear(value.into(), [])
    }

    /// 1 when `b` holds, else 0.
    pub fn indicator(&mut self, b: Bool) -> Int {
        if b == Bool::TRUE {
            self.constant(1)
        } else if b.is_negated() {
            let opposite = self.indicator(!b);
            self.linear(1, [(-1, opposite)])
        } else {
            self.bounded(Node::Indicator(b), (0, 1))
        }
    }

    /// Limits that `x` stays within, both included. Assertions don't narrow them.
    pub fn bounds(&self, x: Int) -> (i64, i64) {
        let (low, high) = self.range(x);
        (saturate(low), saturate(high))
    }

    /// The sum of the terms, each times its weight.
    pub fn sum(&mut self, terms: impl IntoIterator<Item = (i64, Int)>) -> Int {
        self.linear(0, terms.into_iter().map(|(weight, x)| (weight.into(), x)))
    }

    /// `a` times `b`.
    pub fn product(&mut self, a: Int, b: Int) -> Int {
        let (a, b) = if (self.span(a), a) <= (self.span(b), b) { (a, b) } else { (b, a) };
        let (low, high) = self.range(a);
        match high - low {
            0 => self.linear(0, [(low, b)]),
            1 => {
                let is_high = self.reaches(a, high);
                let (if_high, if_low) = (self.linear(0, [(high, b)]), self.linear(0, [(low, b)]));
                self.choose(is_high, if_high, if_low)
            }
            _ => self.bounded(Node::Product(a, b), self.corners(a, b, i128::saturating_mul)),
        }
    }

    /// `a` divided by `b`, rounded down. The bounds of `b` must exclude 0.
    pub fn quotient(&mut self, a: Int, b: Int) -> Int {
        match self.range(b) {
            (1, 1) => a,
            (1.., _) => self.bounded(Node::Quotient(a, b), self.corners(a, b, i128::div_euclid)),
            (_, ..=-1) => {
                let (a, b) = (self.negative(a), self.negative(b));
                self.quotient(a, b)
            }
            _ => self.fail(ZERO_DIVISOR),
        }
    }

    /// What [`quotient`](Self::quotient) leaves over. It has the sign of `b`.
    pub fn remainder(&mut self, a: Int, b: Int) -> Int {
        match self.range(b) {
            (1.., largest) => match self.corners(a, b, i128::div_euclid) {
                (times, most) if times == most && (times == 0 || self.span(b) == 0) => {
                    self.linear(0, [(1, a), (-times, b)])
                }
                _ => {
                    let (low, high) = self.range(a);
                    let high = if low >= 0 { high.min(largest - 1) } else { largest - 1 };
                    self.bounded(Node::Remainder(a, b), (0, high))
                }
            },
            (_, ..=-1) => {
                let (a, b) = (self.negative(a), self.negative(b));
                let mirrored = self.remainder(a, b);
                self.negative(mirrored)
            }
            _ => self.fail(ZERO_DIVISOR),
        }
    }

    /// The smaller of the two.
    pub fn min(&mut self, a: Int, b: Int) -> Int {
        self.extreme(Choice::Smaller, a.min(b), a.max(b))
    }

    /// The larger of the two.
    pub fn max(&mut self, a: Int, b: Int) -> Int {
        self.extreme(Choice::Larger, a.min(b), a.max(b))
    }

    /// `a` when `c` holds, else `b`.
    pub fn choose(&mut self, c: Bool, a: Int, b: Int) -> Int {
        let ((a_low, a_high), (b_low, b_high)) = (self.range(a), self.range(b));
        if c == Bool::TRUE || a == b {
            a
        } else if c.is_negated() {
            self.choose(!c, b, a)
        } else if a_low == a_high && b_low == b_high {
            let chosen = self.indicator(c);
            self.linear(b_low, [(a_low - b_low, chosen)])
        } else {
            self.bounded(Node::Choose(Choice::Either, c, a, b), (a_low.min(b_low), a_high.max(b_high)))
        }
    }

    /// Holds when `a <= b`.
    pub fn le(&mut self, a: Int, b: Int) -> Bool {
        let gap = self.linear(0, [(1, b), (-1, a)]);
        self.reaches(gap, 0)
    }

    /// Holds when `a == b`.
    pub fn equal(&mut self, a: Int, b: Int) -> Bool {
        let both = [self.le(a, b), self.le(b, a)];
        self.all(both)
    }

    /// Holds when `x >= k`.
    pub fn at_least(&mut self, x: Int, k: i64) -> Bool {
        self.reaches(x, k.into())
    }

    /// Holds when `x <= k`.
    pub fn at_most(&mut self, x: Int, k: i64) -> Bool {
        !self.reaches(x, i128::from(k) + 1)
    }

    /// Holds when `x == k`.
    pub fn is(&mut self, x: Int, k: i64) -> Bool {
        let both = [self.at_least(x, k), self.at_most(x, k)];
        self.all(both)
    }

    /// Holds when `x >= k`.
    pub(crate) fn reaches(&mut self, x: Int, k: i128) -> Bool {
        let (low, high) = self.range(x);
        if k <= low || k > high {
            return (k <= low).into();
        }
        match self.node(x.node()).clone() {
            Node::Indicator(b) => b,
            Node::Sum(constant, terms) => self.sum_reaches(x, constant, &terms, k),
            _ => Bool::of(self.intern(Node::AtLeast(x, k), (0, 1))),
        }
    }

    fn sum_reaches(&mut self, sum: Int, constant: i128, terms: &[(i128, Int)], k: i128) -> Bool {
        let (low, high) = self.range(sum);
        let lightest = terms.iter().map(|(weight, _)| weight.abs()).min().unwrap_or(0);
        let any_step_does = k - low <= lightest;
        if any_step_does || high - k < lightest {
            let mut parts = Vec::with_capacity(terms.len());
            for &(weight, x) in terms {
                let (low, high) = self.range(x);
                let threshold = if (weight > 0) == any_step_does { low + 1 } else { high };
                parts.push(self.reaches(x, threshold).negated_if(weight < 0));
            }
            return if any_step_does { self.any(parts) } else { self.all(parts) };
        }
        let factor = terms.iter().fold(0, |factor, &(weight, _)| gcd(factor, weight)) * terms[0].0.signum();
        if (constant, factor) == (0, 1) {
            return Bool::of(self.intern(Node::AtLeast(sum, k), (0, 1)));
        }
        let reduced = self.linear(0, terms.iter().map(|&(weight, x)| (weight / factor, x)));
        let k = divide_up(k - constant, factor.abs());
        if factor > 0 { self.reaches(reduced, k) } else { !self.reaches(reduced, 1 - k) }
    }

    fn extreme(&mut self, choice: Choice, a: Int, b: Int) -> Int {
        let smaller = choice == Choice::Smaller;
        let (if_ordered, otherwise) = if smaller { (a, b) } else { (b, a) };
        let ordered = self.le(a, b);
        let ((a_low, a_high), (b_low, b_high)) = (self.range(a), self.range(b));
        if ordered == Bool::TRUE {
            if_ordered
        } else if ordered == Bool::FALSE || b_high <= a_low {
            otherwise
        } else {
            let pick = if smaller { i128::min } else { i128::max };
            let bounds = (pick(a_low, b_low), pick(a_high, b_high));
            self.bounded(Node::Choose(choice, ordered, if_ordered, otherwise), bounds)
        }
    }

    fn negative(&mut self, x: Int) -> Int {
        self.linear(0, [(-1, x)])
    }

    pub(crate) fn linear(&mut self, constant: i128, terms: impl IntoIterator<Item = (i128, Int)>) -> Int {
        self.checked_linear(constant, terms).unwrap_or_else(|| self.fail(TOO_LARGE))
    }

    fn checked_linear(
        &mut self,
        mut constant: i128,
        terms: impl IntoIterator<Item = (i128, Int)>,
    ) -> Option<Int> {
        let mut flat = Vec::new();
        for (weight, x) in terms {
            if let Node::Sum(inner_constant, inner) = self.node(x.node()) {
                constant = constant.checked_add(weight.checked_mul(*inner_constant)?)?;
                for &(inner_weight, x) in inner.iter() {
                    flat.push((weight.checked_mul(inner_weight)?, x));
                }
            } else {
                flat.push((weight, x));
            }
        }
        flat.sort_unstable_by_key(|&(_, x)| x);

        let mut terms = Vec::with_capacity(flat.len());
        let (mut low, mut high, mut size) = (constant, constant, constant.checked_abs()?);
        for same in flat.chunk_by(|a, b| a.1 == b.1) {
            let weight = same.iter().try_fold(0i128, |total, &(weight, _)| total.checked_add(weight))?;
            let (x_low, x_high) = self.range(same[0].1);
            size = size.checked_add(weight.checked_abs()?.checked_mul(x_low.abs().max(x_high.abs()))?)?;
            low += (weight * x_low).min(weight * x_high);
            high += (weight * x_low).max(weight * x_high);
            terms.extend((weight != 0).then_some((weight, same[0].1)));
        }
        match terms[..] {
            _ if size > LARGEST => None,
            [(1, only)] if constant == 0 => Some(only),
            _ => Some(Int::of(self.intern(Node::Sum(constant, terms.into()), (low, high)))),
        }
    }

    /// The bounds of an operation that is monotone in each operand while the other is fixed.
    fn corners(&self, a: Int, b: Int, operation: fn(i128, i128) -> i128) -> (i128, i128) {
        let ((a_low, a_high), (b_low, b_high)) = (self.range(a), self.range(b));
        let mut values = [(a_low, b_low), (a_low, b_high), (a_high, b_low), (a_high, b_high)]
            .map(|(a, b)| operation(a, b));
        values.sort_unstable();
        (values[0], values[3])
    }

    fn bounded(&mut self, node: Node, (low, high): (i128, i128)) -> Int {
        if low < -LARGEST || high > LARGEST {
            self.fail(TOO_LARGE)
        } else if low == high {
            self.linear(low, [])
        } else {
            Int::of(self.intern(node, (low, high)))
        }
    }

    /// Marks the formula as meaningless, and returns a term that is safe to build on.
    fn fail(&mut self, fault: &'static str) -> Int {
        self.fault.get_or_insert(fault);
        self.constant(1)
    }
}
