//! What can be typed.

use std::convert::Infallible;
use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use rado::query::{Aim, Needs, Query, Request, Seed, SoFar, Value, Where};
use rado::{Engine, Format};

use super::check::Checking;
use super::diff::Comparing;
use super::explain::Explain;

#[derive(Parser)]
#[command(version, about, after_help = "Exit codes: 0 yes, 1 no, 2 bad input, 3 unknown (out of budget).")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Refuse to read a logic, or anything that it includes, from outside this folder
    #[arg(long, global = true, value_name = "FOLDER", display_order = 900)]
    pub confine: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find the errors in a logic, and warn about slips
    Check {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        checking: Checking,
    },
    /// Show what a newer logic makes easier or harder
    Diff(Comparing),
    /// Show what a logic declares
    List(Common),
    /// Place the items at random, and prove that the result is valid
    Generate {
        #[command(flatten)]
        run: Run,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        given: Given,
        #[command(flatten)]
        solver: Solver,
    },
    /// Say whether a placement is valid, and why not
    Verify {
        /// Show a winning play too
        #[arg(long)]
        play: bool,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        given: Given,
    },
    /// Show what the player can collect
    Reach {
        #[command(flatten)]
        so_far: GameSoFar,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        given: Given,
    },
    /// Show where an item can go
    Where {
        #[command(flatten)]
        question: WhereQuestion,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        given: Given,
        #[command(flatten)]
        solver: Solver,
    },
    /// Show which items get a location, an event, a node or the goal
    Needs {
        #[command(flatten)]
        question: NeedsQuestion,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        given: Given,
        #[command(flatten)]
        solver: Solver,
    },
    /// Show the locations without which a placement cannot be completed
    Required {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        given: Given,
    },
    #[command(flatten)]
    Explain(Explain),
    /// Count where items land, over many seeds
    Stats(super::stats::Counting),
    /// Check the expectations that are kept beside a logic
    Test(super::test::Testing),
    /// Draw a world or a playthrough, as DOT
    Graph(super::graph::Graphing),
    /// Write the placement problem for an outside solver
    Encode {
        /// The solver's input format
        #[arg(long, value_enum, default_value = "dimacs", ignore_case = true)]
        format: FormatName,
        #[command(flatten)]
        destination: Destination,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        given: Given,
    },
    /// Make a web page that tracks a game
    Tracker(super::tracker::Tracking),
    /// List the shipped logics, which every command takes by name
    Logics,
    /// Translate another randomizer's logic
    #[command(subcommand)]
    Import(super::import::Import),
    /// Grow a dungeon from a grammar, and prove that it meets its budget
    Dungeon(super::dungeon::Digging),
    /// Answer JSON requests, one per line of standard input
    Query {
        /// The logic's files or a shipped logic's name, in load order
        #[arg(required = true)]
        logic: Vec<PathBuf>,
    },
}

impl Command {
    pub fn wants_json(&self) -> bool {
        match self {
            Self::Dungeon(_) | Self::Import(_) | Self::Logics | Self::Query { .. } => false,
            Self::Explain(command) => command.about().common.json,
            Self::Stats(command) => command.common.json,
            Self::Tracker(command) => command.common.json,
            Self::Test(command) => command.common.json,
            Self::Graph(command) => command.common.json,
            Self::Check { common, .. }
            | Self::Diff(Comparing { common, .. })
            | Self::List(common)
            | Self::Generate { common, .. }
            | Self::Verify { common, .. }
            | Self::Reach { common, .. }
            | Self::Where { common, .. }
            | Self::Needs { common, .. }
            | Self::Required { common, .. }
            | Self::Encode { common, .. } => common.json,
        }
    }
}

#[derive(Args)]
pub struct Common {
    /// The logic's files or a shipped logic's name, in load order
    #[arg(required = true)]
    pub logic: Vec<PathBuf>,
    /// Apply a preset (repeatable, in order)
    #[arg(long, value_name = "NAME")]
    preset: Vec<String>,
    /// Choose a setting, after the presets (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair)]
    set: Vec<(String, String)>,
    /// Print JSON, for tools
    #[arg(long)]
    pub json: bool,
}

impl Common {
    pub fn request(&self, query: Query) -> Request {
        let settings =
            self.set.iter().map(|(name, value)| (name.clone(), Value::Text(value.clone()))).collect();
        Request { presets: self.preset.clone(), settings, ..Request::new(query) }
    }
}

#[derive(Args)]
pub struct Given {
    /// Read a whole or partial placement, and its settings
    #[arg(short, long, value_name = "FILE")]
    pub placement: Option<PathBuf>,
    /// Put an item in a location (repeatable)
    #[arg(long, value_name = "LOCATION=ITEM", value_parser = pair)]
    pub place: Vec<(String, String)>,
    /// Answer "unknown" after this many milliseconds
    #[arg(long, value_name = "MS", default_value_t = Request::DEFAULT_BUDGET_MS)]
    pub budget_ms: u64,
}

