//! Errors that the checker finds when they hold under all settings, and the compiler otherwise.

use super::Range;
use super::program::Decl;
use crate::syntax::ast::Kind;
use crate::syntax::{Problem, Span, either, limits};

pub(crate) fn declared_twice(name: &str, span: Span, first: Span) -> Problem {
    let problem = Problem::new(span, format!("`{name}` is declared twice"));
    if span == first {
        problem.hint("its file is loaded twice into the same scope")
    } else {
        problem.label(first, "first declared here")
    }
}

pub(crate) fn wrong_kind(name: &str, span: Span, found: &str, wanted: &[Kind]) -> Problem {
    let wanted = match wanted {
        _ if wanted.len() > 1 && wanted.contains(&Kind::Rule) => "a value".to_owned(),
        [Kind::Item, ..] if wanted.contains(&Kind::Filler) && wanted.contains(&Kind::Event) => {
            "an item".to_owned()
        }
        _ if wanted.len() > 3 => "a place".to_owned(),
        _ => either(wanted.iter().map(|kind| kind.noun())),
    };
    Problem::new(span, format!("`{name}` is {found}, where {wanted} is wanted"))
}

pub(crate) fn reads_filler(span: Span, name: &str) -> Problem {
    Problem::new(span, format!("`{name}` is a filler, which rules cannot read"))
        .hint("declare it with `item` and a count, or leave it out")
}

pub(crate) fn not_spendable(span: Span, found: &Decl) -> Problem {
    let message = format!("`{}` is {}, which cannot be spent", found.head.path, found.kind.noun());
    Problem::new(span, message)
        .label(found.head.span, "declared here")
        .hint("only a `consumable` or a `resource` is used up")
}

/// The error for a `match` that lacks these values, if there are any.
pub(crate) fn not_covered(span: Span, missing: impl Iterator<Item = String>) -> Option<Problem> {
    let mut missing: Vec<String> = missing.take(5).map(|value| format!("`{value}`")).collect();
    if missing.len() == 5 {
        missing[4] = "others".to_owned();
    }
    (!missing.is_empty()).then(|| {
        Problem::new(span, format!("this `match` has no arm for {}", either(missing)))
            .hint("add the missing arms, or end with `_ => ...`")
    })
}

pub(crate) fn too_deep(span: Span) -> Problem {
    Problem::new(span, format!("this expression nests more than {} deep", limits::EXPRESSION_DEPTH))
        .hint("the rules that it uses count too")
}

/// The values of `low to high`, if there are some and their number fits in 64 bits.
pub(crate) fn domain_range(low: i64, high: i64, span: Span) -> Result<Range, Problem> {
    match high.checked_sub(low).and_then(|width| width.checked_add(1)) {
        _ if low > high => Err(Problem::new(span, format!("the range {low} to {high} is empty"))),
        None => Err(Problem::new(span, "this range has more than 2^63 - 1 values")),
        Some(_) => Ok(Range::new(low, high)),
    }
}
