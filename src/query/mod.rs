//! Questions asked and answered by name: what the command line and every binding share.
//!
//! A [`Session`] takes a [`Request`], resolves its names, asks the [`Game`](crate::Game) for its settings and
//! returns a [`Reply`]. A reply holds ids, and looks up their names only when it is written.
//!
//! ```
//! use rado::Logic;
//! use rado::query::Session;
//!
//! let logic = Logic::from_text("cave.rado", "item Lamp  location Porch  location Cave needs Lamp  goal Lamp")?;
//! let reply = Session::new(logic).ask_json(r#"{"query": "where", "item": "lamp"}"#);
//! assert!(reply.starts_with(r#"{"locations":["Porch"]"#));
//! # Ok::<(), rado::LoadError>(())
//! ```
//!
//! Each query has one file, which reads its fields, answers it and writes its reply. A new one is added to
//! [`Query`] and [`Answer`].

mod blocked;
mod check;
mod choices;
mod diff;
mod encode;
mod error;
mod expect;
mod file;
mod formula;
mod generate;
mod graph;
mod hints;
mod json;
mod list;
mod names;
mod needs;
mod play;
mod prepared;
mod reach;
mod reply;
mod request;
mod seed;
mod sentences;
mod session;
mod settings;
mod so_far;
mod spoiler;
mod stats;
mod tricks;
mod value;
mod verify;
mod whereabouts;
mod why_not;

pub use blocked::Blocked;
pub use check::Check;
pub use choices::Choices;
pub use diff::{Compared, Diff, Newer};
pub use error::QueryError;
pub use expect::{Expectations, TestFailure, TestReport};
pub use file::PlacementFile;
pub use formula::{FormulaFor, Subject};
pub use generate::Conflict;
pub use graph::Drawing;
pub use needs::{Aim, Needs};
pub use play::Played;
pub use reach::Status;
pub use reply::{Answer, Reply};
pub use request::{Named, Query, Request};
pub use seed::Seed;
pub use session::Session;
pub use so_far::SoFar;
pub use stats::Sample;
pub use whereabouts::Where;
pub use why_not::{Chosen, WhyNot};

#[doc(inline)]
pub use crate::world::Value;
