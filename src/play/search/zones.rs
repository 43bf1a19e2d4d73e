//! The map as walks see it.
//!
//! A *zone* is places of one mode between which the player can go both ways for free, so a walk need not tell them
//! apart. A *link* is an edge that a walk may take, between zones or to refill within one. The steps inside a zone are
//! filled in only when a play is written out.

use std::collections::VecDeque;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::index::RuleId;
use crate::ids::ids;
use crate::play::board::Board;
use crate::play::levels::Levels;
use crate::play::lists::Lists;
use crate::play::map::{Edge, EdgeId, EdgeKind, Map, PlaceId};
use crate::world::{ExprId, NodeId};

ids! {
    pub(crate) ZoneId;
}

#[derive(Debug)]
pub(crate) struct Zones {
    /// By place.
    pub of: Vec<ZoneId>,
    /// By zone: the place where its ways meet.
    pub hubs: Vec<PlaceId>,
    /// By place: a shortest way to its hub, and one from there.
    inward: Vec<Spoke>,
    outward: Vec<Spoke>,
}

#[derive(Clone, Copy, Debug)]
struct Spoke {
    steps: u32,
    /// The one that is furthest from the hub, if there are any steps.
    edge: EdgeId,
}

impl Zones {
    pub fn new(board: &Board) -> Self {
        let map = &board.map;
        // A node whose visit is read is a zone by itself, so that to be in the zone is to have been there.
        let is_free = |edge: &Edge| {
            (edge.kind, edge.needs, edge.intricate) == (EdgeKind::Repeat, ExprId::TRUE, false)
                && map.mode(edge.from) == map.mode(edge.to)
                && !board.hazards.is_read(&board.world, map.node(edge.to))
        };
        let mut graph = DiGraph::<(), ()>::with_capacity(map.places, map.edges.len());
        let vertices: Vec<_> = (0..map.places).map(|_| graph.add_node(())).collect();
        for edge in map.edges.iter().filter(|edge| is_free(edge)) {
            graph.add_edge(vertices[edge.from], vertices[edge.to], ());
        }
        let (mut of, mut hubs) = (vec![ZoneId::new(0); map.places], Vec::new());
        for members in kosaraju_scc(&graph) {
            let places = members.iter().map(|vertex| PlaceId::new(vertex.index()));
            places.clone().for_each(|place| of[place] = ZoneId::new(hubs.len()));
            hubs.extend(places.max_by_key(|place| map.exits.get(place.index()).len()));
        }
        let tree = |edges: &Lists<EdgeId>, far: fn(&Edge) -> PlaceId| {
            let mut tree = vec![Spoke { steps: 0, edge: EdgeId::new(0) }; map.places];
            let mut queue = VecDeque::from(hubs.clone());
            while let Some(place) = queue.pop_front() {
                for &id in edges.get(place.index()).iter().filter(|&&id| is_free(&map.edges[id])) {
                    let next = far(&map.edges[id]);
                    if of[next] == of[place] && next != hubs[of[place]] && tree[next].steps == 0 {
                        tree[next] = Spoke { steps: tree[place].steps + 1, edge: id };
                        queue.push_back(next);
                    }
                }
            }
            tree
        };
        let (inward, outward) = (tree(&map.entrances, |edge| edge.from), tree(&map.exits, |edge| edge.to));
        Self { of, hubs, inward, outward }
    }

    /// Takes the edges of a way within one zone: toward the hub, until that meets the way from there. The player is at
    /// `node` in the mode of `to`, which may be better than the edge that brought them there assumed.
    pub fn cross(
        &self,
        map: &Map,
        node: NodeId,
        mut to: PlaceId,
        mut take: impl FnMut(EdgeId),
    ) -> Option<()> {
        let mut from = Some(map.place(node, map.mode(to))).filter(|&from| self.of[from] == self.of[to])?;
        let mut last = SmallVec::<[EdgeId; 16]>::new();
        while from != to {
            if self.outward[to].steps > self.outward[from].steps {
                last.push(self.outward[to].edge);
                to = map.edges[self.outward[to].edge].from;
            } else {
                take(self.inward[from].edge);
                from = map.edges[self.inward[from].edge].to;
            }
        }
        last.into_iter().rev().for_each(take);
        Some(())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub from: ZoneId,
    pub to: ZoneId,
    pub edge: EdgeId,
    pub rule: RuleId,
    /// Whether its rule is all there is to it: it refills nothing, and leads to no node that it can hurt to visit.
    pub is_plain: bool,
}

#[derive(Debug)]
pub(crate) struct Links {
    /// By zone: the repeatable ones that leave it, and those that end in it.
    pub exits: Lists<Link>,
    pub entrances: Lists<Link>,
    /// By zone: those that collect a spot, which a hopeful walk may take for what it refills.
    pub spots: Lists<Link>,
    /// By rule.
    pub of_rule: Lists<Link>,
    /// Those that are not plain.
    pub special: Vec<Link>,
}

impl Links {
    /// `rules` is by edge. A spot gets links only if it `may_refill`.
    pub fn new(board: &Board, zones: &Zones, rules: &[RuleId], may_refill: impl Fn(&Edge) -> bool) -> Self {
        let (world, map) = (&board.world, &board.map);
        let (mut moves, mut spots, mut known) = (Vec::new(), Vec::new(), FxHashSet::default());
        for (id, edge) in EdgeId::all(map.edges.len()).zip(&map.edges) {
            let (from, to) = (zones.of[edge.from], zones.of[edge.to]);
            let link = Link { from, to, edge: id, rule: rules[id], is_plain: false };
            let refills = edge.refill != Levels::ZERO;
            match edge.kind {
                EdgeKind::Collect(_) if may_refill(edge) => spots.push(link),
                EdgeKind::Repeat
                    if !edge.intricate
                        && (from != to || refills)
                        && known.insert((from, to, link.rule, edge.refill)) =>
                {
                    let is_watched = board.hazards.pinned.contains(world.visited(map.node(edge.to)));
                    moves.push(Link { is_plain: !refills && !is_watched, ..link });
                }
                _ => {}
            }
        }
        let by_zone = |links: &[Link], zone: fn(&Link) -> ZoneId| {
            Lists::group(zones.hubs.len(), links.iter().map(|link| (zone(link).index(), *link)))
        };
        let all = moves.iter().chain(&spots).copied();
        let rule_count = rules.iter().max().map_or(0, |last| last.index() + 1);
        Self {
            exits: by_zone(&moves, |link| link.from),
            entrances: by_zone(&moves, |link| link.to),
            spots: by_zone(&spots, |link| link.from),
            of_rule: Lists::group(rule_count, all.clone().map(|link| (link.rule.index(), link))),
            special: all.filter(|link| !link.is_plain).collect(),
        }
    }
}
