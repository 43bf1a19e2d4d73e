//! Times each case of the hard families, from the logic's text to the reply.

#[path = "../tests/conformance/families.rs"]
mod families;

use divan::Bencher;
use rado::Logic;
use rado::query::{Request, Session};

/// Each case, as its family's name and its position there.
fn cases() -> impl Iterator<Item = String> {
    families::NAMES.into_iter().flat_map(|name| {
        let (_, cases) = families::generate(name, families::SIZE, 0);
        (0..cases.len()).map(move |position| format!("{name} {position}"))
    })
}

#[divan::bench(args = cases(), sample_size = 1, max_time = 2)]
fn answer(bencher: Bencher, case: &str) {
    let (name, position) = case.split_once(' ').unwrap();
    let (logic, cases) = families::generate(name, families::SIZE, 0);
    let request = Request::from_json(&cases[position.parse::<usize>().unwrap()].0.to_string()).unwrap();
    bencher.bench_local(|| Session::new(Logic::from_text(name, &logic).unwrap()).ask(&request).unwrap());
}

fn main() {
    divan::main();
}
