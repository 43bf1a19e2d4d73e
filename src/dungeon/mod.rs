//! Dungeons that a graph grammar grows, and Rado's public queries prove.
//!
//! A [`Grammar`] grows a `Map`, which gets names as a `Plan` and is written as a logic. Growth steers by a walk
//! of its own over the map, but nothing rests on that walk: `proof` loads the text and asks Rado.

mod budget;
mod formula;
mod grammar;
mod growth;
mod map;
mod matching;
mod plan;
mod proof;
mod rule;
mod shape;
mod source;

use indexmap::IndexMap;
use rado::kit::{DataError, Dice};
use rado::query::Seed;
use rado::{AskError, Game, Options, Unknown};

pub use budget::{Budget, Wishes};
pub use grammar::Grammar;
pub use plan::Plan;

/// A grammar gets as many tries as make this many rooms in all, within limits: a small dungeon should not be
/// lost to bad luck, and a large one should fail soon.
const ROOMS_TO_TRY: usize = 4000;

/// A dungeon that meets its budget.
pub struct Dungeon {
    pub plan: Plan,
    /// The logic that was proved.
    pub source: String,
    pub game: Game,
}

/// Why there is no dungeon.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The budget was not met, for the reason given.
    #[error("{0}")]
    Unmet(String),
    #[error(transparent)]
    Grammar(#[from] DataError),
    #[error(transparent)]
    Unsettled(#[from] AskError),
}

impl From<Unknown> for Failure {
    fn from(why: Unknown) -> Self {
        AskError::Unknown(why).into()
    }
}

/// The first dungeon of the seed that is proved to meet the budget.
pub fn generate(
    grammar: &Grammar,
    budget: Budget,
    seed: &Seed,
    options: &Options,
) -> Result<Dungeon, Failure> {
    let (mut dice, tries) = (Dice::new(seed.number()), (ROOMS_TO_TRY / budget.rooms).clamp(10, 200));
    let mut faults = IndexMap::<String, usize>::new();
    for _ in 0..tries {
        let map = growth::grow(grammar, budget, &mut dice, &options.budget)?;
        let proved = Plan::new(&map, grammar, budget, seed, &mut dice).and_then(|plan| {
            let source = source::write(&plan);
            Ok(Dungeon { game: proof::prove(&plan, &source, options)?, plan, source })
        });
        match proved {
            Err(Failure::Unmet(fault)) => *faults.entry(fault).or_default() += 1,
            settled => return settled,
        }
    }
    faults.sort_by(|_, a, _, b| b.cmp(a));
    let commonest: String =
        faults.iter().take(3).map(|(fault, times)| format!("\n  {times} x {fault}")).collect();
    Err(Failure::Unmet(format!(
        "the grammar missed the budget in all {tries} tries, most often because:{commonest}"
    )))
}

fn unmet<T>(reason: impl Into<String>) -> Result<T, Failure> {
    Err(Failure::Unmet(reason.into()))
}
