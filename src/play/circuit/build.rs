//! Compiles a map into its circuit, sharing equal gates.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Areas, Circuit, Door, Gate, GateKind, Payment};
use crate::play::hazards::Hazards;
use crate::play::lists::Lists;
use crate::play::map::{EdgeId, EdgeKind, Map, PlaceId};
use crate::play::polarity::{Lean, Reads};
use crate::play::referee::{Cost, add_costs};
use crate::world::{Expr, ExprId, Exprs, ItemId, Leaf, NodeId, Operator, Purse, Shuffle, SpotId, World};

/// The most prices that one door may have.
const PRICE_LIMIT: usize = 16;

type Inputs = SmallVec<[Gate; 4]>;

impl Circuit {
    /// Only with `with_doors`, which is for a circuit that is to be exact, are spots and locks that spend told apart
    /// as doors, and do places share gates.
    pub fn new(world: &World, map: &Map, hazards: &Hazards, with_doors: bool) -> Self {
        let items = ItemId::all(world.items.len());
        let mut starting = vec![0_i64; world.items.len()];
        for item in world.items.iter().filter(|item| item.starting > 0) {
            for &(counted, each) in &item.counts_as {
                starting[counted] += each * i64::from(item.starting);
            }
        }
        let areas =
            map.start.filter(|_| with_doors).map_or_else(|| Areas::apart(map), |at| Areas::merged(map, at));
        let mut builder = Builder::new(world, map, &areas, starting);
        let edges = map.edges.iter().zip(&areas.leads_on).map(|(edge, &leads_on)| {
            let is_needed = leads_on || edge.kind != EdgeKind::Repeat;
            let gate = if is_needed { builder.at(edge.from, edge.needs) } else { Gate::FALSE };
            if leads_on {
                builder.wire(gate, builder.places[edge.to]);
            }
            gate
        });
        let edges: Vec<Gate> = edges.collect();

        let (mut doors, mut payments) = (Vec::new(), Vec::new());
        let established: Vec<Gate> = (0..world.spots.len() + world.locks.len())
            .map(|fact| {
                let ways = map.establishing.get(fact);
                let is_door = with_doors && ways.iter().any(|&id| map.exprs.spends(map.edges[id].needs));
                let mut access = builder.any(ways.iter().map(|&id| edges[id]).collect());
                if fact < world.spots.len() && !is_door && !hazards.read.contains(fact) {
                    return access;
                }
                let gate = builder.unique(GateKind::Established(fact));
                if is_door {
                    builder.add_payments(doors.len(), ways, &mut payments);
                    doors.push(Door { fact, gate });
                    access = builder.all(smallvec![access, Gate::GENEROUS]);
                }
                builder.wire(access, gate);
                gate
            })
            .collect();
        let mut goal_places = Vec::new();
        let goal = if map.goal.iter().all(|&goal| goal == map.goal[0]) {
            builder.gate(map.goal[0], true)
        } else {
            goal_places
                .extend(PlaceId::all(map.places).map(|at| (at, builder.at(at, map.goal[map.mode(at)]))));
            builder.any(goal_places.iter().map(|&(_, gate)| gate).collect())
        };
        let views = world.views.iter().zip(&map.views);
        let views = views.map(|(view, needs)| builder.anywhere(view.at.iter().copied(), needs)).collect();

        let Builder { kinds, wires, places, sums, starting, mut faithful, .. } = builder;
        let gates = Gate::all(kinds.len()).zip(kinds.iter().copied());
        let inputs = Lists::group(kinds.len(), wires.iter().map(|&(input, gate)| (gate.index(), input)));
        let required = gates.clone().map(|(gate, kind)| match kind {
            GateKind::All => inputs.get(gate.index()).len() as i32,
            _ => 1,
        });
        let ends = |shuffle: &Shuffle| shuffle.left.len();
        let mut joins: Vec<_> = world.shuffles.iter().map(|s| vec![Gate::FALSE; ends(s) * ends(s)]).collect();
        let (mut thresholds, mut sum_thresholds, mut tests, mut tested) = (vec![], vec![], vec![], vec![]);
        let (mut readers, mut rising) = (Vec::new(), FixedBitSet::with_capacity(kinds.len()));
        for (gate, kind) in gates.clone() {
            match kind {
                GateKind::Gained(item, least) => thresholds.push((item.index(), (least, gate))),
                GateKind::Sum(sum, least) => sum_thresholds.push((sum, (least, gate))),
                GateKind::Joined(id, left, right) => {
                    let (shuffle, left, right) = (&world.shuffles[id], left as usize, right as usize);
                    joins[id][left * ends(shuffle) + right] = gate;
                    if shuffle.freely {
                        joins[id][right * ends(shuffle) + left] = gate;
                    }
                }
                GateKind::Test(expr, truth) => {
                    let reads = Reads::of(&map.exprs, [expr]);
                    let helping = Some(if truth { Lean::Up } else { Lean::Down });
                    let helps = |&leaf: &Leaf| matches!(leaf, Leaf::Count(_)) && reads.lean(leaf) == helping;
                    rising.set(gate.index(), reads.leaves.iter().all(helps));
                    let leaves = reads.leaves;
                    for &leaf in &leaves {
                        match leaf {
                            Leaf::Count(item) => tested.push((item.index(), gate)),
                            Leaf::Random(random) => readers.push((random.index(), gate)),
                            _ => faithful = false,
                        }
                    }
                    tests.push((gate, leaves));
                }
                _ => {}
            }
        }
        let yields =
            items.flat_map(|item| world.items[item].counts_as.iter().map(move |&each| (item.index(), each)));
        let weights = sums.iter().enumerate().flat_map(|(sum, terms)| {
            terms.iter().map(move |&(item, weight): &(ItemId, i64)| (item.index(), (sum, weight)))
        });
        let spots = SpotId::all(world.spots.len());
        Self {
            outputs: Lists::group(kinds.len(), wires.iter().map(|&(input, gate)| (input.index(), gate))),
            required: required.collect(),
            inputs,
            spots_behind: Lists::group(kinds.len(), spots.map(|spot| (established[spot].index(), spot))),
            established,
            places,
            areas,
            edges,
            goal,
            goal_places,
            views,
            yields: Lists::group(
                world.items.len(),
                yields.filter(|(_, (counted, _))| hazards.read.contains(world.gained(*counted))),
            ),
            thresholds: Lists::group(world.items.len(), thresholds),
            weights: Lists::group(world.items.len(), weights),
            tested: Lists::group(world.items.len(), tested),
            readers: Lists::group(world.randoms.len(), readers),
            sum_thresholds: Lists::group(sums.len(), sum_thresholds),
            sums,
            tests,
            rising,
            joins,
            starting,
            doors,
            payments,
            faithful,
            kinds,
        }
    }
}

