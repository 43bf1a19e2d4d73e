//! Exit codes, options and errors of the program.

use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::support::{Folder, finish};

#[test]
fn exit_codes_tell_yes_from_no() {
    let folder = Folder::new();
    for (arguments, code) in [
        ("check cave.rado", 0),
        ("list cave.rado", 0),
        ("reach cave.rado", 0),
        ("encode cave.rado", 0),
        ("generate cave.rado", 0),
        ("generate cave.rado --place Cave=Lamp", 1),
        ("verify cave.rado --place Porch=Lamp", 0),
        ("verify cave.rado --place Cave=Lamp", 1),
        ("verify cave.rado --place Cave=Lamp --preset bright", 0),
        ("verify cave.rado --place Cave=Lamp --preset bright --set dark=true", 1),
        ("required cave.rado --place Porch=Lamp", 0),
        ("required cave.rado --place Cave=Lamp", 1),
        ("where cave.rado --item Lamp", 0),
        ("where cave.rado --item Lamp --place Porch=Moss", 1),
        ("needs cave.rado", 0),
        ("needs cave.rado --place Cave=Lamp", 1),
        ("needs cave.rado --place Cave=Lamp --minimum", 1),
    ] {
        assert!(!folder.rado(arguments).exits(code).out.is_empty(), "{arguments}");
        assert_eq!(folder.rado(&format!("{arguments} --json")).exits(code).replies().len(), 1, "{arguments}");
    }
}

#[test]
fn bad_input_exits_2_and_names_the_cause() {
    let folder = Folder::new();
    for (arguments, words) in [
        ("check absent.rado", "absent.rado"),
        ("check cave.rado --set drak=true", "did you mean `dark`?"),
        ("check cave.rado --set dark=dim", "`dark` must be true or false"),
        ("check cave.rado --set dark", "no `=`"),
        ("generate cave.rado --sede 1", "--seed"),
        ("generate cave.rado --count 0", "--count"),
        ("verify cave.rado", "--placement"),
        ("verify cave.rado -p absent.json", "absent.json"),
        ("reach cave.rado --have Lamp=-1", "whole number"),
        ("where cave.rado --item Lump", "did you mean `Lamp`?"),
    ] {
        folder.rado(arguments).exits(2).complains(words);
    }
    let replies = folder.rado("where cave.rado --item Lump --json").exits(2).replies();
    assert!(replies[0]["error"].is_string());
}

#[test]
fn errors_in_a_logic_are_a_no_only_for_check() {
    let folder = Folder::new();
    folder.write("typo.rado", "item Lamp\nlocation Porch\ngoal Lump\n");
    folder.rado("check typo.rado").exits(1).complains("typo.rado:3:6");
    let found = &folder.rado("check typo.rado --json").exits(1).replies()[0]["diagnostics"][0];
    assert_eq!(json!([found["file"], found["line"], found["column"]]), json!(["typo.rado", 3, 6]));
    for command in ["generate", "query"] {
        folder.rado(&format!("{command} typo.rado")).exits(2).complains("typo.rado:3:6");
    }
    folder.write("crowd.rado", "setting n: 1 to 2 = 1\nitem Lamp * n\nlocation Porch\ngoal Lamp\n");
    folder.rado("check crowd.rado").exits(0);
    folder.rado("check crowd.rado --set n=2").exits(1).complains("crowd.rado:");
}

#[test]
fn a_spent_budget_is_unknown() {
    let folder = Folder::new();
    let slow = "logics/teaching/town.rado --engine varisat --budget-ms 0";
    folder.rado(&format!("where {slow} --item Oar")).exits(3).complains("unknown");
    let replies = folder.rado(&format!("generate {slow} --count 3 --json")).exits(3).replies();
    assert_eq!(replies.iter().filter(|reply| reply["unknown"].is_string()).count(), 3);
}

#[test]
fn a_game_in_progress_is_given_by_options() {
    let arguments =
        "reach logics/teaching/crypt.rado --json --have key=1 --done SideDoor --skip Urn --at Chapel";
    let locations = &Folder::new().rado(arguments).exits(0).replies()[0]["locations"];
    let statuses =
        ["Crypt.Ossuary.Shelf", "Crypt.Hall.Urn", "Crypt.Tomb.Coffin"].map(|path| &locations[path]);
    assert_eq!(json!(statuses), json!(["reachable", "blocked", "blocked"]));
}

#[test]
fn encode_writes_either_format() {
    let folder = Folder::new();
    assert!(folder.rado("encode cave.rado").exits(0).out.lines().any(|line| line.starts_with("p cnf ")));
    assert_eq!(folder.rado("encode cave.rado --format smtlib --out cave.smt2").exits(0).out, "");
    assert!(folder.read("cave.smt2").contains("(check-sat)"));
}

#[test]
fn a_closed_pipe_ends_a_run_quietly() {
    let folder = Folder::new();
    let mut child = folder.spawn("generate cave.rado --count 1000000000");
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert_eq!(finish(child).exits(0).err, "");
}
