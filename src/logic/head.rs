//! The names of a declaration.

use std::sync::Arc;

use crate::syntax::Span;

/// What a declaration is called, and where it stands.
#[derive(Clone, Debug)]
pub struct Head {
    /// The full path, which replies use.
    pub path: Arc<str>,
    /// The display name, or else the last part of the path.
    pub name: Arc<str>,
    /// Full paths through each `aka`.
    pub aliases: Vec<Arc<str>>,
    /// Tags, without the `#`.
    pub tags: Vec<Arc<str>>,
    /// The name in the declaration.
    pub span: Span,
}

impl Head {
    /// A name that makes sense on its own: the display name if the author gave one, or else the whole path.
    pub fn shown(&self) -> &str {
        if self.path.rsplit('.').next() == Some(&self.name) { &self.path } else { &self.name }
    }
}
