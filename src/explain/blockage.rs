//! Why a target is out of reach.
//!
//! A [`Blockage`] says that its target cannot be had unless one of a few missing copies is had first, even by a
//! player who is handed all the other missing copies. The location of each copy gets a blockage in turn. So in
//! the end none of them can be the first to be collected, which proves the first target out of reach.

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use crate::play::{Closure, Effort, Progress, Quest, Reads, Target, Trial, shrink};
use crate::syntax::Span;
use crate::world::{Content, ExprId, ItemId, Leaf, Placement, SpotId, StepId, StepKind};
use crate::{AskError, Game, Options};

/// A copy of an item that the player cannot get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Missing {
    /// The item.
    pub item: ItemId,
    /// The open location that holds it, unless the placement has it nowhere.
    pub location: Option<SpotId>,
}

/// One step in the proof that something is out of reach.
#[derive(Clone, Debug)]
pub struct Blockage {
    /// What is out of reach.
    pub target: Target,
    /// It cannot be had before one of these. With none, the missing items that can only help do not help.
    pub missing: Vec<Missing>,
    /// The statements that stop the player on the way to it.
    pub barriers: Vec<Span>,
    /// Whether the conditions on the way can each be met, and it is only that no one play meets them all.
    pub is_tangled: bool,
}

impl Game {
    /// Why the target is out of reach, in a placement whose randoms and shuffles are decided. The first blockage
    /// is the target's own, and there are none if some play gets it.
    pub fn blocked(
        &self,
        target: Target,
        progress: &Progress,
        placement: &Placement,
        options: &Options,
    ) -> Result<Vec<Blockage>, AskError> {
        options.budget.check()?;
        let (world, placement, effort) =
            (self.world(), self.whole(placement)?, Effort::unlimited(&options.budget));
        let (trial, quest) =
            (Trial::new(&self.board, &placement, progress, &effort), Quest::of(world, target));
        if trial.remaining(&quest).is_none() {
            return Err(AskError::Refused("the target is one of those to skip".into()));
        }
        if trial.can(&quest)? {
            return Ok(Vec::new());
        }
        let placed = world.open_spots().filter_map(|spot| trial.placement.contents[spot].item());
        let unplaced = world.pool_without(placed.map(|item| (item, 1)).chain(progress.have.iter().copied()));
        Ok(Inquiry::new(&trial, &trial.survey()?.collected, &unplaced, true).prove(target)?)
    }
}

pub(super) struct Inquiry<'i, 'a, 't> {
    trial: &'i Trial<'a, 't>,
    /// Whether plays may be searched for, which takes a decided layout.
    is_exact: bool,
    missing: Vec<Missing>,
    /// The contents without the missing copies, and a closure that covers every play on those.
    contents: Vec<Content>,
    bound: Closure<'a>,
    /// By node: the moves that end there.
    arrivals: Vec<Vec<StepId>>,
}

impl<'i, 'a, 't> Inquiry<'i, 'a, 't> {
    /// `reached` covers what any play collects. Unless `is_exact`, it is what the upper bound does.
    pub fn new(
        trial: &'i Trial<'a, 't>,
        reached: &FixedBitSet,
        unplaced: &[(ItemId, u32)],
        is_exact: bool,
    ) -> Self {
        let (board, world) = (trial.board, &trial.board.world);
        let mut bare = Placement::clone(&trial.placement);
        let mut missing = Vec::new();
        for spot in world.open_spots().filter(|spot| !reached[spot.index()]) {
            let content = std::mem::replace(&mut bare.contents[spot], Content::Empty);
            missing.extend(content.item().map(|item| Missing { item, location: Some(spot) }));
        }
        for &(item, copies) in unplaced {
            missing.extend(std::iter::repeat_n(Missing { item, location: None }, copies as usize));
        }
        missing.retain(|copy| board.hazards.useful[copy.item]);
        let mut arrivals = vec![Vec::new(); world.nodes.len()];
        for (id, step) in StepId::all(world.steps.len()).zip(&world.steps) {
            if let StepKind::Move { to, .. } = step.kind {
                arrivals[to].push(id);
            }
        }
        let bound = Trial::new(board, &bare, trial.progress, trial.effort).upper_bound();
        Self { trial, is_exact, missing, contents: bare.contents, bound, arrivals }
    }

