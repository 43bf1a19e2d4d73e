//! The fast fill: deal everything at random, play, and wherever the player gets stuck, move something that
//! would help into a slot that they have reached.
//!
//! A move that displaces junk takes nothing away, so the closure simply goes on, and a whole fill costs little
//! more than one closure. This proves nothing by failing; what it finds is judged like any other placement.

mod mend;

use std::convert::identity;
use std::ops::Range;

use encodings::{Budget, Unknown};
use fixedbitset::FixedBitSet;

use super::Seed;
use crate::kit::Dice;
use crate::play::{Closure, Effort, Gate, Join, Play, Undecided};
use crate::solve::{Judgement, Problem, judge};
use crate::world::{Content, NodeId, Placement, ShuffleId, SpotId};

/// The states that a search may take to judge one guess, besides two for each lock, unless it is thorough.
const STATES_PER_GUESS: usize = 100;

/// The most guesses that one deal is judged in, and how often thoroughly.
const GUESSES_PER_DEAL: usize = 100;
const GUESSES_PER_JUDGEMENT: usize = 8;

/// The most repairs in a row that may get the player no further.
const PATIENCE: usize = 24;

/// Something that could be brought within the player's reach.
#[derive(Clone, Copy)]
enum Remedy {
    Item(SpotId),
    Join(Join),
}

/// A repair, with enough to take it back.
#[derive(Clone, Copy)]
enum Change {
    /// From a slot that was not reached to one that was.
    Trade(SpotId, SpotId),
    /// With the right end that the left one had.
    Rejoin(ShuffleId, u32, u32),
}

pub(super) struct Filler<'f, 'a> {
    problem: &'f Problem<'a>,
    dice: &'f mut Dice,
    budget: &'f Budget,
    pub placement: Placement,
    closure: Closure<'a>,
    /// By gate: how many slots, free ends and things wanted it opens.
    openings: Vec<u32>,
    /// By domain: the blocks of its set that hold any slots, which are few for a dungeon in a large world.
    spans: Vec<Range<usize>>,
}

impl<'f, 'a> Filler<'f, 'a> {
    pub fn new(problem: &'f Problem<'a>, dice: &'f mut Dice, budget: &'f Budget) -> Self {
        let (board, circuit) = (problem.board, &problem.board.circuit);
        let mut openings = vec![0; circuit.kinds.len()];
        for (spot, &content) in SpotId::all(board.world.spots.len()).zip(&problem.given.contents) {
            openings[circuit.established[spot]] +=
                u32::from(content == Content::Undecided || problem.rules.wants(spot, content));
        }
        for (_, _, end) in free_left_ends(problem) {
            end.iter()
                .flat_map(|&node| board.map.places_of(node))
                .for_each(|place| openings[circuit.places[place]] += 1);
        }
        openings[circuit.goal] += 1;
        let closure = Closure::new(board, &problem.given, Undecided::Hinders);
        let spans = problem.domains.iter().map(|domain| {
            let blocks = || domain.as_slice().iter().map(|&block| block != 0);
            blocks().position(identity).unwrap_or(0)..blocks().rposition(identity).map_or(0, |last| last + 1)
        });
        Self {
            problem,
            dice,
            budget,
            placement: problem.given.clone(),
            closure,
            openings,
            spans: spans.collect(),
        }
    }

    pub fn fill(&mut self, deals: usize) -> Result<Option<Seed>, Unknown> {
        // A solver tries each of a small problem's few placements just once.
        for _ in 0..deals.min(1 + self.size() / 4) {
            if self.deal()?
                && let Some(play) = self.prove()?
            {
                return Ok(Some((self.placement.clone(), play)));
            }
        }
        Ok(None)
    }

    /// Deals once, and gives the play if that led to a valid placement. It is empty where a closure is proof.
    pub fn find(&mut self) -> Result<Option<Play>, Unknown> {
        match self.deal()? {
            true if self.problem.is_plain() => Ok(self.open_up()?.then(Play::new)),
            true => self.prove(),
            false => Ok(None),
        }
    }

