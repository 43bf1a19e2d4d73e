//! Seeded choices.

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn percent(&mut self, chance: u32) -> bool {
        self.0.random_ratio(chance, 100)
    }

    /// Both bounds are included.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        self.0.random_range(low..=high)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices.choose(&mut self.0).expect("there is something to pick").clone()
    }

    /// A choice is as likely as its weight.
    pub fn weighted<T: Copy>(&mut self, choices: &[(u32, T)]) -> T {
        choices.choose_weighted(&mut self.0, |choice| choice.0).expect("some weight is not 0").1
    }

    pub fn shuffled<T>(&mut self, mut things: Vec<T>) -> Vec<T> {
        things.shuffle(&mut self.0);
        things
    }

    /// From one to `most` different things, or none if there are none.
    pub fn some<T>(&mut self, things: Vec<T>, most: i64) -> Vec<T> {
        let mut things = self.shuffled(things);
        things.truncate(self.between(1, most) as usize);
        things
    }

    pub fn each_with<T>(&mut self, chance: u32, things: Vec<T>) -> Vec<T> {
        things.into_iter().filter(|_| self.percent(chance)).collect()
    }
}
