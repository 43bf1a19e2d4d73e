//! Shuffles: a move for every pair of ends that one could join.

use rustc_hash::FxHashMap;

use super::{Compiled, Compiler};
use crate::logic::program::{Decl, Detail, Reference, Row, ScopeId};
use crate::logic::term::TermId;
use crate::syntax::ast::Kind;
use crate::syntax::{Problem, Span, limits};
use crate::world::{ExprId, Leaf, NodeId, Range, Shuffle, ShuffleId, Step};

/// A shuffle, on or off, with the rows whose nodes are all in the world.
pub(super) struct Pairing {
    /// None when it is off, and joins each left end to the right end of its row.
    id: Option<ShuffleId>,
    scope: ScopeId,
    both_ways: bool,
    /// When it is on and pairs freely, both sides have every end.
    freely: bool,
    left: Vec<End>,
    right: Vec<End>,
}

#[derive(Clone)]
struct End {
    nodes: Vec<NodeId>,
    needs: Option<TermId>,
    span: Span,
}

impl Pairing {
    /// The right ends that a left end can be joined to.
    fn partners(&self, left: usize) -> impl Iterator<Item = usize> {
        let all = if self.id.is_some() { 0..self.right.len() } else { left..left + 1 };
        all.filter(move |&right| !self.freely || right != left)
    }

    fn moves(&self) -> usize {
        let directions = 1 + usize::from(self.both_ways && !self.freely);
        [self.left.len(), self.partners(0).count(), self.left[0].nodes.len(), directions]
            .into_iter()
            .fold(1, usize::saturating_mul)
    }
}

