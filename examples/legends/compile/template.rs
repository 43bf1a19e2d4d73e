//! Text with `{roles}`, `{expressions}` and `<word lists>` in it.

use rado::Wanted;
use rado::kit::no_such;

use super::sheet::Sheet;
use crate::common::{Checked, Place};
use crate::definitions::{Piece, Template};

impl Sheet<'_> {
    /// `roles` are the names that stand for the things of the cast.
    pub(super) fn template(&mut self, place: Place, text: &str, roles: &[&str]) -> Checked<Template> {
        let (mut pieces, mut rest) = (Vec::new(), text);
        while let Some(start) = rest.find(['{', '<']) {
            let (plain, open) = (&rest[..start], &rest[start..=start]);
            rest = &rest[start + 1..];
            pieces.push(Piece::Plain(plain.to_owned()));
            if let Some(after) = rest.strip_prefix(open) {
                pieces.push(Piece::Plain(open.to_owned()));
                rest = after;
                continue;
            }
            let end = if open == "<" { rest.find('>') } else { closing_brace(rest) };
            let unclosed =
                || place.fault(format_args!("a `{open}` is never closed; `{open}{open}` is a plain one"));
            let (inside, after) = rest.split_at(end.ok_or_else(unclosed)?);
            let words = &self.vocabulary.words;
            pieces.push(match roles.iter().position(|&role| role == inside.trim()) {
                _ if open == "<" => {
                    let unknown = || place.fault(no_such("word list", inside, words.keys()));
                    Piece::Word(words.get_index_of(inside).ok_or_else(unknown)?)
                }
                Some(role) if !inside.trim().is_empty() => Piece::Name(role),
                _ => Piece::Value(self.formula(place.clone(), inside, Wanted::Any)),
            });
            rest = &after[1..];
        }
        pieces.push(Piece::Plain(rest.to_owned()));
        Ok(pieces)
    }
}

/// Passes over the braces of a `match`.
fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 1;
    text.bytes().position(|byte| {
        depth += i64::from(byte == b'{') - i64::from(byte == b'}');
        depth == 0
    })
}
