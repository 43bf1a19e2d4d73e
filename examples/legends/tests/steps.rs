//! What happens in a step.

use std::collections::BTreeSet;

use rado::kit::Dice;
use serde_json::{Value, json};

use super::Story;
use crate::compile::{built_in, compile};
use crate::history::{first_world, step};
use crate::saved;
use crate::world::{Grid, World};

const HERE: [u8; 2] = [0, 0];
const PAIR: &[(&str, &str, [u8; 2])] = &[("Ann", "man", HERE), ("Bo", "man", HERE)];

fn alone(events: Value) -> Story {
    Story::new(events, &["."], &PAIR[..1], json!({}))
}

/// The different things that the next step can tell.
fn possible(story: &Story) -> Vec<String> {
    Vec::from_iter(BTreeSet::from_iter(story.tellings().map(|texts| texts.join(" / "))))
}

#[test]
fn the_order_of_things_and_of_files_decides_nothing() {
    let (files, mut dice) = (built_in(), Dice::new(0));
    let definitions = compile(&files).unwrap();
    let reversed = compile(&Vec::from_iter(files.into_iter().rev())).unwrap();
    let grid = Grid { width: 40, height: 20 };
    let (mut plain, mut mixed) =
        (first_world(&definitions, 3, grid).unwrap(), first_world(&reversed, 3, grid).unwrap());
    let mut fallen = 0;
    for _ in 0..200 {
        let mut things = Vec::from_iter(mixed.things.drain(..));
        dice.shuffle(&mut things);
        mixed.things.extend(things);
        (plain, mixed) = (step(&definitions, &plain).unwrap(), step(&reversed, &mixed).unwrap());
        assert!(plain == mixed, "step {}", plain.step);
        fallen += plain.fallen.len();
    }
    assert!(fallen > 10 && !plain.things.keys().eq(mixed.things.keys()));
}

#[test]
fn a_step_leaves_the_old_world_alone_and_a_saved_one_goes_on_alike() {
    let definitions = compile(&built_in()).unwrap();
    let mut world = first_world(&definitions, 8, Grid { width: 20, height: 12 }).unwrap();
    for _ in 0..120 {
        let text = saved::write(&definitions, &world);
        let read = saved::read(&definitions, "world.json".as_ref(), &text).unwrap();
        assert!(
            read == World { news: Vec::new(), fallen: Vec::new(), ..world.clone() },
            "step {}",
            world.step
        );
        let next = step(&definitions, &world).unwrap();
        assert!(next == step(&definitions, &read).unwrap());
        assert_eq!(saved::write(&definitions, &world), text);
        world = next;
    }
}

#[test]
fn every_event_reads_the_old_world() {
    let copy = json!({ "copy": {
        "subject": ["man"], "objects": { "other": { "is": ["man"] } },
        "effects": [{ "set": "subject.gold", "to": "other.gold" }]
    }});
    let mut story = Story::new(copy, &["."], PAIR, json!({ "Ann": { "base": { "gold": 70 } } }));
    story.step();
    assert_eq!([story.value("Ann", "gold"), story.value("Bo", "gold")], [0, 70]);
    assert_eq!(story.value("Bo", "might"), 8);
}

#[test]
fn additions_are_summed_before_they_are_bounded() {
    let pay = json!({ "pay": {
        "subject": ["man"], "objects": { "other": { "is": ["man"] } },
        "effects": [{ "add": "subject.gold", "amount": -500 }, { "add": "other.gold", "amount": "505 + other.x * 100" }]
    }});
    let mut story = Story::new(pay, &["."], PAIR, json!({}));
    story.step();
    assert_eq!([story.value("Ann", "gold"), story.value("Bo", "gold")], [5, 5]);
}

#[test]
fn of_two_who_would_kill_each_other_one_does() {
    let kill = json!({ "kill": {
        "subject": ["man"], "objects": { "foe": { "is": ["man"] } },
        "text": "{subject} kills {foe}", "effects": [{ "destroy": "foe" }]
    }});
    assert_eq!(possible(&Story::new(kill, &["."], PAIR, json!({}))), ["Ann kills Bo", "Bo kills Ann"]);
}

