//! A game in progress, by name.

use fixedbitset::FixedBitSet;

use super::Named;
use super::error::{Result, invalid};
use super::json::Fields;
use super::names::given_twice;
use super::prepared::{Prepared, SpotOr};
use crate::syntax::limits::COPIES;
use crate::{Inventory, Progress};

/// A game in progress, by name. The default is a fresh game.
#[derive(Clone, Debug, Default)]
pub struct SoFar {
    /// The items and events that the player holds now, besides the starting items.
    pub have: Named<u32>,
    /// The locations, events and named locks that are collected or open, and yield nothing more.
    pub done: Vec<String>,
    /// The locations and events to leave alone.
    pub skip: Vec<String>,
    /// The node where the player stands, if not the start.
    pub at: Option<String>,
}

impl SoFar {
    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        Ok(Self {
            have: read_have(fields)?,
            done: fields.names("done")?,
            skip: fields.names("skip")?,
            at: fields.get("at", "a node's name")?,
        })
    }

    pub(super) fn resolve(&self, prepared: &Prepared) -> Result<Progress> {
        let mut progress = Progress {
            have: resolve_have(&self.have, prepared)?,
            skip: self.skip.iter().map(|name| prepared.spot(name)).collect::<Result<_>>()?,
            at: self.at.as_deref().map(|name| prepared.node(name)).transpose()?,
            ..Progress::default()
        };
        self.done.iter().try_for_each(|name| prepared.mark_done(name, &mut progress))?;
        Ok(progress)
    }
}

impl Prepared {
    pub fn mark_done(&self, name: &str, progress: &mut Progress) -> Result<()> {
        match self.spot_or_lock(name)? {
            SpotOr::Spot(spot) => progress.done.push(spot),
            SpotOr::Other(lock) => progress.opened.push(lock),
        }
        Ok(())
    }
}

pub(super) fn read_have(fields: &mut Fields) -> Result<Named<u32>> {
    fields.named("have", "a count from 0 to 1000000")
}

pub(super) fn resolve_have(have: &Named<u32>, prepared: &Prepared) -> Result<Inventory> {
    let items = prepared.world().items();
    let mut seen = FixedBitSet::with_capacity(items.len());
    let mut inventory = Vec::with_capacity(have.len());
    for (name, count) in have {
        let item = prepared.holding(name)?;
        if seen.put(item.index()) {
            return given_twice(&items[item].head, "have");
        }
        if i64::from(*count) > COPIES {
            return invalid!(
                "`have` holds {count} of `{}`, and the limit is {COPIES}",
                items[item].head.path
            );
        }
        if *count > 0 {
            inventory.push((item, *count));
        }
    }
    Ok(inventory)
}
