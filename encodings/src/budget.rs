//! How long a question may take, and what is said when it took longer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::Instant;

/// Why a question has no answer. It never stands for a yes or a no.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unknown {
    /// The deadline passed.
    #[error("the time budget ran out")]
    OutOfTime,
    /// [`Budget::cancel`] was called.
    #[error("cancelled")]
    Cancelled,
    /// A solver or a search stopped for the reason given.
    #[error("{0}")]
    GaveUp(String),
}

/// A deadline and a switch to stop early. Clones share the switch. The default never runs out.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    deadline: Option<Instant>,
    cancelled: Arc<AtomicBool>,
}

impl Budget {
    /// A budget that runs out `time` from now.
    pub fn of(time: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(time), cancelled: Arc::default() }
    }

    /// A budget with the same switch, and one of `parts` equal shares of the time that is left.
    pub fn share(&self, parts: u32) -> Self {
        let now = Instant::now();
        let deadline = self.deadline.map(|end| now + end.saturating_duration_since(now) / parts.max(1));
        Self { deadline, cancelled: Arc::clone(&self.cancelled) }
    }

    /// A budget with the same switch, which also runs out `time` from now.
    pub fn at_most(&self, time: Duration) -> Self {
        let deadline = self.deadline.into_iter().chain(Instant::now().checked_add(time)).min();
        Self { deadline, cancelled: Arc::clone(&self.cancelled) }
    }

    /// Stops the work that runs under this budget or a clone of it, from any thread.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Fails once the work must stop.
    pub fn check(&self) -> Result<(), Unknown> {
        if self.cancelled.load(Ordering::Relaxed) {
            Err(Unknown::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Unknown::OutOfTime)
        } else {
            Ok(())
        }
    }

    /// Why a solver stopped: this budget if it is spent, else the solver's own `reason`.
    pub(crate) fn explain(&self, reason: impl ToString) -> Unknown {
        self.check().err().unwrap_or_else(|| Unknown::GaveUp(reason.to_string()))
    }
}
