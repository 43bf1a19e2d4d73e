//! Pictures of a world and of a playthrough, in Graphviz's DOT.

mod condition;
mod map;
mod playthrough;

use std::fmt::Display;

pub use map::Zoom;

/// Lines of a label break at the first space after this many characters.
const WIDTH: usize = 32;

/// The statements of a graph. Its nodes get made-up ids, so that an author's text appears only in labels.
struct Dot {
    text: String,
    depth: usize,
}

impl Dot {
    fn new(name: &str) -> Self {
        let mut dot = Self { text: String::new(), depth: 0 };
        dot.open(format_args!("digraph {name}"));
        dot.line("rankdir=LR");
        dot.line("node [shape=box]");
        dot
    }

    fn line(&mut self, statement: impl Display) {
        self.text += &format!("{}{statement}\n", "  ".repeat(self.depth));
    }

    fn open(&mut self, header: impl Display) {
        self.line(format_args!("{header} {{"));
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    fn open_cluster(&mut self, number: usize, title: &str) {
        self.open(format_args!("subgraph cluster_{number}"));
        self.line(format_args!("label=\"{}\"", escaped(title)));
    }

    /// A centred title over lines that are flush left.
    fn node(&mut self, id: impl Display, title: &str, lines: &[String], more: &str) {
        let lines: String = lines.iter().map(|line| wrapped(line, "\\l    ") + "\\l").collect();
        let gap = if lines.is_empty() { "" } else { "\\n" };
        self.line(format_args!("{id} [label=\"{}{gap}{lines}\"{more}]", escaped(title)));
    }

    fn edge(&mut self, from: impl Display, to: impl Display, label: &str, more: &str) {
        self.line(format_args!("{from} -> {to} [label=\"{}\"{more}]", wrapped(label, "\\n")));
    }

    fn finish(mut self) -> String {
        self.close();
        self.text
    }
}

fn wrapped(text: &str, line_break: &str) -> String {
    let mut lines = vec![String::new()];
    for word in text.split_inclusive(' ') {
        match lines.last_mut().filter(|line| line.chars().count() < WIDTH) {
            Some(line) => *line += word,
            None => lines.push(word.to_owned()),
        }
    }
    lines.iter().map(|line| escaped(line.trim_end())).collect::<Vec<_>>().join(line_break)
}

/// Graphviz reads backslashes and HTML entities in a label.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace(char::is_control, " ")
}
