//! Thing definitions, with all that they inherit.

use indexmap::IndexMap;
use rado::Wanted;

use super::schema::{Source, Thing};
use super::sheet::{Language, Sheet};
use super::{Compiled, Written};
use crate::common::{Checked, Place};
use crate::definitions::{
    DefinitionId, Input, Kind, Part, Piece, SUBJECT, ThingDefinition, TraitDefinition, Vocabulary,
};

/// A definition and those that it inherits from, the remotest first.
struct Lineage<'a>(Vec<&'a (Place, Thing)>);

impl<'a> Lineage<'a> {
    /// The nearest definition's value of a field, and where that is written.
    fn nearest<T>(&self, field: &str, get: impl Fn(&'a Thing) -> Option<T>) -> Option<(Place, T)> {
        self.0.iter().rev().find_map(|(place, thing)| Some((place.field(field), get(thing)?)))
    }

    fn value<T>(&self, get: impl Fn(&'a Thing) -> Option<T>) -> Option<T> {
        self.0.iter().rev().find_map(|(_, thing)| get(thing))
    }
}

pub(super) fn compile(language: &Language, written: &Written, id: DefinitionId) -> Compiled<ThingDefinition> {
    let vocabulary = language.vocabulary;
    let shape = &vocabulary.shapes[id];
    let lineage = Lineage(shape.lineage.iter().map(|&ancestor| &written.things[ancestor]).collect());
    check_fields(&written.things[id], shape.kind)?;

    let mut sheet = Sheet::new(language);
    if shape.kind != Kind::World {
        sheet.declare_world();
    }
    sheet.declare_position("subject", SUBJECT);
    sheet.declare_circumstances("subject", SUBJECT, &[id]);
    let mut traits = Vec::new();
    for (&id, &range) in &shape.traits {
        let name = vocabulary.trait_name(id);
        let mut definition = TraitDefinition { id, range, base: None, dynamic: None };
        if let Some((place, source)) = lineage.nearest("aspects", |thing| thing.aspects.get(name)) {
            definition.base = Some(sheet.value(place.field(name), source, id));
        } else if let Some((place, attribute)) = lineage.nearest("attributes", |it| it.attributes.get(name)) {
            definition.base = sheet.number(place.field(name).field("base"), &attribute.base);
            definition.dynamic = sheet.number(place.field(name).field("dynamic"), &attribute.dynamic);
        }
        traits.push(definition);
        sheet.declare_trait("subject", (id, range), Input::Of(SUBJECT, Part::Trait(id)));
    }

    let mut number = |field, get: fn(&Thing) -> Option<&Source>| {
        lineage.nearest(field, get).map(|(place, source)| sheet.formula(place, &source.0, Wanted::Number))
    };
    let speeds =
        [number("speed", |it| it.speed.as_ref()), number("water_speed", |it| it.water_speed.as_ref())];
    let (power, danger) =
        (number("power", |it| it.power.as_ref()), number("danger", |it| it.danger.as_ref()));
    let mut template = |field, get: fn(&Thing) -> Option<&String>| {
        lineage.nearest(field, get).map(|(place, text)| sheet.template(place, text, &[])).transpose()
    };
    let (name, date) = (template("name", |it| it.name.as_ref())?, template("date", |it| it.date.as_ref())?);
    let mut confers = IndexMap::new();
    for (place, thing) in &lineage.0 {
        for (name, source) in &thing.confers {
            let place = place.field("confers").field(name);
            let id = place.locate(attribute(vocabulary, name))?;
            confers.insert(id, sheet.value(place, source, id));
        }
    }
    let own_name = vocabulary.definition_name(id);
    Ok(ThingDefinition {
        formulas: sheet.finish()?,
        name: name.unwrap_or_else(|| vec![Piece::Plain(own_name.to_owned())]),
        symbol: lineage.value(|it| it.symbol).or(own_name.chars().next()).unwrap_or('?'),
        max_events: lineage.value(|it| it.max_events).unwrap_or(1),
        traits,
        speeds,
        cost: lineage.value(|it| it.cost).map_or(1, |cost| cost.get().into()),
        is_water: lineage.value(|it| it.water).unwrap_or(false),
        passage: lineage.value(|it| it.passage.clone()),
        confers: confers.into_iter().collect(),
        power,
        danger,
        date,
        events: Vec::new(),
    })
}

fn attribute(vocabulary: &Vocabulary, name: &str) -> Result<usize, String> {
    let id = vocabulary.shared_trait(&[], name)?;
    if vocabulary.traits[id].is_none() { Ok(id) } else { Err(format!("{name:?} is an aspect, not a number")) }
}

/// Refuses the fields that would mean nothing for this kind.
fn check_fields((place, thing): &(Place, Thing), kind: Kind) -> Checked<()> {
    let fields = [
        ("speed", thing.speed.is_some(), kind.travels()),
        ("water_speed", thing.water_speed.is_some(), kind.travels()),
        ("cost", thing.cost.is_some(), kind == Kind::Land),
        ("water", thing.water.is_some(), kind == Kind::Land),
        ("passage", thing.passage.is_some(), kind == Kind::Land),
        ("confers", !thing.confers.is_empty(), kind == Kind::Artifact),
        ("power", thing.power.is_some(), kind == Kind::Artifact),
        ("danger", thing.danger.is_some(), !kind.is_ground()),
        ("date", thing.date.is_some(), kind == Kind::World),
    ];
    fields.into_iter().try_for_each(|(field, is_given, fits)| {
        place.field(field).require(fits || !is_given, format_args!("the kind {:?} has none", kind.name()))
    })
}
