//! What a randomizer decides.

use super::{ItemId, ShuffleId, World};

/// What a spot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Content {
    /// Not chosen yet.
    Undecided,
    /// Nothing.
    Empty,
    /// One copy of an item.
    Item(ItemId),
}

impl Content {
    /// The item, if there is one.
    #[inline]
    pub fn item(self) -> Option<ItemId> {
        match self {
            Self::Item(item) => Some(item),
            Self::Undecided | Self::Empty => None,
        }
    }
}

/// A whole or partial placement. Start from [`World::blank_placement`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    /// By [`SpotId`](super::SpotId). Fixed locations and events hold their own item.
    pub contents: Vec<Content>,
    /// By [`RandomId`](super::RandomId): a value in the range of its domain.
    pub randoms: Vec<Option<i64>>,
    /// By [`ShuffleId`] and left end: the position of its right end, which no other left end has.
    pub joins: Vec<Vec<Option<u32>>>,
}

impl Placement {
    /// Joins two ends, both ways round if the shuffle pairs freely.
    pub fn join(&mut self, world: &World, shuffle: ShuffleId, left: u32, right: u32) {
        self.joins[shuffle][left as usize] = Some(right);
        if world.shuffles[shuffle].freely {
            self.joins[shuffle][right as usize] = Some(left);
        }
    }

    /// Whether every random and every shuffle is decided.
    pub(crate) fn has_layout(&self) -> bool {
        self.randoms.iter().all(Option::is_some) && self.joins.iter().flatten().all(Option::is_some)
    }
}

impl World {
    /// The placement that decides nothing.
    pub fn blank_placement(&self) -> Placement {
        Placement {
            contents: self
                .spots
                .iter()
                .map(|spot| spot.fixed.map_or(Content::Undecided, Content::Item))
                .collect(),
            randoms: vec![None; self.randoms.len()],
            joins: self.shuffles.iter().map(|shuffle| vec![None; shuffle.left.len()]).collect(),
        }
    }

    /// What is left of the pool after taking out these copies, as far as it has them.
    pub(crate) fn pool_without(&self, taken: impl Iterator<Item = (ItemId, u32)>) -> Vec<(ItemId, u32)> {
        let mut left: Vec<u32> = self.items.iter().map(|item| item.pool).collect();
        taken.for_each(|(item, copies)| left[item] = left[item].saturating_sub(copies));
        ItemId::all(left.len()).zip(left).filter(|entry| entry.1 > 0).collect()
    }

    /// What a location that the pool leaves over holds: the filler, or nothing.
    pub fn leftover(&self) -> Content {
        self.filler.map_or(Content::Empty, Content::Item)
    }
}