    /// The target must be out of reach.
    pub fn prove(&mut self, target: Target) -> Result<Vec<Blockage>, Unknown> {
        let mut copies = vec![0; self.trial.board.world.items.len()];
        self.missing.iter().for_each(|copy| copies[copy.item] += 1);
        let (mut targets, mut blockages) = (vec![target], Vec::new());
        let mut is_blamed = vec![false; self.missing.len()];
        while let Some(&target) = targets.get(blockages.len()) {
            // A proof is short if it comes back to what it has blamed already, and blames rare items.
            let mut suspects: Vec<usize> = (0..self.missing.len()).collect();
            suspects.sort_by_key(|&index| {
                let Missing { item, location } = self.missing[index];
                (location.map(Target::Spot) != Some(target), !is_blamed[index], copies[item], item)
            });
            let (mut blamed, is_tangled) = self.blame(target, &suspects)?;
            blamed.sort_by_key(|&index| (self.missing[index].item, index));
            for &index in &blamed {
                is_blamed[index] = true;
                let next = self.missing[index].location.map(Target::Spot);
                targets.extend(next.filter(|next| !targets.contains(next)));
            }
            let missing: Vec<Missing> = blamed.iter().map(|&index| self.missing[index]).collect();
            let barriers = self.handed_all_but(&blamed, |inquiry| inquiry.barriers(target, &missing));
            blockages.push(Blockage { target, missing, barriers, is_tangled });
        }
        Ok(blockages)
    }

    /// A minimal part of `suspects` without which the target is out of reach, and whether only a search shows it.
    fn blame(&mut self, target: Target, suspects: &[usize]) -> Result<(Vec<usize>, bool), Unknown> {
        let (board, budget) = (self.trial.board, self.trial.effort.budget);
        let quest = Quest::of(&board.world, target);
        let mut bound_fails = |withheld: &[usize]| {
            budget.check().map(|()| self.handed_all_but(withheld, |inquiry| !quest.is_met(&inquiry.bound)))
        };
        let is_tangled = !bound_fails(suspects)?;
        let blamed =
            if is_tangled { suspects.to_vec() } else { shrink(&mut Vec::new(), suspects, &mut bound_fails)? };
        if !is_tangled && (!self.is_exact || board.is_plain()) {
            return Ok((blamed, false));
        }
        let mut harmless = blamed.clone();
        harmless.retain(|&index| !board.hazards.can_harm(&board.world, self.missing[index].item));
        let mut search_fails = |withheld: &[usize]| self.search_fails(&quest, withheld);
        if !is_tangled && !search_fails(&harmless)? {
            return Ok((blamed, false));
        }
        let fewest = shrink(&mut Vec::new(), &harmless, &mut search_fails)?;
        let is_tangled = self.handed_all_but(&fewest, |inquiry| quest.is_met(&inquiry.bound));
        Ok((fewest, is_tangled))
    }

    fn others(&self, withheld: &[usize]) -> Vec<Missing> {
        let mut is_withheld = FixedBitSet::with_capacity(self.missing.len());
        is_withheld.extend(withheld.iter().copied());
        is_withheld.zeroes().map(|index| self.missing[index]).collect()
    }

    /// Asks while the bound has every missing copy that is not withheld.
    fn handed_all_but<T>(&mut self, withheld: &[usize], ask: impl FnOnce(&Self) -> T) -> T {
        let mark = self.bound.mark();
        self.others(withheld).into_iter().for_each(|copy| self.bound.gain(copy.item, 1));
        self.bound.run(&self.contents);
        let answer = ask(self);
        self.bound.undo(mark);
        answer
    }

