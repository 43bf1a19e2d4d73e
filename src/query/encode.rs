//! `encode`: the placement problem, for an outside solver.

use serde::ser::SerializeMap;

use super::error::Result;
use super::json::{Fields, Written};
use super::names::pick;
use crate::Format;

fn name(format: Format) -> &'static str {
    match format {
        Format::Dimacs => "dimacs",
        Format::SmtLib => "smtlib",
    }
}

pub(super) fn read(fields: &mut Fields) -> Result<Format> {
    let formats = [Format::Dimacs, Format::SmtLib].map(|format| (name(format), format));
    fields
        .get::<String>("format", "a name")?
        .map_or(Ok(Format::Dimacs), |given| pick("format", &given, &formats))
}

pub(super) fn write<M: SerializeMap>(map: &mut M, format: Format, text: &str) -> Written<M> {
    map.serialize_entry("format", name(format))?;
    map.serialize_entry("text", text)
}
