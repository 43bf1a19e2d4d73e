//! The first world, from the definitions' `start`.

use std::rc::Rc;

use rado::kit::Dice;

use super::{MOST_THINGS, settle};
use crate::definitions::{Definitions, TraitId};
use crate::scene::{Moment, key};
use crate::world::{Grid, Id, Square, Thing, World};

/// A world that has no land yet, and whose own thing is still to be made.
pub fn bare_world(seed: u64, step: i64, grid: Grid) -> World {
    let (whole, land, things, news, fallen, forced) = Default::default();
    World { seed, step, grid, whole, land, things, next_number: 1, news, fallen, forced }
}

/// Rolls what a thing that no event has spawned is not `given`.
pub fn make(definitions: &Definitions, world: &World, thing: Thing, given: &[(TraitId, i64)]) -> Rc<Thing> {
    let key = key(&mut Dice::at(world.seed, &[&"make", &thing.id]));
    let given = |id| given.iter().find(|it| it.0 == id).map(|it| it.1);
    Rc::new(Moment::of(definitions, world).roll(thing, given, key))
}

pub fn first_world(definitions: &Definitions, seed: u64, grid: Grid) -> Result<World, String> {
    let (start, mut world) = (&definitions.start, bare_world(seed, 0, grid));
    let blank = |id, definition, at| Thing { id, definition, at, ..Thing::default() };
    world.whole = make(definitions, &world, blank(Id::World, start.world, Square::default()), &[]);
    let mut dice = Dice::at(seed, &[&"start"]);
    let key = key(&mut dice);
    for at in grid.squares() {
        let square = blank(Id::Land(at), start.world, at);
        let scene = Moment::of(definitions, &world).scene(&start.formulas, Rc::new(square), key);
        let &(definition, _) = start.land.iter().find(|it| scene.value(it.1) != 0).expect("the last is true");
        world.land.push(make(definitions, &world, blank(Id::Land(at), definition, at), &[]));
    }
    settle(definitions, &mut world);
    for scatter in &start.things {
        let scene =
            |thing: &Rc<Thing>| Moment::of(definitions, &world).scene(&start.formulas, thing.clone(), key);
        let count = scene(&world.whole).value(scatter.count).max(0) as usize;
        let mut free =
            Vec::from_iter(grid.squares().filter(|&at| scene(world.land_at(at)).holds(scatter.fits)));
        for at in std::iter::from_fn(|| dice.draw(&mut free)).take(count) {
            let thing = blank(world.new_id(), scatter.definition, at);
            world.things.insert(thing.id, make(definitions, &world, thing, &[]));
        }
        if world.things.len() > MOST_THINGS {
            return Err(format!("the first world has more than {MOST_THINGS} things"));
        }
    }
    settle(definitions, &mut world);
    Ok(world)
}
