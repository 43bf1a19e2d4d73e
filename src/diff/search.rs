//! Inventories that show a change, found by playing both games.
//!
//! The search is over boxes of inventories, in which the items that can do harm are held fixed. If the first
//! game refuses a box's fullest inventory, it refuses them all. If the second accepts it, then some small part
//! of it is enough there, and only the inventories that lack some of that part are left.

use std::collections::BTreeMap;

use encodings::{Budget, Unknown};
use fixedbitset::FixedBitSet;

use super::joint::Way;
use super::layout::Common;
use super::player::Player;
use super::{Change, Subject};
use crate::Span;
use crate::solve::Dice;
use crate::world::Placement;

/// How many inventories are drawn at random before any is searched for.
const RANDOM_PROBES: usize = 48;

/// An inventory, by position in the stock, and a layout.
#[derive(Clone)]
pub(super) struct Probe {
    pub counts: Vec<u32>,
    pub layout: Placement,
}

struct Witness {
    probe: Probe,
    is_trimmed: bool,
}

pub(super) struct Search<'a> {
    pub way: Way<'a>,
    pub layouts: &'a Common<'a>,
    /// The steps of the first game that the second has no match for, and after them its goal.
    pub unmatched: FixedBitSet,
    /// The targets that are neither cleared nor shown.
    suspects: FixedBitSet,
    shown: BTreeMap<usize, Witness>,
    gap: Option<Unknown>,
    /// By position in the stock.
    is_harmful: Vec<bool>,
}

impl<'a> Search<'a> {
    pub fn new(way: Way<'a>, layouts: &'a Common<'a>) -> Self {
        let mut suspects = way.joint.no_targets();
        suspects.extend(way.shared());
        let is_harmful = way.joint.stock.iter().map(|stock| way.joint.can_harm(stock.item)).collect();
        Self {
            way,
            layouts,
            unmatched: FixedBitSet::new(),
            suspects,
            shown: BTreeMap::new(),
            gap: None,
            is_harmful,
        }
    }

    pub fn has_suspects(&self) -> bool {
        !self.suspects.is_clear()
    }

    /// Clears all other targets.
    pub fn keep(&mut self, suspects: &FixedBitSet) {
        self.suspects.intersect_with(suspects);
    }

    pub fn is_cleared(&self, target: usize) -> bool {
        !self.suspects[target] && !self.shown.contains_key(&target)
    }

    pub fn gap(&self) -> Option<Unknown> {
        self.gap.clone().filter(|_| self.has_suspects())
    }

    pub fn undecided(&self) -> Vec<Subject> {
        self.way
            .shared()
            .filter(|&target| self.suspects[target])
            .map(|target| self.way.from.subject(target))
            .collect()
    }

    /// Notes each suspect that the probe shows. One that takes too long shows nothing.
    pub fn probe(&mut self, probe: &Probe, budget: &Budget) {
        let [first, second] = Player::both(self.way, &probe.layout, budget);
        let Ok(got) = first.survey(&probe.counts).map(|got| &got & &self.suspects) else { return };
        if !got.is_clear()
            && let Ok(matched) = second.survey(&probe.counts)
        {
            got.difference(&matched).for_each(|target| self.show(target, probe));
        }
    }

    fn show(&mut self, target: usize, probe: &Probe) {
        self.suspects.remove(target);
        self.shown.insert(target, Witness { probe: probe.clone(), is_trimmed: false });
    }

    pub fn probe_at_random(&mut self, budget: &Budget) {
        let mut dice = Dice::new(0);
        for (round, layout) in (0..RANDOM_PROBES).zip(self.layouts.listed.iter().cycle()) {
            if !self.has_suspects() {
                return;
            }
            let counts = self.way.joint.stock.iter().map(|stock| match dice.one_in(1 << (round % 5)) {
                true => dice.below(stock.copies as usize) as u32,
                false => stock.copies,
            });
            self.probe(&Probe { counts: counts.collect(), layout: layout.clone() }, budget);
        }
    }

    /// Takes out of each witness the copies that it can spare.
    pub fn trim(&mut self, budget: &Budget) {
        for (&target, witness) in self.shown.iter_mut().filter(|(_, witness)| !witness.is_trimmed) {
            let players = Player::both(self.way, &witness.probe.layout, budget);
            witness.is_trimmed = trim(&players, target, &mut witness.probe.counts, &self.is_harmful).is_ok();
        }
    }

    /// Shows or clears each suspect, as far as the budget goes.
    pub fn settle(&mut self, whole: &Budget) {
        let budget = whole.share(2);
        // A target that runs past its share gets a second turn, once the quick ones are done.
        for budget in [&budget, &whole.share(2)] {
            for target in self.suspects.clone().ones() {
                if !self.suspects[target] {
                    continue;
                }
                match self.find(target, &budget.share(self.suspects.count_ones(target..).div_ceil(2) as u32))
                {
                    Ok(Some(probe)) => {
                        self.show(target, &probe);
                        self.probe(&probe, budget);
                    }
                    Ok(None) => self.suspects.remove(target),
                    Err(why) => self.gap = Some(why),
                }
            }
        }
        self.trim(whole);
    }

