//! The values of settings and randoms, by name.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::QueryError;
use super::error::{Result, excerpt, invalid};
use super::names::fold;
use crate::world::{Domain, Head, World};

pub(super) const EXPECTED: &str = "true, false, a whole number or a name";

/// The value of a setting or a random.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    /// A truth value.
    Bool(bool),
    /// A whole number.
    Number(i64),
    /// An enum's value or an item. In a request it may also spell a truth value or a number.
    Text(String),
}

impl Value {
    /// What `number` stands for in `domain`.
    pub fn of(number: i64, domain: &Domain, world: &World) -> Self {
        match domain {
            Domain::Bool => Self::Bool(number != 0),
            Domain::Number(_) => Self::Number(number),
            Domain::Enum(values) => Self::Text(values[number as usize].0.to_string()),
            Domain::Items(items) => Self::Text(world.items()[items[number as usize]].head.path.to_string()),
        }
    }

    /// The number that stands for this as a value of `owner`. Items are left to the caller, who has a World.
    pub(super) fn number(&self, owner: &Head, domain: &Domain) -> Result<i64> {
        let text = self.to_string();
        let refuse =
            |expected: &str| invalid!("`{}` must be {expected}, not `{}`", owner.path, excerpt(&text));
        match domain {
            Domain::Bool => fold(&text).parse::<bool>().map(i64::from).or_else(|_| refuse("true or false")),
            Domain::Number(range) => match text.trim().parse() {
                Ok(number) if range.contains(number) => Ok(number),
                _ => refuse(&format!("a whole number from {} to {}", range.low, range.high)),
            },
            Domain::Enum(values) => {
                let folded = fold(&text);
                let mut fitting = (0..)
                    .zip(&values[..])
                    .filter(|(_, (name, shown))| fold(name) == folded || fold(shown) == folded);
                if let Some(exact) = values.iter().position(|(name, _)| **name == *text) {
                    return Ok(exact as i64);
                }
                match (fitting.next(), fitting.next()) {
                    (Some((number, _)), None) => Ok(number),
                    (Some((_, (a, _))), Some((_, (b, _)))) => {
                        invalid!("`{text}` is ambiguous: it could be `{a}` or `{b}`")
                    }
                    (None, _) => {
                        let noun = format!("value of `{}` called", owner.path);
                        Err(QueryError::no_such(&noun, &text, values.iter().map(|(name, _)| &**name)))
                    }
                }
            }
            Domain::Items(_) => refuse("one of its items"),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(truth) => truth.fmt(formatter),
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}
