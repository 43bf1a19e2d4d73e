//! What fills a room: an interior from a file, or a generated hallway.

use std::fmt::{self, Display};

use serde::Deserialize;

use crate::common::{Checked, Place};
use crate::grid::{Grid, Point, Size};
use crate::objects::{Cell, Names, Objects};

/// The room type whose interior is generated.
pub const HALLWAY: &str = "hallway";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct InteriorFile {
    #[serde(default)]
    tile_map: Names,
    #[serde(default)]
    entity_map: Names,
    tile_grid: Option<Vec<String>>,
    entity_grid: Vec<String>,
}

impl InteriorFile {
    pub fn cells(&self, objects: &Objects, place: &Place) -> Checked<Grid<Cell>> {
        let legend = objects.legend(&self.tile_map, &self.entity_map, place)?;
        let entities = even_grid(&self.entity_grid, &place.field("entityGrid"))?;
        let (size, place) = (entities.size(), place.field("tileGrid"));
        let tiles = self.tile_grid.as_ref().map(|rows| even_grid(rows, &place)).transpose()?;
        match tiles {
            Some(tiles) if tiles.size() != size => {
                Err(place.fault(format_args!("it is {}, but entityGrid is {size}", tiles.size())))
            }
            Some(tiles) => Ok(Grid::from_fn(size, |point| legend.cell(tiles[point], entities[point]))),
            None => Ok(Grid::from_fn(size, |point| Cell { tile: None, ..legend.cell(' ', entities[point]) })),
        }
    }
}

/// An interior's size decides which rooms it fits, so a row of another length is a slip.
fn even_grid(rows: &[String], place: &Place) -> Checked<Grid<char>> {
    let length = |row: usize| rows[row].chars().count();
    if let Some(row) = (1..rows.len()).find(|&row| length(row) != length(0)) {
        let (own, first) = (length(row), length(0));
        return Err(place.fault(format_args!("row {row} is {own} long, but row 0 is {first}")));
    }
    place.locate(Grid::of_rows(rows))
}

/// An interior, turned as it would stand in a room.
pub struct Fit {
    pub name: String,
    /// Clockwise.
    pub degrees: u16,
    pub cells: Grid<Cell>,
}

impl Fit {
    pub fn fixed(cells: Grid<Cell>) -> Self {
        Self { name: "fixed interior".into(), degrees: 0, cells }
    }

    /// Bare floor, between walls on its long sides if that leaves a way through.
    pub fn hallway(size: Size, wall: usize) -> Self {
        let cells = Grid::from_fn(size, |Point { row, column }| {
            let (across, breadth) =
                if size.width >= size.height { (row, size.height) } else { (column, size.width) };
            let is_wall = breadth >= 3 && (across == 0 || across == breadth - 1);
            Cell { tile: None, entity: is_wall.then_some(wall) }
        });
        Self { name: "generated hallway".into(), degrees: 0, cells }
    }

    /// The different turns of an interior that have this size.
    pub fn turns(name: &str, cells: &Grid<Cell>, size: Size) -> Vec<Self> {
        let mut fits: Vec<Self> = Vec::new();
        let turns = std::iter::successors(Some(cells.clone()), |cells| Some(cells.turned()));
        for (degrees, cells) in [0, 90, 180, 270].into_iter().zip(turns) {
            if cells.size() == size && fits.iter().all(|fit| fit.cells != cells) {
                fits.push(Self { name: name.to_owned(), degrees, cells });
            }
        }
        fits
    }
}

impl Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.degrees {
            0 => write!(f, "{}", self.name),
            degrees => write!(f, "{} turned {degrees}°", self.name),
        }
    }
}
