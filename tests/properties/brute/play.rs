//! The states of a game, and the steps between them.

use std::iter::successors;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::evaluate::{Cost, both};
use super::{Brute, Skip, Tried};
use crate::model::{
    Domain, Effect, Expr, Logic, MOST_ITEMS, MOST_RESOURCES, MOST_VARIABLES, Op, Pairing, Placement,
    Progress, StepKind, TOP,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    pub node: usize,
    /// A bit for each step: the spots collected and the locks opened.
    done: u64,
    /// A bit for each node that the player has been to and some `visited` asks about.
    pub visited: u32,
    /// Gained less spent.
    pub held: [i8; MOST_ITEMS],
    pub variables: [i16; MOST_VARIABLES],
    pub levels: [i16; MOST_RESOURCES],
}

impl State {
    pub fn has_done(&self, step: usize) -> bool {
        self.done >> step & 1 == 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Origin {
    Step(usize),
    /// Between these two ends, one way or the other.
    Shuffle {
        shuffle: usize,
        ends: [usize; 2],
    },
}

/// Something that the player can try at a node.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    origin: Origin,
    pub to: Option<usize>,
}

impl Move {
    pub fn step(&self) -> Option<usize> {
        match self.origin {
            Origin::Step(step) => Some(step),
            Origin::Shuffle { .. } => None,
        }
    }
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub step: Option<usize>,
    pub spent: [i8; MOST_ITEMS],
}

#[derive(Default)]
pub struct Graph {
    pub states: Vec<State>,
    pub edges: Vec<Edge>,
    /// Whether the search stopped at a state that it was looking for.
    pub found: bool,
}

impl Graph {
    /// By state: whether some path leads from it to one that is `wanted`.
    pub fn leads_to(&self, wanted: impl Fn(&State) -> bool) -> Vec<bool> {
        let (mut leads, mut is_growing): (Vec<bool>, _) = (self.states.iter().map(wanted).collect(), true);
        while std::mem::take(&mut is_growing) {
            for edge in self.edges.iter().rev() {
                is_growing |= leads[edge.to] && !std::mem::replace(&mut leads[edge.from], true);
            }
        }
        leads
    }
}

/// A logic with its randoms and shuffles decided. Locations that the placement does not name are empty.
pub struct Game<'a> {
    pub(super) brute: &'a Brute<'a>,
    pub logic: &'a Logic,
    pub(super) placement: &'a Placement,
    /// By place.
    moves: Vec<Vec<Move>>,
}

impl Logic {
    /// The place and those that it inherits from, innermost first.
    fn lineage(&self, place: usize) -> impl Iterator<Item = usize> {
        successors(Some(place), |&place| self.places[place].parent.filter(|_| !self.places[place].detached))
    }

    /// The nodes where something written in `scope` is at hand.
    fn at_hand(&self, scope: usize) -> Vec<usize> {
        let inside: Vec<_> = self.nodes().into_iter().filter(|&node| self.is_within(node, scope)).collect();
        match self.places[scope].parent {
            _ if !inside.is_empty() => inside,
            Some(parent) => self.at_hand(parent),
            None => vec![TOP],
        }
    }

    /// Calls `gain` with everything that some copies of an item count as.
    fn counts_as(&self, item: usize, copies: i64, gain: &mut impl FnMut(usize, i64)) {
        gain(item, copies);
        for &(other, each) in &self.items[item].gives {
            self.counts_as(other, copies * each, gain);
        }
    }
}

/// What all games of one logic have in common.
pub(super) struct Board {
    /// The most that the logic can give of each item.
    pub most: [i64; MOST_ITEMS],
    watched_nodes: u32,
    /// By place, without those of shuffles.
    moves: Vec<Vec<Move>>,
}

impl Board {
    pub fn new(logic: &Logic) -> Self {
        let mut most = [0; MOST_ITEMS];
        for (id, item) in logic.items.iter() {
            logic.counts_as(id, item.copies + item.starting, &mut |item, copies| most[item] += copies);
        }
        let mut moves = vec![Vec::new(); logic.places.ids().last().map_or(0, |last| last + 1)];
        for (id, step) in logic.steps.iter() {
            let mut add = |from: usize, to| moves[from].push(Move { origin: Origin::Step(id), to });
            match step.kind {
                StepKind::Link(ends) | StepKind::Lock { ends, .. } => {
                    add(ends.from, Some(ends.to));
                    if ends.two_way {
                        add(ends.to, Some(ends.from));
                    }
                }
                StepKind::Warp { to } => {
                    logic.at_hand(step.scope).into_iter().for_each(|at| add(at, Some(to)))
                }
                _ => logic.at_hand(step.scope).into_iter().for_each(|at| add(at, None)),
            }
        }
        let watched_nodes =
            logic.clone().expressions_mut().into_iter().fold(0, |all, expr| all | watched(expr));
        Self { most, watched_nodes, moves }
    }
}

