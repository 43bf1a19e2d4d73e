//! The facts that explanations rest on, each straight from its definition.

use std::collections::BTreeSet;

use super::{Brute, Game, State, Tried};
use crate::model::{Placement, Progress, Step, StepKind};

impl Brute<'_> {
    pub fn states(&self, placement: &Placement, progress: &Progress) -> Tried<Vec<State>> {
        self.renew_allowance();
        Ok(Game::new(self, placement).play_on(progress, |_| false)?.states)
    }

    pub fn can_win(&self, placement: &Placement, progress: &Progress) -> Tried<bool> {
        self.renew_allowance();
        let game = Game::new(self, placement);
        Ok(game.play_on(progress, |state| game.is_won(state))?.found)
    }

    fn had_in(&self, states: &[State]) -> BTreeSet<usize> {
        let locations = self.logic.steps.ids_where(Step::is_location).into_iter();
        locations.filter(|&id| states.iter().any(|state| state.has_done(id))).collect()
    }

    pub fn collectable(&self, placement: &Placement) -> Tried<BTreeSet<usize>> {
        Ok(self.had_in(&self.states(placement, &Progress::default())?))
    }

    pub fn spheres(&self, placement: &Placement) -> Tried<Vec<BTreeSet<usize>>> {
        let (mut waiting, mut spheres) = (self.collectable(placement)?, Vec::<BTreeSet<usize>>::new());
        while !waiting.is_empty() {
            // With every location open, a fixed one can be emptied too. The pool keeps its copy.
            let (mut opened, mut known) =
                (self.logic.clone(), Placement { items: [].into(), ..placement.clone() });
            for step in opened.steps.values_mut().filter(|step| step.is_location()) {
                step.kind = StepKind::Location { fixed: None };
            }
            let game = Game::new(self, placement);
            known.items.extend(spheres.iter().flatten().map(|&id| (id, game.content(id))));
            let sphere = &Brute::new(&opened).collectable(&known)? & &waiting;
            assert!(!sphere.is_empty(), "a play to a waiting location passes a first one");
            waiting = &waiting - &sphere;
            spheres.push(sphere);
        }
        Ok(spheres)
    }

    /// The minimal sets of items that win when the open locations of all others are emptied.
    pub fn ways_to_win(&self, placement: &Placement) -> Tried<Vec<BTreeSet<usize>>> {
        let items: BTreeSet<usize> = placement.items.values().flatten().copied().collect();
        let mut ways: Vec<BTreeSet<usize>> = Vec::new();
        // A set's subsets all come before it.
        for bits in 0..1_u32 << items.len() {
            let kept: BTreeSet<usize> =
                (0..).zip(&items).filter(|(bit, _)| bits >> bit & 1 == 1).map(|it| *it.1).collect();
            let mut emptied = placement.clone();
            emptied.items.retain(|_, item| item.is_some_and(|item| kept.contains(&item)));
            if !ways.iter().any(|way| way.is_subset(&kept)) && self.can_win(&emptied, &Progress::default())? {
                ways.push(kept);
            }
        }
        Ok(ways)
    }

    pub fn contested(&self, given: &Placement, progress: &Progress) -> Tried<BTreeSet<usize>> {
        let mut reachable: BTreeSet<usize> =
            self.logic.steps.ids_where(Step::is_location).into_iter().collect();
        let mut lost = BTreeSet::new();
        for layout in self.permitted_layouts(given)? {
            self.renew_allowance();
            let graph = Game::new(self, &layout).play_on(progress, |_| false)?;
            reachable = &reachable & &self.had_in(&graph.states);
            for &location in &reachable {
                let is_ahead = graph.leads_to(|state| state.has_done(location));
                let mut payments =
                    graph.edges.iter().filter(|edge| edge.spent.iter().any(|&amount| amount > 0));
                lost.extend(
                    payments.any(|edge| is_ahead[edge.from] && !is_ahead[edge.to]).then_some(location),
                );
            }
        }
        Ok(&lost & &reachable)
    }
}
