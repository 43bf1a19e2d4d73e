//! All that a search may have to do once, in the order of a tour of the map, which keeps its plays short.

use std::collections::VecDeque;

use super::walk::Walk;
use super::zones::{ZoneId, Zones};
use crate::play::board::Board;
use crate::play::lists::Lists;
use crate::play::map::{EdgeId, Map, PlaceId};
use crate::play::referee::State;
use crate::world::NodeId;

/// A fact to establish in a zone: by an edge, or by being there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Task {
    pub zone: ZoneId,
    pub fact: usize,
    pub edge: Option<EdgeId>,
}

impl Task {
    /// Whether it is still to do, in a zone that the walk reaches.
    #[inline]
    pub(super) fn is_at_hand(&self, state: &State, out: &Walk) -> bool {
        !state.marks[self.fact] & out.reaches(self.zone)
    }
}

pub(super) fn tasks(board: &Board, zones: &Zones) -> Vec<Task> {
    let (world, map, hazards) = (&board.world, &board.map, &board.hazards);
    let edges = EdgeId::all(map.edges.len()).zip(&map.edges);
    let steps = edges.filter_map(|(id, edge)| Some((edge.from, edge.kind.fact(world)?, Some(id))));
    // A node that it can hurt to visit is entered by a fork instead.
    let nodes = NodeId::all(world.nodes.len())
        .filter(|&node| hazards.is_read(world, node) && !hazards.pinned[world.visited(node)]);
    let visits =
        nodes.flat_map(|node| map.places_of(node).map(move |place| (place, world.visited(node), None)));
    let mut all: Vec<_> = steps.chain(visits).collect();
    let tour = tour(map, map.start.unwrap_or(map.place(world.start, 0)));
    all.sort_by_key(|task| tour[task.0]);
    all.into_iter().map(|(place, fact, edge)| Task { zone: zones.of[place], fact, edge }).collect()
}

/// By place: when a depth-first tour of the shortest ways from `start` gets there.
fn tour(map: &Map, start: PlaceId) -> Vec<usize> {
    let (mut is_seen, mut queue, mut tree) = (vec![false; map.places], VecDeque::from([start]), Vec::new());
    is_seen[start] = true;
    while let Some(place) = queue.pop_front() {
        for next in map.exits.get(place.index()).iter().map(|&id| map.edges[id].to) {
            if !std::mem::replace(&mut is_seen[next], true) {
                tree.push((place.index(), next));
                queue.push_back(next);
            }
        }
    }
    let (children, mut times, mut stack) =
        (Lists::group(map.places, tree), vec![usize::MAX; map.places], vec![start]);
    for time in 0.. {
        let Some(place) = stack.pop() else { break };
        times[place] = time;
        stack.extend(children.get(place.index()));
    }
    times
}
