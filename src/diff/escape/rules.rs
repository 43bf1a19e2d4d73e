//! A game in which the player can always get back, as rules over atoms that both games share.
//!
//! An *atom* is a place, a spot, a lock or the goal, and what a player gets is the least set of atoms that is
//! closed under the rules. Each price of each door becomes a variable that says whether the player pays it.

use fixedbitset::FixedBitSet;
use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use crate::diff::joint::{Joint, Side};
use crate::diff::player::Probe;
use crate::diff::supply::{Supply, supplies};
use crate::play::{EdgeKind, PlaceId, Reads};
use crate::world::{Expr, ExprId, Exprs, Leaf, Purse, Range, VariableId};

/// How many of a place's nearest dominators a way back is looked for among.
const WAY_BACK: usize = 64;

/// The numbering of atoms: targets, then locks, then places.
#[derive(Clone, Copy)]
pub(super) struct Atoms {
    first_lock: usize,
    first_place: usize,
    modes: usize,
    pub len: usize,
}

/// Paying this many of that key for that door.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Price {
    door: usize,
    pub key: usize,
    pub amount: i64,
}

/// What the rules of both games are written in. A `Leaf::Variable` stands for a price being paid.
pub(super) struct Language {
    pub atoms: Atoms,
    pub exprs: Exprs,
    pub prices: Vec<Price>,
    paid: FxHashMap<Price, ExprId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Rule {
    pub head: usize,
    /// The place where it applies. Only the start has none.
    pub at: Option<usize>,
    pub needs: ExprId,
}

pub(super) struct Rules {
    /// The first gives the start.
    pub list: Vec<Rule>,
    /// By rule: the leaves of its `needs`, and the atoms that those depend on.
    pub leaves: Vec<Vec<Leaf>>,
    pub reads: Vec<Vec<usize>>,
    /// By atom: the rules that give it, and those that depend on it.
    pub giving: Vec<Vec<usize>>,
    pub reading: Vec<Vec<usize>>,
    /// By joint item.
    pub supplies: Vec<Supply>,
}

impl Atoms {
    pub fn lock(self, lock: usize) -> usize {
        self.first_lock + lock
    }

    pub fn places(self, node: usize) -> std::ops::Range<usize> {
        self.first_place + node * self.modes..self.first_place + (node + 1) * self.modes
    }
}

impl Language {
    pub fn new(joint: &Joint) -> Self {
        let side = &joint.sides[0];
        let modes = joint.sides.iter().map(|side| side.game.board.map.roles.modes).max().unwrap_or(1);
        let first_lock = joint.goal() + 1;
        let first_place = first_lock + side.locks.own.len();
        let atoms = Atoms { first_lock, first_place, modes, len: first_place + side.nodes.own.len() * modes };
        Self { atoms, exprs: joint.exprs.clone(), prices: Vec::new(), paid: FxHashMap::default() }
    }

    /// `needs` with a variable for each `spend`, if no way to meet it takes two of them.
    fn priced(&mut self, door: usize, needs: ExprId) -> Option<ExprId> {
        if !self.exprs.spends(needs) {
            return Some(needs);
        }
        let expr = self.exprs[needs].clone();
        let spending = expr.operands().iter().filter(|&&operand| self.exprs.spends(operand)).count();
        let operands =
            expr.operands().iter().map(|&operand| self.priced(door, operand)).collect::<Option<Vec<_>>>()?;
        match expr {
            Expr::All(_) if spending == 1 => Some(self.exprs.all(operands)),
            Expr::Any(_) => Some(self.exprs.any(operands)),
            Expr::If(_) => Some(self.exprs.choose(operands[0], operands[1], operands[2])),
            Expr::Spend(Purse::Consumable(key), amount) => {
                let price = Price { door, key: key.index(), amount: self.exprs.range(amount).single()? };
                Some(*self.paid.entry(price).or_insert_with(|| {
                    self.prices.push(price);
                    self.exprs.read(Leaf::Variable(VariableId::new(self.prices.len() - 1)), Range::TRUTH)
                }))
            }
            _ => None,
        }
    }
}

impl Rules {
    /// `None` unless the player can always get back, and the doors have simple prices.
    pub fn of(joint: &Joint, side: &Side, language: &mut Language) -> Option<Self> {
        let (map, atoms) = (&side.game.board.map, language.atoms);
        let start = side.game.board.homeward.as_ref().and(map.start)?;
        let place = |place: PlaceId| atoms.places(side.nodes.joint[map.node(place)]).start + map.mode(place);
        let mut list = vec![Rule { head: place(start), at: None, needs: ExprId::TRUE }];
        for edge in &map.edges {
            let head = match edge.kind {
                EdgeKind::Repeat => place(edge.to),
                EdgeKind::Collect(spot) => side.spots.joint[spot],
                EdgeKind::Open(lock) => atoms.lock(side.locks.joint[lock]),
            };
            list.push(Rule {
                head,
                at: Some(place(edge.from)),
                needs: language.priced(head, side.exprs[edge.needs])?,
            });
        }
        let is_anywhere = map.goal.iter().all(|&goal| goal == map.goal[0]);
        for at in PlaceId::all(map.places).filter(|&at| !is_anywhere || at == start) {
            list.push(Rule {
                head: joint.goal(),
                at: Some(place(at)),
                needs: side.exprs[map.goal[map.mode(at)]],
            });
        }
        drop_ways_back(&mut list, atoms);

        let supplies = supplies(joint, side);
        let leaves: Vec<Vec<Leaf>> =
            list.iter().map(|rule| Reads::of(&language.exprs, [rule.needs]).leaves).collect();
        let reads = leaves.iter().map(|leaves| {
            let read = leaves.iter().flat_map(|&leaf| match leaf {
                Leaf::Count(item) => supplies[item].found.iter().map(|found| found.0).collect(),
                Leaf::Visited(node) => atoms.places(node.index()).collect(),
                Leaf::Collected(spot) => vec![spot.index()],
                Leaf::Opened(lock) => vec![atoms.lock(lock.index())],
                _ => Vec::new(),
            });
            read.collect::<Vec<usize>>()
        });
        let reads: Vec<Vec<usize>> = reads.collect();
        let (mut giving, mut reading) = (vec![Vec::new(); atoms.len], vec![Vec::new(); atoms.len]);
        for (index, rule) in list.iter().enumerate() {
            giving[rule.head].push(index);
            reads[index].iter().chain(&rule.at).for_each(|&atom| reading[atom].push(index));
        }
        Some(Self { list, leaves, reads, giving, reading, supplies })
    }

