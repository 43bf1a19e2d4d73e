//! The search for a play in any world: one-way moves, negation, state, consumables and resources.
//!
//! A position stands for all that a [`Walk`] reaches from it. A step that is taken once and cannot hurt is an
//! *errand*: it is run at once if the player can come back no worse off. Every other step is a branch. A
//! position is dropped when an earlier one had at least as much and could walk to it.
//!
//! Few of the things that could hurt ever do, so only the *tracked* hazards are branched on. The others are
//! taken as errands, in one of two ways:
//!
//! - a **real** search suffers their harm, so what it finds is a play, but it may miss one;
//! - a **hopeful** search may also pretend that a negation still holds or that a one-time refill works again,
//!   so it misses nothing. It pretends only when it must, and notes the hazards to blame.
//!
//! If the first fails and the second does not, the blamed hazards are tracked and both run again. That ends,
//! as with everything tracked the two are the same search.

mod advance;
mod index;
mod journal;
mod prices;
mod refine;
mod walk;

pub(crate) use index::Index;
pub(crate) use refine::Hunt;

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use self::advance::{Branch, Sight};
use self::index::RuleId;
use self::journal::{Hop, Journal};
use self::prices::{Price, Prices, Tariff};
use self::walk::Walk;
use super::board::Board;
use super::effort::{Effort, check_memory};
use super::levels::Levels;
use super::map::{Edge, EdgeId, EdgeKind, PlaceId};
use super::quest::{Quest, Survey};
use super::referee::{Referee, State};
use crate::world::{Content, ItemId, ItemKind, Leaf, NodeId, Purse, Range, SpotId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tier {
    Real,
    Hopeful,
}

#[derive(Clone)]
pub(crate) struct Position {
    /// Its node, mapped variables and walked levels are the anchor.
    state: State,
    capacity: Levels,
    /// By tier.
    prices: [Prices; 2],
    /// The hazards that had to be wished away to get here.
    blame: Vec<usize>,
}

/// What stays the same through one run of a search.
#[derive(Clone, Copy)]
struct Terms<'a> {
    board: &'a Board,
    referee: Referee<'a>,
    effort: &'a Effort<'a>,
    quest: &'a Quest<'a>,
    tier: Tier,
    tracked: &'a FixedBitSet,
    /// The spots to leave alone.
    skipped: &'a FixedBitSet,
    /// A state that the player is never below: what a hopeful search pretends that they may still be in.
    least: &'a State,
    /// By spot: plenty of what it refills.
    refills: &'a [Levels],
    /// Whether the one-time refills may all have been used up already.
    is_dry: bool,
}

struct Search<'a> {
    terms: Terms<'a>,
    board: &'a Board,
    index: &'a Index,
    effort: &'a Effort<'a>,
    tariff: Tariff,
    /// By spot: whether it is tracked or holds something that is, and whether it can hurt at all.
    risky: FixedBitSet,
    harmful: FixedBitSet,
    has_triggers: bool,
    /// The edges that establish something of use.
    tasks: Vec<EdgeId>,
    /// The walks of the positions met so far, and what each had done, by all that is not monotone.
    met: FxHashMap<Vec<i64>, Vec<(FixedBitSet, Walk)>>,
    bytes: usize,
    journal: Option<Journal>,
    /// What real positions could get, and what any could.
    surveys: Option<[Survey; 2]>,
    /// The most that one position had collected.
    furthest: FixedBitSet,
}

/// A position whose errands are run, and the branches from it that are left.
struct Frame {
    position: Position,
    sights: [Option<Sight>; 2],
    branches: Vec<Branch>,
    journal: (usize, Vec<(PlaceId, Levels, Hop)>),
}

