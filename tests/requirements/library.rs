//! Loading logics and asking about them.

use std::fs;
use std::path::PathBuf;

use rado::Logic;
use rado::query::Session;
use serde_json::json;
use tempfile::TempDir;

use crate::{Game, game};

const TEMPLE: &str = "
    item Lamp  item Bow  item Bombs
    location Hut
    location Cellar needs Lamp
    region Temple needs Lamp { location Hall needs Bow or Bombs  event Boss needs Bow and (Lamp or Bombs) }
    view Temple.Hall needs Bombs
    forbid Bombs in Hut
    goal Temple.Boss";

fn save<const N: usize>(folder: &TempDir, files: [(&str, &str); N]) -> [PathBuf; N] {
    files.map(|(name, text)| {
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        path
    })
}

#[test]
fn included_files() {
    let folder = TempDir::new().unwrap();
    let [main, _] = save(
        &folder,
        [
            ("main.rado", r#"item Lamp  region Cave { include "cave.rado" }  goal Lamp"#),
            ("cave.rado", "location Chest needs Lamp"),
        ],
    );
    Game(Session::new(Logic::load(&[main]).unwrap())).assert_needs("Cave.Chest", &[json!({"Lamp": 1})]);
}

#[test]
fn parsing() {
    let logic = Logic::from_text("game.rado", "setting hard: bool = false  location Hut  goal true").unwrap();
    assert_eq!(&*logic.settings()[0].head.path, "hard");
    let Err(error) = Logic::from_text("typo.rado", "item Lamp\nlocation Hut needs Lump\ngoal Lamp") else {
        panic!("a misspelt name loads");
    };
    assert!(error.to_string().contains("typo.rado:2:20"), "{error}");
}

#[test]
fn files_in_order() {
    let folder = TempDir::new().unwrap();
    let [base, open, shut] = save(
        &folder,
        [
            ("base.rado", "location Gate  goal true"),
            ("open.rado", "override Gate needs true"),
            ("shut.rado", "override Gate needs false"),
        ],
    );
    let is_open =
        |files: &[&PathBuf]| Game(Session::new(Logic::load(files).unwrap())).reaches("Gate", json!({}));
    assert!(is_open(&[&base, &shut, &open]));
    assert!(!is_open(&[&base, &open, &shut]));
}

#[test]
fn adding_to_a_loaded_logic() {
    let before = game(TEMPLE);
    assert!(!before.reaches("Cellar", json!({"Bombs": 1})));
    let patched =
        before.0.logic().with_text("patch.rado", "override Cellar needs previous or Bombs").unwrap();
    assert!(Game(Session::new(patched)).reaches("Cellar", json!({"Bombs": 1})));
}

#[test]
fn what_is_reachable() {
    let statuses = game(TEMPLE).ask("reach", json!({"have": {"Lamp": 1}}))["locations"].take();
    assert_eq!(statuses, json!({"Hut": "reachable", "Cellar": "reachable", "Temple.Hall": "blocked"}));
}

#[test]
fn what_is_missing() {
    let reply = game(TEMPLE).ask("needs", json!({"target": "Temple.Hall", "have": {"Bow": 1}}));
    assert_eq!(reply["sets"], json!([{"Lamp": 1}]));
}

#[test]
fn what_is_visible() {
    let game = game(TEMPLE);
    assert_eq!(game.status("Temple.Hall", json!({})), "blocked");
    assert_eq!(game.status("Temple.Hall", json!({"have": {"Bombs": 1}})), "visible");
}

#[test]
fn whether_a_placement_is_valid() {
    let game = game(TEMPLE);
    assert!(game.accepts(json!({"Hut": "Lamp", "Cellar": "Bombs", "Temple.Hall": "Bow"})));
    let verdict = game.verify(json!({"Hut": "Bombs", "Cellar": "Lamp", "Temple.Hall": "Bow"}));
    let kinds: Vec<_> = verdict["violations"].as_array().unwrap().iter().map(|it| &it["kind"]).collect();
    assert!(
        kinds.contains(&&json!("restriction")) && kinds.contains(&&json!("not_completable")),
        "{verdict}"
    );
}

#[test]
fn where_an_item_can_go() {
    let game = game(TEMPLE);
    assert_eq!(game.homes(json!({"item": "Bow", "assume": true})), ["Cellar", "Hut", "Temple.Hall"]);
    assert_eq!(game.homes(json!({"item": "Bow"})), ["Cellar", "Temple.Hall"]);
    assert_eq!(
        game.homes(json!({"item": "Bow", "placement": {"items": {"Cellar": "Bombs"}}})),
        ["Temple.Hall"]
    );
}

#[test]
fn simplified_requirements() {
    game(TEMPLE).assert_needs("Temple.Boss", &[json!({"Lamp": 1, "Bow": 1})]);
}
