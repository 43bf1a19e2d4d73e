//! The least fixed point of a circuit, kept up to date as items are added, with undo.
//!
//! Each gate counts the inputs that it still misses, so it switches on at most once. The trail lists the
//! gates that are on in the order that they came on: whatever a gate depends on stands before it. A run goes
//! in rounds: it passes on all signals, then collects the spots that came into reach, which gives new signals.

use fixedbitset::FixedBitSet;

use super::queue::Queue;
use super::{Circuit, Gate, GateKind};
use crate::play::board::Board;
use crate::play::ends::Join;
use crate::play::referee::Progress;
use crate::play::shrink::leave_one_out;
use crate::world::{Content, ItemId, ItemKind, Leaf, NodeId, Placement, RandomId, Range, ShuffleId, SpotId};

/// What to take an undecided random or join for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Undecided {
    /// Whatever helps, each time it is read: an upper bound on every way to decide it.
    Helps,
    /// A random helps, but the caller adds the joins.
    Waits,
    /// Nothing that reads it holds: a lower bound.
    Hinders,
}

#[derive(Clone, Copy)]
enum Change {
    Switched(Gate),
    Blocked(Gate),
    Added(ItemId, i64),
    Supposed(RandomId, Option<i64>),
}

/// A moment that [`Closure::undo`] can return to. Take it only when the closure has run.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    trail: usize,
    signals: usize,
    finds: usize,
    rounds: usize,
    changes: usize,
}

#[derive(Clone)]
pub(crate) struct Closure<'a> {
    pub board: &'a Board,
    circuit: &'a Circuit,
    undecided: Undecided,
    randoms: Vec<Option<i64>>,
    missing: Vec<i32>,
    /// Those taken have had their spots collected.
    trail: Queue<Gate>,
    /// A gate for each of its inputs that is on. Those taken are counted in `missing`.
    signals: Queue<Gate>,
    /// The spots of one round.
    spots: Queue<SpotId>,
    /// The spots in reach that yield anything. Those taken have.
    finds: Queue<SpotId>,
    /// The moments just before each round's finds were taken.
    rounds: Vec<Mark>,
    /// By item: gained so far, spent or not.
    pub gained: Vec<i64>,
    sums: Vec<i64>,
    changes: Vec<Change>,
    /// The items gained since their tests were last tried. A round often brings many copies of one.
    untested: Vec<ItemId>,
}

impl<'a> Closure<'a> {
    /// A closure that has yet to [`run`](Self::run). It reads the layout of `placement`, and not its contents.
    pub fn new(board: &'a Board, placement: &Placement, undecided: Undecided) -> Self {
        let circuit = &board.circuit;
        let mut closure = Self {
            board,
            circuit,
            undecided,
            randoms: Vec::new(),
            missing: Vec::new(),
            trail: Queue::new(circuit.kinds.len(), Gate::TRUE),
            signals: Queue::new(circuit.outputs.total(), Gate::TRUE),
            spots: Queue::new(board.world.spots.len(), SpotId::new(0)),
            finds: Queue::new(board.world.spots.len(), SpotId::new(0)),
            rounds: Vec::with_capacity(64),
            gained: Vec::new(),
            sums: Vec::new(),
            untested: Vec::new(),
            changes: Vec::with_capacity(2 * board.world.items.len()),
        };
        closure.restart(placement);
        closure
    }

    pub fn restart(&mut self, placement: &Placement) {
        let (world, circuit) = (&self.board.world, self.circuit);
        self.randoms.clone_from(&placement.randoms);
        self.missing.clone_from(&circuit.required);
        self.gained.clone_from(&circuit.starting);
        self.rewind(Mark::default());
        self.switch_on(Gate::TRUE);
        self.sums.clear();
        for (sum, terms) in circuit.sums.iter().enumerate() {
            self.sums.push(terms.iter().map(|&(item, weight)| weight * circuit.starting[item]).sum());
            self.cross(circuit.sum_thresholds.get(sum), 0, self.sums[sum]);
        }
        circuit.tests.iter().for_each(|&(gate, _)| self.test(gate));
        for (shuffle, joins) in ShuffleId::all(world.shuffles.len()).zip(&placement.joins) {
            let mut taken = FixedBitSet::with_capacity(joins.len());
            taken.extend(joins.iter().flatten().map(|&right| right as usize));
            for (left, right) in (0..).zip(joins) {
                match right {
                    Some(right) => self.join(Join { shuffle, left, right: *right }),
                    None if self.undecided == Undecided::Helps => {
                        taken
                            .zeroes()
                            .for_each(|right| self.join(Join { shuffle, left, right: right as u32 }));
                    }
                    None => {}
                }
            }
        }
    }

