//! Boolean and finite integer constraints, solved by varisat or z3.

mod budget;

pub use budget::{Budget, Unknown};

/// A solver back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// The pure-Rust SAT solver.
    Varisat,
    /// The SMT solver, present with the `z3` feature.
    Z3,
}
