//! The spots that can depend on a step, where that is only a few.
//!
//! A *pocket* is a part of the map that meets the rest in one node, its hub. If its steps have no effects, and
//! nothing outside reads what they establish, then every trip into it can be cut from a play to anything outside. A
//! step that is also at hand in the hub, such as a warp, counts as outside: the player takes it there instead.

use fixedbitset::FixedBitSet;
use petgraph::algo::dominators::{Dominators, simple_fast};
use petgraph::graph::{NodeIndex, UnGraph};
use rustc_hash::FxHashMap;

use crate::play::{Board, Reads};
use crate::world::{NodeId, Purse, SpotId, Step, StepId, StepKind};

pub(super) struct Pockets<'a> {
    board: &'a Board,
    /// Whether it never hurts to have spent less.
    may_save: bool,
    links: UnGraph<(), ()>,
    hubs: Dominators<NodeIndex>,
    /// By its nodes: a pocket's spots, if trips into it can be cut.
    judged: FxHashMap<FixedBitSet, Option<Vec<SpotId>>>,
}

fn end_of(step: &Step) -> Option<NodeId> {
    if let StepKind::Move { to, .. } = step.kind { Some(to) } else { None }
}

fn vertex(node: NodeId) -> NodeIndex {
    NodeIndex::new(node.index())
}

impl<'a> Pockets<'a> {
    pub fn new(board: &'a Board, may_save: bool) -> Self {
        let (world, mut links) = (&board.world, UnGraph::default());
        world.nodes.iter().for_each(|_| _ = links.add_node(()));
        for step in &world.steps {
            let origins = if step.at.len() == world.nodes.len() { &[world.start][..] } else { &step.at };
            let ends = end_of(step).into_iter().flat_map(|to| origins.iter().map(move |&at| (at, to)));
            links.extend_with_edges(ends.map(|(at, to)| (vertex(at), vertex(to))));
        }
        let hubs = simple_fast(&links, vertex(world.start));
        Self { board, may_save, links, hubs, judged: FxHashMap::default() }
    }

    /// Every other spot, and the goal, can be had without the step if it can be had at all. `None` if that is not
    /// shown.
    pub fn touched_by(&mut self, id: StepId) -> Option<Vec<SpotId>> {
        let (world, hazards) = (&self.board.world, &self.board.hazards);
        let step = &world.steps[id];
        if let StepKind::Collect(spot) = step.kind
            && !hazards.read[world.collected(spot)]
            && !world.spots[spot].fixed.is_some_and(|item| hazards.useful[item])
            && self.is_quiet(step)
        {
            return Some(vec![spot]);
        }
        let ends = end_of(step).into_iter().chain(step.at.first().copied()).map(vertex);
        let hubs_of = |end| self.hubs.strict_dominators(end).into_iter().flatten().map(move |hub| (end, hub));
        let mut pockets: Vec<_> =
            ends.flat_map(hubs_of).map(|(end, hub)| (self.behind(hub, end), hub)).collect();
        pockets.sort_by_key(|(nodes, _)| nodes.count_ones(..));
        pockets.into_iter().find_map(|(nodes, hub)| {
            let hub = NodeId::new(hub.index());
            self.is_inside(step, &nodes, hub).then_some(())?;
            if !self.judged.contains_key(&nodes) {
                self.judged.insert(nodes.clone(), self.judge(&nodes, hub));
            }
            self.judged[&nodes].clone()
        })
    }

    /// The nodes that are linked to `inner` other than through `hub`.
    fn behind(&self, hub: NodeIndex, inner: NodeIndex) -> FixedBitSet {
        let (mut nodes, mut pending) = (FixedBitSet::with_capacity(self.links.node_count()), vec![inner]);
        while let Some(node) = pending.pop() {
            if node != hub && !nodes.put(node.index()) {
                pending.extend(self.links.neighbors(node));
            }
        }
        nodes
    }

    fn is_inside(&self, step: &Step, nodes: &FixedBitSet, hub: NodeId) -> bool {
        let (world, end) = (&self.board.world, end_of(step));
        let is_as_from_hub = |at: NodeId| {
            step.at.binary_search(&hub).is_ok()
                && end.is_none_or(|to| world.entered(at, to).eq(world.entered(hub, to)))
        };
        end.is_some_and(|to| nodes[to.index()])
            || step.at.iter().any(|&at| nodes[at.index()] && !is_as_from_hub(at))
    }

    /// Whether the step changes nothing that a player could miss, apart from the facts that it establishes.
    fn is_quiet(&self, step: &Step) -> bool {
        let world = &self.board.world;
        let enters_quietly = |to| step.at.iter().all(|&at| world.entered(at, to).next().is_none());
        step.effects.is_empty()
            && end_of(step).is_none_or(enters_quietly)
            && (self.may_save || !(world.exprs.spends(step.needs) || world.exprs.spends(step.always)))
    }

    fn judge(&self, nodes: &FixedBitSet, hub: NodeId) -> Option<Vec<SpotId>> {
        let world = &self.board.world;
        let is_in = |node: &NodeId| nodes[node.index()];
        let (inside, outside): (Vec<&Step>, Vec<&Step>) =
            world.steps.iter().partition(|step| self.is_inside(step, nodes, hub));
        let (mut spots, mut facts) = (Vec::new(), world.no_facts());
        facts.extend(nodes.ones().map(|node| world.visited(NodeId::new(node))));
        for step in inside {
            let leads_in = end_of(step).as_ref().is_some_and(is_in);
            if !self.is_quiet(step) || !step.at.iter().all(|at| is_in(at) || (leads_in && *at == hub)) {
                return None;
            }
            match step.kind {
                StepKind::Collect(spot) => {
                    let fixed = world.spots[spot].fixed;
                    if fixed.is_some_and(|item| !world.items[item].effects.is_empty()) {
                        return None;
                    }
                    spots.push(spot);
                    facts.insert(world.collected(spot));
                    facts.extend(fixed.into_iter().flat_map(|item| world.gains(item)));
                }
                StepKind::Move { lock, .. } => facts.extend(lock.map(|lock| world.opened(lock))),
                StepKind::Action(_) => {}
            }
        }
        let conditions = outside.iter().flat_map(|step| [step.guard, step.needs, step.always]);
        let reads = Reads::of(&world.exprs, conditions.chain([world.goal]).chain(world.amounts()));
        let spent = reads.purses.iter().filter_map(|purse| match *purse {
            Purse::Consumable(item) => Some(world.gained(item)),
            Purse::Resource(_) => None,
        });
        let passed = outside.iter().filter_map(|step| match step.kind {
            StepKind::Move { lock, .. } => lock.map(|lock| world.opened(lock)),
            _ => None,
        });
        let mut used = reads.leaves.iter().filter_map(|&leaf| world.fact(leaf)).chain(spent).chain(passed);
        (!used.any(|fact| facts[fact])).then_some(spots)
    }
}
