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

mod advice;
mod blame;
mod branches;
mod index;
mod journal;
mod outlook;
mod prices;
mod refine;
mod settle;
mod walk;

pub(crate) use index::Index;
pub(crate) use refine::Hunt;

use std::rc::Rc;

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use self::branches::Branch;
use self::index::RuleId;
use self::journal::{Hop, Journal};
use self::outlook::Surveys;
use self::prices::{Memo, Price, Prices, Tariff};
use self::settle::Bearings;
use super::board::Board;
use super::effort::Effort;
use super::levels::Levels;
use super::lists::Lists;
use super::map::{Edge, EdgeId, EdgeKind, PlaceId};
use super::quest::Quest;
use super::referee::{Referee, State};
use crate::world::{Content, ItemId, Leaf, NodeId, Purse, Range, SpotId};

/// A greedy search goes back from this many dead ends, as the first is often a pit that a player would keep out of.
const GREEDY_DEAD_ENDS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tier {
    Real,
    Hopeful,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// Real, and paying for whatever it can come back from with no second thought. It finds most plays with many keys.
    Greedy,
    Real,
    /// Real as far as that goes, and hopeful beyond.
    Hopeful,
    /// Hopeful throughout and with no blame, which is the quickest way to a no.
    Bound,
}

impl Mode {
    /// The first and the last that it uses.
    fn tiers(self) -> (Tier, Tier) {
        match self {
            Self::Greedy | Self::Real => (Tier::Real, Tier::Real),
            Self::Hopeful => (Tier::Real, Tier::Hopeful),
            Self::Bound => (Tier::Hopeful, Tier::Hopeful),
        }
    }
}

/// A fact worth establishing at a place: by an edge, or by being there.
#[derive(Clone, Copy)]
struct Task {
    place: PlaceId,
    fact: usize,
    edge: Option<EdgeId>,
}

#[derive(Clone)]
pub(crate) struct Position {
    /// Its node, mapped variables and walked levels are the anchor.
    state: State,
    capacity: Levels,
    /// By tier.
    prices: [Prices; 2],
    memo: Memo,
    /// The facts that changed on the way here, in order.
    log: Vec<usize>,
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
    mode: Mode,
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
    tasks: Vec<Task>,
    /// Each consumable that is spent, and how many each spot yields of it.
    keys: Vec<(ItemId, Vec<(SpotId, i64)>)>,
    /// What each position met so far had done and where it could walk, by all that is not monotone.
    met: FxHashMap<Vec<i64>, Vec<(FixedBitSet, Lists<Levels>)>>,
    states: usize,
    bytes: usize,
    journal: Option<Journal>,
    surveys: Option<&'a mut Surveys>,
    /// The state of the position that had done the most.
    furthest: Option<State>,
    /// How many more positions with no branch the search may meet before it stops, as if it had tried all.
    dead_ends: usize,
}