    /// Starts from another problem's placement, with a copy traded into the slot that this one pins. False if
    /// no copy can trade with it.
    pub fn adopt(&mut self, other: &Placement, pinned: SpotId) -> bool {
        let (problem, content) = (self.problem, self.problem.given.contents[pinned]);
        let can_trade =
            |&&slot: &&SpotId| other.contents[slot] == content && problem.fits(other.contents[pinned], slot);
        let Some(from) = problem.slots.iter().find(can_trade) else { return false };
        self.placement.clone_from(other);
        self.placement.contents.swap(from.index(), pinned.index());
        problem.rules.unmet(&problem.board.world, &self.placement).next().is_none()
    }

    /// Deals afresh. False if that came to nothing.
    fn deal(&mut self) -> Result<bool, Unknown> {
        let problem = self.problem;
        self.budget.check()?;
        self.placement.clone_from(&problem.given);
        self.placement.draw_layout(&problem.board.world, self.dice);
        Ok(problem.deal(&mut self.placement.contents, self.dice).is_some()
            && problem.obey(&mut self.placement, self.dice))
    }

    /// Repairs the placement until it is valid, and gives its play.
    pub fn prove(&mut self) -> Result<Option<Play>, Unknown> {
        let (board, rules) = (self.problem.board, self.problem.rules);
        // Where keys often go wrong, mending is cheaper than being told so.
        let mends_first = if board.circuit.doors.is_empty() {
            !board.keys.is_empty()
        } else {
            !self.problem.has_careless_guarantees() && !rules.guarantees(&board.world).is_empty()
        };
        for guess in 1..=GUESSES_PER_DEAL.min(2 + self.size()) {
            if !self.open_up()? {
                break;
            }
            // Mending asks for more than validity does, so now and then the placement is judged as it is.
            let is_thorough = guess % GUESSES_PER_JUDGEMENT == 0;
            if mends_first && !is_thorough && self.mend()? {
                continue;
            }
            let states =
                (STATES_PER_GUESS + 2 * board.world.locks.len()) * if is_thorough { guess } else { 1 };
            match judge(board, rules, &self.placement, &Effort::of(self.budget, states)) {
                Ok(Judgement::Valid(play)) => return Ok(Some(play)),
                Ok(Judgement::Trapped(_, trap)) => self.guess(&trap.reached),
                _ if self.mend()? => {}
                Ok(Judgement::Lost(reached)) => self.guess(&reached),
                Err(_) => self.guess(&board.world.no_spots()),
            }
        }
        self.budget.check().map(|()| None)
    }

    /// How many things there are to decide.
    fn size(&self) -> usize {
        self.problem.slots.len()
            + self.placement.randoms.len()
            + self.placement.joins.iter().map(Vec::len).sum::<usize>()
    }

    fn replay(&mut self) {
        self.closure.restart(&self.placement);
        self.closure.switch_on(Gate::GENEROUS);
        self.closure.run(&self.placement.contents);
    }

    fn score(&self) -> u32 {
        self.closure.trail().iter().map(|&gate| self.openings[gate]).sum()
    }

    fn is_done(&self) -> bool {
        let (rules, contents) = (self.problem.rules, &self.placement.contents);
        (!rules.goal || self.closure.is_on(self.problem.board.circuit.goal))
            && SpotId::all(contents.len())
                .all(|spot| self.closure.reaches(spot) || !rules.wants(spot, contents[spot]))
    }

    /// Repairs the placement until the circuit, with its doors generous, meets the quest. False if it gave up.
    fn open_up(&mut self) -> Result<bool, Unknown> {
        let patience = 4 + self.size().min(PATIENCE);
        let (mut best, mut setbacks) = (0, patience);
        self.replay();
        for _ in 0..patience * (self.size() + 1) {
            if self.is_done() {
                return Ok(true);
            }
            self.budget.check()?;
            let reached = self.closure.reached();
            let Some(remedy) = self.remedy(&reached, &|_| false) else { break };
            let change = self.apply(remedy, &reached);
            if change.is_some_and(|change| self.goes_on_after(change)) {
                continue;
            }
            let before = self.score();
            change.into_iter().for_each(|change| self.catch_up(change));
            let after = self.score();
            if after < before
                && let Some(change) = change.filter(|_| !self.dice.one_in(8))
            {
                self.revert(change);
                self.catch_up(change);
            }
            setbacks = if after > best { patience } else { setbacks - 1 };
            best = best.max(after);
            if setbacks == 0 {
                break;
            }
        }
        Ok(false)
    }

