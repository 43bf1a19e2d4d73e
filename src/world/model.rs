//! The tables of a [`World`].

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::expr::{Exprs, Purse};
use crate::ids::{EntryId, ExprId, ItemId, LockId, NodeId, ResourceId, SpotId, StepId, VariableId};
use crate::logic::{Domain, Head, Range};
use crate::syntax::{Sources, Span};

/// A logic under one choice of settings: flat, indexed and immutable. Whatever the settings leave out, or
/// `remove` took away, is not in it.
#[derive(Debug)]
pub struct World {
    pub(crate) exprs: Exprs,
    /// The rules that expressions came from, for explanations.
    pub(crate) rule_uses: Vec<RuleUse>,
    pub(crate) items: Vec<Item>,
    pub(crate) spots: Vec<Spot>,
    /// Never empty: a logic with no nodes has one, with an empty path.
    pub(crate) nodes: Vec<Node>,
    pub(crate) steps: Vec<Step>,
    pub(crate) views: Vec<View>,
    pub(crate) locks: Vec<Lock>,
    pub(crate) entries: Vec<Vec<Effect>>,
    pub(crate) resources: Vec<Resource>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) randoms: Vec<Random>,
    pub(crate) shuffles: Vec<Shuffle>,
    pub(crate) tallies: Vec<Tally>,
    pub(crate) constraints: Vec<Constraint>,
    pub(crate) filler: Option<ItemId>,
    pub(crate) start: NodeId,
    /// Has no `spend`.
    pub(crate) goal: ExprId,
    pub(crate) goal_span: Span,
    pub(crate) sources: Sources,
}

/// A rule, with its arguments filled in, and the expression that it became.
#[derive(Clone, Debug)]
pub(crate) struct RuleUse {
    pub expr: ExprId,
    pub name: Arc<str>,
    pub span: Span,
}

/// Which statement declared an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    /// `item`.
    Item,
    /// `consumable`.
    Consumable,
    /// `filler`.
    Filler,
    /// `event`.
    Event,
}

/// Something that the player can gain.
#[derive(Debug)]
pub struct Item {
    /// Its names.
    pub head: Head,
    /// Which statement declared it.
    pub kind: ItemKind,
    /// The copies that are not fixed. Fillers and events have none.
    pub pool: u32,
    /// The copies of `start with`.
    pub starting: u32,
    /// The most that the logic can give: copies, starting copies and all that `gives` adds.
    pub most: i64,
    /// What one copy counts as, transitively, itself included. Each item is listed once.
    pub(crate) counts_as: Vec<(ItemId, i64)>,
    /// Empty for an event, whose effects are its step's.
    pub(crate) effects: Vec<Effect>,
}

/// A location or an event.
#[derive(Debug)]
pub struct Spot {
    /// Its names.
    pub head: Head,
    /// Whether it is an event.
    pub is_event: bool,
    /// An event's own item, or what `place` put here. The spot is open when there is none.
    pub fixed: Option<ItemId>,
    /// The step that collects it.
    pub step: StepId,
}

/// Somewhere that the player can stand.
#[derive(Debug)]
pub struct Node {
    /// Its names.
    pub head: Head,
    /// The `on enter` of the node and of the regions that it inherits from, outermost first. A move runs
    /// those that its target has and the node it left has not.
    pub(crate) entries: Vec<EntryId>,
}

/// What a step does besides its effects.
#[derive(Clone, Debug)]
pub enum StepKind {
    /// Collects a location or an event.
    Collect(SpotId),
    /// An `action`, with its names.
    Action(Box<Head>),
    /// One direction of a link, lock or shuffled row, or a warp.
    Move {
        /// Where it ends.
        to: NodeId,
        /// The lock that its first passage opens.
        lock: Option<LockId>,
    },
}

/// Something that the player can do.
#[derive(Debug)]
pub struct Step {
    /// What it does.
    pub kind: StepKind,
    /// The statement that it comes from.
    pub span: Span,
    /// The nodes where it is at hand, sorted.
    pub(crate) at: Arc<[NodeId]>,
    /// The `needs` of the regions and nodes around it and around its target. Has no `spend`.
    pub(crate) guard: ExprId,
    /// A lock's is asked for only while it is closed. A shuffle has a move for every pair of ends that it
    /// could join, and [`Leaf::Joined`](super::Leaf::Joined) is an operand of that move's `guard`.
    pub(crate) needs: ExprId,
    /// Asked for on every passage through a lock; true for other steps.
    pub(crate) always: ExprId,
    /// A lock's run only when it is opened.
    pub(crate) effects: Vec<Effect>,
}

