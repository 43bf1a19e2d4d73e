//! `rado import`: another randomizer's logic, as Rado source.

use std::path::PathBuf;

use clap::Subcommand;

use super::input;
use super::outcome::{Exit, Result, about};
use super::output::{self, Saver};

#[derive(Subcommand)]
pub enum Import {
    /// Translate one of Randovania's games
    Randovania {
        /// The game's logic_database folder, which holds header.json
        database: PathBuf,
        /// The choices of a preset, as `python -m rado.randovania_setup` writes them
        #[arg(long, value_name = "FILE")]
        setup: PathBuf,
        /// Write to this file
        #[arg(short, long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
}

pub fn run(Import::Randovania { database, setup, out }: Import) -> Result<Exit> {
    let source = rado::import::randovania(&input::FILES, &database, &setup)
        .map_err(|error| about(error.file, error.message))?;
    let Some(out) = out else { return output::print(&source).map(|_| Exit::Yes) };
    Saver::new()?.save(&out, &source).map(|()| Exit::Yes)
}