#[derive(Args)]
pub struct Solver {
    /// Send the question to this solver, with no shortcut
    #[arg(long, ignore_case = true, value_parser = engine())]
    pub engine: Option<Engine>,
}

#[derive(Args)]
pub struct Destination {
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Draw {
    /// A number or any text; with --count, the first seed [default: a fresh one]
    #[arg(long, allow_negative_numbers = true, value_parser = seed)]
    pub seed: Option<Seed>,
    /// Draw uniformly from the valid placements, which takes longer
    #[arg(long)]
    pub fair: bool,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub draw: Draw,
    /// Generate this many placements, from the seed and the numbers after it
    #[arg(long, value_name = "N")]
    pub count: Option<NonZeroU64>,
    /// Use this many threads for --count [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Write a placement file; with --count, write SEED.json files into this folder
    #[arg(short, long, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// Show a winning play too
    #[arg(long)]
    pub play: bool,
}

#[derive(Args)]
pub struct GameSoFar {
    /// Something that the player holds (repeatable)
    #[arg(long, value_name = "ITEM[=COUNT]", value_parser = holding)]
    have: Vec<(String, u32)>,
    /// A location, event or lock that is collected or open (repeatable)
    #[arg(long, value_name = "NAME")]
    done: Vec<String>,
    /// A location or event to leave alone (repeatable)
    #[arg(long, value_name = "NAME")]
    skip: Vec<String>,
    /// Where the player stands [default: the start]
    #[arg(long, value_name = "NODE")]
    at: Option<String>,
}

impl From<GameSoFar> for SoFar {
    fn from(GameSoFar { have, done, skip, at }: GameSoFar) -> Self {
        Self { have, done, skip, at }
    }
}

#[derive(Args)]
pub struct WhereQuestion {
    /// The item to place
    #[arg(long)]
    item: String,
    /// Give the quick, classic answer: what a player with all other unplaced items can collect
    #[arg(long)]
    assume: bool,
    /// Something more that this player holds (repeatable)
    #[arg(long, value_name = "ITEM[=COUNT]", value_parser = holding, requires = "assume")]
    have: Vec<(String, u32)>,
}

impl From<WhereQuestion> for Where {
    fn from(WhereQuestion { item, assume, have }: WhereQuestion) -> Self {
        Self { item, assume, have }
    }
}

#[derive(Args)]
pub struct TargetName {
    /// A location, an event or a node
    #[arg(long, value_name = "NAME", default_value = "goal")]
    target: String,
    /// Aim to see what this location holds instead
    #[arg(long, value_name = "LOCATION", conflicts_with = "target")]
    view: Option<String>,
}

impl From<TargetName> for Aim {
    fn from(TargetName { target, view }: TargetName) -> Self {
        view.map_or(Self::Get(target), Self::View)
    }
}

#[derive(Args)]
pub struct NeedsQuestion {
    #[command(flatten)]
    target: TargetName,
    /// List at most this many sets
    #[arg(long, value_name = "N", default_value_t = Needs::DEFAULT_LIMIT)]
    limit: usize,
    /// Show one smallest set
    #[arg(long, conflicts_with = "limit")]
    minimum: bool,
    #[command(flatten)]
    so_far: GameSoFar,
}

impl From<NeedsQuestion> for Needs {
    fn from(NeedsQuestion { target, limit, minimum, so_far }: NeedsQuestion) -> Self {
        Self { target: target.into(), so_far: so_far.into(), limit, minimum }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FormatName {
    Dimacs,
    Smtlib,
}

impl From<FormatName> for Format {
    fn from(name: FormatName) -> Self {
        match name {
            FormatName::Dimacs => Self::Dimacs,
            FormatName::Smtlib => Self::SmtLib,
        }
    }
}

fn engine() -> impl TypedValueParser<Value = Engine> {
    let z3 = Engine::Z3.name();
    PossibleValuesParser::new([Engine::Varisat.name(), z3])
        .map(move |name| if name.eq_ignore_ascii_case(z3) { Engine::Z3 } else { Engine::Varisat })
}

pub fn seed(text: &str) -> Result<Seed, Infallible> {
    Ok(Seed::from(text))
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.into(), value.into()))
        .ok_or("there is no `=` in it; leave out the spaces around it, or put quotes around the whole")
}

fn holding(text: &str) -> Result<(String, u32), &'static str> {
    let (name, count) = text.rsplit_once('=').unwrap_or((text, "1"));
    Ok((name.into(), count.trim().parse().or(Err("the count must be a whole number from 0"))?))
}
