//! What a step does, and what plays there are on one placement.
//!
//! `referee` holds the rules. A [`Board`] analyses a world once; a [`Trial`] then answers by closure
//! (`circuit`), by closure and a search over doors (`keys`), or by the general `search`.

mod board;
mod bounds;
mod boxes;
mod circuit;
mod cuts;
mod effort;
mod ends;
mod facts;
mod hazards;
mod homeward;
mod keys;
mod levels;
mod lists;
mod map;
mod polarity;
mod quest;
mod referee;
mod roles;
mod search;
mod shrink;
mod squander;
mod traps;
mod trial;
mod undecided;
mod waste;

pub(crate) use board::Board;
pub(crate) use boxes::{Counts, boxes_without, copies_between, counts_of, is_within};
pub(crate) use circuit::{Closure, Gate, GateKind, Mark, Trace, Undecided};
pub(crate) use effort::Effort;
pub(crate) use ends::{Choice, Join};
pub(crate) use keys::{Certainty, Keys, Spent};
pub(crate) use map::{EdgeKind, PlaceId};
pub(crate) use polarity::{Lean, Reads};
pub use quest::Target;
pub(crate) use quest::{Gamble, Grounds, Guarantees, Quest, Survey, Trap};
pub(crate) use referee::{FRESH, Referee, State, add_costs};
pub use referee::{Play, Progress, Turn};
pub(crate) use shrink::{leave_one_out, shrink};
pub(crate) use trial::{Outcome, Trial};

/// A shortcut and the referee disagree. That is a fault in Rado, and no ground for a yes or a no.
pub(crate) fn refused() -> encodings::Unknown {
    encodings::Unknown::GaveUp(
        "a shortcut and the plain rules of play disagree; please report this logic".into(),
    )
}
