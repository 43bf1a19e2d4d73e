//! How a command ends.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use rado::Generated;
use rado::explain::Formula;
use rado::query::{Answer, QueryError};

use super::output;

/// The exit codes. Clap's own for bad arguments is 2 as well.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Yes = 0,
    No = 1,
    BadInput = 2,
    Unknown = 3,
}

impl Exit {
    pub fn of(answer: &Answer) -> Self {
        let yes = match answer {
            Answer::Diff(compared) => match &compared.difference {
                difference if !difference.is_certain() && difference.unknown.is_some() => {
                    return Self::Unknown;
                }
                difference => difference.is_equivalent(),
            },
            Answer::Verify(verdict) => verdict.valid(),
            Answer::Generate(_, outcome) => matches!(outcome.answer, Generated::Placed { .. }),
            Answer::Stats(_, stats) => stats.is_some(),
            Answer::Test(report) => report.failures.is_empty(),
            Answer::Graph(dot) => dot.is_some(),
            Answer::Where(locations) => !locations.answer.is_empty(),
            Answer::Needs(sets) => !(sets.answer.sets.is_empty() && sets.answer.complete),
            Answer::Minimum(least) => least.answer.is_some(),
            Answer::WhyNot(why) => why.is_none(),
            Answer::Blocked(proof) => proof.is_empty(),
            Answer::Formula(requirement) => requirement.formula != Some(Formula::Any(Vec::new())),
            Answer::Spoiler(spoiler) => spoiler.playthrough.is_some(),
            Answer::Hints(hints) => hints.is_some(),
            Answer::Check(_)
            | Answer::Contested(_)
            | Answer::List
            | Answer::Reach(_)
            | Answer::Required(_)
            | Answer::Encode(..) => true,
        };
        if yes { Self::Yes } else { Self::No }
    }

    pub fn of_failure(error: &QueryError) -> Self {
        if matches!(error, QueryError::Unknown(_)) { Self::Unknown } else { Self::BadInput }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

pub type Result<T> = std::result::Result<T, QueryError>;

/// A failure to read or write `path`.
pub fn about(path: impl AsRef<Path>, error: impl Display) -> QueryError {
    QueryError::Invalid(format!("{}: {error}", path.as_ref().display()))
}

/// Tells people on standard error, or tools on standard output.
pub fn report(error: &QueryError, json: bool, spent: Duration) {
    if json && output::print(&(error.to_json(spent) + "\n")).is_ok() {
        return;
    }
    match error {
        QueryError::Logic(error) => output::tell(error.styled().trim_end()),
        QueryError::Invalid(message) => output::tell(format_args!("error: {message}")),
        QueryError::Unknown(why) => output::tell(format_args!("unknown: {why}")),
    }
}
