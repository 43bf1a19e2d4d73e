//! What is known of a world's doors before anything is placed.

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::premises::premises;
use crate::play::board::Board;
use crate::play::circuit::{Circuit, Closure, Gate, GateKind, Undecided};
use crate::play::map::EdgeKind;
use crate::play::referee::{Cost, add_costs};
use crate::play::shrink::leave_one_out;
use crate::world::{Content, ExprId, ItemId, Purse, SpotId};

/// The most sets of open doors to tabulate for one ring.
const TABLE_LIMIT: usize = 2048;

/// Doors that compete for the same keys. Paying for one ring's door takes nothing from another ring.
#[derive(Debug, Default)]
pub(crate) struct Ring {
    pub payments: Vec<usize>,
    /// The sets of payments that could be made, were every item and every other door the player's, fewest first.
    pub rows: Vec<Row>,
    /// By the payments made.
    pub row_of: FxHashMap<u64, usize>,
    /// The spots that lie behind its doors, in order.
    pub behind: Vec<SpotId>,
    /// Whether `rows` has them all.
    pub is_tabulated: bool,
}

/// A state of a ring. Its sets of payments have a bit for each position in the ring's list.
#[derive(Debug)]
pub(crate) struct Row {
    pub made: u64,
    /// The payments of the doors that are open, and those on offer next.
    pub open: u64,
    pub offers: u64,
    pub spent: Cost,
    /// Those of the ring's spots `behind` that are within reach, and the rows after one more payment.
    pub spots: FixedBitSet,
    pub next: Vec<usize>,
}

/// A door with nothing behind it but a few spots. Two with equal `shape` and equal contents are twins.
#[derive(Debug)]
pub(crate) struct Pocket {
    pub shape: usize,
    pub spots: Vec<SpotId>,
}

#[derive(Debug)]
pub(crate) struct Rings {
    pub rings: Vec<Ring>,
    /// By item: the ring that spends it.
    pub of_key: Vec<Option<usize>>,
    /// By door.
    pub pockets: Vec<Option<Pocket>>,
    /// By payment.
    premises: Vec<OnceLock<Vec<Gate>>>,
}

impl Rings {
    pub fn new(board: &Board) -> Self {
        let (world, circuit) = (&board.world, &board.circuit);
        let mut sets = petgraph::unionfind::UnionFind::<usize>::new(circuit.doors.len() + world.items.len());
        for payment in &circuit.payments {
            for (key, _) in keys(&payment.cost) {
                sets.union(payment.door, circuit.doors.len() + key.index());
            }
        }
        let (mut rings, mut positions) = (Vec::<Ring>::new(), FxHashMap::default());
        for (index, payment) in circuit.payments.iter().enumerate() {
            let ring = *positions.entry(sets.find(payment.door)).or_insert(rings.len());
            rings.resize_with(rings.len().max(ring + 1), Ring::default);
            rings[ring].payments.push(index);
        }
        tabulate(board, &mut rings);
        let of_key =
            (0..world.items.len()).map(|key| positions.get(&sets.find(circuit.doors.len() + key)).copied());
        let premises = vec![OnceLock::new(); circuit.payments.len()];
        Self { rings, of_key: of_key.collect(), pockets: pockets(board), premises }
    }

    /// Gates that are on whenever the payment is on offer, in a game played from the start.
    pub fn premises(&self, circuit: &Circuit, payment: usize) -> &[Gate] {
        self.premises[payment].get_or_init(|| premises(circuit, circuit.payments[payment].offer))
    }
}

fn tabulate(board: &Board, rings: &mut [Ring]) {
    let (world, circuit) = (&board.world, &board.circuit);
    let mut closure = Closure::new(board, &world.blank_placement(), Undecided::Helps);
    ItemId::all(world.items.len()).for_each(|item| closure.gain(item, world.items[item].most));
    let mut is_paid_for = vec![false; circuit.established.len()];
    circuit.payments.iter().for_each(|payment| is_paid_for[circuit.doors[payment.door].fact] = true);
    // A game in progress may have any other spot or lock behind it.
    for (fact, &gate) in circuit.established.iter().enumerate() {
        if circuit.kinds[gate] == GateKind::Established(fact) && !is_paid_for[fact] {
            closure.switch_on(gate);
        }
    }
    let (nothing, all) = (vec![Content::Empty; world.spots.len()], Vec::from_iter(0..rings.len()));
    closure.run(&nothing);
    leave_one_out(
        &mut (closure, rings),
        &all,
        &|(closure, rings), opened| {
            let (mark, payments) = (closure.mark(), opened.iter().flat_map(|&ring| &rings[ring].payments));
            payments.for_each(|&payment| closure.switch_on(circuit.door_of(payment)));
            closure.run(&nothing);
            mark
        },
        &|(closure, _), _, mark| closure.undo(mark),
        &mut |(closure, rings), shut| {
            if let &[ring] = shut
                && rings[ring].payments.len() <= 64
            {
                rings[ring].tabulate(closure, &nothing);
            }
            true
        },
    );
}

pub(crate) fn keys(cost: &[(Purse, i64)]) -> impl Iterator<Item = (ItemId, i64)> {
    cost.iter().filter_map(|&(purse, amount)| Some((purse.key()?, amount)))
}

impl Ring {
    /// The ring's payments that pass the test.
    #[inline]
    pub fn set(&self, has: impl Fn(usize) -> bool) -> u64 {
        self.payments.iter().rev().fold(0, |set, &payment| set << 1 | u64::from(has(payment)))
    }

