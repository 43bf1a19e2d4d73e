//! `diff`: what a newer logic makes easier or harder.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::ser::SerializeMap;
use serde_json::{Value as Json, json};

use super::choices::Decided;
use super::error::{Result, excerpt, invalid};
use super::json::{Array, Fields, Written, source_line};
use super::prepared::Prepared;
use super::session::Asked;
use super::settings::Loaded;
use super::{Answer, Named, Request, Value, value};
use crate::diff::{Change, Difference, Subject};
use crate::{Logic, Memory, World};

/// Asks how a newer logic differs from the session's. The request's presets and settings apply to both, except
/// for settings that the newer one lacks.
#[derive(Clone, Debug)]
pub struct Diff {
    /// The logic to compare with.
    pub new: Newer,
    /// Settings for the newer logic alone, applied last.
    pub new_settings: Named<Value>,
}

/// Where the newer logic comes from.
#[derive(Clone, Debug)]
pub enum Newer {
    /// It is loaded already.
    Logic(Logic),
    /// It is the session's logic, followed by this text.
    Overrides(String),
}

/// The answer to a [`Diff`].
pub struct Compared {
    /// Its spans and layouts belong to [`Self::new_world`] where it is easier, and else to the reply's world.
    pub difference: Difference,
    new: Arc<Prepared>,
}

impl Compared {
    /// The newer logic, under its settings.
    pub fn new_world(&self) -> &World {
        self.new.world()
    }
}

impl Diff {
    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        let files: Named<String> = fields.named("files", "a file's text")?;
        let overrides: Option<String> = fields.get("overrides", "a text")?;
        let new_settings = fields.named("new_settings", value::EXPECTED)?;
        let new = match (files.first(), overrides) {
            (Some(_), Some(_)) => return invalid!("give `files` or `overrides`, not both"),
            (Some((main, _)), None) => {
                let mut paths = FxHashSet::default();
                if let Some((path, _)) = files.iter().find(|(path, _)| !paths.insert(path)) {
                    return invalid!("`{}` is given twice in `files`", excerpt(path));
                }
                let memory = files.iter().fold(Memory::new(), |memory, (path, text)| memory.with(path, text));
                Newer::Logic(Logic::load_from(&memory, &[main])?)
            }
            (None, None) if new_settings.is_empty() => {
                return invalid!(
                    "there is nothing to compare with; give `files`, `overrides` or `new_settings`"
                );
            }
            (None, overrides) => Newer::Overrides(overrides.unwrap_or_default()),
        };
        Ok(Self { new, new_settings })
    }

    pub(super) fn answer(
        &self,
        request: &Request,
        Asked { prepared, options, .. }: &Asked,
    ) -> Result<Answer> {
        let loaded = Loaded::new(match &self.new {
            Newer::Logic(logic) => logic.clone(),
            Newer::Overrides(text) => prepared.loaded.logic.with_text("overrides", text)?,
        });
        let own = self
            .new_settings
            .iter()
            .map(|(name, _)| loaded.setting(name))
            .collect::<Result<FxHashSet<_>>>()?;
        let shared = request
            .settings
            .iter()
            .filter(|(name, _)| loaded.setting(name).is_ok_and(|it| !own.contains(&it)));
        let settings = shared.chain(&self.new_settings).cloned().collect();
        let settings = loaded.choose(&Request { settings, ..request.clone() })?;
        let new = Arc::new(Prepared::new(Arc::new(loaded), settings)?);
        Ok(Answer::Diff(Box::new(Compared { difference: prepared.game.diff(&new.game, options)?, new })))
    }
}

pub(super) fn write<M: SerializeMap>(map: &mut M, old: &World, compared: &Compared) -> Written<M> {
    let difference = &compared.difference;
    let is_known = difference.is_certain() || difference.unknown.is_none();
    map.serialize_entry("equivalent", &is_known.then_some(difference.is_equivalent()))?;
    map.serialize_entry(
        "easier",
        &Array(difference.easier.iter().map(|it| change(compared.new_world(), it))),
    )?;
    map.serialize_entry("harder", &Array(difference.harder.iter().map(|it| change(old, it))))?;
    for (name, subjects) in [
        ("added", &difference.added),
        ("removed", &difference.removed),
        ("maybe_easier", &difference.maybe_easier),
        ("maybe_harder", &difference.maybe_harder),
    ] {
        map.serialize_entry(name, &Array(subjects.iter().map(Subject::path)))?;
    }
    map.serialize_entry("same", &difference.same)?;
    difference.unknown.iter().try_for_each(|why| map.serialize_entry("unknown", &why.to_string()))
}

fn change(world: &World, change: &Change) -> Json {
    let kind = match change.subject {
        Subject::Location(_) => "location",
        Subject::Event(_) => "event",
        Subject::Goal => "goal",
    };
    let through = change.through.iter().map(|&span| source_line(world, span));
    json!({
        "target": change.subject.path(),
        "kind": kind,
        "have": change.have.iter().map(|(item, count)| (&**item, *count)).collect::<Json>(),
        "placement": Decided(world, &change.layout),
        "through": through.collect::<Json>(),
    })
}
