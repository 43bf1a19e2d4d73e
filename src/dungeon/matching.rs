//! Looks for a place where a rule can be used, trying the rooms in a random order.

use petgraph::graph::NodeIndex;
use rado::kit::Dice;

use super::formula::Scene;
use super::grammar::Grammar;
use super::map::{GOAL, Keys, keys_in};
use super::rule::{Rule, Site};
use super::shape::ShapeWay;

/// One look for a site of one rule.
pub struct Search<'a> {
    pub grammar: &'a Grammar,
    pub rule: &'a Rule,
    pub scene: Scene<'a>,
    pub dice: &'a mut Dice,
    /// How many more rooms it may look at. It finds nothing once that is zero.
    pub fuel: usize,
}

impl Search<'_> {
    /// What `accept` makes of the first site that it takes, among those that begin with `rooms`.
    pub fn find<T>(&mut self, rooms: &mut Vec<NodeIndex>, accept: &impl Fn(&Site) -> Option<T>) -> Option<T> {
        let mut due = self.rule.when.iter().filter(|condition| condition.rooms_read == rooms.len());
        if !due.all(|condition| condition.holds(&self.scene, rooms)) {
            return None;
        }
        if rooms.len() == self.rule.from.rooms.len() {
            let keys = self.keys(rooms)?;
            self.fuel = self.fuel.saturating_sub(self.scene.survey.spent.rooms);
            return accept(&Site { keys, rooms });
        }
        let mut candidates = self.candidates(rooms);
        while let Some(room) = self.dice.draw(&mut candidates) {
            self.fuel = self.fuel.checked_sub(1)?;
            rooms.push(room);
            let found = if self.last_fits(rooms) { self.find(rooms, accept) } else { None };
            rooms.pop();
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// The ways of `from` between the room at this position and earlier ones.
    fn ways_back(&self, position: usize) -> impl Iterator<Item = &ShapeWay> {
        self.rule.from.ways.iter().filter(move |way| way.ends[0].max(way.ends[1]) == position)
    }

    fn candidates(&self, rooms: &[NodeIndex]) -> Vec<NodeIndex> {
        let graph = &self.scene.map.graph;
        match self.ways_back(rooms.len()).next() {
            Some(way) => graph.neighbors_undirected(rooms[way.ends[0].min(way.ends[1])]).collect(),
            None => graph.node_indices().collect(),
        }
    }

    fn last_fits(&self, rooms: &[NodeIndex]) -> bool {
        let (graph, position) = (&self.scene.map.graph, rooms.len() - 1);
        let (room, wanted) = (graph[rooms[position]], &self.rule.from.rooms[position]);
        let is_kind = |kind: &String| self.grammar.rooms.get_index_of(kind) == Some(room.kind);
        (if wanted.kinds.is_empty() { room.kind != GOAL } else { wanted.kinds.iter().any(is_kind) })
            && room.potions >= wanted.potions
            && room.keys.count_ones() as usize >= wanted.keys.len()
            && !rooms[..position].contains(&rooms[position])
            && self.ways_back(position).all(|wanted| {
                let way = graph.find_edge(rooms[wanted.ends[0]], rooms[wanted.ends[1]]).map(|way| graph[way]);
                way.is_some_and(|way| way.kind == wanted.kind && way.lock.is_some() == wanted.lock.is_some())
            })
    }

    /// The keys of a site. A door settles its own, and the others are drawn from their rooms.
    fn keys(&mut self, rooms: &[NodeIndex]) -> Option<Vec<usize>> {
        let (graph, from) = (&self.scene.map.graph, &self.rule.from);
        let mut keys = vec![None; self.rule.matched_keys];
        for way in &from.ways {
            if let Some(key) = way.lock {
                keys[key] = graph[graph.find_edge(rooms[way.ends[0]], rooms[way.ends[1]])?].lock;
            }
        }
        for (wanted, &room) in from.rooms.values().zip(rooms) {
            let held: Keys = graph[room].keys;
            for &key in &wanted.keys {
                if keys[key].is_none() {
                    let free: Vec<_> = keys_in(held).filter(|&key| !keys.contains(&Some(key))).collect();
                    keys[key] = self.dice.pick(&free);
                }
                keys[key].filter(|&key| held >> key & 1 == 1)?;
            }
        }
        keys.into_iter().collect()
    }
}
