//! `stats`: where items land, over many seeds.

use std::num::NonZeroU64;

use serde::Serialize;
use serde::ser::SerializeMap;

use super::error::Result;
use super::json::{Fields, Object, Written};
use super::session::Asked;
use super::{Answer, Seed};
use crate::world::World;
use crate::{Fairness, Stats};

/// Asks for counts over a run of seeds.
#[derive(Clone, Debug)]
pub struct Sample {
    /// The first seed, or else a fresh one.
    pub seed: Option<Seed>,
    /// How many seeds.
    pub count: NonZeroU64,
    /// Whether to draw them uniformly.
    pub fair: bool,
    /// The items to report, or none for all.
    pub items: Vec<String>,
}

impl Sample {
    /// The `count` of a request that gives none.
    pub const DEFAULT_COUNT: NonZeroU64 = NonZeroU64::new(1000).unwrap();

    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        Ok(Self {
            seed: Seed::read(fields)?,
            count: fields.get("count", "a whole number from 1")?.unwrap_or(Self::DEFAULT_COUNT),
            fair: fields.flag("fair")?,
            items: fields.names("items")?,
        })
    }

    pub(super) fn answer(
        &self,
        Asked { prepared, given, options }: &Asked,
        on_seed: &(dyn Fn() + Sync),
    ) -> Result<Answer> {
        let items = self.items.iter().map(|name| prepared.item(name)).collect::<Result<Vec<_>>>()?;
        let (seed, fair) = (self.seed.clone().unwrap_or_else(Seed::fresh), self.fair.then(Fairness::default));
        let mut stats =
            prepared.game.watch_stats((seed.number(), self.count.get()), fair, given, options, on_seed)?;
        if let Some(stats) = stats.as_mut().filter(|_| !items.is_empty()) {
            stats.items.retain(|item, _| items.contains(item));
        }
        Ok(Answer::Stats(seed, stats))
    }
}

#[derive(Serialize)]
struct Described<'a, L> {
    locations: L,
    spheres: &'a [u64],
    unreachable: u64,
}

pub(super) fn write<M: SerializeMap>(
    map: &mut M,
    world: &World,
    seed: &Seed,
    stats: Option<&Stats>,
) -> Written<M> {
    map.serialize_entry("possible", &stats.is_some())?;
    map.serialize_entry("seed", seed)?;
    let Some(stats) = stats else { return Ok(()) };
    let items = stats.items.iter().map(|(&item, landings)| {
        let counts = landings.locations.iter().map(|(&spot, count)| (&*world.spots()[spot].head.path, count));
        let (locations, spheres) = (Object(counts), &landings.spheres[..]);
        (&*world.items()[item].head.path, Described { locations, spheres, unreachable: landings.unreachable })
    });
    map.serialize_entry("count", &stats.seeds)?;
    map.serialize_entry("by_rejection", &stats.by_rejection)?;
    map.serialize_entry("by_swaps", &stats.by_swaps)?;
    map.serialize_entry("items", &Object(items))
}
