//! Handles to terms, and the few kinds of node that every operator is reduced to.

use std::ops::Not;
use std::sync::Arc;

/// A boolean term of a [`Formula`](crate::Formula). `!b` is its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bool(u32);

impl Bool {
    /// Holds always, in every formula.
    pub const TRUE: Self = Self(0);
    /// Holds never, in every formula.
    pub const FALSE: Self = Self(1);

    pub(crate) fn of(node: usize) -> Self {
        Self((node as u32) << 1)
    }

    pub(crate) fn node(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub(crate) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub(crate) fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }
}

impl Not for Bool {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

impl From<bool> for Bool {
    fn from(value: bool) -> Self {
        Self::FALSE.negated_if(value)
    }
}

/// An integer term of a [`Formula`](crate::Formula), with finite bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Int(u32);

impl Int {
    pub(crate) fn of(node: usize) -> Self {
        Self(node as u32)
    }

    pub(crate) fn node(self) -> usize {
        self.0 as usize
    }
}

/// Operands are always older than their node, so ascending order is an evaluation order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    True,
    Boolean,
    All(Arc<[Bool]>),
    /// The bounds never settle it.
    AtLeast(Int, i128),
    Integer,
    /// A vertex of an acyclic graph. It can be given a number within its bounds that rises along edges.
    Rank,
    /// The variable that chooses an edge between two ranks.
    Before(Int, Int),
    Indicator(Bool),
    /// A constant plus weighted terms, which are sorted, distinct and not sums themselves.
    Sum(i128, Arc<[(i128, Int)]>),
    Choose(Choice, Bool, Int, Int),
    Product(Int, Int),
    /// The divisor is positive, so floor division and Euclidean division agree.
    Quotient(Int, Int),
    /// The divisor is positive.
    Remainder(Int, Int),
}

/// What the condition of a [`Node::Choose`] is known to pick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Choice {
    Either,
    Smaller,
    Larger,
}

impl Node {
    pub(crate) fn is_variable(&self) -> bool {
        matches!(self, Self::Boolean | Self::Integer | Self::Before(..))
    }

    pub(crate) fn for_each_operand(&self, mut visit: impl FnMut(usize)) {
        match self {
            Self::True | Self::Boolean | Self::Integer | Self::Rank => {}
            Self::All(parts) => parts.iter().for_each(|part| visit(part.node())),
            Self::AtLeast(x, _) => visit(x.node()),
            Self::Indicator(b) => visit(b.node()),
            Self::Sum(_, terms) => terms.iter().for_each(|(_, x)| visit(x.node())),
            Self::Choose(_, c, a, b) => [c.node(), a.node(), b.node()].into_iter().for_each(visit),
            Self::Before(a, b) | Self::Product(a, b) | Self::Quotient(a, b) | Self::Remainder(a, b) => {
                [a.node(), b.node()].into_iter().for_each(visit)
            }
        }
    }
}

/// The parts of a conjunction, sorted, without repeats or `TRUE`. `None` if they cannot all hold.
pub(crate) fn conjuncts(parts: impl IntoIterator<Item = Bool>) -> Option<Vec<Bool>> {
    let mut parts: Vec<Bool> = parts.into_iter().filter(|&part| part != Bool::TRUE).collect();
    parts.sort_unstable();
    parts.dedup();
    let clash = parts.first() == Some(&Bool::FALSE) || parts.windows(2).any(|pair| pair[0] == !pair[1]);
    (!clash).then_some(parts)
}

pub(crate) fn gcd(mut a: i128, mut b: i128) -> i128 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a.abs()
}

/// Rounds up. The divisor is positive.
pub(crate) fn divide_up(a: i128, divisor: i128) -> i128 {
    (a + divisor - 1).div_euclid(divisor)
}

/// How many bits it takes to write every number from 0 to `span`.
pub(crate) fn width(span: i128) -> usize {
    (i128::BITS - span.leading_zeros()) as usize
}