    /// If the change only put something where junk was, lets the closure go on from there.
    fn goes_on_after(&mut self, change: Change) -> bool {
        let contents = &self.placement.contents;
        let lost_nothing =
            matches!(change, Change::Trade(from, _) if self.problem.useful_item(contents[from]).is_none());
        if lost_nothing {
            self.catch_up(change);
        }
        lost_nothing
    }

    /// Brings the closure up to date after the change was made or reverted.
    fn catch_up(&mut self, change: Change) {
        match change {
            Change::Trade(_, to) => self.closure.revisit(to, &self.placement.contents),
            Change::Rejoin(..) => self.replay(),
        }
    }

    /// The slots that the player has not reached, whose content passes the test and may go where they have.
    fn stranded(&self, reached: &FixedBitSet, test: impl Fn(SpotId, Content) -> bool) -> Vec<SpotId> {
        let problem = self.problem;
        let has_room = problem.domains.iter().zip(&self.spans).map(|(domain, span)| {
            domain.as_slice()[span.clone()]
                .iter()
                .zip(&reached.as_slice()[span.clone()])
                .any(|(a, b)| a & b != 0)
        });
        let has_room: Vec<bool> = has_room.collect();
        let is_stranded = |&slot: &SpotId| {
            let content = self.placement.contents[slot];
            !reached[slot.index()] && test(slot, content) && has_room[problem.domain_of(content)]
        };
        problem.slots.iter().copied().filter(is_stranded).collect()
    }

    /// Something that gets the closure further, by itself if possible or else with others.
    fn remedy(&mut self, reached: &FixedBitSet, also_helps: &dyn Fn(&Closure) -> bool) -> Option<Remedy> {
        let problem = self.problem;
        let items = self.stranded(reached, |_, content| problem.useful_item(content).is_some());
        let mut remedies: Vec<Remedy> =
            items.into_iter().map(Remedy::Item).chain(self.joins_on_offer()).collect();
        let start = self.closure.mark();
        for is_alone in [true, false] {
            for next in 0..remedies.len() {
                let pick = next + self.dice.below(remedies.len() - next);
                remedies.swap(next, pick);
                let mark = self.closure.mark();
                match remedies[next] {
                    Remedy::Item(slot) => self.placement.contents[slot]
                        .item()
                        .into_iter()
                        .for_each(|item| self.closure.gain(item, 1)),
                    Remedy::Join(join @ Join { shuffle, left, right }) => {
                        // The right end would lose its partner, which must not count as a gain.
                        let joins = &self.placement.joins[shuffle];
                        if let Some(other) = joins.iter().position(|&joined| joined == Some(right))
                            && other != left as usize
                        {
                            self.closure.block_join(Join { left: other as u32, ..join });
                        }
                        self.closure.join(join);
                    }
                }
                let helps = self.closure.run_until(&self.placement.contents, |gate| self.openings[gate] > 0)
                    || also_helps(&self.closure);
                if helps {
                    self.closure.undo(start);
                    return Some(remedies[next]);
                } else if is_alone {
                    self.closure.undo(mark);
                }
            }
        }
        self.closure.undo(start);
        let misplaced = self.stranded(reached, |slot, content| {
            problem.rules.wants(slot, content) && !problem.rules.wants(slot, Content::Undecided)
        });
        self.dice.pick(&misplaced).map(Remedy::Item)
    }

