//! `why_not`: why a placement cannot be completed to a valid one, and the settings that take part.

use serde::ser::SerializeMap;
use serde_json::{Map, json};

use super::error::Result;
use super::json::{Array, Written};
use super::prepared::Prepared;
use super::sentences::content;
use super::session::Asked;
use super::{Choices, QueryError, Reply, Value, blocked};
use crate::explain::{Argument, Refutation};
use crate::play::shrink;
use crate::world::{Domain, SpotId};
use crate::{Options, Setting, Unknown};

/// A setting, by position in [`Logic::settings`](crate::Logic::settings), and a value as in its [`Domain`].
pub type Chosen = (usize, i64);

/// One change of settings may take one in this many parts of the time that is left.
const REMEDY_SHARE: u32 = 8;

/// Why there is no valid placement.
#[derive(Clone, Debug)]
pub struct WhyNot {
    /// The conflict under the request's settings.
    pub refutation: Refutation,
    /// With these as chosen and the others at their defaults there is still none. That is not so without any one.
    pub settings: Vec<Chosen>,
    /// Changes to one setting after which there is one.
    pub remedies: Vec<Chosen>,
    /// Changes for which that was not settled in their share of the budget.
    pub maybe_remedies: Vec<Chosen>,
}

pub(super) fn answer(
    choices: &Choices,
    Asked { prepared, given, options }: &Asked,
) -> Result<Option<WhyNot>> {
    let Some(refutation) = prepared.game.why_not(given, options)? else { return Ok(None) };
    let variants = Variants { prepared, choices, options };
    let (settings, [remedies, maybe_remedies]) = (variants.culprits()?, variants.remedies());
    Ok(Some(WhyNot { refutation, settings, remedies, maybe_remedies }))
}

/// The same request under other settings.
struct Variants<'a> {
    prepared: &'a Prepared,
    choices: &'a Choices,
    options: &'a Options,
}

impl Variants<'_> {
    fn chosen(&self) -> impl Iterator<Item = (Chosen, &Setting)> {
        self.prepared.settings.values().iter().copied().enumerate().zip(self.prepared.loaded.logic.settings())
    }

    /// `None` if the logic has errors under these settings, or the placement names what they leave out.
    fn is_possible(
        &self,
        values: &[Chosen],
        options: &Options,
    ) -> std::result::Result<Option<bool>, Unknown> {
        let ask = || -> Result<bool> {
            options.budget.check()?;
            let loaded = &self.prepared.loaded;
            let settings = loaded.logic.choose(&[], values)?;
            if settings == self.prepared.settings {
                return Ok(false);
            }
            let variant = Prepared::new(loaded.clone(), settings)?;
            Ok(variant.game.is_possible(&self.choices.resolve(&variant)?, options)?)
        };
        match ask() {
            Err(QueryError::Unknown(unknown)) => Err(unknown),
            answer => Ok(answer.ok()),
        }
    }

    fn culprits(&self) -> std::result::Result<Vec<Chosen>, Unknown> {
        let changed = self.chosen().filter(|((_, value), setting)| *value != setting.default);
        let changed: Vec<Chosen> = changed.map(|(chosen, _)| chosen).collect();
        let mut conflict = |values: &[Chosen]| Ok(self.is_possible(values, self.options)? == Some(false));
        // One more setting may undo a conflict, so halving only makes a guess.
        let guess = shrink(&mut Vec::new(), &changed, &mut conflict)?;
        let mut culprits = if guess.is_empty() || conflict(&guess)? { guess } else { changed };
        let mut index = 0;
        while index < culprits.len() {
            let rest = [&culprits[..index], &culprits[index + 1..]].concat();
            if conflict(&rest)? { (culprits, index) = (rest, 0) } else { index += 1 }
        }
        Ok(culprits)
    }

    /// Tries each value of an enum, and else the default and the ends of the range. A trick is raised only if
    /// raising them all helps. Gives the changes that help, and those that may.
    fn remedies(&self) -> [Vec<Chosen>; 2] {
        let current: Vec<Chosen> = self.chosen().map(|(chosen, _)| chosen).collect();
        let helps = |changes: &[Chosen]| {
            let options = Options { budget: self.options.budget.share(REMEDY_SHARE), engine: None };
            self.is_possible(&[&current, changes].concat(), &options)
                .map(|is_possible| is_possible == Some(true))
        };
        let tricks = self.chosen().filter(|(_, setting)| setting.is_trick);
        let raised: Vec<Chosen> =
            tricks.map(|((index, _), trick)| (index, trick.domain.range().high)).collect();
        let tricks_help = helps(&raised) != Ok(false);
        let (mut remedies, mut unsettled) = (Vec::new(), Vec::new());
        for ((index, _), setting) in self.chosen().filter(|(_, setting)| tricks_help || !setting.is_trick) {
            let range = setting.domain.range();
            let mut values = match setting.domain {
                Domain::Enum(_) => (range.low..=range.high).collect(),
                _ if setting.is_trick => vec![range.high],
                _ => vec![range.low, setting.default, range.high],
            };
            values.dedup();
            for value in values {
                match helps(&[(index, value)]) {
                    Ok(helps) => remedies.extend(helps.then_some((index, value))),
                    Err(_) => unsettled.push((index, value)),
                }
            }
        }
        [remedies, unsettled]
    }
}

