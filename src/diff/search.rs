//! Inventories that show a change, found by playing both games.

use std::collections::BTreeMap;

use encodings::{Budget, Unknown};
use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Subject;
use super::arena::{Arena, Case};
use super::bite::Bites;
use super::joint::Way;
use super::layout::Common;
use super::player::{Player, Probe, least, shown_among, shows};
use super::replay::Replay;
use crate::kit::Dice;

/// How many inventories are drawn at random before any is searched for.
const RANDOM_PROBES: usize = 48;
/// Wandering stops after this many walks in a row that show nothing.
const IDLE_WALKS: usize = 8;
/// A walk gives or takes the copies of an item in at most this many steps.
const STEPS_EACH: u32 = 3;
/// From this many targets with one witness, it is quicker to check it for them all at once.
const MANY_ALIKE: usize = 3;
/// Many harmful items make more arenas than there is memory for.
const MOST_ARENAS: usize = 1024;

struct Witness {
    probe: Probe,
    is_trimmed: bool,
}

pub(super) struct Search<'a> {
    pub way: Way<'a>,
    pub layouts: &'a Common<'a>,
    /// `None` if there was no time for it.
    pub replay: Option<&'a Replay>,
    /// By layout and fullest inventory.
    arenas: FxHashMap<(usize, Vec<u32>), Arena<'a>>,
    /// The targets that are neither cleared nor shown.
    suspects: FixedBitSet,
    shown: BTreeMap<usize, Witness>,
    gap: Option<Unknown>,
    /// By position in the stock.
    is_harmful: Vec<bool>,
}

