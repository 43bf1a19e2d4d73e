//! One step: from the old world, which is only read, to a new one.
//!
//! Each thing proposes events, with dice that depend on the seed, the step and the thing alone. Proposals are
//! then admitted: forced ones, then those that destroy, then the rest, and within a group by lot. So the order
//! in which things are stored or visited decides nothing.

mod apply;
mod genesis;
mod ledger;
mod propose;
mod settle;

pub use self::genesis::{bare_world, first_world, make};
use self::ledger::Ledger;
use self::propose::{Proposal, Stage, Taken};
pub use self::settle::settle;
use crate::definitions::{Definitions, LAST_STEP};
use crate::scene::Moment;
use crate::world::{Id, World};

/// Things besides the ground. Spawning can grow exponentially.
const MOST_THINGS: usize = 1_000_000;

/// The world one step later. It fails if a forced event cannot happen, or a limit is passed.
pub fn step(definitions: &Definitions, old: &World) -> Result<World, String> {
    if old.step >= LAST_STEP {
        return Err(format!("a history ends at step {LAST_STEP}"));
    }
    let moment = Moment { definitions, world: old, step: old.step + 1 };
    let (stage, mut ledger) = (Stage::new(moment), Ledger::default());
    for forced in &old.forced {
        let name = definitions.events.get_index(forced.event).expect("the event is defined").0;
        let refusal =
            |reason| format!("step {}: the forced event {name:?} cannot happen: {reason}", moment.step);
        let proposal = stage.force(forced, &ledger.doomed).map_err(|miss| refusal(miss.to_string()))?;
        ledger.admit(proposal).map_err(|_| refusal("it conflicts with an earlier forced event".into()))?;
    }

    let taken = events_by_subject(&ledger.admitted);
    let proposals =
        old.everything().flat_map(|thing| stage.proposals(thing, &taken, &ledger.doomed, |_| true));
    let (fatal, mut rest): (Vec<_>, Vec<_>) =
        by_lot(proposals.collect()).into_iter().partition(Proposal::is_fatal);
    let mut thwarted: Vec<Id> = fatal.into_iter().filter_map(|it| ledger.admit(it).err()).collect();

    // Whoever lost an event to a destruction chooses again, as if the destroyed were not there.
    thwarted.extend(rest.extract_if(.., |it| ledger.touches_doomed(it)).map(|it| it.subject()));
    thwarted.sort_unstable();
    thwarted.dedup();
    let taken = events_by_subject(ledger.admitted.iter().chain(&rest));
    for thing in thwarted.into_iter().filter_map(|id| old.get(id)) {
        rest.extend(stage.proposals(thing, &taken, &ledger.doomed, |proposal| !proposal.is_fatal()));
    }
    by_lot(rest).into_iter().for_each(|proposal| _ = ledger.admit(proposal));

    let new = apply::apply(moment, ledger);
    if new.things.len() > MOST_THINGS {
        return Err(format!("step {}: the world has more than {MOST_THINGS} things", new.step));
    }
    Ok(new)
}

fn by_lot(mut proposals: Vec<Proposal>) -> Vec<Proposal> {
    proposals.sort_unstable_by_key(|proposal| (proposal.lot, proposal.subject(), proposal.entry.event));
    proposals
}

fn events_by_subject<'p>(proposals: impl IntoIterator<Item = &'p Proposal>) -> Taken {
    let mut events = Taken::default();
    proposals.into_iter().for_each(|it| events.entry(it.subject()).or_default().push(it.entry.event));
    events
}
