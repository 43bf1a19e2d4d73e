//! What spending keys can lose, in a world where more is never worse but the player may not get back.
//!
//! It lists the sets of payments that may be possible, rather than every state. Whoever has just made a payment is no
//! worse off than a player at the same place with nothing else done and no resources left, who is in debt for the
//! keys. What that player can collect is not lost. Anything else counts only once a real play is seen to lose it.

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::circuit::{Closure, Undecided};
use super::map::{EdgeId, EdgeKind, PlaceId};
use super::polarity::Reads;
use super::quest::Quest;
use super::referee::{Cost, Referee, State, Turn, add_costs};
use super::search::Hunt;
use super::trial::Trial;
use crate::world::{Content, Expr, ExprId, ItemId, Leaf, Placement, Purse, Range, SpotId};

/// An edge with more prices than this is left to the listing of states.
const MOST_PRICES: usize = 16;
/// A closure that owes this many of a key opens no door with it.
const DEBT: i64 = 1 << 40;

/// A door, and the keys paid for it.
type Payment = (EdgeId, Cost);

struct Squander<'s, 'a, 't> {
    trial: &'s Trial<'a, 't>,
    referee: Referee<'s>,
    start: State,
    keys: &'a [ItemId],
    doors: Vec<EdgeId>,
    /// The placement with no keys in it.
    keyless: Placement,
}

impl Trial<'_, '_> {
    /// The locations of [`lost_by_spending`](Self::lost_by_spending), unless the two sides do not meet.
    pub(super) fn lost_by_payments(&self) -> Result<Option<FixedBitSet>, Unknown> {
        Squander::new(self).map_or(Ok(None), |squander| squander.lost())
    }
}

impl<'s, 'a, 't> Squander<'s, 'a, 't> {
    /// `None` unless more is never worse, and keys are good for nothing but doors that are paid for once.
    fn new(trial: &'s Trial<'a, 't>) -> Option<Self> {
        let (board, world, map) = (trial.board, &trial.board.world, &trial.board.map);
        let keys = &board.keys[..];
        let reads = Reads::of(&world.exprs, world.conditions().chain(world.amounts()));
        let takes_keys = |&edge: &EdgeId| {
            let needs = map.edges[edge].needs;
            map.exprs.spends(needs)
                && Reads::of(&map.exprs, [needs]).purses.into_iter().any(|it| it.key().is_some())
        };
        let doors: Vec<EdgeId> = EdgeId::all(map.edges.len()).filter(takes_keys).collect();
        let is_plain =
            |&key: &ItemId| reads.lean(Leaf::Count(key)).is_none() && world.items[key].counts_as.len() == 1;
        let is_fit = board.hazards.negated.is_clear()
            && map.roles.mapped.iter().all(Option::is_some)
            && !map.roles.resources.iter().any(|role| role.is_intricate())
            && keys.iter().all(is_plain)
            && doors.iter().all(|&door| map.edges[door].kind != EdgeKind::Repeat);
        let mut keyless = Placement::clone(&trial.placement);
        let gives_keys = |item: ItemId| world.items[item].counts_as.iter().any(|gain| keys.contains(&gain.0));
        let holders = keyless.contents.iter_mut().filter(|content| content.item().is_some_and(gives_keys));
        holders.for_each(|content| *content = Content::Empty);
        let referee = Referee { world, placement: &trial.placement };
        is_fit.then(|| Self { trial, referee, start: referee.start(trial.progress), keys, doors, keyless })
    }

    fn lost(&self) -> Result<Option<FixedBitSet>, Unknown> {
        let (world, map) = (&self.trial.board.world, &self.trial.board.map);
        let (mut lost, mut doubtful) = (world.no_spots(), world.no_spots());
        let mut reachable = self.ahead(&self.start, false)?;
        world.spots.iter().enumerate().filter(|it| it.1.is_event).for_each(|it| reachable.remove(it.0));
        let (mut pending, mut met) = (vec![Vec::<Payment>::new()], FxHashSet::default());
        let mut judged = FxHashSet::default();
        while let Some(before) = pending.pop() {
            let Some(offers) = self.offers(&before) else { return Ok(None) };
            for offer in offers {
                self.trial.effort.check(met.len(), 64 * (before.len() + 1) * (met.len() + judged.len()))?;
                let place = map.edges[offer.0].to;
                let payments = [&before[..], &[offer]].concat();
                let mut made: Vec<_> =
                    payments.iter().map(|(door, cost)| (self.fact(*door), cost.clone())).collect();
                made.sort_unstable();
                if judged.insert((made.clone(), place)) {
                    let kept = self.ahead(&self.worst(&payments, place), true)?;
                    let at_risk: FixedBitSet = reachable.difference(&kept).collect();
                    if !at_risk.is_subset(&lost) {
                        doubtful.extend(at_risk.ones());
                        lost.extend(self.lost_in_play(&payments)?.intersection(&reachable));
                    }
                }
                pending.extend(met.insert(made).then_some(payments));
            }
        }
        Ok(doubtful.is_subset(&lost).then_some(lost))
    }

