//! Which variables and resources are simple enough to be part of the player's position.
//!
//! A small variable that moves and actions set is *mapped*: the map has a copy of each node for each of its
//! values. A resource of which more is never worse is *walked*: a walk keeps its best levels at each place.
//! All others are *intricate*: the search branches wherever one changes, which is exact but slow.

use rustc_hash::FxHashSet;

use super::levels::{LANES, LEVEL_LIMIT, Levels};
use super::polarity::{Lean, Reads};
use crate::world::{
    Effect, Expr, ExprId, Exprs, ItemKind, Leaf, Operator, Purse, ResourceId, StepKind, VariableId, World,
};

/// The most combinations of mapped values, and the most places unless there are very many nodes.
const MODE_LIMIT: usize = 256;
const PLACE_LIMIT: usize = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResourceRole {
    /// Nothing spends or reads it.
    Idle,
    Walked {
        lane: usize,
    },
    Intricate,
}

impl ResourceRole {
    pub fn is_intricate(self) -> bool {
        self == Self::Intricate
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mapped {
    pub variable: VariableId,
    pub low: i64,
    pub size: usize,
    pub stride: usize,
    /// For a flag with a value that is never better, such as being a bunny: that value. The map lets the
    /// player take it whenever the flag is set, so that no item is ever needed to be missing.
    pub worse: Option<i64>,
}

impl Mapped {
    pub fn value_in(&self, mode: usize) -> i64 {
        self.low + (mode / self.stride % self.size) as i64
    }

    pub fn mode_with(&self, mode: usize, value: i64) -> usize {
        (mode as i64 + (value - self.value_in(mode)) * self.stride as i64) as usize
    }
}

/// Who runs an effect.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Runner {
    Item,
    Spot,
    Lock,
    Repeatable,
}

#[derive(Debug)]
pub(crate) struct Roles {
    /// By variable.
    pub mapped: Vec<Option<Mapped>>,
    /// The number of combinations of mapped values.
    pub modes: usize,
    /// The variables whose values make no difference to any play.
    pub idle: Vec<VariableId>,
    pub resources: Vec<ResourceRole>,
    /// By lane.
    pub walked: Vec<ResourceId>,
}

impl World {
    /// Every expression that the player wants to be true.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = ExprId> {
        let steps = self.steps.iter().flat_map(|step| [step.guard, step.needs, step.always]);
        steps.chain(self.views.iter().map(|view| view.needs)).chain([self.goal])
    }

    pub(crate) fn effects(&self) -> impl Iterator<Item = (Runner, Effect)> {
        let steps = self.steps.iter().map(|step| match step.kind {
            StepKind::Collect(_) => (Runner::Spot, &step.effects),
            StepKind::Move { lock: Some(_), .. } => (Runner::Lock, &step.effects),
            _ => (Runner::Repeatable, &step.effects),
        });
        steps
            .chain(self.items.iter().map(|item| (Runner::Item, &item.effects)))
            .chain(self.entries.iter().map(|effects| (Runner::Repeatable, effects)))
            .flat_map(|(runner, effects)| effects.iter().map(move |&effect| (runner, effect)))
    }

    /// Whether the leaf only ever rises during a play, or not at all, and is the same all through a move.
    fn is_steady(&self, leaf: Leaf) -> bool {
        match leaf {
            Leaf::Count(item) => self.items[item].kind != ItemKind::Consumable,
            _ => matches!(leaf, Leaf::Random(_)),
        }
    }
}

impl Roles {
    pub fn new(world: &World, conditions: &Reads) -> Self {
        let in_effects = Reads::of(&world.exprs, world.effects().filter_map(|(_, effect)| effect.operand()));
        let (resources, walked) = resource_roles(world, conditions, &in_effects);
        let in_spending =
            Reads::of(&world.exprs, world.conditions().filter(|&expr| world.exprs.spends(expr)));
        let mut modes = 1;
        let mapped =
            VariableId::all(world.variables.len()).zip(mappable(world)).map(|(variable, mappable)| {
                let range = world.variables[variable].domain.range();
                let leaf = Leaf::Variable(variable);
                let plain_flag = in_effects.lean(leaf).is_none() && in_spending.lean(leaf).is_none();
                mappable.then(|| {
                    let (size, stride) = ((range.high - range.low + 1) as usize, modes);
                    modes *= size;
                    let worse =
                        if plain_flag && size == 2 { worse_value(world, conditions, variable) } else { None };
                    Mapped { variable, low: range.low, size, stride, worse }
                })
            });
        Self { mapped: mapped.collect(), modes, idle: idle_variables(world, conditions), resources, walked }
    }

