//! `rado dungeon`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use rado::kit::read_text;
use rado::query::{QueryError, Request, Seed};
use rado::{Budget, Disk, Options};

use super::arguments::seed;
use super::outcome::{Exit, Result, about};
use super::output::{self, Saver};
use crate::dungeon::{Dungeon, Failure, Grammar, Wishes, generate};

#[derive(Args)]
pub struct Digging {
    /// A number or any text [default: a fresh one]
    #[arg(long, allow_negative_numbers = true, value_parser = seed)]
    seed: Option<Seed>,
    #[command(flatten)]
    wishes: Wishes,
    /// Grow it by this grammar, and not the default one
    #[arg(long, value_name = "FILE")]
    grammar: Option<PathBuf>,
    /// Print the default grammar, to edit
    #[arg(long, exclusive = true)]
    print_grammar: bool,
    /// Write the logic to this file
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the map to this file, as DOT
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    /// Write the map to this file, as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Answer "unknown" after this many milliseconds
    #[arg(long, value_name = "MS", default_value_t = Request::DEFAULT_BUDGET_MS)]
    budget_ms: u64,
}

impl Digging {
    pub fn run(self) -> Result<Exit> {
        if self.print_grammar {
            return output::print(Grammar::DEFAULT).map(|_| Exit::Yes);
        }
        self.check_files()?;
        match self.dig() {
            Ok(dungeon) => self.deliver(&dungeon).map(|()| Exit::Yes),
            Err(Failure::Unmet(reason)) => {
                output::tell(format_args!("No dungeon: {reason}"));
                Ok(Exit::No)
            }
            Err(Failure::Grammar(error)) => Err(QueryError::Invalid(error.to_string())),
            Err(Failure::Unsettled(error)) => Err(error.into()),
        }
    }

    /// No file may be written over another of the same run.
    fn check_files(&self) -> Result<()> {
        let mut seen = Vec::new();
        for path in [&self.grammar, &self.out, &self.dot, &self.json].into_iter().flatten() {
            let whole = path.canonicalize().or_else(|_| std::path::absolute(path));
            let whole = whole.map_err(|error| about(path, error))?;
            if seen.contains(&whole) {
                return Err(about(path, "--grammar, --out, --dot and --json each need a file of their own"));
            }
            seen.push(whole);
        }
        Ok(())
    }

    fn dig(&self) -> std::result::Result<Dungeon, Failure> {
        let grammar = match &self.grammar {
            Some(file) => Grammar::parse(file, &read_text(&Disk, file)?)?,
            None => Grammar::parse(Path::new("the default grammar"), Grammar::DEFAULT)?,
        };
        let options = Options { budget: Budget::of(Duration::from_millis(self.budget_ms)), engine: None };
        generate(&grammar, self.wishes.budget()?, &self.seed.clone().unwrap_or_else(Seed::fresh), &options)
    }

    fn deliver(&self, Dungeon { plan, source, game }: &Dungeon) -> Result<()> {
        let saver = Saver::new()?;
        if let Some(path) = &self.dot {
            saver.save(path, game.world().to_dot(&game.world().blank_placement()))?;
        }
        if let Some(path) = &self.json {
            saver
                .save(path, serde_json::to_string_pretty(plan).map_err(|error| about(path, error))? + "\n")?;
        }
        let Some(path) = &self.out else { return output::print(source).map(drop) };
        saver.save(path, source)?;
        output::print(&format!("Seed {}: wrote {}\nProved: {}\n", plan.seed, path.display(), plan.budget))
            .map(drop)
    }
}
