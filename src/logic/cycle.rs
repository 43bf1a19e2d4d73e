//! Ordering things that refer to each other, and naming the cycle when there is one.

use petgraph::algo::{astar, toposort};
use petgraph::graph::{DiGraph, NodeIndex};

/// The numbers below `count`, each before all that it has an edge to; or else the members of one cycle.
pub(crate) fn order(
    count: usize,
    edges: impl Iterator<Item = (usize, usize)>,
) -> Result<Vec<usize>, Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(count, 0);
    (0..count).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges.map(|(from, to)| (NodeIndex::<u32>::new(from), NodeIndex::new(to))));
    let indices = |nodes: Vec<NodeIndex>| nodes.into_iter().map(NodeIndex::index).collect();
    toposort(&graph, None).map(indices).map_err(|cycle| {
        let member = cycle.node_id();
        let round = astar(&graph, member, |node| graph.contains_edge(node, member), |_| 1, |_| 0);
        indices(round.map_or_else(|| vec![member], |(_, path)| path))
    })
}

/// A hint such as `the cycle is a -> b -> a`, from `a` and `b`.
pub(crate) fn hint<'a>(members: impl Iterator<Item = &'a str>) -> String {
    let mut names: Vec<&str> = members.collect();
    names.extend(names.first().copied());
    if names.len() > 12 {
        names.splice(9..names.len() - 2, ["..."]);
    }
    format!("the cycle is {}", names.join(" -> "))
}
