//! Why no valid placement exists: a minimal set of statements and given choices that conflict.

use encodings::Unknown;

use super::{Means, is_possible};
use crate::play::{Board, Choice, shrink};
use crate::solve::{Problem, Rules};
use crate::syntax::Span;
use crate::world::{ConstraintKind, Content, Placement, RandomId, ShuffleId, SpotId, World};

/// One part of a conflict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A statement of the logic.
    Statement {
        /// Where it stands.
        span: Span,
        /// What it asks for.
        message: String,
    },
    /// What the given placement has in this location.
    Content(SpotId),
    /// The value that it gives this random.
    Random(RandomId),
    /// What it joins to this left end of this shuffle.
    Join(ShuffleId, u32),
}

/// The reasons, and the problem that they make by themselves.
pub(crate) struct Conflict {
    pub reasons: Vec<Reason>,
    pub rules: Rules,
    pub given: Placement,
}

#[derive(Clone, Copy)]
enum Demand {
    Goal,
    Constraint(usize),
    Content(SpotId),
    Layout(Choice),
}

/// The placement must have no valid completion.
pub(crate) fn explain(board: &Board, given: &Placement, means: &mut Means) -> Result<Conflict, Unknown> {
    let world = &board.world;
    let contents =
        world.open_spots().filter(|&spot| given.contents[spot] != Content::Undecided).map(Demand::Content);
    // The last are the first to be dropped. While the given choices stand, there is little left to try, so that
    // order takes the fewest hard proofs.
    let demands: Vec<Demand> = (given.choices(world).into_iter().map(Demand::Layout))
        .chain(contents)
        .chain([Demand::Goal])
        .chain((0..world.constraints.len()).map(Demand::Constraint))
        .collect();
    let conflicting = shrink(&mut Vec::new(), &demands, &mut |demands| {
        let (rules, placement) = only(world, given, demands);
        Problem::new(board, &rules, &placement).map_or(Ok(true), |problem| Ok(!is_possible(&problem, means)?))
    });
    let mut conflicting = conflicting.map_err(|unknown| match unknown {
        Unknown::Cancelled => unknown,
        _ => Unknown::GaveUp(format!(
            "no valid placement exists, but no minimal conflict was found: {unknown}"
        )),
    })?;
    conflicting.sort_by_key(|demand| matches!(demand, Demand::Layout(_) | Demand::Content(_)));
    let (rules, given) = only(world, given, &conflicting);
    Ok(Conflict {
        reasons: conflicting.into_iter().map(|demand| reason(world, demand)).collect(),
        rules,
        given,
    })
}

/// The problem that makes these demands and no others.
fn only(world: &World, given: &Placement, demands: &[Demand]) -> (Rules, Placement) {
    let (mut placement, mut active, mut goal) = (world.blank_placement(), Vec::new(), false);
    for &demand in demands {
        match demand {
            Demand::Goal => goal = true,
            Demand::Constraint(index) => active.push(index),
            Demand::Content(spot) => placement.contents[spot] = given.contents[spot],
            Demand::Layout(choice) => placement.choose(world, choice),
        }
    }
    (Rules::new(world, active, goal), placement)
}

fn reason(world: &World, demand: Demand) -> Reason {
    let statement = |span, message: &str| Reason::Statement { span, message: message.into() };
    let constraint = match demand {
        Demand::Goal => return statement(world.goal_span, "the goal must be within reach"),
        Demand::Content(spot) => return Reason::Content(spot),
        Demand::Layout(Choice::Random(random, _)) => return Reason::Random(random),
        Demand::Layout(Choice::Join(join)) => return Reason::Join(join.shuffle, join.left),
        Demand::Constraint(index) => &world.constraints[index],
    };
    let message = match constraint.kind {
        ConstraintKind::ItemsTo { .. } => "these items may go only in these locations",
        ConstraintKind::SpotsTo { .. } => "these locations may hold only these items",
        ConstraintKind::Forbid { .. } => "these items may not go in these locations",
        ConstraintKind::Require(_) => "this must hold",
        ConstraintKind::Reachable { .. } => "one play must collect all of these",
        ConstraintKind::NoGamble { .. } => "no location may be a gamble",
        ConstraintKind::NoSoftlockAt { .. } => "the player may never be stranded in these nodes",
        ConstraintKind::NoSoftlockBy { .. } => "picking up these items may never strand the player",
        ConstraintKind::SafeSpending(key) => {
            return statement(
                constraint.span,
                &format!("{} must be safe to spend in any order", world.items[key].head.path),
            );
        }
    };
    statement(constraint.span, message)
}
