//! A quick proof that a search has found all that there is.
//!
//! Hand a hopeful player at the start all that was done in any position so far. If they can then do nothing more than
//! walk, no play does anything else either. That takes one walk, and saves trying the same things in other orders.

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::settle::Sight;
use super::{Search, Tier};

impl Search<'_> {
    /// Whether no play meets the quest or does more than is `done`. If so, the surveys hope for all that any gets.
    pub(super) fn is_closed(&mut self, done: &FixedBitSet) -> Result<bool, Unknown> {
        let mut state = self.terms.least.clone();
        for fact in done.difference(&self.terms.least.marks) {
            if self.risky[fact] {
                return Ok(false);
            }
            self.establish(&mut state, fact, 1);
        }
        let mut position = self.position(state);
        let mut sight = Sight::new(self, &position, Tier::Hopeful);
        sight.out.update(self, &mut position, None)?;
        let (edges, visits) = self.next_steps(&position.state, &sight);
        if !visits.is_empty()
            || edges.into_iter().any(|edge| !self.approaches(&mut position, &sight, edge).is_empty())
            || self.arrive(&mut position, &sight)
        {
            return Ok(false);
        }
        self.survey(&mut position, &sight)?;
        // Prices may have been cut short.
        self.effort.budget.check().map(|()| true)
    }
}
