//! The search for a witness in one layout, with the items that can do harm held fixed.
//!
//! More is then never worse. If the first game refuses a box's fullest inventory, it refuses them all. If the second
//! accepts it, then some small part of it is enough there, and only the inventories that lack some of that part are
//! left. Targets lie on each other's way, so what one survey shows is kept for them all.

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::bite::{Bites, Bounds};
use super::player::{Player, least};
use crate::play::{boxes_without, is_within};

pub(super) struct Arena<'a> {
    whole: Bounds,
    /// `None` if the games differ in more than their edits.
    bites: Option<Bites<'a>>,
    /// By some edits: where they may bite.
    bitten: FxHashMap<Vec<usize>, Vec<Bounds>>,
    /// By game.
    surveys: [Vec<Survey>; 2],
}

/// An inventory, and the targets that it gets.
struct Survey {
    sketch: Sketch,
    counts: Vec<u32>,
    got: FixedBitSet,
}

/// The items that an inventory holds and those that it is short of, each folded into a word. That is enough to see
/// of most pairs that neither is within the other.
#[derive(Clone, Copy, Default)]
struct Sketch {
    held: u64,
    short: u64,
}

impl Sketch {
    fn new(counts: &[u32], fullest: &[u32]) -> Self {
        let mut sketch = Self::default();
        for (item, (&count, &most)) in counts.iter().zip(fullest).enumerate() {
            sketch.held |= u64::from(count > 0) << (item % 64);
            sketch.short |= u64::from(count < most) << (item % 64);
        }
        sketch
    }

    fn may_be_within(self, large: Self) -> bool {
        (self.held & !large.held) | (large.short & !self.short) == 0
    }
}

/// One target to look for.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub players: &'a [Player<'a>; 2],
    pub target: usize,
    /// The targets to learn about from each game that is played, which takes longer. The target is among them, and
    /// so is that of each later case.
    pub surveyed: Option<&'a FixedBitSet>,
}

impl<'a> Arena<'a> {
    pub fn new(whole: Bounds, bites: Option<Bites<'a>>) -> Self {
        Self { whole, bites, bitten: FxHashMap::default(), surveys: Default::default() }
    }

    /// An inventory that gets the target in the first game and not in the second.
    pub fn witness(&mut self, case: Case) -> Result<Option<Vec<u32>>, Unknown> {
        let edits = self.bites.as_ref().map(|bites| bites.touching(case.target)).unwrap_or_default();
        if !self.bitten.contains_key(&edits) {
            let boxes = match &mut self.bites {
                Some(bites) => bites.boxes(&case.players[0], &edits, self.whole.clone())?,
                None => vec![self.whole.clone()],
            };
            self.bitten.insert(edits.clone(), boxes);
        }
        let mut boxes = self.bitten[&edits].clone().into_iter();
        boxes.find_map(|bounds| self.witness_within(case, &edits, bounds).transpose()).transpose()
    }

    fn witness_within(
        &mut self,
        case: Case,
        edits: &[usize],
        whole: Bounds,
    ) -> Result<Option<Vec<u32>>, Unknown> {
        let (first, floor) = (&case.players[0], whole.0.clone());
        let (mut boxes, mut enough, mut refused) =
            (vec![whole], Vec::<Vec<u32>>::new(), Vec::<Vec<u32>>::new());
        while let Some((low, high)) = boxes.pop() {
            first.budget.check()?;
            let lacking = |part: &&Vec<u32>| part.iter().zip(&low).filter(|(part, low)| part > low).count();
            let known = enough.iter().filter(|part| is_within(part, &high)).min_by_key(lacking).cloned();
            let part = match known {
                Some(part) => part,
                None if refused.iter().any(|whole| is_within(&high, whole)) => continue,
                None if !self.bites.as_mut().map_or(Ok(true), |it| it.any(first, edits, &low, &high))? => {
                    continue;
                }
                None if !self.gets(case, 0, &high)? => {
                    refused.push(high);
                    continue;
                }
                None if !self.gets(case, 1, &high)? => return Ok(Some(high)),
                None => {
                    enough.push(least(&floor, &high, &mut |counts| self.gets(case, 1, counts))?);
                    enough[enough.len() - 1].clone()
                }
            };
            boxes.extend(boxes_without(&part, low, &high));
        }
        Ok(None)
    }

    fn gets(
        &mut self,
        Case { players, target, surveyed }: Case,
        game: usize,
        counts: &[u32],
    ) -> Result<bool, Unknown> {
        let sketch = Sketch::new(counts, &self.whole.1);
        let tells = |known: &&Survey| {
            (known.sketch.may_be_within(sketch) && known.got[target] && is_within(&known.counts, counts))
                || (sketch.may_be_within(known.sketch)
                    && !known.got[target]
                    && is_within(counts, &known.counts))
        };
        if let Some(known) = self.surveys[game].iter().rev().find(tells) {
            return Ok(known.got[target]);
        }
        let player = &players[game];
        let Some(surveyed) = surveyed else { return player.gets(target, counts) };
        if !player.quest(target).is_met(&player.upper_bound(counts)?) {
            return Ok(false);
        }
        let got = player.survey(surveyed, counts)?;
        let gets = got[target];
        self.surveys[game].push(Survey { sketch, counts: counts.to_vec(), got });
        Ok(gets)
    }
}
