//! Fair draws against full enumeration, and `stats`.

use std::collections::HashMap;

use rado::world::{Content, ItemId, Placement, ShuffleId};
use rado::{Fairness, Game, Generated, Logic, Options, Sampling};
use serde_json::json;

use crate::support::{Asker, CAVE, Folder};

/// Restrictions that overlap, with neither inside the other.
const OVERLAP: &str = "item A  item B  item C  filler Dust
location P  location Q  location R  location S needs A  location T needs B
restrict A to [P, Q, R]  restrict B to [Q, R, S]  forbid C in Q
goal A and B and C";

const LADDER: &str = "item A  item B  item Prize  filler Dust
location P  location Q  location R needs A  location S needs A and B  location T needs B
goal Prize  require reachable everything";

const KEYS: &str = "consumable Key * 2  item Crown  filler Bone
node Hall { location Urn  location Niche  location Sill }
node Side { location Shelf }
node Back { location Altar }
lock Hall <-> Side needs spend(Key)
lock Hall <-> Back needs spend(Key)
start at Hall  goal Crown";

const DOORS: &str = "item Oar  item Star  random ebb: bool
node Square { location Well  link <-> Red  link <-> Blue needs Oar  link <-> Green needs ebb }
node Red  node Blue  node Green
node Inn { location Cellar }  node Shop  node Tower
shuffle Doors { Red <-> Inn, Blue <-> Shop, Green <-> Tower }
start at Square  goal Star";

const PAIRS: &str = "item Rope  item Gem
node A { location Box  link <-> B needs Rope }  node B
node C { location Jar }  node D  node E { link <-> F }  node F
shuffle Pipes freely { A <-> C, B <-> D, E <-> F }
start at A  goal Gem";

/// Two placements, and no single swap leads from either to a valid one.
const CYCLE: &str = "item A  item B  item C  location P  location Q  location R
forbid A in P  forbid B in Q  forbid C in R  goal true";

const LOGICS: [(&str, &str); 6] = [
    ("overlap", OVERLAP),
    ("ladder", LADDER),
    ("keys", KEYS),
    ("doors", DOORS),
    ("pairs", PAIRS),
    ("cycle", CYCLE),
];

fn game(text: &str) -> Game {
    let logic = Logic::from_text("test.rado", text).unwrap();
    Game::new(logic.configure(&logic.choose(&[], &[]).unwrap()).unwrap())
}

/// The ways to decide the first thing that the placement leaves open.
fn branches(game: &Game, placement: &Placement) -> Option<Vec<Placement>> {
    let world = game.world();
    let with = |change: &dyn Fn(&mut Placement)| {
        let mut changed = placement.clone();
        change(&mut changed);
        changed
    };
    if let Some(spot) = placement.contents.iter().position(|&content| content == Content::Undecided) {
        let placed = |item| placement.contents.iter().filter(|content| content.item() == Some(item)).count();
        let left =
            ItemId::all(world.items().len()).filter(|&id| placed(id) < world.items()[id].pool as usize);
        let contents = left.map(Content::Item).chain([world.leftover()]);
        return Some(contents.map(|content| with(&|next| next.contents[spot] = content)).collect());
    }
    if let Some(random) = placement.randoms.iter().position(Option::is_none) {
        let range = world.randoms()[random].domain.range();
        return Some(
            (range.low..=range.high).map(|n| with(&|next| next.randoms[random] = Some(n))).collect(),
        );
    }
    let (joins, id) = (placement.joins.first()?, ShuffleId::new(0));
    let left = joins.iter().position(Option::is_none)? as u32;
    let is_free =
        |&right: &u32| !joins.contains(&Some(right)) && (right != left || !world.shuffles()[id].freely);
    let rights = (0..joins.len() as u32).filter(is_free);
    Some(rights.map(|right| with(&|next| next.join(world, id, left, right))).collect())
}

fn valid_placements(game: &Game, given: &Placement) -> Vec<Placement> {
    match branches(game, given) {
        Some(branches) => branches.iter().flat_map(|branch| valid_placements(game, branch)).collect(),
        None if game.verify(given, &Options::default()).unwrap().valid() => vec![given.clone()],
        None => Vec::new(),
    }
}

/// How often each valid placement was drawn, in `each` times as many seeds as there are of them.
fn tally(game: &Game, given: &Placement, each: usize, fair: Option<(Fairness, Sampling)>) -> Vec<f64> {
    let mut counts: HashMap<_, _> =
        valid_placements(game, given).into_iter().map(|valid| (valid, 0.0)).collect();
    assert!(counts.len() > 1);
    for seed in 0..(each * counts.len()) as u64 {
        let generated = match fair {
            Some((fairness, _)) => game.generate_fair(seed, fairness, given, &Options::default()),
            None => game.generate(seed, given, &Options::default()),
        };
        let Generated::Placed { placement, fair: used, .. } = generated.unwrap().answer else {
            panic!("{seed}")
        };
        assert_eq!(used, fair.map(|fair| fair.1));
        *counts.get_mut(&placement).expect("it is valid") += 1.0;
    }
    counts.into_values().collect()
}

/// Whether chi-square is below its 99.99th percentile, by Wilson and Hilferty's approximation.
fn looks_uniform(counts: &[f64]) -> bool {
    let (expected, freedom) = (counts.iter().sum::<f64>() / counts.len() as f64, counts.len() as f64 - 1.0);
    let chi_square: f64 = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
    let variance = 2.0 / (9.0 * freedom);
    chi_square < freedom * (1.0 - variance + 3.72 * variance.sqrt()).powi(3)
}

