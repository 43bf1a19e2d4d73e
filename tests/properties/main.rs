//! Seeded small logics that mix all features, with every answer compared with a brute force.
//!
//! | Variable | Meaning | Default |
//! |---|---|---|
//! | `RADO_FIRST_SEED` | The first logic's seed. | 0 |
//! | `RADO_LOGICS` | How many logics to try. | 30 to 200, by the test |
//! | `RADO_ENGINES` | Any of `auto`, `varisat` and `z3`, separated by commas. | all in this build |
//! | `RADO_BUDGET_MS` | The budget of each question. An `unknown` is a failure. | the library's |
//! | `RADO_KEEP_GOING` | Try every logic whatever fails, then show this many small failures. | stop at the first |
//!
//! For a long run: `RADO_LOGICS=100000 cargo test --release --test properties -- --nocapture`.

mod authors;
mod brute;
mod check;
mod doors;
mod entrances;
mod explanations;
mod generate;
mod model;
mod print;
mod question;
mod reasons;
mod replay;
mod run;
mod shrink;
mod variety;

use std::str::FromStr;

use check::Engine;

const ENGINES: &[Engine] = &[
    None,
    Some("varisat"),
    #[cfg(feature = "z3")]
    Some("z3"),
];

fn variable<T: FromStr>(name: &str) -> Option<T> {
    let text = std::env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} cannot be {text:?}")))
}

/// The seeds to try, which are `usual` many unless a variable says otherwise.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    let first = variable("RADO_FIRST_SEED").unwrap_or(0);
    first..first + variable("RADO_LOGICS").unwrap_or(usual)
}

/// The library's game of this source, with these values of its settings.
fn load(text: &str, settings: &[(usize, i64)]) -> Result<rado::Game, rado::LoadError> {
    let logic = rado::Logic::from_text("case.rado", text)?;
    Ok(rado::Game::new(logic.configure(&logic.choose(&[], settings)?)?))
}

fn engine_named(name: &str) -> Engine {
    let found = ENGINES.iter().find(|engine| engine.unwrap_or("auto") == name);
    *found.unwrap_or_else(|| panic!("this build has no engine {name:?}"))
}

/// Each of these once showed a fault that the first few hundred do not.
#[test]
fn the_rare_logics_agree_too() {
    for seed in [116_498, 118_409, 157_885, 173_391, 196_249, 227_103, 236_987, 613_729] {
        let plan = run::Plan { seeds: seed..seed + 1, engines: vec![None], keep_going: None };
        let report = plan.run();
        assert!(report.passed(), "\n{}", plan.describe_failures(report));
    }
}

#[test]
fn every_answer_agrees_with_the_brute_force() {
    let named = |names: String| names.split(',').map(engine_named).collect();
    let plan = run::Plan {
        seeds: seeds(200),
        engines: variable("RADO_ENGINES").map_or_else(|| ENGINES.to_vec(), named),
        keep_going: variable("RADO_KEEP_GOING"),
    };
    let report = plan.run();
    println!(
        "{} logics: {} questions compared, {} too large for the brute force, {} with no defined answer",
        report.logics, report.compared, report.too_large, report.undefined
    );
    assert!(report.passed(), "\n{}", plan.describe_failures(report));
}
