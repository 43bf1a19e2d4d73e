//! A level as text for a terminal: the map, its key, and the rooms.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use clap::builder::styling::{Ansi256Color, AnsiColor, Style};

use crate::common::printable;
use crate::grid::{Grid, Point};
use crate::level::Level;
use crate::objects::{Glyph, Objects};
use crate::plan::Room;

/// The columns that the key fills.
const KEY_WIDTH: usize = 80;

/// Cells from one number on the top ruler to the next.
const RULER_STEP: usize = 5;

/// How one cell is drawn.
#[derive(Clone, Copy, PartialEq)]
struct Stamp(Glyph, Style);

const VOID: Stamp = Stamp(Glyph([' ', ' ']), Style::new());
const SPAWN: Stamp = Stamp(Glyph(['@', '@']), AnsiColor::BrightGreen.on_default().bold().invert());
const GOAL: Stamp = Stamp(Glyph(['$', '$']), AnsiColor::BrightYellow.on_default().bold().invert());
const ROUTE: Stamp = Stamp(Glyph(['*', ' ']), AnsiColor::BrightGreen.on_default().bold());

impl Stamp {
    fn coloured(glyph: Glyph, colour: Option<u8>) -> Self {
        Self(glyph, Style::new().fg_color(colour.map(|colour| Ansi256Color(colour).into())))
    }

    fn tile(objects: &Objects, tile: usize) -> Self {
        Self::coloured(objects.tiles[tile].glyph, objects.tiles[tile].colour)
    }

    fn entity(objects: &Objects, entity: usize) -> Self {
        Self::coloured(objects.entities[entity].glyph, objects.entities[entity].colour)
    }
}

impl Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self(Glyph([left, right]), style) = self;
        write!(f, "{style}{left}{right}{style:#}")
    }
}

pub fn draw(level: &Level) -> String {
    let summary = format!(
        "Seed {}: from the spawn at {}, the {} at {} is {} steps away.\n",
        level.seed,
        level.spawn(),
        printable(level.plan.goal_name()),
        level.goal(),
        level.route.len() - 1
    );
    [map(level), key(level), rooms(level), summary].join("\n")
}

fn map(level: &Level) -> String {
    let (objects, size) = (level.plan.objects(), level.cells.size());
    let mut stamps = Grid::from_fn(size, |point| {
        let cell = level.cells[point].unwrap_or_default();
        let entity = cell.entity.map(|entity| Stamp::entity(objects, entity));
        entity.or(cell.tile.map(|tile| Stamp::tile(objects, tile))).unwrap_or(VOID)
    });
    level.route.iter().for_each(|&point| stamps[point] = ROUTE);
    level.plan.rooms.iter().for_each(|room| label(level, room, &mut stamps));
    (stamps[level.spawn()], stamps[level.goal()]) = (SPAWN, GOAL);

    let margin = (size.height - 1).to_string().len();
    let ruler = (0..size.width).step_by(RULER_STEP).map(|column| format!("{column:<0$}", 2 * RULER_STEP));
    let mut text = format!("{:margin$} {}\n", "", ruler.collect::<String>().trim_end());
    for (number, row) in stamps.rows().enumerate() {
        text +=
            format!("{number:margin$} {}", row.iter().map(Stamp::to_string).collect::<String>()).trim_end();
        text.push('\n');
    }
    text
}

/// Writes the room's name where it hides no furniture: on the wall along its top, or else amid bare floor.
fn label(level: &Level, room: &Room, stamps: &mut Grid<Stamp>) {
    let mut letters: Vec<char> = printable(&room.name).chars().collect();
    let needed = letters.len().div_ceil(2);
    let stretches = |row, entity| {
        let points: Vec<Point> = room.bounds.columns().map(|column| Point { row, column }).collect();
        let is_free = |point: Point| level.has(point, |cell| cell.entity == entity) && stamps[point] != ROUTE;
        points.split(|&point| !is_free(point)).map(<[Point]>::to_vec).collect::<Vec<_>>()
    };
    let (top, bottom) = (room.bounds.top_left.row, room.bounds.offset().row);
    let walls = [top, top.saturating_sub(1)].map(|row| stretches(row, Some(level.plan.wall))).concat();
    let floors = (top..=bottom).flat_map(|row| stretches(row, None));
    let on_wall = walls.iter().find(|stretch| stretch.len() >= needed).cloned();
    let stretch = on_wall.or_else(|| floors.chain(walls).max_by_key(Vec::len)).unwrap_or_default();
    if (1..needed).contains(&stretch.len()) {
        letters[2 * stretch.len() - 1] = '…';
    }
    for (&point, pair) in stretch[stretch.len().saturating_sub(needed) / 2..].iter().zip(letters.chunks(2)) {
        stamps[point] = Stamp(Glyph([pair[0], *pair.get(1).unwrap_or(&' ')]), Style::new().invert());
    }
}

/// What each stamp on the map stands for.
fn key(level: &Level) -> String {
    let objects = level.plan.objects();
    let cells = || level.cells.rows().flatten().flatten();
    let entities: BTreeSet<usize> = cells().filter_map(|cell| cell.entity).collect();
    let tiles: BTreeSet<usize> =
        cells().filter(|cell| cell.entity.is_none()).filter_map(|cell| cell.tile).collect();
    let entries: Vec<(Stamp, &str)> = [(SPAWN, "spawn"), (GOAL, "goal"), (ROUTE, "route")]
        .into_iter()
        .chain(
            entities.into_iter().map(|entity| (Stamp::entity(objects, entity), objects.entity_name(entity))),
        )
        .chain(tiles.into_iter().map(|tile| (Stamp::tile(objects, tile), objects.tile_name(tile))))
        .filter(|(stamp, _)| stamp.0 != VOID.0)
        .collect();
    let longest = entries.iter().map(|(_, name)| name.chars().count()).max().unwrap_or(0);
    let entries: Vec<_> =
        entries.iter().map(|(stamp, name)| format!("{stamp} {}", padded(name, longest))).collect();
    let lines = entries.chunks((KEY_WIDTH / (longest + "@@   ".len())).max(1));
    lines.map(|line| line.join("  ").trim_end().to_owned() + "\n").collect()
}

fn rooms(level: &Level) -> String {
    let rows = level.rooms().map(|(room, fit)| {
        let bounds = room.bounds;
        [
            room.name.clone(),
            room.room_type.clone(),
            bounds.offset().to_string(),
            bounds.size.to_string(),
            fit.to_string(),
        ]
    });
    let heading = ["Room", "Type", "Offset", "Size", "Interior"].map(String::from);
    let rows: Vec<[String; 5]> = std::iter::once(heading).chain(rows).collect();
    let widths: [usize; 5] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; 5]| {
        let fields: Vec<_> = row.iter().zip(widths).map(|(field, width)| padded(field, width)).collect();
        fields.join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

fn padded(name: &str, width: usize) -> String {
    printable(name) + &" ".repeat(width - name.chars().count())
}
