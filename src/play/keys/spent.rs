//! The keys that a player has paid.

use super::rings::keys;
use crate::play::board::Board;
use crate::play::circuit::Closure;
use crate::world::{Content, ItemId};

/// By item: how many were paid.
pub(crate) struct Spent(Vec<i64>);

impl Spent {
    pub fn nothing(board: &Board) -> Self {
        Self(vec![0; board.world.items.len()])
    }

    #[inline]
    pub(super) fn left(&self, closure: &Closure, key: ItemId) -> i64 {
        closure.gained[key] - self.0[key]
    }

    #[inline]
    pub(super) fn can_pay(&self, closure: &Closure, payment: usize) -> bool {
        let circuit = &closure.board.circuit;
        let payment = &circuit.payments[payment];
        closure.is_on(payment.offer)
            && closure.can_switch_on(circuit.doors[payment.door].gate)
            && keys(&payment.cost).all(|(key, amount)| amount <= self.left(closure, key))
    }

    pub fn can_pay_any(&self, closure: &Closure) -> bool {
        (0..closure.board.circuit.payments.len()).any(|payment| self.can_pay(closure, payment))
    }

    /// Counts the payment, or with -1 takes it back.
    pub(super) fn count(&mut self, board: &Board, payment: usize, sign: i64) {
        keys(&board.circuit.payments[payment].cost).for_each(|(key, amount)| self.0[key] += sign * amount);
    }

    /// Makes the payment, whether or not it could be made.
    pub fn pay(&mut self, closure: &mut Closure, contents: &[Content], payment: usize) {
        self.count(closure.board, payment, 1);
        closure.switch_on(closure.board.circuit.door_of(payment));
        closure.run(contents);
    }

    /// Makes any payments that can be made, until a terminal state.
    pub fn run_out(&mut self, closure: &mut Closure, contents: &[Content]) {
        let (payments, mut next) = (closure.board.circuit.payments.len(), 0);
        closure.run(contents);
        while let Some(payment) =
            (next..payments).chain(0..next).find(|&payment| self.can_pay(closure, payment))
        {
            self.pay(closure, contents, payment);
            next = payment + 1;
        }
    }
}
