//! `needs`: the items that get a target.

use serde::Serialize;
use serde::ser::SerializeMap;
use serde_json::value::RawValue;

use super::error::Result;
use super::json::{self, Array, Fields, Object, Written};
use super::names::fold;
use super::prepared::{Prepared, SpotOr};
use super::session::Asked;
use super::{Answer, SoFar};
use crate::world::World;
use crate::{Inventory, Sets, Target};

/// Asks which copies from the pool get a target.
#[derive(Clone, Debug)]
pub struct Needs {
    /// What the player is after.
    pub target: Aim,
    /// The game so far.
    pub so_far: SoFar,
    /// The most sets to list.
    pub limit: usize,
    /// Asks for one smallest set instead.
    pub minimum: bool,
}

/// A target, by name.
#[derive(Clone, Debug)]
pub enum Aim {
    /// A location, an event, a node or `goal`.
    Get(String),
    /// Seeing what this location holds.
    View(String),
}

impl Needs {
    /// The `limit` of a request that gives none.
    pub const DEFAULT_LIMIT: usize = 100;

    /// Asks for the minimal sets that get `target` in a fresh game.
    pub fn of(target: Aim) -> Self {
        Self { target, so_far: SoFar::default(), limit: Self::DEFAULT_LIMIT, minimum: false }
    }

    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        Ok(Self {
            target: Aim::read(fields.require("target", "JSON")?)?,
            so_far: SoFar::read(fields)?,
            limit: fields.get("limit", "a whole number from 0")?.unwrap_or(Self::DEFAULT_LIMIT),
            minimum: fields.flag("minimum")?,
        })
    }

    pub(super) fn answer(&self, Asked { prepared, given, options }: &Asked) -> Result<Answer> {
        let (target, progress) = (self.target.resolve(prepared)?, self.so_far.resolve(prepared)?);
        Ok(if self.minimum {
            Answer::Minimum(prepared.game.least_needed(target, &progress, given, options)?)
        } else {
            Answer::Needs(prepared.game.needs(target, &progress, given, self.limit, options)?)
        })
    }
}

impl Default for Aim {
    fn default() -> Self {
        Self::Get("goal".into())
    }
}

impl Aim {
    pub(super) fn read_field(fields: &mut Fields) -> Result<Option<Self>> {
        fields.raw("target")?.map(Self::read).transpose()
    }

    fn read(value: &RawValue) -> Result<Self> {
        if !value.get().starts_with('{') {
            return json::read(value, "`target`", r#"a name or {"view": name}"#).map(Self::Get);
        }
        let mut fields = Fields::of(value, "`target`")?;
        let location = fields.require("view", "a location's name")?;
        fields.finish()?;
        Ok(Self::View(location))
    }

    pub(super) fn resolve(&self, prepared: &Prepared) -> Result<Target> {
        match self {
            Self::View(name) => prepared.spot(name).map(Target::View),
            Self::Get(name) if name == "goal" => Ok(Target::Goal),
            Self::Get(name) => match prepared.spot_or_node(name) {
                Ok(SpotOr::Spot(spot)) => Ok(Target::Spot(spot)),
                Ok(SpotOr::Other(node)) => Ok(Target::Node(node)),
                // A place may be called `Goal`.
                Err(_) if fold(name) == "goal" => Ok(Target::Goal),
                Err(error) => Err(error),
            },
        }
    }
}

pub(super) fn write_sets<M: SerializeMap>(map: &mut M, world: &World, sets: &Sets) -> Written<M> {
    map.serialize_entry("sets", &Array(sets.sets.iter().map(|set| counts(world, set))))?;
    map.serialize_entry("complete", &sets.complete)
}

pub(super) fn write_minimum<M: SerializeMap>(
    map: &mut M,
    world: &World,
    least: &Option<Inventory>,
) -> Written<M> {
    let size = least.as_ref().map(|set| set.iter().map(|&(_, count)| u64::from(count)).sum::<u64>());
    map.serialize_entry("size", &size)?;
    map.serialize_entry("sets", &Array(least.iter().map(|set| counts(world, set))))
}

pub(super) fn counts(world: &World, set: &Inventory) -> impl Serialize {
    Object(set.iter().map(|&(item, count)| (&*world.items()[item].head.path, count)))
}
