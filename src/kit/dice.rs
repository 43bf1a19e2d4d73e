//! Seeded choices that are the same on every platform.
//!
//! Only raw words are taken from the generator: `rand`'s ranges and shuffles change between its versions.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::world::Range;

/// A stream of choices that follows from a seed alone.
pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    /// The stream of this seed.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Uniform in `0..=most`, by Lemire's multiply-and-reject.
    #[inline]
    fn up_to(&mut self, most: u64) -> u64 {
        let Some(count) = most.checked_add(1) else { return self.0.next_u64() };
        loop {
            let product = u128::from(self.0.next_u64()) * u128::from(count);
            if product as u64 >= count || product as u64 >= count.wrapping_neg() % count {
                return (product >> 64) as u64;
            }
        }
    }

    /// Uniform in `0..count`, where `count` is not zero.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        self.up_to(count as u64 - 1) as usize
    }

    /// Uniform in the range, both ends included.
    pub fn within(&mut self, range: Range) -> i64 {
        range.low.wrapping_add_unsigned(self.up_to(range.high.abs_diff(range.low)))
    }

    /// True once in `count` times.
    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// One entry, unless there is none.
    pub fn pick<T: Copy>(&mut self, from: &[T]) -> Option<T> {
        (!from.is_empty()).then(|| from[self.below(from.len())])
    }

    /// Removes one entry, leaving the others in some order.
    pub fn draw<T>(&mut self, from: &mut Vec<T>) -> Option<T> {
        (!from.is_empty()).then(|| from.swap_remove(self.below(from.len())))
    }

    /// Puts the entries in a uniformly drawn order.
    pub fn shuffle<T>(&mut self, entries: &mut [T]) {
        for last in (1..entries.len()).rev() {
            entries.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_order_is_about_as_likely() {
        let (mut dice, mut counts) = (Dice::new(1), std::collections::BTreeMap::new());
        for _ in 0..6000 {
            let mut order = [0, 1, 2];
            dice.shuffle(&mut order);
            *counts.entry(order).or_insert(0) += 1;
        }
        assert_eq!(counts.len(), 6);
        assert!(counts.values().all(|count| (900..1100).contains(count)), "{counts:?}");
    }

    #[test]
    fn the_widest_range_does_not_overflow() {
        let mut dice = Dice::new(2);
        let values: Vec<_> = (0..64).map(|_| dice.within(Range::new(i64::MIN, i64::MAX))).collect();
        assert!(values.iter().any(|&value| value < 0) && values.iter().any(|&value| value > 0));
    }
}
