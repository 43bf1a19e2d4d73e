//! One thread for the whole process that interrupts z3 when a budget is spent.

use std::process;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use z3::{Context, ContextHandle};

use crate::Budget;

const POLL: Duration = Duration::from_millis(5);

struct Watch {
    thread: ThreadId,
    context: ContextHandle<'static>,
    budget: Budget,
}

static WATCHES: Mutex<Vec<Watch>> = Mutex::new(Vec::new());
static WATCH_ADDED: Condvar = Condvar::new();

fn watches() -> MutexGuard<'static, Vec<Watch>> {
    WATCHES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends this thread's watch when dropped.
struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {
        let this = thread::current().id();
        watches().retain(|watch| watch.thread != this);
    }
}

/// Runs `job`, and interrupts this thread's z3 context for as long as `budget` is spent.
pub(super) fn watched<T>(budget: &Budget, job: impl FnOnce() -> T) -> T {
    // A forked child, as of Python's `multiprocessing`, inherits no threads and needs a patrol of its own.
    static PATROLLED_PROCESS: AtomicU32 = AtomicU32::new(0);
    if PATROLLED_PROCESS.swap(process::id(), Ordering::Relaxed) != process::id() {
        thread::spawn(patrol);
    }

    let context = Context::thread_local();
    // SAFETY: the handle is only used under the lock, and the guard removes it before `context` is dropped.
    let handle =
        unsafe { std::mem::transmute::<ContextHandle<'_>, ContextHandle<'static>>(context.handle()) };
    let _guard = Guard;
    watches().push(Watch { thread: thread::current().id(), context: handle, budget: budget.clone() });
    WATCH_ADDED.notify_one();
    job()
}

fn patrol() {
    loop {
        let idle = WATCH_ADDED.wait_while(watches(), |watches| watches.is_empty());
        // An interrupt that arrives before z3 has started is lost, so it is sent on every round.
        for watch in idle.unwrap_or_else(PoisonError::into_inner).iter() {
            if watch.budget.check().is_err() {
                watch.context.interrupt();
            }
        }
        thread::sleep(POLL);
    }
}
