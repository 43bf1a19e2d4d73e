//! What the checks find, less what the author allows.

use std::cell::RefCell;
use std::fmt::Display;

use rustc_hash::FxHashMap;

use crate::Diagnostic;
use crate::syntax::{Problem, Sources, Span};

/// A kind of warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    allowed_in_files: RefCell<FxHashMap<(&'static str, u32), bool>>,
}

impl<'a> Findings<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self { sources, warnings: Vec::new(), undecided: Vec::new(), allowed_in_files: RefCell::default() }
    }

    /// Whether `// allow-file(NAME, ..)` is in the file, or `// allow(NAME, ..)` ends the line where `span` starts
    /// or fills the line above it.
    pub fn allows(&self, lint: Lint, span: Span) -> bool {
        let (before, after) = self.sources.text(span.file).split_at(span.bytes().start);
        let breaks = ['\n', '\r'];
        let earlier = before.trim_end_matches(|c| !breaks.contains(&c)).trim_end();
        let above = earlier.rsplit(breaks).next().filter(|line| line.trim_start().starts_with("//"));
        let mut lines = after.split(breaks).next().into_iter().chain(above);
        self.allows_throughout(lint, span.file) || lines.any(|line| names(line, "allow(", lint))
    }

    pub fn allows_throughout(&self, lint: Lint, file: u32) -> bool {
        let mut known = self.allowed_in_files.borrow_mut();
        let lines = || self.sources.text(file).split(['\n', '\r']);
        *known
            .entry((lint.name(), file))
            .or_insert_with(|| lines().any(|line| names(line, "allow-file(", lint)))
    }

    pub fn warn(&mut self, lint: Lint, subject: impl Display, problem: Problem) {
        let span = problem.span();
        if !span.is_some_and(|span| self.allows(lint, span)) {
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

/// Whether a comment on the line is a list that starts with `opening` and names the lint.
fn names(line: &str, opening: &str, lint: Lint) -> bool {
    let lists = line.split("//").skip(1).filter_map(|comment| comment.trim_start().strip_prefix(opening));
    let mut names = lists.filter_map(|list| list.split_once(')')).flat_map(|list| list.0.split(','));
    names.any(|name| name.trim() == lint.name())
}

/// "`a`, `b` and `c`", with a count in place of the end of a long list.
pub(super) fn listed(names: &[impl Display]) -> String {
    const SHOWN: usize = 5;
    let mut words: Vec<String> = names.iter().take(SHOWN).map(|name| format!("`{name}`")).collect();
    words.extend((names.len() > SHOWN).then(|| format!("{} more", names.len() - SHOWN)));
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} and {last}", words.join(", ")) }
}