    fn find(&self, target: usize, budget: &Budget) -> Result<Option<Probe>, Unknown> {
        let stock = &self.way.joint.stock;
        let harmful: Vec<usize> = (0..stock.len()).filter(|&item| self.is_harmful[item]).collect();
        for layout in &self.layouts.listed {
            let players = Player::both(self.way, layout, budget);
            let mut top: Vec<u32> = stock.iter().map(|stock| stock.copies).collect();
            loop {
                if let Some(counts) = self.find_below(&players, target, &top)? {
                    return Ok(Some(Probe { counts, layout: layout.clone() }));
                }
                // The counts of the harmful items run down like an odometer.
                let Some(wheel) = harmful.iter().position(|&item| top[item] > 0) else { break };
                top[harmful[wheel]] -= 1;
                harmful[..wheel].iter().for_each(|&item| top[item] = stock[item].copies);
            }
        }
        if self.layouts.is_complete {
            Ok(None)
        } else {
            Err(Unknown::GaveUp("there are too many layouts to try each".into()))
        }
    }

    /// A witness among the inventories that have at most `top`, and just that of the harmful items.
    fn find_below(
        &self,
        [first, second]: &[Player; 2],
        target: usize,
        top: &[u32],
    ) -> Result<Option<Vec<u32>>, Unknown> {
        let bottom =
            top.iter().zip(&self.is_harmful).map(|(&count, &is_harmful)| count * u32::from(is_harmful));
        let mut boxes: Vec<(Vec<u32>, Vec<u32>)> = vec![(bottom.collect(), top.to_vec())];
        let is_within =
            |part: &[u32], whole: &[u32]| part.iter().zip(whole).all(|(part, whole)| part <= whole);
        let (mut enough, mut refused): (Vec<Vec<u32>>, Vec<Vec<u32>>) = (Vec::new(), Vec::new());
        while let Some((mut low, high)) = boxes.pop() {
            first.budget.check()?;
            let lacking = |part: &&Vec<u32>| part.iter().zip(&low).filter(|(part, low)| part > low).count();
            let known = enough.iter().filter(|part| is_within(part, &high)).min_by_key(lacking).cloned();
            let part = match known {
                Some(part) => part,
                None if refused.iter().any(|whole| is_within(&high, whole)) => continue,
                None if !first.gets(target, &high)? => {
                    refused.push(high);
                    continue;
                }
                None if !second.gets(target, &high)? => return Ok(Some(high)),
                None => {
                    enough.push(second.least(target, &high, &self.is_harmful)?);
                    enough[enough.len() - 1].clone()
                }
            };
            for item in 0..part.len() {
                if part[item] > low[item] {
                    let mut less = high.clone();
                    less[item] = part[item] - 1;
                    boxes.push((low.clone(), less));
                    low[item] = part[item];
                }
            }
        }
        Ok(None)
    }

    pub fn changes(&self, budget: &Budget) -> Vec<Change> {
        let change = |target: usize| {
            let Probe { counts, layout } = &self.shown.get(&target)?.probe;
            let held = self.way.joint.stock.iter().zip(counts).filter(|held| *held.1 > 0);
            let contents = self.way.from.world().blank_placement().contents;
            Some(Change {
                subject: self.way.from.subject(target),
                have: held.map(|(stock, &count)| (self.way.joint.item_path(stock.item), count)).collect(),
                layout: Placement { contents, ..self.without_idle_randoms(target, counts, layout, budget) },
                through: self.unmatched_on_the_way(target, counts, layout, budget),
            })
        };
        self.way.shared().filter_map(change).collect()
    }

    /// The layout, less the randoms for all of whose values the inventory is a witness.
    fn without_idle_randoms(
        &self,
        target: usize,
        counts: &[u32],
        layout: &Placement,
        budget: &Budget,
    ) -> Placement {
        let mut general = layout.clone();
        for random in (0..layout.randoms.len()).filter(|_| self.layouts.is_complete) {
            let value = general.randoms[random].take();
            let agrees = |other: &&Placement| {
                let mut values = general.randoms.iter().zip(&other.randoms);
                other.joins == layout.joins
                    && other.randoms[random] != value
                    && values.all(|(a, b)| a.is_none() || a == b)
            };
            let shows = |other| shows(&Player::both(self.way, other, budget), target, counts) == Ok(true);
            if !self.layouts.listed.iter().filter(agrees).all(shows) {
                general.randoms[random] = value;
            }
        }
        general
    }

    fn unmatched_on_the_way(
        &self,
        target: usize,
        counts: &[u32],
        layout: &Placement,
        budget: &Budget,
    ) -> Vec<Span> {
        let ([first, _], world) = (Player::both(self.way, layout, budget), self.way.from.world());
        let play = first.play(target, counts).unwrap_or_default();
        let steps = play.iter().map(|turn| turn.step).filter(|step| self.unmatched.contains(step.index()));
        let is_goal = target == self.way.joint.goal() && self.unmatched.contains(world.steps.len());
        let mut spans = Vec::new();
        for span in steps.map(|step| world.steps[step].span).chain(is_goal.then_some(world.goal_span)) {
            spans.extend((!spans.contains(&span)).then_some(span));
        }
        spans
    }
}

fn shows([first, second]: &[Player; 2], target: usize, counts: &[u32]) -> Result<bool, Unknown> {
    Ok(first.gets(target, counts)? && !second.gets(target, counts)?)
}

/// Leaves `counts` a witness at every moment.
fn trim(
    players: &[Player; 2],
    target: usize,
    counts: &mut Vec<u32>,
    is_harmful: &[bool],
) -> Result<(), Unknown> {
    'again: loop {
        *counts = players[0].least(target, counts, is_harmful)?;
        for item in (0..counts.len()).filter(|&item| is_harmful[item]) {
            let mut fewer = counts.clone();
            fewer[item] = counts[item].saturating_sub(1);
            if fewer != *counts && shows(players, target, &fewer)? {
                *counts = fewer;
                continue 'again;
            }
        }
        return Ok(());
    }
}
