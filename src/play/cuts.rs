//! Proves `no softlock at` without listing states, in a world where more is never worse.
//!
//! The start is safe if the game can be won from it with empty resources and no one-time refill. A node is safe if
//! every player who gets there can go on, as badly off, to a node already shown safe, or win. Inventories are dealt
//! with in boxes: a small *kit* that gets away covers every inventory that holds it, and each other one lacks some
//! part of that kit. A box is done with when no player within it can get to the node at all.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::board::Board;
use super::boxes::{Counts, boxes_without, copies_between, counts_of, is_within};
use super::effort::Effort;
use super::quest::{Quest, Target, Trap};
use super::referee::{FRESH, Play, Progress, Referee, State, Turn};
use super::search::Hunt;
use super::shrink::shrink;
use super::trial::Trial;
use crate::world::{Content, ItemId, NodeId, Placement, SpotId};

/// The most states to wander through in looking for a player who has wasted their resources.
const WANDER_LIMIT: usize = 4000;

pub(crate) enum Finding {
    Safe,
    Trap(Trap),
    Unproved,
}

struct Cuts<'a> {
    board: &'a Board,
    placement: &'a Placement,
    effort: &'a Effort<'a>,
    /// The useful items of the placement, and the spots that hold each. Counts are of these.
    items: Vec<(ItemId, Vec<SpotId>)>,
    safe: Vec<NodeId>,
}

/// `guarded` pairs constraints with their nodes.
pub(crate) fn check_cuts(
    board: &Board,
    placement: &Placement,
    guarded: &[(usize, &FixedBitSet)],
    effort: &Effort,
) -> Result<Finding, Unknown> {
    let world = &board.world;
    if !board.hazards.negated.is_clear() || !world.variables.is_empty() || !board.keys.is_empty() {
        return Ok(Finding::Unproved);
    }
    let mut holders = vec![Vec::new(); world.items.len()];
    SpotId::all(world.spots.len()).for_each(|spot| {
        placement.contents[spot].item().into_iter().for_each(|item| holders[item].push(spot))
    });
    let items = ItemId::all(holders.len())
        .zip(holders)
        .filter(|(item, spots)| board.hazards.useful[*item] && !spots.is_empty());
    let mut cuts = Cuts { board, placement, effort, items: items.collect(), safe: Vec::new() };
    if !cuts.gets_away(world.start, &[])? {
        return Ok(Finding::Unproved);
    }
    cuts.safe.push(world.start);
    // Nearer nodes first, so that the way to a safe one is short.
    let bound = Trial::new(board, placement, &FRESH, effort).upper_bound();
    let mut finding = Finding::Safe;
    for node in bound.nodes_in_order().into_iter().filter(|&node| node != world.start) {
        let Some(&(constraint, _)) = guarded.iter().find(|(_, nodes)| nodes[node.index()]) else { continue };
        match cuts.suspect(node)? {
            None => cuts.safe.push(node),
            Some(counts) => match cuts.strand(node, &counts, constraint)? {
                Some(trap) => return Ok(Finding::Trap(trap)),
                None => finding = Finding::Unproved,
            },
        }
    }
    Ok(finding)
}

