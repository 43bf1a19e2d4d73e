//! Counting arguments, which solvers are bad at: whether the lots fit their domains, and which slots that leaves them.

use encodings::{Budget, Unknown};
use fixedbitset::FixedBitSet;
use petgraph::graph::DiGraph;

use super::problem::Problem;
use crate::kit::Dice;
use crate::play::{Closure, Effort, FRESH, Gate, Quest, Trial, Undecided};
use crate::world::{Content, SpotId};

const NOBODY: usize = usize::MAX;

impl Problem<'_> {
    /// By spot: the domain that takes it, in a random way to give each domain as many slots as its lots have
    /// copies. `None` proves that there is no way.
    fn allot(&self, dice: &mut Dice) -> Option<Vec<usize>> {
        let mut wanted = vec![0; self.domains.len()];
        self.lots.iter().for_each(|lot| wanted[self.domain_of(lot.content)] += lot.copies);
        let mut order: Vec<usize> = (0..wanted.len()).filter(|&domain| wanted[domain] > 0).collect();
        order.sort_by_cached_key(|&domain| self.domains[domain].count_ones(..));
        let mut owners = vec![NOBODY; self.given.contents.len()];
        let mut free = Vec::with_capacity(self.slots.len());
        for domain in order {
            free.clear();
            free.extend(self.domains[domain].ones().filter(|&slot| owners[slot] == NOBODY));
            for _ in 0..wanted[domain] {
                match dice.draw(&mut free) {
                    Some(slot) => owners[slot] = domain,
                    None => self.make_room(domain, &mut owners, dice)?,
                }
            }
        }
        Some(owners)
    }

    /// Gives the domain one more slot, along a chain of domains of which the last takes a free one.
    fn make_room(&self, first: usize, owners: &mut [usize], dice: &mut Dice) -> Option<()> {
        // By domain: the slot that it would give up, and to whom.
        let mut yields: Vec<Option<(usize, usize)>> = vec![None; self.domains.len()];
        let mut queue = std::collections::VecDeque::from([first]);
        while let Some(mut domain) = queue.pop_front() {
            let mut slots: Vec<usize> = self.domains[domain].ones().collect();
            dice.shuffle(&mut slots);
            if let Some(mut slot) = slots.iter().copied().find(|&slot| owners[slot] == NOBODY) {
                loop {
                    owners[slot] = domain;
                    let Some(next) = yields[domain] else { return Some(()) };
                    (slot, domain) = next;
                }
            }
            for slot in slots {
                if owners[slot] != first && yields[owners[slot]].is_none() {
                    yields[owners[slot]] = Some((slot, domain));
                    queue.push_back(owners[slot]);
                }
            }
        }
        None
    }

    /// Fills the slots of `contents` at random, within the domains. `None` proves that that cannot be done.
    pub fn deal(&self, contents: &mut [Content], dice: &mut Dice) -> Option<()> {
        let owners = self.allot(dice)?;
        let mut hands = vec![Vec::new(); self.domains.len()];
        self.lots.iter().for_each(|lot| {
            hands[self.domain_of(lot.content)].extend(std::iter::repeat_n(lot.content, lot.copies))
        });
        for &slot in &self.slots {
            contents[slot] = dice.draw(&mut hands[owners[slot]])?;
        }
        Some(())
    }

    /// The same problem with domains cut down by two arguments, or `None` if they prove it impossible.
    ///
    /// A copy that must be collected lies where a player with all other copies can get. And a slot is lost to a
    /// domain if the others cannot make do without it (Régin's filter).
    pub fn narrowed(&self, budget: &Budget) -> Result<Option<Self>, Unknown> {
        let Some(mut narrowed) = self.narrowed_by_circuit() else { return Ok(None) };
        if self.board.homeward.is_none() && self.given.has_layout() {
            for lot in (0..self.lots.len()).filter(|&lot| self.useful_item(self.lots[lot].content).is_some())
            {
                let Some(lost) = self.shadow(lot, budget)? else { continue };
                let content = self.lots[lot].content;
                let mut domain = narrowed.domains[narrowed.domain_of(content)].clone();
                domain.difference_with(&lost);
                narrowed.domain_of[content.index(&self.board.world)] = narrowed.domains.len();
                narrowed.domains.push(domain);
            }
        }
        Ok(narrowed.filter().map(|()| narrowed))
    }

    /// The spots that a hopeful search with all other copies proves that a copy of this lot cannot lie in.
    pub fn shadow(&self, lot: usize, budget: &Budget) -> Result<Option<FixedBitSet>, Unknown> {
        let (board, effort) = (self.board, Effort::unlimited(budget));
        let others = self.lots.iter().enumerate().filter_map(|(index, other)| {
            Some((other.content.item()?, (other.copies - usize::from(index == lot)) as u32))
        });
        let others: Vec<_> = others.collect();
        let (trial, quest) =
            (Trial::new(board, &self.given, &FRESH, &effort), self.rules.quest(&board.world, &self.given));
        let (survey, is_needed) = match trial.hunt().bound(&quest, &others, true)? {
            Some(survey) => (Some(survey), true),
            None => (
                trial.hunt().bound(
                    &Quest { gambles: quest.gambles.clone(), ..Quest::endless() },
                    &others,
                    true,
                )?,
                false,
            ),
        };
        Ok(survey.map(|survey| self.lost(lot, survey.collected, is_needed)))
    }

    /// Where a copy cannot lie, given all that can be reached without it and whether the quest needs it.
    pub fn lost(&self, lot: usize, mut reached: FixedBitSet, is_needed: bool) -> FixedBitSet {
        reached.toggle_range(..);
        if !is_needed {
            reached.intersect_with(&self.rules.groups[self.rules.group_index(self.lots[lot].content)].wanted);
        }
        reached
    }

    fn narrowed_by_circuit(&self) -> Option<Self> {
        let (board, rules) = (self.board, self.rules);
        let quest = rules.quest(&board.world, &self.given);
        let mut closure = Closure::new(board, &self.given, Undecided::Helps);
        closure.switch_on(Gate::GENEROUS);
        let (useful, junk): (Vec<usize>, Vec<usize>) =
            (0..self.lots.len()).partition(|&lot| self.useful_item(self.lots[lot].content).is_some());
        let gain = |closure: &mut Closure, lot: usize, copies: usize| {
            self.lots[lot].content.item().into_iter().for_each(|item| closure.gain(item, copies as i64));
        };
        useful.iter().for_each(|&lot| gain(&mut closure, lot, self.lots[lot].copies - 1));

        let mut narrowed = self.clone();
        let mut known = rustc_hash::FxHashMap::<FixedBitSet, usize>::default();
        narrowed.domains.clear();
        narrowed.domain_of.fill(0);
        let mut cut_down = |closure: &Closure, lot: usize| {
            let lost = self.lost(lot, closure.reached(), !quest.is_met(closure));
            let mut domain = self.domains[self.domain_of(self.lots[lot].content)].clone();
            domain.difference_with(&lost);
            narrowed.domain_of[self.lots[lot].content.index(&board.world)] =
                *known.entry(domain).or_insert_with_key(|domain| {
                    narrowed.domains.push(domain.clone());
                    narrowed.domains.len() - 1
                });
        };
        let mut contents = self.given.contents.clone();
        let add_last = |closure: &mut Closure, _: &mut [Content], lot: usize, is_added: bool| {
            gain(closure, lot, usize::from(is_added));
        };
        closure.leave_one_out(&mut contents, &useful, &add_last, &mut |closure, missing| {
            missing.iter().filter(|_| missing.len() == 1).for_each(|&lot| cut_down(closure, lot));
            true
        });
        useful.iter().for_each(|&lot| gain(&mut closure, lot, 1));
        closure.run(&contents);
        quest.is_met(&closure).then_some(())?;
        junk.iter().for_each(|&lot| cut_down(&closure, lot));
        Some(narrowed)
    }

    fn filter(&mut self) -> Option<()> {
        let owners = self.allot(&mut Dice::new(0))?;
        let mut trades = DiGraph::<(), ()>::new();
        let nodes: Vec<_> = self.domains.iter().map(|_| trades.add_node(())).collect();
        for (domain, slots) in self.domains.iter().enumerate() {
            let mut rivals = FixedBitSet::with_capacity(nodes.len());
            rivals.extend(slots.ones().map(|slot| owners[slot]));
            rivals.ones().for_each(|rival| _ = trades.add_edge(nodes[domain], nodes[rival], ()));
        }
        for circle in petgraph::algo::kosaraju_scc(&trades) {
            let mut owned = self.board.world.no_spots();
            let is_owned = |slot: &&SpotId| circle.contains(&nodes[owners[**slot]]);
            owned.extend(self.slots.iter().filter(is_owned).map(|slot| slot.index()));
            circle.iter().for_each(|domain| self.domains[domain.index()].intersect_with(&owned));
        }
        Some(())
    }
}