impl<'a> Search<'a> {
    pub fn new(way: Way<'a>, layouts: &'a Common<'a>, replay: Option<&'a Replay>) -> Self {
        let mut suspects = way.joint.no_targets();
        suspects.extend(way.shared().filter(|&target| replay.is_none_or(|replay| replay.may_differ(target))));
        let is_harmful = way.joint.stock.iter().map(|stock| way.joint.can_harm(stock.item)).collect();
        Self {
            way,
            layouts,
            replay,
            arenas: FxHashMap::default(),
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

    /// What shows the target, if anything has.
    pub fn witness(&self, target: usize) -> Option<&Probe> {
        self.shown.get(&target).map(|witness| &witness.probe)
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
        let shown = self.shown_by(probe, &self.suspects, budget);
        shown.ones().for_each(|target| self.show(target, probe));
    }

    fn shown_by(&self, probe: &Probe, targets: &FixedBitSet, budget: &Budget) -> FixedBitSet {
        shown_among(&Player::both(self.way, &probe.layout, budget), targets, &probe.counts)
            .unwrap_or_default()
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

    /// Looks for the `wanted` targets, which count the `counted` ones, and gives those that it shows. It walks down
    /// and up through inventories that show a counted one, so it passes each threshold with the first game in the lead.
    pub fn wander(&mut self, counted: &FixedBitSet, wanted: &FixedBitSet, budget: &Budget) -> Vec<usize> {
        let starts: Vec<usize> = self.shown.keys().copied().filter(|&target| counted[target]).collect();
        let stock = &self.way.joint.stock;
        let steps = stock.iter().enumerate();
        let mut steps: Vec<usize> = steps
            .flat_map(|(item, it)| std::iter::repeat_n(item, it.copies.min(STEPS_EACH) as usize))
            .collect();
        let (mut dice, mut idle, watched) = (Dice::new(0), 0, counted | wanted);
        while idle < IDLE_WALKS
            && budget.check().is_ok()
            && !wanted.is_disjoint(&self.suspects)
            && let Some(start) = dice.pick(&starts)
        {
            idle += 1;
            let mut probe = self.shown[&start].probe.clone();
            for rises in [false, true] {
                dice.shuffle(&mut steps);
                for &item in &steps {
                    let (before, most) = (probe.counts[item], stock[item].copies);
                    let step = most.div_ceil(STEPS_EACH);
                    probe.counts[item] =
                        if rises { most.min(before + step) } else { before.saturating_sub(step) };
                    if probe.counts[item] == before {
                        continue;
                    }
                    let shown = self.shown_by(&probe, &watched, budget);
                    for target in shown.ones() {
                        if self.suspects[target] {
                            self.show(target, &probe);
                            idle = 0;
                        }
                    }
                    if shown.is_disjoint(counted) {
                        probe.counts[item] = before;
                    }
                }
            }
        }
        wanted.ones().filter(|target| self.shown.contains_key(target)).collect()
    }

    /// Takes out of each witness the copies that it can spare.
    pub fn trim(&mut self, budget: &Budget) {
        let (mut untrimmed, mut offered) = (self.way.joint.no_targets(), FxHashSet::default());
        untrimmed.extend(self.shown.iter().filter(|(_, it)| !it.is_trimmed).map(|(&target, _)| target));
        while let Some(target) = untrimmed.minimum().filter(|_| budget.check().is_ok()) {
            untrimmed.remove(target);
            let witness = self.shown.get_mut(&target).expect("it is shown");
            let players = Player::both(self.way, &witness.probe.layout, budget);
            witness.is_trimmed = trim(&players, target, &mut witness.probe.counts, &self.is_harmful).is_ok();
            let probe = witness.probe.clone();
            if !untrimmed.is_clear() && offered.insert(probe.counts.clone()) {
                self.offer(&players, &probe, &mut untrimmed);
            }
        }
    }

    /// Gives a trimmed witness to the `untrimmed` targets that it shows too, as neighbours often are. Those for
    /// which it can spare nothing are done, and for the rest it is much quicker to trim than their own.
    fn offer(&mut self, players: &[Player; 2], probe: &Probe, untrimmed: &mut FixedBitSet) {
        let size = |probe: &Probe| probe.counts.iter().sum::<u32>();
        let mut takers = shown_among(players, untrimmed, &probe.counts).unwrap_or_default();
        for target in takers.clone().ones() {
            match size(probe) < size(&self.shown[&target].probe) || *probe == self.shown[&target].probe {
                true => self.show(target, probe),
                false => takers.remove(target),
            }
        }
        for item in (0..probe.counts.len()).filter(|&item| probe.counts[item] > 0) {
            if takers.count_ones(..) < MANY_ALIKE {
                return;
            }
            let mut fewer = probe.counts.clone();
            fewer[item] -= 1;
            let Ok(sparing) = shown_among(players, &takers, &fewer) else { return };
            takers.difference_with(&sparing);
        }
        untrimmed.difference_with(&takers);
        takers.ones().for_each(|target| self.shown.get_mut(&target).expect("it is shown").is_trimmed = true);
    }

    /// Shows or clears each suspect, as far as the budget goes.
    pub fn settle(&mut self, whole: &Budget) {
        // A target that runs past its share gets another turn, once the quick ones are done. The last turn is for
        // those that only the surveys held up.
        for surveys in [true, true, false] {
            let budget = whole.share(2);
            for target in self.suspects.clone().ones() {
                if !self.suspects[target] {
                    continue;
                }
                let share = budget.share(self.suspects.count_ones(target..).div_ceil(4) as u32);
                match self.find(target, surveys, &share) {
                    Ok(Some(probe)) => {
                        self.show(target, &probe);
                        self.probe(&probe, &budget);
                    }
                    Ok(None) => self.suspects.remove(target),
                    Err(why) => self.gap = Some(why),
                }
            }
        }
        self.trim(whole);
    }

    fn find(&mut self, target: usize, surveys: bool, budget: &Budget) -> Result<Option<Probe>, Unknown> {
        budget.check()?;
        let (way, replay) = (self.way, self.replay.filter(|replay| replay.starts_alike));
        let (stock, surveyed) = (&way.joint.stock, surveys.then_some(&self.suspects));
        let harmful: Vec<usize> = (0..stock.len()).filter(|&item| self.is_harmful[item]).collect();
        for (index, layout) in self.layouts.listed.iter().enumerate() {
            let case = Case { players: &Player::both(way, layout, budget), target, surveyed };
            let mut top: Vec<u32> = stock.iter().map(|stock| stock.copies).collect();
            loop {
                budget.check()?;
                if self.arenas.len() == MOST_ARENAS {
                    self.arenas.clear();
                }
                let arena = self.arenas.entry((index, top.clone())).or_insert_with(|| {
                    let whole = (only_harmful(&top, &self.is_harmful), top.clone());
                    Arena::new(whole, replay.map(|replay| Bites::new(way, replay)))
                });
                if let Some(counts) = arena.witness(case)? {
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
}

fn only_harmful(counts: &[u32], is_harmful: &[bool]) -> Vec<u32> {
    counts.iter().zip(is_harmful).map(|(&count, &is_harmful)| count * u32::from(is_harmful)).collect()
}

/// Leaves `counts` a witness at every moment.
fn trim(
    players: &[Player; 2],
    target: usize,
    counts: &mut Vec<u32>,
    is_harmful: &[bool],
) -> Result<(), Unknown> {
    'again: loop {
        *counts =
            least(&only_harmful(counts, is_harmful), counts, &mut |some| players[0].gets(target, some))?;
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
