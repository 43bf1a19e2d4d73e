//! Looks for a softlock in any world, by listing every state that a player can get into.
//!
//! A careless player may leave anything behind, so none of the search's shortcuts apply. Only steps that
//! change nothing that is ever read are left out.

use std::rc::Rc;

use encodings::Unknown;
use rustc_hash::FxHashMap;

use super::board::Board;
use super::effort::Effort;
use super::lists::Lists;
use super::quest::{Guarantees, Trap};
use super::referee::{FRESH, Progress, Referee, State, Turn};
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
    let winnable = flood(states.len(), won, |state| into.get(state).iter().map(|&index| moves[index].0));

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
    let Some((constraint, mut state, last, end)) = by_step.or(by_place) else { return Ok(None) };

    let mut play: Vec<Turn> = last.into_iter().cloned().collect();
    while state != 0 {
        let (from, _, turn) = &moves[into.get(state)[0]];
        play.push(turn.clone());
        state = *from;
    }
    play.reverse();
    let out = Lists::group(states.len(), moves.iter().map(|next| (next.0, next.1)));
    let after = flood(states.len(), vec![end], |state| out.get(state).iter().copied());
    let mut reached = board.world.no_spots();
    for state in states.iter().zip(after).filter_map(|(state, follows)| follows.then_some(state)) {
        for spot in (0..reached.len()).filter(|&spot| !reached[spot]).collect::<Vec<_>>() {
            reached.set(
                spot,
                state.marks[spot] || !referee.costs(state, board.world.spots[spot].step).is_empty(),
            );
        }
        effort.budget.check()?;
    }
    Ok(Some(Trap { constraint, play, reached }))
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

    let first = Rc::new(referee.start(progress));
    let bytes_each =
        256 + 8 * (first.held.len() + first.levels.len() + first.variables.len()) + first.marks.len() / 8;
    let mut known = FxHashMap::from_iter([(Rc::clone(&first), 0)]);
    let mut graph = Graph { states: vec![first], moves: Vec::new(), won: Vec::new() };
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

/// Which of `len` states the seeds lead to.
fn flood<I: Iterator<Item = usize>>(
    len: usize,
    mut seeds: Vec<usize>,
    next: impl Fn(usize) -> I,
) -> Vec<bool> {
    let mut reached = vec![false; len];
    while let Some(state) = seeds.pop() {
        if !std::mem::replace(&mut reached[state], true) {
            seeds.extend(next(state));
        }
    }
    reached
}