    #[inline]
    pub fn members(&self, set: u64) -> impl Iterator<Item = usize> {
        let rest = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
        rest.take_while(|&rest| rest != 0).map(|rest| self.payments[rest.trailing_zeros() as usize])
    }

    /// Whether the player may have the spot within reach in that row.
    pub fn may_reach(&self, row: &Row, spot: SpotId) -> bool {
        self.behind.binary_search(&spot).ok().is_none_or(|position| row.spots[position])
    }

    /// `closure` has every item, and every other ring's doors open.
    fn tabulate(&mut self, closure: &mut Closure, nothing: &[Content]) {
        let (circuit, shut) = (&closure.board.circuit, closure.mark());
        self.payments.iter().for_each(|&payment| closure.switch_on(circuit.door_of(payment)));
        closure.run(nothing);
        self.behind =
            closure.since(shut).iter().flat_map(|&gate| circuit.spots_behind(gate)).copied().collect();
        self.behind.sort_unstable();
        closure.undo(shut);
        let mut queue = vec![0];
        self.row_of.insert(0, 0);
        while let Some(&made) = queue.get(self.rows.len()).filter(|_| self.rows.len() < TABLE_LIMIT) {
            let mark = closure.mark();
            self.members(made).for_each(|payment| closure.switch_on(circuit.door_of(payment)));
            closure.run(nothing);
            let open = self.set(|payment| closure.is_on(circuit.door_of(payment)));
            let offers = self.set(|payment| closure.is_on(circuit.payments[payment].offer)) & !open;
            let spent = self
                .members(made)
                .fold(Cost::new(), |all, payment| add_costs(&all, &circuit.payments[payment].cost));
            let after = (0..u64::BITS).filter(|bit| offers >> bit & 1 == 1).map(|bit| made | 1 << bit);
            let next = after.map(|after| {
                *self.row_of.entry(after).or_insert_with(|| {
                    queue.push(after);
                    queue.len() - 1
                })
            });
            let next = next.collect();
            let mut spots = FixedBitSet::with_capacity(self.behind.len());
            spots.extend((0..self.behind.len()).filter(|&position| closure.reaches(self.behind[position])));
            self.rows.push(Row { made, open, offers, spent, spots, next });
            closure.undo(mark);
        }
        self.is_tabulated = queue.len() == self.rows.len();
    }
}

/// The spots behind a door with what each needs, and what passing the door needs each time.
type Room = (Vec<(ExprId, SpotId)>, [ExprId; 2]);

fn pockets(board: &Board) -> Vec<Option<Pocket>> {
    let (world, map, circuit) = (&board.world, &board.map, &board.circuit);
    let mut offered_at = vec![Vec::new(); world.nodes.len()];
    for edge in map.edges.iter().filter(|edge| edge.kind != EdgeKind::Repeat) {
        offered_at[map.node(edge.from)].push(edge);
    }
    let is_read = |fact| board.hazards.read.contains(fact);
    let room = |fact: usize| -> Option<Room> {
        let opening = map.establishing.get(fact).iter().map(|&id| &map.edges[id]);
        let inward = opening.clone().find(|edge| {
            let entrances = map.entrances.get(edge.to.index());
            matches!(entrances, [only] if map.edges[*only].step == edge.step) && Some(edge.to) != map.start
        })?;
        let (step, node) = (&world.steps[inward.step], map.node(inward.to));
        let leads_back = |to| to == inward.from || Some(to) == map.start;
        let is_dead_end = map.roles.modes == 1
            && !board.hazards.is_read(world, node)
            && !world.views.iter().any(|view| view.at.contains(&node))
            && map.exits.get(inward.to.index()).iter().all(|&id| leads_back(map.edges[id].to));
        let inside =
            offered_at[node].iter().filter(|edge| edge.kind != inward.kind).map(|edge| match edge.kind {
                EdgeKind::Collect(spot) if !is_read(spot.index()) && !map.exprs.spends(edge.needs) => {
                    (map.establishing.get(spot.index()).len() == 1).then_some((edge.needs, spot))
                }
                _ => None,
            });
        Some((inside.collect::<Option<_>>().filter(|_| is_dead_end)?, [step.guard, step.always]))
    };
    let mut shapes = FxHashMap::default();
    let pockets = circuit.doors.iter().enumerate().map(|(index, door)| {
        let (mut spots, passing) = match door.fact {
            _ if is_read(door.fact) => None,
            fact if fact < world.spots.len() => {
                Some((vec![(ExprId::TRUE, SpotId::new(fact))], [ExprId::TRUE; 2]))
            }
            fact => room(fact),
        }?;
        spots.sort_unstable();
        // A door with several prices has offers that may yet come on for one twin and not the other.
        let first = circuit.payments.partition_point(|payment| payment.door < index);
        let mut payments = circuit.payments[first..].iter().take_while(|payment| payment.door == index);
        let cost = payments.next().filter(|_| payments.next().is_none())?.cost.clone();
        let next = shapes.len();
        let shape = *shapes
            .entry((spots.iter().map(|spot| spot.0).collect::<Vec<_>>(), passing, cost))
            .or_insert(next);
        Some(Pocket { shape, spots: spots.into_iter().map(|spot| spot.1).collect() })
    });
    pockets.collect()
}
