//! Paying with consumables.
//!
//! A *door key* is one that is only ever spent, and only on steps that are taken once. Unless it is tracked, a real
//! search spends it on the first door that it can come back from, and a hopeful one may pretend that it was never used
//! up. So the choices in one dungeon multiply with those in another only if both are shown to matter.

use fixedbitset::FixedBitSet;

use super::journal::Hop;
use super::prices::WayId;
use super::{Mode, Position, Search, Tier};
use crate::play::board::Board;
use crate::play::map::EdgeKind;
use crate::play::polarity::Reads;
use crate::play::referee::State;
use crate::world::{Content, ItemId, Leaf, Placement, Purse, SpotId};

/// A key, and the fact of the door that it opens.
pub(super) type Payment = (ItemId, usize);

/// A consumable that some step spends, and how many each spot yields of it.
pub(super) struct Key {
    item: ItemId,
    finds: Vec<(SpotId, i64)>,
}

impl Key {
    /// In order.
    pub fn all(board: &Board, placement: &Placement) -> Vec<Self> {
        let mut keys: Vec<_> = board.keys.iter().map(|&item| Self { item, finds: Vec::new() }).collect();
        for spot in SpotId::all(if keys.is_empty() { 0 } else { board.world.spots.len() }) {
            let Content::Item(item) = placement.contents[spot] else { continue };
            for &(counted, each) in &board.world.items[item].counts_as {
                if let Ok(index) = board.keys.binary_search(&counted) {
                    keys[index].finds.push((spot, each));
                }
            }
        }
        keys
    }

    fn found(&self, state: &State) -> i64 {
        let finds = self.finds.iter().filter(|find| state.marks[find.0.index()]);
        finds.fold(0, |found: i64, find| found.saturating_add(find.1))
    }
}

/// The hazards that every search tracks: the pinned facts, and the using up of all but door keys.
pub(super) fn always_tracked(board: &Board) -> FixedBitSet {
    let (world, map, mut tracked) = (&board.world, &board.map, board.hazards.pinned.clone());
    tracked.grow(world.used_up(ItemId::new(world.items.len())));
    if !board.keys.is_empty() {
        let reads = Reads::of(&world.exprs, world.conditions().chain(world.amounts()));
        let counted = board.keys.iter().copied().filter(|&key| reads.lean(Leaf::Count(key)).is_some());
        let repeatable = map.edges.iter().filter(|edge| edge.kind == EdgeKind::Repeat);
        let tolls = Reads::of(&map.exprs, repeatable.map(|edge| edge.needs)).purses;
        tracked.extend(counted.chain(tolls.into_iter().filter_map(Purse::key)).map(|key| world.used_up(key)));
    }
    tracked
}

impl Search<'_> {
    fn is_untracked(&self, key: ItemId) -> bool {
        !self.terms.tracked[self.board.world.used_up(key)]
    }

    /// Whether what the way takes from purses may be paid with no second thought.
    pub(super) fn is_petty(&self, way: WayId) -> bool {
        let is_petty = |&(purse, _): &(Purse, i64)| purse.key().is_some_and(|key| self.is_untracked(key));
        self.terms.mode == Mode::Greedy || self.tariff.ways[way].other.iter().all(is_petty)
    }

    #[inline]
    pub(super) fn can_pay(&self, state: &State, tier: Tier, (edge, way): Hop) -> bool {
        self.tariff.ways[way].other.iter().all(|&(purse, amount)| {
            let is_held = self.terms.referee.can_afford(state, &[(purse, amount)]);
            let Some(key) = purse.key() else { return is_held };
            let mut planned = self.terms.plan.iter().filter(|payment| payment.0 == key).peekable();
            if planned.peek().is_some() {
                let next = planned.map(|payment| payment.1).find(|&door| !state.marks[door]);
                return is_held && next == self.board.map.edges[edge].kind.fact(&self.board.world);
            }
            is_held
                || (tier == Tier::Hopeful && self.is_untracked(key) && amount <= self.ever_held(state, key))
        })
    }

    fn ever_held(&self, state: &State, item: ItemId) -> i64 {
        let (key, start) = (&self.keys[self.keys.partition_point(|key| key.item < item)], self.terms.start);
        start.held[item].saturating_add(key.found(state) - key.found(start))
    }

    /// Notes the keys that the hop takes, and blames those that the position lacks.
    pub(super) fn note_payment(&self, position: &mut Position, (edge, way): Hop) {
        let (world, cost) = (&self.board.world, &self.tariff.ways[way].other);
        for (key, amount) in cost.iter().filter_map(|&(purse, amount)| Some((purse.key()?, amount))) {
            position.payments.extend(self.board.map.edges[edge].kind.fact(world).map(|door| (key, door)));
            if position.state.held[key] < amount {
                position.accuse(world.used_up(key));
            }
        }
    }

    /// How many of each key were spent, but for a constant, unless more is never worse. Equal holdings would not do: a
    /// key that was found and spent is gone, while one left lying is not.
    pub(super) fn spending(&self, state: &State) -> impl Iterator<Item = i64> {
        let keys =
            self.keys.iter().filter(|key| self.terms.mode == Mode::Greedy || !self.is_untracked(key.item));
        keys.map(|key| key.found(state).saturating_sub(state.held[key.item]))
    }
}
