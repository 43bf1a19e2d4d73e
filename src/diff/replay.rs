//! A proof, for any kind of world, that the plays of one game can be replayed in the other.
//!
//! A step is *matched* if the other game has one that does the same and can be taken whenever it can, at the same
//! cost, or at a lower one where having more left never hurts. An unmatched step that nothing depends on can be
//! left out of a play, so it puts only its own spot under suspicion.

use encodings::{Bool, Budget, Engine, Formula, Solver, Unknown};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::joint::{Side, Way};
use crate::play::{Lean, Reads};
use crate::solve::Terms;
use crate::world::{Effect, Expr, ExprId, Exprs, ItemId, ItemKind, Leaf, Purse, ResourceId, Step, StepKind};

pub(super) struct Replay {
    /// The targets that the proof does not cover.
    pub suspects: FixedBitSet,
    /// By step, and last for the goal.
    pub unmatched: FixedBitSet,
}

/// What a step does, in joint ids.
#[derive(PartialEq, Eq, Hash)]
enum Deed {
    /// With the fixed item, if it makes a difference.
    Collect(usize, Option<usize>),
    Action,
    Move(usize, Option<usize>),
}

pub(super) fn compare(way: Way, budget: &Budget) -> Result<Replay, Unknown> {
    let Way { joint, from, to } = way;
    let mut offers: FxHashMap<(Deed, Vec<Effect>), Vec<&Step>> = FxHashMap::default();
    to.world().steps.iter().for_each(|step| offers.entry(deed(way, to, step)).or_default().push(step));
    let mut formula = Formula::default();
    let mut read =
        |formula: &mut Formula, leaf| formula.integer("", joint.ranges[&leaf].low, joint.ranges[&leaf].high);
    let mut prover = Prover {
        exprs: &joint.exprs,
        terms: Terms::new(&joint.exprs, &mut formula, &mut read),
        solver: Solver::new(Engine::Varisat, budget),
        may_save: may_save(to),
    };

    let (world, hazards) = (from.world(), &from.game.board.hazards);
    let mut replay =
        Replay { suspects: joint.no_targets(), unmatched: FixedBitSet::with_capacity(world.steps.len() + 1) };
    let mut spreads = !starts_alike(way);
    for (index, step) in world.steps.iter().enumerate() {
        // A player gets to a node that the other game lacks only by an unmatched move.
        let nodes: Vec<usize> =
            step.at.iter().filter_map(|&node| to.nodes.own[from.nodes.joint[node]]).collect();
        let is_at_hand = |offer: &&&Step| {
            nodes.iter().all(|node| offer.at.binary_search_by_key(node, |it| it.index()).is_ok())
        };
        let mut is_matched = [step.guard, step.always].contains(&ExprId::FALSE);
        for offer in offers.get(&deed(way, from, step)).into_iter().flatten().filter(is_at_hand) {
            let asked =
                |side: &Side, step: &Step| [step.guard, step.always, step.needs].map(|expr| side.exprs[expr]);
            let (a, b) = (asked(from, step), asked(to, offer));
            let is_lock = matches!(step.kind, StepKind::Move { lock: Some(_), .. });
            is_matched = is_matched
                || a == b
                || prover.covers_all(Bool::TRUE, &a, &b)?
                    && (!is_lock || prover.covers_all(Bool::TRUE, &a[..2], &b[..2])?);
        }
        if is_matched {
            continue;
        }
        replay.unmatched.insert(index);
        match step.kind {
            StepKind::Collect(spot)
                if !hazards.read[world.collected(spot)]
                    && !world.spots[spot].fixed.is_some_and(|item| hazards.useful[item])
                    && step.effects.is_empty()
                    && (prover.may_save || !world.exprs.spends(step.needs)) =>
            {
                replay.suspects.insert(from.spots.joint[spot]);
            }
            _ => spreads = true,
        }
    }
    let goals = [from, to].map(|side| side.exprs[side.world().goal]);
    replay.suspects.set(joint.goal(), !prover.covers(Bool::TRUE, goals[0], goals[1])?);
    replay.unmatched.set(world.steps.len(), replay.suspects[joint.goal()]);
    if spreads {
        replay.suspects.insert_range(..);
    }
    Ok(replay)
}

