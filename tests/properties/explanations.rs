//! Checks that explanations are true, and that those which claim to be minimal are.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rado::query::Session;
use serde_json::{Value, json};

use crate::brute::{Brute, Game, unplaced};
use crate::check::{Checked, Objection, ask, ensure, list, wrong};
use crate::generate::{self, Case, Family};
use crate::model::{Logic, Multiset, Placement, Progress, Step, multisets};
use crate::print::Source;
use crate::question::{Query, Question, Target};
use crate::{reasons, replay, seeds};

struct Examiner<'a> {
    logic: &'a Logic,
    family: Family,
    brute: Brute<'a>,
    source: Source,
    session: Session,
}

type Check<'a> = fn(&Examiner<'a>, &Question, &Value) -> Checked;

#[test]
fn every_explanation_is_true_and_minimal() {
    let checked = examine(generate::case, seeds(60), |_| true);
    assert!(
        checked.len() == 6 && checked.values().all(|&count| count >= seeds(60).count() / 2),
        "{checked:?}"
    );
}

#[test]
fn contested_is_exact_where_the_player_may_not_get_back() {
    let checked = examine(generate::roaming_case, seeds(200), |query| query == "contested");
    assert!(checked["contested"] >= seeds(200).count() / 2);
}

/// How many answers to each query were found right.
fn examine(
    case: fn(u64) -> Case,
    seeds: Range<u64>,
    is_asked: fn(&str) -> bool,
) -> BTreeMap<&'static str, usize> {
    let mut checked = BTreeMap::new();
    for seed in seeds {
        let Case { family, logic, questions } = case(seed);
        let source = Source::new(&logic);
        let session = Session::new(rado::Logic::from_text("case.rado", &source.text).unwrap());
        let examiner = Examiner { logic: &logic, family, brute: Brute::new(&logic), source, session };
        let follow_ups = questions.iter().flat_map(|question| examiner.follow_ups(question));
        for (query, question, check) in follow_ups.filter(|follow_up| is_asked(follow_up.0)) {
            let mut request = question.request(&logic);
            request["query"] = query.into();
            request.as_object_mut().unwrap().retain(|field, _| field != "seed");
            let reply = ask(&examiner.session, &request);
            match check(&examiner, &question, &reply) {
                Ok(()) => *checked.entry(query).or_default() += 1,
                Err(Objection::Skipped(_)) => {}
                Err(Objection::Wrong(complaint)) => {
                    panic!(
                        "seed {seed}: {complaint}\n{}request: {request}\nreply: {reply}",
                        examiner.source.text
                    )
                }
            }
        }
    }
    checked
}

impl<'a> Examiner<'a> {
    /// The explanations that can be asked with the fields of a question.
    fn follow_ups(&self, question: &Question) -> Vec<(&'static str, Question, Check<'a>)> {
        let with = |query| Question { query, ..question.clone() };
        let aiming = |target| with(Query::Needs { target, limit: None });
        match question.query {
            Query::Required => {
                vec![("spoiler", question.clone(), Self::spoiler), ("hints", question.clone(), Self::hints)]
            }
            Query::Verify => {
                let spots =
                    self.logic.steps.ids_where(Step::is_spot).into_iter().rev().take(2).map(Target::Spot);
                let targets = spots.chain([Target::Goal]);
                targets.map(|target| ("blocked", aiming(target), Self::blocked as Check)).collect()
            }
            Query::Reach => vec![("contested", question.clone(), Self::contested)],
            Query::Needs { target, .. } | Query::Minimum { target } => {
                vec![("formula", aiming(target), Self::formula)]
            }
            Query::Generate { .. } => vec![("why_not", question.clone(), Self::why_not)],
            Query::Where { item } => {
                let free = self
                    .logic
                    .open_locations()
                    .into_iter()
                    .filter(|at| !question.given.items.contains_key(at));
                let placing = free.rev().take(2).map(|location| {
                    let mut question = with(Query::Generate { seed: 0 });
                    question.given.items.insert(location, Some(item));
                    ("why_not", question, Self::why_not as Check)
                });
                placing.collect()
            }
            Query::WhereAssuming { .. } => Vec::new(),
        }
    }

    fn step_named(&self, name: &Value) -> Checked<usize> {
        let mut spots = self.logic.steps.ids_where(Step::is_spot).into_iter();
        spots
            .find(|&id| *name == self.logic.step_path(id))
            .ok_or_else(|| wrong("it names no location or event"))
    }

    fn item_named(&self, name: &Value) -> Checked<usize> {
        self.logic.item_named(name).ok_or_else(|| wrong("it names no item"))
    }

