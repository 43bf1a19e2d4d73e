//! Nodes that cannot be left under the settings that are checked, unless the game ends there.

use super::{Context, Findings, Lint, holding_everything};
use crate::play::{Closure, Effort, Reads, Trial};
use crate::syntax::Problem;
use crate::world::{ExprId, Leaf, NodeId, Placement, Range, SpotId, StepKind, World};

pub(super) fn check(context: &Context, findings: &mut Findings) {
    let (board, world) = (&context.game.board, context.game.world());
    if world.nodes.len() == 1 {
        return;
    }
    let (blank, everything) = (world.blank_placement(), holding_everything(world));
    let effort = Effort::unlimited(&context.budget);
    let bound = Trial::new(board, &blank, &everything, &effort).upper_bound();
    let (mut can_leave, mut shut) = (vec![false; world.nodes.len()], vec![None; world.nodes.len()]);
    let sides = sides_of_locks(world);
    for step in &world.steps {
        let StepKind::Move { to, lock } = step.kind else { continue };
        // A lock that was opened from its other side asks only for its `always`.
        let needs = lock.is_none_or(|lock| sides[lock] == 1).then_some(step.needs);
        let mut asked = [step.guard, step.always].into_iter().chain(needs);
        let may_open = asked.all(|expr| may_hold(world, expr, &bound, &blank));
        for &from in step.at.iter().filter(|&&from| from != to) {
            can_leave[from] |= may_open;
            shut[from].get_or_insert(step.span);
        }
    }
    let is_ending = endings(world);
    for node in NodeId::all(world.nodes.len()) {
        if can_leave[node] || !bound.reaches_node(node) || is_ending[node] {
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

/// By lock: how many moves pass through it.
fn sides_of_locks(world: &World) -> Vec<usize> {
    let mut sides = vec![0; world.locks.len()];
    for step in &world.steps {
        if let StepKind::Move { lock: Some(lock), .. } = step.kind {
            sides[lock] += 1;
        }
    }
    sides
}

/// False only if the condition holds in no play. `bound` covers every play.
fn may_hold(world: &World, condition: ExprId, bound: &Closure, blank: &Placement) -> bool {
    let read = |leaf| match leaf {
        Leaf::Count(item) => Range::new(0, bound.gained[item].min(world.items[item].most)),
        Leaf::Level(resource) => world.resources[resource].range,
        Leaf::Variable(variable) => world.variables[variable].domain.range(),
        Leaf::Visited(node) => Range::new(0, bound.reaches_node(node).into()),
        Leaf::Collected(spot) => Range::new(0, bound.reaches(spot).into()),
        Leaf::Opened(_) => Range::TRUTH,
        Leaf::Random(_) | Leaf::Placed(_) | Leaf::Joined(..) => blank.read(world, leaf),
    };
    world.exprs.can_be(condition, true, &read)
}

/// By node: whether the goal asks for it, or for something that is collected in it.
fn endings(world: &World) -> Vec<bool> {
    let goal = Reads::of(&world.exprs, [world.goal]);
    let is_asked = |leaf| goal.lean(leaf).is_some();
    let mut endings: Vec<bool> =
        NodeId::all(world.nodes.len()).map(|node| is_asked(Leaf::Visited(node))).collect();
    for (id, spot) in SpotId::all(world.spots.len()).zip(&world.spots) {
        if let [node] = *world.steps[spot.step].at {
            let mut gains = spot.fixed.iter().flat_map(|&item| &world.items[item].counts_as);
            endings[node] |= is_asked(Leaf::Collected(id)) || gains.any(|gain| is_asked(Leaf::Count(gain.0)));
        }
    }
    endings
}
