//! The positions that a search has met, and the branches that it has yet to take from them.

use std::rc::Rc;

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::branches::Branch;
use super::journal::Hop;
use super::settle::Bearings;
use super::zones::ZoneId;
use super::{Position, Search};
use crate::play::levels::Levels;
use crate::play::lists::Lists;
use crate::play::referee::State;

/// A position whose errands are run, and the branches from it that are left.
struct Frame {
    position: Position,
    bearings: Bearings,
    branches: Vec<Branch>,
    journal: (usize, Vec<(ZoneId, Levels, Hop)>),
}

/// Why a search has stopped.
pub(super) enum Stop {
    /// It met the quest.
    Met(Box<Position>),
    /// It met as many dead ends as it was allowed, and can go on.
    Paused,
    /// It has tried everything, or its surveys are full.
    Done,
}

/// A search under way, depth first.
pub(super) struct Descent {
    next: Option<(Position, Bearings)>,
    frames: Vec<Frame>,
    /// What each position met so far had done and where it could walk, by all that is not monotone.
    met: FxHashMap<Vec<i64>, Vec<(FixedBitSet, Lists<Levels>)>>,
    states: usize,
    bytes: usize,
    /// The state of the position that had done the most, and all that any had done.
    pub furthest: Option<State>,
    pub done: FixedBitSet,
}

impl Search<'_> {
    pub(super) fn begin(&self, state: State) -> Descent {
        Descent {
            done: state.marks.clone(),
            next: Some((self.position(state), Bearings::default())),
            frames: Vec::new(),
            met: FxHashMap::default(),
            states: 0,
            bytes: 0,
            furthest: None,
        }
    }

    /// The blame of a position after `state` that meets the quest, if there is one before the surveys are full.
    pub(super) fn run(&mut self, state: State) -> Result<Option<Vec<usize>>, Unknown> {
        let stop = self.descend(&mut self.begin(state), usize::MAX)?;
        Ok(if let Stop::Met(end) = stop { Some(end.blame) } else { None })
    }

    /// Goes on until it has met so many more positions with no branch.
    pub(super) fn descend(&mut self, descent: &mut Descent, mut dead_ends: usize) -> Result<Stop, Unknown> {
        let stop = loop {
            if let Some((mut position, mut bearings)) = descent.next.take() {
                if self.settle(&mut position, &mut bearings)? {
                    break Stop::Met(Box::new(position));
                }
                if self.surveys.as_ref().is_some_and(|surveys| surveys.is_full()) {
                    break Stop::Done;
                }
                let branches = self.branches(&mut position, Rc::make_mut(&mut bearings.sights))?;
                let journal =
                    self.journal.as_ref().map(|journal| (journal.hops.len(), journal.returning.clone()));
                dead_ends -= usize::from(branches.is_empty());
                self.push(
                    descent,
                    Frame { position, bearings, branches, journal: journal.unwrap_or_default() },
                )?;
            }
            let Some(frame) = descent.frames.last_mut() else { break Stop::Done };
            match frame.branches.pop() {
                None => _ = descent.frames.pop(),
                Some(branch) if dead_ends == 0 => {
                    frame.branches.push(branch);
                    break Stop::Paused;
                }
                Some(branch) => descent.next = self.take_branch(descent, &branch),
            }
        };
        // Prices may have been cut short.
        self.effort.budget.check().map(|()| stop)
    }

    /// Takes a branch of the last frame, unless that leads to nothing new.
    fn take_branch(&mut self, descent: &Descent, branch: &Branch) -> Option<(Position, Bearings)> {
        let frame = descent.frames.last()?;
        let sight = frame.bearings.sights[branch.tier as usize].as_ref()?;
        let state = self
            .state_after(&frame.position.state, sight, branch)
            .filter(|state| !self.is_dominated(descent, state))?;
        if let Some(journal) = &mut self.journal {
            journal.hops.truncate(frame.journal.0);
            journal.returning.clone_from(&frame.journal.1);
        }
        let mut position = frame.position.clone();
        self.move_on(&mut position, sight, branch, state);
        Some((position, frame.bearings.left_behind()))
    }

    /// All of a state of which more is not simply better.
    fn signature(&self, state: &State) -> Vec<i64> {
        let roles = &self.board.map.roles;
        let risks = state
            .marks
            .as_slice()
            .iter()
            .zip(self.risky.as_slice())
            .map(|(done, risky)| (done & risky) as i64);
        let variables = state.variables.iter().zip(&roles.mapped).filter(|(_, mapped)| mapped.is_none());
        let levels = state.levels.iter().zip(&roles.resources).filter(|(_, role)| role.is_intricate());
        let spent = self.spending(state);
        risks.chain(variables.map(|pair| *pair.0)).chain(levels.map(|pair| *pair.0)).chain(spent).collect()
    }

    fn is_dominated(&self, descent: &Descent, state: &State) -> bool {
        let (zone, levels) = self.anchor(state);
        let dominates = |(done, reach): &(FixedBitSet, Lists<Levels>)| {
            reach.get(zone.index()).iter().any(|best| best.covers(levels)) && state.marks.is_subset(done)
        };
        state.marks.is_subset(&descent.done)
            && descent.met.get(&self.signature(state)).is_some_and(|met| met.iter().rev().any(dominates))
    }

    fn push(&self, descent: &mut Descent, frame: Frame) -> Result<(), Unknown> {
        let Frame { position: Position { state, log, .. }, bearings, .. } = &frame;
        if descent.furthest.as_ref().is_none_or(|best| state.marks.count_ones(..) > best.marks.count_ones(..))
        {
            descent.furthest = Some(state.clone());
        }
        descent.done.union_with(&state.marks);
        let signature = self.signature(state);
        descent.bytes += 24 * self.index.zones.hubs.len() + 8 * signature.len() + state.marks.len() / 8 + 256;
        let reach =
            bearings.sights.iter().flatten().last().map(|sight| (state.marks.clone(), sight.out.summary()));
        descent.met.entry(signature).or_default().extend(reach);
        let each_frame =
            bearings.bytes() + 8 * (state.held.len() + self.index.rules.len() + log.len()) + 2048;
        descent.frames.push(frame);
        descent.states += 1;
        self.effort.check(descent.states, descent.bytes + descent.frames.len() * each_frame)
    }
}
