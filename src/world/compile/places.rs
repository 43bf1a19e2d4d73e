//! Nodes and spots, what scopes pass on to their contents, and where play starts and ends.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::lower::Lazy;
use super::{Compiled, Compiler};
use crate::logic::program::{DeclId, Detail, SPOTS, ScopeId, Statement, StatementKind};
use crate::syntax::ast::Kind;
use crate::syntax::{Problem, Span, limits};
use crate::world::{EntryId, ExprId, Head, Node, NodeId, Spot, SpotId, Step, StepId, StepKind, World};

impl<'a> Compiler<'a> {
    pub(super) fn number_places(&mut self) {
        for (id, decl) in self.alive(SPOTS) {
            self.positions[id] = Some(self.world.spots.len());
            let (head, is_event) = (decl.head.clone(), decl.kind == Kind::Event);
            self.world.spots.push(Spot { head, is_event, fixed: None, step: StepId::new(0) });
        }
        let mut inside = vec![Vec::new(); self.program.scopes.len()];
        for (id, decl) in self.alive(&[Kind::Node]) {
            let (node, scope) = (NodeId::new(self.world.nodes.len()), self.inner_scope(id));
            self.positions[id] = Some(node.index());
            self.program.outwards(scope).for_each(|around| inside[around].push(node));
            self.world.nodes.push(Node { head: decl.head.clone(), entries: Vec::new() });
            self.node_scopes.push(scope);
        }
        if self.world.nodes.is_empty() {
            let span = self.program.origin.unwrap_or_default();
            let head = Head { path: "".into(), name: "".into(), aliases: Vec::new(), tags: Vec::new(), span };
            self.world.nodes.push(Node { head, entries: Vec::new() });
            self.node_scopes.push(ScopeId::TOP);
            inside[ScopeId::TOP].push(NodeId::new(0));
        }
        for (scope, nodes) in self.program.scopes.iter().zip(inside) {
            let outer = scope.parent.filter(|_| nodes.is_empty());
            self.at_hand.push(outer.map_or_else(|| nodes.into(), |(parent, _)| self.at_hand[parent].clone()));
        }
    }

    fn inner_scope(&self, decl: DeclId) -> ScopeId {
        match self.program.decls[decl].detail {
            Detail::Scope(inner) => inner,
            _ => unreachable!("regions and nodes have scopes"),
        }
    }

    /// Works out each scope's guard and each node's `on enter`s.
    pub(super) fn lower_scopes(&mut self) {
        let program = self.program;
        let mut written = vec![Vec::new(); program.scopes.len()];
        for statement in self.live_statements() {
            match &statement.kind {
                StatementKind::OnEnter(effects) => written[statement.site.scope].push(&effects[..]),
                StatementKind::Detach(target) => {
                    self.resolve(*target).into_iter().for_each(|it| _ = self.detached.insert(it))
                }
                _ => {}
            }
        }
        let mut entries: Vec<Vec<EntryId>> = Vec::new();
        for (scope, mut written) in ScopeId::all(program.scopes.len()).zip(written) {
            let (mut guard, mut inherited) = (ExprId::TRUE, Vec::new());
            if let Some(owner) = self.presence.owners[scope] {
                let layers = self.layers(owner);
                let own = self.requirement(layers.terms(|clauses| clauses.needs));
                let both = self.world.exprs.all([self.guard_of(owner), own]);
                guard = self.within_limits(both, program.decls[owner].head.span).unwrap_or(ExprId::TRUE);
                if !self.detached.contains(&owner) {
                    inherited.clone_from(&entries[program.decls[owner].site.scope]);
                }
                if let Some(replacement) = layers.written_effects() {
                    written = vec![replacement];
                }
            }
            let effects: Vec<_> = written.into_iter().flat_map(|block| self.effects(block)).collect();
            if !effects.is_empty() {
                inherited.push(EntryId::new(self.world.entries.len()));
                self.world.entries.push(effects);
            }
            self.guards.push(guard);
            entries.push(inherited);
        }
        for (node, &scope) in self.world.nodes.iter_mut().zip(&self.node_scopes) {
            node.entries = std::mem::take(&mut entries[scope]);
        }
    }

    /// What a declaration inherits from the scopes around it.
    fn guard_of(&self, decl: DeclId) -> ExprId {
        if self.detached.contains(&decl) {
            ExprId::TRUE
        } else {
            self.guards[self.program.decls[decl].site.scope]
        }
    }

    /// The steps of locations, events and actions.
    pub(super) fn lower_local_steps(&mut self) {
        for (id, decl) in self.alive(&[Kind::Location, Kind::Event, Kind::Action]) {
            let kind = match self.positions[id] {
                Some(spot) => {
                    self.world.spots[spot].step = StepId::new(self.world.steps.len());
                    StepKind::Collect(SpotId::new(spot))
                }
                None => StepKind::Action(Box::new(decl.head.clone())),
            };
            let layers = self.layers(id);
            let step = Step {
                kind,
                span: decl.span,
                at: Arc::clone(&self.at_hand[decl.site.scope]),
                guard: self.guard_of(id),
                needs: self.requirement(layers.terms(|clauses| clauses.needs)),
                always: ExprId::TRUE,
                effects: self.effects(layers.effects()),
            };
            self.world.steps.push(step);
        }
    }

