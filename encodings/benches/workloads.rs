//! Times typical problems on each engine. Arguments keep only the lines that contain them all.

use std::time::{Duration, Instant};

use encodings::{Bool, Budget, Engine, Formula, Int, Ranks, Solver, Unknown};
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

/// Returns a figure that doesn't depend on the engine.
type Workload = fn(&mut Bench) -> Result<i64, Unknown>;

struct Bench {
    f: Formula,
    solver: Solver,
    engine: Engine,
    rng: ChaCha8Rng,
}

fn main() {
    let workloads: [(&str, Workload); 12] = [
        ("1000 tiny questions", tiny),
        ("transport 40x100, 200 cuts", |bench| transport(bench, 40, 100, 16, 200)),
        ("transport 150x600, first solve", |bench| transport(bench, 150, 600, 100, 1)),
        ("transport 150x600, nearly full", |bench| transport(bench, 150, 600, 850, 1)),
        ("transport 150x600, 200 cuts", |bench| transport(bench, 150, 600, 100, 200)),
        ("permutation 100x100, 100 solves", permutation),
        ("hitting set, 100 minimal models", |bench| hitting_set(bench, false)),
        ("hitting set, 100 least models", |bench| hitting_set(bench, true)),
        ("coins, all minimal models", |bench| coins(bench, 48, 634, false)),
        ("coins, least model", |bench| coins(bench, 48, 634, true)),
        ("wide coins, least model", |bench| coins(bench, 1_000_000_000, 6_340_000_001, true)),
        ("ranks, 300 nodes, 50 solves", ranks),
    ];
    let filters: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, workload) in workloads {
        for engine in [Engine::Varisat, Engine::Z3].into_iter().filter(|engine| engine.is_available()) {
            let label = format!("{name:34} {:8}", engine.name());
            if filters.iter().all(|filter| label.contains(filter)) {
                let start = Instant::now();
                let solver = Solver::new(engine, &Budget::of(Duration::from_secs(60)));
                let rng = ChaCha8Rng::seed_from_u64(1);
                let result = workload(&mut Bench { f: Formula::default(), solver, engine, rng });
                println!("{label} {:9.1} ms  {result:?}", start.elapsed().as_secs_f64() * 1000.0);
            }
        }
    }
}

fn total(f: &mut Formula, terms: impl IntoIterator<Item = Int>) -> Int {
    f.sum(terms.into_iter().map(|x| (1, x)))
}

fn tiny(bench: &mut Bench) -> Result<i64, Unknown> {
    let mut solved = 0;
    for k in 0..1000 {
        let mut f = Formula::default();
        let terms = [(2, f.integer("", 0, 3)), (3, f.integer("", 0, 2)), (1, f.integer("", 0, 1))];
        let sum = f.sum(terms);
        let exact = f.is(sum, k % 16);
        solved += i64::from(Solver::new(bench.engine, &Budget::default()).solve(&mut f, &[exact])?.is_some());
    }
    Ok(solved)
}

/// Copies of kinds go to classes with limited room, under ever more demands. One kind has `filler` copies.
fn transport(
    Bench { f, solver, rng, .. }: &mut Bench,
    kinds: usize,
    classes: usize,
    filler: i64,
    cuts: usize,
) -> Result<i64, Unknown> {
    let mut amount = |most: i64| if rng.random_bool(0.8) { 1 } else { rng.random_range(2..=most) };
    let mut copies: Vec<i64> = (0..kinds).map(|_| amount(8)).collect();
    copies[0] = filler;
    let rooms: Vec<i64> = (0..classes).map(|_| amount(12)).collect();
    let n: Vec<Vec<Int>> = copies
        .iter()
        .map(|&copies| rooms.iter().map(|&room| f.integer("", 0, copies.min(room))).collect())
        .collect();
    for (row, &copies) in n.iter().zip(&copies) {
        let placed = total(f, row.iter().copied());
        let all_placed = f.is(placed, copies);
        f.assert(all_placed);
    }
    for (class, &room) in rooms.iter().enumerate() {
        let held = total(f, n.iter().map(|row| row[class]));
        let fits = f.at_most(held, room);
        f.assert(fits);
    }
    let mut possible = 0;
    for _ in 0..cuts {
        let reach = rng.random_range(classes / 20..classes / 2);
        let reached: Vec<usize> = (0..reach).filter(|_| rng.random_bool(0.9)).collect();
        let ways: Vec<Bool> = (0..rng.random_range(2..8))
            .map(|_| {
                let kind = rng.random_range(0..kinds);
                let found = total(f, reached.iter().map(|&class| n[kind][class]));
                f.at_least(found, rng.random_range(1..=copies[kind].min(10)))
            })
            .collect();
        let cut = f.any(ways);
        f.assert(cut);
        let here = f.at_least(n[rng.random_range(0..kinds)][rng.random_range(0..classes)], 1);
        possible += i64::from(solver.solve(f, &[here])?.is_some());
    }
    Ok(possible)
}

