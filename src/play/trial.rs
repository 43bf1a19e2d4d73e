//! The questions that can be asked of one placement, each sent to the cheapest method that is exact for it.

use std::borrow::Cow;

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::board::Board;
use super::circuit::{Closure, Ending, Gate, Trace, Undecided};
use super::cuts::{Finding, check_cuts};
use super::effort::Effort;
use super::homeward::Homeward;
use super::keys::Keys;
use super::quest::{Grounds, Guarantees, Quest, Survey, Trap};
use super::referee::{Play, Progress, Referee};
use super::search::Hunt;
use super::traps::find_trap;
use crate::world::{Content, ItemId, Placement, Spot};

/// A placement and a start. The placement's undecided spots are empty, and its layout should be decided.
pub(crate) struct Trial<'a, 't> {
    pub board: &'a Board,
    pub placement: Cow<'t, Placement>,
    pub progress: &'t Progress,
    pub effort: &'t Effort<'t>,
}

/// The end of a look for a play.
pub(crate) enum Outcome {
    Won(Play),
    /// With the spots that a player who got far had collected.
    Lost(FixedBitSet),
}

impl<'a, 't> Trial<'a, 't> {
    pub fn new(
        board: &'a Board,
        placement: &'t Placement,
        progress: &'t Progress,
        effort: &'t Effort<'t>,
    ) -> Self {
        let mut placement = Cow::Borrowed(placement);
        for &spot in progress.done.iter().chain(&progress.skip) {
            placement.to_mut().contents[spot] = Content::Empty;
        }
        Self { board, placement, progress, effort }
    }

