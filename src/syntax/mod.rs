//! Text to syntax tree, and the errors that every later stage of loading reports.

pub(crate) mod ast;
mod diagnostic;
mod digest;
mod examples;
pub(crate) mod json;
pub(crate) mod limits;
mod parse;
mod source;
mod suggest;
mod token;
mod unexpected;
mod words;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, reason = "generated")]
    grammar,
    "/syntax/grammar.rs"
);

pub use diagnostic::{Diagnostic, LoadError};
pub(crate) use diagnostic::{Problem, Problems, Reported};
pub(crate) use digest::Digest;
pub(crate) use parse::{Parsed, parse, parse_expression};
pub(crate) use source::Sources;
pub use source::{NotText, Position, Span, decode_text};
pub(crate) use suggest::suggest;
pub(crate) use token::is_name;
pub(crate) use words::{counted, either};
