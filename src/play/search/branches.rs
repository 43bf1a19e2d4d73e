//! The steps that a search must choose between, and taking one.

use encodings::Unknown;

use super::index::VOLATILE;
use super::journal::Hop;
use super::settle::{Sight, Sights};
use super::walk::{Label, LabelId};
use super::{Mode, Position, Search, Terms, Tier};
use crate::play::levels::Levels;
use crate::play::map::{EdgeId, EdgeKind};
use crate::play::quest::Quest;
use crate::play::referee::State;
use crate::world::{Content, ItemId, NodeId, SpotId};

/// Going to a label, and taking one edge there or just being there.
pub(super) struct Branch {
    pub tier: Tier,
    pub label: LabelId,
    pub hop: Option<Hop>,
    /// What the check for a gamble had to wish away.
    pub blame: Vec<usize>,
}

impl Search<'_> {
    /// All that the player could do next but walk. The likeliest to lead on come last.
    pub(super) fn branches(
        &mut self,
        position: &mut Position,
        sights: &mut Sights,
    ) -> Result<Vec<Branch>, Unknown> {
        let map = &self.board.map;
        // Each with whether the player can come back from it, and the levels that they take it with.
        let mut branches: Vec<(bool, Levels, Branch)> = Vec::new();
        for sight in sights.iter_mut().flatten() {
            let (tier, real) = (sight.tier, branches.len());
            self.look_back(position, sight)?;
            let (edges, visits) = self.next_steps(&position.state, sight);
            for id in edges {
                let edge = &map.edges[id];
                let is_fork = edge.kind != EdgeKind::Repeat
                    || edge.intricate
                    || self.is_unseen_trigger(&position.state, edge.to);
                for (label, way) in self.approaches(position, sight, id) {
                    let (levels, hop) = (sight.out.labels[label].levels, Some((id, way)));
                    let is_real = branches[..real]
                        .iter()
                        .any(|(_, known, branch)| branch.hop == hop && known.covers(levels));
                    if (is_fork || !self.tariff.ways[way].other.is_empty())
                        && !is_real
                        && let Some(blame) = self.permit(position, sight, label, hop, false)?
                    {
                        let returns = self.way_back(position, sight, label, hop).is_some();
                        branches.push((returns, levels, Branch { tier, label, hop, blame }));
                    }
                }
            }
            branches.extend(
                visits
                    .into_iter()
                    .map(|label| (false, Levels::ZERO, Branch { tier, label, hop: None, blame: Vec::new() })),
            );
        }
        branches.sort_by_key(|(returns, _, branch)| {
            (branch.tier == Tier::Real, *returns, std::cmp::Reverse(branch.label))
        });
        Ok(branches.into_iter().map(|(.., branch)| branch).collect())
    }

    /// The edges that a walk does not take by itself and that may be at hand, and the labels at nodes still to visit.
    pub(super) fn next_steps(&self, state: &State, sight: &Sight) -> (Vec<EdgeId>, Vec<LabelId>) {
        let (mut edges, mut visits) = (Vec::new(), Vec::new());
        for task in self.tasks.iter().filter(|task| task.is_at_hand(state, &sight.out)) {
            match task.edge {
                Some(edge) => edges.push(edge),
                None => visits.extend(sight.out.at(task.zone)),
            }
        }
        edges.extend(&self.index.forks);
        (edges, visits)
    }

    /// The state after a branch, unless it would set a variable outside its range.
    pub(super) fn state_after(&self, state: &State, sight: &Sight, branch: &Branch) -> Option<State> {
        let content = branch.hop.map(|(edge, _)| self.terms.referee.content(self.board.map.edges[edge].step));
        self.state_at(state, &sight.out.labels[branch.label], branch.hop, content.unwrap_or(Content::Empty))
    }

    pub(super) fn state_at(
        &self,
        state: &State,
        label: &Label,
        hop: Option<Hop>,
        content: Content,
    ) -> Option<State> {
        let (board, mut state) = (self.board, state.clone());
        let left = label.levels.minus(hop.map_or(Levels::ZERO, |(_, way)| self.tariff.ways[way].cost));
        let place = hop.map_or(self.index.zones.hubs[label.zone], |(edge, _)| board.map.edges[edge].from);
        self.set_anchor(&mut state, place, left);
        if let Some((edge, way)) = hop.map(|(edge, way)| (&board.map.edges[edge], &self.tariff.ways[way])) {
            self.terms.referee.apply(&mut state, edge.step, &way.other, content).then_some(())?;
            if self.terms.is_dry && matches!(edge.kind, EdgeKind::Collect(_)) {
                self.set_anchor(&mut state, place, left);
            }
        }
        // Having been to a node that nothing asks about must not set two states apart.
        state.marks.set(board.world.visited(state.node), board.hazards.is_read(&board.world, state.node));
        Some(state)
    }

    /// Takes a branch that leads to `state`.
    pub(super) fn move_on(&mut self, position: &mut Position, sight: &Sight, branch: &Branch, state: State) {
        let world = &self.board.world;
        self.record(position, sight, branch);
        let before = std::mem::replace(&mut position.state, state);
        let marks = position.state.marks.difference(&before.marks);
        let items =
            ItemId::all(world.items.len()).filter(|&item| before.held[item] != position.state.held[item]);
        let facts: Vec<usize> = marks.chain(items.map(|item| world.gained(item))).chain([VOLATILE]).collect();
        self.notice(position, facts.into_iter());
    }

    /// `None` if taking the hop is a gamble that the quest forbids, or else what it takes wishing away to say
    /// that it is not. A hop `is_sheltered` if the player can walk back from it to all that the sight reaches.
    pub(super) fn permit(
        &mut self,
        position: &Position,
        sight: &Sight,
        label: LabelId,
        hop: Option<Hop>,
        is_sheltered: bool,
    ) -> Result<Option<Vec<usize>>, Unknown> {
        let (world, map, mut blame) = (&self.board.world, &self.board.map, Vec::new());
        let spot = match hop.map(|(edge, _)| map.edges[edge].kind) {
            Some(EdgeKind::Collect(spot)) if world.spots[spot].fixed.is_none() => spot,
            _ => return Ok(Some(blame)),
        };
        for gamble in self.terms.quest.gambles.iter().filter(|gamble| !gamble.except[spot.index()]) {
            let havens = gamble.havens.ones().map(NodeId::new);
            if is_sheltered
                && havens
                    .clone()
                    .flat_map(|node| map.places_of(node))
                    .any(|place| sight.out.reaches(self.zone(place)))
            {
                continue;
            }
            let Some(state) = self.state_at(&position.state, &sight.out.labels[label], hop, Content::Empty)
            else {
                return Ok(None);
            };
            let mut skipped = self.terms.skipped.clone();
            skipped.extend(world.open_spots().map(SpotId::index));
            let quest = Quest { stand: Some(havens.collect()), ..Quest::default() };
            let mode = if sight.tier == Tier::Real { Mode::Real } else { self.terms.mode };
            match Search::new(Terms { quest: &quest, skipped: &skipped, mode, ..self.terms }).run(state)? {
                Some(wished) => blame.extend(wished),
                None => return Ok(None),
            }
        }
        Ok(Some(blame))
    }
}
