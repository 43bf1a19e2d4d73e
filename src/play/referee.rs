//! The rules of play, as plainly as they can be written.
//!
//! Every play that a shortcut finds is replayed here before it is reported, so nothing in this file may
//! lean on an analysis of the world.

use fixedbitset::FixedBitSet;
use smallvec::{SmallVec, smallvec};

use crate::world::{
    Content, Effect, Expr, ExprId, ItemId, Leaf, LockId, NodeId, Placement, Purse, ResourceId, SpotId,
    StepId, StepKind, World,
};

/// One step of a play, and what the player chose to pay for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The step taken.
    pub step: StepId,
    /// The amounts paid, sorted by purse. None is zero.
    pub cost: Box<[(Purse, i64)]>,
}

/// The turns of a player, from the start.
pub type Play = Vec<Turn>;

/// A game in progress. The default is a fresh game.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// Items held on top of the starting ones.
    pub have: Vec<(ItemId, u32)>,
    /// Spots that are collected and yield nothing more.
    pub done: Vec<SpotId>,
    /// Locks that are open.
    pub opened: Vec<LockId>,
    /// Spots to leave alone.
    pub skip: Vec<SpotId>,
    /// Where the player stands, if not at the start.
    pub at: Option<NodeId>,
}

pub(crate) static FRESH: Progress =
    Progress { have: Vec::new(), done: Vec::new(), opened: Vec::new(), skip: Vec::new(), at: None };

/// Amounts to pay, sorted by purse. None is zero.
pub(crate) type Cost = SmallVec<[(Purse, i64); 1]>;

/// Ways to pay, of which there is mostly one.
type Costs = SmallVec<[Cost; 1]>;

/// A test on costs that no larger cost passes if a smaller one fails. It keeps the ways to pay from multiplying.
type Limit<'l> = &'l dyn Fn(&[(Purse, i64)]) -> bool;

pub(crate) fn add_costs(a: &[(Purse, i64)], b: &[(Purse, i64)]) -> Cost {
    let mut total = Cost::from_slice(a);
    for &(purse, amount) in b {
        match total.binary_search_by_key(&purse, |entry| entry.0) {
            Ok(index) => total[index].1 = total[index].1.saturating_add(amount),
            Err(index) => total.insert(index, (purse, amount)),
        }
    }
    total
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub node: NodeId,
    /// By item: gained and not spent.
    pub held: Vec<i64>,
    pub levels: Vec<i64>,
    pub variables: Vec<i64>,
    /// The facts that are spots, locks and nodes.
    pub marks: FixedBitSet,
}

