//! Event definitions: who takes part, and what can come of it.

use std::collections::BTreeSet;

use rado::kit::{Scope, no_such};

use super::sheet::{Language, Sheet};
use super::vocabulary::claim;
use super::{Compiled, Written, effects, schema};
use crate::common::{Checked, Place};
use crate::definitions::{
    DefinitionId, Event, Input, Kind, Object, Outcome, Presence, Role, SUBJECT, Search, Vocabulary,
};

/// The links that are no bonds.
pub(super) const LINKS: [&str; 2] = ["keeper", "kept"];

/// The roles of an event so far.
#[derive(Clone, Default)]
pub(super) struct Cast<'a> {
    /// A spawn that has no name has the empty one.
    pub names: Vec<&'a str>,
    /// The definitions that each may have.
    pub is: Vec<Vec<DefinitionId>>,
}

impl<'a> Cast<'a> {
    pub fn add(&mut self, place: &Place, name: Option<&'a str>, is: Vec<DefinitionId>) -> Checked<Role> {
        if let Some(name) = name {
            claim(&mut Scope::without(&[&self.names[..], &["world", "land"]].concat()), place, name)?;
        }
        self.names.push(name.unwrap_or_default());
        self.is.push(is);
        Ok(self.is.len() - 1)
    }

    pub fn role(&self, place: &Place, name: &str) -> Checked<Role> {
        let role = self.names.iter().position(|&other| other == name && !name.is_empty());
        role.ok_or_else(|| place.fault(no_such("earlier role", name, &self.names)))
    }

    /// Adds a role that expressions can read.
    fn declare(
        &mut self,
        sheet: &mut Sheet,
        place: &Place,
        name: &'a str,
        is: &[DefinitionId],
    ) -> Checked<()> {
        let role = self.add(place, Some(name), is.to_vec())?;
        sheet.declare_position(name, role);
        sheet.declare_circumstances(name, role, is);
        sheet.declare_shared_traits(name, role, is);
        Ok(())
    }
}

/// The bonds that some effect makes.
pub(super) fn bonds(written: &Written) -> BTreeSet<&str> {
    let effects = written.events.values().flat_map(|(_, event)| {
        event.results.iter().flat_map(|outcome| &outcome.effects).chain(&event.effects)
    });
    effects.filter_map(|effect| Some(effect.bond.as_ref()?.split_once('.')?.1)).collect()
}

pub(super) fn compile(
    language: &Language,
    bonds: &BTreeSet<&str>,
    place: &Place,
    event: &schema::Event,
) -> Compiled<Event> {
    let (mut sheet, mut cast) = (Sheet::new(language), Cast::default());
    sheet.declare_world();
    let subject = matching(language.vocabulary, &place.field("subject"), &event.subject)?;
    cast.declare(&mut sheet, place, "subject", &subject)?;
    let when = sheet.truth(place.field("when"), &event.when);
    let objects = event.objects.iter().map(|(name, written)| {
        let place = place.field("objects").field(name);
        Ok((name.clone(), object(&mut sheet, &mut cast, bonds, &place, (name, written))?))
    });
    let objects = objects.collect::<Checked<_>>()?;
    let chance = sheet.number(place.field("chance"), &event.chance);

    let mut outcomes = Vec::new();
    for (index, result) in event.results.iter().enumerate() {
        let place = place.field("results").index(index);
        outcomes.push(Outcome {
            when: sheet.truth(place.field("when"), &result.when),
            chance: sheet.number(place.field("chance"), &result.chance),
            ..outcome(&mut sheet, cast.clone(), &place, (&result.text, result.minor), &result.effects)?
        });
    }
    if event.text.is_some() || !event.effects.is_empty() {
        outcomes.push(outcome(&mut sheet, cast, place, (&event.text, event.minor), &event.effects)?);
    }
    place.require(!outcomes.is_empty(), "it needs \"text\", \"effects\" or \"results\"")?;

    let formulas = sheet.finish()?;
    let mut reads = chance.into_iter().flat_map(|chance| formulas.calculator.reads(chance));
    let chance_reads_objects = reads.any(
        |it| matches!(formulas.inputs[it], Input::Of(role, _) | Input::Under(role, _) if role != SUBJECT),
    );
    let out_of = event.out_of.map_or(100, |count| count.get() as usize);
    let while_moving = event.while_moving;
    Ok(Event {
        formulas,
        subject,
        when,
        chance,
        out_of,
        chance_reads_objects,
        while_moving,
        objects,
        outcomes,
    })
}

/// The definitions that are of these kinds, or are or inherit from these definitions.
fn matching(vocabulary: &Vocabulary, place: &Place, names: &[String]) -> Checked<Vec<DefinitionId>> {
    let mut found = BTreeSet::new();
    for name in names {
        if let Some(kind) = Kind::ALL.into_iter().find(|kind| kind.name() == name) {
            found.extend(vocabulary.of_kind(kind));
        } else {
            let (ancestor, shapes) = (place.locate(vocabulary.definition(name))?, &vocabulary.shapes);
            found.extend((0..shapes.len()).filter(|&id| shapes[id].lineage.contains(&ancestor)));
        }
    }
    place.require(!found.is_empty(), "no thing definition fits")?;
    Ok(found.into_iter().collect())
}

fn object<'a>(
    sheet: &mut Sheet,
    cast: &mut Cast<'a>,
    bonds: &BTreeSet<&str>,
    place: &Place,
    (name, object): (&'a str, &schema::Object),
) -> Checked<Object> {
    let is = matching(sheet.vocabulary, &place.field("is"), &object.is)?;
    let of = object.of.as_ref().map_or(Ok(SUBJECT), |role| cast.role(&place.field("of"), role))?;
    let search = match object.link.as_deref() {
        None => Search::Within(sheet.number(place.field("within"), &object.within)),
        Some(_) if object.within.is_some() => return Err(place.fault("it has both \"link\" and \"within\"")),
        Some("keeper") => Search::Keeper,
        Some("kept") => Search::Kept,
        Some(bond) if bonds.contains(bond) => Search::Bond(bond.to_owned()),
        Some(other) => {
            return Err(place.field("link").fault(no_such("bond", other, bonds.iter().chain(&LINKS))));
        }
    };
    let presence = match (object.optional, object.absent) {
        (false, false) => Presence::Required,
        (true, false) => Presence::Optional,
        (false, true) => Presence::Absent,
        (true, true) => return Err(place.fault("it is both \"optional\" and \"absent\"")),
    };
    cast.declare(sheet, place, name, &is)?;
    let when = sheet.truth(place.field("when"), &object.when);
    Ok(Object {
        is,
        of,
        search,
        when,
        maximize: sheet.number(place.field("maximize"), &object.maximize),
        presence,
    })
}

fn outcome<'a>(
    sheet: &mut Sheet,
    mut cast: Cast<'a>,
    place: &Place,
    (text, is_minor): (&Option<String>, bool),
    written: &'a [schema::Effect],
) -> Checked<Outcome> {
    let mut effects = Vec::new();
    for (index, effect) in written.iter().enumerate() {
        effects.push(effects::compile(sheet, &mut cast, &place.field("effects").index(index), effect)?);
    }
    let text =
        text.as_ref().map(|text| sheet.template(place.field("text"), text, &cast.names)).transpose()?;
    Ok(Outcome { when: None, chance: None, text, is_minor, effects })
}