fn watched(expr: &Expr) -> u32 {
    match expr.op {
        Op::Visited(node) => 1 << node,
        _ => expr.args.iter().fold(0, |all, arg| all | watched(arg)),
    }
}

impl<'a> Game<'a> {
    pub fn new(brute: &'a Brute<'a>, placement: &'a Placement) -> Self {
        let (logic, board) = (brute.logic, &brute.board);
        let mut moves = board.moves.clone();
        for (&(id, end), &other) in &placement.joins {
            let shuffle = &logic.shuffles[id];
            let origin = Origin::Shuffle { shuffle: id, ends: [end, other] };
            for (&from, &to) in shuffle.ends[end].nodes.iter().zip(&shuffle.ends[other].nodes) {
                moves[from].push(Move { origin, to: Some(to) });
                // A free pairing lists the way back as a join of its own.
                if shuffle.pairing == Pairing::TwoWay {
                    moves[to].push(Move { origin, to: Some(from) });
                }
            }
        }
        Self { brute, logic, placement, moves }
    }

    pub fn content(&self, step: usize) -> Option<usize> {
        self.logic.steps[step].fixed_item().or_else(|| *self.placement.items.get(&step)?)
    }

    pub fn moves_at(&self, node: usize) -> &[Move] {
        &self.moves[node]
    }

    pub fn is_won(&self, state: &State) -> bool {
        self.holds(&self.logic.goal, state)
    }

    pub fn first_state(&self, progress: &Progress) -> Tried<State> {
        let logic = self.logic;
        let node = progress.at.unwrap_or(logic.start);
        let mut state = State {
            node,
            done: progress.done.iter().fold(0, |all, step| all | 1 << step),
            visited: (1 << logic.start | 1 << node) & self.brute.board.watched_nodes,
            ..State::default()
        };
        let starting = |id: usize| logic.items[id].starting + progress.have.get(&id).unwrap_or(&0);
        for (id, _) in logic.items.iter() {
            self.gain(id, starting(id), &mut state);
        }
        for (id, variable) in logic.variables.iter() {
            self.set(id, &variable.initial, &mut state).ok_or(Skip::Undefined)?;
        }
        for (id, resource) in logic.resources.iter() {
            state.levels[id] =
                self.value(resource.initial.as_ref().unwrap_or(&resource.capacity), &state) as i16;
        }
        self.cap_levels(&mut state);
        for (id, item) in logic.items.iter() {
            for _ in 0..starting(id) {
                let sets = item.effects.iter().filter(|effect| matches!(effect, Effect::Set(..)));
                self.run(sets, &mut state).ok_or(Skip::Undefined)?;
            }
        }
        self.enter(None, node, &mut state).ok_or(Skip::Undefined)?;
        self.cap_levels(&mut state);
        Ok(state)
    }

    fn gain(&self, item: usize, copies: i64, state: &mut State) {
        self.logic.counts_as(item, copies, &mut |item, copies| state.held[item] += copies as i8);
    }

    fn set(&self, variable: usize, value: &Expr, state: &mut State) -> Option<()> {
        let domain = &self.logic.variables[variable].domain;
        let value =
            if *domain == Domain::Bool { self.holds(value, state).into() } else { self.value(value, state) };
        let (low, high) = domain.bounds();
        (low..=high).contains(&value).then(|| state.variables[variable] = value as i16)
    }

