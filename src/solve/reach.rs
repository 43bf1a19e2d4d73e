//! The tracker's question: what can be collected or seen, in every layout or in some.

use encodings::Unknown;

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

    /// What every known layout offers, and what some does.
    fn survey_known(&self, progress: &Progress) -> Result<(Survey, Survey), Unknown> {
        let mut always = self.survey(&self.known[0], progress)?;
        let mut sometimes = always.clone();
        for layout in &self.known[1..] {
            let survey = self.survey(layout, progress)?;
            always.keep(&survey);
            sometimes.add(&survey);
        }
        Ok((always, sometimes))
    }

    /// Adds to `found` each of `spots` that can be collected in some layout.
    fn widen(&mut self, found: &mut Survey, spots: &[SpotId], progress: &Progress) -> Result<(), Unknown> {
        let effort = Effort::unlimited(self.budget);
        let bound = Trial::new(self.board, self.given, progress, &effort).upper_bound();
        for &spot in spots.iter().filter(|&&spot| bound.reaches(spot)) {
            let target = Target::Spot(spot);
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
        let mut found =
            if by_solver { Survey::nothing(&self.board.world) } else { self.survey_known(progress)?.1 };
        if by_solver || !self.is_listed {
            self.widen(&mut found, spots, progress)?;
        }
        Ok(spots.iter().copied().filter(|&spot| found.has(Target::Spot(spot))).collect())
    }

    /// By spot.
    pub fn reach(&mut self, progress: &Progress) -> Result<Vec<Access>, Unknown> {
        let world = &self.board.world;
        let spots = SpotId::all(world.spots.len());
        let (mut always, mut sometimes) = self.survey_known(progress)?;
        if !self.is_listed {
            self.widen(&mut sometimes, &spots.clone().collect::<Vec<_>>(), progress)?;
            let has_floor =
                self.can_leave_randoms_open(progress) || self.given.randoms.iter().all(Option::is_some);
            let floor = if has_floor { self.survey(self.given, progress)? } else { Survey::nothing(world) };
            for target in always.beyond(&floor).collect::<Vec<_>>() {
                if always.has(target) && self.find_failure(&Quest::of(world, target), progress)? {
                    always.keep(&self.survey(&self.known[0], progress)?);
                }
            }
        }
        let mut accesses = vec![Access::Blocked; spots.len()];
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
