//! Where items land, over many seeds.

mod heat_map;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::syntax::counted;
use crate::world::{ItemId, Placement, SpotId, World};
use crate::{AskError, Fairness, Game, Generated, Options, Sampling};

/// Counts over a run of seeds. Locations that the logic fixes are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// How many placements were counted.
    pub seeds: u64,
    /// How many of them were drawn by [`Sampling::Rejection`].
    pub by_rejection: u64,
    /// How many of them were drawn by [`Sampling::Swaps`].
    pub by_swaps: u64,
    /// Each item that was placed.
    pub items: BTreeMap<ItemId, Landings>,
}

/// Where the copies of one item landed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Landings {
    /// The seeds in which each location held it. Those that never did are left out.
    pub locations: BTreeMap<SpotId, u64>,
    /// The copies in each of the [spheres](crate::explain::Spoiler::spheres).
    pub spheres: Vec<u64>,
    /// The copies that no play collects.
    pub unreachable: u64,
}

impl Landings {
    /// The copies in all seeds together.
    pub fn copies(&self) -> u64 {
        self.locations.values().sum()
    }

    /// The copies in each sphere by its number, from 0, and last in `unreachable` if any were.
    pub fn by_sphere(&self) -> impl Iterator<Item = (String, u64)> {
        let spheres = (0..).map(|number: usize| number.to_string()).zip(self.spheres.iter().copied());
        spheres.chain((self.unreachable > 0).then(|| ("unreachable".into(), self.unreachable)))
    }
}

impl Game {
    /// Generates from `count` seeds that count up from `first`, on all cores, and counts where the items land.
    /// `None` if there is no valid placement.
    pub fn stats(
        &self,
        seeds: (u64, u64),
        fair: Option<Fairness>,
        given: &Placement,
        options: &Options,
    ) -> Result<Option<Stats>, AskError> {
        self.watch_stats(seeds, fair, given, options, &|| {})
    }

    pub(crate) fn watch_stats(
        &self,
        (first, count): (u64, u64),
        fair: Option<Fairness>,
        given: &Placement,
        options: &Options,
        on_seed: &(dyn Fn() + Sync),
    ) -> Result<Option<Stats>, AskError> {
        let stats = Mutex::new(Stats::default());
        let add = |index: u64| -> Result<bool, AskError> {
            let seed = first.wrapping_add(index);
            let generated = match fair {
                Some(fairness) => self.generate_fair(seed, fairness, given, options)?,
                None => self.generate(seed, given, options)?,
            };
            let Generated::Placed { placement, fair, .. } = generated.answer else { return Ok(false) };
            let spheres = self.spheres(&placement, options)?;
            stats.lock().unwrap_or_else(PoisonError::into_inner).add(
                self.world(),
                &placement,
                &spheres,
                fair,
            );
            on_seed();
            Ok(true)
        };
        // The first seed goes alone: if it has no valid placement, then none has.
        if count > 0 && !add(0)? {
            return Ok(None);
        }
        let add_rest = || (1..count).into_par_iter().try_for_each(|index| add(index).map(drop));
        match rayon::ThreadPoolBuilder::new().stack_size(crate::STACK_BYTES).build() {
            Ok(pool) => pool.install(add_rest)?,
            // WebAssembly has no threads.
            Err(_) => add_rest()?,
        }
        Ok(Some(stats.into_inner().unwrap_or_else(PoisonError::into_inner)))
    }
}

impl Stats {
    fn add(&mut self, world: &World, placement: &Placement, spheres: &[Vec<SpotId>], fair: Option<Sampling>) {
        self.seeds += 1;
        self.by_rejection += u64::from(fair == Some(Sampling::Rejection));
        self.by_swaps += u64::from(fair == Some(Sampling::Swaps));
        let mut sphere_of = vec![None; world.spots.len()];
        for (index, sphere) in spheres.iter().enumerate() {
            sphere.iter().for_each(|&spot| sphere_of[spot] = Some(index));
        }
        for spot in world.open_spots() {
            let Some(item) = placement.contents[spot].item() else { continue };
            let landings = self.items.entry(item).or_default();
            *landings.locations.entry(spot).or_default() += 1;
            match sphere_of[spot] {
                Some(sphere) => {
                    landings.spheres.resize(landings.spheres.len().max(sphere + 1), 0);
                    landings.spheres[sphere] += 1;
                }
                None => landings.unreachable += 1,
            }
        }
    }

    /// How many seeds there were, and how they were drawn.
    pub fn caption(&self) -> String {
        let seeds = counted(self.seeds, "seed");
        match (self.by_rejection, self.by_swaps) {
            (0, 0) => format!("{seeds} of the default fill"),
            (exact, walked) => format!("{seeds}, drawn fairly: {exact} by rejection and {walked} by swaps"),
        }
    }

    /// A row for each item and open location, and for each item and sphere.
    pub fn to_csv(&self, world: &World) -> String {
        let mut csv = String::from("item,kind,where,count,share\n");
        for (&item, landings) in &self.items {
            // Paths have only letters, digits, `_` and `.`, so none needs quotes or reads as a formula.
            let mut row = |kind: &str, place: &str, count: u64, total: u64| {
                let share = count as f64 / total as f64;
                csv += &format!("{},{kind},{place},{count},{share:.6}\n", world.items[item].head.path);
            };
            for spot in world.open_spots() {
                let count = landings.locations.get(&spot).copied().unwrap_or(0);
                row("location", &world.spots[spot].head.path, count, self.seeds);
            }
            landings.by_sphere().for_each(|(sphere, count)| row("sphere", &sphere, count, landings.copies()));
        }
        csv
    }
}
