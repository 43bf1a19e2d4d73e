//! Dial Tone: a telephone adventure over all seven-digit numbers, which Rado proves that you can win.
//!
//! `cargo run --example dial -- --seed 7`; see `docs/dial.md`.

mod call;
mod clock;
#[path = "../common/mod.rs"]
mod common;
mod content;
mod keypad;
mod line;
mod logic;
mod network;
mod notes;
mod phone;
mod script;
mod session;
mod speech;
mod state;
#[cfg(test)]
mod tests;
mod tokens;
mod town;

use std::io::{self, BufRead, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use rado::Disk;
use rado::kit::{DataError, read_json};

use common::Failure;
use content::Content;
use network::{Hidden, Network};
use phone::Phone;
use session::{Session, styled};
use state::Saved;
use town::Town;

/// A telephone adventure over all seven-digit numbers. Type `help` in the game.
#[derive(Parser)]
#[command(name = "dial")]
struct Arguments {
    /// The town to play in [default: a random one]
    #[arg(long)]
    seed: Option<u64>,
    /// Resume this saved game, or start it, and keep it saved
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Read tokens.json, strangers.json and story.json from here, in place of the built-in ones
    #[arg(long, value_name = "FOLDER")]
    content: Option<PathBuf>,
    /// Print Rado's winning play, and stop
    #[arg(long)]
    proof: bool,
    /// Print the town as a logic, and stop
    #[arg(long, conflicts_with = "proof")]
    logic: bool,
}

fn main() -> ExitCode {
    let stdin = io::stdin().lock();
    let echo = !stdin.is_terminal();
    common::finish(run(Arguments::parse(), stdin, echo, common::print))
}

fn run(
    arguments: Arguments,
    input: impl BufRead,
    echo: bool,
    mut print: impl FnMut(&str) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let content = arguments.content.map_or_else(Content::built_in, |folder| Content::load(&Disk, &folder))?;
    let file = arguments.save.as_deref().filter(|file| file.exists());
    let saved = file.map(|file| read_saved(file, arguments.seed)).transpose()?;
    let seed = saved.as_ref().map(|saved| saved.seed).or(arguments.seed);
    let town = Town::new(seed.unwrap_or_else(common::fresh_seed), &content);
    if arguments.logic {
        return print(&logic::source(&town));
    }

    let network;
    let phone = if let Some((file, saved)) = file.zip(saved) {
        let misfit = || {
            DataError::new(
                file,
                "this game cannot be won with this story; was it saved with other --content?",
            )
        };
        network = match Network::new(town, &saved.hidden) {
            Err(Failure::No(_)) => return Err(misfit().into()),
            outcome => outcome?,
        };
        let phone = Phone::resume(&network, saved.state);
        network.is_winnable(&phone.secrets(), &phone.through())?.then_some(phone).ok_or_else(misfit)?
    } else {
        network = Network::new(town, &Hidden::new())?;
        Phone::new(&network)
    };
    if arguments.proof {
        return print(&styled(&network.spoiler()));
    }
    Session { phone, file: arguments.save, echo }.run(input, print)
}

fn read_saved(file: &Path, seed: Option<u64>) -> Result<Saved, DataError> {
    let saved: Saved = read_json(&Disk, file)?;
    if seed.is_some_and(|seed| seed != saved.seed) {
        return Err(DataError::new(
            file,
            format_args!("it holds a game of seed {}; leave out --seed", saved.seed),
        ));
    }
    Ok(saved)
}
