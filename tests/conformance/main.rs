//! The cases under `cases/`: small logics, each with requests and what their replies must hold.
//!
//! `NAME.jsonl` is asked of `NAME.rado`, then `NAME.2.rado` and so on. A case's `expect` gives fields of the
//! reply, and its lists are compared as sets.

mod families;

use std::fs;
use std::path::{Path, PathBuf};

use rado::query::{Query, QueryError, Request, Session};
use rado::{Engine, Logic};
use serde_json::{Map, Value, json};

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new("tests/conformance/cases").join(folder)).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    files.sort();
    assert!(!files.is_empty());
    files
}

fn ask(session: &Session, request: &Value) -> Value {
    serde_json::from_str(&session.ask_json(&request.to_string())).unwrap()
}

fn unordered(value: &Value) -> Value {
    let mut value = value.clone();
    value.sort_all_objects();
    if let Value::Array(entries) = &mut value {
        entries.sort_by_cached_key(Value::to_string);
    }
    value
}

fn check(session: &Session, request: &Value, expect: &Value) -> Result<(), String> {
    let reply = ask(session, request);
    for (field, wanted) in expect.as_object().unwrap() {
        if reply.get(field).map(unordered) != Some(unordered(wanted)) {
            return Err(format!("expected `{field}` to be {wanted} in {reply}"));
        }
    }
    match reply["possible"].as_bool() {
        Some(true) => check_generated(session, request, &reply),
        Some(false) if reply["reasons"][0].is_null() => Err("impossible, with no reasons".into()),
        _ => Ok(()),
    }
}

fn check_generated(session: &Session, request: &Value, reply: &Value) -> Result<(), String> {
    let placement = &reply["placement"];
    for (part, choices) in request["placement"].as_object().into_iter().flatten() {
        if choices.as_object().unwrap().iter().any(|(name, choice)| placement[part][name] != *choice) {
            return Err(format!("the given {part} were not kept in {placement}"));
        }
    }
    let verify = json!({"query": "verify", "settings": reply["settings"], "placement": placement});
    check(session, &verify, &json!({"valid": true}))
}

fn run(folder: &str, engine: Option<Engine>) {
    let mut failures = Vec::new();
    for cases in files(folder, "jsonl") {
        let later = (2..).map(|n| cases.with_extension(format!("{n}.rado"))).take_while(|file| file.exists());
        let logic: Vec<_> = [cases.with_extension("rado")].into_iter().chain(later).collect();
        let session = Session::new(Logic::load(&logic).unwrap_or_else(|error| panic!("{error}")));
        for (number, line) in (1..).zip(fs::read_to_string(&cases).unwrap().lines()) {
            let mut request: Map<_, _> = serde_json::from_str(line).unwrap();
            let expect = request.remove("expect").unwrap();
            request.remove("note");
            request.insert("engine".into(), json!(engine.map(Engine::name)));
            if request["query"] == "generate" {
                request.entry("seed").or_insert(json!(number));
            }
            if let Err(why) = check(&session, &request.into(), &expect) {
                failures.push(format!("{}:{number}: {why}", cases.display()));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn worked_cases() {
    run("", None);
}

#[test]
fn random_cases() {
    run("random", None);
}

#[test]
fn hard_cases() {
    run("hard", None);
}

#[test]
fn hard_families_at_twice_the_size() {
    for name in families::NAMES {
        let (logic, cases) = families::generate(name, families::SIZE, 0);
        let session = Session::new(Logic::from_text(name, &logic).unwrap_or_else(|error| panic!("{error}")));
        for (request, expect) in cases {
            assert_eq!(check(&session, &request, &expect), Ok(()), "{name}");
        }
    }
}

#[test]
fn a_location_behind_one_item_yields_its_copy_once() {
    let logic = "item Key * 2  item Lamp  item Rope  goal Key >= 2 and Lamp and Rope
        location A  location B needs Lamp  location C needs Lamp  location D needs Lamp";
    let session = Session::new(Logic::from_text("t.rado", logic).unwrap());
    for [b, c, d] in [["Key", "Key", "Rope"], ["Key", "Rope", "Key"], ["Rope", "Key", "Key"]] {
        let request =
            json!({"query": "required", "placement": {"items": {"A": "Lamp", "B": b, "C": c, "D": d}}});
        assert_eq!(check(&session, &request, &json!({"locations": ["A", "B", "C", "D"]})), Ok(()));
    }
}

#[test]
fn varisat_alone_agrees() {
    run("", Some(Engine::Varisat));
    run("random", Some(Engine::Varisat));
}

#[test]
#[cfg(feature = "z3")]
fn z3_alone_agrees() {
    run("", Some(Engine::Z3));
    run("random", Some(Engine::Z3));
}

#[test]
fn errors_point_at_the_marked_line() {
    for file in files("errors", "rado") {
        let marked = fs::read_to_string(&file).unwrap().lines().position(|line| line.contains("// error"));
        let loaded = Logic::load(&[&file]).map_err(QueryError::from);
        let error = loaded.and_then(|logic| Session::new(logic).ask(&Request::new(Query::List))).unwrap_err();
        assert!(
            error.to_string().contains(&format!("{}:{}:", file.display(), marked.unwrap() + 1)),
            "{error}"
        );
    }
}
