//! The names that floors and interiors may use: room types, tiles and entities.

use indexmap::{IndexMap, IndexSet};
use rado::kit::{DataError, no_such};
use serde::Deserialize;

use crate::source::Field;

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
    pub fn tile(&self, name: &str, field: &Field) -> Result<usize, DataError> {
        self.tiles.get_index_of(name).ok_or_else(|| field.error(no_such("tile", name, self.tiles.keys())))
    }

    pub fn entity(&self, name: &str, field: &Field) -> Result<usize, DataError> {
        let missing = || field.error(no_such("entity", name, self.entities.keys()));
        self.entities.get_index_of(name).ok_or_else(missing)
    }

    pub fn check_room_type(&self, name: &str, field: &Field) -> Result<(), DataError> {
        if self.room_types.contains(name) {
            return Ok(());
        }
        let valid = self.room_types.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
        Err(field.error(format_args!("{} (valid: {valid})", no_such("room type", name, &self.room_types))))
    }

    /// `field` locates the two maps by their names.
    pub fn legend<'a>(
        &self,
        tiles: &Names,
        entities: &Names,
        field: impl Fn(&str) -> Field<'a>,
    ) -> Result<Legend, DataError> {
        let resolve =
            |map: &str, names: &Names, find: fn(&Self, &str, &Field) -> Result<usize, DataError>| {
                let entries =
                    names.iter().map(|(&mark, name)| Ok((mark, find(self, name, &field(map).child(mark))?)));
                entries.collect::<Result<_, DataError>>()
            };
        Ok(Legend {
            tiles: resolve("tileMap", tiles, Self::tile)?,
            entities: resolve("entityMap", entities, Self::entity)?,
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