#[test]
fn the_destroyed_neither_act_nor_are_objects() {
    let events = json!({
        "execute": { "subject": ["fort"], "objects": { "thief": { "is": ["thief"] } }, "text": "{thief} hangs", "effects": [{ "destroy": "thief" }] },
        "greet": {
            "subject": ["man"], "objects": { "other": { "is": ["man"], "maximize": "if other.definition == thief then 1 else 0" } },
            "text": "{subject} greets {other}"
        }
    });
    let story = Story::new(
        events,
        &["."],
        &[PAIR, &[("Cy", "thief", HERE), ("Keep", "fort", HERE)]].concat(),
        json!({}),
    );
    assert_eq!(possible(&story), ["Ann greets Bo / Bo greets Ann / Cy hangs"]);
}

#[test]
fn one_event_decides_who_gets_an_artifact_or_a_square() {
    let things = [PAIR, &[("Edge", "sword", HERE)]].concat();
    let take = json!({ "take": {
        "subject": ["man"], "objects": { "it": { "is": ["artifact"] } }, "text": "{subject}", "effects": [{ "give": "it", "to": "subject" }]
    }});
    let found =
        json!({ "found": { "subject": ["man"], "text": "{subject}", "effects": [{ "spawn": "fort" }] } });
    for events in [take, found] {
        assert_eq!(possible(&Story::new(events, &["."], &things, json!({}))), ["Ann", "Bo"]);
    }
}

#[test]
fn chances_are_independent_and_results_go_in_order() {
    let events = json!({
        "a": { "subject": ["man"], "chance": 50, "text": "a" },
        "b": { "subject": ["man"], "chance": "subject.might * 2", "out_of": 4, "results": [
            { "when": false, "text": "never" }, { "chance": 20, "text": "rare" }
        ], "text": "usual" }
    });
    let mut story = alone(events);
    let count = |story: &Story, told: &[&str]| story.tellings().filter(|texts| texts == told).count();
    assert_eq!(possible(&story), ["", "a", "rare", "usual"]);
    let man = story.thing("Ann").definition;
    story.definitions.things[man].max_events = 2;
    for (told, expected) in [(&[][..], 100), (&["a"], 100), (&["a", "usual"], 80), (&["rare"], 20)] {
        assert!(
            count(&story, told).abs_diff(expected) < 8 + expected / 5,
            "{told:?}: {}",
            count(&story, told)
        );
    }
}

#[test]
fn objects_are_chosen_by_distance_condition_and_score() {
    let things =
        [("Ann", "thief", HERE), ("A", "fort", [1, 1]), ("B", "fort", [2, 0]), ("C", "fort", [3, 0])];
    for (object, expected) in [
        (json!({ "within": 2 }), &["A", "B"][..]),
        (json!({ "within": 9, "maximize": "it.distance" }), &["C"]),
        (json!({ "within": "subject.might + 2", "when": "it.land.definition == bog" }), &["B"]),
        (json!({}), &[""]),
        (json!({ "optional": true }), &["Nobody"]),
        (json!({ "absent": true }), &["Nobody"]),
        (json!({ "absent": true, "within": 1 }), &[""]),
    ] {
        let mut events =
            json!({ "see": { "subject": ["person"], "objects": { "it": object }, "text": "{it}" } });
        events["see"]["objects"]["it"]["is"] = json!(["site"]);
        assert_eq!(possible(&Story::new(events, &["..;.", "...."], &things, json!({}))), expected);
    }
}

#[test]
fn a_chance_can_read_objects() {
    let events = json!({ "beg": {
        "subject": ["man"], "objects": { "other": { "is": ["man"] } }, "chance": "other.gold", "text": "{subject}"
    }});
    assert_eq!(
        possible(&Story::new(events, &["."], PAIR, json!({ "Ann": { "base": { "gold": 100 } } }))),
        ["Bo"]
    );
}

#[test]
fn timed_effects_end_and_the_newest_aspect_shows() {
    let mut story = alone(json!({ "brood": { "subject": ["man"], "results": [
        { "when": "step == 1", "effects": [{ "set": "subject.mood", "to": "grim", "steps": 3 }, { "add": "subject.gold", "amount": 9, "steps": 2 }] },
        { "when": "step == 2", "effects": [{ "set": "subject.mood", "to": "far_gone", "steps": 1 }, { "add": "subject.gold", "amount": 1 }] }
    ]}}));
    for (mood, gold) in [("grim", 9), ("far gone", 10), ("grim", 1), ("calm", 1)] {
        story.step();
        assert_eq!((story.value("Ann", "mood"), story.value("Ann", "gold")), (json!(mood), json!(gold)));
    }
}

