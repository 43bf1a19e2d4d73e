//! What spending a consumable can put out of reach.

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::circuit::Undecided;
use super::effort::check_memory;
use super::keys::Keys;
use super::lists::Lists;
use super::quest::Quest;
use super::referee::{Referee, State};
use super::traps::{Graph, explore};
use super::trial::Trial;
use crate::world::{Purse, SpotId};

impl Trial<'_, '_> {
    /// The locations that, in some play, can be collected just before a consumable is spent and never after. Such
    /// events may be listed too.
    pub fn lost_by_spending(&self) -> Result<FixedBitSet, Unknown> {
        match self.exact_closure(&Quest::default(), Undecided::Hinders) {
            Some(mut closure) => {
                let collectable = self.survey()?.collected;
                let mut keys = Keys::new(&mut closure, &self.placement.contents, self.effort);
                Ok(&collectable ^ &keys.certain(collectable.clone())?)
            }
            None => self.lost_by_payments()?.map_or_else(|| self.lost_in_some_state(), Ok),
        }
    }

    fn lost_in_some_state(&self) -> Result<FixedBitSet, Unknown> {
        let world = &self.board.world;
        let referee = Referee { world, placement: &self.placement };
        let Graph { states, moves, .. } = explore(self.board, referee, self.progress, false, self.effort)?;
        check_memory(states.len() * (64 + world.spots.len() / 8))?;
        let is_had = |state: &State, spot: SpotId| {
            let step = world.spots[spot].step;
            let is_possible =
                |cost: &[_]| referee.apply(&mut state.clone(), step, cost, referee.content(step));
            state.marks[spot.index()] || referee.costs(state, step).iter().any(|cost| is_possible(cost))
        };
        // By state: what is collected, or still can be.
        let mut ahead = vec![world.no_spots(); states.len()];
        for (spots, state) in ahead.iter_mut().zip(&states) {
            self.effort.budget.check()?;
            spots.extend(
                SpotId::all(world.spots.len()).filter(|&spot| is_had(state, spot)).map(SpotId::index),
            );
        }
        let sources = Lists::group(states.len(), moves.iter().map(|&(from, to, _)| (to, from)));
        let mut changed: Vec<usize> = (0..states.len()).collect();
        while let Some(to) = changed.pop() {
            self.effort.budget.check()?;
            for &from in sources.get(to) {
                if !ahead[to].is_subset(&ahead[from]) {
                    ahead[from] = &ahead[from] | &ahead[to];
                    changed.push(from);
                }
            }
        }
        let mut lost = world.no_spots();
        for (from, to, turn) in &moves {
            if turn.cost.iter().any(|paid| matches!(paid.0, Purse::Consumable(_))) {
                lost.extend(ahead[*from].difference(&ahead[*to]));
            }
        }
        Ok(lost)
    }
}
