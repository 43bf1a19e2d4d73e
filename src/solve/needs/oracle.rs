//! Whether a set of copies gets the target in every layout.

use encodings::Unknown;

use crate::play::{Closure, Counts, Effort, Keys, Mark, Progress, Quest, Trial, Undecided, counts_of};
use crate::solve::layouts::Layouts;
use crate::world::{Content, ItemId};

/// A question about no more copies than this is too quick to be worth a look at the clock.
const UNTIMED_COPIES: usize = 256;

/// A closure in one layout, and the copies that were last added to it. Each question undoes only those that it
/// does not begin with.
struct Stack<'a> {
    closure: Closure<'a>,
    contents: Vec<Content>,
    added: Vec<(usize, Mark)>,
}

pub(super) struct Oracle<'a> {
    pub layouts: Layouts<'a>,
    /// `None` if it can never be met.
    pub quest: Option<Quest<'a>>,
    pub progress: &'a Progress,
    items: Vec<ItemId>,
    /// One for each layout, where closures are exact and the layouts are listed.
    stacks: Vec<Stack<'a>>,
}

impl<'a> Oracle<'a> {
    pub fn new(layouts: Layouts<'a>, quest: Quest<'a>, progress: &'a Progress, items: Vec<ItemId>) -> Self {
        let (board, effort) = (layouts.board, Effort::unlimited(layouts.budget));
        let stacks = layouts.known.iter().map(|layout| {
            let trial = Trial::new(board, layout, progress, &effort);
            let closure = trial.exact_closure(&quest, Undecided::Hinders).filter(|_| layouts.is_listed)?;
            Some(Stack { closure, contents: trial.placement.contents.clone(), added: Vec::new() })
        });
        let stacks = stacks.collect::<Option<_>>().unwrap_or_default();
        let quest = Trial::new(board, layouts.given, progress, &effort)
            .remaining(&quest)
            .map(|quest| quest.into_owned());
        Self { layouts, quest, progress, items, stacks }
    }

    pub fn is_quick(&self) -> bool {
        !self.stacks.is_empty()
    }

    pub fn can_harm(&self, index: usize) -> bool {
        let board = self.layouts.board;
        board.hazards.can_harm(&board.world, self.items[index])
    }

    fn holding(&self, counts: &[u32]) -> impl Iterator<Item = (ItemId, u32)> {
        self.items.iter().copied().zip(counts.iter().copied()).filter(|entry| entry.1 > 0)
    }

    pub fn progress_with(&self, counts: &[u32]) -> Progress {
        Progress {
            have: self.progress.have.iter().copied().chain(self.holding(counts)).collect(),
            ..self.progress.clone()
        }
    }

    /// Whether exactly these copies do. If not, the first known layout shows it.
    pub fn gets(&mut self, counts: &[u32]) -> Result<bool, Unknown> {
        let progress = self.progress_with(counts);
        self.quest.as_ref().map_or(Ok(false), |quest| self.layouts.always(quest, &progress))
    }

    /// Whether some part of these copies does.
    pub fn suffice(&mut self, copies: &[usize]) -> Result<bool, Unknown> {
        let Some(quest) = &self.quest else { return Ok(false) };
        if self.stacks.is_empty() {
            let mut counts = counts_of(copies, self.items.len());
            let harmful: Vec<usize> =
                (0..counts.len()).filter(|&index| counts[index] > 0 && self.can_harm(index)).collect();
            return Ok(self.gets(&counts)? || self.gets_with_fewer(&mut counts, &harmful)?);
        }
        let (board, budget) = (self.layouts.board, self.layouts.budget);
        if copies.len() > UNTIMED_COPIES {
            budget.check()?;
        }
        for index in 0..self.stacks.len() {
            let Stack { closure, contents, added } = &mut self.stacks[index];
            let shared = added.iter().zip(copies).take_while(|(added, copy)| added.0 == **copy).count();
            added.get(shared).into_iter().for_each(|&(_, mark)| closure.undo(mark));
            added.truncate(shared);
            for &copy in &copies[shared..] {
                if quest.is_met(closure) {
                    break;
                }
                added.push((copy, closure.mark()));
                closure.gain(self.items[copy], 1);
                closure.run(contents);
            }
            let mut is_met = quest.is_met(closure);
            if !is_met && !board.is_plain() {
                let effort = Effort::unlimited(budget);
                let mut keys = Keys::new(closure, contents, &effort);
                is_met = keys.find(quest)?;
                keys.take_all_back();
            }
            if !is_met {
                self.stacks[..=index].rotate_right(1);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether it does to have fewer of some of the `harmful`, given that `counts` itself does not.
    fn gets_with_fewer(&mut self, counts: &mut Counts, harmful: &[usize]) -> Result<bool, Unknown> {
        // It counts down like an odometer. Recursion would go as deep as there are harmful items.
        let (all, mut settled) = (counts.clone(), 0);
        loop {
            while settled < harmful.len() && !self.is_hopeless(counts, &harmful[settled..])? {
                settled += 1;
            }
            let Some(last) = harmful[..settled].iter().rposition(|&index| counts[index] > 0) else {
                return Ok(false);
            };
            harmful[last + 1..settled].iter().for_each(|&index| counts[index] = all[index]);
            counts[harmful[last]] -= 1;
            if self.gets(counts)? {
                return Ok(true);
            }
            settled = last + 1;
        }
    }

    /// Whether the first known layout defeats `counts` however many of the `optional` are left out.
    pub fn is_hopeless(&self, counts: &[u32], optional: &[usize]) -> Result<bool, Unknown> {
        let Some(quest) = &self.quest else { return Ok(true) };
        let (board, layout, effort) =
            (self.layouts.board, &self.layouts.known[0], Effort::unlimited(self.layouts.budget));
        if !quest.is_met(&Trial::new(board, layout, &self.progress_with(counts), &effort).upper_bound()) {
            return Ok(true);
        }
        let mut certain = counts.to_vec();
        let optional: Vec<_> =
            optional.iter().map(|&index| (self.items[index], std::mem::take(&mut certain[index]))).collect();
        let progress = self.progress_with(&certain);
        Ok(Trial::new(board, layout, &progress, &effort).hunt().bound(quest, &optional, false)?.is_some())
    }
}
