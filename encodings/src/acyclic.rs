//! Clauses that keep the chosen edges of a graph free of cycles.
//!
//! Vertices with few neighbours are eliminated in turn (Rankooh and Rintanen): two edges through such a
//! vertex imply a shortcut past it, so a cycle shrinks until it is a loop, which is forbidden, or lies among
//! the vertices that are left. Those are numbered, and numbers rise along edges. Solvers find
//! numbers far harder than shortcuts, but numbers keep the clauses for a dense graph few.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Budget, Formula, Int, Unknown};

/// How many clauses an elimination order is planned to take at most.
const PLANNED_CLAUSES: usize = 1_000_000;

/// Where a back end takes the clauses.
pub(crate) trait Clauses {
    type Literal: Clone;

    fn fresh(&mut self) -> Self::Literal;

    /// Adds that the premises together imply the conclusion or, with none, cannot all hold.
    fn imply(&mut self, premises: &[&Self::Literal], conclusion: Option<Self::Literal>);

    /// Holds when the number of `source` is below that of `target`.
    fn rises(&mut self, f: &Formula, source: Int, target: Int) -> Self::Literal;
}

/// A source, a target, and the literal that holds when they are joined.
type Edge<L> = (Int, Int, L);

pub(crate) struct Acyclic<L> {
    pub(crate) edges: Vec<Edge<L>>,
    encoded: usize,
    /// How many edges there were when the elimination was planned.
    planned: usize,
    elimination: Elimination<L>,
}

impl<L> Default for Acyclic<L> {
    fn default() -> Self {
        Self {
            edges: Vec::new(),
            encoded: 0,
            planned: 0,
            elimination: Elimination::new(FxHashMap::default()),
        }
    }
}

impl<L: Clone> Acyclic<L> {
    /// Adds the clauses for the new edges. They follow the old plan until it fits the graph badly; the
    /// clauses of a plan that is given up do no harm, and stay.
    pub(crate) fn encode(
        &mut self,
        f: &Formula,
        out: &mut impl Clauses<Literal = L>,
        budget: &Budget,
    ) -> Result<(), Unknown> {
        while let Some(edge) = self.edges.get(self.encoded) {
            let is_stale = self.planned < self.edges.len() && self.elimination.clauses > 2 * PLANNED_CLAUSES;
            if is_stale || self.edges.len() > 2 * self.planned {
                self.elimination = Elimination::new(plan(&self.edges, budget)?);
                (self.encoded, self.planned) = (0, self.edges.len());
            } else {
                self.elimination.add(f, out, edge, budget)?;
                self.encoded += 1;
            }
        }
        Ok(())
    }
}

/// The turn of each vertex to eliminate: always the one with the fewest paths through it.
fn plan<L>(edges: &[Edge<L>], budget: &Budget) -> Result<FxHashMap<Int, usize>, Unknown> {
    // The sources and the targets of each vertex.
    let mut graph: FxHashMap<Int, [FxHashSet<Int>; 2]> = FxHashMap::default();
    for &(source, target, _) in edges {
        graph.entry(target).or_default()[0].insert(source);
        graph.entry(source).or_default()[1].insert(target);
    }
    let cost = |[sources, targets]: &[FxHashSet<Int>; 2]| sources.len() * targets.len();
    let mut queue: BTreeSet<(usize, Int)> =
        graph.iter().map(|(&vertex, sides)| (cost(sides), vertex)).collect();
    let (mut turns, mut clauses) = (FxHashMap::default(), 0);
    while let Some((paths, vertex)) =
        queue.pop_first().filter(|(paths, _)| clauses + paths <= PLANNED_CLAUSES)
    {
        budget.check()?;
        clauses += paths;
        turns.insert(vertex, turns.len());
        let sides = graph.remove(&vertex).unwrap_or_default();
        for (side, opposite) in [(0, 1), (1, 0)] {
            for &neighbour in &sides[side] {
                let theirs = graph.entry(neighbour).or_default();
                queue.remove(&(cost(theirs), neighbour));
                theirs[opposite].remove(&vertex);
                theirs[opposite].extend(sides[opposite].iter().filter(|&&other| other != neighbour));
                queue.insert((cost(theirs), neighbour));
            }
        }
    }
    Ok(turns)
}

struct Elimination<L> {
    turns: FxHashMap<Int, usize>,
    /// By their ends, literals that hold when an edge or a shortcut joins them.
    paths: FxHashMap<(Int, Int), L>,
    /// The paths whose consequences have no clauses yet.
    fresh: Vec<Edge<L>>,
    /// For an eliminated vertex, its paths from and to the vertices that outlast it.
    sides: FxHashMap<Int, [Vec<Edge<L>>; 2]>,
    clauses: usize,
}

impl<L> Elimination<L> {
    fn new(turns: FxHashMap<Int, usize>) -> Self {
        Self {
            turns,
            paths: FxHashMap::default(),
            fresh: Vec::new(),
            sides: FxHashMap::default(),
            clauses: 0,
        }
    }
}

impl<L: Clone> Elimination<L> {
    fn add(
        &mut self,
        f: &Formula,
        out: &mut impl Clauses<Literal = L>,
        edge: &Edge<L>,
        budget: &Budget,
    ) -> Result<(), Unknown> {
        let path = self.path(out, edge.0, edge.1);
        out.imply(&[&edge.2], path);
        while let Some(path @ (source, target, _)) = self.fresh.pop() {
            budget.check()?;
            let turn = |vertex| self.turns.get(&vertex).copied().unwrap_or(usize::MAX);
            if turn(source) == turn(target) {
                let rises = out.rises(f, source, target);
                out.imply(&[&path.2], Some(rises));
                continue;
            }
            let leaves = turn(source) < turn(target);
            let sides = self.sides.entry(if leaves { source } else { target }).or_default();
            sides[usize::from(leaves)].push(path.clone());
            for other in &sides[usize::from(!leaves)].clone() {
                let (first, second) = if leaves { (other, &path) } else { (&path, other) };
                let shortcut = self.path(out, first.0, second.1);
                out.imply(&[&first.2, &second.2], shortcut);
                self.clauses += 1;
            }
        }
        Ok(())
    }

    /// The literal for a path between the two. A loop has none.
    fn path(&mut self, out: &mut impl Clauses<Literal = L>, source: Int, target: Int) -> Option<L> {
        (source != target).then(|| {
            let literal = self.paths.entry((source, target)).or_insert_with(|| {
                let literal = out.fresh();
                self.fresh.push((source, target, literal.clone()));
                literal
            });
            literal.clone()
        })
    }
}
