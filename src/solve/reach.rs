//! The tracker's question: what can be collected or seen, in every layout or in some.

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::layouts::Layouts;
use crate::play::{Effort, Progress, Quest, Survey, Target, Trial};
use crate::world::{Placement, SpotId};

/// How a spot stands for a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It is done, or some play collects it, whatever is undecided.
    Reachable,
    /// Some play collects it, for some value of an undecided random or shuffle.
    Maybe,
    /// None does, but a `view` of it is certainly at hand.
    Visible,
    /// None of those.
    Blocked,
}

impl Layouts<'_> {
    fn survey(&self, layout: &Placement, progress: &Progress) -> Result<Survey, Unknown> {
        Trial::new(self.board, layout, progress, &Effort::unlimited(self.budget)).survey()
    }

    /// What every known layout offers, and what some does. It takes more samples until that is enough.
    fn survey_known(
        &mut self,
        progress: &Progress,
        is_enough: impl Fn(&Survey, &Survey) -> bool,
    ) -> Result<(Survey, Survey), Unknown> {
        let mut always = self.survey(&self.known[0], progress)?;
        let (mut sometimes, mut next) = (always.clone(), 1);
        while !is_enough(&always, &sometimes)
            && (next < self.known.len() || (!self.is_listed && self.sample()))
        {
            if let Some(layout) = self.known.get(next) {
                let survey = self.survey(layout, progress)?;
                always.keep(&survey);
                sometimes.add(&survey);
                next += 1;
            }
        }
        Ok((always, sometimes))
    }

    /// Covers what can be collected in some layout.
    fn ceiling(&self, progress: &Progress) -> Result<FixedBitSet, Unknown> {
        let effort = Effort::unlimited(self.budget);
        Ok(Trial::new(self.board, self.given, progress, &effort).hopeful_survey()?.collected)
    }

    /// Adds to `found` each of `spots` that can be collected in some layout.
    fn widen(&mut self, found: &mut Survey, spots: &FixedBitSet, progress: &Progress) -> Result<(), Unknown> {
        for target in spots.ones().map(SpotId::new).map(Target::Spot) {
            if !found.has(target) && self.find_success(&Quest::of(&self.board.world, target), progress)? {
                found.add(&self.survey(&self.known[0], progress)?);
            }
        }
        Ok(())
    }

    /// Those of `spots` that can be collected in some layout. With `by_solver`, the known layouts are not tried first.
    pub fn collectable(
        &mut self,
        spots: &[SpotId],
        progress: &Progress,
        by_solver: bool,
    ) -> Result<Vec<SpotId>, Unknown> {
        let mut hoped = self.board.world.spot_set(spots.iter().copied());
        if by_solver || !self.is_listed {
            hoped.intersect_with(&self.ceiling(progress)?);
        }
        let mut found = match by_solver {
            true => Survey::nothing(&self.board.world),
            false => self.survey_known(progress, |_, found| hoped.is_subset(&found.collected))?.1,
        };
        if by_solver || !self.is_listed {
            self.widen(&mut found, &hoped, progress)?;
        }
        Ok(spots.iter().copied().filter(|&spot| found.has(Target::Spot(spot))).collect())
    }

    /// What every layout offers, and what some lets the player collect.
    fn survey_all(&mut self, progress: &Progress) -> Result<(Survey, Survey), Unknown> {
        if self.is_listed {
            return self.survey_known(progress, |_, _| false);
        }
        let (world, effort, ceiling) =
            (&self.board.world, Effort::unlimited(self.budget), self.ceiling(progress)?);
        let floor = match self.has_floor(progress) {
            true => Trial::new(self.board, self.given, progress, &effort).sure_survey()?,
            false => Survey::nothing(world),
        };
        let (mut always, mut sometimes) = self.survey_known(progress, |always, sometimes| {
            always.beyond(&floor).next().is_none() && ceiling.is_subset(&sometimes.collected)
        })?;
        self.widen(&mut sometimes, &ceiling, progress)?;
        for target in always.beyond(&floor).collect::<Vec<_>>() {
            if always.has(target) && self.find_failure(&Quest::of(world, target), progress)? {
                always.keep(&self.survey(&self.known[0], progress)?);
            }
        }
        Ok((always, sometimes))
    }

    /// By spot.
    pub fn reach(&mut self, progress: &Progress) -> Result<Vec<Access>, Unknown> {
        let (always, mut sometimes) = self.survey_all(progress)?;
        let mut accesses = vec![Access::Blocked; self.board.world.spots.len()];
        sometimes.collected.difference_with(&always.collected);
        let layers = [
            (always.seen, Access::Visible),
            (sometimes.collected, Access::Maybe),
            (always.collected, Access::Reachable),
        ];
        for (spots, access) in layers {
            spots.ones().for_each(|spot| accesses[spot] = access);
        }
        Ok(accesses)
    }
}
