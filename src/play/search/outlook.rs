//! What a position offers without another step: the end of its quest, and spots and views for a survey.

use encodings::Unknown;

use super::index::RuleId;
use super::prices::{Price, WayId};
use super::settle::Sight;
use super::walk::LabelId;
use super::{Mode, Position, Search, Tier};
use crate::play::map::PlaceId;
use crate::play::quest::{Survey, Target};
use crate::world::{SpotId, World};

/// A place and a label where a rule is met, and by which way.
type Meeting = (PlaceId, LabelId, RuleId, WayId);

/// What real positions could get, and what the others could.
pub(super) struct Surveys {
    pub real: Survey,
    pub hoped: Survey,
    /// Covers what any play gets.
    pub ceiling: Option<Survey>,
}

impl Surveys {
    pub fn new(world: &World) -> Self {
        Self { real: Survey::nothing(world), hoped: Survey::nothing(world), ceiling: None }
    }

    /// Whether there is nothing more to find.
    pub fn is_full(&self) -> bool {
        self.ceiling.as_ref().is_some_and(|ceiling| ceiling.beyond(&self.real).next().is_none())
    }
}

impl Search<'_> {
    fn meeting(
        &mut self,
        position: &mut Position,
        sight: &Sight,
        place: PlaceId,
        rule: RuleId,
    ) -> Option<Meeting> {
        let zone = self.zone(place);
        let price = sight.out.reaches(zone).then(|| self.price(position, sight.tier, rule))?;
        self.tariff
            .ways_of(price)
            .find_map(|way| Some((place, sight.out.covering(zone, self.tariff.ways[way].need)?, rule, way)))
    }

    fn viewing(&mut self, position: &mut Position, sight: &Sight, view: usize) -> Option<Meeting> {
        let (board, index) = (self.board, self.index);
        let mut places = board.world.views[view].at.iter().flat_map(|&node| board.map.places_of(node));
        places.find_map(|place| {
            self.meeting(position, sight, place, index.of_view[view][board.map.mode(place)])
        })
    }

    /// Goes to where the quest is met, if it can be. No quest has more than one of a goal, a view and nodes.
    pub(super) fn arrive(&mut self, position: &mut Position, sight: &Sight) -> bool {
        let (board, index, quest) = (self.board, self.index, self.terms.quest);
        if !quest.wanted.iter().all(|spot| position.state.marks[spot.index()]) {
            return false;
        }
        let meeting = if let Some(nodes) = &quest.stand {
            let mut places = nodes.iter().flat_map(|&node| board.map.places_of(node));
            let end = places.find_map(|place| Some((place, sight.out.at(self.zone(place)).next()?)));
            return end.inspect(|&(place, label)| self.end_at(position, sight, place, label)).is_some();
        } else if let Some(spot) = quest.view {
            let mut views = (0..board.world.views.len()).filter(|&view| board.world.views[view].spot == spot);
            views.find_map(|view| self.viewing(position, sight, view))
        } else if !quest.goal
            || index.of_goal.iter().all(|&rule| self.price(position, Tier::Real, rule) == Price::FREE)
        {
            return true;
        } else if index.of_goal.iter().all(|&rule| self.price(position, sight.tier, rule) == Price::BLOCKED) {
            None
        } else {
            let mut places = sight.out.labels.iter().map(|label| index.zones.hubs[label.zone]);
            places
                .find_map(|place| self.meeting(position, sight, place, index.of_goal[board.map.mode(place)]))
        };
        let Some((place, label, rule, way)) = meeting else { return false };
        self.end_at(position, sight, place, label);
        if self.is_blaming(sight.tier) {
            self.blame_rule(position, rule, way);
        }
        true
    }

    fn end_at(&mut self, position: &mut Position, sight: &Sight, place: PlaceId, label: LabelId) {
        self.go(position, sight, label);
        self.journal.iter_mut().for_each(|journal| journal.end = Some(place));
    }

    fn can_collect(&mut self, position: &mut Position, sight: &Sight, spot: SpotId) -> Result<bool, Unknown> {
        let content = self.terms.referee.placement.contents[spot];
        // A bound must also cover whatever else the spot could hold, which may keep its `set`s in range.
        let cannot_fail = !self.risky[spot.index()] || self.terms.mode == Mode::Bound;
        for &edge in self.board.map.establishing.get(spot.index()) {
            for (label, way) in self.approaches(position, sight, edge) {
                let (at, hop) = (&sight.out.labels[label], Some((edge, way)));
                if (cannot_fail || self.state_at(&position.state, at, hop, content).is_some())
                    && self.permit(position, sight, label, hop, false)?.is_some()
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Adds what the position has or can get in one step to the surveys, if they are kept.
    pub(super) fn survey(&mut self, position: &mut Position, sight: &Sight) -> Result<(), Unknown> {
        let Some(surveys) = self.surveys.take() else { return Ok(()) };
        let world = &self.board.world;
        let is_real = sight.tier == Tier::Real && position.blame.is_empty();
        let survey = if is_real { &mut surveys.real } else { &mut surveys.hoped };
        let mut unknown = survey.collected.clone();
        unknown.toggle_range(..);
        unknown.difference_with(self.terms.skipped);
        surveys.ceiling.iter().for_each(|ceiling| unknown.intersect_with(&ceiling.collected));
        for spot in unknown.ones() {
            let is_got =
                position.state.marks[spot] || self.can_collect(position, sight, SpotId::new(spot))?;
            survey.collected.set(spot, is_got);
        }
        for (view, target) in world.views.iter().map(|view| Target::View(view.spot)).enumerate() {
            if !survey.has(target) {
                survey.insert(target, self.viewing(position, sight, view).is_some());
            }
        }
        self.surveys = Some(surveys);
        Ok(())
    }
}
