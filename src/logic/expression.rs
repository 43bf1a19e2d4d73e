//! Expressions that a caller gives on their own, outside any file.

use super::load::Library;
use super::program::Program;
use super::{Logic, check};
use crate::syntax::{LoadError, Problems, Sources, parse_expression};

/// One expression for [`Logic::calculator`]. Its names are looked up from the top of the logic.
#[derive(Clone, Copy, Debug)]
pub struct Expression<'a> {
    /// What errors call it, in place of a file.
    pub name: &'a str,
    /// Its source.
    pub text: &'a str,
    /// The type that it must have.
    pub wanted: Wanted<'a>,
}

/// The type that an [`Expression`] must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted<'a> {
    /// A truth value.
    Truth,
    /// A number.
    Number,
    /// A value of the enum with this path.
    Enum(&'a str),
    /// Any of those.
    Any,
}

impl Logic {
    /// The program with these as its [`Program::lone`], and the sources that its spans refer to.
    pub(crate) fn with_expressions(
        &self,
        expressions: &[Expression],
    ) -> Result<(Program, Sources), LoadError> {
        let (mut library, mut problems) = (Library::clone(&self.library), Problems::default());
        let parsed = expressions.iter().filter_map(|&Expression { name, text, wanted }| {
            let file = library.sources.add(name.to_owned(), text.to_owned());
            Some((parse_expression(file, text, &mut library.tree, &mut problems)?, wanted))
        });
        let parsed: Vec<_> = parsed.collect();
        problems.finish(&library.sources)?;
        Ok((check::check(&library, &parsed)?, library.sources))
    }
}