    /// Adds what a game in progress has. Its spots that are done or skipped must be empty when this runs.
    pub fn resume(&mut self, progress: &Progress) {
        let (board, circuit) = (self.board, self.circuit);
        let own_gate = |&spot: &SpotId| {
            let gate = circuit.established[spot];
            (circuit.kinds[gate] == GateKind::Established(spot.index())).then_some(gate)
        };
        for gate in progress.skip.iter().filter(|spot| !progress.done.contains(spot)).filter_map(own_gate) {
            self.missing[gate] = i32::MAX;
        }
        progress.done.iter().filter_map(own_gate).for_each(|gate| self.switch_on(gate));
        progress
            .opened
            .iter()
            .for_each(|&lock| self.switch_on(circuit.established[board.world.opened(lock)]));
        progress.have.iter().for_each(|&(item, copies)| self.gain(item, copies.into()));
    }

    /// Lets the player be at the node, in any mode. The closure is then no more than an upper bound.
    pub fn stand_at(&mut self, node: NodeId) {
        let circuit = self.circuit;
        let mut places: Vec<_> = self.board.map.places_of(node).collect();
        let mut seen = FixedBitSet::with_capacity(circuit.places.len());
        while let Some(place) = places.pop() {
            if !seen.put(place.index()) {
                self.switch_on(circuit.places[place]);
                places.extend(circuit.areas.implied.get(place.index()));
            }
        }
    }

    #[inline]
    pub fn is_on(&self, gate: Gate) -> bool {
        self.missing[gate] <= 0
    }

    #[inline]
    pub fn reaches(&self, spot: SpotId) -> bool {
        self.is_on(self.circuit.established[spot])
    }

    /// Whether it is in reach, and no run is still to collect it.
    pub fn has_collected(&self, spot: SpotId) -> bool {
        self.reaches(spot) && !self.trail.waiting().contains(&self.circuit.established[spot])
    }

    pub fn reaches_node(&self, node: NodeId) -> bool {
        self.board.map.places_of(node).any(|place| self.is_on(self.circuit.places[place]))
    }

    pub fn sees(&self, spot: SpotId) -> bool {
        let views = self.board.world.views.iter().zip(&self.circuit.views);
        views.filter(|(view, _)| view.spot == spot).any(|(_, &gate)| self.is_on(gate))
    }

    pub fn reached(&self) -> FixedBitSet {
        let blocks = self.circuit.established[..self.board.world.spots.len()].chunks(usize::BITS as usize);
        let blocks = blocks
            .map(|gates| gates.iter().rev().fold(0, |bits, &gate| bits << 1 | usize::from(self.is_on(gate))));
        FixedBitSet::with_capacity_and_blocks(self.board.world.spots.len(), blocks)
    }

    pub fn trail(&self) -> &[Gate] {
        self.trail.all()
    }

    /// The spots that yielded anything, in order.
    pub(super) fn finds(&self) -> &[SpotId] {
        self.finds.all()
    }

    /// The nodes reached, in the order that they were.
    pub fn nodes_in_order(&self) -> Vec<NodeId> {
        let mut ranks = vec![0; self.missing.len()];
        self.trail().iter().enumerate().for_each(|(rank, &gate)| ranks[gate] = rank);
        let mut nodes: Vec<_> =
            NodeId::all(self.board.world.nodes.len()).filter(|&node| self.reaches_node(node)).collect();
        nodes.sort_by_key(|&node| {
            self.board.map.places_of(node).map(|place| ranks[self.circuit.places[place]]).max()
        });
        nodes
    }

    pub fn since(&self, mark: Mark) -> &[Gate] {
        &self.trail()[mark.trail..]
    }

    /// Whether it is off, and not held off as a skipped spot's gate is.
    #[inline]
    pub fn can_switch_on(&self, gate: Gate) -> bool {
        self.missing[gate] == 1 && gate != Gate::FALSE
    }

    #[inline(always)]
    pub fn switch_on(&mut self, gate: Gate) {
        if self.can_switch_on(gate) {
            self.missing[gate] = 0;
            self.trail.push_if(true, gate);
            self.signals.extend_if(true, &self.circuit.outputs, gate.index());
            self.changes.push(Change::Switched(gate));
        }
    }

