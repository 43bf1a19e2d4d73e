//! What a search has shown, as it is told to the user.

use std::sync::Arc;

use encodings::Budget;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Change;
use super::player::{Player, Probe, shows};
use super::search::Search;
use crate::Span;
use crate::world::{Placement, StepId};

/// In the order of the game that gives them. Once the budget is spent, they are told less well, and as truly.
pub(super) fn changes(search: &Search, budget: &Budget) -> Vec<Change> {
    let way = search.way;
    let edited: FxHashSet<_> = search.replay.iter().flat_map(|it| &it.edits).map(|edit| edit.step).collect();
    let mut layouts: FxHashMap<Placement, Arc<Placement>> = FxHashMap::default();
    let change = |target: usize| {
        let probe = search.witness(target)?;
        let held = way.joint.stock.iter().zip(&probe.counts).filter(|held| *held.1 > 0);
        let layout = layouts.entry(without_idle_randoms(search, target, probe, budget));
        Some(Change {
            subject: way.from.subject(target),
            have: held.map(|(stock, &count)| (way.joint.item_path(stock.item), count)).collect(),
            layout: layout.or_insert_with_key(|layout| way.from.placement(layout).into()).clone(),
            through: edits_on_the_way(search, target, probe, &edited, budget),
        })
    };
    way.shared().filter_map(change).collect()
}

/// The layout, less the randoms for all of whose values the inventory is a witness.
fn without_idle_randoms(
    search: &Search,
    target: usize,
    Probe { counts, layout }: &Probe,
    budget: &Budget,
) -> Placement {
    let mut general = layout.clone();
    for random in (0..layout.randoms.len()).filter(|_| search.layouts.is_complete) {
        let value = general.randoms[random].take();
        let agrees = |other: &&Placement| {
            let mut values = general.randoms.iter().zip(&other.randoms);
            other.joins == layout.joins
                && other.randoms[random] != value
                && values.all(|(a, b)| a.is_none() || a == b)
        };
        let shows = |other| shows(&Player::both(search.way, other, budget), target, counts) == Ok(true);
        if !search.layouts.listed.iter().filter(agrees).all(shows) {
            general.randoms[random] = value;
        }
    }
    general
}

/// The statements of the `edited` steps in a play to the target. `None` among them stands for the goal.
fn edits_on_the_way(
    search: &Search,
    target: usize,
    probe: &Probe,
    edited: &FxHashSet<Option<StepId>>,
    budget: &Budget,
) -> Vec<Span> {
    let world = search.way.from.world();
    let play = budget
        .check()
        .and_then(|()| Player::both(search.way, &probe.layout, budget)[0].play(target, &probe.counts));
    let steps = play.iter().flatten().map(|turn| Some(turn.step));
    let steps =
        steps.chain((target == search.way.joint.goal()).then_some(None)).filter(|step| edited.contains(step));
    let spans: IndexSet<Span> =
        steps.map(|step| step.map_or(world.goal_span, |step| world.steps[step].span)).collect();
    spans.into_iter().collect()
}
