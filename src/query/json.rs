//! Strict reading of JSON objects, and writing straight from iterators.

use std::fmt;
use std::time::Duration;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use super::error::{Result, excerpt, invalid};
use super::{Named, QueryError};
use crate::syntax::json::explain;
use crate::syntax::{Span, suggest};
use crate::world::World;

/// The fields of an object. One that is given twice, or that nobody asks for, is an error.
pub(super) struct Fields<'a> {
    given: Named<&'a RawValue>,
    known: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    /// Reads a whole text, which is `what`.
    pub fn parse(text: &'a str, what: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        match serde_json::from_str(text) {
            Ok(object) => Self::of(object, what),
            Err(error) => {
                let (place, problem) = explain(text, &error);
                invalid!("{what} is not JSON: {place}: {problem}")
            }
        }
    }

    pub fn of(object: &'a RawValue, what: &str) -> Result<Self> {
        Ok(Self { given: entries(object, what)?, known: Vec::new() })
    }

    pub fn has(&self, name: &str) -> bool {
        self.given.iter().any(|(key, _)| key == name)
    }

    /// A field, unless it is absent or null.
    pub fn raw(&mut self, name: &'static str) -> Result<Option<&'a RawValue>> {
        self.known.push(name);
        let mut found = self.given.iter().filter(|(key, _)| key == name).map(|&(_, value)| value);
        match (found.next(), found.next()) {
            (first, None) => Ok(first.filter(|value| value.get() != "null")),
            _ => invalid!("the field `{name}` is given twice"),
        }
    }

    /// A field that must be `expected` if it is there.
    pub fn get<T: Deserialize<'a>>(&mut self, name: &'static str, expected: &str) -> Result<Option<T>> {
        self.raw(name)?.map(|value| read(value, format_args!("`{name}`"), expected)).transpose()
    }

    pub fn require<T: Deserialize<'a>>(&mut self, name: &'static str, expected: &str) -> Result<T> {
        if let Some(value) = self.get(name, expected)? {
            return Ok(value);
        }
        let unread = self.given.iter().map(|(key, _)| key.as_str()).filter(|key| !self.known.contains(key));
        match suggest(name, unread) {
            Some(wrong) => Err(QueryError::no_such("field", wrong, [name].into_iter())),
            None => invalid!("the field `{name}` is missing"),
        }
    }

    pub fn flag(&mut self, name: &'static str) -> Result<bool> {
        Ok(self.get(name, "true or false")?.unwrap_or(false))
    }

    pub fn names(&mut self, name: &'static str) -> Result<Vec<String>> {
        Ok(self.get(name, "a list of names")?.unwrap_or_default())
    }

    /// A field that is an object from names to `expected` values.
    pub fn named<T: Deserialize<'a>>(&mut self, name: &'static str, expected: &str) -> Result<Named<T>> {
        self.raw(name)?.map_or(Ok(Vec::new()), |object| named(object, name, expected))
    }

    /// Fails if a field was not asked for.
    pub fn finish(self) -> Result<()> {
        match self.given.iter().find(|(key, _)| !self.known.contains(&key.as_str())) {
            Some((key, _)) => Err(QueryError::no_such("field", key, self.known.into_iter())),
            None => Ok(()),
        }
    }
}

/// Reads `what`, which must be `expected`.
pub(super) fn read<'a, T: Deserialize<'a>>(
    value: &'a RawValue,
    what: impl fmt::Display,
    expected: &str,
) -> Result<T> {
    serde_json::from_str(value.get())
        .map_err(|_| QueryError::Invalid(format!("{what} must be {expected}, not {}", excerpt(value.get()))))
}

/// Reads the object `name`, whose values must be `expected`.
pub(super) fn named<'a, T: Deserialize<'a>>(
    object: &'a RawValue,
    name: &str,
    expected: &str,
) -> Result<Named<T>> {
    let entry = |(key, value): (String, _)| {
        read(value, format_args!("`{key}` in `{name}`"), expected).map(|value| (key, value))
    };
    entries(object, format_args!("`{name}`"))?.into_iter().map(entry).collect()
}

/// The entries of the object `what`, in order. A map would hide repeated keys.
pub(super) fn entries(object: &RawValue, what: impl fmt::Display) -> Result<Named<&RawValue>> {
    read(object, what, "an object").map(|Entries(entries)| entries)
}

struct Entries<'a>(Named<&'a RawValue>);

impl<'a> Deserialize<'a> for Entries<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

/// Writes an iterator as an array.
pub(super) struct Array<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Array<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// Writes an iterator of pairs as an object.
pub(super) struct Object<I>(pub I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Object<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}

/// Where a statement stands, and the text of that line.
pub(super) fn source_line(world: &World, span: Span) -> serde_json::Value {
    let position = world.locate(span);
    serde_json::json!({"file": position.file, "line": position.line, "source": position.text.trim()})
}

/// What writing some fields to the map `M` returns.
pub(super) type Written<M> = std::result::Result<(), <M as serde::ser::SerializeMap>::Error>;

/// Whole microseconds, rounded up so that no work seems free.
pub(super) fn micros(time: Duration) -> u64 {
    time.as_nanos().div_ceil(1000) as u64
}
