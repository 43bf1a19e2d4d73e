//! A seeded fill by solver: each choice is drawn first, and the solver says only whether it is possible.

use encodings::{Bool, Budget, Unknown};

use super::Seed;
use crate::kit::Dice;
use crate::play::{Effort, refused};
use crate::solve::{Judgement, Placer, Problem, Witness, judge};
use crate::world::{Placement, RandomId, Range, ShuffleId, World};

struct Decider<'d, 'a> {
    world: &'a World,
    placer: &'d mut Placer<'a>,
    dice: &'d mut Dice,
    placement: Placement,
    /// Agrees with all that is decided so far.
    witness: Witness,
}

pub(super) fn decide<'a>(
    problem: &Problem<'a>,
    placer: &mut Placer<'a>,
    dice: &mut Dice,
    budget: &Budget,
) -> Result<Option<Seed>, Unknown> {
    let world = &problem.board.world;
    let Some(witness) = placer.solve(&[])? else { return Ok(None) };
    let mut decider = Decider { world, placer, dice, placement: problem.given.clone(), witness };
    let mut randoms =
        RandomId::all(world.randoms.len()).filter(|&random| problem.given.randoms[random].is_none());
    randoms.try_for_each(|random| decider.decide_random(random))?;
    ShuffleId::all(world.shuffles.len()).try_for_each(|shuffle| decider.decide_shuffle(shuffle))?;
    decider.decide_slots()?;
    match judge(problem.board, problem.rules, &decider.placement, &Effort::unlimited(budget))? {
        Judgement::Valid(play) => Ok(Some((decider.placement, play))),
        _ => Err(refused()),
    }
}

impl Decider<'_, '_> {
    /// Decides for the choice if some valid placement has it, and against it if none does.
    fn offer(&mut self, choice: Bool, is_witnessed: bool) -> Result<bool, Unknown> {
        let mut is_possible = is_witnessed;
        if !is_possible
            && choice != Bool::FALSE
            && let Some(witness) = self.placer.solve(&[choice])?
        {
            (self.witness, is_possible) = (witness, true);
        }
        self.placer.encoding.formula.assert(if is_possible { choice } else { !choice });
        Ok(is_possible)
    }

    /// By halves, so that a wide range takes few questions.
    fn decide_random(&mut self, random: RandomId) -> Result<(), Unknown> {
        let mut range = self.world.randoms[random].domain.range();
        while range.low < range.high {
            let middle = range.low.wrapping_add_unsigned(range.high.abs_diff(range.low) / 2);
            let wants_low = self.dice.within(range) <= middle;
            let encoding = &mut self.placer.encoding;
            let low = encoding.formula.at_most(encoding.randoms[random], middle);
            let is_witnessed = (self.witness.placement.randoms[random] <= Some(middle)) == wants_low;
            let is_low = self.offer(if wants_low { low } else { !low }, is_witnessed)? == wants_low;
            range = if is_low { Range::new(range.low, middle) } else { Range::new(middle + 1, range.high) };
        }
        self.placement.randoms[random] = Some(range.low);
        Ok(())
    }

    fn decide_shuffle(&mut self, shuffle: ShuffleId) -> Result<(), Unknown> {
        let mut lefts: Vec<u32> = (0..self.placement.joins[shuffle].len() as u32).collect();
        while let Some(left) = self.dice.draw(&mut lefts) {
            let mut rights = self.placement.free_ends(self.world, shuffle, left);
            while self.placement.joins[shuffle][left as usize].is_none()
                && let Some(right) = self.dice.draw(&mut rights)
            {
                let joined = self.placer.encoding.joins[shuffle][left as usize][right as usize];
                if self.offer(joined, self.witness.placement.joins[shuffle][left as usize] == Some(right))? {
                    self.placement.join(self.world, shuffle, left, right);
                }
            }
        }
        Ok(())
    }

    fn decide_slots(&mut self) -> Result<(), Unknown> {
        let mut copies = self.placer.kinds.clone();
        let mut placed = vec![vec![0; self.placer.classes.len()]; copies.len()];
        let classes = self.placer.classes.iter().enumerate();
        let mut slots: Vec<_> =
            classes.flat_map(|(class, slots)| slots.iter().map(move |&slot| (class, slot))).collect();
        while let Some((class, slot)) = self.dice.draw(&mut slots) {
            let mut kinds: Vec<usize> =
                (0..copies.len()).flat_map(|kind| std::iter::repeat_n(kind, copies[kind].len())).collect();
            while let Some(kind) = self.dice.pick(&kinds) {
                let (count, wanted) = (self.placer.counts[kind][class], placed[kind][class] + 1);
                let one_more = self.placer.encoding.formula.at_least(count, wanted as i64);
                let is_witnessed = self.witness.counts[kind][class] >= wanted
                    || (one_more != Bool::FALSE
                        && self.placer.trade(&mut self.witness, &placed, kind, class)?);
                if self.offer(one_more, is_witnessed)? {
                    placed[kind][class] = wanted;
                    self.placement.contents[slot] =
                        self.dice.draw(&mut copies[kind]).expect("its kind has copies left");
                    break;
                }
                kinds.retain(|&other| other != kind);
            }
        }
        Ok(())
    }
}
