//! Each number is a consistent character.

use std::collections::BTreeSet;

use rado::kit::Dice;
use serde_json::{Value, json};

use super::player::{Terminal, between};
use super::{edited, network};
use crate::content::Content;
use crate::keypad::Number;
use crate::phone::Phone;
use crate::town::Town;

fn kind<'a>(town: &Town<'a>, number: u32) -> Option<&'a str> {
    let script = town.character(Number(number))?.script;
    let mut kinds = town.content.strangers.kinds.iter();
    kinds.find(|(_, kind)| std::ptr::eq(&kind.script, script)).map(|(key, _)| key.as_str())
}

/// The replies to some lines of input, where every stranger is of this kind.
fn replies(kind: Value, lines: &[&str]) -> Vec<String> {
    let edits = [("strangers/kinds", json!({ "only": kind })), ("strangers/percent_in_service", json!(100))];
    let content = edited(&edits).unwrap();
    let network = network(1, &content);
    let mut phone = Phone::new(&network);
    phone.opening();
    lines.iter().map(|line| phone.enter(line)).collect()
}

/// The words of each reply, where every stranger has this script.
fn words(script: Value, lines: &[&str]) -> Vec<String> {
    let spoken = |reply: &String| {
        reply.lines().filter_map(|line| line.strip_prefix("  ")).collect::<Vec<_>>().join("/")
    };
    replies(json!({ "weight": 1, "script": script }), lines).iter().map(spoken).collect()
}

#[test]
fn neighbouring_numbers_are_unrelated() {
    let content = Content::built_in().unwrap();
    let town = Town::new(5, &content);
    let kinds: Vec<_> = (5_550_000..5_554_000).map(|number| kind(&town, number)).collect();
    let share = |wanted| kinds.iter().filter(|&&kind| kind == wanted).count() as f64 / kinds.len() as f64;
    let total: u32 = content.strangers.kinds.values().map(|kind| kind.weight).sum();
    let mut by_chance = share(None).powi(2);
    for (key, kind) in &content.strangers.kinds {
        assert!((share(Some(key)) - 0.75 * f64::from(kind.weight) / f64::from(total)).abs() < 0.02, "{key}");
        by_chance += share(Some(key)).powi(2);
    }
    for gap in [1, 2, 10, 1000] {
        let alike = kinds.iter().zip(&kinds[gap..]).filter(|(a, b)| a == b).count();
        assert!((alike as f64 / (kinds.len() - gap) as f64 - by_chance).abs() < 0.02, "{gap}");
    }
}

#[test]
fn a_new_kind_leaves_the_other_numbers_alone() {
    let before = Content::built_in().unwrap();
    let after = edited(&[("strangers/kinds/new", json!({ "weight": 5, "script": { "greeting": ["Hi."] } }))])
        .unwrap();
    let (before, after) = (Town::new(5, &before), Town::new(5, &after));
    let changed = (0..500).filter(|&number| kind(&before, number) != kind(&after, number));
    assert_eq!(changed.map(|number| kind(&after, number)).collect::<BTreeSet<_>>(), [Some("new")].into());
}

#[test]
fn tokens_are_the_same_in_any_order() {
    let content = Content::built_in().unwrap();
    let network = network(9, &content);
    let names: Vec<_> = content.tokens.names().chain(["FRIEND", "RUMOUR_WHO", "RUMOUR_WHAT"]).collect();
    let numbers = [0, 1, 5_550_123, 9_999_999].map(Number);
    let ask_all = |order: u64| {
        let mut questions: Vec<_> =
            numbers.iter().flat_map(|&at| names.iter().map(move |&name| (at, name))).collect();
        Dice::new(order).shuffle(&mut questions);
        let phone = Phone::new(&network);
        questions.into_iter().map(|(at, name)| (at, name, phone.token(at, name))).collect::<BTreeSet<_>>()
    };
    assert_eq!(ask_all(1), ask_all(2));
    let forwards = words(json!({ "greeting": ["<FIRST> <PET> <LAST>"] }), &["5550123"]);
    let backwards = words(json!({ "greeting": ["<LAST> <PET> <FIRST>"] }), &["5550124", "5550123"]);
    assert!(
        forwards[0].split(' ').next() == backwards[1].split(' ').next_back(),
        "{forwards:?} {backwards:?}"
    );
    assert!(
        forwards[0].split(' ').next_back() == backwards[1].split(' ').next(),
        "{forwards:?} {backwards:?}"
    );
}

