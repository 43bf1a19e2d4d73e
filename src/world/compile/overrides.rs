//! Works out which overrides apply to what, and which links, locks, warps and views are left.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::lower::Frame;
use super::{Compiled, Compiler};
use crate::logic::program::{Clauses, DeclId, Effect, Ends, Statement, StatementKind};
use crate::logic::term::TermId;
use crate::syntax::ast::{Kind, Way};
use crate::syntax::{Problem, Span};
use crate::world::{ExprId, Lock, LockId};

/// The clauses of something as declared, and then those of each override.
#[derive(Clone)]
pub(super) struct Layers<'a>(SmallVec<[&'a Clauses; 2]>);

pub(super) type Revisions<'a> = FxHashMap<DeclId, Layers<'a>>;

impl<'a> Layers<'a> {
    /// The terms written for one clause, oldest first.
    pub fn terms(&self, clause: fn(&Clauses) -> Option<TermId>) -> impl Iterator<Item = TermId> {
        self.0.iter().filter_map(move |clauses| clause(clauses))
    }

    /// The last block of effects, if there is one.
    pub fn written_effects(&self) -> Option<&'a [Effect]> {
        self.0.iter().rev().find_map(|clauses| clauses.effects.as_deref())
    }

    pub fn effects(&self) -> &'a [Effect] {
        self.written_effects().unwrap_or_default()
    }
}

/// A warp, a view, one direction of a link, or a whole lock.
pub(super) struct Passage<'a> {
    pub statement: &'a Statement,
    pub way: Way,
    pub key: Key,
    pub both_ways: bool,
    pub layers: Layers<'a>,
    pub lock: Option<LockId>,
    decl: Option<DeclId>,
    is_removed: bool,
}

/// The positions of the node that it leaves, if any, and of the node or location that it leads to.
type Key = (Option<usize>, usize);

impl<'a> Compiler<'a> {
    pub(super) fn apply_overrides(&mut self) {
        let mut by_ends: FxHashMap<(Way, Key), SmallVec<[usize; 2]>> = FxHashMap::default();
        for statement in self.statements.clone() {
            match &statement.kind {
                StatementKind::Passage(ends, clauses, decl) => {
                    for (turn, key) in self.keys(*ends).into_iter().enumerate() {
                        if turn == 0 || ends.way != Way::Lock {
                            self.add_passage(statement, *ends, key, clauses, *decl);
                        }
                        by_ends.entry((ends.way, key)).or_default().push(self.passages.len() - 1);
                    }
                }
                StatementKind::Override(target, clauses) => {
                    let Some(decl) = self.resolve(*target) else { continue };
                    // Until the locks are numbered, a named one has the position of its passage.
                    match self.positions[decl].filter(|_| self.program.decls[decl].kind == Kind::Lock) {
                        Some(passage) => self.passages[passage].layers.0.push(clauses),
                        None => {
                            let declared = &self.program.decls[decl].clauses;
                            self.revisions
                                .entry(decl)
                                .or_insert_with(|| Layers(smallvec![declared]))
                                .0
                                .push(clauses);
                        }
                    }
                }
                StatementKind::OverridePassage(ends, clauses) => {
                    for passage in self.matching(&by_ends, *ends, statement.span) {
                        self.passages[passage].layers.0.push(clauses);
                    }
                }
                StatementKind::RemovePassage(ends) => {
                    for passage in self.matching(&by_ends, *ends, statement.span) {
                        self.passages[passage].is_removed = true;
                    }
                }
                _ => {}
            }
        }
        self.number_locks();
    }

    /// One key for each direction; none if an end is not in the world.
    fn keys(&mut self, ends: Ends) -> SmallVec<[Key; 2]> {
        match (ends.from.map(|from| self.position(from)), self.position(ends.to)) {
            (Some(None), _) | (_, None) => SmallVec::new(),
            (Some(Some(from)), Some(to)) if ends.both_ways => smallvec![(Some(from), to), (Some(to), from)],
            (from, Some(to)) => smallvec![(from.flatten(), to)],
        }
    }

    fn add_passage(
        &mut self,
        statement: &'a Statement,
        ends: Ends,
        key: Key,
        clauses: &'a Clauses,
        decl: Option<DeclId>,
    ) {
        let mut layers = Layers(smallvec![clauses]);
        if let Some(decl) = decl {
            layers.0.extend(self.revisions.remove(&decl).into_iter().flat_map(|earlier| earlier.0).skip(1));
            self.positions[decl] = Some(self.passages.len());
        }
        let (way, both_ways) = (ends.way, ends.both_ways && ends.way == Way::Lock);
        self.passages.push(Passage {
            statement,
            way,
            key,
            both_ways,
            layers,
            lock: None,
            decl,
            is_removed: false,
        });
    }

    fn matching(
        &mut self,
        by_ends: &FxHashMap<(Way, Key), SmallVec<[usize; 2]>>,
        ends: Ends,
        span: Span,
    ) -> Vec<usize> {
        let keys = self.keys(ends);
        let with_ends = |way| keys.iter().filter_map(move |&key| by_ends.get(&(way, key))).flatten().copied();
        let count = keys.iter().filter_map(|&key| by_ends.get(&(ends.way, key))).map(SmallVec::len).sum();
        if self.charge(count, span).is_err() {
            return Vec::new();
        }
        let mut found: Vec<usize> = with_ends(ends.way).filter(|&at| !self.passages[at].is_removed).collect();
        found.sort_unstable();
        found.dedup();
        if found.is_empty() && !keys.is_empty() {
            let problem =
                Problem::new(span, format!("no {} before this statement matches it", ends.way.keyword()));
            let other = [Way::Link, Way::Lock]
                .into_iter()
                .find(|&way| way != ends.way && with_ends(way).next().is_some());
            self.problems.report(match other {
                Some(way) => problem.hint(format!("these ends have a `{}`", way.keyword())),
                None => problem.hint("it is matched by its ends, in load order and under these settings"),
            });
        }
        found
    }

    /// Drops the passages that are removed, by their ends, by name or with their scope.
    fn number_locks(&mut self) {
        self.passages.retain_mut(|passage| {
            let is_kept = !passage.is_removed
                && self.presence.has_scope(passage.statement.site.scope)
                && passage.decl.is_none_or(|decl| self.presence.alive[decl]);
            if is_kept && passage.way == Way::Lock {
                passage.lock = Some(LockId::new(self.world.locks.len()));
                self.world
                    .locks
                    .push(Lock { head: passage.decl.map(|decl| self.program.decls[decl].head.clone()) });
            }
            if let Some(decl) = passage.decl {
                self.positions[decl] = passage.lock.map(LockId::index);
            }
            is_kept
        });
    }

    pub(super) fn layers(&self, decl: DeclId) -> Layers<'a> {
        self.revisions
            .get(&decl)
            .cloned()
            .unwrap_or_else(|| Layers(smallvec![&self.program.decls[decl].clauses]))
    }

    /// Lowers each term with the one before as its `previous`, starting from `default`.
    pub(super) fn layered(&mut self, mut terms: impl Iterator<Item = TermId>, default: ExprId) -> Compiled {
        terms.try_fold(default, |previous, term| self.lower(term, Frame { previous, ..Frame::PLAIN }))
    }

    /// A requirement, which holds if none is written.
    pub(super) fn requirement(&mut self, terms: impl Iterator<Item = TermId>) -> ExprId {
        self.layered(terms, ExprId::TRUE).unwrap_or(ExprId::TRUE)
    }
}
