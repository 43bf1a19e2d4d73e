//! Boolean and finite integer constraints, solved by varisat or z3.
//!
//! Build terms and assertions in a [`Formula`], then ask a [`Solver`]. Both engines agree on what is
//! satisfiable and on every optimum; which model or core they return may differ.
//!
//! ```
//! use encodings::{Budget, Engine, Formula, Solver};
//!
//! let mut f = Formula::default();
//! let (threes, fives) = (f.integer("threes", 0, 9), f.integer("fives", 0, 9));
//! let paid = f.sum([(3, threes), (5, fives)]);
//! let exact = f.is(paid, 29);
//! f.assert(exact);
//!
//! let mut solver = Solver::new(Engine::Varisat, &Budget::default());
//! let fewest = solver.minimize(&mut f, &[], &[threes, fives])?.expect("29 can be paid");
//! assert_eq!((fewest.integer(&f, threes), fewest.integer(&f, fives)), (3, 4));
//! # Ok::<(), encodings::Unknown>(())
//! ```

mod acyclic;
mod arithmetic;
mod budget;
#[cfg(host_clock)]
mod clock;
mod cnf;
mod formula;
mod minimize;
mod model;
mod ranks;
mod sat;
#[cfg(feature = "z3")]
mod smt;
mod smtlib;
mod solver;
mod term;

pub use budget::{Budget, Unknown};
#[cfg(host_clock)]
pub use clock::Instant;
pub use formula::Formula;
pub use model::Model;
pub use ranks::Ranks;
pub use solver::{Engine, Solver};
pub use term::{Bool, Int};
#[cfg(not(host_clock))]
pub use web_time::Instant;
