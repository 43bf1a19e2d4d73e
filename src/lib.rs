//! Exact logic, proofs and item placement for game randomizers.

pub mod syntax;
pub mod world;

pub use encodings::{Budget, Engine, Unknown};
