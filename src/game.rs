//! The typed questions that can be asked of a world.

use std::borrow::Cow;

use encodings::{Budget, Engine, Unknown};

use crate::fill::{self, Fairness, Means, Reason, Sampling};
use crate::play::{Board, Effort, FRESH, Play, Progress, Quest, Referee, Target, Trial, Turn};
use crate::solve::{self, Access, Inventory, Layouts, Needs, Placer, Problem, Rules, Sets, Verdict};
use crate::syntax::limits::ENCODED_CHOICES;
use crate::world::{Content, ItemId, Placement, SpotId, World};

/// A world prepared for questions. It never changes, so threads can share one.
///
/// Every placement and id passed to it must come from its own [`world`](Self::world).
#[derive(Debug)]
pub struct Game {
    pub(crate) board: Board,
    pub(crate) rules: Rules,
}

/// How a question is to be answered.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// When to give up.
    pub budget: Budget,
    /// Sends the question to this solver, with no shortcut. Only questions that return [`Solved`] heed it.
    pub engine: Option<Engine>,
}

/// An answer that may have taken a solver.
#[derive(Clone, Debug)]
pub struct Solved<T> {
    /// The answer, which is the same whichever solver ran.
    pub answer: T,
    /// The solver that ran, if one did.
    pub engine: Option<Engine>,
}

/// The end of a fill.
#[derive(Clone, Debug)]
pub enum Generated {
    /// A valid placement.
    Placed {
        /// It decides everything.
        placement: Placement,
        /// A play that wins it.
        play: Play,
        /// How it was drawn, if it was to be fair.
        fair: Option<Sampling>,
    },
    /// There is none. These conflict, and without any one of them the rest do not.
    Impossible(Vec<Reason>),
}

/// A language for outside solvers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// DIMACS CNF.
    Dimacs,
    /// SMT-LIB 2.
    SmtLib,
}

/// Why a question got no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AskError {
    /// It was not settled within the budget.
    #[error(transparent)]
    Unknown(#[from] Unknown),
    /// It cannot be asked, for the reason given.
    #[error("{0}")]
    Refused(String),
}

impl Options {
    pub(crate) fn means(&self) -> Result<Means<'_>, AskError> {
        if self.engine.is_some_and(|engine| !engine.is_available()) {
            return Err(AskError::Refused("this build of Rado has no z3".into()));
        }
        self.budget.check()?;
        Ok(Means { budget: &self.budget, forced: self.engine, engine: self.engine })
    }
}

impl Game {
    /// Analyses the world.
    pub fn new(world: World) -> Self {
        Self { rules: Rules::all(&world), board: Board::new(world) }
    }

    /// The world that it was made from.
    pub fn world(&self) -> &World {
        &self.board.world
    }

