//! What would help a player who is stuck. It is advice for repairing a placement, and proves nothing.

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::frames::Stop;
use super::outlook::Surveys;
use super::refine::GREEDY_DEAD_ENDS;
use super::settle::Bearings;
use super::{Hunt, Mode, Search, Tier};
use crate::play::quest::Quest;
use crate::world::ItemId;

pub(crate) struct Advice {
    /// The spots that a player who got far can collect.
    pub reached: FixedBitSet,
    /// The first of the items asked about that gets them further.
    pub item: Option<ItemId>,
}

impl Hunt<'_> {
    /// `None` if a player gets through after all.
    pub fn advice(
        &self,
        quest: &Quest,
        items: impl FnOnce(&FixedBitSet) -> Vec<ItemId>,
    ) -> Result<Option<Advice>, Unknown> {
        let world = &self.board.world;
        let mut surveys = Surveys::new(world);
        let mut search = Search::new(self.terms(quest, Mode::Greedy, &self.board.index().always_tracked));
        let mut descent = search.begin(self.start.clone());
        let is_met = matches!(search.descend(&mut descent, GREEDY_DEAD_ENDS)?, Stop::Met(_));
        let Some(state) = descent.furthest.filter(|_| !is_met) else { return Ok(None) };
        let (mut position, mut bearings) = (search.position(state), Bearings::default());
        search.surveys = Some(&mut surveys);
        search.settle(&mut position, &mut bearings)?;
        let (Some(Surveys { real: survey, .. }), Some(sight)) =
            (search.surveys.take(), &bearings.sights[Tier::Real as usize])
        else {
            return Ok(None);
        };
        let undone: Vec<_> = search
            .tasks
            .iter()
            .filter(|task| !position.state.marks[task.fact])
            .filter_map(|task| task.edge)
            .collect();
        let shut: Vec<_> = undone
            .into_iter()
            .filter(|&edge| search.approaches(&mut position, sight, edge).is_empty())
            .collect();
        for item in items(&survey.collected) {
            let (mut position, mut wider) = (position.clone(), sight.clone());
            position.state.gain(world, item, 1);
            search.notice(&mut position, world.gains(item));
            search.raise(&mut position, &mut wider);
            if wider
                .out
                .update_until(&mut search, &mut position, None, |label| !sight.out.reaches(label.zone))?
                || shut.iter().any(|&edge| !search.approaches(&mut position, &wider, edge).is_empty())
            {
                return Ok(Some(Advice { reached: survey.collected.clone(), item: Some(item) }));
            }
        }
        Ok(Some(Advice { reached: survey.collected.clone(), item: None }))
    }
}