    fn run<'e>(&self, effects: impl IntoIterator<Item = &'e Effect>, state: &mut State) -> Option<()> {
        for effect in effects {
            match effect {
                Effect::Set(variable, value) => self.set(*variable, value, state)?,
                Effect::Refill(id, by) => {
                    let capacity = self.value(&self.logic.resources[*id].capacity, state);
                    let raised = by.as_ref().map(|by| i64::from(state.levels[*id]) + self.value(by, state));
                    state.levels[*id] = raised.unwrap_or(capacity).min(capacity) as i16;
                }
            }
        }
        Some(())
    }

    fn enter(&self, from: Option<usize>, to: usize, state: &mut State) -> Option<()> {
        let logic = self.logic;
        state.node = to;
        state.visited |= 1 << to & self.brute.board.watched_nodes;
        let was_in = |place| from.is_some_and(|from| logic.lineage(from).any(|around| around == place));
        let entered: SmallVec<[usize; 4]> = logic.lineage(to).filter(|&place| !was_in(place)).collect();
        entered.into_iter().rev().try_for_each(|place| self.run(&logic.places[place].on_enter, state))
    }

    fn cap_levels(&self, state: &mut State) {
        for (id, resource) in self.logic.resources.iter() {
            state.levels[id] = state.levels[id].min(self.value(&resource.capacity, state) as i16);
        }
    }

    fn admits(&self, place: usize, state: &State) -> bool {
        self.logic.lineage(place).all(|around| self.holds(&self.logic.places[around].needs, state))
    }

    pub fn sees(&self, location: usize, state: &State) -> bool {
        self.moves[state.node].iter().filter_map(Move::step).map(|id| &self.logic.steps[id]).any(|step| {
            matches!(step.kind, StepKind::View { location: seen } if seen == location)
                && self.admits(step.scope, state)
                && self.holds(&step.needs, state)
        })
    }

    fn pay(&self, cost: &Cost, before: &State) -> Option<State> {
        let mut state = *before;
        if *cost == Cost::default() {
            return Some(state);
        }
        for (held, spent) in state.held.iter_mut().zip(cost.items) {
            *held = Some(*held - spent).filter(|left| *left >= 0)?;
        }
        for (id, resource) in self.logic.resources.iter().filter(|&(id, _)| cost.levels[id] > 0) {
            let floor = self.value(&resource.floor, before) as i16;
            state.levels[id] = Some(state.levels[id] - cost.levels[id]).filter(|left| *left >= floor)?;
        }
        Some(state)
    }

    /// Where a move can lead, for each way to pay for it.
    pub fn outcomes(&self, attempt: &Move, before: &State) -> SmallVec<[(Cost, State); 2]> {
        let mut outcomes = SmallVec::new();
        let (costs, once, item, effects) = match attempt.origin {
            Origin::Shuffle { shuffle, ends } => {
                let [a, b] =
                    ends.map(|end| self.costs(&self.logic.shuffles[shuffle].ends[end].needs, before));
                (both(&a, &b), 0, None, &[][..])
            }
            Origin::Step(id) => {
                let step = &self.logic.steps[id];
                if step.is_spot() && before.has_done(id) || !self.admits(step.scope, before) {
                    return outcomes;
                }
                let needs = || self.costs(&step.needs, before);
                match &step.kind {
                    StepKind::View { .. } => (smallvec![], 0, None, &[][..]),
                    StepKind::Lock { always, .. } if before.has_done(id) => {
                        (self.costs(always, before), 0, None, &[][..])
                    }
                    StepKind::Lock { always, .. } => {
                        (both(&needs(), &self.costs(always, before)), 1 << id, None, &step.effects[..])
                    }
                    _ if step.is_spot() => (needs(), 1 << id, self.content(id), &step.effects[..]),
                    _ => (needs(), 0, None, &step.effects[..]),
                }
            }
        };
        if attempt.to.is_some_and(|to| !self.admits(to, before)) {
            return outcomes;
        }
        let after = |cost: &Cost| {
            let mut state = self.pay(cost, before)?;
            state.done |= once;
            if let Some(item) = item {
                self.gain(item, 1, &mut state);
                self.run(&self.logic.items[item].effects, &mut state)?;
            }
            self.run(effects, &mut state)?;
            if let Some(to) = attempt.to {
                self.enter(Some(before.node), to, &mut state)?;
            }
            self.cap_levels(&mut state);
            Some((*cost, state))
        };
        outcomes.extend(costs.iter().filter_map(after));
        outcomes
    }

    /// All that follows from `origins` by the moves that `permit` lets through, up to the first `wanted` state.
    pub(super) fn explore(
        &self,
        origins: &[State],
        permit: impl Fn(&State, &Move) -> Tried<bool>,
        wanted: impl Fn(&State) -> bool,
    ) -> Tried<Graph> {
        let mut graph = Graph { states: origins.to_vec(), ..Graph::default() };
        let mut positions: FxHashMap<State, usize> = origins.iter().copied().zip(0..).collect();
        let mut waiting: Vec<usize> = (0..origins.len()).collect();
        while let Some(from) = waiting.pop() {
            self.brute.count_state()?;
            let state = graph.states[from];
            if wanted(&state) {
                graph.found = true;
                break;
            }
            for attempt in &self.moves[state.node] {
                let outcomes = self.outcomes(attempt, &state);
                if outcomes.is_empty() || !permit(&state, attempt)? {
                    continue;
                }
                for &(cost, after) in &outcomes {
                    let to = *positions.entry(after).or_insert_with(|| {
                        waiting.push(graph.states.len());
                        graph.states.push(after);
                        graph.states.len() - 1
                    });
                    graph.edges.push(Edge { from, to, step: attempt.step(), spent: cost.items });
                }
            }
        }
        Ok(graph)
    }

    /// Explores a game in progress.
    pub(super) fn play_on(&self, progress: &Progress, wanted: impl Fn(&State) -> bool) -> Tried<Graph> {
        let skipped = |attempt: &Move| attempt.step().is_some_and(|step| progress.skip.contains(&step));
        self.explore(&[self.first_state(progress)?], |_, attempt| Ok(!skipped(attempt)), wanted)
    }

    pub fn can_win_from(&self, state: State) -> Tried<bool> {
        Ok(self.explore(&[state], |_, _| Ok(true), |state| self.is_won(state))?.found)
    }

    pub fn is_completable(&self) -> Tried<bool> {
        self.can_win_from(self.first_state(&Progress::default())?)
    }
}
