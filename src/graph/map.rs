//! A world's nodes in their regions, with what is in each and the moves between them.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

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

/// Which part of a map to draw, and in how much detail. The default is all of it, in full.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Zoom {
    /// The path of a region or node to draw alone, with the nodes that it links to.
    pub region: Option<String>,
    /// Each region this many levels down is one box.
    pub depth: Option<NonZeroUsize>,
}

/// What a node is drawn as. Those that share a box all have the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shape<'a> {
    /// The node's own, or a region's that stands for it.
    path: &'a str,
    is_outside: bool,
}

impl Zoom {
    fn shape<'a>(&self, path: &'a str) -> Shape<'a> {
        let levels = || regions_around(path).chain([path]);
        let above =
            self.region.as_ref().map_or(Some(0), |region| Some(levels().position(|it| it == region)? + 1));
        let level = above
            .zip(self.depth)
            .and_then(|(above, depth)| levels().nth(above.checked_add(depth.get() - 1)?));
        Shape { path: level.unwrap_or(path), is_outside: above.is_none() }
    }
}

impl World {
    /// The map as DOT, with the items and joins that `placement` decides. Undecided ends meet at their shuffle.
    pub fn to_dot(&self, placement: &Placement) -> String {
        self.part_to_dot(placement, &Zoom::default())
    }

    /// The same, for a part of the map or with less detail.
    pub fn part_to_dot(&self, placement: &Placement, zoom: &Zoom) -> String {
        let (mut dot, conditions) = (Dot::new("world", "LR"), Conditions::new(self));
        let shapes: Vec<Shape> = self.nodes.iter().map(|node| zoom.shape(&node.head.path)).collect();
        // A box goes by its first node.
        let mut firsts = FxHashMap::default();
        let boxes: Vec<NodeId> =
            NodeId::all(shapes.len()).map(|node| *firsts.entry(shapes[node]).or_insert(node)).collect();
        let is_inside = |&node: &NodeId| !shapes[node].is_outside;
        let (mut listed, mut arrows) = (vec![Vec::new(); self.nodes.len()], IndexSet::new());
        let mut loose_ends = BTreeSet::new();
        for step in &self.steps {
            let StepKind::Move { to, lock } = step.kind else {
                let line = self.describe(step, placement, &conditions);
                step.at
                    .first()
                    .copied()
                    .filter(is_inside)
                    .into_iter()
                    .for_each(|node| listed[boxes[node]].push(line.clone()));
                continue;
            };
            if let Some((shuffle, left, right)) = self.join_of(step) {
                let joins = &placement.joins[shuffle];
                if joins[left as usize].is_none() && !joins.contains(&Some(right)) {
                    let ends = step.at.iter().copied().chain([to]).filter(is_inside);
                    loose_ends.extend(ends.map(|node| (shuffle, boxes[node])));
                }
                if joins[left as usize] != Some(right) {
                    continue;
                }
            }
            let arrow = |from| Arrow {
                from,
                to: boxes[to],
                label: conditions.of_step(step),
                is_locked: lock.is_some(),
            };
            if step.at.len() > 1 && step.at.len() == self.nodes.len() {
                arrows.extend(is_inside(&to).then(|| arrow(None)));
            } else {
                let origins = step.at.iter().filter(|from| is_inside(from) || is_inside(&to));
                let origins = origins.map(|&from| boxes[from]).filter(|&from| from != boxes[to]);
                arrows.extend(origins.map(|from| arrow(Some(from))));
            }
        }
        let is_region = |node: NodeId| shapes[node].path != &*self.nodes[node].head.path;
        for (first, lines) in NodeId::all(shapes.len()).zip(&mut listed) {
            if boxes[first] == first && is_region(first) {
                *lines = vec![self.summary(|node| boxes[node] == first)];
            }
        }
        let arrows = bundled(arrows, is_region);
        let mut drawn: BTreeSet<NodeId> = boxes.iter().copied().filter(is_inside).collect();
        drawn.extend(arrows.iter().flat_map(|arrow| arrow.from.into_iter().chain([arrow.to])));
        self.draw_nodes(&mut dot, &drawn, &shapes, &listed);
        if zoom.region.is_none() {
            dot.node("goal", "Goal", &[conditions.label(&[self.goal])], ", shape=note");
        }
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

    fn summary(&self, is_member: impl Fn(NodeId) -> bool) -> String {
        let nodes = NodeId::all(self.nodes.len()).filter(|&node| is_member(node)).count();
        let locations = self.spots.iter().filter(|spot| !spot.is_event);
        let locations =
            locations.filter(|spot| self.steps[spot.step].at.iter().all(|&node| is_member(node))).count();
        let ending = |count: usize| if count == 1 { "" } else { "s" };
        format!("{nodes} node{}, {locations} location{}", ending(nodes), ending(locations))
    }

    fn draw_nodes(&self, dot: &mut Dot, drawn: &BTreeSet<NodeId>, shapes: &[Shape], listed: &[Vec<String>]) {
        let regions = |shape: Shape<'_>| if shape.is_outside { 0 } else { usize::MAX };
        let mut nodes: Vec<(Vec<&str>, NodeId)> = drawn
            .iter()
            .map(|&node| (regions_around(shapes[node].path).take(regions(shapes[node])).collect(), node))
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
            let (head, shape) = (&self.nodes[*node].head, shapes[*node]);
            let (title, outline) = match shape.path {
                "" => ("Locations", ""),
                path if shape.is_outside => (path, ", style=dashed"),
                path if path == &*head.path => (&*head.name, ""),
                path => (path.rsplit('.').next().unwrap_or(path), ", shape=box3d"),
            };
            let border = if shape == shapes[self.start] { ", peripheries=2" } else { "" };
            dot.node(id(*node), title, &listed[*node], &format!("{outline}{border}"));
        }
        open.iter().for_each(|_| dot.close());
    }
}

/// Where a region is one box, its different moves to another box are one arrow that counts them.
fn bundled(arrows: IndexSet<Arrow>, is_region: impl Fn(NodeId) -> bool) -> IndexSet<Arrow> {
    let mut bundles: IndexMap<_, Vec<Arrow>> = IndexMap::new();
    for (index, arrow) in arrows.into_iter().enumerate() {
        let stays_apart = !(is_region(arrow.to) || arrow.from.is_some_and(&is_region));
        bundles.entry((arrow.from, arrow.to, stays_apart.then_some(index))).or_default().push(arrow);
    }
    let bundle = |((from, to, _), mut arrows): (_, Vec<Arrow>)| match arrows.len() {
        1 => arrows.remove(0),
        ways => Arrow { from, to, label: format!("{ways} ways"), is_locked: false },
    };
    bundles.into_iter().map(bundle).collect()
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
