//! `generate`: a valid placement, or why there is none.

use serde::Serialize;
use serde::ser::SerializeMap;

use super::error::Result;
use super::json::{Array, Fields, Written};
use super::session::Asked;
use super::{Answer, Query, Reply, Seed, Value, file};
use crate::{Fairness, Generated, Reason};

/// A [`Reason`] in words: one of the things that cannot all hold.
#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Conflict<'a> {
    /// What a statement of the logic demands, where it stands, and the `source` of that line.
    Statement { message: &'a str, file: String, line: u32, source: String },
    /// The request puts `item`, or nothing, in `location`.
    Item { message: String, location: &'a str, item: Option<&'a str> },
    /// The request gives `random` this `value`.
    Random { message: String, random: &'a str, value: Value },
    /// The request joins two ends of `shuffle`.
    Join { message: String, shuffle: &'a str, from: &'a str, to: &'a str },
}

impl Reply {
    /// Puts one of this reply's reasons into words.
    pub fn explain<'a>(&'a self, reason: &'a Reason) -> Conflict<'a> {
        let (world, given) = (self.world(), &self.given);
        match *reason {
            Reason::Statement { span, ref message } => {
                let position = world.locate(span);
                let source = position.text.trim().to_owned();
                Conflict::Statement { message, file: position.file, line: position.line, source }
            }
            Reason::Content(spot) => {
                let location = &world.spots()[spot].head.path;
                let item = given.contents[spot].item().map(|item| &*world.items()[item].head.path);
                let message = format!("the given placement puts {} in {location}", item.unwrap_or("nothing"));
                Conflict::Item { message, location, item }
            }
            Reason::Random(id) => {
                let random = &world.randoms()[id];
                let value = Value::of(given.randoms[id].expect("a reason was given"), &random.domain, world);
                let message = format!("the given placement sets {} to {value}", random.head.path);
                Conflict::Random { message, random: &random.head.path, value }
            }
            Reason::Join(id, left) => {
                let shuffle = &world.shuffles()[id];
                let right = given.joins[id][left as usize].expect("a reason was given");
                let [from, to] = [&shuffle.left[left as usize], &shuffle.right[right as usize]]
                    .map(|end| &*world.nodes()[end[0]].head.path);
                let message = format!("the given placement joins {from} to {to}");
                Conflict::Join { message, shuffle: &shuffle.head.path, from, to }
            }
        }
    }
}

pub(super) fn read(fields: &mut Fields) -> Result<Query> {
    let seed = Seed::read(fields)?;
    Ok(if fields.flag("fair")? { Query::GenerateFair(seed) } else { Query::Generate(seed) })
}

pub(super) fn answer(
    seed: Option<&Seed>,
    fair: bool,
    Asked { prepared, given, options }: &Asked,
) -> Result<Answer> {
    let seed = seed.cloned().unwrap_or_else(Seed::fresh);
    let outcome = if fair {
        prepared.game.generate_fair(seed.number(), Fairness::default(), given, options)?
    } else {
        prepared.game.generate(seed.number(), given, options)?
    };
    Ok(Answer::Generate(seed, outcome))
}

pub(super) fn write<M: SerializeMap>(
    map: &mut M,
    reply: &Reply,
    seed: &Seed,
    outcome: &Generated,
) -> Written<M> {
    map.serialize_entry("possible", &matches!(outcome, Generated::Placed { .. }))?;
    match outcome {
        Generated::Placed { play, .. } => {
            file::write(map, reply, seed)?;
            map.serialize_entry("play", &reply.steps(play))
        }
        Generated::Impossible(reasons) => {
            map.serialize_entry("seed", seed)?;
            map.serialize_entry("reasons", &Array(reasons.iter().map(|reason| reply.explain(reason))))
        }
    }
}
