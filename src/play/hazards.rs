//! What it can be bad to have done.
//!
//! A fact is *negated* when some condition may turn false because of it. The search can pretend that such a
//! condition stays true, and look closer only if that mattered. A fact is *pinned* when it changes what a step
//! does rather than whether it can be taken; there is no such pretence for those.

use fixedbitset::FixedBitSet;

use super::polarity::{Lean, Reads};
use super::roles::{ResourceRole, Roles};
use crate::world::{Effect, ItemId, ItemKind, Leaf, NodeId, Purse, RandomId, StepKind, World};

#[derive(Debug)]
pub(crate) struct Hazards {
    /// The facts that make a difference to something, if only by being spent.
    pub read: FixedBitSet,
    /// The facts that can do harm. They are read.
    pub negated: FixedBitSet,
    /// These are negated.
    pub pinned: FixedBitSet,
    /// By item: whether gaining it makes any difference.
    pub useful: Vec<bool>,
    /// By random: whether it makes any difference to a play.
    pub felt: Vec<bool>,
}

impl Hazards {
    pub fn new(world: &World, conditions: &Reads, roles: &Roles) -> Self {
        let exprs = &world.exprs;
        // `helping` are wanted high, and may lean either way. `deciding` are pinned whichever way they lean.
        let (mut helping, mut deciding) = (Reads::default(), Reads::default());
        let mut pinned = world.no_facts();
        for (resource, role) in world.resources.iter().zip(&roles.resources) {
            match role {
                ResourceRole::Idle => {}
                ResourceRole::Walked { .. } => {
                    [resource.capacity, resource.initial]
                        .into_iter()
                        .for_each(|expr| helping.add(exprs, expr, Lean::Up));
                }
                ResourceRole::Intricate => {
                    [resource.floor, resource.capacity, resource.initial]
                        .into_iter()
                        .for_each(|e| deciding.add(exprs, e, Lean::Up));
                }
            }
        }
        world.variables.iter().for_each(|variable| deciding.add(exprs, variable.initial, Lean::Up));
        for (_, effect) in world.effects() {
            match effect {
                Effect::Set(variable, value) => {
                    match roles.mapped[variable].and_then(|m| Some((m.low, m.worse?))) {
                        Some((low, worse)) => {
                            helping.add(exprs, value, if worse == low { Lean::Up } else { Lean::Down })
                        }
                        None => deciding.add(exprs, value, Lean::Up),
                    }
                }
                Effect::Refill(resource, Some(amount)) if roles.resources[resource] != ResourceRole::Idle => {
                    deciding.add(exprs, amount, Lean::Up);
                }
                Effect::Refill(..) => {}
            }
        }

        // Where a purse is better emptier, it matters which ways to pay are on offer.
        let is_odd = |purse: &Purse, deciding: &Reads| match *purse {
            Purse::Resource(resource) => roles.lane(resource).is_none(),
            Purse::Consumable(item) => {
                let leaf = Leaf::Count(item);
                deciding.lean(leaf).is_some() || [conditions, &helping].iter().any(|reads| reads.harms(leaf))
            }
        };
        let mut spenders: Vec<_> = (world.steps.iter())
            .filter(|step| exprs.spends(step.needs) || exprs.spends(step.always))
            .map(|step| (step, Reads::of(exprs, [step.needs, step.always]).purses))
            .collect();
        while let Some(index) =
            spenders.iter().position(|(_, all)| all.iter().any(|purse| is_odd(purse, &deciding)))
        {
            let (step, _) = spenders.swap_remove(index);
            [step.needs, step.always].into_iter().for_each(|expr| deciding.add(exprs, expr, Lean::Up));
            pinned.extend(once_fact(world, &step.kind));
        }

        let lasting = |effect: &Effect| matches!(effect, Effect::Set(..)) || roles.is_intricate(*effect);
        let refills = |effect: &Effect| matches!(*effect, Effect::Refill(id, _) if roles.lane(id).is_some());
        for step in &world.steps {
            let is_lock = matches!(step.kind, StepKind::Move { .. });
            if step.effects.iter().any(|effect| lasting(effect) || (is_lock && refills(effect))) {
                pinned.extend(once_fact(world, &step.kind));
            }
        }
        let items = ItemId::all(world.items.len());
        pinned.extend(
            items
                .clone()
                .filter(|&id| world.items[id].effects.iter().any(lasting))
                .map(|id| world.gained(id)),
        );
        pinned.extend(deciding.leaves.iter().filter_map(|&leaf| world.fact(leaf)));
        pinned.extend(
            helping.leaves.iter().filter(|&&leaf| helping.harms(leaf)).filter_map(|&leaf| world.fact(leaf)),
        );

        let (mut read, mut negated) = (world.no_facts(), world.no_facts());
        for &leaf in conditions.leaves.iter().chain(&helping.leaves) {
            let Some(fact) = world.fact(leaf) else { continue };
            read.insert(fact);
            if conditions.harms(leaf) {
                negated.insert(fact);
                // Neither passing through a node nor paying can be put off until it does no harm.
                let is_consumable =
                    matches!(leaf, Leaf::Count(id) if world.items[id].kind == ItemKind::Consumable);
                if is_consumable || matches!(leaf, Leaf::Visited(_)) {
                    pinned.insert(fact);
                }
            }
        }
        for purse in &conditions.purses {
            if let Purse::Consumable(item) = *purse {
                read.insert(world.gained(item));
            }
        }
        negated.union_with(&pinned);
        read.union_with(&negated);
        let useful = items
            .map(|id| {
                world.gains(id).any(|fact| read.contains(fact)) || world.items[id].effects.iter().any(refills)
            })
            .collect();
        let is_felt = |random| {
            [conditions, &helping, &deciding].iter().any(|reads| reads.lean(Leaf::Random(random)).is_some())
        };
        Self {
            read,
            negated,
            pinned,
            useful,
            felt: RandomId::all(world.randoms.len()).map(is_felt).collect(),
        }
    }

    /// Whether a player can be worse off for holding the item.
    pub fn can_harm(&self, world: &World, item: ItemId) -> bool {
        world.gains(item).any(|fact| self.negated.contains(fact))
    }

    pub fn is_read(&self, world: &World, node: NodeId) -> bool {
        self.read.contains(world.visited(node))
    }
}

fn once_fact(world: &World, kind: &StepKind) -> Option<usize> {
    match *kind {
        StepKind::Collect(spot) => Some(world.collected(spot)),
        StepKind::Move { lock: Some(lock), .. } => Some(world.opened(lock)),
        _ => None,
    }
}
