//! Arithmetic on unsigned binary numbers, least significant bit first.

use std::collections::VecDeque;

use super::circuit::{Circuit, Wire};
use crate::term::width;

/// The bits as terms of a sum that is `weight` times their number.
pub(super) fn weighted(weight: i128, bits: &[Wire]) -> impl Iterator<Item = (i128, Wire)> {
    bits.iter().enumerate().map(move |(place, &bit)| (weight << place, bit))
}

impl Circuit {
    /// The low `len` bits of `constant` plus the weights of the wires that hold. Overflow drops only higher
    /// bits, so it does no harm.
    pub(super) fn total(
        &mut self,
        mut constant: i128,
        terms: impl IntoIterator<Item = (i128, Wire)>,
        len: usize,
    ) -> Vec<Wire> {
        let mut columns = vec![VecDeque::new(); len + 1];
        let mut enter = |weight: u128, wire: Wire| {
            (0..len).filter(|place| weight >> place & 1 == 1).for_each(|place| columns[place].push_back(wire))
        };
        for (weight, wire) in terms.into_iter().filter(|&(_, wire)| wire != Wire::FALSE) {
            if weight < 0 || wire == Wire::TRUE {
                constant = constant.wrapping_add(weight);
            }
            if wire != Wire::TRUE {
                enter(weight.unsigned_abs(), wire.negated_if(weight < 0));
            }
        }
        enter(constant as u128, Wire::TRUE);

        let mut bits = Vec::with_capacity(len);
        for place in 0..len {
            while columns[place].len() > 1 {
                let three = [(); 3].map(|()| columns[place].pop_front().unwrap_or(Wire::FALSE));
                let (bit, carry) = self.full_adder(three);
                columns[place].push_back(bit);
                columns[place + 1].push_back(carry);
            }
            bits.push(columns[place].pop_front().unwrap_or(Wire::FALSE));
        }
        bits
    }

    fn full_adder(&mut self, [a, b, c]: [Wire; 3]) -> (Wire, Wire) {
        let half = self.differ(a, b);
        (self.differ(half, c), self.majority([a, b, c]))
    }

    /// Holds when the number is at least `k`, which is not negative.
    pub(super) fn bits_reach(&mut self, bits: &[Wire], k: i128) -> Wire {
        let mut so_far = Wire::from(width(k) <= bits.len());
        if so_far == Wire::TRUE {
            for (place, &bit) in bits.iter().enumerate() {
                so_far = self.majority([so_far, bit, Wire::from(k >> place & 1 == 0)]);
            }
        }
        so_far
    }

    /// The bits of a unary number.
    pub(super) fn bits_of(&mut self, digits: &[Wire]) -> Vec<Wire> {
        let at_least = |k: usize| digits.get(k - 1).copied().unwrap_or(Wire::FALSE);
        let runs = (0..width(digits.len() as i128)).map(|place| 1 << place);
        runs.map(|run| {
            let starts = (run..=digits.len()).step_by(2 * run);
            let within: Vec<Wire> = starts.map(|k| self.all([at_least(k), !at_least(k + run)])).collect();
            self.any(within)
        })
        .collect()
    }

    /// Long division: the quotient and the remainder. The divisor is never 0.
    pub(super) fn divide(&mut self, dividend: &[Wire], divisor: &[Wire]) -> (Vec<Wire>, Vec<Wire>) {
        let len = divisor.len();
        let mut quotient = vec![Wire::FALSE; dividend.len()];
        let mut rest = vec![Wire::FALSE; len];
        for (place, &bit) in dividend.iter().enumerate().rev() {
            rest.insert(0, bit);
            let terms = weighted(1, &rest).chain(weighted(-1, divisor));
            let reduced = self.total(1 << (len + 1), terms, len + 2);
            let fits = reduced[len + 1];
            rest = (0..len).map(|i| self.choose(fits, reduced[i], rest[i])).collect();
            quotient[place] = fits;
        }
        (quotient, rest)
    }
}
