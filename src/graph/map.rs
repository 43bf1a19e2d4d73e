//! A world's nodes in their regions, with what is in each and the moves between them.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::Dot;
use super::condition::{Conditions, conjuncts};
use crate::explain::regions_around;
use crate::world::{Expr, Leaf, NodeId, Placement, ShuffleId, Step, StepKind, World};

/// A move as it is drawn. One with no origin is a warp.
#[derive(PartialEq, Eq, Hash)]
struct Arrow {
    from: Option<NodeId>,
    to: NodeId,
    label: String,
    is_locked: bool,
}

impl World {
    /// The map as DOT, with the items and joins that `placement` decides. Undecided ends meet at their shuffle.
    pub fn to_dot(&self, placement: &Placement) -> String {
        let (mut dot, conditions) = (Dot::new("world", "LR"), Conditions::new(self));
        let (mut listed, mut arrows) = (vec![Vec::new(); self.nodes.len()], IndexSet::new());
        let mut loose_ends = BTreeSet::new();
        for step in &self.steps {
            let StepKind::Move { to, lock } = step.kind else {
                let line = self.describe(step, placement, &conditions);
                step.at.first().into_iter().for_each(|&node| listed[node].push(line.clone()));
                continue;
            };
            if let Some((shuffle, left, right)) = self.join_of(step) {
                let joins = &placement.joins[shuffle];
                if joins[left as usize].is_none() && !joins.contains(&Some(right)) {
                    loose_ends.extend(step.at.iter().chain([&to]).map(|&node| (shuffle, node)));
                }
                if joins[left as usize] != Some(right) {
                    continue;
                }
            }
            let arrow = |from| Arrow { from, to, label: conditions.of_step(step), is_locked: lock.is_some() };
            if step.at.len() > 1 && step.at.len() == self.nodes.len() {
                arrows.insert(arrow(None));
            } else {
                arrows.extend(step.at.iter().filter(|&&from| from != to).map(|&from| arrow(Some(from))));
            }
        }
        self.draw_nodes(&mut dot, &listed);
        dot.node("goal", "Goal", &[conditions.label(&[self.goal])], ", shape=note");
        draw_arrows(&mut dot, &arrows);
        for shuffle in loose_ends.iter().map(|end| end.0).collect::<BTreeSet<_>>() {
            let title = self.shuffles[shuffle].head.shown();
            dot.node(format_args!("s{}", shuffle.index()), title, &[], ", shape=diamond");
        }
        for (shuffle, node) in loose_ends {
            dot.edge(id(node), format_args!("s{}", shuffle.index()), "", ", dir=none, style=dashed");
        }
        dot.finish()
    }

    fn join_of(&self, step: &Step) -> Option<(ShuffleId, u32, u32)> {
        conjuncts(self, &step.guard).iter().find_map(|&part| match self.exprs[part] {
            Expr::Read(Leaf::Joined(shuffle, left, right)) => Some((shuffle, left, right)),
            _ => None,
        })
    }

    /// The line of a location, an event or an action.
    fn describe(&self, step: &Step, placement: &Placement, conditions: &Conditions) -> String {
        let name = match step.kind {
            StepKind::Collect(spot) => match (&self.spots[spot], placement.contents[spot].item()) {
                (event, _) if event.is_event => format!("event {}", event.head.name),
                (location, Some(item)) => {
                    format!("{} = {}", location.head.name, self.items[item].head.shown())
                }
                (location, None) => location.head.name.to_string(),
            },
            StepKind::Action(ref head) => format!("action {}", head.name),
            StepKind::Move { to, .. } => self.nodes[to].head.name.to_string(),
        };
        let needs = conditions.of_step(step);
        if needs.is_empty() { name } else { format!("{name} needs {needs}") }
    }

    fn draw_nodes(&self, dot: &mut Dot, listed: &[Vec<String>]) {
        let mut nodes: Vec<_> = NodeId::all(self.nodes.len())
            .map(|node| (regions_around(&self.nodes[node].head.path).collect::<Vec<_>>(), node))
            .collect();
        nodes.sort_unstable();
        let (mut open, mut clusters) = (&[][..], 0);
        for (regions, node) in &nodes {
            let shared = regions.iter().zip(open).take_while(|(new, old)| new == old).count();
            (shared..open.len()).for_each(|_| dot.close());
            for region in &regions[shared..] {
                dot.open_cluster(clusters, region);
                clusters += 1;
            }
            open = regions;
            let (head, style) =
                (&self.nodes[*node].head, if *node == self.start { ", peripheries=2" } else { "" });
            dot.node(
                id(*node),
                if head.path.is_empty() { "Locations" } else { &head.name },
                &listed[*node],
                style,
            );
        }
        open.iter().for_each(|_| dot.close());
    }
}

/// Moves that ask the same in both directions share a line.
fn draw_arrows(dot: &mut Dot, arrows: &IndexSet<Arrow>) {
    if arrows.iter().any(|arrow| arrow.from.is_none()) {
        dot.node("anywhere", "anywhere", &[], ", shape=plaintext");
    }
    for (index, Arrow { from, to, label, is_locked }) in arrows.iter().enumerate() {
        let back = from.and_then(|from| {
            arrows.get_index_of(&Arrow {
                from: Some(*to),
                to: from,
                label: label.clone(),
                is_locked: *is_locked,
            })
        });
        if back.is_none_or(|back| back > index) {
            let style = [(back.is_some(), ", dir=both"), (*is_locked, ", style=bold")];
            let style: String = style.iter().filter(|option| option.0).map(|option| option.1).collect();
            dot.edge(from.map_or("anywhere".into(), id), id(*to), label, &style);
        }
    }
}

fn id(node: NodeId) -> String {
    format!("n{}", node.index())
}
