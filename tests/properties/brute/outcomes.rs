//! What the checks for authors claim things about.

use std::collections::BTreeSet;

use super::{Brute, Game, Tried, layouts};
use crate::model::{Multiset, Placement, Progress, Step};

/// What happens in some play of some placement, by path.
#[derive(Default)]
pub struct Happenings {
    pub collected: BTreeSet<String>,
    /// The nodes that are left.
    pub left: BTreeSet<String>,
    /// The items that, in a valid placement, turn a state that can be won into one that cannot.
    pub stranding: BTreeSet<String>,
}

impl Brute<'_> {
    pub fn obeys_requires(&self, layout: &Placement) -> bool {
        Game::new(self, layout).obeys_requires(false)
    }

    /// The spots that a player who starts with `have` can collect, and `goal` if they can win.
    pub fn gets(&self, layout: &Placement, have: &Multiset) -> Tried<BTreeSet<String>> {
        let game = Game::new(self, layout);
        let states = game.play_on(&Progress { have: have.clone(), ..Progress::default() }, |_| false)?.states;
        let spots = self.logic.steps.ids_where(Step::is_spot).into_iter();
        let spots = spots.filter(|&id| states.iter().any(|state| state.has_done(id)));
        let goal = states.iter().any(|state| game.is_won(state)).then(|| "goal".to_owned());
        Ok(spots.map(|id| self.logic.step_path(id)).chain(goal).collect())
    }

    pub fn happenings(&self) -> Tried<Happenings> {
        let logic = self.logic;
        let mut placements = layouts(logic, &Placement::default());
        for item in logic.pool() {
            let mut longer = Vec::new();
            for given in &placements {
                let later = logic.open_locations().into_iter().rev();
                let later = later.take_while(|location| given.items.get(location) != Some(&Some(item)));
                for location in later.filter(|location| !given.items.contains_key(location)) {
                    self.count_state()?;
                    let mut next = given.clone();
                    next.items.insert(location, Some(item));
                    longer.push(next);
                }
            }
            placements = longer;
        }
        let mut all = Happenings::default();
        for placement in placements.iter().map(|given| self.with_leftovers(given)) {
            let game = Game::new(self, &placement);
            let graph = game.play_on(&Progress::default(), |_| false)?;
            let can_win = graph.leads_to(|state| game.is_won(state));
            for edge in &graph.edges {
                let (from, to) = (graph.states[edge.from].node, graph.states[edge.to].node);
                all.left.extend((from != to).then(|| logic.place_path(from)));
                let Some(spot) = edge.step.filter(|&step| logic.steps[step].is_spot()) else { continue };
                all.collected.insert(logic.step_path(spot));
                if can_win[edge.from]
                    && !game.is_won(&graph.states[edge.from])
                    && !can_win[edge.to]
                    && self.flaw(&placement)?.is_none()
                {
                    all.stranding.extend(game.content(spot).map(|item| logic.item_path(item)));
                }
            }
        }
        Ok(all)
    }
}