    /// The placement with the leftover in its undecided locations.
    pub(crate) fn whole<'a>(&self, placement: &'a Placement) -> Result<Cow<'a, Placement>, AskError> {
        let world = self.world();
        let randoms = world.randoms.iter().zip(&placement.randoms).filter(|(_, value)| value.is_none());
        let shuffles = world.shuffles.iter().zip(&placement.joins).filter(|(_, joins)| joins.contains(&None));
        let mut undecided = randoms
            .map(|(random, _)| ("random", &random.head))
            .chain(shuffles.map(|(shuffle, _)| ("shuffle", &shuffle.head)));
        if let Some((kind, head)) = undecided.next() {
            return Err(AskError::Refused(format!(
                "the placement leaves the {kind} `{}` undecided",
                head.path
            )));
        }
        let mut placement = Cow::Borrowed(placement);
        if placement.contents.contains(&Content::Undecided) {
            let undecided =
                placement.to_mut().contents.iter_mut().filter(|content| **content == Content::Undecided);
            undecided.for_each(|content| *content = world.leftover());
        }
        Ok(placement)
    }

    pub(crate) fn layouts<'a>(
        &'a self,
        given: &'a Placement,
        forced: Option<Engine>,
        budget: &'a Budget,
    ) -> Result<Layouts<'a>, AskError> {
        budget.check()?;
        Layouts::new(&self.board, &self.rules, given, forced, budget)?.ok_or_else(|| {
            AskError::Refused("no way to decide the randoms and shuffles obeys every `require`".into())
        })
    }

    /// Judges a placement whose randoms and shuffles are decided. Its undecided locations hold the leftover.
    pub fn verify(&self, placement: &Placement, options: &Options) -> Result<Verdict, AskError> {
        options.budget.check()?;
        Ok(solve::verify(
            &self.board,
            &self.rules,
            &*self.whole(placement)?,
            &Effort::unlimited(&options.budget),
        )?)
    }

    /// The open locations that, if emptied, leave such a placement not completable.
    pub fn required(&self, placement: &Placement, options: &Options) -> Result<Vec<SpotId>, AskError> {
        options.budget.check()?;
        Ok(solve::required(&self.board, &*self.whole(placement)?, &Effort::unlimited(&options.budget))?)
    }

    /// Replays a play by the plain rules. The error is the index of the first turn that they refuse, or the
    /// play's length if it does not win.
    pub fn replay(&self, placement: &Placement, play: &[Turn]) -> Result<(), usize> {
        let referee = Referee { world: self.world(), placement };
        let end = referee.replay(&FRESH, play)?;
        if referee.holds(&end, self.world().goal) { Ok(()) } else { Err(play.len()) }
    }

    /// Completes `given` to a valid placement, at random. The same seed gives the same placement everywhere.
    pub fn generate(
        &self,
        seed: u64,
        given: &Placement,
        options: &Options,
    ) -> Result<Solved<Generated>, AskError> {
        let mut means = options.means()?;
        let problem = Problem::new(&self.board, &self.rules, given);
        let answer =
            match problem.map(|problem| fill::generate(&problem, seed, &mut means)).transpose()?.flatten() {
                Some((placement, play)) => Generated::Placed { placement, play, fair: None },
                None => Generated::Impossible(fill::explain(&self.board, given, &mut means)?.reasons),
            };
        Ok(Solved { answer, engine: means.engine })
    }

    /// As [`generate`](Self::generate), but draws uniformly from the valid placements that keep `given`.
    pub fn generate_fair(
        &self,
        seed: u64,
        fairness: Fairness,
        given: &Placement,
        options: &Options,
    ) -> Result<Solved<Generated>, AskError> {
        let Solved { answer, engine } = self.generate(seed, given, options)?;
        let answer = match (answer, Problem::new(&self.board, &self.rules, given)) {
            (Generated::Placed { placement: start, .. }, Some(problem)) => {
                let ((placement, play), sampling) =
                    fill::draw_fairly(&problem, start, seed, fairness, &options.budget)?;
                Generated::Placed { placement, play, fair: Some(sampling) }
            }
            (impossible, _) => impossible,
        };
        Ok(Solved { answer, engine })
    }

    /// The undecided locations where a pool copy of the item, or the filler, can go so that a valid placement exists.
    pub fn locations_for(
        &self,
        item: ItemId,
        given: &Placement,
        options: &Options,
    ) -> Result<Solved<Vec<SpotId>>, AskError> {
        let mut means = options.means()?;
        let answer = match Problem::new(&self.board, &self.rules, given) {
            Some(problem) => fill::locations_for(&problem, Content::Item(item), &mut means)?,
            None => Vec::new(),
        };
        Ok(Solved { answer, engine: means.engine })
    }

    /// The undecided locations that restrictions allow the item and that a player with all other unplaced copies
    /// and `have` can collect, for some value of what is undecided.
    /// Placing it there may still lead nowhere.
    pub fn assumed_locations_for(
        &self,
        item: ItemId,
        have: &[(ItemId, u32)],
        given: &Placement,
        options: &Options,
    ) -> Result<Solved<Vec<SpotId>>, AskError> {
        let (world, means) = (self.world(), options.means()?);
        let placed = world.open_spots().filter_map(|spot| given.contents[spot].item());
        let progress = Progress {
            have: [&world.pool_without(placed.chain([item]).map(|item| (item, 1))), have].concat(),
            ..Progress::default()
        };
        let is_free = |&spot: &SpotId| {
            given.contents[spot] == Content::Undecided && self.rules.allows(spot, Content::Item(item))
        };
        let mut layouts = self.layouts(given, means.forced, means.budget)?;
        let answer = layouts.collectable(
            &world.open_spots().filter(is_free).collect::<Vec<_>>(),
            &progress,
            means.forced.is_some(),
        )?;
        Ok(Solved { answer, engine: layouts.engine })
    }

    /// How each location and event stands, by [`SpotId`]. Undecided locations are empty.
    pub fn reach(
        &self,
        progress: &Progress,
        given: &Placement,
        options: &Options,
    ) -> Result<Vec<Access>, AskError> {
        Ok(self.layouts(given, None, &options.budget)?.reach(progress)?)
    }

    /// Whether some play gets the target for every value of what is undecided, for some, or for none.
    pub(crate) fn access(
        &self,
        target: Target,
        progress: &Progress,
        given: &Placement,
        options: &Options,
    ) -> Result<Access, AskError> {
        let (quest, effort) = (Quest::of(self.world(), target), Effort::unlimited(&options.budget));
        let mut layouts = self.layouts(given, None, &options.budget)?;
        if layouts.always(&quest, progress)? {
            return Ok(Access::Reachable);
        }
        for layout in &layouts.known[1..] {
            if Trial::new(&self.board, layout, progress, &effort).can(&quest)? {
                return Ok(Access::Maybe);
            }
        }
        let is_possible = !layouts.is_listed && layouts.find_success(&quest, progress)?;
        Ok(if is_possible { Access::Maybe } else { Access::Blocked })
    }

    fn ask_needs<T>(
        &self,
        (target, progress, given): (Target, &Progress, &Placement),
        options: &Options,
        ask: impl FnOnce(&mut Needs) -> Result<T, Unknown>,
    ) -> Result<Solved<T>, AskError> {
        let means = options.means()?;
        let mut needs = Needs::new(
            self.layouts(given, means.forced, means.budget)?,
            Quest::of(self.world(), target),
            progress,
        );
        Ok(Solved { answer: ask(&mut needs)?, engine: needs.engine() })
    }

    /// Up to `limit` of the minimal sets of pool copies that, added to what the player has, get the target
    /// whatever is undecided.
    pub fn needs(
        &self,
        target: Target,
        progress: &Progress,
        given: &Placement,
        limit: usize,
        options: &Options,
    ) -> Result<Solved<Sets>, AskError> {
        self.ask_needs((target, progress, given), options, |needs| needs.minimal_sets(limit))
    }

    /// One smallest such set, if there is any.
    pub fn least_needed(
        &self,
        target: Target,
        progress: &Progress,
        given: &Placement,
        options: &Options,
    ) -> Result<Solved<Option<Inventory>>, AskError> {
        self.ask_needs((target, progress, given), options, |needs| needs.smallest_set())
    }

    /// The problem of completing `given`, for an outside solver: its models are the valid placements. Refused if
    /// that can be said only by learning from plays.
    pub fn encode(&self, given: &Placement, format: Format, options: &Options) -> Result<String, AskError> {
        options.budget.check()?;
        let world = self.world();
        let obstacle = match () {
            () if !self.rules.is_exact_on(&self.board) => {
                Some("the order of a play matters in it: something can be lost, used up or left behind")
            }
            () if !self.board.is_plain() && !self.rules.guarantees(world).is_empty() => {
                Some("its keys must be safe in every order; `allow softlock by` them to encode the rest")
            }
            () => None,
        };
        if let Some(obstacle) = obstacle {
            return Err(AskError::Refused(format!(
                "this logic's encoding can only be built lazily, because {obstacle}"
            )));
        }
        let problem = Problem::new(&self.board, &self.rules, given).ok_or_else(|| {
            AskError::Refused("the given placement breaks a restriction or does not fit the pool".into())
        })?;
        if problem.kinds().len().saturating_mul(problem.slots.len()) > ENCODED_CHOICES {
            return Err(AskError::Refused(format!(
                "the problem is too large to write out: kinds of item times undecided locations exceed {ENCODED_CHOICES}"
            )));
        }
        let formula = Placer::formula(&problem);
        options.budget.check()?;
        Ok(match format {
            Format::Dimacs => formula.dimacs(&options.budget)?,
            Format::SmtLib => formula.smtlib(),
        })
    }
}
