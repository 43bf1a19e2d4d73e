//! The inventories for which an edit can make a difference.
//!
//! An edit *bites* in a box of inventories if a player within it may get to the step, and the other game's match is
//! not proved for the counts that such a player has. Where none bites, every play carries over.

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::joint::Way;
use super::player::{Player, least};
use super::prover::{Pairing, Prover};
use super::replay::Replay;
use super::supply::{Supply, supplies};
use crate::play::{Reads, boxes_without};
use crate::world::{ItemKind, Leaf, Range, StepId};

/// The least and the greatest counts.
pub(super) type Bounds = (Vec<u32>, Vec<u32>);

/// With this many boxes, the rest are left whole.
const MOST_BOXES: usize = 32;

/// For one layout.
pub(super) struct Bites<'a> {
    way: Way<'a>,
    replay: &'a Replay,
    supplies: Vec<Supply>,
    /// By edit: what either side of it reads.
    leaves: Vec<Vec<Leaf>>,
    /// By inventory: the edits that may be at hand.
    at_hand: FxHashMap<Vec<u32>, FixedBitSet>,
    /// By the ranges of its leaves.
    is_matched: FxHashMap<(&'a Pairing, Vec<Range>), bool>,
}

impl<'a> Bites<'a> {
    pub fn new(way: Way<'a>, replay: &'a Replay) -> Self {
        let leaves = replay.edits.iter().map(|edit| {
            let Pairing { asked, offers, .. } = &edit.pairing;
            Reads::of(&way.joint.exprs, offers.iter().chain([asked]).flatten().copied()).leaves
        });
        Self {
            way,
            replay,
            supplies: supplies(way.joint, way.from),
            leaves: leaves.collect(),
            at_hand: FxHashMap::default(),
            is_matched: FxHashMap::default(),
        }
    }

    /// The edits that can matter to the target.
    pub fn touching(&self, target: usize) -> Vec<usize> {
        (0..self.leaves.len()).filter(|&edit| self.replay.edits[edit].touches[target]).collect()
    }

    /// False only if none of the edits bites. `first` plays the game that has them.
    pub fn any(
        &mut self,
        first: &Player,
        edits: &[usize],
        low: &[u32],
        high: &[u32],
    ) -> Result<bool, Unknown> {
        let (replay, exprs) = (self.replay, &self.way.joint.exprs);
        first.budget.check()?;
        if !self.at_hand.contains_key(high) {
            let (bound, world) = (first.upper_bound(high)?, self.way.from.world());
            let is_at_hand = |step: StepId| world.steps[step].at.iter().any(|&node| bound.reaches_node(node));
            let mut at_hand = FixedBitSet::with_capacity(replay.edits.len());
            at_hand.extend((0..at_hand.len()).filter(|&edit| replay.edits[edit].step.is_none_or(is_at_hand)));
            self.at_hand.insert(high.to_vec(), at_hand);
        }
        let at_hand = &self.at_hand[high];
        for &edit in edits.iter().filter(|&&edit| at_hand[edit]) {
            let range = |leaf| self.range(first, leaf, low, high);
            let key = (&replay.edits[edit].pairing, self.leaves[edit].iter().copied().map(range).collect());
            let is_matched = match self.is_matched.get(&key) {
                Some(&known) => known,
                None => {
                    let found =
                        Prover::within(exprs, range, replay.may_save, first.budget, |it| it.matches(key.0))?;
                    *self.is_matched.entry(key).or_insert(found)
                }
            };
            if !is_matched {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Covers what the leaf is in any play from an inventory of the box.
    fn range(&self, first: &Player, leaf: Leaf, low: &[u32], high: &[u32]) -> Range {
        let (side, whole) = (self.way.from, self.way.joint.ranges[&leaf]);
        match leaf {
            Leaf::Count(item) => {
                let (supply, own) = (&self.supplies[item], side.item(item.index()));
                let is_spent = own.is_some_and(|own| side.world().items[own].kind == ItemKind::Consumable);
                let ends =
                    [if is_spent { 0 } else { supply.count(low, |_| false) }, supply.count(high, |_| true)];
                let [low, high] = ends.map(|end| end.clamp(whole.low, whole.high));
                Range::new(low, high)
            }
            Leaf::Random(_) | Leaf::Joined(..) => first.placement.read(side.world(), leaf),
            _ => whole,
        }
    }

    /// Boxes that cover all inventories within `whole` for which one of the edits bites.
    pub fn boxes(&mut self, first: &Player, edits: &[usize], whole: Bounds) -> Result<Vec<Bounds>, Unknown> {
        let (mut pending, mut boxes) = (vec![whole], Vec::new());
        while let Some((mut low, high)) = pending.pop() {
            if !self.any(first, edits, &low, &high)? {
                continue;
            }
            if pending.len() + boxes.len() < MOST_BOXES && !self.any(first, edits, &high, &high)? {
                let calm = least(&low, &high, &mut |counts| Ok(!self.any(first, edits, counts, &high)?))?;
                // The prover may miss a match, so its answers need not be as orderly as `least` takes them for.
                if !self.any(first, edits, &calm, &high)? {
                    pending.extend(boxes_without(&calm, low, &high));
                    continue;
                }
            }
            for item in 0..low.len() {
                let mut lacking = high.clone();
                lacking[item] = low[item];
                while low[item] < high[item] && !self.any(first, edits, &low, &lacking)? {
                    low[item] += 1;
                    lacking[item] += 1;
                }
            }
            boxes.push((low, high));
        }
        Ok(boxes)
    }
}
