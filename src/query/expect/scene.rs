//! What the lines of a test have set up so far.

use std::sync::Arc;

use super::parse::{Name, Statement};
use crate::Progress;
use crate::query::prepared::Prepared;
use crate::query::{Choices, QueryError, Request, Session, Value};
use crate::syntax::Problem;
use crate::world::{ItemId, Placement};

/// Why a test stopped.
pub(super) enum Stop {
    /// The file is at fault.
    Located(Problem),
    Other(QueryError),
}

impl<E: Into<QueryError>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Other(error.into())
    }
}

impl Name {
    /// Looks this name up, and blames it if that fails.
    pub(super) fn find<T>(&self, find: impl FnOnce(&str) -> Result<T, QueryError>) -> Result<T, Stop> {
        find(&self.text).map_err(|error| match error {
            QueryError::Invalid(message) => Stop::Located(Problem::new(self.span, message)),
            other => Stop::Other(other),
        })
    }
}

/// A game, with every name resolved under the settings that the lines chose.
pub(super) struct Scene {
    pub prepared: Arc<Prepared>,
    pub given: Placement,
    pub progress: Progress,
}

impl Scene {
    pub fn new(session: &Session, request: &Request, lines: &[&Statement]) -> Result<Self, Stop> {
        let prepared = prepare(session, request.clone(), lines)?;
        let given = place(&prepared, &request.placement, lines)?;
        let world = prepared.world();
        let (mut progress, mut held) = (Progress::default(), vec![0_u32; world.items().len()]);
        for line in lines {
            match line {
                Statement::Have(name, 1) if name.text == "everything" => {
                    let placed =
                        world.open_spots().filter_map(|spot| Some((given.contents[spot].item()?, 1)));
                    world.pool_without(placed).into_iter().for_each(|(item, copies)| held[item] = copies);
                }
                Statement::Have(name, copies) => {
                    let item = name.find(|name| prepared.holding(name))?;
                    held[item] = held[item].saturating_add(*copies);
                }
                Statement::Without(name) => held[name.find(|name| prepared.holding(name))?] = 0,
                Statement::At(name) => progress.at = Some(name.find(|name| prepared.node(name))?),
                Statement::Skip(name) => progress.skip.push(name.find(|name| prepared.spot(name))?),
                Statement::Done(name) => name.find(|name| prepared.mark_done(name, &mut progress))?,
                _ => {}
            }
        }
        progress.have = ItemId::all(held.len()).zip(held).filter(|entry| entry.1 > 0).collect();
        Ok(Self { prepared, given, progress })
    }
}

fn prepare(session: &Session, mut request: Request, lines: &[&Statement]) -> Result<Arc<Prepared>, Stop> {
    let loaded = &session.loaded;
    for line in lines {
        match line {
            Statement::Preset(name) => {
                name.find(|name| loaded.preset(name))?;
                request.presets.push(name.text.clone());
            }
            Statement::Set(name, value) => {
                let index = name.find(|name| loaded.setting(name))?;
                let (setting, chosen) = (&loaded.logic.settings()[index], Value::Text(value.text.clone()));
                value.find(|_| chosen.number(&setting.head, &setting.domain))?;
                request.settings.retain(|(other, _)| loaded.setting(other).ok() != Some(index));
                request.settings.push((name.text.clone(), chosen));
            }
            _ => {}
        }
    }
    Ok(session.prepare(loaded.choose(&request)?)?)
}

fn place(prepared: &Prepared, base: &Choices, lines: &[&Statement]) -> Result<Placement, Stop> {
    let resolve = |count: usize| {
        let mut choices = base.clone();
        lines[..count].iter().for_each(|line| choose(&mut choices, line));
        choices.resolve(prepared)
    };
    resolve(lines.len()).or_else(|error| {
        let counts: Vec<usize> = (0..lines.len()).collect();
        let failing = counts.partition_point(|&count| resolve(count).is_ok());
        match lines[..failing].last() {
            Some(
                Statement::Place(first, last)
                | Statement::Random(first, last)
                | Statement::Join(first, _, last),
            ) => Name { text: String::new(), span: first.span.to(last.span) }.find(|_| resolve(failing)),
            _ => Err(error.into()),
        }
    })
}

fn choose(choices: &mut Choices, line: &Statement) {
    match line {
        Statement::Place(location, item) => {
            choices.items.push((location.text.clone(), Some(item.text.as_str().into())));
        }
        Statement::Random(random, value) => {
            choices.random.push((random.text.clone(), Value::Text(value.text.clone())));
        }
        Statement::Join(shuffle, left, right) => {
            let ends = (left.text.clone(), right.text.clone());
            match choices.shuffles.iter_mut().find(|known| known.0 == shuffle.text) {
                Some((_, joins)) => joins.push(ends),
                None => choices.shuffles.push((shuffle.text.clone(), vec![ends])),
            }
        }
        _ => {}
    }
}
