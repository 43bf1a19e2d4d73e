//! Splitting a *box*: the inventories between a least and a greatest count of each item.

/// The inventories of the box that do not hold all of `set`, as disjoint boxes: one for each item that can be the
/// first that they lack. `set` is within `high`.
pub(crate) fn boxes_without(set: &[u32], mut low: Vec<u32>, high: &[u32]) -> Vec<(Vec<u32>, Vec<u32>)> {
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