    pub fn mode_of(&self, variables: &[i64]) -> usize {
        self.mapped
            .iter()
            .flatten()
            .fold(0, |mode, mapped| mapped.mode_with(mode, variables[mapped.variable]))
    }

    /// One amount for each walked resource.
    pub fn levels(&self, amount: impl Fn(ResourceId) -> i64) -> Levels {
        self.walked.iter().enumerate().fold(Levels::ZERO, |levels, (lane, &id)| levels.with(lane, amount(id)))
    }

    pub fn lane(&self, resource: ResourceId) -> Option<usize> {
        match self.resources[resource] {
            ResourceRole::Walked { lane } => Some(lane),
            ResourceRole::Idle | ResourceRole::Intricate => None,
        }
    }

    pub fn is_intricate(&self, effect: Effect) -> bool {
        match effect {
            Effect::Set(variable, _) => self.mapped[variable].is_none(),
            Effect::Refill(resource, _) => self.resources[resource].is_intricate(),
        }
    }
}

fn idle_variables(world: &World, conditions: &Reads) -> Vec<VariableId> {
    let mut idle: Vec<VariableId> = VariableId::all(world.variables.len()).collect();
    idle.retain(|&variable| conditions.lean(Leaf::Variable(variable)).is_none());
    while !idle.is_empty() {
        // A `set` that may leave its range decides whether its step can be taken.
        let matters = |effect: &Effect| match *effect {
            Effect::Set(variable, value) => {
                let range = world.variables[variable].domain.range();
                !idle.contains(&variable) || world.exprs.range(value).hull(range) != range
            }
            Effect::Refill(..) => true,
        };
        let operands = world.effects().map(|(_, effect)| effect).filter(matters).filter_map(Effect::operand);
        let limits = world.resources.iter().flat_map(|resource| [resource.floor, resource.capacity]);
        let (read, before) = (Reads::of(&world.exprs, operands.chain(limits)), idle.len());
        idle.retain(|&variable| read.lean(Leaf::Variable(variable)).is_none());
        if idle.len() == before {
            break;
        }
    }
    idle
}

/// By variable. What is set in a mapped one follows from the place and from what cannot change in that step.
fn mappable(world: &World) -> Vec<bool> {
    let exprs = &world.exprs;
    let limits = world.resources.iter().flat_map(|resource| [resource.floor, resource.capacity]);
    let amounts = world.effects().filter(|(_, effect)| matches!(effect, Effect::Refill(..)));
    let in_resources = Reads::of(exprs, limits.chain(amounts.filter_map(|(_, effect)| effect.operand())));
    let mut sets = Vec::new();
    let mut repeated = vec![false; world.variables.len()];
    for (runner, effect) in world.effects() {
        if let Effect::Set(variable, value) = effect {
            repeated[variable] |= runner == Runner::Repeatable;
            sets.push((runner, variable, Reads::of(exprs, [value]).leaves));
        }
    }
    let mut room = (PLACE_LIMIT / world.nodes.len()).clamp(4, MODE_LIMIT) as u64;
    let mut mappable: Vec<bool> = VariableId::all(world.variables.len())
        .map(|variable| {
            let range = world.variables[variable].domain.range();
            let size = range.high.abs_diff(range.low).saturating_add(1);
            let fits =
                repeated[variable] && size <= room && in_resources.lean(Leaf::Variable(variable)).is_none();
            room /= if fits { size } else { 1 };
            fits
        })
        .collect();
    while let Some(&(_, variable, _)) = sets.iter().find(|(runner, variable, leaves)| {
        let known = |&leaf: &Leaf| match leaf {
            Leaf::Variable(other) => mappable[other],
            Leaf::Count(_) if *runner == Runner::Spot => false,
            _ => world.is_steady(leaf),
        };
        mappable[*variable] && (*runner == Runner::Item || !leaves.iter().all(known))
    }) {
        mappable[variable] = false;
    }
    mappable
}

