//! The steps of links, locks and warps, and views.

use std::sync::Arc;

use super::Compiler;
use super::overrides::Passage;
use crate::logic::program::ScopeId;
use crate::syntax::Span;
use crate::syntax::ast::Way;
use crate::world::{ExprId, LockId, NodeId, SpotId, Step, StepKind, View};

impl Compiler<'_> {
    pub(super) fn lower_passages(&mut self) {
        for Passage { statement, way, key: (from, to), both_ways, layers, lock, .. } in
            std::mem::take(&mut self.passages)
        {
            let (scope, span) = (statement.site.scope, statement.span);
            let needs = self.requirement(layers.terms(|clauses| clauses.needs));
            if way == Way::View {
                let needs = self.world.exprs.all([self.guards[scope], needs]);
                self.world.views.push(View {
                    spot: SpotId::new(to),
                    at: Arc::clone(&self.at_hand[scope]),
                    needs,
                });
                continue;
            }
            let always = self.requirement(layers.terms(|clauses| clauses.always));
            let effects = self.effects(layers.effects());
            let back = from.filter(|_| both_ways).map(|from| (Some(to), from));
            for (from, to) in std::iter::once((from, to)).chain(back) {
                let step = self.step_between(from.map(NodeId::new), NodeId::new(to), scope, lock, span);
                self.world.steps.push(Step { needs, always, effects: effects.clone(), ..step });
            }
        }
    }

    /// A move written in `scope` that needs nothing of its own. With no `from`, it is a warp.
    pub(super) fn step_between(
        &mut self,
        from: Option<NodeId>,
        to: NodeId,
        scope: ScopeId,
        lock: Option<LockId>,
        span: Span,
    ) -> Step {
        Step {
            kind: StepKind::Move { to, lock },
            span,
            at: Arc::clone(&self.at_hand[from.map_or(scope, |from| self.node_scopes[from])]),
            guard: self.world.exprs.all([self.guards[scope], self.guards[self.node_scopes[to]]]),
            needs: ExprId::TRUE,
            always: ExprId::TRUE,
            effects: Vec::new(),
        }
    }
}