    fn fact(&self, door: EdgeId) -> usize {
        self.trial.board.map.edges[door].kind.fact(&self.trial.board.world).expect("a door is paid for once")
    }

    /// The spots that are collected, or still can be; if `is_dry`, with no one-time refill left.
    fn ahead(&self, state: &State, is_dry: bool) -> Result<FixedBitSet, Unknown> {
        let hunt = self.trial.hunt().starting_from(state.clone());
        let mut spots = if is_dry { hunt.at_worst() } else { hunt }.survey()?.collected;
        spots.extend(state.marks.ones().take_while(|&fact| fact < self.referee.world.spots.len()));
        Ok(spots)
    }

    /// The start, with the payments made and what they yield in hand.
    fn after(&self, payments: &[Payment]) -> State {
        let (world, mut state) = (self.referee.world, self.start.clone());
        for (door, cost) in payments {
            state.marks.insert(self.fact(*door));
            let content = self.referee.content(self.trial.board.map.edges[*door].step);
            content.item().into_iter().for_each(|item| state.gain(world, item, 1));
            cost.iter().for_each(|&(purse, amount)| {
                purse.key().into_iter().for_each(|key| state.held[key] -= amount)
            });
        }
        state
    }

    fn worst(&self, payments: &[Payment], place: PlaceId) -> State {
        let mut state = self.after(payments);
        self.trial.board.map.put(&mut state, place);
        state.levels = self.referee.world.resources.iter().map(|resource| resource.range.low).collect();
        state
    }

