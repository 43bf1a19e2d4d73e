//! The answer to each query.

use serde_json::{Map, Value, json};

use super::{Brute, Game, Skip, State, Tried, unplaced};
use crate::model::{Multiset, Placement, Progress, Step, multisets};
use crate::question::{Query, Question, Target};

/// Of some locations, those that a play collects and those that a view shows.
struct Sight {
    collected: Vec<usize>,
    seen: Vec<usize>,
}

impl Brute<'_> {
    /// The fields of the reply that have one right value. For `needs`, `sets` has all of them, smallest first.
    pub fn answer(&self, question: &Question) -> Tried<Value> {
        let Question { query, given, progress } = question;
        self.renew_allowance();
        let paths = |ids: Vec<usize>| json!({"locations": ids.into_iter().map(|id| self.logic.step_path(id)).collect::<Vec<_>>()});
        if !matches!(query, Query::Verify | Query::Required) && unplaced(self.logic, given).is_none() {
            return Err(Skip::Undefined);
        }
        Ok(match *query {
            Query::Verify => {
                let whole = self.with_leftovers(given);
                let completable = Game::new(self, &whole).is_completable()?;
                json!({"valid": self.flaw(&whole)?.is_none(), "completable": completable})
            }
            Query::Required => paths(self.required(given)?),
            Query::Generate { .. } => json!({"possible": self.can_complete(given)?}),
            Query::Where { item } => paths(self.locations_for(item, given)?),
            Query::WhereAssuming { item } => paths(self.assumed_locations_for(item, given)?),
            Query::Reach => json!({"locations": self.statuses(given, progress)?}),
            Query::Needs { target, .. } | Query::Minimum { target } => {
                let sets = self.minimal_sets(target, given, progress)?;
                json!({"sets": sets.iter().map(|set| self.logic.multiset_json(set)).collect::<Vec<_>>()})
            }
        })
    }

    pub fn with_leftovers(&self, given: &Placement) -> Placement {
        let mut whole = given.clone();
        for location in self.logic.open_locations() {
            whole.items.entry(location).or_insert(self.logic.filler());
        }
        whole
    }

    fn open_where(&self, mut wanted: impl FnMut(usize) -> Tried<bool>) -> Tried<Vec<usize>> {
        let kept = self.logic.open_locations().into_iter().map(|id| Ok(wanted(id)?.then_some(id)));
        kept.filter_map(Result::transpose).collect()
    }

    fn required(&self, given: &Placement) -> Tried<Vec<usize>> {
        self.open_where(|location| {
            let mut emptied = given.clone();
            emptied.items.remove(&location);
            Ok(!Game::new(self, &emptied).is_completable()?)
        })
    }

    fn locations_for(&self, item: usize, given: &Placement) -> Tried<Vec<usize>> {
        self.open_where(|location| {
            let mut chosen = given.clone();
            Ok(chosen.items.insert(location, Some(item)).is_none() && self.can_complete(&chosen)?)
        })
    }

    fn assumed_locations_for(&self, item: usize, given: &Placement) -> Tried<Vec<usize>> {
        let mut others = unplaced(self.logic, given).ok_or(Skip::Undefined)?;
        if Some(item) != self.logic.filler() {
            others.remove(others.iter().position(|&copy| copy == item).ok_or(Skip::Undefined)?);
        }
        let mut progress = Progress::default();
        others.into_iter().for_each(|copy| *progress.have.entry(copy).or_default() += 1);
        let sights = self.sights(given, &progress)?;
        self.open_where(|location| {
            Ok(!given.items.contains_key(&location)
                && self.logic.may_hold(location, Some(item))
                && sights.iter().any(|sight| sight.collected.contains(&location)))
        })
    }

    /// One for each layout.
    fn sights(&self, given: &Placement, progress: &Progress) -> Tried<Vec<Sight>> {
        let sight = |layout: &Placement| {
            let game = Game::new(self, layout);
            let states = game.play_on(progress, |_| false)?.states;
            let ever = |holds: &dyn Fn(usize, &State) -> bool| {
                let locations = self.logic.steps.ids_where(Step::is_location).into_iter();
                locations.filter(|&id| states.iter().any(|state| holds(id, state))).collect()
            };
            Ok(Sight {
                collected: ever(&|id, state| state.has_done(id)),
                seen: ever(&|id, state| game.sees(id, state)),
            })
        };
        self.permitted_layouts(given)?.iter().map(sight).collect()
    }

    fn statuses(&self, given: &Placement, progress: &Progress) -> Tried<Map<String, Value>> {
        let mut expert = self.logic.clone();
        for setting in expert.settings.values_mut().filter(|setting| setting.is_trick) {
            setting.chosen = setting.domain.bounds().1;
        }
        let (sights, with_tricks) =
            (self.sights(given, progress)?, Brute::new(&expert).sights(given, progress)?);
        let status = |id: usize| {
            let collects = |sight: &Sight| sight.collected.contains(&id);
            if sights.iter().all(collects) {
                "reachable"
            } else if sights.iter().any(collects) {
                "maybe"
            } else if with_tricks.iter().any(collects) {
                "trick"
            } else if sights.iter().all(|sight| sight.seen.contains(&id)) {
                "visible"
            } else {
                "blocked"
            }
        };
        let locations = self.logic.steps.ids_where(Step::is_location).into_iter();
        Ok(locations.map(|id| (self.logic.step_path(id), status(id).into())).collect())
    }

    fn minimal_sets(&self, target: Target, given: &Placement, progress: &Progress) -> Tried<Vec<Multiset>> {
        let mut ahead = given.clone();
        ahead
            .items
            .retain(|location, _| !progress.done.contains(location) && !progress.skip.contains(location));
        let stock = unplaced(self.logic, &ahead).ok_or(Skip::Undefined)?;
        let spare =
            |copies: &[usize]| (copies[0], copies.len() as i64 - progress.have.get(&copies[0]).unwrap_or(&0));
        let mut candidates = multisets(stock.chunk_by(|a, b| a == b).map(spare));
        candidates.sort_by_key(|set| set.values().sum::<i64>());

        let layouts = self.permitted_layouts(given)?;
        let games: Vec<_> = layouts.iter().map(|layout| Game::new(self, layout)).collect();
        let mut minimal: Vec<Multiset> = Vec::new();
        'candidates: for set in candidates {
            let mut richer = progress.clone();
            set.iter().for_each(|(&item, count)| *richer.have.entry(item).or_default() += count);
            // The question has an answer only if every candidate has a start, minimal or not.
            games.iter().try_for_each(|game| game.first_state(&richer).map(drop))?;
            if minimal.iter().any(|smaller| smaller.iter().all(|(item, count)| set.get(item) >= Some(count)))
            {
                continue;
            }
            for game in &games {
                let is_met = |state: &State| match target {
                    Target::Goal => game.is_won(state),
                    Target::Spot(spot) => state.has_done(spot),
                    Target::Node(node) => state.node == node,
                    Target::View(location) => game.sees(location, state),
                };
                if !game.play_on(&richer, is_met)?.found {
                    continue 'candidates;
                }
            }
            minimal.push(set);
        }
        Ok(minimal)
    }
}
