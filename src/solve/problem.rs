//! What is left to place, and where each thing may go.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::rules::Rules;
use crate::play::{Board, Gate};
use crate::world::{Content, ExprId, ItemId, NodeId, Placement, SpotId};

#[derive(Clone)]
pub(crate) struct Problem<'a> {
    pub board: &'a Board,
    pub rules: &'a Rules,
    pub given: Placement,
    /// The undecided spots.
    pub slots: Vec<SpotId>,
    /// As many contents as slots: the rest of the pool, and the leftover.
    pub lots: Vec<Lot>,
    /// Sets of slots. No valid placement has a copy outside its own.
    pub domains: Vec<FixedBitSet>,
    /// By item, and last for nothing: the domain of its lot.
    pub domain_of: Vec<usize>,
}

/// Copies of one content.
#[derive(Clone, Copy)]
pub(crate) struct Lot {
    pub content: Content,
    pub copies: usize,
}

/// All that tells two slots apart in play.
#[derive(PartialEq, Eq, Hash)]
enum Access<'a> {
    Gate(Gate),
    Step(&'a [NodeId], [ExprId; 2]),
    Unique(SpotId),
}

/// All that tells two contents apart in play.
#[derive(PartialEq, Eq, Hash)]
enum Worth<'a> {
    Nothing,
    Yields(&'a [(ItemId, i64)]),
    Weights(&'a [(usize, i64)]),
    Unique(ItemId),
}

impl<'a> Problem<'a> {
    /// `None` if what is given breaks a restriction, or does not leave the pool exactly room.
    pub fn new(board: &'a Board, rules: &'a Rules, given: &Placement) -> Option<Self> {
        let world = &board.world;
        let mut left: Vec<usize> = world.items.iter().map(|item| item.pool as usize).collect();
        let (mut slots, mut free) = (Vec::new(), world.no_spots());
        for spot in world.open_spots() {
            match given.contents[spot] {
                Content::Undecided => slots.push(spot),
                content if !rules.allows(spot, content) => return None,
                content @ Content::Item(item) if content != world.leftover() => {
                    left[item] = left[item].checked_sub(1)?
                }
                _ => {}
            }
        }
        free.extend(slots.iter().map(|slot| slot.index()));
        let spare = slots.len().checked_sub(left.iter().sum())?;
        let lots = ItemId::all(left.len()).map(Content::Item).zip(left).chain([(world.leftover(), spare)]);
        let lots = lots.filter(|lot| lot.1 > 0).map(|(content, copies)| Lot { content, copies });
        let domains = rules.groups.iter().map(|group| &group.allowed & &free).collect();
        Some(Self {
            board,
            rules,
            given: given.clone(),
            lots: lots.collect(),
            slots,
            domains,
            domain_of: rules.group_of.clone(),
        })
    }

    /// The same problem with one copy of that lot in that slot.
    pub fn with(&self, lot: usize, slot: SpotId) -> Self {
        let mut problem = self.clone();
        problem.given.contents[slot] = self.lots[lot].content;
        problem.slots.retain(|&other| other != slot);
        problem.domains.iter_mut().for_each(|domain| domain.remove(slot.index()));
        problem.lots[lot].copies -= 1;
        problem.lots.retain(|lot| lot.copies > 0);
        problem
    }

    #[inline]
    pub fn domain_of(&self, content: Content) -> usize {
        self.domain_of[content.index(&self.board.world)]
    }

    #[inline]
    pub fn fits(&self, content: Content, slot: SpotId) -> bool {
        self.domains[self.domain_of(content)].contains(slot.index())
    }

    /// Whether one closure says if a placement is valid, given that it obeys restrictions and `require`s.
    pub fn is_plain(&self) -> bool {
        self.board.is_plain() && self.rules.is_exact_on(self.board)
    }

    #[inline]
    pub fn useful_item(&self, content: Content) -> Option<ItemId> {
        content.item().filter(|&item| self.board.hazards.useful[item])
    }

    /// The slots, in classes whose members can trade contents without changing whether a placement is valid.
    pub fn classes(&self) -> Vec<Vec<SpotId>> {
        let (board, world) = (self.board, &self.board.world);
        let is_exact = self.rules.is_exact_on(board) && (board.is_plain() || !self.has_careless_guarantees());
        let mut tallied = vec![Vec::new(); if world.tallies.is_empty() { 0 } else { world.spots.len() }];
        for (index, tally) in world.tallies.iter().enumerate() {
            tally.spots.iter().for_each(|&spot| tallied[spot].push(index));
        }
        let groups = self.rules.groups.iter().flat_map(|group| [&group.allowed, &group.wanted]);
        let sets: Vec<_> =
            groups.chain(self.rules.gambles(world).into_iter().map(|gamble| gamble.except)).collect();
        partition(self.slots.iter().copied(), |spot| {
            let step = &world.steps[world.spots[spot].step];
            let access = if board.hazards.read[spot.index()] || !step.effects.is_empty() {
                Access::Unique(spot)
            } else if is_exact {
                Access::Gate(board.circuit.established[spot])
            } else {
                Access::Step(&step.at, [step.guard, step.needs])
            };
            let memberships: smallvec::SmallVec<[u64; 2]> = sets
                .chunks(64)
                .map(|sets| sets.iter().fold(0, |bits, set| bits << 1 | u64::from(set[spot.index()])))
                .collect();
            (access, memberships, tallied.get(spot.index()))
        })
    }

    /// Whether some guarantee looks at states that the safety of keys does not rule out.
    pub fn has_careless_guarantees(&self) -> bool {
        let guarantees = self.rules.guarantees(&self.board.world);
        !guarantees.is_empty() && !guarantees.cover(&self.board.keys)
    }

    /// The lots, in kinds whose members can trade places without changing whether a placement is valid.
    pub fn kinds(&self) -> Vec<Vec<usize>> {
        let (board, circuit) = (self.board, &self.board.circuit);
        partition(0..self.lots.len(), |lot| {
            let content = self.lots[lot].content;
            let worth = self.useful_item(content).map_or(Worth::Nothing, |item| {
                match circuit.yields.get(item.index()) {
                    _ if !board.world.items[item].effects.is_empty() => Worth::Unique(item),
                    &[(counted, 1)]
                        if self.is_plain()
                            && circuit.thresholds.get(counted.index()).is_empty()
                            && circuit.tested.get(counted.index()).is_empty() =>
                    {
                        Worth::Weights(circuit.weights.get(counted.index()))
                    }
                    yields => Worth::Yields(yields),
                }
            });
            (worth, self.rules.group_index(content))
        })
    }
}

/// Groups the members that have equal keys, in order of first appearance.
fn partition<T: Copy, K: std::hash::Hash + Eq>(
    members: impl Iterator<Item = T>,
    key: impl Fn(T) -> K,
) -> Vec<Vec<T>> {
    let (mut parts, mut known) = (Vec::<Vec<T>>::new(), FxHashMap::default());
    for member in members {
        match *known.entry(key(member)).or_insert(parts.len()) {
            part if part < parts.len() => parts[part].push(member),
            _ => parts.push(vec![member]),
        }
    }
    parts
}
