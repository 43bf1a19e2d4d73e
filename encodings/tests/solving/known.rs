//! Problems too large for the random tables, whose answers are known another way.

use encodings::{Bool, Budget, Engine, Formula, Int, Solver, Unknown};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::{on_each_engine, total};

fn require_value(f: &mut Formula, x: Int, k: i64) {
    let exact = f.is(x, k);
    f.assert(exact);
}

/// After these steps varisat 0.2.2 blames only two of the three assumptions.
#[test]
fn a_core_that_varisat_gets_wrong_is_repaired() {
    use varisat::{ExtendFormula, Lit};
    let literals = |numbers: &[isize]| numbers.iter().map(|&n| Lit::from_dimacs(n)).collect::<Vec<_>>();
    let steps: [(&[isize], &[isize]); 3] = [(&[1], &[-1]), (&[4], &[]), (&[-2, -3, -5], &[2, 3, 5])];
    let mut plain = varisat::Solver::new();
    for (clause, assuming) in steps {
        plain.add_clause(&literals(clause));
        plain.assume(&literals(assuming));
        plain.solve().unwrap();
    }
    assert_eq!(plain.failed_core().unwrap().len(), 2);

    on_each_engine(|f, solver| {
        let variables = [(); 5].map(|()| f.boolean(""));
        let terms = |numbers: &[isize]| -> Vec<Bool> {
            let term = |n: isize| variables[n.unsigned_abs() - 1];
            numbers.iter().map(|&n| if n < 0 { !term(n) } else { term(n) }).collect()
        };
        for (clause, assuming) in steps {
            let clause = f.any(terms(clause));
            f.assert(clause);
            let assuming = terms(assuming);
            assert_eq!(solver.core(f, &assuming).unwrap(), (!assuming.is_empty()).then_some(assuming));
        }
    });
}

#[test]
fn cores_stay_unsatisfiable_over_long_incremental_runs() {
    for seed in 0..1500 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (mut f, mut solver) = (Formula::default(), Solver::new(Engine::Varisat, &Budget::default()));
        let variables = [(); 7].map(|()| f.boolean(""));
        let mut rows: Vec<u32> = (0..128).collect();
        let holds = |row: u32, (i, sign): (usize, bool)| (row >> i & 1 == 1) == sign;
        let term = |(i, sign): (usize, bool)| if sign { variables[i] } else { !variables[i] };
        for _ in 0..10 {
            let [clause, assumed] = [3, 4].map(|most| -> Vec<(usize, bool)> {
                (0..rng.random_range(1..=most)).map(|_| (rng.random_range(0..7), rng.random())).collect()
            });
            let any = f.any(clause.iter().copied().map(term));
            f.assert(any);
            rows.retain(|&row| clause.iter().any(|&literal| holds(row, literal)));
            let assuming: Vec<Bool> = assumed.iter().copied().map(term).collect();
            let core = solver.core(&mut f, &assuming).unwrap();
            let blamed = core.as_ref().unwrap_or(&assuming);
            let fits = |&row: &u32| assumed.iter().all(|&b| !blamed.contains(&term(b)) || holds(row, b));
            assert_eq!(rows.iter().any(fits), core.is_none(), "seed {seed}");
        }
    }
}

#[test]
fn every_way_to_pay_is_a_minimal_model() {
    let triples = (0..=48).flat_map(|a| (0..=48).flat_map(move |b| (0..=48).map(move |c| [a, b, c])));
    let ways: Vec<[i64; 3]> = triples.filter(|[a, b, c]| 7 * a + 11 * b + 13 * c == 634).collect();
    on_each_engine(|f, solver| {
        let coins = [(); 3].map(|()| f.integer("", 0, 48));
        let paid = f.sum([7, 11, 13].into_iter().zip(coins));
        require_value(f, paid, 634);
        let (least, count) = (solver.minimize(f, &[], &coins).unwrap().unwrap(), total(f, &coins));
        assert_eq!(Some(least.integer(f, count)), ways.iter().map(|way| way.iter().sum()).min());

        let mut found = Vec::new();
        while let Some(model) = solver.minimal_model(f, &[], &coins).unwrap() {
            found.push(coins.map(|x| model.integer(f, x)));
            let fewer = coins.map(|x| f.at_most(x, model.integer(f, x) - 1));
            let different = f.any(fewer);
            f.assert(different);
        }
        found.sort_unstable();
        assert_eq!(found, ways);
    });
}

