//! Laying out text: paragraphs, and titled tables of two columns.

use std::fmt::Display;

use indexmap::IndexMap;
use rado::Span;
use rado::world::{Head, SpotId, World};
use rustc_hash::FxHashMap;

/// One long name should not push a whole table aside.
const WIDEST_COLUMN: usize = 60;

pub type Row = (String, String);

/// Blocks of text, with an empty line between them.
#[derive(Default)]
pub struct Page(pub String);

impl Page {
    pub fn paragraph(&mut self, text: impl Display) {
        if !self.0.is_empty() {
            self.0.push('\n');
        }
        self.line(text);
    }

    pub fn line(&mut self, text: impl Display) {
        self.0.push_str(text.to_string().trim_end());
        self.0.push('\n');
    }

    /// The source line of a statement, after its file and number.
    pub fn quote(&mut self, world: &World, span: Span) {
        let position = world.locate(span);
        self.line(format_args!("  {}:{}: {}", position.file, position.line, position.text.trim()));
    }

    /// Writes nothing if there are no rows.
    pub fn table(&mut self, title: impl Display, rows: impl IntoIterator<Item = Row>) {
        let rows: Vec<_> = rows.into_iter().collect();
        if !rows.is_empty() {
            self.paragraph(title);
            self.rows(&rows, "  ");
        }
    }

    pub fn rows(&mut self, rows: &[Row], indent: &str) {
        let aligned = rows.iter().filter(|(_, right)| !right.is_empty());
        let width = aligned.map(|(left, _)| left.chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN);
        for (left, right) in rows {
            self.line(format_args!("{indent}{left:width$}  {right}"));
        }
    }

    /// A table for each node or region that has some of `spots`, with `about` each beside it.
    pub fn by_place(
        &mut self,
        world: &World,
        spots: impl IntoIterator<Item = SpotId>,
        about: impl Fn(SpotId) -> String,
    ) {
        let nodes: FxHashMap<_, _> =
            world.nodes().iter().map(|node| (&*node.head.path, &node.head)).collect();
        let mut places = IndexMap::<&str, Vec<Row>>::new();
        for spot in spots {
            let head = &world.spots()[spot].head;
            let place = head.path.rsplit_once('.').map_or("", |(place, _)| place);
            places.entry(place).or_default().push((head.name.to_string(), about(spot)));
        }
        for (place, rows) in places {
            let title = if place.is_empty() {
                "Locations"
            } else {
                nodes.get(place).map_or(place, |head| head.shown())
            };
            self.table(title, rows);
        }
    }
}

/// The display name, if the author gave one.
pub fn display_name(head: &Head) -> Option<&str> {
    Some(head.shown()).filter(|&shown| *shown != *head.path)
}

/// "1 location", "2 locations".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "Bow", "Sword x2".
pub fn copies(head: &Head, count: impl Into<i64>) -> String {
    match count.into() {
        1 => head.shown().to_owned(),
        count => format!("{} x{count}", head.shown()),
    }
}

pub fn joined(parts: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(separator)
}
