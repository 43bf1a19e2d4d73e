//! Bounds on the answers of a trial whose layout is not all decided.

use encodings::Unknown;

use super::circuit::{Closure, Undecided};
use super::ends::Join;
use super::keys::Keys;
use super::quest::{Quest, Survey};
use super::trial::Trial;

impl<'a> Trial<'a, '_> {
    /// Covers what can be got in some layout.
    pub fn hopeful_survey(&self) -> Result<Survey, Unknown> {
        let mut survey = match self.at_best(&Quest::default(), |keys| keys.survey())? {
            Some(survey) => survey,
            None => Survey::of(&self.generous_by_joins()),
        };
        self.account_for_progress(&mut survey);
        Ok(survey)
    }

    /// False only if the quest, of which nothing is done or skipped, is met in no layout.
    pub fn may(&self, quest: &Quest) -> Result<bool, Unknown> {
        Ok(quest.is_met(&self.generous_by_joins())
            && self.at_best(quest, |keys| keys.find(quest))? != Some(false))
    }

    /// An upper bound with only the joins that can come to be at hand.
    fn generous_by_joins(&self) -> Closure<'a> {
        let (mut bound, joins) =
            (self.generous(Undecided::Waits), self.placement.free_joins(&self.board.world));
        self.board.ends().run_through(&mut bound, &self.placement.contents, self.progress, &joins);
        bound
    }

    /// Asks about a player who has every join that can come to be at hand, if there are keys and they can be counted.
    fn at_best<T>(
        &self,
        quest: &Quest,
        ask: impl FnOnce(&mut Keys) -> Result<T, Unknown>,
    ) -> Result<Option<T>, Unknown> {
        let closure = (!self.board.is_plain()).then(|| self.exact_closure(quest, Undecided::Waits));
        let Some(mut closure) = closure.flatten() else { return Ok(None) };
        let (ends, contents) = (self.board.ends(), &self.placement.contents);
        let mut waiting = self.placement.free_joins(&self.board.world);
        loop {
            ends.run_through(&mut closure, contents, self.progress, &waiting);
            waiting.retain(|&join| !closure.has_join(join));
            let mut keys = Keys::new(&mut closure, contents, self.effort);
            let at_hand = |best: &Closure| -> Vec<Join> {
                waiting.iter().copied().filter(|&join| ends.is_at_hand(best, self.progress, join)).collect()
            };
            let past_doors = if waiting.is_empty() { Vec::new() } else { keys.at_best(at_hand)? };
            if past_doors.is_empty() {
                return ask(&mut keys).map(Some);
            }
            past_doors.into_iter().for_each(|join| closure.join(join));
        }
    }

    /// Whether the quest can be met in every layout. Unless there is just one, a no proves nothing.
    pub fn surely_can(&self, quest: &Quest) -> Result<bool, Unknown> {
        let Some(left) = self.remaining(quest) else { return Ok(false) };
        Ok(self.can(quest)? || self.at_worst(&left, |keys| keys.find(&left))? == Some(true))
    }

    /// Some of what can be got in every layout.
    pub fn sure_survey(&self) -> Result<Survey, Unknown> {
        let mut survey = self.survey()?;
        self.at_worst(&Quest::default(), |keys| keys.survey())?.inspect(|more| survey.add(more));
        self.account_for_progress(&mut survey);
        Ok(survey)
    }

    /// Asks about one player, who spends keys to get to as many ends as they can and gains what is then certain.
    fn at_worst<T>(
        &self,
        quest: &Quest,
        ask: impl FnOnce(&mut Keys) -> Result<T, Unknown>,
    ) -> Result<Option<T>, Unknown> {
        let is_open = !self.placement.has_layout();
        let Some(mut closure) = is_open.then(|| self.exact_closure(quest, Undecided::Hinders)).flatten()
        else {
            return Ok(None);
        };
        let mut keys = Keys::new(&mut closure, &self.placement.contents, self.effort);
        let shuffles = self.board.world.shuffles.iter();
        let mut far: Vec<_> = shuffles.flat_map(|shuffle| shuffle.left.iter().flatten().copied()).collect();
        loop {
            self.board.ends().add_certain(keys.closure, &self.placement, self.progress);
            keys.go_on_from_here();
            far.retain(|&node| !keys.closure.reaches_node(node));
            if far.is_empty() || !keys.find(&Quest { stand: Some(far.clone()), ..Quest::default() })? {
                return ask(&mut keys).map(Some);
            }
        }
    }
}