    /// Covers all that a player can do who makes no other payments than these.
    fn bound(&self, payments: &[Payment]) -> Closure<'a> {
        let (board, mut progress) = (self.trial.board, self.trial.progress.clone());
        let mut contents = self.trial.placement.contents.clone();
        for &(door, _) in payments {
            match board.map.edges[door].kind {
                EdgeKind::Collect(spot) => {
                    progress.done.push(spot);
                    progress.have.extend(
                        std::mem::replace(&mut contents[spot], Content::Empty).item().map(|it| (it, 1)),
                    );
                }
                EdgeKind::Open(lock) => progress.opened.push(lock),
                EdgeKind::Repeat => {}
            }
        }
        let mut bound = Closure::new(board, &self.trial.placement, Undecided::Helps);
        self.keys.iter().for_each(|&key| bound.gain(key, -DEBT));
        bound.resume(&progress);
        progress.at.into_iter().for_each(|node| bound.stand_at(node));
        bound.run(&contents);
        bound
    }

    /// Covers the payments that can come after these. `None` if a door has too many prices.
    fn offers(&self, payments: &[Payment]) -> Option<Vec<Payment>> {
        let (board, bound, marks) = (self.trial.board, self.bound(payments), self.after(payments).marks);
        let paid = payments.iter().fold(Cost::new(), |all, payment| add_costs(&all, &payment.1));
        let is_affordable = |cost: &Cost| {
            let has = |purse: Purse| purse.key().map_or(0, |key| bound.gained[key] + DEBT);
            !cost.is_empty() && add_costs(&paid, cost).iter().all(|&(purse, amount)| amount <= has(purse))
        };
        let mut offers = Vec::new();
        for &door in self.doors.iter().filter(|&&door| !marks[self.fact(door)]) {
            let edge = &board.map.edges[door];
            let is_skipped =
                matches!(edge.kind, EdgeKind::Collect(spot) if self.trial.progress.skip.contains(&spot));
            if !is_skipped && bound.is_on(board.circuit.places[edge.from]) {
                offers.extend(
                    self.prices(edge.needs, &bound)?.into_iter().filter(is_affordable).map(|it| (door, it)),
                );
            }
        }
        Some(offers)
    }

    /// Covers the keys that a player within the bound may pay to meet the requirement.
    fn prices(&self, needs: ExprId, bound: &Closure) -> Option<Vec<Cost>> {
        let (world, exprs) = (self.referee.world, &self.trial.board.map.exprs);
        let read = |leaf| match leaf {
            Leaf::Count(item) => Range::new(0, bound.gained[item].min(world.items[item].most)),
            Leaf::Level(resource) => world.resources[resource].range,
            Leaf::Variable(variable) => world.variables[variable].domain.range(),
            Leaf::Collected(spot) => Range::new(0, bound.reaches(spot).into()),
            Leaf::Visited(_) | Leaf::Opened(_) => Range::TRUTH,
            Leaf::Random(_) | Leaf::Placed(_) | Leaf::Joined(..) => self.trial.placement.read(world, leaf),
        };
        let of_each =
            |parts: &[ExprId]| parts.iter().map(|&part| self.prices(part, bound)).collect::<Option<Vec<_>>>();
        let mut prices: Vec<Cost> = match &exprs[needs] {
            _ if !exprs.spends(needs) => {
                exprs.can_be(needs, true, &read).then(Cost::new).into_iter().collect()
            }
            &Expr::Spend(purse @ Purse::Consumable(_), amount) => {
                let Range { low, high } = exprs.bounds(amount, &read);
                let price = |amount| (amount > 0).then_some((purse, amount)).into_iter().collect();
                (low.max(0)..=high).take(MOST_PRICES + 1).map(price).collect()
            }
            Expr::All(parts) => of_each(parts)?.into_iter().try_fold(vec![Cost::new()], |all, part| {
                let sums = all.iter().flat_map(|sum| part.iter().map(|price| add_costs(sum, price)));
                Some(sums.collect::<Vec<_>>()).filter(|sums| sums.len() <= MOST_PRICES)
            })?,
            Expr::Any(parts) => of_each(parts)?.concat(),
            Expr::If(parts) => of_each(&parts[1..])?.concat(),
            _ => vec![Cost::new()],
        };
        let is_few = prices.len() <= MOST_PRICES;
        prices.sort_unstable();
        prices.dedup();
        is_few.then_some(prices)
    }

    /// What the last of the payments loses, in a play that makes them in order. Nothing if none is found.
    fn lost_in_play(&self, payments: &[Payment]) -> Result<FixedBitSet, Unknown> {
        let (mut before, mut after) = (self.start.clone(), self.start.clone());
        for payment in payments {
            let Some(states) = self.pay(&after, payment)? else {
                return Ok(FixedBitSet::new());
            };
            [before, after] = states;
        }
        let [before, after] = [before, after].map(|state| self.ahead(&state, false));
        Ok(before?.difference(&after?).collect())
    }

    /// Walks to the door with no spending, directly or else collecting all that may help, and pays. Gives
    /// the states on either side of that.
    fn pay(&self, from: &State, (door, price): &Payment) -> Result<Option<[State; 2]>, Unknown> {
        let Trial { board, progress, effort, .. } = *self.trial;
        let (edge, mut penniless) = (&board.map.edges[*door], from.clone());
        self.keys.iter().for_each(|&key| penniless.held[key] = 0);
        let hunt = || Hunt::new(board, &self.keyless, progress, effort).starting_from(penniless.clone());
        let helps = |&spot: &SpotId| {
            let holds = self.trial.placement.contents[spot].item();
            !from.marks[spot.index()]
                && self.fact(*door) != spot.index()
                && (board.hazards.read[spot.index()] || holds.is_some_and(|item| board.hazards.useful[item]))
        };
        let helpful: Vec<SpotId> = hunt().survey()?.collected.ones().map(SpotId::new).filter(helps).collect();
        for wanted in [Vec::new(), helpful] {
            let quest = Quest { wanted, stand: Some(vec![board.map.node(edge.from)]), ..Quest::default() };
            let (Some(play), mut before) = (hunt().play(&quest)?, from.clone()) else { continue };
            if !play.iter().all(|turn| self.referee.take(&mut before, turn)) {
                continue;
            }
            let is_price = |cost: &Cost| cost.iter().filter(|paid| paid.0.key().is_some()).eq(price);
            let Some(cost) = self.referee.costs(&before, edge.step).into_iter().find(is_price) else {
                continue;
            };
            let mut after = before.clone();
            if self.referee.take(&mut after, &Turn { step: edge.step, cost: cost[..].into() }) {
                return Ok(Some([before, after]));
            }
        }
        Ok(None)
    }
}
