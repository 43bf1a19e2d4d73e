//! Minimal and smallest sets, by a solver.
//!
//! The solver offers a least set that obeys what is known. If it works it is minimal, since everything below it
//! was ruled out. If not, it teaches a constraint that every working set obeys.

use encodings::{Bool, Budget, Int, Unknown};

use super::Needs;
use crate::play::{Counts, Effort, Gate, Trial, copies_between, counts_of, shrink};
use crate::solve::encoding::{Encoding, Kind, Workload};

impl<'a> Needs<'a> {
    /// As [`enumerate`](Self::enumerate), `by_size` or in any order.
    pub(super) fn solve(
        &mut self,
        sets: &mut Vec<Counts>,
        most: usize,
        by_size: bool,
        patience: &Budget,
    ) -> Result<(), Unknown> {
        let mut solver =
            self.oracle.layouts.solver(if by_size { Workload::Objective } else { Workload::Play });
        let layouts = &self.oracle.layouts;
        let (board, budget) = (layouts.board, layouts.budget);
        let Some(quest) = &self.oracle.quest else { return Ok(()) };
        let mut encoding = layouts.encoding();
        let counts: Vec<Int> =
            self.stock.iter().map(|entry| encoding.formula.integer("", 0, entry.1.into())).collect();
        let kinds = self.stock.iter().zip(&counts);
        encoding.stock.extend(kinds.map(|(&(item, copies), &count)| Kind {
            copies: vec![item; copies as usize],
            sources: vec![(count, Gate::TRUE)],
        }));
        encoding.is_stock_in_hand = true;
        if encoding.is_small() {
            let effort = Effort::unlimited(budget);
            encoding.assert_reachable(
                &Trial::new(board, layouts.given, self.oracle.progress, &effort),
                quest,
                &[],
            );
        }

        while sets.len() < most {
            if sets.is_empty() { budget } else { patience }.check()?;
            let formula = &mut encoding.formula;
            let model = if by_size {
                solver.minimize(formula, &[], &counts)
            } else {
                solver.minimal_model(formula, &[], &counts)
            };
            let Some(model) = model? else { break };
            let set: Counts = counts.iter().map(|&count| model.integer(formula, count) as u32).collect();
            if self.oracle.gets(&set)? {
                let fewer: Vec<Bool> = counts
                    .iter()
                    .zip(&set)
                    .map(|(&count, &has)| formula.at_most(count, i64::from(has) - 1))
                    .collect();
                encoding.assert_any(fewer);
                sets.push(set);
            } else {
                self.learn(&mut encoding, &counts, set)?;
            }
        }
        Ok(())
    }

    /// Learns from a set that fails, and from it with each lesson's first remedy added, until that works. The
    /// lessons are then disjoint, and save the solver a round each.
    fn learn(&mut self, encoding: &mut Encoding<'a>, counts: &[Int], mut set: Counts) -> Result<(), Unknown> {
        loop {
            let (options, ceiling) = self.lesson(encoding, counts, &set)?;
            encoding.assert_any(options);
            let remedies = (0..set.len())
                .filter(|&index| ceiling[index] < self.stock[index].1 && !self.oracle.can_harm(index));
            let remedies: Vec<usize> = remedies.collect();
            remedies.iter().for_each(|&index| set[index] = ceiling[index] + 1);
            if remedies.is_empty() || self.oracle.gets(&set)? {
                return Ok(());
            }
        }
    }

    /// Conditions of which every working set meets one, from a set that has just failed; and how many of each
    /// item the set can be given and still fail.
    fn lesson(
        &mut self,
        encoding: &mut Encoding<'a>,
        counts: &[Int],
        set: &[u32],
    ) -> Result<(Vec<Bool>, Counts), Unknown> {
        let harmful: Vec<usize> = (0..set.len()).filter(|&index| self.oracle.can_harm(index)).collect();
        // If it fails however few of the harmful items are held, they count like the others.
        let is_hopeless = !harmful.is_empty() && self.oracle.is_hopeless(set, &harmful)?;
        let is_held_fast = |index: usize| !is_hopeless && harmful.contains(&index);
        let top: Counts = (0..set.len())
            .map(|index| if is_held_fast(index) { set[index] } else { self.stock[index].1 })
            .collect();
        let spare = copies_between(set, &top);
        let mut still_fails = |withheld: &[usize]| {
            let grown: Counts = top
                .iter()
                .zip(counts_of(withheld, top.len()))
                .map(|(top, withheld)| top - withheld)
                .collect();
            match () {
                () if is_hopeless => self.oracle.is_hopeless(&grown, &harmful),
                () if harmful.is_empty() => Ok(!self.oracle.suffice(&copies_between(&[], &grown))?),
                () => Ok(!self.oracle.gets(&grown)?),
            }
        };
        let withheld = counts_of(&shrink(&mut Vec::new(), &spare, &mut still_fails)?, top.len());
        let ceiling: Counts = top.iter().zip(withheld).map(|(top, withheld)| top - withheld).collect();
        let mut options = Vec::new();
        for (index, (&count, &has)) in counts.iter().zip(&ceiling).enumerate() {
            options.push(encoding.formula.at_least(count, i64::from(has) + 1));
            options.extend(is_held_fast(index).then(|| encoding.formula.at_most(count, i64::from(has) - 1)));
        }
        Ok((options, ceiling))
    }
}
