//! How two logics differ, in words.

use indexmap::IndexMap;
use rado::Span;
use rado::diff::{Change, Subject};
use rado::query::{Compared, Reply, Value};
use rado::world::World;

use super::page::{Page, joined};

pub fn compared(page: &mut Page, reply: &Reply, compared: &Compared) {
    let difference = &compared.difference;
    let scope = if reply.logic().settings().is_empty() { "" } else { " under these settings" };
    if difference.is_equivalent() {
        let proof = "every inventory gets the same locations, events and goal in both";
        return page.paragraph(format_args!("Equivalent{scope}: {proof}."));
    }
    changes(
        page,
        "Easier. These inventories are enough now, and were not before",
        compared.new_world(),
        &difference.easier,
    );
    changes(
        page,
        "Harder. These inventories were enough before, and are not now",
        reply.world(),
        &difference.harder,
    );
    let why = difference.unknown.as_ref().map(ToString::to_string).unwrap_or_default();
    let lists = [
        ("Added".to_owned(), &difference.added),
        ("Removed".to_owned(), &difference.removed),
        (format!("Unknown whether easier, as {why}"), &difference.maybe_easier),
        (format!("Unknown whether harder, as {why}"), &difference.maybe_harder),
    ];
    for (title, subjects) in lists {
        page.table(format_args!("{title}:"), subjects.iter().map(|subject| (name(subject), String::new())));
    }
    if difference.same > 0 {
        page.paragraph(format_args!("Everything else is proved to be the same{scope}."));
    }
}

/// Changes that come through the same statements share a table.
fn changes(page: &mut Page, title: &str, world: &World, changes: &[Change]) {
    let mut groups = IndexMap::<&[Span], Vec<&Change>>::new();
    changes.iter().for_each(|change| groups.entry(&change.through).or_default().push(change));
    groups.sort_by_key(|through, _| !through.is_empty());
    if !groups.is_empty() {
        page.paragraph(format_args!("{title}:"));
    }
    for (through, changes) in groups {
        through.iter().for_each(|&span| page.quote(world, span));
        let rows: Vec<_> =
            changes.iter().map(|change| (name(&change.subject), inventory(world, change))).collect();
        page.rows(&rows, "    ");
    }
}

fn name(subject: &Subject) -> String {
    match subject {
        Subject::Location(path) => path.to_string(),
        Subject::Event(path) => format!("{path} (event)"),
        Subject::Goal => "the goal".to_owned(),
    }
}

fn inventory(world: &World, Change { have, layout, .. }: &Change) -> String {
    let copies = have
        .iter()
        .map(|(item, count)| if *count == 1 { item.to_string() } else { format!("{item} x{count}") });
    let have = if have.is_empty() { "nothing".to_owned() } else { joined(copies, ", ") };
    let randoms = world.randoms().iter().zip(&layout.randoms);
    let mut given: Vec<String> = randoms
        .filter_map(|(random, &value)| {
            Some(format!("{} = {}", random.head.path, Value::of(value?, &random.domain, world)))
        })
        .collect();
    given.extend((!world.shuffles().is_empty()).then(|| "the shuffles are as --json shows".to_owned()));
    if given.is_empty() { have } else { format!("{have} (if {})", joined(given, ", ")) }
}
