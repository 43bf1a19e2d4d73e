//! The map as a circuit of gates that only ever switch on.
//!
//! Its least fixed point covers everything that any play can reach: negations and costs are taken as kindly
//! as they can be, and the player may be everywhere at once. Where more is never worse and the player can
//! always get back, it is exactly what some play reaches. Small keys are then the one thing left to choose:
//! each spot or lock that can be paid for is a *door*, whose gate is switched on from outside.

mod areas;
mod build;
mod closure;
mod queue;
mod route;
mod trace;

pub(crate) use closure::{Closure, Mark, Undecided};
pub(crate) use route::Ending;
pub(crate) use trace::Trace;

use fixedbitset::FixedBitSet;

use self::areas::Areas;
use super::lists::Lists;
use super::map::{EdgeId, PlaceId};
use super::referee::Cost;
use crate::ids::ids;
use crate::world::{Content, ExprId, ItemId, Leaf, NodeId, ShuffleId, SpotId};

ids! {
    pub(crate) Gate;
}

impl Gate {
    pub const TRUE: Self = Self::new(0);
    pub const FALSE: Self = Self::new(1);
    /// While it is on, a door opens for free to a player who has gained what it costs.
    pub const GENEROUS: Self = Self::new(2);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum GateKind {
    All,
    Any,
    /// These three are on when any input is. This one stands for the whole area of which that is the head.
    Place(PlaceId),
    Visited(NodeId),
    /// A spot or a lock, by its fact.
    Established(usize),
    /// The rest have no inputs. This one is on once that many were gained.
    Gained(ItemId, i64),
    /// On once that weighted sum of counts reaches that much.
    Sum(usize, i64),
    /// On once the expression can have that truth.
    Test(ExprId, bool),
    Joined(ShuffleId, u32, u32),
    Switch,
}

#[derive(Debug)]
pub(crate) struct Door {
    pub fact: usize,
    pub gate: Gate,
}

/// One price at which a door can be opened. It may be nothing.
#[derive(Debug)]
pub(crate) struct Payment {
    pub door: usize,
    pub cost: Cost,
    /// On when the player could pay this, given the means.
    pub offer: Gate,
    /// The edges that make up the offer.
    pub edges: Vec<(EdgeId, Gate)>,
}

#[derive(Debug)]
pub(crate) struct Circuit {
    pub kinds: Vec<GateKind>,
    pub inputs: Lists<Gate>,
    outputs: Lists<Gate>,
    /// By gate: how many inputs switch it on.
    required: Vec<i32>,
    /// By gate: the spots that it lets the player collect.
    spots_behind: Lists<SpotId>,
    /// By the fact of a spot or a lock. Spots that nothing reads share a gate where they can.
    pub established: Vec<Gate>,
    pub places: Vec<Gate>,
    areas: Areas,
    /// By edge. It is false for a repeatable one that never gets the player anywhere new.
    edges: Vec<Gate>,
    pub goal: Gate,
    /// The ways to switch `goal` on, if it matters where the player stands.
    goal_places: Vec<(PlaceId, Gate)>,
    /// By view.
    pub views: Vec<Gate>,

    /// By item: what one copy adds to the counts that something reads.
    pub yields: Lists<(ItemId, i64)>,
    /// By item: its `Gained` gates, the sums that it is in with its weights there, and its `Test` gates.
    pub thresholds: Lists<(i64, Gate)>,
    pub weights: Lists<(usize, i64)>,
    pub tested: Lists<Gate>,
    /// By random: the `Test` gates that read it.
    readers: Lists<Gate>,
    /// By sum.
    pub sums: Vec<Vec<(ItemId, i64)>>,
    sum_thresholds: Lists<(i64, Gate)>,
    /// Each `Test` gate, with what it reads.
    pub tests: Vec<(Gate, Vec<Leaf>)>,
    /// The `Test` gates that read only counts, of which more is never worse.
    rising: FixedBitSet,
    /// By shuffle, at `left * ends + right`.
    pub joins: Vec<Vec<Gate>>,
    /// The items that the player starts with, as `yields` counts them.
    pub starting: Vec<i64>,

    pub doors: Vec<Door>,
    /// In the order of their doors.
    pub payments: Vec<Payment>,
    /// Whether no test or price had to be relaxed.
    pub faithful: bool,
}

impl Circuit {
    /// The gate of the door that a payment opens.
    #[inline]
    pub fn door_of(&self, payment: usize) -> Gate {
        self.doors[self.payments[payment].door].gate
    }

    #[inline]
    fn yields_anything(&self, content: Content) -> bool {
        content.item().is_some_and(|item| !self.yields.get(item.index()).is_empty())
    }

    /// The spots that the gate lets the player collect.
    pub fn spots_behind(&self, gate: Gate) -> &[SpotId] {
        self.spots_behind.get(gate.index())
    }

    /// What a `Test` gate reads.
    pub fn reads_of(&self, test: Gate) -> &[Leaf] {
        &self.tests[self.tests.partition_point(|&(gate, _)| gate < test)].1
    }
}
