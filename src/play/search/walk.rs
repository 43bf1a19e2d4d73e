//! Everywhere that repeatable steps alone can take the player, with the best levels at each place.
//!
//! A walk starts from an *anchor*, a place and levels. Going out, a label says "here, with these levels". Going
//! back, it says "from here, these levels are enough to be at the anchor again, no worse off"; they are stored
//! negated, so that higher is better either way. While prices only fall and capacities only rise, old labels
//! stay true, and the walk picks up from the edges that were not free.

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::prices::{Price, Way, WayId};
use super::{Position, Search, Tier};
use crate::play::effort::check_memory;
use crate::play::levels::Levels;
use crate::play::map::{EdgeId, EdgeKind, PlaceId};
use crate::world::ids::ids;

ids! {
    pub(crate) LabelId;
}

impl LabelId {
    pub const ANCHOR: Self = Self::new(0);
    const NONE: Self = Self::new(u32::MAX as usize);
}

#[derive(Clone, Copy)]
pub(crate) struct Label {
    pub levels: Levels,
    pub place: PlaceId,
    /// The label one edge nearer to the anchor. The anchor's has no meaning, nor have its edge and way.
    pub parent: LabelId,
    pub edge: EdgeId,
    pub way: WayId,
    /// The next of the best labels at this place.
    next: LabelId,
    is_best: bool,
}

pub(crate) struct Walk {
    is_back: bool,
    tier: Tier,
    /// By place.
    first: Vec<LabelId>,
    pub labels: Vec<Label>,
    /// The labels before this one have been followed.
    followed: usize,
    /// The edges that could yet lead further, with the price that they had.
    waiting: Vec<(EdgeId, Price)>,
    is_waiting: FixedBitSet,
    capacity: Levels,
}

/// The levels after taking a way, if the player can.
#[inline]
pub(crate) fn after(levels: Levels, way: &Way, refill: Levels, capacity: Levels) -> Option<Levels> {
    levels.covers(way.need).then(|| levels.minus(way.cost).plus(refill).min(capacity))
}

impl Walk {
    pub fn new(search: &Search, position: &Position, tier: Tier, is_back: bool) -> Self {
        let map = &search.board.map;
        let mut walk = Self {
            is_back,
            tier,
            first: vec![LabelId::NONE; map.places],
            labels: Vec::new(),
            followed: 0,
            waiting: Vec::new(),
            is_waiting: FixedBitSet::with_capacity(map.edges.len()),
            capacity: Levels::ZERO,
        };
        let (place, levels) = search.anchor(&position.state);
        walk.offer(
            place,
            if is_back { levels.negated() } else { levels },
            LabelId::NONE,
            EdgeId::new(0),
            WayId::FREE,
        );
        walk
    }

    #[inline]
    pub fn at(&self, place: PlaceId) -> impl Iterator<Item = LabelId> {
        let real = |label: LabelId| (label != LabelId::NONE).then_some(label);
        std::iter::successors(real(self.first[place]), move |&label| real(self.labels[label].next))
    }

    #[inline]
    pub fn reaches(&self, place: PlaceId) -> bool {
        self.first[place] != LabelId::NONE
    }

    /// Going out: a label there with at least these levels. Going back: one for which they are enough.
    #[inline]
    pub fn covering(&self, place: PlaceId, levels: Levels) -> Option<LabelId> {
        let levels = if self.is_back { levels.negated() } else { levels };
        self.at(place).find(|&label| self.labels[label].levels.covers(levels))
    }

    /// The labels from this one to just before the anchor.
    pub fn chain(&self, label: LabelId) -> impl Iterator<Item = &Label> {
        let not_anchor = |label: LabelId| (label != LabelId::ANCHOR).then(|| &self.labels[label]);
        std::iter::successors(not_anchor(label), move |label| not_anchor(label.parent))
    }

