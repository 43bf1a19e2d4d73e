//! The values of some settings, nearest to a given choice first.

use crate::Setting;

/// Of a setting with more values than this, only the two ends are tried unless all combinations can be.
const FEW_VALUES: i64 = 8;

pub(super) struct Combinations {
    /// Each has a value for every setting. Those with fewer changes come first.
    pub list: Vec<Vec<i64>>,
    pub is_complete: bool,
}

/// How many combinations the `varied` settings have, saturating.
pub(super) fn count(settings: &[Setting], varied: &[usize]) -> u64 {
    let ranges = varied.iter().map(|&index| settings[index].domain.range());
    ranges.fold(1, |all: u64, range| all.saturating_mul(range.high.abs_diff(range.low).saturating_add(1)))
}

impl Combinations {
    /// Up to `limit` ways to change the `varied` settings of `base`, which is the first.
    pub fn new(settings: &[Setting], base: &[i64], varied: &[usize], limit: usize) -> Self {
        let is_complete = count(settings, varied) <= limit as u64;
        let others = |index: usize| {
            let range = settings[index].domain.range();
            let values: Vec<i64> = if is_complete || range.high.saturating_sub(range.low) < FEW_VALUES {
                (range.low..=range.high).collect()
            } else {
                vec![range.low, range.high]
            };
            values.into_iter().filter(move |&value| value != base[index])
        };
        // Each entry goes on to change only settings after its last, so none comes up twice.
        let mut list = vec![(base.to_vec(), 0)];
        let mut next = 0;
        while list.len() < limit
            && let Some((values, first)) = list.get(next).cloned()
        {
            let changes =
                (first..varied.len()).flat_map(|at| others(varied[at]).map(move |value| (at, value)));
            for (at, value) in changes.take(limit - list.len()) {
                let mut changed = values.clone();
                changed[varied[at]] = value;
                list.push((changed, at + 1));
            }
            next += 1;
        }
        Self { list: list.into_iter().take(limit).map(|entry| entry.0).collect(), is_complete }
    }
}

/// `values` with every trick at one end of its range.
pub(super) fn with_tricks(settings: &[Setting], values: &[i64], on: bool) -> Vec<i64> {
    let value = |(setting, &value): (&Setting, &i64)| match setting.domain.range() {
        _ if !setting.is_trick => value,
        range if on => range.high,
        range => range.low,
    };
    settings.iter().zip(values).map(value).collect()
}
