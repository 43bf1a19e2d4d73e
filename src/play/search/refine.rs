//! Runs real and hopeful searches in turn, tracking more hazards until they agree.

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::frames::{Descent, Stop};
use super::journal::Journal;
use super::outlook::Surveys;
use super::{Mode, Search, Terms, Tier};
use crate::play::board::Board;
use crate::play::effort::Effort;
use crate::play::levels::Levels;
use crate::play::quest::{Quest, Survey};
use crate::play::referee::{Play, Progress, Referee, State};
use crate::world::{Content, ExprId, ItemId, Placement};

/// With at most this many hazards tracked, a survey tries every play rather than heading for one target.
const SURVEY_HAZARDS: usize = 4;

/// A greedy search goes back from this many dead ends, as the first is often a pit that a player would keep out of.
pub(super) const GREEDY_DEAD_ENDS: usize = 12;

const REAL_DEAD_ENDS: usize = 16;

/// Searches on one placement, whose layout is decided, from one start.
pub(crate) struct Hunt<'a> {
    pub(super) board: &'a Board,
    referee: Referee<'a>,
    progress: &'a Progress,
    effort: &'a Effort<'a>,
    pub(super) start: State,
    skipped: FixedBitSet,
    refills: Vec<Levels>,
    is_dry: bool,
    /// The facts of the position that got furthest in the last search.
    pub furthest: FixedBitSet,
}

/// How one search ended.
enum Ending {
    Met {
        blame: Vec<usize>,
        play: Option<Play>,
    },
    Missed,
    /// No other search would meet the quest either.
    Closed,
}

impl<'a> Hunt<'a> {
    pub fn new(
        board: &'a Board,
        placement: &'a Placement,
        progress: &'a Progress,
        effort: &'a Effort<'a>,
    ) -> Self {
        let (referee, index) = (Referee { world: &board.world, placement }, board.index());
        let mut skipped = board.world.no_spots();
        skipped.extend(
            progress.skip.iter().filter(|spot| !progress.done.contains(spot)).map(|spot| spot.index()),
        );
        let refills = placement
            .contents
            .iter()
            .zip(&index.spot_refills)
            .map(|(content, &own)| content.item().map_or(own, |item| own.max(index.item_refills[item])));
        let (start, furthest) = (referee.start(progress), board.world.no_facts());
        Self {
            board,
            referee,
            progress,
            effort,
            start,
            skipped,
            refills: refills.collect(),
            is_dry: false,
            furthest,
        }
    }

    pub fn starting_from(self, start: State) -> Self {
        Self { start, ..self }
    }

    /// For a player who has used up every one-time refill and has as little left as they can have where they stand.
    pub fn at_worst(mut self) -> Self {
        let (world, map, node) = (&self.board.world, &self.board.map, self.start.node);
        let place = map.place(node, 0);
        let can_spend_here = self.board.index().spends_in_place[place.index()];
        let arrivals = map.entrances.get(place.index()).iter().map(|&id| map.edges[id].refill);
        let refill = arrivals.reduce(Levels::min).filter(|_| !can_spend_here).unwrap_or(Levels::ZERO);
        for (&id, refill) in map.roles.walked.iter().zip(refill.0) {
            let least = world.resources[id].range.low + i64::from(refill);
            self.start.levels[id] = self.start.levels[id].min(least);
        }
        Self { is_dry: true, ..self }
    }

    /// Whether a real search meets the quest at once. A no proves nothing.
    pub fn surely_can(&self, quest: &Quest) -> Result<bool, Unknown> {
        Ok(Search::new(self.terms(quest, Mode::Real, &self.board.index().always_tracked))
            .run(self.start.clone())?
            .is_some())
    }

