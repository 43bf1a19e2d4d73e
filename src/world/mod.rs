//! A logic under one choice of settings, as flat tables.

mod amounts;
mod compile;
mod expr;
mod model;
mod placement;
mod value;

pub use compile::Calculator;
pub use expr::Purse;
pub(crate) use expr::{Expr, Exprs, Leaf};
pub(crate) use model::{
    Constraint, ConstraintKind, Effect, Resource, RuleUse, Selection, Tally, Variable, View,
};
pub use model::{Item, ItemKind, Lock, Node, Random, Shuffle, Spot, Step, StepKind, World};
pub use placement::{Content, Placement};
pub use value::Value;

pub(crate) use crate::ids::{EntryId, ExprId, TallyId, VariableId};
pub use crate::ids::{ItemId, LockId, NodeId, RandomId, ResourceId, ShuffleId, SpotId, StepId};
pub(crate) use crate::logic::Operator;
pub use crate::logic::{Domain, Head, Range};
