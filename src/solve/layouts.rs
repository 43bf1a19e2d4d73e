//! Questions about every way, or some way, to decide the randoms and shuffles that a placement leaves open.
//!
//! A few layouts are simply listed. Of many, some are sampled, and a solver looks for the one that settles the
//! question, learning from each that does not.

use std::borrow::Cow;

use encodings::{Bool, Budget, Engine, Solver, Unknown};

use super::encoding::{Encoding, Workload};
use super::rules::Rules;
use crate::play::{Board, Choice, Effort, Progress, Quest, Reads, Trial, shrink};
use crate::world::{ExprId, Leaf, Placement};

const SAMPLES: usize = 16;

pub(crate) struct Layouts<'a> {
    pub board: &'a Board,
    pub given: &'a Placement,
    pub budget: &'a Budget,
    pub forced: Option<Engine>,
    /// The solver that is forced or has run, if any.
    pub engine: Option<Engine>,
    /// The `require`s that do not read `placed`.
    requires: Vec<ExprId>,
    /// Never empty. The latest to have settled a question comes first.
    pub known: Vec<Cow<'a, Placement>>,
    /// Whether `known` has them all.
    pub is_listed: bool,
    /// How many rounds were sampled.
    rounds: usize,
}

impl<'a> Layouts<'a> {
    /// `None` if no layout obeys the `require`s. With an engine forced, none is listed or sampled.
    pub fn new(
        board: &'a Board,
        rules: &Rules,
        given: &'a Placement,
        forced: Option<Engine>,
        budget: &'a Budget,
    ) -> Result<Option<Self>, Unknown> {
        let world = &board.world;
        let mut layouts = Self {
            board,
            given,
            budget,
            forced,
            engine: forced,
            requires: Vec::new(),
            known: vec![Cow::Borrowed(given)],
            is_listed: true,
            rounds: 0,
        };
        if given.has_layout() {
            return Ok(Some(layouts));
        }
        let reads_placed = |expr| Reads::of(&world.exprs, [expr]).has_placed();
        layouts.requires =
            rules.requires.iter().map(|require| require.1).filter(|&expr| !reads_placed(expr)).collect();
        let required = Reads::of(&world.exprs, layouts.requires.iter().copied());
        let is_read = |random| required.lean(Leaf::Random(random)).is_some() || board.hazards.felt[random];
        let listed = if forced.is_none() { given.layouts(world, is_read) } else { None };
        layouts.is_listed = listed.is_some();
        let listed = listed.into_iter().flatten().filter(|layout| layouts.obeys(layout));
        layouts.known = listed.map(Cow::Owned).collect();
        while forced.is_none() && !layouts.is_listed && layouts.rounds < SAMPLES {
            layouts.sample();
        }
        if layouts.known.is_empty() && !layouts.is_listed {
            layouts.solve(layouts.encoding(), |_, _| Ok(None))?;
        }
        Ok((!layouts.known.is_empty()).then_some(layouts))
    }

    fn obeys(&self, layout: &Placement) -> bool {
        self.requires.iter().all(|&require| layout.meets(&self.board.world, require))
    }

    /// Adds the next round to the known layouts, if it obeys the `require`s. False once every join has had its turn.
    pub fn sample(&mut self) -> bool {
        if self.rounds >= SAMPLES.max(self.given.rounds()) {
            return false;
        }
        let layout = self.given.round(&self.board.world, self.rounds);
        self.rounds += 1;
        self.known.extend(self.obeys(&layout).then_some(Cow::Owned(layout)));
        true
    }