    pub fn join(&mut self, join: Join) {
        self.switch_on(self.join_gate(join));
    }

    /// Whether adding it would change nothing.
    pub fn has_join(&self, join: Join) -> bool {
        !self.can_switch_on(self.join_gate(join))
    }

    /// Keeps the player from going anywhere new by this join, which is on. What it has led to stays.
    pub fn block_join(&mut self, join: Join) {
        self.block_outputs(self.join_gate(join));
    }

    fn join_gate(&self, Join { shuffle, left, right }: Join) -> Gate {
        let ends = self.board.world.shuffles[shuffle].left.len();
        self.circuit.joins[shuffle][left as usize * ends + right as usize]
    }

    fn block_outputs(&mut self, gate: Gate) {
        let circuit = self.circuit;
        for &output in circuit.outputs.get(gate.index()) {
            match circuit.kinds[output] {
                GateKind::All if self.is_on(output) => self.block_outputs(output),
                GateKind::All => {
                    self.missing[output] += 1;
                    self.changes.push(Change::Blocked(output));
                }
                _ => {}
            }
        }
    }

    /// Goes on as if the random had this value, or were undecided.
    pub fn suppose(&mut self, random: RandomId, value: Option<i64>) {
        self.changes.push(Change::Supposed(random, std::mem::replace(&mut self.randoms[random], value)));
        self.circuit.readers.get(random.index()).iter().for_each(|&gate| self.test(gate));
    }

    #[inline]
    pub fn gain(&mut self, item: ItemId, copies: i64) {
        for &(counted, each) in self.circuit.yields.get(item.index()) {
            self.add(counted, each.saturating_mul(copies));
        }
    }

    #[inline]
    fn add(&mut self, item: ItemId, amount: i64) {
        let circuit = self.circuit;
        let before = self.gained[item];
        let after = before.saturating_add(amount);
        self.gained[item] = after;
        self.changes.push(Change::Added(item, before));
        self.cross(circuit.thresholds.get(item.index()), before, after);
        for &(sum, weight) in circuit.weights.get(item.index()) {
            let total = self.sums[sum];
            self.sums[sum] += weight * self.rise(item, before, after);
            self.cross(circuit.sum_thresholds.get(sum), total, self.sums[sum]);
        }
        if after > before && !circuit.tested.get(item.index()).is_empty() && !self.untested.contains(&item) {
            self.untested.push(item);
        }
    }

    fn rise(&self, item: ItemId, before: i64, after: i64) -> i64 {
        let most = self.board.world.items[item].most;
        after.min(most) - before.min(most)
    }

    #[inline]
    fn cross(&mut self, thresholds: &[(i64, Gate)], before: i64, after: i64) {
        for &(least, gate) in thresholds {
            if before < least && least <= after {
                self.switch_on(gate);
            }
        }
    }

    fn test(&mut self, gate: Gate) {
        let GateKind::Test(expr, truth) = self.circuit.kinds[gate] else { return };
        if self.is_on(gate) {
            return;
        }
        let world = &self.board.world;
        let unsure = std::cell::Cell::new(false);
        let read = |leaf| match leaf {
            Leaf::Count(id) => {
                let item = &world.items[id];
                let least = if item.kind == ItemKind::Consumable { 0 } else { self.circuit.starting[id] };
                Range::new(least, self.gained[id].min(item.most))
            }
            Leaf::Random(random) => self.randoms[random].map(Range::exactly).unwrap_or_else(|| {
                unsure.set(true);
                world.randoms[random].domain.range()
            }),
            Leaf::Level(resource) => world.resources[resource].range,
            Leaf::Variable(variable) => world.variables[variable].domain.range(),
            _ => Range::TRUTH,
        };
        let exprs = &self.board.map.exprs;
        let passes = match self.circuit.rising[gate.index()] {
            true => (exprs.value(expr, &|leaf| read(leaf).high) != 0) == truth,
            false => {
                exprs.can_be(expr, truth, &read) && !(unsure.get() && self.undecided == Undecided::Hinders)
            }
        };
        if passes {
            self.switch_on(gate);
        }
    }

    /// Switches on all that follows, collecting `contents` from the spots that come into reach.
    pub fn run(&mut self, contents: &[Content]) {
        self.run_until(contents, |_| false);
    }

