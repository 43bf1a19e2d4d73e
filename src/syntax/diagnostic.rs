//! What is wrong with a logic: collected as spans, handed out as positions.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet, Title};

use super::{Position, Sources, Span, limits};

/// An error whose places are still spans.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    span: Option<Span>,
    message: String,
    labels: Vec<(Span, String)>,
    hint: Option<String>,
}

impl Problem {
    pub fn new(span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self { span: span.into(), message: message.into(), labels: Vec::new(), hint: None }
    }

    /// Points at a second place.
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub fn span(&self) -> Option<Span> {
        self.span
    }

    pub fn locate(self, sources: &Sources) -> Diagnostic {
        let label = |(span, text)| Label { position: sources.locate(span), length: span.bytes().len(), text };
        Diagnostic {
            message: self.message,
            position: self.span.map(|span| sources.locate(span)),
            hint: self.hint,
            length: self.span.map_or(0, |span| span.bytes().len()),
            labels: self.labels.into_iter().map(label).collect(),
        }
    }

    /// Hints at `name`, if there is one.
    pub fn suggest(self, name: Option<impl std::fmt::Display>) -> Self {
        match name {
            Some(name) => self.hint(format!("did you mean `{name}`?")),
            None => self,
        }
    }
}

/// Proof that a failure is already among the [`Problems`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reported(());

/// The first errors found, each once.
#[derive(Debug, Default)]
pub(crate) struct Problems {
    list: Vec<Problem>,
    count: usize,
    unreadable: bool,
}

impl Problems {
    pub fn report(&mut self, problem: Problem) -> Reported {
        self.count += 1;
        if self.wants(&problem) {
            self.list.push(problem);
        }
        Reported(())
    }

    /// Whether reporting it would add to the list.
    pub fn wants(&self, problem: &Problem) -> bool {
        let same = |other: &Problem| other.span == problem.span && other.message == problem.message;
        !self.is_full() && !self.list.iter().any(same)
    }

    /// How many have been reported, kept or not.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Fails if any have been reported since [`Self::count`] was `count`.
    pub fn none_since(&self, count: usize) -> Result<(), Reported> {
        if self.count == count { Ok(()) } else { Err(Reported(())) }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.report(Problem::new(span, message))
    }

    /// Reports a file that the caller named and that could not be read.
    pub fn unreadable(&mut self, problem: Problem) -> Reported {
        self.unreadable = true;
        self.report(problem)
    }

    /// Whether further errors would be dropped.
    pub fn is_full(&self) -> bool {
        self.list.len() >= limits::ERRORS
    }

    /// Fails with the errors in source order, if there are any.
    pub fn finish(mut self, sources: &Sources) -> Result<(), LoadError> {
        if self.list.is_empty() {
            return Ok(());
        }
        self.list.sort_by_key(|problem| problem.span.map(|span| (span.file, span.start)));
        let diagnostics = self.list.into_iter().map(|problem| problem.locate(sources));
        Err(LoadError { diagnostics: diagnostics.collect(), unreadable: self.unreadable })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Label {
    position: Position,
    length: usize,
    text: String,
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// Where, unless it concerns a whole file or a chosen setting.
    pub position: Option<Position>,
    /// What to do about it.
    pub hint: Option<String>,
    length: usize,
    labels: Vec<Label>,
}

impl Diagnostic {
    /// Other places that bear on it, each with what it shows.
    pub fn related(&self) -> impl Iterator<Item = (&Position, &str)> {
        self.labels.iter().map(|label| (&label.position, label.text.as_str()))
    }

    /// As a warning that is known by `code`, with its source lines and ANSI colours.
    pub(crate) fn styled_warning(&self, code: &str) -> String {
        Renderer::styled().render(&[self.group(Level::WARNING.primary_title(&self.message).id(code))])
    }

    fn group<'a>(&'a self, title: Title<'a>) -> Group<'a> {
        let primary = self.position.iter().map(|position| excerpt(position, self.length, None));
        let labels =
            self.labels.iter().map(|label| excerpt(&label.position, label.length, Some(&label.text)));
        Group::with_title(title)
            .elements(primary.chain(labels))
            .elements(self.hint.iter().map(|hint| Level::HELP.message(without_controls(hint))))
    }
}

/// The renderer cleans titles and source lines itself, but passes hints on as they are.
fn without_controls(text: &str) -> String {
    text.replace(char::is_control, "\u{FFFD}")
}

/// The source line with `length` bytes marked, or just the position when it lies past what was kept.
fn excerpt<'a>(position: &'a Position, length: usize, label: Option<&'a str>) -> Element<'a> {
    let Position { file, line, column, text } = position;
    let mut boundaries = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    let Some(start) = boundaries.nth(*column as usize - 1) else {
        return Origin::path(file).line(*line as usize).char_column(*column as usize).into();
    };
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let mark = kind.span(start..text.floor_char_boundary(start + length)).label(label);
    Snippet::source(text).path(file).line_start(*line as usize).annotation(mark).into()
}

/// Why a logic cannot be loaded or configured. It displays every [`Diagnostic`] with its source line.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.render(&Renderer::plain()))]
pub struct LoadError {
    diagnostics: Vec<Diagnostic>,
    unreadable: bool,
}

impl LoadError {
    /// The errors, in source order. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// What `Display` shows, with ANSI colours.
    pub fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    /// Whether a file that the caller named could not be read. A missing `include` is an ordinary error.
    pub fn is_unreadable(&self) -> bool {
        self.unreadable
    }

    fn render(&self, renderer: &Renderer) -> String {
        let each = self.diagnostics.iter().map(|diagnostic| {
            renderer.render(&[diagnostic.group(Level::ERROR.primary_title(&diagnostic.message))])
        });
        each.collect::<Vec<_>>().join("\n\n")
    }
}

/// As `Display`, so that `unwrap` and `main` show something readable.
impl std::fmt::Debug for LoadError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "\n{self}")
    }
}
