//! The meaning of a logic, by trying everything: every state of every placement under every decision.
//! It uses nothing from the library, and takes no shortcut but to stop at the first witness.

mod answers;
mod evaluate;
mod explanations;
mod outcomes;
mod placements;
mod play;
mod validity;

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

pub use evaluate::Cost;
pub use outcomes::Happenings;
pub use placements::{layouts, unplaced};
pub use play::{Game, Move, State};
pub use validity::Flaw;

use crate::model::{Logic, Placement};

/// Why a question is not asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Skip {
    /// It takes more than `STATES_PER_QUESTION`.
    TooLarge,
    /// The language gives it no answer: the `require`s leave no decision, or the start sets a variable
    /// outside its range.
    Undefined,
}

pub type Tried<T> = Result<T, Skip>;

const STATES_PER_QUESTION: u32 = 20_000;

pub struct Brute<'a> {
    pub logic: &'a Logic,
    board: play::Board,
    states_left: Cell<u32>,
    flaws: RefCell<FxHashMap<Placement, Option<Flaw>>>,
}

impl<'a> Brute<'a> {
    pub fn new(logic: &'a Logic) -> Self {
        let board = play::Board::new(logic);
        Self { logic, board, states_left: Cell::new(STATES_PER_QUESTION), flaws: RefCell::default() }
    }

    fn renew_allowance(&self) {
        self.states_left.set(STATES_PER_QUESTION);
    }

    fn count_state(&self) -> Tried<()> {
        self.states_left.set(self.states_left.get().checked_sub(1).ok_or(Skip::TooLarge)?);
        Ok(())
    }
}
