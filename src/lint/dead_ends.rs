//! Nodes that cannot be left under the settings that are checked, unless the game ends there.

use super::{Context, Findings, Lint, holding_everything};
use crate::play::{Closure, Effort, Reads, Trial};
use crate::syntax::Problem;
use crate::world::{Leaf, NodeId, Placement, Range, Step, StepKind, World};

pub(super) fn check(context: &Context, findings: &mut Findings) {
    let (board, world) = (&context.game.board, context.game.world());
    if world.nodes.len() == 1 {
        return;
    }
    let (blank, everything) = (world.blank_placement(), holding_everything(world));
    let effort = Effort::unlimited(&context.budget);
    let bound = Trial::new(board, &blank, &everything, &effort).upper_bound();
    let (mut can_leave, mut shut) = (vec![false; world.nodes.len()], vec![None; world.nodes.len()]);
    for step in &world.steps {
        let StepKind::Move { to, .. } = step.kind else { continue };
        let may_open = may_open(world, step, &bound, &blank);
        for &from in step.at.iter().filter(|&&from| from != to) {
            can_leave[from] |= may_open;
            shut[from].get_or_insert(step.span);
        }
    }
    let goal = Reads::of(&world.exprs, [world.goal]).leaves;
    for node in NodeId::all(world.nodes.len()) {
        if can_leave[node] || !bound.reaches_node(node) || is_ending(world, &goal, node) {
            continue;
        }
        let head = &world.nodes[node].head;
        let problem = Problem::new(head.span, format!("a player in `{}` can never leave it", head.path));
        let problem = match shut[node] {
            Some(span) => problem.label(span, "this way out never opens, even with every item"),
            None => problem.hint("`->` goes one way; add a link back, or a `warp`"),
        };
        findings.warn(Lint::DeadEnd, &head.path, problem);
    }
}

/// False only if no play takes the step. `bound` covers every play.
fn may_open(world: &World, step: &Step, bound: &Closure, blank: &Placement) -> bool {
    let read = |leaf| match leaf {
        Leaf::Count(item) => Range::new(0, bound.gained[item].min(world.items[item].most)),
        Leaf::Level(resource) => world.resources[resource].range,
        Leaf::Variable(variable) => world.variables[variable].domain.range(),
        Leaf::Visited(node) => Range::new(0, bound.reaches_node(node).into()),
        Leaf::Collected(spot) => Range::new(0, bound.reaches(spot).into()),
        Leaf::Opened(_) => Range::TRUTH,
        Leaf::Random(_) | Leaf::Placed(_) | Leaf::Joined(..) => blank.read(world, leaf),
    };
    // A lock that was opened from its other side asks only for its `always`.
    let is_lock = matches!(step.kind, StepKind::Move { lock: Some(_), .. });
    let may_be_open =
        is_lock && world.steps.iter().any(|other| other.span == step.span && other.at != step.at);
    let asked = [step.guard, step.always].into_iter().chain((!may_be_open).then_some(step.needs));
    asked.into_iter().all(|expr| world.exprs.can_be(expr, true, &read))
}

/// Whether the goal asks for the node, or for something that is collected in it.
fn is_ending(world: &World, goal: &[Leaf], node: NodeId) -> bool {
    let here = world.steps.iter().filter(|step| *step.at == [node]);
    let mut spots =
        here.filter_map(|step| if let StepKind::Collect(spot) = step.kind { Some(spot) } else { None });
    goal.contains(&Leaf::Visited(node))
        || spots.any(|spot| {
            let mut gains = world.spots[spot].fixed.iter().flat_map(|&item| &world.items[item].counts_as);
            goal.contains(&Leaf::Collected(spot)) || gains.any(|gain| goal.contains(&Leaf::Count(gain.0)))
        })
}
