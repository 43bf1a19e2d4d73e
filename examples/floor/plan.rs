//! A floor file, checked: all that is known before interiors are chosen.

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::common::{Checked, Place};
use crate::grid::{Grid, Point, Rectangle, Size};
use crate::interior::{Fit, HALLWAY, InteriorFile};
use crate::library::Library;
use crate::objects::{Cell, Legend, Names, Objects};
use crate::source::Source;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct FloorFile {
    goal: String,
    spawn_room_types: Option<Vec<String>>,
    default_interior_tile: String,
    default_exterior_tile: Option<String>,
    default_wall: Option<String>,
    #[serde(default)]
    tile_map: Names,
    #[serde(default)]
    entity_map: Names,
    room_map: IndexMap<String, RoomFile>,
    floor_grid: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RoomFile {
    r#type: String,
    /// The row and column of the bottom-left corner.
    offset: Pair,
    /// Width and height.
    dimensions: Pair,
    interior: Option<InteriorFile>,
}

/// As a plain array, one number too many would be a syntax error, which names no field.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<u32>")]
struct Pair(usize, usize);

impl TryFrom<Vec<u32>> for Pair {
    type Error = String;

    fn try_from(numbers: Vec<u32>) -> Result<Self, String> {
        match numbers[..] {
            [first, second] => Ok(Self(first as usize, second as usize)),
            _ => Err(format!("expected two numbers, not {}", numbers.len())),
        }
    }
}

pub struct Plan<'a> {
    pub library: &'a Library,
    pub rooms: Vec<Room>,
    pub squares: Grid<Square>,
    pub spawn_room_types: Vec<String>,
    goal: usize,
    pub wall: usize,
    interior_tile: usize,
    exterior_tile: usize,
}

pub struct Room {
    pub name: String,
    pub room_type: String,
    pub bounds: Rectangle,
    /// Library rooms of one type and size share theirs. Any other room has just one.
    pub fits: Rc<[Fit]>,
    pub allows_spawn: bool,
}

/// What `floorGrid` says of a cell.
#[derive(Clone, Copy)]
pub enum Square {
    /// No part of the floor.
    Void,
    Outside(Cell),
    Inside {
        room: usize,
        overridden: Option<Cell>,
    },
}

impl<'a> Plan<'a> {
    pub fn load(source: &Source, library: &'a Library) -> Checked<Self> {
        let (file, objects, top): (FloorFile, _, _) =
            (source.parse()?, &library.objects, Place::of(&source.file));
        let marks = top.field("floorGrid").locate(Grid::of_rows(&file.floor_grid))?;
        let legend = objects.legend(&file.tile_map, &file.entity_map, &top)?;
        let wall = file.default_wall.as_deref().unwrap_or("wall");
        let exterior_tile = file.default_exterior_tile.as_ref().unwrap_or(&file.default_interior_tile);
        let mut plan = Self {
            library,
            rooms: Vec::new(),
            squares: Grid::from_fn(marks.size(), |point| match marks[point] {
                ' ' if legend.cell(' ', ' ') == Cell::default() => Square::Void,
                mark => Square::Outside(legend.cell(mark, mark)),
            }),
            spawn_room_types: file.spawn_room_types.unwrap_or_else(|| vec!["living".into()]),
            goal: top.field("goal").locate(objects.entity(&file.goal))?,
            wall: top.field("defaultWall").locate(objects.entity(wall))?,
            interior_tile: top
                .field("defaultInteriorTile")
                .locate(objects.tile(&file.default_interior_tile))?,
            exterior_tile: top.field("defaultExteriorTile").locate(objects.tile(exterior_tile))?,
        };
        for (index, room_type) in plan.spawn_room_types.iter().enumerate() {
            objects.check_room_type(room_type, &top.field("spawnRoomTypes").index(index))?;
        }
        let (rooms, mut shared) = (top.field("roomMap"), HashMap::new());
        for (name, room) in &file.room_map {
            let room = plan.room(name, room, &mut shared, &rooms.field(name))?;
            plan.add(room, &marks, &legend, &rooms)?;
        }
        plan.check_marks(&marks, &rooms)?;
        Ok(plan)
    }

    fn room(
        &self,
        name: &str,
        file: &RoomFile,
        shared: &mut HashMap<(String, Size), Rc<[Fit]>>,
        place: &Place,
    ) -> Checked<Room> {
        let room_type = file.r#type.clone();
        self.objects().check_room_type(&room_type, &place.field("type"))?;
        let bounds = file.bounds(self.squares.size(), place)?;
        let fits = match &file.interior {
            Some(interior) => {
                let place = place.field("interior");
                let cells = interior.cells(self.objects(), &place)?;
                let (own, room) = (cells.size(), bounds.size);
                place.require(
                    own == room,
                    format_args!("it is {own}, but the room's dimensions are {room}"),
                )?;
                Rc::from([Fit::fixed(cells)])
            }
            None if room_type == HALLWAY => Rc::from([Fit::hallway(bounds.size, self.wall)]),
            None => Rc::clone(
                (shared.entry((room_type.clone(), bounds.size)))
                    .or_insert_with(|| self.library.fits(&room_type, bounds.size).into()),
            ),
        };
        let allows_spawn = self.spawn_room_types.contains(&room_type);
        Ok(Room { name: name.to_owned(), room_type, bounds, fits, allows_spawn })
    }

