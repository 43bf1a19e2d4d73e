//! What an expression is worth in a state, and the ways to pay for it.

use smallvec::{SmallVec, smallvec};

use super::{Game, State};
use crate::model::{Binary, Domain, Expr, MOST_ITEMS, MOST_RESOURCES, Op};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub items: [i8; MOST_ITEMS],
    pub levels: [i16; MOST_RESOURCES],
}

pub type Costs = SmallVec<[Cost; 2]>;

/// Every way to pay one of `first` and one of `second`.
pub fn both(first: &Costs, second: &Costs) -> Costs {
    let mut sums = Costs::new();
    for a in first {
        for b in second {
            let mut sum = *a;
            sum.items.iter_mut().zip(b.items).for_each(|(total, more)| *total += more);
            sum.levels.iter_mut().zip(b.levels).for_each(|(total, more)| *total += more);
            sums.push(sum);
        }
    }
    sums
}

fn apply(binary: Binary, a: i64, b: i64) -> i64 {
    let floor = || if b > 0 { a.div_euclid(b) } else { (-a).div_euclid(-b) };
    match binary {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide => floor(),
        Binary::Remainder => a - b * floor(),
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::Equal => (a == b).into(),
        Binary::Unequal => (a != b).into(),
        Binary::Less => (a < b).into(),
        Binary::AtMost => (a <= b).into(),
        Binary::Greater => (a > b).into(),
        Binary::AtLeast => (a >= b).into(),
    }
}

impl Game<'_> {
    pub fn holds(&self, expr: &Expr, state: &State) -> bool {
        self.value(expr, state) != 0
    }

    pub(super) fn value(&self, expr: &Expr, state: &State) -> i64 {
        let logic = self.logic;
        let arg = |n: usize| self.value(&expr.args[n], state);
        let count = |item: &usize| i64::from(state.held[*item]).min(self.brute.board.most[*item]);
        let picked = |random: &usize| match &logic.randoms[*random] {
            Domain::Items(items) => Some(items[self.placement.randoms[random] as usize]),
            _ => None,
        };
        match &expr.op {
            Op::Truth(value) => (*value).into(),
            Op::Number(value) | Op::Mode(value) => *value,
            Op::Setting(id) => logic.settings[*id].chosen,
            Op::Random(id) => picked(id).map_or_else(|| self.placement.randoms[id], |item| count(&item)),
            Op::Picked { random, item } => (picked(random) == Some(*item)).into(),
            Op::Item(item) => count(item),
            Op::Variable(id) => state.variables[*id].into(),
            Op::Level(id) => state.levels[*id].into(),
            Op::Capacity(id) => self.value(&logic.resources[*id].capacity, state),
            Op::Visited(node) => (state.visited >> node & 1).into(),
            Op::Collected(step) | Op::Opened(step) => state.has_done(*step).into(),
            Op::Placed { items, places } => {
                let holds_one = |step: usize| logic.picks_item(items, self.content(step));
                logic.steps.iter().filter(|&(id, _)| logic.picks_spot(places, id) && holds_one(id)).count()
                    as i64
            }
            Op::Joined { shuffle, ends: [a, b] } => (self.placement.joins[&(*shuffle, *a)] == *b).into(),
            Op::Count(items) => items.iter().map(count).sum(),
            Op::Any(items) => items.iter().any(|item| count(item) > 0).into(),
            Op::All(items) => items.iter().all(|item| count(item) > 0).into(),
            Op::Not => (arg(0) == 0).into(),
            Op::Negate => -arg(0),
            Op::And => (arg(0) != 0 && arg(1) != 0).into(),
            Op::Or => (arg(0) != 0 || arg(1) != 0).into(),
            Op::Binary(binary) => apply(*binary, arg(0), arg(1)),
            Op::In => (1..expr.args.len()).any(|n| arg(n) == arg(0)).into(),
            Op::Rule(_) | Op::If | Op::Match => self.value(self.branch(expr, state), state),
            Op::SpendItem(_) | Op::SpendLevel(_) => unreachable!("`spend` has no value"),
        }
    }

    /// What a rule, `if` or `match` stands for in this state.
    fn branch<'e>(&'e self, expr: &'e Expr, state: &State) -> &'e Expr {
        let args = &expr.args;
        match expr.op {
            Op::Rule(id) => &self.logic.rules[id],
            Op::If => &args[if self.holds(&args[0], state) { 1 } else { 2 }],
            _ => {
                let subject = self.value(&args[0], state);
                let arm = args[1..].chunks_exact(2).find(|arm| self.value(&arm[0], state) == subject);
                arm.map_or(&args[args.len() - 1], |arm| &arm[1])
            }
        }
    }

    /// Every cost that meets `expr`, affordable or not.
    pub(super) fn costs(&self, expr: &Expr, state: &State) -> Costs {
        let arg = |n: usize| self.costs(&expr.args[n], state);
        let mut cost = Cost::default();
        match expr.op {
            Op::And => return both(&arg(0), &arg(1)),
            Op::Or => return arg(0).into_iter().chain(arg(1)).collect(),
            Op::Rule(_) | Op::If | Op::Match => return self.costs(self.branch(expr, state), state),
            Op::SpendItem(id) => cost.items[id] = self.value(&expr.args[0], state) as i8,
            Op::SpendLevel(id) => cost.levels[id] = self.value(&expr.args[0], state) as i16,
            _ if self.holds(expr, state) => {}
            _ => return Costs::new(),
        }
        smallvec![cost]
    }
}
