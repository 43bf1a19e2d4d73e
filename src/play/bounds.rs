//! Evaluation when only a range is known for each leaf. With single values it is exact.

use crate::world::{Expr, ExprId, Exprs, Leaf, Placement, Range, World};

impl Exprs {
    /// Covers every value of `expr` when each leaf lies in the range that `read` gives it.
    pub(crate) fn bounds(&self, expr: ExprId, read: &impl Fn(Leaf) -> Range) -> Range {
        match &self[expr] {
            Expr::Constant(value) => Range::exactly(*value),
            Expr::Read(leaf) => read(*leaf),
            Expr::If([test, then, otherwise]) => match self.bounds(*test, read).single() {
                Some(0) => self.bounds(*otherwise, read),
                Some(_) => self.bounds(*then, read),
                None => self.bounds(*then, read).hull(self.bounds(*otherwise, read)),
            },
            Expr::Binary(operator, [a, b]) => {
                self.operand(*a, read).apply(*operator, self.operand(*b, read)).unwrap_or(self.range(expr))
            }
            Expr::Not(_) | Expr::All(_) | Expr::Any(_) => {
                Range::new((!self.can_be(expr, false, read)).into(), self.can_be(expr, true, read).into())
            }
            Expr::Spend(..) => Range::TRUTH,
        }
    }

    #[inline]
    fn operand(&self, expr: ExprId, read: &impl Fn(Leaf) -> Range) -> Range {
        match self[expr] {
            Expr::Constant(value) => Range::exactly(value),
            _ => self.bounds(expr, read),
        }
    }

    /// False only if `expr` has that truth for no values of its leaves.
    pub(crate) fn can_be(&self, expr: ExprId, truth: bool, read: &impl Fn(Leaf) -> Range) -> bool {
        match (&self[expr], truth) {
            (Expr::Not(operand), _) => self.can_be(*operand, !truth, read),
            (Expr::All(operands), true) | (Expr::Any(operands), false) => {
                operands.iter().all(|&operand| self.can_be(operand, truth, read))
            }
            (Expr::All(operands) | Expr::Any(operands), _) => {
                operands.iter().any(|&operand| self.can_be(operand, truth, read))
            }
            _ => self.bounds(expr, read).contains(truth.into()),
        }
    }
}

impl Placement {
    /// The values that a `Random`, `Joined` or `Placed` leaf can have once all is decided.
    pub(crate) fn read(&self, world: &World, leaf: Leaf) -> Range {
        match leaf {
            Leaf::Random(random) => {
                self.randoms[random].map_or_else(|| world.randoms[random].domain.range(), Range::exactly)
            }
            Leaf::Joined(shuffle, left, right) => match self.joins[shuffle][left as usize] {
                Some(joined) => Range::exactly((joined == right).into()),
                None => Range::TRUTH,
            },
            Leaf::Placed(tally) => {
                let tally = &world.tallies[tally];
                let items = tally.spots.iter().filter_map(|&spot| self.contents[spot].item());
                Range::exactly(items.filter(|item| tally.items.contains(item.index())).count() as i64)
            }
            _ => unreachable!("only a play decides {leaf:?}"),
        }
    }
}
