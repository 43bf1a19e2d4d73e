//! Runs real and hopeful searches in turn, tracking more hazards until they agree.

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::frames::{Descent, Stop};
use super::journal::Journal;
use super::outlook::Surveys;
use super::{Hunt, Mode, Search, Tier};
use crate::play::levels::Levels;
use crate::play::quest::Quest;
use crate::play::referee::Play;
use crate::world::{ExprId, ItemId};

/// A greedy search goes back from this many dead ends, as the first is often a pit that a player would keep out of.
pub(super) const GREEDY_DEAD_ENDS: usize = 12;

/// A real search goes back from about this many, if a hopeful one is to follow.
const REAL_DEAD_ENDS: usize = 16;

/// How one search ended.
pub(super) enum Ending {
    Met {
        blame: Vec<usize>,
        play: Option<Play>,
    },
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
                Stop::Met(blame) => return Ok(Ending::Met { blame, play: None }),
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

    fn run(
        &mut self,
        quest: &Quest,
        mode: Mode,
        tracked: &FixedBitSet,
        wants_play: bool,
    ) -> Result<Ending, Unknown> {
        let mut search = Search::new(self.terms(quest, mode, tracked));
        search.journal = wants_play.then(Journal::default);
        let mut descent = search.begin(self.start.clone());
        let dead_ends = if mode == Mode::Greedy { GREEDY_DEAD_ENDS } else { usize::MAX };
        let mut ending = match mode {
            Mode::Real if self.can_wish(tracked) => {
                self.persevere(&mut search, &mut descent, REAL_DEAD_ENDS)?
            }
            Mode::Real => self.persevere(&mut search, &mut descent, usize::MAX)?,
            _ if let Stop::Met(blame) = search.descend(&mut descent, dead_ends)? => {
                Ending::Met { blame, play: None }
            }
            _ => Ending::Missed,
        };
        if let (Ending::Met { blame, play }, Some(journal)) = (&mut ending, &search.journal)
            && blame.is_empty()
        {
            let goal = if quest.goal { self.board.world.goal } else { ExprId::TRUE };
            *play = journal.play(self.board, &search.tariff, self.referee, self.start.clone(), goal);
        }
        if let Some(state) = descent.furthest.filter(|_| mode.tiers().1 == Tier::Real) {
            self.furthest = state.marks;
        }
        Ok(ending)
    }

    fn decide(&mut self, quest: &Quest, wants_play: bool) -> Result<Ending, Unknown> {
        let mut tracked = self.board.index().always_tracked.clone();
        if !self.board.keys.is_empty()
            && let met @ Ending::Met { .. } = self.run(quest, Mode::Greedy, &tracked, wants_play)?
        {
            return Ok(met);
        }
        loop {
            match self.run(quest, Mode::Real, &tracked, wants_play)? {
                Ending::Missed => {}
                settled => return Ok(settled),
            }
            if let Ending::Missed = self.run(quest, Mode::Bound, &tracked, false)? {
                return Ok(Ending::Closed);
            }
            let blame = match self.run(quest, Mode::Hopeful, &tracked, wants_play)? {
                Ending::Met { blame, .. } if !blame.is_empty() => blame,
                ending => return Ok(ending),
            };
            for alone in self.keys_alone(&blame) {
                if let Ending::Missed = self.run(quest, Mode::Bound, &alone, false)? {
                    return Ok(Ending::Closed);
                }
            }
            tracked.extend(blame);
        }
    }

    /// For each key among the blamed, the least to track with it. Most keys are blamed only for having been wasted, and
    /// one that is really short shows by itself, without the product of all their orders.
    pub(super) fn keys_alone(&self, blame: &[usize]) -> Vec<FixedBitSet> {
        let keys = blame.iter().filter(|&&hazard| hazard >= self.board.world.used_up(ItemId::new(0)));
        let alone = |&key: &usize| {
            let mut tracked = self.board.index().always_tracked.clone();
            tracked.insert(key);
            tracked
        };
        keys.map(alone).collect()
    }

    pub fn can(&mut self, quest: &Quest) -> Result<bool, Unknown> {
        Ok(matches!(self.decide(quest, false)?, Ending::Met { .. }))
    }

    pub fn play(&mut self, quest: &Quest) -> Result<Option<Play>, Unknown> {
        match self.decide(quest, true)? {
            Ending::Met { play, .. } => play.ok_or_else(crate::play::refused).map(Some),
            Ending::Missed | Ending::Closed => Ok(None),
        }
    }
}
