//! Why no valid placement exists, as a short argument from just the demands that conflict.

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::blockage::{Blockage, Inquiry};
use super::squeeze::{self, Lot, Squeeze};
use crate::fill::{self, Conflict, Reason};
use crate::play::{Board, Closure, Effort, FRESH, Progress, Quest, Target, Trial};
use crate::solve::{Problem, Rules};
use crate::world::{Content, ItemId, Placement, SpotId};
use crate::{AskError, Game, Options};

/// Why a placement cannot be completed to a valid one.
#[derive(Clone, Debug)]
pub struct Refutation {
    /// These conflict, and without any one of them the rest do not.
    pub reasons: Vec<Reason>,
    /// How they conflict, unless it takes trying case after case to see.
    pub argument: Option<Argument>,
}

/// A proof that takes a few lines.
#[derive(Clone, Debug)]
pub enum Argument {
    /// A restriction bars what is given for this location.
    Barred(SpotId),
    /// More copies of this item are given than the pool has.
    Overdrawn(ItemId),
    /// The numbers do not work out.
    Squeeze(Squeeze),
    /// Something that must be had is out of reach, even for a player who starts with all that is left to place.
    Blocked(Vec<Blockage>),
    /// One of these items is needed, and wherever one may go cannot be reached without one of them.
    Deadlock {
        /// The items.
        items: Vec<ItemId>,
        /// Where they may go.
        locations: Vec<SpotId>,
    },
}

impl Game {
    /// Whether `given` can be completed to a valid placement.
    pub fn is_possible(&self, given: &Placement, options: &Options) -> Result<bool, AskError> {
        let mut means = options.means()?;
        let problem = Problem::new(&self.board, &self.rules, given);
        Ok(problem.map_or(Ok(false), |problem| fill::is_possible(&problem, &mut means))?)
    }

    /// Why `given` cannot be completed to a valid placement, or `None` if it can.
    pub fn why_not(&self, given: &Placement, options: &Options) -> Result<Option<Refutation>, AskError> {
        if self.is_possible(given, options)? {
            return Ok(None);
        }
        let Conflict { reasons, rules, given } = fill::explain(&self.board, given, &mut options.means()?)?;
        let effort = Effort::unlimited(&options.budget);
        let case = Case { board: &self.board, rules: &rules, given: &given, effort: &effort };
        Ok(Some(Refutation { reasons, argument: case.argue()? }))
    }
}

struct Case<'a> {
    board: &'a Board,
    rules: &'a Rules,
    given: &'a Placement,
    effort: &'a Effort<'a>,
}

impl<'a> Case<'a> {
    fn argue(&self) -> Result<Option<Argument>, Unknown> {
        let (world, contents) = (&self.board.world, &self.given.contents);
        let (free, decided): (Vec<SpotId>, Vec<SpotId>) =
            world.open_spots().partition(|&spot| contents[spot] == Content::Undecided);
        if let Some(&spot) = decided.iter().find(|&&spot| !self.rules.allows(spot, contents[spot])) {
            return Ok(Some(Argument::Barred(spot)));
        }
        let placed = || decided.iter().filter_map(|&spot| contents[spot].item());
        let is_overdrawn = |&item: &ItemId| {
            Some(item) != world.filler
                && placed().filter(|&other| other == item).count() > world.items[item].pool as usize
        };
        if let Some(item) = placed().find(is_overdrawn) {
            return Ok(Some(Argument::Overdrawn(item)));
        }

        let unplaced = world.pool_without(placed().map(|item| (item, 1)));
        let slots = world.spot_set(free.iter().copied());
        let mut lots = self.lots(&unplaced, &slots);
        if let Some(squeeze) = squeeze::find(&lots, &slots) {
            return Ok(Some(Argument::Squeeze(squeeze)));
        }

        let quest = self.rules.quest(world, self.given);
        let progress = Progress { have: unplaced.clone(), ..Progress::default() };
        let trial = Trial::new(self.board, self.given, &progress, self.effort);
        let best = trial.upper_bound();
        let mut targets = quest
            .goal
            .then_some(Target::Goal)
            .into_iter()
            .chain(quest.wanted.iter().copied().map(Target::Spot));
        if let Some(target) = targets.find(|&target| !Quest::of(world, target).is_met(&best)) {
            let blockages = Inquiry::new(&trial, &best.reached(), &[], false).prove(target)?;
            return Ok(Some(Argument::Blocked(blockages)));
        }

        for lot in &mut lots {
            self.effort.budget.check()?;
            self.keep_out_of_own_shadow(lot, &unplaced, &quest);
        }
        Ok(match squeeze::find(&lots, &slots) {
            Some(squeeze) => Some(Argument::Squeeze(squeeze)),
            None => self.deadlock(&lots, &quest),
        })
    }