fn assert_uniform(each: usize, fair: (Fairness, Sampling)) {
    for (name, text) in LOGICS {
        let game = game(text);
        let counts = tally(&game, &game.world().blank_placement(), each, Some(fair));
        assert!(looks_uniform(&counts), "{name}: {counts:?}");
    }
}

const REJECTION: (Fairness, Sampling) = (Fairness { deals: 20_000, sweeps: 0 }, Sampling::Rejection);
const SWAPS: (Fairness, Sampling) = (Fairness { deals: 0, sweeps: 25 }, Sampling::Swaps);

#[test]
fn rejection_is_uniform() {
    assert_uniform(200, REJECTION);
}

#[test]
fn the_chain_is_uniform() {
    assert_uniform(12, SWAPS);
}

#[test]
fn both_methods_keep_what_is_given() {
    let game = game(DOORS);
    let mut given = game.world().blank_placement();
    given.join(game.world(), ShuffleId::new(0), 0, 0);
    given.randoms[0] = Some(1);
    for fair in [REJECTION, SWAPS] {
        assert!(looks_uniform(&tally(&game, &given, 12, Some(fair))));
    }
}

/// With `--nocapture`, this prints the figures of docs/fairness.md.
#[test]
fn the_default_fill_reaches_every_placement_but_is_biased() {
    const EACH: usize = 300;
    let mut biased = 0;
    for (name, text) in LOGICS {
        let game = game(text);
        let counts = tally(&game, &game.world().blank_placement(), EACH, None);
        let ratios = || counts.iter().map(|count| count / EACH as f64);
        let distance = 50.0 * ratios().map(|ratio| (ratio - 1.0).abs()).sum::<f64>() / counts.len() as f64;
        let (least, most) = (ratios().fold(1.0, f64::min), ratios().fold(1.0, f64::max));
        println!("| {name} | {} | {distance:.0}% | {least:.2} | {most:.2} |", counts.len());
        assert!(least > 0.0, "{name}");
        biased += usize::from(!looks_uniform(&counts));
    }
    assert!(biased > 0, "the chi-square test should be able to fail");
}

#[test]
fn the_reply_says_how_it_was_drawn() {
    let fair = json!({"query": "generate", "fair": true, "seed": 1});
    assert_eq!(Asker::new(CAVE).ask(fair.clone())["method"], "rejection");
    assert!(Asker::new(CAVE).ask(json!({"query": "generate"})).get("method").is_none());
    let needle = Asker::new(&format!("{CAVE} random pin: 0 to 999999999  require pin < 1"));
    let reply = needle.ask(fair.clone());
    assert_eq!((&reply["method"], &reply["placement"]["random"]["pin"]), (&json!("swaps"), &json!(0)));
    let hopeless = Asker::new(&format!("{CAVE} forbid Lamp in Porch"));
    assert_eq!(hopeless.ask(fair)["possible"], false);
    assert_eq!(hopeless.ask(json!({"query": "stats"}))["possible"], false);
}

#[test]
fn a_fair_seed_is_saved_and_read_back() {
    let folder = Folder::new();
    folder.rado("generate cave.rado --fair --seed 3 --out fair.json").exits(0);
    assert!(folder.read("fair.json").contains(r#""method": "rejection""#));
    folder.rado("verify cave.rado -p fair.json").exits(0);
    let shown = folder.rado("generate cave.rado --fair --seed 3").out;
    assert!(shown.starts_with("Seed 3, drawn fairly by rejection\n"), "{shown}");
}

#[test]
fn stats_count_what_generate_gives() {
    let ladder = Asker::new(LADDER);
    for fair in [false, true] {
        let (mut locations, mut spheres) = (HashMap::<String, u64>::new(), Vec::new());
        for seed in 7..47 {
            let placement =
                ladder.ask(json!({"query": "generate", "seed": seed, "fair": fair}))["placement"].take();
            let location =
                placement["items"].as_object().unwrap().iter().find(|entry| entry.1 == "B").unwrap().0;
            *locations.entry(location.clone()).or_default() += 1;
            let sphere = usize::from(location == "R");
            spheres.resize(spheres.len().max(sphere + 1), 0);
            spheres[sphere] += 1;
        }
        let stats =
            ladder.ask(json!({"query": "stats", "seed": 7, "count": 40, "fair": fair, "items": ["b"]}));
        assert_eq!(
            stats["items"],
            json!({"B": {"locations": locations, "spheres": spheres, "unreachable": 0}})
        );
        assert_eq!(stats["by_rejection"], if fair { 40 } else { 0 });
    }
    ladder.refuses(json!({"query": "stats", "count": 0}), "a whole number from 1");
}

#[test]
fn stats_are_written_as_csv_and_html_in_which_names_stay_text() {
    let folder = Folder::new();
    let logic =
        r#"item Lamp "=<b>\"Lamp\" & co"  filler Moss  location Porch  location Pit needs false  goal Lamp"#;
    folder.write("odd.rado", logic);
    folder.rado("stats odd.rado --count 4 --out odd.csv").exits(0);
    let csv = "item,kind,where,count,share
Lamp,location,Porch,4,1.000000
Lamp,location,Pit,0,0.000000
Lamp,sphere,0,4,1.000000
Moss,location,Porch,0,0.000000
Moss,location,Pit,4,1.000000
Moss,sphere,unreachable,4,1.000000
";
    assert_eq!(folder.read("odd.csv"), csv);
    let html = folder.rado("stats odd.rado --count 4 --format html").exits(0).out;
    assert!(html.contains("=&lt;b&gt;&quot;Lamp&quot; &amp; co") && !html.contains("<b>"), "{html}");
    assert_eq!(html.matches(">100.0</td>").count(), 4);
}
