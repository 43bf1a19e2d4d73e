//! The built-in floors, through the command line.

use std::collections::BTreeSet;

use clap::Parser;
use serde_json::Value;

use super::{check_route, generate};
use crate::common::Failure;
use crate::source::Source;
use crate::{Arguments, run};

const MANUAL: &str = include_str!("../../../docs/floor.md");

fn floor(line: &str) -> Result<String, Failure> {
    let printed = run(&Arguments::parse_from(["floor"].into_iter().chain(line.split(' '))))?;
    Ok(anstream::adapter::strip_str(&printed).to_string())
}

#[test]
fn every_seed_can_be_won_and_every_interior_is_used() {
    let mut used = BTreeSet::new();
    for (name, goal) in [("cottage", "bed"), ("manor", "safe")] {
        for seed in 0..30 {
            let level: Value =
                serde_json::from_str(&floor(&format!("{name} --json --seed {seed}")).unwrap()).unwrap();
            check_route(&level, goal);
            used.extend(level["rooms"].as_array().unwrap().iter().map(|room| room["interior"].to_string()));
        }
    }
    let library: Value = Source::open("interiors").unwrap().parse().unwrap();
    for name in library["interiors"]
        .as_object()
        .unwrap()
        .values()
        .flat_map(|of_type| of_type.as_object().unwrap().keys())
    {
        assert!(used.contains(&format!("{name:?}")), "{name} is never chosen");
    }
}

#[test]
fn the_manual_shows_what_is_drawn() {
    let drawing = floor("cottage --seed 1").unwrap();
    assert!(MANUAL.replace("\r\n", "\n").contains(&drawing), "{drawing}");
}

#[test]
fn a_spent_budget_is_not_a_no() {
    assert!(matches!(floor("manor --budget-ms 0"), Err(Failure::Unknown(_))));
}

#[test]
fn the_printed_logic_has_a_random_for_each_room_with_a_choice() {
    let game = crate::common::load_game("cottage.rado", &floor("cottage --logic").unwrap()).unwrap();
    let rooms: Vec<&str> = game.world().randoms().iter().map(|random| &*random.head.name).collect();
    assert_eq!(rooms, ["lounge", "kitchen", "dining", "bedroom", "bath", "washing"]);
}

#[test]
fn the_files_in_the_manual_make_a_floor() {
    let blocks = MANUAL.split("```json").skip(1).map(|rest| rest.split("```").next().unwrap());
    let files: Vec<Value> = blocks.map(|block| serde_json::from_str(block).unwrap()).collect();
    let level = generate(&files[0], &files[1], 0).unwrap();
    check_route(&level, "bed");
    assert_eq!(level["rooms"][0]["interior"], "recital");
}
