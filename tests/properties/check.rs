//! Puts a question to the library and to the brute force, and compares.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rado::query::Session;
use serde_json::{Value, json};

use crate::brute::{Brute, Game, Skip, layouts};
use crate::model::{Logic, Placement};
use crate::print::Source;
use crate::question::{Query, Question};
use crate::{reasons, replay};

/// Why a check did not pass.
#[derive(Debug)]
pub enum Objection {
    Skipped(Skip),
    /// It names no part of the logic, so that it stays the same as a failure shrinks.
    Wrong(String),
}

impl From<Skip> for Objection {
    fn from(skip: Skip) -> Self {
        Self::Skipped(skip)
    }
}

pub type Checked<T = ()> = Result<T, Objection>;

pub fn ensure(holds: bool, otherwise: &str) -> Checked {
    holds.then_some(()).ok_or_else(|| wrong(otherwise))
}

pub fn wrong(complaint: &str) -> Objection {
    Objection::Wrong(complaint.into())
}

/// What stays the same of a message as a failure shrinks.
pub fn gist(message: &str) -> String {
    message.lines().next().unwrap_or_default().replace(char::is_numeric, "")
}

pub fn list(value: &Value) -> Checked<&[Value]> {
    value.as_array().map(Vec::as_slice).ok_or_else(|| wrong("a list is missing"))
}

/// `None` leaves the choice to the library.
pub type Engine = Option<&'static str>;

pub struct Mismatch {
    pub kind: String,
    pub engine: Engine,
    pub request: Value,
    pub expected: Value,
    pub reply: Value,
}

/// One logic, loaded on both sides.
pub struct Trial<'a> {
    brute: Brute<'a>,
    source: Source,
    session: Session,
}

fn panic_message(payload: &(dyn Any + Send)) -> String {
    let text =
        payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    format!("panicked: {}", text.unwrap_or_default())
}

impl<'a> Trial<'a> {
    /// Fails with what the library says is wrong with the source.
    pub fn new(logic: &'a Logic) -> Result<Self, String> {
        let source = Source::new(logic);
        let load = || {
            let loaded =
                rado::Logic::from_text("case.rado", &source.text).map_err(|error| error.to_string())?;
            let session = Session::new(loaded);
            // Some faults are found only once the settings are known.
            let listing =
                Question { query: Query::Reach, given: Default::default(), progress: Default::default() };
            let mut request = listing.request(logic);
            request["query"] = "list".into();
            match ask(&session, &request)["error"].as_str() {
                Some(error) => Err(error.to_owned()),
                None => Ok(session),
            }
        };
        let session = catch_unwind(load).map_err(|payload| panic_message(&*payload))??;
        Ok(Self { brute: Brute::new(logic), source, session })
    }

    /// One entry for each engine that gets the question wrong.
    pub fn mismatches(&self, question: &Question, engines: &[Engine]) -> Result<Vec<Mismatch>, Skip> {
        let expected = self.brute.answer(question)?;
        let mut mismatches = Vec::new();
        let (mut solvers_placement, mut skipped) = (None, None);
        for &engine in if question.query.takes_engine() { engines } else { &[None] } {
            let mut request = question.request(self.brute.logic);
            if let Some(engine) = engine {
                request["engine"] = engine.into();
            }
            let reply = ask(&self.session, &request);
            let checked = self.check(question, &expected, &reply).and_then(|()| {
                let Some(engine) = engine else { return Ok(()) };
                if engine == "varisat" && matches!(question.query, Query::Generate { .. }) {
                    self.check_export(&request, &expected)?;
                }
                let first = solvers_placement.get_or_insert_with(|| reply["placement"].clone());
                ensure(*first == reply["placement"], "the solvers give one seed different placements")?;
                let is_quick = matches!(question.query, Query::WhereAssuming { .. });
                ensure(is_quick || reply["engine"] == engine, "the reply names another engine")
            });
            if let Err(Objection::Skipped(skip)) = checked {
                skipped = Some(skip);
            } else if let Err(Objection::Wrong(complaint)) = checked {
                let by = engine.map(|engine| format!(" by {engine}")).unwrap_or_default();
                let kind = format!("{}{by}: {complaint}", question.query.label());
                mismatches.push(Mismatch { kind, engine, request, expected: expected.clone(), reply });
            }
        }
        skipped.filter(|_| mismatches.is_empty()).map_or(Ok(mismatches), Err)
    }

    /// An exported problem has a model exactly when a valid placement exists.
    fn check_export(&self, generate: &Value, expected: &Value) -> Checked {
        let mut request = generate.clone();
        request.as_object_mut().unwrap().retain(|field, _| !["seed", "engine"].contains(&field.as_str()));
        request["query"] = "encode".into();
        let reply = ask(&self.session, &request);
        let Some(dimacs) = reply["text"].as_str() else {
            let is_lazy = reply["error"].as_str().is_some_and(|error| error.contains("lazily"));
            return ensure(is_lazy || expected["possible"] == false, "`encode` refuses a possible problem");
        };
        let mut solver = varisat::Solver::new();
        solver.add_dimacs_cnf(dimacs.as_bytes()).unwrap();
        ensure(expected["possible"] == solver.solve().unwrap(), "the exported problem disagrees")
    }

