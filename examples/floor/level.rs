//! A furnished floor, with the player and the goal in it.

use std::collections::VecDeque;

use rado::Options;
use rado::kit::Dice;
use serde_json::{Value, json};

use crate::common::Failure;
use crate::grid::{Grid, Point};
use crate::interior::Fit;
use crate::objects::Cell;
use crate::passages::Passages;
use crate::plan::{Plan, Room};
use crate::{logic, why_not};

pub struct Level<'a> {
    pub plan: &'a Plan<'a>,
    pub seed: u64,
    /// By room: a position in its fits.
    chosen: Vec<usize>,
    /// Every cell that is not void has its tile.
    pub cells: Grid<Option<Cell>>,
    /// A shortest walk from the spawn to the goal, with both.
    pub route: Vec<Point>,
}

impl<'a> Level<'a> {
    /// Fails with the reason if no choice of interiors lets the player reach the goal.
    pub fn generate(plan: &'a Plan<'a>, seed: u64, options: &Options) -> Result<Self, Failure> {
        why_not::check_fits(plan)?;
        let passages = Passages::of(plan);
        let chosen = logic::choose(plan, &passages, seed, options)?;
        let chosen = chosen.ok_or_else(|| why_not::explain(plan, &passages, options))?;
        let cells = Grid::from_fn(plan.squares.size(), |point| plan.cell(point, |room| chosen[room]));
        let mut level = Self { plan, seed, chosen, cells, route: Vec::new() };
        let mut dice = Dice::at(seed, &[&"spawn and goal"]);
        let spawn = dice.pick(&level.winning_spawn_points()).expect("Rado proved that there is one");
        level.route = level.walk(spawn, &mut dice);
        Ok(level)
    }

    pub fn rooms(&self) -> impl Iterator<Item = (&Room, &Fit)> {
        self.plan.rooms.iter().zip(&self.chosen).map(|(room, &fit)| (room, &room.fits[fit]))
    }

    pub fn spawn(&self) -> Point {
        self.route[0]
    }

    pub fn goal(&self) -> Point {
        self.route[self.route.len() - 1]
    }

    pub fn has(&self, point: Point, test: impl Fn(Cell) -> bool) -> bool {
        self.cells[point].is_some_and(test)
    }

    /// The cells without an entity, in rooms of the types that allow spawning.
    fn spawn_points(&self) -> impl Iterator<Item = Point> {
        self.plan.rooms.iter().flat_map(move |room| {
            room.bounds.points().filter(move |&point| self.has(point, |cell| room.is_spawn_point(cell)))
        })
    }

    fn winning_spawn_points(&self) -> Vec<Point> {
        let (plan, size) = (self.plan, self.cells.size());
        let mut wins = Grid::from_fn(size, |_| false);
        for area in size.areas(|point| self.has(point, |cell| plan.is_open(cell))) {
            if area.iter().any(|&point| self.has(point, |cell| plan.is_goal(cell))) {
                area.into_iter().for_each(|point| wins[point] = true);
            }
        }
        self.spawn_points().filter(|&point| wins[point]).collect()
    }

    /// The route to a goal that is drawn from those in reach.
    fn walk(&self, spawn: Point, dice: &mut Dice) -> Vec<Point> {
        let (plan, size) = (self.plan, self.cells.size());
        let mut came_from = Grid::from_fn(size, |_| None);
        let (mut pending, mut goals) = (VecDeque::from([spawn]), Vec::new());
        while let Some(point) = pending.pop_front() {
            for next in size.neighbours(point) {
                let Some(cell) = self.cells[next].filter(|_| next != spawn && came_from[next].is_none())
                else {
                    continue;
                };
                came_from[next] = Some(point);
                goals.extend(plan.is_goal(cell).then_some(next));
                pending.extend(plan.objects().is_walkable(cell).then_some(next));
            }
        }
        let mut route: Vec<Point> =
            std::iter::successors(dice.pick(&goals), |&point| came_from[point]).collect();
        route.reverse();
        route
    }

    /// All that a game needs to spawn the floor.
    pub fn to_json(&self) -> Value {
        let objects = self.plan.objects();
        let grid = |name: &dyn Fn(Cell) -> Option<&'a str>| {
            let row = |row: &[Option<Cell>]| row.iter().map(|cell| cell.and_then(name)).collect::<Vec<_>>();
            self.cells.rows().map(row).collect::<Vec<_>>()
        };
        let rooms = self.rooms().map(|(room, fit)| {
            json!({ "name": room.name, "type": room.room_type, "interior": fit.name, "turned": fit.degrees })
        });
        json!({
            "seed": self.seed,
            "rooms": rooms.collect::<Vec<_>>(),
            "tiles": grid(&|cell| cell.tile.map(|tile| objects.tile_name(tile))),
            "entities": grid(&|cell| cell.entity.map(|entity| objects.entity_name(entity))),
            "spawnPoints": self.spawn_points().collect::<Vec<_>>(),
            "spawn": self.spawn(),
            "goal": self.goal(),
            "route": self.route,
        })
    }
}
