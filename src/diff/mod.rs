//! What became easier or harder from one game to another.
//!
//! A target is *easier* if some starting inventory gets it in the new game and not in the old, in the same
//! layout and with the open locations empty; and *harder* the other way round. Things are matched by path.
//!
//! Each direction starts with every target as a suspect. `replay` clears those whose plays carry over step by
//! step, `escape` those that a solver shows to be out of a change's reach, and `search` settles the rest.
//!
//! ```
//! use rado::{Game, Logic, Options};
//!
//! let game = |cave: &str| -> Result<Game, rado::LoadError> {
//!     let text = format!("item Lamp  item Rod  location Porch  location Cave needs {cave}  goal Lamp");
//!     let logic = Logic::from_text("cave.rado", &text)?;
//!     Ok(Game::new(logic.configure(&logic.choose(&[], &[])?)?))
//! };
//! let (old, new) = (game("Lamp")?, game("Lamp or Rod")?);
//! let difference = old.diff(&new, &Options::default())?;
//! assert_eq!(difference.easier[0].subject.path(), "Cave");
//! assert_eq!(difference.easier[0].have, [("Rod".into(), 1)]);
//! assert!(old.diff(&game("Lamp or Lamp and Rod")?, &Options::default())?.is_equivalent());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arena;
mod bite;
mod escape;
mod joint;
mod layout;
mod player;
mod pocket;
mod prover;
mod replay;
mod search;
mod supply;
mod witness;

use std::sync::Arc;

use encodings::{Budget, Unknown};

use self::joint::{Joint, Way};
use self::search::Search;
use crate::world::Placement;
use crate::{AskError, Game, Options, Span};

/// What is compared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A location, by its path.
    Location(Arc<str>),
    /// An event, by its path.
    Event(Arc<str>),
    /// The goal.
    Goal,
}

impl Subject {
    /// The path, or `goal`.
    pub fn path(&self) -> &str {
        match self {
            Self::Location(path) | Self::Event(path) => path,
            Self::Goal => "goal",
        }
    }
}

/// Something that one game gives a player and the other does not.
#[derive(Clone, Debug)]
pub struct Change {
    /// What it gives.
    pub subject: Subject,
    /// Copies from the pool, by path, that the player starts with. Unless the budget ran out, none can be spared.
    /// A game whose pool has fewer gives the player as many as it has.
    pub have: Vec<(Arc<str>, u32)>,
    /// The randoms and shuffles, as a placement of the game that gives it. Any value will do for an undecided random.
    pub layout: Arc<Placement>,
    /// The statements of the game that gives it which a play uses, and the other game has no match for.
    pub through: Vec<Span>,
}

/// How a game differs from an older one. Whatever both have, and is not listed, is proved to be the same.
#[derive(Clone, Debug, Default)]
pub struct Difference {
    /// What the new game gives to an inventory that the old one does not.
    pub easier: Vec<Change>,
    /// What the old game gives to an inventory that the new one does not. A subject can be in both lists.
    pub harder: Vec<Change>,
    /// What may be easier, for all that is known.
    pub maybe_easier: Vec<Subject>,
    /// What may be harder.
    pub maybe_harder: Vec<Subject>,
    /// Why those two lists are not empty.
    pub unknown: Option<Unknown>,
    /// What only the new game has.
    pub added: Vec<Subject>,
    /// What only the old game has.
    pub removed: Vec<Subject>,
    /// How many subjects are proved to be the same.
    pub same: usize,
}

impl Difference {
    /// Whether there is certainly some difference.
    pub fn is_certain(&self) -> bool {
        !(self.easier.is_empty()
            && self.harder.is_empty()
            && self.added.is_empty()
            && self.removed.is_empty())
    }

    /// Whether every inventory is proved to get the same locations, events and goal in both games.
    pub fn is_equivalent(&self) -> bool {
        !self.is_certain() && self.unknown.is_none()
    }
}

impl Game {
    /// Compares this game with a `new` one, for every inventory. Constraints on placements are not compared.
    pub fn diff(&self, new: &Self, options: &Options) -> Result<Difference, AskError> {
        options.budget.check()?;
        let joint = Joint::new([self, new])?;
        let layouts = layout::common(&joint, &options.budget)?;
        let ways = [false, true].map(|from_new| joint.way(from_new));
        let replays = ways.map(|way| replay::compare(way, &options.budget.share(4)).ok());
        let mut searches = [0, 1].map(|index| Search::new(ways[index], &layouts, replays[index].as_ref()));
        for (search, share) in searches.iter_mut().zip([4, 3]) {
            narrow(search, &options.budget.share(share));
        }
        let busy = searches.iter().filter(|search| search.has_suspects()).count() as u32;
        for (search, share) in searches.iter_mut().zip([busy, 1]) {
            search.settle(&options.budget.share(share));
        }
        let [harder, easier] = searches;
        let is_same = |&target: &usize| harder.is_cleared(target) && easier.is_cleared(target);
        let only = |way: Way| way.unshared().map(|target| way.from.subject(target)).collect();
        Ok(Difference {
            same: joint.way(true).shared().filter(is_same).count(),
            unknown: easier.gap().or(harder.gap()),
            maybe_easier: easier.undecided(),
            maybe_harder: harder.undecided(),
            easier: witness::changes(&easier, &options.budget),
            harder: witness::changes(&harder, &options.budget),
            added: only(joint.way(true)),
            removed: only(joint.way(false)),
        })
    }
}

/// Clears the suspects that a proof can, and convicts those that a quick look can.
fn narrow(search: &mut Search, budget: &Budget) {
    if search.has_suspects()
        && let Some(suspects) = escape::suspects(search, budget)
    {
        search.keep(&suspects);
    }
    search.probe_at_random(budget);
    search.trim(budget);
}