impl<'a> Search<'a> {
    fn new(terms: Terms<'a>) -> Self {
        let Terms { board, referee, tracked, .. } = terms;
        let (world, hazards) = (&board.world, &board.hazards);
        let (mut risky, mut harmful, mut useful) =
            (tracked.clone(), hazards.negated.clone(), hazards.read.clone());
        useful.extend(terms.quest.wanted.iter().map(|spot| spot.index()));
        useful.insert_range(world.spots.len()..world.spots.len() + world.locks.len());
        for (spot, content) in referee.placement.contents.iter().enumerate() {
            if let Content::Item(item) = *content {
                risky.set(spot, risky[spot] || world.gains(item).any(|fact| tracked[fact]));
                harmful.set(spot, harmful[spot] || hazards.can_harm(world, item));
                useful.set(spot, useful[spot] || hazards.useful[item]);
            }
            useful.set(spot, (useful[spot] || terms.refills[spot] != Levels::ZERO) && !terms.skipped[spot]);
        }
        let facts = useful.ones().take_while(|&fact| fact < world.spots.len() + world.locks.len());
        let nodes = world.visited(NodeId::new(0))..world.gained(ItemId::new(0));
        Self {
            terms,
            board,
            index: board.index(),
            effort: terms.effort,
            tariff: Tariff::new(),
            has_triggers: hazards.pinned.contains_any_in_range(nodes),
            tasks: facts.flat_map(|fact| board.map.establishing.get(fact)).copied().collect(),
            risky,
            harmful,
            met: FxHashMap::default(),
            bytes: 0,
            journal: None,
            surveys: None,
            furthest: world.no_facts(),
        }
    }

    /// The blame of a position after `state` that meets the quest, if the search finds one.
    fn run(&mut self, state: State) -> Result<Option<Vec<usize>>, Unknown> {
        let prices = Prices::unknown(self.index);
        let capacity = self.capacity(&state);
        let mut next =
            Some(Position { state, capacity, prices: [prices.clone(), prices], blame: Vec::new() });
        let mut frames: Vec<Frame> = Vec::new();
        loop {
            if let Some(mut position) = next.take().filter(|position| !self.is_dominated(&position.state)) {
                self.effort.spend()?;
                let Some(mut sights) = self.settle(&mut position)? else { return Ok(Some(position.blame)) };
                let branches = self.branches(&mut position, &mut sights)?;
                self.remember(&position.state, &sights)?;
                let journal =
                    self.journal.as_ref().map(|journal| (journal.hops.len(), journal.returning.clone()));
                frames.push(Frame { position, sights, branches, journal: journal.unwrap_or_default() });
            }
            let Some(frame) = frames.last_mut() else { return Ok(None) };
            match frame.branches.pop() {
                Some(branch) => next = self.take_branch(frame, branch),
                None => _ = frames.pop(),
            }
        }
    }

    fn take_branch(&mut self, frame: &Frame, branch: Branch) -> Option<Position> {
        let state = self.state_after(&frame.position.state, &frame.sights, &branch)?;
        if self.is_dominated(&state) {
            return None;
        }
        if let Some(journal) = &mut self.journal {
            journal.hops.truncate(frame.journal.0);
            journal.returning.clone_from(&frame.journal.1);
        }
        let mut position = frame.position.clone();
        self.move_on(&mut position, &frame.sights, branch, state);
        Some(position)
    }

    /// All of a state of which more is not simply better.
    fn signature(&self, state: &State) -> Vec<i64> {
        let (world, roles) = (&self.board.world, &self.board.map.roles);
        let risks = state
            .marks
            .as_slice()
            .iter()
            .zip(self.risky.as_slice())
            .map(|(done, risky)| (done & risky) as i64);
        let variables = state.variables.iter().zip(&roles.mapped).filter(|(_, mapped)| mapped.is_none());
        let levels = state.levels.iter().zip(&roles.resources).filter(|(_, role)| role.is_intricate());
        let items = ItemId::all(world.items.len());
        let counted =
            items.filter(|&id| world.items[id].kind == ItemKind::Consumable).map(|id| state.held[id]);
        risks.chain(variables.map(|pair| *pair.0)).chain(levels.map(|pair| *pair.0)).chain(counted).collect()
    }

    fn is_dominated(&self, state: &State) -> bool {
        let (place, levels) = self.anchor(state);
        let dominates = |(done, walk): &(FixedBitSet, Walk)| {
            walk.covering(place, levels).is_some() && state.marks.is_subset(done)
        };
        self.met.get(&self.signature(state)).is_some_and(|met| met.iter().rev().any(dominates))
    }

