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
//! - a **hopeful** search may also pretend that a negation still holds, that a one-time refill works again or that a
//!   key was not used up, so it misses nothing. It pretends only when it must, and notes the hazards to blame.
//!
//! If the first fails and the second does not, the blamed hazards are tracked and both run again. That ends,
//! as with everything tracked the two are the same search.

mod advice;
mod blame;
mod branches;
mod closed;
mod frames;
mod hunt;
mod index;
mod journal;
mod outlook;
mod prices;
mod purses;
mod refine;
mod settle;
mod survey;
mod tasks;
mod walk;
mod zones;

pub(crate) use hunt::Hunt;
pub(crate) use index::Index;

use fixedbitset::FixedBitSet;

use self::index::RuleId;
use self::journal::Journal;
use self::outlook::Surveys;
use self::prices::{Memo, Price, Prices, Tariff};
use self::purses::{Key, Payment};
use self::tasks::Task;
use self::zones::{Link, ZoneId};
use super::board::Board;
use super::effort::Effort;
use super::levels::Levels;
use super::map::{Edge, EdgeId, EdgeKind, PlaceId};
use super::quest::Quest;
use super::referee::{Referee, State};
use crate::world::{Content, ItemId, Leaf, NodeId, Range, SpotId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tier {
    Real,
    Hopeful,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// Real, and paying from any purse for whatever it can come back from. It finds most plays with many keys.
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
    /// The keys paid on the way here, in order.
    payments: Vec<Payment>,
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
    /// A key that this names may be spent only as it says. Such a search proves nothing by failing.
    plan: &'a [Payment],
    /// The spots to leave alone.
    skipped: &'a FixedBitSet,
    /// A state that the player is never below: what a hopeful search pretends that they may still be in.
    least: &'a State,
    /// The state that they began in, which may have more.
    start: &'a State,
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
    keys: Vec<Key>,
    journal: Option<Journal>,
    surveys: Option<&'a mut Surveys>,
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
            keys: Key::all(board, referee.placement),
            tasks: board.index().tasks.iter().copied().filter(|task| useful[task.fact]).collect(),
            risky,
            harmful,
            journal: None,
            surveys: None,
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
            payments: Vec::new(),
        }
    }

    #[inline]
    fn zone(&self, place: PlaceId) -> ZoneId {
        self.index.zones.of[place]
    }

    fn anchor(&self, state: &State) -> (ZoneId, Levels) {
        let map = &self.board.map;
        (self.zone(map.place_in(state)), map.roles.levels(|id| state.levels[id]))
    }

    fn set_anchor(&self, state: &mut State, place: PlaceId, levels: Levels) {
        let map = &self.board.map;
        map.put(state, place);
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

    /// Whether taking a link's edge is just a matter of walking.
    fn can_walk(&self, state: &State, tier: Tier, edge: EdgeId) -> bool {
        match self.board.map.edges[edge] {
            Edge { kind: EdgeKind::Collect(spot), .. } => {
                tier == Tier::Hopeful && self.refills_again(state, spot)
            }
            edge => !self.is_unseen_trigger(state, edge.to),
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

    /// Adds the links that a walk may take once the fact holds, whatever their rules read.
    fn add_links_freed_by(&self, fact: usize, tier: Tier, freed: &mut Vec<Link>) {
        let (world, map, links) = (&self.board.world, &self.board.map, &self.index.links);
        if tier == Tier::Hopeful && self.terms.refills.get(fact).is_some_and(|&refill| refill != Levels::ZERO)
        {
            for &edge in map.establishing.get(fact) {
                let near = links.spots.get(self.zone(map.edges[edge].from).index());
                freed.extend(near.iter().filter(|link| link.edge == edge));
            }
        }
        let node = fact.checked_sub(world.visited(NodeId::new(0)));
        if let Some(node) = node.filter(|&node| self.has_triggers && node < world.nodes.len()) {
            let zones = map.places_of(NodeId::new(node)).map(|place| self.zone(place));
            freed.extend(zones.flat_map(|zone| links.entrances.get(zone.index())));
        }
    }
}
