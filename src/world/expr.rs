//! Expressions with settings folded and rules inlined, in an arena that holds each one once.
//!
//! Every value is an integer: a truth value is 0 or 1, and an enum's value or a random's item is its position.
//! An expression's operands always precede it. The constructors fold whatever the operands' ranges settle,
//! but never drop a way to spend: a player may pay where there is no need to.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::ids::{
    ExprId, ItemId, LockId, NodeId, RandomId, ResourceId, ShuffleId, SpotId, TallyId, VariableId,
};
use crate::logic::{Fault, Operator, Range};

/// Something that an expression reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Leaf {
    /// What was gained and is not spent, stopping at [`Item::most`](super::Item::most).
    Count(ItemId),
    Level(ResourceId),
    Variable(VariableId),
    Random(RandomId),
    Visited(NodeId),
    Collected(SpotId),
    Opened(LockId),
    Placed(TallyId),
    /// Whether the shuffle joins that left end to that right end.
    Joined(ShuffleId, u32, u32),
}

/// What `spend` pays from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Purse {
    /// The unspent copies of a consumable.
    Consumable(ItemId),
    /// A resource's level above its floor.
    Resource(ResourceId),
}

impl Purse {
    /// The consumable, if it is one.
    pub(crate) fn key(self) -> Option<ItemId> {
        if let Self::Consumable(key) = self { Some(key) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Expr {
    Constant(i64),
    Read(Leaf),
    Not(ExprId),
    All(Box<[ExprId]>),
    Any(Box<[ExprId]>),
    /// Condition, then, else.
    If([ExprId; 3]),
    Binary(Operator, [ExprId; 2]),
    /// Stands only under `All`, `Any` and the branches of `If`. The amount is never negative.
    Spend(Purse, ExprId),
}

impl Expr {
    pub fn operands(&self) -> &[ExprId] {
        match self {
            Self::Constant(_) | Self::Read(_) => &[],
            Self::Not(operand) | Self::Spend(_, operand) => std::slice::from_ref(operand),
            Self::All(operands) | Self::Any(operands) => operands,
            Self::If(operands) => operands,
            Self::Binary(_, operands) => operands,
        }
    }
}

/// Most lists fold to one operand or none, and then nothing is allocated.
type Operands = SmallVec<[ExprId; 4]>;

#[derive(Clone, Copy, Debug)]
struct Facts {
    range: Range,
    spends: bool,
    depth: u32,
    size: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Exprs {
    exprs: IndexSet<Expr, FxBuildHasher>,
    facts: Vec<Facts>,
}

impl ExprId {
    pub(crate) const FALSE: Self = Self::new(0);
    pub(crate) const TRUE: Self = Self::new(1);
}

impl Default for Exprs {
    fn default() -> Self {
        let mut exprs = Self { exprs: IndexSet::default(), facts: Vec::new() };
        exprs.constant(0);
        exprs.constant(1);
        exprs
    }
}

impl std::ops::Index<ExprId> for Exprs {
    type Output = Expr;
    #[inline]
    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id.index()]
    }
}

impl Exprs {
    pub fn len(&self) -> usize {
        self.exprs.len()
    }

    #[inline]
    pub fn range(&self, id: ExprId) -> Range {
        self.facts[id].range
    }

    /// Whether there is a `spend` in it.
    #[inline]
    pub fn spends(&self, id: ExprId) -> bool {
        self.facts[id].spends
    }

    /// The longest chain of operands. Evaluation recurses this deep.
    pub fn depth(&self, id: ExprId) -> u32 {
        self.facts[id].depth
    }

    /// The number of terms when written out in full, saturating. Evaluation may visit them all.
    pub fn size(&self, id: ExprId) -> u32 {
        self.facts[id].size
    }

    /// The value of an expression that has no `spend`, where `read` keeps each leaf within its range.
    pub fn value(&self, id: ExprId, read: &impl Fn(Leaf) -> i64) -> i64 {
        let holds = |operand: &ExprId| self.value(*operand, read) != 0;
        match &self[id] {
            Expr::Constant(value) => *value,
            Expr::Read(leaf) => read(*leaf),
            Expr::Not(operand) => (!holds(operand)).into(),
            Expr::All(operands) => operands.iter().all(holds).into(),
            Expr::Any(operands) => operands.iter().any(holds).into(),
            Expr::If([test, then, otherwise]) => {
                self.value(if holds(test) { *then } else { *otherwise }, read)
            }
            Expr::Binary(operator, [a, b]) => operator.apply(self.value(*a, read), self.value(*b, read)),
            Expr::Spend(..) => unreachable!("`spend` has costs, not a value"),
        }
    }

    pub fn constant(&mut self, value: i64) -> ExprId {
        self.intern(Expr::Constant(value), Range::exactly(value))
    }

    /// `range` must cover every value that the leaf can take, and be the same at each call.
    pub fn read(&mut self, leaf: Leaf, range: Range) -> ExprId {
        self.folded(Expr::Read(leaf), range)
    }

    pub fn not(&mut self, operand: ExprId) -> ExprId {
        let range = self.range(operand);
        match self[operand] {
            Expr::Not(inner) => inner,
            _ => self.folded(Expr::Not(operand), Range::new(1 - range.high, 1 - range.low)),
        }
    }

    pub fn all(&mut self, operands: impl IntoIterator<Item = ExprId>) -> ExprId {
        let mut operands: Operands = operands.into_iter().filter(|&id| id != ExprId::TRUE).collect();
        if operands.contains(&ExprId::FALSE) {
            return ExprId::FALSE;
        }
        operands.sort_unstable();
        // Paying twice costs twice.
        operands.dedup_by(|a, b| a == b && !self.spends(*a));
        match operands[..] {
            [] => ExprId::TRUE,
            [only] => only,
            _ => self.intern(Expr::All(operands[..].into()), Range::TRUTH),
        }
    }

    pub fn any(&mut self, operands: impl IntoIterator<Item = ExprId>) -> ExprId {
        let mut operands: Operands = operands.into_iter().filter(|&id| id != ExprId::FALSE).collect();
        if operands.contains(&ExprId::TRUE) {
            operands.retain(|&mut id| id == ExprId::TRUE || self.spends(id));
        }
        operands.sort_unstable();
        operands.dedup();
        match operands[..] {
            [] => ExprId::FALSE,
            [only] => only,
            _ => self.intern(Expr::Any(operands[..].into()), Range::TRUTH),
        }
    }

    pub fn choose(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId) -> ExprId {
        match (condition, then, otherwise) {
            (ExprId::TRUE, ..) => then,
            (ExprId::FALSE, ..) => otherwise,
            _ if then == otherwise => then,
            (_, ExprId::TRUE, ExprId::FALSE) => condition,
            _ => {
                let range = self.range(then).hull(self.range(otherwise));
                self.intern(Expr::If([condition, then, otherwise]), range)
            }
        }
    }

    pub fn binary(&mut self, operator: Operator, a: ExprId, b: ExprId) -> Result<ExprId, Fault> {
        let range = self.range(a).apply(operator, self.range(b))?;
        Ok(match (operator, a, b) {
            (Operator::Add, ExprId::FALSE, same)
            | (Operator::Add | Operator::Subtract, same, ExprId::FALSE)
            | (Operator::Multiply, ExprId::TRUE, same)
            | (Operator::Multiply | Operator::Divide, same, ExprId::TRUE) => same,
            _ => self.folded(Expr::Binary(operator, [a, b]), range),
        })
    }

    pub fn at_most(&mut self, a: ExprId, b: ExprId) -> ExprId {
        self.binary(Operator::AtMost, a, b).expect("a comparison has no faults")
    }

    pub fn equal(&mut self, a: ExprId, b: ExprId) -> ExprId {
        self.binary(Operator::Equal, a, b).expect("a comparison has no faults")
    }

    /// The caller has checked that `amount` cannot be negative.
    pub fn spend(&mut self, purse: Purse, amount: ExprId) -> ExprId {
        if amount == ExprId::FALSE {
            ExprId::TRUE
        } else {
            self.intern(Expr::Spend(purse, amount), Range::TRUTH)
        }
    }

    /// Forgets all but the first `len` expressions.
    pub fn truncate(&mut self, len: usize) {
        self.exprs.truncate(len);
        self.facts.truncate(len);
    }

    fn folded(&mut self, expr: Expr, range: Range) -> ExprId {
        match range.single() {
            Some(value) => self.constant(value),
            None => self.intern(expr, range),
        }
    }

    fn intern(&mut self, expr: Expr, range: Range) -> ExprId {
        let (index, is_new) = self.exprs.insert_full(expr);
        if is_new {
            let expr = &self.exprs[index];
            let mut facts = Facts { range, spends: matches!(expr, Expr::Spend(..)), depth: 1, size: 1 };
            for operand in expr.operands().iter().map(|&id| self.facts[id]) {
                facts.spends |= operand.spends;
                facts.depth = facts.depth.max(operand.depth + 1);
                facts.size = facts.size.saturating_add(operand.size);
            }
            self.facts.push(facts);
        }
        ExprId::new(index)
    }
}
