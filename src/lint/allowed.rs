//! The comments by which an author says that something is meant.

use std::cell::{RefCell, RefMut};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Lint;
use crate::syntax::{Sources, Span};

/// Ranges of a file's bytes, in order.
type Stretches = Vec<Range<usize>>;

const WHOLE_FILE: Range<usize> = 0..usize::MAX;

pub(super) struct Allowed<'a> {
    sources: &'a Sources,
    /// By kind and file, once it has been asked about.
    stretches: RefCell<FxHashMap<(Lint, u32), Stretches>>,
}

impl<'a> Allowed<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self { sources, stretches: RefCell::default() }
    }

    /// Whether `// allow-file(NAME, ..)` is in the file, or `// allow(NAME, ..)` ends the line where `span` starts
    /// or fills the line above it.
    pub fn at(&self, lint: Lint, span: Span) -> bool {
        let (all, byte) = (self.stretches(lint, span.file), span.bytes().start);
        all.get(all.partition_point(|stretch| stretch.end <= byte)).is_some_and(|it| it.contains(&byte))
    }

    pub fn throughout(&self, lint: Lint, file: u32) -> bool {
        self.stretches(lint, file).first() == Some(&WHOLE_FILE)
    }

    fn stretches(&self, lint: Lint, file: u32) -> RefMut<'_, Stretches> {
        RefMut::map(self.stretches.borrow_mut(), |known| {
            known.entry((lint, file)).or_insert_with(|| stretches(self.sources.text(file), lint))
        })
    }
}

/// Where in the text the lint is allowed.
fn stretches(text: &str, lint: Lint) -> Stretches {
    let (mut stretches, mut start, mut is_allowed_from_above) = (Vec::new(), 0, false);
    for line in text.split_inclusive(['\n', '\r']) {
        if names(line, "allow-file(", lint) {
            return vec![WHOLE_FILE];
        }
        let is_named = names(line, "allow(", lint);
        stretches.extend((is_named || is_allowed_from_above).then_some(start..start + line.len()));
        if !line.trim().is_empty() {
            is_allowed_from_above = is_named && line.trim_start().starts_with("//");
        }
        start += line.len();
    }
    stretches
}

/// Whether a comment on the line is a list that starts with `opening` and names the lint.
fn names(line: &str, opening: &str, lint: Lint) -> bool {
    let lists = line.split("//").skip(1).filter_map(|comment| comment.trim_start().strip_prefix(opening));
    let mut names = lists.filter_map(|list| list.split_once(')')).flat_map(|list| list.0.split(','));
    names.any(|name| name.trim() == lint.name())
}
