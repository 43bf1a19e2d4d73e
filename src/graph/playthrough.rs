//! The locations of a playthrough by sphere, with an arrow from each find to where it is used.
//!
//! An arrow that a chain of others implies is left out. Most are, in a whole game.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;

use super::Dot;
use crate::explain::{Leg, Spoiler};
use crate::world::{Content, ItemId, Placement, Purse, SpotId, StepKind, World};

/// An item, or an event that was triggered on the way to a location.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Find {
    at: Option<SpotId>,
    item: ItemId,
    is_event: bool,
    leg: usize,
}

/// By item: the finds that count as it, earliest first, and how much of what each gave is not yet paid.
type Holdings = Vec<Vec<(Find, i64)>>;

impl Spoiler {
    /// The playthrough as DOT, if there is one. `placement` is the one that this spoiler is of.
    pub fn to_dot(&self, world: &World, placement: &Placement) -> Option<String> {
        let legs = self.playthrough.as_ref()?;
        let holds = |spot: SpotId| match placement.contents[spot] {
            Content::Undecided => world.filler,
            content => content.item(),
        };
        let (mut dot, mut sphere_of) = (Dot::new("playthrough"), vec![None; world.spots.len()]);
        for (index, sphere) in self.spheres.iter().enumerate() {
            sphere.iter().for_each(|&spot| sphere_of[spot] = Some(index));
        }
        let mut spheres = BTreeMap::<usize, Vec<SpotId>>::new();
        for location in legs.iter().filter_map(|leg| leg.location) {
            spheres.entry(sphere_of[location]?).or_default().push(location);
        }
        draw_spheres(&mut dot, world, &spheres, holds);
        for (Find { at: from, item, is_event, .. }, to) in arrows(world, legs, holds) {
            let (label, style) =
                if is_event { (world.items[item].head.shown(), ", style=dashed") } else { ("", "") };
            // A play may pay for a later door on its way back to an earlier sphere.
            let [source, user] = [from, to].map(|at| sphere_of[at?]);
            let pull = if user.is_some() && source > user { ", constraint=false" } else { "" };
            dot.edge(id(from), id(to), label, &format!("{style}{pull}"));
        }
        Some(dot.finish())
    }
}

fn draw_spheres(
    dot: &mut Dot,
    world: &World,
    spheres: &BTreeMap<usize, Vec<SpotId>>,
    holds: impl Fn(SpotId) -> Option<ItemId>,
) {
    for (&sphere, locations) in spheres {
        dot.open_cluster(sphere, &format!("Sphere {sphere}"));
        for &spot in locations {
            let found = holds(spot).map(|item| world.items[item].head.shown().to_owned());
            dot.node(id(Some(spot)), world.spots[spot].head.shown(), found.as_slice(), "");
        }
        dot.close();
    }
    dot.node(id(None), "Goal", &[], ", peripheries=2");
    let firsts: Vec<String> = spheres.values().map(|spots| id(Some(spots[0]))).chain([id(None)]).collect();
    // This keeps the spheres in order.
    firsts.windows(2).for_each(|pair| dot.edge(&pair[0], &pair[1], "", ", style=invis"));
}

/// Each find, and a location that it leads to directly.
fn arrows(
    world: &World,
    legs: &[Leg],
    holds: impl Fn(SpotId) -> Option<ItemId>,
) -> Vec<(Find, Option<SpotId>)> {
    let (mut arrows, mut holdings): (_, Holdings) = (Vec::new(), vec![Vec::new(); world.items.len()]);
    // By leg: all those that lead to it.
    let mut earlier: Vec<FixedBitSet> = Vec::new();
    for (index, leg) in legs.iter().enumerate() {
        let (sources, mut implied) = (sources(world, leg, &mut holdings), FixedBitSet::with_capacity(index));
        sources.iter().for_each(|source| implied.union_with(&earlier[source.leg]));
        arrows.extend(sources.iter().filter(|source| !implied[source.leg]).map(|&find| (find, leg.location)));
        implied.extend(sources.iter().map(|source| source.leg));
        earlier.push(implied);

        let events = leg.route.iter().filter_map(|turn| match world.steps[turn.step].kind {
            StepKind::Collect(spot) if world.spots[spot].is_event => Some(spot),
            _ => None,
        });
        for spot in events.chain(leg.location) {
            let Some(item) = holds(spot) else { continue };
            let find = Find { at: leg.location, item, is_event: world.spots[spot].is_event, leg: index };
            world.items[item].counts_as.iter().for_each(|&(given, each)| holdings[given].push((find, each)));
        }
    }
    arrows
}

/// The earliest finds that cover what the leg uses and spends.
fn sources(world: &World, leg: &Leg, holdings: &mut Holdings) -> BTreeSet<Find> {
    let used = leg.uses.iter().map(|&(item, count)| (item, i64::from(count), false));
    let paid = leg.spends.iter().filter_map(|&(purse, amount)| match purse {
        Purse::Consumable(item) => Some((item, amount, true)),
        Purse::Resource(_) => None,
    });
    let mut sources = BTreeSet::new();
    for (wanted, mut amount, is_paid) in used.chain(paid) {
        amount -= if is_paid { 0 } else { i64::from(world.items[wanted].starting) };
        for (find, left) in &mut holdings[wanted] {
            let taken = amount.min(*left);
            if taken > 0 {
                amount -= taken;
                *left -= if is_paid { taken } else { 0 };
                sources.insert(*find);
            }
        }
    }
    sources
}

/// The last leg has no location, and ends at the goal.
fn id(location: Option<SpotId>) -> String {
    location.map_or("goal".into(), |spot| format!("l{}", spot.index()))
}
