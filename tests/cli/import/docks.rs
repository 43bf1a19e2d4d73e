//! Docks, and each type of lock.

use serde_json::json;

use super::game::{Game, burn, event, free, item, marked, not, path};

const FROM_BEHIND: [&str; 4] = ["free-unlock", "blast", "if-matching", "impossible"];

/// A door from the start to a chest. Its sides are "Open", or have a lock that takes a "Rope" or a "Lamp".
fn door(front: &str, back: &str, from_behind: &str) -> Game {
    let mut game = Game::new(&["Rope", "Lamp", "Key"]);
    for name in ["Rope", "Lamp"] {
        game.weakness(name, free(), from_behind, item(name));
    }
    game.dock("Front", "Back", front);
    game.dock("Back", "Front", back);
    game.link("Start", "Front", free());
    game.link("Front", "Start", free());
    game.chest("Back", "Inside", free());
    game
}

/// Whether the chest is reached with nothing, the rope, the lamp, and both.
fn openers(game: &Game) -> [bool; 4] {
    let logic = game.load();
    [&[][..], &["Rope"], &["Lamp"], &["Rope", "Lamp"]].map(|have| logic.reach(have).contains("Inside"))
}

const ALWAYS: [bool; 4] = [true; 4];
const ROPE: [bool; 4] = [false, true, false, true];
const LAMP: [bool; 4] = [false, false, true, true];
const BOTH: [bool; 4] = [false, false, false, true];
const NEVER: [bool; 4] = [false; 4];

#[test]
fn each_type_of_lock_has_its_rule_from_behind() {
    for (front, back, expected) in [
        ("Rope", "Open", [ROPE, ROPE, ROPE, ROPE]),
        ("Open", "Lamp", [ALWAYS, LAMP, NEVER, NEVER]),
        ("Rope", "Rope", [ROPE, ROPE, ROPE, NEVER]),
        ("Rope", "Lamp", [ROPE, BOTH, NEVER, NEVER]),
    ] {
        let found = FROM_BEHIND.map(|from_behind| openers(&door(front, back, from_behind)));
        assert_eq!(found, expected, "{front} to {back}");
    }
}

#[test]
fn a_lock_broken_from_behind_stays_open() {
    for (from_behind, expected) in FROM_BEHIND.into_iter().zip(["Inside", "", "", ""]) {
        let mut game = door("Rope", "Open", from_behind);
        game.link("Start", "Back", item("Key"));
        game.link("Back", "Start", free());
        game.link("Back", "Inside", marked("Front"));
        assert_eq!(game.load().reach(&["Key"]), expected, "{from_behind}");
    }
}

#[test]
fn a_lock_can_be_broken_early_and_passed_later() {
    let mut game = door("Dry", "Open", "impossible");
    game.weakness("Dry", event("Flood"), "impossible", not(event("Flood")));
    game.add("Sluice", "event")["event_name"] = "Flood".into();
    game.link("Start", "Sluice", free());
    game.link("Sluice", "Start", free());
    assert_eq!(openers(&game), ALWAYS);
    game.link("Start", "Front", event("Flood"));
    assert_eq!(openers(&game), NEVER);
}

#[test]
fn breaking_a_lock_needs_more_energy_than_its_damage_and_takes_none() {
    for (damage, expected) in [(9, ALWAYS), (10, NEVER)] {
        let mut game = door("Hot", "Open", "impossible");
        game.weakness("Hot", burn(10), "impossible", burn(damage));
        assert_eq!(openers(&game), expected);
    }
}

#[test]
fn overrides_count_until_the_setup_changes_the_weakness() {
    let mut game = door("Rope", "Open", "impossible");
    game.node("Front")["override_default_lock_requirement"] = item("Lamp");
    assert_eq!(openers(&game), LAMP);
    game.node("Front")["override_default_open_requirement"] = item("Rope");
    assert_eq!(openers(&game), BOTH);
    game.setup["dock_weaknesses"][path("Front")] = json!({"type": "door", "name": "Rope"});
    assert_eq!(openers(&game), ROPE);
}

#[test]
fn the_setup_can_lead_a_dock_to_any_node() {
    let mut game = door("Open", "Lamp", "impossible");
    game.setup["dock_targets"][path("Front")] = path("Inside").into();
    assert_eq!(openers(&game), ALWAYS);
}
