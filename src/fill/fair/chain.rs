//! A walk among the valid placements that keeps the uniform distribution.
//!
//! A step makes one or more changes, and is taken back if the result is not valid. What is changed never depends
//! on the placement, and each change is as likely as its reverse, so a step from A to B is as likely as one from
//! B to A. A step can have any number of changes, so none is out of reach, even where single swaps are stuck.
//! The number of steps is fixed: stopping after so many accepted ones would favour well-connected placements.

use encodings::{Budget, Unknown};

use super::{is_valid, may_be_valid};
use crate::kit::Dice;
use crate::solve::Problem;
use crate::world::{Placement, RandomId, ShuffleId, SpotId};

/// After each change, one step in this many makes another.
const ANOTHER_CHANGE: usize = 3;

/// Something undecided.
#[derive(Clone, Copy)]
enum Part {
    Slot(SpotId),
    End(ShuffleId, u32),
    Random(RandomId),
}

pub(super) struct Chain<'a> {
    problem: &'a Problem<'a>,
    parts: Vec<Part>,
    /// The slots of each different domain. Swapping within one keeps a dungeon's keys moving in a large world.
    circles: Vec<Vec<SpotId>>,
    /// By spot: the circles that it is in.
    circles_of: Vec<Vec<usize>>,
    /// By item, and last for nothing: contents of one kind are alike in play.
    kind_of: Vec<usize>,
    /// By spot: so are slots of one class.
    class_of: Vec<usize>,
}

impl<'a> Chain<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        let (world, given) = (&problem.board.world, &problem.given);
        let ends = ShuffleId::all(given.joins.len()).flat_map(|id| {
            (0..).zip(&given.joins[id]).filter(|end| end.1.is_none()).map(move |end| Part::End(id, end.0))
        });
        let randoms = RandomId::all(given.randoms.len()).filter(|&id| given.randoms[id].is_none());
        let slots = problem.slots.iter().copied().map(Part::Slot);
        let domains = problem.lots.iter().map(|lot| &problem.domains[problem.domain_of(lot.content)]);
        let mut circles: Vec<Vec<_>> = domains.map(|slots| slots.ones().map(SpotId::new).collect()).collect();
        circles.sort_unstable();
        circles.dedup();
        let mut circles_of = vec![Vec::new(); world.spots.len()];
        for (index, circle) in circles.iter().enumerate() {
            circle.iter().for_each(|&slot| circles_of[slot].push(index));
        }
        let mut kind_of = vec![0; world.items.len() + 1];
        for (kind, lots) in problem.kinds().into_iter().enumerate() {
            lots.into_iter().for_each(|lot| kind_of[problem.lots[lot].content.index(world)] = kind);
        }
        let mut class_of = vec![0; world.spots.len()];
        for (class, slots) in problem.classes().into_iter().enumerate() {
            slots.into_iter().for_each(|slot| class_of[slot] = class);
        }
        let parts = slots.chain(ends).chain(randoms.map(Part::Random)).collect();
        Self { problem, parts, circles, circles_of, kind_of, class_of }
    }

    pub fn walk(
        &self,
        mut current: Placement,
        sweeps: u64,
        dice: &mut Dice,
        budget: &Budget,
    ) -> Result<Placement, Unknown> {
        let mut next = current.clone();
        for _ in 0..sweeps.saturating_mul(self.parts.len() as u64) {
            budget.check()?;
            next.clone_from(&current);
            self.change(&mut next, dice);
            while dice.one_in(ANOTHER_CHANGE) {
                self.change(&mut next, dice);
            }
            if self.accepts(&current, &next, budget)? {
                std::mem::swap(&mut current, &mut next);
            }
        }
        Ok(current)
    }

    fn change(&self, placement: &mut Placement, dice: &mut Dice) {
        let world = &self.problem.board.world;
        match self.parts[dice.below(self.parts.len())] {
            Part::Slot(slot) => {
                let circle = dice.pick(&self.circles_of[slot]);
                if let Some(other) = circle.and_then(|circle| dice.pick(&self.circles[circle])) {
                    placement.contents.swap(slot.index(), other.index());
                }
            }
            Part::End(shuffle, left) => {
                let right = dice.below(placement.joins[shuffle].len()) as u32;
                self.problem.rejoin(placement, shuffle, left, right);
            }
            Part::Random(id) => placement.randoms[id] = Some(dice.within(world.randoms[id].domain.range())),
        }
    }

    fn accepts(&self, valid: &Placement, next: &Placement, budget: &Budget) -> Result<bool, Unknown> {
        let (problem, world) = (self.problem, &self.problem.board.world);
        let changed = problem.slots.iter().filter(|&&slot| valid.contents[slot] != next.contents[slot]);
        let changed: Vec<SpotId> = changed.copied().collect();
        if !changed.iter().all(|&slot| problem.fits(next.contents[slot], slot)) {
            return Ok(false);
        }
        let essence = |placement: &Placement| {
            let pair =
                |&slot: &SpotId| (self.class_of[slot], self.kind_of[placement.contents[slot].index(world)]);
            let mut pairs: Vec<_> = changed.iter().map(pair).collect();
            pairs.sort_unstable();
            pairs
        };
        let is_alike =
            valid.joins == next.joins && valid.randoms == next.randoms && essence(valid) == essence(next);
        Ok(is_alike || may_be_valid(problem, next, budget) && is_valid(problem, next, budget)?)
    }
}
