//! Reads the files, and words the errors about them.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::schema::{Header, Region, SCHEMA_VERSION, Table};
use super::setup::{FORMAT, Setup};
use crate::Files;
use crate::import::Result;
use crate::kit::{DataError, no_such, parse_json, read_text};

const MOST_REGIONS: usize = 10_000;
const MOST_BYTES: usize = 64 << 20;

pub(super) struct Input {
    pub header: Header,
    pub regions: Vec<(PathBuf, Region)>,
    pub setup: Setup,
    header_file: PathBuf,
    setup_file: PathBuf,
}

/// Read before the rest of a file, so that another version is not reported as a missing field.
#[derive(Deserialize)]
struct Versions {
    schema_version: Option<serde_json::Value>,
    format: Option<serde_json::Value>,
}

impl Input {
    pub fn read(files: &dyn Files, database: &Path, setup_file: &Path) -> Result<Self> {
        let header_file = database.join("header.json");
        let header: Header =
            read_versioned(files, &header_file, "schema_version", SCHEMA_VERSION, |v| v.schema_version)?;
        let setup = read_versioned(files, setup_file, "format", FORMAT, |v| v.format)?;
        if header.regions.len() > MOST_REGIONS {
            return Err(DataError::at(
                &header_file,
                "regions",
                format_args!("there are more than {MOST_REGIONS}"),
            ));
        }
        let mut bytes = 0;
        let regions = header.regions.iter().map(|name| {
            let file = database.join(name);
            let text = read_text(files, &file)?;
            bytes += text.len();
            if bytes > MOST_BYTES {
                let problem = format_args!("together they are over {} MiB", MOST_BYTES >> 20);
                return Err(DataError::at(&header_file, "regions", problem));
            }
            parse_json(&file, &text).map(|region| (file, region))
        });
        let regions = regions.collect::<Result<_>>()?;
        Ok(Self { header, regions, setup, header_file, setup_file: setup_file.to_owned() })
    }

    /// Turns a problem into an error at this place in the header.
    pub fn in_header(&self, place: impl Display) -> impl Fn(String) -> DataError {
        move |problem| DataError::at(&self.header_file, &place, problem)
    }

    /// Turns a problem into an error at this place in the setup.
    pub fn in_setup(&self, place: impl Display) -> impl Fn(String) -> DataError {
        move |problem| DataError::at(&self.setup_file, &place, problem)
    }

    pub fn item(&self, name: &str) -> Result<usize, String> {
        find(&self.header.resource_database.items, "item", name)
    }
}

/// The position of `name` in a table of `noun`s.
pub(super) fn find<T>(table: &Table<T>, noun: &str, name: &str) -> Result<usize, String> {
    table.get_index_of(name).ok_or_else(|| no_such(noun, name, table.keys()))
}

/// A field that nodes of some type must have.
pub(super) fn required<'a, T>(value: &'a Option<T>, field: &str) -> Result<&'a T, String> {
    value.as_ref().ok_or_else(|| format!("missing field `{field}`"))
}

fn read_versioned<T: DeserializeOwned>(
    files: &dyn Files,
    file: &Path,
    field: &str,
    known: u64,
    version: impl Fn(Versions) -> Option<serde_json::Value>,
) -> Result<T> {
    let text = read_text(files, file)?;
    let problem = match version(parse_json(file, &text)?) {
        Some(found) if found == known => return parse_json(file, &text),
        Some(found) => format!("version {found} is unknown"),
        // If it is misspelt, reading the rest says so.
        None => parse_json::<T>(file, &text).map(|_| "it is missing".to_owned())?,
    };
    Err(DataError::at(file, field, format_args!("{problem}; Rado reads version {known}")))
}
