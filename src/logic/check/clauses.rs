//! Requirements, counts, bounds and effects, whether declared or overridden.

use super::context::Context;
use super::{Checked, Checker, each};
use crate::logic::program::{Clauses, Copies, Detail, Effect, ITEMS, Reference};
use crate::logic::term::Type;
use crate::syntax::ast::{self, ExprRef, Kind, Path};
use crate::syntax::{Problem, Span};

/// What has the clauses. A link or a warp is checked as an action.
#[derive(Clone, Copy)]
pub(super) enum Owner {
    Declared(Kind),
    /// A random or a state variable.
    Variable(Type),
    View,
}

impl Checker<'_> {
    pub(super) fn clauses(
        &mut self,
        written: &ast::Clauses,
        owner: Owner,
        overrides: bool,
        span: Span,
    ) -> Clauses {
        let needs_context = match owner {
            Owner::Declared(Kind::Region | Kind::Node) => Context::play("the `needs` of a region or node"),
            Owner::View => Context::play("a view"),
            _ => Context::STEP,
        };
        let (bounds_context, initial_context, initial_type) = match owner {
            Owner::Variable(of) => (Context::fixed("the bound of a range"), Context::INITIAL, of),
            _ => (Context::LEVELS, Context::LEVELS, Type::Number),
        };
        if let Some(always) = written.always.filter(|_| !matches!(owner, Owner::Declared(Kind::Lock))) {
            self.problems.error(self.tree[always].span, "only a lock has `always`");
        }
        if written.effects.is_some() && matches!(owner, Owner::View) {
            self.problems.error(span, "a view has no effects");
        }
        let can_give = matches!(owner, Owner::Declared(kind) if ITEMS.contains(&kind));
        let mut check =
            |expr: Option<ExprRef>, of, context| expr.map(|expr| self.root(expr, of, context, overrides));
        Clauses {
            needs: check(written.needs, Type::Truth, needs_context),
            always: check(written.always, Type::Truth, Context::STEP),
            count: check(written.count, Type::Number, Context::fixed("a number of copies")),
            low: check(written.bounds.map(|(low, _)| low), Type::Number, bounds_context),
            high: check(written.bounds.map(|(_, high)| high), Type::Number, bounds_context),
            initial: check(written.initial, initial_type, initial_context),
            effects: written.effects.as_ref().map(|effects| self.effects(effects, can_give)),
        }
    }

    /// Those with errors are left out.
    pub(super) fn effects(&mut self, written: &[ast::Effect], can_give: bool) -> Vec<Effect> {
        let mut effects = Vec::new();
        for effect in written {
            match effect {
                ast::Effect::Set(state, value) => effects.extend(self.set(*state, *value)),
                ast::Effect::Refill(resource, by) => {
                    let by = by.map(|by| self.root(by, Type::Number, Context::play("an effect"), false));
                    effects.extend(
                        self.reference(*resource, &[Kind::Resource]).map(|it| Effect::Refill(it, by)),
                    );
                }
                ast::Effect::Gives(items) if can_give => {
                    effects.extend(self.copies(items).into_iter().flatten().map(Effect::Gives));
                }
                ast::Effect::Gives(items) => {
                    let problem =
                        Problem::new(self.tree.span(items[0].item), "only an item or an event can give");
                    self.problems.report(problem.hint("use an `event`, or `place` an item in a location"));
                }
            }
        }
        effects
    }

    fn set(&mut self, state: Path, value: ExprRef) -> Checked<Effect> {
        let state = self.reference(state, &[Kind::State])?;
        let of = self.state_type(state)?;
        Ok(Effect::Set(state, self.root(value, of, Context::play("an effect"), false)))
    }

    fn state_type(&mut self, state: Reference) -> Checked<Type> {
        let mut types: Vec<Type> = (self.fitting(state.symbol, state.kinds))
            .filter_map(|decl| match self.program.decls[decl].detail {
                Detail::Variable(of, _) => Some(of),
                _ => None,
            })
            .collect();
        types.dedup();
        match types[..] {
            [only] => Ok(only),
            _ => Err(self.problems.error(state.span, "this has different types in different branches")),
        }
    }

    pub(super) fn copies(&mut self, written: &[ast::Copies]) -> Checked<Vec<Copies>> {
        each(written.iter().map(|&ast::Copies { item, count }| {
            let count = count
                .map(|count| self.root(count, Type::Number, Context::fixed("a number of copies"), false));
            Ok(Copies { item: self.reference(item, ITEMS)?, count })
        }))
    }
}
