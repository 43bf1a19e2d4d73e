//! Whether a whole placement is valid.

use super::{Brute, Game, Move, State, Tried};
use crate::model::{Constraint, ItemKind, Logic, Pick, Placement, Progress};

/// What can be wrong with a placement, in the order in which it is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    Pool,
    Restriction,
    Requirement,
    NotCompletable,
    /// No winning play obeys `require reachable` and `require no gamble`.
    NoObedientPlay,
    Softlock,
}

impl Logic {
    pub(super) fn picks_item(&self, picks: &[Pick], item: Option<usize>) -> bool {
        item.is_some_and(|item| picks.contains(&Pick::Item(item)))
    }

    pub(super) fn picks_spot(&self, picks: &[Pick], id: usize) -> bool {
        let step = &self.steps[id];
        picks.contains(&Pick::Step(id)) || step.is_location() && self.picks_place(picks, step.scope)
    }

    fn picks_place(&self, picks: &[Pick], place: usize) -> bool {
        picks.iter().any(|pick| matches!(*pick, Pick::Place(around) if self.is_within(place, around)))
    }

    /// Whether `restrict` and `forbid` let an open location hold this.
    pub(super) fn may_hold(&self, location: usize, content: Option<usize>) -> bool {
        let (is_one_of, is_in) =
            (|items| self.picks_item(items, content), |at| self.picks_spot(at, location));
        self.constraints.iter().all(|(_, constraint)| match constraint {
            Constraint::ItemsTo { items, places } => !is_one_of(items) || is_in(places),
            Constraint::PlacesTo { places, items } => !is_in(places) || is_one_of(items),
            Constraint::Forbid { items, places } => !(is_one_of(items) && is_in(places)),
            _ => true,
        })
    }

    /// The consumables that no way of spending may strand the player with.
    pub fn safe_consumables(&self) -> Vec<usize> {
        let allowed = |item| {
            self.constraints.iter().any(|(_, constraint)| {
                matches!(constraint, Constraint::AllowSoftlockBy(items) if self.picks_item(items, Some(item)))
            })
        };
        let consumables = self.items.ids_where(|item| item.kind == ItemKind::Consumable);
        consumables.into_iter().filter(|&item| !allowed(item)).collect()
    }
}

impl Brute<'_> {
    /// The placement names every open location.
    pub fn flaw(&self, placement: &Placement) -> Tried<Option<Flaw>> {
        if let Some(&known) = self.flaws.borrow().get(placement) {
            return Ok(known);
        }
        let flaw = Game::new(self, placement).flaw()?;
        self.flaws.borrow_mut().insert(placement.clone(), flaw);
        Ok(flaw)
    }
}

impl Game<'_> {
    fn flaw(&self) -> Tried<Option<Flaw>> {
        let (logic, items) = (self.logic, &self.placement.items);
        let filler = logic.filler();
        let mut placed: Vec<_> = items.values().filter(|&&item| item != filler).flatten().copied().collect();
        placed.sort_unstable();
        Ok(if placed != logic.pool() {
            Some(Flaw::Pool)
        } else if !items.iter().all(|(&location, &content)| logic.may_hold(location, content)) {
            Some(Flaw::Restriction)
        } else if !self.obeys_requires(true) {
            Some(Flaw::Requirement)
        } else if !self.is_completable()? {
            Some(Flaw::NotCompletable)
        } else if !self.has_obedient_play()? {
            Some(Flaw::NoObedientPlay)
        } else if self.has_softlock()? {
            Some(Flaw::Softlock)
        } else {
            None
        })
    }

    pub(super) fn obeys_requires(&self, even_on_items: bool) -> bool {
        self.logic.constraints.iter().all(|(_, constraint)| match constraint {
            Constraint::Require(condition) if even_on_items || !condition.reads_placed() => {
                self.holds(condition, &State::default())
            }
            _ => true,
        })
    }

    fn has_obedient_play(&self) -> Tried<bool> {
        let logic = self.logic;
        let picks =
            |picks, spot| logic.picks_spot(picks, spot) || logic.picks_item(picks, self.content(spot));
        let mut wanted = logic.steps.ids_where(|step| step.is_spot());
        wanted.retain(|&spot| {
            logic.constraints.iter().any(|(_, constraint)| {
                matches!(constraint, Constraint::Reachable { chosen, except }
                    if picks(chosen, spot) && !picks(except, spot))
            })
        });
        let is_finished =
            |state: &State| self.is_won(state) && wanted.iter().all(|&spot| state.has_done(spot));
        let first = self.first_state(&Progress::default())?;
        Ok(self.explore(&[first], |state, attempt| Ok(!self.is_gamble(state, attempt)?), is_finished)?.found)
    }

    fn is_gamble(&self, state: &State, attempt: &Move) -> Tried<bool> {
        let logic = self.logic;
        let open_location = |attempt: &Move| attempt.step().filter(|&step| logic.steps[step].is_open());
        let Some(location) = open_location(attempt) else { return Ok(false) };
        for (_, constraint) in logic.constraints.iter() {
            let Constraint::NoGamble { havens, except } = constraint else { continue };
            if logic.picks_spot(except, location) {
                continue;
            }
            let mut emptied = self.placement.clone();
            emptied.items.remove(&location);
            let game = Game::new(self.brute, &emptied);
            let after: Vec<_> = game.outcomes(attempt, state).into_iter().map(|(_, state)| state).collect();
            let is_safe = |state: &State| match havens.is_empty() {
                true => state.node == logic.start,
                false => logic.picks_place(havens, state.node),
            };
            if !game.explore(&after, |_, attempt| Ok(open_location(attempt).is_none()), is_safe)?.found {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn has_softlock(&self) -> Tried<bool> {
        let logic = self.logic;
        let consumables = logic.safe_consumables();
        let (mut pickups, mut cuts) = (Vec::new(), Vec::new());
        for (_, constraint) in logic.constraints.iter() {
            match constraint {
                Constraint::NoSoftlockBy(items) => pickups.extend(items),
                Constraint::NoSoftlockAt { nodes, except } => cuts.push((nodes, except)),
                _ => {}
            }
        }
        if consumables.is_empty() && pickups.is_empty() && cuts.is_empty() {
            return Ok(false);
        }
        let first = self.first_state(&Progress::default())?;
        let graph = self.explore(&[first], |state, _| Ok(!self.is_won(state)), |_| false)?;
        let winnable = graph.leads_to(|state| self.is_won(state));
        let fatal_step =
            graph.edges.iter().filter(|edge| winnable[edge.from] && !winnable[edge.to]).any(|edge| {
                consumables.iter().any(|&item| edge.spent[item] > 0)
                    || edge.step.is_some_and(|step| logic.picks_item(&pickups, self.content(step)))
            });
        let is_cut = |node| {
            cuts.iter().any(|(nodes, except)| {
                (nodes.is_empty() || logic.picks_place(nodes, node)) && !logic.picks_place(except, node)
            })
        };
        Ok(fatal_step
            || graph.states.iter().zip(winnable).any(|(state, winnable)| !winnable && is_cut(state.node)))
    }
}
