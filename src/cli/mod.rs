//! The command line: arguments become a [`Request`], and its reply becomes text or JSON.

mod arguments;
mod check;
mod diff;
mod dungeon;
mod explain;
mod generate;
mod graph;
mod import;
mod input;
mod logics;
mod outcome;
mod output;
mod serve;
mod stats;
mod test;
mod text;
mod tracker;

use std::path::Path;
use std::time::Instant;

use clap::Parser;
use rado::query::{Answer, Drawing, Query, QueryError, Reply, Request, Session};

use arguments::{Arguments, Command, Common, Given};
use outcome::{Exit, Result};

pub fn run() -> Exit {
    let (Arguments { command, confine }, began) = (Arguments::parse(), Instant::now());
    let (json, checking) = (command.wants_json(), matches!(command, Command::Check { .. }));
    confine.map_or(Ok(()), input::confine).and_then(|()| execute(command)).unwrap_or_else(|failure| {
        outcome::report(&failure, json, began.elapsed());
        match failure {
            QueryError::Logic(error) if checking && !error.is_unreadable() => Exit::No,
            _ => Exit::of_failure(&failure),
        }
    })
}

fn execute(command: Command) -> Result<Exit> {
    match command {
        Command::Query { logic } => serve::run(input::load(&logic)?),
        Command::Tracker(tracking) => tracker::run(tracking),
        Command::Logics => logics::run(),
        Command::Dungeon(digging) => digging.run(),
        Command::Import(source) => import::run(source),
        Command::Check { common, checking } => check::run(&common, &checking),
        Command::Diff(comparing) => diff::run(&comparing),
        Command::List(common) => {
            show(&input::load(&common.logic)?.ask(&common.request(Query::List))?, &common, false)
        }
        Command::Generate { common, given, solver, run } => {
            let (session, mut request) = prepare(&common, &given, Query::Generate(None))?;
            request.engine = solver.engine;
            generate::run(session, request, &common, &run)
        }
        Command::Stats(counting) => stats::run(counting),
        Command::Test(testing) => test::run(testing),
        Command::Graph(graphing) => graph::run(graphing),
        Command::Verify { common, given, play } => {
            let (session, request) = prepare(&common, &given, Query::Verify)?;
            show(&session.ask(&request)?, &common, play)
        }
        Command::Required { common, given } => required(&common, &given),
        Command::Reach { common, given, so_far } => {
            let (session, request) = prepare(&common, &given, Query::Reach(so_far.into()))?;
            show(&session.ask(&request)?, &common, false)
        }
        Command::Where { common, given, solver, question } => {
            let (session, request) = prepare(&common, &given, Query::Where(question.into()))?;
            show(&session.ask(&Request { engine: solver.engine, ..request })?, &common, false)
        }
        Command::Needs { common, given, solver, question } => {
            let (session, request) = prepare(&common, &given, Query::Needs(question.into()))?;
            show(&session.ask(&Request { engine: solver.engine, ..request })?, &common, false)
        }
        Command::Explain(command) => command.run(),
        Command::Encode { common, given, format, destination } => {
            let (session, request) = prepare(&common, &given, Query::Encode(format.into()))?;
            deliver(&render(&session.ask(&request)?, &common, false), destination.out.as_deref())
        }
    }
}

fn prepare(common: &Common, given: &Given, query: Query) -> Result<(&'static Session, Request)> {
    let session = input::load(&common.logic)?;
    let mut request = common.request(query);
    request.budget_ms = given.budget_ms;
    if let Some(path) = &given.placement {
        input::add_placement_file(&mut request, path, session)?;
    }
    request
        .placement
        .items
        .extend(given.place.iter().map(|(location, item)| (location.clone(), Some(item.as_str().into()))));
    if given.placement.is_none() && given.place.is_empty() {
        check_nothing_to_place(session, &request)?;
    }
    Ok((session, request))
}

/// A question about a whole placement can do without one only if the logic places every item itself.
fn check_nothing_to_place(session: &Session, request: &Request) -> Result<()> {
    use Query::{Graph, Hints, Required, Spoiler, Verify};
    if !matches!(request.query, Verify | Required | Spoiler | Hints | Graph(Drawing::Playthrough)) {
        return Ok(());
    }
    let listed = session.ask(&Request { query: Query::List, ..request.clone() })?;
    if listed.world().items().iter().all(|item| item.pool == 0) {
        return Ok(());
    }
    Err(QueryError::Invalid(
        "the logic leaves items to place; give --placement FILE or --place LOCATION=ITEM".into(),
    ))
}

fn render(reply: &Reply, common: &Common, with_play: bool) -> String {
    if common.json { reply.to_json() + "\n" } else { text::reply(reply, with_play) }
}

fn show(reply: &Reply, common: &Common, with_play: bool) -> Result<Exit> {
    output::print(&render(reply, common, with_play))?;
    Ok(Exit::of(reply.answer()))
}

/// A placement that cannot be completed requires every location, which would mislead if left unexplained.
fn required(common: &Common, given: &Given) -> Result<Exit> {
    let (session, request) = prepare(common, given, Query::Required)?;
    let reply = session.ask(&request)?;
    let verdict = session.ask(&Request { query: Query::Verify, ..request })?;
    if matches!(verdict.answer(), Answer::Verify(verdict) if verdict.completable()) {
        return show(&reply, common, false);
    }
    show(if common.json { &reply } else { &verdict }, common, false).map(|_| Exit::No)
}

/// Saves the text if there is a file for it, or else prints it.
fn deliver(text: &str, out: Option<&Path>) -> Result<Exit> {
    match out {
        Some(path) => output::Saver::new()?.save(path, text)?,
        None => _ = output::print(text)?,
    }
    Ok(Exit::Yes)
}
