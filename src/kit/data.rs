//! Reading and writing a user's files.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::syntax::limits;
use crate::{Files, decode_text};

/// What is wrong with a data file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {message}", file.display())]
pub struct DataError {
    /// The file at fault.
    pub file: PathBuf,
    /// The place in that file, and what is wrong there.
    pub message: String,
}

impl DataError {
    /// A problem with the file as a whole.
    pub fn new(file: &Path, message: impl Display) -> Self {
        Self { file: file.to_owned(), message: message.to_string() }
    }

    /// A problem at one place in the file.
    pub fn at(file: &Path, place: impl Display, problem: impl Display) -> Self {
        Self::new(file, format_args!("{place}: {problem}"))
    }
}

/// The text of a file in UTF-8 or UTF-16, within the limit on a logic's files.
pub fn read_text(files: &dyn Files, file: &Path) -> Result<String, DataError> {
    let bytes = files.read(file).map_err(|error| DataError::new(file, error))?;
    if bytes.len() > limits::FILE_SIZE {
        return Err(DataError::new(file, format_args!("it is over {} MiB", limits::FILE_SIZE >> 20)));
    }
    decode_text(&bytes).map_err(|error| DataError::new(file, error))
}

/// The value in a JSON file.
pub fn read_json<T: DeserializeOwned>(files: &dyn Files, file: &Path) -> Result<T, DataError> {
    parse_json(file, &read_text(files, file)?)
}

/// The value in `text`, which errors say came from `file`.
pub fn parse_json<T: DeserializeOwned>(file: &Path, text: &str) -> Result<T, DataError> {
    serde_json::from_str(text).map_err(|error| DataError::new(file, error))
}

/// Replaces a file in one step, so that a failure leaves it as it was.
pub fn write_whole(target: &Path, text: &str) -> io::Result<()> {
    let folder = target.parent().unwrap_or(target);
    // Unlike `tempfile_in`, this gives the file the user's usual permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.as_file_mut().write_all(text.as_bytes())?;
    file.persist(target)?;
    Ok(())
}
