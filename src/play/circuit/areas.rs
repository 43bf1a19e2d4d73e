//! The places that can share a gate, and the edges that need none.
//!
//! A place *dominates* another if every way there from the start leads through it. An *area* is a place, its *head*,
//! with those that it dominates and leads to for free: a player can get to all of them or to none. Only an edge into
//! a head, from a place that it does not dominate, can get the player anywhere new.

use std::ops::Range;

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Bfs, Walker};

use crate::play::lists::Lists;
use crate::play::map::{Edge, EdgeId, EdgeKind, Map, PlaceId};
use crate::world::ExprId;

#[derive(Debug)]
pub(super) struct Areas {
    /// By place.
    pub heads: Vec<PlaceId>,
    /// By place that is no head: the last edge of a shortest free way from its head.
    pub inward: Vec<Option<EdgeId>>,
    /// By edge: whether it can be what first gets the player to its end.
    pub leads_on: Vec<bool>,
    /// By place: where a player who is put there must also be taken to be, to make up for the other edges.
    pub implied: Lists<PlaceId>,
}

impl Areas {
    /// Each place by itself, with every edge between two.
    pub fn apart(map: &Map) -> Self {
        Self {
            heads: PlaceId::all(map.places).collect(),
            inward: vec![None; map.places],
            leads_on: map.edges.iter().map(|edge| edge.to != edge.from).collect(),
            implied: Lists::group(map.places, []),
        }
    }

    /// For a map in which only repeatable edges lead anywhere.
    pub fn merged(map: &Map, start: PlaceId) -> Self {
        let dominance = Dominance::new(map, start);
        let exits = |place: PlaceId| map.exits.get(place.index()).iter().map(|&id| (id, &map.edges[id]));
        let Self { mut heads, mut inward, .. } = Self::apart(map);
        let mut area = Vec::new();
        for &head in &dominance.order {
            area.extend(inward[head].is_none().then_some(head));
            let mut next = 0;
            while let Some(&place) = area.get(next) {
                next += 1;
                for (id, &Edge { to, needs, .. }) in exits(place) {
                    if needs == ExprId::TRUE && heads[to] != head && dominance.holds(head, to) {
                        (heads[to], inward[to]) = (head, Some(id));
                        area.push(to);
                    }
                }
            }
            area.clear();
        }
        let leads_on = map.edges.iter().map(|&Edge { from, to, kind, .. }| {
            kind == EdgeKind::Repeat
                && heads[to] == to
                && dominance.holds(start, from)
                && !dominance.holds(to, from)
        });
        let implied = PlaceId::all(map.places).flat_map(|place| {
            let is_cut_off = !dominance.holds(start, place);
            let onward = exits(place).take_while(move |_| is_cut_off).map(|(_, edge)| edge.to);
            onward.chain(dominance.parents[place]).map(move |implied| (place.index(), implied))
        });
        Self { leads_on: leads_on.collect(), implied: Lists::group(map.places, implied), heads, inward }
    }
}

/// The dominator tree of the places that some way leads to.
struct Dominance {
    /// Each comes after its parent.
    order: Vec<PlaceId>,
    parents: Vec<Option<PlaceId>>,
    /// By place: the numbers of its subtree in preorder.
    spans: Vec<Range<usize>>,
}

impl Dominance {
    fn new(map: &Map, start: PlaceId) -> Self {
        let mut graph = DiGraph::<(), ()>::with_capacity(map.places, map.edges.len());
        (0..map.places).for_each(|_| _ = graph.add_node(()));
        let vertex = |place: PlaceId| NodeIndex::new(place.index());
        let place = |vertex: NodeIndex| PlaceId::new(vertex.index());
        for edge in map.edges.iter().filter(|edge| edge.kind == EdgeKind::Repeat) {
            graph.add_edge(vertex(edge.from), vertex(edge.to), ());
        }
        let tree = simple_fast(&graph, vertex(start));
        let parents: Vec<_> =
            graph.node_indices().map(|at| tree.immediate_dominator(at).map(place)).collect();
        let order: Vec<_> = Bfs::new(&graph, vertex(start)).iter(&graph).map(place).collect();

        let mut sizes = vec![1; map.places];
        for &place in order.iter().rev() {
            parents[place].into_iter().for_each(|parent| sizes[parent] += sizes[place]);
        }
        // A span grows to its full size as the children take their parts of it.
        let mut spans = vec![usize::MAX..usize::MAX; map.places];
        for &place in &order {
            let first = parents[place].map_or(0, |parent| spans[parent].end);
            parents[place].into_iter().for_each(|parent| spans[parent].end += sizes[place]);
            spans[place] = first..first + 1;
        }
        Self { order, parents, spans }
    }

    fn holds(&self, above: PlaceId, below: PlaceId) -> bool {
        self.spans[above].contains(&self.spans[below].start)
    }
}
