//! What the checks find, less what the author allows.

use std::fmt::Display;

use super::allowed::Allowed;
use crate::Diagnostic;
use crate::syntax::{Problem, Sources};

/// A kind of warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Lint {
    /// Settings under which no valid placement exists.
    NoSeed,
    /// A location or event that no settings and no placement bring within reach.
    Unreachable,
    /// A node that cannot be left.
    DeadEnd,
    /// A negated item or event that can turn a game that could be won into one that cannot.
    Stranding,
    /// An operand of `or` without which the requirement means the same.
    IdleAlternative,
    /// An item, rule, trick or setting that nothing reads.
    Unused,
}

impl Lint {
    /// What replies and `// allow(..)` comments call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoSeed => "no-seed",
            Self::Unreachable => "unreachable",
            Self::DeadEnd => "dead-end",
            Self::Stranding => "stranding",
            Self::IdleAlternative => "idle-alternative",
            Self::Unused => "unused",
        }
    }
}

/// Something that is proved to be so, and is probably a slip.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// Its kind.
    pub lint: Lint,
    /// The path of what it is about, the text of an alternative, or settings as `name = value, ..`.
    pub subject: String,
    /// The message, with its place in the source.
    pub diagnostic: Diagnostic,
}

impl Warning {
    /// The message with its source lines, in ANSI colours.
    pub fn styled(&self) -> String {
        self.diagnostic.styled_warning(self.lint.name())
    }
}

/// A question that a check could not settle within its limits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Undecided {
    /// The kind of warning that may be missing.
    pub lint: Lint,
    /// What is open, and why.
    pub message: String,
}

/// The outcome of [`Logic::check`](crate::Logic::check).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// By kind, and then in source order.
    pub warnings: Vec<Warning>,
    /// By kind.
    pub undecided: Vec<Undecided>,
}

pub(super) struct Findings<'a> {
    sources: &'a Sources,
    warnings: Vec<(Option<(u32, u32)>, Warning)>,
    undecided: Vec<Undecided>,
    pub allowed: Allowed<'a>,
}

impl<'a> Findings<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self { sources, warnings: Vec::new(), undecided: Vec::new(), allowed: Allowed::new(sources) }
    }

    pub fn warn(&mut self, lint: Lint, subject: impl Display, problem: Problem) {
        let span = problem.span();
        if !span.is_some_and(|span| self.allowed.at(lint, span)) {
            let warning =
                Warning { lint, subject: subject.to_string(), diagnostic: problem.locate(self.sources) };
            self.warnings.push((span.map(|span| (span.file, span.start)), warning));
        }
    }

    pub fn leave_open(&mut self, lint: Lint, question: impl Display, why: impl Display) {
        self.undecided.push(Undecided { lint, message: format!("{question}: {why}") });
    }

    pub fn finish(mut self) -> Report {
        self.warnings.sort_by_key(|(place, warning)| (warning.lint, *place));
        self.undecided.sort_by_key(|undecided| undecided.lint);
        let warnings = self.warnings.into_iter().map(|(_, warning)| warning).collect();
        Report { warnings, undecided: self.undecided }
    }
}

/// "`a`, `b` and `c`", with a count in place of the end of a long list.
pub(super) fn listed(names: &[impl Display]) -> String {
    const SHOWN: usize = 5;
    let mut words: Vec<String> = names.iter().take(SHOWN).map(|name| format!("`{name}`")).collect();
    words.extend((names.len() > SHOWN).then(|| format!("{} more", names.len() - SHOWN)));
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} and {last}", words.join(", ")) }
}
