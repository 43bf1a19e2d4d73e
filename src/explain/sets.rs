//! The minimal sets that pass a monotone test.
//!
//! A *box* is the sets between two bounds. If its top passes, that holds a minimal set, and every other minimal
//! set lacks some copy of that one. Which copy is the first that it lacks splits the box.

use encodings::{Budget, Unknown};

use crate::play::{Counts, boxes_without, copies_between, counts_of, is_within, shrink};

/// The minimal counts up to `top` that pass. A box is passed over unless `is_wanted` says so of its top, given
/// the sets found so far.
pub(super) fn minimal_sets(
    top: &[u32],
    budget: &Budget,
    passes: &mut impl FnMut(&[u32]) -> Result<bool, Unknown>,
    is_wanted: &mut impl FnMut(&[u32], &[Counts]) -> bool,
) -> Result<Vec<Counts>, Unknown> {
    let counts = |copies: &[usize]| counts_of(copies, top.len());
    let (mut sets, mut failures) = (Vec::<Counts>::new(), Vec::<Counts>::new());
    let mut boxes = vec![(vec![0; top.len()], top.to_vec())];
    while let Some((low, high)) = boxes.pop() {
        budget.check()?;
        if !is_wanted(&high, &sets) || failures.iter().any(|failure| is_within(&high, failure)) {
            continue;
        }
        let set = match sets.iter().find(|set| is_within(set, &high)) {
            Some(set) => set.clone(),
            None if passes(&high)? => {
                let copies = copies_between(&[], &high);
                let set = counts(&shrink(&mut Vec::new(), &copies, &mut |some| passes(&counts(some)))?);
                sets.push(set.clone());
                set
            }
            None => {
                failures.push(high);
                continue;
            }
        };
        boxes.extend(boxes_without(&set, low, &high));
    }
    Ok(sets)
}
