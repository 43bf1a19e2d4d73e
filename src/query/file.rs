//! Placement files: a placement, and what it was made from.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::choices::Decided;
use super::error::{Result, invalid};
use super::json::{Fields, Object, Written};
use super::{Answer, Choices, Named, Reply, Request, Seed, Value, value};
use crate::{Generated, Solved};

/// A placement read from a file, with what the file says of its origin.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PlacementFile {
    /// The seed that gave it.
    pub seed: Option<Seed>,
    /// The [fingerprint](crate::Logic::fingerprint) of the logic that it was made for.
    pub fingerprint: Option<String>,
    /// The settings that it was made under.
    pub settings: Named<Value>,
    /// The placement.
    pub placement: Choices,
}

impl PlacementFile {
    /// The format that this release writes, and the newest that it reads.
    pub const FORMAT_VERSION: u64 = 1;

    /// Reads what [`Reply::placement_file`] wrote, a saved reply to `generate`, or a bare placement.
    pub fn from_json(text: &str) -> Result<Self> {
        Request::check_length(text.len(), "the file")?;
        let mut fields = Fields::parse(text, "the file")?;
        match fields.get::<u64>("format_version", "a whole number")? {
            Some(version) if version > Self::FORMAT_VERSION => {
                return invalid!(
                    "the file has format version {version}, but this release of Rado reads only up to {}; it needs a newer one",
                    Self::FORMAT_VERSION
                );
            }
            Some(0) => return invalid!("there is no format version 0"),
            None if fields.has("seed") || fields.has("settings") => {
                fields.require::<&RawValue>("placement", "JSON")?;
            }
            None if fields.raw("placement")?.is_none() => {
                return Ok(Self { placement: Choices::read(fields)?, ..Self::default() });
            }
            _ => {}
        }
        let file = Self {
            seed: Seed::read(&mut fields)?,
            fingerprint: fields.get("fingerprint", "a text")?,
            settings: fields.named("settings", value::EXPECTED)?,
            placement: Choices::read_field(&mut fields)?,
        };
        for informative in ["rado_version", "method", "possible", "play", "engine", "micros"] {
            fields.raw(informative)?;
        }
        fields.finish()?;
        Ok(file)
    }
}

impl Reply {
    /// The text of a placement file, if a placement was generated. It depends on nothing but the release, the
    /// logic and the request.
    pub fn placement_file(&self) -> Option<String> {
        let Answer::Generate(seed, Solved { answer: Generated::Placed { .. }, .. }) = &self.answer else {
            return None;
        };
        Some(serde_json::to_string_pretty(&Saved(self, seed)).expect("every key is a text") + "\n")
    }
}

struct Saved<'a>(&'a Reply, &'a Seed);

impl Serialize for Saved<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        write(&mut map, self.0, self.1)?;
        map.end()
    }
}

/// The fields of a placement file, which a reply to `generate` has too.
pub(super) fn write<M: SerializeMap>(map: &mut M, reply: &Reply, seed: &Seed) -> Written<M> {
    map.serialize_entry("format_version", &PlacementFile::FORMAT_VERSION)?;
    map.serialize_entry("rado_version", env!("CARGO_PKG_VERSION"))?;
    map.serialize_entry("fingerprint", &reply.logic().fingerprint())?;
    map.serialize_entry("seed", seed)?;
    if let Answer::Generate(_, Solved { answer: Generated::Placed { fair: Some(sampling), .. }, .. }) =
        reply.answer
    {
        map.serialize_entry("method", sampling.name())?;
    }
    map.serialize_entry(
        "settings",
        &Object(reply.settings().map(|(setting, value)| (&*setting.head.path, value))),
    )?;
    map.serialize_entry("placement", &Decided(reply.world(), reply.placement()))
}
