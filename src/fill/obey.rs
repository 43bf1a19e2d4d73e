//! Brings a random placement to obey its `require`s, by a walk that never moves away from them.

use crate::kit::Dice;
use crate::play::Reads;
use crate::solve::Problem;
use crate::world::{Content, Expr, ExprId, Leaf, Operator, Placement, ShuffleId, SpotId, World};

/// Steps for each slot, end and random.
const STEPS_EACH: usize = 8;

/// How far the expression is from having that truth. Zero when it has.
fn distance(world: &World, placement: &Placement, expr: ExprId, truth: bool) -> u64 {
    let value = |expr| world.exprs.bounds(expr, &|leaf| placement.read(world, leaf)).low;
    let of = |&operand: &ExprId| distance(world, placement, operand, truth);
    match (&world.exprs[expr], truth) {
        (Expr::Not(operand), _) => distance(world, placement, *operand, !truth),
        (Expr::All(operands), true) | (Expr::Any(operands), false) => {
            operands.iter().map(of).fold(0, u64::saturating_add)
        }
        (Expr::All(operands) | Expr::Any(operands), _) => operands.iter().map(of).min().unwrap_or(0),
        _ if (value(expr) != 0) == truth => 0,
        (&Expr::Binary(Operator::AtMost | Operator::Equal, [a, b]), _) => {
            value(a).abs_diff(value(b)).saturating_add(1)
        }
        _ => 1,
    }
}

impl Problem<'_> {
    fn can_trade(&self, placement: &Placement, a: SpotId, b: SpotId) -> bool {
        self.given.contents[a] == Content::Undecided
            && self.fits(placement.contents[a], b)
            && self.fits(placement.contents[b], a)
    }

    /// Joins the two ends, and their partners to each other. False if the given placement forbids it.
    pub(super) fn rejoin(
        &self,
        placement: &mut Placement,
        shuffle: ShuffleId,
        left: u32,
        right: u32,
    ) -> bool {
        let (world, given, joins) =
            (&self.board.world, &self.given.joins[shuffle], &placement.joins[shuffle]);
        let other = joins.iter().position(|&joined| joined == Some(right));
        let Some((other, old)) = other.zip(joins[left as usize]) else { return false };
        let is_free = given[left as usize].is_none()
            && given[other].is_none()
            && !(world.shuffles[shuffle].freely && left == right);
        if is_free && old != right {
            placement.join(world, shuffle, left, right);
            placement.join(world, shuffle, other as u32, old);
        }
        is_free
    }

    /// False if the walk did not get there.
    pub(super) fn obey(&self, placement: &mut Placement, dice: &mut Dice) -> bool {
        let world = &self.board.world;
        let total = |placement: &Placement| {
            self.rules
                .requires
                .iter()
                .map(|require| distance(world, placement, require.1, true))
                .fold(0, u64::saturating_add)
        };
        let mut left = total(placement);
        let size =
            self.slots.len() + placement.randoms.len() + placement.joins.iter().map(Vec::len).sum::<usize>();
        for _ in 0..STEPS_EACH * size {
            let unmet = self.rules.unmet(world, placement).map(|require| require.1);
            let Some(leaf) = dice.pick(&Reads::of(&world.exprs, unmet).leaves) else { break };
            let mut next = placement.clone();
            match leaf {
                Leaf::Random(random) if self.given.randoms[random].is_none() => {
                    next.randoms[random] = Some(dice.within(world.randoms[random].domain.range()));
                }
                Leaf::Joined(shuffle, left, right) => {
                    let right =
                        if dice.one_in(2) { right } else { dice.below(next.joins[shuffle].len()) as u32 };
                    self.rejoin(&mut next, shuffle, left, right);
                }
                Leaf::Placed(tally) => {
                    let pair = dice.pick(&world.tallies[tally].spots).zip(dice.pick(&self.slots));
                    if let Some((a, b)) = pair.filter(|&(a, b)| self.can_trade(&next, a, b)) {
                        next.contents.swap(a.index(), b.index());
                    }
                }
                _ => {}
            }
            let remaining = total(&next);
            if remaining <= left {
                (*placement, left) = (next, remaining);
            }
        }
        left == 0
    }
}
