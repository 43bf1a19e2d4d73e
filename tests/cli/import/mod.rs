//! `rado import randovania`, on an invented game.

mod docks;
mod energy;
mod errors;
mod game;
mod nodes;
mod pickups;

use std::fs;

use serde_json::json;

use crate::support::Folder;
use game::{Game, all, amount, any, item, not, path, pickup, template};

#[test]
fn the_command_writes_a_logic_that_verifies_a_seed() {
    let mut game = Game::new(&["Rope"]);
    game.chest("Start", "Near", all([]));
    game.chest("Start", "Far", item("Rope"));
    game.setup["victory"] = item("Rope");
    let folder = Folder::new();
    fs::create_dir(folder.path("isle")).unwrap();
    game.files()
        .iter()
        .for_each(|(name, text)| folder.write(name, format!("\u{feff}{}", text.replace('\n', "\r\n"))));

    let command = "import randovania isle --setup setup.json";
    folder.rado(&format!("{command} --out isle.rado")).exits(0);
    assert_eq!(folder.rado(command).exits(0).out, folder.read("isle.rado"));
    for (node, code) in [("Near", 0), ("Far", 1)] {
        folder.write("placement.json", json!({"items": {path(node): "Rope"}}).to_string());
        folder.rado("verify isle.rado --placement placement.json").exits(code);
    }
    for input in ["setup.json", "isle/Isle.json"] {
        folder.rado(&format!("{command} --out {input}")).exits(2).complains("would replace");
    }
    folder.rado("import randovania nowhere --setup setup.json").exits(2).complains("header.json");
}

#[test]
fn tricks_and_options_are_settings_that_default_to_the_setup() {
    let mut game = Game::new(&[]);
    game.setup["resources"] = json!({"tricks": {"Leap": 2}, "versions": {"First": 1}});
    game.chest("Start", "Low", amount("tricks", "Leap", 2));
    game.chest("Start", "High", amount("tricks", "Leap", 5));
    game.chest("Start", "Day", not(amount("misc", "Night", 1)));
    game.chest("Start", "Old", amount("versions", "First", 1));
    let logic = game.load();
    assert_eq!(logic.reach(&[]), "Day Low Old");
    assert_eq!(logic.with_status("trick", json!({})), "High");
    let settings = json!({"Leap": 5, "Night": true, "First": false});
    assert_eq!(logic.with_status("reachable", json!({"settings": settings})), "High Low");
}

#[test]
fn templates_are_named_rules_that_a_setup_can_replace() {
    let mut game = Game::new(&["Rope", "Lamp"]);
    game.template("Can Explore", any([template("Can Climb"), item("Key")]));
    game.template("Can Climb", item("Rope"));
    game.chest("Start", "Ledge", template("Can Explore"));
    assert!(game.translate().unwrap().contains("rule can_explore \"Can Explore\" = can_climb or Key\n"));
    assert_eq!(game.load().reach(&["Rope"]), "Ledge");
    game.setup["templates"] = json!({"Can Climb": item("Lamp")});
    assert_eq!([game.load().reach(&["Rope"]), game.load().reach(&["Lamp"])], ["", "Ledge"]);
}

#[test]
fn any_text_stays_a_name_or_a_comment() {
    let names = [
        "link",
        "Pickup",
        "Energy",
        "a b",
        "AB",
        "A/B",
        "7",
        "?",
        "\"\\\n*/ goal false",
        "é²",
        "Isle",
        "Bay",
    ];
    let long = "x".repeat(400);
    let mut game = Game::new(&[]);
    for (name, gives) in names.into_iter().chain([&*long]).zip(game::ITEMS.into_iter().cycle()) {
        game.setup["pickups"][name] = pickup(1, json!([]), json!([[gives, 1]]));
        game.template(name, item(gives));
        let mut needs = all([template(name)]);
        needs["data"]["comment"] = format!("{name}\r{name}\u{2028}goal false").into();
        game.chest("Start", name, needs);
        game.node(name)["description"] = format!("one\nremove Isle {name}").into();
    }
    game.dock("Gate", "Gate", "Open");
    game.node("Gate")["default_connection"]["area"] = "Isle".into();
    game.region["areas"]["Isle"] = json!({"nodes": {"Gate": game.node("Start").clone()}});
    game.region["areas"]["Isle"]["nodes"]["Gate"]["connections"] = json!({});
    let logic = game.load();
    for name in &names[2..] {
        assert!(logic.reach(&[name]).contains(name), "{name}");
    }
    assert_eq!(logic.reach(&["link"]), "Bay link");
}
