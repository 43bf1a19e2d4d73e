//! What pickups give, and where they may be placed.

use serde_json::{Value, json};

use super::game::{Game, amount, free, item, path, pickup};

fn locked(mut pickup: Value, key: &str, unlocks: bool) -> Value {
    pickup["lock"] = json!({"key": key, "item": "Stone", "temporary": "Pouch", "unlocks": unlocks});
    pickup
}

/// A game whose chests count the stones.
fn counting_stones() -> Game {
    let mut game = Game::new(&[]);
    (1..=9).for_each(|count| game.chest("Start", &count.to_string(), amount("items", "Stone", count)));
    game
}

fn stones(game: &Game, have: &[&str]) -> usize {
    game.load().reach(have).split_whitespace().count()
}

#[test]
fn stages_skip_what_is_held_and_repeat_the_last() {
    let mut game = counting_stones();
    game.pool("Kit", pickup(4, json!([["Rope", 1], ["Lamp", 1], ["Stone", 3]]), json!([["Stone", 1]])));
    game.chest("Start", "Lit", item("Lamp"));
    let kits = |game: &Game| [1, 2, 3].map(|count| game.load().reach(&vec!["Kit"; count]));
    assert_eq!(kits(&game), ["1", "1 2 Lit", "1 2 3 4 5 6 Lit"]);
    game.setup["resources"]["items"] = json!({"Rope": 1});
    assert_eq!(kits(&game), ["1 Lit", "1 2 3 4 5 Lit", "1 2 3 4 5 6 7 8 9 Lit"]);
}

#[test]
fn locked_ammunition_waits_for_its_key() {
    for key in ["Sling", "Stone"] {
        let mut game = counting_stones();
        let stages = if key == "Sling" { json!([["Sling", 1]]) } else { json!([]) };
        game.pool("Sling", locked(pickup(1, stages, json!([["Stone", 1]])), key, true));
        game.pool("Bag", locked(pickup(2, json!([]), json!([["Stone", 3]])), key, false));
        let counts =
            [&["Bag", "Bag"][..], &["Sling"], &["Sling", "Bag", "Bag"]].map(|have| stones(&game, have));
        assert_eq!(counts, [0, 1, 7], "{key}");

        game.setup["resources"]["items"] = json!({"Pouch": 2});
        assert_eq!([stones(&game, &[]), stones(&game, &["Sling"])], [0, 3], "{key}");
        game.setup["resources"]["items"] = json!({key: 1});
        assert_eq!(stones(&game, &["Bag"]), if key == "Sling" { 3 } else { 4 });
    }
}

#[test]
fn counts_that_depend_on_the_order_are_refused_if_they_matter() {
    let mut game = Game::new(&["Rope", "Sling"]);
    game.pool("Kit", pickup(2, json!([["Rope", 1], ["Lamp", 1]]), json!([])));
    game.pool("Bag", locked(pickup(1, json!([]), json!([["Stone", 3]])), "Sling", false));
    game.load();
    for name in ["Lamp", "Stone"] {
        game.chest("Start", "Chest", item(name));
        let error = game.translate().unwrap_err().to_string();
        assert!(error.contains(&format!("the count of \"{name}\" depends on the order")), "{error}");
    }
}

#[test]
fn the_fill_s_rules_restrict_placements() {
    let mut game = Game::new(&[]);
    for (name, copies, category) in [("Rope", 1, "major"), ("Spare", 2, "minor")] {
        game.setup["pickups"][name] = pickup(copies, json!([[name, 1]]), json!([]));
        game.setup["pickups"][name]["category"] = category.into();
    }
    game.setup["pickups"]["Spare"]["progression"] = false.into();
    for (name, category) in [("A", "major"), ("B", "minor"), ("C", "minor"), ("D", "major")] {
        game.chest("Start", name, free());
        game.node(name)["location_category"] = category.into();
    }
    let spots_for = |pickup: &str, fill: Value| {
        let mut game = game.clone();
        game.setup["fill"] = fill;
        let reply = game.load().0.ask(json!({"query": "where", "item": pickup}));
        let paths = reply["locations"].as_array().unwrap().iter();
        paths.map(|path| path.as_str().unwrap().split('.').nth(2).unwrap()).collect::<String>()
    };
    let confined = |pickups: Value| json!({"preplace": [{"pickups": pickups, "locations": [path("A")]}]});
    assert_eq!(spots_for("Rope", json!({})), "ABCD");
    assert_eq!(spots_for("Rope", json!({"fixed": {path("B"): "Rope"}})), "B");
    assert_eq!(spots_for("Rope", confined(json!({"Rope": 1}))), "A");
    assert_eq!(spots_for("Rope", confined(json!({"Spare": 1}))), "BCD");
    assert_eq!(spots_for("Rope", json!({"excluded": [path("C")]})), "ABD");
    assert_eq!(spots_for("Rope", json!({"major_minor": true})), "AD");
    assert_eq!(spots_for("Spare", json!({"major_minor": true})), "BC");
}
