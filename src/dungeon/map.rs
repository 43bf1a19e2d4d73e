//! The graph that a grammar rewrites, and what a walk over it shows.

use std::collections::VecDeque;

use indexmap::IndexSet;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use super::Budget;

/// A set of keys, by number.
pub type Keys = u128;

/// The positions of two kinds of room among those of any grammar.
pub const START: usize = 0;
pub const GOAL: usize = 1;

#[derive(Clone, Copy, Default)]
pub struct Room {
    pub kind: usize,
    pub keys: Keys,
    pub potions: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WayKind {
    Path,
    /// Plays as a path does, but rules can tell the two apart.
    Passage,
    Drop,
    /// One way, and only to a room that the player has been in.
    Shortcut,
    Fight,
    Riddle,
}

impl WayKind {
    pub const NAMED: [(&str, Self); 6] = [
        ("path", Self::Path),
        ("passage", Self::Passage),
        ("drop", Self::Drop),
        ("shortcut", Self::Shortcut),
        ("fight", Self::Fight),
        ("riddle", Self::Riddle),
    ];

    fn is_two_way(self) -> bool {
        !matches!(self, Self::Drop | Self::Shortcut)
    }

    /// The arrow of its `link`.
    pub fn arrow(self) -> &'static str {
        if self.is_two_way() { "<->" } else { "->" }
    }

    pub fn is_minigame(self) -> bool {
        matches!(self, Self::Fight | Self::Riddle)
    }
}

#[derive(Clone, Copy)]
pub struct Way {
    pub kind: WayKind,
    /// The key of its door.
    pub lock: Option<usize>,
}

/// Two rooms have one way between them at most. Each key lies in one room, and opens one way.
#[derive(Clone)]
pub struct Map {
    pub graph: DiGraph<Room, Way>,
    pub keys: usize,
}

/// A map in which every room can be reached, if fights are won.
pub struct Survey {
    /// By room: the keys that it cannot be reached without.
    pub needs: Vec<Keys>,
    /// By room: a number that it shares with the rooms that need the same keys.
    pub zones: Vec<usize>,
    /// By room: the fewest moves from the start.
    pub distances: Vec<usize>,
    /// How much of a budget the map takes.
    pub spent: Budget,
}

pub fn keys_in(mut keys: Keys) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let key = (keys != 0).then(|| keys.trailing_zeros() as usize)?;
        keys &= keys - 1;
        Some(key)
    })
}

impl Map {
    /// The start alone.
    pub fn new() -> Self {
        let mut graph = DiGraph::new();
        graph.add_node(Room { kind: START, ..Room::default() });
        Self { graph, keys: 0 }
    }

    pub fn start(&self) -> NodeIndex {
        NodeIndex::new(0)
    }

    pub fn goals(&self) -> impl Iterator<Item = NodeIndex> {
        self.graph.node_indices().filter(|&room| self.graph[room].kind == GOAL)
    }

    /// The moves out of a room, but for shortcuts, which lead nowhere new.
    fn exits(&self, room: NodeIndex) -> impl Iterator<Item = (NodeIndex, Way)> {
        let on =
            self.graph.edges_directed(room, Outgoing).filter(|way| way.weight().kind != WayKind::Shortcut);
        let back = self.graph.edges_directed(room, Incoming).filter(|way| way.weight().kind.is_two_way());
        on.map(|way| (way.target(), *way.weight())).chain(back.map(|way| (way.source(), *way.weight())))
    }

    /// By room: the fewest moves from the start, along the ways that pass the test.
    pub fn distances(&self, is_open: impl Fn(Way) -> bool) -> Vec<Option<usize>> {
        let mut distances = vec![None; self.graph.node_count()];
        let mut queue = VecDeque::from([(self.start(), 0)]);
        distances[self.start().index()] = Some(0);
        while let Some((room, distance)) = queue.pop_front() {
            for (next, way) in self.exits(room) {
                if distances[next.index()].is_none() && is_open(way) {
                    distances[next.index()] = Some(distance + 1);
                    queue.push_back((next, distance + 1));
                }
            }
        }
        distances
    }

    /// A room needs what all ways into it have in common. A door needs its key, and what the key's room needs.
    fn needs(&self) -> Option<Vec<Keys>> {
        let mut doors = vec![[self.start(); 2]; self.keys];
        for way in self.graph.raw_edges() {
            if let Some(key) = way.weight.lock {
                doors[key] = [way.source(), way.target()];
            }
        }
        let (mut needs, mut tolls) = (vec![None; self.graph.node_count()], vec![None; self.keys]);
        let mut queue = VecDeque::from([self.start()]);
        needs[self.start().index()] = Some(0);
        while let Some(room) = queue.pop_front() {
            let Some(here) = needs[room.index()] else { continue };
            for key in keys_in(self.graph[room].keys) {
                let toll: Keys = here | 1 << key;
                if tolls[key].replace(toll) != Some(toll) {
                    queue.extend(doors[key]);
                }
            }
            for (next, way) in self.exits(room) {
                let Some(toll) = way.lock.map_or(Some(0), |key| tolls[key]) else { continue };
                let common = needs[next.index()].unwrap_or(Keys::MAX) & (here | toll);
                if needs[next.index()].replace(common) != Some(common) {
                    queue.push_back(next);
                }
            }
        }
        needs.into_iter().collect()
    }

    /// There is none if a room is cut off.
    pub fn survey(&self) -> Option<Survey> {
        let needs = self.needs()?;
        let distances = self.distances(|_| true).into_iter().collect::<Option<Vec<_>>>()?;
        let spent = Budget {
            rooms: self.graph.node_count(),
            keys: self.keys,
            depth: needs.iter().map(|keys| keys.count_ones() as usize).max()?,
            critical_path: self.goals().next().map_or(0, |goal| distances[goal.index()] - 1),
            minigames: self.graph.edge_weights().filter(|way| way.kind.is_minigame()).count(),
        };
        let mut distinct = IndexSet::with_hasher(FxBuildHasher);
        let zones = needs.iter().map(|&keys| distinct.insert_full(keys).0).collect();
        Some(Survey { needs, zones, distances, spent })
    }
}
