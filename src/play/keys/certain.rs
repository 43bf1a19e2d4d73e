//! The doors that a player opens in the end whatever they do, found one ring at a time.
//!
//! Take what is already known to be certain. A terminal state's payments in one ring are a row of that ring's
//! table, one that could come about at best, and one where nothing more can be paid for even with only what is
//! certain. The doors common to all such rows are certain too. So the rings' states add up rather than
//! multiply. If the goal becomes certain, no order of doors strands the player; if not, nothing is shown.

use super::rings::{Ring, Row, keys};
use crate::play::board::Board;
use crate::play::circuit::{Closure, Gate};
use crate::world::{Content, ItemId, SpotId};

/// What is collected behind a row's doors.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Haul {
    /// Other items could open the whole world behind each row, so this is tried first.
    Keys,
    Everything,
}

/// What one placement tells about the rings' rows, in a game played from the start.
pub(crate) struct Certainty<'a, 'c> {
    board: &'a Board,
    /// A closure with every door shut, if rows are to be ruled out by what it takes to get to their doors.
    start: Option<Closure<'a>>,
    contents: &'c [Content],
    only_keys: Vec<Content>,
    /// By ring.
    prospects: Vec<Prospects<'a>>,
}

/// Which of a ring's rows could come about. Each part is worked out when it is first needed.
#[derive(Clone, Default)]
struct Prospects<'a> {
    /// Where the ring's keys are.
    finds: Vec<(SpotId, ItemId, i64)>,
    /// The rows that those keys could pay for, each with whether the player could get to all its doors.
    rows: Vec<(&'a Row, Option<bool>)>,
    /// Covers what a player gets who opens none of its doors.
    outside: Option<Closure<'a>>,
}

impl<'a, 'c> Certainty<'a, 'c> {
    /// One that also goes by what it takes to get to a row's doors from `start`. It shows more, and takes longer.
    pub fn from_start(start: &Closure<'a>, contents: &'c [Content]) -> Self {
        Self { start: Some(start.clone()), ..Self::new(start.board, contents) }
    }

    pub fn new(board: &'a Board, contents: &'c [Content]) -> Self {
        let (rings, circuit) = (board.rings(), &board.circuit);
        let mut only_keys = vec![Content::Empty; contents.len()];
        let mut prospects = vec![Prospects::default(); rings.rings.len()];
        for (spot, item) in
            SpotId::all(contents.len()).filter_map(|spot| Some((spot, contents[spot].item()?)))
        {
            for &(key, amount) in circuit.yields.get(item.index()) {
                if let Some(ring) = rings.of_key[key] {
                    only_keys[spot] = contents[spot];
                    prospects[ring].finds.push((spot, key, amount));
                }
            }
        }
        Self { board, start: None, contents, only_keys, prospects }
    }

    /// Opens in the closure every door that can be shown to be certain.
    ///
    /// Returns the payments of a way to get stuck in each ring, those for the certain doors included.
    pub fn open_doors(&mut self, closure: &mut Closure<'a>) -> Vec<usize> {
        let (rings, circuit) = (&closure.board.rings().rings, &closure.board.circuit);
        closure.run(self.contents);
        let mut stuck: Vec<Option<&Row>> = vec![None; rings.len()];
        // How many rings in a row have had nothing new. After one such round, the next hauls everything.
        let mut settled = 0;
        for (index, ring) in rings.iter().enumerate().cycle() {
            if settled == 2 * rings.len() {
                break;
            }
            let haul = if settled < rings.len() { Haul::Keys } else { Haul::Everything };
            settled += 1;
            let (open, offered) = open_and_offered(closure, ring);
            if offered == 0 || !ring.is_tabulated {
                stuck[index] = ring.rows.iter().find(|row| row.open == open);
                continue;
            }
            // The first payment beyond what is certain is on offer now. If only one is, and the player cannot stop short
            // of it, that is certain too, whatever the table says that they could do with items that they cannot have.
            let is_forced = offered.count_ones() == 1
                && is_only_offer(closure)
                && (ring.rows.iter().filter(|row| row.open == open))
                    .all(|row| !self.is_stuck(closure, ring, row, haul));
            let mut certain = if is_forced { open | offered } else { u64::MAX };
            stuck[index] = None;
            for position in 0..if is_forced { 0 } else { self.count_rows(index) } {
                if let Some(row) = self.row(index, position, open).filter(|row| certain & !row.open != 0)
                    && self.is_stuck(closure, ring, row, haul)
                    && (haul == Haul::Keys || self.can_come_about(closure, index, position))
                {
                    certain &= row.open;
                    stuck[index] = stuck[index].or(Some(row));
                }
            }
            if (is_forced || stuck[index].is_some()) && certain != open {
                ring.members(certain).for_each(|payment| closure.switch_on(circuit.door_of(payment)));
                closure.run(self.contents);
                settled = 0;
            }
        }
        let rows = rings.iter().zip(stuck).filter_map(|(ring, row)| Some(ring.members(row?.made)));
        rows.flatten().collect()
    }

