//! What a logic declares, in words.

use rado::lint::Report;
use rado::query::{Reply, Value};
use rado::world::{Domain, Head, ItemKind, NodeId, World};

use super::page::{Page, Row, counted, display_name, joined};

pub fn checked(world: &World, report: &Report) -> String {
    let (warnings, open) = (report.warnings.len(), report.undecided.len());
    let open = if open == 0 { String::new() } else { format!(", {} undecided", counted(open, "check")) };
    let warnings = if warnings == 0 { String::new() } else { format!(", {}", counted(warnings, "warning")) };
    let pool = world.items().iter().map(|item| item.pool as usize).sum();
    format!(
        "No errors{warnings}{open}: {} to place in {}.",
        counted(pool, "item"),
        counted(world.open_spots().count(), "open location")
    )
}

pub fn list(page: &mut Page, reply: &Reply) {
    let world = reply.world();
    for (title, is_trick) in [("Settings", false), ("Tricks", true)] {
        let settings = reply.settings().filter(|(setting, _)| setting.is_trick == is_trick);
        page.table(
            title,
            settings.map(|(setting, value)| {
                row(&setting.head, format!("= {value} ({})", values(&setting.domain, world)))
            }),
        );
    }
    page.table("Presets", reply.logic().presets().iter().map(|preset| row(&preset.head, "")));
    let items = world.items().iter().filter_map(|item| {
        let facts = [
            (item.kind == ItemKind::Consumable).then(|| "consumable".to_owned()),
            (item.kind == ItemKind::Filler).then(|| "filler".to_owned()),
            (item.pool > 0).then(|| format!("{} in the pool", item.pool)),
            (item.starting > 0).then(|| format!("{} at the start", item.starting)),
        ];
        (item.kind != ItemKind::Event).then(|| row(&item.head, joined(facts.iter().flatten(), ", ")))
    });
    page.table("Items", items);
    let locations = world.spots().iter().filter(|spot| !spot.is_event).map(|spot| {
        row(
            &spot.head,
            spot.fixed.map(|item| format!("holds {}", world.items()[item].head.path)).unwrap_or_default(),
        )
    });
    page.table("Locations", locations);
    page.table("Events", world.spots().iter().filter(|spot| spot.is_event).map(|spot| row(&spot.head, "")));
    page.table(
        "Nodes",
        world.nodes().iter().filter(|node| !node.head.path.is_empty()).map(|node| row(&node.head, "")),
    );
    page.table("Locks", world.locks().iter().filter_map(|lock| Some(row(lock.head.as_ref()?, ""))));
    page.table(
        "Randoms",
        world.randoms().iter().map(|random| row(&random.head, values(&random.domain, world))),
    );
    let ends = |ends: &[Vec<NodeId>]| joined(ends.iter().map(|end| &world.nodes()[end[0]].head.path), ", ");
    let shuffles = world.shuffles().iter().map(|shuffle| {
        let right = if shuffle.freely { "each other".to_owned() } else { ends(&shuffle.right) };
        row(&shuffle.head, format!("joins {} to {right}", ends(&shuffle.left)))
    });
    page.table("Shuffles", shuffles);
}

/// The path, and beside it the display name, the tags and `facts`.
fn row(head: &Head, facts: impl Into<String>) -> Row {
    let name = display_name(head).map(|name| format!("\"{name}\""));
    let parts = name.into_iter().chain(head.tags.iter().map(|tag| format!("#{tag}"))).chain([facts.into()]);
    (head.path.to_string(), joined(parts, "  "))
}

fn values(domain: &Domain, world: &World) -> String {
    match domain {
        Domain::Number(range) => format!("{} to {}", range.low, range.high),
        _ => joined((0..=domain.range().high).map(|number| Value::of(number, domain, world)), ", "),
    }
}
