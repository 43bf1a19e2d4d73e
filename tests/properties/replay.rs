//! Follows the plays in replies with the brute force's rules.

use serde_json::{Map, Value, json};

use crate::brute::{Cost, Game, Move, State};
use crate::check::{Checked, ensure, list};
use crate::model::{Logic, Progress};
use crate::print::resource_name;

pub fn check_win(game: &Game, play: &Value) -> Checked {
    ensure(endings(game, play)?.iter().any(|state| game.is_won(state)), "the play does not win")
}

pub fn check_stranding(game: &Game, play: &Value) -> Checked {
    let mut strands = false;
    for state in endings(game, play)? {
        strands |= !game.can_win_from(state)?;
    }
    ensure(strands, "the player can still win after a stranding play")
}

/// The states that a play can end in. There may be several, since two moves can have the same ends.
pub fn endings(game: &Game, play: &Value) -> Checked<Vec<State>> {
    let mut states = vec![game.first_state(&Progress::default())?];
    for turn in list(play)? {
        let mut next = Vec::new();
        for state in &states {
            for attempt in game.moves_at(state.node).iter().filter(|it| describes(turn, game, state, it)) {
                for (cost, after) in game.outcomes(attempt, state) {
                    if paid(game.logic, &cost) == *turn.get("paid").unwrap_or(&json!({}))
                        && !next.contains(&after)
                    {
                        next.push(after);
                    }
                }
            }
        }
        ensure(!next.is_empty(), "a play takes a step that cannot be taken")?;
        states = next;
    }
    Ok(states)
}

fn describes(turn: &Value, game: &Game, state: &State, attempt: &Move) -> bool {
    let logic = game.logic;
    let step = attempt.step();
    match attempt.to {
        Some(to) => {
            let lock = step.filter(|&id| logic.steps[id].is_named_lock()).map(|id| logic.step_path(id));
            turn["from"] == logic.place_path(state.node)
                && turn["to"] == logic.place_path(to)
                && turn["lock"] == json!(lock)
        }
        None => step.is_some_and(|id| {
            turn["name"] == logic.step_path(id)
                && turn["gained"] == json!(game.content(id).map(|it| logic.item_path(it)))
        }),
    }
}

fn paid(logic: &Logic, cost: &Cost) -> Value {
    let items = logic.items.iter().map(|(id, _)| (logic.item_path(id), i64::from(cost.items[id])));
    let levels = logic.resources.iter().map(|(id, _)| (resource_name(id), i64::from(cost.levels[id])));
    let spent = items.chain(levels).filter(|&(_, amount)| amount > 0);
    spent.map(|(name, amount)| (name, amount.into())).collect::<Map<_, _>>().into()
}