    /// Switches on what a player gets in some ring whichever way they get stuck there, though by no one door. False if
    /// that is nothing new.
    pub fn add_common_gates(&mut self, closure: &mut Closure<'a>) -> bool {
        let before = closure.trail().len();
        for (index, ring) in closure.board.rings().rings.iter().enumerate() {
            let ((open, offered), mut common) = (open_and_offered(closure, ring), None::<Vec<Gate>>);
            for position in 0..if offered != 0 && ring.is_tabulated { self.count_rows(index) } else { 0 } {
                if let Some(row) = self.row(index, position, open)
                    && let Some(kept) =
                        self.if_stuck(closure, ring, row, Haul::Everything, |closure, gained| {
                            let gates = common.as_deref().unwrap_or(gained).iter().copied();
                            gates.filter(|&gate| closure.is_on(gate)).collect()
                        })
                    && self.can_come_about(closure, index, position)
                {
                    common = Some(kept);
                }
                if common.as_ref().is_some_and(Vec::is_empty) {
                    break;
                }
            }
            common.into_iter().flatten().for_each(|gate| closure.switch_on(gate));
            closure.run(self.contents);
        }
        closure.trail().len() > before
    }

    fn count_rows(&mut self, ring: usize) -> usize {
        let Prospects { finds, rows, .. } = &mut self.prospects[ring];
        if rows.is_empty() {
            rows.extend(affordable_rows(self.board, ring, finds).map(|row| (row, None)));
        }
        rows.len()
    }

    /// That row of the ring's prospects, if it has these doors open and is not known to be impossible.
    fn row(&self, ring: usize, position: usize, open: u64) -> Option<&'a Row> {
        let (row, is_possible) = self.prospects[ring].rows[position];
        (open & !row.open == 0 && is_possible != Some(false)).then_some(row)
    }

    fn can_come_about(&mut self, certain: &Closure, ring: usize, position: usize) -> bool {
        let (Prospects { rows, outside, .. }, ring) =
            (&mut self.prospects[ring], &self.board.rings().rings[ring]);
        let ((row, is_possible), Some(start)) = (&mut rows[position], &self.start) else { return true };
        let is_offered = |payment: usize| certain.is_on(certain.board.circuit.payments[payment].offer);
        ring.members(row.made).all(is_offered)
            || *is_possible.get_or_insert_with(|| {
                let outside = outside.get_or_insert_with(|| {
                    let mut outside = start.clone();
                    open_generously(&mut outside, self.contents, ring, 0);
                    outside
                });
                let mark = outside.mark();
                let is_possible = open_generously(outside, self.contents, ring, row.made);
                outside.undo(mark);
                is_possible
            })
    }

    /// Whether a player with the row's doors open may be unable to pay for another.
    fn is_stuck(&self, closure: &mut Closure, ring: &Ring, row: &Row, haul: Haul) -> bool {
        row.offers == 0 || self.if_stuck(closure, ring, row, haul, |_, _| ()).is_some()
    }

    /// If so, asks about that player, and the gates that the row's doors gained them.
    fn if_stuck<T>(
        &self,
        closure: &mut Closure,
        ring: &Ring,
        row: &Row,
        haul: Haul,
        ask: impl FnOnce(&Closure, &[Gate]) -> T,
    ) -> Option<T> {
        let (board, circuit) = (closure.board, &closure.board.circuit);
        let can_pay = |closure: &Closure| {
            ring.members(row.offers).map(|payment| &circuit.payments[payment]).any(|payment| {
                let spent = |key| keys(&row.spent).find(|spent| spent.0 == key).map_or(0, |spent| spent.1);
                closure.is_on(payment.offer)
                    && keys(&payment.cost).all(|(key, cost)| cost <= closure.gained[key] - spent(key))
            })
        };
        if can_pay(closure) {
            return None;
        }
        let (mark, contents) =
            (closure.mark(), if haul == Haul::Everything { self.contents } else { &self.only_keys });
        ring.members(row.made).for_each(|payment| closure.switch_on(circuit.door_of(payment)));
        closure.run(contents);
        if haul == Haul::Everything && self.start.is_some() && !can_pay(closure) {
            // The row may have doors that the player cannot be sure to get to. One who has paid for them did.
            for payment in ring.members(row.made) {
                if !closure.is_on(circuit.payments[payment].offer) {
                    board.rings().premises(circuit, payment).iter().for_each(|&gate| closure.switch_on(gate));
                }
            }
            closure.run(contents);
        }
        let answer = (!can_pay(closure)).then(|| ask(closure, closure.since(mark)));
        closure.undo(mark);
        answer
    }
}

