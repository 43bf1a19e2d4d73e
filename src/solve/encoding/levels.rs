//! Walked resources in the eager encoding.
//!
//! Each place has an integer: the best level that the player ever has there. It is at most the capacity where
//! the game starts or something may refill, and elsewhere at most what is left after some edge from a place of
//! lower rank. Each resource is judged alone, and with all that the player ever gains.

use encodings::{Bool, Int, Ranks};

use super::Terms;
use super::gates::Gates;
use crate::play::{EdgeKind, GateKind, PlaceId, Reads, Trial};
use crate::world::{Content, Effect, Expr, ExprId, Exprs, ItemId, Purse, ResourceId};

impl Gates<'_, '_> {
    pub(super) fn assert_levels(&mut self, trial: &Trial) {
        for (lane, &resource) in self.encoding.board.map.roles.walked.iter().enumerate() {
            self.assert_resource(trial, lane, resource);
        }
    }

    fn assert_resource(&mut self, trial: &Trial, lane: usize, id: ResourceId) {
        let board = self.encoding.board;
        let (world, map, circuit, resource) =
            (&board.world, &board.map, &board.circuit, &board.world.resources[id]);
        let (range, floor) = (resource.range, world.exprs.range(resource.floor).low);
        let refills = |effects: &[Effect]| {
            effects.iter().any(|effect| matches!(*effect, Effect::Refill(own, _) if own == id))
        };
        let item_refills = |item: ItemId| refills(&world.items[item].effects);
        let stock_refills = self.encoding.stock.iter().any(|kind| item_refills(kind.copies[0]));

        let capacity = self.with_terms(resource.capacity, |terms| terms.number(resource.capacity));
        let formula = &mut self.encoding.formula;
        let best: Vec<Int> = (0..map.places).map(|_| formula.integer("", range.low, range.high)).collect();
        let ranks = Ranks::new(formula, map.places);
        let is_source = |place: PlaceId| self.outset.is_on(circuit.places[place]).into();
        let mut supports: Vec<Vec<Bool>> =
            PlaceId::all(map.places).map(|place| vec![is_source(place)]).collect();
        let mut collectable = vec![Vec::new(); world.spots.len()];
        for edge in &map.edges {
            let never = range.high - range.low + 1;
            let cost =
                self.with_terms(edge.needs, |terms| least_cost(&map.exprs, terms, edge.needs, id, never));
            let formula = &mut self.encoding.formula;
            let left = formula.sum([(1, best[edge.from]), (-1, cost)]);
            let can_pay = [formula.at_most(cost, 0), formula.at_least(left, floor)];
            let can_pay = formula.any(can_pay);
            let can_take = formula.all([self.on[circuit.places[edge.from]], can_pay]);
            let may_refill = match edge.kind {
                EdgeKind::Collect(spot) => {
                    collectable[spot].push(can_take);
                    let content = trial.placement.contents[spot];
                    refills(&world.steps[edge.step].effects)
                        || content.item().map_or(content == Content::Undecided && stock_refills, item_refills)
                }
                _ => edge.refill.0[lane] > 0,
            };
            let carries =
                [formula.le(best[edge.to], left), ranks.before(formula, edge.from.index(), edge.to.index())];
            supports[edge.to]
                .push(formula.all(carries.into_iter().filter(|_| !may_refill).chain([can_take])));
        }
        for (place, support) in PlaceId::all(map.places).zip(supports) {
            let fits = self.encoding.formula.le(best[place], capacity);
            self.encoding.assert_any([!self.on[circuit.places[place]], fits]);
            self.encoding.assert_any(support.into_iter().chain([!self.on[circuit.places[place]]]));
        }
        // A gate that other things share may be on with the spot out of reach.
        for (spot, options) in collectable.into_iter().enumerate() {
            let gate = circuit.established[spot];
            if circuit.kinds[gate] == GateKind::Established(spot) && !self.outset.is_on(gate) {
                self.encoding.assert_any(options.into_iter().chain([!self.on[gate]]));
            }
        }
    }

    fn with_terms(&mut self, expr: ExprId, build: impl FnOnce(&mut Terms) -> Int) -> Int {
        let exprs = &self.encoding.board.map.exprs;
        let mut read = self.leaves(&Reads::of(exprs, [expr]).leaves, None);
        build(&mut Terms::new(exprs, &mut self.encoding.formula, &mut read))
    }
}

/// The least that meeting `expr` takes of the resource, or at least `never` if it cannot be met.
fn least_cost(exprs: &Exprs, terms: &mut Terms, expr: ExprId, resource: ResourceId, never: i64) -> Int {
    let [nothing, too_much] = [0, never].map(|amount| terms.formula.constant(amount));
    if !exprs.spends(expr) {
        let holds = terms.truth(expr);
        return terms.formula.choose(holds, nothing, too_much);
    }
    let mut cost_of = |operand: &ExprId| least_cost(exprs, terms, *operand, resource, never);
    let cost = match &exprs[expr] {
        Expr::All(operands) => {
            let costs: Vec<_> = operands.iter().map(|operand| (1, cost_of(operand))).collect();
            terms.formula.sum(costs)
        }
        Expr::Any(operands) => {
            let costs: Vec<_> = operands.iter().map(cost_of).collect();
            costs.into_iter().fold(too_much, |least, cost| terms.formula.min(least, cost))
        }
        Expr::If([test, then, otherwise]) => {
            let (then, otherwise, test) = (cost_of(then), cost_of(otherwise), terms.truth(*test));
            terms.formula.choose(test, then, otherwise)
        }
        &Expr::Spend(purse, amount) if purse == Purse::Resource(resource) => terms.number(amount),
        _ => nothing,
    };
    terms.formula.min(cost, too_much)
}
