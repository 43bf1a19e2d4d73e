//! Questions about placements: whether one is valid, what it needs, and whether a partial one can be completed.

mod encoding;
mod layouts;
mod matching;
mod needs;
mod placer;
mod problem;
mod reach;
mod required;
mod rules;
mod sampling;
mod verify;

pub(crate) use encoding::{Encoding, Terms, Workload};
pub(crate) use layouts::Layouts;
pub(crate) use needs::Needs;
pub use needs::{Inventory, Sets};
pub(crate) use placer::{Placer, Witness};
pub(crate) use problem::Problem;
pub use reach::Access;
pub(crate) use required::{indispensable, required};
pub(crate) use rules::Rules;
pub(crate) use verify::{Judgement, judge, verify};
pub use verify::{Verdict, Violation, ViolationKind};
