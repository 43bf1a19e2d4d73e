//! The text of a logic's files, and places in it.

use std::sync::{Arc, OnceLock};

/// Bytes of a line that a [`Position`] keeps.
const LINE_LENGTH: usize = 20_000;

/// A stretch of one source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub(crate) file: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    pub(crate) fn bytes(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Where a [`Span`] starts, for people. It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The file, as it was named.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, in characters.
    pub column: u32,
    /// The source line, without its line break and cut at 20,000 bytes.
    pub text: String,
}

impl std::fmt::Display for Position {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// Bytes that are neither UTF-8 nor UTF-16 with a byte-order mark.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} is not valid UTF-8 or UTF-16; save the file as UTF-8")]
pub struct NotText {
    /// The first line that cannot be read, counted from 1.
    pub line: u32,
}

/// Reads UTF-8, or the UTF-8 or UTF-16 that a byte-order mark announces.
pub fn decode_text(bytes: &[u8]) -> Result<String, NotText> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, _, true) => {
            let readable = text.chars().take_while(|&c| c != char::REPLACEMENT_CHARACTER);
            Err(NotText { line: 1 + readable.filter(|&c| c == '\n').count() as u32 })
        }
    }
}

struct Source {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl std::fmt::Debug for Source {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.name.fmt(formatter)
    }
}

/// Every file of a logic, by [`Span::file`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<Arc<Source>>);

impl Sources {
    pub fn add(&mut self, name: String, text: String) -> u32 {
        self.0.push(Arc::new(Source { name, text, line_starts: OnceLock::new() }));
        self.0.len() as u32 - 1
    }

    pub fn name(&self, file: u32) -> &str {
        &self.0[file as usize].name
    }

    pub fn text(&self, file: u32) -> &str {
        &self.0[file as usize].text
    }

    pub fn locate(&self, span: Span) -> Position {
        let Source { name, text, line_starts } = &*self.0[span.file as usize];
        let starts = line_starts.get_or_init(|| {
            let breaks = text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
            std::iter::once(0).chain(breaks.map(|(at, _)| at as u32 + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= span.start);
        let start = starts[line - 1] as usize;
        let shown = &text[start..text.floor_char_boundary(start + LINE_LENGTH)];
        Position {
            file: name.clone(),
            line: line as u32,
            column: 1 + text[start..span.start as usize].chars().count() as u32,
            text: shown.split(['\n', '\r']).next().unwrap_or_default().to_owned(),
        }
    }
}
