//! The levels of the resources that walks carry along, as one small vector.

use std::array::from_fn;

pub(crate) const LANES: usize = 4;

/// Every level lies within this of zero, so that no sum below can overflow.
pub(crate) const LEVEL_LIMIT: i64 = 1 << 27;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Levels(pub [i32; LANES]);

impl Levels {
    /// As a refill it fills any resource; as a cost nobody can pay it.
    pub const PLENTY: i32 = 4 * LEVEL_LIMIT as i32;
    pub const ZERO: Self = Self([0; LANES]);
    pub const LOWEST: Self = Self([-Self::PLENTY; LANES]);

    /// A copy with one lane changed. Amounts beyond all levels are as good as each other.
    pub fn with(mut self, lane: usize, amount: i64) -> Self {
        self.0[lane] = amount.clamp((-Self::PLENTY).into(), Self::PLENTY.into()) as i32;
        self
    }

    #[inline]
    fn zip(self, other: Self, combine: impl Fn(i32, i32) -> i32) -> Self {
        Self(from_fn(|lane| combine(self.0[lane], other.0[lane])))
    }

    #[inline]
    pub fn covers(self, other: Self) -> bool {
        (0..LANES).fold(true, |all, lane| all & (self.0[lane] >= other.0[lane]))
    }

    #[inline]
    pub fn plus(self, other: Self) -> Self {
        self.zip(other, |a, b| (a + b).min(Self::PLENTY))
    }

    #[inline]
    pub fn minus(self, other: Self) -> Self {
        self.zip(other, |a, b| a - b)
    }

    #[inline]
    pub fn negated(self) -> Self {
        Self::ZERO.minus(self)
    }

    #[inline]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, i32::min)
    }

    #[inline]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, i32::max)
    }
}
