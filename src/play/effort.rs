//! How far a search may go.

use std::cell::Cell;

use encodings::{Budget, Unknown};

/// A budget, and for searches that are only a guess at a seed, a count of states as well. Counting keeps
/// such a guess independent of the clock.
pub(crate) struct Effort<'a> {
    pub budget: &'a Budget,
    states_left: Cell<u64>,
}

impl<'a> Effort<'a> {
    pub fn unlimited(budget: &'a Budget) -> Self {
        Self::of(budget, u64::MAX)
    }

    pub fn of(budget: &'a Budget, states: u64) -> Self {
        Self { budget, states_left: Cell::new(states) }
    }

    /// Counts one state.
    pub fn spend(&self) -> Result<(), Unknown> {
        let left = self.states_left.get().checked_sub(1).ok_or_else(too_many_states)?;
        self.states_left.set(left);
        if left.is_multiple_of(16) { self.budget.check() } else { Ok(()) }
    }
}

/// The most memory that the states of one search may take.
const MEMORY_LIMIT: usize = 1 << 30;

pub(crate) fn check_memory(bytes: usize) -> Result<(), Unknown> {
    if bytes > MEMORY_LIMIT { Err(too_many_states()) } else { Ok(()) }
}

fn too_many_states() -> Unknown {
    Unknown::GaveUp("the search has more states than fit in 1 GB".into())
}
