//! Turns a closure into a play, in a world where the player can always get back.
//!
//! Tracing back from the wanted gates, through the inputs that came on first, leaves a few *stops*: spots to
//! collect, locks to open, nodes to visit. Taken in the order of the trail, each has what it needs. The edge
//! that first reached each place makes a tree, and the player walks that tree from stop to stop.

use super::{Closure, Gate, GateKind};
use crate::play::homeward::Homeward;
use crate::play::map::{Edge, EdgeId, PlaceId};
use crate::play::referee::{Play, Turn};
use crate::world::{Content, ExprId, ItemId, Leaf, Purse, SpotId};

const OFF: u32 = u32::MAX;

/// Where a play must end.
#[derive(Clone, Copy)]
pub(crate) enum Ending {
    Anywhere,
    Goal,
}

#[derive(Clone, Copy)]
enum Stop {
    Visit(PlaceId),
    Take(EdgeId),
    Pay(EdgeId, usize),
}

/// What a play needs of a closure.
pub(crate) struct Trace<'a> {
    closure: &'a Closure<'a>,
    /// The payments made, in order.
    paid: &'a [usize],
    /// By gate: its position on the trail.
    rank: Vec<u32>,
    needed: Vec<bool>,
    work: Vec<Gate>,
    /// The copies collected in order, chained by item: the spot, the amount and the next entry.
    finds: Vec<(SpotId, i64, u32)>,
    /// By item: its first find that is not yet a stop, and the amount that those before it add up to.
    unused: Vec<(u32, i64)>,
    /// With its gate's rank, doubled. A spot that shares the gate of another stop comes just after that one.
    stops: Vec<(u32, Stop)>,
    /// The spots among the stops.
    spots: Vec<SpotId>,
    collected: Vec<bool>,
    /// By place that is needed: the edge that first reached it.
    tree: Vec<Option<EdgeId>>,
}

impl<'a> Trace<'a> {
    /// `have` is what was gained without being collected.
    pub fn new(
        closure: &'a Closure<'a>,
        contents: &[Content],
        have: &[(ItemId, u32)],
        paid: &'a [usize],
    ) -> Self {
        let (board, circuit) = (closure.board, &closure.board.circuit);
        let mut rank = vec![OFF; circuit.kinds.len()];
        let mut unused: Vec<(u32, i64)> = circuit.starting.iter().map(|&held| (OFF, held)).collect();
        for &(item, copies) in have {
            for &(counted, each) in circuit.yields.get(item.index()) {
                unused[counted].1 = unused[counted].1.saturating_add(each.saturating_mul(copies.into()));
            }
        }
        let mut finds = Vec::with_capacity(contents.len());
        for (position, &gate) in closure.trail().iter().enumerate().rev() {
            rank[gate] = position as u32;
            for &spot in circuit.spots_behind.get(gate.index()) {
                let Content::Item(item) = contents[spot] else { continue };
                for &(counted, each) in circuit.yields.get(item.index()) {
                    finds.push((spot, each, std::mem::replace(&mut unused[counted].0, finds.len() as u32)));
                }
            }
        }
        Self {
            closure,
            paid,
            needed: vec![false; rank.len()],
            rank,
            work: Vec::new(),
            finds,
            unused,
            stops: Vec::new(),
            spots: Vec::new(),
            collected: vec![false; contents.len()],
            tree: vec![None; board.map.places],
        }
    }

    /// Adds the stops that switch on this gate, which is on.
    pub fn need(&mut self, gate: Gate) {
        self.push(gate);
        self.finish();
    }

    /// The spots among the stops, in the order of play.
    pub fn spots_in_order(mut self) -> Vec<SpotId> {
        self.spots.sort_by_key(|&spot| self.rank[self.closure.board.circuit.established[spot]]);
        self.spots
    }

    fn push(&mut self, gate: Gate) {
        if !std::mem::replace(&mut self.needed[gate], true) {
            self.work.push(gate);
        }
    }

    /// The one of `ways` whose gate came on first, if before `gate`. None did if it was on from the outset.
    fn first<T: Copy>(&mut self, gate: Gate, ways: impl Iterator<Item = (T, Gate)>) -> Option<T> {
        let (way, input) = ways.min_by_key(|&(_, input)| self.rank[input])?;
        (self.rank[input] <= self.rank[gate]).then(|| {
            self.push(input);
            way
        })
    }

    fn finish(&mut self) {
        let board = self.closure.board;
        let (map, circuit) = (&board.map, &board.circuit);
        while let Some(gate) = self.work.pop() {
            let inputs = circuit.inputs.get(gate.index());
            match circuit.kinds[gate] {
                GateKind::All => inputs.iter().for_each(|&input| self.push(input)),
                GateKind::Any => _ = self.first(gate, inputs.iter().map(|&input| ((), input))),
                GateKind::Place(place) => {
                    let entrances =
                        map.entrances.get(place.index()).iter().map(|&id| (id, circuit.edges[id]));
                    self.tree[place] = self.first(gate, entrances);
                }
                GateKind::Visited(node) => {
                    let place =
                        self.first(gate, map.places_of(node).map(|place| (place, circuit.places[place])));
                    self.stops.extend(place.map(|place| (2 * self.rank[gate], Stop::Visit(place))));
                }
                GateKind::Established(fact) => self.establish(fact),
                GateKind::Gained(item, least) => self.gather(item, least, gate),
                GateKind::Sum(sum, _) => {
                    circuit.sums[sum].iter().for_each(|&(item, _)| self.gather(item, i64::MAX, gate))
                }
                GateKind::Test(..) => {
                    for &leaf in circuit.reads_of(gate) {
                        if let Leaf::Count(item) = leaf {
                            self.gather(item, i64::MAX, gate);
                        }
                    }
                }
                GateKind::Joined(..) | GateKind::Switch => {}
            }
        }
    }

