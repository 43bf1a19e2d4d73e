//! A [`Logic`] and its settings to a [`World`].
//!
//! The stages go from what exists, through how far each value can range, to the expressions that read those
//! values. A stage reports all that it finds and leaves a harmless stand-in for whatever failed, so later
//! stages can report more.

mod builtin;
mod calculator;
mod constraints;
mod fold;
mod items;
mod lower;
mod moves;
mod overrides;
mod places;
mod presence;
mod select;
mod shuffles;
#[cfg(test)]
mod tests;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::calculator::Calculator;
use self::lower::{Lazy, RuleKey};
use self::overrides::{Passage, Revisions};
use self::presence::Presence;
use self::shuffles::Pairing;
use super::{ExprId, Exprs, ItemId, NodeId, Random, RandomId, World};
use crate::logic::program::{DeclId, Program, ScopeId, Statement};
use crate::logic::{Logic, Setting, Settings};
use crate::syntax::{LoadError, Position, Problem, Problems, Reported, Sources, Span, limits};

type Compiled<T = ExprId> = Result<T, Reported>;

impl Logic {
    /// The world under these settings. What depends on them is checked here: ranges, overflow, the size of
    /// the pool and the like.
    pub fn configure(&self, settings: &Settings) -> Result<World, LoadError> {
        self.check_settings(settings)?;
        let mut compiler = Compiler::new(&self.program, settings.values(), self.sources());
        _ = compiler.run();
        compiler.problems.finish(self.sources()).map(|()| compiler.world)
    }

    /// One world that stands for every value of the `open` settings: they become its first randoms, in this
    /// order. It has no constraints. They must not be among the [`Program::shaping_settings`].
    pub(crate) fn configure_open(&self, values: &[i64], open: &[usize]) -> Result<World, LoadError> {
        let mut compiler = Compiler::new(&self.program, values, self.sources());
        for &index in open {
            let Setting { head, domain, .. } = self.settings()[index].clone();
            compiler.open.insert(index, RandomId::new(compiler.world.randoms.len()));
            compiler.world.randoms.push(Random { head, domain });
        }
        _ = compiler.run();
        compiler.world.constraints.clear();
        compiler.problems.finish(self.sources()).map(|()| compiler.world)
    }
}

impl World {
    /// Where a span of this world's logic starts.
    pub fn locate(&self, span: Span) -> Position {
        self.sources.locate(span)
    }

    fn empty(sources: Sources) -> Self {
        Self {
            exprs: Exprs::default(),
            rule_uses: Vec::new(),
            items: Vec::new(),
            spots: Vec::new(),
            nodes: Vec::new(),
            steps: Vec::new(),
            views: Vec::new(),
            locks: Vec::new(),
            entries: Vec::new(),
            resources: Vec::new(),
            variables: Vec::new(),
            randoms: Vec::new(),
            shuffles: Vec::new(),
            tallies: Vec::new(),
            constraints: Vec::new(),
            filler: None,
            start: NodeId::new(0),
            goal: ExprId::FALSE,
            goal_span: Span::default(),
            sources,
        }
    }
}

struct Compiler<'a> {
    program: &'a Program,
    settings: &'a [i64],
    /// The settings that are read as randoms instead.
    open: FxHashMap<usize, RandomId>,
    world: World,
    problems: Problems,
    presence: Presence,
    /// The statements in force, in load order.
    statements: Vec<&'a Statement>,
    revisions: Revisions<'a>,
    passages: Vec<Passage<'a>>,
    pairings: Vec<Pairing>,
    /// By declaration, if it is in the world as an item.
    item_ids: Vec<Option<ItemId>>,
    /// By declaration, if it is in the world: its position among the spots, nodes, locks, randoms, variables
    /// or resources.
    positions: Vec<Option<usize>>,
    /// By node.
    node_scopes: Vec<ScopeId>,
    detached: FxHashSet<DeclId>,
    /// By scope: what it and the scopes that it inherits from need.
    guards: Vec<ExprId>,
    /// By scope: the nodes where what is written in it is at hand.
    at_hand: Vec<Arc<[NodeId]>>,
    /// The `goal` of each scope that has one, and then its overrides.
    goals: BTreeMap<ScopeId, Vec<&'a Statement>>,
    lazy: FxHashMap<Lazy, Compiled>,
    /// The lazy values being worked out, outermost first.
    pending: Vec<Lazy>,
    rules: FxHashMap<RuleKey, Compiled>,
    named: FxHashSet<(DeclId, ExprId)>,
    /// The outermost use of a rule that is being expanded.
    caller: Option<Span>,
    depth: u32,
    work: usize,
    /// Set once a limit on the whole logic is passed.
    exhausted: Option<Reported>,
}

impl<'a> Compiler<'a> {
    fn new(program: &'a Program, settings: &'a [i64], sources: &Sources) -> Self {
        Self {
            program,
            settings,
            open: FxHashMap::default(),
            world: World::empty(sources.clone()),
            problems: Problems::default(),
            presence: Presence::new(program),
            statements: Vec::new(),
            revisions: Revisions::default(),
            passages: Vec::new(),
            pairings: Vec::new(),
            item_ids: vec![None; program.decls.len()],
            positions: vec![None; program.decls.len()],
            node_scopes: Vec::new(),
            detached: FxHashSet::default(),
            guards: Vec::new(),
            at_hand: Vec::new(),
            goals: BTreeMap::new(),
            lazy: FxHashMap::default(),
            pending: Vec::new(),
            rules: FxHashMap::default(),
            named: FxHashSet::default(),
            caller: None,
            depth: 0,
            work: 0,
            exhausted: None,
        }
    }

    /// Settles what exists, and how far each count and variable can range.
    fn declare(&mut self) -> Compiled<()> {
        self.settle_presence()?;
        self.number_places();
        self.number_items();
        self.apply_overrides();
        self.count_copies()?;
        self.define_variables()?;
        self.define_resources()
    }

    fn run(&mut self) -> Compiled<()> {
        self.declare()?;
        self.pair_ends();
        self.collect_goals();

        self.lower_scopes();
        self.lower_item_effects();
        self.lower_local_steps();
        self.lower_passages();
        self.lower_shuffles();
        self.check_roaming();
        self.choose_start();
        self.choose_goal();
        self.lower_constraints();
        self.check_unused_rules();
        Ok(())
    }

    /// Counts work against the limit for the whole logic.
    fn charge(&mut self, amount: usize, span: Span) -> Compiled<()> {
        self.work += amount;
        if self.work > limits::WORK {
            self.exhaust(span, || {
                format!("the logic's rules and selectors expand to more than {} terms", limits::WORK)
            });
        }
        self.exhausted.map_or(Ok(()), Err)
    }

    fn exhaust(&mut self, span: Span, message: impl FnOnce() -> String) -> Reported {
        *self.exhausted.get_or_insert_with(|| self.problems.error(self.caller.unwrap_or(span), message()))
    }

    /// Reports an error in an expression, with the use of a rule that led to it.
    fn fail<T>(&mut self, problem: Problem) -> Compiled<T> {
        let callers = self.caller.into_iter();
        Err(self
            .problems
            .report(callers.fold(problem, |problem, at| problem.label(at, "in this use of a rule"))))
    }
}
