//! The tests see a floor as its user does: JSON in, and text or JSON out.

mod bad_files;
mod brute_force;
mod reasons;
mod shipped;
mod spawning;

use rado::Options;
use serde_json::{Value, json};

use crate::common::Failure;
use crate::level::Level;
use crate::library::Library;
use crate::plan::Plan;
use crate::source::Source;

fn with_plan<T>(
    floor: &Value,
    library: &Value,
    ask: impl FnOnce(&Plan) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let source = |file: &str, value: &Value| Source { file: file.into(), text: value.to_string() };
    let library = Library::load(&[source("library.json", library)])?;
    ask(&Plan::load(&source("floor.json", floor), &library)?)
}

fn generate(floor: &Value, library: &Value, seed: u64) -> Result<Value, Failure> {
    with_plan(floor, library, |plan| Ok(Level::generate(plan, seed, &Options::default())?.to_json()))
}

/// An interior of crates (`X`), beds (`B`) and cats (`a`).
fn interior(rows: &[impl AsRef<str>]) -> Value {
    let rows: Vec<&str> = rows.iter().map(AsRef::as_ref).collect();
    json!({ "entityMap": { "X": "crate", "B": "bed", "a": "cat" }, "entityGrid": rows })
}

/// A floor whose goal is a bed (`B`), with walls (`#`) and doors (`+`).
fn floor(rooms: Value, rows: &[impl AsRef<str>]) -> Value {
    json!({
        "goal": "bed",
        "defaultInteriorTile": "boards",
        "entityMap": { "#": "wall", "+": "door", "B": "bed" },
        "roomMap": rooms,
        "floorGrid": rows.iter().map(AsRef::as_ref).collect::<Vec<&str>>(),
    })
}

fn room(room_type: &str, offset: [usize; 2], dimensions: [usize; 2]) -> Value {
    json!({ "type": room_type, "offset": offset, "dimensions": dimensions })
}

/// Three rooms in a row, and a library that furnishes them.
fn flat() -> (Value, Value) {
    let rooms = json!({
        "lounge": room("living", [2, 1], [3, 2]),
        "kitchen": room("kitchen", [2, 5], [3, 2]),
        "nook": room("bedroom", [2, 9], [1, 2]),
    });
    let library = json!({ "interiors": {
        "living": { "bare": interior(&["...", "..."]) },
        "kitchen": { "galley": interior(&["XXX", "..."]) },
        "bedroom": { "cot": interior(&["B", "."]) },
    }});
    (floor(rooms, &["###########", "#lll+kkk+n#", "#lll#kkk#n#", "###########"]), library)
}

/// Follows the route over the printed grids, and requires that it is a walk from a spawn point to a goal.
fn check_route(level: &Value, goal: &str) {
    let objects: Value = Source::open("objects").unwrap().parse().unwrap();
    let route: Vec<[usize; 2]> = serde_json::from_value(level["route"].clone()).unwrap();
    let at = |grid: &str, [row, column]: [usize; 2]| level[grid][row][column].as_str();
    assert!(level["spawnPoints"].as_array().unwrap().contains(&level["spawn"]));
    assert_eq!((&level["spawn"], at("entities", route[0])), (&json!(route[0]), None));
    let last = route[route.len() - 1];
    assert_eq!((&level["goal"], at("entities", last)), (&json!(last), Some(goal)));
    for step in route.windows(2) {
        let (from, to) = (step[0], step[1]);
        assert_eq!(from[0].abs_diff(to[0]) + from[1].abs_diff(to[1]), 1);
        assert!(at("tiles", from).is_some());
        assert!(at("entities", from).is_none_or(|entity| objects["entities"][entity]["walkable"] == true));
    }
}