impl Cuts<'_> {
    /// The placement without the items that are held instead, and those.
    fn split(
        &self,
        counts: &[u32],
        is_held: impl Fn(usize) -> bool,
        left: Content,
    ) -> (Placement, Vec<(ItemId, u32)>) {
        let (mut placement, mut held) = (self.placement.clone(), Vec::new());
        for (index, (item, spots)) in self.items.iter().enumerate().filter(|&(index, _)| is_held(index)) {
            spots.iter().for_each(|&spot| placement.contents[spot] = left);
            held.push((*item, counts[index]));
        }
        (placement, held)
    }

    /// Whether any player at the node with at least these copies can get to safety. They may have found them anywhere.
    fn gets_away(&self, node: NodeId, kit: &[usize]) -> Result<bool, Unknown> {
        let counts = self.counts(kit);
        let (placement, have) = self.split(&counts, |index| counts[index] > 0, Content::Empty);
        let progress = Progress { have, at: Some(node), ..Progress::default() };
        let hunt = Hunt::new(self.board, &placement, &progress, self.effort).at_worst();
        let to_safety = Quest { stand: Some(self.safe.clone()), ..Quest::default() };
        Ok((!self.safe.is_empty() && hunt.surely_can(&to_safety)?)
            || hunt.surely_can(&Quest::of(&self.board.world, Target::Goal))?)
    }

    /// False only if no player who keeps within these counts gets to the node.
    fn may_arrive(&self, node: NodeId, most: &[u32]) -> Result<bool, Unknown> {
        let is_capped = |index: usize| (most[index] as usize) < self.items[index].1.len();
        let (placement, mut held) = self.split(most, is_capped, Content::Undecided);
        held.retain(|entry| entry.1 > 0);
        let quest = Quest::of(&self.board.world, Target::Node(node));
        let progress = Progress { have: held.clone(), ..Progress::default() };
        Ok(quest.is_met(&Trial::new(self.board, &placement, &progress, self.effort).upper_bound())
            && Hunt::new(self.board, &placement, &FRESH, self.effort).bound(&quest, &held, true)?.is_none())
    }

    fn counts(&self, copies: &[usize]) -> Counts {
        counts_of(copies, self.items.len())
    }

    /// Counts within which a player may get to the node and not away, if there are any.
    fn suspect(&self, node: NodeId) -> Result<Option<Counts>, Unknown> {
        let all: Counts = self.items.iter().map(|(_, spots)| spots.len() as u32).collect();
        let (mut boxes, mut kits) = (vec![(vec![0; all.len()], all)], Vec::<Counts>::new());
        if self.gets_away(node, &[])? {
            return Ok(None);
        }
        while let Some((low, high)) = boxes.pop() {
            if !self.may_arrive(node, &high)? {
                continue;
            }
            let fits = |kit: &Counts| is_within(kit, &high);
            if !kits.iter().any(fits) {
                // What the box has anyway comes first, as a kit of that alone leaves nothing to split on.
                let held = [copies_between(&[], &low), copies_between(&low, &high)].concat();
                if !self.gets_away(node, &held)? {
                    return Ok(Some(high));
                }
                let kit = shrink(&mut Vec::new(), &held, &mut |kit| self.gets_away(node, kit))?;
                // Holding one copy hides the others, so a part of what gets away need not.
                kits.push(self.counts(if self.gets_away(node, &kit)? { &kit } else { &held }));
            }
            let excess = |kit: &&Counts| kit.iter().zip(&low).filter(|(kit, low)| kit > low).count();
            let Some(kit) = kits.iter().filter(|kit| fits(kit)).min_by_key(excess) else { continue };
            boxes.extend(boxes_without(kit, low, &high));
        }
        Ok(None)
    }

    /// A play that gets to the node with as little as it can, within these counts, if that strands the player.
    fn strand(&self, node: NodeId, most: &[u32], constraint: usize) -> Result<Option<Trap>, Unknown> {
        let (board, world) = (self.board, &self.board.world);
        let quest = Quest::of(world, Target::Node(node));
        let spots: Vec<SpotId> = self
            .items
            .iter()
            .zip(most)
            .filter(|(_, most)| **most > 0)
            .flat_map(|(item, _)| item.1.clone())
            .collect();
        let taking = |taken: &[SpotId]| {
            let skip = self.items.iter().flat_map(|item| &item.1).filter(|spot| !taken.contains(spot));
            Progress { skip: skip.copied().collect(), ..Progress::default() }
        };
        let mut arrives = |taken: &[SpotId]| {
            Hunt::new(board, self.placement, &taking(taken), self.effort).surely_can(&quest)
        };
        if !arrives(&spots)? {
            return Ok(None);
        }
        let progress = taking(&shrink(&mut Vec::new(), &spots, &mut arrives)?);
        let Some(play) = Hunt::new(board, self.placement, &progress, self.effort).play(&quest)? else {
            return Ok(None);
        };
        let referee = Referee { world, placement: self.placement };
        // The player must not have won on the way.
        let mut state = referee.start(&FRESH);
        for turn in &play {
            if referee.holds(&state, world.goal) || !referee.take(&mut state, turn) {
                return Ok(None);
            }
        }
        for (state, detour) in self.drained(state) {
            let mut hunt = Hunt::new(board, self.placement, &FRESH, self.effort).starting_from(state);
            if !hunt.can(&Quest::of(world, Target::Goal))? {
                let play = [play, detour].concat();
                return Ok(Some(Trap { constraint, play, reached: hunt.furthest, grounds: None }));
            }
        }
        Ok(None)
    }

    /// Some of the lowest states that a player can wander into from this one and be back where they were.
    fn drained(&self, first: State) -> Vec<(State, Play)> {
        let (world, map) = (&self.board.world, &self.board.map);
        let referee = Referee { world, placement: self.placement };
        let mut seen = FxHashSet::from_iter([(first.node, first.levels.clone())]);
        // Each with the state before it, and the turn from there.
        let mut states: Vec<(State, Option<(usize, Turn)>)> = vec![(first, None)];
        let mut queue = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((_, from))) = queue.pop().filter(|_| states.len() < WANDER_LIMIT) {
            for &edge in map.exits.get(map.place(states[from].0.node, 0).index()) {
                let step = map.edges[edge].step;
                for cost in referee.costs(&states[from].0, step) {
                    let (mut next, turn) = (states[from].0.clone(), Turn { step, cost: cost[..].into() });
                    if referee.take(&mut next, &turn)
                        && !referee.holds(&next, world.goal)
                        && seen.insert((next.node, next.levels.clone()))
                    {
                        queue.push(Reverse((
                            next.levels.iter().fold(0_i64, |all, &level| all.saturating_add(level)),
                            states.len(),
                        )));
                        states.push((next, Some((from, turn))));
                    }
                }
            }
        }
        let back = (0..states.len()).filter(|&index| states[index].0.node == states[0].0.node);
        let lowest_in = |resource: usize| {
            back.clone().min_by_key(|&index| (states[index].0.levels[resource], &states[index].0.levels))
        };
        let detour = |index: usize| {
            let turns = std::iter::successors(states[index].1.as_ref(), |(from, _)| states[*from].1.as_ref());
            turns.map(|(_, turn)| turn.clone()).collect::<Play>().into_iter().rev().collect()
        };
        let lowest = [0].into_iter().chain((0..world.resources.len()).filter_map(lowest_in));
        lowest.map(|index| (states[index].0.clone(), detour(index))).collect()
    }
}
