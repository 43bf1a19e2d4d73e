//! The open locations that a placement cannot be won without.
//!
//! Only those that a winning play collects can be. One without which even the circuit's upper bound misses the goal
//! is; and where the circuit is not exact, the others take searches.

use encodings::Unknown;

use crate::play::{Board, Closure, Effort, FRESH, Gate, Outcome, Quest, Target, Trace, Trial, Undecided};
use crate::world::{Content, Placement, SpotId};

pub(crate) fn required(
    board: &Board,
    placement: &Placement,
    effort: &Effort,
) -> Result<Vec<SpotId>, Unknown> {
    let (world, trial) = (&board.world, Trial::new(board, placement, &FRESH, effort));
    let mut required = if board.is_plain() {
        let whole = trial.closure(Undecided::Hinders);
        if !whole.is_on(board.circuit.goal) {
            return Ok(world.open_spots().collect());
        }
        let mut trace = Trace::new(&whole, &placement.contents, &[], &[]);
        trace.need(board.circuit.goal);
        let mut suspects = trace.spots_in_order();
        suspects.retain(|&spot| world.spots[spot].fixed.is_none());
        indispensable(board, placement, &suspects)
    } else {
        by_search(&trial)?
    };
    required.sort_unstable();
    Ok(required)
}

fn by_search(trial: &Trial) -> Result<Vec<SpotId>, Unknown> {
    let (board, world, placement) = (trial.board, &trial.board.world, &*trial.placement);
    let (goal, item) = (Quest::of(world, Target::Goal), |spot: SpotId| placement.contents[spot].item());
    let matters = |&spot: &SpotId| {
        world.spots[spot].fixed.is_none() && item(spot).is_some_and(|item| board.hazards.useful[item])
    };
    let without = |spots: &[SpotId]| {
        let mut emptied = placement.clone();
        spots.iter().for_each(|&spot| emptied.contents[spot] = Content::Empty);
        Trial::new(board, &emptied, &FRESH, trial.effort).play(&goal)
    };
    let can_harm = |spot| item(spot).is_some_and(|item| board.hazards.can_harm(world, item));
    let Outcome::Won(play) = trial.play(&goal)? else {
        // Emptying a location can still win the game, if what it holds does harm.
        let mut required = Vec::new();
        for spot in world.open_spots() {
            required
                .extend((!can_harm(spot) || matches!(without(&[spot])?, Outcome::Lost(_))).then_some(spot));
        }
        return Ok(required);
    };
    let mut suspects: Vec<SpotId> = world.collected_in(&play).filter(matters).collect();
    let mut required = indispensable(board, placement, &suspects);
    let is_settled = world.spot_set(required.iter().copied());
    suspects.retain(|spot| !is_settled[spot.index()]);
    // Most can be done without, even many at once, so they are tried in runs that grow for as long as that holds.
    let mut run = 1;
    while !suspects.is_empty() {
        let harmless = suspects.iter().rev().take(run).take_while(|&&spot| !can_harm(spot)).count();
        let rest = suspects.len() - harmless.max(1);
        match without(&suspects[rest..])? {
            Outcome::Lost(_) if harmless > 1 => run = harmless / 2,
            Outcome::Lost(_) => {
                required.extend(suspects.pop());
                run = 1;
            }
            Outcome::Won(_) if harmless == 0 => suspects.truncate(rest),
            // With harmless items put back, that play still wins, and clears every spot that it does not collect.
            Outcome::Won(play) => {
                let is_used = world.spot_set(world.collected_in(&play));
                suspects.truncate(rest);
                suspects.retain(|spot| is_used[spot.index()]);
                run *= 2;
            }
        }
    }
    Ok(required)
}

/// Those of the suspects without whose contents the circuit, with its doors generous, misses the goal.
pub(crate) fn indispensable(board: &Board, placement: &Placement, suspects: &[SpotId]) -> Vec<SpotId> {
    let mut contents = placement.contents.clone();
    suspects.iter().for_each(|&spot| contents[spot] = Content::Empty);
    let put_back = |closure: &mut Closure, contents: &mut [Content], spot: SpotId, is_put: bool| {
        contents[spot] = if is_put { placement.contents[spot] } else { Content::Empty };
        if let Some(item) = contents[spot].item().filter(|_| closure.has_collected(spot)) {
            closure.gain(item, 1);
        }
    };
    let (mut closure, mut required) = (Closure::new(board, placement, Undecided::Helps), Vec::new());
    closure.switch_on(Gate::GENEROUS);
    closure.leave_one_out(&mut contents, suspects, &put_back, &mut |closure, missing| {
        let is_lost = !closure.is_on(board.circuit.goal);
        required.extend(missing.first().filter(|_| is_lost && missing.len() == 1));
        is_lost
    });
    required
}
