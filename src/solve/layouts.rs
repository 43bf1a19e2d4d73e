//! Questions about every way, or some way, to decide the randoms and shuffles that a placement leaves open.
//!
//! A few layouts are simply listed. Of many, some are sampled, and a solver looks for the one that settles the
//! question, learning from each that does not.

use std::borrow::Cow;

use encodings::{Bool, Budget, Engine, Solver, Unknown};

use super::encoding::Encoding;
use super::rules::Rules;
use super::shrink;
use crate::kit::Dice;
use crate::play::{Board, Effort, Progress, Quest, Reads, Trial};
use crate::world::{ExprId, Leaf, Placement, RandomId, ShuffleId, World};

const LIST_LIMIT: usize = 128;
const SAMPLES: usize = 16;

/// One choice in a layout.
#[derive(Clone, Copy)]
pub(crate) enum Choice {
    Random(RandomId, i64),
    Join(ShuffleId, u32, u32),
}

impl Placement {
    /// What is decided of the layout, each free pairing once.
    pub(crate) fn choices(&self, world: &World) -> Vec<Choice> {
        let randoms =
            RandomId::all(self.randoms.len()).filter_map(|id| Some(Choice::Random(id, self.randoms[id]?)));
        let joins = ShuffleId::all(self.joins.len()).flat_map(|id| {
            let joins = (0..).zip(&self.joins[id]).filter_map(|(left, right)| Some((left, (*right)?)));
            let joins = joins.filter(move |(left, right)| left < right || !world.shuffles[id].freely);
            joins.map(move |(left, right)| Choice::Join(id, left, right))
        });
        randoms.chain(joins).collect()
    }

    pub(crate) fn choose(&mut self, world: &World, choice: Choice) {
        match choice {
            Choice::Random(random, value) => self.randoms[random] = Some(value),
            Choice::Join(shuffle, left, right) => self.join(world, shuffle, left, right),
        }
    }

    /// The right ends that this left end could still be joined to.
    pub(crate) fn free_ends(&self, world: &World, shuffle: ShuffleId, left: u32) -> Vec<u32> {
        let joins = &self.joins[shuffle];
        let mut is_free = vec![true; joins.len()];
        joins.iter().flatten().for_each(|&right| is_free[right as usize] = false);
        is_free[left as usize] &= !world.shuffles[shuffle].freely;
        (0..).zip(is_free).filter_map(|(right, is_free)| is_free.then_some(right)).collect()
    }