    fn check(&self, question: &Question, expected: &Value, reply: &Value) -> Checked {
        for refusal in ["error", "unknown"] {
            if let Some(message) = reply[refusal].as_str() {
                return Err(wrong(&format!("{refusal}: {}", gist(message))));
            }
        }
        match question.query {
            Query::Needs { limit, .. } => return check_sets(list(&expected["sets"])?, limit, reply),
            Query::Minimum { .. } => return check_minimum(list(&expected["sets"])?, reply),
            _ => {}
        }
        for (field, value) in expected.as_object().expect("an answer is an object") {
            let same = match (value, &reply[field]) {
                (Value::Array(ours), Value::Array(theirs)) => {
                    ours.len() == theirs.len() && is_part(theirs, ours)
                }
                (ours, theirs) => ours == theirs,
            };
            ensure(same, &format!("`{field}` differs"))?;
        }
        match question.query {
            Query::Verify => self.check_verdict(&self.brute.with_leftovers(&question.given), reply),
            Query::Generate { .. } if reply["possible"] == true => {
                self.check_placement(&question.given, reply)
            }
            Query::Generate { .. } => {
                reasons::check(self.brute.logic, &self.source, &question.given, list(&reply["reasons"])?)
            }
            _ => Ok(()),
        }
    }

    fn check_verdict(&self, placement: &Placement, reply: &Value) -> Checked {
        let (game, violations) = (Game::new(&self.brute, placement), list(&reply["violations"])?);
        ensure(violations.is_empty() == (reply["valid"] == true), "`violations` and `valid` disagree")?;
        if reply["completable"] == true {
            replay::check_win(&game, &reply["play"])?;
        }
        for violation in violations {
            if violation["kind"] == "softlock" {
                replay::check_stranding(&game, &violation["play"])?;
            } else if !violation["play"].is_null() {
                replay::endings(&game, &violation["play"])?;
            }
        }
        Ok(())
    }

    fn check_placement(&self, given: &Placement, reply: &Value) -> Checked {
        let logic = self.brute.logic;
        let placed =
            logic.read_placement(&reply["placement"]).ok_or_else(|| wrong("the placement is unreadable"))?;
        let layout = Placement { items: given.items.clone(), ..placed.clone() };
        ensure(placed.items.len() == logic.open_locations().len(), "a location is left undecided")?;
        ensure(given.items.iter().all(|(at, item)| placed.items[at] == *item), "a given item is not kept")?;
        ensure(layouts(logic, given).contains(&layout), "the randoms and shuffles are not allowed")?;
        if let Some(flaw) = self.brute.flaw(&placed)? {
            return Err(wrong(&format!("the placement is not valid ({flaw:?})")));
        }
        replay::check_win(&Game::new(&self.brute, &placed), &reply["play"])
    }
}

/// A panic becomes an `error`.
pub fn ask(session: &Session, request: &Value) -> Value {
    let mut request = request.clone();
    if let Some(budget) =
        crate::variable::<u64>("RADO_BUDGET_MS").filter(|_| request.get("budget_ms").is_none())
    {
        request["budget_ms"] = budget.into();
    }
    match catch_unwind(AssertUnwindSafe(|| session.ask_json(&request.to_string()))) {
        Ok(reply) => serde_json::from_str(&reply).expect("a reply is JSON"),
        Err(payload) => json!({"error": panic_message(&*payload)}),
    }
}

/// Whether each of `some` is among `all`, and none is there twice.
fn is_part(some: &[Value], all: &[Value]) -> bool {
    some.iter().enumerate().all(|(n, value)| all.contains(value) && !some[..n].contains(value))
}

fn check_sets(all: &[Value], limit: Option<usize>, reply: &Value) -> Checked {
    let (sets, limit) = (list(&reply["sets"])?, limit.unwrap_or(100));
    ensure(is_part(sets, all), "a set is not enough, or not minimal")?;
    ensure(sets.len() == all.len().min(limit), "there are too few or too many sets")?;
    ensure(reply["complete"] == (all.len() <= limit), "`complete` differs")
}

fn check_minimum(all: &[Value], reply: &Value) -> Checked {
    let size = |set: &Value| set.as_object().map(|set| set.values().filter_map(Value::as_i64).sum::<i64>());
    let (sets, least) = (list(&reply["sets"])?, all.first().and_then(size));
    ensure(reply["size"] == json!(least), "`size` differs")?;
    ensure(sets.len() == all.len().min(1) && is_part(sets, all), "the set is not enough, or not minimal")?;
    ensure(sets.first().and_then(size) == least, "the set is not a smallest one")
}
