//! The payments that a search must try. It skips orders of payment but no terminal state, up to twins:
//!
//! - a ring with keys enough for all its doors has no choice to make;
//! - a ring that has on offer all that it could have, whatever else is opened, can be settled first;
//! - of two pockets alike in every way, opening either is the same.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::rings::{Ring, keys};
use super::{Choices, Keys};
use crate::play::quest::Quest;
use crate::world::ItemId;

impl Keys<'_, '_> {
    /// Payments of which every terminal state that follows has one, and the ring to look at first next time.
    pub(super) fn choices(&self, only: Option<&Ring>, first: usize) -> (Choices, usize) {
        let rings = only.map_or(&self.rings.rings[..], std::slice::from_ref);
        let mut all = Choices::new();
        for index in (first..rings.len()).chain(0..first) {
            let ring = &rings[index];
            let payable: Choices =
                ring.payments.iter().copied().filter(|&payment| self.can_pay(payment)).collect();
            if payable.is_empty() {
                continue;
            }
            if self.has_keys_for_all(ring) {
                return (Choices::from_slice(&payable[..1]), index);
            }
            if self.is_ripe(ring, &payable) {
                return (self.without_twins(payable.into_iter()), index);
            }
            all.extend(payable);
        }
        (self.without_twins(all.into_iter()), first)
    }

    fn closed(&self, ring: &Ring) -> impl Iterator<Item = usize> + Clone {
        ring.payments.iter().copied().filter(|&payment| self.closure.can_switch_on(self.door_of(payment)))
    }

    fn has_keys_for_all(&self, ring: &Ring) -> bool {
        let payments = &self.closure.board.circuit.payments;
        let mut totals = SmallVec::<[(ItemId, i64); 2]>::new();
        self.closed(ring).flat_map(|payment| keys(&payments[payment].cost)).all(|(key, amount)| {
            let index = totals.iter().position(|total| total.0 == key).unwrap_or_else(|| {
                totals.push((key, self.spent.left(self.closure, key)));
                totals.len() - 1
            });
            totals[index].1 -= amount;
            totals[index].1 >= 0
        })
    }

    /// Whether no other payment of the ring can become possible until one of `payable` is made.
    fn is_ripe(&self, ring: &Ring, payable: &[usize]) -> bool {
        let made = || ring.set(|payment| self.made[payment / 64] >> (payment % 64) & 1 == 1);
        let row = || ring.row_of.get(&made()).and_then(|&row| ring.rows.get(row));
        self.closed(ring).count() == payable.len()
            || (self.is_fresh && row().is_some_and(|row| row.offers.count_ones() as usize == payable.len()))
    }

    pub(super) fn pair_twins(&mut self, quest: &Quest) {
        let board = self.closure.board;
        self.twins.clear();
        if quest.stand.is_some() || self.rings.pockets.iter().flatten().nth(1).is_none() {
            return;
        }
        let wanted = board.world.spot_set(quest.wanted.iter().copied());
        let mut first_alike = FxHashMap::default();
        let twins = self.rings.pockets.iter().enumerate().map(|(door, pocket)| {
            let Some(pocket) = pocket else { return door };
            let inside = pocket.spots.iter().map(|&spot| {
                let yields = self.contents[spot].item().map(|item| board.circuit.yields.get(item.index()));
                (yields.unwrap_or_default(), wanted.contains(spot.index()))
            });
            *first_alike.entry((pocket.shape, inside.collect::<SmallVec<[_; 2]>>())).or_insert(door)
        });
        self.twins = twins.collect();
    }

    pub(super) fn without_twins(&self, payments: impl Iterator<Item = usize>) -> Choices {
        let twin = |payment: usize| {
            let door = self.closure.board.circuit.payments[payment].door;
            self.twins.get(door).filter(|_| self.rings.pockets[door].is_some())
        };
        let mut kept = Choices::new();
        for payment in payments {
            if twin(payment).is_none() || kept.iter().all(|&other| twin(other) != twin(payment)) {
                kept.push(payment);
            }
        }
        kept
    }
}
