//! Other randomizers' logic, translated to Rado source.

mod formula;
mod names;
mod randovania;
mod writer;

use std::fmt::Display;
use std::path::{Path, PathBuf};

pub use randovania::randovania;

/// Why an import failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {message}", file.display())]
pub struct ImportError {
    /// The file at fault.
    pub file: PathBuf,
    /// The place in that file, and what is wrong there.
    pub message: String,
}

impl ImportError {
    fn new(file: &Path, message: impl Display) -> Self {
        Self { file: file.to_owned(), message: message.to_string() }
    }

    fn at(file: &Path, place: impl Display, problem: impl Display) -> Self {
        Self::new(file, format_args!("{place}: {problem}"))
    }
}

type Result<T, E = ImportError> = std::result::Result<T, E>;
