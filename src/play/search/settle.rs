//! Runs a position's errands until none is left or the quest is met.

use std::rc::Rc;

use encodings::Unknown;
use smallvec::SmallVec;

use super::branches::Branch;
use super::journal::Hop;
use super::prices::{Price, WayId};
use super::tasks::Task;
use super::walk::{Label, LabelId, Walk, after};
use super::zones::ZoneId;
use super::{Mode, Position, Search, Tier};
use crate::play::levels::Levels;
use crate::play::map::EdgeId;
use crate::play::referee::State;
use crate::world::ItemId;

/// The walks from an anchor in one tier. The one back is brought up to date only when there is an errand to judge.
#[derive(Clone)]
pub(super) struct Sight {
    pub tier: Tier,
    pub out: Walk,
    back: Walk,
}

impl Sight {
    pub fn new(search: &Search, position: &Position, tier: Tier) -> Self {
        let [out, back] = [false, true].map(|is_back| Walk::new(search, position, tier, is_back));
        Self { tier, out, back }
    }
}

/// By tier.
pub(super) type Sights = [Option<Sight>; 2];

/// The walks of a position, and the widest ones that it has moved away from. It often finds its way back to those.
#[derive(Clone, Default)]
pub(super) struct Bearings {
    pub sights: Rc<Sights>,
    home: Rc<Sights>,
}

/// How to get back from an errand: perhaps one hop that the errand itself opens, then a label of the walk back.
pub(super) struct Return {
    zone: ZoneId,
    levels: Levels,
    hop: Option<Hop>,
    label: LabelId,
}

enum Progress {
    None,
    /// Errands were run, and the anchor stands.
    Gained,
    /// Only an errand that may close a way is left. The player goes on from there.
    Harmful(Branch),
}

fn size(sights: &Sights) -> usize {
    sights.iter().flatten().map(|sight| sight.out.labels.len()).next().unwrap_or(0)
}

impl Bearings {
    /// For a position that has just left this one's anchor.
    pub fn left_behind(&self) -> Self {
        let wider = if size(&self.home) > size(&self.sights) { &self.home } else { &self.sights };
        Self { sights: Rc::default(), home: Rc::clone(wider) }
    }

    fn leave(&mut self) {
        let sights = std::mem::take(&mut self.sights);
        if size(&sights) >= size(&self.home) {
            self.home = sights;
        }
    }

    pub fn bytes(&self) -> usize {
        self.sights
            .iter()
            .chain(&*self.home)
            .flatten()
            .map(|sight| sight.out.bytes() + sight.back.bytes())
            .sum()
    }
}

