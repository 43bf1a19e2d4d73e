//! What the example programs share: how they end, print and locate faults, and how they ask about their logic.

mod place;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::time::Duration;

use rado::kit::DataError;
use rado::query::{Request, Seed};
use rado::{AskError, Budget, Game, LoadError, Logic, Options, Unknown};

pub use self::place::{Checked, Place};

/// Why a program stops early. The exit codes are those of `rado`.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// What was asked for is proved impossible.
    #[error("{}", printable_lines(.0))]
    No(String),
    #[error("error: {}", printable_lines(.0))]
    BadInput(String),
    #[error("unknown: {0}")]
    Unknown(#[from] Unknown),
    /// Nobody reads the output any more, which is no error.
    #[error("standard output is closed")]
    ReaderLeft,
}

impl From<DataError> for Failure {
    fn from(error: DataError) -> Self {
        Self::BadInput(error.to_string())
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        Self::BadInput(format!("Rado refuses the generated logic\n{}", error.to_string().trim_end()))
    }
}

impl From<AskError> for Failure {
    fn from(error: AskError) -> Self {
        match error {
            AskError::Unknown(why) => Self::Unknown(why),
            AskError::Refused(message) => Self::BadInput(message),
        }
    }
}

/// The exit code for `main` to return, after any failure is told on standard error.
pub fn finish(outcome: Result<(), Failure>) -> ExitCode {
    let Err(failure) = outcome else { return ExitCode::SUCCESS };
    let code = match failure {
        Failure::ReaderLeft => return ExitCode::SUCCESS,
        Failure::No(_) => 1,
        Failure::BadInput(_) => 2,
        Failure::Unknown(_) => 3,
    };
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{failure}");
    ExitCode::from(code)
}

/// Writes to standard output, and flushes. Colours are dropped unless it is a terminal.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut stdout = anstream::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Failure::ReaderLeft,
        _ => Failure::BadInput(format!("standard output: {error}")),
    })
}

/// One line of a user's text, without the control characters by which it could drive the terminal.
pub fn printable(line: &str) -> String {
    line.replace(char::is_control, " ")
}

/// The same for a text of many lines.
pub fn printable_lines(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(printable)).join("\n")
}

/// A seed for a user who gave none, short enough to type again.
#[allow(dead_code, reason = "not every example needs it")]
pub fn fresh_seed() -> u64 {
    Seed::fresh().number() % 1_000_000
}

/// Options for a question that begins now, and gives up after so many milliseconds, or else as `rado` does.
pub fn options(budget_ms: Option<u64>) -> Options {
    let time = Duration::from_millis(budget_ms.unwrap_or(Request::DEFAULT_BUDGET_MS));
    Options { budget: Budget::of(time), engine: None }
}

/// The game that `source` describes, under its default settings. Errors call the source `name`.
pub fn load_game(name: &str, source: &str) -> Result<Game, LoadError> {
    let logic = Logic::from_text(name, source)?;
    Ok(Game::new(logic.configure(&logic.choose(&[], &[])?)?))
}