    /// Joins from one free end that is reached, often the latest, to each end that is not.
    fn joins_on_offer(&mut self) -> Vec<Remedy> {
        let (board, closure) = (self.problem.board, &self.closure);
        let ends: Vec<_> = free_left_ends(self.problem)
            .filter(|end| end.2.iter().any(|&node| closure.reaches_node(node)))
            .collect();
        let gates = ends.iter().enumerate().flat_map(|(index, end)| {
            board.map.places_of(end.2[0]).map(move |place| (board.circuit.places[place], index))
        });
        let Some(index) = pick_often_latest(closure, self.dice, gates.collect()) else { return Vec::new() };
        let (shuffle, left, _) = ends[index];
        let rights = self.problem.given.free_ends(&board.world, shuffle, left).into_iter();
        let is_new = |&right: &u32| {
            !board.world.shuffles[shuffle].right[right as usize]
                .iter()
                .all(|&node| closure.reaches_node(node))
        };
        rights.filter(is_new).map(|right| Remedy::Join(Join { shuffle, left, right })).collect()
    }

    /// Brings the remedy within reach, unless there is no slot for it or that breaks a `require`.
    fn apply(&mut self, remedy: Remedy, reached: &FixedBitSet) -> Option<Change> {
        let problem = self.problem;
        let change = match remedy {
            Remedy::Item(from) => {
                let to = self.victim(from, reached)?;
                self.placement.contents.swap(from.index(), to.index());
                Change::Trade(from, to)
            }
            Remedy::Join(Join { shuffle, left, right }) => {
                let old = self.placement.joins[shuffle][left as usize]?;
                problem
                    .rejoin(&mut self.placement, shuffle, left, right)
                    .then_some(Change::Rejoin(shuffle, left, old))?
            }
        };
        let breaks_rule = problem.rules.unmet(&problem.board.world, &self.placement).next().is_some();
        if breaks_rule {
            self.revert(change);
        }
        (!breaks_rule).then_some(change)
    }

    fn revert(&mut self, change: Change) {
        match change {
            Change::Trade(a, b) => self.placement.contents.swap(a.index(), b.index()),
            Change::Rejoin(shuffle, left, old) => {
                _ = self.problem.rejoin(&mut self.placement, shuffle, left, old)
            }
        }
    }

    /// A reached slot to trade with: one that holds junk if there is any.
    fn victim(&mut self, from: SpotId, reached: &FixedBitSet) -> Option<SpotId> {
        let (problem, contents) = (self.problem, &self.placement.contents);
        let mut slots: Vec<SpotId> = problem.domains[problem.domain_of(contents[from])]
            .intersection(reached)
            .map(SpotId::new)
            .collect();
        let mut taken = Vec::new();
        while let Some(slot) = self.dice.draw(&mut slots) {
            if problem.fits(contents[slot], from) && contents[slot] != contents[from] {
                if problem.useful_item(contents[slot]).is_none() {
                    return Some(slot);
                }
                taken.push((problem.board.circuit.established[slot], slot));
            }
        }
        pick_often_latest(&self.closure, self.dice, taken)
    }
}

fn free_left_ends<'a>(problem: &Problem<'a>) -> impl Iterator<Item = (ShuffleId, u32, &'a [NodeId])> {
    let shuffles = &problem.board.world.shuffles;
    let ends = ShuffleId::all(shuffles.len())
        .flat_map(|id| (0..).zip(&shuffles[id].left).map(move |(left, end)| (id, left, &end[..])));
    ends.filter(|&(shuffle, left, _)| problem.given.joins[shuffle][left as usize].is_none())
}

/// Picks one of some things behind gates: half the time one of the last to come on, which nothing reached can
/// depend on.
fn pick_often_latest<T: Copy>(closure: &Closure, dice: &mut Dice, mut things: Vec<(Gate, T)>) -> Option<T> {
    let any = dice.pick(&things)?.1;
    if dice.one_in(2) {
        return Some(any);
    }
    dice.shuffle(&mut things);
    things.sort_by_key(|thing| thing.0);
    let behind = |gate: &Gate| {
        things.get(things.partition_point(|thing| thing.0 < *gate)).filter(|thing| thing.0 == *gate)
    };
    Some(closure.trail().iter().rev().find_map(behind).map_or(any, |thing| thing.1))
}
