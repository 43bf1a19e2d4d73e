//! Explanations: what blocks, what is required, the route, and hints.
//!
//! Each is built from exact answers about placements with some contents left out or handed over, so it holds
//! for every logic. Where one closure is exact, the same questions are put to that.

mod argument;
mod blockage;
mod contested;
mod factor;
mod formula;
mod hints;
mod naming;
mod route;
mod sets;
mod spoiler;
mod squeeze;

pub use argument::{Argument, Refutation};
pub use blockage::{Blockage, Missing};
pub use formula::{Formula, Requirement, Wanted};
pub use hints::{Hint, Hints};
pub use route::Leg;
pub use spoiler::Spoiler;
pub use squeeze::Squeeze;

/// The paths of the regions and nodes around a declaration, outermost first.
pub(crate) fn regions_around(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('.').map(|(end, _)| &path[..end])
}
