//! Makes the history of a world, one step at a time, from definitions whose conditions are Rado expressions.
//!
//! `cargo run --example legends -- chronicle`; see `docs/legends.md`.

#[path = "../common/mod.rs"]
mod common;
mod compile;
mod definitions;
mod history;
mod quest;
mod saved;
mod scene;
mod script;
#[cfg(test)]
mod tests;
mod travel;
mod view;
mod world;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand, value_parser};
use rado::Disk;
use rado::kit::{DataError, read_text, write_whole};
use rustc_hash::FxHashMap;

use crate::common::Failure;
use crate::definitions::{Definitions, LAST_STEP, WIDEST};
use crate::scene::Moment;
use crate::script::Script;
use crate::world::{Grid, World};

/// Makes the history of a world, one step at a time.
#[derive(Parser)]
#[command(name = "legends")]
struct Arguments {
    /// A folder of definition files, in place of the built-in ones
    #[arg(long, global = true, value_name = "FOLDER")]
    definitions: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Checks the definitions
    Check,
    /// Tells what happened, up to the step
    Chronicle {
        /// Tells minor events too
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        history: History,
    },
    /// Draws the world at the step
    Map(History),
    /// Shows one thing at the step, and its story
    Show {
        /// A name, a number such as '#12', a square such as 3,4, or world
        thing: String,
        #[command(flatten)]
        history: History,
    },
    /// Writes the world at the step as JSON
    Save(Export),
    /// Writes the step's sites and artifacts as a Rado logic, proved completable
    Quest(Export),
}

#[derive(Args)]
struct Export {
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    history: History,
}

#[derive(Args)]
struct History {
    /// The last step
    #[arg(long, default_value_t = 200, value_parser = value_parser!(i64).range(0..=LAST_STEP))]
    step: i64,
    /// The same seed gives the same history
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Squares from west to east
    #[arg(long, default_value_t = 48, value_parser = value_parser!(i64).range(1..=WIDEST))]
    width: i64,
    /// Squares from north to south
    #[arg(long, default_value_t = 20, value_parser = value_parser!(i64).range(1..=WIDEST))]
    height: i64,
    /// Goes on from a saved world
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "width", "height"])]
    from: Option<PathBuf>,
    /// A list of events that must happen
    #[arg(long, value_name = "FILE")]
    force: Option<PathBuf>,
}

impl History {
    /// The world at the last step. Each new world on the way is shown to `watch`.
    fn run(
        &self,
        definitions: &Definitions,
        watch: impl FnMut(&World) -> Result<(), Failure>,
    ) -> Result<World, Failure> {
        let script = match &self.force {
            Some(file) => Script::read(definitions, file, &read_text(&Disk, file)?)?,
            None => Script::default(),
        };
        let grid = Grid { width: self.width, height: self.height };
        let first = match &self.from {
            Some(file) => saved::read(definitions, file, &read_text(&Disk, file)?)?,
            None => history::first_world(definitions, self.seed, grid).map_err(Failure::BadInput)?,
        };
        if first.step > self.step {
            let (first, last) = (first.step, self.step);
            return Err(Failure::BadInput(format!(
                "the saved world is at step {first}, which is past --step {last}"
            )));
        }
        script.run(definitions, first, self.step, watch)
    }
}

fn main() -> ExitCode {
    common::finish(run(Arguments::parse(), |text| common::print(&common::printable_lines(text))))
}

fn run(arguments: Arguments, mut print: impl FnMut(&str) -> Result<(), Failure>) -> Result<(), Failure> {
    let definitions = &match &arguments.definitions {
        Some(folder) => compile::load(folder)?,
        None => compile::compile(&compile::built_in())?,
    };
    match arguments.command {
        Command::Check => {
            let (things, events) = (definitions.things.len(), definitions.events.len());
            print(&format!("The definitions are sound. Things: {things}. Events: {events}.\n"))
        }
        Command::Chronicle { all, history } => {
            let news =
                |world: &World| view::news(Moment::of(definitions, world), |entry| all || !entry.is_minor);
            history.run(definitions, |world| print(&news(world))).map(drop)
        }
        Command::Map(history) => {
            print(&view::map(Moment::of(definitions, &history.run(definitions, |_| Ok(()))?)))
        }
        Command::Show { thing, history } => print(&show(definitions, &history, &thing)?),
        Command::Save(Export { out, history }) => {
            write(&out, &saved::write(definitions, &history.run(definitions, |_| Ok(()))?))
        }
        Command::Quest(Export { out, history }) => {
            let quest = quest(definitions, &history)?;
            write(&out, &quest.source)?;
            let finds =
                String::from_iter(quest.finds.iter().map(|(item, spot)| format!("  {item}, from {spot}\n")));
            print(&format!("Rado proves {} completable. A winning play collects:\n{finds}", out.display()))
        }
    }
}

fn write(file: &Path, text: &str) -> Result<(), Failure> {
    Ok(write_whole(file, text).map_err(|error| DataError::new(file, error))?)
}

/// The name may be one that the thing gets late, so the history runs twice: to find it, and to follow it.
fn show(definitions: &Definitions, history: &History, name: &str) -> Result<String, Failure> {
    let mut fallen = Vec::new();
    let last = history.run(definitions, |world| {
        fallen.extend_from_slice(&world.fallen);
        Ok(())
    })?;
    let thing = last.find(name, &fallen).map_err(Failure::BadInput)?;
    let mut story = String::new();
    history.run(definitions, |world| {
        story += &view::news(Moment::of(definitions, world), |entry| entry.cast.contains(&thing.id));
        Ok(())
    })?;
    Ok([view::thing(Moment::of(definitions, &last), thing), story].join("\n").trim_end().to_owned() + "\n")
}

/// Each thing's comment is the last notable line that the chronicle has about it.
fn quest(definitions: &Definitions, history: &History) -> Result<quest::Quest, Failure> {
    let mut lore = FxHashMap::default();
    let last = history.run(definitions, |world| {
        for entry in world.news.iter().filter(|entry| !entry.is_minor) {
            let Some(text) = &entry.text else { continue };
            let named =
                entry.cast.iter().filter(|&&id| world.get(id).is_some_and(|it| text.contains(&it.name)));
            lore.extend(named.map(|&id| (id, format!("Step {}: {text}", world.step))));
        }
        Ok(())
    })?;
    quest::export(Moment::of(definitions, &last), &lore)
}
