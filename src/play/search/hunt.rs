//! What the searches on one placement share.

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::outlook::Surveys;
use super::{Mode, Search, Terms};
use crate::play::board::Board;
use crate::play::effort::Effort;
use crate::play::levels::Levels;
use crate::play::quest::{Quest, Survey};
use crate::play::referee::{Progress, Referee, State};
use crate::world::{Content, ItemId, Placement};

/// Searches on one placement, whose layout is decided, from one start.
pub(crate) struct Hunt<'a> {
    pub(super) board: &'a Board,
    pub(super) referee: Referee<'a>,
    progress: &'a Progress,
    effort: &'a Effort<'a>,
    pub(super) start: State,
    skipped: FixedBitSet,
    pub(super) refills: Vec<Levels>,
    is_dry: bool,
    /// The facts of the position that got furthest in the last search.
    pub furthest: FixedBitSet,
}

impl<'a> Hunt<'a> {
    pub fn new(
        board: &'a Board,
        placement: &'a Placement,
        progress: &'a Progress,
        effort: &'a Effort<'a>,
    ) -> Self {
        let (referee, index) = (Referee { world: &board.world, placement }, board.index());
        let mut skipped = board.world.no_spots();
        skipped.extend(
            progress.skip.iter().filter(|spot| !progress.done.contains(spot)).map(|spot| spot.index()),
        );
        let refills = placement
            .contents
            .iter()
            .zip(&index.spot_refills)
            .map(|(content, &own)| content.item().map_or(own, |item| own.max(index.item_refills[item])));
        let (start, furthest) = (referee.start(progress), board.world.no_facts());
        Self {
            board,
            referee,
            progress,
            effort,
            start,
            skipped,
            refills: refills.collect(),
            is_dry: false,
            furthest,
        }
    }

    pub fn starting_from(self, start: State) -> Self {
        Self { start, ..self }
    }

    /// For a player who has used up every one-time refill and has as little left as they can have where they stand.
    pub fn at_worst(mut self) -> Self {
        let (world, map, node) = (&self.board.world, &self.board.map, self.start.node);
        let place = map.place(node, 0);
        let can_spend_here = self.board.index().spends_in_place[place.index()];
        let arrivals = map.entrances.get(place.index()).iter().map(|&id| map.edges[id].refill);
        let refill = arrivals.reduce(Levels::min).filter(|_| !can_spend_here).unwrap_or(Levels::ZERO);
        for (&id, refill) in map.roles.walked.iter().zip(refill.0) {
            let least = world.resources[id].range.low + i64::from(refill);
            self.start.levels[id] = self.start.levels[id].min(least);
        }
        Self { is_dry: true, ..self }
    }

    pub(super) fn terms<'t>(&'t self, quest: &'t Quest, mode: Mode, tracked: &'t FixedBitSet) -> Terms<'t> {
        let Self { board, referee, effort, start, skipped, refills, .. } = self;
        Terms {
            board,
            referee: *referee,
            effort,
            quest,
            mode,
            tracked,
            plan: &[],
            skipped,
            least: start,
            start,
            refills,
            is_dry: self.is_dry,
        }
    }

    /// What a hopeful search gets with these copies in hand as well, or `None` if it meets the quest. That
    /// covers every start with some of them, and with `are_placed` every way to put them in the undecided spots.
    /// Also `None` if they include an item about which nothing can be pretended.
    pub fn bound(
        mut self,
        quest: &Quest,
        copies: &[(ItemId, u32)],
        are_placed: bool,
    ) -> Result<Option<Survey>, Unknown> {
        let (world, index, pinned) =
            (&self.board.world, self.board.index(), &self.board.index().always_tracked);
        if copies.iter().any(|&(item, count)| count > 0 && world.gains(item).any(|fact| pinned[fact])) {
            return Ok(None);
        }
        let refill = copies.iter().fold(Levels::ZERO, |all, &(item, _)| all.max(index.item_refills[item]));
        for (spot, content) in self.referee.placement.contents.iter().enumerate() {
            if are_placed && *content == Content::Undecided && refill != Levels::ZERO {
                if pinned[spot] {
                    return Ok(None);
                }
                self.refills[spot] = self.refills[spot].max(refill);
            }
        }
        let have = [&self.progress.have[..], copies].concat();
        let start = self.referee.start(&Progress { have, ..self.progress.clone() });
        // A gamble is judged without the spot's item, which is in hand here, so it is only ever kinder.
        let mut surveys = Surveys::new(world);
        let mut search = Search::new(Terms { start: &start, ..self.terms(quest, Mode::Bound, pinned) });
        search.surveys = Some(&mut surveys);
        let is_met = search.run(start.clone())?.is_some();
        surveys.real.add(&surveys.hoped);
        Ok((!is_met).then_some(surveys.real))
    }
}