    /// The atoms that the rule depends on.
    pub fn inputs(&self, rule: usize) -> impl Iterator<Item = usize> {
        self.reads[rule].iter().chain(&self.list[rule].at).copied()
    }

    /// The prices that the rule can be met at.
    pub fn prices(&self, rule: usize) -> impl Iterator<Item = usize> {
        self.leaves[rule].iter().filter_map(|leaf| match leaf {
            Leaf::Variable(price) => Some(price.index()),
            _ => None,
        })
    }

    /// Whether a rule's `needs` holds for a player who has these atoms and pays these prices.
    pub fn allows(
        &self,
        language: &Language,
        needs: ExprId,
        on: &FixedBitSet,
        probe: &Probe,
        paid: &FixedBitSet,
    ) -> bool {
        language.exprs.can_be(needs, true, &|leaf| {
            Range::exactly(match leaf {
                Leaf::Count(item) => self.supplies[item].count(&probe.counts, |spot| on[spot]),
                Leaf::Visited(node) => language.atoms.places(node.index()).any(|place| on[place]).into(),
                Leaf::Collected(spot) => on[spot.index()].into(),
                Leaf::Opened(lock) => on[language.atoms.lock(lock.index())].into(),
                Leaf::Variable(price) => paid[price.index()].into(),
                Leaf::Random(random) => probe.layout.randoms[random].expect("a probe has a layout"),
                Leaf::Joined(shuffle, left, right) => {
                    (probe.layout.joins[shuffle][left as usize] == Some(right)).into()
                }
                Leaf::Level(_) | Leaf::Placed(_) => unreachable!("no rule reads {leaf:?}"),
            })
        })
    }

    /// All that the player gets.
    pub fn closure(&self, language: &Language, probe: &Probe, paid: &FixedBitSet) -> FixedBitSet {
        let mut on = FixedBitSet::with_capacity(language.atoms.len);
        let mut pending = vec![0];
        while let Some(index) = pending.pop() {
            let Rule { head, at, needs } = self.list[index];
            if !on[head] && at.is_none_or(|at| on[at]) && self.allows(language, needs, &on, probe, paid) {
                on.insert(head);
                pending.extend(&self.reading[head]);
            }
        }
        on
    }
}

/// Drops rules whose head every way to their place passes through. They give nothing new, but would close loops
/// that a solver must learn one by one, and make each part of the map depend on all that lies beyond it.
fn drop_ways_back(list: &mut Vec<Rule>, atoms: Atoms) {
    let moves = list.iter().filter(|rule| rule.head >= atoms.first_place);
    let moves = moves.map(|rule| (rule.at.unwrap_or(rule.head) as u32, rule.head as u32));
    let start = list[0].head;
    let dominators = simple_fast(&DiGraph::<(), ()>::from_edges(moves), NodeIndex::new(start));
    list.retain(|&Rule { head, at, .. }| {
        let Some(at) = at.filter(|_| head >= atoms.first_place) else { return true };
        let mut passed = dominators.dominators(NodeIndex::new(at)).into_iter().flatten().take(WAY_BACK);
        head != start && !passed.any(|place| place.index() == head)
    });
}
