//! The values of settings and randoms, by name.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Domain, World};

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
