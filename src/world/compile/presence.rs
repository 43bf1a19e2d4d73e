//! What is in the world: what the settings' branches declare, less what `remove` takes away.
//!
//! A condition can use a rule that a branch declares or overrides, so branches are decided on demand.

use super::lower::{Frame, Lazy};
use super::{Compiled, Compiler};
use crate::logic::faults::{declared_twice, wrong_kind};
use crate::logic::program::{
    Decl, DeclId, Detail, ForkId, Program, Reference, ScopeId, Site, Statement, StatementKind,
};
use crate::syntax::ast::Kind;
use crate::world::ExprId;

pub(super) struct Presence {
    /// By scope, once known: whether a branch that is taken declares it.
    declared: Vec<Option<bool>>,
    /// By symbol: the declaration that the settings leave, removed or not.
    chosen: Vec<Option<DeclId>>,
    /// By declaration: whether it is in the world.
    pub alive: Vec<bool>,
    /// By scope: the region or node that it is in the world as.
    pub owners: Vec<Option<DeclId>>,
}

impl Presence {
    pub fn new(program: &Program) -> Self {
        let mut declared = vec![None; program.scopes.len()];
        declared[ScopeId::TOP] = Some(true);
        Self { declared, chosen: Vec::new(), alive: Vec::new(), owners: vec![None; program.scopes.len()] }
    }

    pub fn has_scope(&self, scope: ScopeId) -> bool {
        scope == ScopeId::TOP || self.owners[scope].is_some()
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn settle_presence(&mut self) -> Compiled<()> {
        let program = self.program;
        for fork in ForkId::all(program.forks.len()) {
            if self.exists(program.forks[fork].site) == Ok(true) {
                _ = self.taken(fork);
            }
        }
        self.problems.none_since(0)?;
        self.presence.alive =
            program.decls.iter().map(|decl| self.exists(decl.site)).collect::<Compiled<_>>()?;
        self.choose_declarations()?;
        for statement in &program.statements {
            if self.exists(statement.site)? {
                self.statements.push(statement);
            }
        }
        self.remove();
        Ok(())
    }

    /// Whether the branches around `site` are taken, and its scope is declared.
    pub(super) fn exists(&mut self, site: Site) -> Compiled<bool> {
        if let Some(branch) = site.branch {
            let fork = &self.program.forks[branch.fork];
            let decided = self.lazy.contains_key(&Lazy::Fork(branch.fork));
            if !(decided || self.nested(fork.span, |this| this.exists(fork.site))?) {
                return Ok(false);
            }
            if self.taken(branch.fork)? != self.world.exprs.constant(branch.index.into()) {
                return Ok(false);
            }
        }
        self.presence.declared[site.scope].map_or_else(|| self.is_declared(site.scope), Ok)
    }

    fn is_declared(&mut self, scope: ScopeId) -> Compiled<bool> {
        let (program, mut declared) = (self.program, false);
        for decl in program.scopes[scope].decls.iter().map(|&decl| &program.decls[decl]) {
            declared = declared || self.nested(decl.span, |this| this.exists(decl.site))?;
        }
        self.presence.declared[scope] = Some(declared);
        Ok(declared)
    }

    /// The position of the first condition that holds, or else their number, as a constant.
    fn taken(&mut self, id: ForkId) -> Compiled {
        let fork = &self.program.forks[id];
        self.once(Lazy::Fork(id), fork.span, |this| {
            let mut index = 0;
            while index < fork.conditions.len()
                && this.lower(fork.conditions[index], Frame::PLAIN)? != ExprId::TRUE
            {
                index += 1;
            }
            Ok(this.world.exprs.constant(index as i64))
        })
    }

    fn choose_declarations(&mut self) -> Compiled<()> {
        let program = self.program;
        for symbol in &program.symbols {
            let mut decls = symbol.decls.iter().copied().filter(|&decl| self.presence.alive[decl]);
            let first = decls.next();
            self.presence.chosen.push(first);
            if let Some((first, second)) = first.zip(decls.next()) {
                let (first, second) = (&program.decls[first].head, &program.decls[second].head);
                let problem = declared_twice(&second.path, second.span, first.span);
                self.problems.report(problem.hint("these settings take both branches"));
            }
        }
        self.problems.none_since(0)
    }

    fn remove(&mut self) {
        let program = self.program;
        for statement in self.statements.clone() {
            if let StatementKind::Remove(target) = statement.kind
                && let Some(decl) = self.resolve(target)
            {
                self.presence.alive[decl] = false;
            }
        }
        // A scope comes after its parent, which has by then decided whether it is there.
        for scope in ScopeId::all(program.scopes.len()) {
            let is_there = self.presence.has_scope(scope);
            for &member in &program.scopes[scope].members {
                self.presence.alive[member] &= is_there;
                if let (true, Detail::Scope(inner)) =
                    (self.presence.alive[member], &program.decls[member].detail)
                {
                    self.presence.owners[*inner] = Some(member);
                }
            }
        }
    }

    /// What a reference means, if that is in the world and of a fitting kind.
    pub(super) fn resolve(&mut self, reference: Reference) -> Option<DeclId> {
        let decl = self.presence.chosen[reference.symbol].filter(|&decl| self.presence.alive[decl])?;
        let Decl { kind, head, .. } = &self.program.decls[decl];
        if reference.kinds.contains(kind) {
            return Some(decl);
        }
        let problem = wrong_kind(&head.path, reference.span, kind.noun(), reference.kinds);
        self.problems.report(problem.label(head.span, "these settings declare it here"));
        None
    }

    /// The position in its table of what a reference means.
    pub(super) fn position(&mut self, reference: Reference) -> Option<usize> {
        self.resolve(reference).and_then(|decl| self.positions[decl])
    }

    /// The declarations of these kinds that are in the world, in load order.
    pub(super) fn alive(&self, kinds: &[Kind]) -> Vec<(DeclId, &'a Decl)> {
        let all = DeclId::all(self.program.decls.len()).zip(&self.program.decls);
        all.filter(|&(id, decl)| self.presence.alive[id] && kinds.contains(&decl.kind)).collect()
    }

    /// The statements in force that were not removed with their scope.
    pub(super) fn live_statements(&self) -> Vec<&'a Statement> {
        self.statements
            .iter()
            .copied()
            .filter(|statement| self.presence.has_scope(statement.site.scope))
            .collect()
    }
}