impl Reply {
    /// A setting and its value, by name.
    pub fn chosen(&self, (index, value): Chosen) -> (&Setting, Value) {
        let setting = &self.logic().settings()[index];
        (setting, Value::of(value, &setting.domain, self.world()))
    }
}

pub(super) fn write<M: SerializeMap>(map: &mut M, reply: &Reply, why_not: Option<&WhyNot>) -> Written<M> {
    map.serialize_entry("possible", &why_not.is_none())?;
    let Some(WhyNot { refutation, settings, remedies, maybe_remedies }) = why_not else { return Ok(()) };
    let named = |&chosen: &Chosen| {
        let (setting, value) = reply.chosen(chosen);
        let position = reply.world().locate(setting.head.span);
        json!({"setting": &*setting.head.path, "value": value, "file": position.file, "line": position.line})
    };
    map.serialize_entry("reasons", &Array(refutation.reasons.iter().map(|reason| reply.explain(reason))))?;
    map.serialize_entry("argument", &refutation.argument.as_ref().map(|argument| describe(reply, argument)))?;
    map.serialize_entry("settings", &Array(settings.iter().map(named)))?;
    map.serialize_entry("remedies", &Array(remedies.iter().map(named)))?;
    map.serialize_entry("maybe_remedies", &Array(maybe_remedies.iter().map(named)))
}

fn describe(reply: &Reply, argument: &Argument) -> serde_json::Value {
    let (world, message) = (reply.world(), reply.argue(argument));
    let paths =
        |spots: &[SpotId]| spots.iter().map(|&spot| &*world.spots()[spot].head.path).collect::<Vec<_>>();
    match argument {
        Argument::Barred(_) => json!({"kind": "barred", "message": message}),
        Argument::Overdrawn(_) => json!({"kind": "overdrawn", "message": message}),
        Argument::Squeeze(squeeze) => {
            let items = squeeze
                .contents
                .iter()
                .map(|&(held, copies)| (content(world, held).to_owned(), json!(copies)));
            json!({
                "kind": if squeeze.is_crowded() { "crowded" } else { "starved" },
                "message": message,
                "items": items.collect::<Map<_, _>>(),
                "locations": paths(&squeeze.locations),
            })
        }
        Argument::Blocked(proof) => {
            json!({"kind": "blocked", "message": message, "blockages": blocked::describe(world, proof)})
        }
        Argument::Deadlock { items, locations } => {
            let items: Vec<_> = items.iter().map(|&item| &*world.items()[item].head.path).collect();
            json!({"kind": "deadlock", "message": message, "items": items, "locations": paths(locations)})
        }
    }
}
