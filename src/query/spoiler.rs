//! `spoiler`: the spheres, and a minimal playthrough.

use serde::ser::SerializeMap;
use serde_json::{Map, Value, json};

use super::Reply;
use super::json::Written;
use super::needs::counts;
use crate::explain::{Leg, Spoiler};
use crate::world::SpotId;

pub(super) fn write<M: SerializeMap>(map: &mut M, reply: &Reply, spoiler: &Spoiler) -> Written<M> {
    let world = reply.world();
    let path = |spot: SpotId| &*world.spots()[spot].head.path;
    let item = |spot: SpotId| reply.holds(spot).map(|item| &*world.items()[item].head.path);
    let contents = |spots: &Vec<SpotId>| -> Map<String, Value> {
        spots.iter().map(|&spot| (path(spot).to_owned(), json!(item(spot)))).collect()
    };
    let playthrough = spoiler.playthrough.as_ref().map(|legs| {
        let play: Vec<_> = legs.iter().flat_map(|leg| leg.route.iter().cloned()).collect();
        let mut steps = reply.follow(&play);
        let describe = |leg: &Leg| {
            let spends = leg
                .spends
                .iter()
                .map(|&(purse, amount)| (world.purse(purse).path.to_string(), json!(amount)));
            json!({
                "location": leg.location.map(path),
                "item": leg.location.and_then(item),
                "sphere": leg.location.and_then(|spot| spoiler.sphere_of(spot)),
                "uses": counts(world, &leg.uses),
                "spends": spends.collect::<Map<_, _>>(),
                "route": steps.by_ref().take(leg.route.len()).collect::<Vec<_>>(),
            })
        };
        legs.iter().map(describe).collect::<Vec<_>>()
    });
    map.serialize_entry("completable", &playthrough.is_some())?;
    map.serialize_entry("spheres", &spoiler.spheres.iter().map(contents).collect::<Vec<_>>())?;
    map.serialize_entry("unreachable", &contents(&spoiler.unreachable))?;
    map.serialize_entry("playthrough", &playthrough)
}
