//! An answer, and what it takes to put it into words.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::json::{Array, Written, micros};
use super::prepared::Prepared;
use super::{
    Compared, Seed, Status, TestReport, Value, WhyNot, blocked, check, diff, encode, expect, formula,
    generate, hints, list, needs, reach, spoiler, stats, verify, why_not,
};
use crate::explain::{Blockage, Hints, Requirement, Spoiler};
use crate::lint::Report;
use crate::world::{Content, ItemId, Placement, SpotId, World};
use crate::{Engine, Format, Generated, Inventory, Logic, Sets, Setting, Solved, Stats, Verdict};

/// The answer to a [`Query`](super::Query), in the ids of [`Reply::world`].
pub enum Answer {
    /// The warnings, and what is undecided.
    Check(Report),
    /// How a newer logic differs.
    Diff(Box<Compared>),
    /// The world itself is the answer.
    List,
    /// Whether the placement is valid, and why.
    Verify(Verdict),
    /// The seed that was used, and what came of it.
    Generate(Seed, Solved<Generated>),
    /// The first seed, and the counts unless no valid placement exists.
    Stats(Seed, Option<Stats>),
    /// How the expectations fared.
    Test(TestReport),
    /// The DOT, unless it is of a playthrough and there is none.
    Graph(Option<String>),
    /// The locations that can take the item.
    Where(Solved<Vec<SpotId>>),
    /// The status of each location and event, by [`SpotId`].
    Reach(Vec<Status>),
    /// The minimal sets of items.
    Needs(Solved<Sets>),
    /// One smallest set of items, if any is enough.
    Minimum(Solved<Option<Inventory>>),
    /// The locations that cannot be emptied.
    Required(Vec<SpotId>),
    /// Why there is no valid placement, unless there is one.
    WhyNot(Option<WhyNot>),
    /// Why the target is out of reach. It is empty if the target is not.
    Blocked(Vec<Blockage>),
    /// The formula, and the items that every way needs.
    Formula(Requirement),
    /// The spheres and the playthrough.
    Spoiler(Spoiler),
    /// The hints, if the placement can be completed.
    Hints(Option<Hints>),
    /// The locations that could be lost.
    Contested(Vec<SpotId>),
    /// The text of the problem.
    Encode(Format, String),
}

/// An [`Answer`], with the game that it is about. It serializes as the JSON reply.
pub struct Reply {
    pub(super) answer: Answer,
    pub(super) prepared: Arc<Prepared>,
    pub(super) given: Placement,
    pub(super) spent: Duration,
}

impl Reply {
    /// The answer, in ids.
    pub fn answer(&self) -> &Answer {
        &self.answer
    }

    /// The logic that was asked.
    pub fn logic(&self) -> &Logic {
        &self.prepared.loaded.logic
    }

    /// The logic under the request's settings, which has the names for the ids.
    pub fn world(&self) -> &World {
        self.prepared.world()
    }

    /// Every setting, with the value that the request gave or left it.
    pub fn settings(&self) -> impl Iterator<Item = (&Setting, Value)> + Clone {
        self.prepared.setting_values()
    }

    /// The placement that was generated, or else the one that was given.
    pub fn placement(&self) -> &Placement {
        match &self.answer {
            Answer::Generate(_, Solved { answer: Generated::Placed { placement, .. }, .. }) => placement,
            _ => &self.given,
        }
    }

    /// What a location holds in that placement. One that is undecided holds the leftover.
    pub fn holds(&self, spot: SpotId) -> Option<ItemId> {
        match self.placement().contents[spot] {
            Content::Undecided => self.world().filler,
            content => content.item(),
        }
    }

    /// The reply as one line of JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every key is a text")
    }

    fn write_locations<M: SerializeMap>(&self, map: &mut M, spots: &[SpotId]) -> Written<M> {
        map.serialize_entry(
            "locations",
            &Array(spots.iter().map(|&spot| &*self.world().spots()[spot].head.path)),
        )
    }
}

impl Serialize for Reply {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match &self.answer {
            Answer::Check(report) => check::write(&mut map, report)?,
            Answer::Diff(compared) => diff::write(&mut map, self.world(), compared)?,
            Answer::List => list::write(&mut map, &self.prepared)?,
            Answer::Verify(verdict) => verify::write(&mut map, self, verdict)?,
            Answer::Generate(seed, outcome) => generate::write(&mut map, self, seed, &outcome.answer)?,
            Answer::Stats(seed, found) => stats::write(&mut map, self.world(), seed, found.as_ref())?,
            Answer::Test(report) => expect::write(&mut map, report)?,
            Answer::Graph(dot) => map.serialize_entry("dot", dot)?,
            Answer::Where(Solved { answer: spots, .. })
            | Answer::Required(spots)
            | Answer::Contested(spots) => self.write_locations(&mut map, spots)?,
            Answer::Reach(statuses) => reach::write(&mut map, self.world(), statuses)?,
            Answer::Needs(sets) => needs::write_sets(&mut map, self.world(), &sets.answer)?,
            Answer::Minimum(least) => needs::write_minimum(&mut map, self.world(), &least.answer)?,
            Answer::WhyNot(why) => why_not::write(&mut map, self, why.as_ref())?,
            Answer::Blocked(proof) => blocked::write(&mut map, self.world(), proof)?,
            Answer::Formula(requirement) => formula::write(&mut map, self.world(), requirement)?,
            Answer::Spoiler(found) => spoiler::write(&mut map, self, found)?,
            Answer::Hints(found) => hints::write(&mut map, self.world(), found.as_ref())?,
            Answer::Encode(format, text) => encode::write(&mut map, *format, text)?,
        }
        if let Answer::Generate(_, Solved { engine, .. })
        | Answer::Where(Solved { engine, .. })
        | Answer::Needs(Solved { engine, .. })
        | Answer::Minimum(Solved { engine, .. }) = self.answer
        {
            map.serialize_entry("engine", engine.map_or("none", Engine::name))?;
        }
        map.serialize_entry("micros", &micros(self.spent))?;
        map.end()
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.to_json())
    }
}
