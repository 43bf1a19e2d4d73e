//! Works out what follows from the rest of a world: where kept things are, and the value of every trait.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::definitions::{Definitions, Kind, TraitId};
use crate::scene::Moment;
use crate::world::{Id, Thing, World};

/// Each group reads only groups before it: the world, the land, artifacts, and then all that can hold them.
pub fn settle(definitions: &Definitions, world: &mut World) {
    let ids = Vec::from_iter(world.things.keys().copied());
    for &id in &ids {
        let keepers = std::iter::successors(world.get(id), |thing| world.get(thing.keeper?));
        if let Some(at) =
            keepers.last().map(|outermost| outermost.at).filter(|&at| at != world.things[&id].at)
        {
            Rc::make_mut(&mut world.things[&id]).at = at;
        }
    }

    let mut conferred = FxHashMap::<Id, Vec<(TraitId, i64)>>::default();
    if let Some(whole) = refreshed(Moment::of(definitions, world), &world.whole, &[]) {
        world.whole = whole;
    }
    for index in 0..world.land.len() {
        if let Some(land) = refreshed(Moment::of(definitions, world), &world.land[index], &[]) {
            world.land[index] = land;
        }
    }
    let is_artifact = |id: &Id| Moment::of(definitions, world).kind(&world.things[id]) == Kind::Artifact;
    let (artifacts, others): (Vec<_>, Vec<_>) = ids.into_iter().partition(is_artifact);
    for id in artifacts.into_iter().chain(others) {
        let gifts = conferred.remove(&id).unwrap_or_default();
        if let Some(thing) = refreshed(Moment::of(definitions, world), &world.things[&id], &gifts) {
            world.things[&id] = thing;
        }
        let thing = &world.things[&id];
        let Some(keeper) = thing.keeper else { continue };
        for &(id, amount) in &definitions.things[thing.definition].confers {
            let amount = Moment::of(definitions, world).own(thing).value(amount);
            conferred.entry(keeper).or_default().push((id, amount));
        }
    }
}

/// The thing with its values brought up to date, unless nothing can have moved them.
fn refreshed(moment: Moment, thing: &Rc<Thing>, gifts: &[(TraitId, i64)]) -> Option<Rc<Thing>> {
    let traits = &moment.definitions.things[thing.definition].traits;
    let is_plain =
        traits.iter().zip(&thing.traits).all(|(it, own)| it.dynamic.is_none() && own.base == own.value);
    if is_plain && thing.timed.is_empty() && gifts.is_empty() {
        return None;
    }
    let mut scene = moment.own(thing);
    scene.subject_mut().timed.retain(|timed| timed.until > moment.step);
    for (index, definition) in traits.iter().enumerate() {
        let (id, low, high) = (definition.id, definition.range.low, definition.range.high);
        let thing = scene.subject();
        let base = thing.traits[index].base.clamp(low, high);
        let timed =
            |adds| thing.timed.iter().filter(move |it| it.id == id && it.adds == adds).map(|it| it.value);
        let start = [timed(false).next_back().unwrap_or(base), scene.number(definition.dynamic)];
        let parts =
            start.into_iter().chain(timed(true)).chain(gifts.iter().filter(|it| it.0 == id).map(|it| it.1));
        let value = parts.map(i128::from).sum::<i128>().clamp(low.into(), high.into()) as i64;
        let own = &mut scene.subject_mut().traits[index];
        (own.base, own.value) = (base, value);
    }
    Some(scene.subject().clone())
}