    /// The world shares one list of nodes among the steps of a scope, but a map has an edge for each pair.
    pub(super) fn check_roaming(&mut self) {
        let World { steps, views, spots, .. } = &self.world;
        let steps = steps.iter().map(|step| (step.at.len(), step.span));
        let views = views.iter().map(|view| (view.at.len(), spots[view.spot].head.span));
        let mut total = 0;
        let excess = steps.chain(views).filter(|&(nodes, _)| nodes > 1).find(|&(nodes, _)| {
            total += nodes;
            total > limits::ROAMING_STEPS
        });
        if let Some((_, span)) = excess {
            let message = format!("what is outside any node makes more than {} steps", limits::ROAMING_STEPS);
            let hint = "it counts at each node where it is at hand; move it into a node or a smaller region";
            self.problems.report(Problem::new(span, message).hint(hint));
        }
    }

    pub(super) fn choose_start(&mut self) {
        let (mut starts, mut overridden) = (Vec::new(), BTreeMap::new());
        for statement in self.live_statements() {
            match statement.kind {
                StatementKind::StartAt { node, overrides: true } => {
                    _ = overridden.insert(statement.site.scope, node)
                }
                StatementKind::StartAt { node, .. } => {
                    starts.push((statement.site.scope, statement.span, node))
                }
                _ => {}
            }
        }
        for (scope, _, node) in &mut starts {
            *node = overridden.remove(scope).unwrap_or(*node);
        }
        starts.extend(overridden.into_iter().map(|(scope, node)| (scope, node.span, node)));
        let start = self.one_for_the_game("start at", starts);
        let problem = match (start, start.and_then(|start| self.position(start))) {
            (_, Some(node)) => return self.world.start = NodeId::new(node),
            _ if self.node_scopes == [ScopeId::TOP] => return,
            (Some(start), None) => Problem::new(start.span, "the start is not in the world")
                .hint("it is removed, or in a branch that these settings do not take"),
            (None, None) => {
                let first = &self.world.nodes[0].head;
                Problem::new(first.span, "the logic has nodes but no start")
                    .hint(format!("add `start at {}`", first.path))
            }
        };
        self.problems.report(problem);
    }

    pub(super) fn collect_goals(&mut self) {
        for statement in self.live_statements() {
            let StatementKind::Goal { overrides, .. } = statement.kind else { continue };
            let layers = self.goals.entry(statement.site.scope).or_default();
            match layers.first().copied() {
                _ if overrides => layers.push(statement),
                Some(first) if !is_override(first) => self.repeated("goal", statement.span, first.span),
                _ => layers.insert(0, statement),
            }
        }
    }

    /// False for a scope that has no goal under these settings.
    pub(super) fn goal_of(&mut self, scope: ScopeId, span: Span) -> Compiled {
        self.once(Lazy::Goal(scope), span, |this| {
            let layers = this.goals.get(&scope).cloned().unwrap_or_default();
            let default = match (scope, layers.first()) {
                (ScopeId::TOP, first) if first.is_none_or(|first| is_override(first)) => {
                    this.region_goals(span)?
                }
                (_, None) => ExprId::FALSE,
                (_, Some(_)) => ExprId::TRUE,
            };
            let terms = layers.into_iter().filter_map(|statement| match statement.kind {
                StatementKind::Goal { needs, .. } => Some(needs),
                _ => None,
            });
            this.layered(terms, default)
        })
    }

    fn region_goals(&mut self, span: Span) -> Compiled {
        let regions: Vec<ScopeId> =
            self.goals.keys().copied().filter(|&scope| scope != ScopeId::TOP).collect();
        let goals =
            regions.into_iter().map(|scope| self.goal_of(scope, span)).collect::<Compiled<Vec<_>>>()?;
        let all = self.world.exprs.all(goals);
        self.within_limits(all, span)
    }

    pub(super) fn choose_goal(&mut self) {
        let spans: Vec<(ScopeId, Span)> =
            self.goals.iter().filter_map(|(&scope, layers)| Some((scope, layers.last()?.span))).collect();
        let Some(&(_, span)) = spans.first() else {
            let problem = Problem::new(self.program.origin, "the logic has no goal");
            self.problems.report(problem.hint("add one, such as `goal Triforce`"));
            return;
        };
        self.world.goal = self.goal_of(ScopeId::TOP, span).unwrap_or(ExprId::FALSE);
        self.world.goal_span = span;
        // A goal that the top one replaces is still judged.
        spans.into_iter().for_each(|(scope, span)| _ = self.goal_of(scope, span));
    }
}

fn is_override(statement: &Statement) -> bool {
    matches!(statement.kind, StatementKind::Goal { overrides: true, .. })
}
