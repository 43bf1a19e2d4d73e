//! Bad input gets an error with the file and the place.

use rado::import::randovania;
use serde_json::json;

use super::game::{Game, all, amount, any, burn, event, free, item, marked, path, pickup, template};

#[track_caller]
fn refuses(spoil: impl FnOnce(&mut Game), expected: &str) {
    let mut game = Game::new(&["Rope"]);
    spoil(&mut game);
    let error = game.translate().unwrap_err().to_string().replace('\\', "/");
    assert!(error.starts_with(expected), "{error}");
}

#[test]
fn unknown_versions_are_named_before_anything_else() {
    refuses(
        |game| game.header = json!({"schema_version": 35}),
        "isle/header.json: schema_version: version 35 is unknown; Rado reads version 34",
    );
    refuses(|game| game.setup = json!({}), "setup.json: line 1, column 2: missing field `format`");
    refuses(
        |game| game.setup = json!({"fromat": 1}),
        "setup.json: line 2, column 10: fromat: there is no field `fromat`; did you mean `format`?",
    );
}

#[test]
fn malformed_json_is_located() {
    let game = Game::new(&[]);
    let deep = r#"{"type":"and","data":{"items":["#.repeat(10_000);
    let deep = format!(r#"{{"areas":{{"Bay":{{"nodes":{{"A":{{"connections":{{"B":{deep}"#);
    for (text, expected) in [
        ("{\n\"name\": Isle}", "line 2, column 9: expected value"),
        ("{\"name\": \"Isle\"\n}", "line 2, column 1: missing field `areas`"),
        (&deep, "line 1, column 1312: it nests more than 127 deep"),
    ] {
        let files = game.memory().with("isle/Isle.json", text);
        let error = randovania(&files, "isle".as_ref(), "setup.json".as_ref()).unwrap_err();
        assert!(error.file.ends_with("Isle.json") && error.message.starts_with(expected), "{error}");
    }
}

#[test]
fn broken_references_in_the_database_are_located() {
    let start = "isle/Isle.json: node \"Isle/Bay/Start\"";
    for (needs, problem) in [
        (item("Rpoe"), "there is no item \"Rpoe\"; did you mean \"Rope\"?"),
        (event("Rope"), "there is no event \"Rope\""),
        (amount("tricks", "Fly", 1), "there is no trick \"Fly\""),
        (template("Swim"), "there is no template \"Swim\""),
        (marked("Nowhere at all"), "there is no node \"Isle/Bay/Nowhere at all\""),
    ] {
        refuses(
            |game| game.link("Start", "End", needs),
            &format!("{start}: connection to \"End\": {problem}"),
        );
    }
    refuses(
        |game| game.node("Start")["connections"]["Moon"] = free(),
        &format!("{start}: there is no node in"),
    );
    refuses(|game| game.dock("Start", "The far side", "Open"), &format!("{start}: there is no node"));
    refuses(|game| game.dock("Start", "Start", "Ajar"), &format!("{start}: there is no dock weakness"));
    refuses(|game| _ = game.add("Start", "event"), &format!("{start}: missing field `event_name`"));
    refuses(|game| game.header["regions"] = json!(["Moon.json"]), "isle/Moon.json: ");
    refuses(|game| game.template("A", item("Oar")), "isle/header.json: template \"A\": there is no item");
    refuses(
        |game| game.template("A", any([template("A")])),
        "isle/header.json: template \"A\": it uses itself",
    );
}

#[test]
fn broken_references_in_the_setup_are_located() {
    for (field, value, expected) in [
        ("start", json!("Isle"), "start: there is no node \"Isle\""),
        ("layers", json!(["extra"]), "start: \"Isle/Bay/Start\" is in none of the active layers"),
        ("layers", json!(["bonus"]), "layers: there is no layer"),
        ("victory", event("Won"), "victory: there is no event"),
        ("resources", json!({"tricks": {"Fly": 1}}), "resources: there is no trick"),
        ("templates", json!({"Fly": free()}), "templates: there is no template"),
        (
            "dock_targets",
            json!({path("Start"): path("Start")}),
            "dock_targets: \"Isle/Bay/Start\" is not a dock",
        ),
        (
            "pickups",
            json!({"Oar": pickup(1, json!([["Oar", 1]]), json!([]))}),
            "pickup \"Oar\": there is no item",
        ),
        ("pickups", json!({"Oar": pickup(2, json!([]), json!([]))}), "pickups: 2 copies do not fit in 1"),
        (
            "fill",
            json!({"fixed": {path("Start"): "Rope"}}),
            "fill.fixed: \"Isle/Bay/Start\" is not a pickup node",
        ),
        ("damage", json!({"strictness": -1, "base": [], "reductions": {}}), "damage: the multiplier -1"),
    ] {
        refuses(|game| game.setup[field] = value, &format!("setup.json: {expected}"));
    }
    refuses(
        |game| _ = game.add("Gate", "configurable_node"),
        "setup.json: configurable_nodes: \"Isle/Bay/Gate\": it is missing",
    );
}

#[test]
fn a_misspelt_field_of_the_setup_is_not_ignored() {
    let mut game = Game::new(&[]);
    game.setup["energy"]["tanks"] = json!("Tank");
    let error = game.translate().unwrap_err().message;
    assert!(error.ends_with("energy.tanks: there is no field `tanks`; did you mean `tank`?"), "{error}");
}

#[test]
fn damage_that_is_too_intricate_is_refused_quickly() {
    refuses(
        |game| game.setup["victory"] = all(vec![any([burn(1), burn(2)]); 40]),
        "setup.json: victory: it has too many combinations of damage",
    );
}

#[test]
fn a_database_that_multiplies_is_refused() {
    refuses(
        |game| game.header["regions"] = json!(vec!["Isle.json"; 10_001]),
        "isle/header.json: regions: there are more than 10000",
    );
    refuses(
        |game| (0..=500).for_each(|n| _ = game.add(&format!("Pier {n}"), "teleporter_network")),
        "isle/Isle.json: node \"Isle/Bay/Pier 500\": there are more than 500 teleporter nodes",
    );
}
