//! Builds expressions in the shapes that solvers like best: shallow, and monotone where they can be.
//!
//! While compiling, an item is a constant that stands for its declaration, or a tree of `If`s over those.
//! None of that reaches a step: each use maps the tree to counts, costs or comparisons.

use super::lower::Frame;
use super::{Compiled, Compiler};
use crate::logic::Fault;
use crate::logic::program::DeclId;
use crate::logic::term::{TermId, Type};
use crate::syntax::{Problem, Span};
use crate::world::{Expr, ExprId, Leaf, Operator, Range};

/// No item, and no value of an enum: what a declaration that is not in the world reads as.
const NOTHING: i64 = -1;
/// Item constants stay clear of 0 and 1, for which `choose` would take an `If` to be its condition.
const FIRST_ITEM: i64 = 2;
/// Longer chains are split in half, to keep them shallow.
const LONGEST_CHAIN: usize = 16;

pub(super) fn item_of(value: i64) -> Option<DeclId> {
    (value >= FIRST_ITEM).then(|| DeclId::new((value - FIRST_ITEM) as usize))
}

impl Compiler<'_> {
    pub(super) fn nothing(&mut self, of: Type) -> ExprId {
        self.world.exprs.constant(if matches!(of, Type::Item | Type::Enum(_)) { NOTHING } else { 0 })
    }

    pub(super) fn item_value(&mut self, item: DeclId) -> ExprId {
        self.world.exprs.constant(FIRST_ITEM + item.index() as i64)
    }

    /// Replaces each item that `value` can be with an expression of type `of`.
    pub(super) fn map_item(
        &mut self,
        value: ExprId,
        of: Type,
        span: Span,
        replace: &mut dyn FnMut(&mut Self, Option<DeclId>) -> Compiled,
    ) -> Compiled {
        let Expr::If([condition, then, otherwise]) = self.world.exprs[value] else {
            return replace(self, item_of(self.world.exprs.range(value).low));
        };
        self.nested(span, |this| {
            let then = this.map_item(then, of, span, replace)?;
            let otherwise = this.map_item(otherwise, of, span, replace)?;
            Ok(this.branch(condition, then, otherwise, of))
        })
    }

    /// The constants at the leaves of an item's tree, each once.
    pub(super) fn possible_items(&mut self, value: ExprId) -> Vec<i64> {
        let (mut found, mut pending) = (Vec::new(), vec![value]);
        while let Some(value) = pending.pop() {
            self.work += 1;
            match self.world.exprs[value] {
                Expr::If([_, then, otherwise]) => pending.extend([then, otherwise]),
                _ => found.push(self.world.exprs.range(value).low),
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    pub(super) fn count(&mut self, item: Option<DeclId>) -> ExprId {
        match item.and_then(|decl| self.item_ids[decl]) {
            Some(item) => {
                self.world.exprs.read(Leaf::Count(item), Range::new(0, self.world.items[item].most))
            }
            None => ExprId::FALSE,
        }
    }

    /// An item as a number or as a truth value.
    pub(super) fn convert(&mut self, item: ExprId, to: Type, span: Span) -> Compiled {
        self.map_item(item, to, span, &mut |this, item| {
            let count = this.count(item);
            Ok(if to == Type::Truth { this.world.exprs.at_most(ExprId::TRUE, count) } else { count })
        })
    }

    /// `if`, as `and` or `or` where that means the same. `or` would offer a cost that `if` does not.
    fn branch(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId, of: Type) -> ExprId {
        let exprs = &mut self.world.exprs;
        match (then, otherwise) {
            _ if of != Type::Truth || then == otherwise => exprs.choose(condition, then, otherwise),
            (_, ExprId::FALSE) => exprs.all([condition, then]),
            (ExprId::FALSE, _) => {
                let fails = exprs.not(condition);
                exprs.all([fails, otherwise])
            }
            (ExprId::TRUE, _) if !exprs.spends(otherwise) => exprs.any([condition, otherwise]),
            (_, ExprId::TRUE) if !exprs.spends(then) => {
                let fails = exprs.not(condition);
                exprs.any([fails, then])
            }
            _ => exprs.choose(condition, then, otherwise),
        }
    }

    /// The value of the first case whose condition holds.
    pub(super) fn first_of(&mut self, cases: &[(ExprId, ExprId)], otherwise: ExprId, of: Type) -> ExprId {
        if cases.len() <= LONGEST_CHAIN {
            return cases
                .iter()
                .rfold(otherwise, |rest, &(condition, value)| self.branch(condition, value, rest, of));
        }
        let middle = cases.len() / 2;
        let is_early = self.world.exprs.any(cases[..=middle].iter().map(|&(condition, _)| condition));
        let early = self.first_of(&cases[..middle], cases[middle].1, of);
        let late = self.first_of(&cases[middle + 1..], otherwise, of);
        self.branch(is_early, early, late, of)
    }

    pub(super) fn less(&mut self, a: ExprId, b: ExprId) -> ExprId {
        let exprs = &mut self.world.exprs;
        let above = exprs.range(a).single().and_then(|a| a.checked_add(1));
        let below = exprs.range(b).single().and_then(|b| b.checked_sub(1));
        let (a, b) = match (above, below) {
            (Some(above), _) => (exprs.constant(above), b),
            (_, Some(below)) => (a, exprs.constant(below)),
            _ => {
                let at_least = exprs.at_most(b, a);
                return exprs.not(at_least);
            }
        };
        exprs.at_most(a, b)
    }

    pub(super) fn is_among(&mut self, subject: ExprId, options: &[ExprId], of: Type, span: Span) -> Compiled {
        let tests = options.iter().map(|&option| match of {
            Type::Item => self.same_item(subject, option, span),
            Type::Truth => {
                let opposite = self.world.exprs.not(subject);
                Ok(self.branch(option, subject, opposite, of))
            }
            _ => Ok(self.equal(subject, option)),
        });
        let tests = tests.collect::<Compiled<Vec<_>>>()?;
        Ok(self.world.exprs.any(tests))
    }

    pub(super) fn same_item(&mut self, a: ExprId, b: ExprId, span: Span) -> Compiled {
        self.map_item(a, Type::Truth, span, &mut |this, a| {
            this.map_item(b, Type::Truth, span, &mut |this, b| Ok(this.world.exprs.constant((a == b).into())))
        })
    }

    /// A count that equals an end of its range is a plain threshold.
    fn equal(&mut self, a: ExprId, b: ExprId) -> ExprId {
        let exprs = &mut self.world.exprs;
        let (a, b) = if exprs.range(a).single().is_some() { (b, a) } else { (a, b) };
        match (&exprs[a], exprs.range(b).single()) {
            (Expr::Read(Leaf::Count(_)), Some(0)) => {
                let has = exprs.at_most(ExprId::TRUE, a);
                exprs.not(has)
            }
            (Expr::Read(Leaf::Count(_)), Some(most)) if most == exprs.range(a).high => exprs.at_most(b, a),
            _ => exprs.equal(a, b),
        }
    }

    pub(super) fn arithmetic(
        &mut self,
        first: TermId,
        rest: &[(Operator, TermId)],
        span: Span,
        frame: Frame,
    ) -> Compiled {
        let mut operands = vec![self.lower(first, frame)?];
        for &(_, operand) in rest {
            operands.push(self.lower(operand, frame)?);
        }
        self.combine(&operands, rest, span)
    }

    fn combine(&mut self, operands: &[ExprId], rest: &[(Operator, TermId)], span: Span) -> Compiled {
        let mut signed = rest.iter().zip(&operands[1..]);
        match rest.first() {
            Some(&(extreme @ (Operator::Min | Operator::Max), _)) => self.balanced(extreme, operands, span),
            Some((Operator::Add | Operator::Subtract, _)) if rest.len() > LONGEST_CHAIN => {
                let (mut added, mut taken) = (vec![operands[0]], Vec::new());
                for (&(operator, _), &operand) in signed {
                    if operator == Operator::Add { &mut added } else { &mut taken }.push(operand);
                }
                let (added, taken) = (
                    self.balanced(Operator::Add, &added, span)?,
                    self.balanced(Operator::Add, &taken, span)?,
                );
                self.binary(Operator::Subtract, added, taken, span)
            }
            _ => signed.try_fold(operands[0], |left, (&(operator, term), &right)| {
                self.binary(operator, left, right, span.to(self.program.terms[term].1))
            }),
        }
    }

    /// An associative operator over any number of operands; 0 over none.
    pub(super) fn balanced(&mut self, operator: Operator, operands: &[ExprId], span: Span) -> Compiled {
        if operands.len() <= 1 {
            return Ok(operands.first().copied().unwrap_or(ExprId::FALSE));
        }
        let (left, right) = operands.split_at(operands.len() / 2);
        let (left, right) = (self.balanced(operator, left, span)?, self.balanced(operator, right, span)?);
        self.binary(operator, left, right, span)
    }

    fn binary(&mut self, operator: Operator, a: ExprId, b: ExprId, span: Span) -> Compiled {
        self.world.exprs.binary(operator, a, b).or_else(|fault| {
            let (a, b) = (self.extent(a), self.extent(b));
            self.fail(match fault {
                Fault::Overflow => Problem::new(span, "this can overflow 64 bits")
                    .hint(format!("one side {a}, and the other {b}")),
                Fault::DivisionByZero => Problem::new(span, "this can divide by zero")
                    .hint(format!("the divisor {b}, whatever guards it; `max(1, x)` is never zero")),
            })
        })
    }

    /// `is 3` or `goes from 0 to 3`.
    pub(super) fn extent(&self, expr: ExprId) -> String {
        match self.world.exprs.range(expr) {
            Range { low, high } if low == high => format!("is {low}"),
            Range { low, high } => format!("goes from {low} to {high}"),
        }
    }

    /// Lowers the amount of a `spend` or a `refill`.
    pub(super) fn amount(&mut self, term: TermId, frame: Frame) -> Compiled {
        let amount = self.lower(term, frame)?;
        if self.world.exprs.range(amount).low < 0 {
            let hint =
                format!("it {}, whatever guards it; `max(0, x)` is never negative", self.extent(amount));
            return self
                .fail(Problem::new(self.program.terms[term].1, "this amount can be negative").hint(hint));
        }
        Ok(amount)
    }
}
