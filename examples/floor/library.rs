//! Library files: objects, and interiors by room type.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::common::{Checked, Place};
use crate::grid::{Grid, Size};
use crate::interior::{Fit, HALLWAY, InteriorFile};
use crate::objects::{Cell, Entity, Objects, Tile};
use crate::source::Source;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct LibraryFile {
    room_types: Vec<String>,
    tiles: IndexMap<String, Tile>,
    entities: IndexMap<String, Entity>,
    interiors: IndexMap<String, IndexMap<String, InteriorFile>>,
}

#[derive(Default)]
pub struct Library {
    pub objects: Objects,
    /// By room type and name.
    interiors: IndexMap<String, IndexMap<String, Grid<Cell>>>,
}

impl Library {
    /// The built-in objects and then each file, which replaces what has the same name.
    pub fn load(sources: &[Source]) -> Checked<Self> {
        let mut library = Self::default();
        std::iter::once(&Source::open("objects")?)
            .chain(sources)
            .try_for_each(|source| library.add(source))?;
        Ok(library)
    }

    fn add(&mut self, source: &Source) -> Checked<()> {
        let file: LibraryFile = source.parse()?;
        self.objects.room_types.extend(file.room_types);
        self.objects.tiles.extend(file.tiles);
        self.objects.entities.extend(file.entities);
        for (room_type, interiors) in file.interiors {
            let place = Place::of(&source.file).field("interiors").field(&room_type);
            self.objects.check_room_type(&room_type, &place)?;
            let problem = "hallways are generated; to furnish one, give that room an `interior`";
            place.require(room_type != HALLWAY, problem)?;
            let known = self.interiors.entry(room_type).or_default();
            for (name, interior) in interiors {
                let cells = interior.cells(&self.objects, &place.field(&name))?;
                known.insert(name, cells);
            }
        }
        Ok(())
    }

    fn of_type(&self, room_type: &str) -> impl Iterator<Item = (&String, &Grid<Cell>)> {
        self.interiors.get(room_type).into_iter().flatten()
    }

    pub fn fits(&self, room_type: &str, size: Size) -> Vec<Fit> {
        self.of_type(room_type).flat_map(|(name, cells)| Fit::turns(name, cells, size)).collect()
    }

    pub fn sizes(&self, room_type: &str) -> BTreeSet<Size> {
        self.of_type(room_type).map(|(_, cells)| cells.size()).collect()
    }
}
