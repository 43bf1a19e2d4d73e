//! Where in a data file a fault lies.

use std::fmt::{self, Display};
use std::path::Path;
use std::rc::Rc;

use rado::kit::DataError;

pub type Checked<T> = Result<T, DataError>;

/// A file, and a path into it such as `events."a raid".results[0].when`.
#[derive(Clone)]
pub struct Place {
    file: Rc<Path>,
    path: String,
}

impl Place {
    /// The whole file.
    pub fn of(file: &Path) -> Self {
        Self { file: file.into(), path: String::new() }
    }

    pub fn field(&self, name: &str) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        let is_plain = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if is_plain {
            self.then(format_args!("{dot}{name}"))
        } else {
            self.then(format_args!("{dot}{name:?}"))
        }
    }

    pub fn index(&self, index: usize) -> Self {
        self.then(format_args!("[{index}]"))
    }

    fn then(&self, step: fmt::Arguments) -> Self {
        Self { file: self.file.clone(), path: format!("{}{step}", self.path) }
    }

    pub fn fault(&self, problem: impl Display) -> DataError {
        DataError::at(&self.file, &self.path, problem)
    }

    /// Fails here with the problem, unless all is well.
    pub fn require(&self, is_well: bool, problem: impl Display) -> Checked<()> {
        if is_well { Ok(()) } else { Err(self.fault(problem)) }
    }

    /// Gives an error this place.
    pub fn locate<T>(&self, found: Result<T, String>) -> Checked<T> {
        found.map_err(|problem| self.fault(problem))
    }
}

impl Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.file.display(), self.path)
    }
}
