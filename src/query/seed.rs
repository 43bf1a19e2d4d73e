//! Seeds as people give them.

use std::fmt;
use std::hash::{BuildHasher, RandomState};

use encodings::Instant;
use serde::{Serialize, Serializer};

use super::error::Result;
use super::json::{Fields, read};
use crate::syntax::Digest;

/// A number or any text that picks a placement.
///
/// Spaces around a text are dropped. Digits that fit 64 bits are that number, and any other text stands for
/// the 64-bit FNV-1a hash of its UTF-8.
///
/// ```
/// use rado::query::Seed;
///
/// assert_eq!(Seed::from("42"), Seed::from(42));
/// assert_eq!(Seed::from("foobar").number(), 0x8594_4171_f739_67e8);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seed {
    number: u64,
    text: Option<Box<str>>,
}

/// JavaScript rounds larger numbers.
const MOST_EXACT_IN_JSON: u64 = (1 << 53) - 1;

impl Seed {
    /// An unpredictable seed of up to 15 digits.
    pub fn fresh() -> Self {
        Self::from(RandomState::new().hash_one(Instant::now()) % 10_u64.pow(15))
    }

    /// What [`Game::generate`](crate::Game::generate) is given.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Seed `index` of a run that starts with this one. Numbers count up and wrap round.
    pub fn nth(&self, index: u64) -> Self {
        if index == 0 { self.clone() } else { Self::from(self.number.wrapping_add(index)) }
    }

    pub(super) fn read(fields: &mut Fields) -> Result<Option<Self>> {
        let Some(value) = fields.raw("seed")? else { return Ok(None) };
        if value.get().bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') {
            return Ok(Some(Self::from(value.get())));
        }
        let text: String = read(value, "`seed`", "a whole number or a text")?;
        Ok(Some(Self::from(text.as_str())))
    }
}

impl From<u64> for Seed {
    fn from(number: u64) -> Self {
        Self { number, text: None }
    }
}

impl From<&str> for Seed {
    fn from(text: &str) -> Self {
        let text = text.trim();
        match text.parse::<u64>() {
            Ok(number) if !text.starts_with('+') => Self::from(number),
            _ => Self { number: Digest::default().then(text.as_bytes()).0, text: Some(text.into()) },
        }
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.text {
            Some(text) => text.fmt(formatter),
            None => self.number.fmt(formatter),
        }
    }
}

impl Serialize for Seed {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        if self.text.is_none() && self.number <= MOST_EXACT_IN_JSON {
            serializer.serialize_u64(self.number)
        } else {
            serializer.collect_str(self)
        }
    }
}