    /// A copy that can be asked but not extended.
    pub fn summary(&self) -> Self {
        let (first, labels) = (self.first.clone(), self.labels.clone());
        Self { first, labels, waiting: Vec::new(), is_waiting: FixedBitSet::new(), ..*self }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.labels[..]) + size_of_val(&self.first[..]) + size_of_val(&self.waiting[..])
    }

    #[inline]
    fn offer(&mut self, place: PlaceId, levels: Levels, parent: LabelId, edge: EdgeId, way: WayId) {
        if self.at(place).any(|label| self.labels[label].levels.covers(levels)) {
            return;
        }
        let (mut old, mut kept) = (self.first[place], LabelId::NONE);
        while old != LabelId::NONE {
            let label = &mut self.labels[old];
            let next = label.next;
            label.is_best = !levels.covers(label.levels);
            if label.is_best {
                label.next = std::mem::replace(&mut kept, old);
            }
            old = next;
        }
        self.first[place] = LabelId::new(self.labels.len());
        self.labels.push(Label { levels, place, parent, edge, way, next: kept, is_best: true });
    }

    /// Brings the walk up to date with a position that has the same anchor and is no worse.
    pub fn extend(&mut self, search: &mut Search, position: &mut Position) -> Result<(), Unknown> {
        let (map, index) = (&search.board.map, search.index);
        let has_grown = std::mem::replace(&mut self.capacity, position.capacity) != position.capacity;
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.retain_mut(|(edge, known)| {
            let price = self.price(search, position, *edge);
            if std::mem::replace(known, price) != price || (has_grown && price != Price::BLOCKED) {
                let near = if self.is_back { map.edges[*edge].to } else { map.edges[*edge].from };
                let labels: smallvec::SmallVec<[LabelId; 4]> = self.at(near).collect();
                labels.into_iter().for_each(|label| self.follow(search, label, *edge, price));
            }
            price != Price::FREE || search.refill(*edge) != Levels::ZERO
        });
        self.waiting = waiting;
        while let Some(&Label { place, is_best, .. }) = self.labels.get(self.followed) {
            let label = LabelId::new(self.followed);
            self.followed += 1;
            if self.followed.is_multiple_of(1 << 12) {
                search.effort.budget.check()?;
                check_memory(self.bytes())?;
            }
            if !is_best {
                continue;
            }
            let moves = if self.is_back { &map.entrances } else { &map.exits }.get(place.index());
            let spots = if self.tier == Tier::Hopeful { index.spots_at.get(place.index()) } else { &[] };
            for &edge in moves.iter().chain(spots) {
                let price = self.price(search, position, edge);
                self.follow(search, label, edge, price);
                if (price != Price::FREE || search.refill(edge) != Levels::ZERO)
                    && !self.is_waiting.put(edge.index())
                {
                    self.waiting.push((edge, price));
                }
            }
        }
        Ok(())
    }

    /// The price of an edge, or blocked if taking it is not just a matter of walking.
    #[inline]
    fn price(&self, search: &mut Search, position: &mut Position, id: EdgeId) -> Price {
        let edge = &search.board.map.edges[id];
        let is_walk = match edge.kind {
            EdgeKind::Collect(spot) => search.refills_again(&position.state, spot),
            _ => !edge.intricate && !search.is_unseen_trigger(&position.state, edge.to),
        };
        if is_walk { search.price(position, self.tier, search.index.of_edge[id]) } else { Price::BLOCKED }
    }

    #[inline]
    fn follow(&mut self, search: &Search, label: LabelId, id: EdgeId, price: Price) {
        let (edge, levels, refill) =
            (&search.board.map.edges[id], self.labels[label].levels, search.refill(id));
        for way_id in search.tariff.ways_of(price) {
            let way = &search.tariff.ways[way_id];
            if !way.other.is_empty() {
                continue;
            }
            if self.is_back {
                let need =
                    levels.negated().minus(refill).plus(way.cost).max(way.need).max(search.index.least);
                if self.capacity.covers(need) {
                    self.offer(edge.from, need.negated(), label, id, way_id);
                }
            } else if let Some(levels) = after(levels, way, refill, self.capacity) {
                self.offer(edge.to, levels, label, id, way_id);
            }
        }
    }
}
