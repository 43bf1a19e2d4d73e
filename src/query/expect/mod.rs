//! `test`: an author's own expectations of a logic.

mod parse;
mod scene;

use serde::ser::SerializeMap;
use serde_json::json;

use self::parse::{Name, Statement};
use self::scene::{Scene, Stop};
use super::error::Result;
use super::json::{Array, Fields, Written};
use super::{Aim, Request, Session};
use crate::syntax::{Problems, Sources};
use crate::{Access, Generated, LoadError, Options, Position};

/// A file of tests, such as "with these items, this is out of reach".
///
/// ```
/// use rado::Logic;
/// use rado::query::{Answer, Expectations, Query, Request, Session};
///
/// let logic = Logic::from_text("cave.rado", "item Lamp  location Porch  location Cave needs Lamp  goal Lamp")?;
/// let tests = Expectations::parse("cave.expect", "unreachable Cave \n have Lamp \n reachable Cave")?;
/// let reply = Session::new(logic).ask(&Request::new(Query::Test(tests)))?;
/// assert!(matches!(reply.answer(), Answer::Test(report) if report.passed == 2));
/// # Ok::<(), rado::query::QueryError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Expectations {
    sources: Sources,
    statements: Vec<Statement>,
}

/// How some [`Expectations`] fared.
#[derive(Clone, Debug, Default)]
pub struct TestReport {
    /// How many hold.
    pub passed: usize,
    /// Those that do not.
    pub failures: Vec<TestFailure>,
}

/// An expectation that does not hold.
#[derive(Clone, Debug)]
pub struct TestFailure {
    /// The title of the test that it is in, if any.
    pub test: Option<String>,
    /// What is so instead.
    pub message: String,
    /// Where it stands.
    pub position: Position,
}

impl Expectations {
    /// Reads `text`. Errors and failures call it `file`. Its names are looked up when it is run.
    pub fn parse(file: &str, text: &str) -> std::result::Result<Self, LoadError> {
        let (mut sources, mut problems) = (Sources::default(), Problems::default());
        let (statements, found) = parse::parse(sources.add(file.into(), text.into()), text);
        found.into_iter().for_each(|problem| _ = problems.report(problem));
        problems.finish(&sources)?;
        Ok(Self { sources, statements })
    }

    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        let file: Option<String> = fields.get("file", "a text")?;
        let text: String = fields.require("text", "a text")?;
        Ok(Self::parse(file.as_deref().unwrap_or("text"), &text)?)
    }

    pub(super) fn run(&self, session: &Session, request: &Request, options: &Options) -> Result<TestReport> {
        // Scenes copy the request, which has no need of the whole file.
        let request = Request {
            presets: request.presets.clone(),
            settings: request.settings.clone(),
            placement: request.placement.clone(),
            ..Request::new(super::Query::List)
        };
        let (mut report, mut problems) = (TestReport::default(), Problems::default());
        // The lines before the first test hold for every test.
        let (mut lines, mut shared, mut title) = (Vec::new(), None, None);
        for statement in &self.statements {
            options.budget.check()?;
            let scene = || Scene::new(session, &request, &lines);
            let (span, outcome) = match statement {
                Statement::Test(name) => {
                    lines.truncate(*shared.get_or_insert(lines.len()));
                    title = Some(&name.text);
                    continue;
                }
                Statement::Reachable(name, expected) => {
                    (name.span, scene().and_then(|scene| scene.check_reach(name, *expected, options)))
                }
                &Statement::Possible(span, expected) => {
                    (span, scene().and_then(|scene| scene.check_seed(expected, options)))
                }
                setup => {
                    lines.push(setup);
                    continue;
                }
            };
            match outcome {
                Ok(None) => report.passed += 1,
                Ok(Some(message)) => report.failures.push(TestFailure {
                    test: title.cloned(),
                    message,
                    position: self.sources.locate(span),
                }),
                Err(Stop::Located(_)) if problems.is_full() => break,
                Err(Stop::Located(problem)) => _ = problems.report(problem),
                Err(Stop::Other(error)) => return Err(error),
            }
        }
        problems.finish(&self.sources)?;
        Ok(report)
    }
}

/// What is so instead, if an expectation fails.
type Checked = std::result::Result<Option<String>, Stop>;

impl Scene {
    fn check_reach(&self, name: &Name, expected: bool, options: &Options) -> Checked {
        let Self { prepared, given, progress } = self;
        let access = name.find(|name| {
            Ok(prepared.game.access(Aim::Get(name.into()).resolve(prepared)?, progress, given, options)?)
        })?;
        let found = match (access, expected) {
            (Access::Reachable, true) | (Access::Blocked | Access::Visible, false) => return Ok(None),
            (Access::Reachable, false) => "is reachable, but should not be",
            (Access::Maybe, _) => "is reachable for only some values of the undecided randoms and shuffles",
            (_, true) => "should be reachable, but is not",
        };
        Ok(Some(format!("{} {found}", name.text)))
    }

    fn check_seed(&self, expected: bool, options: &Options) -> Checked {
        let generated = self.prepared.game.generate(0, &self.given, options)?.answer;
        Ok(match (matches!(generated, Generated::Placed { .. }), expected) {
            (true, false) => Some("a valid placement exists, but none should".into()),
            (false, true) => Some("a valid placement should exist, but none does".into()),
            _ => None,
        })
    }
}

pub(super) fn write<M: SerializeMap>(map: &mut M, report: &TestReport) -> Written<M> {
    let failures = report.failures.iter().map(|TestFailure { test, message, position }| {
        let Position { file, line, column, .. } = position;
        json!({"test": test, "message": message, "file": file, "line": line, "column": column})
    });
    map.serialize_entry("passed", &report.passed)?;
    map.serialize_entry("failures", &Array(failures))
}