struct Builder<'a> {
    world: &'a World,
    map: &'a Map,
    exprs: &'a Exprs,
    starting: Vec<i64>,
    kinds: Vec<GateKind>,
    /// From an input to its gate.
    wires: Vec<(Gate, Gate)>,
    known: FxHashMap<(GateKind, Inputs), Gate>,
    /// By expression and the truth wanted.
    compiled: Vec<[Option<Gate>; 2]>,
    places: Vec<Gate>,
    sums: Vec<Vec<(ItemId, i64)>>,
    sum_ids: FxHashMap<Vec<(ItemId, i64)>, usize>,
    faithful: bool,
}

impl<'a> Builder<'a> {
    fn new(world: &'a World, map: &'a Map, areas: &Areas, starting: Vec<i64>) -> Self {
        let mut builder = Self {
            world,
            map,
            exprs: &map.exprs,
            starting,
            kinds: vec![GateKind::Switch; 3],
            wires: Vec::new(),
            known: FxHashMap::default(),
            compiled: vec![[None; 2]; map.exprs.len()],
            places: Vec::new(),
            sums: Vec::new(),
            sum_ids: FxHashMap::default(),
            faithful: true,
        };
        for &place in &areas.heads {
            let is_start = map.start.map_or(map.node(place) == world.start, |start| place == start);
            let gate = if is_start { Gate::TRUE } else { builder.unique(GateKind::Place(place)) };
            builder.places.push(gate);
        }
        builder
    }

    fn wire(&mut self, input: Gate, gate: Gate) {
        if input != Gate::FALSE && gate != Gate::TRUE {
            self.wires.push((input, gate));
        }
    }

    fn shared(&mut self, kind: GateKind, inputs: Inputs) -> Gate {
        *self.known.entry((kind, inputs)).or_insert_with_key(|(_, inputs)| {
            let gate = Gate::new(self.kinds.len());
            self.kinds.push(kind);
            self.wires.extend(inputs.iter().map(|&input| (input, gate)));
            gate
        })
    }

    /// The one gate of this kind. Its inputs, if it has any, are wired later.
    fn unique(&mut self, kind: GateKind) -> Gate {
        self.shared(kind, Inputs::new())
    }

    fn combine(&mut self, kind: GateKind, mut inputs: Inputs, neutral: Gate, absorbing: Gate) -> Gate {
        inputs.retain(|input| *input != neutral);
        inputs.sort_unstable();
        inputs.dedup();
        match inputs[..] {
            [] => neutral,
            [only] => only,
            [first, ..] if first == absorbing => absorbing,
            _ => self.shared(kind, inputs),
        }
    }

