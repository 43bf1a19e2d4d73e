//! `rado dungeon` with the default grammar. `RADO_DUNGEONS=1000` plays that many seeds.

mod grammars;
mod player;

use std::collections::BTreeSet;

use player::{Figures, measure};
use serde_json::{Value, json};

use crate::support::{Asker, Folder};

const DEFAULT: Figures = Figures { rooms: 16, keys: 3, depth: 2, critical_path: 4, minigames: 2 };

fn options(Figures { rooms, keys, depth, critical_path, minigames }: &Figures) -> String {
    format!(
        "--rooms {rooms} --keys {keys} --depth {depth} --critical-path {critical_path} --minigames {minigames}"
    )
}

#[test]
fn every_play_of_each_seed_keeps_the_budget() {
    let (folder, mut features, mut shapes) = (Folder::new(), BTreeSet::new(), BTreeSet::new());
    let count = std::env::var("RADO_DUNGEONS").map_or(12, |count| count.parse().unwrap());
    for seed in 0..count {
        let text = folder.rado(&format!("dungeon --seed {seed} --json map.json")).exits(0).out;
        assert_eq!(measure(&text), DEFAULT, "{text}");
        let map: Value = serde_json::from_str(&folder.read("map.json")).unwrap();
        let rooms = map["rooms"].as_array().unwrap();
        let ways = || rooms.iter().flat_map(|room| room["ways"].as_array().unwrap());
        features.extend(rooms.iter().chain(ways()).map(|part| part["kind"].as_str().unwrap().to_owned()));
        let target = |way: &Value| rooms.iter().position(|room| room["id"] == way["to"]).unwrap();
        shapes.insert(ways().map(target).collect::<Vec<_>>());
    }
    assert_eq!(shapes.len(), count);
    let expected = "alcove dead_end drop fight goal hall ledge path riddle shortcut start vault";
    assert_eq!(Vec::from_iter(features).join(" "), expected);
}

#[test]
fn every_small_budget_is_met_unless_its_doors_do_not_fit() {
    let (folder, mut seed) = (Folder::new(), 0);
    for (rooms, keys) in (2..=5).flat_map(|rooms| (1..rooms).map(move |keys| (rooms, keys))) {
        for (depth, critical_path) in
            (1..=keys).flat_map(|depth| (0..rooms - 1).map(move |path| (depth, path)))
        {
            seed += 1;
            let wanted = Figures { rooms, keys, depth, critical_path, minigames: seed % rooms };
            let ran = folder.rado(&format!("dungeon --seed {seed} {}", options(&wanted)));
            let (doors_on_path, side_rooms) = (depth.min(critical_path + 1), rooms - 2 - critical_path);
            if keys <= doors_on_path + side_rooms {
                assert_eq!(measure(&ran.exits(0).out), wanted);
            } else {
                ran.exits(1).complains("the critical path can be");
            }
        }
    }
}

#[test]
fn a_budget_that_cannot_be_met_gets_a_reason_and_no_file() {
    let folder = Folder::new();
    for (budget, reason) in [
        ("--rooms 0", "2 rooms at least"),
        ("--rooms 1", "2 rooms at least"),
        ("--rooms 2 --keys 3", "3 keys take more than 2 rooms"),
        ("--keys 0", "the goal must need a key"),
        ("--depth 0", "the goal must need a key"),
        ("--keys 3 --depth 4", "takes 4 keys"),
        ("--minigames 16", "16 minigames take more than 16 rooms"),
        ("--critical-path 15", "16 rooms leave 14"),
        ("--rooms 4000000000", "over the limit"),
        ("--rooms 500 --keys 400", "over the limit"),
    ] {
        folder.rado(&format!("dungeon {budget} --out d.rado")).exits(1).complains(reason);
    }
    assert!(!folder.path("d.rado").exists());
}

#[test]
fn queries_agree_on_a_large_dungeon() {
    let asker = Asker::new(&Folder::new().rado("dungeon --seed big --rooms 160 --keys 9").exits(0).out);
    let listed = asker.ask(json!({"query": "list"}));
    let ids = listed["locations"].as_array().unwrap().iter().map(|location| location["id"].as_str().unwrap());
    let keys: Vec<_> = ids.filter(|id| id.contains("Key")).collect();
    assert_eq!((listed["nodes"].as_array().unwrap().len(), keys.len()), (160, 9));
    assert_eq!(asker.ask(json!({"query": "verify"}))["valid"], true);
    assert_eq!(asker.ask(json!({"query": "needs", "target": "goal", "skip": keys}))["sets"], json!([]));
}

#[test]
fn other_commands_take_the_logic_as_it_is() {
    let folder = Folder::new();
    folder.rado("dungeon --seed 3 --out d.rado --dot d.dot").exits(0);
    assert_eq!(folder.rado("check d.rado --deny-warnings").exits(0).err, "");
    for command in ["verify", "generate", "required", "needs", "spoiler", "hints", "graph --playthrough"] {
        folder.rado(&format!("{command} d.rado")).exits(0);
    }
    assert_eq!(folder.rado("graph d.rado").out, folder.read("d.dot"));
    folder.rado("generate d.rado --set shuffled=true --seed 1").exits(0);
    folder.rado("verify d.rado --set shuffled=true").exits(2).complains("--placement");
}

#[test]
fn no_file_of_a_run_replaces_another() {
    let folder = Folder::new();
    folder.write("g.json", folder.rado("dungeon --print-grammar").out);
    for files in ["--grammar g.json --json ./g.json", "--out d --dot d"] {
        folder.rado(&format!("dungeon {files}")).exits(2).complains("a file of their own");
    }
}
