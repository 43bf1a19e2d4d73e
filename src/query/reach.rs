//! `reach`: what the player can collect.

use serde::ser::SerializeMap;

use super::error::Result;
use super::json::{Object, Written};
use super::session::Asked;
use super::tricks::Twin;
use super::{Session, SoFar};
use crate::Access;
use crate::world::World;

/// How near a location or an event is. It is the first of these that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Done, or some play collects it, whatever is undecided.
    Reachable,
    /// Some play collects it for some value of an undecided random or shuffle.
    Maybe,
    /// It would be one of those with every trick at its highest.
    Trick,
    /// A view of it is certainly at hand.
    Visible,
    /// None of these.
    Blocked,
}

impl Status {
    /// Its word in replies.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reachable => "reachable",
            Self::Maybe => "maybe",
            Self::Trick => "trick",
            Self::Visible => "visible",
            Self::Blocked => "blocked",
        }
    }
}

impl From<Access> for Status {
    fn from(access: Access) -> Self {
        match access {
            Access::Reachable => Self::Reachable,
            Access::Maybe => Self::Maybe,
            Access::Visible => Self::Visible,
            Access::Blocked => Self::Blocked,
        }
    }
}

pub(super) fn answer(session: &Session, so_far: &SoFar, asked: &Asked) -> Result<Vec<Status>> {
    let progress = so_far.resolve(asked.prepared)?;
    let accesses = asked.prepared.game.reach(&progress, asked.given, &asked.options)?;
    let mut statuses: Vec<_> = accesses.into_iter().map(Status::from).collect();
    if statuses.iter().any(|&status| status > Status::Trick)
        && let Some(twin) = Twin::of(session, asked.prepared)?
    {
        twin.upgrade(&mut statuses, &progress, asked)?;
    }
    Ok(statuses)
}

pub(super) fn write<M: SerializeMap>(map: &mut M, world: &World, statuses: &[Status]) -> Written<M> {
    [("locations", false), ("events", true)].into_iter().try_for_each(|(field, is_event)| {
        let spots = world.spots().iter().zip(statuses).filter(move |(spot, _)| spot.is_event == is_event);
        map.serialize_entry(field, &Object(spots.map(|(spot, status)| (&*spot.head.path, status.name()))))
    })
}
