//! Times loading, and each query through a warm [`Session`], JSON aside.
//!
//! It runs on logics/teaching, or on the `.rado` files that `RADO_BENCH` lists (separated as in `PATH`). A
//! logic's requests are those of the `.jsonl` file beside it, and else are made from one of its own seeds.
//!
//! `RADO_BENCH=game.rado cargo bench -- verify`

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fmt, fs};

use divan::Bencher;
use rado::query::{Request, Session};
use rado::{Game, Logic};
use serde_json::{Map, Value, json};

struct Workload {
    path: PathBuf,
    session: Session,
    requests: Vec<Value>,
}

static WORKLOADS: LazyLock<Vec<Workload>> = LazyLock::new(|| {
    let mut paths: Vec<_> = match env::var_os("RADO_BENCH") {
        Some(list) => env::split_paths(&list).collect(),
        None => fs::read_dir("logics/teaching")
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.extension().unwrap() == "rado")
            .collect(),
    };
    paths.sort();
    paths.into_iter().map(Workload::new).collect()
});

impl Workload {
    fn new(path: PathBuf) -> Self {
        let session = Session::new(Logic::load(&[&path]).unwrap_or_else(|error| panic!("{error}")));
        let requests = match fs::read_to_string(path.with_extension("jsonl")) {
            Ok(cases) => cases.lines().map(request_of_case).collect(),
            Err(_) => requests_from_a_seed(&session),
        };
        Self { path, session, requests }
    }

    fn asking(&self, query: &str) -> impl Iterator<Item = Request> {
        let requests = self.requests.iter().filter(move |request| request["query"] == query);
        requests.map(|request| Request::from_json(&request.to_string()).unwrap())
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.path.file_stem().unwrap_or_default().display().fmt(formatter)
    }
}

fn request_of_case(line: &str) -> Value {
    let mut case: Map<_, _> = serde_json::from_str(line).unwrap();
    case.retain(|field, _| field != "expect" && field != "note");
    case.into()
}

/// Whole-placement queries get the seed, `where` half of it, and `reach` the items of that half.
fn requests_from_a_seed(session: &Session) -> Vec<Value> {
    let generate = |seed| json!({"query": "generate", "seed": seed});
    let reply: Value = serde_json::from_str(&session.ask_json(&generate(0).to_string())).unwrap();
    let placement = &reply["placement"];
    let items = placement["items"].as_object().unwrap_or_else(|| panic!("no seed to start from: {reply}"));
    let half: Map<_, _> = items.clone().into_iter().step_by(2).collect();
    let have: Map<_, _> =
        half.values().filter_map(|item| Some((item.as_str()?.to_owned(), json!(1)))).collect();
    let unplaced = items.values().skip(1).step_by(2).filter(|item| item.is_string()).take(8);
    let others = [
        json!({"query": "verify", "placement": placement}),
        json!({"query": "required", "placement": placement}),
        json!({"query": "spoiler", "placement": placement}),
        json!({"query": "hints", "placement": placement}),
        json!({"query": "blocked", "placement": {"items": half, "random": placement["random"], "shuffles": placement["shuffles"]}}),
        json!({"query": "formula"}),
        json!({"query": "contested", "have": have}),
        json!({"query": "reach", "have": have}),
        json!({"query": "needs", "target": "goal"}),
        json!({"query": "needs", "target": "goal", "minimum": true}),
    ];
    // The last locations of a logic tend to lie deep, where most items that matter cannot go.
    let deep = items.keys().rev().zip(unplaced.clone());
    let why_nots =
        deep.map(|(location, item)| json!({"query": "why_not", "placement": {"items": {location: item}}}));
    let places = unplaced.map(|item| json!({"query": "where", "item": item, "placement": {"items": half}}));
    (0..25).map(generate).chain(places).chain(why_nots).chain(others).collect()
}

#[divan::bench(args = WORKLOADS.iter(), max_time = 3)]
fn load(workload: &Workload) -> Game {
    let logic = Logic::load(&[&workload.path]).unwrap();
    Game::new(logic.configure(&logic.choose(&[], &[]).unwrap()).unwrap())
}

macro_rules! queries {
    ($($function:ident $query:literal)*) => {$(
        // A sample is one request, so the figures range over the requests.
        #[divan::bench(
            name = $query,
            args = WORKLOADS.iter().filter(|workload| workload.asking($query).next().is_some()),
            sample_size = 1,
            max_time = 3,
        )]
        fn $function(bencher: Bencher, workload: &Workload) {
            let requests: Vec<_> = workload.asking($query).collect();
            workload.session.ask(&requests[0]).unwrap();
            let mut turns = requests.iter().cycle();
            bencher.bench_local(|| workload.session.ask(turns.next().unwrap()).unwrap());
        }
    )*};
}

queries!(generate "generate" verify "verify" reach "reach" locations "where" needs "needs" required "required");
queries!(why_not "why_not" blocked "blocked" formula "formula" spoiler "spoiler" hints "hints" contested "contested");

fn main() {
    divan::main();
}