    /// Collects the earliest copies of the item, until there are `least` or the next came after `gate`.
    fn gather(&mut self, item: ItemId, least: i64, gate: Gate) {
        while let (find, held) = self.unused[item]
            && let Some(&(spot, amount, next)) = self.finds.get(find as usize)
            && held < least
            && self.rank[self.closure.board.circuit.established[spot]] < self.rank[gate]
        {
            self.unused[item] = (next, held.saturating_add(amount));
            self.establish(spot.index());
        }
    }

    fn establish(&mut self, fact: usize) {
        let board = self.closure.board;
        let (circuit, gate) = (&board.circuit, board.circuit.established[fact]);
        if let Some(collected) = self.collected.get_mut(fact) {
            if std::mem::replace(collected, true) {
                return;
            }
            self.spots.push(SpotId::new(fact));
        }
        let is_this = |&&payment: &&usize| circuit.doors[circuit.payments[payment].door].fact == fact;
        let stop = match self.paid.iter().position(|payment| is_this(&payment)) {
            Some(index) => {
                let payment = &circuit.payments[self.paid[index]];
                for &(purse, _) in &payment.cost {
                    let Purse::Consumable(key) = purse else { continue };
                    let costs =
                        self.paid[..=index].iter().flat_map(|&earlier| &circuit.payments[earlier].cost);
                    self.gather(key, costs.filter(|cost| cost.0 == purse).map(|cost| cost.1).sum(), gate);
                }
                self.first(gate, payment.edges.iter().copied()).map(|edge| Stop::Pay(edge, self.paid[index]))
            }
            None => {
                let edges = board.map.establishing.get(fact).iter().map(|&id| (id, circuit.edges[id]));
                self.first(gate, edges).map(Stop::Take)
            }
        };
        let is_shared = circuit.kinds[gate] != GateKind::Established(fact);
        self.stops.extend(stop.map(|stop| (2 * self.rank[gate] + u32::from(is_shared), stop)));
    }

    /// The play through all stops.
    pub fn play(mut self, homeward: &Homeward, ending: Ending) -> Play {
        let board = self.closure.board;
        let (map, circuit) = (&board.map, &board.circuit);
        let mut last = None;
        if let Ending::Goal = ending {
            self.need(circuit.goal);
            last = self.first(circuit.goal, circuit.goal_places.iter().copied());
            self.finish();
        }
        let mut stops = std::mem::take(&mut self.stops);
        stops.sort_by_key(|&(rank, _)| rank);
        let mut walker =
            Walker { trace: &self, homeward, path: Vec::new(), ahead: Vec::new(), play: Vec::new() };
        walker.play.reserve(8 * stops.len());
        for stop in stops.into_iter().map(|(_, stop)| stop).chain(last.map(Stop::Visit)) {
            let (edge, cost) = match stop {
                Stop::Visit(place) => {
                    walker.walk_to(place);
                    continue;
                }
                Stop::Take(edge) => (edge, Box::default()),
                Stop::Pay(edge, payment) => (edge, circuit.payments[payment].cost[..].into()),
            };
            let edge = &map.edges[edge];
            walker.walk_to(edge.from);
            walker.play.push(Turn { step: edge.step, cost });
            // Opening a lock takes the player through it, as its later passages do.
            let exits = if edge.to == edge.from { &[] } else { map.exits.get(edge.from.index()) };
            walker.path.extend(
                exits.iter().find(|&&id| (map.edges[id].step, map.edges[id].to) == (edge.step, edge.to)),
            );
        }
        walker.play
    }
}

struct Walker<'a> {
    trace: &'a Trace<'a>,
    homeward: &'a Homeward,
    /// The edges by which the player came from the start to where they stand.
    path: Vec<EdgeId>,
    ahead: Vec<EdgeId>,
    play: Play,
}

impl Walker<'_> {
    fn take(&mut self, edge: EdgeId) -> PlaceId {
        let edge = &self.trace.closure.board.map.edges[edge];
        self.play.push(Turn { step: edge.step, cost: Box::default() });
        edge.to
    }

    fn walk_to(&mut self, place: PlaceId) {
        let map = &self.trace.closure.board.map;
        self.ahead.clear();
        let mut at = place;
        while let Some(edge) = self.trace.tree[at] {
            self.ahead.push(edge);
            at = map.edges[edge].from;
        }
        self.ahead.reverse();
        let shared = self.path.iter().zip(&self.ahead).take_while(|(a, b)| a == b).count();
        while self.path.len() > shared {
            self.step_back(shared);
        }
        for index in self.path.len()..self.ahead.len() {
            self.take(self.ahead[index]);
        }
        std::mem::swap(&mut self.path, &mut self.ahead);
    }

    /// Undoes the last edge of the path, or goes all the way home if that is the only or the shorter way.
    fn step_back(&mut self, shared: usize) {
        let (map, homeward) = (&self.trace.closure.board.map, self.homeward);
        let Some(id) = self.path.pop() else { return };
        let edge = &map.edges[id];
        let mut at = edge.to;
        if !homeward.is_free(at) {
            homeward.back[&id].iter().for_each(|&back| at = self.take(back));
        } else if self.path.len() <= 2 * shared {
            let is_reverse = |back: &Edge| {
                back.to == edge.from && (back.needs == ExprId::TRUE || back.needs == edge.needs)
            };
            if let Some(&back) = map.exits.get(at.index()).iter().find(|&&back| is_reverse(&map.edges[back]))
            {
                at = self.take(back);
            }
        }
        if at != edge.from {
            while let Some(homeward) = homeward.free[at] {
                at = self.take(homeward);
            }
            self.path.clear();
        }
    }
}
