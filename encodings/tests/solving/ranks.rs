//! Chosen edges can hold together exactly when they have no cycle.

use encodings::{Bool, Budget, Engine, Formula, Ranks, Solver};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::{exports, on_each_engine};

/// Peels off edges whose source nothing enters.
fn is_acyclic(mut edges: Vec<(usize, usize)>) -> bool {
    while let Some(i) = edges.iter().position(|edge| edges.iter().all(|other| other.1 != edge.0)) {
        edges.swap_remove(i);
    }
    edges.is_empty()
}

fn random_edges(rng: &mut ChaCha8Rng, len: usize) -> Vec<(usize, usize)> {
    (0..rng.random_range(0..2 * len)).map(|_| (rng.random_range(0..len), rng.random_range(0..len))).collect()
}

#[test]
fn edges_hold_together_unless_they_form_a_cycle() {
    for len in 1..20 {
        on_each_engine(|f, solver| {
            let mut rng = ChaCha8Rng::seed_from_u64(len as u64);
            let ranks = Ranks::new(f, len);
            let mut known = Vec::new();
            for _ in 0..25 {
                let mut edges = random_edges(&mut rng, len);
                edges.retain(|(a, b)| a != b || len == 1);
                let chosen: Vec<Bool> = edges.iter().map(|&(a, b)| ranks.before(f, a, b)).collect();
                known.extend(edges.iter().copied().zip(chosen.iter().copied()));
                let model = solver.solve(f, &chosen).unwrap();
                assert_eq!(model.is_some(), is_acyclic(edges));
                if let Some(model) = model {
                    let holding = known.iter().filter(|&&(_, b)| model.boolean(f, b));
                    assert!(is_acyclic(holding.map(|&(edge, _)| edge).collect()));
                }
            }
        });
    }
}

/// Too dense to eliminate every vertex, so some are numbered.
#[test]
fn a_complete_graph_takes_its_longest_path_and_no_cycle() {
    let len = 150;
    let mut f = Formula::default();
    let ranks = Ranks::new(&mut f, len);
    let edges: Vec<Bool> = (0..len * len).map(|i| ranks.before(&mut f, i / len, i % len)).collect();
    let some = f.any(edges.iter().copied());
    f.assert(some);
    let mut solver = Solver::new(Engine::Varisat, &Budget::default());
    let mut path: Vec<Bool> = (1..len).map(|b| ranks.before(&mut f, b - 1, b)).collect();
    assert!(solver.solve(&mut f, &path).unwrap().is_some());
    path.push(ranks.before(&mut f, len - 1, 0));
    assert!(solver.solve(&mut f, &path).unwrap().is_none());
}

#[test]
fn exports_forbid_the_same_cycles() {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..40 {
        let mut f = Formula::default();
        let ranks = Ranks::new(&mut f, 7);
        let mut edges = random_edges(&mut rng, 7);
        edges.retain(|(a, b)| a != b);
        for &(a, b) in &edges {
            let chosen = ranks.before(&mut f, a, b);
            f.assert(chosen);
        }
        for solve in exports::SOLVERS {
            assert_eq!(solve(&f).is_some(), is_acyclic(edges.clone()));
        }
    }
}
