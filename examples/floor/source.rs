//! The files that are read, and where in one a fault lies.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use rado::Disk;
use rado::kit::{DataError, parse_json, read_text};
use serde::de::DeserializeOwned;

/// Compiled in, so that they work from any directory.
const BUILT_IN: [(&str, &str); 4] = [
    ("cottage", include_str!("content/cottage.json")),
    ("manor", include_str!("content/manor.json")),
    ("objects", include_str!("content/objects.json")),
    ("interiors", include_str!("content/interiors.json")),
];

pub struct Source {
    pub file: PathBuf,
    pub text: String,
}

impl Source {
    /// The built-in file of this name, or else the one at this path.
    pub fn open(file: impl AsRef<Path>) -> Result<Self, DataError> {
        let file = file.as_ref();
        let text = match BUILT_IN.iter().find(|(name, _)| file.as_os_str() == *name) {
            Some(&(_, text)) => text.to_owned(),
            None => read_text(&Disk, file)?,
        };
        Ok(Self { file: file.to_owned(), text })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, DataError> {
        parse_json(&self.file, &self.text)
    }

    pub fn field(&self, name: &str) -> Field<'_> {
        Field { file: &self.file, path: name.to_owned() }
    }
}

/// A value's place in a file, such as `roomMap.kitchen.offset`.
pub struct Field<'a> {
    file: &'a Path,
    path: String,
}

impl Field<'_> {
    pub fn child(&self, name: impl Display) -> Self {
        Self { file: self.file, path: format!("{}.{name}", self.path) }
    }

    pub fn error(&self, problem: impl Display) -> DataError {
        DataError::at(self.file, &self.path, problem)
    }
}
