//! A world in words: its news, its map, and one thing in full.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::definitions::Kind;
use crate::saved::shown;
use crate::scene::Moment;
use crate::world::{Entry, Id, Thing};

/// `Step 9`, and the date if the definitions keep a calendar.
fn heading(moment: Moment) -> String {
    let date = moment.date().map(|date| format!(": {date}"));
    format!("Step {}{}", moment.step, date.unwrap_or_default())
}

/// A line for each event of this step that has a text and is `wanted`.
pub fn news(moment: Moment, wanted: impl Fn(&Entry) -> bool) -> String {
    let date = moment.date().map(|date| format!("{date:<10}  ")).unwrap_or_default();
    let texts =
        moment.world.news.iter().filter(|entry| wanted(entry)).filter_map(|entry| entry.text.as_ref());
    texts.map(|text| format!("{:>4}  {date}{text}\n", moment.step)).collect()
}

/// `Ashford (town, #12)`.
fn label(moment: Moment, thing: &Thing) -> String {
    format!(
        "{} ({}, {})",
        thing.name,
        moment.definitions.vocabulary.definition_name(thing.definition),
        thing.id
    )
}

/// The grid, a key to its symbols, and what stands where.
pub fn map(moment: Moment) -> String {
    let Moment { definitions, world, .. } = moment;
    let mut things = world.sorted();
    things.sort_by_key(|thing| (thing.at.y, thing.at.x, moment.kind(thing)));
    let squares = Vec::from_iter(things.chunk_by(|a, b| a.at == b.at));
    let mut uppermost = Vec::from_iter(world.land.iter().map(|land| land.definition));
    squares.iter().for_each(|here| uppermost[world.grid.index(here[0].at)] = here[0].definition);

    let ruler = String::from_iter((0..world.grid.width).step_by(10).map(|x| format!("{x:<10}")));
    let mut lines = vec![heading(moment), String::new(), format!("     {}", ruler.trim_end())];
    for (y, row) in uppermost.chunks(world.grid.width as usize).enumerate() {
        lines.push(format!(
            "{y:>4} {}",
            String::from_iter(row.iter().map(|&it| definitions.things[it].symbol))
        ));
    }
    let key = BTreeMap::from_iter(uppermost.iter().map(|&it| {
        let vocabulary = &definitions.vocabulary;
        ((vocabulary.shapes[it].kind, it), vocabulary.definition_name(it))
    }));
    let key = Vec::from_iter(
        key.iter().map(|(&(_, it), name)| format!("{} {name}", definitions.things[it].symbol)),
    );
    lines.push(String::new());
    lines.extend(key.chunks(8).map(|line| format!("     {}", line.join("   "))));
    lines.push(String::new());
    for here in squares {
        let others = here[1..].iter().filter(|thing| moment.kind(thing) != Kind::Structure);
        let names = Vec::from_iter(others.map(|thing| &*thing.name)).join(", ");
        let with = if names.is_empty() { names } else { format!(": {names}") };
        lines.push(format!("{:>9}  {}{with}", here[0].at.to_string(), label(moment, here[0])));
    }
    lines.join("\n").trim_end().to_owned() + "\n"
}

/// All that there is to know of a thing, which may have been destroyed.
pub fn thing(moment: Moment, thing: &Thing) -> String {
    let Moment { definitions, world, .. } = moment;
    let named =
        |id: Id| world.get(id).map_or_else(|| format!("{id}, which is no more"), |it| label(moment, it));
    let value = |id, value| match shown(definitions, id, value) {
        Value::String(text) => text,
        number => number.to_string(),
    };
    let fate = if world.get(thing.id).is_some() { "at" } else { "destroyed at" };
    let mut lines = vec![format!("{}, from step {}, {fate} {}", label(moment, thing), thing.born, thing.at)];
    let mut row = |name: &str, text: String| lines.push(format!("  {name:<12} {text}"));
    for it in &thing.traits {
        let mut text = value(it.id, it.value);
        if it.base != it.value {
            text += &format!(", from a base of {}", value(it.id, it.base));
        }
        for timed in thing.timed.iter().filter(|timed| timed.id == it.id) {
            let change = if timed.adds { format!("{:+}", timed.value) } else { value(it.id, timed.value) };
            text += &format!(", {change} until step {}", timed.until);
        }
        row(definitions.vocabulary.trait_name(it.id), text);
    }
    thing.keeper.into_iter().for_each(|keeper| row("kept by", named(keeper)));
    thing.journey.into_iter().for_each(|journey| row("going to", named(journey.to)));
    thing.bonds.iter().for_each(|(bond, &other)| row(bond, named(other)));
    world
        .sorted()
        .into_iter()
        .filter(|it| it.keeper == Some(thing.id))
        .for_each(|it| row("keeps", label(moment, it)));
    lines.join("\n") + "\n"
}
