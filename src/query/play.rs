//! Plays, in names.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::Reply;
use super::json::{Array, Object};
use crate::Turn;
use crate::world::{Head, ItemId, NodeId, StepKind, World};

/// A [`Turn`], with what the turns before it imply.
#[derive(Clone, Copy)]
pub struct Played<'a> {
    world: &'a World,
    /// The step, and what was paid.
    pub turn: &'a Turn,
    /// Where the player stood before it.
    pub at: NodeId,
    /// What it collected.
    pub gained: Option<ItemId>,
}

impl Reply {
    /// Follows one of this reply's plays from the start.
    pub fn follow<'a>(&'a self, play: &'a [Turn]) -> impl Iterator<Item = Played<'a>> + Clone {
        let world = self.world();
        play.iter().scan(world.start, move |position, turn| {
            let mut played = Played { world, turn, at: *position, gained: None };
            match *played.kind() {
                StepKind::Collect(spot) => played.gained = self.holds(spot),
                StepKind::Move { to, .. } => *position = to,
                StepKind::Action(_) => {}
            }
            Some(played)
        })
    }

    pub(super) fn steps<'a>(&'a self, play: &'a [Turn]) -> impl Serialize {
        Array(self.follow(play))
    }
}

impl<'a> Played<'a> {
    /// What the step does.
    pub fn kind(&self) -> &'a StepKind {
        &self.world.steps()[self.turn.step].kind
    }

    /// The consumables and resources that were spent, and how much of each.
    pub fn paid(&self) -> impl Iterator<Item = (&'a Head, i64)> + Clone {
        let world = self.world;
        self.turn.cost.iter().map(move |&(purse, amount)| (world.purse(purse), amount))
    }
}

impl Serialize for Played<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let world = self.world;
        let mut map = serializer.serialize_map(None)?;
        match self.kind() {
            &StepKind::Collect(spot) => {
                map.serialize_entry("kind", if world.spots()[spot].is_event { "event" } else { "location" })?;
                map.serialize_entry("name", &*world.spots()[spot].head.path)?;
                map.serialize_entry("gained", &self.gained.map(|item| &*world.items()[item].head.path))?;
            }
            StepKind::Action(head) => {
                map.serialize_entry("kind", "action")?;
                map.serialize_entry("name", &*head.path)?;
            }
            &StepKind::Move { to, lock } => {
                map.serialize_entry("kind", "move")?;
                map.serialize_entry("from", &*world.nodes()[self.at].head.path)?;
                map.serialize_entry("to", &*world.nodes()[to].head.path)?;
                if let Some(head) = lock.and_then(|lock| world.locks()[lock].head.as_ref()) {
                    map.serialize_entry("lock", &*head.path)?;
                }
            }
        }
        if !self.turn.cost.is_empty() {
            map.serialize_entry("paid", &Object(self.paid().map(|(head, amount)| (&*head.path, amount))))?;
        }
        // Tells apart moves with the same ends.
        map.serialize_entry("step", &self.turn.step.index())?;
        map.end()
    }
}
