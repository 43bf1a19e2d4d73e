//! One numbering for all that a play accumulates: spots collected, locks opened, nodes visited, items gained.
//!
//! Spots come first, so a set of facts can be asked about a spot by the spot's own index.

use fixedbitset::FixedBitSet;

use crate::world::{ItemId, Leaf, LockId, NodeId, SpotId, World};

impl World {
    #[inline]
    pub(crate) fn collected(&self, spot: SpotId) -> usize {
        spot.index()
    }

    #[inline]
    pub(crate) fn opened(&self, lock: LockId) -> usize {
        self.spots.len() + lock.index()
    }

    #[inline]
    pub(crate) fn visited(&self, node: NodeId) -> usize {
        self.spots.len() + self.locks.len() + node.index()
    }

    #[inline]
    pub(crate) fn gained(&self, item: ItemId) -> usize {
        self.spots.len() + self.locks.len() + self.nodes.len() + item.index()
    }

    /// That a consumable is gone once it is spent. It is no fact, but a search can wish it away as it does those.
    #[inline]
    pub(crate) fn used_up(&self, key: ItemId) -> usize {
        self.gained(key) + self.items.len()
    }

    pub(crate) fn no_facts(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.gained(ItemId::new(self.items.len())))
    }

    pub(crate) fn no_spots(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.spots.len())
    }

    pub(crate) fn spot_set(&self, spots: impl IntoIterator<Item = SpotId>) -> FixedBitSet {
        let mut set = self.no_spots();
        set.extend(spots.into_iter().map(SpotId::index));
        set
    }

    #[inline]
    pub(crate) fn fact(&self, leaf: Leaf) -> Option<usize> {
        match leaf {
            Leaf::Count(item) => Some(self.gained(item)),
            Leaf::Visited(node) => Some(self.visited(node)),
            Leaf::Collected(spot) => Some(self.collected(spot)),
            Leaf::Opened(lock) => Some(self.opened(lock)),
            Leaf::Level(_) | Leaf::Variable(_) | Leaf::Random(_) | Leaf::Placed(_) | Leaf::Joined(..) => None,
        }
    }

    /// The facts that gaining one copy of `item` changes.
    pub(crate) fn gains(&self, item: ItemId) -> impl Iterator<Item = usize> {
        self.items[item].counts_as.iter().map(|&(counted, _)| self.gained(counted))
    }
}
