//! How far a search may go.

use encodings::{Budget, Unknown};

/// A budget, and for searches that only judge a guess at a seed, a limit on states as well. Counting keeps such a
/// guess independent of the clock.
pub(crate) struct Effort<'a> {
    pub budget: &'a Budget,
    states: usize,
}

impl<'a> Effort<'a> {
    pub fn unlimited(budget: &'a Budget) -> Self {
        Self::of(budget, usize::MAX)
    }

    pub fn of(budget: &'a Budget, states: usize) -> Self {
        Self { budget, states }
    }

    /// Whether a search that has met this many states, and holds this much memory, may go on.
    pub fn check(&self, states: usize, bytes: usize) -> Result<(), Unknown> {
        check_memory(if states > self.states { usize::MAX } else { bytes })?;
        if states.is_multiple_of(16) { self.budget.check() } else { Ok(()) }
    }
}

/// The most memory that the states of one search may take.
const MEMORY_LIMIT: usize = 1 << 30;

pub(crate) fn check_memory(bytes: usize) -> Result<(), Unknown> {
    if bytes > MEMORY_LIMIT {
        return Err(Unknown::GaveUp("the search has more states than fit in 1 GB".into()));
    }
    Ok(())
}