    /// The same question, by search. A copy that can harm is not handed over, and stays where it lies.
    fn search_fails(&self, quest: &Quest, withheld: &[usize]) -> Result<bool, Unknown> {
        let (board, world) = (self.trial.board, &self.trial.board.world);
        let (mut placement, mut progress) =
            (Placement::clone(&self.trial.placement), self.trial.progress.clone());
        let mut emptied: Vec<SpotId> =
            withheld.iter().filter_map(|&index| self.missing[index].location).collect();
        for Missing { item, location } in self.others(withheld) {
            if !board.hazards.can_harm(world, item) {
                progress.have.push((item, 1));
                // An item in hand refills nothing, so one that would is left to be picked up as well.
                emptied.extend(location.filter(|_| world.items[item].effects.is_empty()));
            }
        }
        emptied.into_iter().for_each(|spot| placement.contents[spot] = Content::Empty);
        self.trial.effort.budget.check()?;
        Ok(!Trial::new(board, &placement, &progress, self.trial.effort).can(quest)?)
    }

    /// Walks back from the target to the edge of the bound, and keeps the statements there that ask for one of
    /// `missing`, or all of them if nothing is missing.
    fn barriers(&self, target: Target, missing: &[Missing]) -> Vec<Span> {
        let (world, bound) = (&self.trial.board.world, &self.bound);
        let gives =
            |item: ItemId, counted: ItemId| world.items[item].counts_as.iter().any(|to| to.0 == counted);
        let (mut barriers, mut seen) = (Vec::new(), FxHashSet::default());
        // Notes the statement if it is a barrier, and gives what its conditions read.
        let mut examine = |conditions: &[ExprId], span: Span| {
            let Reads { mut leaves, purses, .. } = Reads::of(&world.exprs, conditions.iter().copied());
            leaves.extend(purses.iter().filter_map(|purse| purse.key()).map(Leaf::Count));
            let is_missing = |leaf: &Leaf| matches!(*leaf, Leaf::Count(read) if missing.iter().any(|copy| gives(copy.item, read)));
            if (missing.is_empty() || leaves.iter().any(is_missing)) && !barriers.contains(&span) {
                barriers.push(span);
            }
            leaves
        };
        let mut work = match target {
            _ if Quest::of(world, target).is_met(bound) => Vec::new(),
            Target::Goal => examine(&[world.goal], world.goal_span),
            Target::Spot(spot) => vec![Leaf::Collected(spot)],
            Target::Node(node) => vec![Leaf::Visited(node)],
            Target::View(spot) => {
                let views = world.views.iter().filter(|view| view.spot == spot);
                views.flat_map(|view| view.at.iter().copied().map(Leaf::Visited)).collect()
            }
        };
        while let Some(leaf) = work.pop() {
            let steps = match leaf {
                _ if !seen.insert(leaf) => continue,
                Leaf::Collected(spot) if !bound.reaches(spot) => {
                    std::slice::from_ref(&world.spots[spot].step)
                }
                Leaf::Visited(node) if !bound.reaches_node(node) => &self.arrivals[node][..],
                Leaf::Count(read) => {
                    let holds_it =
                        |&spot: &SpotId| world.spots[spot].fixed.is_some_and(|item| gives(item, read));
                    work.extend(SpotId::all(world.spots.len()).filter(holds_it).map(Leaf::Collected));
                    continue;
                }
                _ => continue,
            };
            for step in steps.iter().map(|&step| &world.steps[step]).filter(|step| self.is_joined(step.guard))
            {
                if step.at.iter().any(|&node| bound.reaches_node(node)) {
                    work.extend(examine(&[step.guard, step.needs, step.always], step.span));
                } else {
                    work.extend(step.at.iter().copied().map(Leaf::Visited));
                }
            }
        }
        barriers.sort_by_key(|span| (span.file, span.start));
        barriers
    }

    /// False for the guard of a shuffled move between ends that are not joined.
    fn is_joined(&self, guard: ExprId) -> bool {
        let world = &self.trial.board.world;
        let is_apart = |&leaf: &Leaf| {
            matches!(leaf, Leaf::Joined(..)) && self.trial.placement.read(world, leaf).high == 0
        };
        !Reads::of(&world.exprs, [guard]).leaves.iter().any(is_apart)
    }
}
