//! The comparison proves little unless the generated cases are varied and their answers are not all alike.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::brute::Brute;
use crate::generate::{Case, case};
use crate::print::Source;
use crate::question::Query;

const LOGICS: u64 = 200;

/// What is notable about the answers to one case.
fn traits(case: &Case) -> BTreeSet<String> {
    let (brute, family) = (Brute::new(&case.logic), case.family);
    let mut traits = BTreeSet::new();
    for question in &case.questions {
        let Ok(answer) = brute.answer(question) else {
            traits.insert("skipped".into());
            continue;
        };
        let length = |field: &str| answer[field].as_array().map_or(0, Vec::len);
        match question.query {
            Query::Verify => {
                let flaw = brute.flaw(&brute.with_leftovers(&question.given)).expect("it was just answered");
                traits.insert(flaw.map_or(format!("{family:?} valid"), |flaw| format!("{flaw:?}")));
            }
            Query::Generate { .. } => {
                _ = traits.insert(format!("{family:?} possible: {}", answer["possible"]))
            }
            Query::Reach => {
                let statuses = answer["locations"].as_object().expect("it is a map").values();
                traits.extend(statuses.filter_map(Value::as_str).map(String::from));
            }
            Query::Needs { .. } | Query::Minimum { .. } => {
                _ = traits.insert(format!("sets: {}", length("sets").min(2)))
            }
            query => {
                let candidates = case.logic.open_locations().len() - question.given.items.len();
                let all = if candidates == 0 { question.given.items.len() } else { candidates };
                if (1..all).contains(&length("locations")) {
                    traits.insert(format!("{}: some", query.label()));
                }
            }
        }
    }
    traits
}

#[test]
fn the_generated_cases_have_every_kind_of_answer() {
    let mut counts = BTreeMap::<String, u64>::new();
    (0..LOGICS).flat_map(|seed| traits(&case(seed))).for_each(|name| *counts.entry(name).or_default() += 1);
    let percent = |name: &str| counts.get(name).unwrap_or(&0) * 100 / LOGICS;
    let least_percents: [(u64, &[&str]); 3] = [
        (
            20,
            &[
                "NotCompletable",
                "blocked",
                "sets: 1",
                "required: some",
                "where: some",
                "where assuming: some",
            ],
        ),
        (8, &["Monotone valid", "Keys valid", "Anything valid", "Restriction", "Anything possible: false"]),
        (
            3,
            &[
                "Pool",
                "Requirement",
                "NoObedientPlay",
                "Softlock",
                "Monotone possible: false",
                "Keys possible: false",
                "maybe",
                "trick",
                "visible",
                "sets: 0",
                "sets: 2",
            ],
        ),
    ];
    for (least, names) in least_percents {
        for name in names {
            assert!(percent(name) >= least, "too few logics have {name:?}: {counts:#?}");
        }
    }
    assert!(percent("skipped") <= 12, "too many logics have a question that is not asked: {counts:#?}");
}

#[test]
fn the_generated_logics_use_the_whole_language() {
    let text: String = (0..2 * LOGICS).map(|seed| Source::new(&case(seed).logic).text).collect();
    let forms = "setting |trick |random |: [|state |resource |rule |consumable |filler |gives |start with |place |\
        region |detach |on enter|event |action |view |warp | -> |lock Door| always |refill |set v|shuffle |freely|) <-> (|\
        spend(Key|spend(Fuel|capacity(|visited(|collected(|opened(|placed(|joined(|count(|any(|all(|min(|max(|not |\
        (if |match | in [| % | / |restrict |forbid |require reachable| except |no gamble to|no softlock\n|\
        no softlock at|no softlock by|allow softlock";
    for form in forms.split('|') {
        assert!(text.contains(form), "no logic has {form:?}");
    }
}