#[derive(Debug)]
pub(crate) struct View {
    pub spot: SpotId,
    pub at: Arc<[NodeId]>,
    /// Its own `needs` and those around it. Has no `spend`.
    pub needs: ExprId,
}

/// A lock, shared by the moves in both of its directions.
#[derive(Debug)]
pub struct Lock {
    /// Its names, if it has any.
    pub head: Option<Head>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Effect {
    Set(VariableId, ExprId),
    /// By an amount that is never negative, or else to the capacity.
    Refill(ResourceId, Option<ExprId>),
}

/// A level between a floor and a capacity.
#[derive(Debug)]
pub(crate) struct Resource {
    pub head: Head,
    /// Covers the floor, the capacity and the initial level.
    pub range: Range,
    /// Neither this nor `capacity` reads a level.
    pub floor: ExprId,
    pub capacity: ExprId,
    /// Reads no level. It is `capacity` when the source gives none.
    pub initial: ExprId,
}

/// A `state` variable.
#[derive(Debug)]
pub(crate) struct Variable {
    pub head: Head,
    pub domain: Domain,
    /// Reads only randoms and counts, and is always in the domain.
    pub initial: ExprId,
}

/// A `random`.
#[derive(Debug)]
pub struct Random {
    /// Its names.
    pub head: Head,
    /// Its values.
    pub domain: Domain,
}

/// A shuffle that is switched on. One that is off leaves only plain moves.
#[derive(Debug)]
pub struct Shuffle {
    /// Its names.
    pub head: Head,
    /// The left ends, each one node, or several in tandem.
    pub left: Vec<Vec<NodeId>>,
    /// As many right ends.
    pub right: Vec<Vec<NodeId>>,
    /// Whether any end may pair with any other. Then `left` and `right` both list every end, `a` is joined
    /// to `b` exactly when `b` is joined to `a`, and no end is joined to itself.
    pub freely: bool,
}

/// The items and locations of one `placed`.
#[derive(Debug)]
pub(crate) struct Tally {
    pub items: FixedBitSet,
    pub spots: Vec<SpotId>,
}

/// Spots chosen by name, and by the items that they hold.
#[derive(Debug)]
pub(crate) struct Selection {
    pub spots: FixedBitSet,
    pub items: FixedBitSet,
}

/// A statement that a valid placement obeys. Each set has a bit for every entry of its table.
#[derive(Debug)]
pub(crate) struct Constraint {
    pub kind: ConstraintKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum ConstraintKind {
    /// `restrict ITEMS to PLACES`.
    ItemsTo {
        items: FixedBitSet,
        spots: FixedBitSet,
    },
    /// `restrict PLACES to ITEMS`.
    SpotsTo {
        spots: FixedBitSet,
        items: FixedBitSet,
    },
    Forbid {
        items: FixedBitSet,
        spots: FixedBitSet,
    },
    /// Reads only randoms, `Placed` and `Joined`.
    Require(ExprId),
    Reachable {
        chosen: Selection,
        except: Selection,
    },
    NoGamble {
        havens: FixedBitSet,
        except: FixedBitSet,
    },
    NoSoftlockAt {
        nodes: FixedBitSet,
    },
    NoSoftlockBy {
        items: FixedBitSet,
    },
    /// There is one for each consumable that no `allow softlock` names, with its declaration's span.
    SafeSpending(ItemId),
}

impl World {
    /// Items, consumables, fillers and the items of events, by [`ItemId`], in order of declaration.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// Locations and events, by [`SpotId`], in order of declaration.
    pub fn spots(&self) -> &[Spot] {
        &self.spots
    }

    /// Nodes, by [`NodeId`].
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Steps, by [`StepId`].
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Locks, by [`LockId`].
    pub fn locks(&self) -> &[Lock] {
        &self.locks
    }

    /// The names of a consumable or a resource.
    pub fn purse(&self, purse: Purse) -> &Head {
        match purse {
            Purse::Consumable(item) => &self.items[item].head,
            Purse::Resource(resource) => &self.resources[resource].head,
        }
    }

    /// Randoms, by [`RandomId`](super::RandomId).
    pub fn randoms(&self) -> &[Random] {
        &self.randoms
    }

    /// The shuffles that are switched on, by [`ShuffleId`](super::ShuffleId).
    pub fn shuffles(&self) -> &[Shuffle] {
        &self.shuffles
    }

    /// The locations that a placement fills.
    pub fn open_spots(&self) -> impl Iterator<Item = SpotId> + Clone {
        SpotId::all(self.spots.len()).filter(|&spot| self.spots[spot].fixed.is_none())
    }
}
