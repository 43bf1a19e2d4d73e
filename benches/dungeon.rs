//! Times a dungeon, from the grammar's text to the end of its proof, with a new seed each time.

#[allow(dead_code, unused_imports, reason = "only the program reads what is made")]
#[path = "../src/dungeon/mod.rs"]
mod dungeon;

use divan::Bencher;
use dungeon::{Grammar, Wishes, generate};
use rado::Options;

/// Rooms and keys.
const SIZES: [(usize, usize); 4] = [(16, 3), (160, 3), (160, 30), (1000, 30)];

#[divan::bench(args = SIZES, sample_size = 1, sample_count = 1000, max_time = 5)]
fn proved(bencher: Bencher, (rooms, keys): (usize, usize)) {
    let wishes = Wishes { rooms: Some(rooms), keys: Some(keys), ..Wishes::default() };
    let mut seed = 0;
    bencher.bench_local(|| {
        seed += 1;
        let grammar = Grammar::parse("default.json".as_ref(), Grammar::DEFAULT).unwrap();
        generate(&grammar, wishes.budget().unwrap(), &seed.into(), &Options::default()).unwrap()
    });
}

fn main() {
    divan::main();
}