    /// Decides what is left of the layout, uniformly.
    pub(crate) fn draw_layout(&mut self, world: &World, dice: &mut Dice) {
        for (value, random) in self.randoms.iter_mut().zip(&world.randoms) {
            value.get_or_insert_with(|| dice.within(random.domain.range()));
        }
        for shuffle in ShuffleId::all(self.joins.len()) {
            for left in 0..self.joins[shuffle].len() as u32 {
                if self.joins[shuffle][left as usize].is_none()
                    && let Some(right) = dice.pick(&self.free_ends(world, shuffle, left))
                {
                    self.join(world, shuffle, left, right);
                }
            }
        }
    }
}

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
        };
        if given.has_layout() {
            return Ok(Some(layouts));
        }
        let reads_placed =
            |expr| Reads::of(&world.exprs, [expr]).leaves.iter().any(|leaf| matches!(leaf, Leaf::Placed(_)));
        layouts.requires =
            rules.requires.iter().map(|require| require.1).filter(|&expr| !reads_placed(expr)).collect();
        let required = Reads::of(&world.exprs, layouts.requires.iter().copied());
        let is_read = |random| required.lean(Leaf::Random(random)).is_some() || board.hazards.felt[random];
        let listed = if forced.is_none() { list(world, given, is_read) } else { None };
        layouts.is_listed = listed.is_some();
        let mut dice = Dice::new(0);
        let sample = |_| {
            let mut layout = given.clone();
            layout.draw_layout(world, &mut dice);
            layout
        };
        let candidates =
            listed.unwrap_or_else(|| (0..if forced.is_none() { SAMPLES } else { 0 }).map(sample).collect());
        let obeys = |layout: &Placement| layouts.requires.iter().all(|&require| layout.meets(world, require));
        layouts.known = candidates.into_iter().filter(obeys).map(Cow::Owned).collect();
        if layouts.known.is_empty() && !layouts.is_listed {
            layouts.solve(layouts.encoding(), |_, _| Ok(None))?;
        }
        Ok((!layouts.known.is_empty()).then_some(layouts))
    }

    pub fn encoding(&self) -> Encoding<'a> {
        let mut encoding = Encoding::new(self.board, self.given);
        self.requires.iter().for_each(|&require| encoding.require(require, &[]));
        encoding
    }

    pub fn solver(&mut self, has_objective: bool) -> Solver {
        Solver::new(*self.engine.insert(self.board.engine(self.forced, has_objective)), self.budget)
    }

    /// Looks for a layout from which `learn` has no lesson, and puts it first among the known.
    fn solve(
        &mut self,
        mut encoding: Encoding<'a>,
        mut learn: impl FnMut(&mut Encoding, &Placement) -> Result<Option<Vec<Bool>>, Unknown>,
    ) -> Result<bool, Unknown> {
        let mut solver = self.solver(false);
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
    pub fn can_leave_randoms_open(&self, progress: &Progress) -> bool {
        self.board.homeward.is_some() && progress.at.is_none()
    }

    /// Asks the solver for a layout in which the quest is not met.
    pub fn find_failure(&mut self, quest: &Quest, progress: &Progress) -> Result<bool, Unknown> {
        let (board, given, effort) = (self.board, self.given, Effort::unlimited(self.budget));
        let can_leave_randoms_open = self.can_leave_randoms_open(progress);
        self.solve(self.encoding(), |encoding, layout| {
            let with = |choices: &[Choice]| {
                let mut partial = given.clone();
                choices.iter().for_each(|&choice| partial.choose(&board.world, choice));
                partial
            };
            let mut suffices =
                |choices: &[Choice]| Trial::new(board, &with(choices), progress, &effort).can(quest);
            let choices = layout.choices(&board.world);
            if !suffices(&choices)? {
                return Ok(None);
            }
            let (mut kept, optional): (Vec<Choice>, Vec<Choice>) = choices
                .into_iter()
                .partition(|choice| matches!(choice, Choice::Random(..)) && !can_leave_randoms_open);
            let used = shrink(&mut kept, &optional, &mut suffices)?;
            Ok(Some(encoding.departures(&with(&[kept, used].concat()), None)))
        })
    }

    /// Asks the solver for a layout in which the quest is met. It is then the first known.
    pub fn find_success(&mut self, quest: &Quest, progress: &Progress) -> Result<bool, Unknown> {
        let (board, effort) = (self.board, Effort::unlimited(self.budget));
        let trial = Trial::new(board, self.given, progress, &effort);
        let Some(quest) = trial.remaining(quest) else { return Ok(false) };
        let mut encoding = self.encoding();
        if encoding.is_small() {
            encoding.assert_reachable(&trial, &quest, &[]);
        }
        self.solve(encoding, |encoding, layout| {
            let trial = Trial::new(board, layout, progress, &effort);
            let mut bound = trial.upper_bound();
            Ok(if !quest.is_met(&bound) {
                Some(encoding.cut(&mut bound, &trial.placement.contents, &[], &quest, &[], Some(layout)))
            } else {
                (!trial.can(&quest)?).then(|| encoding.departures(layout, Some(&bound)))
            })
        })
    }
}

/// Every layout that extends `given`, unless there are many. A random that nothing reads has just one value.
fn list(world: &World, given: &Placement, is_read: impl Fn(RandomId) -> bool) -> Option<Vec<Placement>> {
    let mut layouts = vec![given.clone()];
    let mut branch = |choices: &dyn Fn(&Placement) -> Vec<Choice>| {
        let mut longer = Vec::new();
        for layout in &layouts {
            let choices = choices(layout);
            longer.extend(choices.is_empty().then(|| layout.clone()));
            (longer.len() + choices.len() <= LIST_LIMIT).then_some(())?;
            longer.extend(choices.into_iter().map(|choice| {
                let mut layout = layout.clone();
                layout.choose(world, choice);
                layout
            }));
        }
        layouts = longer;
        Some(())
    };
    for random in RandomId::all(world.randoms.len()).filter(|&random| given.randoms[random].is_none()) {
        let range = world.randoms[random].domain.range();
        let values = if is_read(random) { LIST_LIMIT + 1 } else { 1 };
        branch(&|_| {
            (range.low..=range.high).take(values).map(|value| Choice::Random(random, value)).collect()
        })?;
    }
    for shuffle in ShuffleId::all(world.shuffles.len()) {
        for left in 0..given.joins[shuffle].len() as u32 {
            branch(&|layout| match layout.joins[shuffle][left as usize] {
                Some(_) => Vec::new(),
                None => layout
                    .free_ends(world, shuffle, left)
                    .into_iter()
                    .map(|right| Choice::Join(shuffle, left, right))
                    .collect(),
            })?;
        }
    }
    Some(layouts)
}
