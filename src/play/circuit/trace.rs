//! What a play needs of a closure.
//!
//! Tracing back from the wanted gates, through the inputs that came on first, leaves a few *stops*: spots to
//! collect, locks to open, nodes to visit. Each waits only for what came on before it, so they can be made in some
//! order. The edge that first reached each place makes a tree, and what a stop waits for opens its branch.

use rustc_hash::FxHashMap;

use super::{Circuit, Closure, Gate, GateKind};
use crate::ids::ids;
use crate::play::lists::Stacks;
use crate::play::map::{EdgeId, PlaceId};
use crate::play::referee::Cost;
use crate::world::{Content, ItemId, Leaf, SpotId};

const OFF: u32 = u32::MAX;

ids! {
    pub(super) TaskId;
}

#[derive(Clone, Copy)]
pub(super) enum Stop {
    Visit(PlaceId),
    /// With the payment, at a door.
    Take(EdgeId, Option<u32>),
}

#[derive(Clone, Copy)]
enum Aim {
    Gate(Gate),
    /// A spot to collect or a lock to open.
    Fact(u32),
}

pub(super) struct Task {
    aim: Aim,
    /// How many tasks must be done before it.
    pub waits: u32,
    /// What is then left to do, if anything.
    pub stop: Option<Stop>,
}

pub(crate) struct Trace<'a> {
    pub(super) closure: &'a Closure<'a>,
    circuit: &'a Circuit,
    /// The payments made, in order.
    paid: &'a [usize],
    /// By the fact of each door that was paid for: the payment, and the keys spent up to and with it.
    receipts: FxHashMap<usize, (usize, Cost)>,
    /// By gate: its position on the trail.
    rank: Vec<u32>,
    /// By item: what is held from the outset, and the spots that add to that, earliest on top, with the amounts.
    held: Vec<i64>,
    finds: Stacks<(SpotId, i64)>,
    /// By gate, and then by fact. Zero stands for none: the first task is to switch on [`Gate::TRUE`].
    task_of: Vec<u32>,
    pub(super) tasks: Vec<Task>,
    /// The tasks before this one know what they wait for.
    traced: usize,
    /// By task: those that wait for it.
    pub(super) waiting: Stacks<TaskId>,
    /// By place that is needed: the edge that first reached it.
    pub(super) tree: Vec<Option<EdgeId>>,
}

impl<'a> Trace<'a> {
    /// `have` is what was gained without being collected.
    pub fn new(
        closure: &'a Closure<'a>,
        contents: &[Content],
        have: &[(ItemId, u32)],
        paid: &'a [usize],
    ) -> Self {
        let circuit = &closure.board.circuit;
        let mut rank = vec![OFF; circuit.kinds.len()];
        (0..).zip(closure.trail()).for_each(|(position, &gate)| rank[gate] = position);
        let mut held = circuit.starting.clone();
        for &(item, copies) in have {
            for &(counted, each) in circuit.yields.get(item.index()) {
                held[counted] = held[counted].saturating_add(each.saturating_mul(copies.into()));
            }
        }
        let mut finds = Stacks::new(held.len(), 2 * closure.finds().len());
        for &spot in closure.finds().iter().rev() {
            let Content::Item(item) = contents[spot] else { continue };
            for &(counted, each) in circuit.yields.get(item.index()) {
                finds.push(counted.index(), (spot, each));
            }
        }
        let mut spent = FxHashMap::default();
        let receipts = paid.iter().map(|&index| {
            let payment = &circuit.payments[index];
            let totals = payment.cost.iter().map(|&(purse, amount)| {
                (purse, *spent.entry(purse).and_modify(|total| *total += amount).or_insert(amount))
            });
            (circuit.doors[payment.door].fact, (index, totals.collect()))
        });
        let room = closure.trail().len() + closure.finds().len() + paid.len();
        let mut tasks = Vec::with_capacity(room);
        tasks.push(Task { aim: Aim::Gate(Gate::TRUE), waits: 0, stop: None });
        let aims = rank.len() + circuit.established.len();
        Self {
            closure,
            circuit,
            paid,
            receipts: receipts.collect(),
            rank,
            held,
            finds,
            task_of: vec![0; aims],
            tasks,
            traced: 1,
            waiting: Stacks::new(aims, room),
            tree: circuit.areas.inward.clone(),
        }
    }

    /// Adds the stops that switch on this gate, which is on.
    pub fn need(&mut self, gate: Gate) {
        self.task(Aim::Gate(gate));
        while self.traced < self.tasks.len() {
            let task = TaskId::new(self.traced);
            self.traced += 1;
            self.tasks[task].stop = match self.tasks[task].aim {
                Aim::Gate(gate) => self.switch_on(task, gate),
                Aim::Fact(fact) => self.establish(task, fact as usize),
            };
        }
    }

    /// Adds the stops that make every payment, in order.
    pub fn need_payments(&mut self) {
        let (circuit, mut previous) = (self.circuit, None);
        for &payment in self.paid {
            let door = &circuit.doors[circuit.payments[payment].door];
            let task = self.task(Aim::Fact(door.fact as u32));
            previous.replace(door.gate).into_iter().for_each(|gate| self.wait(task, Aim::Gate(gate)));
            self.need(door.gate);
        }
    }

    /// Adds the stops that meet the goal, and says where the player must then stand, if that matters.
    pub(super) fn need_goal(&mut self) -> Option<PlaceId> {
        let last = self.first(self.circuit.goal, self.circuit.goal_places.iter().copied());
        self.need(last.map_or(self.circuit.goal, |(_, gate)| gate));
        last.map(|(place, _)| place)
    }

