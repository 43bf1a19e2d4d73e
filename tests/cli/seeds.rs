//! A seed is a promise: one placement, however it is asked for.

use std::fs;

use serde_json::json;

use crate::support::{Asker, CAVE, Folder, expect_file, files_in, teaching_logics};

const ISLAND: &str = "generate logics/teaching/island.rado";

#[test]
fn each_teaching_logic_keeps_its_golden_seed_at_any_thread_count() {
    let folder = Folder::new();
    for logic in teaching_logics() {
        let generate = format!("generate {}", logic.display());
        folder.rado(&format!("{generate} --seed 42 --out alone.json")).exits(0);
        let alone = folder.read("alone.json");
        expect_file(format!("tests/cli/golden/{}.json", logic.file_stem().unwrap().display()), &alone);
        for threads in [1, 3] {
            folder.rado(&format!("{generate} --seed 40 --count 4 --threads {threads} --out run")).exits(0);
            assert_eq!(folder.read("run/42.json"), alone);
            fs::remove_dir_all(folder.path("run")).unwrap();
        }
    }
}

#[test]
fn a_run_prints_its_seeds_in_order_and_each_can_be_had_alone() {
    let folder = Folder::new();
    let run =
        |threads| folder.rado(&format!("{ISLAND} --seed tide --count 70 --threads {threads}")).exits(0).out;
    let printed = run(1);
    assert_eq!(printed, run(4));
    let seeds: Vec<_> = printed.lines().filter_map(|line| line.strip_prefix("Seed ")).collect();
    assert_eq!((seeds.len(), seeds[0]), (70, "tide"));
    assert!(printed.ends_with(&folder.rado(&format!("{ISLAND} --seed {}", seeds[69])).exits(0).out));
}

#[test]
fn a_run_that_is_split_writes_the_same_files() {
    for method in ["", " --fair"] {
        let folder = Folder::new();
        for (first, count, threads, out) in
            [(500, 40, 2, "whole"), (513, 27, 5, "parts"), (500, 13, 1, "parts")]
        {
            let run = format!("--seed {first} --count {count} --threads {threads} --out {out}");
            folder.rado(&format!("{ISLAND}{method} {run}")).exits(0);
        }
        let [whole, parts] = ["whole", "parts"].map(|out| {
            files_in(folder.path(out)).iter().map(|file| fs::read(file).unwrap()).collect::<Vec<_>>()
        });
        assert!(whole.len() == 40 && whole == parts);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_has_a_thread_for_each_core() {
    use std::io::Read;

    let folder = Folder::new();
    let mut child = folder.spawn("generate cave.rado --count 1000000000");
    let mut printed = child.stdout.take().unwrap();
    printed.read_exact(&mut [0]).unwrap();
    let workers = files_in(format!("/proc/{}/task", child.id())).len() - 1;
    drop(printed);
    crate::support::finish(child).exits(0);
    assert!(workers >= std::thread::available_parallelism().unwrap().get());
    folder.rado("generate cave.rado --count 2 --threads 100000").exits(2).complains("1..=1024");
}

#[test]
fn a_run_says_once_that_nothing_is_possible() {
    let ran = Folder::new().rado("generate cave.rado --place Cave=Lamp --count 50 --json").exits(1);
    assert_eq!(ran.replies().iter().map(|reply| &reply["possible"]).collect::<Vec<_>>(), [false]);
}

#[test]
fn a_fresh_seed_is_reported_and_gives_the_same_again() {
    let island = Asker::new(include_str!("../../logics/teaching/island.rado"));
    let [first, second] = [(); 2].map(|()| island.ask(json!({"query": "generate"})));
    assert_ne!(first["seed"], second["seed"]);
    assert_eq!(
        island.ask(json!({"query": "generate", "seed": first["seed"]}))["placement"],
        first["placement"]
    );
}

#[test]
fn seeds_are_reported_in_a_form_that_survives_any_json_reader() {
    let cave = Asker::new(CAVE);
    for (given, reported) in [
        (json!("42"), json!(42)),
        (json!(" 042 "), json!(42)),
        (json!(-7), json!("-7")),
        (json!("né"), json!("né")),
        (json!(u64::MAX), json!("18446744073709551615")),
    ] {
        assert_eq!(cave.ask(json!({"query": "generate", "seed": given}))["seed"], reported);
    }
    cave.refuses(json!({"query": "generate", "seed": 1.5}), "`seed` must be a whole number or a text");
}
