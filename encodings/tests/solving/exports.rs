//! Exports are parsed and solved as an outside solver would, and read by their legends alone.

use encodings::Formula;

use crate::properties::for_seeds;
use crate::random::Case;

/// The values of the named variables in a model, if there is one.
type Solve = fn(&Formula) -> Option<Vec<i128>>;

pub const SOLVERS: &[Solve] = &[
    solve_dimacs,
    #[cfg(feature = "z3")]
    solve_smtlib,
];

/// What the legend says each name equals.
fn legend<'a>(text: &'a str, comment: &'a str) -> impl Iterator<Item = &'a str> {
    let entries = text.lines().filter_map(move |line| line.strip_prefix(comment)?.strip_prefix(" \""));
    entries.map(|entry| entry.rsplit_once(" = ").unwrap().1)
}

fn solve_dimacs(f: &Formula) -> Option<Vec<i128>> {
    let text = f.dimacs(&Default::default()).unwrap();
    let mut solver = varisat::Solver::new();
    solver.add_formula(&varisat::dimacs::DimacsParser::parse(text.as_bytes()).unwrap());
    solver.solve().unwrap();
    let model: Vec<isize> = solver.model()?.iter().map(|literal| literal.to_dimacs()).collect();
    let factor = |factor: &str| match factor.strip_prefix('[') {
        Some(variable) => model.contains(&variable.trim_end_matches(']').parse().unwrap()).into(),
        None => factor.parse::<i128>().unwrap(),
    };
    let value = |sum: &str| sum.split(" + ").map(|term| term.split('*').map(factor).product::<i128>()).sum();
    Some(legend(&text, "c").map(value).collect())
}

#[cfg(feature = "z3")]
fn solve_smtlib(f: &Formula) -> Option<Vec<i128>> {
    use z3::{SatResult, ast};
    let text = f.smtlib();
    let solver = z3::Solver::new();
    // Another test watches the process's signal handlers.
    let mut parameters = z3::Params::new();
    parameters.set_bool("ctrl_c", false);
    solver.set_params(&parameters);
    solver.from_string(text.as_str());
    // z3 drops a script that it can't parse without a word.
    assert_eq!(
        solver.get_assertions().len(),
        text.lines().filter(|line| line.starts_with("(assert")).count()
    );
    if solver.check() == SatResult::Unsat {
        return None;
    }
    let model = solver.get_model().unwrap();
    let value = |symbol: &str| {
        if text.contains(&format!("(declare-const {symbol} Bool)")) {
            model.eval(&ast::Bool::new_const(symbol), true).unwrap().as_bool().unwrap().into()
        } else {
            model.eval(&ast::Int::new_const(symbol), true).unwrap().as_i128().unwrap()
        }
    };
    Some(legend(&text, ";").map(value).collect())
}

#[test]
fn exports_agree_with_brute_force() {
    for_seeds(120, |seed| {
        let mut case = Case::new(seed);
        (0..3).for_each(|_| case.grow());
        let assumed = case.some(2, Case::condition);
        assumed.iter().for_each(|b| case.f.assert(b.term));
        let rows = case.rows(&assumed);
        for solve in SOLVERS {
            assert_eq!(
                solve(&case.f).map(|values| case.row_with(&rows, &values)).is_some(),
                !rows.is_empty()
            );
        }
    });
}

#[test]
fn names_stay_text() {
    let mut f = Formula::default();
    let names = ["a\n(assert false)\n0\n", "b\r0", "c| ; \"d\" = \\", "e\0\u{2028}\u{85}", "Zoë", "Zoë"];
    for (value, name) in (0..).zip(names) {
        let x = f.integer(name, -1, 1000);
        let fixed = f.is(x, value);
        f.assert(fixed);
    }
    f.boolean("");
    for solve in SOLVERS {
        assert_eq!(solve(&f), Some(vec![0, 1, 2, 3, 4, 5]));
    }
    for text in [f.dimacs(&Default::default()).unwrap(), f.smtlib()] {
        assert!(text.contains("\"Zoë\" = ") && !text.contains(['\r', '\0', '\u{2028}', '\u{85}']));
    }
}
