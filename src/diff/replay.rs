//! A proof, for any kind of world, that the plays of one game can be replayed in the other.
//!
//! A step is *matched* if the other game has one that does the same and can be taken whenever it can, at the same
//! cost, or at a lower one where having more left never hurts. Any other is an *edit*. One that little depends on can
//! be left out of the plays to all else, so it puts only a few targets under suspicion.

use encodings::{Budget, Unknown};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::joint::{Side, Way};
use super::pocket::Pockets;
use super::prover::{Pairing, Prover};
use crate::play::Reads;
use crate::world::{Effect, ExprId, ItemId, ItemKind, Leaf, ResourceId, Step, StepId, StepKind};

/// A step that the other game has no match for, or such a goal.
pub(super) struct Edit {
    /// `None` for the goal.
    pub step: Option<StepId>,
    pub pairing: Pairing,
    /// Any other target that can be had can be had without it.
    pub touches: FixedBitSet,
}

pub(super) struct Replay {
    pub edits: Vec<Edit>,
    /// If not, the edits are not all that differs.
    pub starts_alike: bool,
    /// Whether a player of the other game with more left to spend can do all that one with less can.
    pub may_save: bool,
}

impl Replay {
    pub fn may_differ(&self, target: usize) -> bool {
        !self.starts_alike || self.edits.iter().any(|edit| edit.touches[target])
    }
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
    let (world, may_save) = (from.world(), may_save(to));
    let asked = |side: &Side, step: &Step| [step.guard, step.always, step.needs].map(|expr| side.exprs[expr]);
    let steps = StepId::all(world.steps.len()).zip(&world.steps).map(|(id, step)| {
        // A player gets to a node that the other game lacks only by an unmatched move.
        let nodes: Vec<usize> =
            step.at.iter().filter_map(|&node| to.nodes.own[from.nodes.joint[node]]).collect();
        let is_at_hand = |offer: &&&Step| {
            nodes.iter().all(|node| offer.at.binary_search_by_key(node, |it| it.index()).is_ok())
        };
        let offers = offers.get(&deed(way, from, step)).into_iter().flatten().filter(is_at_hand);
        let offers = offers.map(|offer| asked(to, offer)).collect();
        let is_lock = matches!(step.kind, StepKind::Move { lock: Some(_), .. });
        (Some(id), Pairing { asked: asked(from, step), offers, is_lock })
    });
    let [asked, offer] = [from, to].map(|side| [ExprId::TRUE, ExprId::TRUE, side.exprs[side.world().goal]]);
    let goal = (None, Pairing { asked, offers: vec![offer], is_lock: false });

    let (mut edits, mut pockets) = (Vec::new(), None);
    Prover::within(
        &joint.exprs,
        |leaf| joint.ranges[&leaf],
        may_save,
        budget,
        |prover| {
            for (step, pairing) in steps.chain([goal]) {
                if prover.matches(&pairing)? {
                    continue;
                }
                budget.check()?;
                let mut touches = joint.no_targets();
                let pockets =
                    pockets.get_or_insert_with(|| Pockets::new(&from.game.board, self::may_save(from)));
                match step.map(|step| pockets.touched_by(step)) {
                    None => touches.insert(joint.goal()),
                    Some(None) => touches.insert_range(..),
                    Some(Some(spots)) => touches.extend(spots.into_iter().map(|spot| from.spots.joint[spot])),
                }
                edits.push(Edit { step, pairing, touches });
            }
            Ok(Replay { edits, starts_alike: starts_alike(way), may_save })
        },
    )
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
    levels.chain(counts).all(|leaf| amounts.lean(leaf).is_none() && !conditions.harms(leaf))
}