    fn all(&mut self, inputs: Inputs) -> Gate {
        self.combine(GateKind::All, inputs, Gate::TRUE, Gate::FALSE)
    }

    fn any(&mut self, inputs: Inputs) -> Gate {
        self.combine(GateKind::Any, inputs, Gate::FALSE, Gate::TRUE)
    }

    fn at(&mut self, place: PlaceId, needs: ExprId) -> Gate {
        let needs = self.gate(needs, true);
        self.all(smallvec![self.places[place], needs])
    }

    fn anywhere(&mut self, nodes: impl Iterator<Item = NodeId>, by_mode: &[ExprId]) -> Gate {
        let map = self.map;
        let places = nodes.flat_map(|node| map.places_of(node));
        let inputs = places.map(|place| self.at(place, by_mode[map.mode(place)])).collect();
        self.any(inputs)
    }

    /// On once `expr` can have that truth.
    fn gate(&mut self, expr: ExprId, truth: bool) -> Gate {
        if let Some(gate) = self.compiled[expr][usize::from(truth)] {
            return gate;
        }
        let exprs = self.exprs;
        let gate = match (&exprs[expr], truth) {
            (Expr::Constant(value), _) => [Gate::FALSE, Gate::TRUE][usize::from((*value != 0) == truth)],
            (Expr::Not(operand), _) => self.gate(*operand, !truth),
            (Expr::All(operands) | Expr::Any(operands), _) => {
                let inputs = operands.iter().map(|&operand| self.gate(operand, truth)).collect();
                if matches!(exprs[expr], Expr::All(_)) == truth { self.all(inputs) } else { self.any(inputs) }
            }
            (Expr::If([test, then, otherwise]), _) => {
                let branches = [(true, *then), (false, *otherwise)].map(|(tested, branch)| {
                    let inputs = smallvec![self.gate(*test, tested), self.gate(branch, truth)];
                    self.all(inputs)
                });
                self.any(Inputs::from_slice(&branches))
            }
            (Expr::Spend(Purse::Consumable(item), amount), _) => self.gained(*item, exprs.range(*amount).low),
            (Expr::Spend(Purse::Resource(_), _), _) => {
                self.map.affordable.get(&expr).map_or(Gate::TRUE, |&test| self.gate(test, true))
            }
            (Expr::Read(Leaf::Visited(_) | Leaf::Collected(_) | Leaf::Opened(_)), false) => Gate::TRUE,
            (Expr::Read(Leaf::Visited(node)), true) => {
                let places = self.map.places_of(*node).map(|place| self.places[place]).collect();
                self.shared(GateKind::Visited(*node), places)
            }
            (Expr::Read(Leaf::Collected(spot)), true) => {
                self.unique(GateKind::Established(self.world.collected(*spot)))
            }
            (Expr::Read(Leaf::Opened(lock)), true) => {
                self.unique(GateKind::Established(self.world.opened(*lock)))
            }
            (&Expr::Read(Leaf::Joined(shuffle, left, right)), true) => {
                self.unique(GateKind::Joined(shuffle, left, right))
            }
            _ => self.threshold(expr, truth).unwrap_or_else(|| self.unique(GateKind::Test(expr, truth))),
        };
        self.compiled[expr][usize::from(truth)] = Some(gate);
        gate
    }

    fn gained(&mut self, item: ItemId, least: i64) -> Gate {
        if least <= self.starting[item] { Gate::TRUE } else { self.unique(GateKind::Gained(item, least)) }
    }

    /// The gate of a comparison that says "these counts, with positive weights, add up to that much".
    fn threshold(&mut self, expr: ExprId, truth: bool) -> Option<Gate> {
        let Expr::Binary(operator, [a, b]) = self.exprs[expr] else { return None };
        let (of_a, of_b) = (self.exprs.range(a), self.exprs.range(b));
        let (small, large) = match operator {
            Operator::AtMost => (a, b),
            Operator::Equal if of_a.low >= of_b.high => (a, b),
            Operator::Equal if of_b.low >= of_a.high => (b, a),
            _ => return None,
        };
        let (mut terms, sign) = (Vec::new(), if truth { 1 } else { -1 });
        let constant = linear(self.exprs, large, sign, &mut terms)?
            .checked_add(linear(self.exprs, small, -sign, &mut terms)?)?;
        let least = i64::from(!truth).checked_sub(constant)?;
        terms.sort_unstable();
        let mut most = 0_i64;
        for &(item, weight) in &terms {
            most =
                most.checked_add(self.world.items[item].most.checked_mul(weight).filter(|_| weight > 0)?)?;
        }
        Some(match terms[..] {
            _ if least <= 0 => Gate::TRUE,
            _ if least > most => Gate::FALSE,
            [(item, weight)] => self.gained(item, (least - 1) / weight + 1),
            _ => {
                let sum = *self.sum_ids.entry(terms).or_insert_with_key(|terms| {
                    self.sums.push(terms.clone());
                    self.sums.len() - 1
                });
                self.unique(GateKind::Sum(sum, least))
            }
        })
    }

