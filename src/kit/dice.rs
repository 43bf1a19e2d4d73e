//! Seeded choices that are the same on every platform.
//!
//! Only raw words are taken from the generator: `rand`'s ranges and shuffles change between its versions.

use std::fmt::{self, Display, Write};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::world::Range;

/// A stream of choices that follows from a seed alone.
pub struct Dice(Xoshiro256PlusPlus);

/// A digest of a seed and some text, which unlike `std`'s hashers is fixed for good.
struct Digest(u64);

impl Digest {
    /// One round of SplitMix64, in which every bit of the input moves every bit of the output.
    fn absorb(&mut self, word: u64) {
        let mut mixed = (self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.0 = mixed ^ (mixed >> 31);
    }
}

impl Write for Digest {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| self.absorb(byte.into()));
        Ok(())
    }
}

impl Dice {
    /// The stream of this seed.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// The stream of this seed at a path of names and numbers, such as `&[&"weather", &day]`.
    ///
    /// Streams at different paths are unrelated, so what one yields never depends on which others were used, or in
    /// what order. Keys count as they print: `7u8`, `7i64` and `"7"` are the same key.
    pub fn at(seed: u64, path: &[&dyn Display]) -> Self {
        // No byte has this value, so ["ab", "c"] is not ["a", "bc"].
        const END_OF_KEY: u64 = 256;
        let mut digest = Digest(0);
        digest.absorb(seed);
        for key in path {
            write!(digest, "{key}").expect("a digest takes any text");
            digest.absorb(END_OF_KEY);
        }
        Self::new(digest.0)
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
    fn each_path_has_its_own_stream() {
        let first = |seed, path: &[&dyn Display]| Dice::at(seed, path).up_to(u64::MAX);
        assert_eq!(first(1, &[&"a", &7u8]), first(1, &[&'a', &7i64]));
        let mut words =
            vec![first(1, &[]), first(1, &[&""]), first(1, &[&"ab", &"c"]), first(1, &[&"a", &"bc"])];
        words.extend((0..100).flat_map(|seed| (0..100).map(move |key| first(seed, &[&key]))));
        assert_eq!(words.iter().collect::<std::collections::BTreeSet<_>>().len(), words.len());
    }

    #[test]
    fn adjacent_keys_are_unrelated() {
        let rolls: Vec<_> = (0..9001).map(|key| Dice::at(3, &[&key]).below(3)).collect();
        let mut counts = [0; 9];
        rolls.windows(2).for_each(|pair| counts[3 * pair[0] + pair[1]] += 1);
        assert!(counts.iter().all(|count| (880..1120).contains(count)), "{counts:?}");
    }

    #[test]
    fn the_widest_range_does_not_overflow() {
        let mut dice = Dice::new(2);
        let values: Vec<_> = (0..64).map(|_| dice.within(Range::new(i64::MIN, i64::MAX))).collect();
        assert!(values.iter().any(|&value| value < 0) && values.iter().any(|&value| value > 0));
    }
}
