//! A world as JSON: for a game to read, to go on from later, or written by hand as the first.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexMap;
use rado::kit::{no_such, parse_json};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::common::{Checked, Place};
use crate::definitions::{Definitions, Kind, LAST_STEP, TraitId, WIDEST};
use crate::history::{bare_world, make, settle};
use crate::scene::Moment;
use crate::world::{Grid, Id, Journey, Square, Thing, Timed, World};

/// The numbers that a file's things can have. The rest are left for those that are still to be spawned.
const NUMBERS: u32 = u32::MAX / 2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedWorld {
    #[serde(default)]
    seed: u64,
    #[serde(default)]
    step: u32,
    #[serde(default)]
    next_number: u32,
    /// The symbols of the land, row by row. A land among the things replaces the one here.
    map: Vec<String>,
    #[serde(default)]
    things: Vec<SavedThing>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedThing {
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<u32>,
    definition: String,
    #[serde(default)]
    name: String,
    at: (u16, u16),
    #[serde(default)]
    born: u32,
    #[serde(default)]
    base: IndexMap<String, Value>,
    /// The values that differ from their bases. They are worked out anew on reading.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    now: IndexMap<String, Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    timed: Vec<SavedTimed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    keeper: Option<Id>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    bonds: BTreeMap<String, Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    journey: Option<(Id, u32)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedTimed {
    on: String,
    adds: bool,
    value: Value,
    until: u32,
}

/// A number, or an aspect's value by name. A rule in a branch that is not taken gives -1, which counts as the first.
pub fn shown(definitions: &Definitions, id: TraitId, value: i64) -> Value {
    definitions.vocabulary.traits[id]
        .as_ref()
        .map_or(value.into(), |values| values[value.max(0) as usize].as_str().into())
}

/// With a line for each row of the map and for each thing.
pub fn write(definitions: &Definitions, world: &World) -> String {
    fn lines(values: impl Iterator<Item = impl Serialize>) -> String {
        Vec::from_iter(values.map(|it| serde_json::to_string(&it).expect("every key is text")))
            .join(",\n    ")
    }
    let rows = world.land.chunks(world.grid.width as usize);
    let map = lines(
        rows.map(|row| String::from_iter(row.iter().map(|it| definitions.things[it.definition].symbol))),
    );
    let things = world.sorted().into_iter().chain([&world.whole]).chain(&world.land);
    let things = lines(things.map(|thing| saved(definitions, thing)));
    let World { seed, step, next_number, .. } = world;
    format!(
        "{{\n  \"seed\": {seed},\n  \"step\": {step},\n  \"next_number\": {next_number},\n  \
         \"map\": [\n    {map}\n  ],\n  \"things\": [\n    {things}\n  ]\n}}\n"
    )
}

fn saved(definitions: &Definitions, thing: &Thing) -> SavedThing {
    let name = |id| definitions.vocabulary.trait_name(id).to_owned();
    let pair = |id, value| (name(id), shown(definitions, id, value));
    let timed = thing.timed.iter().map(|&Timed { id, adds, value, until }| SavedTimed {
        on: name(id),
        adds,
        value: shown(definitions, id, value),
        until: until as u32,
    });
    SavedThing {
        number: if let Id::Number(number) = thing.id { Some(number) } else { None },
        definition: definitions.vocabulary.definition_name(thing.definition).to_owned(),
        name: thing.name.clone(),
        at: (thing.at.x as u16, thing.at.y as u16),
        born: thing.born as u32,
        base: thing.traits.iter().map(|it| pair(it.id, it.base)).collect(),
        now: thing.traits.iter().filter(|it| it.value != it.base).map(|it| pair(it.id, it.value)).collect(),
        timed: timed.collect(),
        keeper: thing.keeper,
        bonds: thing.bonds.clone(),
        journey: thing.journey.map(|journey| (journey.to, journey.spare as u32)),
    }
}

/// The world in `text`. Names and bases that it leaves out are rolled.
pub fn read(definitions: &Definitions, file: &Path, text: &str) -> Checked<World> {
    let (saved, top): (SavedWorld, _) = (parse_json(file, text)?, Place::of(file));
    let (map, things) = (top.field("map"), top.field("things"));
    let width = saved.map.first().map_or(0, |row| row.chars().count());
    let grid = Grid { width: width as i64, height: saved.map.len() as i64 };
    let fits = (1..=WIDEST).contains(&grid.width) && (1..=WIDEST).contains(&grid.height);
    map.require(fits, format_args!("a side has from 1 to {WIDEST} squares"))?;
    let step = i64::from(saved.step);
    top.field("step").require(step <= LAST_STEP, format_args!("a history ends at step {LAST_STEP}"))?;

    let mut world = bare_world(saved.seed, step, grid);
    let whole = Thing { definition: definitions.start.world, ..Thing::default() };
    world.whole = make(definitions, &world, whole, &[]);
    for (y, row) in saved.map.iter().enumerate() {
        map.index(y).locate(add_row(definitions, &mut world, y as i64, row))?;
    }

    let numbers = saved.things.iter().filter_map(|thing| Some(thing.number?.saturating_add(1)));
    world.next_number = numbers.fold(saved.next_number.max(1), u32::max);
    things.require(world.next_number <= NUMBERS, format_args!("their numbers must stay below {NUMBERS}"))?;
    let mut ids = Vec::new();
    for (index, thing) in saved.things.into_iter().enumerate() {
        ids.push(things.index(index).locate(add(definitions, &mut world, thing))?);
    }
    for (index, id) in ids.into_iter().enumerate() {
        things.index(index).locate(check_keeper(Moment::of(definitions, &world), id))?;
    }
    settle(definitions, &mut world);
    Ok(world)
}

fn add_row(definitions: &Definitions, world: &mut World, y: i64, row: &str) -> Result<(), String> {
    let (width, own) = (world.grid.width, row.chars().count() as i64);
    if own != width {
        return Err(format!("the first row has {width} squares, and this has {own}"));
    }
    let lands = definitions.vocabulary.of_kind(Kind::Land);
    for (x, symbol) in (0..).zip(row.chars()) {
        let &definition = (lands.iter().find(|&&land| definitions.things[land].symbol == symbol))
            .ok_or_else(|| format!("no land has the symbol {symbol:?}"))?;
        let at = Square { x, y };
        let land = Thing { id: Id::Land(at), definition, at, ..Thing::default() };
        world.land.push(make(definitions, world, land, &[]));
    }
    Ok(())
}

fn add(definitions: &Definitions, world: &mut World, saved: SavedThing) -> Result<Id, String> {
    let vocabulary = &definitions.vocabulary;
    let definition = vocabulary.definition(&saved.definition)?;
    let (kind, at) =
        (vocabulary.shapes[definition].kind, Square { x: saved.at.0.into(), y: saved.at.1.into() });
    let id = match (kind, saved.number) {
        _ if !world.grid.contains(at) => return Err(format!("{at} is not on the map")),
        _ if i64::from(saved.born) > world.step => return Err("it is not born yet".into()),
        _ if saved.journey.is_some() && (!kind.travels() || saved.keeper.is_some()) => {
            return Err("only a person, or a unit with no leader, can be on a journey".into());
        }
        (Kind::World, _) => Id::World,
        (Kind::Land, _) => Id::Land(at),
        (_, Some(number)) => Id::Number(number),
        (_, None) => world.new_id(),
    };
    let value = |name: &str, value: &Value| {
        let id = vocabulary.shared_trait(&[definition], name)?;
        let number = match (&vocabulary.traits[id], value) {
            (Some(values), Value::String(text)) => {
                values.iter().position(|it| it == text).ok_or_else(|| no_such(name, text, values))? as i64
            }
            (Some(_), _) => return Err(format!("the aspect {name:?} cannot be {value}")),
            (None, _) => value.as_i64().ok_or_else(|| format!("the attribute {name:?} cannot be {value}"))?,
        };
        Ok((id, number))
    };
    let mut given = Vec::new();
    for (name, base) in &saved.base {
        let (id, base) = value(name, base)?;
        let range = vocabulary.shapes[definition].traits[&id];
        if !(range.low..=range.high).contains(&base) {
            return Err(format!(
                "{name:?} goes from {} to {}, so it cannot be {base}",
                range.low, range.high
            ));
        }
        given.push((id, base));
    }
    let mut timed = Vec::new();
    for effect in &saved.timed {
        let (id, value) = value(&effect.on, &effect.value)?;
        if effect.adds && vocabulary.traits[id].is_some() {
            return Err("an aspect is set, not added to".into());
        }
        timed.push(Timed { id, adds: effect.adds, value, until: effect.until.into() });
    }
    let SavedThing { name, keeper, bonds, .. } = saved;
    let journey = saved.journey.map(|(to, spare)| Journey { to, spare: spare.into() });
    let thing = Thing {
        id,
        definition,
        name,
        at,
        born: saved.born.into(),
        traits: Vec::new(),
        timed,
        keeper,
        bonds,
        journey,
    };
    let thing = make(definitions, world, thing, &given);
    match id {
        Id::World => world.whole = thing,
        Id::Land(at) => world.land[world.grid.index(at)] = thing,
        _ if world.things.insert(id, thing).is_some() => return Err(format!("there is another {id}")),
        _ => {}
    }
    Ok(id)
}

fn check_keeper(moment: Moment, id: Id) -> Result<(), String> {
    let thing = moment.world.get(id).expect("it has been added");
    let kind = moment.kind(thing);
    match thing.keeper.map(|keeper| moment.world.get(keeper).ok_or(keeper)) {
        None if kind == Kind::Structure => Err("a structure needs a site as its keeper".into()),
        Some(Err(keeper)) => Err(format!("there is no {keeper} to be its keeper")),
        Some(Ok(keeper)) if !moment.kind(keeper).can_keep(kind) => {
            Err(format!("the kind {:?} cannot keep the kind {:?}", moment.kind(keeper).name(), kind.name()))
        }
        _ => Ok(()),
    }
}