impl Compiler<'_> {
    pub(super) fn pair_ends(&mut self) {
        let mut moves = 0_usize;
        for (_, decl) in self.alive(&[Kind::Shuffle]) {
            let Ok(Some(pairing)) = self.pairing(decl) else { continue };
            moves = moves.saturating_add(pairing.moves());
            if moves > limits::SHUFFLED_MOVES {
                let message =
                    format!("the shuffles could make more than {} different moves", limits::SHUFFLED_MOVES);
                let hint = "each left end counts with each right end; split the shuffle into smaller ones";
                self.problems.report(Problem::new(decl.head.span, message).hint(hint));
                return self.pairings.clear();
            }
            if pairing.id.is_some() {
                let [left, right] = [&pairing.left, &pairing.right]
                    .map(|ends| ends.iter().map(|end| end.nodes.clone()).collect());
                self.world.shuffles.push(Shuffle {
                    head: decl.head.clone(),
                    left,
                    right,
                    freely: pairing.freely,
                });
            }
            self.pairings.push(pairing);
        }
    }

    /// None if no row is left.
    fn pairing(&mut self, decl: &Decl) -> Compiled<Option<Pairing>> {
        let Detail::Shuffle(shuffle) = &decl.detail else { return Ok(None) };
        let is_on = self.layered(shuffle.when.into_iter(), ExprId::TRUE)? == ExprId::TRUE;
        let rows: Vec<[End; 2]> = shuffle.rows.iter().filter_map(|row| self.ends(row)).collect();
        let freely = is_on && shuffle.freely;
        let [left, right]: [Vec<End>; 2] = [0, 1].map(|side| {
            rows.iter().flat_map(|row| if freely { &row[..] } else { &row[side..=side] }).cloned().collect()
        });
        if is_on {
            self.check_names(&left, false)?;
            self.check_names(&right, true)?;
        }
        let (id, scope) = (is_on.then(|| ShuffleId::new(self.world.shuffles.len())), decl.site.scope);
        Ok((!rows.is_empty()).then_some(Pairing {
            id,
            scope,
            both_ways: shuffle.both_ways,
            freely,
            left,
            right,
        }))
    }

    fn ends(&mut self, row: &Row) -> Option<[End; 2]> {
        let mut nodes = |end: &[Reference]| -> Option<Vec<NodeId>> {
            end.iter().map(|&node| self.position(node).map(NodeId::new)).collect()
        };
        let left = End { nodes: nodes(&row.left)?, needs: row.needs, span: row.span };
        Some([left, End { nodes: nodes(&row.right)?, needs: None, span: row.span }])
    }

    /// A placement names an end by its first node, so that must tell ends apart. Equal right ends are
    /// interchangeable, and need no telling apart.
    fn check_names(&mut self, ends: &[End], may_repeat: bool) -> Compiled<()> {
        let mut seen: FxHashMap<NodeId, &End> = FxHashMap::default();
        for end in ends {
            if let Some(first) =
                seen.insert(end.nodes[0], end).filter(|first| !may_repeat || first.nodes != end.nodes)
            {
                let name = &self.world.nodes[end.nodes[0]].head.path;
                let problem = Problem::new(end.span, format!("`{name}` names two ends of this shuffle"))
                    .label(first.span, "first used here")
                    .hint("a placement names an end by its first node; give each door a node of its own");
                return Err(self.problems.report(problem));
            }
        }
        Ok(())
    }

    fn is_joined(&mut self, shuffle: Option<ShuffleId>, left: usize, right: usize) -> ExprId {
        let leaf = shuffle.map(|shuffle| Leaf::Joined(shuffle, left as u32, right as u32));
        leaf.map_or(ExprId::TRUE, |leaf| self.world.exprs.read(leaf, Range::TRUTH))
    }

    pub(super) fn lower_shuffles(&mut self) {
        let pairings = std::mem::take(&mut self.pairings);
        self.world.steps.reserve_exact(pairings.iter().map(Pairing::moves).sum());
        for pairing in &pairings {
            let needs: Vec<ExprId> =
                pairing.left.iter().map(|end| self.requirement(end.needs.into_iter())).collect();
            for (left, from) in pairing.left.iter().enumerate() {
                for right in pairing.partners(left) {
                    let joined = self.is_joined(pairing.id, left, right);
                    let far = if pairing.freely { needs[right] } else { ExprId::TRUE };
                    let needs = self.world.exprs.all([needs[left], far]);
                    for (&a, &b) in from.nodes.iter().zip(&pairing.right[right].nodes) {
                        let back = (pairing.both_ways && !pairing.freely).then_some((b, a));
                        for (a, b) in std::iter::once((a, b)).chain(back) {
                            let step = self.step_between(Some(a), b, pairing.scope, None, from.span);
                            let guard = self.world.exprs.all([step.guard, joined]);
                            self.world.steps.push(Step { guard, needs, ..step });
                        }
                    }
                }
            }
        }
        self.pairings = pairings;
    }

    /// Whether some shuffle makes a move from the first node to the second.
    pub(super) fn joined(&mut self, ends: [Reference; 2], span: Span) -> Compiled {
        let [Some(a), Some(b)] = ends.map(|end| self.position(end).map(NodeId::new)) else {
            return Ok(ExprId::FALSE);
        };
        self.charge(self.pairings.iter().map(|pairing| pairing.left.len()).sum(), span)?;
        let mut found = Vec::new();
        for pairing in &self.pairings {
            let back = (pairing.both_ways && !pairing.freely).then_some((b, a));
            for (a, b) in std::iter::once((a, b)).chain(back) {
                for (left, end) in pairing.left.iter().enumerate() {
                    for place in (0..end.nodes.len()).filter(|&place| end.nodes[place] == a) {
                        let rights =
                            pairing.partners(left).filter(|&right| pairing.right[right].nodes[place] == b);
                        found.extend(rights.map(|right| (pairing.id, left, right)));
                    }
                }
            }
        }
        let leaves: Vec<ExprId> =
            found.into_iter().map(|(id, left, right)| self.is_joined(id, left, right)).collect();
        Ok(self.world.exprs.any(leaves))
    }
}