    pub(super) fn terms<'t>(&'t self, quest: &'t Quest, mode: Mode, tracked: &'t FixedBitSet) -> Terms<'t> {
        let Self { board, referee, effort, start, skipped, refills, .. } = self;
        Terms {
            board,
            referee: *referee,
            effort,
            quest,
            mode,
            tracked,
            skipped,
            least: start,
            start,
            refills,
            is_dry: self.is_dry,
        }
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
    fn persevere(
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
            // What it misses, a hopeful search finds.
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
    fn keys_alone(&self, blame: &[usize]) -> Vec<FixedBitSet> {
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

    /// Runs a search that adds what it meets to the surveys. Returns its blame if it meets the quest.
    fn look_around(
        &self,
        quest: &Quest,
        mode: Mode,
        tracked: &FixedBitSet,
        surveys: &mut Surveys,
    ) -> Result<Option<Vec<usize>>, Unknown> {
        let mut search = Search::new(self.terms(quest, mode, tracked));
        search.surveys = Some(surveys);
        search.run(self.start.clone())
    }

    pub fn survey(&self) -> Result<Survey, Unknown> {
        self.survey_up_to(None)
    }

    /// It stops early on finding all of `ceiling`, which must cover the answer.
    pub fn survey_up_to(&self, ceiling: Option<Survey>) -> Result<Survey, Unknown> {
        let (world, pinned, endless) =
            (&self.board.world, &self.board.index().always_tracked, Quest::endless());
        let mut surveys = Surveys { ceiling, ..Surveys::new(world) };
        let mut search = Search::new(self.terms(&endless, Mode::Real, pinned));
        search.surveys = Some(&mut surveys);
        let mut descent = search.begin(self.start.clone());
        if let Ending::Closed = self.persevere(&mut search, &mut descent, usize::MAX)? {
            return Ok(surveys.real);
        }
        self.look_around(&endless, Mode::Bound, pinned, &mut surveys)?;
        // What one target needed tracked, the next often does too. But each hazard can double a search.
        let (mut tracked, mut doubtful) = (pinned.clone(), surveys.hoped.clone());
        let mut tried = FxHashSet::default();
        surveys.ceiling.iter().for_each(|ceiling| doubtful.keep(ceiling));
        while let Some(target) = { doubtful.beyond(&surveys.real).last() } {
            let (quest, mut has_learnt) = (Quest::of(world, target), false);
            surveys.hoped = Survey::nothing(world);
            match self.look_around(&quest, Mode::Hopeful, &tracked, &mut surveys)? {
                Some(blame) if !blame.is_empty() => {
                    for alone in
                        self.keys_alone(&blame).into_iter().filter(|alone| tried.insert(alone.clone()))
                    {
                        surveys.hoped = Survey::nothing(world);
                        self.look_around(&endless, Mode::Bound, &alone, &mut surveys)?;
                        doubtful.keep(&surveys.hoped);
                        self.look_around(&endless, Mode::Real, &alone, &mut surveys)?;
                        has_learnt = true;
                    }
                    if has_learnt {
                        continue;
                    }
                    tracked.extend(blame);
                    let is_few = tracked.count_ones(..) <= pinned.count_ones(..) + SURVEY_HAZARDS;
                    let quest = if is_few { &endless } else { &quest };
                    if self.look_around(quest, Mode::Real, &tracked, &mut surveys)?.is_some() {
                        surveys.real.insert(target, true);
                        tracked.clone_from(pinned);
                    }
                }
                Some(_) => surveys.real.insert(target, true),
                None => doubtful.keep(&surveys.hoped),
            }
        }
        Ok(surveys.real)
    }

    /// What a hopeful search gets with these copies in hand as well, or `None` if it meets the quest. That
    /// covers every start with some of them, and with `are_placed` every way to put them in the undecided spots.
    /// Also `None` if they include an item about which nothing can be pretended.
    pub fn bound(
        mut self,
        quest: &Quest,
        copies: &[(ItemId, u32)],
        are_placed: bool,
    ) -> Result<Option<Survey>, Unknown> {
        let (world, index, pinned) =
            (&self.board.world, self.board.index(), &self.board.index().always_tracked);
        if copies.iter().any(|&(item, count)| count > 0 && world.gains(item).any(|fact| pinned[fact])) {
            return Ok(None);
        }
        let refill = copies.iter().fold(Levels::ZERO, |all, &(item, _)| all.max(index.item_refills[item]));
        for (spot, content) in self.referee.placement.contents.iter().enumerate() {
            if are_placed && *content == Content::Undecided && refill != Levels::ZERO {
                if pinned[spot] {
                    return Ok(None);
                }
                self.refills[spot] = self.refills[spot].max(refill);
            }
        }
        let have = [&self.progress.have[..], copies].concat();
        let start = self.referee.start(&Progress { have, ..self.progress.clone() });
        // A gamble is judged without the spot's item, which is in hand here, so it is only ever kinder.
        let mut surveys = Surveys::new(world);
        let mut search = Search::new(Terms { start: &start, ..self.terms(quest, Mode::Bound, pinned) });
        search.surveys = Some(&mut surveys);
        let is_met = search.run(start.clone())?.is_some();
        surveys.real.add(&surveys.hoped);
        Ok((!is_met).then_some(surveys.real))
    }
}
