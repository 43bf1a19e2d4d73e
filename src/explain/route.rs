//! A play cut into legs, each with what it uses and spends.

use encodings::Unknown;

use crate::play::{FRESH, Play, Reads, Referee, State, add_costs, refused};
use crate::solve::Inventory;
use crate::world::{ExprId, ItemId, Leaf, Placement, Purse, SpotId, StepKind, World};

/// The part of a play from one location to the next.
#[derive(Clone, Debug, Default)]
pub struct Leg {
    /// The location that its last turn collects. The last leg has none, and ends at the goal.
    pub location: Option<SpotId>,
    /// Its turns.
    pub route: Play,
    /// The items and events that its conditions rely on.
    pub uses: Inventory,
    /// What its turns pay, in total.
    pub spends: Vec<(Purse, i64)>,
}

/// Replays a winning play.
pub(super) fn legs(world: &World, placement: &Placement, play: Play) -> Result<Vec<Leg>, Unknown> {
    let referee = Referee { world, placement };
    let (mut state, mut legs, mut leg) = (referee.start(&FRESH), Vec::new(), Leg::default());
    for turn in play {
        let step = &world.steps[turn.step];
        let mut items = items_read(world, &[step.guard, step.needs, step.always]);
        items.retain(|&item| turn.cost.iter().all(|paid| paid.0 != Purse::Consumable(item)));
        leg.rely(&mut state, items, |state| referee.allows(state, turn.step, &turn.cost))?;
        if !referee.apply(&mut state, turn.step, &turn.cost, referee.content(turn.step)) {
            return Err(refused());
        }
        leg.spends = add_costs(&leg.spends, &turn.cost).into_vec();
        leg.route.push(turn);
        if let StepKind::Collect(spot) = step.kind
            && !world.spots[spot].is_event
        {
            legs.push(Leg { location: Some(spot), ..std::mem::take(&mut leg) });
        }
    }
    leg.rely(&mut state, items_read(world, &[world.goal]), |state| referee.holds(state, world.goal))?;
    legs.push(leg);
    Ok(legs)
}

fn items_read(world: &World, conditions: &[ExprId]) -> Vec<ItemId> {
    let leaves = Reads::of(&world.exprs, conditions.iter().copied()).leaves.into_iter();
    leaves.filter_map(|leaf| if let Leaf::Count(item) = leaf { Some(item) } else { None }).collect()
}

impl Leg {
    /// Takes away as much of `items` as leaves the condition true, notes the rest as used, and gives all back.
    fn rely(
        &mut self,
        state: &mut State,
        mut items: Vec<ItemId>,
        holds: impl Fn(&State) -> bool,
    ) -> Result<(), Unknown> {
        if !holds(state) {
            return Err(refused());
        }
        // What is in use already is the last to go, which keeps the list short.
        items.sort_by_key(|&item| self.uses.iter().any(|used| used.0 == item));
        let before: Vec<i64> = items.iter().map(|&item| state.held[item]).collect();
        for &item in &items {
            let (mut low, mut enough) = (0, state.held[item]);
            while low < enough {
                state.held[item] = if low == 0 { 0 } else { low + (enough - low) / 2 };
                if holds(state) { enough = state.held[item] } else { low = state.held[item] + 1 }
            }
            state.held[item] = enough;
            let count = u32::try_from(enough).unwrap_or(u32::MAX);
            match self.uses.binary_search_by_key(&item, |used| used.0) {
                Ok(index) => self.uses[index].1 = self.uses[index].1.max(count),
                Err(index) if count > 0 => self.uses.insert(index, (item, count)),
                Err(_) => {}
            }
        }
        items.into_iter().zip(before).for_each(|(item, held)| state.held[item] = held);
        Ok(())
    }
}