    fn referee(&self) -> Referee<'_> {
        Referee { world: &self.board.world, placement: &self.placement }
    }

    pub fn hunt(&self) -> Hunt<'_> {
        Hunt::new(self.board, &self.placement, self.progress, self.effort)
    }

    /// A closure from the start, with every door shut.
    pub fn closure(&self, undecided: Undecided) -> Closure<'a> {
        let mut closure = Closure::new(self.board, &self.placement, undecided);
        closure.resume(self.progress);
        closure.run(&self.placement.contents);
        closure
    }

    /// A closure that covers every play, however what is undecided is decided.
    pub fn upper_bound(&self) -> Closure<'a> {
        self.generous(Undecided::Helps)
    }

    /// A closure in which every door opens for a player who has gained its price.
    pub fn generous(&self, undecided: Undecided) -> Closure<'a> {
        let mut closure = self.closure(undecided);
        closure.switch_on(Gate::GENEROUS);
        self.progress.at.into_iter().for_each(|node| closure.stand_at(node));
        closure.run(&self.placement.contents);
        closure
    }

    /// The proof that the circuit is exact, if it holds for this quest.
    fn homeward(&self, quest: &Quest) -> Option<&'a Homeward> {
        self.board.homeward.as_ref().filter(|_| self.board.is_exact_for(quest))
    }

    /// A closure from the start, if that is all there is to know but which doors to open.
    pub fn exact_closure(&self, quest: &Quest, undecided: Undecided) -> Option<Closure<'a>> {
        let (homeward, map) = (self.homeward(quest)?, &self.board.map);
        let closure = self.closure(undecided);
        // Standing elsewhere makes no difference if the player can go there from the start and back.
        let is_as_start = self.progress.at.is_none() || {
            let place = map.place_in(&self.referee().start(self.progress));
            self.placement.has_layout()
                && homeward.is_free(place)
                && closure.is_on(self.board.circuit.places[place])
        };
        is_as_start.then_some(closure)
    }

    fn is_skipped(&self, quest: &Quest) -> bool {
        quest
            .wanted
            .iter()
            .any(|spot| self.progress.skip.contains(spot) && !self.progress.done.contains(spot))
    }

    /// The quest without what is done already, or `None` if it wants something that is skipped.
    pub fn remaining<'q, 'w>(&self, quest: &'q Quest<'w>) -> Option<Cow<'q, Quest<'w>>> {
        let mut quest = Cow::Borrowed(quest);
        if !self.progress.done.is_empty() {
            quest.to_mut().wanted.retain(|spot| !self.progress.done.contains(spot));
        }
        (!self.is_skipped(&quest)).then_some(quest)
    }

    pub fn can(&self, quest: &Quest) -> Result<bool, Unknown> {
        let Some(quest) = self.remaining(quest) else { return Ok(false) };
        match self.exact_closure(&quest, Undecided::Hinders) {
            Some(closure) if self.board.is_plain() => Ok(quest.is_met(&closure)),
            Some(mut closure) => Keys::new(&mut closure, &self.placement.contents, self.effort).find(&quest),
            None => Ok(quest.is_met(&self.upper_bound()) && self.hunt().can(&quest)?),
        }
    }

    /// Looks for a play that meets the quest, from a fresh start. The play is replayed. Where the circuit is
    /// exact, it goes straight for the goal: that the rest can be caught up on is proved without it.
    pub fn play(&self, quest: &Quest) -> Result<Outcome, Unknown> {
        let contents = &self.placement.contents;
        let play = match self.homeward(quest).zip(self.exact_closure(quest, Undecided::Hinders)) {
            Some((homeward, mut closure)) => {
                let mut paid = Vec::new();
                if !self.board.is_plain() {
                    let mut keys = Keys::new(&mut closure, contents, self.effort);
                    keys.find(quest)?;
                    paid = keys.paid;
                }
                if !quest.is_met(&closure) {
                    return Ok(Outcome::Lost(closure.reached()));
                }
                let trace = Trace::new(&closure, contents, &self.progress.have, &paid);
                trace.play(homeward, if quest.goal { Ending::Goal } else { Ending::Anywhere })
            }
            None => {
                let bound = self.upper_bound();
                if !quest.is_met(&bound) {
                    return Ok(Outcome::Lost(bound.reached()));
                }
                let mut hunt = self.hunt();
                return Ok(hunt.play(quest)?.map_or(Outcome::Lost(hunt.furthest), Outcome::Won));
            }
        };
        let referee = self.referee();
        let end = referee.replay(self.progress, &play).map_err(|_| super::refused())?;
        let is_won = !quest.goal || referee.holds(&end, referee.world.goal);
        if is_won { Ok(Outcome::Won(play)) } else { Err(super::refused()) }
    }

    pub fn survey(&self) -> Result<Survey, Unknown> {
        let mut survey = match self.exact_closure(&Quest::default(), Undecided::Hinders) {
            Some(closure) if self.board.is_plain() => Survey::of(&closure),
            Some(mut closure) => Keys::new(&mut closure, &self.placement.contents, self.effort).survey()?,
            None => {
                let mut ceiling = Survey::of(&self.upper_bound());
                self.account_for_progress(&mut ceiling);
                self.hunt().survey_up_to(Some(ceiling))?
            }
        };
        self.account_for_progress(&mut survey);
        Ok(survey)
    }

    pub fn account_for_progress(&self, survey: &mut Survey) {
        self.progress.skip.iter().for_each(|spot| survey.collected.remove(spot.index()));
        survey.collected.extend(self.progress.done.iter().map(|spot| spot.index()));
    }

    fn trap_in_any_world(&self, guarantees: &Guarantees) -> Result<Option<Trap>, Unknown> {
        let (board, world) = (self.board, &self.board.world);
        let is_spent = |&(_, key): &(usize, ItemId)| board.keys.binary_search(&key).is_ok();
        let can_hurt = |(spot, content): (&Spot, &Content)| {
            let (step, item) = (&world.steps[spot.step], content.item().map(|item| &world.items[item]));
            guarantees.picking_up.iter().any(|(_, items)| content.is_in(items))
                && (!board.hazards.negated.is_clear()
                    || world.exprs.spends(step.needs)
                    || !step.effects.is_empty()
                    || item.is_some_and(|item| !item.effects.is_empty()))
        };
        if !guarantees.spending.iter().any(is_spent)
            && !world.spots.iter().zip(&self.placement.contents).any(can_hurt)
        {
            match if guarantees.at.is_empty() {
                Finding::Safe
            } else {
                check_cuts(board, &self.placement, &guarantees.at, self.effort)?
            } {
                Finding::Safe => return Ok(None),
                Finding::Trap(trap) => return Ok(Some(trap)),
                Finding::Unproved => {}
            }
        }
        find_trap(board, &self.placement, guarantees, self.effort)
    }

    /// A play that breaks one of the guarantees. The placement must be completable, from a fresh start.
    pub fn trap(&self, guarantees: &Guarantees) -> Result<Option<Trap>, Unknown> {
        let (board, contents) = (self.board, &self.placement.contents);
        if guarantees.is_empty() || board.is_plain() {
            return Ok(None);
        }
        let Some(homeward) = &board.homeward else { return self.trap_in_any_world(guarantees) };
        let mut closure = self.closure(Undecided::Hinders);
        let mut keys = Keys::new(&mut closure, contents, self.effort);
        if !keys.find_dead_end()? {
            return Ok(None);
        }
        let reached = keys.closure.reached();
        let careful: Vec<ItemId> = guarantees.spending.iter().map(|&(_, key)| key).collect();
        let is_all_careful = guarantees.cover(&board.keys);
        let key = if !is_all_careful {
            if !guarantees.at.is_empty() || !guarantees.picking_up.is_empty() {
                return find_trap(board, &self.placement, guarantees, self.effort);
            }
            keys.take_all_back();
            keys.find_fatal_payment(&careful)?
        } else {
            keys.back_to_fatal_payment()?
        };
        let Some(&(constraint, _)) = guarantees.spending.iter().find(|&&(_, careful)| Some(careful) == key)
        else {
            return Ok(None);
        };
        let paid = keys.paid;
        let mut trace = Trace::new(&closure, contents, &[], &paid);
        trace.need_payments();
        let play = trace.play(homeward, Ending::Anywhere);
        self.referee().replay(self.progress, &play).map_err(|_| super::refused())?;
        // Where only keys can strand a player, the same dead end dooms whatever lies beyond it.
        let grounds = is_all_careful.then(|| Grounds { spots: reached.clone(), nodes: None });
        Ok(Some(Trap { constraint, play, reached, grounds }))
    }
}