fn permutation(Bench { f, solver, rng, .. }: &mut Bench) -> Result<i64, Unknown> {
    let cells: Vec<Vec<Bool>> = (0..100).map(|_| (0..100).map(|_| f.boolean("")).collect()).collect();
    for i in 0..100 {
        f.assert_exactly_one(&cells[i]);
        f.assert_exactly_one(&cells.iter().map(|row| row[i]).collect::<Vec<_>>());
    }
    let mut chosen = Vec::new();
    for row in &cells {
        chosen.extend(row.choose(rng));
        if solver.solve(f, &chosen)?.is_none() {
            chosen.pop();
        }
    }
    Ok(chosen.len() as i64)
}

fn hitting_set(Bench { f, solver, rng, .. }: &mut Bench, least: bool) -> Result<i64, Unknown> {
    let copies: Vec<i64> =
        (0..150).map(|i| if i % 5 == 0 { rng.random_range(2..=i / 3 + 2) } else { 1 }).collect();
    let have: Vec<Int> = copies.iter().map(|&copies| f.integer("", 0, copies)).collect();
    let mut size = 0;
    for _ in 0..100 {
        for _ in 0..2 {
            let ways: Vec<Bool> = (0..rng.random_range(2..8))
                .map(|_| {
                    let kind = rng.random_range(0..have.len());
                    f.at_least(have[kind], rng.random_range(1..=copies[kind]))
                })
                .collect();
            let hit = f.any(ways);
            f.assert(hit);
        }
        let model =
            if least { solver.minimize(f, &[], &have)? } else { solver.minimal_model(f, &[], &have)? };
        let model = model.expect("having everything hits every set");
        size = if least { have.iter().map(|&x| model.integer(f, x)).sum() } else { size + 1 };
    }
    Ok(size)
}

fn coins(Bench { f, solver, .. }: &mut Bench, most: i64, price: i64, least: bool) -> Result<i64, Unknown> {
    let coins = [(); 3].map(|()| f.integer("", 0, most));
    let paid = f.sum([7, 11, 13].into_iter().zip(coins));
    let exact = f.is(paid, price);
    f.assert(exact);
    if least {
        let model = solver.minimize(f, &[], &coins)?.expect("the price can be paid");
        return Ok(coins.iter().map(|&x| model.integer(f, x)).sum());
    }
    let mut ways = 0;
    while let Some(model) = solver.minimal_model(f, &[], &coins)? {
        let fewer = coins.map(|x| f.at_most(x, model.integer(f, x) - 1));
        let different = f.any(fewer);
        f.assert(different);
        ways += 1;
    }
    Ok(ways)
}

/// Well-founded reachability in a sparse graph with two-way doors, a few of which are shut.
fn ranks(Bench { f, solver, rng, .. }: &mut Bench) -> Result<i64, Unknown> {
    let len = 300;
    let ranks = Ranks::new(f, len);
    let reached: Vec<Bool> = (0..len).map(|_| f.boolean("")).collect();
    let (mut ways, mut doors) = (vec![Vec::new(); len], Vec::new());
    for a in 1..len {
        for _ in 0..rng.random_range(1..3) {
            let (b, open) = (rng.random_range(a.saturating_sub(20)..a), f.boolean(""));
            doors.push(!open);
            for (from, to) in [(a, b), (b, a)] {
                let earlier = ranks.before(f, from, to);
                ways[to].push(f.all([open, reached[from], earlier]));
            }
        }
    }
    for (node, ways) in ways.into_iter().enumerate().skip(1) {
        let entered = f.any(ways);
        let supported = f.implies(reached[node], entered);
        f.assert(supported);
    }
    let mut possible = 0;
    for _ in 0..50 {
        doors.shuffle(rng);
        let assuming = [&doors[..60], &[reached[rng.random_range(0..len)]]].concat();
        possible += i64::from(solver.solve(f, &assuming)?.is_some());
    }
    Ok(possible)
}
