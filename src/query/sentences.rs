//! Blockages and arguments as sentences.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Reply;
use crate::Target;
use crate::explain::{Argument, Blockage, Missing, Squeeze};
use crate::syntax::{counted, either};
use crate::world::{Content, SpotId, World};

/// How many names a sentence lists before it counts the rest.
const MOST_NAMED: usize = 6;

impl Blockage {
    /// The blockage as a sentence.
    pub fn message(&self, world: &World) -> String {
        let subject = match self.target {
            Target::Goal => "The goal".to_owned(),
            Target::Spot(spot) => world.spots()[spot].head.path.to_string(),
            Target::Node(node) => world.nodes()[node].head.path.to_string(),
            Target::View(spot) => format!("A view of {}", world.spots()[spot].head.path),
        };
        let copies = |copies: &[Missing]| {
            let item = &world.items()[copies[0].item].head.path;
            let places: Vec<String> = copies
                .iter()
                .filter_map(|copy| Some(world.spots()[copy.location?].head.path.to_string()))
                .collect();
            match places.len() {
                0 => format!("{item} (which is placed nowhere)"),
                placed if placed < copies.len() => {
                    format!("{item} (in {}, or placed nowhere)", either(first_few(places)))
                }
                _ => format!("{item} (in {})", either(first_few(places))),
            }
        };
        let needed = either(first_few(self.missing.chunk_by(|a, b| a.item == b.item).map(copies).collect()));
        let tangle = "something runs out or cannot be undone on the way";
        match (self.missing.is_empty(), self.is_tangled) {
            (false, false) => format!("{subject} needs {needed}."),
            (false, true) => format!("{subject} needs {needed}: without that, {tangle}."),
            (true, false) => format!("{subject} is out of reach even with every missing item."),
            (true, true) => format!("{subject} is out of reach because {tangle}."),
        }
    }

    /// A circle of copies in a proof, each of which lies behind the next, as a sentence.
    pub fn cycle(proof: &[Self], world: &World) -> Option<String> {
        let circle = circle(proof)?;
        let names: Vec<&str> = circle.iter().map(|copy| &*world.items()[copy.item].head.path).collect();
        Some(format!("{} lies behind {}.", names[0], names[1..].join(", which lies behind ")))
    }
}

/// The first circle that a depth-first walk from the proof's target meets. It ends with the copy that it starts with.
fn circle(proof: &[Blockage]) -> Option<Vec<Missing>> {
    let mut unseen = FxHashMap::default();
    for blockage in proof {
        if let Target::Spot(spot) = blockage.target {
            unseen.entry(spot).or_insert(&blockage.missing);
        }
    }
    let (mut path, mut untried) = (IndexMap::new(), vec![proof.first()?.missing.iter()]);
    loop {
        let Some(&copy) = untried.last_mut()?.next() else {
            untried.pop();
            path.pop();
            continue;
        };
        let Some(spot) = copy.location else { continue };
        if let Some(start) = path.get_index_of(&spot) {
            return Some(path.into_values().skip(start).chain([copy]).collect());
        }
        if let Some(behind) = unseen.remove(&spot) {
            path.insert(spot, copy);
            untried.push(behind.iter());
        }
    }
}

impl Reply {
    /// Puts this reply's argument into words. Of a blocked target, it gives only the conclusion.
    pub fn argue(&self, argument: &Argument) -> String {
        let world = self.world();
        match argument {
            &Argument::Barred(spot) => {
                format!(
                    "{} may not hold {}.",
                    world.spots()[spot].head.path,
                    content(world, self.given.contents[spot])
                )
            }
            &Argument::Overdrawn(item) => {
                let item = &world.items()[item];
                format!("The pool has {} of {}, and the placement has more.", item.pool, item.head.path)
            }
            Argument::Squeeze(squeeze) => squeezed(world, squeeze),
            Argument::Blocked(proof) => Blockage::cycle(proof, world)
                .unwrap_or_else(|| proof.last().map(|blockage| blockage.message(world)).unwrap_or_default()),
            Argument::Deadlock { items, locations } => {
                let names = items.iter().map(|&item| world.items()[item].head.path.to_string());
                let (names, places) = (either(first_few(names.collect())), listed(world, locations));
                let them = if items.len() == 1 { "it" } else { "one of them" };
                format!(
                    "{names} is needed, but wherever it may go ({places}) is out of reach without {them}."
                )
            }
        }
    }
}

pub(super) fn content(world: &World, content: Content) -> &str {
    content.item().map_or("nothing", |item| &world.items()[item].head.path)
}

fn listed(world: &World, spots: &[SpotId]) -> String {
    first_few(spots.iter().map(|&spot| world.spots()[spot].head.path.to_string()).collect()).join(", ")
}

fn squeezed(world: &World, squeeze: &Squeeze) -> String {
    let contents = squeeze.contents.iter().map(|&(held, copies)| match copies {
        1 => content(world, held).to_owned(),
        _ => format!("{} x{copies}", content(world, held)),
    });
    let with_names = |count: usize, noun: &str, names: String| match count {
        0 => format!("no {noun}"),
        _ => format!("{} ({names})", counted(count as u64, noun)),
    };
    let items = with_names(squeeze.copies(), "item", first_few(contents.collect()).join(", "));
    let places = with_names(squeeze.locations.len(), "location", listed(world, &squeeze.locations));
    let only = if squeeze.contents.is_empty() || squeeze.locations.is_empty() { "" } else { "only " };
    let claim = match squeeze.is_crowded() {
        true => format!("{items} must be placed, with {only}{places} to go in."),
        false => format!("{places} must be filled, with {only}{items} to choose from."),
    };
    let lost = listed(world, &squeeze.out_of_reach);
    if lost.is_empty() {
        return claim;
    }
    format!(
        "{claim} The restrictions would allow more in {lost}, which cannot be reached without the item put there."
    )
}

/// The first few names, and "3 more".
fn first_few(mut names: Vec<String>) -> Vec<String> {
    if names.len() > MOST_NAMED {
        let rest = names.split_off(MOST_NAMED - 1);
        names.push(format!("{} more", rest.len()));
    }
    names
}
