//! Warnings for authors: slips that are no errors.
//!
//! Each warning rests on a proof. What a check could neither prove nor clear is listed as [`Undecided`].
//!
//! ```
//! use rado::Logic;
//! use rado::lint::{Limits, Lint};
//!
//! let logic = Logic::from_text("cave.rado", "item Lamp  location Porch  location Cave needs Lamp >= 2  goal Lamp")?;
//! let report = logic.check(&logic.choose(&[], &[])?, &Limits::default())?;
//! assert_eq!(report.warnings[0].lint, Lint::Unreachable);
//! assert_eq!(report.warnings[0].subject, "Cave");
//! # Ok::<(), rado::LoadError>(())
//! ```

mod allowed;
mod alternatives;
mod combinations;
mod dead_ends;
mod report;
mod seeds;
mod stranding;
mod symbolic;
mod unreachable;
mod unused;

use encodings::Budget;

use self::report::Findings;
pub use self::report::{Lint, Report, Undecided, Warning};
use crate::logic::program::Program;
use crate::play::Progress;
use crate::world::{ItemId, World};
use crate::{Game, LoadError, Logic, Settings};

/// How far the checks go before they leave the rest undecided.
#[derive(Clone, Debug)]
pub struct Limits {
    /// The time for all checks together.
    pub budget: Budget,
    /// The most combinations of settings that one check compiles.
    pub combinations: usize,
}

impl Limits {
    /// The default of `combinations`.
    pub const COMBINATIONS: usize = 128;
}

impl Default for Limits {
    fn default() -> Self {
        Self { budget: Budget::default(), combinations: Self::COMBINATIONS }
    }
}

/// What one check is given.
struct Context<'a> {
    logic: &'a Logic,
    program: &'a Program,
    settings: &'a Settings,
    /// The logic under those settings.
    game: &'a Game,
    budget: Budget,
    combinations: usize,
}

type Check = fn(&Context, &mut Findings);

/// Each with the share of the remaining time that it may take, so that none starves the later ones.
const CHECKS: [(Check, u32); 6] = [
    (unused::check, 1),
    (dead_ends::check, 1),
    (alternatives::check, 2),
    (unreachable::check, 2),
    (stranding::check, 2),
    (seeds::check, 1),
];

impl Logic {
    /// Looks for slips. Fails if the logic has errors under `settings`, from which the checks start.
    pub fn check(&self, settings: &Settings, limits: &Limits) -> Result<Report, LoadError> {
        Ok(self.check_game(settings, &Game::new(self.configure(settings)?), limits))
    }

    pub(crate) fn check_game(&self, settings: &Settings, game: &Game, limits: &Limits) -> Report {
        let mut findings = Findings::new(self.sources());
        for (check, share) in CHECKS {
            let (budget, combinations) = (limits.budget.share(share), limits.combinations);
            let context =
                Context { logic: self, program: &self.program, settings, game, budget, combinations };
            check(&context, &mut findings);
        }
        findings.finish()
    }
}

/// A player who starts with all that the open locations can hold.
fn holding_everything(world: &World) -> Progress {
    let mut have: Vec<(ItemId, u32)> = world.pool_without(std::iter::empty());
    let left_over = world.open_spots().count() as u32 - have.iter().map(|held| held.1).sum::<u32>();
    have.extend(world.filler.map(|filler| (filler, left_over)));
    Progress { have, ..Progress::default() }
}
