//! Small keys, in a world whose circuit is exact but for its doors.
//!
//! There a state is just the payments made: everything else can be caught up on at any time. Paying only ever
//! adds, so whatever some play gets is had in a *terminal* state, where nothing more can be paid for, and a
//! player can be stranded exactly when some terminal state is not won. The search skips orders of payment but
//! no terminal state, up to twins:
//!
//! - a ring with keys enough for all its doors has no choice to make;
//! - a ring that has on offer all that it could have, whatever else is opened, can be settled first;
//! - of two pockets alike in every way, opening either is the same.

mod certain;
mod premises;
mod rings;

pub(crate) use certain::Certainty;
pub(crate) use rings::Rings;

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::rings::{Ring, keys};
use super::circuit::{Closure, Gate, Mark};
use super::effort::Effort;
use super::quest::{Quest, Survey};
use crate::world::{Content, ItemId};

/// After this many states it pays to work out which doors can be opened at all.
const STATES_BEFORE_BOUND: usize = 24;

type Choices = SmallVec<[usize; 8]>;
type Made = SmallVec<[u64; 2]>;

/// What a visitor makes of a state.
#[derive(PartialEq, Eq)]
enum Verdict {
    Found,
    Skip,
    GoOn,
}

/// By item: how many were paid.
pub(crate) struct Spent(Vec<i64>);

impl Spent {
    #[inline]
    fn can_pay(&self, closure: &Closure, payment: usize) -> bool {
        let circuit = &closure.board.circuit;
        let payment = &circuit.payments[payment];
        closure.is_on(payment.offer)
            && closure.can_switch_on(circuit.doors[payment.door].gate)
            && keys(&payment.cost).all(|(key, amount)| amount <= closure.gained[key] - self.0[key])
    }

    pub fn can_pay_any(&self, closure: &Closure) -> bool {
        (0..closure.board.circuit.payments.len()).any(|payment| self.can_pay(closure, payment))
    }
}

pub(crate) struct Keys<'a, 'c> {
    pub closure: &'c mut Closure<'a>,
    contents: &'c [Content],
    effort: &'c Effort<'c>,
    rings: &'a Rings,
    /// The payments made, in order and as a set.
    pub paid: Vec<usize>,
    marks: Vec<Mark>,
    made: Made,
    pub spent: Spent,
    /// By door: the same number for twins. Empty when they must be told apart.
    twins: Vec<usize>,
    /// Whether the rings' tables hold: no door was open from the outset.
    is_fresh: bool,
    /// Covers the doors that any play opens.
    openable: Option<FixedBitSet>,
}

impl<'a, 'c> Keys<'a, 'c> {
    pub fn new(closure: &'c mut Closure<'a>, contents: &'c [Content], effort: &'c Effort<'c>) -> Self {
        let board = closure.board;
        closure.run(contents);
        Self {
            is_fresh: board.circuit.doors.iter().all(|door| !closure.is_on(door.gate)),
            closure,
            contents,
            effort,
            rings: board.rings(),
            paid: Vec::new(),
            marks: Vec::new(),
            made: Made::from_elem(0, board.circuit.payments.len().div_ceil(64)),
            spent: Spent(vec![0; board.world.items.len()]),
            twins: Vec::new(),
            openable: None,
        }
    }

    /// Whether some play meets the quest. If so, this is left in its last state.
    pub fn find(&mut self, quest: &Quest) -> Result<bool, Unknown> {
        self.pair_twins(quest);
        self.explore(None, &mut |keys, states, choices| {
            Ok(if quest.is_met(keys.closure) {
                Verdict::Found
            } else if choices > 1 && states > STATES_BEFORE_BOUND && !keys.may_meet(quest)? {
                Verdict::Skip
            } else {
                Verdict::GoOn
            })
        })
    }

