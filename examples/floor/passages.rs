//! What each fit of each room lets the player walk between.
//!
//! Furniture cuts a room into *parts*, and all that matters about a part is which *ends* it touches. Two rooms
//! affect each other only through the openings that they share, so a way through the parts of the chosen fits is
//! a way through the cells, and the other way round.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};

use crate::grid::{Grid, Point};
use crate::objects::Cell;
use crate::plan::{Plan, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum End {
    /// Any spawn point.
    Spawn,
    /// Any goal entity.
    Goal,
    /// A position in [`Passages::openings`].
    Opening(usize),
}

pub type Part = BTreeSet<End>;

pub struct Passages {
    /// Each area outside the rooms, such as a doorway, by its first cell twice; and each step straight from one
    /// room into another, by its two cells.
    pub openings: IndexSet<[Point; 2]>,
    pub rooms: Vec<RoomPassages>,
}

pub struct RoomPassages {
    /// Every part that some fit has, with the fits that have it.
    pub parts: IndexMap<Part, Vec<usize>>,
    /// The parts if no furniture stopped anyone, and it had the goals and spawn points of all its fits.
    pub cleared: BTreeSet<Part>,
    /// Whether some fit is as good as no furniture.
    pub can_be_clear: bool,
    /// For each end that a step out of the room gets to, a cell that it lands on.
    pub exits: BTreeMap<End, Point>,
}

impl Passages {
    /// Every room must have a fit.
    pub fn of(plan: &Plan) -> Self {
        let size = plan.squares.size();
        let outside = |point| match plan.squares[point] {
            Square::Outside(cell) => Some(cell),
            Square::Void | Square::Inside { .. } => None,
        };
        let mut passages = Self { openings: IndexSet::new(), rooms: Vec::new() };
        let mut outdoors = Grid::from_fn(size, |_| None);
        for area in size.areas(|point| outside(point).is_some_and(|cell| plan.is_open(cell))) {
            let has_goal = area.iter().filter_map(|&point| outside(point)).any(|cell| plan.is_goal(cell));
            let end = if has_goal { End::Goal } else { passages.opening(area[0], area[0]) };
            area.iter().for_each(|&point| outdoors[point] = Some(end));
        }
        for room in 0..plan.rooms.len() {
            passages.add_room(plan, room, &outdoors);
        }
        passages
    }

    fn opening(&mut self, a: Point, b: Point) -> End {
        End::Opening(self.openings.insert_full([a.min(b), a.max(b)]).0)
    }

    fn add_room(&mut self, plan: &Plan, index: usize, outdoors: &Grid<Option<End>>) {
        let room = &plan.rooms[index];
        let is_unblocked = |inside| clearable_room(plan, room.bounds.in_floor(inside)).is_some();

        let mut exits = BTreeMap::new();
        let steps_out = Grid::from_fn(room.bounds.size, |inside| {
            let point = room.bounds.in_floor(inside);
            let around = plan.squares.size().neighbours(point).filter(|_| is_unblocked(inside));
            let ends = around.filter_map(|next| {
                let is_other_room = clearable_room(plan, next).is_some_and(|other| other != index);
                let end = if is_other_room { self.opening(point, next) } else { outdoors[next]? };
                exits.entry(end).or_insert(next);
                Some(end)
            });
            ends.collect::<Vec<_>>()
        });

        let cell =
            |inside, fit| plan.cell(room.bounds.in_floor(inside), |_| fit).expect("a room has no void");
        let parts_of = |is_open: &dyn Fn(Point) -> bool, fits: &[usize]| -> BTreeSet<Part> {
            let part = |area: Vec<Point>| {
                let cells = || area.iter().flat_map(|&inside| fits.iter().map(move |&fit| cell(inside, fit)));
                let spawn = cells().any(|cell| room.is_spawn_point(cell)).then_some(End::Spawn);
                let goal = cells().any(|cell| plan.is_goal(cell)).then_some(End::Goal);
                area.iter().flat_map(|&inside| &steps_out[inside]).copied().chain(spawn).chain(goal).collect()
            };
            room.bounds.size.areas(is_open).into_iter().map(part).collect()
        };
        let fits: Vec<usize> = (0..room.fits.len()).collect();
        let cleared = parts_of(&is_unblocked, &fits);
        let (mut parts, mut can_be_clear) = (IndexMap::<Part, Vec<usize>>::new(), false);
        for fit in fits {
            let own = parts_of(&|inside| plan.is_open(cell(inside, fit)), &[fit]);
            can_be_clear |= cleared.iter().all(|part| !leads_on(part) || own.contains(part));
            own.into_iter().for_each(|part| parts.entry(part).or_default().push(fit));
        }
        self.rooms.push(RoomPassages { parts, cleared, can_be_clear, exits });
    }
}

/// The room that has this point, unless `floorGrid` blocks it or every fit has a wall there. Neither is furniture.
fn clearable_room(plan: &Plan, point: Point) -> Option<usize> {
    let Square::Inside { room, overridden } = plan.squares[point] else { return None };
    let is_furniture = |cell: Cell| overridden.is_none() && cell.entity != Some(plan.wall);
    plan.possible_cells(point).any(|cell| plan.is_open(cell) || is_furniture(cell)).then_some(room)
}

/// Whether a way can go through the part.
pub fn leads_on(part: &Part) -> bool {
    part.len() > 1
}
