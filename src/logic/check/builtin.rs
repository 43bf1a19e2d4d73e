//! The built-in functions. Their names are not keywords: they are built in only before `(`.

use super::context::Uses;
use super::lookup::Space;
use super::{Checked, Checker, Typed};
use crate::logic::Operator;
use crate::logic::faults::{not_spendable, reads_filler};
use crate::logic::program::{DeclId, ITEMS, Reference, SCOPES, SPOTS, Selector, Sort, StatementKind};
use crate::logic::term::{Gather, ItemSet, Term, Type};
use crate::syntax::ast::{ExprKind, ExprRef, Kind, Path};
use crate::syntax::{Problem, Span, suggest};

type Check = fn(&mut Checker, &[ExprRef], Span) -> Checked<Typed>;

/// Each with the least and most arguments that it takes, and how it is written.
const BUILT_IN: &[(&str, [usize; 2], &str, Check)] = &[
    ("all", [1, usize::MAX], "all(ITEMS)", |this, all, span| this.gather(Gather::All, all, span)),
    ("any", [1, usize::MAX], "any(ITEMS)", |this, all, span| this.gather(Gather::Any, all, span)),
    ("capacity", [1, 1], "capacity(RESOURCE)", |this, all, span| this.capacity(all[0], span)),
    ("collected", [1, 1], "collected(LOCATION)", |this, all, span| this.done(all[0], SPOTS, span)),
    ("count", [1, usize::MAX], "count(ITEMS)", |this, all, span| this.gather(Gather::Count, all, span)),
    ("joined", [2, 2], "joined(NODE, NODE)", |this, all, span| this.joined(all, span)),
    ("max", [1, usize::MAX], "max(A, B)", |this, all, span| Ok(this.extreme(Operator::Max, all, span))),
    ("min", [1, usize::MAX], "min(A, B)", |this, all, span| Ok(this.extreme(Operator::Min, all, span))),
    ("opened", [1, 1], "opened(LOCK)", |this, all, span| this.done(all[0], &[Kind::Lock], span)),
    ("placed", [2, 2], "placed(ITEMS, PLACES)", |this, all, span| this.placed(all, span)),
    ("spend", [1, 2], "spend(X)` or `spend(X, AMOUNT)", |this, all, span| this.spend(all, span)),
    ("visited", [1, 1], "visited(NODE)", |this, all, span| this.done(all[0], &[Kind::Node], span)),
    ("won", [1, 1], "won(REGION)", |this, all, span| this.won(all[0], span)),
];

pub(super) fn is_built_in(name: &str) -> bool {
    BUILT_IN.iter().any(|&(other, ..)| other == name)
}

