//! The clock of a WebAssembly module without wasm-bindgen: an imported function. It stands in for as much of
//! `std::time::Instant` as budgets use.

use std::ops::Add;
use std::time::Duration;

#[link(wasm_import_module = "rado")]
unsafe extern "C" {
    /// Milliseconds since 1970, never going back.
    safe fn now() -> f64;
}

/// A reading of the host's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instant(Duration);

impl Instant {
    /// Reads the clock.
    pub fn now() -> Self {
        Self(Duration::from_micros((now() * 1000.0) as u64))
    }

    /// The time since then.
    pub fn elapsed(&self) -> Duration {
        Self::now().saturating_duration_since(*self)
    }

    /// The time from `earlier` to then, or zero.
    pub fn saturating_duration_since(&self, earlier: Self) -> Duration {
        self.0.saturating_sub(earlier.0)
    }

    /// That much later, unless that overflows.
    pub fn checked_add(&self, time: Duration) -> Option<Self> {
        self.0.checked_add(time).map(Self)
    }
}

impl Add<Duration> for Instant {
    type Output = Self;

    fn add(self, time: Duration) -> Self {
        Self(self.0 + time)
    }
}
