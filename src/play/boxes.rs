//! Inventories as counts, and splitting a *box*: those between a least and a greatest count of each item.

/// By position in some list of items.
pub(crate) type Counts = Vec<u32>;

/// One position for each copy from `low` up to `high`. An empty `low` stands for nothing.
pub(crate) fn copies_between(low: &[u32], high: &[u32]) -> Vec<usize> {
    let spare = |index: usize| high[index].saturating_sub(low.get(index).copied().unwrap_or(0));
    (0..high.len()).flat_map(|index| std::iter::repeat_n(index, spare(index) as usize)).collect()
}

pub(crate) fn counts_of(copies: &[usize], len: usize) -> Counts {
    let mut counts = vec![0; len];
    copies.iter().for_each(|&index| counts[index] += 1);
    counts
}

/// The inventories of the box that do not hold all of `set`, as disjoint boxes: one for each item that can be the
/// first that they lack. `set` is within `high`.
pub(crate) fn boxes_without(set: &[u32], mut low: Counts, high: &[u32]) -> Vec<(Counts, Counts)> {
    let mut boxes = Vec::new();
    for (index, &count) in set.iter().enumerate() {
        if count > low[index] {
            let mut lacking = high.to_vec();
            lacking[index] = count - 1;
            boxes.push((low.clone(), lacking));
            low[index] = count;
        }
    }
    boxes
}

pub(crate) fn is_within(small: &[u32], large: &[u32]) -> bool {
    small.iter().zip(large).fold(true, |all, (small, large)| all & (small <= large))
}