    fn add_payments(&mut self, door: usize, edges: &[EdgeId], payments: &mut Vec<Payment>) {
        let first = payments.len();
        for &id in edges {
            let edge = self.map.edges[id];
            let prices = self.prices(edge.needs);
            self.faithful &= prices.is_some();
            for (cost, needs) in prices.unwrap_or_default() {
                let gate = self.all(smallvec![self.places[edge.from], needs]);
                match payments[first..].iter_mut().find(|payment| payment.cost == cost) {
                    Some(payment) => payment.edges.push((id, gate)),
                    None => {
                        payments.push(Payment { door, cost, offer: Gate::FALSE, edges: vec![(id, gate)] })
                    }
                }
            }
        }
        for payment in &mut payments[first..] {
            payment.offer = self.any(payment.edges.iter().map(|&(_, gate)| gate).collect());
        }
    }

    /// Each cost of `expr` with what else it needs, if they are few, constant, and stay on offer for good.
    fn prices(&mut self, expr: ExprId) -> Option<Vec<(Cost, Gate)>> {
        let exprs = self.exprs;
        let mut prices = Vec::new();
        match &exprs[expr] {
            _ if !exprs.spends(expr) => prices.push((Cost::new(), self.gate(expr, true))),
            &Expr::Spend(purse @ Purse::Consumable(_), amount) => {
                prices.push((smallvec![(purse, exprs.range(amount).single()?)], Gate::TRUE));
            }
            Expr::Any(operands) => {
                for &operand in operands {
                    prices.extend(self.prices(operand)?);
                }
            }
            Expr::All(operands) => {
                prices.push((Cost::new(), Gate::TRUE));
                for &operand in operands {
                    let more = self.prices(operand)?;
                    prices = self.both(&prices, &more)?;
                }
            }
            &Expr::If([test, then, otherwise]) => {
                let is_fixed =
                    Reads::of(exprs, [test]).leaves.iter().all(|leaf| matches!(leaf, Leaf::Random(_)));
                if !is_fixed && otherwise != ExprId::FALSE {
                    return None;
                }
                for (truth, branch) in [(true, then), (false, otherwise)] {
                    let (chosen, more) = ([(Cost::new(), self.gate(test, truth))], self.prices(branch)?);
                    prices.extend(self.both(&chosen, &more)?);
                }
            }
            _ => return None,
        }
        let mut merged: Vec<(Cost, Gate)> = Vec::new();
        for (cost, gate) in prices.into_iter().filter(|&(_, gate)| gate != Gate::FALSE) {
            match merged.iter().position(|(known, _)| *known == cost) {
                Some(index) => merged[index].1 = self.any(smallvec![merged[index].1, gate]),
                None => merged.push((cost, gate)),
            }
        }
        (merged.len() <= PRICE_LIMIT).then_some(merged)
    }

    fn both(&mut self, a: &[(Cost, Gate)], b: &[(Cost, Gate)]) -> Option<Vec<(Cost, Gate)>> {
        let pairs = a.iter().flat_map(|a| b.iter().map(move |b| (a, b)));
        (a.len() * b.len() <= PRICE_LIMIT * PRICE_LIMIT)
            .then(|| pairs.map(|(a, b)| (add_costs(&a.0, &b.0), self.all(smallvec![a.1, b.1]))).collect())
    }
}

/// Adds `factor * expr` to `terms` and returns its constant part, if it is linear in counts.
fn linear(exprs: &Exprs, expr: ExprId, factor: i64, terms: &mut Vec<(ItemId, i64)>) -> Option<i64> {
    match exprs[expr] {
        Expr::Constant(value) => value.checked_mul(factor),
        Expr::Read(Leaf::Count(item)) => {
            terms.push((item, factor));
            Some(0)
        }
        Expr::Binary(operator @ (Operator::Add | Operator::Subtract), [a, b]) => {
            let second = if operator == Operator::Add { factor } else { factor.checked_neg()? };
            linear(exprs, a, factor, terms)?.checked_add(linear(exprs, b, second, terms)?)
        }
        Expr::Binary(Operator::Multiply, [a, b]) => {
            let (scale, rest) =
                exprs.range(a).single().map(|k| (k, b)).or(exprs.range(b).single().map(|k| (k, a)))?;
            linear(exprs, rest, factor.checked_mul(scale)?, terms)
        }
        _ => None,
    }
}
