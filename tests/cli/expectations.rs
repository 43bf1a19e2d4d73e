//! `rado test`.

use serde_json::json;

use crate::support::{Asker, CAVE, Folder, Ran, files_in};

fn test(expectations: impl AsRef<[u8]>) -> Ran {
    let folder = Folder::new();
    folder.write("cave.expect", expectations);
    folder.rado("test cave.rado")
}

#[test]
fn the_shipped_logics_meet_their_expectations() {
    let folders = files_in("logics").into_iter().filter(|path| path.is_dir());
    let files =
        folders.flat_map(files_in).filter(|file| file.extension().is_some_and(|found| found == "expect"));
    let mut tested = 0;
    for file in files {
        let logic = rado::Logic::load(&[file.with_extension("rado")]).unwrap();
        let text = std::fs::read_to_string(&file).unwrap();
        let reply = Asker(rado::query::Session::new(logic)).ask(json!({"query": "test", "text": text}));
        assert_eq!(reply["failures"], json!([]), "{}", file.display());
        tested += 1;
    }
    assert!(tested >= 4);
}

#[test]
fn each_failure_is_located() {
    let text = "reachable Cave\ntest Bright, at last\n  preset Bright\n  unreachable Porch, Cave\n  impossible\n  possible";
    let expected = "cave.expect:1:11: Cave should be reachable, but is not

cave.expect:4:15: Porch is reachable, but should not be
  in the test: Bright, at last

cave.expect:4:22: Cave is reachable, but should not be
  in the test: Bright, at last

cave.expect:5:3: a valid placement exists, but none should
  in the test: Bright, at last

Failed 4 of 5 expectations.
";
    assert_eq!(test(text).exits(1).out, expected);
}

#[test]
fn a_test_starts_from_the_lines_before_the_first() {
    let text =
        "set dark = false\ntest One\nset DARK = true\nunreachable Cave\nhave everything\nreachable goal
test Two\nreachable Cave\nunreachable goal\nplace Cave = Lamp\nreachable goal\nskip Cave\nunreachable goal";
    assert_eq!(test(text).exits(0).out, "Passed 6 expectations.\n");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = "\u{feff}test Light // a remark\r\n\tHave\t“Lamp” * 1\r\n\treachable cave\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        assert_eq!(test(bytes).exits(0).out, "Passed 1 expectation.\n");
    }
}

#[test]
fn each_error_is_located() {
    for (text, place, message) in [
        ("reachble Cave", "1:1", "did you mean `reachable`?"),
        ("have Lamb\nreachable Cave", "1:6", "there is no item or event `Lamb`; did you mean `Lamp`?"),
        ("have Lamp * many\npossible", "1:13", "a count is a whole number"),
        ("set dark\npossible", "1:5", "expected `=` after this"),
        ("set dark = dim\npossible", "1:12", "`dark` must be true or false"),
        ("preset Dim\npossible", "1:8", "there is no preset `Dim`"),
        ("reachable \"Cave", "1:11", "this quote is not closed"),
        ("reachable Cave,\n  Porch", "1:15", "the line ends with a comma"),
        ("reachable Cave, Cove", "1:17", "did you mean `Cave`?"),
        ("place Porch = Moss\nplace Porch = Lamp\npossible", "2:7", "`Porch` is given twice"),
        ("test Idle\npossible\nhave Lamp", "1:6", "this test does not end with an expectation"),
        ("// nothing", "1:1", "this file expects nothing"),
    ] {
        let ran = test(text).exits(2);
        assert!(ran.err.contains(&format!("cave.expect:{place}")), "{text}: {}", ran.err);
        ran.complains(message);
    }
    Folder::new().rado("test cave.rado").exits(2).complains("cave.expect: ");
}

#[test]
fn a_flood_of_expectations_is_cut_short() {
    let cave = Asker::new(CAVE);
    cave.refuses(json!({"query": "test", "text": "\n".repeat((4 << 20) + 1)}), "larger than 4 MiB");
    for line in ["x\n", "test Idle\n", "reachable Moon\n"] {
        let reply = cave.reply(json!({"query": "test", "text": line.repeat(5000) + "possible"}));
        assert_eq!(reply["diagnostics"].as_array().unwrap().len(), 30);
    }
}

#[test]
fn what_is_undecided_meets_neither_expectation() {
    let logic = Asker::new(&format!("{CAVE} random low: bool  location Shore needs low"));
    let text = "reachable Shore\nunreachable Shore\nrandom low = true\nreachable Shore";
    let reply = logic.ask(json!({"query": "test", "text": text, "file": "shore.expect"}));
    let message = "Shore is reachable for only some values of the undecided randoms and shuffles";
    let failure = |line, column| json!({"test": null, "message": message, "file": "shore.expect", "line": line, "column": column});
    assert_eq!((&reply["passed"], &reply["failures"]), (&json!(1), &json!([failure(1, 11), failure(2, 13)])));
}
