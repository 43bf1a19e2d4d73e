//! What can be asked about the states of a world with doors.

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::rings::keys;
use super::{Certainty, Choices, Keys, Made, Verdict, Visit, toggled};
use crate::play::circuit::Closure;
use crate::play::quest::{Quest, Survey};
use crate::world::ItemId;

impl<'a> Keys<'a, '_> {
    /// Whether some play meets the quest. If so, this is left in its last state.
    pub fn find(&mut self, quest: &Quest) -> Result<bool, Unknown> {
        self.pair_twins(quest);
        self.explore(None, &mut |keys, visit| match quest.is_met(keys.closure) {
            true => Ok(Verdict::Found),
            false => keys.prune(visit, |best| quest.is_met(best)),
        })
    }

    /// Whether some play ends where nothing can be paid for and the goal is not met. If so, this is left there.
    pub fn find_dead_end(&mut self) -> Result<bool, Unknown> {
        self.pair_twins(&Quest::default());
        let mut certainty = self.is_fresh.then(|| Certainty::from_start(self.closure, self.contents));
        let mut has_looked = false;
        let mut is_safe = |closure: &mut Closure<'a>| {
            let Some(certainty) = &mut certainty else { return false };
            let mark = closure.mark();
            // Common gates are dear to find, and seldom help deeper down once they have failed.
            let is_first = !std::mem::replace(&mut has_looked, true);
            let is_safe = loop {
                certainty.open_doors(closure);
                let is_won = closure.is_on(closure.board.circuit.goal);
                if is_won || !(is_first && certainty.add_common_gates(closure)) {
                    break is_won;
                }
            };
            closure.undo(mark);
            is_safe
        };
        self.explore(None, &mut |keys, Visit { choices, .. }| {
            Ok(match (keys.closure.is_on(keys.closure.board.circuit.goal), choices) {
                (true, _) => Verdict::Skip,
                (false, 0) => Verdict::Found,
                (false, 2..) if is_safe(keys.closure) => Verdict::Skip,
                (false, _) => Verdict::GoOn,
            })
        })
    }

    /// Looks for a payment in one of `careful` that turns a winnable state into one that is not, and names
    /// that key. This is then left just after the payment.
    pub fn find_fatal_payment(&mut self, careful: &[ItemId]) -> Result<Option<ItemId>, Unknown> {
        self.pair_twins(&Quest::default());
        let circuit = &self.closure.board.circuit;
        let mut winnable = FxHashMap::<Made, bool>::default();
        // Each state on the way, its payments, and how many of them were tried.
        let mut frames: Vec<(Choices, usize)> = Vec::new();
        loop {
            if self.closure.is_on(circuit.goal) {
                winnable.insert(self.made.clone(), true);
            }
            if winnable.contains_key(&self.made) {
                self.take_back();
            } else {
                self.effort
                    .check(winnable.len() + frames.len(), winnable.len() * (48 + 8 * self.made.len()))?;
                frames
                    .push((self.without_twins((0..circuit.payments.len()).filter(|&p| self.can_pay(p))), 0));
            }
            loop {
                let Some((choices, tried)) = frames.last_mut() else { return Ok(None) };
                if let Some(&payment) = choices.get(*tried) {
                    *tried += 1;
                    self.pay(payment);
                    break;
                }
                let wins_after = |&payment: &usize| winnable[&toggled(&self.made, payment)];
                let (good, bad): (Choices, Choices) = choices.iter().copied().partition(wins_after);
                let key_of = |payment: usize| {
                    keys(&circuit.payments[payment].cost).find(|cost| careful.contains(&cost.0))
                };
                if let Some((payment, (key, _))) =
                    bad.iter().find_map(|&payment| Some((payment, key_of(payment)?)))
                    && !good.is_empty()
                {
                    self.pay(payment);
                    return Ok(Some(key));
                }
                winnable.insert(self.made.clone(), !good.is_empty());
                frames.pop();
                self.take_back();
            }
        }
    }

    /// From a dead end in a game that can be won, goes back to just after the payment that lost it, and names
    /// that payment's key.
    pub fn back_to_fatal_payment(&mut self) -> Result<Option<ItemId>, Unknown> {
        let goal = Quest { goal: true, ..Quest::default() };
        // The game can be won after that many of these payments, and not after that many.
        let (payments, mut won, mut lost) = (self.paid.clone(), 0, self.paid.len());
        while won + 1 < lost {
            let middle = won.midpoint(lost);
            self.go_to(&payments[..middle]);
            if self.find(&goal)? { won = middle } else { lost = middle }
        }
        self.go_to(&payments[..lost]);
        let circuit = &self.closure.board.circuit;
        Ok(self
            .paid
            .last()
            .and_then(|&payment| keys(&circuit.payments[payment].cost).next())
            .map(|cost| cost.0))
    }

    pub fn survey(&mut self) -> Result<Survey, Unknown> {
        self.twins.clear();
        let mut survey = Survey::of(self.closure);
        self.explore(None, &mut |keys, visit| {
            if visit.choices == 0 || visit.is_worth_bounding() {
                survey.add(&Survey::of(keys.closure));
            }
            keys.prune(visit, |best| Survey::of(best).beyond(&survey).next().is_some())
        })?;
        Ok(survey)
    }

    /// Those of `spots` that are within reach in every terminal state.
    pub fn certain(&mut self, mut spots: FixedBitSet) -> Result<FixedBitSet, Unknown> {
        self.twins.clear();
        self.explore(None, &mut |keys, Visit { choices, .. }| {
            let reached = keys.closure.reached();
            if choices == 0 {
                spots.intersect_with(&reached);
            }
            Ok(if spots.is_subset(&reached) { Verdict::Skip } else { Verdict::GoOn })
        })?;
        Ok(spots)
    }
}
