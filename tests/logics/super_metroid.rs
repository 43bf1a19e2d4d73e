//! Super Metroid: the pool, the original game, and facts about heat, gambles and saves.

use serde_json::{Map, Value, json};

use crate::support::{Shipped, each};

const PRESETS: [&str; 4] = ["Casual", "Regular", "Veteran", "Expert"];

fn zebes() -> Shipped {
    Shipped::load("super-metroid/main.rado")
}

/// The whole pool, but for these counts.
fn pool_but(game: &Shipped, counts: Value) -> Map<String, Value> {
    let list = game.ask(json!({"query": "list"}));
    let pool = each(&list["items"]).map(|item| (item["id"].as_str().unwrap().into(), item["pool"].clone()));
    pool.chain(counts.as_object().unwrap().clone()).collect()
}

fn violation<'a>(verdict: &'a Value, kind: &str) -> Option<&'a Value> {
    each(&verdict["violations"]).find(|violation| violation["kind"] == kind)
}

#[test]
fn a_hundred_items_fill_a_hundred_locations() {
    let game = zebes();
    let list = game.ask(json!({"query": "list"}));
    assert_eq!(each(&list["locations"]).count(), 100);
    assert_eq!(each(&list["items"]).map(|item| item["pool"].as_u64().unwrap()).sum::<u64>(), 100);
    assert!(each(&list["presets"]).map(|preset| &preset["id"]).eq(&PRESETS));
}

#[test]
fn a_casual_player_collects_everything_in_the_original_game() {
    let game = zebes();
    let settings = json!({"layout": "Original"});
    let list = game.ask(json!({"query": "list", "settings": settings}));
    assert!(each(&list["locations"]).all(|location| location["fixed"].is_string()));

    let verdict =
        game.ask(json!({"query": "verify", "presets": ["Casual"], "settings": settings, "placement": {}}));
    assert_eq!(verdict["valid"], true, "{}", verdict["violations"]);
    assert_eq!(each(&verdict["play"]).filter(|step| step["kind"] == "location").count(), 100);
}

#[test]
fn lower_norfair_without_varia_needs_tanks_and_a_trick() {
    let game = zebes();
    let ridley = |varia: u32, tanks: u32, trick: bool| {
        let have = pool_but(&game, json!({"VariaSuit": varia, "EnergyTank": tanks, "ReserveTank": 0}));
        let settings = json!({"lower_hell_runs": trick});
        let reach =
            game.ask(json!({"query": "reach", "presets": ["Expert"], "settings": settings, "have": have}));
        reach["events"]["LowerNorfair.RidleyRoom.Ridley"].clone()
    };
    assert_eq!(ridley(1, 3, false), "reachable");
    assert_eq!(ridley(0, 3, true), "blocked");
    assert_eq!(ridley(0, 14, false), "trick");
    assert_eq!(ridley(0, 14, true), "reachable");
}

#[test]
fn the_rainbow_beam_takes_three_tanks_with_varia_and_six_without() {
    let game = zebes().with("override rule Tourian.MotherBrainRoom.kill_body = true");
    for (varia, tanks, status) in
        [(1, 2, "blocked"), (1, 3, "reachable"), (0, 5, "blocked"), (0, 6, "reachable")]
    {
        let have = pool_but(&game, json!({"VariaSuit": varia, "EnergyTank": tanks, "ReserveTank": 0}));
        let reach = game.ask(json!({"query": "reach", "have": have, "at": "Tourian.FirstSave"}));
        assert_eq!(reach["events"]["Tourian.MotherBrainRoom.MotherBrain"], status, "{varia} {tanks}");
    }
}

#[test]
fn space_jump_behind_draygon_is_a_gamble() {
    // Hi-Jump is the other way out, and a casual player needs Space Jump to get to Ridley.
    let given = json!({"items": {"Space Jump": "SpaceJump", "Energy Tank, Ridley": "HiJumpBoots"}});
    let game = zebes();
    let only_draygon = game.with("require no gamble except Maridia.DraygonRoom");
    let seed = only_draygon
        .ask(json!({"query": "generate", "seed": 0, "settings": {"gambles": true}, "placement": given}));

    let verify =
        |settings| game.ask(json!({"query": "verify", "settings": settings, "placement": seed["placement"]}));
    assert!(violation(&verify(json!({})), "gamble").is_some());
    assert_eq!(verify(json!({"gambles": true}))["valid"], true);
    assert_eq!(verify(json!({"gravity_jump": true}))["valid"], true);
}

#[test]
fn the_save_atop_red_tower_strands_samus_unless_power_bombs_are_at_hand() {
    let game = zebes();
    let original = game.ask(json!({"query": "list", "settings": {"layout": "Original"}}));
    let mut items: Value = each(&original["locations"])
        .map(|spot| (spot["id"].as_str().unwrap(), spot["fixed"].clone()))
        .collect();
    let verify = |items: &Value, safe_saves: bool| {
        let settings = json!({"gambles": true, "safe_saves": safe_saves});
        game.ask(json!({"query": "verify", "presets": ["Regular"], "settings": settings, "placement": {"items": items}}))
    };
    assert_eq!(verify(&items, true)["valid"], true);

    // Now the Power Bombs are behind a Power Bomb wall, and Crocomire guards the first pack.
    items["Brinstar.Red.Caterpillar.AlphaPowerBomb"] = json!("Missile");
    items["Brinstar.Red.Caterpillar.AlphaMissile"] = json!("PowerBomb");
    assert_eq!(verify(&items, false)["valid"], true);
    let verdict = verify(&items, true);
    let stranding = &violation(&verdict, "softlock").unwrap()["play"];
    assert_eq!(each(stranding).last().unwrap()["to"], "Brinstar.Red.Caterpillar");
}

#[test]
fn each_preset_gives_valid_seeds() {
    let game = zebes();
    for preset in PRESETS {
        for (seed, layout) in ["Full", "Full", "MajorMinor"].into_iter().enumerate() {
            let settings = json!({"layout": layout});
            let made = game
                .ask(json!({"query": "generate", "presets": [preset], "settings": settings, "seed": seed}));
            let verdict = game.ask(
                json!({"query": "verify", "presets": [preset], "settings": settings, "placement": made["placement"]}),
            );
            assert_eq!(verdict["valid"], true, "{preset} {layout} {seed}");
        }
    }
}

#[test]
fn major_locations_hold_no_ammunition_when_majors_are_apart() {
    let game = zebes();
    let list = game.ask(json!({"query": "list"}));
    let seed = game.ask(json!({"query": "generate", "settings": {"layout": "MajorMinor"}, "seed": 7}));
    for location in each(&list["locations"]) {
        let item = seed["placement"]["items"][location["id"].as_str().unwrap()].as_str().unwrap();
        let is_major = each(&location["tags"]).any(|tag| tag == "major_spot");
        assert_ne!(is_major, ["Missile", "SuperMissile", "PowerBomb"].contains(&item), "{location}");
    }
}
