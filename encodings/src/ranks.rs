//! Acyclicity, by giving each element a number that must rise along every chosen edge.

use crate::Formula;
use crate::term::{Bool, Int, Node};

/// An unknown order on the elements `0..len`.
///
/// Any acyclic set of [`before`](Self::before) terms can hold together, and no cycle can.
#[derive(Clone, Debug)]
pub struct Ranks {
    ranks: Vec<Int>,
}

impl Ranks {
    /// A fresh order on `len` elements.
    pub fn new(f: &mut Formula, len: usize) -> Self {
        // Every pattern of bits is then a rank, and needs no clause to keep it in range.
        let highest = len.max(2).next_power_of_two() as i128 - 1;
        Self {
            ranks: (0..len).map(|_| Int::of(f.variable(Node::Rank, String::new(), (0, highest)))).collect(),
        }
    }

    /// Holds when `a` comes strictly before `b`. Two elements may tie, and then neither is before the other.
    pub fn before(&self, f: &mut Formula, a: usize, b: usize) -> Bool {
        !f.le(self.ranks[b], self.ranks[a])
    }
}
