//! Finding things by the names that people give them.
//!
//! A path costs one probe. Every other spelling goes through a second table, built at the first miss.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::QueryError;
use super::error::{Result, excerpt, invalid, one_of};
use crate::world::Head;

/// Lazy indexes of one namespace. Every call must pass the same `heads`.
pub(super) struct Names<Id> {
    paths: OnceLock<FxHashMap<Box<str>, Id>>,
    spellings: OnceLock<FxHashMap<String, Vec<Spelling<Id>>>>,
}

struct Spelling<Id> {
    text: Box<str>,
    form: Form,
    id: Id,
    path: Arc<str>,
}

/// When a name fits several things, the earlier form wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    PathOrAlias,
    DisplayName,
    LastPart,
}

impl<Id> Default for Names<Id> {
    fn default() -> Self {
        Self { paths: OnceLock::new(), spellings: OnceLock::new() }
    }
}

impl<Id: Copy + PartialEq> Names<Id> {
    /// The one `noun` that `name` fits best.
    #[inline]
    pub fn find<'a>(
        &self,
        noun: &str,
        name: &str,
        heads: impl Iterator<Item = (Id, &'a Head)> + Clone,
    ) -> Result<Id> {
        let paths =
            self.paths.get_or_init(|| heads.clone().map(|(id, head)| (Box::from(&*head.path), id)).collect());
        match paths.get(name) {
            Some(&id) => Ok(id),
            None => self.find_loosely(noun, name, heads),
        }
    }

    #[cold]
    fn find_loosely<'a>(
        &self,
        noun: &str,
        name: &str,
        heads: impl Iterator<Item = (Id, &'a Head)>,
    ) -> Result<Id> {
        let spellings = self.spellings.get_or_init(|| spellings(heads));
        let Some(fitting) = spellings.get(&fold(name)) else {
            let known = spellings.values().flatten().map(|spelling| &*spelling.text);
            return Err(QueryError::no_such(noun, name, known));
        };
        let rank = |spelling: &Spelling<Id>| (*spelling.text != *name.trim(), spelling.form);
        let best = fitting.iter().map(rank).min();
        let mut winners: Vec<_> = fitting.iter().filter(|spelling| Some(rank(spelling)) == best).collect();
        winners.dedup_by_key(|spelling| spelling.id);
        if let [only] = winners[..] {
            return Ok(only.id);
        }
        let paths: Vec<_> = winners.iter().map(|spelling| &*spelling.path).collect();
        invalid!("`{}` is ambiguous: it could be {}", excerpt(name), one_of(&paths))
    }
}

fn spellings<'a, Id: Copy>(
    heads: impl Iterator<Item = (Id, &'a Head)>,
) -> FxHashMap<String, Vec<Spelling<Id>>> {
    let mut table = FxHashMap::<_, Vec<_>>::default();
    for (id, head) in heads {
        let mut add = |text: &str, form| {
            table.entry(fold(text)).or_default().push(Spelling {
                text: text.into(),
                form,
                id,
                path: head.path.clone(),
            });
        };
        add(&head.name, Form::DisplayName);
        for path in [&head.path].into_iter().chain(&head.aliases) {
            add(path, Form::PathOrAlias);
            if let Some((_, last)) = path.rsplit_once('.') {
                add(last, Form::LastPart);
            }
        }
    }
    table
}

/// Paths end to end in one buffer, so that going through them misses no cache.
pub(super) struct PathList<Id> {
    bytes: Vec<u8>,
    lengths: Vec<(Id, u32)>,
}

impl<Id: Copy> PathList<Id> {
    pub fn new<'a>(heads: impl Iterator<Item = (Id, &'a Head)>) -> Self {
        let mut bytes = Vec::new();
        let heads = heads.inspect(|(_, head)| bytes.extend_from_slice(head.path.as_bytes()));
        let lengths = heads.map(|(id, head)| (id, head.path.len() as u32)).collect();
        Self { bytes, lengths }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id, &[u8])> {
        self.lengths
            .iter()
            .scan(&self.bytes[..], |rest, &(id, length)| Some((id, rest.split_off(..length as usize)?)))
    }
}

/// A name without what people do not notice: letter case, spaces of any width and the shape of quotes and dashes.
pub(super) fn fold(name: &str) -> String {
    let straighten = |letter| match letter {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '‐'..='—' | '−' => '-',
        other => other,
    };
    name.chars()
        .filter(|letter| !letter.is_whitespace() && !matches!(letter, '\u{ad}' | '\u{200b}' | '\u{feff}'))
        .flat_map(char::to_lowercase)
        .map(straighten)
        .collect()
}

/// The `noun` called `name` among a few fixed `options`, whose names are their own [`fold`].
pub(super) fn pick<T: Copy>(noun: &str, name: &str, options: &[(&str, T)]) -> Result<T> {
    let folded = fold(name);
    let found = options.iter().find(|(known, _)| *known == folded).map(|&(_, value)| value);
    found.ok_or_else(|| QueryError::no_such(noun, name, options.iter().map(|&(known, _)| known)))
}

/// The error for two entries about one thing.
pub(super) fn given_twice<T>(head: &Head, field: &str) -> Result<T> {
    invalid!("`{}` is given twice in `{field}`", head.path)
}