    fn lots(&self, unplaced: &[(ItemId, u32)], slots: &FixedBitSet) -> Vec<Lot> {
        let copies: usize = unplaced.iter().map(|&(_, copies)| copies as usize).sum();
        let spare = (self.board.world.leftover(), slots.count_ones(..).saturating_sub(copies) as u32);
        let lots = unplaced.iter().map(|&(item, copies)| (Content::Item(item), copies)).chain([spare]);
        let lot = |(content, copies)| {
            let allowed = &self.rules.groups[self.rules.group_index(content)].allowed & slots;
            Lot { content, copies, domain: allowed.clone(), allowed }
        };
        lots.filter(|&(_, copies)| copies > 0).map(lot).collect()
    }

    /// A copy that must be collected lies where a player with all other copies can get.
    fn keep_out_of_own_shadow(&self, lot: &mut Lot, unplaced: &[(ItemId, u32)], quest: &Quest) {
        let less_one =
            |&(item, copies): &(ItemId, u32)| (item, copies - u32::from(lot.content == Content::Item(item)));
        let progress = Progress { have: unplaced.iter().map(less_one).collect(), ..Progress::default() };
        let bound = Trial::new(self.board, self.given, &progress, self.effort).upper_bound();
        let mut lost = bound.reached();
        lost.toggle_range(..);
        if quest.is_met(&bound) {
            lost.intersect_with(&self.rules.groups[self.rules.group_index(lot.content)].wanted);
        }
        lot.domain.difference_with(&lost);
    }

    fn deadlock(&self, lots: &[Lot], quest: &Quest) -> Option<Argument> {
        let mut bound = Trial::new(self.board, self.given, &FRESH, self.effort).upper_bound();
        let mut stuck: Vec<&Lot> = lots.iter().collect();
        self.release(&mut bound, &mut stuck);
        if quest.is_met(&bound) {
            return None;
        }
        // Whatever can be handed over without breaking the deadlock is no part of it.
        for lot in lots {
            let Some(index) = stuck.iter().position(|other| other.content == lot.content) else { continue };
            let (mark, mut rest) = (bound.mark(), stuck.clone());
            self.hand_over(&mut bound, rest.remove(index));
            self.release(&mut bound, &mut rest);
            if quest.is_met(&bound) { bound.undo(mark) } else { stuck = rest }
        }
        let mut locations = self.board.world.no_spots();
        stuck.iter().for_each(|lot| locations.union_with(&lot.allowed));
        Some(Argument::Deadlock {
            items: stuck.iter().filter_map(|lot| lot.content.item()).collect(),
            locations: locations.ones().map(SpotId::new).collect(),
        })
    }

    /// Hands over each lot that may lie within reach, until no more may.
    fn release(&self, bound: &mut Closure<'a>, stuck: &mut Vec<&Lot>) {
        while let reached = bound.reached()
            && let Some(index) = stuck.iter().position(|lot| !lot.allowed.is_disjoint(&reached))
        {
            self.hand_over(bound, stuck.remove(index));
        }
    }

    fn hand_over(&self, bound: &mut Closure<'a>, lot: &Lot) {
        lot.content.item().into_iter().for_each(|item| bound.gain(item, lot.copies.into()));
        bound.run(&self.given.contents);
    }
}
