//! The definition of the first world.

use rado::Wanted;

use super::sheet::{Language, Sheet};
use super::{Compiled, schema};
use crate::common::Place;
use crate::definitions::{Kind, SUBJECT, Scatter, Start};

pub(super) fn compile(language: &Language, place: &Place, start: &schema::Start) -> Compiled<Start> {
    let vocabulary = language.vocabulary;
    let definition = |place: &Place, name: &str, kinds: &[Kind]| {
        let id = place.locate(vocabulary.definition(name))?;
        let kind = vocabulary.shapes[id].kind;
        let misplaced = format_args!("{name:?} is of the kind {:?}, which cannot stand here", kind.name());
        place.require(kinds.contains(&kind), misplaced).map(|()| id)
    };
    let world = definition(&place.field("world"), &start.world, &[Kind::World])?;

    // Each group of expressions can read more than the last.
    let mut sheet = Sheet::new(language);
    sheet.declare_world();
    let mut things = Vec::new();
    for (name, scatter) in &start.things {
        let place = place.field("things").field(name);
        let definition = definition(&place, name, &[Kind::Site, Kind::Person, Kind::Unit, Kind::Artifact])?;
        let count = sheet.formula(place.field("count"), &scatter.count.0, Wanted::Number);
        things.push(Scatter { definition, count, fits: None });
    }

    sheet.declare_position("square", SUBJECT);
    let is_total = start.land.last().is_some_and(|(_, condition)| condition.0.trim() == "true");
    place
        .field("land")
        .require(is_total, "the last condition must be true, so that every square is something")?;
    let mut land = Vec::new();
    for (name, condition) in &start.land {
        let place = place.field("land").field(name);
        land.push((
            definition(&place, name, &[Kind::Land])?,
            sheet.formula(place, &condition.0, Wanted::Truth),
        ));
    }

    let lands = vocabulary.of_kind(Kind::Land);
    sheet.declare_circumstances("square", SUBJECT, &lands);
    sheet.declare_shared_traits("square", SUBJECT, &lands);
    for (thing, (name, scatter)) in things.iter_mut().zip(&start.things) {
        thing.fits = sheet.truth(place.field("things").field(name).field("where"), &scatter.r#where);
    }
    Ok(Start { formulas: sheet.finish()?, world, land, things })
}
