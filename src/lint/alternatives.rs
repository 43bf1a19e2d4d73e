//! Operands of `or` that can be deleted with no change in meaning, under any settings and any arguments.
//!
//! An operand is idle if it never holds, or if some others hold for free whenever it does; both given what
//! `and` joins to the `or`. One that spends is idle only in the first way, since a player may waste a key.

use encodings::{Bool, Budget, Engine, Formula, Solver, Unknown};
use rustc_hash::FxHashMap;

use super::report::listed;
use super::symbolic::Symbolic;
use super::{Context, Findings, Lint};
use crate::logic::term::{Term, TermId};
use crate::play::shrink;
use crate::solve::Terms;
use crate::syntax::{Problem, Span};
use crate::world::{ExprId, Leaf};

/// An `or`, as expressions.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Choice {
    /// What must hold for the `or` to matter.
    given: ExprId,
    /// By operand: when it can be met at some cost, and when for free.
    operands: Vec<[ExprId; 2]>,
}

/// Why an operand is idle.
#[derive(Clone)]
struct Idle {
    operand: usize,
    /// Those that make up for it. None if it never holds.
    covered_by: Vec<usize>,
    needs_context: bool,
}

pub(super) fn check(context: &Context, findings: &mut Findings) {
    let program = context.program;
    let (parents, mut symbolic) = (program.parents(), Symbolic::new(program));
    // A file that is included twice has two terms for each `or`, whose names may mean different things.
    let mut written: FxHashMap<Span, Vec<(TermId, &[TermId])>> = FxHashMap::default();
    for (id, (term, span)) in TermId::all(parents.len()).zip(&program.terms) {
        if let Term::Any(operands) = term
            && !findings.allowed.throughout(Lint::IdleAlternative, span.file)
        {
            written.entry(*span).or_default().push((id, operands));
        }
    }
    let mut written: Vec<_> = written.into_values().collect();
    written.sort_unstable();

    let mut known: FxHashMap<Choice, Vec<Idle>> = FxHashMap::default();
    for (done, uses) in written.iter().enumerate() {
        let mut common: Option<Vec<Idle>> = None;
        for &(id, operands) in uses {
            let choice = Choice {
                given: given(context, &parents, &mut symbolic, id),
                operands: operands
                    .iter()
                    .map(|&it| [true, false].map(|pays| symbolic.requirement(it, pays)))
                    .collect(),
            };
            let found = known
                .get(&choice)
                .cloned()
                .map_or_else(|| idle_operands(&symbolic, &choice, &context.budget), Ok);
            let found = match found {
                Ok(found) => known.entry(choice).or_insert(found),
                Err(why) => {
                    let question = format!(
                        "whether {} of {} `or`s have an idle alternative",
                        written.len() - done,
                        written.len()
                    );
                    return findings.leave_open(Lint::IdleAlternative, question, why);
                }
            };
            let common = common.get_or_insert_with(|| found.clone());
            common.retain(|idle| found.iter().any(|other| other.operand == idle.operand));
        }
        common.iter().flatten().for_each(|idle| warn(context, findings, uses[0].1, idle));
    }
    if symbolic.gave_up {
        let question = "whether the most deeply nested rules make an alternative idle";
        findings.leave_open(Lint::IdleAlternative, question, "they were not written out in full");
    }
}

/// The other operands of each `and` around the term.
fn given(
    context: &Context,
    parents: &[Option<TermId>],
    symbolic: &mut Symbolic,
    mut inner: TermId,
) -> ExprId {
    let mut given = Vec::new();
    while let Some(outer) = parents[inner] {
        if let Term::All(operands) = &context.program.terms[outer].0 {
            given
                .extend(operands.iter().filter(|&&it| it != inner).map(|&it| symbolic.requirement(it, true)));
        }
        inner = outer;
    }
    symbolic.exprs.all(given)
}

/// Operands that can all be deleted together. Of two that mean the same, it is the later.
fn idle_operands(symbolic: &Symbolic, choice: &Choice, budget: &Budget) -> Result<Vec<Idle>, Unknown> {
    let mut formula = Formula::default();
    let mut read = |formula: &mut Formula, leaf| {
        let Leaf::Variable(variable) = leaf else { unreachable!("every symbol is a variable") };
        let range = symbolic.ranges[variable];
        formula.integer("", range.low, range.high)
    };
    let mut terms = Terms::new(&symbolic.exprs, &mut formula, &mut read);
    let given = terms.truth(choice.given);
    let operands: Vec<[Bool; 2]> =
        choice.operands.iter().map(|both| both.map(|it| terms.truth(it))).collect();

    let mut solver = Solver::new(Engine::Varisat, budget);
    let mut is_possible = |given: Bool, holds: Bool, failing: &[usize]| {
        let failing = failing.iter().map(|&other| !operands[other][1]);
        Ok(solver.solve(&mut formula, &failing.chain([given, holds]).collect::<Vec<_>>())?.is_some())
    };
    let mut found: Vec<Idle> = Vec::new();
    let mut kept: Vec<usize> = (0..operands.len()).collect();
    for (operand, &[holds, for_free]) in operands.iter().enumerate().rev() {
        let others: Vec<usize> =
            kept.iter().copied().filter(|&other| other != operand && holds == for_free).collect();
        if is_possible(given, holds, &others)? {
            continue;
        }
        let needs_context = is_possible(Bool::TRUE, holds, &others)?;
        if needs_context && !is_possible(given, Bool::TRUE, &[])? {
            // The fault is not in this `or`.
            continue;
        }
        let given = if needs_context { given } else { Bool::TRUE };
        let covered_by = shrink(&mut Vec::new(), &others, &mut |some| Ok(!is_possible(given, holds, some)?))?;
        kept.retain(|&other| other != operand);
        found.push(Idle { operand, covered_by, needs_context });
    }
    Ok(found)
}

fn warn(context: &Context, findings: &mut Findings, operands: &[TermId], idle: &Idle) {
    let span = |operand: usize| context.program.terms[operands[operand]].1;
    let text = |operand: usize| {
        let span = span(operand);
        let words: Vec<&str> =
            context.logic.sources().text(span.file)[span.bytes()].split_whitespace().collect();
        words.join(" ")
    };
    let others: Vec<String> = idle.covered_by.iter().map(|&other| text(other)).collect();
    let given = if idle.needs_context { "given what `and` joins to this `or`, " } else { "" };
    let hint = match others.len() {
        0 if idle.needs_context => format!("{given}it never holds"),
        0 => "it never holds, with any settings and any items that the logic can give".to_owned(),
        1 => format!("{given}whenever it holds, so does {}", listed(&others)),
        _ => format!("{given}whenever it holds, so does one of {}", listed(&others)),
    };
    let problem = Problem::new(span(idle.operand), "this alternative can never matter").hint(hint);
    findings.warn(Lint::IdleAlternative, text(idle.operand), problem);
}
