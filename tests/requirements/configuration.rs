//! Settings, and definitions that depend on them or replace others.

use serde_json::json;

use crate::game;

#[test]
fn settings() {
    let game = game(
        "enum Mode { Standard, Open }
         setting swordless: bool = false  setting crystals: 0 to 7 = 7  setting mode: Mode = Standard
         location Door needs swordless  location Tower needs crystals <= 2  location Gate needs mode == Open
         goal true",
    );
    let statuses = |settings| game.ask("reach", json!({"settings": settings}))["locations"].take();
    assert_eq!(statuses(json!({})), json!({"Door": "blocked", "Tower": "blocked", "Gate": "blocked"}));
    assert_eq!(
        statuses(json!({"swordless": true, "crystals": 2, "mode": "Open"})),
        json!({"Door": "reachable", "Tower": "reachable", "Gate": "reachable"})
    );
}

#[test]
fn presets() {
    let game = game(
        "trick clip  trick hover
         preset AllGlitches { clip = true, hover = true }
         preset NoGlitches { clip = false, hover = false }
         location Vault needs clip and hover
         goal true",
    );
    assert_eq!(game.status("Vault", json!({"presets": ["AllGlitches"]})), "reachable");
    assert_eq!(game.status("Vault", json!({"presets": ["AllGlitches", "NoGlitches"]})), "trick");
}

#[test]
fn starting_items() {
    let game = game(
        "setting open: bool = false
         item Zelda  location Throne needs Zelda
         if open { start with Zelda }
         goal Zelda",
    );
    assert_eq!(game.status("Throne", json!({})), "blocked");
    assert_eq!(game.status("Throne", json!({"settings": {"open": true}})), "reachable");
}

#[test]
fn overrides() {
    let game = game(
        "item Flippers  location Hut
         rule can_swim = Flippers
         location Island needs can_swim
         goal Flippers

         trick fake_flippers
         override rule can_swim = previous or fake_flippers",
    );
    assert!(!game.reaches("Island", json!({})));
    assert!(game.reaches("Island", json!({"Flippers": 1})));
    assert_eq!(game.status("Island", json!({"settings": {"fake_flippers": true}})), "reachable");
}

#[test]
fn conditional_definitions() {
    let game = game(
        "setting inverted: bool = false
         item Pearl  location Hut  location Well
         if inverted {
           location Castle
           override Hut needs Pearl
           remove Well
         }
         goal Pearl",
    );
    let statuses = |on| game.ask("reach", json!({"settings": {"inverted": on}}))["locations"].take();
    assert_eq!(statuses(false), json!({"Hut": "reachable", "Well": "reachable"}));
    assert_eq!(statuses(true), json!({"Hut": "blocked", "Castle": "reachable"}));
}