impl Search<'_> {
    /// Whether the quest was met.
    pub(super) fn settle(
        &mut self,
        position: &mut Position,
        bearings: &mut Bearings,
    ) -> Result<bool, Unknown> {
        let (first, last) = self.terms.mode.tiers();
        let mut tier = first;
        loop {
            self.effort.budget.check()?;
            let sight = Rc::make_mut(&mut bearings.sights)[tier as usize]
                .get_or_insert_with(|| Sight::new(self, position, tier));
            // Before walking the whole world afresh, see whether it is the one that was left behind.
            let home = bearings.home[first as usize].as_ref().filter(|_| tier == first);
            let leads_home = |label: &Label| home.is_some_and(|home| home.back.reaches(label.zone));
            if sight.out.update_until(self, position, None, leads_home)? {
                let mut home = std::mem::take(&mut bearings.home);
                if self.go_home(position, &mut Rc::make_mut(&mut home)[first as usize])? {
                    bearings.sights = home;
                }
                continue;
            }
            if self.arrive(position, sight) {
                return Ok(true);
            }
            match self.run_errands(position, sight)? {
                Progress::Gained => tier = first,
                Progress::Harmful(branch)
                    if let Some(state) = self.state_after(&position.state, sight, &branch) =>
                {
                    if self.surveys.is_some() && self.raise(position, sight) {
                        continue;
                    }
                    self.survey(position, sight)?;
                    self.move_on(position, sight, &branch, state);
                    bearings.leave();
                    tier = first;
                }
                _ if self.raise(position, sight) => {}
                _ => {
                    self.survey(position, sight)?;
                    if tier == last {
                        return Ok(false);
                    }
                    tier = last;
                }
            }
        }
    }

    /// Lets the sight use all of the position's capacity. False if it did already.
    pub(super) fn raise(&mut self, position: &mut Position, sight: &mut Sight) -> bool {
        let lags = sight.out.capacity != position.capacity;
        if lags {
            sight.out.raise(self, position);
            sight.back.raise(self, position);
        }
        lags
    }

    /// Moves the anchor to the sight's, if the player can go there and come back.
    fn go_home(&mut self, position: &mut Position, home: &mut Option<Sight>) -> Result<bool, Unknown> {
        let Some(home) = home else { return Ok(false) };
        let (zone, levels) = self.anchor(&position.state);
        home.out.update(self, position, None)?;
        if home.out.covering(zone, levels).is_none() {
            return Ok(false);
        }
        self.look_back(position, home)?;
        let Some(label) = home.back.covering(zone, levels) else { return Ok(false) };
        self.go_back(position, home, Return { zone, levels, hop: None, label });
        let anchor = &home.out.labels[LabelId::ANCHOR];
        self.set_anchor(&mut position.state, self.index.zones.hubs[anchor.zone], anchor.levels);
        Ok(true)
    }

    pub(super) fn look_back(&mut self, position: &mut Position, sight: &mut Sight) -> Result<(), Unknown> {
        sight.back.update(self, position, Some(&sight.out))
    }

    /// Each label and way by which the player can take the edge.
    #[inline]
    pub(super) fn approaches(
        &mut self,
        position: &mut Position,
        sight: &Sight,
        edge: EdgeId,
    ) -> SmallVec<[(LabelId, WayId); 2]> {
        let (from, mut approaches) = (self.zone(self.board.map.edges[edge].from), SmallVec::new());
        if sight.out.reaches(from) {
            let price = self.price(position, sight.tier, self.index.of_edge[edge]);
            for id in self.tariff.ways_of(price) {
                let way = &self.tariff.ways[id];
                let labels =
                    sight.out.at(from).filter(|&label| sight.out.labels[label].levels.covers(way.need));
                if self.can_pay(&position.state, sight.tier, (edge, id)) {
                    approaches.extend(labels.map(|label| (label, id)));
                }
            }
        }
        approaches
    }

    fn run_errands(&mut self, position: &mut Position, sight: &mut Sight) -> Result<Progress, Unknown> {
        let (map, tier) = (&self.board.map, sight.tier);
        let (mut has_gained, mut harmful, mut has_looked_back) = (false, None, false);
        let mut next = 0;
        while let Some(offset) =
            self.tasks[next..].iter().position(|task| task.is_at_hand(&position.state, &sight.out))
        {
            let Task { zone, fact, edge } = self.tasks[next + offset];
            next += offset + 1;
            if self.risky[fact] || (self.harmful[fact] && harmful.is_some()) {
                continue;
            }
            let hops: SmallVec<[_; 2]> = match edge {
                Some(id) if self.price(position, tier, self.index.of_edge[id]) == Price::BLOCKED => continue,
                Some(id)
                    if map.edges[id].intricate
                        || self.is_unseen_trigger(&position.state, map.edges[id].to) =>
                {
                    continue;
                }
                Some(id) => {
                    let approaches = self.approaches(position, sight, id).into_iter();
                    approaches
                        .filter(|&(_, way)| self.is_petty(way))
                        .map(|(label, way)| (label, Some((id, way))))
                        .collect()
                }
                None => sight.out.at(zone).map(|label| (label, None)).collect(),
            };
            for (label, hop) in hops {
                if !std::mem::replace(&mut has_looked_back, true) {
                    self.look_back(position, sight)?;
                }
                let Some(way_back) = self.way_back(position, sight, label, hop) else { continue };
                // The way back was found before the errand, which may close it by what it does or spends.
                let pays = hop.is_some_and(|(_, way)| !self.tariff.ways[way].other.is_empty());
                let is_sheltered = !self.is_blaming(tier)
                    && way_back.hop.is_none()
                    && !self.board.hazards.negated[fact]
                    && !pays;
                let Some(blame) = self.permit(position, sight, label, hop, is_sheltered)? else { continue };
                let branch = Branch { tier, label, hop, blame };
                if self.harmful[fact] || pays {
                    harmful.get_or_insert(branch);
                } else {
                    self.record(position, sight, &branch);
                    self.establish(&mut position.state, fact, 1);
                    self.notice(
                        position,
                        self.content(fact)
                            .into_iter()
                            .flat_map(|item| self.board.world.gains(item))
                            .chain([fact]),
                    );
                    self.go_back(position, sight, way_back);
                    has_gained = true;
                }
                break;
            }
        }
        Ok(if has_gained { Progress::Gained } else { harmful.map_or(Progress::None, Progress::Harmful) })
    }

    pub(super) fn way_back(
        &mut self,
        position: &mut Position,
        sight: &Sight,
        label: LabelId,
        hop: Option<Hop>,
    ) -> Option<Return> {
        let (map, back, capacity, start) =
            (&self.board.map, &sight.back, position.capacity, &sight.out.labels[label]);
        let (zone, levels) = match hop.map(|(edge, way)| (&map.edges[edge], &self.tariff.ways[way])) {
            Some((edge, way)) => (self.zone(edge.to), after(start.levels, way, edge.refill, capacity)?),
            None => (start.zone, start.levels),
        };
        if let Some(label) = back.covering(zone, levels) {
            return Some(Return { zone, levels, hop: None, label });
        }
        // A lock, or a room that shuts until its item is taken, opens its own way out.
        let (state, fact) = (&mut position.state, map.edges[hop?.0].kind.fact(&self.board.world)?);
        self.establish(state, fact, 1);
        let found = self.index.links.exits.get(zone.index()).iter().find_map(|link| {
            let exit = &map.edges[link.edge];
            if !back.reaches(link.to) || self.is_unseen_trigger(state, exit.to) {
                return None;
            }
            let price = self.assess(state, None, sight.tier, link.rule);
            self.tariff.ways_of(price).filter(|&way| self.tariff.ways[way].other.is_empty()).find_map(|way| {
                let label =
                    back.covering(link.to, after(levels, &self.tariff.ways[way], exit.refill, capacity)?)?;
                Some(Return { zone, levels, hop: Some((link.edge, way)), label })
            })
        });
        self.establish(state, fact, -1);
        found
    }

    fn content(&self, fact: usize) -> Option<ItemId> {
        self.terms.referee.placement.contents.get(fact).and_then(|content| content.item())
    }

    /// Marks the fact and gains what it holds, or with -1 takes both back.
    pub(super) fn establish(&self, state: &mut State, fact: usize, copies: i64) {
        state.marks.set(fact, copies > 0);
        self.content(fact).into_iter().for_each(|item| state.gain(&self.board.world, item, copies));
    }

    /// Notes the way back in the journal, and what it takes wishing away.
    fn go_back(&mut self, position: &mut Position, sight: &Sight, way_back: Return) {
        let Return { mut zone, mut levels, hop, label } = way_back;
        let hops = || hop.into_iter().chain(sight.back.chain(label).map(|label| (label.edge, label.way)));
        if self.is_blaming(sight.tier) {
            hops().for_each(|hop| self.blame_hop(position, hop));
        }
        let Some(journal) = &mut self.journal else { return };
        for hop @ (edge, way) in hops() {
            let edge = &self.board.map.edges[edge];
            journal.returning.push((zone, levels, hop));
            levels = levels.minus(self.tariff.ways[way].cost).plus(edge.refill).min(position.capacity);
            zone = self.index.zones.of[edge.to];
        }
    }

    pub(super) fn is_blaming(&self, tier: Tier) -> bool {
        tier == Tier::Hopeful && self.terms.mode == Mode::Hopeful
    }
}
