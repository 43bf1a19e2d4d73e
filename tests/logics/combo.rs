//! The two games as one.

use serde_json::{Value, json};

use crate::support::{Shipped, each};

#[test]
fn it_has_all_of_both_games() {
    let list = |path| Shipped::load(path).ask(json!({"query": "list"}));
    let combo = list("combo.rado");
    let games = [("Hyrule", list("alttp/main.rado")), ("Zebes", list("super-metroid/main.rado"))];
    let id = |entry: &Value| entry["id"].as_str().unwrap().to_owned();
    for kind in ["locations", "items", "settings", "presets"] {
        let apart = games
            .iter()
            .flat_map(|(region, game)| each(&game[kind]).map(move |entry| format!("{region}.{}", id(entry))));
        assert_eq!(each(&combo[kind]).map(id).collect::<Vec<_>>(), apart.collect::<Vec<_>>());
    }
}

#[test]
fn each_game_can_hold_what_the_other_needs() {
    // The boots knock the ball off the library's shelf, and the ball rolls to the first Missile.
    let items = json!({
        "Zebes.Brinstar.Blue.MorphBallRoom.MorphBall": "Hyrule.PegasusBoots",
        "Hyrule.Cave.Library.Shelf": "Zebes.MorphBall",
    });
    let combo = Shipped::load("combo.rado");
    let target = "Zebes.Brinstar.Blue.ConstructionZone.FirstMissile";
    // The dungeons' own keys play no part.
    let list = combo.ask(json!({"query": "list"}));
    let skip: Vec<_> =
        each(&list["locations"]).filter(|spot| spot["fixed"].is_string()).map(|spot| &spot["id"]).collect();
    let status = |items| {
        combo.ask(json!({"query": "reach", "placement": {"items": items}, "skip": skip}))["locations"][target]
            .clone()
    };
    assert_eq!(status(items), "reachable");
    assert_eq!(status(json!({"Hyrule.Cave.Library.Shelf": "Zebes.MorphBall"})), "blocked");
}

#[test]
fn a_seed_mixes_the_games_and_is_valid() {
    let combo = Shipped::load("combo.rado");
    let placement = &combo.ask(json!({"query": "generate", "seed": 1}))["placement"];
    let crosses = |(location, item): (&String, &Value)| {
        location.starts_with("Hyrule") && item.as_str().is_some_and(|item| item.starts_with("Zebes"))
    };
    assert!(placement["items"].as_object().unwrap().iter().any(crosses));
    assert_eq!(combo.ask(json!({"query": "verify", "placement": placement}))["valid"], true);
}
