//! Repairs for placements that the circuit passes and a real play does not.

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::{Change, Filler, Remedy, STATES_PER_GUESS};
use crate::play::{Certainty, Effort, FRESH, Keys, Trial};
use crate::world::SpotId;

impl Filler<'_, '_> {
    /// Moves something that a real player lacks. False if it sees nothing wrong.
    pub(super) fn mend(&mut self) -> Result<bool, Unknown> {
        if self.problem.board.circuit.doors.is_empty() { self.follow_advice() } else { Ok(self.mend_doors()) }
    }

    /// Moves things until the player gets through whatever doors they open. False if it moved nothing.
    ///
    /// What is certain stays so when something else is moved into reach, near enough for a guess.
    fn mend_doors(&mut self) -> bool {
        let effort = Effort::of(self.budget, STATES_PER_GUESS);
        let mut has_mended = false;
        self.closure.restart(&self.placement);
        for _ in 0..self.problem.slots.len() {
            let stuck =
                Certainty::new(self.problem.board, &self.placement.contents).open_doors(&mut self.closure);
            if self.is_done() || self.budget.check().is_err() {
                break;
            }
            let certain = self.closure.mark();
            let mut keys = Keys::new(&mut self.closure, &self.placement.contents, &effort);
            keys.run_out(&stuck);
            let mut spent = keys.spent;
            // That way of getting stuck was none, but another may be.
            let is_searched = self.is_done();
            if is_searched {
                self.closure.restart(&self.placement);
                let mut keys = Keys::new(&mut self.closure, &self.placement.contents, &effort);
                if keys.find_dead_end() != Ok(true) {
                    break;
                }
                spent = keys.spent;
            }
            let reached = self.closure.reached();
            let remedy = self.remedy(&reached, &|closure| spent.can_pay_any(closure));
            let change = remedy.and_then(|remedy| self.apply(remedy, &reached));
            has_mended |= change.is_some();
            if is_searched {
                break;
            }
            self.closure.undo(certain);
            match change {
                Some(Change::Trade(from, to)) if !self.closure.reaches(to) && !self.closure.reaches(from) => {
                }
                Some(change) if self.goes_on_after(change) => {}
                _ => break,
            }
        }
        has_mended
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
