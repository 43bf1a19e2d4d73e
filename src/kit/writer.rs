//! Lays out source text: indentation, comments, and formulas that span lines.

use std::fmt::{Display, Write};

use super::formula::{Formula, Joint};

const WIDTH: usize = 110;

/// Rado source in the making.
#[derive(Default)]
pub struct Writer {
    text: String,
    depth: usize,
}

/// A declaration's name, with its display name if that says more.
pub fn head(name: &str, display: &str) -> String {
    if display == name || display.trim().is_empty() {
        return name.to_owned();
    }
    format!("{name} {}", serde_json::Value::from(display))
}

/// The end of a declaration that needs all these conditions: ` needs A and B`, or nothing if there are none.
pub fn needs_all(conditions: impl IntoIterator<Item = impl Display>) -> String {
    let words = std::iter::once("needs").chain(std::iter::repeat("and"));
    words.zip(conditions).map(|(word, condition)| format!(" {word} {condition}")).collect()
}

/// The phrases, with `word` before all but the first, so that a line can break before it.
pub(crate) fn joined(word: &str, phrases: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    let phrases = phrases.into_iter().enumerate();
    phrases.map(move |(index, phrase)| if index == 0 { phrase } else { format!("{word} {phrase}") })
}

impl Writer {
    /// The text.
    pub fn finish(self) -> String {
        self.text
    }

    /// Adds a line of source as it is. Users' text goes through [`head`] or [`Self::comment`].
    pub fn line(&mut self, line: impl Display) {
        writeln!(self.text, "{:1$}{line}", "", 2 * self.depth).expect("a string takes any text");
    }

    /// Ends a paragraph, unless none has begun.
    pub fn gap(&mut self) {
        if !(self.text.is_empty() || self.text.ends_with("\n\n") || self.text.ends_with("{\n")) {
            self.text.push('\n');
        }
    }

    /// Adds any text as a comment.
    pub fn comment(&mut self, text: &str) {
        let is_break = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
        for paragraph in text.split(is_break).filter(|paragraph| !paragraph.trim().is_empty()) {
            self.wrapped("//", "//", paragraph.split_whitespace());
        }
    }

    /// Starts a paragraph with a comment.
    pub fn section(&mut self, title: &str) {
        self.gap();
        self.comment(title);
    }

    /// Fills lines with the words. The first line starts with `first`, and the others with `later`.
    pub fn wrapped(&mut self, first: &str, later: &str, words: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut line = first.to_owned();
        for (index, word) in words.into_iter().enumerate() {
            if index > 0 && 2 * self.depth + line.len() + word.as_ref().len() >= WIDTH {
                self.line(std::mem::replace(&mut line, later.to_owned()));
            }
            line.extend([" ", word.as_ref()]);
        }
        self.line(line);
    }

    /// Adds a declaration with its body in braces, or without them if the body is empty.
    pub fn block(&mut self, opening: impl Display, body: impl FnOnce(&mut Self)) {
        self.line(format_args!("{opening} {{"));
        let empty = self.text.len();
        self.indented(body);
        if self.text.len() == empty {
            self.text.replace_range(empty - " {\n".len().., "\n");
        } else {
            self.line("}");
        }
    }

    /// A statement with a `needs`, which is left out if it always holds.
    pub(crate) fn step(&mut self, statement: &str, needs: &Formula<String>) {
        if needs.truth() == Some(true) {
            return self.line(statement);
        }
        self.formula(&format!("{statement} needs"), needs);
    }

    /// A statement that ends in a formula.
    pub(crate) fn formula(&mut self, start: &str, formula: &Formula<String>) {
        self.operand(&format!("{start} "), formula, false);
    }

    fn indented(&mut self, body: impl FnOnce(&mut Self)) {
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    fn operand(&mut self, start: &str, formula: &Formula<String>, is_nested: bool) {
        let Formula::Group { joint, parts, comment } = formula else {
            return self.line(format_args!("{start}{}", inline(formula, is_nested)));
        };
        self.comment(comment.as_deref().unwrap_or_default());
        if let [only] = &parts[..] {
            return self.operand(start, only, is_nested);
        }
        let short = (!parts.iter().any(has_comment)).then(|| inline(formula, is_nested));
        match short.filter(|text| parts.is_empty() || 2 * self.depth + start.len() + text.len() <= WIDTH) {
            Some(text) => self.line(format_args!("{start}{text}")),
            None if is_nested => {
                self.line(format_args!("{start}("));
                self.one_to_a_line(*joint, parts);
                self.line(")");
            }
            None => {
                self.line(start.trim_end());
                self.one_to_a_line(*joint, parts);
            }
        }
    }

    fn one_to_a_line(&mut self, joint: Joint, parts: &[Formula<String>]) {
        self.indented(|writer| {
            for (index, part) in parts.iter().enumerate() {
                writer.operand(if index == 0 { "" } else { word(joint).trim_start() }, part, true);
            }
        });
    }
}

fn word(joint: Joint) -> &'static str {
    if joint == Joint::And { " and " } else { " or " }
}

fn has_comment(formula: &Formula<String>) -> bool {
    matches!(formula, Formula::Group { parts, comment, .. } if comment.is_some() || parts.iter().any(has_comment))
}

/// The formula on one line, without its comments.
pub(crate) fn inline(formula: &Formula<String>, is_nested: bool) -> String {
    match formula {
        Formula::Leaf(text) => text.clone(),
        Formula::Group { joint, parts, .. } if parts.is_empty() => (*joint == Joint::And).to_string(),
        Formula::Group { joint, parts, .. } => {
            let text = parts.iter().map(|part| inline(part, true)).collect::<Vec<_>>().join(word(*joint));
            if is_nested { format!("({text})") } else { text }
        }
    }
}
