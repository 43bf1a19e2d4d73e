//! What a selector stands for under these settings.

use fixedbitset::FixedBitSet;

use super::{Compiled, Compiler};
use crate::logic::program::{DeclId, Detail, ScopeId, Selector, Sort};
use crate::syntax::Span;
use crate::syntax::ast::Kind;

impl Compiler<'_> {
    /// A bit for each item, spot or node.
    pub(super) fn select(&mut self, selector: &Selector, sort: Sort, span: Span) -> Compiled<FixedBitSet> {
        self.select_any(std::slice::from_ref(selector), sort, span)
    }

    pub(super) fn select_any(
        &mut self,
        selectors: &[Selector],
        sort: Sort,
        span: Span,
    ) -> Compiled<FixedBitSet> {
        let mut decls = Vec::new();
        selectors.iter().try_for_each(|selector| self.collect(selector, sort, span, &mut decls))?;
        self.bits(&decls, sort, span)
    }

    /// The declarations, in any order. An item that is named but not in the world is among them, to count 0.
    pub(super) fn select_decls(
        &mut self,
        selector: &Selector,
        sort: Sort,
        span: Span,
    ) -> Compiled<Vec<DeclId>> {
        let mut decls = Vec::new();
        self.collect(selector, sort, span, &mut decls).map(|()| decls)
    }

    pub(super) fn bits(&mut self, decls: &[DeclId], sort: Sort, span: Span) -> Compiled<FixedBitSet> {
        let len = match sort {
            Sort::Items => self.world.items.len(),
            Sort::Locations => self.world.spots.len(),
            Sort::Nodes => self.world.nodes.len(),
        };
        // A set takes a word for every 64 entries, however few it holds, and so do the tables made from it.
        self.charge(len / 64, span)?;
        let mut bits = FixedBitSet::with_capacity(len);
        bits.extend(decls.iter().filter_map(|&decl| match sort {
            Sort::Items => self.item_ids[decl].map(|item| item.index()),
            Sort::Locations | Sort::Nodes => self.positions[decl],
        }));
        Ok(bits)
    }

    fn collect(
        &mut self,
        selector: &Selector,
        sort: Sort,
        span: Span,
        into: &mut Vec<DeclId>,
    ) -> Compiled<()> {
        let program = self.program;
        self.charge(1, span)?;
        match selector {
            Selector::Named(named) => match self.resolve(*named) {
                Some(decl) => self.include(decl, sort, into),
                None if sort == Sort::Items => {
                    into.extend(
                        program.symbols[named.symbol].decls.iter().find(|&&decl| !self.presence.alive[decl]),
                    );
                }
                None => {}
            },
            Selector::Tagged(tag, _) => {
                program.tags[*tag].iter().for_each(|&decl| self.include(decl, sort, into))
            }
            Selector::Everything(scope) => self.contents(*scope, sort, into),
            Selector::Union(parts) => {
                parts.iter().try_for_each(|part| self.collect(part, sort, span, into))?
            }
            Selector::Except(parts) => {
                let kept = self.select_decls(&parts[0], sort, span)?;
                let mut dropped = self.select_decls(&parts[1], sort, span)?;
                dropped.sort_unstable();
                self.work += kept.len();
                into.extend(kept.into_iter().filter(|decl| dropped.binary_search(decl).is_err()));
            }
        }
        self.charge(0, span)
    }

    fn include(&mut self, decl: DeclId, sort: Sort, into: &mut Vec<DeclId>) {
        let found = &self.program.decls[decl];
        self.work += 1;
        match (&found.detail, found.kind) {
            _ if !self.presence.alive[decl] => {}
            (&Detail::Scope(inner), _) => self.contents(inner, sort, into),
            (_, Kind::Event) if sort != Sort::Nodes => into.push(decl),
            (_, kind) if is_of(kind, sort) => into.push(decl),
            _ => {}
        }
    }

    /// What a scope stands for, which never includes events.
    fn contents(&mut self, scope: ScopeId, sort: Sort, into: &mut Vec<DeclId>) {
        let (program, mut pending) = (self.program, vec![scope]);
        while let Some(scope) = pending.pop() {
            into.extend(self.presence.owners[scope].filter(|&owner| is_of(program.decls[owner].kind, sort)));
            self.work += program.scopes[scope].members.len();
            for &member in program.scopes[scope].members.iter().filter(|&&member| self.presence.alive[member])
            {
                match &program.decls[member].detail {
                    &Detail::Scope(inner) => pending.push(inner),
                    _ if is_of(program.decls[member].kind, sort) => into.push(member),
                    _ => {}
                }
            }
        }
    }
}

fn is_of(kind: Kind, sort: Sort) -> bool {
    match sort {
        Sort::Items => matches!(kind, Kind::Item | Kind::Consumable | Kind::Filler),
        Sort::Locations => kind == Kind::Location,
        Sort::Nodes => kind == Kind::Node,
    }
}
