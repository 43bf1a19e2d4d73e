//! Values for the variables, and through them for every term.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::Formula;
use crate::arithmetic::saturate;
use crate::term::{Bool, Int, Node};

/// A solution. It gives a value to any term of the formula that was solved, even one made later.
///
/// A variable that the solver never saw is false, or at its low bound.
#[derive(Clone, Debug)]
pub struct Model {
    /// By node, how far each variable is above its low bound.
    offsets: Vec<u64>,
    evaluated: RefCell<FxHashMap<usize, i128>>,
}

impl Model {
    pub(crate) fn new(offsets: Vec<u64>) -> Self {
        Self { offsets, evaluated: RefCell::default() }
    }

    /// Whether `b` holds.
    pub fn boolean(&self, f: &Formula, b: Bool) -> bool {
        (self.evaluate(f, b.node()) == 1) != b.is_negated()
    }

    /// The value of `x`.
    pub fn integer(&self, f: &Formula, x: Int) -> i64 {
        saturate(self.exact(f, x))
    }

    pub(crate) fn exact(&self, f: &Formula, x: Int) -> i128 {
        self.evaluate(f, x.node())
    }

    fn evaluate(&self, f: &Formula, root: usize) -> i128 {
        if let Some(value) = self.known(f, root) {
            return value;
        }
        for node in f.pending([root], |node| self.known(f, node).is_some()) {
            let value = self.apply(f, f.node(node));
            self.evaluated.borrow_mut().insert(node, value);
        }
        self.evaluated.borrow()[&root]
    }

    fn known(&self, f: &Formula, node: usize) -> Option<i128> {
        if f.node(node).is_variable() {
            Some(f.low(Int::of(node)) + self.offsets.get(node).map_or(0, |&offset| i128::from(offset)))
        } else {
            self.evaluated.borrow().get(&node).copied()
        }
    }

    /// The value of a node whose operands are known. Booleans are 0 and 1.
    fn apply(&self, f: &Formula, node: &Node) -> i128 {
        let value = |x: Int| self.exact(f, x);
        match *node {
            Node::Boolean | Node::Integer | Node::Before(..) | Node::Rank => {
                unreachable!("variables are known, and ranks lie behind them")
            }
            Node::True => 1,
            Node::All(ref parts) => parts.iter().all(|&part| self.boolean(f, part)).into(),
            Node::AtLeast(x, k) => (value(x) >= k).into(),
            Node::Indicator(b) => self.boolean(f, b).into(),
            Node::Sum(constant, ref terms) => {
                constant + terms.iter().map(|&(weight, x)| weight * value(x)).sum::<i128>()
            }
            Node::Choose(_, c, a, b) => value(if self.boolean(f, c) { a } else { b }),
            Node::Product(a, b) => value(a) * value(b),
            Node::Quotient(a, b) => value(a).div_euclid(value(b)),
            Node::Remainder(a, b) => value(a).rem_euclid(value(b)),
        }
    }
}
