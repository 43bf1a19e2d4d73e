//! All minimal sets, with no solver.
//!
//! A *box* is the sets between two bounds. If its top suffices, that holds a minimal set, and every other minimal
//! set lacks some copy of that one. Which copy is the first that it lacks splits the box into smaller ones.

use encodings::Unknown;

use super::{Counts, Needs, copies_between, counts_of};
use crate::solve::shrink;

fn is_within(small: &[u32], large: &[u32]) -> bool {
    small.iter().zip(large).fold(true, |all, (small, large)| all & (small <= large))
}

impl Needs<'_> {
    /// Stops at `most` sets.
    pub(super) fn enumerate(&mut self, most: usize) -> Result<Vec<Counts>, Unknown> {
        let everything: Counts = self.stock.iter().map(|entry| entry.1).collect();
        let mut common = vec![0; everything.len()];
        let mut kept = Vec::new();
        let mut boxes = vec![(common.clone(), everything.clone())];
        let (mut sets, mut failures) = (Vec::<Counts>::new(), Vec::<Counts>::new());
        while let Some((mut low, high)) = boxes.pop().filter(|_| sets.len() < most) {
            self.oracle.layouts.budget.check()?;
            if failures.iter().any(|failure| is_within(&high, failure)) {
                continue;
            }
            let set = match sets.iter().find(|set| is_within(set, &high)) {
                Some(set) => set.clone(),
                None => {
                    let spare = copies_between(&common, &high);
                    if !self.oracle.suffice(&[&kept[..], &spare].concat())? {
                        failures.push(high);
                        continue;
                    }
                    let needed = shrink(&mut kept, &spare, &mut |copies| self.oracle.suffice(copies))?;
                    sets.push(counts_of(&[&kept[..], &needed].concat(), high.len()));
                    sets[sets.len() - 1].clone()
                }
            };
            if kept.is_empty() && high == everything && self.oracle.is_quick() {
                common = self.common_part(&set, &everything)?;
                kept = copies_between(&vec![0; common.len()], &common);
                low.clone_from(&common);
            }
            for index in 0..set.len() {
                if set[index] > low[index] {
                    let mut lacking = high.clone();
                    lacking[index] = set[index] - 1;
                    boxes.push((low.clone(), lacking));
                    low[index] = set[index];
                }
            }
        }
        Ok(sets)
    }

    /// The items of which every set has as many as this one. They need never be tried without again.
    fn common_part(&mut self, set: &[u32], everything: &[u32]) -> Result<Counts, Unknown> {
        let suspects: Vec<usize> = (0..set.len()).filter(|&index| set[index] > 0).collect();
        let short: Counts = set
            .iter()
            .zip(everything)
            .map(|(&count, &all)| if count > 0 { count - 1 } else { all })
            .collect();
        let mut common = vec![0; set.len()];
        self.find_common(
            &mut copies_between(&common, &short),
            &suspects,
            &mut |index| {
                let missing = (everything[index] - short[index]) as usize;
                std::iter::repeat_n(index, missing)
            },
            &mut |index| common[index] = set[index],
        )?;
        Ok(common)
    }

    /// With `held` and all but one of `suspects` made whole, reports each whose lack is fatal.
    fn find_common(
        &mut self,
        held: &mut Vec<usize>,
        suspects: &[usize],
        rest_of: &mut impl FnMut(usize) -> std::iter::RepeatN<usize>,
        report: &mut impl FnMut(usize),
    ) -> Result<(), Unknown> {
        match suspects {
            _ if suspects.is_empty() || self.oracle.suffice(held)? => {}
            &[only] => report(only),
            _ => {
                let ((first, second), before) = (suspects.split_at(suspects.len() / 2), held.len());
                for (lacking, whole) in [(first, second), (second, first)] {
                    held.extend(whole.iter().flat_map(|&index| rest_of(index)));
                    self.find_common(held, lacking, rest_of, report)?;
                    held.truncate(before);
                }
            }
        }
        Ok(())
    }
}
