//! The time of day in the game, and the hours that a character keeps.

use std::fmt;

use serde::{Deserialize, Serialize};

pub const HOUR: u32 = 60;
const DAY: u32 = 24 * HOUR;

/// Minutes since the first midnight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(u32);

impl Time {
    pub const START: Self = Self(16 * HOUR);

    pub fn hour(self) -> u32 {
        self.0 % DAY / HOUR
    }

    pub fn after(self, minutes: u32) -> Self {
        Self(self.0.saturating_add(minutes))
    }

    /// How many multiples of `period` the clock has passed since `earlier`.
    pub fn ticks_since(self, earlier: Self, period: u32) -> u32 {
        self.0 / period - earlier.0 / period
    }

    /// The minutes until the clock shows `22` or `22:30`, if that is a time of day.
    pub fn minutes_until(self, text: &str) -> Option<u32> {
        let (hour, minute) = text.split_once(':').unwrap_or((text, "0"));
        let (hour, minute): (u32, u32) = (hour.parse().ok()?, minute.parse().ok()?);
        (hour <= 24 && minute < HOUR).then(|| (hour * HOUR + minute + DAY - self.0 % DAY) % DAY)
    }

    pub fn of_day(self) -> String {
        format!("{:02}:{:02}", self.hour(), self.0 % HOUR)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "day {}, {}", self.0 / DAY + 1, self.of_day())
    }
}

/// The same stretch of every day. It is never empty, and may run past midnight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Hours {
    pub from: u32,
    pub until: u32,
}

impl Hours {
    pub const ALWAYS: Self = Self { from: 0, until: 24 };

    pub fn contain(self, time: Time) -> bool {
        let (has_begun, has_not_ended) = (time.hour() >= self.from, time.hour() < self.until);
        if self.from < self.until { has_begun && has_not_ended } else { has_begun || has_not_ended }
    }

    /// Whether one of these hours is not among the others.
    pub fn outlast(self, others: Self) -> bool {
        (0..24).map(|hour| Time(hour * HOUR)).any(|time| self.contain(time) && !others.contain(time))
    }
}

impl TryFrom<String> for Hours {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let hour = |text: &str| text.trim().parse().ok();
        match text.split_once('-').map(|(from, until)| (hour(from), hour(until))) {
            Some((Some(from @ 0..24), Some(until @ 0..=24))) if from != until => Ok(Self { from, until }),
            _ => Err(format!(r#"{text:?} is not two different hours, such as "9-17", "22-4" or "0-24""#)),
        }
    }
}

impl fmt::Display for Hours {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::ALWAYS => f.pad("any time"),
            Self { from, until } => f.pad(&format!("{from:02}:00-{until:02}:00")),
        }
    }
}
