//! The locations that a player can get now, and could lose by spending a consumable.

use encodings::Unknown;

use crate::play::{Effort, Progress, Trial};
use crate::solve::Access;
use crate::world::{Placement, SpotId};
use crate::{AskError, Game, Options};

impl Game {
    /// The reachable locations that, in some play, spending a consumable puts out of reach for good. Undecided
    /// locations are empty, and any value of an undecided random or shuffle may be the one that loses them.
    pub fn contested(
        &self,
        progress: &Progress,
        given: &Placement,
        options: &Options,
    ) -> Result<Vec<SpotId>, AskError> {
        let (world, mut layouts) = (self.world(), self.layouts(given, None, &options.budget)?);
        if self.board.keys.is_empty() {
            return Ok(Vec::new());
        }
        if !layouts.is_listed {
            let why = "too many ways to decide the randoms and shuffles are left to try each";
            return Err(Unknown::GaveUp(why.into()).into());
        }
        let (effort, mut lost) = (Effort::unlimited(&options.budget), world.no_spots());
        for layout in &layouts.known {
            lost.union_with(&Trial::new(&self.board, layout, progress, &effort).lost_by_spending()?);
        }
        let accesses = layouts.reach(progress)?;
        let is_at_stake = |&spot: &SpotId| {
            accesses[spot] == Access::Reachable
                && !world.spots[spot].is_event
                && !progress.done.contains(&spot)
        };
        Ok(lost.ones().map(SpotId::new).filter(is_at_stake).collect())
    }
}
