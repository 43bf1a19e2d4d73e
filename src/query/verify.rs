//! `verify`: whether a placement is valid.

use serde::Serialize;
use serde::ser::SerializeMap;

use super::Reply;
use super::json::{Array, Written};
use crate::{Verdict, ViolationKind};

#[derive(Serialize)]
struct Described<'a, P> {
    kind: &'static str,
    message: &'a str,
    file: String,
    line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    play: Option<P>,
}

pub(super) fn write<M: SerializeMap>(map: &mut M, reply: &Reply, verdict: &Verdict) -> Written<M> {
    let violations = verdict.violations.iter().map(|violation| {
        let position = reply.world().locate(violation.span);
        Described {
            kind: name(violation.kind),
            message: &violation.message,
            file: position.file,
            line: position.line,
            play: violation.play.as_ref().map(|play| reply.steps(play)),
        }
    });
    map.serialize_entry("valid", &verdict.valid())?;
    map.serialize_entry("completable", &verdict.completable())?;
    map.serialize_entry("violations", &Array(violations))?;
    map.serialize_entry("play", &verdict.play.as_ref().map(|play| reply.steps(play)))
}

fn name(kind: ViolationKind) -> &'static str {
    match kind {
        ViolationKind::Pool => "pool",
        ViolationKind::Restriction => "restriction",
        ViolationKind::Requirement => "requirement",
        ViolationKind::NotCompletable => "not_completable",
        ViolationKind::Unreachable => "unreachable",
        ViolationKind::Gamble => "gamble",
        ViolationKind::Softlock => "softlock",
    }
}
