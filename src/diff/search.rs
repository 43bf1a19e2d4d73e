//! Inventories that show a change, found by playing both games.

use std::collections::BTreeMap;

use encodings::{Budget, Unknown};
use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::arena::{Arena, Case};
use super::bite::Bites;
use super::joint::Way;
use super::layout::Common;
use super::player::{Player, least};
use super::replay::Replay;
use super::{Change, Subject};
use crate::Span;
use crate::kit::Dice;
use crate::world::Placement;

/// How many inventories are drawn at random before any is searched for.
const RANDOM_PROBES: usize = 48;
/// Wandering stops after this many walks in a row that show nothing.
const IDLE_WALKS: usize = 8;
/// A walk gives or takes the copies of an item in at most this many steps.
const STEPS_EACH: u32 = 3;
const MOST_ARENAS: usize = 1024;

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
    /// `None` if there was no time for it.
    replay: Option<&'a Replay>,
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
        shown.into_iter().for_each(|target| self.show(target, probe));
    }

    fn shown_by(&self, probe: &Probe, targets: &FixedBitSet, budget: &Budget) -> Vec<usize> {
        let [first, second] = Player::both(self.way, &probe.layout, budget);
        let got = first.survey(&probe.counts).map(|got| &got & targets).ok().filter(|got| !got.is_clear());
        let shown = got.and_then(|got| Some(got.difference(&second.survey(&probe.counts).ok()?).collect()));
        shown.unwrap_or_default()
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
                    for &target in &shown {
                        if self.suspects[target] {
                            self.show(target, &probe);
                            idle = 0;
                        }
                    }
                    if !shown.iter().any(|&target| counted[target]) {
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
        while let Some(target) = untrimmed.minimum() {
            untrimmed.remove(target);
            let witness = self.shown.get_mut(&target).expect("it is shown");
            let players = Player::both(self.way, &witness.probe.layout, budget);
            witness.is_trimmed = trim(&players, target, &mut witness.probe.counts, &self.is_harmful).is_ok();
            // What shows one target often shows its neighbours, and is much quicker to trim than theirs.
            let probe = witness.probe.clone();
            if !untrimmed.is_clear() && offered.insert(probe.counts.clone()) {
                let size = |probe: &Probe| probe.counts.iter().sum::<u32>();
                for other in self.shown_by(&probe, &untrimmed, budget) {
                    if size(&probe) < size(&self.shown[&other].probe) {
                        self.show(other, &probe);
                    }
                }
            }
        }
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
        let (way, replay) = (self.way, self.replay.filter(|replay| replay.starts_alike));
        let stock = &way.joint.stock;
        let harmful: Vec<usize> = (0..stock.len()).filter(|&item| self.is_harmful[item]).collect();
        for (index, layout) in self.layouts.listed.iter().enumerate() {
            let case = Case { players: &Player::both(way, layout, budget), target, surveys };
            let mut top: Vec<u32> = stock.iter().map(|stock| stock.copies).collect();
            loop {
                budget.check()?;
                // Many harmful items make more arenas than there is memory for.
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
        let edits = self.replay.iter().flat_map(|replay| &replay.edits);
        let edited: FxHashSet<_> = edits.map(|edit| edit.step).collect();
        let play = first.play(target, counts).unwrap_or_default();
        let steps = play.iter().map(|turn| turn.step).filter(|&step| edited.contains(&Some(step)));
        let is_goal = target == self.way.joint.goal() && edited.contains(&None);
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
