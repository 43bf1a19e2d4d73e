//! Makes the new world from the admitted proposals. No expression of an event is evaluated any more.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ledger::Ledger;
use super::propose::Change;
use super::settle;
use crate::definitions::{Kind, LAST_STEP};
use crate::scene::Moment;
use crate::travel;
use crate::world::{Id, Journey, Thing, Timed, World};

pub fn apply(moment: Moment, ledger: Ledger) -> World {
    let old = moment.world;
    let mut new = World {
        step: moment.step,
        whole: old.whole.clone(),
        land: old.land.clone(),
        things: old.things.clone(),
        news: Vec::new(),
        fallen: Vec::new(),
        forced: Vec::new(),
        ..*old
    };
    let (mut changes, mut victims) = (Vec::new(), Vec::new());
    for mut proposal in ledger.admitted {
        let numbers = FxHashMap::from_iter(proposal.births.iter().map(|born| (born.id, new.new_id())));
        let number = |id: &mut Id| *id = numbers.get(id).copied().unwrap_or(*id);
        for mut born in proposal.births {
            let Thing { id, keeper, .. } = Rc::make_mut(&mut born);
            keeper.iter_mut().chain([id]).for_each(number);
            new.things.insert(born.id, born);
        }
        for (id, change) in &mut proposal.changes {
            number(id);
            if let Change::Journey(Some(to)) | Change::Keeper(Some(to)) | Change::Bond(_, Some(to)) = change {
                number(to);
            }
        }
        proposal.entry.cast.iter_mut().chain(&mut proposal.victims).for_each(number);
        new.news.push(proposal.entry);
        changes.extend(proposal.changes);
        victims.extend(proposal.victims);
    }

    for traveller in old.things.values().filter(|thing| !ledger.doomed.contains(&thing.id)) {
        if let Some(journey) = traveller.journey {
            let moved = new.get_mut(traveller.id).expect("nothing is removed yet");
            (moved.at, moved.journey) = travel::advance(moment, traveller, journey);
        }
    }
    // Additions come last, so that none is lost to a change of another kind.
    changes.sort_by_key(|(_, change)| match change {
        Change::Become(_) => 0,
        Change::Alter { adds: true, .. } => 2,
        _ => 1,
    });
    for (id, what) in changes {
        change(new.get_mut(id).expect("nothing is removed yet"), what, moment);
    }
    bury(moment, &mut new, victims);
    settle(moment.definitions, &mut new);
    new
}

fn change(thing: &mut Thing, change: Change, moment: Moment) {
    match change {
        Change::Become(new) => {
            thing.timed.retain(|timed| new.get(timed.id).is_some());
            (thing.definition, thing.traits) = (new.definition, new.traits);
        }
        Change::Alter { id, adds, value, steps } => {
            // A transformation in the same step may have taken the trait away.
            let Some(altered) = thing.traits.iter_mut().find(|it| it.id == id) else { return };
            match steps {
                Some(steps) => {
                    thing.timed.push(Timed {
                        id,
                        adds,
                        value,
                        until: moment.step + steps.clamp(0, LAST_STEP),
                    });
                }
                None if adds => altered.base += value,
                None => {
                    altered.base = value;
                    thing.timed.retain(|timed| timed.adds || timed.id != id);
                }
            }
        }
        Change::Name(name) => thing.name = name,
        Change::Journey(to) => redirect(thing, moment, to.map(|to| Journey { to, spare: 0 }), None),
        Change::Keeper(keeper) => redirect(thing, moment, None, keeper),
        Change::Bond(name, Some(to)) => _ = thing.bonds.insert(name, to),
        Change::Bond(name, None) => _ = thing.bonds.remove(&name),
    }
}

/// The thing gives up its journey and its keeper where the event found it.
fn redirect(thing: &mut Thing, moment: Moment, journey: Option<Journey>, keeper: Option<Id>) {
    thing.at = moment.world.get(thing.id).map_or(thing.at, |old| old.at);
    (thing.journey, thing.keeper) = (journey, keeper);
}

/// Removes the victims. What they kept is left where they fell, except that structures fall with their site.
fn bury(moment: Moment, new: &mut World, victims: Vec<Id>) {
    let mut fallen = FxHashMap::default();
    fallen.extend(victims.into_iter().filter_map(|id| new.things.swap_remove_entry(&id)));
    // Those that were built or moved there in this very step are not among the victims yet.
    let falls = |thing: &Thing| {
        moment.kind(thing) == Kind::Structure && thing.keeper.is_some_and(|site| fallen.contains_key(&site))
    };
    let structures = Vec::from_iter(new.things.values().filter(|thing| falls(thing)).map(|thing| thing.id));
    fallen.extend(structures.into_iter().filter_map(|id| new.things.swap_remove_entry(&id)));
    for thing in new.things.values_mut() {
        if let Some(keeper) = thing.keeper.and_then(|keeper| fallen.get(&keeper)) {
            let dropped = Rc::make_mut(thing);
            (dropped.at, dropped.keeper) = (keeper.at, None);
        }
    }
    new.fallen = fallen.into_values().collect();
    new.fallen.sort_unstable_by_key(|thing| thing.id);
}
