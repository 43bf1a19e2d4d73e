//! The files that are read: built in, or on disk.

use std::path::{Path, PathBuf};

use rado::Disk;
use rado::kit::{parse_json, read_text};
use serde::de::DeserializeOwned;

use crate::common::Checked;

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
    pub fn open(file: impl AsRef<Path>) -> Checked<Self> {
        let file = file.as_ref();
        let text = match BUILT_IN.iter().find(|(name, _)| file.as_os_str() == *name) {
            Some(&(_, text)) => text.to_owned(),
            None => read_text(&Disk, file)?,
        };
        Ok(Self { file: file.to_owned(), text })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Checked<T> {
        parse_json(&self.file, &self.text)
    }
}
