//! Which way an expression leans on each thing that it reads.
//!
//! The judgement is by form and by ranges, so `Both` may be said of a leaf that really leans one way. Where
//! every leaf of an expression leans up, [`Exprs::bounds`] is exact at the top of the leaves' ranges.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::world::{Expr, ExprId, Exprs, Leaf, Operator, Purse, Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lean {
    /// More is never worse.
    Up,
    /// More is never better.
    Down,
    Both,
}

impl Lean {
    fn flipped(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Both => Self::Both,
        }
    }

    fn kept_if(self, kept: bool, flipped: bool) -> Self {
        if kept {
            self
        } else if flipped {
            self.flipped()
        } else {
            Self::Both
        }
    }

    fn times(self, factor: Range) -> Self {
        self.kept_if(factor.low >= 0, factor.high <= 0)
    }
}

/// What some expressions read and spend.
#[derive(Default)]
pub(crate) struct Reads {
    /// In the order met.
    pub leaves: Vec<Leaf>,
    pub purses: Vec<Purse>,
    leans: FxHashMap<Leaf, Lean>,
    seen: FxHashSet<(ExprId, Lean)>,
}

impl Reads {
    /// For expressions that are wanted true, or high.
    pub fn of(exprs: &Exprs, roots: impl IntoIterator<Item = ExprId>) -> Self {
        let mut reads = Self::default();
        roots.into_iter().for_each(|root| reads.add(exprs, root, Lean::Up));
        reads
    }

    pub fn lean(&self, leaf: Leaf) -> Option<Lean> {
        self.leans.get(&leaf).copied()
    }

    /// Whether more of it can be worse.
    pub fn harms(&self, leaf: Leaf) -> bool {
        self.lean(leaf).is_some_and(|lean| lean != Lean::Up)
    }

    pub fn has_placed(&self) -> bool {
        self.leaves.iter().any(|leaf| matches!(leaf, Leaf::Placed(_)))
    }

    pub fn add(&mut self, exprs: &Exprs, expr: ExprId, lean: Lean) {
        if matches!(exprs[expr], Expr::Constant(_)) || !self.seen.insert((expr, lean)) {
            return;
        }
        match &exprs[expr] {
            Expr::Constant(_) => {}
            Expr::Read(leaf) => match self.leans.insert(*leaf, lean) {
                None => self.leaves.push(*leaf),
                Some(_) => _ = self.leans.insert(*leaf, Lean::Both),
            },
            Expr::Not(operand) => self.add(exprs, *operand, lean.flipped()),
            Expr::All(operands) | Expr::Any(operands) => {
                operands.iter().for_each(|&operand| self.add(exprs, operand, lean));
            }
            Expr::If([test, then, otherwise]) => {
                let (a, b) = (exprs.range(*then), exprs.range(*otherwise));
                self.add(exprs, *test, lean.kept_if(a.low >= b.high, b.low >= a.high));
                self.add(exprs, *then, lean);
                self.add(exprs, *otherwise, lean);
            }
            Expr::Binary(operator, [a, b]) => {
                let (for_a, for_b) = operand_leans(*operator, exprs.range(*a), exprs.range(*b), lean);
                self.add(exprs, *a, for_a);
                self.add(exprs, *b, for_b);
            }
            Expr::Spend(purse, amount) => {
                if !self.purses.contains(purse) {
                    self.purses.push(*purse);
                }
                self.add(exprs, *amount, lean.flipped());
            }
        }
    }
}

fn operand_leans(operator: Operator, a: Range, b: Range, lean: Lean) -> (Lean, Lean) {
    let equal = |own: Range, other: Range| lean.kept_if(other.low >= own.high, other.high <= own.low);
    match operator {
        Operator::Add | Operator::Min | Operator::Max => (lean, lean),
        Operator::Subtract => (lean, lean.flipped()),
        Operator::AtMost => (lean.flipped(), lean),
        Operator::Multiply => (lean.times(b), lean.times(a)),
        Operator::Divide => (lean.times(b), lean.flipped().times(a)),
        Operator::Remainder => (Lean::Both, Lean::Both),
        Operator::Equal => (equal(a, b), equal(b, a)),
    }
}
