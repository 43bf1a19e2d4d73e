//! `check`: warnings for the logic's author.

use serde::ser::SerializeMap;
use serde_json::json;

use super::Answer;
use super::error::{Result, describe};
use super::json::{Array, Fields, Written};
use super::session::Asked;
use crate::lint::{Limits, Report, Warning};

/// Asks for the warnings.
#[derive(Clone, Debug)]
pub struct Check {
    /// The most combinations of settings that one check compiles.
    pub combinations: usize,
}

impl Check {
    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        Ok(Self {
            combinations: fields
                .get("combinations", "a whole number from 0")?
                .unwrap_or(Limits::COMBINATIONS),
        })
    }

    pub(super) fn answer(&self, Asked { prepared, options, .. }: &Asked) -> Answer {
        let limits = Limits { budget: options.budget.clone(), combinations: self.combinations };
        Answer::Check(prepared.loaded.logic.check_game(&prepared.settings, &prepared.game, &limits))
    }
}

pub(super) fn write<M: SerializeMap>(map: &mut M, report: &Report) -> Written<M> {
    let warning = |Warning { lint, subject, diagnostic }: &Warning| {
        let related = diagnostic.related();
        let related =
            related.map(|(at, message)| json!({ "message": message, "file": at.file, "line": at.line }));
        let mut entry = describe(diagnostic);
        entry["kind"] = json!(lint.name());
        entry["subject"] = json!(subject);
        entry["related"] = related.collect();
        entry
    };
    let undecided =
        report.undecided.iter().map(|open| json!({ "kind": open.lint.name(), "message": open.message }));
    map.serialize_entry("ok", &true)?;
    map.serialize_entry("warnings", &Array(report.warnings.iter().map(warning)))?;
    map.serialize_entry("undecided", &Array(undecided))
}
