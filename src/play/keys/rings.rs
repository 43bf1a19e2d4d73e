//! What is known of a world's doors before anything is placed.

use rustc_hash::FxHashMap;

use crate::play::board::Board;
use crate::play::circuit::{Closure, GateKind, Undecided};
use crate::play::map::EdgeKind;
use crate::world::{Content, ExprId, ItemId, Purse, SpotId};

/// The most sets of open doors to tabulate for one ring.
const TABLE_LIMIT: usize = 2048;

/// Doors that compete for the same keys. Paying for one ring's door takes nothing from another ring.
#[derive(Debug, Default)]
pub(crate) struct Ring {
    pub payments: Vec<usize>,
    /// From the payments made to those that could be on offer next, were every item and every other door
    /// the player's. Both are sets of positions in `payments`.
    pub offers: FxHashMap<u64, u64>,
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
    /// By door.
    pub pockets: Vec<Option<Pocket>>,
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
        rings.iter_mut().filter(|ring| ring.payments.len() <= 64).for_each(|ring| ring.tabulate(board));
        Self { rings, pockets: pockets(board) }
    }
}

pub(crate) fn keys(cost: &[(Purse, i64)]) -> impl Iterator<Item = (ItemId, i64)> {
    cost.iter().filter_map(|&(purse, amount)| match purse {
        Purse::Consumable(key) => Some((key, amount)),
        Purse::Resource(_) => None,
    })
}

impl Ring {
    fn tabulate(&mut self, board: &Board) {
        let (world, circuit) = (&board.world, &board.circuit);
        let mut closure = Closure::new(board, &world.blank_placement(), Undecided::Helps);
        ItemId::all(world.items.len()).for_each(|item| closure.gain(item, world.items[item].most));
        let own = |fact| {
            self.payments.iter().any(|&payment| circuit.doors[circuit.payments[payment].door].fact == fact)
        };
        // A game in progress may have any other spot or lock behind it.
        for (fact, &gate) in circuit.established.iter().enumerate() {
            if circuit.kinds[gate] == GateKind::Established(fact) && !own(fact) {
                closure.switch_on(gate);
            }
        }
        self.add_row(&mut closure, &vec![Content::Empty; world.spots.len()], 0);
    }

    fn add_row(&mut self, closure: &mut Closure, nothing: &[Content], made: u64) {
        if self.offers.len() >= TABLE_LIMIT || self.offers.contains_key(&made) {
            return;
        }
        let circuit = &closure.board.circuit;
        closure.run(nothing);
        let gates = |payment: usize| {
            (circuit.payments[payment].offer, circuit.doors[circuit.payments[payment].door].gate)
        };
        let offered: Vec<_> = (self.payments.iter().map(|&payment| gates(payment)).enumerate())
            .filter(|&(_, (offer, door))| closure.is_on(offer) && !closure.is_on(door))
            .collect();
        self.offers.insert(made, offered.iter().fold(0, |set, (position, _)| set | 1 << position));
        for (position, (_, door)) in offered {
            let mark = closure.mark();
            closure.switch_on(door);
            self.add_row(closure, nothing, made | 1 << position);
            closure.undo(mark);
        }
    }
}

fn pockets(board: &Board) -> Vec<Option<Pocket>> {
    let (world, map, circuit) = (&board.world, &board.map, &board.circuit);
    let mut offered_at = vec![Vec::new(); world.nodes.len()];
    for edge in map.edges.iter().filter(|edge| edge.kind != EdgeKind::Repeat) {
        offered_at[map.node(edge.from)].push(edge);
    }
    let is_read = |fact| board.hazards.read.contains(fact);
    // The spots of a dead-end room, with what each needs, and what passing its door needs each time.
    let room = |fact: usize| -> Option<(Vec<(ExprId, SpotId)>, [ExprId; 2])> {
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
        let mut payments = circuit.payments.iter().filter(|payment| payment.door == index);
        let cost = payments.next().filter(|_| payments.next().is_none())?.cost.clone();
        let next = shapes.len();
        let shape = *shapes
            .entry((spots.iter().map(|spot| spot.0).collect::<Vec<_>>(), passing, cost))
            .or_insert(next);
        Some(Pocket { shape, spots: spots.into_iter().map(|spot| spot.1).collect() })
    });
    pockets.collect()
}
