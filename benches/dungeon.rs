//! Times a dungeon for each of many seeds, from the grammar's text to the end of the proof.

#[allow(dead_code, reason = "only the program reads what is made")]
#[path = "../src/dungeon/mod.rs"]
mod dungeon;

use std::time::Instant;

use dungeon::{Failure, Grammar, Wishes, generate};
use rado::Options;

/// Rooms, keys, and how many seeds.
const CASES: [(usize, usize, u64); 4] = [(16, 3, 1000), (160, 3, 100), (160, 30, 30), (1000, 30, 5)];

fn main() -> Result<(), Failure> {
    for (rooms, keys, seeds) in CASES {
        let budget = Wishes { rooms: Some(rooms), keys: Some(keys), ..Wishes::default() }.budget()?;
        let mut times = Vec::new();
        for seed in 0..seeds {
            let began = Instant::now();
            let grammar = Grammar::parse("default.json".as_ref(), Grammar::DEFAULT)?;
            generate(&grammar, budget, &seed.into(), &Options::default())?;
            times.push(began.elapsed());
        }
        times.sort();
        let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
        println!("{budget}: median {median:.2?}, worst {worst:.2?}, of {seeds} seeds");
    }
    Ok(())
}
