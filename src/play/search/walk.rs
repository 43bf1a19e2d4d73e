//! Everywhere that repeatable steps alone can take the player, with the best levels at each place.
//!
//! A walk starts from an *anchor*, a place and levels. Going out, a label says "here, with these levels". Going
//! back, it says "from here, these levels are enough to be at the anchor again, no worse off"; they are stored
//! negated, so that higher is better either way. Labels form a tree, parents first. As the position changes, a
//! walk picks up from the edges that got cheaper, and cuts off the subtrees under those that got dearer.

use std::collections::VecDeque;

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::index::RuleId;
use super::prices::{Price, Way, WayId};
use super::{Position, Search, Tier};
use crate::ids::ids;
use crate::play::effort::check_memory;
use crate::play::levels::Levels;
use crate::play::lists::Lists;
use crate::play::map::{Edge, EdgeId, EdgeKind, PlaceId};

ids! {
    pub(crate) LabelId;
}

impl LabelId {
    pub const ANCHOR: Self = Self::new(0);
    const NONE: Self = Self::new(u32::MAX as usize);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Best,
    Beaten,
    /// Its way is gone.
    Cut,
}

#[derive(Clone, Copy)]
pub(crate) struct Label {
    pub levels: Levels,
    pub place: PlaceId,
    /// The label one edge nearer to the anchor. The anchor's has no meaning, nor have its edge and way.
    parent: LabelId,
    pub edge: EdgeId,
    pub way: WayId,
    /// The next of the best labels at this place.
    next: LabelId,
    standing: Standing,
}

#[derive(Clone)]
pub(crate) struct Walk {
    tier: Tier,
    /// For a walk back: the places that it covers, which are those that the walk out has had, and how many of
    /// that one's labels it has been told of.
    within: Option<(FixedBitSet, usize)>,
    /// By place.
    first: Vec<LabelId>,
    pub labels: Vec<Label>,
    /// The labels to follow. Those that cost something wait, as they are often beaten in the meantime.
    queues: [VecDeque<LabelId>; 2],
    /// By rule: its price when the walk last looked.
    seen: Vec<Price>,
    /// How much of the position's log it has caught up on.
    logged: usize,
    /// It may lag behind the position's, as raising it means walking everything again.
    pub capacity: Levels,
}

/// The levels after taking a way, if the player can.
#[inline]
pub(crate) fn after(levels: Levels, way: &Way, refill: Levels, capacity: Levels) -> Option<Levels> {
    levels.covers(way.need).then(|| levels.minus(way.cost).plus(refill).min(capacity))
}

impl Walk {
    pub fn new(search: &Search, position: &Position, tier: Tier, is_back: bool) -> Self {
        let places = search.board.map.places;
        let mut walk = Self {
            tier,
            within: is_back.then(|| (FixedBitSet::with_capacity(places), 0)),
            first: vec![LabelId::NONE; places],
            labels: Vec::new(),
            queues: Default::default(),
            seen: vec![Price::UNKNOWN; search.index.rules.len()],
            logged: position.log.len(),
            capacity: position.capacity,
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
        let levels = if self.within.is_some() { levels.negated() } else { levels };
        self.at(place).find(|&label| self.labels[label].levels.covers(levels))
    }

    /// The labels from this one to just before the anchor.
    pub fn chain(&self, label: LabelId) -> impl Iterator<Item = &Label> {
        let not_anchor = |label: LabelId| (label != LabelId::ANCHOR).then(|| &self.labels[label]);
        std::iter::successors(not_anchor(label), move |label| not_anchor(label.parent))
    }

    /// The best levels, by place.
    pub fn summary(&self) -> Lists<Levels> {
        Lists::of(
            PlaceId::all(self.first.len()).map(|place| self.at(place).map(|label| self.labels[label].levels)),
        )
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.labels[..]) + size_of_val(&self.first[..]) + size_of_val(&self.seen[..])
    }

    #[inline]
    fn offer(&mut self, place: PlaceId, levels: Levels, parent: LabelId, edge: EdgeId, way: WayId) {
        if self.at(place).any(|label| self.labels[label].levels.covers(levels)) {
            return;
        }
        let next =
            self.keep_at(place, |label| (!levels.covers(label.levels)).then_some(()).ok_or(Standing::Beaten));
        self.first[place] = LabelId::new(self.labels.len());
        self.queues[usize::from(way != WayId::FREE)].push_back(self.first[place]);
        self.labels.push(Label { levels, place, parent, edge, way, next, standing: Standing::Best });
    }