    fn spoiler(&self, question: &Question, reply: &Value) -> Checked {
        let whole = self.brute.with_leftovers(&question.given);
        let game = Game::new(&self.brute, &whole);
        let contents = |sphere: &BTreeSet<usize>| -> Value {
            let held = |id| game.content(id).map(|item| self.logic.item_path(item));
            sphere.iter().map(|&id| (self.logic.step_path(id), held(id))).collect()
        };
        let spheres: Value = self.brute.spheres(&whole)?.iter().map(contents).collect();
        ensure(reply["spheres"] == spheres, "the spheres differ")?;
        let is_won = self.brute.can_win(&whole, &Progress::default())?;
        ensure(reply["completable"] == is_won, "`completable` differs")?;
        let Some(legs) = reply["playthrough"].as_array() else { return Ok(()) };
        let play: Vec<Value> = legs.iter().flat_map(|leg| leg["route"].as_array().unwrap().clone()).collect();
        replay::check_win(&game, &json!(play))?;
        let collections = play.iter().filter(|turn| turn.get("gained").is_some());
        let collected =
            collections.map(|turn| self.step_named(&turn["name"])).collect::<Checked<Vec<_>>>()?;
        for spared in &collected {
            let mut skip = self.logic.steps.ids_where(Step::is_spot);
            skip.retain(|spot| spot == spared || !collected.contains(spot));
            let is_spare = self.brute.can_win(&whole, &Progress { skip, ..Progress::default() })?;
            ensure(!is_spare, "the playthrough is not minimal")?;
        }
        Ok(())
    }

    fn hints(&self, question: &Question, reply: &Value) -> Checked {
        let whole = self.brute.with_leftovers(&question.given);
        let is_won = self.brute.can_win(&whole, &Progress::default())?;
        ensure(reply["completable"] == is_won, "`completable` differs")?;
        if !is_won {
            return Ok(());
        }
        let (ways, collectable) = (self.brute.ways_to_win(&whole)?, self.brute.collectable(&whole)?);
        for (&location, item) in &whole.items {
            let mut emptied = whole.clone();
            emptied.items.remove(&location);
            let helps = item.is_some_and(|item| ways.iter().any(|way| way.contains(&item)));
            let hint = match self.brute.can_win(&emptied, &Progress::default())? {
                false => "required",
                true if helps && collectable.contains(&location) => "optional",
                true => "useless",
            };
            ensure(reply["locations"][self.logic.step_path(location)] == hint, "a hint differs")?;
        }
        let items = list(&reply["items"])?.iter().map(|name| self.item_named(name));
        let in_all = ways.iter().fold(ways[0].clone(), |all, way| &all & way);
        ensure(items.collect::<Checked<BTreeSet<_>>>()? == in_all, "the items of every way differ")
    }

    fn contested(&self, Question { given, progress, .. }: &Question, reply: &Value) -> Checked {
        let expected = self.brute.contested(given, progress)?;
        let named = list(&reply["locations"])?.iter().map(|name| self.step_named(name));
        ensure(named.collect::<Checked<BTreeSet<_>>>()? == expected, "the locations differ")
    }

    fn can_get(&self, target: &Value, placement: &Placement, have: Multiset) -> Checked<bool> {
        let progress = Progress { have, ..Progress::default() };
        if target == "goal" {
            return Ok(self.brute.can_win(placement, &progress)?);
        }
        let spot = self.step_named(target)?;
        Ok(self.brute.states(placement, &progress)?.iter().any(|state| state.has_done(spot)))
    }

    fn blocked(&self, question: &Question, reply: &Value) -> Checked {
        let whole = self.brute.with_leftovers(&question.given);
        let is_reachable = self.can_get(&question.request(self.logic)["target"], &whole, Multiset::new())?;
        ensure(reply["reachable"] == is_reachable, "`reachable` differs")?;
        let (blockages, collectable) = (list(&reply["blockages"])?, self.brute.collectable(&whole)?);
        for blockage in blockages {
            ensure(!self.can_get(&blockage["target"], &whole, Multiset::new())?, "a target is within reach")?;
            let blamed: Vec<&Value> =
                list(&blockage["missing"])?.iter().map(|copy| &copy["location"]).collect();
            let is_explained =
                |at: &&Value| at.is_null() || blockages.iter().any(|other| other["target"] == **at);
            ensure(blamed.iter().all(is_explained), "a missing copy has no blockage of its own")?;
            let is_whole = unplaced(self.logic, &whole).is_some_and(|left| left.is_empty());
            if !is_whole || !matches!(self.family, Family::Monotone) {
                continue;
            }
            // Every missing copy is handed over but the blamed, and then each of those in turn as well.
            for excused in blamed.iter().copied().map(Some).chain([None]) {
                let (mut emptied, mut have) = (whole.clone(), Multiset::new());
                for (location, item) in emptied.items.extract_if(.., |at, _| !collectable.contains(at)) {
                    let name = json!(self.logic.step_path(location));
                    let is_handed = !blamed.contains(&&name) || excused == Some(&name);
                    item.filter(|_| is_handed)
                        .into_iter()
                        .for_each(|item| *have.entry(item).or_default() += 1);
                }
                let gets = self.can_get(&blockage["target"], &emptied, have)?;
                ensure(gets == excused.is_some(), "the blamed copies are not exactly what blocks")?;
            }
        }
        Ok(())
    }

