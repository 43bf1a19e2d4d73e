//! A question, with everything in it given by name.

use super::error::{Result, invalid};
use super::json::Fields;
use super::names::pick;
use super::{
    Blocked, Check, Choices, Diff, Drawing, Expectations, FormulaFor, Needs, Sample, Seed, SoFar, Value,
    Where, encode, generate, value,
};
use crate::{Engine, Format};

/// The entries of a JSON object. Two names for one thing are an error.
pub type Named<T> = Vec<(String, T)>;

/// A query, and the game that it is about.
#[derive(Clone, Debug)]
pub struct Request {
    /// What is asked.
    pub query: Query,
    /// Applied in order.
    pub presets: Vec<String>,
    /// Applied after the presets.
    pub settings: Named<Value>,
    /// What is already decided.
    pub placement: Choices,
    /// After this long the answer is unknown.
    pub budget_ms: u64,
    /// Sends `generate`, `where` or `needs` to this solver, with no shortcut.
    pub engine: Option<Engine>,
}

/// What a [`Request`] asks.
#[derive(Clone, Debug)]
pub enum Query {
    /// What looks like a slip in the logic.
    Check(Check),
    /// What a newer logic makes easier or harder.
    Diff(Diff),
    /// What the logic declares.
    List,
    /// Whether the placement is valid.
    Verify,
    /// A valid placement that keeps what is decided, from this seed or a fresh one.
    Generate(Option<Seed>),
    /// The same, drawn uniformly from all such placements.
    GenerateFair(Option<Seed>),
    /// Where items land, over many seeds.
    Stats(Sample),
    /// Whether an author's expectations hold.
    Test(Expectations),
    /// A picture, as DOT.
    Graph(Drawing),
    /// Where an item can go.
    Where(Where),
    /// What the player can collect.
    Reach(SoFar),
    /// Which items get a target.
    Needs(Needs),
    /// The locations without which the placement cannot be completed.
    Required,
    /// Why the placement cannot be completed to a valid one.
    WhyNot,
    /// What keeps a target out of reach.
    Blocked(Blocked),
    /// What something needs, as a formula.
    Formula(FormulaFor),
    /// The placement's spheres and playthrough.
    Spoiler,
    /// What each location of the placement is worth.
    Hints,
    /// The reachable locations that spending a consumable could lose.
    Contested(SoFar),
    /// The placement problem, for an outside solver.
    Encode(Format),
}

type Reader = fn(&mut Fields) -> Result<Query>;

const QUERIES: [(&str, Reader); 19] = [
    ("check", |fields| Check::read(fields).map(Query::Check)),
    ("diff", |fields| Diff::read(fields).map(Query::Diff)),
    ("list", |_| Ok(Query::List)),
    ("verify", |_| Ok(Query::Verify)),
    ("generate", generate::read),
    ("stats", |fields| Sample::read(fields).map(Query::Stats)),
    ("test", |fields| Expectations::read(fields).map(Query::Test)),
    ("graph", |fields| Drawing::read(fields).map(Query::Graph)),
    ("where", |fields| Where::read(fields).map(Query::Where)),
    ("reach", |fields| SoFar::read(fields).map(Query::Reach)),
    ("needs", |fields| Needs::read(fields).map(Query::Needs)),
    ("required", |_| Ok(Query::Required)),
    ("why_not", |_| Ok(Query::WhyNot)),
    ("blocked", |fields| Blocked::read(fields).map(Query::Blocked)),
    ("formula", |fields| FormulaFor::read(fields).map(Query::Formula)),
    ("spoiler", |_| Ok(Query::Spoiler)),
    ("hints", |_| Ok(Query::Hints)),
    ("contested", |fields| SoFar::read(fields).map(Query::Contested)),
    ("encode", |fields| encode::read(fields).map(Query::Encode)),
];

impl Request {
    /// The `budget_ms` of a request that gives none.
    pub const DEFAULT_BUDGET_MS: u64 = 60_000;
    /// The most bytes of JSON in a request or a placement file.
    pub const MAX_BYTES: usize = 32 << 20;

    /// Asks `query` under the default settings, with nothing decided.
    pub fn new(query: Query) -> Self {
        Self {
            query,
            presets: Vec::new(),
            settings: Vec::new(),
            placement: Choices::default(),
            budget_ms: Self::DEFAULT_BUDGET_MS,
            engine: None,
        }
    }

    /// Reads a JSON object. A field that its query does not take is an error.
    pub fn from_json(text: &str) -> Result<Self> {
        Self::check_length(text.len(), "the request")?;
        let mut fields = Fields::parse(text, "the request")?;
        let name: String = fields.require("query", "a name")?;
        let engines = [Engine::Varisat, Engine::Z3].map(|engine| (engine.name(), engine));
        let engine: Option<String> = fields.get("engine", "a name")?;
        let request = Self {
            query: pick("query", &name, &QUERIES)?(&mut fields)?,
            presets: fields.names("presets")?,
            settings: fields.named("settings", value::EXPECTED)?,
            placement: Choices::read_field(&mut fields)?,
            budget_ms: fields.get("budget_ms", "a whole number from 0")?.unwrap_or(Self::DEFAULT_BUDGET_MS),
            engine: engine.map(|name| pick("engine", &name, &engines)).transpose()?,
        };
        fields.finish()?;
        Ok(request)
    }

    /// Refuses `what` if it has more than [`Self::MAX_BYTES`], which lets a reader stop early.
    pub fn check_length(bytes: usize, what: &str) -> Result<()> {
        if bytes > Self::MAX_BYTES {
            return invalid!("{what} is longer than the limit of {} MiB", Self::MAX_BYTES >> 20);
        }
        Ok(())
    }
}
