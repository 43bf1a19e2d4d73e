//! Checked expressions. Every conversion is written out, and rules are still calls.

use super::Operator;
use super::program::{DeclId, Reference, ScopeId, Selector};
use crate::ids::ids;

ids! {
    pub(crate) TermId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Truth,
    Number,
    Item,
    Enum(DeclId),
    /// Of an expression with an error. It fits anywhere, so that one error does not cause more.
    Unknown,
}

impl Type {
    /// The type that both convert to: an item can be a truth value or a number.
    pub fn join(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) => Some(Self::Unknown),
            (Self::Item, wider @ (Self::Truth | Self::Number))
            | (wider @ (Self::Truth | Self::Number), Self::Item) => Some(wider),
            _ => (self == other).then_some(self),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Term {
    /// A number, a truth value or the position of an enum's value.
    Constant(i64),
    Parameter(usize),
    /// What an override replaces, unless that is a rule.
    Previous {
        may_spend: bool,
    },
    Setting(usize),
    /// A random, a state variable or the level of a resource.
    Read(DeclId),
    /// Which item, not how many.
    Item(DeclId),
    /// An item as a number or a truth value.
    Convert(TermId, Type),
    /// A name with several declarations: the term of the one that the settings leave.
    Either(Vec<(DeclId, TermId)>, Type),
    Call(Box<Call>),
    Not(TermId),
    All(Vec<TermId>),
    Any(Vec<TermId>),
    AtMost(TermId, TermId),
    Less(TermId, TermId),
    /// Whether the first equals any of the others, all being of this type.
    Among(TermId, Vec<TermId>, Type),
    /// Applied from left to right.
    Arithmetic(TermId, Vec<(Operator, TermId)>),
    /// The value of the first condition that holds, or else the last term.
    Cases(Vec<(TermId, TermId)>, TermId, Type),
    Match(Box<Match>),
    Gather(Gather, Box<ItemSet>),
    /// An item, and how many.
    Spend(TermId, Option<TermId>),
    /// A resource, and how much.
    Drain(Reference, Option<TermId>),
    Capacity(Reference),
    /// `visited`, `collected` or `opened`, by what it refers to.
    Done(Reference),
    Won(ScopeId),
    Placed(Box<(ItemSet, Selector)>),
    Joined(Box<[Reference; 2]>),
}

#[derive(Debug)]
pub(crate) struct Call {
    pub rule: DeclId,
    /// How many of its versions count: `previous` sees only those before it.
    pub versions: usize,
    pub arguments: Vec<TermId>,
    pub of: Type,
}

#[derive(Debug)]
pub(crate) struct Match {
    pub subject: TermId,
    pub subject_type: Type,
    /// Patterns and their value.
    pub arms: Vec<(Vec<TermId>, TermId)>,
    pub otherwise: Option<TermId>,
    pub of: Type,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Gather {
    Count,
    Any,
    All,
}

/// A selector of items in an expression, where parameters and randoms can name items too.
#[derive(Debug)]
pub(crate) struct ItemSet {
    pub selected: Selector,
    pub computed: Vec<TermId>,
}
