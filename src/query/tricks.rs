//! The status `trick`: the same question, asked of the game that has every trick at its highest.
//!
//! Tricks are settings, so that game may declare other things. The two are matched by path, and whatever a
//! request says about something that the other game lacks is left out.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::error::Result;
use super::prepared::Prepared;
use super::session::Asked;
use super::{QueryError, Session, Status};
use crate::world::{
    Content, Domain, Head, ItemId, LockId, NodeId, Placement, RandomId, ShuffleId, SpotId, World,
};
use crate::{AskError, Progress};

/// A game with every trick, and its ids for those of the game that it belongs to.
pub(super) struct Twin {
    prepared: Arc<Prepared>,
    items: Vec<Option<ItemId>>,
    spots: Vec<Option<SpotId>>,
    nodes: Vec<Option<NodeId>>,
    locks: Vec<Option<LockId>>,
    randoms: Vec<Option<RandomId>>,
    shuffles: Vec<Option<ShuffleId>>,
}

impl Twin {
    /// The twin of `plain`, unless no trick can go higher.
    pub fn of<'a>(session: &Session, plain: &'a Prepared) -> Result<Option<&'a Self>> {
        if let Some(known) = plain.twin.get() {
            return Ok(known.as_ref());
        }
        let tricky =
            plain.loaded.with_every_trick(&plain.settings)?.map(|settings| session.prepare(settings));
        let tricky = tricky
            .transpose()
            .map_err(|error| QueryError::Invalid(format!("with every trick at its highest: {error}")))?;
        Ok(plain.twin.get_or_init(|| tricky.map(|tricky| Self::new(plain.world(), tricky))).as_ref())
    }

    fn new(plain: &World, prepared: Arc<Prepared>) -> Self {
        let worlds = [plain, prepared.world()];
        Self {
            items: by_path(worlds.map(World::items), |item| Some(&item.head), ItemId::new),
            spots: by_path(worlds.map(World::spots), |spot| Some(&spot.head), SpotId::new),
            nodes: by_path(worlds.map(World::nodes), |node| Some(&node.head), NodeId::new),
            locks: by_path(worlds.map(World::locks), |lock| lock.head.as_ref(), LockId::new),
            randoms: by_path(worlds.map(World::randoms), |random| Some(&random.head), RandomId::new),
            shuffles: by_path(worlds.map(World::shuffles), |shuffle| Some(&shuffle.head), ShuffleId::new),
            prepared,
        }
    }

    /// Marks what only tricks can collect.
    pub fn upgrade(&self, statuses: &mut [Status], progress: &Progress, asked: &Asked) -> Result<()> {
        let given = self.placement(asked.prepared.world(), asked.given);
        let accesses = match self.prepared.game.reach(&self.progress(progress), &given, &asked.options) {
            Ok(accesses) => accesses,
            // Nothing obeys the `require`s there, so nothing is collected.
            Err(AskError::Refused(_)) => return Ok(()),
            Err(unknown) => return Err(unknown.into()),
        };
        for (status, spot) in statuses.iter_mut().zip(&self.spots) {
            if spot.is_some_and(|spot| Status::from(accesses[spot]) < Status::Trick) {
                *status = Status::Trick.min(*status);
            }
        }
        Ok(())
    }

    fn progress(&self, plain: &Progress) -> Progress {
        let spots = |spots: &[SpotId]| spots.iter().filter_map(|&spot| self.spots[spot]).collect();
        Progress {
            have: plain.have.iter().filter_map(|&(item, count)| Some((self.items[item]?, count))).collect(),
            done: spots(&plain.done),
            opened: plain.opened.iter().filter_map(|&lock| self.locks[lock]).collect(),
            skip: spots(&plain.skip),
            at: plain.at.and_then(|node| self.nodes[node]),
        }
    }

    fn placement(&self, plain: &World, given: &Placement) -> Placement {
        let tricky = self.prepared.world();
        let mut placement = self.prepared.blank.clone();
        for open in plain.open_spots().filter(|&spot| given.contents[spot] != Content::Undecided) {
            if let Some(spot) = self.spots[open].filter(|&spot| tricky.spots()[spot].fixed.is_none()) {
                let item = given.contents[open].item().and_then(|item| self.items[item]);
                placement.contents[spot] = item.map_or(tricky.leftover(), Content::Item);
            }
        }
        for ((random, &twin), &value) in plain.randoms().iter().zip(&self.randoms).zip(&given.randoms) {
            if let (Some(twin), Some(value)) = (twin, value) {
                placement.randoms[twin] = self.value(value, &random.domain, &tricky.randoms()[twin].domain);
            }
        }
        for ((shuffle, &twin), joins) in plain.shuffles().iter().zip(&self.shuffles).zip(&given.joins) {
            let Some(id) = twin else { continue };
            let twin = &tricky.shuffles()[id];
            for (left, right) in shuffle.left.iter().zip(joins) {
                let Some(right) = right.map(|right| &shuffle.right[right as usize]) else { continue };
                let decided = &placement.joins[id];
                let from = self.ends(left, &twin.left).find(|&end| decided[end as usize].is_none());
                let to = self.ends(right, &twin.right).find(|&end| !decided.contains(&Some(end)));
                if let (Some(from), Some(to)) = (from, to) {
                    placement.join(tricky, id, from, to);
                }
            }
        }
        placement
    }

    /// The positions among the twin's `ends` that have the name of `end`.
    fn ends(&self, end: &[NodeId], ends: &[Vec<NodeId>]) -> impl Iterator<Item = u32> {
        let first = self.nodes[end[0]];
        (0..).zip(ends).filter(move |(_, end)| Some(end[0]) == first).map(|(position, _)| position)
    }

    fn value(&self, value: i64, plain: &Domain, tricky: &Domain) -> Option<i64> {
        let position = match (plain, tricky) {
            (Domain::Items(plain), Domain::Items(tricky)) => {
                tricky.iter().position(|&item| Some(item) == self.items[plain[value as usize]])
            }
            (Domain::Enum(plain), Domain::Enum(tricky)) => {
                tricky.iter().position(|(name, _)| *name == plain[value as usize].0)
            }
            (Domain::Bool, Domain::Bool) | (Domain::Number(_), Domain::Number(_)) => {
                return tricky.range().contains(value).then_some(value);
            }
            _ => None,
        };
        position.map(|position| position as i64)
    }
}

/// For each entry of the first table, the id of the entry of the second that has its path.
fn by_path<T, Id>(
    [plain, tricky]: [&[T]; 2],
    head: fn(&T) -> Option<&Head>,
    id: fn(usize) -> Id,
) -> Vec<Option<Id>> {
    let paths = tricky.iter().enumerate().filter_map(|(index, entry)| Some((&*head(entry)?.path, index)));
    let paths: FxHashMap<_, _> = paths.collect();
    plain.iter().map(|entry| paths.get(&*head(entry)?.path).copied().map(id)).collect()
}
