//! Everywhere that repeatable steps alone can take the player, with the best levels at each zone.
//!
//! A walk starts from an *anchor*, a zone and levels. Going out, a label says "here, with these levels". Going
//! back, it says "from here, these levels are enough to be at the anchor again, no worse off"; they are stored
//! negated, so that higher is better either way. Labels form a tree, parents first. As the position changes, a
//! walk picks up from the links that got cheaper, and cuts off the subtrees under those that got dearer.

use std::collections::VecDeque;

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::index::RuleId;
use super::prices::{Price, Way, WayId};
use super::zones::{Link, ZoneId};
use super::{Position, Search, Tier};
use crate::ids::ids;
use crate::play::effort::check_memory;
use crate::play::levels::Levels;
use crate::play::lists::Lists;
use crate::play::map::EdgeId;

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
    pub zone: ZoneId,
    /// The label one edge nearer to the anchor. The anchor's has no meaning, nor have its edge and way.
    parent: LabelId,
    pub edge: EdgeId,
    pub way: WayId,
    /// The next of the best labels at this zone.
    next: LabelId,
    standing: Standing,
}

#[derive(Clone)]
pub(crate) struct Walk {
    tier: Tier,
    /// For a walk back: the zones that it covers, which are those that the walk out has had, and how many of
    /// that one's labels it has been told of.
    within: Option<(FixedBitSet, usize)>,
    /// By zone.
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
        let zones = search.index.zones.hubs.len();
        let mut walk = Self {
            tier,
            within: is_back.then(|| (FixedBitSet::with_capacity(zones), 0)),
            first: vec![LabelId::NONE; zones],
            labels: Vec::new(),
            queues: Default::default(),
            seen: vec![Price::UNKNOWN; search.index.rules.len()],
            logged: position.log.len(),
            capacity: position.capacity,
        };
        let (zone, levels) = search.anchor(&position.state);
        walk.offer(
            zone,
            if is_back { levels.negated() } else { levels },
            LabelId::NONE,
            EdgeId::new(0),
            WayId::FREE,
        );
        walk
    }

    #[inline]
    pub fn at(&self, zone: ZoneId) -> impl Iterator<Item = LabelId> {
        let real = |label: LabelId| (label != LabelId::NONE).then_some(label);
        std::iter::successors(real(self.first[zone]), move |&label| real(self.labels[label].next))
    }

    #[inline]
    pub fn reaches(&self, zone: ZoneId) -> bool {
        self.first[zone] != LabelId::NONE
    }

    /// Going out: a label there with at least these levels. Going back: one for which they are enough.
    #[inline]
    pub fn covering(&self, zone: ZoneId, levels: Levels) -> Option<LabelId> {
        let levels = if self.within.is_some() { levels.negated() } else { levels };
        self.at(zone).find(|&label| self.labels[label].levels.covers(levels))
    }

    /// The labels from this one to just before the anchor.
    pub fn chain(&self, label: LabelId) -> impl Iterator<Item = &Label> {
        let not_anchor = |label: LabelId| (label != LabelId::ANCHOR).then(|| &self.labels[label]);
        std::iter::successors(not_anchor(label), move |label| not_anchor(label.parent))
    }

    /// The best levels, by zone.
    pub fn summary(&self) -> Lists<Levels> {
        Lists::of(
            ZoneId::all(self.first.len()).map(|zone| self.at(zone).map(|label| self.labels[label].levels)),
        )
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.labels[..]) + size_of_val(&self.first[..]) + size_of_val(&self.seen[..])
    }

    #[inline]
    fn has_as_much(&self, zone: ZoneId, levels: Levels) -> bool {
        self.at(zone).any(|label| self.labels[label].levels.covers(levels))
    }

    #[inline]
    fn offer(&mut self, zone: ZoneId, levels: Levels, parent: LabelId, edge: EdgeId, way: WayId) {
        if self.has_as_much(zone, levels) {
            return;
        }
        let next =
            self.keep_at(zone, |label| (!levels.covers(label.levels)).then_some(()).ok_or(Standing::Beaten));
        self.first[zone] = LabelId::new(self.labels.len());
        self.queues[usize::from(way != WayId::FREE)].push_back(self.first[zone]);
        self.labels.push(Label { levels, zone, parent, edge, way, next, standing: Standing::Best });
    }

    /// Unlinks the labels at the zone that are given another standing, and returns the first of the rest.
    #[inline]
    fn keep_at(&mut self, zone: ZoneId, judge: impl Fn(&Label) -> Result<(), Standing>) -> LabelId {
        let (mut old, mut kept) = (self.first[zone], LabelId::NONE);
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

    /// The end of the link that is nearer to the anchor, and the other.
    #[inline]
    fn ends(&self, link: &Link) -> (ZoneId, ZoneId) {
        if self.within.is_some() { (link.to, link.from) } else { (link.from, link.to) }
    }

    /// The links that lead away from the anchor, from the zone or else into it.
    #[inline]
    fn links<'s>(&self, search: &Search<'s>, zone: ZoneId, is_from: bool) -> [&'s [Link]; 2] {
        let links = &search.index.links;
        let moves = if self.within.is_some() == is_from { &links.entrances } else { &links.exits };
        [
            moves.get(zone.index()),
            if self.tier == Tier::Hopeful { links.spots.get(zone.index()) } else { &[] },
        ]
    }

    /// Walks every refill again, up to the position's capacity.
    pub fn raise(&mut self, search: &mut Search, position: &mut Position) {
        let links = &search.index.links;
        self.capacity = position.capacity;
        self.try_links(search, position, &links.special);
        // A walk back may also have turned down a need above the old capacity, anywhere.
        for rule in 0..if self.within.is_some() { self.seen.len() } else { 0 } {
            if self.seen[rule] > Price::FREE && self.seen[rule] != Price::UNKNOWN {
                self.try_links(search, position, links.of_rule.get(rule));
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
            if !within.put(label.zone.index()) {
                self.fill(search, position, label.zone);
            }
        }
        while let Some(label) = self.queues.iter_mut().find_map(VecDeque::pop_front) {
            if label.index() % (1 << 12) == 1 << 11 {
                search.effort.budget.check()?;
                check_memory(self.bytes())?;
            }
            let Label { zone, standing: Standing::Best, .. } = self.labels[label] else { continue };
            if stops_at(&self.labels[label]) {
                self.queues[0].push_front(label);
                return Ok(true);
            }
            for links in self.links(search, zone, true) {
                links.iter().for_each(|link| self.follow(search, position, label, link));
            }
        }
        Ok(false)
    }

    /// Looks again at the rules that read what the position has gained or changed.
    fn catch_up(&mut self, search: &mut Search, position: &mut Position) {
        let (index, mut changed) = (search.index, Vec::<RuleId>::new());
        // A rule is priced in the latest state, so the fact at which it changes need not be what made it dearer.
        let (mut may_have_risen, mut was_passable) = (false, false);
        let mut freed = Vec::<Link>::new();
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
            search.add_links_freed_by(fact, self.tier, &mut freed);
        }
        if may_have_risen && was_passable {
            self.cut(search, position, &changed);
        }
        changed
            .iter()
            .for_each(|rule| self.try_links(search, position, index.links.of_rule.get(rule.index())));
        self.try_links(search, position, &freed);
    }

    /// Drops the labels that depend on a way that one of these rules no longer has, and refills their zones.
    fn cut(&mut self, search: &mut Search, position: &mut Position, rules: &[RuleId]) {
        let mut is_suspect = FixedBitSet::with_capacity(self.seen.len());
        is_suspect.extend(rules.iter().map(|rule| rule.index()));
        let mut emptied = Vec::new();
        for id in LabelId::all(self.labels.len()).skip(1) {
            let Label { zone, parent, edge, way, standing, .. } = self.labels[id];
            let rule = search.index.of_edge[edge];
            let is_gone = || is_suspect[rule.index()] && !search.tariff.offers(self.seen[rule], way);
            if self.labels[parent].standing == Standing::Cut || is_gone() {
                emptied.extend((standing == Standing::Best).then_some(zone));
                self.labels[id].standing = Standing::Cut;
            }
        }
        for &zone in &emptied {
            self.first[zone] = self
                .keep_at(zone, |label| (label.standing == Standing::Best).then_some(()).ok_or(Standing::Cut));
        }
        // Any other label that was beaten is found again from its neighbours.
        let Label { zone, levels, .. } = self.labels[LabelId::ANCHOR];
        if !self.has_as_much(zone, levels) {
            self.labels[LabelId::ANCHOR].next = std::mem::replace(&mut self.first[zone], LabelId::ANCHOR);
            self.labels[LabelId::ANCHOR].standing = Standing::Best;
            self.queues[0].push_back(LabelId::ANCHOR);
        }
        emptied.into_iter().for_each(|zone| self.fill(search, position, zone));
    }

    /// Gives the zone the labels that follow from its neighbours'.
    fn fill(&mut self, search: &mut Search, position: &mut Position, zone: ZoneId) {
        self.links(search, zone, false).into_iter().for_each(|links| self.try_links(search, position, links));
    }

    fn try_links(&mut self, search: &mut Search, position: &mut Position, links: &[Link]) {
        for link in links {
            let near = self.ends(link).0;
            match self.first[near] {
                LabelId::NONE => {}
                only if self.labels[only].next == LabelId::NONE => self.follow(search, position, only, link),
                // A link within the zone changes the list.
                _ => {
                    let labels: SmallVec<[LabelId; 4]> = self.at(near).collect();
                    labels.into_iter().for_each(|label| self.follow(search, position, label, link));
                }
            }
        }
    }

    /// A plain link can add nothing to a zone that has as much already, so its rule is not even priced. Should that
    /// label be cut, the zone is filled again.
    #[inline]
    fn follow(&mut self, search: &mut Search, position: &mut Position, label: LabelId, link: &Link) {
        let is_outside = self.within.as_ref().is_some_and(|(within, _)| !within[link.from.index()]);
        let is_idle = match link.is_plain {
            true => self.has_as_much(self.ends(link).1, self.labels[label].levels),
            false => !search.can_walk(&position.state, self.tier, link.edge),
        };
        if !is_outside && !is_idle && self.seen[link.rule] != Price::BLOCKED {
            self.pay(search, position, label, link);
        }
    }

    fn pay(&mut self, search: &mut Search, position: &mut Position, label: LabelId, link: &Link) {
        if self.seen[link.rule] == Price::UNKNOWN {
            self.seen[link.rule] = search.price(position, self.tier, link.rule);
        }
        let levels = self.labels[label].levels;
        let refill = if link.is_plain { Levels::ZERO } else { search.refill(link.edge) };
        for id in search.tariff.ways_of(self.seen[link.rule]) {
            let way = &search.tariff.ways[id];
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
                self.offer(self.ends(link).1, levels, label, link.edge, id);
            }
        }
    }
}