impl State {
    /// Adds `copies` of `item`, or takes them back if negative.
    pub fn gain(&mut self, world: &World, item: ItemId, copies: i64) {
        for &(counted, each) in &world.items[item].counts_as {
            self.held[counted] = self.held[counted].saturating_add(each.saturating_mul(copies));
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Referee<'a> {
    pub world: &'a World,
    /// An undecided random is at its lowest, an undecided end is joined to nothing.
    pub placement: &'a Placement,
}

impl Referee<'_> {
    #[inline]
    pub fn read(&self, state: &State, leaf: Leaf) -> i64 {
        let (world, placement) = (self.world, self.placement);
        match leaf {
            Leaf::Count(item) => state.held[item].min(world.items[item].most),
            Leaf::Level(resource) => state.levels[resource],
            Leaf::Variable(variable) => state.variables[variable],
            Leaf::Visited(node) => state.marks.contains(world.visited(node)).into(),
            Leaf::Collected(spot) => state.marks.contains(world.collected(spot)).into(),
            Leaf::Opened(lock) => state.marks.contains(world.opened(lock)).into(),
            Leaf::Random(_) | Leaf::Placed(_) | Leaf::Joined(..) => placement.read(world, leaf).low,
        }
    }

    /// The value of an expression that has no `spend`.
    pub fn value(&self, state: &State, expr: ExprId) -> i64 {
        self.world.exprs.value(expr, &|leaf| self.read(state, leaf))
    }

    #[inline]
    pub fn holds(&self, state: &State, expr: ExprId) -> bool {
        expr == ExprId::TRUE || self.value(state, expr) != 0
    }

    /// Every cost within the limit at which all of `operands` can be met.
    fn costs_of_all(&self, state: &State, operands: &[ExprId], limit: Limit) -> Costs {
        operands.iter().fold(smallvec![Cost::new()], |totals, &operand| {
            let costs = self.costs_of(state, operand, limit);
            let sums = totals.iter().flat_map(|total| costs.iter().map(|cost| add_costs(total, cost)));
            distinct(sums.filter(|sum| limit(sum)).collect())
        })
    }

    fn costs_of(&self, state: &State, expr: ExprId, limit: Limit) -> Costs {
        match &self.world.exprs[expr] {
            Expr::All(operands) if self.world.exprs.spends(expr) => self.costs_of_all(state, operands, limit),
            Expr::Any(operands) if self.world.exprs.spends(expr) => {
                distinct(operands.iter().flat_map(|&operand| self.costs_of(state, operand, limit)).collect())
            }
            Expr::If([test, then, otherwise]) => {
                self.costs_of(state, if self.holds(state, *test) { *then } else { *otherwise }, limit)
            }
            Expr::Spend(purse, amount) => match self.value(state, *amount) {
                0 => smallvec![Cost::new()],
                amount => smallvec![smallvec![(*purse, amount)]],
            },
            _ => self.holds(state, expr).then(Cost::new).into_iter().collect(),
        }
    }

    pub fn can_afford(&self, state: &State, cost: &[(Purse, i64)]) -> bool {
        cost.iter().all(|&(purse, amount)| match purse {
            Purse::Consumable(item) => amount <= state.held[item],
            Purse::Resource(resource) => {
                let floor = self.value(state, self.world.resources[resource].floor);
                state.levels[resource].checked_sub(amount).is_some_and(|left| left >= floor)
            }
        })
    }

    fn is_past_lock(&self, state: &State, step: StepId) -> bool {
        matches!(self.world.steps[step].kind,
            StepKind::Move { lock: Some(lock), .. } if state.marks.contains(self.world.opened(lock)))
    }

    /// What the step asks for in this state, or `None` if it is not at hand.
    #[inline]
    fn requirements(&self, state: &State, id: StepId) -> Option<[ExprId; 2]> {
        let step = &self.world.steps[id];
        let everywhere = step.at.len() == self.world.nodes.len();
        let spent =
            matches!(step.kind, StepKind::Collect(spot) if state.marks.contains(self.world.collected(spot)));
        let at_hand = !spent && (everywhere || step.at.binary_search(&state.node).is_ok());
        (at_hand && self.holds(state, step.guard))
            .then(|| [if self.is_past_lock(state, id) { ExprId::TRUE } else { step.needs }, step.always])
    }

    /// Every cost at which the player may take the step.
    pub fn costs(&self, state: &State, step: StepId) -> Costs {
        self.costs_within(state, step, &|_| true)
    }

    pub fn costs_within(&self, state: &State, step: StepId, limit: Limit) -> Costs {
        let limit = |cost: &[_]| limit(cost) && self.can_afford(state, cost);
        self.requirements(state, step).map_or_else(Costs::new, |all| self.costs_of_all(state, &all, &limit))
    }

    #[inline]
    pub fn allows(&self, state: &State, step: StepId, cost: &[(Purse, i64)]) -> bool {
        match self.requirements(state, step) {
            None => false,
            Some([ExprId::TRUE, ExprId::TRUE]) => cost.is_empty(),
            Some(all) if all.iter().any(|&expr| self.world.exprs.spends(expr)) => {
                let is_paid =
                    |part: &(Purse, i64)| cost.iter().any(|paid| paid.0 == part.0 && paid.1 >= part.1);
                let parts = self.costs_within(state, step, &|part| part.iter().all(is_paid));
                parts.iter().any(|offered| offered[..] == *cost)
            }
            Some(all) => cost.is_empty() && all.iter().all(|&expr| self.holds(state, expr)),
        }
    }

    /// What the step yields.
    pub fn content(&self, step: StepId) -> Content {
        match self.world.steps[step].kind {
            StepKind::Collect(spot) => self.placement.contents[spot],
            _ => Content::Empty,
        }
    }

    /// Takes a step that is allowed, finding `content`. False, with the state spoiled, if it would set a
    /// variable outside its range.
    #[must_use]
    pub fn apply(&self, state: &mut State, id: StepId, cost: &[(Purse, i64)], content: Content) -> bool {
        let (world, step) = (self.world, &self.world.steps[id]);
        for &(purse, amount) in cost {
            match purse {
                Purse::Consumable(item) => state.held[item] -= amount,
                Purse::Resource(resource) => state.levels[resource] -= amount,
            }
        }
        let effects = if self.is_past_lock(state, id) { &[] } else { &step.effects[..] };
        match step.kind {
            StepKind::Collect(spot) => state.marks.insert(world.collected(spot)),
            StepKind::Move { lock: Some(lock), .. } => state.marks.insert(world.opened(lock)),
            _ => {}
        }
        let mut possible = content.item().is_none_or(|item| {
            state.gain(world, item, 1);
            self.run_all(state, &world.items[item].effects)
        }) && self.run_all(state, effects);
        // Most moves change nothing that a capacity could read.
        let mut is_idle = false;
        if let StepKind::Move { to, lock } = step.kind {
            let from = std::mem::replace(&mut state.node, to);
            let was_visited = state.marks.put(world.visited(to));
            is_idle = was_visited && lock.is_none() && cost.is_empty() && effects.is_empty();
            let mut entered = world.entered(from, to).inspect(|_| is_idle = false);
            possible = possible && entered.all(|effect| self.run(state, effect));
        }
        if !is_idle {
            self.clamp(state);
        }
        possible
    }

    #[inline]
    fn run_all(&self, state: &mut State, effects: &[Effect]) -> bool {
        effects.iter().all(|&effect| self.run(state, effect))
    }

    fn run(&self, state: &mut State, effect: Effect) -> bool {
        match effect {
            Effect::Set(variable, value) => {
                let value = self.value(state, value);
                if !self.world.variables[variable].domain.range().contains(value) {
                    return false;
                }
                state.variables[variable] = value;
            }
            Effect::Refill(resource, amount) => {
                let amount = amount.map(|amount| self.value(state, amount));
                let level = amount.map_or(i64::MAX, |amount| state.levels[resource].saturating_add(amount));
                state.levels[resource] = level.min(self.capacity(state, resource));
            }
        }
        true
    }

    pub fn capacity(&self, state: &State, resource: ResourceId) -> i64 {
        self.value(state, self.world.resources[resource].capacity)
    }

    #[inline]
    fn clamp(&self, state: &mut State) {
        for resource in ResourceId::all(state.levels.len()) {
            state.levels[resource] = state.levels[resource].min(self.capacity(state, resource));
        }
    }

    /// The state before the first step. A `set` that would leave its range does nothing here.
    pub fn start(&self, progress: &Progress) -> State {
        let world = self.world;
        let mut state = State {
            node: progress.at.unwrap_or(world.start),
            held: vec![0; world.items.len()],
            levels: vec![0; world.resources.len()],
            variables: vec![0; world.variables.len()],
            marks: world.no_facts(),
        };
        state.marks.extend([world.visited(world.start), world.visited(state.node)]);
        state.marks.extend(progress.done.iter().map(|&spot| world.collected(spot)));
        state.marks.extend(progress.opened.iter().map(|&lock| world.opened(lock)));
        let starting = ItemId::all(world.items.len()).map(|item| (item, world.items[item].starting));
        let mut starting: Vec<_> =
            starting.chain(progress.have.iter().copied()).filter(|held| held.1 > 0).collect();
        starting.sort_unstable();
        for &(item, copies) in &starting {
            state.gain(world, item, copies.into());
        }
        state.variables =
            world.variables.iter().map(|variable| self.value(&state, variable.initial)).collect();
        state.levels = world.resources.iter().map(|resource| self.value(&state, resource.initial)).collect();
        self.clamp(&mut state);
        for (item, copies) in starting.into_iter().map(|(item, copies)| (&world.items[item], copies)) {
            let sets = item.effects.iter().filter(|effect| matches!(effect, Effect::Set(..)));
            for _ in 0..if item.effects.is_empty() { 0 } else { copies } {
                sets.clone().for_each(|&set| _ = self.run(&mut state, set));
            }
        }
        for &entry in &world.nodes[state.node].entries {
            world.entries[entry].iter().for_each(|&effect| _ = self.run(&mut state, effect));
        }
        self.clamp(&mut state);
        state
    }

    /// Takes the turn. False, with the state spoiled, if the rules refuse it.
    #[inline]
    #[must_use]
    pub fn take(&self, state: &mut State, Turn { step, cost }: &Turn) -> bool {
        self.allows(state, *step, cost) && self.apply(state, *step, cost, self.content(*step))
    }

    /// The state after `play`, or the index of the first turn that the rules refuse.
    pub fn replay(&self, progress: &Progress, play: &[Turn]) -> Result<State, usize> {
        let mut state = self.start(progress);
        play.iter().position(|turn| !self.take(&mut state, turn)).map_or(Ok(state), Err)
    }
}

fn distinct(mut costs: Costs) -> Costs {
    costs.sort_unstable();
    costs.dedup();
    costs
}

impl World {
    /// The spots that a play collects, in order.
    pub(crate) fn collected_in<'a>(&'a self, play: &'a [Turn]) -> impl Iterator<Item = SpotId> {
        play.iter().filter_map(|turn| match self.steps[turn.step].kind {
            StepKind::Collect(spot) => Some(spot),
            _ => None,
        })
    }

    /// The `on enter` effects that a move runs, in order.
    #[inline]
    pub(crate) fn entered(&self, from: NodeId, to: NodeId) -> impl Iterator<Item = Effect> {
        let entries = if self.entries.is_empty() { &[] } else { &self.nodes[to].entries[..] };
        let fresh = entries.iter().filter(move |entry| !self.nodes[from].entries.contains(entry));
        fresh.flat_map(|&entry| self.entries[entry].iter().copied())
    }
}
