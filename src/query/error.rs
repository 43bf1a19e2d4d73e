//! Why a request has no reply.

use std::time::Duration;

use serde_json::json;

use super::json::micros;
use crate::syntax::{either, suggest};
use crate::{AskError, Diagnostic, LoadError, Unknown};

/// Why a request has no [`Reply`](super::Reply).
#[derive(Debug, thiserror::Error)]
pub enum QueryError {
    /// The request is malformed, names something that does not exist, or asks what has no meaning.
    #[error("{0}")]
    Invalid(String),
    /// The logic has errors under the request's settings.
    #[error(transparent)]
    Logic(#[from] LoadError),
    /// The work stopped before the answer was certain.
    #[error(transparent)]
    Unknown(#[from] Unknown),
}

impl QueryError {
    /// The JSON reply, with `error` or `unknown`, to a request that failed after `spent`.
    pub fn to_json(&self, spent: Duration) -> String {
        let key = if matches!(self, Self::Unknown(_)) { "unknown" } else { "error" };
        let mut reply = json!({ key: self.to_string() });
        if let Self::Logic(error) = self {
            reply["diagnostics"] = error.diagnostics().iter().map(describe).collect();
        }
        reply["micros"] = json!(micros(spent));
        reply.to_string()
    }

    /// Says that no `noun` is called `name`, with the nearest of the `known` names, or all if they are few.
    pub(super) fn no_such<'a>(noun: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        let name = excerpt(name);
        let mut known: Vec<_> = known.collect();
        known.sort_unstable();
        known.dedup();
        let hint = match suggest(name.trim(), known.iter().copied()) {
            Some(nearest) => format!("; did you mean `{nearest}`?"),
            None if (1..=MOST_LISTED).contains(&known.len()) => format!("; expected {}", one_of(&known)),
            None => String::new(),
        };
        Self::Invalid(format!("there is no {noun} `{name}`{hint}"))
    }
}

pub(super) fn describe(diagnostic: &Diagnostic) -> serde_json::Value {
    let position = diagnostic.position.as_ref();
    json!({
        "message": diagnostic.message,
        "file": position.map(|position| &position.file),
        "line": position.map(|position| position.line),
        "column": position.map(|position| position.column),
        "hint": diagnostic.hint,
    })
}

impl From<AskError> for QueryError {
    fn from(error: AskError) -> Self {
        match error {
            AskError::Unknown(unknown) => Self::Unknown(unknown),
            AskError::Refused(why) => Self::Invalid(why),
        }
    }
}

pub(super) type Result<T> = std::result::Result<T, QueryError>;

/// An `Err` of [`QueryError::Invalid`], from the arguments of `format!`.
macro_rules! invalid {
    ($($message:tt)*) => { Err($crate::query::QueryError::Invalid(format!($($message)*))) };
}
pub(super) use invalid;

const MOST_LISTED: usize = 14;

/// "`a`, `b` or `c`".
pub(super) fn one_of(names: &[&str]) -> String {
    let quoted = names.iter().take(MOST_LISTED).map(|name| format!("`{name}`"));
    either(quoted.chain((names.len() > MOST_LISTED).then(|| format!("{} more", names.len() - MOST_LISTED))))
}

/// As much of the user's text as a message should repeat, with its control characters spelled out.
pub(super) fn excerpt(text: &str) -> String {
    let mut letters = text.chars();
    let spell = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.to_string() };
    let shown: String = letters.by_ref().take(200).map(spell).collect();
    if letters.next().is_some() { shown + ".." } else { shown }
}
