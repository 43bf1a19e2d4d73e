//! A logic under one choice of settings, as flat tables.

mod amounts;
mod compile;
mod expr;
pub(crate) mod ids;
mod model;
mod placement;
mod range;

pub use compile::Calculator;
pub use expr::Purse;
pub(crate) use expr::{Expr, Exprs, Leaf};
pub(crate) use ids::{EntryId, ExprId, TallyId, VariableId};
pub use ids::{ItemId, LockId, NodeId, RandomId, ResourceId, ShuffleId, SpotId, StepId};
pub(crate) use model::{Constraint, ConstraintKind, Effect, RuleUse, Selection, Tally, View};
pub use model::{
    Domain, Head, Item, ItemKind, Lock, Node, Random, Resource, Shuffle, Spot, Step, StepKind, Variable,
    World,
};
pub use placement::{Content, Placement};
pub use range::Range;
pub(crate) use range::{Fault, Operator};
