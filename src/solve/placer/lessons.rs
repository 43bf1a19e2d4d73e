//! What a model that is not a valid placement shows about all that are.

use encodings::{Bool, Unknown};
use fixedbitset::FixedBitSet;

use super::{Placer, Witness};
use crate::play::{Effort, FRESH, Grounds, Trap, Trial};
use crate::solve::verify::{Judgement, judge};
use crate::world::{Content, Effect, NodeId, Placement, SpotId};

impl Placer<'_> {
    /// Conditions that this candidate breaks and of which every valid placement meets one. `None` if it is valid.
    pub(super) fn lesson(&mut self, candidate: &Witness) -> Result<Option<Vec<Bool>>, Unknown> {
        let (board, rules, effort) = (self.problem.board, self.problem.rules, Effort::unlimited(self.budget));
        let trial = Trial::new(board, &candidate.placement, &FRESH, &effort);
        let bound = trial.upper_bound();
        if !rules.quest(&board.world, &candidate.placement).is_met(&bound) {
            return Ok(Some(self.cut(candidate, &bound.reached())));
        }
        let (mut reached, nodes, is_lost) = match judge(board, rules, &candidate.placement, &effort)? {
            Judgement::Valid(_) => return Ok(None),
            Judgement::Lost(_) => match self.hopeful_cut(candidate)? {
                Some(options) => return Ok(Some(options)),
                None => (trial.survey()?.collected, None, true),
            },
            Judgement::Trapped(_, Trap { grounds: Some(Grounds { spots, nodes }), .. }) => {
                (spots, nodes, false)
            }
            Judgement::Trapped(..) => (trial.survey()?.collected, None, false),
        };
        // A player may stand at a spot and not collect it, because what it holds would set a variable out of range.
        let has_sets = |slot: &&SpotId| {
            let item =
                candidate.placement.contents[**slot].item().map(|item| &board.world.items[item].effects);
            let mut effects = board.world.steps[board.world.spots[**slot].step]
                .effects
                .iter()
                .chain(item.into_iter().flatten());
            effects.any(|effect| matches!(effect, Effect::Set(..)))
        };
        reached.extend(self.problem.slots.iter().filter(has_sets).map(|slot| slot.index()));
        let is_near = |node: NodeId| {
            nodes.as_ref().map_or_else(|| bound.reaches_node(node), |nodes| nodes[node.index()])
        };
        let options = self.encoding.departures(&candidate.placement, is_near);
        Ok(Some([options, self.departures(candidate, &reached, is_lost)].concat()))
    }

    /// By kind of the stock: the copies in the classes that are reached.
    fn held(&self, candidate: &Witness, reached: &FixedBitSet) -> Vec<usize> {
        let within = |kind: usize| {
            self.classes.iter().zip(&candidate.counts[kind]).filter(|(class, _)| reached[class[0].index()])
        };
        self.stocked.iter().map(|&kind| within(kind).map(|(_, count)| count).sum()).collect()
    }

    /// The candidate's layout with only the given contents.
    fn bare(&self, candidate: &Witness) -> Placement {
        Placement { contents: self.problem.given.contents.clone(), ..candidate.placement.clone() }
    }

    /// That nothing that must be collected lies outside `reached`.
    fn nothing_wanted_beyond(&mut self, reached: &FixedBitSet) -> Bool {
        let beyond: Vec<usize> =
            (0..self.classes.len()).filter(|&class| !reached[self.classes[class][0].index()]).collect();
        let holds: Vec<Bool> = beyond.into_iter().map(|class| self.holds_wanted(class)).collect();
        !self.encoding.formula.any(holds)
    }

    fn cut(&mut self, candidate: &Witness, reached: &FixedBitSet) -> Vec<Bool> {
        let (board, bare, held) = (self.problem.board, self.bare(candidate), self.held(candidate, reached));
        let effort = Effort::unlimited(self.budget);
        let mut frontier = vec![false; board.circuit.kinds.len()];
        (0..self.classes.len()).for_each(|class| frontier[self.gate(class)] = true);
        let quest = self.problem.rules.quest(&board.world, &bare);
        let (mut options, is_met) =
            self.encoding.cut(&Trial::new(board, &bare, &FRESH, &effort), &held, &quest, &frontier);
        if is_met {
            options.push(self.nothing_wanted_beyond(reached));
        }
        options
    }

    /// A cut that a hopeful search proves, for a candidate that the circuit is too kind to.
    fn hopeful_cut(&mut self, candidate: &Witness) -> Result<Option<Vec<Bool>>, Unknown> {
        let (board, bare, effort) =
            (self.problem.board, self.bare(candidate), Effort::unlimited(self.budget));
        if board.homeward.is_some() {
            return Ok(None);
        }
        let (trial, quest) =
            (Trial::new(board, &bare, &FRESH, &effort), self.problem.rules.quest(&board.world, &bare));
        let bound = |held: &[usize]| {
            let copies = self.encoding.stock.iter().zip(held).flat_map(|(kind, &held)| &kind.copies[..held]);
            let survey =
                trial.hunt().bound(&quest, &copies.map(|&item| (item, 1)).collect::<Vec<_>>(), true)?;
            Ok(survey.map(|survey| survey.collected))
        };
        let (mut held, mut reached) = (vec![0; self.stocked.len()], board.world.no_spots());
        loop {
            let Some(wider) = bound(&held)? else { return Ok(None) };
            reached.union_with(&wider);
            let found = self.held(candidate, &reached);
            if std::mem::replace(&mut held, found) == held {
                break;
            }
        }
        let mut options = Vec::new();
        for kind in 0..held.len() {
            let (before, all) = (held[kind], self.encoding.stock[kind].copies.len());
            held[kind] = all;
            let opens = |wider: FixedBitSet| {
                self.classes.iter().any(|class| wider[class[0].index()] && !reached[class[0].index()])
            };
            if before < all && bound(&held)?.is_none_or(opens) {
                held[kind] = before;
                options.push((self.stocked[kind], before));
            }
        }
        let mut departures = self.encoding.departures(&bare, |_| true);
        for (kind, before) in options {
            let within =
                self.classes.iter().zip(&self.counts[kind]).filter(|(class, _)| reached[class[0].index()]);
            let found = self.encoding.formula.sum(within.map(|(_, &count)| (1, count)));
            departures.push(self.encoding.formula.at_least(found, before as i64 + 1));
        }
        Ok(Some(departures))
    }

    /// The ways to differ from the candidate's contents that a player who collects only `reached` could notice. If it
    /// `is_lost`, having fewer of what never hurts is no way out.
    fn departures(&mut self, candidate: &Witness, reached: &FixedBitSet, is_lost: bool) -> Vec<Bool> {
        let (board, rules) = (self.problem.board, self.problem.rules);
        let mut options = Vec::new();
        let guarantees = rules.guarantees(&board.world);
        for (kind, class) in self.cells() {
            let (content, slot) = (self.kinds[kind][0], self.classes[class][0]);
            let is_watched = guarantees.picking_up.iter().any(|(_, items)| content.is_in(items));
            let item = self.problem.useful_item(content);
            let is_seen = self.classes[class].iter().any(|slot| reached[slot.index()])
                && (item.is_some() || is_watched);
            let can_harm = item.is_some_and(|item| board.hazards.can_harm(&board.world, item));
            let is_burden = is_lost && self.is_wanted(kind, class) && !rules.wants(slot, Content::Undecided);
            let (count, now) = (self.counts[kind][class], candidate.counts[kind][class] as i64);
            options.extend(is_seen.then(|| self.encoding.formula.at_least(count, now + 1)));
            options.extend(
                (is_burden || (is_seen && (can_harm || !is_lost)))
                    .then(|| self.encoding.formula.at_most(count, now - 1)),
            );
        }
        options
    }
}
