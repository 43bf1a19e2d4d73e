//! What a player must have had in order to make a payment: the gates that every way to its offer goes through.

use rustc_hash::FxHashMap;

use crate::play::circuit::{Circuit, Gate, GateKind};

/// A bit for each of the nearest gates before the offer. Those further away are taken to need nothing.
type Set = u128;

pub(super) fn premises(circuit: &Circuit, offer: Gate) -> Vec<Gate> {
    // Doors open with it off.
    let inputs =
        |gate: Gate| circuit.inputs.get(gate.index()).iter().filter(|&&input| input != Gate::GENEROUS);
    let (mut near, mut positions) = (vec![offer], FxHashMap::from_iter([(offer, 0)]));
    for next in 0..Set::BITS as usize {
        for &input in near.get(next).copied().into_iter().flat_map(inputs) {
            if near.len() < Set::BITS as usize && !positions.contains_key(&input) {
                positions.insert(input, near.len());
                near.push(input);
            }
        }
    }
    // As with dominators, the sets start full and shrink to a fixed point.
    let mut sets = vec![Set::MAX; near.len()];
    let mut has_shrunk = true;
    while std::mem::take(&mut has_shrunk) {
        for (position, &gate) in near.iter().enumerate().rev() {
            let of_inputs = inputs(gate).map(|input| positions.get(input).map_or(0, |&input| sets[input]));
            let needed = match circuit.kinds[gate] {
                GateKind::All => of_inputs.reduce(|a, b| a | b),
                _ => of_inputs.reduce(|a, b| a & b),
            };
            let set = needed.unwrap_or(0) | 1 << position;
            has_shrunk |= std::mem::replace(&mut sets[position], set) != set;
        }
    }
    near.into_iter()
        .enumerate()
        .filter(|(position, _)| sets[0] >> position & 1 == 1)
        .map(|gate| gate.1)
        .rev()
        .collect()
}