    /// Whether some play ends where nothing can be paid for and the goal is not met. If so, this is left there.
    pub fn find_dead_end(&mut self) -> Result<bool, Unknown> {
        self.pair_twins(&Quest::default());
        let mut certainty = self.is_fresh.then(|| Certainty::keen(self.closure, self.contents));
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
        self.explore(None, &mut |keys, _, choices| {
            Ok(match (keys.closure.is_on(keys.closure.board.circuit.goal), choices) {
                (true, _) => Verdict::Skip,
                (false, 0) => Verdict::Found,
                (false, 2..) if is_safe(keys.closure) => Verdict::Skip,
                (false, _) => Verdict::GoOn,
            })
        })
    }

    /// Makes these payments, whether or not they could be made, and then any that can, until a terminal state.
    pub fn run_out(&mut self, forced: &[usize]) {
        forced.iter().for_each(|&payment| self.pay(payment));
        let payments = self.closure.board.circuit.payments.len();
        while let Some(payment) = (0..payments).find(|&payment| self.can_pay(payment)) {
            self.pay(payment);
        }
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
                let wins_after = |&payment: &usize| winnable[&toggled(self.made.clone(), payment)];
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
        while let Some(&payment) = self.paid.last() {
            self.take_back();
            let before = self.paid.len();
            if before == 0 || self.find(&goal)? {
                while self.paid.len() > before {
                    self.take_back();
                }
                self.pay(payment);
                return Ok(keys(&self.closure.board.circuit.payments[payment].cost)
                    .next()
                    .map(|cost| cost.0));
            }
        }
        Ok(None)
    }

    pub fn survey(&mut self) -> Result<Survey, Unknown> {
        self.twins.clear();
        let mut survey = Survey::of(self.closure);
        self.explore(None, &mut |keys, states, choices| {
            let is_hard = choices > 1 && states > STATES_BEFORE_BOUND;
            if choices == 0 || is_hard {
                survey.add(&Survey::of(keys.closure));
            }
            let is_stale =
                is_hard && keys.at_best(|best| Survey::of(best).beyond(&survey).next().is_none())?;
            Ok(if is_stale { Verdict::Skip } else { Verdict::GoOn })
        })?;
        Ok(survey)
    }

    /// Those of `spots` that are within reach in every terminal state.
    pub fn certain(&mut self, mut spots: FixedBitSet) -> Result<FixedBitSet, Unknown> {
        self.twins.clear();
        self.explore(None, &mut |keys, _, choices| {
            let reached = keys.closure.reached();
            if choices == 0 {
                spots.intersect_with(&reached);
            }
            Ok(if spots.is_subset(&reached) { Verdict::Skip } else { Verdict::GoOn })
        })?;
        Ok(spots)
    }

    fn can_pay(&self, payment: usize) -> bool {
        self.spent.can_pay(self.closure, payment)
    }

    fn held(&self, key: ItemId) -> i64 {
        self.closure.gained[key] - self.spent.0[key]
    }

    #[inline]
    fn door_of(&self, payment: usize) -> Gate {
        self.closure.board.circuit.door_of(payment)
    }

    fn pay(&mut self, payment: usize) {
        self.marks.push(self.closure.mark());
        self.paid.push(payment);
        self.account(payment, 1);
        self.closure.switch_on(self.door_of(payment));
        self.closure.run(self.contents);
    }

    pub fn take_back(&mut self) {
        if let Some((payment, mark)) = self.paid.pop().zip(self.marks.pop()) {
            self.account(payment, -1);
            self.closure.undo(mark);
        }
    }

    /// Makes this state the first, which no search goes back from.
    pub fn go_on_from_here(&mut self) {
        self.paid.clear();
        self.marks.clear();
        self.openable = None;
    }

    pub fn take_all_back(&mut self) {
        while !self.paid.is_empty() {
            self.take_back();
        }
    }

    fn account(&mut self, payment: usize, sign: i64) {
        self.made = toggled(std::mem::take(&mut self.made), payment);
        keys(&self.closure.board.circuit.payments[payment].cost)
            .for_each(|(key, n)| self.spent.0[key] += sign * n);
    }

