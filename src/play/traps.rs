//! Looks for a softlock in any world, by listing every state that a player can get into.
//!
//! A careless player may leave anything behind, so none of the search's shortcuts apply. Only steps, variables
//! and resources that change nothing that is ever read are left out.

use std::collections::VecDeque;
use std::rc::Rc;

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::board::Board;
use super::effort::Effort;
use super::lists::Lists;
use super::quest::{Grounds, Guarantees, Trap};
use super::referee::{FRESH, Progress, Referee, State, Turn};
use super::roles::ResourceRole;
use crate::world::{Placement, Purse, StepId, StepKind};

pub(super) struct Graph {
    pub states: Vec<Rc<State>>,
    /// From, to and by what, in order of `from`. The first into a state is on a shortest play to it.
    pub moves: Vec<(usize, usize, Turn)>,
    won: Vec<usize>,
}

pub(crate) fn find_trap(
    board: &Board,
    placement: &Placement,
    guarantees: &Guarantees,
    effort: &Effort,
) -> Result<Option<Trap>, Unknown> {
    let referee = Referee { world: &board.world, placement };
    let Graph { states, moves, won } = explore(board, referee, &FRESH, true, effort)?;
    let into = Lists::group(states.len(), moves.iter().enumerate().map(|(index, next)| (next.1, index)));
    let to_win = flood(states.len(), won, |state| into.get(state).iter().map(|&index| moves[index].0));
    let winnable: Vec<bool> = to_win.iter().map(Option::is_some).collect();

    let broken_by = |turn: &Turn| {
        let item = referee.content(turn.step).item();
        let picks_up =
            guarantees.picking_up.iter().find(|(_, items)| item.is_some_and(|item| items[item.index()]));
        let spends = |&&(_, key): &&(usize, _)| turn.cost.iter().any(|paid| paid.0 == Purse::Consumable(key));
        guarantees.spending.iter().find(spends).map(|rule| rule.0).or(picks_up.map(|rule| rule.0))
    };
    let fatal = moves.iter().filter(|&&(from, to, _)| winnable[from] && !winnable[to]);
    let by_step =
        fatal.filter_map(|(from, to, turn)| Some((broken_by(turn)?, *from, Some(turn), *to))).next();
    let by_place = (0..states.len()).filter(|&state| !winnable[state]).find_map(|state| {
        let (constraint, _) = guarantees.at.iter().find(|(_, nodes)| nodes[states[state].node.index()])?;
        Some((*constraint, state, None, state))
    });
    let Some((constraint, before, last, end)) = by_step.or(by_place) else { return Ok(None) };

    let (mut play, mut state): (Vec<Turn>, _) = (last.into_iter().cloned().collect(), before);
    let mut nodes = FixedBitSet::with_capacity(board.world.nodes.len());
    nodes.insert(states[before].node.index());
    while state != 0 {
        let (from, _, turn) = &moves[into.get(state)[0]];
        play.push(turn.clone());
        state = *from;
        nodes.insert(states[state].node.index());
    }
    play.reverse();
    let out = Lists::group(states.len(), moves.iter().map(|next| (next.0, next.1)));
    let after = flood(states.len(), vec![end], |state| out.get(state).iter().copied());
    let mut reached = board.world.no_spots();
    for state in states.iter().zip(after).filter_map(|(state, follows)| follows.and(Some(state))) {
        nodes.insert(state.node.index());
        for spot in (0..reached.len()).filter(|&spot| !reached[spot]).collect::<Vec<_>>() {
            reached.set(
                spot,
                state.marks[spot] || !referee.costs(state, board.world.spots[spot].step).is_empty(),
            );
        }
        effort.budget.check()?;
    }
    // A step is fatal only if the game could still be won before it.
    let mut spots = reached.clone();
    let win =
        std::iter::successors(last.and(Some(before)), |&state| to_win[state].filter(|&next| next != state));
    for state in win.map(|state| &states[state]) {
        nodes.insert(state.node.index());
        spots.extend(state.marks.ones().take_while(|&fact| fact < reached.len()));
    }
    Ok(Some(Trap { constraint, play, reached, grounds: Some(Grounds { spots, nodes: Some(nodes) }) }))
}

pub(super) fn explore(
    board: &Board,
    referee: Referee,
    progress: &Progress,
    stops_when_won: bool,
    effort: &Effort,
) -> Result<Graph, Unknown> {
    let (world, hazards) = (&board.world, &board.hazards);
    let matters = |&id: &StepId| {
        let step = &world.steps[id];
        let StepKind::Collect(spot) = step.kind else { return true };
        if progress.skip.contains(&spot) {
            return false;
        }
        hazards.read[spot.index()]
            || !step.effects.is_empty()
            || world.exprs.spends(step.needs)
            || referee.content(id).item().is_some_and(|item| hazards.useful[item])
    };
    let steps = StepId::all(world.steps.len()).filter(matters);
    let steps_at = Lists::group(
        world.nodes.len(),
        steps.flat_map(|id| world.steps[id].at.iter().map(move |at| (at.index(), id))),
    );

    let (first, idle) = (Rc::new(referee.start(progress)), &board.map.roles.idle);
    let bytes_each =
        256 + 8 * (first.held.len() + first.levels.len() + first.variables.len()) + first.marks.len() / 8;
    let mut known = FxHashMap::from_iter([(Rc::clone(&first), 0)]);
    let mut graph = Graph { states: vec![Rc::clone(&first)], moves: Vec::new(), won: Vec::new() };
    let mut from = 0;
    while let Some(state) = graph.states.get(from).cloned() {
        effort.check(from, graph.states.len() * bytes_each + graph.moves.len() * 80)?;
        let is_won = referee.holds(&state, world.goal);
        graph.won.extend(is_won.then_some(from));
        for &step in if is_won && stops_when_won { &[] } else { steps_at.get(state.node.index()) } {
            for cost in referee.costs(&state, step) {
                let mut next = State::clone(&state);
                if !referee.apply(&mut next, step, &cost, referee.content(step)) {
                    continue;
                }
                idle.iter().for_each(|&variable| next.variables[variable] = first.variables[variable]);
                for (resource, role) in board.map.roles.resources.iter().enumerate() {
                    if *role == ResourceRole::Idle {
                        next.levels[resource] = first.levels[resource];
                    }
                }
                let is_noted = next.node == world.start || hazards.is_read(world, next.node);
                next.marks.set(world.visited(next.node), is_noted);
                let to = *known.entry(Rc::new(next)).or_insert_with_key(|next| {
                    graph.states.push(Rc::clone(next));
                    graph.states.len() - 1
                });
                graph.moves.push((from, to, Turn { step, cost: cost[..].into() }));
            }
        }
        from += 1;
    }
    Ok(graph)
}

/// For each of `len` states that the seeds lead to, the one before it on a shortest way. A seed has itself.
fn flood<I: Iterator<Item = usize>>(
    len: usize,
    seeds: Vec<usize>,
    next: impl Fn(usize) -> I,
) -> Vec<Option<usize>> {
    let mut sources = vec![None; len];
    let mut queue: VecDeque<(usize, usize)> = seeds.into_iter().map(|seed| (seed, seed)).collect();
    while let Some((source, state)) = queue.pop_front() {
        if sources[state].is_none() {
            sources[state] = Some(source);
            queue.extend(next(state).map(|next| (state, next)));
        }
    }
    sources
}
