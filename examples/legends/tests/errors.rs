//! What is said of bad definitions and bad worlds.

use serde_json::{Value, json};

use super::{BASE, definitions};
use crate::compile::compile;
use crate::saved;

fn error(more: Value) -> String {
    definitions(more).err().expect("the definitions are refused").to_string()
}

/// The errors of an event of men that has these fields.
fn event_error(mut event: Value) -> String {
    event["subject"] = json!(["man"]);
    event.as_object_mut().unwrap().entry("text").or_insert(json!(""));
    error(json!({ "events": { "a raid": event } }))
}

#[test]
fn an_error_shows_the_place_in_the_expression() {
    let expected = r#"error: `subject` has no `glod`
 --> more.json: events."a raid".results[0].when:1:22
  |
1 | step > 1 and subject.glod > 3
  |                      ^^^^
  |
  = help: did you mean `gold`?"#;
    assert_eq!(event_error(json!({ "results": [{ "when": "step > 1 and subject.glod > 3" }] })), expected);
}

#[test]
fn expressions_are_checked_by_rado() {
    let two =
        |when: &str| json!({ "objects": { "a": { "is": ["man"], "when": when }, "b": { "is": ["man"] } } });
    for (event, message, place) in [
        (json!({ "when": "subject.gold" }), "this is a number, where a truth value is wanted", "when:1:1"),
        (json!({ "when": "subject.mood == gloomy" }), "unknown name `gloomy`", "when:1:17"),
        (json!({ "when": "subject.loot > 1" }), "`subject` has no `loot`", "when:1:9"),
        (json!({ "when": "true && false" }), "`&` is not an operator", "when:1:6"),
        (json!({ "chance": "1 + 9 / subject.gold" }), "this can divide by zero", "chance:1:5"),
        (json!({ "chance": "step * step * step * step" }), "this can overflow 64 bits", "chance:1:1"),
        (json!({ "chance": 0.5 }), "numbers are whole", "chance:1:1"),
        (json!({ "text": "rich in {subject.gold +}" }), "expected an expression", "text:1:15"),
        (two("a.gold > b.gold"), "unknown name `b`", "objects.a.when:1:10"),
    ] {
        let error = event_error(event);
        assert!(
            error.contains(message) && error.contains(&format!(r#"more.json: events."a raid".{place}"#)),
            "{error}"
        );
    }
}

#[test]
fn effects_must_fit_their_roles() {
    for (effect, problem) in [
        (json!({}), ": an effect has just one of add, set,"),
        (json!({ "destroy": "subject", "steps": 1 }), r#".steps: "destroy" takes none"#),
        (
            json!({ "destroy": "subjetc" }),
            r#".destroy: there is no earlier role "subjetc"; did you mean "subject"?"#,
        ),
        (json!({ "add": "gold", "amount": 1 }), ".add: write a role, a dot and a name"),
        (json!({ "add": "subject.gold" }), ": missing field `amount`"),
        (json!({ "add": "subject.loot", "amount": 1 }), r#".add: "man" has no "loot""#),
        (json!({ "add": "subject.mood", "amount": 1 }), ".add: an aspect is set, not added to"),
        (json!({ "spawn": "inn" }), ": a structure needs a site as its keeper"),
        (
            json!({ "spawn": "inn", "keeper": "subject" }),
            r#": "man" is of the kind "person", which cannot keep"#,
        ),
        (json!({ "spawn": "bog" }), r#": "bog" is of the kind "land", which cannot be spawned"#),
        (json!({ "spawn": "man", "as": "subject" }), ".as: the name `subject` is taken"),
        (
            json!({ "transform": "subject", "to": "fort" }),
            r#": "man" is of the kind "person", which cannot become"#,
        ),
        (json!({ "give": "subject" }), r#": "man" is of the kind "person", which has no keeper"#),
        (json!({ "rename": "subject", "to": "<nick>" }), r#".to: there is no word list "nick""#),
        (json!({ "rename": "subject", "to": "{subject" }), ".to: a `{` is never closed"),
    ] {
        let error = event_error(json!({ "effects": [effect] }));
        assert!(
            error.starts_with(&format!(r#"error: more.json: events."a raid".effects[0]{problem}"#)),
            "{error}"
        );
    }
}

#[test]
fn thing_definitions_are_checked() {
    let late = json!({ "a": { "base": "subject.b" }, "b": {} });
    for (thing, problem) in [
        (json!({}), r#"things.elf: it needs a "kind""#),
        (json!({ "inherits": "elf" }), "things.elf.inherits: it inherits from itself"),
        (json!({ "inherits": "man", "kind": "site" }), r#"things.elf.kind: it inherits the kind "person""#),
        (json!({ "kind": "site", "speed": 1 }), r#"things.elf.speed: the kind "site" has none"#),
        (json!({ "kind": "site", "sped": 1 }), "things.elf.sped: there is no field `sped`"),
        (
            json!({ "kind": "site", "aspects": { "mod": "calm" } }),
            r#"there is no aspect "mod"; did you mean "mood"?"#,
        ),
        (
            json!({ "kind": "site", "attributes": { "age": {} } }),
            "things.elf.attributes.age: the name `age` is taken",
        ),
        (json!({ "kind": "site", "attributes": { "goal": {} } }), "`goal` cannot be a name"),
        (
            json!({ "kind": "site", "attributes": { "a": { "min": 2, "max": 1 } } }),
            "no number lies from 2 to 1",
        ),
        (json!({ "kind": "site", "attributes": late }), "things.elf.attributes.a.base:1:9"),
    ] {
        let error = error(json!({ "things": { "elf": thing } }));
        assert!(error.contains("more.json: ") && error.contains(problem), "{error}");
    }
    let twice = "error: more.json: things.man: it is already defined, in base.json: things.man";
    assert_eq!(error(json!({ "things": { "man": {} } })), twice);
}

#[test]
fn every_definition_is_heard_and_an_inherited_error_is_told_once() {
    let error = error(json!({
        "things": { "elf": { "kind": "person", "speed": "fast" }, "imp": { "inherits": "elf" } },
        "events": { "flee": { "subject": ["elv"] } }
    }));
    assert_eq!(error.matches("error: ").count(), 2, "{error}");
    assert!(error.contains("things.elf.speed:1:1") && error.contains("events.flee.subject: "), "{error}");
}

#[test]
fn a_file_of_rules_has_errors_of_its_own() {
    for (rules, problem) in [
        ("\nrule late = step > soon", "rules.rado:2:20"),
        ("random luck: bool", "`luck`, which nothing sets"),
    ] {
        let error = compile(&[("base.json", BASE), ("rules.rado", rules)]).err().unwrap().to_string();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn a_saved_world_is_checked() {
    let definitions = definitions(json!({})).unwrap();
    let with = |mut thing: Value| {
        thing.as_object_mut().unwrap().entry("at").or_insert(json!([0, 0]));
        json!({ "map": ["."], "things": [{ "definition": "man", "number": 7, "at": [0, 0] }, thing] })
    };
    for (world, problem) in [
        (json!({ "map": [] }), "map: a side has from 1 to 1024 squares"),
        (json!({ "map": ["..", "."] }), "map[1]: the first row has 2 squares, and this has 1"),
        (json!({ "map": ["?"] }), "map[0]: no land has the symbol '?'"),
        (with(json!({ "definition": "man", "at": [1, 0] })), "things[1]: 1,0 is not on the map"),
        (with(json!({ "definition": "man", "number": 7 })), "things[1]: there is another #7"),
        (with(json!({ "definition": "man", "born": 1 })), "things[1]: it is not born yet"),
        (
            with(json!({ "definition": "man", "base": { "gold": 101 } })),
            r#""gold" goes from 0 to 100, so it cannot be 101"#,
        ),
        (with(json!({ "definition": "man", "base": { "mood": 9 } })), r#"the aspect "mood" cannot be 9"#),
        (
            with(json!({ "definition": "man", "keeper": "#7" })),
            r#"the kind "person" cannot keep the kind "person""#,
        ),
        (with(json!({ "definition": "sword", "keeper": "#3" })), "there is no #3 to be its keeper"),
        (with(json!({ "definition": "inn" })), "a structure needs a site as its keeper"),
    ] {
        let error =
            saved::read(&definitions, "world.json".as_ref(), &world.to_string()).err().unwrap().to_string();
        assert!(error.starts_with("world.json: ") && error.ends_with(problem), "{error}");
    }
}
