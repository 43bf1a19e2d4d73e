//! The eager encoding: a gate may be on only if inputs of lower rank switch it on.

use encodings::{Bool, Formula, Int, Ranks};

use super::{Encoding, Terms};
use crate::play::{Closure, Gate, GateKind, Quest, Trial, Undecided};
use crate::world::{ItemId, ItemKind, Leaf, Purse, Range, SpotId};

pub(super) struct Gates<'e, 'a> {
    pub encoding: &'e mut Encoding<'a>,
    /// What is on from the outset, with no step taken.
    pub outset: Closure<'a>,
    /// By gate.
    pub on: Vec<Bool>,
    ranks: Ranks,
    /// By item: the gates that add to its count, and how much each adds.
    sources: Vec<Vec<(Gate, i64, Int)>>,
    /// By item: whether its count can rise during a play.
    is_found: Vec<bool>,
    /// By payment: whether it is made.
    paid: Vec<Bool>,
}

impl<'a> Encoding<'a> {
    /// Asserts that the trial's placement, with the stock, meets the quest; and that each gate of `also` is on
    /// if its condition holds.
    pub fn assert_reachable(&mut self, trial: &Trial<'a, '_>, quest: &Quest, also: &[(Bool, Gate)]) {
        let (board, circuit) = (self.board, &self.board.circuit);
        let mut gates = Gates::new(self, trial);
        for gate in Gate::all(circuit.kinds.len()) {
            if !matches!(gates.on[gate], Bool::TRUE | Bool::FALSE) {
                let support = gates.support(gate);
                gates.encoding.assert_any([!gates.on[gate], support]);
            }
        }
        gates.assert_levels(trial);
        let on = gates.on;
        let places = quest.stand.as_ref().map(|nodes| {
            nodes
                .iter()
                .flat_map(|&node| board.map.places_of(node))
                .map(|place| circuit.places[place])
                .collect()
        });
        let views = quest.view.map(|spot| {
            let views = board.world.views.iter().zip(&circuit.views);
            views.filter(|(view, _)| view.spot == spot).map(|(_, &gate)| gate).collect()
        });
        let singles = quest
            .wanted
            .iter()
            .map(|&spot| circuit.established[spot])
            .chain(quest.goal.then_some(circuit.goal));
        for options in singles.map(|gate| vec![gate]).chain(places).chain(views) {
            self.assert_any(options.into_iter().map(|gate: Gate| on[gate]));
        }
        also.iter().for_each(|&(condition, gate)| self.assert_any([!condition, on[gate]]));
    }
}

impl<'e, 'a> Gates<'e, 'a> {
    fn new(encoding: &'e mut Encoding<'a>, trial: &Trial<'a, '_>) -> Self {
        let (world, circuit) = (&encoding.board.world, &encoding.board.circuit);
        let mut outset = Closure::new(encoding.board, &trial.placement, Undecided::Hinders);
        outset.resume(trial.progress);
        trial.progress.at.into_iter().for_each(|node| outset.stand_at(node));
        let mut limit = trial.upper_bound();
        encoding.stock.iter().flat_map(|kind| &kind.copies).for_each(|&item| limit.gain(item, 1));
        limit.run(&trial.placement.contents);

        let formula = &mut encoding.formula;
        let on = Gate::all(circuit.kinds.len()).map(|gate| match (outset.is_on(gate), limit.is_on(gate)) {
            (false, true) if gate != Gate::GENEROUS => formula.boolean(""),
            (is_on, _) => is_on.into(),
        });
        let on = on.collect();
        let mut sources = vec![Vec::new(); world.items.len()];
        let one = formula.constant(1);
        let placed = SpotId::all(world.spots.len()).filter_map(|spot| {
            Some((trial.placement.contents[spot].item()?, one, circuit.established[spot]))
        });
        let stocked = encoding
            .stock
            .iter()
            .flat_map(|kind| kind.sources.iter().map(|&(count, gate)| (kind.copies[0], count, gate)));
        let mut is_found = vec![false; world.items.len()];
        let stocked = stocked.map(|source| (source, !encoding.is_stock_in_hand));
        for ((item, count, gate), is_collected) in placed.map(|source| (source, true)).chain(stocked) {
            for &(counted, each) in circuit.yields.get(item.index()) {
                sources[counted].push((gate, each, count));
                is_found[counted] |= is_collected;
            }
        }
        let paid = circuit.payments.iter().map(|_| formula.boolean("")).collect();
        Self {
            ranks: Ranks::new(formula, circuit.kinds.len()),
            encoding,
            outset,
            on,
            sources,
            is_found,
            paid,
        }
    }

    /// Whether `input` is on, and came on before `gate` if one is named.
    fn before(&mut self, input: Gate, gate: Option<Gate>) -> Bool {
        let formula = &mut self.encoding.formula;
        match gate {
            Some(gate) if !matches!(self.on[input], Bool::TRUE | Bool::FALSE) => {
                let earlier = self.ranks.before(formula, input.index(), gate.index());
                formula.all([self.on[input], earlier])
            }
            _ => self.on[input],
        }
    }