    /// Runs, but returns true in the first round in which a gate that passes the test comes on. Then only undo may
    /// follow.
    #[inline]
    pub fn run_until(&mut self, contents: &[Content], is_enough: impl Fn(Gate) -> bool) -> bool {
        loop {
            while let Some(item) = self.untested.pop() {
                self.circuit.tested.get(item.index()).iter().for_each(|&gate| self.test(gate));
            }
            self.pass_signals();
            if self.trail.waiting().iter().any(|&gate| is_enough(gate)) {
                return true;
            }
            self.find_spots(contents);
            if self.finds.waiting().is_empty() {
                return false;
            }
            self.rounds.push(self.mark());
            while let Some(spot) = self.finds.take() {
                contents[spot].item().into_iter().for_each(|item| self.gain(item, 1));
            }
        }
    }

    /// Catches up with a change to what a collected spot holds. If it yielded anything before, this runs again from
    /// that round, and loses what was added from outside since.
    pub fn revisit(&mut self, spot: SpotId, contents: &[Content]) {
        let mut later = vec![spot];
        if let Some(position) = self.finds().iter().rposition(|&find| find == spot) {
            let round = self.rounds[self.rounds.partition_point(|round| round.finds <= position) - 1];
            later = self.finds()[round.finds..].to_vec();
            self.undo(round);
        }
        for spot in later {
            self.finds.push_if(self.reaches(spot) && self.circuit.yields_anything(contents[spot]), spot);
        }
        self.run(contents);
    }

    fn pass_signals(&mut self) {
        let (outputs, missing) = (&self.circuit.outputs, &mut self.missing[..]);
        while let Some(gate) = self.signals.take() {
            missing[gate] -= 1;
            let comes_on = missing[gate] == 0;
            self.trail.push_if(comes_on, gate);
            self.signals.extend_if(comes_on, outputs, gate.index());
        }
    }

    fn find_spots(&mut self, contents: &[Content]) {
        let circuit = self.circuit;
        self.spots.rewind(0);
        while let Some(gate) = self.trail.take() {
            self.spots.extend_if(true, &circuit.spots_behind, gate.index());
        }
        for &spot in self.spots.all() {
            self.finds.push_if(circuit.yields_anything(contents[spot]), spot);
        }
    }

    pub fn mark(&self) -> Mark {
        debug_assert!(self.trail.waiting().is_empty() && self.untested.is_empty());
        Mark {
            trail: self.trail.len(),
            signals: self.signals.len(),
            finds: self.finds.taken().len(),
            rounds: self.rounds.len(),
            changes: self.changes.len(),
        }
    }

    pub fn undo(&mut self, mark: Mark) {
        let circuit = self.circuit;
        self.signals.taken()[mark.signals..].iter().for_each(|&gate| self.missing[gate] += 1);
        for index in (mark.changes..self.changes.len()).rev() {
            match self.changes[index] {
                Change::Switched(gate) => self.missing[gate] += 1,
                Change::Blocked(gate) => self.missing[gate] -= 1,
                Change::Supposed(random, value) => self.randoms[random] = value,
                Change::Added(item, before) => {
                    for &(sum, weight) in circuit.weights.get(item.index()) {
                        self.sums[sum] -= weight * self.rise(item, before, self.gained[item]);
                    }
                    self.gained[item] = before;
                }
            }
        }
        self.rewind(mark);
    }

    fn rewind(&mut self, mark: Mark) {
        self.trail.rewind(mark.trail);
        self.signals.rewind(mark.signals);
        self.finds.rewind(mark.finds);
        self.rounds.truncate(mark.rounds);
        self.changes.truncate(mark.changes);
        self.untested.clear();
    }

    /// [`leave_one_out`] on this closure. `add` adds one part, or with `false` takes back whatever of it
    /// [`undo`](Self::undo) does not.
    pub fn leave_one_out<T: Copy>(
        &mut self,
        contents: &mut [Content],
        parts: &[T],
        add: &impl Fn(&mut Self, &mut [Content], T, bool),
        visit: &mut impl FnMut(&Self, &[T]) -> bool,
    ) {
        leave_one_out(
            &mut (self, contents),
            parts,
            &|(closure, contents), added| {
                let mark = closure.mark();
                added.iter().for_each(|&part| add(closure, contents, part, true));
                mark
            },
            &|(closure, contents), added, mark| {
                closure.undo(mark);
                added.iter().for_each(|&part| add(closure, contents, part, false));
            },
            &mut |(closure, contents), missing| {
                closure.run(contents);
                visit(closure, missing)
            },
        );
    }
}