/// The value of a two-valued variable that conditions never prefer, if no item ever pushes it that way.
fn worse_value(world: &World, conditions: &Reads, variable: VariableId) -> Option<i64> {
    let range = world.variables[variable].domain.range();
    let lean = conditions.lean(Leaf::Variable(variable)).filter(|&lean| lean != Lean::Both)?;
    let mut in_sets = Reads::default();
    for (_, effect) in world.effects() {
        if let Effect::Set(_, value) = effect
            && effect == Effect::Set(variable, value)
        {
            if world.exprs.range(value).hull(range) != range {
                return None;
            }
            in_sets.add(&world.exprs, value, lean);
        }
    }
    let helps = |&leaf: &Leaf| world.fact(leaf).is_none() || in_sets.lean(leaf) == Some(Lean::Up);
    in_sets.leaves.iter().all(helps).then_some(if lean == Lean::Up { range.low } else { range.high })
}

fn resource_roles(
    world: &World,
    conditions: &Reads,
    in_effects: &Reads,
) -> (Vec<ResourceRole>, Vec<ResourceId>) {
    let exprs = &world.exprs;
    let mut odd = OddReads { exprs, reads: Reads::default(), seen: FxHashSet::default() };
    if !world.resources.is_empty() {
        world.conditions().for_each(|condition| odd.visit(condition, true));
    }
    let mut walked = Vec::new();
    let roles = ResourceId::all(world.resources.len()).map(|id| {
        let (resource, level) = (&world.resources[id], Leaf::Level(id));
        let spent = conditions.purses.contains(&Purse::Resource(id));
        if !spent && conditions.lean(level).is_none() && in_effects.lean(level).is_none() {
            return ResourceRole::Idle;
        }
        let capacity = Reads::of(exprs, [resource.capacity]);
        let rises = |&leaf: &Leaf| {
            world.is_steady(leaf) && (world.fact(leaf).is_none() || capacity.lean(leaf) == Some(Lean::Up))
        };
        let simple_refills = world.effects().all(|(runner, effect)| match effect {
            Effect::Refill(refilled, Some(amount)) if refilled == id => match runner {
                Runner::Item | Runner::Spot => {
                    Reads::of(exprs, [amount]).leaves.iter().all(|&l| world.is_steady(l))
                }
                Runner::Lock | Runner::Repeatable => exprs.range(amount).single().is_some(),
            },
            _ => true,
        });
        let simple = walked.len() < LANES
            && -LEVEL_LIMIT <= resource.range.low
            && resource.range.high <= LEVEL_LIMIT
            && exprs.range(resource.floor).single().is_some()
            && capacity.leaves.iter().all(rises)
            && simple_refills
            && odd.reads.lean(level).is_none()
            && in_effects.lean(level).is_none();
        if !simple {
            return ResourceRole::Intricate;
        }
        walked.push(id);
        ResourceRole::Walked { lane: walked.len() - 1 }
    });
    (roles.collect(), walked)
}

/// Reads `a <= b`, wanted to have that truth, as "this resource's level is at least that amount, plus 0 or 1".
pub(crate) fn level_threshold(exprs: &Exprs, expr: ExprId, truth: bool) -> Option<(ResourceId, ExprId, i64)> {
    let Expr::Binary(Operator::AtMost, [a, b]) = exprs[expr] else { return None };
    let (level, amount) = if truth { (b, a) } else { (a, b) };
    let Expr::Read(Leaf::Level(resource)) = exprs[level] else { return None };
    Some((resource, amount, (!truth).into()))
}

/// Collects what conditions read anywhere but as the level of a [`level_threshold`].
struct OddReads<'a> {
    exprs: &'a Exprs,
    reads: Reads,
    seen: FxHashSet<(ExprId, bool)>,
}

impl OddReads<'_> {
    fn visit(&mut self, expr: ExprId, truth: bool) {
        let exprs = self.exprs;
        if !self.seen.insert((expr, truth)) {
            return;
        }
        match &exprs[expr] {
            Expr::Not(operand) => self.visit(*operand, !truth),
            Expr::All(operands) | Expr::Any(operands) => {
                operands.iter().for_each(|&operand| self.visit(operand, truth));
            }
            Expr::If([test, branches @ ..]) => {
                self.reads.add(exprs, *test, Lean::Both);
                branches.iter().for_each(|&branch| self.visit(branch, truth));
            }
            _ => {
                let rest = level_threshold(exprs, expr, truth).map_or(expr, |(_, amount, _)| amount);
                self.reads.add(exprs, rest, Lean::Both);
            }
        }
    }
}
