//! Enters every declaration in its scope.

use std::sync::Arc;

use super::context::Frame;
use super::lookup::Space;
use super::outline::Entry;
use super::{Checked, Checker};
use crate::logic::Domain;
use crate::logic::faults::declared_twice;
use crate::logic::program::{Branch, DeclId, Detail, SCOPES, Scope, ScopeId, Symbol, SymbolId};
use crate::syntax::ast::{self, Body, HeadRef, Ident, Kind, StatementKind};
use crate::syntax::{Problem, Span, limits};

impl<'a> Checker<'a> {
    /// The target of an `extend` may be declared later, even inside another, so this goes round until
    /// nothing is waiting. Each further round declares deeper scopes, which bounds their number.
    pub(super) fn declare_all(&mut self, outline: &mut [Entry<'a>]) -> Checked<()> {
        self.program.scopes.push(Scope { parent: None, decls: Default::default(), members: Vec::new() });
        self.names.reserve(self.program.decls.len());
        let mut waiting: Vec<usize> = (0..outline.len()).collect();
        let mut may_extend = false;
        while !waiting.is_empty() {
            let mut later = Vec::new();
            for &index in &waiting {
                if !self.declare_entry(outline, index, may_extend)? {
                    later.push(index);
                }
            }
            if may_extend && later.len() == waiting.len() {
                break;
            }
            (waiting, may_extend) = (later, true);
        }
        self.check_extends(outline)?;
        for entry in outline.iter() {
            if let StatementKind::Declare(_, head, ..) = entry.statement.kind {
                self.mark_tags(entry.decl, &self.tree[head].tags);
            }
        }
        Ok(())
    }

    /// Whether the entry is dealt with.
    fn declare_entry(&mut self, outline: &mut [Entry<'a>], index: usize, may_extend: bool) -> Checked<bool> {
        let scope = outline[index].around.holder.map_or(Some(ScopeId::TOP), |holder| outline[holder].inner);
        let Some(scope) = scope else { return Ok(false) };
        let entry = &mut outline[index];
        entry.scope = scope;
        self.frame = Frame::at(entry.site());
        match &entry.statement.kind {
            StatementKind::Declare(_, head, _, body) => {
                entry.inner = self.declare(entry.decl, *head, body)?
            }
            StatementKind::If(_) => self.program.forks[entry.fork].site = entry.site(),
            StatementKind::Extend(path, _) => {
                let symbol = self.peek(*path, Space::Places).filter(|_| may_extend);
                entry.inner = symbol.and_then(|symbol| self.program.symbols[symbol].inner);
                return Ok(entry.inner.is_some());
            }
            _ => {}
        }
        Ok(true)
    }

    fn check_extends(&mut self, outline: &[Entry<'a>]) -> Checked<()> {
        let mut outcome = Ok(());
        for entry in outline {
            let StatementKind::Extend(path, _) = entry.statement.kind else { continue };
            if entry.around.holder.is_some_and(|holder| outline[holder].inner.is_none()) {
                continue;
            }
            self.frame = Frame::at(entry.site());
            match self.reference(path, SCOPES) {
                Ok(target) if self.program.symbols[target.symbol].inner == entry.inner => {}
                Ok(target) => {
                    let problem = Problem::new(target.span, "an `extend` changes what this name means");
                    outcome =
                        Err(self.problems.report(problem.hint("write the whole path, starting with `::`")));
                }
                Err(reported) => outcome = Err(reported),
            }
        }
        outcome
    }

    /// Gives the scope inside it, if it has one.
    fn declare(&mut self, decl: DeclId, head: HeadRef, body: &'a Body) -> Checked<Option<ScopeId>> {
        let (head, site) = (&self.tree[head], self.frame.site);
        let kind = self.program.decls[decl].kind;
        self.program.decls[decl].site = site;
        self.program.scopes[site.scope].members.push(decl);
        self.spell_paths(decl, head)?;
        let symbol = self.bind(decl, head.name);
        let inner = match body {
            Body::Block(_) => Some(self.open_scope(decl, symbol)?),
            Body::Values(values) => {
                self.declare_values(decl, values);
                None
            }
            _ => None,
        };
        for &alias in &head.aliases {
            let symbol = self.bind(decl, alias);
            let shared = &mut self.program.symbols[symbol].inner;
            if inner.is_some_and(|inner| *shared.get_or_insert(inner) != inner) {
                self.problems.error(alias.span, "in another branch, this name stands for a different scope");
            }
        }
        if matches!(kind, Kind::Enum | Kind::Setting | Kind::Trick | Kind::Preset) {
            _ = self.forbid_in_branch(head.name.span, kind.noun());
        }
        Ok(inner)
    }

    pub(super) fn forbid_in_branch(&mut self, span: Span, what: &str) -> Checked<()> {
        if self.frame.site.branch.is_none() {
            return Ok(());
        }
        let problem = Problem::new(span, format!("{what} cannot be inside an `if`"));
        Err(self
            .problems
            .report(problem.hint("settings decide the branches, so they come first; move it out")))
    }

    fn spell_paths(&mut self, decl: DeclId, head: &ast::Head) -> Checked<()> {
        let parent = self.program.scopes[self.frame.site.scope].decls.first();
        let parent = parent.map(|&parent| &self.program.decls[parent].head);
        let prefixes = parent.iter().flat_map(|parent| std::iter::once(&parent.path).chain(&parent.aliases));
        let prefixes = prefixes.map(Some).chain(parent.is_none().then_some(None));
        let (mut path, mut aliases) = (None, Vec::new());
        for prefix in prefixes {
            for ident in std::iter::once(&head.name).chain(&head.aliases) {
                let name = &self.tree[ident.name];
                let full: Arc<str> =
                    prefix.map_or_else(|| name.clone(), |prefix| [prefix, ".", name].concat().into());
                self.path_bytes += full.len();
                if self.path_bytes > limits::PATH_BYTES {
                    let message =
                        format!("paths and aliases take more than {} MiB", limits::PATH_BYTES >> 20);
                    return Err(self.problems.error(ident.span, message));
                }
                match path {
                    None => path = Some(full),
                    Some(_) => aliases.push(full),
                }
            }
        }
        let head = &mut self.program.decls[decl].head;
        head.path = path.expect("a head has a name");
        head.aliases = aliases;
        Ok(())
    }

    /// Makes `ident` a name of `decl`. If the name is taken, the symbol given back is one that nothing finds.
    fn bind(&mut self, decl: DeclId, ident: Ident) -> SymbolId {
        let site = self.frame.site;
        let mut last = None;
        for &space in Space::of(self.program.decls[decl].kind) {
            let fresh = SymbolId::new(self.program.symbols.len());
            let mut symbol = *self.names.entry((site.scope, ident.name, space)).or_insert(fresh);
            if symbol == fresh || self.clashes(symbol, ident).is_err() {
                symbol = fresh;
                self.program.symbols.push(Symbol::default());
            }
            self.program.symbols[symbol].decls.push(decl);
            last = Some(symbol);
        }
        last.expect("every kind has a namespace")
    }

    /// Fails if the name already has a declaration that must exist whenever one here does, or the reverse.
    fn clashes(&mut self, symbol: SymbolId, ident: Ident) -> Checked<()> {
        let (name, here) = (&self.tree[ident.name], self.frame.site.branch);
        let decls = &self.program.symbols[symbol].decls;
        if decls.len() >= limits::VERSIONS {
            let message = format!("`{name}` is declared in more than {} branches", limits::VERSIONS);
            return Err(self.problems.error(ident.span, message));
        }
        let within = |inner, outer: Option<Branch>| {
            outer.is_none_or(|outer| self.branches(inner).any(|branch| branch == outer))
        };
        let mut others = decls.iter().map(|&other| &self.program.decls[other]);
        match others.find(|other| within(here, other.site.branch) || within(other.site.branch, here)) {
            Some(first) => Err(self.problems.report(declared_twice(name, ident.span, first.head.span))),
            None => Ok(()),
        }
    }

    fn open_scope(&mut self, decl: DeclId, symbol: SymbolId) -> Checked<ScopeId> {
        let (outer, span) = (self.frame.site.scope, self.program.decls[decl].head.span);
        if self.program.outwards(outer).count() > limits::BLOCK_DEPTH {
            return Err(self.too_deep(span));
        }
        let mut holders = self.possible(&self.program.scopes[outer].decls).into_iter();
        if let Some(node) = holders.find(|&holder| self.program.decls[holder].kind == Kind::Node) {
            let problem = Problem::new(span, "a node cannot hold regions or nodes")
                .label(self.program.decls[node].head.span, "this is a node")
                .hint("make the outer one a `region`");
            self.problems.report(problem);
        }
        let fresh = ScopeId::new(self.program.scopes.len());
        let inner = *self.program.symbols[symbol].inner.get_or_insert(fresh);
        if inner == fresh {
            let scope =
                Scope { parent: Some((outer, symbol)), decls: Default::default(), members: Vec::new() };
            self.program.scopes.push(scope);
        } else if self.program.scope_path(inner) != self.path_of(decl) {
            self.problems.error(span, "in another branch, this name stands for a different scope");
        }
        self.program.scopes[inner].decls.push(decl);
        self.program.decls[decl].detail = Detail::Scope(inner);
        Ok(inner)
    }

    fn declare_values(&mut self, decl: DeclId, values: &[HeadRef]) {
        let tree = self.tree;
        if values.is_empty() {
            self.problems.error(self.program.decls[decl].head.span, "an enum needs at least one value");
        }
        for (position, &value) in (0..).zip(values) {
            for ident in std::iter::once(&tree[value].name).chain(&tree[value].aliases) {
                match self.enum_values.insert((decl, ident.name), position) {
                    Some(first) => {
                        let first = tree[values[first as usize]].name.span;
                        self.problems.report(declared_twice(&tree[ident.name], ident.span, first));
                    }
                    None => {
                        for scope in [Some(self.frame.site.scope), None] {
                            self.enums_with.entry((scope, ident.name)).or_default().push(decl);
                        }
                    }
                }
            }
        }
        let names = values.iter().map(|&value| {
            let name = &tree[tree[value].name.name];
            (name.clone(), tree[value].display.as_ref().unwrap_or(name).clone())
        });
        self.program.decls[decl].detail = Detail::Enum(Domain::Enum(names.collect()));
    }

    /// `branch` and the branches around it.
    fn branches(&self, branch: Option<Branch>) -> impl Iterator<Item = Branch> {
        std::iter::successors(branch, |branch| self.program.forks[branch.fork].site.branch)
    }

    /// Whether no settings take both branches.
    pub(super) fn exclusive(&self, a: Option<Branch>, b: Option<Branch>) -> bool {
        self.branches(a).any(|a| self.branches(b).any(|b| a.fork == b.fork && a.index != b.index))
    }
}