    pub fn encoding(&self) -> Encoding<'a> {
        let mut encoding = Encoding::new(self.board, self.given);
        self.requires.iter().for_each(|&require| encoding.require(require, &[]));
        encoding
    }

    pub fn solver(&mut self, workload: Workload) -> Solver {
        Solver::new(*self.engine.insert(self.board.engine(self.forced, workload)), self.budget)
    }

    /// Looks for a layout from which `learn` has no lesson, and puts it first among the known.
    fn solve(
        &mut self,
        mut encoding: Encoding<'a>,
        mut learn: impl FnMut(&mut Encoding, &Placement) -> Result<Option<Vec<Bool>>, Unknown>,
    ) -> Result<bool, Unknown> {
        let mut solver = self.solver(if encoding.is_small() { Workload::Play } else { Workload::Layout });
        while let Some(model) = solver.solve(&mut encoding.formula, &[])? {
            let mut layout = self.given.clone();
            encoding.read_layout(&model, &mut layout);
            let Some(options) = learn(&mut encoding, &layout)? else {
                self.known.insert(0, Cow::Owned(layout));
                return Ok(true);
            };
            encoding.assert_any(options);
        }
        Ok(false)
    }

    /// Whether the quest is met in every layout. If not, the first known layout is one where it is not.
    pub fn always(&mut self, quest: &Quest, progress: &Progress) -> Result<bool, Unknown> {
        let effort = Effort::unlimited(self.budget);
        for index in 0..self.known.len() {
            if !Trial::new(self.board, &self.known[index], progress, &effort).can(quest)? {
                self.known[..=index].rotate_right(1);
                return Ok(false);
            }
        }
        Ok(self.is_listed || !self.find_failure(quest, progress)?)
    }

    /// Whether a player can do no worse in any layout than with the undecided ends joined to nothing and
    /// with nothing that reads an undecided random.
    fn can_leave_randoms_open(&self, progress: &Progress) -> bool {
        self.board.homeward.is_some() && progress.at.is_none()
    }

    /// Whether what is reached with only the given choices is reached in every layout.
    pub fn has_floor(&self, progress: &Progress) -> bool {
        self.can_leave_randoms_open(progress) || self.given.randoms.iter().all(Option::is_some)
    }

    /// Asks the solver for a layout in which the quest is not met.
    pub fn find_failure(&mut self, quest: &Quest, progress: &Progress) -> Result<bool, Unknown> {
        let (board, given, effort) = (self.board, self.given, Effort::unlimited(self.budget));
        let can_leave_randoms_open = self.can_leave_randoms_open(progress);
        let mut suffices = |choices: &[Choice]| {
            Trial::new(board, &given.with(&board.world, choices), progress, &effort).surely_can(quest)
        };
        if self.has_floor(progress) && suffices(&[])? {
            return Ok(false);
        }
        self.solve(self.encoding(), |encoding, layout| {
            let choices = layout.choices(&board.world);
            if !suffices(&choices)? {
                return Ok(None);
            }
            let (mut kept, optional): (Vec<Choice>, Vec<Choice>) = choices
                .into_iter()
                .partition(|choice| matches!(choice, Choice::Random(..)) && !can_leave_randoms_open);
            let used = shrink(&mut kept, &optional, &mut suffices)?;
            Ok(Some(encoding.departures(&given.with(&board.world, &[kept, used].concat()), |_| true)))
        })
    }

    /// Asks the solver for a layout in which the quest is met. It is then the first known.
    pub fn find_success(&mut self, quest: &Quest, progress: &Progress) -> Result<bool, Unknown> {
        let (board, given, effort) = (self.board, self.given, Effort::unlimited(self.budget));
        let trial = Trial::new(board, given, progress, &effort);
        let Some(quest) = trial.remaining(quest) else { return Ok(false) };
        let mut dooms = |choices: &[Choice]| {
            Ok(!Trial::new(board, &given.with(&board.world, choices), progress, &effort).may(&quest)?)
        };
        if self.forced.is_none() && dooms(&[])? {
            return Ok(false);
        }
        let mut encoding = self.encoding();
        if encoding.is_small() {
            encoding.assert_reachable(&trial, &quest, &[]);
        }
        self.solve(encoding, |encoding, layout| {
            let trial = Trial::new(board, layout, progress, &effort);
            let bound = trial.upper_bound();
            Ok(if !quest.is_met(&bound) {
                Some(encoding.cut(&trial, &[], &quest, &[]).0)
            } else if trial.can(&quest)? {
                None
            } else if trial.may(&quest)? {
                Some(encoding.departures(layout, |node| bound.reaches_node(node)))
            } else {
                let blamed = shrink(&mut Vec::new(), &layout.choices(&board.world), &mut dooms)?;
                Some(encoding.departures(&given.with(&board.world, &blamed), |_| true))
            })
        })
    }
}
