//! Acyclicity.

use crate::Formula;
use crate::term::{Bool, Int, Node};

/// A graph on the elements `0..len` whose edges are chosen by the solver, and never form a cycle.
#[derive(Clone, Debug)]
pub struct Ranks {
    ranks: Vec<Int>,
}

impl Ranks {
    /// A fresh graph on `len` elements.
    pub fn new(f: &mut Formula, len: usize) -> Self {
        let bounds = (0, len as i128 - 1);
        Self { ranks: (0..len).map(|_| Int::of(f.variable(Node::Rank, String::new(), bounds))).collect() }
    }

    /// The variable that puts `a` before `b`. Any acyclic set of these can hold together, and no cycle can.
    /// It is not transitive: `a` before `b` and `b` before `c` leave the variable for `a` and `c` free.
    pub fn before(&self, f: &mut Formula, a: usize, b: usize) -> Bool {
        if a == b {
            Bool::FALSE
        } else {
            Bool::of(f.intern(Node::Before(self.ranks[a], self.ranks[b]), (0, 1)))
        }
    }
}
