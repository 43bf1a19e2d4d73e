//! Completing a placement.
//!
//! Most problems yield to a random deal and a few repairs. One that does not is narrowed by counting, tried again,
//! and then given to a solver, so the fill fails only when nothing is valid. Each stage's choices follow from the
//! seed and from exact answers, never from a solver's model or a clock.

mod candidates;
mod decide;
mod explain;
mod fair;
mod obey;
mod repair;

pub(crate) use candidates::locations_for;
pub use explain::Reason;
pub(crate) use explain::{Conflict, explain};
pub(crate) use fair::draw_fairly;
pub use fair::{Fairness, Sampling};

use encodings::{Budget, Engine, Unknown};

use self::repair::Filler;
use crate::kit::Dice;
use crate::play::Play;
use crate::solve::{Placer, Problem, Workload};
use crate::world::Placement;

/// How many deals are tried before narrowing, and after.
const QUICK_DEALS: usize = 3;
const NARROWED_DEALS: usize = 40;

/// A valid placement, and a play that wins it.
pub(crate) type Seed = (Placement, Play);

/// The budget and solver of one question.
pub(crate) struct Means<'a> {
    pub budget: &'a Budget,
    pub forced: Option<Engine>,
    /// The solver that is forced or has run, if any.
    pub engine: Option<Engine>,
}

impl<'a> Means<'a> {
    fn placer<'p>(&mut self, problem: &'p Problem<'p>) -> Placer<'p>
    where
        'a: 'p,
    {
        let engine = *self.engine.insert(problem.board.engine(self.forced, Workload::Play));
        Placer::new(problem, engine, self.budget)
    }
}

/// How far the shortcuts got.
enum Attempt<'a> {
    Found(Seed),
    Impossible,
    Open(Problem<'a>),
}

fn attempt<'a>(
    problem: &Problem<'a>,
    dice: &mut Dice,
    means: &Means,
    narrowed_deals: usize,
) -> Result<Attempt<'a>, Unknown> {
    if means.forced.is_some() {
        return Ok(Attempt::Open(problem.clone()));
    }
    if let Some(seed) = Filler::new(problem, dice, means.budget).fill(QUICK_DEALS)? {
        return Ok(Attempt::Found(seed));
    }
    let Some(narrowed) = problem.narrowed(means.budget)? else { return Ok(Attempt::Impossible) };
    let seed = Filler::new(&narrowed, dice, means.budget).fill(narrowed_deals)?;
    Ok(seed.map_or(Attempt::Open(narrowed), Attempt::Found))
}

pub(crate) fn generate(problem: &Problem, seed: u64, means: &mut Means) -> Result<Option<Seed>, Unknown> {
    let mut dice = Dice::new(seed);
    match attempt(problem, &mut dice, means, NARROWED_DEALS)? {
        Attempt::Found(seed) => Ok(Some(seed)),
        Attempt::Impossible => Ok(None),
        Attempt::Open(problem) => {
            decide::decide(&problem, &mut means.placer(&problem), &mut dice, means.budget)
        }
    }
}

pub(crate) fn is_possible(problem: &Problem, means: &mut Means) -> Result<bool, Unknown> {
    Ok(match attempt(problem, &mut Dice::new(0), means, QUICK_DEALS)? {
        Attempt::Found(_) => true,
        Attempt::Impossible => false,
        Attempt::Open(problem) => means.placer(&problem).solve(&[])?.is_some(),
    })
}
