//! `check` and `diff`: each message, what is deliberate, and the shipped logics.

use std::fmt::Write;

use rado::Logic;
use rado::lint::{Limits, Lint};
use serde_json::json;

use crate::support::{Asker, CAVE, Folder, expect_file, files_in, teaching_logics};

/// Each case of the file is a `=== ARGUMENTS` line, files that each open with `--- NAME`, and `--- output`.
fn snapshots(path: &str) {
    let cases = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let mut actual = String::new();
    for case in cases.split("=== ").skip(1) {
        let (folder, input) = (Folder::new(), case.split("--- output").next().unwrap());
        let mut parts = input.split("--- ");
        let arguments = parts.next().unwrap().lines().next().unwrap();
        parts.map(|file| file.split_once('\n').unwrap()).for_each(|(name, text)| folder.write(name, text));
        let ran = folder.rado(&format!("{arguments} --budget-ms 600000"));
        write!(actual, "=== {input}--- output, exit {}\n{}{}\n", ran.code, ran.err, ran.out).unwrap();
    }
    expect_file(path, &actual);
}

#[test]
fn warnings() {
    snapshots("tests/cli/snapshots/check.txt");
}

#[test]
fn differences() {
    snapshots("tests/cli/snapshots/diff.txt");
}

#[test]
fn the_shipped_logics_have_no_warnings() {
    let games =
        files_in("logics").into_iter().map(|folder| folder.join("main.rado")).filter(|main| main.exists());
    for path in games.chain(teaching_logics()).chain(["logics/combo.rado".into()]) {
        let logic = Logic::load(&[&path]).unwrap();
        // Seeds for many settings take long in a debug build, and the games' own tests make those.
        let limits =
            Limits { budget: rado::Budget::of(std::time::Duration::from_secs(4)), ..Limits::default() };
        let report = logic.check(&logic.choose(&[], &[]).unwrap(), &limits).unwrap();
        assert_eq!(report.warnings, [], "{}", path.display());
    }
}

#[test]
fn dozens_of_tricks_are_covered_without_trying_each() {
    let tricks: Vec<String> = (0..60).map(|index| format!("t{index}")).collect();
    let text = format!(
        "trick {} item Lamp  location Porch  location Ledge needs {}  location Vault needs Lamp >= 2 and ({})  goal Lamp",
        tricks.join(" trick "),
        tricks.join(" and "),
        tricks.join(" or "),
    );
    let logic = Logic::from_text("test.rado", &text).unwrap();
    let report = logic.check(&logic.choose(&[], &[]).unwrap(), &Limits::default()).unwrap();
    let found: Vec<_> = report.warnings.iter().map(|warning| (warning.lint, &*warning.subject)).collect();
    assert_eq!((found, report.undecided), (vec![(Lint::Unreachable, "Vault")], Vec::new()));
}

#[test]
fn check_as_a_request() {
    let asker = Asker::new(&format!("{CAVE}rule spare = Lamp"));
    let reply = asker.ask(json!({"query": "check"}));
    let warning = json!({
        "message": "nothing reads the rule `spare`", "file": "test.rado", "line": 8, "column": 6,
        "hint": "use it, or delete it", "kind": "unused", "subject": "spare", "related": [],
    });
    assert_eq!((&reply["warnings"], &reply["undecided"]), (&json!([warning]), &json!([])));
    assert_eq!(asker.ask(json!({"query": "check", "budget_ms": 0}))["undecided"][0]["kind"], "no-seed");
}

#[test]
fn diff_as_a_request() {
    let asker = Asker::new(CAVE);
    let reply = asker.ask(json!({"query": "diff", "overrides": "override Porch needs Lamp"}));
    let harder = json!([{
        "target": "Porch", "kind": "location", "have": {}, "placement": {"items": {}, "random": {}, "shuffles": {}},
        "through": [{"file": "test.rado", "line": 5, "source": "location Porch"}],
    }]);
    assert_eq!((&reply["equivalent"], &reply["harder"], &reply["same"]), (&json!(false), &harder, &json!(2)));
    assert_eq!(
        asker.ask(json!({"query": "diff", "new_settings": {"dark": false}}))["easier"][0]["target"],
        "Cave"
    );
    let files = json!({"main.rado": "include \"cave.rado\"", "cave.rado": CAVE});
    assert_eq!(
        asker.ask(json!({"query": "diff", "files": files, "presets": ["Bright"]}))["equivalent"],
        true
    );
    asker.refuses(json!({"query": "diff"}), "nothing to compare with");
    asker.refuses(json!({"query": "diff", "overrides": "override Porch needs Lump"}), "did you mean `Lamp`?");
}

#[test]
fn a_whole_file_can_allow_a_kind_of_warning() {
    let logic = format!(
        "// allow-file(idle-alternative, unused)\n{CAVE}rule spare = Lamp or Lamp  location Vault needs false"
    );
    let reply = Asker::new(&logic).ask(json!({"query": "check"}));
    let kinds: Vec<_> =
        reply["warnings"].as_array().unwrap().iter().map(|warning| &warning["kind"]).collect();
    assert_eq!(kinds, ["unreachable"]);
}

#[test]
fn a_comment_allows_a_warning_on_its_own_line_or_the_next() {
    let lines = [
        "item A  // allow(unused)",
        "item B",
        "  // allow(dead-end, unused)",
        "",
        "item C  item D",
        "item E  // allow(dead-end)",
        "location L1  location L2  location L3  location L4  location L5  goal true",
    ];
    for line_break in ["\n", "\r\n", "\r"] {
        let reply = Asker::new(&lines.join(line_break)).ask(json!({"query": "check"}));
        let subjects: Vec<_> =
            reply["warnings"].as_array().unwrap().iter().map(|it| &it["subject"]).collect();
        assert_eq!(subjects, ["B", "E"]);
    }
}

/// The vault has over a million minimal sets, and a one-way drop rules out the solver.
#[test]
fn what_a_change_cannot_touch_is_not_searched() {
    let items: String =
        (0..20).map(|n| format!("item A{n}  item B{n}  location X{n}  location Y{n}\n")).collect();
    let choices: Vec<String> = (0..20).map(|n| format!("(A{n} or B{n})")).collect();
    let asker = Asker::new(&format!(
        "item Rope  node Top {{ location Porch }}  node Nook {{ location Shelf }}  node Pit {{ location Vault needs {} }}
        {items}
        link Top -> Nook needs Rope  link Nook -> Top needs collected(Nook.Shelf)  link Top -> Pit
        start at Top  goal true",
        choices.join(" and ")
    ));
    let reply = asker.ask(json!({"query": "diff", "overrides": "override link Top -> Nook needs true"}));
    assert_eq!((&reply["easier"][0]["target"], &reply["same"]), (&json!("Nook.Shelf"), &json!(43)));
}
