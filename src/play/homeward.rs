//! A proof that the player can always get back to the start, in a world where more is never worse.
//!
//! Some places have a way home that needs nothing. For each edge into any other place there must be a way
//! back to the edge's source, or to such a place, that needs only what taking the edge showed the player to
//! have. By induction on the play, home is then always in reach.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::lists::Lists;
use super::map::{EdgeId, Map, PlaceId};
use crate::world::{Expr, ExprId, Exprs};

/// How many places the look for one way back may visit.
const DETOUR_LIMIT: usize = 256;

#[derive(Debug)]
pub(crate) struct Homeward {
    pub start: PlaceId,
    /// By place: the first edge of a way home that needs nothing.
    pub free: Vec<Option<EdgeId>>,
    /// For each edge into a place with no free way home.
    pub back: FxHashMap<EdgeId, SmallVec<[EdgeId; 2]>>,
}

impl Homeward {
    pub fn prove(map: &Map) -> Option<Self> {
        let start = map.start?;
        let mut proof = Self { start, free: vec![None; map.places], back: FxHashMap::default() };
        let mut queue = vec![start];
        let mut next = 0;
        while let Some(&place) = queue.get(next) {
            next += 1;
            for &id in map.entrances.get(place.index()) {
                let edge = &map.edges[id];
                if edge.needs == ExprId::TRUE && !proof.is_free(edge.from) {
                    proof.free[edge.from] = Some(id);
                    queue.push(edge.from);
                }
            }
        }

        // By place: its exits, in the order of their ends. A shuffle gives a place one to each of its own.
        let arrivals = (0..map.places).flat_map(|place| map.entrances.get(place));
        let exits = Lists::group(map.places, arrivals.map(|&id| (map.edges[id].from.index(), id)));
        let mut seen = vec![false; map.places];
        let mut stack = vec![start];
        while let Some(place) = stack.pop() {
            let mut held_here = None;
            for &id in map.exits.get(place.index()) {
                let edge = &map.edges[id];
                if !proof.is_free(edge.to) {
                    let mut known = held_here.get_or_insert_with(|| held_at(map, start, place)).clone();
                    add_conjuncts(&map.exprs, edge.needs, &mut known);
                    let exits = exits.get(edge.to.index());
                    let reverse = exits[exits.partition_point(|&back| map.edges[back].to < place)..].iter();
                    let mut reverse = reverse.take_while(|&&back| map.edges[back].to == place);
                    let way = match reverse.find(|&&back| follows(&map.exprs, map.edges[back].needs, &known))
                    {
                        Some(&back) if edge.to != place => smallvec![back],
                        _ => proof.way_back(map, edge.to, place, &known)?.into(),
                    };
                    proof.back.insert(id, way);
                }
                if !std::mem::replace(&mut seen[edge.to], true) {
                    stack.push(edge.to);
                }
            }
        }
        Some(proof)
    }

    pub fn is_free(&self, place: PlaceId) -> bool {
        place == self.start || self.free[place].is_some()
    }

    fn way_back(&self, map: &Map, from: PlaceId, to: PlaceId, known: &[ExprId]) -> Option<Vec<EdgeId>> {
        let mut ways = vec![(from, Vec::new())];
        for next in 0..DETOUR_LIMIT {
            let (place, way) = ways.get(next)?.clone();
            if place == to || self.is_free(place) {
                return Some(way);
            }
            for &id in map.exits.get(place.index()) {
                let edge = &map.edges[id];
                if follows(&map.exprs, edge.needs, known) && ways.iter().all(|(seen, _)| *seen != edge.to) {
                    ways.push((edge.to, [&way[..], &[id]].concat()));
                }
            }
        }
        None
    }
}

/// What every way into the place needs.
fn held_at(map: &Map, start: PlaceId, place: PlaceId) -> Vec<ExprId> {
    let entrances = if place == start { &[] } else { map.entrances.get(place.index()) };
    let conjuncts = entrances.iter().map(|&id| {
        let mut conjuncts = Vec::new();
        add_conjuncts(&map.exprs, map.edges[id].needs, &mut conjuncts);
        conjuncts
    });
    conjuncts
        .reduce(|common, more| common.into_iter().filter(|id| more.contains(id)).collect())
        .unwrap_or_default()
}

fn add_conjuncts(exprs: &Exprs, expr: ExprId, conjuncts: &mut Vec<ExprId>) {
    match &exprs[expr] {
        Expr::All(operands) => operands.iter().for_each(|&operand| add_conjuncts(exprs, operand, conjuncts)),
        _ => conjuncts.push(expr),
    }
}

fn follows(exprs: &Exprs, expr: ExprId, known: &[ExprId]) -> bool {
    expr == ExprId::TRUE
        || known.contains(&expr)
        || match &exprs[expr] {
            Expr::All(operands) => operands.iter().all(|&operand| follows(exprs, operand, known)),
            Expr::Any(operands) => operands.iter().any(|&operand| follows(exprs, operand, known)),
            _ => false,
        }
}
