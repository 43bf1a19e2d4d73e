//! Runs real and hopeful searches in turn, tracking more hazards until they agree.

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::frames::{Descent, Stop};
use super::journal::Journal;
use super::outlook::Surveys;
use super::{Hunt, Mode, Position, Search, Terms};
use crate::play::levels::Levels;
use crate::play::quest::Quest;
use crate::play::referee::{Play, State};
use crate::world::{ExprId, ItemId};

/// A greedy search goes back from this many dead ends, as the first is often a pit that a player would keep out of.
pub(super) const GREEDY_DEAD_ENDS: usize = 12;

/// A real search goes back from about this many, if a hopeful one is to follow.
const REAL_DEAD_ENDS: usize = 16;

/// How one search ended.
pub(super) enum Ending {
    /// With the play, if one was asked for and nothing is to blame.
    Met(Box<Position>, Option<Play>),
    Missed,
    /// No other search would meet the quest either.
    Closed,
}

impl Hunt<'_> {
    /// Whether a real search meets the quest at once. A no proves nothing.
    pub fn surely_can(&self, quest: &Quest) -> Result<bool, Unknown> {
        Ok(Search::new(self.terms(quest, Mode::Real, &self.board.index().always_tracked))
            .run(self.start.clone())?
            .is_some())
    }

    /// Whether the two tiers could differ.
    fn can_wish(&self, tracked: &FixedBitSet) -> bool {
        let refills = self.refills.iter().enumerate();
        !self.board.hazards.negated.is_subset(tracked)
            || self.board.keys.iter().any(|&key| !tracked[self.board.world.used_up(key)])
            || refills.into_iter().any(|(spot, &refill)| refill != Levels::ZERO && !tracked[spot])
    }

    /// Goes on with a real search. At its first dead end, and then ever more seldom, it looks for a proof that it
    /// need not. It gives up after about `patience` of them.
    pub(super) fn persevere(
        &self,
        search: &mut Search,
        descent: &mut Descent,
        patience: usize,
    ) -> Result<Ending, Unknown> {
        let (mut dead_ends, mut checked) = (1, None);
        loop {
            let is_done = match search.descend(descent, dead_ends)? {
                Stop::Met(end) => return Ok(Ending::Met(end, None)),
                stop => matches!(stop, Stop::Done),
            };
            let is_full = search.surveys.as_ref().is_some_and(|surveys| surveys.is_full());
            if is_full || (is_done && !self.can_wish(search.terms.tracked)) {
                return Ok(Ending::Closed);
            }
            let done = Some(descent.done.count_ones(..));
            if std::mem::replace(&mut checked, done) != done && self.is_closed(search, &descent.done)? {
                return Ok(Ending::Closed);
            }
            if is_done || dead_ends > patience / 2 {
                return Ok(Ending::Missed);
            }
            dead_ends = dead_ends.saturating_mul(2);
        }
    }

    /// Whether a real search that has `done` this can find nothing more, for its quest or its surveys.
    fn is_closed(&self, real: &mut Search, done: &FixedBitSet) -> Result<bool, Unknown> {
        let mut bound =
            Search::new(self.terms(real.terms.quest, Mode::Bound, &self.board.index().always_tracked));
        let Some(surveys) = &mut real.surveys else { return bound.is_closed(done) };
        let mut hopes = Surveys { ceiling: surveys.ceiling.clone(), ..Surveys::new(&self.board.world) };
        hopes.hoped.add(&surveys.real);
        bound.surveys = Some(&mut hopes);
        if bound.is_closed(done)? {
            surveys.ceiling = Some(hopes.hoped);
        }
        Ok(surveys.is_full())
    }

    /// Runs one search. Also gives the state in which it had done the most, if it got stuck anywhere.
    fn run(&self, terms: Terms, wants_play: bool) -> Result<(Ending, Option<State>), Unknown> {
        let mut search = Search::new(terms);
        search.journal = wants_play.then(Journal::default);
        let mut descent = search.begin(self.start.clone());
        let dead_ends = match terms.mode {
            Mode::Greedy => GREEDY_DEAD_ENDS,
            Mode::Real if self.can_wish(terms.tracked) => REAL_DEAD_ENDS,
            _ => usize::MAX,
        };
        let mut ending = match terms.mode {
            Mode::Real => self.persevere(&mut search, &mut descent, dead_ends)?,
            _ if let Stop::Met(end) = search.descend(&mut descent, dead_ends)? => Ending::Met(end, None),
            _ => Ending::Missed,
        };
        if let (Ending::Met(end, play), Some(journal)) = (&mut ending, &search.journal)
            && end.blame.is_empty()
        {
            let goal = if terms.quest.goal { self.board.world.goal } else { ExprId::TRUE };
            *play = journal.play(self.board, &search.tariff, self.referee, self.start.clone(), goal);
        }
        Ok((ending, descent.furthest))
    }

    fn decide(&mut self, quest: &Quest, wants_play: bool) -> Result<Ending, Unknown> {
        let mut tracked = self.board.index().always_tracked.clone();
        // Where all keys are door keys, a real search is greedy at first.
        let has_other_keys = self.board.keys.iter().any(|&key| tracked[self.board.world.used_up(key)]);
        if has_other_keys
            && let (met @ Ending::Met(..), _) =
                self.run(self.terms(quest, Mode::Greedy, &tracked), wants_play)?
        {
            return Ok(met);
        }
        loop {
            let (real, furthest) = self.run(self.terms(quest, Mode::Real, &tracked), wants_play)?;
            furthest.into_iter().for_each(|state| self.furthest = state.marks);
            if !matches!(real, Ending::Missed) {
                return Ok(real);
            }
            if let (Ending::Missed, _) = self.run(self.terms(quest, Mode::Bound, &tracked), false)? {
                return Ok(Ending::Closed);
            }
            let hopeful = self.terms(quest, Mode::Hopeful, &tracked);
            let blame = match self.run(hopeful, wants_play)?.0 {
                Ending::Met(end, _) if !end.blame.is_empty() => end.blame,
                ending => return Ok(ending),
            };
            match self.key_by_key(hopeful, blame.clone(), wants_play)? {
                Ending::Missed => tracked.extend(blame),
                settled => return Ok(settled),
            }
        }
    }

    /// Tracks each blamed key alone, so that their orders do not multiply. One that is short shows by itself. Most are
    /// blamed only for having been wasted, and the orders that work for each mostly work together.
    fn key_by_key(&self, hopeful: Terms, mut blame: Vec<usize>, wants_play: bool) -> Result<Ending, Unknown> {
        let mut plan = Vec::new();
        loop {
            let before = plan.len();
            for (key, alone) in self.keys_alone(&blame) {
                let Ending::Met(end, _) = self.run(self.terms(hopeful.quest, Mode::Bound, &alone), false)?.0
                else {
                    return Ok(Ending::Closed);
                };
                plan.extend(end.payments.into_iter().filter(|payment| payment.0 == key));
            }
            if plan.len() == before {
                return Ok(Ending::Missed);
            }
            match self.run(Terms { plan: &plan, ..hopeful }, wants_play)?.0 {
                Ending::Met(end, _) if !end.blame.is_empty() => blame = end.blame,
                ending => return Ok(ending),
            }
        }
    }

    /// Each key that is blamed, and the least to track with it.
    pub(super) fn keys_alone(&self, blame: &[usize]) -> Vec<(ItemId, FixedBitSet)> {
        let alone = |&hazard: &usize| {
            let key = ItemId::new(hazard.checked_sub(self.board.world.used_up(ItemId::new(0)))?);
            let mut tracked = self.board.index().always_tracked.clone();
            tracked.insert(hazard);
            Some((key, tracked))
        };
        blame.iter().filter_map(alone).collect()
    }

    pub fn can(&mut self, quest: &Quest) -> Result<bool, Unknown> {
        Ok(matches!(self.decide(quest, false)?, Ending::Met(..)))
    }

    pub fn play(&mut self, quest: &Quest) -> Result<Option<Play>, Unknown> {
        match self.decide(quest, true)? {
            Ending::Met(_, play) => play.ok_or_else(crate::play::refused).map(Some),
            Ending::Missed | Ending::Closed => Ok(None),
        }
    }
}
