//! Exact logic, proofs and item placement for game randomizers.
//!
//! A [`Logic`] is a game's source, loaded and checked. There are two ways to ask about it:
//!
//! - By name. A [`query::Session`] takes requests and gives replies, typed or as JSON.
//! - By id. [`Logic::configure`] gives the [`World`] under some [`Settings`], and a [`Game`] answers questions about it.
//!
//! [`explain`], [`lint`] and [`diff`] hold the answers to the questions that authors ask. [`kit`] and
//! [`import`] are for programs that make logics.

pub mod diff;
pub mod explain;
mod fill;
mod game;
mod graph;
mod ids;
pub mod import;
pub mod kit;
pub mod lint;
mod logic;
mod play;
pub mod query;
mod solve;
mod stats;
mod syntax;
pub mod world;

pub use encodings::{Budget, Engine, Unknown};
pub use fill::{Fairness, Reason, Sampling};
pub use game::{AskError, Format, Game, Generated, Options, Solved};
pub use graph::Zoom;
pub use logic::{
    Disk, Expression, Files, Folder, Logic, Memory, Preset, Setting, Settings, Shipped, ShippedLogic, Wanted,
};
pub use play::{Play, Progress, Target, Turn};
pub use solve::{Access, Inventory, Sets, Verdict, Violation, ViolationKind};
pub use stats::{Landings, Stats};
pub use syntax::{Diagnostic, LoadError, NotText, Position, Span, decode_text};
pub use world::{Calculator, World};

/// The stack to give a thread that loads logics or asks questions: what a main thread usually has.
pub const STACK_BYTES: usize = 8 << 20;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryGuide;
