//! The doors that a player opens in the end whatever they do, found one ring at a time.
//!
//! Take what is already known to be certain. A terminal state's payments in one ring are a row of that ring's
//! table, one that the keys could pay for at best, and one where nothing more can be paid for even with only
//! what is certain. The doors common to all such rows are certain too. So the rings' states add up rather than
//! multiply. If the goal becomes certain, no order of doors strands the player; if not, nothing is shown.

use super::rings::{Ring, Row, keys};
use crate::play::circuit::Closure;
use crate::world::{Content, ItemId, SpotId};

/// Opens in the closure, which is of a game played from the start, every door that can be shown to be certain.
///
/// Returns the payments of a way to get stuck in each ring, those for the certain doors included.
pub(crate) fn open_certain_doors(closure: &mut Closure, contents: &[Content]) -> Vec<usize> {
    let (board, circuit) = (closure.board, &closure.board.circuit);
    let rings = board.rings();
    // Items other than keys could open the whole world behind each row, so at first they are left out.
    let mut only_keys = vec![Content::Empty; contents.len()];
    let mut finds = vec![Vec::new(); rings.rings.len()];
    for (spot, item) in SpotId::all(contents.len()).filter_map(|spot| Some((spot, contents[spot].item()?))) {
        for &(key, amount) in circuit.yields.get(item.index()) {
            if let Some(ring) = rings.of_key[key] {
                only_keys[spot] = contents[spot];
                finds[ring].push((spot, key, amount));
            }
        }
    }
    closure.run(contents);
    let mut stuck: Vec<Option<&Row>> = vec![None; rings.rings.len()];
    let mut feasible = vec![None; rings.rings.len()];
    // How many rings in a row have had nothing new. After one such round, the next collects everything.
    let mut settled = 0;
    for (index, ring) in rings.rings.iter().enumerate().cycle() {
        if settled == 2 * rings.rings.len() {
            break;
        }
        let behind_rows = if settled < rings.rings.len() { &only_keys } else { contents };
        settled += 1;
        let open = ring.set(|payment| closure.is_on(circuit.door_of(payment)));
        let offered = ring.set(|payment| closure.is_on(circuit.payments[payment].offer)) & !open;
        if offered == 0 || !ring.is_tabulated {
            stuck[index] = ring.rows.iter().find(|row| row.open == open);
            continue;
        }
        // The first payment beyond what is certain is on offer now. If only one is, and the player cannot stop short
        // of it, that is certain too, whatever the table says that they could do with items that they cannot have.
        let is_forced = offered.count_ones() == 1
            && is_only_offer(closure)
            && ring
                .rows
                .iter()
                .filter(|row| row.open == open)
                .all(|row| !is_stuck(closure, behind_rows, ring, row));
        let mut certain = if is_forced { open | offered } else { u64::MAX };
        stuck[index] = None;
        let rows = feasible[index].get_or_insert_with(|| feasible_rows(closure, ring, &finds[index]));
        for row in rows.iter().filter(|row| !is_forced && open & !row.open == 0) {
            if certain & !row.open != 0 && is_stuck(closure, behind_rows, ring, row) {
                certain &= row.open;
                stuck[index] = stuck[index].or(Some(*row));
            }
        }
        if (is_forced || stuck[index].is_some()) && certain != open {
            ring.members(certain).for_each(|payment| closure.switch_on(circuit.door_of(payment)));
            closure.run(contents);
            settled = 0;
        }
    }
    let rows = rings.rings.iter().zip(stuck).filter_map(|(ring, row)| Some(ring.members(row?.made)));
    rows.flatten().collect()
}

/// The rows that a player with everything but the ring's own keys could pay for, fewest payments first.
fn feasible_rows<'a>(closure: &Closure, ring: &'a Ring, finds: &[(SpotId, ItemId, i64)]) -> Vec<&'a Row> {
    let circuit = &closure.board.circuit;
    let mut is_feasible = vec![false; ring.rows.len()];
    is_feasible[0] = true;
    for (index, row) in ring.rows.iter().enumerate() {
        let found = |key: ItemId| {
            let within = finds.iter().filter(|find| find.1 == key && row.spots[find.0.index()]);
            within.fold(circuit.starting[key], |all, find| all.saturating_add(find.2))
        };
        if is_feasible[index] {
            for &next in &row.next {
                is_feasible[next] |= keys(&ring.rows[next].spent).all(|(key, spent)| spent <= found(key));
            }
        }
    }
    ring.rows.iter().zip(is_feasible).filter_map(|(row, is_feasible)| is_feasible.then_some(row)).collect()
}

fn is_only_offer(closure: &Closure) -> bool {
    let circuit = &closure.board.circuit;
    let is_offered = |&payment: &usize| {
        closure.is_on(circuit.payments[payment].offer) && !closure.is_on(circuit.door_of(payment))
    };
    (0..circuit.payments.len()).filter(is_offered).count() == 1
}

fn is_stuck(closure: &mut Closure, contents: &[Content], ring: &Ring, row: &Row) -> bool {
    let circuit = &closure.board.circuit;
    let can_pay = |closure: &Closure| {
        ring.members(row.offers).map(|payment| &circuit.payments[payment]).any(|payment| {
            let spent = |key| keys(&row.spent).find(|spent| spent.0 == key).map_or(0, |spent| spent.1);
            closure.is_on(payment.offer)
                && keys(&payment.cost).all(|(key, cost)| cost <= closure.gained[key] - spent(key))
        })
    };
    if row.offers == 0 || can_pay(closure) {
        return row.offers == 0;
    }
    let mark = closure.mark();
    ring.members(row.made).for_each(|payment| closure.switch_on(circuit.door_of(payment)));
    closure.run(contents);
    let is_stuck = !can_pay(closure);
    closure.undo(mark);
    is_stuck
}
