//! Drawing uniformly from the valid placements.
//!
//! Rejection is exact, and stays so when it gives up after some work: the deal that succeeds is independent of
//! those before it. Where valid deals are too rare for it, a chain of swaps takes over.

mod chain;
mod dealer;

use encodings::{Budget, Unknown};

use self::chain::Chain;
use self::dealer::Dealer;
use super::Seed;
use crate::kit::Dice;
use crate::play::{Effort, FRESH, Trial, refused};
use crate::solve::{Judgement, Problem, judge};
use crate::world::Placement;

/// Keeps these choices apart from those of the fill that starts the chain.
const STREAM: u64 = 0x6661_6972_6661_6972;

/// A deal that must be played out counts as this many.
const COST_OF_PLAYING: u64 = 10;

/// How much work a fair draw may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fairness {
    /// The deals that rejection tries. One that only a search or the order of doors refutes counts as ten.
    pub deals: u64,
    /// The steps of the chain, for each undecided location, end and random.
    pub sweeps: u64,
}

impl Default for Fairness {
    fn default() -> Self {
        Self { deals: 20_000, sweeps: 50 }
    }
}

/// How a fair placement was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampling {
    /// It is the first valid one of some uniform deals, so it is exactly uniform.
    Rejection,
    /// It ends a chain of swaps, which tends to the uniform distribution as it gets longer.
    Swaps,
}

impl Sampling {
    /// Its word in replies.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rejection => "rejection",
            Self::Swaps => "swaps",
        }
    }
}

/// `start` is valid, and is used only if rejection fails.
pub(crate) fn draw_fairly(
    problem: &Problem,
    start: Placement,
    seed: u64,
    fairness: Fairness,
    budget: &Budget,
) -> Result<(Seed, Sampling), Unknown> {
    let mut dice = Dice::new(seed ^ STREAM);
    let (placement, sampling) = match reject(problem, fairness.deals, &mut dice, budget)? {
        Some(placement) => (placement, Sampling::Rejection),
        None => (Chain::new(problem).walk(start, fairness.sweeps, &mut dice, budget)?, Sampling::Swaps),
    };
    match judge(problem.board, problem.rules, &placement, &Effort::unlimited(budget))? {
        Judgement::Valid(play) => Ok(((placement, play), sampling)),
        _ => Err(refused()),
    }
}

fn reject(
    problem: &Problem,
    deals: u64,
    dice: &mut Dice,
    budget: &Budget,
) -> Result<Option<Placement>, Unknown> {
    let (mut dealer, mut placement, mut work) = (Dealer::new(problem), problem.given.clone(), 0);
    while work < deals {
        budget.check()?;
        work += 1;
        if dealer.deal(&mut placement, dice).is_some() && may_be_valid(problem, &placement, budget) {
            if is_valid(problem, &placement, budget)? {
                return Ok(Some(placement));
            }
            work += COST_OF_PLAYING - 1;
        }
    }
    Ok(None)
}

/// A quick test that every valid placement passes. It must obey the restrictions.
fn may_be_valid(problem: &Problem, placement: &Placement, budget: &Budget) -> bool {
    let (world, effort) = (&problem.board.world, Effort::unlimited(budget));
    problem.rules.unmet(world, placement).next().is_none()
        && (problem.rules.quest(world, placement))
            .is_met(&Trial::new(problem.board, placement, &FRESH, &effort).upper_bound())
}

/// The rest of the test, without writing out a play. No count of states cuts it short, since that would leave out
/// the placements that are hard to judge.
fn is_valid(problem: &Problem, placement: &Placement, budget: &Budget) -> Result<bool, Unknown> {
    let (world, effort) = (&problem.board.world, Effort::unlimited(budget));
    let trial = Trial::new(problem.board, placement, &FRESH, &effort);
    Ok(trial.can(&problem.rules.quest(world, placement))?
        && trial.trap(&problem.rules.guarantees(world))?.is_none())
}
