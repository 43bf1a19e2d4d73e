//! Why a floor cannot be furnished, in terms of its rooms and cells.

use std::collections::BTreeSet;
use std::fmt::Display;

use indexmap::IndexSet;
use petgraph::unionfind::UnionFind;
use rado::Options;

use crate::common::{Failure, printable};
use crate::grid::Point;
use crate::logic;
use crate::passages::{End, Part, Passages, RoomPassages, leads_on};
use crate::plan::{Plan, Room, Square};

/// The most entries that a list spells out.
const LONGEST_LIST: usize = 8;

/// Fails if some room has no interior of its type and size.
pub fn check_fits(plan: &Plan) -> Result<(), Failure> {
    let unfit = plan.rooms.iter().filter(|room| room.fits.is_empty()).map(|room| {
        let sizes = plan.library.sizes(&room.room_type);
        let offered = if sizes.is_empty() { "none".into() } else { list(sizes, "and") };
        format!("\n  {}: of that type, the library has {offered}", title(room))
    });
    match unfit.collect::<String>() {
        lines if lines.is_empty() => Ok(()),
        lines => Err(Failure::No(format!("No interior fits these rooms, however it is turned:{lines}"))),
    }
}

/// The reason, once Rado has proved that no choice of interiors leads to the goal.
pub fn explain(plan: &Plan, passages: &Passages, options: &Options) -> Failure {
    let case = Case { plan, passages };
    let reason = case.missing_end().unwrap_or_else(|| match logic::blockers(plan, passages, options) {
        Ok(blockers) if blockers.is_empty() => case.walled_off(),
        Ok(blockers) => case.blocked_by(&blockers),
        Err(failure) => format!("The rooms at fault were not found ({failure})."),
    });
    Failure::No(format!("No choice of interiors lets the player reach the {}.\n{reason}", plan.goal_name()))
}

struct Case<'a> {
    plan: &'a Plan<'a>,
    passages: &'a Passages,
}

impl Case<'_> {
    /// The names of the rooms that, when cleared, have a part with such an end.
    fn rooms_touching(&self, is_wanted: impl Fn(End) -> bool) -> Vec<String> {
        let rooms = self.plan.rooms.iter().zip(&self.passages.rooms);
        let touching = rooms.filter(|(_, own)| own.cleared.iter().flatten().any(|&end| is_wanted(end)));
        touching.map(|(room, _)| format!("{:?}", room.name)).collect()
    }

    /// The rooms that can hold a goal, and the cells outside rooms that do.
    fn goal_places(&self) -> IndexSet<String> {
        let plan = self.plan;
        let can_be_goal = |&point: &Point| plan.possible_cells(point).any(|cell| plan.is_goal(cell));
        let places =
            plan.squares.size().points().filter(can_be_goal).map(|point| match plan.squares[point] {
                Square::Inside { room, .. } => format!("in {:?}", plan.rooms[room].name),
                Square::Void | Square::Outside(_) => format!("at {point}"),
            });
        places.collect()
    }

    fn missing_end(&self) -> Option<String> {
        let plan = self.plan;
        let spawn_rooms: Vec<_> = plan.rooms.iter().filter(|room| room.allows_spawn).map(title).collect();
        if spawn_rooms.is_empty() {
            Some(format!(
                "There is no spawn point: no room has a type in spawnRoomTypes, {:?}.",
                plan.spawn_room_types
            ))
        } else if self.rooms_touching(|end| end == End::Spawn).is_empty() {
            Some(format!(
                "There is no spawn point: entities fill every cell of {}.",
                list(spawn_rooms, "and")
            ))
        } else if self.goal_places().is_empty() {
            Some("There is none in floorGrid, and none left showing in any interior that fits a room.".into())
        } else {
            None
        }
    }

    /// Tells which ends the player could get to, if the blockers had all their fits at once and the other rooms
    /// were cleared.
    fn hoped_reach(&self, blockers: &[usize]) -> impl Fn(End) -> bool {
        let number = |end| match end {
            End::Spawn => 0,
            End::Goal => 1,
            End::Opening(index) => 2 + index,
        };
        let mut joined = UnionFind::<usize>::new(2 + self.passages.openings.len());
        for (room, own) in self.passages.rooms.iter().enumerate() {
            let parts: Vec<&Part> = if blockers.contains(&room) {
                own.parts.keys().collect()
            } else {
                own.cleared.iter().collect()
            };
            for (&a, &b) in parts.into_iter().flat_map(|part| part.iter().zip(part.iter().skip(1))) {
                joined.union(number(a), number(b));
            }
        }
        move |end| joined.equiv(number(End::Spawn), number(end))
    }

    fn walled_off(&self) -> String {
        format!(
            "Walls and floorGrid shut the way, even with no furniture.\n  The player can get into {}.\n  \
             The {} can only be {}.",
            list(self.rooms_touching(self.hoped_reach(&[])), "and"),
            self.plan.goal_name(),
            list(self.goal_places(), "or"),
        )
    }

    fn blocked_by(&self, blockers: &[usize]) -> String {
        let is_reached = self.hoped_reach(blockers);
        let mut text = match blockers {
            [_] => "This room is in the way:".to_owned(),
            _ => "These rooms are in the way together, even if all others are cleared:".to_owned(),
        };
        for &index in blockers {
            let (room, own) = (&self.plan.rooms[index], &self.passages.rooms[index]);
            let names: IndexSet<_> = room.fits.iter().map(|fit| &fit.name).collect();
            text += &format!("\n  {}, with {}", title(room), list(names, "or"));
            if is_reached(End::Goal) {
                text += &self.dilemma(room, own);
                continue;
            }
            let entered = own.cleared.iter().filter(|part| part.iter().any(|&end| is_reached(end)));
            let (near, far): (BTreeSet<End>, _) = entered.flatten().partition(|&&end| is_reached(end));
            let (near, far) = (self.ends(&near, own, "or"), self.ends(&far, own, "or"));
            text += &format!("\n    never has a way from {near} to {far}");
        }
        text
    }

    /// Each stretch of some way is open under one fit or another, but no fit opens all that it needs.
    fn dilemma(&self, room: &Room, own: &RoomPassages) -> String {
        let ways = own.parts.iter().filter(|(part, _)| leads_on(part)).map(|(part, fits)| {
            let fits = list(fits.iter().map(|&fit| &room.fits[fit]), "or");
            format!("\n      {}, with {fits}", self.ends(part, own, "and"))
        });
        format!(
            "\n    has no one interior that opens all the ways needed. It can join:{}",
            ways.collect::<String>()
        )
    }

    fn ends(&self, ends: &BTreeSet<End>, room: &RoomPassages, joint: &str) -> String {
        let name = |end: &End| match end {
            End::Spawn => "a spawn point".to_owned(),
            End::Goal => format!("the {}", self.plan.goal_name()),
            End::Opening(_) => format!("the opening at {}", room.exits[end]),
        };
        list(ends.iter().map(name), joint)
    }
}

fn title(room: &Room) -> String {
    format!("{:?} ({}, {})", room.name, room.room_type, room.bounds.size)
}

/// `a, b and c`, with `joint` as the last link.
fn list(entries: impl IntoIterator<Item = impl Display>, joint: &str) -> String {
    let mut entries: Vec<_> = entries.into_iter().map(|entry| printable(&entry.to_string())).collect();
    if entries.len() > LONGEST_LIST {
        let more = entries.drain(LONGEST_LIST - 1..).count();
        entries.push(format!("{more} more"));
    }
    match entries.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} {joint} {last}", others.join(", ")),
        _ => entries.concat(),
    }
}
