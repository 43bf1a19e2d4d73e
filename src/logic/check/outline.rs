//! Lays every statement out in load order, with `include`s in place, and numbers declarations and `if`s.

use super::{Checked, Checker};
use crate::logic::Head;
use crate::logic::load::Library;
use crate::logic::program::{Branch, Clauses, Decl, DeclId, Detail, Fork, ForkId, ScopeId, Site};
use crate::syntax::ast::{self, Body, HeadRef, Kind, StatementKind, StatementRef};
use crate::syntax::{Reported, Span, limits};

/// One statement, once for each time that its file is included.
pub(super) struct Entry<'a> {
    pub statement: &'a ast::Statement,
    pub around: Around,
    /// How many declarations and `if`s come before it, which is its own number if it is one.
    pub decl: DeclId,
    pub fork: ForkId,
    /// The scope that it is written in, once that is known.
    pub scope: ScopeId,
    /// The scope of its block, once that is known.
    pub inner: Option<ScopeId>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Around {
    /// The entry of the innermost region, node or `extend`.
    pub holder: Option<usize>,
    pub branch: Option<Branch>,
    depth: usize,
}

impl Entry<'_> {
    pub fn site(&self) -> Site {
        Site { scope: self.scope, branch: self.around.branch }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn outline(&mut self, library: &'a Library) -> Checked<Vec<Entry<'a>>> {
        let mut entries = Vec::new();
        for &file in &library.roots {
            self.lay_out(library, &library.files[file as usize], Around::default(), &mut entries)?;
        }
        Ok(entries)
    }

    fn lay_out(
        &mut self,
        library: &'a Library,
        block: &[StatementRef],
        around: Around,
        entries: &mut Vec<Entry<'a>>,
    ) -> Checked<()> {
        for &reference in block {
            let statement = &library.tree[reference];
            if around.depth > limits::BLOCK_DEPTH {
                return Err(self.too_deep(statement.span));
            }
            let (decl, fork) = (DeclId::new(self.program.decls.len()), ForkId::new(self.program.forks.len()));
            let inside = Around { holder: Some(entries.len()), depth: around.depth + 1, ..around };
            let entry = Entry { statement, around, decl, fork, scope: ScopeId::TOP, inner: None };
            let site = entry.site();
            entries.push(entry);
            match &statement.kind {
                StatementKind::Include(_) => {
                    let file = library.included[&reference];
                    self.lay_out(library, &library.files[file as usize], around, entries)?;
                }
                StatementKind::Declare(kind, head, _, body) => {
                    self.add_decl(*kind, *head, site, statement.span)?;
                    if let Body::Block(block) = body {
                        self.lay_out(library, block, inside, entries)?;
                    }
                }
                StatementKind::Extend(_, block) => self.lay_out(library, block, inside, entries)?,
                StatementKind::If(branches) => {
                    self.program.forks.push(Fork { site, span: statement.span, conditions: Vec::new() });
                    for (index, (_, block)) in (0..).zip(branches) {
                        let branch = Some(Branch { fork, index });
                        self.lay_out(
                            library,
                            block,
                            Around { branch, holder: around.holder, ..inside },
                            entries,
                        )?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Its path and scope are filled in when it is declared.
    fn add_decl(&mut self, kind: Kind, head: HeadRef, site: Site, span: Span) -> Checked<()> {
        let tree = self.tree;
        let ast::Head { name, display, tags, .. } = &tree[head];
        if self.program.decls.len() == limits::DECLARATIONS {
            let message = format!("the logic has more than {} declarations", limits::DECLARATIONS);
            return Err(self.problems.error(name.span, message));
        }
        let head = Head {
            path: tree[name.name].clone(),
            name: display.as_ref().unwrap_or(&tree[name.name]).clone(),
            aliases: Vec::new(),
            tags: tags.iter().map(|tag| tree[tag.name].clone()).collect(),
            span: name.span,
        };
        self.program.decls.push(Decl {
            kind,
            head,
            site,
            span,
            clauses: Clauses::default(),
            detail: Detail::None,
        });
        Ok(())
    }

    pub(super) fn too_deep(&mut self, span: Span) -> Reported {
        self.problems.error(span, format!("blocks nest more than {} deep", limits::BLOCK_DEPTH))
    }
}
