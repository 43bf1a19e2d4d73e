//! Every question, asked in turn of one solver while its formula grows.

use std::time::Duration;

use encodings::{Bool, Budget, Engine, Int, Solver};

use crate::random::Case;

/// Runs `check` on the first seeds, as many as `ENCODINGS_CASES` says or else `default`.
pub fn for_seeds(default: u64, check: impl Fn(u64) + std::panic::RefUnwindSafe) {
    let count = std::env::var("ENCODINGS_CASES").map_or(default, |count| count.parse().unwrap());
    for seed in 0..count {
        assert!(std::panic::catch_unwind(|| check(seed)).is_ok(), "seed {seed} failed");
    }
}

fn agrees_with_brute_force(engine: Engine, seed: u64) {
    let mut case = Case::new(seed);
    let mut solver = Solver::new(engine, &Budget::of(Duration::from_secs(60)));
    for _ in 0..4 {
        case.grow();
        let (assumed, over) = (case.some(4, Case::condition), case.some(4, Case::number));
        let assuming: Vec<Bool> = assumed.iter().map(|b| b.term).collect();
        let terms: Vec<Int> = over.iter().map(|x| x.term).collect();
        let rows = case.rows(&assumed);

        let found = solver.solve(&mut case.f, &assuming).unwrap().map(|model| case.row_of(&rows, &model));
        assert_eq!(found.is_some(), !rows.is_empty());

        let core = solver.core(&mut case.f, &assuming).unwrap();
        assert_eq!(core.is_some(), rows.is_empty());
        if let Some(core) = core {
            assert!(core.iter().all(|b| assuming.contains(b)));
            let blamed: Vec<_> = assumed.iter().filter(|b| core.contains(&b.term)).cloned().collect();
            assert_eq!(case.rows(&blamed), []);
        }

        let minimal = solver.minimal_model(&mut case.f, &assuming, &terms).unwrap();
        assert_eq!(minimal.is_some(), !rows.is_empty());
        if let Some(model) = minimal {
            let best = case.row_of(&rows, &model);
            let within = |a: usize, b: usize| over.iter().all(|x| x.values[a] <= x.values[b]);
            assert!(rows.iter().all(|&row| !within(row, best) || within(best, row)));
        }

        let total = |row: usize| over.iter().map(|x| x.values[row]).sum::<i128>();
        let least = solver.minimize(&mut case.f, &assuming, &terms).unwrap();
        assert_eq!(
            least.map(|model| total(case.row_of(&rows, &model))),
            rows.iter().map(|&row| total(row)).min()
        );
    }
}

#[test]
fn varisat_agrees_with_brute_force() {
    for_seeds(400, |seed| agrees_with_brute_force(Engine::Varisat, seed));
}

#[test]
#[cfg(feature = "z3")]
fn z3_agrees_with_brute_force() {
    for_seeds(150, |seed| agrees_with_brute_force(Engine::Z3, seed));
}
