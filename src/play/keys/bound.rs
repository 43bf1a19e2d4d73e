//! Upper bounds on the states that are still to come, for a search that has had to turn back a few times.

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::rings::Ring;
use super::{Keys, Verdict, Visit};
use crate::play::circuit::{Closure, Gate};
use crate::play::shrink::leave_one_out;

/// After this many it pays to work out which doors can be opened at all.
const DETOURS_BEFORE_BOUND: usize = 16;

/// A bound takes in every ring. Beyond this many, each counts as a state toward a limit on effort.
const FREE_RINGS: usize = 32;

impl Visit {
    pub(super) fn is_worth_bounding(self) -> bool {
        self.choices > 1 && self.detours > DETOURS_BEFORE_BOUND
    }
}

impl Keys<'_, '_> {
    /// Whether to go on in search of a state that `is_wanted`, of which more is never worse.
    pub(super) fn prune(
        &mut self,
        visit: Visit,
        is_wanted: impl Fn(&Closure) -> bool,
    ) -> Result<Verdict, Unknown> {
        if !visit.is_worth_bounding() {
            return Ok(Verdict::GoOn);
        }
        if self.openable.is_none()
            && !(self.with_generous_doors(&is_wanted) && self.at_start(|keys| keys.at_best(&is_wanted))?)
        {
            return Ok(Verdict::GiveUp);
        }
        self.toil += self.rings.rings.len().saturating_sub(FREE_RINGS);
        self.effort.budget.check()?;
        Ok(if self.at_best(is_wanted)? { Verdict::GoOn } else { Verdict::Skip })
    }

    fn with_generous_doors<T>(&mut self, ask: impl FnOnce(&Closure) -> T) -> T {
        let mark = self.closure.mark();
        self.closure.switch_on(Gate::GENEROUS);
        self.closure.run(self.contents);
        let answer = ask(self.closure);
        self.closure.undo(mark);
        answer
    }

    /// Asks in the first state, and then comes back to this one.
    fn at_start<T>(&mut self, ask: impl FnOnce(&mut Self) -> Result<T, Unknown>) -> Result<T, Unknown> {
        let paid = self.paid.clone();
        self.take_all_back();
        let answer = ask(self)?;
        self.go_to(&paid);
        Ok(answer)
    }

    /// Asks about a closure that covers every state after this one.
    pub fn at_best<T>(&mut self, ask: impl FnOnce(&Closure) -> T) -> Result<T, Unknown> {
        let openable = match self.openable.take() {
            Some(openable) => openable,
            None => self.at_start(Self::find_openable)?,
        };
        let payments = &self.closure.board.circuit.payments;
        let mark = self.closure.mark();
        loop {
            let before = self.closure.trail().len();
            for payment in (0..payments.len()).filter(|&payment| openable.contains(payments[payment].door)) {
                if self.can_pay(payment) {
                    self.closure.switch_on(self.door_of(payment));
                    self.closure.run(self.contents);
                }
            }
            if self.closure.trail().len() == before {
                break;
            }
        }
        let answer = ask(self.closure);
        self.closure.undo(mark);
        self.openable = Some(openable);
        Ok(answer)
    }

    /// Plays each ring alone, with the other rings' doors open as far as they are known to open, until no more do.
    fn find_openable(&mut self) -> Result<FixedBitSet, Unknown> {
        let (twins, start) = (std::mem::take(&mut self.twins), self.closure.mark());
        let mut openable = FixedBitSet::with_capacity(self.closure.board.circuit.doors.len());
        let mut unsettled: Vec<&Ring> = self.rings.rings.iter().collect();
        loop {
            self.effort.budget.check()?;
            let (before, mut outcome) = (openable.count_ones(..), Ok(()));
            leave_one_out(
                &mut (&mut *self, &mut openable),
                &unsettled,
                &|(keys, openable), rings| {
                    let mark = keys.closure.mark();
                    keys.open_for_free(rings, openable);
                    mark
                },
                &|(keys, _), _, mark| keys.closure.undo(mark),
                &mut |(keys, openable), left| {
                    if let ([ring], Ok(())) = (left, &outcome) {
                        outcome = keys.play_alone(ring, openable);
                    }
                    true
                },
            );
            outcome?;
            if openable.count_ones(..) == before {
                break;
            }
            // A ring whose doors all open is played no more, so they can stay open.
            let settled: Vec<&Ring> =
                unsettled.extract_if(.., |ring| self.has_all(ring, &openable)).collect();
            self.open_for_free(&settled, &openable);
        }
        self.closure.undo(start);
        self.twins = twins;
        Ok(openable)
    }

    fn has_all(&self, ring: &Ring, doors: &FixedBitSet) -> bool {
        ring.payments.iter().all(|&payment| doors.contains(self.closure.board.circuit.payments[payment].door))
    }

    /// Opens those of the rings' doors that are among `doors`.
    fn open_for_free(&mut self, rings: &[&Ring], doors: &FixedBitSet) {
        let circuit = &self.closure.board.circuit;
        for &payment in rings.iter().flat_map(|ring| &ring.payments) {
            if doors.contains(circuit.payments[payment].door) {
                self.closure.switch_on(circuit.door_of(payment));
            }
        }
        self.closure.run(self.contents);
    }

    /// Adds the doors that a player can open who pays only in this ring.
    fn play_alone(&mut self, ring: &Ring, openable: &mut FixedBitSet) -> Result<(), Unknown> {
        if !ring.payments.iter().any(|&payment| self.can_pay(payment)) {
            return Ok(());
        }
        let payments = &self.closure.board.circuit.payments;
        let outcome = self.explore(Some(ring), &mut |keys, _| {
            let payable = ring.payments.iter().filter(|&&payment| keys.can_pay(payment));
            openable.extend(payable.map(|&payment| payments[payment].door));
            Ok(if keys.has_all(ring, openable) { Verdict::GiveUp } else { Verdict::GoOn })
        });
        // A search that ran out of effort has not gone back.
        self.take_all_back();
        outcome.map(|_| ())
    }
}