#[test]
fn spawned_things_take_part_in_their_event() {
    let mut story = alone(json!({
        "adopt": { "subject": ["man"], "when": "step == 1", "text": "{subject} adopts {child}", "effects": [
            { "spawn": "thief", "as": "child", "name": "little {subject}", "with": { "gold": 40 } },
            { "spawn": "sword", "keeper": "child" },
            { "bond": "subject.heir", "to": "child" }
        ]},
        "boast": {
            "subject": ["man"], "objects": { "heir": { "is": ["thief"], "link": "heir" } },
            "text": "{heir} has {heir.loot}, is {heir.mood} and <<{match heir.might { 8 => true, _ => false }}>"
        }
    }));
    assert_eq!(story.step(), ["Ann adopts little Ann"]);
    assert_eq!(story.step(), ["Little Ann has 41, is calm and <true>"]);
}

#[test]
fn a_transformation_keeps_what_both_definitions_have() {
    let mut story = alone(json!({ "turn": { "subject": ["man"], "when": "step == 1", "effects": [
        { "add": "subject.gold", "amount": 7 },
        { "transform": "subject", "to": "thief", "with": { "mood": "grim" } },
        { "rename": "subject", "to": "{subject} the Sly" }
    ]}}));
    story.step();
    assert_eq!(
        ["gold", "loot", "mood"].map(|it| story.value("Ann the Sly", it)),
        [json!(7), json!(1), json!("grim")]
    );
}

#[test]
fn structures_fall_with_their_site_and_artifacts_are_left() {
    let events = json!({
        "raze": { "subject": ["fort"], "text": "razed", "effects": [{ "destroy": "subject" }] },
        "serve": { "subject": ["inn"], "text": "served" }
    });
    let things = [("Keep", "fort", HERE), ("Inn", "inn", HERE), ("Edge", "sword", HERE)];
    let mut story =
        Story::new(events, &["."], &things, json!({ "Inn": { "keeper": "#1" }, "Edge": { "keeper": "#2" } }));
    assert_eq!(story.step(), ["razed"]);
    assert_eq!(Vec::from_iter(story.world.fallen.iter().map(|it| &it.name)), ["Keep", "Inn"]);
    assert_eq!((story.world.things.len(), story.thing("Edge").keeper), (1, None));
}

#[test]
fn an_artifact_confers_only_while_it_is_held() {
    let events = json!({ "drop": { "subject": ["sword"], "effects": [{ "give": "subject" }] } });
    let mut story = Story::new(
        events,
        &["."],
        &[PAIR[0], ("Edge", "sword", HERE)],
        json!({ "Edge": { "keeper": "#1" } }),
    );
    assert_eq!(story.value("Ann", "might"), 4);
    story.step();
    assert_eq!(story.value("Ann", "might"), 1);
}

#[test]
fn a_forced_event_comes_before_all_others() {
    let events = json!({
        "die": { "subject": ["man"], "text": "{subject} dies", "effects": [{ "destroy": "subject" }] },
        "wed": {
            "subject": ["man"], "when": false, "chance": 0, "objects": { "other": { "is": ["man"], "when": false } },
            "results": [{ "chance": 0, "text": "{subject} weds {other}" }]
        }
    });
    let mut story = Story::new(events, &["."], &[PAIR, &[("Cy", "man", HERE)]].concat(), json!({}));
    let wed = json!({ "step": 1, "event": "wed", "subject": "Ann", "objects": { "other": "#2" } });
    for (orders, problem) in [
        (
            json!([{ "step": 1, "event": "wed", "subject": "Ann" }]),
            r#"cannot happen: nothing fits the object "other""#,
        ),
        (
            json!([{ "step": 1, "event": "die", "subject": "Bo" }, wed]),
            "conflicts with an earlier forced event",
        ),
        (
            json!([{ "step": 9, "event": "wedd", "subject": "Ann" }]),
            r#"force.json: [0].event: there is no event "wedd"; did you"#,
        ),
        (json!([{ "step": 1, "event": "die", "subject": "Anne" }]), r#"named "Anne"; did you mean "Ann"?"#),
        (
            json!([{ "step": 1, "event": "die", "subject": "0,0" }]),
            r#""grass", which does not fit the role "subject""#,
        ),
    ] {
        let error = story.force(orders).unwrap_err();
        assert!(error.contains(problem), "{error}");
    }
    assert_eq!(story.force(json!([wed])).unwrap(), ["Ann weds Bo", "Cy dies"]);
}