fn deed(way: Way, side: &Side, step: &Step) -> (Deed, Vec<Effect>) {
    let deed = match step.kind {
        StepKind::Collect(spot) => {
            let item = side.world().spots[spot].fixed.map(|item| side.items.joint[item]);
            Deed::Collect(side.spots.joint[spot], item.filter(|&item| way.joint.is_useful(item)))
        }
        StepKind::Action(_) => Deed::Action,
        StepKind::Move { to, lock } => {
            Deed::Move(side.nodes.joint[to], lock.map(|lock| side.locks.joint[lock]))
        }
    };
    (deed, side.effects(&step.effects))
}

/// Whether an inventory starts a player in the same state, and items and nodes do the same to it.
fn starts_alike(Way { joint, from, to }: Way) -> bool {
    let item = |side: &Side, item| {
        let own = &side.world().items[side.item(item)?];
        let gives = own.counts_as[1..].iter().map(|&(given, each)| (side.items.joint[given], each));
        let effects = (!own.effects.is_empty()).then(|| side.effects(&own.effects));
        Some((gives.collect::<Vec<_>>(), effects, own.pool, own.starting))
    };
    let is_item_alike = |index| match (item(from, index), item(to, index)) {
        (Some(a), Some(b)) => a == b,
        (a, b) => a.or(b).is_none_or(|(gives, effects, ..)| gives.is_empty() && effects.is_none()),
    };
    // Starting items run their effects in order of declaration.
    let setters = |side: &Side| {
        let sets = |effect: &Effect| matches!(effect, Effect::Set(..));
        let items = side.world().items.iter().zip(&side.items.joint);
        items.filter(|(item, _)| item.effects.iter().any(sets)).map(|(_, &joint)| joint).collect::<Vec<_>>()
    };
    let entries = |side: &Side, node: usize| {
        let entries = side.world().nodes[side.nodes.own[node]?].entries.iter();
        Some(entries.map(|&entry| (entry, side.effects(&side.world().entries[entry]))).collect::<Vec<_>>())
    };
    let state = |side: &Side| {
        let world = side.world();
        let variables = world.variables.iter().map(|it| (it.domain.range(), side.exprs[it.initial]));
        let resources =
            world.resources.iter().map(|it| [it.floor, it.capacity, it.initial].map(|expr| side.exprs[expr]));
        (side.nodes.joint[world.start], variables.collect::<Vec<_>>(), resources.collect::<Vec<_>>())
    };
    state(from) == state(to)
        && setters(from) == setters(to)
        && (0..from.items.own.len()).filter(|&item| joint.is_useful(item)).all(is_item_alike)
        && (0..from.nodes.own.len())
            .all(|node| entries(from, node).zip(entries(to, node)).is_none_or(|(a, b)| a == b))
}

/// Whether a player with more left to spend can do all that one with less can.
fn may_save(side: &Side) -> bool {
    let world = side.world();
    let (conditions, amounts) =
        (Reads::of(&world.exprs, world.conditions()), Reads::of(&world.exprs, world.amounts()));
    let levels = ResourceId::all(world.resources.len()).map(Leaf::Level);
    let counts = ItemId::all(world.items.len());
    let counts = counts.filter(|&item| world.items[item].kind == ItemKind::Consumable).map(Leaf::Count);
    levels
        .chain(counts)
        .all(|leaf| amounts.lean(leaf).is_none() && conditions.lean(leaf).is_none_or(|lean| lean == Lean::Up))
}

struct Prover<'a> {
    exprs: &'a Exprs,
    terms: Terms<'a>,
    solver: Solver,
    may_save: bool,
}