/// A position whose errands are run, and the branches from it that are left.
struct Frame {
    position: Position,
    bearings: Bearings,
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
        let edges =
            facts.flat_map(|fact| board.map.establishing.get(fact).iter().map(move |&edge| (fact, edge)));
        let edges =
            edges.map(|(fact, edge)| Task { place: board.map.edges[edge].from, fact, edge: Some(edge) });
        let visits = board.index().read_nodes.iter().flat_map(|&node| {
            board.map.places_of(node).map(move |place| Task { place, fact: world.visited(node), edge: None })
        });
        let finds = |key: ItemId| {
            let items = SpotId::all(world.spots.len())
                .filter_map(|spot| Some((spot, referee.placement.contents[spot].item()?)));
            let yields = items
                .flat_map(|(spot, item)| world.items[item].counts_as.iter().map(move |each| (spot, each)));
            yields.filter(|(_, each)| each.0 == key).map(|(spot, each)| (spot, each.1)).collect()
        };
        let keys = board.purses.iter().filter_map(|purse| match *purse {
            Purse::Consumable(key) => Some((key, finds(key))),
            Purse::Resource(_) => None,
        });
        if terms.mode == Mode::Bound {
            harmful.clear();
        }
        let nodes = world.visited(NodeId::new(0))..world.gained(ItemId::new(0));
        Self {
            terms,
            board,
            index: board.index(),
            effort: terms.effort,
            tariff: Tariff::new(terms.effort.budget),
            has_triggers: hazards.pinned.contains_any_in_range(nodes),
            keys: keys.collect(),
            tasks: edges.chain(visits).collect(),
            risky,
            harmful,
            met: FxHashMap::default(),
            states: 0,
            bytes: 0,
            journal: None,
            surveys: None,
            furthest: None,
            dead_ends: if terms.mode == Mode::Greedy { GREEDY_DEAD_ENDS } else { usize::MAX },
        }
    }

    fn position(&self, state: State) -> Position {
        let (prices, memo, capacity) =
            (Prices::unknown(self.index), Memo::new(self.index), self.capacity(&state));
        Position {
            state,
            capacity,
            prices: [prices.clone(), prices],
            memo,
            log: Vec::new(),
            blame: Vec::new(),
        }
    }

    /// The blame of a position after `state` that meets the quest, if the search finds one before its surveys are full.
    fn run(&mut self, state: State) -> Result<Option<Vec<usize>>, Unknown> {
        let found = self.try_all(state)?;
        // Prices may have been cut short.
        self.effort.budget.check().map(|()| found)
    }

    fn try_all(&mut self, state: State) -> Result<Option<Vec<usize>>, Unknown> {
        let mut next = Some((self.position(state), Bearings::default()));
        let mut frames: Vec<Frame> = Vec::new();
        loop {
            if let Some((mut position, mut bearings)) = next.take() {
                if self.settle(&mut position, &mut bearings)? {
                    return Ok(Some(position.blame));
                }
                if self.surveys.as_ref().is_some_and(|surveys| surveys.is_full()) {
                    return Ok(None);
                }
                let branches = self.branches(&mut position, Rc::make_mut(&mut bearings.sights))?;
                let journal =
                    self.journal.as_ref().map(|journal| (journal.hops.len(), journal.returning.clone()));
                self.dead_ends -= usize::from(branches.is_empty());
                frames.push(Frame { position, bearings, branches, journal: journal.unwrap_or_default() });
                self.remember(&frames)?;
            }
            let Some(frame) = frames.last_mut().filter(|_| self.dead_ends > 0) else { return Ok(None) };
            match frame.branches.pop() {
                Some(branch) => next = self.take_branch(frame, &branch),
                None => _ = frames.pop(),
            }
        }
    }

    fn take_branch(&mut self, frame: &Frame, branch: &Branch) -> Option<(Position, Bearings)> {
        let sight = frame.bearings.sights[branch.tier as usize].as_ref()?;
        let state = self
            .state_after(&frame.position.state, sight, branch)
            .filter(|state| !self.is_dominated(state))?;
        if let Some(journal) = &mut self.journal {
            journal.hops.truncate(frame.journal.0);
            journal.returning.clone_from(&frame.journal.1);
        }
        let mut position = frame.position.clone();
        self.move_on(&mut position, sight, branch, state);
        Some((position, frame.bearings.left_behind()))
    }

    /// All of a state of which more is not simply better.
    fn signature(&self, state: &State) -> Vec<i64> {
        let roles = &self.board.map.roles;
        let risks = state
            .marks
            .as_slice()
            .iter()
            .zip(self.risky.as_slice())
            .map(|(done, risky)| (done & risky) as i64);
        let variables = state.variables.iter().zip(&roles.mapped).filter(|(_, mapped)| mapped.is_none());
        let levels = state.levels.iter().zip(&roles.resources).filter(|(_, role)| role.is_intricate());
        // Equal holdings would not do: a key that was found and spent is gone, while one left lying is not.
        let spent = self.keys.iter().map(|(key, finds)| {
            let found = finds.iter().filter(|find| state.marks[find.0.index()]);
            found.fold(-state.held[*key], |spent, find| spent.saturating_add(find.1))
        });
        risks.chain(variables.map(|pair| *pair.0)).chain(levels.map(|pair| *pair.0)).chain(spent).collect()
    }

    fn is_dominated(&self, state: &State) -> bool {
        let (place, levels) = self.anchor(state);
        let dominates = |(done, reach): &(FixedBitSet, Lists<Levels>)| {
            reach.get(place.index()).iter().any(|best| best.covers(levels)) && state.marks.is_subset(done)
        };
        self.met.get(&self.signature(state)).is_some_and(|met| met.iter().rev().any(dominates))
    }

    /// Adds the last frame to the positions met.
    fn remember(&mut self, frames: &[Frame]) -> Result<(), Unknown> {
        let Some(Frame { position: Position { state, log, .. }, bearings, .. }) = frames.last() else {
            return Ok(());
        };
        if self.furthest.as_ref().is_none_or(|best| state.marks.count_ones(..) > best.marks.count_ones(..)) {
            self.furthest = Some(state.clone());
        }
        let signature = self.signature(state);
        self.bytes += 24 * self.board.map.places + 8 * signature.len() + state.marks.len() / 8 + 256;
        let reach =
            bearings.sights.iter().flatten().last().map(|sight| (state.marks.clone(), sight.out.summary()));
        self.met.entry(signature).or_default().extend(reach);
        let each_frame =
            bearings.bytes() + 8 * (state.held.len() + self.index.rules.len() + log.len()) + 2048;
        self.states += 1;
        self.effort.check(self.states, self.bytes + frames.len() * each_frame)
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
        position.prices[tier as usize]
            .get(rule, || self.assess(&position.state, Some(&mut position.memo), tier, rule))
    }

    fn assess(&mut self, state: &State, memo: Option<&mut Memo>, tier: Tier, rule: RuleId) -> Price {
        let Terms { board, referee, tracked, least, .. } = self.terms;
        let read = |leaf: Leaf| {
            let now = referee.read(state, leaf);
            let is_wished = tier == Tier::Hopeful
                && board.world.fact(leaf).is_some_and(|fact| board.hazards.negated[fact] && !tracked[fact]);
            Range::new(if is_wished { referee.read(least, leaf).min(now) } else { now }, now)
        };
        self.tariff.assess(&board.map, self.index, memo, self.index.rules[rule], &read)
    }

    /// Updates a position in whose state these facts have just changed.
    fn notice(&self, position: &mut Position, facts: impl Iterator<Item = usize>) {
        for fact in facts {
            let (rules, can_rise) = self.index.readers(fact);
            position.prices.iter_mut().for_each(|prices| prices.forget(rules, can_rise));
            if !rules.is_empty() || fact < self.board.world.gained(ItemId::new(0)) {
                position.log.push(fact);
            }
        }
        position.memo.forget_failures();
        position.capacity = self.capacity(&position.state);
    }

    /// The edges that a walk may take once the fact holds, whatever their rules read.
    fn edges_freed_by(&self, fact: usize, tier: Tier) -> impl Iterator<Item = EdgeId> {
        let (world, map) = (&self.board.world, &self.board.map);
        let refills =
            if tier == Tier::Hopeful && fact < world.spots.len() { map.establishing.get(fact) } else { &[] };
        let node = fact
            .checked_sub(world.visited(NodeId::new(0)))
            .filter(|&node| self.has_triggers && node < world.nodes.len());
        let places = node.into_iter().flat_map(|node| map.places_of(NodeId::new(node)));
        refills.iter().chain(places.flat_map(|place| map.entrances.get(place.index()))).copied()
    }
}
