//! The names that floors and interiors may use: room types, tiles and entities.

use indexmap::{IndexMap, IndexSet};
use rado::kit::no_such;
use serde::Deserialize;

use crate::common::{Checked, Place};

#[derive(Default)]
pub struct Objects {
    pub room_types: IndexSet<String>,
    pub tiles: IndexMap<String, Tile>,
    pub entities: IndexMap<String, Entity>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tile {
    pub glyph: Glyph,
    /// One of a terminal's 256.
    pub colour: Option<u8>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entity {
    pub glyph: Glyph,
    pub colour: Option<u8>,
    #[serde(default)]
    pub walkable: bool,
}

/// Two characters, which make a cell about square.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Glyph(pub [char; 2]);

impl TryFrom<String> for Glyph {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.chars().collect::<Vec<_>>()[..] {
            [left, right] if !text.contains(char::is_control) => Ok(Self([left, right])),
            _ => Err(format!("a glyph is two printable characters, not {text:?}")),
        }
    }
}

/// What a file puts in one cell, by position in [`Objects`]. Without a tile, it has the floor's default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub tile: Option<usize>,
    pub entity: Option<usize>,
}

/// A `tileMap` or an `entityMap` as it is written.
pub type Names = IndexMap<char, String>;

/// What the characters of a grid stand for.
pub struct Legend {
    tiles: IndexMap<char, usize>,
    entities: IndexMap<char, usize>,
}

impl Legend {
    /// A character that is not mapped is no error: it stands for the default tile, or for no entity.
    pub fn cell(&self, tile: char, entity: char) -> Cell {
        Cell { tile: self.tiles.get(&tile).copied(), entity: self.entities.get(&entity).copied() }
    }
}

impl Objects {
    pub fn tile(&self, name: &str) -> Result<usize, String> {
        self.tiles.get_index_of(name).ok_or_else(|| no_such("tile", name, self.tiles.keys()))
    }

    pub fn entity(&self, name: &str) -> Result<usize, String> {
        self.entities.get_index_of(name).ok_or_else(|| no_such("entity", name, self.entities.keys()))
    }

    pub fn check_room_type(&self, name: &str, place: &Place) -> Checked<()> {
        if self.room_types.contains(name) {
            return Ok(());
        }
        let valid = self.room_types.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
        Err(place.fault(format_args!("{} (valid: {valid})", no_such("room type", name, &self.room_types))))
    }

    /// Of the `tileMap` and the `entityMap` that stand at `place`.
    pub fn legend(&self, tiles: &Names, entities: &Names, place: &Place) -> Checked<Legend> {
        let resolve = |map: Place, names: &Names, find: fn(&Self, &str) -> Result<usize, String>| {
            let entry = |mark: char, name| Ok((mark, map.field(&mark.to_string()).locate(find(self, name))?));
            names.iter().map(|(&mark, name)| entry(mark, name)).collect::<Checked<_>>()
        };
        Ok(Legend {
            tiles: resolve(place.field("tileMap"), tiles, Self::tile)?,
            entities: resolve(place.field("entityMap"), entities, Self::entity)?,
        })
    }

    pub fn is_walkable(&self, cell: Cell) -> bool {
        cell.entity.is_none_or(|entity| self.entities[entity].walkable)
    }

    pub fn tile_name(&self, tile: usize) -> &str {
        self.tiles.get_index(tile).expect("it came from here").0
    }

    pub fn entity_name(&self, entity: usize) -> &str {
        self.entities.get_index(entity).expect("it came from here").0
    }
}
