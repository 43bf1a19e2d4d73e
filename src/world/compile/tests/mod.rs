//! The parts of a [`World`] that only the engine sees, compared as text.

mod expressions;
mod random_expressions;
mod structure;

use crate::Logic;
use crate::world::{Effect, Expr, ExprId, Leaf, Operator, Step, StepKind, World};

fn world(text: &str) -> World {
    let logic = Logic::from_text("test.rado", text).unwrap();
    logic.configure(&logic.choose(&[], &[]).unwrap()).unwrap()
}

/// The operands of `and` and `or` are sorted, and an item stands for "at least one" as `Bow` and for its
/// count as `#Bow`.
fn show(world: &World, id: ExprId) -> String {
    let list = |operands: &[ExprId], word| {
        let mut shown: Vec<String> = operands.iter().map(|&operand| show(world, operand)).collect();
        shown.sort();
        format!("({})", shown.join(word))
    };
    match world.exprs[id] {
        Expr::Constant(value) => value.to_string(),
        Expr::Read(leaf) => show_leaf(world, leaf),
        Expr::Not(operand) => format!("not {}", show(world, operand)),
        Expr::All(ref operands) => list(operands, " and "),
        Expr::Any(ref operands) => list(operands, " or "),
        Expr::If([a, b, c]) => format!("({} ? {} : {})", show(world, a), show(world, b), show(world, c)),
        Expr::Binary(Operator::AtMost, [ExprId::TRUE, count]) if show(world, count).starts_with('#') => {
            show(world, count)[1..].to_owned()
        }
        Expr::Binary(operator, [a, b]) => format!("{operator:?}({}, {})", show(world, a), show(world, b)),
        Expr::Spend(purse, amount) => format!("spend({}, {})", world.purse(purse).path, show(world, amount)),
    }
}

fn show_leaf(world: &World, leaf: Leaf) -> String {
    match leaf {
        Leaf::Count(item) => format!("#{}", world.items[item].head.path),
        Leaf::Level(resource) => world.resources[resource].head.path.to_string(),
        Leaf::Variable(variable) => world.variables[variable].head.path.to_string(),
        Leaf::Random(random) => world.randoms[random].head.path.to_string(),
        Leaf::Visited(node) => format!("visited({})", world.nodes[node].head.path),
        Leaf::Collected(spot) => format!("collected({})", world.spots[spot].head.path),
        Leaf::Opened(lock) => format!("opened({})", lock.index()),
        Leaf::Placed(tally) => {
            let tally = &world.tallies[tally];
            let items: Vec<&str> = tally.items.ones().map(|item| &*world.items[item].head.path).collect();
            format!("placed({} in {})", items.join(" "), tally.spots.len())
        }
        Leaf::Joined(_, left, right) => format!("joined({left}, {right})"),
    }
}

fn show_effects(world: &World, effects: &[Effect]) -> String {
    let each = effects.iter().map(|effect| match *effect {
        Effect::Set(variable, value) => {
            format!("{} = {}", world.variables[variable].head.path, show(world, value))
        }
        Effect::Refill(resource, by) => {
            format!(
                "{} += {}",
                world.resources[resource].head.path,
                by.map_or("all".to_owned(), |by| show(world, by))
            )
        }
    });
    each.collect::<Vec<_>>().join("; ")
}

/// As in `A B -> C | guard Lamp | needs Bow`, leaving out what is true or empty.
fn show_step(world: &World, step: &Step) -> String {
    let at: Vec<&str> = step.at.iter().map(|&node| &*world.nodes[node].head.path).collect();
    let what = match &step.kind {
        StepKind::Collect(spot) => format!("get {}", world.spots[*spot].head.path),
        StepKind::Action(head) => format!("do {}", head.path),
        StepKind::Move { to, lock: None } => format!("-> {}", world.nodes[*to].head.path),
        StepKind::Move { to, lock: Some(lock) } => {
            format!("-{}-> {}", lock.index(), world.nodes[*to].head.path)
        }
    };
    let mut parts = vec![format!("{} {what}", at.join(" ")).trim().to_owned()];
    for (word, expr) in [("guard", step.guard), ("needs", step.needs), ("always", step.always)] {
        parts.extend((expr != ExprId::TRUE).then(|| format!("{word} {}", show(world, expr))));
    }
    parts.extend((!step.effects.is_empty()).then(|| show_effects(world, &step.effects)));
    parts.join(" | ")
}