#[test]
fn least_hitting_sets_match_a_search_of_all_multisets() {
    for seed in 0..12 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let sets: Vec<[(usize, i64); 3]> =
            (0..30).map(|_| [(); 3].map(|()| (rng.random_range(0..7), rng.random_range(1..=3)))).collect();
        let multisets = (0..1i64 << 14).map(|code| [0, 1, 2, 3, 4, 5, 6].map(|kind| code >> (2 * kind) & 3));
        let hitting =
            multisets.filter(|have| sets.iter().all(|set| set.iter().any(|&(kind, k)| have[kind] >= k)));
        let least = hitting.map(|have| have.iter().sum()).min();
        on_each_engine(|f, solver| {
            let have = [(); 7].map(|()| f.integer("", 0, 3));
            let hits: Vec<Bool> = sets
                .iter()
                .map(|set| {
                    let ways = set.map(|(kind, k)| f.at_least(have[kind], k));
                    f.any(ways)
                })
                .collect();
            let (model, size) = (solver.minimize(f, &hits, &have).unwrap().unwrap(), total(f, &have));
            assert!(hits.iter().all(|&hit| model.boolean(f, hit)));
            assert_eq!(Some(model.integer(f, size)), least, "seed {seed}");
        });
    }
}

#[test]
fn counts_are_exact_at_every_threshold() {
    on_each_engine(|f, solver| {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut flags: Vec<Bool> =
            (0..40).map(|i| if i % 3 == 0 { !f.boolean("") } else { f.boolean("") }).collect();
        let ones: Vec<Int> = flags.iter().map(|&flag| f.indicator(flag)).collect();
        let count = total(f, &ones);
        for set in [0, 1, 2, 3, 20, 37, 38, 39, 40] {
            flags.shuffle(&mut rng);
            let fixed: Vec<Bool> =
                flags.iter().enumerate().map(|(i, &b)| if i < set { b } else { !b }).collect();
            for k in 0..=41 {
                let enough = f.at_least(count, k as i64);
                for (claim, is_true) in [(enough, set >= k), (!enough, set < k)] {
                    let model = solver.solve(f, &[&fixed[..], &[claim]].concat()).unwrap();
                    assert_eq!(model.is_some(), is_true, "{set} against {k}");
                }
            }
        }
    });
}

#[test]
fn a_permutation_matrix_has_one_entry_in_each_row_and_column() {
    on_each_engine(|f, solver| {
        let rows: Vec<Vec<Bool>> = (0..50).map(|_| (0..50).map(|_| f.boolean("")).collect()).collect();
        let columns: Vec<Vec<Bool>> = (0..50).map(|i| rows.iter().map(|row| row[i]).collect()).collect();
        rows.iter().chain(&columns).for_each(|line| f.assert_exactly_one(line));
        let model = solver.solve(f, &[rows[3][7]]).unwrap().unwrap();
        assert!(
            rows.iter()
                .chain(&columns)
                .all(|line| line.iter().filter(|&&b| model.boolean(f, b)).count() == 1)
        );
        let core = solver.core(f, &[rows[3][7], rows[20][20], rows[41][7]]).unwrap();
        assert_eq!(core, Some(vec![rows[3][7], rows[41][7]]));
    });
}

#[test]
fn the_whole_range_of_i64_is_exact() {
    on_each_engine(|f, solver| {
        let (x, y) = (f.integer("", i64::MIN, i64::MAX), f.integer("", i64::MIN, i64::MAX));
        let (billion, minus_seven) = (f.constant(1_000_000_000), f.constant(-7));
        let (quotient, remainder) = (f.quotient(x, billion), f.remainder(x, minus_seven));
        for value in [i64::MIN, -1_000_000_000_000_000_001, 0, i64::MAX] {
            let left_over = -(-i128::from(value)).rem_euclid(7) as i64;
            let right = [f.is(quotient, value.div_euclid(1_000_000_000)), f.is(remainder, left_over)];
            let (right, fixed, above) = (f.all(right), f.is(x, value), !f.le(y, x));
            assert!(solver.solve(f, &[fixed, right]).unwrap().is_some());
            assert!(solver.solve(f, &[fixed, !right]).unwrap().is_none());
            let next = solver.minimize(f, &[fixed, above], &[y]).unwrap();
            assert_eq!(next.map(|model| model.integer(f, y)), value.checked_add(1));
        }
    });
}