impl Checker<'_> {
    pub(super) fn call(&mut self, path: Path, arguments: &[ExprRef], span: Span) -> Checked<Typed> {
        match self.built_in(path, arguments.len(), span)? {
            Some(check) => check(self, arguments, span),
            None => self.value(path, Some(arguments), span, Type::Unknown),
        }
    }

    fn built_in(&mut self, path: Path, given: usize, span: Span) -> Checked<Option<Check>> {
        let Some(name) = self.tree.bare(path).map(|name| &*self.tree[name]) else { return Ok(None) };
        let problem = match BUILT_IN.iter().find(|&&(other, ..)| other == name) {
            Some(&(_, [least, most], _, check)) if (least..=most).contains(&given) => return Ok(Some(check)),
            Some(&(_, _, usage, _)) => {
                Problem::new(span, format!("`{name}` has the wrong number of arguments"))
                    .hint(format!("write `{usage}`"))
            }
            None if self.peek(path, Space::Values).is_some() => return Ok(None),
            None => match suggest(name, BUILT_IN.iter().map(|&(name, ..)| name)) {
                None => return Ok(None),
                guess => Problem::new(self.tree.span(path), format!("unknown name `{name}`")).suggest(guess),
            },
        };
        Err(self.problems.report(problem))
    }

    /// An argument that must be a name.
    pub(super) fn named(&mut self, expr: ExprRef, kinds: &'static [Kind]) -> Checked<Reference> {
        match self.tree[expr].kind {
            ExprKind::Path(path) => self.reference(path, kinds),
            _ => Err(self
                .problems
                .error(self.tree[expr].span, format!("the name of {} is wanted", kinds[0].noun()))),
        }
    }

    fn capacity(&mut self, resource: ExprRef, span: Span) -> Checked<Typed> {
        let resource = self.named(resource, &[Kind::Resource])?;
        self.note(Uses::CAPACITY, span, None)?;
        Ok(self.add(Term::Capacity(resource), span, Type::Number))
    }

    fn done(&mut self, place: ExprRef, kinds: &'static [Kind], span: Span) -> Checked<Typed> {
        let place = self.named(place, kinds)?;
        self.note(Uses::PROGRESS, span, None)?;
        Ok(self.add(Term::Done(place), span, Type::Truth))
    }

    fn won(&mut self, region: ExprRef, span: Span) -> Checked<Typed> {
        let region = self.named(region, SCOPES)?;
        self.note(Uses::GOAL, span, None)?;
        self.won.push(region);
        let scope = self.program.symbols[region.symbol].inner.expect("a region has a scope");
        Ok(self.add(Term::Won(scope), span, Type::Truth))
    }

    fn joined(&mut self, ends: &[ExprRef], span: Span) -> Checked<Typed> {
        let [a, b] = [ends[0], ends[1]].map(|end| self.named(end, &[Kind::Node]));
        let ends = [a?, b?];
        self.note(Uses::PLACEMENT, span, None)?;
        self.joined.extend(ends);
        Ok(self.add(Term::Joined(Box::new(ends)), span, Type::Truth))
    }

    fn extreme(&mut self, operator: Operator, operands: &[ExprRef], span: Span) -> Typed {
        let first = self.expect(operands[0], Type::Number);
        let mut rest = Vec::new();
        for &operand in &operands[1..] {
            rest.push((operator, self.expect(operand, Type::Number)));
        }
        self.add(Term::Arithmetic(first, rest), span, Type::Number)
    }

    fn gather(&mut self, how: Gather, selectors: &[ExprRef], span: Span) -> Checked<Typed> {
        let items = self.item_set(selectors, true)?;
        self.note(Uses::COUNT, span, None)?;
        let of = if matches!(how, Gather::Count) { Type::Number } else { Type::Truth };
        Ok(self.add(Term::Gather(how, Box::new(items)), span, of))
    }

    fn placed(&mut self, arguments: &[ExprRef], span: Span) -> Checked<Typed> {
        let (items, locations) =
            (self.item_set(&arguments[..1], false), self.selector(arguments[1], Sort::Locations));
        let both = Box::new((items?, locations?));
        self.note(Uses::PLACEMENT, span, None)?;
        Ok(self.add(Term::Placed(both), span, Type::Number))
    }

    fn item_set(&mut self, selectors: &[ExprRef], is_read: bool) -> Checked<ItemSet> {
        let (mut selected, mut computed, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
        for expr in self.elements(selectors) {
            if self.is_computed(expr) {
                computed.push(self.expect(expr, Type::Item));
            } else {
                outcome =
                    self.item_selector(expr, is_read).map(|selector| selected.push(selector)).and(outcome);
            }
        }
        outcome.map(|()| ItemSet { selected: Selector::Union(selected), computed })
    }

    fn item_selector(&mut self, expr: ExprRef, is_read: bool) -> Checked<Selector> {
        match self.selector(expr, Sort::Items)? {
            Selector::Named(item) if is_read && self.program.decls[self.meant(item)].kind == Kind::Filler => {
                Err(self.problems.report(reads_filler(item.span, self.program.symbol_path(item.symbol))))
            }
            selector => Ok(selector),
        }
    }

    /// Whether it is an expression for an item, rather than a selector.
    fn is_computed(&self, expr: ExprRef) -> bool {
        match self.tree[expr].kind {
            ExprKind::Tag(_) | ExprKind::Everything | ExprKind::Except(_) => false,
            ExprKind::Path(path) => {
                let is_item = |&decl: &DeclId| ITEMS.contains(&self.program.decls[decl].kind);
                self.is_parameter(path)
                    || self
                        .peek(path, Space::Values)
                        .is_some_and(|symbol| !self.candidates(symbol).iter().all(is_item))
            }
            _ => true,
        }
    }

    fn is_parameter(&self, path: Path) -> bool {
        self.tree.bare(path).is_some_and(|name| self.frame.parameter(name).is_some())
    }

    fn spend(&mut self, arguments: &[ExprRef], span: Span) -> Checked<Typed> {
        self.note(Uses::SPEND, span, None)?;
        let amount = arguments.get(1).map(|&amount| self.expect(amount, Type::Number));
        let term = match self.resource_spent(arguments[0])? {
            Some(resource) => Term::Drain(resource, amount),
            None => Term::Spend(self.expect(arguments[0], Type::Item), amount),
        };
        Ok(self.add(term, span, Type::Truth))
    }

    /// The resource that `purse` names, if it names one. Fails if it names an item that is never spent.
    fn resource_spent(&mut self, purse: ExprRef) -> Checked<Option<Reference>> {
        let ExprKind::Path(path) = self.tree[purse].kind else { return Ok(None) };
        let Some(symbol) = self.peek(path, Space::Values).filter(|_| !self.is_parameter(path)) else {
            return Ok(None);
        };
        let can_be = |kinds| self.fitting(symbol, kinds).next().is_some();
        if can_be(&[Kind::Resource]) {
            self.reference(path, &[Kind::Resource, Kind::Consumable]).map(Some)
        } else if can_be(&[Kind::Consumable, Kind::Rule, Kind::Random]) {
            Ok(None)
        } else {
            let found = &self.program.decls[self.candidates(symbol)[0]];
            Err(self.problems.report(not_spendable(self.tree[purse].span, found)))
        }
    }

    pub(super) fn check_late_arguments(&mut self) {
        let mut has_goal = vec![false; self.program.scopes.len()];
        for statement in &self.program.statements {
            has_goal[statement.site.scope] |= matches!(statement.kind, StatementKind::Goal { .. });
        }
        for region in &self.won {
            if self.program.symbols[region.symbol].inner.is_some_and(|scope| !has_goal[scope]) {
                let message = format!("`{}` has no goal", self.program.symbol_path(region.symbol));
                self.problems.error(region.span, message);
            }
        }
        for end in &self.joined {
            if !self.program.symbols[end.symbol].decls.iter().any(|decl| self.shuffled.contains(decl)) {
                let message =
                    format!("`{}` is not an end of any shuffle", self.program.symbol_path(end.symbol));
                self.problems.error(end.span, message);
            }
        }
    }
}