/// The ring's payments whose doors are open, and those of the others that are on offer.
fn open_and_offered(closure: &Closure, ring: &Ring) -> (u64, u64) {
    let circuit = &closure.board.circuit;
    let open = ring.set(|payment| closure.is_on(circuit.door_of(payment)));
    (open, ring.set(|payment| closure.is_on(circuit.payments[payment].offer)) & !open)
}

/// Opens each door that is on offer and whose price was ever gained, but in the ring only by the payments `made`.
/// Says whether all of those were.
fn open_generously(closure: &mut Closure, contents: &[Content], ring: &Ring, made: u64) -> bool {
    let circuit = &closure.board.circuit;
    let others = (0..circuit.payments.len()).filter(|payment| !ring.payments.contains(payment));
    let mut waiting: Vec<usize> = ring.members(made).chain(others).collect();
    loop {
        closure.run(contents);
        let before = waiting.len();
        waiting.retain(|&index| {
            let payment = &circuit.payments[index];
            let is_paid = closure.is_on(payment.offer)
                && keys(&payment.cost).all(|(key, cost)| cost <= closure.gained[key]);
            is_paid.then(|| closure.switch_on(circuit.door_of(index))).is_none()
        });
        let is_done = waiting.first().is_none_or(|payment| !ring.payments.contains(payment));
        if waiting.len() == before || (is_done && made != 0) {
            closure.run(contents);
            return is_done;
        }
    }
}

/// The rows that a player with everything but the ring's own keys could pay for, fewest payments first.
fn affordable_rows<'a>(
    board: &'a Board,
    ring: usize,
    finds: &[(SpotId, ItemId, i64)],
) -> impl Iterator<Item = &'a Row> + use<'a> {
    let (circuit, ring) = (&board.circuit, &board.rings().rings[ring]);
    let mut is_affordable = vec![false; ring.rows.len()];
    is_affordable[0] = true;
    for (index, row) in ring.rows.iter().enumerate() {
        let found = |key: ItemId| {
            let within = finds.iter().filter(|find| find.1 == key && ring.may_reach(row, find.0));
            within.fold(circuit.starting[key], |all, find| all.saturating_add(find.2))
        };
        if is_affordable[index] {
            for &next in &row.next {
                is_affordable[next] |= keys(&ring.rows[next].spent).all(|(key, spent)| spent <= found(key));
            }
        }
    }
    ring.rows.iter().zip(is_affordable).filter_map(|(row, is_affordable)| is_affordable.then_some(row))
}

/// Whether no more than one payment is on offer in the whole world.
fn is_only_offer(closure: &Closure) -> bool {
    let circuit = &closure.board.circuit;
    let is_offered = |&payment: &usize| {
        closure.is_on(circuit.payments[payment].offer) && !closure.is_on(circuit.door_of(payment))
    };
    (0..circuit.payments.len()).filter(is_offered).nth(1).is_none()
}
