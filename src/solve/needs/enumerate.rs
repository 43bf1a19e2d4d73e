//! All minimal sets, with no solver.
//!
//! A *box* is the sets between two bounds. If its top suffices, that holds a minimal set, and every other minimal
//! set lacks some copy of that one. Which copy is the first that it lacks splits the box into smaller ones.
//!
//! Many sets often come from a few independent choices, and then a few largest failures explain them all. So a set
//! is first guessed: if the least that escapes every known failure suffices, it is minimal.

use encodings::{Budget, Unknown};

use super::Needs;
use crate::play::{Counts, boxes_without, copies_between, counts_of, is_within, leave_one_out, shrink};

/// By how many the wrong guesses may outnumber the right ones.
const CREDIT: usize = 48;

/// A least set between the bounds that is within no failure. `high` is within none.
fn guess(low: &[u32], high: &[u32], failures: &[Counts]) -> Counts {
    let beyond = |failure: &Counts| high.iter().zip(failure).filter(|(high, count)| high > count).count();
    let mut escapes: Vec<usize> = failures.iter().map(beyond).collect();
    let mut set = high.to_vec();
    for index in (0..set.len()).rev().filter(|&index| high[index] > low[index]) {
        let counts = failures.iter().map(|failure| failure[index]);
        let sole =
            counts.clone().zip(&escapes).filter(|&(count, &escapes)| escapes == 1 && count < high[index]);
        set[index] = sole.fold(low[index], |least, (count, _)| least.max(count + 1));
        for (count, escapes) in counts.zip(&mut escapes) {
            *escapes -= usize::from((set[index]..high[index]).contains(&count));
        }
    }
    set
}

impl Needs<'_> {
    /// Adds to `sets` until there are `most`. Once it has one, it also stops when `patience` runs out.
    pub(super) fn enumerate(
        &mut self,
        sets: &mut Vec<Counts>,
        most: usize,
        patience: &Budget,
    ) -> Result<(), Unknown> {
        let everything: Counts = self.stock.iter().map(|entry| entry.1).collect();
        let mut common = vec![0; everything.len()];
        let (mut kept, mut credit) = (Vec::new(), 0);
        let mut boxes = vec![(common.clone(), everything.clone())];
        let mut failures: Vec<Counts> = Vec::new();
        while let Some((mut low, high)) = boxes.pop().filter(|_| sets.len() < most) {
            if sets.is_empty() { self.oracle.layouts.budget } else { patience }.check()?;
            if failures.iter().any(|failure| is_within(&high, failure)) {
                continue;
            }
            let set = match sets.iter().find(|set| is_within(set, &high)) {
                Some(set) => set.clone(),
                None if credit > 0 => {
                    let set = guess(&common, &high, &failures);
                    let copies = [&kept[..], &copies_between(&common, &set)].concat();
                    if !self.oracle.suffice(&copies)? {
                        failures.push(self.grow(copies, [&high, &everything])?);
                        boxes.push((low, high));
                        credit -= 1;
                        continue;
                    }
                    credit += 1;
                    sets.push(set.clone());
                    set
                }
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
                kept = copies_between(&[], &common);
                low.clone_from(&common);
                credit = CREDIT;
            }
            boxes.extend(boxes_without(&set, low, &high));
        }
        Ok(())
    }

    /// Adds to copies that fail all that leaves them failing, up to each ceiling in turn.
    fn grow(&mut self, mut copies: Vec<usize>, ceilings: [&[u32]; 2]) -> Result<Counts, Unknown> {
        let mut counts = counts_of(&copies, self.stock.len());
        let mut is_full = vec![false; counts.len()];
        for ceiling in ceilings {
            for index in 0..counts.len() {
                while !is_full[index] && counts[index] < ceiling[index] {
                    copies.push(index);
                    is_full[index] = self.oracle.suffice(&copies)?;
                    if is_full[index] {
                        copies.pop();
                    } else {
                        counts[index] += 1;
                    }
                }
            }
            self.oracle.layouts.budget.check()?;
        }
        Ok(counts)
    }

    /// The items of which every set has as many as this one. They need never be tried without again.
    fn common_part(&mut self, set: &[u32], everything: &[u32]) -> Result<Counts, Unknown> {
        let suspects: Vec<usize> = (0..set.len()).filter(|&index| set[index] > 0).collect();
        let short: Counts = set
            .iter()
            .zip(everything)
            .map(|(&count, &all)| if count > 0 { count - 1 } else { all })
            .collect();
        let (mut common, mut outcome) = (vec![0; set.len()], Ok(()));
        leave_one_out(
            &mut copies_between(&common, &short),
            &suspects,
            &|held, whole| {
                let rest =
                    |&index: &usize| std::iter::repeat_n(index, (everything[index] - short[index]) as usize);
                let before = held.len();
                held.extend(whole.iter().flat_map(rest));
                before
            },
            &|held, _, before| held.truncate(before),
            &mut |held, lacking| {
                let suffices = self.oracle.suffice(held).map_err(|why| outcome = Err(why));
                if let (Ok(false), &[only]) = (suffices, lacking) {
                    common[only] = set[only];
                }
                suffices == Ok(false)
            },
        );
        outcome.map(|()| common)
    }
}
