//! Exact logic, proofs and item placement for game randomizers.

pub mod logic;
pub mod syntax;
pub mod world;

pub use encodings::{Budget, Engine, Unknown};
pub use logic::{Disk, Files, Folder, Logic, Memory, Preset, Setting, Settings};
pub(crate) use syntax::suggest;
pub use syntax::{Diagnostic, LoadError, NotText, Position, Span, decode_text};
pub use world::World;