#[test]
fn deep_and_shared_terms_need_little_stack() {
    const DEPTH: i64 = 5000;
    let work = || {
        on_each_engine(|f, solver| {
            let (first, last) = (f.boolean(""), f.boolean(""));
            let (mut chain, mut ladder, mut level) = (first, [first, last], f.indicator(first));
            for step in 0..DEPTH {
                let (never, always) = (f.boolean(""), f.boolean(""));
                let facts = f.all([!never, always]);
                f.assert(facts);
                let either = f.any([chain, never]);
                chain = f.all([either, always]);
                ladder = [f.all(ladder), f.all([ladder[0], ladder[1], always])];
                let other = f.constant(step % 4);
                level = f.choose(always, level, other);
            }
            f.assert(ladder[0]);
            let model = solver.solve(f, &[]).unwrap().unwrap();
            assert!(model.boolean(f, chain) && model.boolean(f, last));
            assert_eq!(model.integer(f, level), 1);
            let kept = f.is(level, 1);
            assert!(solver.solve(f, &[!chain]).unwrap().is_none());
            assert!(solver.solve(f, &[!kept]).unwrap().is_none());
            assert!(f.dimacs(&Default::default()).unwrap().len().min(f.smtlib().len()) > DEPTH as usize);
        })
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn unseen_variables_are_false_or_lowest() {
    on_each_engine(|f, solver| {
        let early = f.integer("", -5, 900);
        let model = solver.solve(f, &[]).unwrap().unwrap();
        let (late, flag) = (f.integer("", 3, 9), f.boolean(""));
        let product = f.product(early, late);
        assert_eq!((model.integer(f, product), model.boolean(f, flag)), (-15, false));
    });
}

#[test]
fn constants_and_bounds_are_folded() {
    let mut f = Formula::default();
    let (x, y, b) = (f.integer("", 0, 5), f.integer("", 5, 9), f.boolean(""));
    assert_eq!([f.le(x, y), f.at_least(x, 6), f.all([b, !b])], [Bool::TRUE, Bool::FALSE, Bool::FALSE]);
    assert_eq!([f.min(x, y), f.max(x, y)], [x, y]);
    let both = f.sum([(2, x), (2, y)]);
    assert_eq!(f.bounds(both), (10, 28));
    assert_eq!(f.sum([(1, both), (-2, y), (-1, x)]), x);
    let negated = f.sum([(-1, y), (-1, x)]);
    assert_eq!(f.at_least(both, 17), f.at_most(negated, -9));
}

#[test]
fn an_empty_range_has_no_model() {
    on_each_engine(|f, solver| {
        let (x, b) = (f.integer("", 1, 0), f.boolean(""));
        assert!(solver.minimize(f, &[], &[x]).unwrap().is_none());
        assert_eq!(solver.core(f, &[b]).unwrap(), Some(vec![]));
    });
}

#[test]
fn terms_that_break_the_rules_get_no_answer() {
    type Operator = fn(&mut Formula, Int, Int) -> Int;
    let broken: [(Operator, &str); 3] = [
        (Formula::product, "a number is too large"),
        (|f, x, _| f.sum([(i64::MAX, x); 9]), "a number is too large"),
        (Formula::remainder, "a divisor may be 0"),
    ];
    for (operator, reason) in broken {
        on_each_engine(|f, solver| {
            let x = f.integer("", i64::MIN, i64::MAX);
            operator(f, x, x);
            assert_eq!(solver.solve(f, &[]).unwrap_err(), Unknown::GaveUp(reason.into()));
            assert!(
                [f.dimacs(&Default::default()).unwrap(), f.smtlib()]
                    .iter()
                    .all(|text| text.lines().count() == 1 && text.contains(reason))
            );
        });
    }
}

#[test]
fn z3_answers_only_where_it_is_built_in() {
    let answer = Solver::new(Engine::Z3, &Budget::default()).solve(&mut Formula::default(), &[]);
    assert_eq!(Engine::Z3.is_available(), cfg!(feature = "z3"));
    assert_eq!(matches!(answer, Err(Unknown::GaveUp(_))), !Engine::Z3.is_available());
}
