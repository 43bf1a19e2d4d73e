//! `blocked`: why a target is out of reach.

use serde::ser::SerializeMap;
use serde_json::{Value, json};

use super::error::Result;
use super::json::{Fields, Written};
use super::session::Asked;
use super::{Aim, SoFar};
use crate::Target;
use crate::explain::{Blockage, Missing};
use crate::syntax::either;
use crate::world::{SpotId, World};

/// How many names a sentence lists before it counts the rest.
const MOST_NAMED: usize = 6;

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

/// The first few names, and "3 more".
pub(super) fn first_few(mut names: Vec<String>) -> Vec<String> {
    if names.len() > MOST_NAMED {
        let rest = names.split_off(MOST_NAMED - 1);
        names.push(format!("{} more", rest.len()));
    }
    names
}

impl Blockage {
    /// The blockage as a sentence.
    pub fn message(&self, world: &World) -> String {
        let subject = match self.target {
            Target::Goal => "The goal".to_owned(),
            Target::Spot(spot) => world.spots()[spot].head.path.to_string(),
            Target::Node(node) => world.nodes()[node].head.path.to_string(),
            Target::View(spot) => format!("A view of {}", world.spots()[spot].head.path),
        };
        let copies = |copies: &[Missing]| {
            let item = &world.items()[copies[0].item].head.path;
            let places: Vec<String> = copies
                .iter()
                .filter_map(|copy| Some(world.spots()[copy.location?].head.path.to_string()))
                .collect();
            match places.len() {
                0 => format!("{item} (which is placed nowhere)"),
                placed if placed < copies.len() => {
                    format!("{item} (in {}, or placed nowhere)", either(first_few(places)))
                }
                _ => format!("{item} (in {})", either(first_few(places))),
            }
        };
        let needed = either(first_few(self.missing.chunk_by(|a, b| a.item == b.item).map(copies).collect()));
        let tangle = "something runs out or cannot be undone on the way";
        match (self.missing.is_empty(), self.is_tangled) {
            (false, false) => format!("{subject} needs {needed}."),
            (false, true) => format!("{subject} needs {needed}: without that, {tangle}."),
            (true, false) => format!("{subject} is out of reach even with every missing item."),
            (true, true) => format!("{subject} is out of reach because {tangle}."),
        }
    }

    /// A circle of copies in a proof, each of which lies behind the next, as a sentence.
    pub fn cycle(proof: &[Self], world: &World) -> Option<String> {
        let of =
            |copy: &Missing| proof.iter().find(|next| Some(next.target) == copy.location.map(Target::Spot));
        // A copy is a dead end if it is placed nowhere, or lies behind nothing but dead ends.
        let mut live: Vec<&Missing> = proof.iter().flat_map(|blockage| &blockage.missing).collect();
        let leads_on =
            |live: &[&Missing], copy: &Missing| of(copy)?.missing.iter().find(|next| live.contains(next));
        live.sort_by_key(|copy| copy.location);
        live.dedup();
        while let Some(dead) = live.iter().position(|copy| leads_on(&live, copy).is_none()) {
            live.remove(dead);
        }
        let mut path = vec![proof.first()?.missing.iter().find(|copy| live.contains(copy))?];
        loop {
            let next = leads_on(&live, path[path.len() - 1])?;
            if let Some(start) = path.iter().position(|&copy| copy == next) {
                let name = |copy: &Missing| &*world.items()[copy.item].head.path;
                let rest: Vec<&str> = path[start + 1..].iter().copied().chain([next]).map(name).collect();
                return Some(format!("{} lies behind {}.", name(next), rest.join(", which lies behind ")));
            }
            path.push(next);
        }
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
        let barriers = blockage.barriers.iter().map(|&span| world.locate(span));
        let barriers = barriers.map(|at| json!({"file": at.file, "line": at.line, "source": at.text.trim()}));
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