    fn holds(&self, tree: &Value, added: &Multiset, rule_holds: &dyn Fn(usize) -> bool) -> Checked<bool> {
        let count = |name| Ok(added.get(&self.item_named(name)?).copied().unwrap_or(0));
        let parts = |field| -> Checked<Vec<bool>> {
            list(&tree[field])?.iter().map(|part| self.holds(part, added, rule_holds)).collect()
        };
        Ok(match tree.as_object().and_then(|tree| tree.keys().next()).map(String::as_str) {
            Some("item") => Some(count(&tree["item"])?) >= tree["count"].as_i64(),
            Some("items") => {
                Some(list(&tree["items"])?.iter().map(count).sum::<Checked<i64>>()?) >= tree["count"].as_i64()
            }
            Some("rule") => {
                rule_holds(tree["rule"].as_str().unwrap().trim_start_matches("can").parse().unwrap())
            }
            Some("all") => !parts("all")?.contains(&false),
            _ => parts("any")?.contains(&true),
        })
    }

    fn formula(&self, question: &Question, reply: &Value) -> Checked {
        let Question { given, progress, .. } = question;
        let read = |set: &Value| -> Checked<Multiset> {
            let entries = set.as_object().ok_or_else(|| wrong("a set is missing"))?.iter();
            entries
                .map(|(name, count)| Ok((self.item_named(&json!(name))?, count.as_i64().unwrap())))
                .collect()
        };
        let sets =
            list(&self.brute.answer(question)?["sets"])?.iter().map(read).collect::<Checked<Vec<_>>>()?;
        let count_in = |set: &Multiset, item| set.get(&item).copied().unwrap_or(0);
        let (mut always, mut most) = (Multiset::new(), Vec::new());
        for item in self.logic.items.ids() {
            let counts = || sets.iter().map(|set| count_in(set, item));
            always.extend(counts().min().filter(|&least| least > 0).map(|least| (item, least)));
            most.push((item, counts().max().unwrap_or(0)));
        }
        ensure(read(&reply["always"])? == always, "`always` differs")?;
        let mut cut_short = question.request(self.logic);
        (cut_short["query"], cut_short["limit"]) = (json!("formula"), json!(1));
        let partial = ask(&self.session, &cut_short);
        ensure(read(&partial["always"])? == always, "`always` differs under a limit")?;
        ensure(partial["complete"] == (sets.len() <= 1), "`complete` differs under a limit")?;

        let layout = &crate::brute::layouts(self.logic, given)[0];
        let game = Game::new(&self.brute, layout);
        for added in multisets(most) {
            let mut richer = progress.clone();
            added.iter().for_each(|(&item, count)| *richer.have.entry(item).or_default() += count);
            let state = game.first_state(&richer)?;
            let holds = |tree| self.holds(tree, &added, &|rule| game.holds(&self.logic.rules[rule], &state));
            let is_enough =
                sets.iter().any(|set| set.iter().all(|(&item, &count)| count_in(&added, item) >= count));
            ensure(holds(&reply["tree"])? == is_enough, "the formula differs from the minimal sets")?;
            ensure(sets.len() <= 1 || is_enough || !holds(&partial["enough"]["tree"])?, "`enough` is not")?;
        }
        Ok(())
    }

    fn why_not(&self, question: &Question, reply: &Value) -> Checked {
        ensure(reply["possible"] == self.brute.answer(question)?["possible"], "`possible` differs")?;
        if reply["possible"] == true {
            return Ok(());
        }
        reasons::check(self.logic, &self.source, &question.given, list(&reply["reasons"])?)?;
        let is_possible_with = |mut logic: Logic, chosen: &[Value]| {
            for id in logic.settings.ids() {
                let Some(entry) = chosen.iter().find(|entry| entry["setting"] == logic.setting_name(id))
                else {
                    continue;
                };
                let (low, high) = logic.settings[id].domain.bounds();
                let is_it =
                    |&value: &i64| logic.value_json(&logic.settings[id].domain, value) == entry["value"];
                logic.settings[id].chosen = (low..=high).find(is_it).unwrap();
            }
            Brute::new(&logic).can_complete(&question.given)
        };
        for remedy in list(&reply["remedies"])?.chunks(1) {
            ensure(is_possible_with(self.logic.clone(), remedy)?, "a remedy does not help")?;
        }
        let (mut by_default, culprits) = (self.logic.clone(), list(&reply["settings"])?);
        by_default.settings.values_mut().for_each(|setting| setting.chosen = setting.domain.bounds().0);
        ensure(!is_possible_with(by_default.clone(), culprits)?, "the settings do not conflict")?;
        for spared in 0..culprits.len() {
            let rest = [&culprits[..spared], &culprits[spared + 1..]].concat();
            ensure(is_possible_with(by_default.clone(), &rest)?, "the settings are not minimal")?;
        }
        Ok(())
    }
}
