//! Logics at and past the limits. Test threads have 2 MB of stack, which must be enough.

use rado::{Logic, Memory};

use crate::load;

#[track_caller]
fn refuses(text: &str, part: &str) {
    let shown = load(text).map(|_| ()).unwrap_err().to_string();
    assert!(shown.contains(part) && shown.len() < 40_000, "{}", &shown[..shown.floor_char_boundary(2000)]);
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|n| line(n) + "\n").collect()
}

#[test]
fn deep_brackets_and_blocks_are_refused() {
    refuses(&format!("goal {}true{}", "(".repeat(200_000), ")".repeat(200_000)), "more than 200 deep");
    refuses(&format!("{}{}", "region R {".repeat(50_000), "}".repeat(50_000)), "more than 200 deep");
    refuses(&format!("{} goal true {}", "if true {".repeat(101), "}".repeat(101)), "more than 100 deep");
    let extends = lines(101, |n| format!("extend R{} {{ region R }}", ".R".repeat(101 - n)));
    refuses(&format!("region R {extends}"), "more than 100 deep");
    assert!(load(&format!("{} goal true {}", "region R { if true {".repeat(50), "}}".repeat(50))).is_ok());
}

#[test]
fn deep_expressions_are_refused() {
    for (prefix, suffix) in
        [("not ", ""), ("- ", ""), ("if V then ", " else V"), ("V and if V then V else ", "")]
    {
        let (before, after) = (prefix.repeat(5000), suffix.repeat(5000));
        refuses(&format!("event V  goal {before}V{after}"), "more than 400 deep");
    }
    refuses(&format!("event V  goal 0 < V{}", " * V".repeat(5000)), "more than 400 deep");
}

/// Each form recurses through different functions, and is tried with its rules in both orders.
#[test]
fn deep_rules_are_refused() {
    let forms = [
        "NEXT(b)",
        "not NEXT(b)",
        "id(NEXT(b))",
        "match NEXT(b) { true => V, false => b }",
        "if b then V else NEXT(b)",
        "NEXT(b) == b",
        "any([either(NEXT(b))])",
        "spend(Key, max(1, if b then 1 else 2)) or NEXT(b)",
    ];
    for form in forms {
        for order in [|n| n, |n| 601 - n] {
            let rule =
                |n: usize| format!("rule r{n}(b: bool) = {}", form.replace("NEXT", &format!("r{}", n + 1)));
            let text = format!(
                "event V  event W  consumable Key * 0  rule id(b: bool) = b  rule either(b: bool) = if b then V else W
                 {} rule r601(b: bool) = b  action A needs r1(W)  goal true",
                lines(600, |n| rule(order(n)))
            );
            refuses(&text, "more than 400 deep");
        }
    }
}

#[test]
fn deep_rules_with_several_declarations_are_refused() {
    let rules = lines(600, |n| format!("if true {{ rule r{n} = r{0} }} else {{ rule r{n} = r{0} }}", n + 1));
    refuses(&format!("{rules} rule r601 = true  goal r1"), "more than 400 deep");
}

#[test]
fn deep_goals_capacities_and_conditions_are_refused() {
    let goals = lines(1000, |n| format!("region R{n} {{ goal won(R{}) }}", n + 1));
    refuses(&format!("{goals} region R1001 {{ goal true }}"), "more than 400 deep");
    let resources = lines(1000, |n| format!("resource R{n}: 0 to capacity(R{})", n + 1));
    refuses(&format!("{resources} resource R1001: 0 to 1  goal true"), "more than 400 deep");
    let forks = lines(1000, |n| format!("if r{} {{ rule r{n} = true }}", n + 1));
    refuses(&format!("{forks} rule r1001 = true  goal true"), "more than 400 deep");
}

#[test]
fn the_deepest_selector_fits_inside_a_deep_expression() {
    let selector = format!("{}V{}", "[V except ".repeat(199), "]".repeat(199));
    assert!(load(&format!("event V  goal {}any({selector})", "not ".repeat(390))).is_ok());
}

#[test]
fn long_flat_logics_load() {
    assert!(load(&format!("event V  goal V{}", " and V".repeat(100_000))).is_ok());
    let branches = lines(3000, |n| format!("if n == {n} {{ location L{n} }} else"));
    assert_eq!(
        load(&format!("setting n: 0 to 9999 = 2999  goal true {branches} {{ }}")).unwrap().spots().len(),
        1
    );
}

#[test]
fn rules_that_double_are_refused_unless_they_fold() {
    let doubling = |body: &str| {
        let rules =
            lines(50, |n| format!("rule r{n}(n: int) = {}", body.replace('@', &format!("r{}", n - 1))));
        format!("random x: 0 to 9  rule r0(n: int) = x > n  {rules}  goal r50(1)")
    };
    assert!(load(&doubling("@(n) and @(n)")).is_ok());
    refuses(&doubling("(@(n) and x > 3) or (@(n) and x < 7)"), "more than 1000000 terms");
    refuses(&doubling("@(2 * n) or @(2 * n + 1)"), "more than 200000 different arguments");
}

#[test]
fn large_counts_are_refused() {
    refuses("item A * 1000001  goal true", "at most 1000000 copies");
    refuses("item A * 0  start with A * 600000, A * 600000  goal true", "at most 1000000 copies");
    let gives = lines(9, |n| format!("item A{n} * 0 {{ gives A{} * 1000 }}", n - 1));
    refuses(&format!("item A0 * 0 {gives} goal true"), "overflow");
    refuses("random x: -9223372036854775807 to 9223372036854775807  goal true", "2^63");
    refuses(&format!("item {}", "A".repeat(256)), "at most 255 bytes");
    let (nodes, rows) =
        (lines(800, |n| format!("node A{n} node B{n}")), lines(800, |n| format!("A{n} <-> B{n},")));
    refuses(
        &format!("{nodes} shuffle S {{ {rows} }} start at A1  goal true"),
        "more than 1000000 different moves",
    );
}

#[test]
fn too_many_steps_outside_nodes_are_refused() {
    let nodes = lines(4000, |n| format!("node N{n} {{ location L }}"));
    let logic = |step: &str, count| format!("{nodes} {} start at N1  goal true", step.repeat(count));
    for step in ["warp N1 ", "view N1.L "] {
        assert!(load(&logic(step, 2500)).is_ok());
        refuses(&logic(step, 2501), "more than 10000000 steps");
    }
}

#[test]
fn large_files_and_includes_are_refused() {
    let error = |files: Memory| Logic::load_from(&files, &["0"]).unwrap_err().to_string();
    let chain = |length: usize, copies: usize| {
        let link = |files: Memory, n: usize| {
            files.with(n.to_string(), format!("include \"{}\"", n + 1).repeat(copies))
        };
        (0..length).fold(Memory::new(), link).with(length.to_string(), "")
    };
    assert!(error(Memory::new().with("0", vec![b' '; (32 << 20) + 1])).contains("larger than 32 MiB"));
    assert!(Logic::load_from(&chain(32, 1), &["0"]).is_ok());
    assert!(error(chain(33, 1)).contains("more than 32 deep"));
    assert!(error(chain(30, 3)).contains("larger than 6000000 words"));
    assert!(error(chain(7, 2).with("7", " ".repeat(1 << 20))).contains("larger than 64 MiB"));
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    for line in ["item 1", "goal Unknown", "item A"] {
        assert_eq!(load(&lines(5000, |_| line.to_owned())).unwrap_err().diagnostics().len(), 30);
    }
    refuses(&format!("goal {} ) {}", "not ".repeat(20_000), "x ".repeat(20_000)), "test.rado:1:80007");
}