    /// Visits the states that follow this one, depth first, each with the number of states before it and of
    /// its choices. With `only`, that ring alone is paid for.
    fn explore(
        &mut self,
        only: Option<&Ring>,
        visit: &mut dyn FnMut(&mut Self, usize, usize) -> Result<Verdict, Unknown>,
    ) -> Result<bool, Unknown> {
        let mut seen = FxHashSet::<Made>::default();
        let mut frames: Vec<(Choices, usize)> = Vec::new();
        loop {
            let (mut choices, ring) = self.choices(only, frames.last().map_or(0, |frame| frame.1));
            match visit(self, seen.len(), choices.len())? {
                Verdict::Found => return Ok(true),
                Verdict::Skip => choices.clear(),
                Verdict::GoOn => choices.reverse(),
            }
            frames.push((choices, ring));
            while let Some((choices, _)) = frames.last_mut() {
                match choices.pop() {
                    Some(payment) if seen.insert(toggled(self.made.clone(), payment)) => {
                        self.effort.check(seen.len(), seen.len() * (48 + 8 * self.made.len()))?;
                        self.pay(payment);
                        break;
                    }
                    Some(_) => {}
                    None if frames.len() == 1 => return Ok(false),
                    None => {
                        frames.pop();
                        self.take_back();
                    }
                }
            }
        }
    }

    /// Payments of which every terminal state that follows has one, and the ring to look at first next time.
    fn choices(&self, only: Option<&Ring>, first: usize) -> (Choices, usize) {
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
                totals.push((key, self.held(key)));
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

    fn pair_twins(&mut self, quest: &Quest) {
        let board = self.closure.board;
        self.twins.clear();
        if quest.stand.is_some() || self.rings.pockets.iter().flatten().nth(1).is_none() {
            return;
        }
        let mut wanted = board.world.no_spots();
        wanted.extend(quest.wanted.iter().map(|spot| spot.index()));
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

    fn without_twins(&self, payments: impl Iterator<Item = usize>) -> Choices {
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

    /// False only if no state after this one meets the quest.
    fn may_meet(&mut self, quest: &Quest) -> Result<bool, Unknown> {
        // What is out of reach with every door generous needs no look at which can be opened.
        if self.openable.is_none() {
            let mark = self.closure.mark();
            self.closure.switch_on(Gate::GENEROUS);
            self.closure.run(self.contents);
            let is_met = quest.is_met(self.closure);
            self.closure.undo(mark);
            if !is_met {
                return Ok(false);
            }
        }
        self.at_best(|best| quest.is_met(best))
    }

    /// Asks about a closure that covers every state after this one.
    pub fn at_best<T>(&mut self, ask: impl FnOnce(&Closure) -> T) -> Result<T, Unknown> {
        let openable = match self.openable.take() {
            Some(openable) => openable,
            None => self.find_openable()?,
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
        let circuit = &self.closure.board.circuit;
        let (resume, twins) = (self.paid.clone(), std::mem::take(&mut self.twins));
        self.take_all_back();
        let mut openable = FixedBitSet::with_capacity(circuit.doors.len());
        loop {
            let before = openable.count_ones(..);
            for ring in &self.rings.rings {
                let doors = || ring.payments.iter().map(|&payment| circuit.payments[payment].door);
                let is_complete = |openable: &FixedBitSet| doors().all(|door| openable.contains(door));
                if is_complete(&openable) {
                    continue;
                }
                let mark = self.closure.mark();
                for door in openable.ones().filter(|&door| doors().all(|own| own != door)) {
                    self.closure.switch_on(circuit.doors[door].gate);
                }
                self.closure.run(self.contents);
                self.explore(Some(ring), &mut |keys, _, _| {
                    let payable = ring.payments.iter().filter(|&&payment| keys.can_pay(payment));
                    openable.extend(payable.map(|&payment| circuit.payments[payment].door));
                    Ok(if is_complete(&openable) { Verdict::Found } else { Verdict::GoOn })
                })?;
                self.take_all_back();
                self.closure.undo(mark);
            }
            if openable.count_ones(..) == before {
                break;
            }
        }
        self.twins = twins;
        resume.into_iter().for_each(|payment| self.pay(payment));
        Ok(openable)
    }
}

fn toggled(mut made: Made, payment: usize) -> Made {
    made[payment / 64] ^= 1 << (payment % 64);
    made
}