    /// Unlinks the labels at the place that are given another standing, and returns the first of the rest.
    #[inline]
    fn keep_at(&mut self, place: PlaceId, judge: impl Fn(&Label) -> Result<(), Standing>) -> LabelId {
        let (mut old, mut kept) = (self.first[place], LabelId::NONE);
        while old != LabelId::NONE {
            let label = &mut self.labels[old];
            let next = label.next;
            match judge(label) {
                Ok(()) => label.next = std::mem::replace(&mut kept, old),
                Err(standing) => label.standing = standing,
            }
            old = next;
        }
        kept
    }

    /// The end of the edge that is nearer to the anchor, and the other.
    #[inline]
    fn ends(&self, edge: &Edge) -> (PlaceId, PlaceId) {
        if self.within.is_some() { (edge.to, edge.from) } else { (edge.from, edge.to) }
    }

    /// The edges that lead away from the anchor, from the place or else into it.
    #[inline]
    fn edges<'s>(
        &self,
        search: &Search<'s>,
        place: PlaceId,
        is_from: bool,
    ) -> impl Iterator<Item = EdgeId> + use<'s> {
        let map = &search.board.map;
        let moves =
            if self.within.is_some() == is_from { &map.entrances } else { &map.exits }.get(place.index());
        let spots = if self.tier == Tier::Hopeful { search.index.spots_at.get(place.index()) } else { &[] };
        moves.iter().chain(spots).copied()
    }

    /// Walks every refill again, up to the position's capacity.
    pub fn raise(&mut self, search: &mut Search, position: &mut Position) {
        self.capacity = position.capacity;
        // A walk back may also have turned down a need above the old capacity, anywhere.
        for id in EdgeId::all(search.board.map.edges.len()) {
            if search.refill(id) != Levels::ZERO
                || (self.within.is_some() && self.seen[search.index.of_edge[id]] > Price::FREE)
            {
                self.try_edge(search, position, id);
            }
        }
    }

    /// Brings the walk up to date with a position that has its anchor. A walk back needs the walk `out`.
    pub fn update(
        &mut self,
        search: &mut Search,
        position: &mut Position,
        out: Option<&Self>,
    ) -> Result<(), Unknown> {
        self.update_until(search, position, out, |_| false).map(|_| ())
    }

    /// Stops, with true, before following a label that passes the test. It can be resumed.
    pub fn update_until(
        &mut self,
        search: &mut Search,
        position: &mut Position,
        out: Option<&Self>,
        stops_at: impl Fn(&Label) -> bool,
    ) -> Result<bool, Unknown> {
        self.catch_up(search, position);
        while let Some((within, told)) = &mut self.within
            && let Some(label) = out.and_then(|out| out.labels.get(*told))
        {
            *told += 1;
            if !within.put(label.place.index()) {
                self.edges(search, label.place, false).for_each(|edge| self.try_edge(search, position, edge));
            }
        }
        while let Some(label) = self.queues.iter_mut().find_map(VecDeque::pop_front) {
            if label.index() % (1 << 12) == 1 << 11 {
                search.effort.budget.check()?;
                check_memory(self.bytes())?;
            }
            let Label { place, standing: Standing::Best, .. } = self.labels[label] else { continue };
            if stops_at(&self.labels[label]) {
                self.queues[0].push_front(label);
                return Ok(true);
            }
            for edge in self.edges(search, place, true) {
                let price = self.price(search, position, edge);
                self.follow(search, label, edge, price);
            }
        }
        Ok(false)
    }

    /// Looks again at the rules that read what the position has gained or changed.
    fn catch_up(&mut self, search: &mut Search, position: &mut Position) {
        let (index, mut changed) = (search.index, Vec::<RuleId>::new());
        // A rule is priced in the latest state, so the fact at which it changes need not be what made it dearer.
        let (mut may_have_risen, mut was_passable) = (false, false);
        let mut freed = Vec::<EdgeId>::new();
        while let Some(&fact) = position.log.get(self.logged) {
            self.logged += 1;
            let (rules, can_rise) = index.readers(fact);
            may_have_risen |= can_rise && !rules.is_empty();
            for &rule in rules {
                let seen = self.seen[rule];
                if seen != Price::UNKNOWN && (can_rise || seen != Price::FREE) {
                    self.seen[rule] = search.price(position, self.tier, rule);
                    if self.seen[rule] != seen {
                        changed.push(rule);
                        was_passable |= seen != Price::BLOCKED;
                    }
                }
            }
            freed.extend(search.edges_freed_by(fact, self.tier));
        }
        if may_have_risen && was_passable {
            self.cut(search, position, &changed);
        }
        let edges = changed.iter().flat_map(|rule| index.edges_of.get(rule.index())).copied();
        edges.chain(freed).for_each(|edge| self.try_edge(search, position, edge));
    }

    /// Drops the labels that depend on a way that one of these rules no longer has, and refills their places.
    fn cut(&mut self, search: &mut Search, position: &mut Position, rules: &[RuleId]) {
        let mut is_suspect = FixedBitSet::with_capacity(search.board.map.edges.len());
        is_suspect.extend(
            rules.iter().flat_map(|rule| search.index.edges_of.get(rule.index())).map(|edge| edge.index()),
        );
        let mut emptied = Vec::new();
        for id in LabelId::all(self.labels.len()).skip(1) {
            let Label { place, parent, edge, way, standing, .. } = self.labels[id];
            let is_gone = || !search.tariff.offers(self.seen[search.index.of_edge[edge]], way);
            if self.labels[parent].standing == Standing::Cut || (is_suspect[edge.index()] && is_gone()) {
                emptied.extend((standing == Standing::Best).then_some(place));
                self.labels[id].standing = Standing::Cut;
            }
        }
        for &place in &emptied {
            self.first[place] = self.keep_at(place, |label| {
                (label.standing == Standing::Best).then_some(()).ok_or(Standing::Cut)
            });
        }
        // Any other label that was beaten is found again from its neighbours.
        let Label { place, levels, .. } = self.labels[LabelId::ANCHOR];
        if self.at(place).all(|label| !self.labels[label].levels.covers(levels)) {
            self.labels[LabelId::ANCHOR].next = std::mem::replace(&mut self.first[place], LabelId::ANCHOR);
            self.labels[LabelId::ANCHOR].standing = Standing::Best;
            self.queues[0].push_back(LabelId::ANCHOR);
        }
        for place in emptied {
            self.edges(search, place, false).for_each(|edge| self.try_edge(search, position, edge));
        }
    }

    #[inline]
    fn try_edge(&mut self, search: &mut Search, position: &mut Position, edge: EdgeId) {
        let (near, _) = self.ends(&search.board.map.edges[edge]);
        if self.reaches(near) {
            let price = self.price(search, position, edge);
            let labels: SmallVec<[LabelId; 4]> = self.at(near).collect();
            labels.into_iter().for_each(|label| self.follow(search, label, edge, price));
        }
    }

    /// The price of an edge, or blocked if taking it is not just a matter of walking.
    #[inline]
    fn price(&mut self, search: &mut Search, position: &mut Position, id: EdgeId) -> Price {
        let edge = &search.board.map.edges[id];
        let is_walk = match edge.kind {
            EdgeKind::Repeat => !edge.intricate && !search.is_unseen_trigger(&position.state, edge.to),
            EdgeKind::Collect(spot) => {
                self.tier == Tier::Hopeful && search.refills_again(&position.state, spot)
            }
            EdgeKind::Open(_) => false,
        };
        if !is_walk || self.within.as_ref().is_some_and(|(within, _)| !within[edge.from.index()]) {
            return Price::BLOCKED;
        }
        let rule = search.index.of_edge[id];
        if self.seen[rule] == Price::UNKNOWN {
            self.seen[rule] = search.price(position, self.tier, rule);
        }
        self.seen[rule]
    }

    #[inline]
    fn follow(&mut self, search: &Search, label: LabelId, id: EdgeId, price: Price) {
        for way_id in search.tariff.ways_of(price) {
            let (way, levels, refill) =
                (&search.tariff.ways[way_id], self.labels[label].levels, search.refill(id));
            let levels = if !way.other.is_empty() {
                None
            } else if self.within.is_some() {
                let need =
                    levels.negated().minus(refill).plus(way.cost).max(way.need).max(search.index.least);
                self.capacity.covers(need).then(|| need.negated())
            } else {
                after(levels, way, refill, self.capacity)
            };
            if let Some(levels) = levels {
                self.offer(self.ends(&search.board.map.edges[id]).1, levels, label, id, way_id);
            }
        }
    }
}
