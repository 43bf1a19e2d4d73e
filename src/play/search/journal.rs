//! The steps that a search has taken so far, kept short by turning off the way home at the first chance.

use super::prices::{Tariff, WayId};
use super::walk::{Label, LabelId, Walk};
use super::zones::{ZoneId, Zones};
use crate::play::board::Board;
use crate::play::levels::Levels;
use crate::play::map::{EdgeId, PlaceId};
use crate::play::referee::{Cost, Play, Referee, State, Turn};
use crate::world::{ExprId, NodeId, Purse};

pub(crate) type Hop = (EdgeId, WayId);

#[derive(Default)]
pub(crate) struct Journal {
    pub hops: Vec<Hop>,
    /// The way back to the anchor, not yet taken: where each hop starts, and with at least what levels.
    pub returning: Vec<(ZoneId, Levels, Hop)>,
    /// Where to stand in the end, if that matters.
    pub end: Option<PlaceId>,
    route: Vec<Label>,
    /// By zone: its last position in `route`, if `route` has it there.
    on_route: Vec<u32>,
}

impl Journal {
    /// Goes to a label of a walk out from the anchor.
    pub fn go(&mut self, zones: &Zones, out: &Walk, label: LabelId) {
        self.on_route.resize(zones.hubs.len(), 0);
        self.route.clear();
        self.route.extend(out.chain(label));
        for (position, label) in self.route.iter().enumerate().rev() {
            self.on_route[label.zone] = position as u32;
        }
        let mut left = self.route.len();
        for &(zone, levels, hop) in &self.returning {
            let position = self.on_route[zone] as usize;
            if self.route.get(position).is_some_and(|label| label.zone == zone && levels.covers(label.levels))
            {
                left = position;
                break;
            }
            self.hops.push(hop);
        }
        self.returning.clear();
        self.hops.extend(self.route[..left].iter().rev().map(|label| (label.edge, label.way)));
    }

    /// The hops, with the free ones that cross each zone.
    fn every_hop(&self, board: &Board, mut at: NodeId) -> Option<Vec<Hop>> {
        let (map, zones, mut hops) =
            (&board.map, &board.index().zones, Vec::with_capacity(2 * self.hops.len()));
        for &hop @ (edge, _) in &self.hops {
            zones.cross(map, at, map.edges[edge].from, |edge| hops.push((edge, WayId::FREE)))?;
            hops.push(hop);
            at = map.node(map.edges[edge].to);
        }
        if let Some(end) = self.end {
            zones.cross(map, at, end, |edge| hops.push((edge, WayId::FREE)))?;
        }
        Some(hops)
    }

    /// Replays the hops from `state`, and gives them as turns unless the referee refuses one or they do not meet `goal`. The
    /// player may be better off than the search assumed, and so be asked for less.
    pub fn play(
        &self,
        board: &Board,
        tariff: &Tariff,
        referee: Referee,
        mut state: State,
        goal: ExprId,
    ) -> Option<Play> {
        let map = &board.map;
        let turns = self.every_hop(board, state.node)?.into_iter().map(|(edge, way)| {
            let (step, way) = (map.edges[edge].step, &tariff.ways[way]);
            let planned = |purse: Purse| match purse {
                Purse::Resource(id) if let Some(lane) = map.roles.lane(id) => way.cost.0[lane].into(),
                _ => way.other.iter().find(|paid| paid.0 == purse).map_or(0, |paid| paid.1),
            };
            let is_within =
                |cost: &[(Purse, i64)]| cost.iter().all(|&(purse, amount)| amount <= planned(purse));
            let is_as_planned = |cost: &Cost| way.other.iter().all(|paid| cost.contains(paid));
            let cost = if way.cost == Levels::ZERO && way.other.is_empty() {
                referee.allows(&state, step, &[]).then(Cost::new)?
            } else {
                referee.costs_within(&state, step, &is_within).into_iter().max_by_key(is_as_planned)?
            };
            let is_taken = referee.apply(&mut state, step, &cost, referee.content(step));
            is_taken.then(|| Turn { step, cost: cost[..].into() })
        });
        turns.collect::<Option<Play>>().filter(|_| referee.holds(&state, goal))
    }
}
