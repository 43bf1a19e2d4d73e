//! Expressions as terms of a formula.

use encodings::{Bool, Formula, Int};
use rustc_hash::FxHashMap;

use crate::world::{Expr, ExprId, Exprs, Leaf, Operator};

pub(crate) struct Terms<'a> {
    exprs: &'a Exprs,
    pub formula: &'a mut Formula,
    /// Asked once for each leaf.
    read: &'a mut dyn FnMut(&mut Formula, Leaf) -> Int,
    numbers: FxHashMap<ExprId, Int>,
    truths: FxHashMap<ExprId, Bool>,
}

impl<'a> Terms<'a> {
    pub fn new(
        exprs: &'a Exprs,
        formula: &'a mut Formula,
        read: &'a mut dyn FnMut(&mut Formula, Leaf) -> Int,
    ) -> Self {
        Self { exprs, formula, read, numbers: FxHashMap::default(), truths: FxHashMap::default() }
    }

    /// For an expression with no `spend`.
    pub fn truth(&mut self, expr: ExprId) -> Bool {
        if let Some(&known) = self.truths.get(&expr) {
            return known;
        }
        let exprs = self.exprs;
        let truth = match exprs[expr] {
            Expr::Not(operand) => !self.truth(operand),
            Expr::All(ref operands) | Expr::Any(ref operands) => {
                let operands: Vec<Bool> = operands.iter().map(|&operand| self.truth(operand)).collect();
                if matches!(exprs[expr], Expr::All(_)) {
                    self.formula.all(operands)
                } else {
                    self.formula.any(operands)
                }
            }
            Expr::Binary(operator @ (Operator::AtMost | Operator::Equal), operands) => {
                let [a, b] = operands.map(|operand| self.number(operand));
                if operator == Operator::AtMost { self.formula.le(a, b) } else { self.formula.equal(a, b) }
            }
            _ => {
                let number = self.number(expr);
                self.formula.at_least(number, 1)
            }
        };
        self.truths.insert(expr, truth);
        truth
    }

    pub fn number(&mut self, expr: ExprId) -> Int {
        if let Some(&known) = self.numbers.get(&expr) {
            return known;
        }
        let number = match self.exprs[expr] {
            Expr::Constant(value) => self.formula.constant(value),
            Expr::Read(leaf) => (self.read)(self.formula, leaf),
            Expr::If([test, then, otherwise]) => {
                let (test, then, otherwise) = (self.truth(test), self.number(then), self.number(otherwise));
                self.formula.choose(test, then, otherwise)
            }
            Expr::Not(_)
            | Expr::All(_)
            | Expr::Any(_)
            | Expr::Binary(Operator::AtMost | Operator::Equal, _) => {
                let truth = self.truth(expr);
                self.formula.indicator(truth)
            }
            Expr::Binary(operator, operands) => {
                let [a, b] = operands.map(|operand| self.number(operand));
                match operator {
                    Operator::Add => self.formula.sum([(1, a), (1, b)]),
                    Operator::Subtract => self.formula.sum([(1, a), (-1, b)]),
                    Operator::Multiply => self.formula.product(a, b),
                    Operator::Divide => self.formula.quotient(a, b),
                    Operator::Remainder => self.formula.remainder(a, b),
                    Operator::Min => self.formula.min(a, b),
                    _ => self.formula.max(a, b),
                }
            }
            Expr::Spend(..) => unreachable!("`spend` has costs, not a value"),
        };
        self.numbers.insert(expr, number);
        number
    }
}
