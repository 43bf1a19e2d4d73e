//! The minimal sets of pool copies that get a target.
//!
//! Where an item can hurt, a larger set may fail though a smaller one works. But "some part of this set works"
//! only ever turns true as the set grows, and has the same minimal sets, so that is what gets asked.

mod enumerate;
mod oracle;
mod solver;

use encodings::{Budget, Engine, Unknown};

use self::oracle::Oracle;
use super::layouts::Layouts;
use crate::play::{Counts, Progress, Quest, copies_between};
use crate::world::{Content, ItemId};

/// Items, each with a number of copies.
pub type Inventory = Vec<(ItemId, u32)>;

/// Minimal inventories, smallest first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sets {
    /// No one of them holds another.
    pub sets: Vec<Inventory>,
    /// False if there are more than the limit.
    pub complete: bool,
}

/// Harmful items with more combinations of counts than this are left to a solver's arithmetic.
const COMBINATION_LIMIT: u64 = 256;

/// A smallest set is picked from all minimal ones, where closures answer and there are at most this many.
const LISTING_LIMIT: usize = 256;

/// With no more kinds of items, listing beats a solver even where each try is a search.
const FEW_KINDS: usize = 6;

pub(crate) struct Needs<'a> {
    oracle: Oracle<'a>,
    /// The copies to draw on, of the items that make any difference. Counts are of these.
    pub stock: Inventory,
}

impl<'a> Needs<'a> {
    pub fn new(layouts: Layouts<'a>, quest: Quest<'a>, progress: &'a Progress) -> Self {
        let (board, world) = (layouts.board, &layouts.board.world);
        let waiting =
            world.open_spots().filter(|spot| !progress.done.contains(spot) && !progress.skip.contains(spot));
        let placed =
            waiting.map(|spot| layouts.given.contents[spot]).filter_map(Content::item).map(|item| (item, 1));
        let mut stock = world.pool_without(placed.chain(progress.have.iter().copied()));
        stock.retain(|&(item, _)| board.hazards.useful[item]);
        let items = stock.iter().map(|entry| entry.0).collect();
        Self { oracle: Oracle::new(layouts, quest, progress, items), stock }
    }

    pub fn engine(&self) -> Option<Engine> {
        self.oracle.layouts.engine
    }

    fn is_for_solver(&self) -> bool {
        let counted = self
            .stock
            .iter()
            .enumerate()
            .filter(|&(index, entry)| entry.1 > 1 && self.oracle.can_harm(index));
        self.oracle.layouts.forced.is_some()
            || counted.fold(1_u64, |all, (_, entry)| all.saturating_mul(u64::from(entry.1) + 1))
                > COMBINATION_LIMIT
    }

    fn inventory(&self, counts: &[u32]) -> Inventory {
        self.stock
            .iter()
            .zip(counts)
            .filter(|(_, count)| **count > 0)
            .map(|(entry, &count)| (entry.0, count))
            .collect()
    }

    pub fn minimal_sets(&mut self, limit: usize) -> Result<Sets, Unknown> {
        let (sets, outcome) = self.some_sets(limit, self.oracle.layouts.budget);
        outcome.map(|()| sets)
    }

    /// The minimal sets that are found before `patience` runs out, and whether it did. The first may take longer.
    pub fn some_sets(&mut self, limit: usize, patience: &Budget) -> (Sets, Result<(), Unknown>) {
        let (mut found, most) = (Vec::new(), limit.saturating_add(1));
        let outcome = match self.is_for_solver() {
            true => self.solve(&mut found, most, false, patience),
            false => self.enumerate(&mut found, most, patience),
        };
        let mut sets: Vec<Inventory> = found.iter().map(|counts| self.inventory(counts)).collect();
        sets.sort_by_cached_key(|set| (set.iter().map(|entry| u64::from(entry.1)).sum::<u64>(), set.clone()));
        sets.truncate(limit);
        (Sets { sets, complete: outcome.is_ok() && found.len() <= limit }, outcome)
    }

    /// Whether some set that gets the target has at most `most` copies of the item.
    pub fn can_do_with(&mut self, item: ItemId, most: u32) -> Result<bool, Unknown> {
        let top: Counts =
            self.stock.iter().map(|&(other, all)| if other == item { most } else { all }).collect();
        self.oracle.suffice(&copies_between(&[], &top))
    }

    pub fn smallest_set(&mut self) -> Result<Option<Inventory>, Unknown> {
        if !self.is_for_solver() && (self.oracle.is_quick() || self.stock.len() <= FEW_KINDS) {
            let Sets { sets, complete } = self.minimal_sets(LISTING_LIMIT)?;
            if complete {
                return Ok(sets.into_iter().next());
            }
        }
        let mut found = Vec::new();
        self.solve(&mut found, 1, true, self.oracle.layouts.budget)?;
        Ok(found.first().map(|counts| self.inventory(counts)))
    }
}
