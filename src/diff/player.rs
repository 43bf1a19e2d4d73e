//! Playing one of two games with an inventory that both understand.

use encodings::{Budget, Unknown};
use fixedbitset::FixedBitSet;

use super::joint::{Side, Way};
use crate::play::{Closure, Effort, Play, Quest, Trial, shrink};
use crate::world::Placement;

/// An inventory, by position in the stock, and a layout.
#[derive(Clone, PartialEq)]
pub(super) struct Probe {
    pub counts: Vec<u32>,
    pub layout: Placement,
}

/// One game, ready to be played in one layout.
pub(super) struct Player<'a> {
    way: Way<'a>,
    side: &'a Side<'a>,
    pub placement: Placement,
    pub budget: &'a Budget,
}

impl<'a> Player<'a> {
    pub fn both(way: Way<'a>, layout: &Placement, budget: &'a Budget) -> [Self; 2] {
        [way.from, way.to].map(|side| Self { way, side, placement: side.placement(layout), budget })
    }

    fn ask<T>(
        &self,
        counts: &[u32],
        ask: impl FnOnce(&Trial<'a, '_>) -> Result<T, Unknown>,
    ) -> Result<T, Unknown> {
        self.budget.check()?;
        let (progress, effort) =
            (self.side.holding(&self.way.joint.stock, counts), Effort::unlimited(self.budget));
        ask(&Trial::new(&self.side.game.board, &self.placement, &progress, &effort))
    }

    pub fn quest(&self, target: usize) -> Quest<'static> {
        Quest::of(self.side.world(), self.side.target(target))
    }

    pub fn gets(&self, target: usize, counts: &[u32]) -> Result<bool, Unknown> {
        self.ask(counts, |trial| trial.can(&self.quest(target)))
    }

    /// A play that gets the target, or an empty one.
    pub fn play(&self, target: usize, counts: &[u32]) -> Result<Play, Unknown> {
        self.ask(counts, |trial| Ok(trial.hunt().play(&self.quest(target))?.unwrap_or_default()))
    }

    /// Those of the `wanted` targets that the inventory gets.
    pub fn survey(&self, wanted: &FixedBitSet, counts: &[u32]) -> Result<FixedBitSet, Unknown> {
        let (mut got, goal) = (self.way.joint.no_targets(), self.way.joint.goal());
        if wanted.contains_any_in_range(..goal) {
            let survey = self.ask(counts, |trial| trial.survey())?;
            got.extend(survey.collected.ones().map(|spot| self.side.spots.joint[spot]));
            got.intersect_with(wanted);
        }
        got.set(goal, wanted[goal] && self.gets(goal, counts)?);
        Ok(got)
    }

    pub fn upper_bound(&self, counts: &[u32]) -> Result<Closure<'a>, Unknown> {
        self.ask(counts, |trial| Ok(trial.upper_bound()))
    }
}

/// Whether the inventory gets the target in the first game and not in the second.
pub(super) fn shows([first, second]: &[Player; 2], target: usize, counts: &[u32]) -> Result<bool, Unknown> {
    Ok(first.gets(target, counts)? && !second.gets(target, counts)?)
}

/// Those of the targets that it [`shows`].
pub(super) fn shown_among(
    [first, second]: &[Player; 2],
    targets: &FixedBitSet,
    counts: &[u32],
) -> Result<FixedBitSet, Unknown> {
    let mut got = first.survey(targets, counts)?;
    got.difference_with(&second.survey(&got, counts)?);
    Ok(got)
}

/// Counts between the bounds that pass, and can spare nothing above `low`. `high` passes, as does more than what does.
pub(super) fn least(
    low: &[u32],
    high: &[u32],
    passes: &mut impl FnMut(&[u32]) -> Result<bool, Unknown>,
) -> Result<Vec<u32>, Unknown> {
    let only = |items: &[usize]| {
        let mut some = low.to_vec();
        items.iter().for_each(|&item| some[item] = high[item]);
        some
    };
    let mut held: Vec<usize> = (0..high.len()).filter(|&item| high[item] > low[item]).collect();
    held.sort_by_key(|&item| high[item]);
    let needed = shrink(&mut Vec::new(), &held, &mut |items| passes(&only(items)))?;
    let mut least = only(&needed);
    for item in needed {
        let (mut too_few, mut enough) = (low[item], high[item]);
        while enough - too_few > 1 {
            least[item] = too_few.midpoint(enough);
            *(if passes(&least)? { &mut enough } else { &mut too_few }) = least[item];
        }
        least[item] = enough;
    }
    Ok(least)
}
