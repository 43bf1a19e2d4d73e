//! The open locations that a placement cannot be won without.

use encodings::Unknown;

use crate::play::{Board, Closure, Effort, FRESH, Outcome, Quest, Target, Trace, Trial, Undecided};
use crate::world::{Content, Placement, SpotId, StepKind};

pub(crate) fn required(
    board: &Board,
    placement: &Placement,
    effort: &Effort,
) -> Result<Vec<SpotId>, Unknown> {
    let world = &board.world;
    let (trial, goal) = (Trial::new(board, placement, &FRESH, effort), Quest::of(world, Target::Goal));
    if board.is_plain() {
        return Ok(by_closure(board, placement, &trial.closure(Undecided::Hinders)));
    }
    let matters = |placement: &Placement, spot: SpotId| {
        placement.contents[spot].item().is_some_and(|item| board.hazards.useful[item])
    };
    let is_won = matches!(trial.play(&goal)?, Outcome::Won(_));
    // A winning play clears every spot that it does not collect.
    let mut suspects = vec![true; world.spots.len()];
    let (mut required, mut emptied) = (Vec::new(), placement.clone());
    for spot in world.open_spots() {
        if !suspects[spot] || !matters(placement, spot) {
            required.extend((!is_won).then_some(spot));
            continue;
        }
        emptied.contents[spot] = Content::Empty;
        match Trial::new(board, &emptied, &FRESH, effort).play(&goal)? {
            Outcome::Lost(_) => required.push(spot),
            Outcome::Won(play)
                if is_won
                    && !placement.contents[spot]
                        .item()
                        .is_some_and(|item| board.hazards.can_harm(world, item)) =>
            {
                let mut collected = vec![false; world.spots.len()];
                for turn in play {
                    if let StepKind::Collect(spot) = world.steps[turn.step].kind {
                        collected[spot] = true;
                    }
                }
                suspects.iter_mut().zip(collected).for_each(|(suspect, collected)| *suspect &= collected);
            }
            Outcome::Won(_) => {}
        }
        emptied.contents[spot] = placement.contents[spot];
    }
    Ok(required)
}

fn by_closure(board: &Board, placement: &Placement, whole: &Closure) -> Vec<SpotId> {
    let (world, goal) = (&board.world, board.circuit.goal);
    if !whole.is_on(goal) {
        return world.open_spots().collect();
    }
    let mut trace = Trace::new(whole, &placement.contents, &[], &[]);
    trace.need(goal);
    let mut suspects = trace.spots_in_order();
    suspects.retain(|&spot| world.spots[spot].fixed.is_none());
    let mut contents = placement.contents.clone();
    suspects.iter().for_each(|&spot| contents[spot] = Content::Empty);
    let put_back = |closure: &mut Closure, contents: &mut [Content], spot: SpotId, is_put: bool| {
        contents[spot] = if is_put { placement.contents[spot] } else { Content::Empty };
        if let Some(item) = contents[spot].item().filter(|_| closure.has_collected(spot)) {
            closure.gain(item, 1);
        }
    };
    let mut required = Vec::new();
    Closure::new(board, placement, Undecided::Hinders).leave_one_out(
        &mut contents,
        &suspects,
        &put_back,
        &mut |closure, missing| {
            let is_lost = !closure.is_on(goal);
            required.extend(missing.first().filter(|_| is_lost && missing.len() == 1));
            is_lost
        },
    );
    required.sort_unstable();
    required
}
