//! `formula`: what a target or a region needs, factored.

use serde::ser::SerializeMap;
use serde_json::{Value, json};

use super::error::{Result, invalid};
use super::json::{Fields, Written};
use super::needs::counts;
use super::session::Asked;
use super::{Aim, SoFar};
use crate::explain::{Formula, Requirement, Wanted, regions_around};
use crate::world::World;

/// Asks for a formula of the pool copies that get something.
#[derive(Clone, Debug)]
pub struct FormulaFor {
    /// What the player is after.
    pub subject: Subject,
    /// The game so far.
    pub so_far: SoFar,
    /// The most minimal sets to factor.
    pub limit: usize,
}

/// What a formula is for, by name.
#[derive(Clone, Debug)]
pub enum Subject {
    /// Getting one thing.
    Target(Aim),
    /// Collecting every location in this region or node.
    Region(String),
}

impl FormulaFor {
    /// The `limit` of a request that gives none.
    pub const DEFAULT_LIMIT: usize = 5000;

    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        let subject = match (Aim::read_field(fields)?, fields.get("region", "a region's name")?) {
            (Some(_), Some(_)) => return invalid!("give `target` or `region`, not both"),
            (None, Some(region)) => Subject::Region(region),
            (aim, None) => Subject::Target(aim.unwrap_or_default()),
        };
        let limit = fields.get("limit", "a whole number from 0")?.unwrap_or(Self::DEFAULT_LIMIT);
        Ok(Self { subject, so_far: SoFar::read(fields)?, limit })
    }

    pub(super) fn answer(&self, Asked { prepared, given, options }: &Asked) -> Result<Requirement> {
        let wanted = match &self.subject {
            Subject::Target(aim) => Wanted::Target(aim.resolve(prepared)?),
            Subject::Region(name) => {
                let locations = prepared.world().spots().iter().filter(|spot| !spot.is_event);
                let inhabited = locations.flat_map(|spot| regions_around(&spot.head.path));
                Wanted::Region(prepared.region(name, "region or node with locations called", inhabited)?)
            }
        };
        Ok(prepared.game.formula(wanted, &self.so_far.resolve(prepared)?, given, self.limit, options)?)
    }
}

pub(super) fn write<M: SerializeMap>(map: &mut M, world: &World, requirement: &Requirement) -> Written<M> {
    let formula = requirement.formula.as_ref();
    map.serialize_entry("formula", &formula.map(|formula| formula.text(world)))?;
    map.serialize_entry("tree", &formula.map(|formula| tree(world, formula)))?;
    map.serialize_entry("complete", &formula.is_some())?;
    if let Some(enough) = &requirement.enough {
        map.serialize_entry("enough", &json!({"formula": enough.text(world), "tree": tree(world, enough)}))?;
    }
    map.serialize_entry("always", &counts(world, &requirement.always))
}

fn tree(world: &World, formula: &Formula) -> Value {
    let trees = |parts: &[Formula]| parts.iter().map(|part| tree(world, part)).collect::<Value>();
    match formula {
        &Formula::Item(item, count) => json!({"item": &*world.items()[item].head.path, "count": count}),
        Formula::Count(items, count) => {
            let items: Value = items.iter().map(|&item| &*world.items()[item].head.path).collect();
            json!({"items": items, "count": count})
        }
        Formula::Rule(name, span) => {
            let position = world.locate(*span);
            json!({"rule": &**name, "file": position.file, "line": position.line})
        }
        Formula::All(parts) => json!({"all": trees(parts)}),
        Formula::Any(parts) => json!({"any": trees(parts)}),
    }
}
