//! Parts for programs that make logics: seeded choices, data files, identifiers and source text.

mod data;
mod dice;
mod formula;
mod names;
mod writer;

pub use data::{DataError, parse_json, read_json, read_text, write_whole};
pub use dice::Dice;
pub(crate) use formula::{Formula, Joint};
pub use names::{Scope, no_such, pascal_case, snake_case};
pub use writer::{Writer, head, needs_all};
pub(crate) use writer::{inline, joined};
