//! Problems that would run for years end when their budget does.

use std::thread;
use std::time::Duration;

use encodings::{Bool, Budget, Formula, Int, Solver, Unknown};

use crate::engines;

const MOMENT: Duration = Duration::from_millis(150);

/// Seats pigeons in one hole too few, in plain clauses. Returns who is left without a hole.
fn pigeons(f: &mut Formula) -> Vec<Bool> {
    let seats: Vec<Vec<Bool>> = (0..21).map(|_| (0..20).map(|_| f.boolean("")).collect()).collect();
    for (i, pigeon) in seats.iter().enumerate() {
        for (&a, &b) in seats[..i].iter().flat_map(|other| pigeon.iter().zip(other)) {
            let shared = f.all([a, b]);
            f.assert(!shared);
        }
    }
    seats.into_iter().map(|pigeon| !f.any(pigeon)).collect()
}

type Question = fn(&mut Solver, &mut Formula) -> Option<Unknown>;

const ENDLESS: [Question; 2] = [
    |solver, f| {
        let seated: Vec<Bool> = pigeons(f).into_iter().map(|left| !left).collect();
        solver.solve(f, &seated).err()
    },
    |solver, f| {
        // Two terms that always sum to 2 unless all are seated: a minimal model is easy, the least is not.
        let left = pigeons(f);
        let (anyone_left, which) = (f.any(left), f.boolean(""));
        let costs = [which, which, !which, !which].map(|b| f.all([b, anyone_left]));
        let mut over: Vec<Int> = costs.map(|b| f.indicator(b)).into();
        over.push(f.indicator(!anyone_left));
        solver.minimize(f, &[], &over).err()
    },
];

#[test]
fn a_deadline_stops_the_search_and_spares_other_solvers() {
    for (engine, ask) in engines().flat_map(|engine| ENDLESS.map(|ask| (engine, ask))) {
        let (mut other, mut small) = (Solver::new(engine, &Budget::default()), Formula::default());
        let x = small.integer("", 0, 1000);
        assert!(other.solve(&mut small, &[]).unwrap().is_some());

        let (mut solver, mut f) = (Solver::new(engine, &Budget::of(MOMENT)), Formula::default());
        assert_eq!(ask(&mut solver, &mut f), Some(Unknown::OutOfTime));
        assert_eq!(solver.core(&mut f, &[]), Err(Unknown::OutOfTime));

        let exact = small.is(x, 777);
        small.assert(exact);
        assert_eq!(other.solve(&mut small, &[]).unwrap().unwrap().integer(&small, x), 777);
    }
}

#[test]
fn cancelling_stops_the_search_and_no_solver_catches_ctrl_c() {
    for (engine, ask) in engines().flat_map(|engine| ENDLESS.map(|ask| (engine, ask))) {
        let budget = Budget::default();
        thread::scope(|scope| {
            let asked = scope.spawn(|| ask(&mut Solver::new(engine, &budget), &mut Formula::default()));
            thread::sleep(2 * MOMENT);
            let caught = catches_ctrl_c();
            budget.cancel();
            assert_eq!(asked.join().unwrap(), Some(Unknown::Cancelled));
            assert!(!caught, "{} catches SIGINT", engine.name());
        });
    }
}

/// Whether this process handles SIGINT. Only Linux tells.
fn catches_ctrl_c() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:"));
    caught.is_some_and(|mask| u64::from_str_radix(mask.trim(), 16).unwrap() & 0b10 != 0)
}

#[test]
fn a_deadline_stops_a_long_translation() {
    let mut f = Formula::default();
    let mut x = f.integer("", 0, i64::MAX);
    for _ in 0..20_000 {
        let divisor = f.integer("", 1, i64::MAX);
        x = f.quotient(x, divisor);
    }
    let something_left = f.at_least(x, 1);
    for engine in engines() {
        let answer = Solver::new(engine, &Budget::of(MOMENT)).solve(&mut f, &[something_left]);
        assert_eq!(answer.unwrap_err(), Unknown::OutOfTime);
    }
}