    /// How many were gained before the gate came on, or ever.
    fn gained(&mut self, item: ItemId, gate: Option<Gate>) -> Int {
        let zero = self.encoding.formula.constant(0);
        let mut terms = vec![(1, self.encoding.formula.constant(self.outset.gained[item]))];
        for (source, each, count) in self.sources[item].clone() {
            let is_got = self.before(source, gate);
            terms.push((each, self.encoding.formula.choose(is_got, count, zero)));
        }
        self.encoding.formula.sum(terms)
    }

    fn count(&mut self, item: ItemId, gate: Option<Gate>) -> Int {
        let (gained, most) = (self.gained(item, gate), self.encoding.board.world.items[item].most);
        // A placement never gives more than the most, and there one item may stand for several of its kind.
        let is_placement = !self.encoding.is_stock_in_hand && !self.encoding.stock.is_empty();
        let most = self.encoding.formula.constant(most);
        if is_placement { gained } else { self.encoding.formula.min(gained, most) }
    }

    /// A term for each leaf: some value that it has had by the time that the gate comes on, or ever.
    pub fn leaves(
        &mut self,
        leaves: &[Leaf],
        gate: Option<Gate>,
    ) -> impl FnMut(&mut Formula, Leaf) -> Int + use<> {
        let board = self.encoding.board;
        let world = &board.world;
        let terms = leaves.iter().map(|&leaf| {
            let range = match leaf {
                Leaf::Count(item) => {
                    let now = self.count(item, gate);
                    let is_spent = world.items[item].kind == ItemKind::Consumable;
                    if !is_spent && (!self.is_found[item] || !board.hazards.negated[world.gained(item)]) {
                        return (leaf, now);
                    }
                    let formula = &mut self.encoding.formula;
                    let then = formula.integer("", 0, formula.bounds(now).1);
                    let is_earlier = formula.le(then, now);
                    formula.assert(is_earlier);
                    return (leaf, then);
                }
                Leaf::Level(resource) => world.resources[resource].range,
                Leaf::Variable(variable) => world.variables[variable].domain.range(),
                _ => Range::TRUTH,
            };
            let Encoding { formula, randoms, joins, .. } = &mut *self.encoding;
            (
                leaf,
                Encoding::layout_term(randoms, joins, formula, leaf)
                    .unwrap_or_else(|| formula.integer("", range.low, range.high)),
            )
        });
        let terms: rustc_hash::FxHashMap<Leaf, Int> = terms.collect();
        move |_, leaf| terms[&leaf]
    }

    fn support(&mut self, gate: Gate) -> Bool {
        let board = self.encoding.board;
        let circuit = &board.circuit;
        match circuit.kinds[gate] {
            GateKind::Gained(item, least) => {
                let gained = self.gained(item, Some(gate));
                self.encoding.formula.at_least(gained, least)
            }
            GateKind::Sum(sum, least) => {
                let terms: Vec<_> = circuit.sums[sum]
                    .iter()
                    .map(|&(item, weight)| (weight, self.count(item, Some(gate))))
                    .collect();
                let total = self.encoding.formula.sum(terms);
                self.encoding.formula.at_least(total, least)
            }
            GateKind::Test(expr, truth) => {
                let mut read = self.leaves(circuit.reads_of(gate), Some(gate));
                let holds = Terms::new(&board.map.exprs, &mut self.encoding.formula, &mut read).truth(expr);
                if truth { holds } else { !holds }
            }
            GateKind::Joined(shuffle, left, right) => {
                self.encoding.joins[shuffle][left as usize][right as usize]
            }
            GateKind::Established(_) if circuit.doors.iter().any(|door| door.gate == gate) => {
                self.door_support(gate)
            }
            kind => {
                let inputs: Vec<Bool> = circuit
                    .inputs
                    .get(gate.index())
                    .iter()
                    .map(|&input| self.before(input, Some(gate)))
                    .collect();
                if kind == GateKind::All {
                    self.encoding.formula.all(inputs)
                } else {
                    self.encoding.formula.any(inputs)
                }
            }
        }
    }

    /// Some payment for the door is made, and the keys gained before it cover all payments not made after it.
    fn door_support(&mut self, gate: Gate) -> Bool {
        let circuit = &self.encoding.board.circuit;
        let door_of = |payment: usize| circuit.doors[circuit.payments[payment].door].gate;
        let mut options = Vec::new();
        for (index, payment) in
            circuit.payments.iter().enumerate().filter(|&(index, _)| door_of(index) == gate)
        {
            let mut needs = vec![self.paid[index], self.before(payment.offer, Some(gate))];
            for &(purse, _) in &payment.cost {
                let Purse::Consumable(key) = purse else { continue };
                let mut spent = Vec::new();
                for (other, rival) in circuit.payments.iter().enumerate() {
                    let formula = &mut self.encoding.formula;
                    for &(_, amount) in rival.cost.iter().filter(|cost| cost.0 == purse) {
                        let is_later = self.ranks.before(formula, gate.index(), door_of(other).index());
                        let is_earlier = formula.all([self.paid[other], !is_later]);
                        spent.push((amount, formula.indicator(is_earlier)));
                    }
                }
                let gained = self.gained(key, Some(gate));
                let spent = self.encoding.formula.sum(spent);
                needs.push(self.encoding.formula.le(spent, gained));
            }
            options.push(self.encoding.formula.all(needs));
        }
        self.encoding.formula.any(options)
    }
}
