//! Reading the value that a request gives a setting or a random.

use super::QueryError;
use super::error::{Result, excerpt, invalid};
use super::names::fold;
use crate::world::{Domain, Head, Value};

pub(super) const EXPECTED: &str = "true, false, a whole number or a name";

impl Value {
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
