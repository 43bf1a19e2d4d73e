//! A world's nodes in their regions, with what is in each and the moves between them.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Dot;
use super::condition::{Conditions, conjuncts};
use crate::explain::regions_around;
use crate::syntax::counted;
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
        let mut map = Map::new(self, placement, zoom);
        self.steps.iter().for_each(|step| map.add(step));
        map.sum_up_regions();
        map.draw(zoom.region.is_none())
    }
}

/// What there is to draw.
struct Map<'a> {
    world: &'a World,
    placement: &'a Placement,
    conditions: Conditions<'a>,
    /// By node: what it is drawn as, and its box. A box goes by its first node.
    shapes: Vec<Shape<'a>>,
    boxes: Vec<NodeId>,
    /// By box.
    lines: Vec<Vec<String>>,
    arrows: IndexSet<Arrow>,
    /// By shuffle: the right ends that are joined.
    joined: Vec<FxHashSet<u32>>,
    /// The boxes that have an undecided end of each shuffle.
    loose_ends: BTreeSet<(ShuffleId, NodeId)>,
}

impl<'a> Map<'a> {
    fn new(world: &'a World, placement: &'a Placement, zoom: &Zoom) -> Self {
        let shapes: Vec<Shape> = world.nodes.iter().map(|node| zoom.shape(&node.head.path)).collect();
        let mut firsts = FxHashMap::default();
        let boxes =
            NodeId::all(shapes.len()).map(|node| *firsts.entry(shapes[node]).or_insert(node)).collect();
        Self {
            world,
            placement,
            conditions: Conditions::new(world),
            lines: vec![Vec::new(); shapes.len()],
            shapes,
            boxes,
            arrows: IndexSet::new(),
            joined: placement.joins.iter().map(|joins| joins.iter().flatten().copied().collect()).collect(),
            loose_ends: BTreeSet::new(),
        }
    }

    fn is_inside(&self, node: NodeId) -> bool {
        !self.shapes[node].is_outside
    }

    /// Whether the node is drawn as a region around it.
    fn is_region(&self, node: NodeId) -> bool {
        self.shapes[node].path != &*self.world.nodes[node].head.path
    }

    fn add(&mut self, step: &Step) {
        let name = match step.kind {
            StepKind::Move { to, lock } => return self.add_move(step, to, lock.is_some()),
            StepKind::Collect(spot) => {
                match (&self.world.spots[spot], self.placement.contents[spot].item()) {
                    (event, _) if event.is_event => format!("event {}", event.head.name),
                    (location, Some(item)) => {
                        format!("{} = {}", location.head.name, self.world.items[item].head.shown())
                    }
                    (location, None) => location.head.name.to_string(),
                }
            }
            StepKind::Action(ref head) => format!("action {}", head.name),
        };
        if let Some(&node) = step.at.first().filter(|&&node| self.is_inside(node)) {
            let needs = self.conditions.of_step(step);
            self.lines[self.boxes[node]].push(if needs.is_empty() {
                name
            } else {
                format!("{name} needs {needs}")
            });
        }
    }

    fn add_move(&mut self, step: &Step, to: NodeId, is_locked: bool) {
        if let Some((shuffle, left, right)) = self.join_of(step) {
            let partner = self.placement.joins[shuffle][left as usize];
            if partner.is_none() && !self.joined[shuffle].contains(&right) {
                let ends = step.at.iter().copied().chain([to]).filter(|&node| !self.shapes[node].is_outside);
                self.loose_ends.extend(ends.map(|node| (shuffle, self.boxes[node])));
            }
            if partner != Some(right) {
                return;
            }
        }
        let origins: Vec<Option<NodeId>> = if step.at.len() > 1 && step.at.len() == self.shapes.len() {
            Vec::from_iter(self.is_inside(to).then_some(None))
        } else {
            let origins = step.at.iter().filter(|&&from| self.is_inside(from) || self.is_inside(to));
            origins.map(|&from| self.boxes[from]).filter(|&from| from != self.boxes[to]).map(Some).collect()
        };
        let (to, label) = (self.boxes[to], self.conditions.of_step(step));
        self.arrows.extend(origins.into_iter().map(|from| Arrow {
            from,
            to,
            label: label.clone(),
            is_locked,
        }));
    }

    fn join_of(&self, step: &Step) -> Option<(ShuffleId, u32, u32)> {
        conjuncts(self.world, &step.guard).iter().find_map(|&part| match self.world.exprs[part] {
            Expr::Read(Leaf::Joined(shuffle, left, right)) => Some((shuffle, left, right)),
            _ => None,
        })
    }

    /// A region's box has its size in place of its contents.
    fn sum_up_regions(&mut self) {
        let (world, mut sizes) = (self.world, vec![[0; 2]; self.boxes.len()]);
        self.boxes.iter().for_each(|&own| sizes[own][0] += 1);
        for location in world.spots.iter().filter(|spot| !spot.is_event) {
            let mut boxes = world.steps[location.step].at.iter().map(|&node| self.boxes[node]);
            if let Some(own) = boxes.next().filter(|&own| boxes.all(|other| other == own)) {
                sizes[own][1] += 1;
            }
        }
        for (own, [nodes, locations]) in NodeId::all(sizes.len()).zip(sizes) {
            if nodes > 0 && self.is_region(own) {
                self.lines[own] =
                    vec![format!("{}, {}", counted(nodes, "node"), counted(locations, "location"))];
            }
        }
    }

    fn draw(mut self, has_goal: bool) -> String {
        let (world, mut dot) = (self.world, Dot::new("world"));
        let arrows = bundled(std::mem::take(&mut self.arrows), |node| self.is_region(node));
        let mut drawn: BTreeSet<NodeId> =
            self.boxes.iter().copied().filter(|&own| self.is_inside(own)).collect();
        drawn.extend(arrows.iter().flat_map(|arrow| arrow.from.into_iter().chain([arrow.to])));
        self.draw_boxes(&mut dot, &drawn);
        if has_goal {
            dot.node("goal", "Goal", &[self.conditions.label(&[world.goal])], ", shape=note");
        }
        draw_arrows(&mut dot, &arrows);
        for shuffle in self.loose_ends.iter().map(|end| end.0).collect::<BTreeSet<_>>() {
            let title = world.shuffles[shuffle].head.shown();
            dot.node(format_args!("s{}", shuffle.index()), title, &[], ", shape=diamond");
        }
        for (shuffle, node) in self.loose_ends {
            dot.edge(id(node), format_args!("s{}", shuffle.index()), "", ", dir=none, style=dashed");
        }
        dot.finish()
    }

    fn draw_boxes(&self, dot: &mut Dot, drawn: &BTreeSet<NodeId>) {
        let shapes = &self.shapes;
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
            let (head, shape) = (&self.world.nodes[*node].head, shapes[*node]);
            let (title, outline) = match shape.path {
                "" => ("Locations", ""),
                path if shape.is_outside => (path, ", style=dashed"),
                path if path == &*head.path => (&*head.name, ""),
                path => (path.rsplit('.').next().unwrap_or(path), ", shape=box3d"),
            };
            let border = if shape == shapes[self.world.start] { ", peripheries=2" } else { "" };
            dot.node(id(*node), title, &self.lines[*node], &format!("{outline}{border}"));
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