impl Prover<'_> {
    fn implies(&mut self, premise: Bool, conclusion: Bool) -> Result<bool, Unknown> {
        match self.terms.formula.all([premise, !conclusion]) {
            Bool::FALSE => Ok(true),
            Bool::TRUE => Ok(false),
            doubt => Ok(self.solver.solve(self.terms.formula, &[doubt])?.is_none()),
        }
    }

    /// Whether the requirement holds if every `spend` is as true as `paid`.
    fn holds(&mut self, expr: ExprId, paid: bool) -> Bool {
        let exprs = self.exprs;
        match &exprs[expr] {
            _ if !exprs.spends(expr) => self.terms.truth(expr),
            Expr::Spend(..) => paid.into(),
            &Expr::If([test, then, otherwise]) => {
                let (test, then, otherwise) =
                    (self.terms.truth(test), self.holds(then, paid), self.holds(otherwise, paid));
                let branches =
                    [[test, then], [!test, otherwise]].map(|branch| self.terms.formula.all(branch));
                self.terms.formula.any(branches)
            }
            whole => {
                let operands: Vec<Bool> =
                    whole.operands().iter().map(|&operand| self.holds(operand, paid)).collect();
                if matches!(whole, Expr::All(_)) {
                    self.terms.formula.all(operands)
                } else {
                    self.terms.formula.any(operands)
                }
            }
        }
    }

    /// Whether, where `given` holds, `b` offers a match for each cost of `a`. It may miss a match.
    fn covers(&mut self, given: Bool, a: ExprId, b: ExprId) -> Result<bool, Unknown> {
        let exprs = self.exprs;
        if a == b {
            return Ok(true);
        }
        let needed = self.holds(a, true);
        let premise = self.terms.formula.all([given, needed]);
        let free = if self.may_save || !exprs.spends(a) { self.holds(b, false) } else { Bool::FALSE };
        if self.implies(premise, free)? {
            return Ok(true);
        }
        let mut by_cases = |test: ExprId, cases: [(ExprId, ExprId); 2]| {
            let test = self.terms.truth(test);
            let [if_so, if_not] = [test, !test].map(|test| self.terms.formula.all([given, test]));
            Ok(self.covers(if_so, cases[0].0, cases[0].1)? && self.covers(if_not, cases[1].0, cases[1].1)?)
        };
        match (&exprs[a], &exprs[b]) {
            _ if !exprs.spends(a) || !exprs.spends(b) => Ok(false),
            (&Expr::If([test, then, otherwise]), _) => by_cases(test, [(then, b), (otherwise, b)]),
            (_, &Expr::If([test, then, otherwise])) => by_cases(test, [(a, then), (a, otherwise)]),
            (Expr::Any(ways), _) => {
                ways.iter().try_fold(true, |all, &way| Ok(all && self.covers(given, way, b)?))
            }
            (_, Expr::Any(ways)) => {
                ways.iter().try_fold(false, |any, &way| Ok(any || self.covers(given, a, way)?))
            }
            (&Expr::Spend(purse, price), &Expr::Spend(other, offer)) => {
                self.is_as_cheap(given, (purse, price), (other, offer))
            }
            _ => self.covers_all(given, &[a], &[b]),
        }
    }

    fn is_as_cheap(&mut self, given: Bool, a: (Purse, ExprId), b: (Purse, ExprId)) -> Result<bool, Unknown> {
        let (price, offer) = (self.terms.number(a.1), self.terms.number(b.1));
        let formula = &mut self.terms.formula;
        let is_as_cheap = if self.may_save { formula.le(offer, price) } else { formula.equal(offer, price) };
        Ok(a.0 == b.0 && self.implies(given, is_as_cheap)?)
    }

    /// The same for two conjunctions, whose parts that spend are paired off.
    fn covers_all(&mut self, given: Bool, a: &[ExprId], b: &[ExprId]) -> Result<bool, Unknown> {
        let ((premise, mut costs), (conclusion, offers)) = (self.split(a), self.split(b));
        let given = self.terms.formula.all([given, premise]);
        if !self.implies(given, conclusion)? {
            return Ok(false);
        }
        'offers: for offer in offers {
            costs.sort_by_key(|&cost| cost != offer);
            for index in 0..costs.len() {
                if self.covers(given, costs[index], offer)? {
                    costs.remove(index);
                    continue 'offers;
                }
            }
            if !self.covers(given, ExprId::TRUE, offer)? {
                return Ok(false);
            }
        }
        Ok(costs.is_empty() || self.may_save)
    }

    /// What a conjunction asks for, and its parts that spend.
    fn split(&mut self, parts: &[ExprId]) -> (Bool, Vec<ExprId>) {
        let (mut pending, mut conditions, mut costs) = (parts.to_vec(), Vec::new(), Vec::new());
        while let Some(part) = pending.pop() {
            match &self.exprs[part] {
                _ if !self.exprs.spends(part) => conditions.push(self.terms.truth(part)),
                Expr::All(parts) => pending.extend(parts),
                _ => costs.push(part),
            }
        }
        (self.terms.formula.all(conditions), costs)
    }
}
