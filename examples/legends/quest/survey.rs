//! What a quest takes from the world: its places, and the roads between them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::common::Failure;
use crate::definitions::Kind;
use crate::scene::Moment;
use crate::travel::Ways;
use crate::world::{Square, Thing};

/// The most power that one artifact lends, so that no sum overflows.
const MOST_POWER: i64 = 1_000_000;

/// The sites of one square.
pub struct Place<'a> {
    pub site: &'a Rc<Thing>,
    pub danger: i64,
    pub structures: Vec<&'a Rc<Thing>>,
    /// With their power. They lie here, or nearer here than to any other site.
    pub artifacts: Vec<(&'a Rc<Thing>, i64)>,
}

/// By the squares at its ends: how long it is, and what it takes.
pub type Roads<'a> = BTreeMap<[Square; 2], (i64, BTreeSet<&'a str>)>;

/// The places, the start first and the others by rising danger, and the roads between neighbours.
pub fn survey(moment: Moment) -> Result<(Vec<Place>, Roads), Failure> {
    let Moment { definitions, world, .. } = moment;
    let refusal = |lack| Failure::No(format!("There is no quest at step {}: {lack}.", world.step));
    let mut places = BTreeMap::new();
    for site in world.sorted().into_iter().filter(|thing| moment.kind(thing) == Kind::Site) {
        places.entry(site.at).or_insert(Place {
            site,
            danger: 0,
            structures: Vec::new(),
            artifacts: Vec::new(),
        });
    }
    if places.is_empty() {
        return Err(refusal("the world has no site"));
    }
    let land = |at| &definitions.things[world.land_at(at).definition];
    let ways =
        Ways::from(world.grid, &Vec::from_iter(places.keys().copied()), None, |at| Some(land(at).cost));
    let nearest = |at| ways.back_from(at).last().expect("a way has a start");

    for thing in world.sorted() {
        let (definition, scene) = (&definitions.things[thing.definition], moment.own(thing));
        if let Some(place) = places.get_mut(&thing.at) {
            place.danger = place.danger.saturating_add(scene.number(definition.danger).max(0));
        }
        let place = places.get_mut(&nearest(thing.at)).expect("every way starts at a place");
        match moment.kind(thing) {
            Kind::Structure => place.structures.push(thing),
            Kind::Artifact => {
                place.artifacts.push((thing, scene.number(definition.power).clamp(0, MOST_POWER)))
            }
            _ => {}
        }
    }

    // Two places are neighbours where the squares nearest to one touch those nearest to the other.
    let owners = Vec::from_iter(world.grid.squares().map(nearest));
    let mut roads = Roads::new();
    for (a, b) in world.grid.squares().flat_map(|a| world.grid.around(a, 1).map(move |b| (a, b))) {
        let ends = [a, b].map(|at| owners[world.grid.index(at)]);
        let length = [a, b].iter().filter_map(|&at| ways.time(at)).sum();
        if ends[0] < ends[1] && roads.get(&ends).is_none_or(|known| length < known.0) {
            let crossed = ways.back_from(a).chain(ways.back_from(b));
            roads.insert(ends, (length, crossed.filter_map(|at| land(at).passage.as_deref()).collect()));
        }
    }

    let mut places = Vec::from_iter(places.into_values());
    places.sort_by_key(|place| (place.danger, place.site.id));
    if places.iter().all(|place| place.artifacts.is_empty()) {
        return Err(refusal("the world has no artifact"));
    }
    let start = places.iter().position(|place| place.artifacts.is_empty());
    places[..=start.ok_or_else(|| refusal("every site has an artifact, so none can be the start"))?]
        .rotate_right(1);
    let mut might = 0;
    for place in &mut places {
        place.danger = place.danger.min(might);
        might += place.artifacts.iter().map(|it| it.1).sum::<i64>();
    }
    Ok((places, roads))
}
