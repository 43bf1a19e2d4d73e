//! The statements that a placement must obey.

use rustc_hash::FxHashSet;

use super::context::Context;
use super::{Checked, Checker};
use crate::logic::faults::not_spendable;
use crate::logic::program::{Constraint, Decl, DeclId, Program, Selector, Sort, StatementKind};
use crate::logic::term::{TermId, Type};
use crate::syntax::ast::{self, ExprKind, ExprRef, Kind, Scoped};
use crate::syntax::{Problem, Span};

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
            ast::Constraint::AllowSoftlockBy(items) => {
                Constraint::AllowSoftlockBy(self.selector(items, Sort::Items)?)
            }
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

    /// Reports the names and tags in constraints that could only do nothing, such as the restriction of an
    /// item that nothing but `gives` provides.
    pub(super) fn check_constrained_items(&mut self) {
        let program = &self.program;
        let can_be_positive = |count: TermId| self.constant(count) != Some(0);
        let mut raised: FxHashSet<DeclId> = FxHashSet::default();
        for statement in &program.statements {
            if let StatementKind::Override(target, clauses) = &statement.kind
                && clauses.count.is_some_and(can_be_positive)
            {
                raised.extend(&program.symbols[target.symbol].decls);
            }
        }
        let has_copies = Test::new(program, |id, decl| {
            decl.kind != Kind::Event
                && (decl.clauses.count.is_none_or(can_be_positive) || raised.contains(&id))
        });
        let is_spent = Test::new(program, |_, decl| decl.kind == Kind::Consumable);
        for statement in &program.statements {
            let StatementKind::Constraint(constraint) = &statement.kind else { continue };
            let problem = match constraint {
                Constraint::ItemsTo { items, .. } | Constraint::Forbid { items, .. } => {
                    has_copies.failure(items).map(|(span, decl)| no_copies(span, decl))
                }
                Constraint::AllowSoftlockBy(items) => {
                    is_spent.failure(items).map(|(span, decl)| not_spendable(span, decl))
                }
                _ => None,
            };
            if let Some(problem) = problem {
                self.problems.report(problem);
            }
        }
    }
}

fn no_copies(span: Span, item: &Decl) -> Problem {
    Problem::new(span, format!("`{}` has no copies to restrict, under any settings", item.head.path))
        .label(item.head.span, "declared here")
        .hint("selectors do not follow `gives`; name the items that give it")
}

/// Which declarations pass some test, and which tags mark one that does.
struct Test<'a> {
    program: &'a Program,
    decls: Vec<bool>,
    tags: Vec<bool>,
}

impl<'a> Test<'a> {
    fn new(program: &'a Program, passes: impl Fn(DeclId, &Decl) -> bool) -> Self {
        let decls: Vec<bool> =
            DeclId::all(program.decls.len()).map(|id| passes(id, &program.decls[id])).collect();
        let tags = program.tags.iter().map(|marked| marked.iter().any(|&decl| decls[decl])).collect();
        Self { program, decls, tags }
    }

    /// The first name or tag that adds to the selector, yet stands for nothing that passes.
    fn failure(&self, selector: &Selector) -> Option<(Span, &'a Decl)> {
        let (span, decls, passes) = match selector {
            Selector::Named(named) => {
                let decls = &self.program.symbols[named.symbol].decls[..];
                (named.span, decls, decls.iter().any(|&decl| self.decls[decl]))
            }
            Selector::Tagged(tag, span) => (*span, &self.program.tags[*tag][..], self.tags[*tag]),
            Selector::Everything(_) => return None,
            Selector::Union(parts) => return parts.iter().find_map(|part| self.failure(part)),
            Selector::Except(parts) => return self.failure(&parts[0]),
        };
        (!passes).then(|| (span, &self.program.decls[decls[0]]))
    }
}