    fn remember(&mut self, state: &State, sights: &[Option<Sight>; 2]) -> Result<(), Unknown> {
        if state.marks.count_ones(..) > self.furthest.count_ones(..) {
            self.furthest.clone_from(&state.marks);
        }
        let Some(walk) = sights.iter().flatten().last().map(|sight| sight.out.summary()) else {
            return Ok(());
        };
        let signature = self.signature(state);
        // The position itself stays on the stack for a while, with its prices and walks.
        self.bytes +=
            3 * walk.bytes() + 8 * (signature.len() + state.held.len() + self.index.rules.len()) + 512;
        self.met.entry(signature).or_default().push((state.marks.clone(), walk));
        check_memory(self.bytes)
    }

    fn anchor(&self, state: &State) -> (PlaceId, Levels) {
        let map = &self.board.map;
        (map.place(state.node, map.roles.mode_of(&state.variables)), map.roles.levels(|id| state.levels[id]))
    }

    fn set_anchor(&self, state: &mut State, place: PlaceId, levels: Levels) {
        let map = &self.board.map;
        state.node = map.node(place);
        for mapped in map.roles.mapped.iter().flatten() {
            state.variables[mapped.variable] = mapped.value_in(map.mode(place));
        }
        map.roles.walked.iter().zip(levels.0).for_each(|(&id, level)| state.levels[id] = level.into());
    }

    fn capacity(&self, state: &State) -> Levels {
        self.board.map.roles.levels(|id| self.terms.referee.capacity(state, id))
    }

    /// What a walk adds to the levels along an edge.
    #[inline]
    fn refill(&self, edge: EdgeId) -> Levels {
        match self.board.map.edges[edge] {
            Edge { kind: EdgeKind::Collect(spot), .. } => self.terms.refills[spot],
            edge => edge.refill,
        }
    }

    /// Whether a hopeful walk may pretend that the spot refills once more.
    fn refills_again(&self, state: &State, spot: SpotId) -> bool {
        let fact = spot.index();
        self.terms.refills[spot] != Levels::ZERO
            && state.marks[fact]
            && !self.risky[fact]
            && !self.terms.least.marks[fact]
    }

    /// Whether arriving there for the first time could do harm.
    #[inline]
    fn is_unseen_trigger(&self, state: &State, place: PlaceId) -> bool {
        self.has_triggers && {
            let fact = self.board.world.visited(self.board.map.node(place));
            self.terms.tracked[fact] && !state.marks[fact]
        }
    }

    #[inline]
    fn price(&mut self, position: &mut Position, tier: Tier, rule: RuleId) -> Price {
        let tier = if tier == Tier::Hopeful && !self.index.negations.get(rule.index()).is_empty() {
            tier
        } else {
            Tier::Real
        };
        position.prices[tier as usize].get(rule, || self.assess(&position.state, tier, rule))
    }

    fn assess(&mut self, state: &State, tier: Tier, rule: RuleId) -> Price {
        let Terms { board, referee, tracked, least, .. } = self.terms;
        let read = |leaf: Leaf| {
            let now = referee.read(state, leaf);
            let is_wished = tier == Tier::Hopeful
                && board.world.fact(leaf).is_some_and(|fact| board.hazards.negated[fact] && !tracked[fact]);
            Range::new(if is_wished { referee.read(least, leaf).min(now) } else { now }, now)
        };
        self.tariff.assess(&board.map, self.index, self.index.rules[rule], &read)
    }

    /// Updates a position whose state has just gained these facts.
    fn notice(&self, position: &mut Position, facts: impl Iterator<Item = usize>) {
        for fact in facts {
            let can_harm = self.board.hazards.negated[fact];
            position
                .prices
                .iter_mut()
                .for_each(|prices| prices.forget(self.index.watchers.get(fact), can_harm));
        }
        position.capacity = self.capacity(&position.state);
    }

    fn can_pay(&self, state: &State, other: &[(Purse, i64)]) -> bool {
        self.terms.referee.can_afford(state, other)
    }
}
