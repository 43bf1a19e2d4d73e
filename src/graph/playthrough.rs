//! The locations of a playthrough by sphere, with an arrow from each find to where it is used.
//!
//! An arrow that a chain of others implies is left out. Most are, in a whole game.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::Dot;
use crate::explain::{Leg, Spoiler};
use crate::world::{Content, ItemId, Placement, Purse, SpotId, StepKind, World};

impl Spoiler {
    /// The playthrough as DOT, if there is one. `placement` is the one that this spoiler is of.
    pub fn to_dot(&self, world: &World, placement: &Placement) -> Option<String> {
        let legs = self.playthrough.as_ref()?;
        let holds = |spot: SpotId| match placement.contents[spot] {
            Content::Undecided => world.filler,
            content => content.item(),
        };
        let mut dot = Dot::new("playthrough", "LR");
        let mut spheres = BTreeMap::<usize, Vec<SpotId>>::new();
        for location in legs.iter().filter_map(|leg| leg.location) {
            spheres.entry(self.sphere_of(location)?).or_default().push(location);
        }
        for (&sphere, locations) in &spheres {
            dot.open_cluster(sphere, &format!("Sphere {sphere}"));
            for &spot in locations {
                let found = holds(spot).map(|item| world.items[item].head.shown().to_owned());
                dot.node(id(Some(spot)), world.spots[spot].head.shown(), found.as_slice(), "");
            }
            dot.close();
        }
        dot.node(id(None), "Goal", &[], ", peripheries=2");
        let firsts: Vec<String> =
            spheres.values().map(|spots| id(Some(spots[0]))).chain([id(None)]).collect();
        // This keeps the spheres in order.
        firsts.windows(2).for_each(|pair| dot.edge(&pair[0], &pair[1], "", ", style=invis"));
        // By location: all those that lead to it.
        let mut earlier: FxHashMap<Option<SpotId>, BTreeSet<Option<SpotId>>> = FxHashMap::default();
        let mut finds = Vec::new();
        for leg in legs {
            let events = leg.route.iter().filter_map(|turn| match world.steps[turn.step].kind {
                StepKind::Collect(spot) if world.spots[spot].is_event => Some(spot),
                _ => None,
            });
            let sources = sources(world, leg, &mut finds);
            let mut implied: BTreeSet<_> =
                sources.iter().flat_map(|source| &earlier[&source.0]).copied().collect();
            for &(from, item, is_event) in sources.iter().filter(|source| !implied.contains(&source.0)) {
                let (label, style) =
                    if is_event { (world.items[item].head.shown(), ", style=dashed") } else { ("", "") };
                // A play may pay for a later door on its way back to an earlier sphere.
                let [source, user] = [from, leg.location].map(|at| self.sphere_of(at?));
                let pull = if user.is_some() && source > user { ", constraint=false" } else { "" };
                dot.edge(id(from), id(leg.location), label, &format!("{style}{pull}"));
            }
            implied.extend(sources.iter().map(|source| source.0));
            earlier.insert(leg.location, implied);
            for spot in events.chain(leg.location) {
                let is_event = world.spots[spot].is_event;
                finds.extend(holds(spot).map(|item| Find { at: leg.location, item, is_event, spent: 0 }));
            }
        }
        Some(dot.finish())
    }
}

/// An item, or an event that was triggered on the way to a location.
struct Find {
    at: Option<SpotId>,
    item: ItemId,
    is_event: bool,
    /// How much of what it gave has been paid since.
    spent: i64,
}

/// The earliest finds that cover what the leg uses and spends.
fn sources(world: &World, leg: &Leg, finds: &mut [Find]) -> BTreeSet<(Option<SpotId>, ItemId, bool)> {
    let used = leg.uses.iter().map(|&(item, count)| (item, i64::from(count), false));
    let paid = leg.spends.iter().filter_map(|&(purse, amount)| match purse {
        Purse::Consumable(item) => Some((item, amount, true)),
        Purse::Resource(_) => None,
    });
    let mut sources = BTreeSet::new();
    for (wanted, mut amount, is_paid) in used.chain(paid) {
        amount -= if is_paid { 0 } else { i64::from(world.items[wanted].starting) };
        for find in finds.iter_mut() {
            let given = world.items[find.item].counts_as.iter().find(|given| given.0 == wanted);
            let taken = given.map_or(0, |given| given.1 - find.spent).min(amount);
            if taken > 0 {
                amount -= taken;
                find.spent += if is_paid { taken } else { 0 };
                sources.insert((find.at, find.item, find.is_event));
            }
        }
    }
    sources
}

/// The last leg has no location, and ends at the goal.
fn id(location: Option<SpotId>) -> String {
    location.map_or("goal".into(), |spot| format!("l{}", spot.index()))
}