    /// Gives the room its squares. Any character there but its own mark overrides the interior.
    fn add(&mut self, room: Room, marks: &Grid<char>, legend: &Legend, rooms: &Place) -> Checked<()> {
        let place = rooms.field(&room.name);
        let own = room.mark();
        place.require(
            !own.is_whitespace() && legend.cell(own, own) == Cell::default(),
            "the name's first character marks the room in floorGrid, so it cannot be blank, or be in the \
             floor's tileMap or entityMap",
        )?;
        for point in room.bounds.points() {
            if let Square::Inside { room: other, .. } = self.squares[point] {
                let other = &self.rooms[other];
                return Err(place.field("offset").fault(format_args!(
                    "the room ({}) overlaps {:?} ({}) at {point}; {CONVENTIONS}",
                    room.extent(),
                    other.name,
                    other.extent()
                )));
            }
            let overridden = (marks[point] != own).then(|| legend.cell(marks[point], marks[point]));
            self.squares[point] = Square::Inside { room: self.rooms.len(), overridden };
        }
        self.rooms.push(room);
        Ok(())
    }

    /// A room's mark outside the room shows that its numbers and the drawing disagree.
    fn check_marks(&self, marks: &Grid<char>, rooms: &Place) -> Checked<()> {
        let mut marked: HashMap<char, Vec<&Room>> = HashMap::new();
        self.rooms.iter().for_each(|room| marked.entry(room.mark()).or_default().push(room));
        for point in marks.size().points() {
            if let Some(owners) = marked.get(&marks[point])
                && !matches!(self.squares[point], Square::Inside { overridden: None, .. })
            {
                let room =
                    owners.iter().min_by_key(|room| room.distance(point)).expect("some room has this mark");
                return Err(rooms.field(&room.name).fault(format_args!(
                    "its offset and dimensions give {}, but floorGrid also has its mark {:?} at {point}; {CONVENTIONS}",
                    room.extent(),
                    room.mark()
                )));
            }
        }
        Ok(())
    }

    pub fn objects(&self) -> &Objects {
        &self.library.objects
    }

    /// What is at this point, if each room has the fit that `chosen` gives it.
    pub fn cell(&self, point: Point, chosen: impl Fn(usize) -> usize) -> Option<Cell> {
        match self.squares[point] {
            Square::Void => None,
            Square::Outside(cell) => Some(Cell { tile: cell.tile.or(Some(self.exterior_tile)), ..cell }),
            Square::Inside { room, overridden } => {
                let Room { fits, bounds, .. } = &self.rooms[room];
                let own = fits[chosen(room)].cells[bounds.in_room(point)];
                let cell = overridden.unwrap_or(own);
                Some(Cell { tile: cell.tile.or(own.tile).or(Some(self.interior_tile)), ..cell })
            }
        }
    }

    /// What is at this point under each fit of its room.
    pub fn possible_cells(&self, point: Point) -> impl Iterator<Item = Cell> {
        let fits = match self.squares[point] {
            Square::Inside { room, .. } => self.rooms[room].fits.len(),
            Square::Void | Square::Outside(_) => 1,
        };
        (0..fits).filter_map(move |fit| self.cell(point, |_| fit))
    }

    pub fn is_goal(&self, cell: Cell) -> bool {
        cell.entity == Some(self.goal)
    }

    /// Whether a way to the goal can include this cell. The last step is onto the goal, however solid.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.objects().is_walkable(cell) || self.is_goal(cell)
    }

    pub fn goal_name(&self) -> &str {
        self.objects().entity_name(self.goal)
    }
}

const CONVENTIONS: &str =
    "offset is the [row, column] of the bottom-left corner, and dimensions are [width, height]";

impl RoomFile {
    fn bounds(&self, floor: Size, place: &Place) -> Checked<Rectangle> {
        let (Pair(row, column), Pair(width, height)) = (self.offset, self.dimensions);
        let (offset, size) = (Point { row, column }, Size { width, height });
        let (name, problem) = if width == 0 || height == 0 {
            ("dimensions", format!("a room of {size} has no cells"))
        } else if row >= floor.height || column >= floor.width {
            let Size { width: columns, height: rows } = floor;
            ("offset", format!("{offset} is outside floorGrid, of {rows} rows and {columns} columns"))
        } else if height > row + 1 {
            ("dimensions", format!("{height} rows from the offset {offset} go past the top of floorGrid"))
        } else if width > floor.width - column {
            ("dimensions", format!("{width} columns from the offset {offset} go past the right of floorGrid"))
        } else {
            return Ok(Rectangle { top_left: Point { row: row + 1 - height, column }, size });
        };
        Err(place.field(name).fault(format_args!("{problem}; {CONVENTIONS}")))
    }
}

impl Room {
    /// The character that fills it in `floorGrid`.
    fn mark(&self) -> char {
        self.name.chars().next().unwrap_or(' ')
    }

    fn distance(&self, point: Point) -> usize {
        let Rectangle { top_left, size } = self.bounds;
        let gap = |at: usize, first: usize, count: usize| at.abs_diff(at.clamp(first, first + count - 1));
        gap(point.row, top_left.row, size.height) + gap(point.column, top_left.column, size.width)
    }

    fn extent(&self) -> String {
        let (Point { row: top, column: left }, bottom) = (self.bounds.top_left, self.bounds.offset().row);
        format!("rows {top} to {bottom}, columns {left} to {}", self.bounds.columns().end - 1)
    }

    pub fn is_spawn_point(&self, cell: Cell) -> bool {
        self.allows_spawn && cell.entity.is_none()
    }
}