#[test]
fn tokens_last_for_a_town_a_number_or_a_call() {
    let variety = |token: &str, lines: &[&str]| {
        words(json!({ "greeting": [token] }), lines).into_iter().collect::<BTreeSet<_>>().len()
    };
    let (same, others) = (["5550123"; 8], ["5550120", "5550121", "5550122", "5550123"]);
    assert_eq!((variety("<TOWN>", &others), variety("<NAME>", &same)), (1, 1));
    assert!(variety("<NAME>", &others) > 1 && variety("<MOOD>", &same) > 1);
}

#[test]
fn each_number_remembers_its_own_calls() {
    let script = json!({
        "greeting": ["{if SEEN > 1}{unset SEEN}Enough", "{if SEEN}Again{add SEEN 1}", "{add SEEN 1}{set GIFT <CALLS>}New"],
        "goodbye": ["call <CALLS>, gift <GIFT>"],
    });
    assert_eq!(
        words(script, &["5550123", "5550124", "5550123", "redial", "redial"]),
        [
            "New/call 1, gift 1",
            "New/call 1, gift 1",
            "Again/call 2, gift 1",
            "Enough/call 3, gift 1",
            "New/call 4, gift 4"
        ]
    );
}

#[test]
fn a_changed_town_token_changes_for_everyone() {
    let script =
        json!({ "greeting": ["<HANDLE> {{<<{set HANDLE <NUMBER>}{set FIRST <FIRST><FIRST><FIRST>}"] });
    assert_eq!(words(script, &["5550123", "5550124"]), ["caller {<", "555-0123 {<"]);
}

#[test]
fn lines_take_turns() {
    let said = words(json!({ "greeting": ["a", "b", "c", "{if FREE}d"] }), &["5550123"; 4]);
    assert_eq!(said[..3].iter().map(String::as_str).collect::<BTreeSet<_>>(), ["a", "b", "c"].into());
    assert_eq!(said[3], said[0]);
}

#[test]
fn menus_and_questions_steer_a_call() {
    let script = json!({
        "greeting": ["menu{menu 1=pin #=out}"], "pin": ["pin{ask LAST_FOUR yes out}"],
        "yes": ["yes{goto greeting}"], "out": ["out{hangup}"], "goodbye": ["never"],
    });
    assert_eq!(
        words(script, &["5550123", "7", "1", "0123", "#", "redial", "1", "9", "redial", "5550124", ""]),
        ["menu", "", "pin", "yes/menu", "out", "menu", "pin", "out", "menu", "menu", ""]
    );
}

#[test]
fn a_number_answers_only_in_its_hours() {
    let kind = json!({ "weight": 1, "hours": ["22-8"], "script": { "greeting": ["call <CALLS>"], "closed": ["shut"] } });
    let lines = ["wait 21:59", "5550123", "redial", "wait 0", "redial", "wait 7:59", "redial", "redial"];
    let replies = replies(kind, &lines);
    for (index, expected) in
        [(1, "answers 22:00-08:00"), (2, "call 1"), (4, "curfew ends at 06:00"), (6, "call 2"), (7, "shut")]
    {
        assert!(replies[index].contains(expected), "{index}: {replies:?}");
    }
}

#[test]
fn blocks_and_traces_say_when_they_end() {
    let kind =
        json!({ "weight": 1, "script": { "greeting": ["{if CALLS = 1}{block}{heat 3}", "hello again"] } });
    let lines = ["5550123", "redial", "wait 17:55", "5550124", "5550123", "wait 5:55", "wait 16", "redial"];
    let replies = replies(kind, &lines);
    assert_eq!(between(&replies[1], "blocks yours until ", "."), Some("day 2, 16:00"));
    assert_eq!(between(&replies[3], "dead until ", "."), Some("day 2, 05:55"));
    assert!(
        replies[4].starts_with("! Your line is dead") && replies[7].contains("hello again"),
        "{replies:?}"
    );
}

#[test]
fn rumours_are_true_and_friends_exist() {
    let content = Content::built_in().unwrap();
    let network = network(3, &content);
    let phone = Phone::new(&network);
    for number in (0..40).map(Number) {
        let (who, what) = (phone.token(number, "RUMOUR_WHO"), phone.token(number, "RUMOUR_WHAT"));
        let holder = content.story.contacts.values().position(|contact| contact.name == who).unwrap();
        assert!(network.secrets[holder].iter().any(|secret| secret.title(&content.story) == what));
        assert!(
            kind(&network.town, phone.token(number, "FRIEND").replace('-', "").parse().unwrap()).is_some()
        );
    }
}
