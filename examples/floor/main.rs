//! Furnishes a floor plan at random, with the goal proved reachable from the spawn. See `docs/floor.md`.
//!
//! `cargo run --example floor -- manor --seed 1`

#[path = "../common/mod.rs"]
mod common;
mod draw;
mod grid;
mod interior;
mod level;
mod library;
mod logic;
mod objects;
mod passages;
mod plan;
mod source;
#[cfg(test)]
mod tests;
mod why_not;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use self::common::Failure;
use self::level::Level;
use self::library::Library;
use self::passages::Passages;
use self::plan::Plan;
use self::source::Source;

/// Furnishes a floor plan at random, with the goal proved reachable from the spawn.
#[derive(Parser)]
#[command(name = "floor")]
struct Arguments {
    /// A floor's JSON file, or a built-in floor: cottage or manor
    #[arg(default_value = "cottage")]
    floor: PathBuf,
    /// A JSON file of interiors and objects, or the built-in `interiors`; can be repeated
    #[arg(long, value_name = "FILE", default_value = "interiors")]
    library: Vec<PathBuf>,
    /// By default a fresh one is drawn and shown
    #[arg(long)]
    seed: Option<u64>,
    /// Print the tile and entity grids as JSON, in place of the drawing
    #[arg(long)]
    json: bool,
    /// Print the Rado logic that chooses the interiors, and stop
    #[arg(long, conflicts_with_all = ["json", "seed"])]
    logic: bool,
    /// Give up after this long [default: a minute]
    #[arg(long, value_name = "MS")]
    budget_ms: Option<u64>,
}

fn main() -> ExitCode {
    common::finish(run(&Arguments::parse()).and_then(|text| common::print(&text)))
}

fn run(arguments: &Arguments) -> Result<String, Failure> {
    let library = Library::load(&arguments.library.iter().map(Source::open).collect::<Result<Vec<_>, _>>()?)?;
    let plan = Plan::load(&Source::open(&arguments.floor)?, &library)?;
    if arguments.logic {
        why_not::check_fits(&plan)?;
        return Ok(logic::source(&plan, &Passages::of(&plan)));
    }
    let seed = arguments.seed.unwrap_or_else(common::fresh_seed);
    let level = Level::generate(&plan, seed, &common::options(arguments.budget_ms))?;
    Ok(if arguments.json { format!("{}\n", level.to_json()) } else { draw::draw(&level) })
}
