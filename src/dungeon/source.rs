//! A plan as a logic.
//!
//! Each room is one node with a `Chest`, so that `reach` shows every room. A minigame is an event, which opens
//! its way for good and is not asked for on the way back.

use rado::kit::{Writer, head, needs_all};

use super::map::WayKind;
use super::plan::{Challenge, Minigame, Name, Plan, PlannedRoom, PlannedWay};

pub fn write(plan: &Plan) -> String {
    let mut out = Writer::default();
    let finds =
        || plan.rooms.iter().flat_map(|room| room.finds.iter().map(move |find| (&room.name.id, find)));
    let potions = finds().filter(|(_, find)| find.item == "Potion").count();
    let has_health =
        potions > 0 || plan.rooms.iter().flat_map(|room| &room.ways).any(|way| way.kind == WayKind::Fight);

    out.comment(&format!("A dungeon from seed {}: {}.", plan.seed, plan.budget));
    out.gap();
    out.line("setting shuffled \"Leave the keys and potions to be placed\": bool = false");
    out.gap();
    for Name { id, name } in &plan.keys {
        out.line(format_args!("item {} #key", head(id, name)));
    }
    if potions > 0 {
        out.line(format_args!("item Potion * {potions} {{ refill Health }}"));
        out.line(format_args!(
            "resource Health: 1 to {} + {} * Potion",
            plan.health.base, plan.health.potion
        ));
    } else if has_health {
        out.line(format_args!("resource Health: 1 to {}", plan.health.base));
    }
    out.line("filler Coins");
    for room in &plan.rooms {
        out.gap();
        write_room(&mut out, room, has_health && room.name.id == plan.start);
    }
    out.gap();
    out.block("if not shuffled", |out| {
        finds().for_each(|(room, find)| {
            out.line(format_args!("place {} at {room}.{}", find.item, find.location))
        });
    });
    out.gap();
    out.line(format_args!("start at {}", plan.start));
    out.line(format_args!("goal visited({})", plan.goal));
    out.line("require reachable everything");
    out.line("require no softlock");
    out.finish()
}

fn write_room(out: &mut Writer, room: &PlannedRoom, can_rest: bool) {
    out.block(format_args!("node {}", head(&room.name.id, &room.name.name)), |out| {
        out.line("location Chest");
        room.finds.iter().for_each(|find| out.line(format_args!("location {}", find.location)));
        if can_rest {
            out.line("action Rest { refill Health }");
        }
        room.ways.iter().for_each(|way| write_way(out, &room.name.id, way));
    });
}

fn write_way(out: &mut Writer, from: &str, PlannedWay { to, kind, key, minigame }: &PlannedWay) {
    let needs = |more: Option<&String>| needs_all(key.iter().chain(more));
    if let Some(minigame) = minigame {
        write_minigame(out, minigame);
        out.line(format_args!("link -> {to}{}", needs(Some(&minigame.event))));
        out.line(format_args!("link {to} -> {from}{}", needs(None)));
    } else {
        let known = (*kind == WayKind::Shortcut).then(|| format!("visited({to})"));
        out.line(format_args!("link {} {to}{}", kind.arrow(), needs(known.as_ref())));
    }
}

fn write_minigame(out: &mut Writer, Minigame { event, challenge }: &Minigame) {
    match challenge {
        Challenge::Monster(monster) => {
            out.line(format_args!("event {event} #fight needs spend(Health, {})", monster.damage));
        }
        Challenge::Riddle { riddle, mistakes } => {
            out.comment(&format!("Riddle: {}", riddle.question));
            out.line(format_args!("event {event} #riddle"));
            mistakes.iter().for_each(|mistake| out.line(format_args!("action {mistake}")));
        }
    }
}
