//! All that can be collected or seen: what a real search gets, and each thing that only a hopeful one does, settled.

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::outlook::Surveys;
use super::refine::Ending;
use super::{Hunt, Mode, Search};
use crate::play::quest::{Quest, Survey};

/// With at most this many hazards tracked, a survey tries every play rather than heading for one target.
const SURVEY_HAZARDS: usize = 4;

impl Hunt<'_> {
    /// Runs a search that adds what it meets to the surveys. Returns its blame if it meets the quest.
    fn look_around(
        &self,
        quest: &Quest,
        mode: Mode,
        tracked: &FixedBitSet,
        surveys: &mut Surveys,
    ) -> Result<Option<Vec<usize>>, Unknown> {
        let mut search = Search::new(self.terms(quest, mode, tracked));
        search.surveys = Some(surveys);
        search.run(self.start.clone())
    }

    pub fn survey(&self) -> Result<Survey, Unknown> {
        self.survey_up_to(None)
    }

    /// It stops early on finding all of `ceiling`, which must cover the answer.
    pub fn survey_up_to(&self, ceiling: Option<Survey>) -> Result<Survey, Unknown> {
        let (world, pinned, endless) =
            (&self.board.world, &self.board.index().always_tracked, Quest::endless());
        let mut surveys = Surveys { ceiling, ..Surveys::new(world) };
        let mut search = Search::new(self.terms(&endless, Mode::Real, pinned));
        search.surveys = Some(&mut surveys);
        let mut descent = search.begin(self.start.clone());
        if let Ending::Closed = self.persevere(&mut search, &mut descent, usize::MAX)? {
            return Ok(surveys.real);
        }
        self.look_around(&endless, Mode::Bound, pinned, &mut surveys)?;
        // What one target needed tracked, the next often does too. But each hazard can double a search.
        let (mut tracked, mut doubtful) = (pinned.clone(), surveys.hoped.clone());
        // The keys that were tracked alone, which settles most of what lies behind their doors.
        let mut tried = FxHashSet::default();
        surveys.ceiling.iter().for_each(|ceiling| doubtful.keep(ceiling));
        while let Some(target) = { doubtful.beyond(&surveys.real).last() } {
            let quest = Quest::of(world, target);
            surveys.hoped = Survey::nothing(world);
            match self.look_around(&quest, Mode::Hopeful, &tracked, &mut surveys)? {
                Some(blame) if !blame.is_empty() => {
                    let mut keys = self.keys_alone(&blame);
                    keys.retain(|&(key, _)| tried.insert(key));
                    for (_, alone) in &keys {
                        surveys.hoped = Survey::nothing(world);
                        self.look_around(&endless, Mode::Bound, alone, &mut surveys)?;
                        doubtful.keep(&surveys.hoped);
                        self.look_around(&endless, Mode::Real, alone, &mut surveys)?;
                    }
                    if !keys.is_empty() {
                        continue;
                    }
                    tracked.extend(blame);
                    let is_few = tracked.count_ones(..) <= pinned.count_ones(..) + SURVEY_HAZARDS;
                    let quest = if is_few { &endless } else { &quest };
                    if self.look_around(quest, Mode::Real, &tracked, &mut surveys)?.is_some() {
                        surveys.real.insert(target, true);
                        tracked.clone_from(pinned);
                    }
                }
                Some(_) => surveys.real.insert(target, true),
                None => doubtful.keep(&surveys.hoped),
            }
        }
        Ok(surveys.real)
    }
}
