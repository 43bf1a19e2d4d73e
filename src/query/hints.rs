//! `hints`: what each location is worth.

use serde::ser::SerializeMap;

use super::json::{Array, Object, Written};
use crate::explain::{Hint, Hints};
use crate::world::World;

impl Hint {
    /// Its word in replies.
    pub fn name(self) -> &'static str {
        match self {
            Self::Required => "required",
            Self::Optional => "optional",
            Self::Useless => "useless",
        }
    }
}

pub(super) fn write<M: SerializeMap>(map: &mut M, world: &World, hints: Option<&Hints>) -> Written<M> {
    map.serialize_entry("completable", &hints.is_some())?;
    let Some(Hints { locations, items, barren }) = hints else { return Ok(()) };
    let locations = locations.iter().map(|&(spot, hint)| (&*world.spots()[spot].head.path, hint.name()));
    map.serialize_entry("locations", &Object(locations))?;
    map.serialize_entry("items", &Array(items.iter().map(|&item| &*world.items()[item].head.path)))?;
    map.serialize_entry("barren", barren)
}
