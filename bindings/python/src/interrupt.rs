//! Ctrl-C during a query.
//!
//! Python runs signal handlers only between its own instructions, and a solver cannot be left to run them. So
//! while the main thread is in a query, SIGINT cancels it. The signal is then raised again for its real
//! handler. If that raises no exception, the query starts over.

use std::ffi::c_int;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use libc::{SIG_DFL, SIG_IGN, SIGINT, sighandler_t};
use pyo3::prelude::*;
use rado::Budget;

/// The main thread's budget. Whoever takes the pointer owns it, and the handler leaks it.
static CURRENT: AtomicPtr<Budget> = AtomicPtr::new(null_mut());

extern "C" fn cancel(_signal: c_int) {
    // SAFETY: it is null, or a box that nobody else will free.
    if let Some(budget) = unsafe { CURRENT.swap(null_mut(), Ordering::AcqRel).as_ref() } {
        budget.cancel();
    }
}

/// Runs `job` without the GIL. Its result is never that of a cancelled run.
pub fn detach<T: Send>(py: Python, is_main_thread: bool, job: impl Fn(&Budget) -> T + Sync) -> PyResult<T> {
    loop {
        py.check_signals()?;
        let budget = Budget::default();
        let diversion = is_main_thread.then(|| Diversion::to(&budget));
        let result = py.detach(|| job(&budget));
        drop(diversion);
        if budget.check().is_ok() {
            return Ok(result);
        }
    }
}

/// Sends SIGINT to [`cancel`] while it lives, unless the signal is ignored or ends the process.
struct Diversion(Action);

impl Diversion {
    fn to(budget: &Budget) -> Self {
        CURRENT.store(Box::into_raw(Box::new(budget.clone())), Ordering::Release);
        let previous = Action::calling(cancel as extern "C" fn(c_int) as sighandler_t).install();
        if [SIG_DFL, SIG_IGN].contains(&previous.handler()) {
            previous.install();
        }
        Self(previous)
    }
}

impl Drop for Diversion {
    fn drop(&mut self) {
        self.0.install();
        let unused = CURRENT.swap(null_mut(), Ordering::AcqRel);
        // SAFETY: raising a signal is sound, and a pointer that is still there is the box from `to`.
        unsafe { if unused.is_null() { _ = libc::raise(SIGINT) } else { drop(Box::from_raw(unused)) } }
    }
}

/// What SIGINT does, with the flags that another library's handler may rely on.
#[cfg(unix)]
struct Action(libc::sigaction);

#[cfg(unix)]
impl Action {
    fn calling(handler: sighandler_t) -> Self {
        // SAFETY: zeroes are an action with no flags and an empty mask.
        Self(libc::sigaction { sa_sigaction: handler, ..unsafe { std::mem::zeroed() } })
    }

    fn handler(&self) -> sighandler_t {
        self.0.sa_sigaction
    }

    /// Returns the action that it replaces.
    fn install(&self) -> Self {
        let mut previous = Self::calling(SIG_DFL);
        // SAFETY: the action is an earlier one, or calls `cancel`, which only touches atomics.
        unsafe { libc::sigaction(SIGINT, &self.0, &mut previous.0) };
        previous
    }
}

#[cfg(windows)]
struct Action(sighandler_t);

#[cfg(windows)]
impl Action {
    fn calling(handler: sighandler_t) -> Self {
        Self(handler)
    }

    fn handler(&self) -> sighandler_t {
        self.0
    }

    fn install(&self) -> Self {
        // SAFETY: as on Unix.
        Self(unsafe { libc::signal(SIGINT, self.0) })
    }
}