    /// The spots among the stops, in the order in which they come into reach.
    pub fn spots_in_order(&self) -> Vec<SpotId> {
        let spots = SpotId::all(self.closure.board.world.spots.len());
        let mut spots: Vec<_> =
            spots.filter(|spot| self.task_of[self.rank.len() + spot.index()] > 0).collect();
        spots.sort_by_key(|&spot| self.rank[self.circuit.established[spot]]);
        spots
    }

    #[inline]
    fn task(&mut self, aim: Aim) -> TaskId {
        let known = &mut self.task_of[match aim {
            Aim::Gate(Gate::TRUE) => return TaskId::new(0),
            Aim::Gate(gate) => gate.index(),
            Aim::Fact(fact) => self.rank.len() + fact as usize,
        }];
        if *known == 0 {
            *known = self.tasks.len() as u32;
            self.tasks.push(Task { aim, waits: 0, stop: None });
        }
        TaskId::new(*known as usize)
    }

    #[inline]
    fn wait(&mut self, task: TaskId, aim: Aim) {
        let earlier = self.task(aim);
        self.tasks[task].waits += 1;
        self.waiting.push(earlier.index(), task);
    }

    /// The one of `ways` whose gate came on first, if no later than `gate`. None did if it was on from the outset.
    #[inline]
    fn first<T>(&self, gate: Gate, ways: impl Iterator<Item = (T, Gate)>) -> Option<(T, Gate)> {
        ways.min_by_key(|way| self.rank[way.1]).filter(|way| self.rank[way.1] <= self.rank[gate])
    }

    #[inline]
    fn wait_for_first<T>(
        &mut self,
        task: TaskId,
        gate: Gate,
        ways: impl Iterator<Item = (T, Gate)>,
    ) -> Option<T> {
        let (way, input) = self.first(gate, ways)?;
        self.wait(task, Aim::Gate(input));
        Some(way)
    }

    fn switch_on(&mut self, task: TaskId, gate: Gate) -> Option<Stop> {
        let (board, circuit) = (self.closure.board, self.circuit);
        let inputs = circuit.inputs.get(gate.index()).iter().copied();
        match circuit.kinds[gate] {
            GateKind::All => inputs.for_each(|input| self.wait(task, Aim::Gate(input))),
            GateKind::Any => _ = self.wait_for_first(task, gate, inputs.map(|input| ((), input))),
            GateKind::Place(place) => {
                let entrances =
                    board.map.entrances.get(place.index()).iter().map(|&id| (id, circuit.edges[id]));
                self.tree[place] = self.wait_for_first(task, gate, entrances);
            }
            GateKind::Visited(node) => {
                let places = board.map.places_of(node).map(|place| (place, circuit.places[place]));
                return self.wait_for_first(task, gate, places).map(Stop::Visit);
            }
            GateKind::Established(fact) => self.wait(task, Aim::Fact(fact as u32)),
            GateKind::Gained(item, least) => _ = self.gather(task, gate, item, least),
            GateKind::Sum(sum, least) => {
                let counted = |item: ItemId, held: i64| held.min(board.world.items[item].most);
                let terms = circuit.sums[sum].iter();
                let mut lack = least
                    - terms
                        .clone()
                        .map(|&(item, weight)| weight * counted(item, self.held[item]))
                        .sum::<i64>();
                for &(item, weight) in terms {
                    if lack > 0 {
                        let before = counted(item, self.held[item]);
                        let enough = counted(item, before.saturating_add((lack - 1) / weight + 1));
                        lack -= weight * (counted(item, self.gather(task, gate, item, enough)) - before);
                    }
                }
            }
            GateKind::Test(..) => {
                for &leaf in circuit.reads_of(gate) {
                    if let Leaf::Count(item) = leaf {
                        self.gather(task, gate, item, i64::MAX);
                    }
                }
            }
            GateKind::Joined(..) | GateKind::Switch => {}
        }
        None
    }

    /// Waits for the earliest copies of the item, until there are `least` or the next came after `gate`. Says how
    /// many that makes.
    fn gather(&mut self, task: TaskId, gate: Gate, item: ItemId, least: i64) -> i64 {
        let (mut held, mut finds) = (self.held[item], self.finds.cursor(item.index()));
        while held < least
            && let Some((spot, amount)) = self.finds.next(&mut finds)
            && self.rank[self.circuit.established[spot]] < self.rank[gate]
        {
            held = held.saturating_add(amount);
            self.wait(task, Aim::Fact(spot.index() as u32));
        }
        held
    }

    fn establish(&mut self, task: TaskId, fact: usize) -> Option<Stop> {
        let (circuit, gate) = (self.circuit, self.circuit.established[fact]);
        let Some((payment, spent)) = self.receipts.remove(&fact) else {
            let edges =
                self.closure.board.map.establishing.get(fact).iter().map(|&id| (id, circuit.edges[id]));
            return self.wait_for_first(task, gate, edges).map(|edge| Stop::Take(edge, None));
        };
        // With keys for all payments up to this one, it does not matter which of those are made first.
        for (key, total) in spent.into_iter().filter_map(|(purse, total)| Some((purse.key()?, total))) {
            self.gather(task, gate, key, total);
        }
        let edge = self.wait_for_first(task, gate, circuit.payments[payment].edges.iter().copied())?;
        Some(Stop::Take(edge, Some(payment as u32)))
    }
}
