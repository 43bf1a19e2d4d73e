//! Repairs for placements that the circuit passes and a real play does not.

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::{Change, Filler, Remedy, STATES_PER_GUESS};
use crate::play::{Certainty, Effort, FRESH, Keys, Spent, Trial};
use crate::world::SpotId;

/// Between two looks at the doors, one more repair is made for each so many rings.
const RINGS_PER_REPAIR: usize = 32;

impl Filler<'_, '_> {
    /// Moves something that a real player lacks. False if it sees nothing wrong.
    pub(super) fn mend(&mut self) -> Result<bool, Unknown> {
        if self.problem.board.circuit.doors.is_empty() { self.follow_advice() } else { Ok(self.mend_doors()) }
    }

    /// Moves things until the player gets through whatever doors they open. False if it moved nothing.
    ///
    /// What is certain stays so when something else is moved into reach, near enough for a guess.
    fn mend_doors(&mut self) -> bool {
        let (problem, board) = (self.problem, self.problem.board);
        // Each look takes in the whole world, so a large one cannot afford one for each repair.
        let batch = 1 + board.rings().rings.len() / RINGS_PER_REPAIR;
        let (mut has_mended, mut displaced) = (false, 0);
        self.closure.restart(&self.placement);
        for _ in 0..problem.slots.len() {
            let contents = &self.placement.contents;
            let stuck = Certainty::new(board, contents).open_doors(&mut self.closure);
            if self.is_done() || self.budget.check().is_err() {
                break;
            }
            let (certain, mut spent) = (self.closure.mark(), Spent::nothing(board));
            stuck.into_iter().for_each(|payment| spent.pay(&mut self.closure, contents, payment));
            spent.run_out(&mut self.closure, contents);
            // That way of getting stuck was none, but another may be.
            if self.is_done() {
                return self.find_dead_end().is_some_and(|spent| !self.rescue(spent, batch).is_empty())
                    || has_mended;
            }
            let changes = self.rescue(spent, batch);
            has_mended |= !changes.is_empty();
            self.closure.undo(certain);
            for &change in &changes {
                let Change::Trade(from, to) = change else { return true };
                let is_useful = problem.useful_item(self.placement.contents[from]).is_some();
                displaced += usize::from(is_useful && self.closure.reaches(to));
                self.catch_up(change);
            }
            if changes.is_empty() || displaced >= batch * batch {
                break;
            }
        }
        has_mended
    }

    /// Leaves the closure in a dead end, if a short search finds one.
    fn find_dead_end(&mut self) -> Option<Spent> {
        let effort = Effort::of(self.budget, STATES_PER_GUESS);
        self.closure.restart(&self.placement);
        let mut keys = Keys::new(&mut self.closure, &self.placement.contents, &effort);
        (keys.find_dead_end() == Ok(true)).then_some(keys.spent)
    }

    /// Helps the closure's player out of their dead end, and out of the next, up to so many times.
    fn rescue(&mut self, mut spent: Spent, most: usize) -> Vec<Change> {
        let mut changes = Vec::new();
        while let reached = self.closure.reached()
            && let Some(remedy) = self.remedy(&reached, &|closure| spent.can_pay_any(closure))
            && let Some(change) = self.apply(remedy, &reached)
        {
            changes.push(change);
            let (Change::Trade(_, to), true) = (change, changes.len() < most) else { break };
            self.placement.contents[to].item().into_iter().for_each(|item| self.closure.gain(item, 1));
            spent.run_out(&mut self.closure, &self.placement.contents);
            if self.is_done() {
                break;
            }
        }
        changes
    }

    /// One slot for each stranded item, in random order, so that an item is no likelier for having more copies.
    fn stranded_items(&mut self, reached: &FixedBitSet) -> Vec<SpotId> {
        let problem = self.problem;
        let mut slots = self.stranded(reached, |slot, content| {
            problem.useful_item(content).is_some() || problem.rules.wants(slot, content)
        });
        self.dice.shuffle(&mut slots);
        slots.sort_by_key(|&slot| self.placement.contents[slot]);
        slots.dedup_by_key(|slot| self.placement.contents[*slot]);
        self.dice.shuffle(&mut slots);
        slots
    }

    /// Moves an item that a search says would help. False if it sees nothing wrong.
    fn follow_advice(&mut self) -> Result<bool, Unknown> {
        let (board, placement, effort) =
            (self.problem.board, self.placement.clone(), Effort::of(self.budget, 4 * STATES_PER_GUESS));
        let (quest, mut slots) = (self.problem.rules.quest(&board.world, &placement), Vec::new());
        let advice = Trial::new(board, &placement, &FRESH, &effort).hunt().advice(&quest, |reached| {
            slots = self.stranded_items(reached);
            slots.iter().filter_map(|&slot| placement.contents[slot].item()).collect()
        });
        let Ok(Some(advice)) = advice else { return self.budget.check().map(|()| false) };
        let slot = slots
            .into_iter()
            .find(|&slot| advice.item.is_some() && placement.contents[slot].item() == advice.item);
        if slot.and_then(|slot| self.apply(Remedy::Item(slot), &advice.reached)).is_none() {
            self.guess(&advice.reached);
        }
        Ok(true)
    }

    /// With nothing to say what would help a player who collects only `reached`, moves something at random.
    pub(super) fn guess(&mut self, reached: &FixedBitSet) {
        let stranded = self.stranded_items(reached).pop().filter(|_| !self.dice.one_in(6));
        if stranded.and_then(|slot| self.apply(Remedy::Item(slot), reached)).is_none() {
            let (problem, mut anywhere) = (self.problem, reached.clone());
            anywhere.insert_range(..);
            let is_useful = |slot: &SpotId| problem.useful_item(self.placement.contents[*slot]).is_some();
            let useful: Vec<SpotId> = problem.slots.iter().copied().filter(is_useful).collect();
            self.dice.pick(&useful).and_then(|slot| self.apply(Remedy::Item(slot), &anywhere));
        }
    }
}
