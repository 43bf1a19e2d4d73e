//! Small keys, in a world whose circuit is exact but for its doors.
//!
//! There a state is just the payments made: everything else can be caught up on at any time. Paying only ever
//! adds, so whatever some play gets is had in a *terminal* state, where nothing more can be paid for, and a
//! player can be stranded exactly when some terminal state is not won. This file walks the states; `choices`
//! says which payments to try, `bound` when to turn back, and `questions` what to look for.

mod bound;
mod certain;
mod choices;
mod premises;
mod questions;
mod rings;
mod spent;

pub(crate) use certain::Certainty;
pub(crate) use rings::Rings;
pub(crate) use spent::Spent;

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use self::rings::Ring;
use super::circuit::{Closure, Gate, Mark};
use super::effort::Effort;
use crate::world::Content;

type Choices = SmallVec<[usize; 8]>;
type Made = SmallVec<[u64; 2]>;

/// A state, as a visitor is told of it.
#[derive(Clone, Copy)]
struct Visit {
    /// How many states were met that are not on the way to it.
    detours: usize,
    /// It is terminal if there are none.
    choices: usize,
}

/// What a visitor makes of a state.
enum Verdict {
    Found,
    /// No state that is left is of any use.
    GiveUp,
    /// None that follows this one is.
    Skip,
    GoOn,
}

pub(crate) struct Keys<'a, 'c> {
    pub closure: &'c mut Closure<'a>,
    contents: &'c [Content],
    effort: &'c Effort<'c>,
    rings: &'a Rings,
    /// The payments made, in order and as a set.
    pub paid: Vec<usize>,
    marks: Vec<Mark>,
    made: Made,
    pub spent: Spent,
    /// By door: the same number for twins. Empty when they must be told apart.
    twins: Vec<usize>,
    /// Whether the rings' tables hold: no door was open from the outset.
    is_fresh: bool,
    /// Covers the doors that any play opens.
    openable: Option<FixedBitSet>,
    /// What the bounds have cost so far, in states.
    toil: usize,
}

impl<'a, 'c> Keys<'a, 'c> {
    pub fn new(closure: &'c mut Closure<'a>, contents: &'c [Content], effort: &'c Effort<'c>) -> Self {
        let board = closure.board;
        closure.run(contents);
        Self {
            is_fresh: board.circuit.doors.iter().all(|door| !closure.is_on(door.gate)),
            closure,
            contents,
            effort,
            rings: board.rings(),
            paid: Vec::new(),
            marks: Vec::new(),
            made: Made::from_elem(0, board.circuit.payments.len().div_ceil(64)),
            spent: Spent::nothing(board),
            twins: Vec::new(),
            openable: None,
            toil: 0,
        }
    }

    fn can_pay(&self, payment: usize) -> bool {
        self.spent.can_pay(self.closure, payment)
    }

    #[inline]
    fn door_of(&self, payment: usize) -> Gate {
        self.closure.board.circuit.door_of(payment)
    }

    fn pay(&mut self, payment: usize) {
        self.marks.push(self.closure.mark());
        self.paid.push(payment);
        toggle(&mut self.made, payment);
        self.spent.pay(self.closure, self.contents, payment);
    }

    pub fn take_back(&mut self) {
        if let Some((payment, mark)) = self.paid.pop().zip(self.marks.pop()) {
            toggle(&mut self.made, payment);
            self.spent.count(self.closure.board, payment, -1);
            self.closure.undo(mark);
        }
    }

    /// Makes this state the first, which no search goes back from.
    pub fn go_on_from_here(&mut self) {
        self.paid.clear();
        self.marks.clear();
        self.openable = None;
    }

    /// Goes to the state after just these payments.
    fn go_to(&mut self, payments: &[usize]) {
        let shared = self.paid.iter().zip(payments).take_while(|(made, wanted)| made == wanted).count();
        while self.paid.len() > shared {
            self.take_back();
        }
        payments[shared..].iter().for_each(|&payment| self.pay(payment));
    }

    pub fn take_all_back(&mut self) {
        self.go_to(&[]);
    }

    /// Visits the states that follow this one, depth first. With `only`, that ring alone is paid for. Unless
    /// a state is found, it ends where it began.
    fn explore(
        &mut self,
        only: Option<&Ring>,
        visit: &mut dyn FnMut(&mut Self, Visit) -> Result<Verdict, Unknown>,
    ) -> Result<bool, Unknown> {
        let mut seen = FxHashSet::<Made>::default();
        let mut frames: Vec<(Choices, usize)> = Vec::new();
        loop {
            let (mut choices, ring) = self.choices(only, frames.last().map_or(0, |frame| frame.1));
            match visit(self, Visit { detours: seen.len() - frames.len(), choices: choices.len() })? {
                Verdict::Found => return Ok(true),
                Verdict::GiveUp => {
                    frames.iter().for_each(|_| self.take_back());
                    return Ok(false);
                }
                Verdict::Skip => choices.clear(),
                Verdict::GoOn => choices.reverse(),
            }
            frames.push((choices, ring));
            while let Some((choices, _)) = frames.last_mut() {
                match choices.pop() {
                    Some(payment) if seen.insert(toggled(&self.made, payment)) => {
                        self.effort.check(seen.len() + self.toil, seen.len() * (48 + 8 * self.made.len()))?;
                        self.pay(payment);
                        break;
                    }
                    Some(_) => {}
                    None if frames.len() == 1 => return Ok(false),
                    None => {
                        frames.pop();
                        self.take_back();
                    }
                }
            }
        }
    }
}

fn toggle(made: &mut Made, payment: usize) {
    made[payment / 64] ^= 1 << (payment % 64);
}

fn toggled(made: &Made, payment: usize) -> Made {
    let mut made = Made::from_slice(made);
    toggle(&mut made, payment);
    made
}
