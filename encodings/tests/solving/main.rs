//! Both engines and both exports, against brute force and against problems with known answers.

mod budgets;
mod exports;
mod known;
mod properties;
mod random;
mod ranks;

use encodings::{Budget, Engine, Formula, Int, Solver};

fn engines() -> impl Iterator<Item = Engine> {
    [Engine::Varisat, Engine::Z3].into_iter().filter(|engine| engine.is_available())
}

/// Runs `check` with an empty formula and a fresh solver of each engine.
fn on_each_engine(check: impl Fn(&mut Formula, &mut Solver)) {
    for engine in engines() {
        println!("on {}", engine.name());
        check(&mut Formula::default(), &mut Solver::new(engine, &Budget::default()));
    }
}

fn total(f: &mut Formula, terms: &[Int]) -> Int {
    f.sum(terms.iter().map(|&x| (1, x)))
}
