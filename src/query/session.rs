//! A loaded logic that answers requests.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use encodings::Instant;

use super::error::Result;
use super::prepared::Prepared;
use super::settings::Loaded;
use super::{Answer, Query, Reply, Request, generate, reach, why_not};
use crate::world::Placement;
use crate::{Budget, Logic, Options, Preset, Setting, Settings};

/// How many choices of settings stay compiled.
const KEPT_GAMES: usize = 16;

/// A logic that answers requests, from any number of threads.
///
/// It keeps the games of the settings that were used last, and never keeps an answer.
pub struct Session {
    pub(super) loaded: Arc<Loaded>,
    /// The most recently used comes first.
    games: Mutex<VecDeque<Arc<Prepared>>>,
}

/// What every query starts from.
pub(super) struct Asked<'a> {
    pub prepared: &'a Prepared,
    pub given: &'a Placement,
    pub options: Options,
}

impl Session {
    /// Compiles nothing until a request needs it.
    pub fn new(logic: Logic) -> Self {
        Self { loaded: Arc::new(Loaded::new(logic)), games: Mutex::default() }
    }

    /// The logic that it was made from.
    pub fn logic(&self) -> &Logic {
        &self.loaded.logic
    }

    /// The setting that a request means by `name`.
    pub fn setting(&self, name: &str) -> Result<&Setting> {
        Ok(&self.logic().settings()[self.loaded.setting(name)?])
    }

    /// The preset that a request means by `name`.
    pub fn preset(&self, name: &str) -> Result<&Preset> {
        Ok(&self.logic().presets()[self.loaded.preset(name)?])
    }

    /// Answers a request within its `budget_ms`.
    pub fn ask(&self, request: &Request) -> Result<Reply> {
        self.ask_within(request, Budget::of(Duration::from_millis(request.budget_ms)))
    }

    /// Answers a request within `budget` instead, which another thread can cancel.
    pub fn ask_within(&self, request: &Request, budget: Budget) -> Result<Reply> {
        self.ask_watching(request, budget, &|| {})
    }

    /// As [`ask_within`](Self::ask_within). `stats` calls `on_seed`, from any thread, for each seed that it counts.
    pub fn ask_watching(
        &self,
        request: &Request,
        budget: Budget,
        on_seed: &(dyn Fn() + Sync),
    ) -> Result<Reply> {
        let began = Instant::now();
        let prepared = self.prepare(self.loaded.choose(request)?)?;
        let given = request.placement.resolve(&prepared)?;
        let takes_engine = matches!(
            request.query,
            Query::Generate(_) | Query::GenerateFair(_) | Query::Where(_) | Query::Needs(_)
        );
        let options = Options { budget, engine: request.engine.filter(|_| takes_engine) };
        let answer = self.answer(request, &Asked { prepared: &prepared, given: &given, options }, on_seed)?;
        Ok(Reply { answer, prepared, given, spent: began.elapsed() })
    }

    /// Answers one JSON request with one line of JSON, which has `error` or `unknown` if there is no answer.
    pub fn ask_json(&self, request: &str) -> String {
        self.ask_json_within(request, &Budget::default())
    }

    /// The same, within both the request's `budget_ms` and `budget`, which another thread can cancel.
    pub fn ask_json_within(&self, request: &str, budget: &Budget) -> String {
        let request = match Request::from_json(request) {
            Ok(request) => request,
            Err(error) => return error.to_json(Duration::ZERO),
        };
        let began = Instant::now();
        match self.ask_within(&request, budget.at_most(Duration::from_millis(request.budget_ms))) {
            Ok(reply) => reply.to_json(),
            Err(error) => error.to_json(began.elapsed()),
        }
    }

    fn answer(&self, request: &Request, asked: &Asked, on_seed: &(dyn Fn() + Sync)) -> Result<Answer> {
        let Asked { prepared: Prepared { game, .. }, given, options } = asked;
        Ok(match &request.query {
            Query::Check(check) => check.answer(asked),
            Query::Diff(diff) => diff.answer(request, asked)?,
            Query::List => Answer::List,
            Query::Verify => Answer::Verify(game.verify(given, options)?),
            Query::Generate(seed) => generate::answer(seed.as_ref(), false, asked)?,
            Query::GenerateFair(seed) => generate::answer(seed.as_ref(), true, asked)?,
            Query::Stats(sample) => sample.answer(asked, on_seed)?,
            Query::Test(expectations) => Answer::Test(expectations.run(self, request, options)?),
            Query::Graph(drawing) => drawing.answer(asked)?,
            Query::Where(question) => question.answer(asked)?,
            Query::Reach(so_far) => Answer::Reach(reach::answer(self, so_far, asked)?),
            Query::Needs(question) => question.answer(asked)?,
            Query::Required => Answer::Required(game.required(given, options)?),
            Query::WhyNot => Answer::WhyNot(why_not::answer(&request.placement, asked)?),
            Query::Blocked(question) => Answer::Blocked(question.answer(asked)?),
            Query::Formula(question) => Answer::Formula(question.answer(asked)?),
            Query::Spoiler => Answer::Spoiler(game.spoiler(given, options)?),
            Query::Hints => Answer::Hints(game.hints(given, options)?),
            Query::Contested(so_far) => {
                Answer::Contested(game.contested(&so_far.resolve(asked.prepared)?, given, options)?)
            }
            Query::Encode(format) => Answer::Encode(*format, game.encode(given, *format, options)?),
        })
    }

    pub(super) fn prepare(&self, settings: Settings) -> Result<Arc<Prepared>> {
        let games = || self.games.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kept) = promote(&mut games(), &settings) {
            return Ok(kept);
        }
        // Compiling does not hold the lock, so another thread may finish the same game first.
        let fresh = Arc::new(Prepared::new(self.loaded.clone(), settings)?);
        let mut games = games();
        Ok(promote(&mut games, &fresh.settings).unwrap_or_else(|| {
            games.truncate(KEPT_GAMES - 1);
            games.push_front(fresh.clone());
            fresh
        }))
    }
}

/// Moves the game for `settings` to the front, if it is there.
fn promote(games: &mut VecDeque<Arc<Prepared>>, settings: &Settings) -> Option<Arc<Prepared>> {
    let found = games.remove(games.iter().position(|game| game.settings == *settings)?)?;
    games.push_front(found.clone());
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::query::Value;

    #[test]
    fn keeps_only_the_games_used_last() {
        let logic = Logic::from_text("t.rado", "setting n: 0 to 99 = 0  location L  goal true").unwrap();
        let session = Session::new(logic);
        let game = |n| {
            let request =
                Request { settings: vec![("n".into(), Value::Number(n))], ..Request::new(Query::List) };
            Arc::downgrade(&session.ask(&request).unwrap().prepared)
        };
        let (often, once) = (game(0), game(1));
        for n in 2..50 {
            game(n);
            assert!(game(0).ptr_eq(&often));
        }
        assert!(once.upgrade().is_none());
        assert_eq!(session.games.lock().unwrap().len(), KEPT_GAMES);
    }
}
