//! What one play must achieve, and what no play may run into.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::circuit::Closure;
use super::referee::Play;
use crate::world::{ItemId, NodeId, SpotId, World};

/// Something to get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The logic's goal.
    Goal,
    /// Collecting a location or an event.
    Spot(SpotId),
    /// Standing in a node.
    Node(NodeId),
    /// Having a `view` of a location at hand.
    View(SpotId),
}

/// One `require no gamble`.
#[derive(Clone, Copy)]
pub(crate) struct Gamble<'a> {
    pub havens: &'a FixedBitSet,
    pub except: &'a FixedBitSet,
}

/// All of it holds in the play's last state.
#[derive(Clone, Default)]
pub(crate) struct Quest<'a> {
    pub goal: bool,
    /// The spots to have collected.
    pub wanted: Vec<SpotId>,
    /// The nodes, one of which to stand in.
    pub stand: Option<Vec<NodeId>>,
    pub view: Option<SpotId>,
    pub gambles: Vec<Gamble<'a>>,
}

impl Quest<'_> {
    pub fn of(world: &World, target: Target) -> Self {
        let nothing = Self::default();
        match target {
            Target::Goal => Self { goal: true, ..nothing },
            Target::Spot(spot) => Self { wanted: vec![spot], ..nothing },
            // The start counts as visited wherever the player is now.
            Target::Node(node) if node == world.start => nothing,
            Target::Node(node) => Self { stand: Some(vec![node]), ..nothing },
            Target::View(spot) => Self { view: Some(spot), ..nothing },
        }
    }

    /// One that no play achieves, so that a search for it tries everything.
    pub fn endless() -> Self {
        Self { stand: Some(Vec::new()), ..Self::default() }
    }

    pub fn is_met(&self, closure: &Closure) -> bool {
        (!self.goal || closure.is_on(closure.board.circuit.goal))
            && self.stand.as_ref().is_none_or(|nodes| nodes.iter().any(|&node| closure.reaches_node(node)))
            && self.view.is_none_or(|spot| closure.sees(spot))
            && self.wanted.iter().all(|&spot| closure.reaches(spot))
    }
}

/// The states that must stay winnable. Each entry keeps the index of the constraint that asks for it.
#[derive(Clone, Default)]
pub(crate) struct Guarantees<'a> {
    /// Those in these nodes.
    pub at: Vec<(usize, &'a FixedBitSet)>,
    /// Those just after picking up these items, or spending these consumables, if the one before was.
    pub picking_up: Vec<(usize, &'a FixedBitSet)>,
    pub spending: Vec<(usize, ItemId)>,
}

impl Guarantees<'_> {
    /// Whether spending each of the keys must be safe.
    pub fn cover(&self, keys: &[ItemId]) -> bool {
        let careful: FxHashSet<ItemId> = self.spending.iter().map(|&(_, key)| key).collect();
        keys.iter().all(|key| careful.contains(key))
    }

    pub fn is_empty(&self) -> bool {
        self.at.is_empty() && self.picking_up.is_empty() && self.spending.is_empty()
    }
}

/// A play that breaks a guarantee: the goal cannot be reached after it.
pub(crate) struct Trap {
    pub constraint: usize,
    pub play: Play,
    /// The spots collected in that play or within reach after it.
    pub reached: FixedBitSet,
    pub grounds: Option<Grounds>,
}

/// What a trap rests on. No placement is valid that has the same contents in these spots, the same randoms, and the
/// same joins at these nodes.
pub(crate) struct Grounds {
    pub spots: FixedBitSet,
    /// `None` for all that can be reached.
    pub nodes: Option<FixedBitSet>,
}

/// What can be collected and what can be seen, each in some play.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Survey {
    pub collected: FixedBitSet,
    pub seen: FixedBitSet,
}

impl Survey {
    pub fn nothing(world: &World) -> Self {
        Self { collected: world.no_spots(), seen: world.no_spots() }
    }

    pub fn of(closure: &Closure) -> Self {
        let (world, circuit) = (&closure.board.world, &closure.board.circuit);
        let mut seen = world.no_spots();
        let views = world.views.iter().zip(&circuit.views);
        seen.extend(views.filter(|&(_, &gate)| closure.is_on(gate)).map(|(view, _)| view.spot.index()));
        Self { collected: closure.reached(), seen }
    }

    pub fn add(&mut self, other: &Self) {
        self.collected.union_with(&other.collected);
        self.seen.union_with(&other.seen);
    }

    pub fn keep(&mut self, other: &Self) {
        self.collected.intersect_with(&other.collected);
        self.seen.intersect_with(&other.seen);
    }

    pub fn has(&self, target: Target) -> bool {
        match target {
            Target::Spot(spot) => self.collected.contains(spot.index()),
            Target::View(spot) => self.seen.contains(spot.index()),
            Target::Goal | Target::Node(_) => false,
        }
    }

    pub fn insert(&mut self, target: Target, present: bool) {
        match target {
            Target::Spot(spot) => self.collected.set(spot.index(), present),
            Target::View(spot) => self.seen.set(spot.index(), present),
            Target::Goal | Target::Node(_) => {}
        }
    }

    /// What this has and `other` lacks.
    pub fn beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Target> + 'a {
        let spots = self.collected.difference(&other.collected).map(SpotId::new).map(Target::Spot);
        spots.chain(self.seen.difference(&other.seen).map(SpotId::new).map(Target::View))
    }
}
