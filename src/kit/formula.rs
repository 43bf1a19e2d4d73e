//! Trees of `and` and `or`, which keep their authors' comments.

use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Joint {
    And,
    Or,
}

/// A constant is a group with no parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Formula<L> {
    Leaf(L),
    Group { joint: Joint, parts: Vec<Self>, comment: Option<Rc<str>> },
}

impl<L> Formula<L> {
    pub fn constant(truth: bool) -> Self {
        Self::Group { joint: if truth { Joint::And } else { Joint::Or }, parts: Vec::new(), comment: None }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::group(Joint::And, parts, None)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::group(Joint::Or, parts, None)
    }

    /// Folds constants and flattens. Repeated parts stay, since costs add up.
    pub fn group(joint: Joint, parts: impl IntoIterator<Item = Self>, comment: Option<Rc<str>>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::Group { joint: inner, parts, comment: None } if inner == joint => flat.extend(parts),
                part if part.truth().is_some() => return part,
                part => flat.push(part),
            }
        }
        match (&mut flat[..], comment) {
            ([], _) => Self::constant(joint == Joint::And),
            ([_], None) => flat.remove(0),
            ([Self::Group { comment: inner @ None, .. }], comment) => {
                *inner = comment;
                flat.remove(0)
            }
            (_, comment) => Self::Group { joint, parts: flat, comment },
        }
    }

    /// Its value, if it is a constant.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Group { joint, parts, .. } if parts.is_empty() => Some(*joint == Joint::And),
            _ => None,
        }
    }

    /// Replaces each leaf, and folds again.
    pub fn map<M>(&self, replace: &impl Fn(&L) -> Formula<M>) -> Formula<M> {
        match self {
            Self::Leaf(leaf) => replace(leaf),
            Self::Group { joint, parts, comment } => {
                Formula::group(*joint, parts.iter().map(|part| part.map(replace)), comment.clone())
            }
        }
    }

    pub fn leaves(&self) -> impl Iterator<Item = &L> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Self::Leaf(leaf) => return Some(leaf),
                    Self::Group { parts, .. } => pending.extend(parts),
                }
            }
        })
    }
}
