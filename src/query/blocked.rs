//! `blocked`: why a target is out of reach.

use serde::ser::SerializeMap;
use serde_json::{Value, json};

use super::error::Result;
use super::json::{Fields, Written, source_line};
use super::session::Asked;
use super::{Aim, SoFar};
use crate::Target;
use crate::explain::{Blockage, Missing};
use crate::world::{SpotId, World};

/// Asks why a target is out of reach.
#[derive(Clone, Debug, Default)]
pub struct Blocked {
    /// What the player is after.
    pub target: Aim,
    /// The game so far.
    pub so_far: SoFar,
}

impl Blocked {
    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        Ok(Self { target: Aim::read_field(fields)?.unwrap_or_default(), so_far: SoFar::read(fields)? })
    }

    pub(super) fn answer(&self, Asked { prepared, given, options }: &Asked) -> Result<Vec<Blockage>> {
        let (target, progress) = (self.target.resolve(prepared)?, self.so_far.resolve(prepared)?);
        Ok(prepared.game.blocked(target, &progress, given, options)?)
    }
}

pub(super) fn write<M: SerializeMap>(map: &mut M, world: &World, proof: &[Blockage]) -> Written<M> {
    map.serialize_entry("reachable", &proof.is_empty())?;
    map.serialize_entry("blockages", &describe(world, proof))?;
    map.serialize_entry("cycle", &Blockage::cycle(proof, world))
}

pub(super) fn describe(world: &World, proof: &[Blockage]) -> Value {
    let path = |spot: SpotId| &*world.spots()[spot].head.path;
    let missing = |copy: &Missing| json!({"item": &*world.items()[copy.item].head.path, "location": copy.location.map(path)});
    let blockages = proof.iter().map(|blockage| {
        let barriers = blockage.barriers.iter().map(|&span| source_line(world, span));
        let target = match blockage.target {
            Target::Goal => json!("goal"),
            Target::Spot(spot) => json!(path(spot)),
            Target::Node(node) => json!(&*world.nodes()[node].head.path),
            Target::View(spot) => json!({"view": path(spot)}),
        };
        json!({
            "target": target,
            "message": blockage.message(world),
            "missing": blockage.missing.iter().map(missing).collect::<Value>(),
            "barriers": barriers.collect::<Value>(),
        })
    });
    blockages.collect()
}
