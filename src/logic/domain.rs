//! The types whose values are finite, each value standing as an integer.

use std::sync::Arc;

use super::Range;
use crate::ids::ItemId;

/// The values of a setting, random or variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Domain {
    /// 0 and 1.
    Bool,
    /// Whole numbers.
    Number(Range),
    /// Positions in this list of an enum's values, given as bare name and display name.
    Enum(Arc<[(Arc<str>, Arc<str>)]>),
    /// Positions in this list of items. Only a random has it.
    Items(Vec<ItemId>),
}

impl Domain {
    /// The integers that stand for its values.
    pub fn range(&self) -> Range {
        match self {
            Self::Bool => Range::TRUTH,
            Self::Number(range) => *range,
            Self::Enum(values) => Range::new(0, values.len() as i64 - 1),
            Self::Items(items) => Range::new(0, items.len() as i64 - 1),
        }
    }
}
