//! The statements that a placement must obey.

use rustc_hash::FxHashSet;

use super::context::Context;
use super::{Checked, Checker};
use crate::logic::faults::not_spendable;
use crate::logic::program::{Constraint, DeclId, Selector, Sort, StatementKind};
use crate::logic::term::{TermId, Type};
use crate::syntax::ast::{self, ExprKind, ExprRef, Kind, Scoped};
use crate::syntax::{Problem, Span, limits};

impl Checker<'_> {
    pub(super) fn constraint(&mut self, constraint: ast::Constraint) -> Checked<Constraint> {
        Ok(match constraint {
            ast::Constraint::Restrict(left, right) if self.restricts_items(left, right) => {
                let (items, locations) = self.items_and_locations(left, right)?;
                Constraint::ItemsTo { items, locations }
            }
            ast::Constraint::Restrict(left, right) => {
                let (items, locations) = self.items_and_locations(right, left)?;
                Constraint::LocationsTo { locations, items }
            }
            ast::Constraint::Forbid(items, locations) => {
                let (items, locations) = self.items_and_locations(items, locations)?;
                Constraint::Forbid { items, locations }
            }
            ast::Constraint::Require(expr) => {
                Constraint::Require(self.root(expr, Type::Truth, Context::REQUIRE, false))
            }
            ast::Constraint::Reachable(selector) => {
                let parts = self.split_except(selector);
                let (chosen, except) = (self.mixed(&parts[..1]), self.mixed(&parts[1..]));
                Constraint::Reachable { chosen: chosen?, except: except? }
            }
            ast::Constraint::NoGamble(scoped) => {
                let (havens, except) = self.split_scoped(scoped);
                let havens = self.union(havens.as_slice(), Sort::Nodes);
                Constraint::NoGamble { except: self.union(&except, Sort::Locations)?, havens: havens? }
            }
            ast::Constraint::NoSoftlockAt(scoped) => {
                let (nodes, except) = self.split_scoped(scoped);
                let nodes = nodes.map(|nodes| self.selector(nodes, Sort::Nodes)).transpose();
                Constraint::NoSoftlockAt { except: self.union(&except, Sort::Nodes)?, nodes: nodes? }
            }
            ast::Constraint::NoSoftlockBy(items) => {
                Constraint::NoSoftlockBy(self.selector(items, Sort::Items)?)
            }
            ast::Constraint::AllowSoftlockBy(items) => Constraint::AllowSoftlockBy(self.consumables(items)?),
        })
    }

    /// Whether this is `restrict ITEMS to PLACES`. When neither reading fits, the left side decides.
    fn restricts_items(&self, left: ExprRef, right: ExprRef) -> bool {
        let reads =
            |items, places| self.can_select(items, Sort::Items) && self.can_select(places, Sort::Locations);
        reads(left, right) || (!reads(right, left) && !self.can_select(left, Sort::Locations))
    }

    fn items_and_locations(&mut self, items: ExprRef, locations: ExprRef) -> Checked<(Selector, Selector)> {
        let (items, locations) =
            (self.selector(items, Sort::Items), self.selector(locations, Sort::Locations));
        Ok((items?, locations?))
    }

    /// The selector before any `except`, and then each one after.
    fn split_except(&self, selector: ExprRef) -> Vec<ExprRef> {
        match &self.tree[selector].kind {
            ExprKind::Except(parts) => parts.clone(),
            _ => vec![selector],
        }
    }

    fn split_scoped(&self, scoped: Scoped) -> (Option<ExprRef>, Vec<ExprRef>) {
        match scoped {
            Scoped::Default => (None, Vec::new()),
            Scoped::Except(except) => (None, vec![except]),
            Scoped::Nodes(selector) => {
                let mut parts = self.split_except(selector);
                (Some(parts.remove(0)), parts)
            }
        }
    }

    fn consumables(&mut self, expr: ExprRef) -> Checked<Selector> {
        let selector = self.selector(expr, Sort::Items)?;
        for (decls, span) in self.mentions(&selector) {
            if !decls.iter().any(|&decl| self.program.decls[decl].kind == Kind::Consumable) {
                return Err(self.problems.report(not_spendable(span, &self.program.decls[decls[0]])));
            }
        }
        Ok(selector)
    }

    /// The names and tags that add to a selector, each with what it can stand for.
    fn mentions(&self, selector: &Selector) -> Vec<(&[DeclId], Span)> {
        match selector {
            Selector::Named(named) => vec![(&self.program.symbols[named.symbol].decls, named.span)],
            Selector::Tagged(tag, span) => vec![(&self.program.tags[*tag], *span)],
            Selector::Everything(_) => Vec::new(),
            Selector::Union(parts) => parts.iter().flat_map(|part| self.mentions(part)).collect(),
            Selector::Except(parts) => self.mentions(&parts[0]),
        }
    }

    /// Restricting an item that only `gives` can provide would silently do nothing.
    pub(super) fn check_restricted_items(&mut self) {
        let can_be_positive = |count: TermId| self.constant(count) != Some(0);
        let mut raised: FxHashSet<DeclId> = FxHashSet::default();
        for statement in &self.program.statements {
            if let StatementKind::Override(target, clauses) = &statement.kind
                && clauses.count.is_some_and(can_be_positive)
            {
                raised.extend(&self.program.symbols[target.symbol].decls);
            }
        }
        let has_copies = |decl: &DeclId| {
            let found = &self.program.decls[*decl];
            found.kind != Kind::Event
                && (found.clauses.count.is_none_or(can_be_positive) || raised.contains(decl))
        };
        let restricted = self.program.statements.iter().flat_map(|statement| match &statement.kind {
            StatementKind::Constraint(
                Constraint::ItemsTo { items, .. } | Constraint::Forbid { items, .. },
            ) => self.mentions(items),
            _ => Vec::new(),
        });
        let idle = restricted.filter(|(decls, _)| !decls.iter().any(has_copies));
        let problems: Vec<Problem> = (idle.take(limits::ERRORS))
            .map(|(decls, span)| {
                let head = &self.program.decls[decls[0]].head;
                Problem::new(span, format!("`{}` has no copies to restrict, under any settings", head.path))
                    .label(head.span, "declared here")
                    .hint("selectors do not follow `gives`; name the items that give it")
            })
            .collect();
        problems.into_iter().for_each(|problem| _ = self.problems.report(problem));
    }
}
