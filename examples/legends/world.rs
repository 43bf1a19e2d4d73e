//! The state of the world at one step.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use indexmap::IndexMap;
use rado::kit::no_such;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::definitions::{DefinitionId, Role, TraitId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    pub x: i64,
    pub y: i64,
}

impl Square {
    /// A diagonal step counts as one.
    pub fn distance(self, other: Self) -> i64 {
        (self.x - other.x).abs().max((self.y - other.y).abs())
    }
}

impl fmt::Display for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{}", self.x, self.y)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub width: i64,
    pub height: i64,
}

impl Grid {
    pub fn contains(self, at: Square) -> bool {
        (0..self.width).contains(&at.x) && (0..self.height).contains(&at.y)
    }

    /// The square's position in [`Self::squares`].
    pub fn index(self, at: Square) -> usize {
        (at.y * self.width + at.x) as usize
    }

    /// Row by row.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        self.around(Square::default(), i64::MAX)
    }

    /// The squares within `reach` of `centre`, row by row.
    pub fn around(self, centre: Square, reach: i64) -> impl Iterator<Item = Square> {
        let reach = reach.clamp(-1, self.width.max(self.height));
        let span = move |middle: i64, size: i64| (middle - reach).max(0)..(middle + reach + 1).min(size);
        span(centre.y, self.height)
            .flat_map(move |y| span(centre.x, self.width).map(move |x| Square { x, y }))
    }
}

/// Says which thing is meant, in every step alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Id {
    #[default]
    World,
    Land(Square),
    Number(u32),
    /// What an event would spawn in this role. It gets its number if the event happens.
    Unborn(Role),
}

impl Id {
    /// Reads what `Display` writes.
    pub fn parse(text: &str) -> Option<Self> {
        match (text.strip_prefix('#'), text.split_once(',')) {
            (Some(number), _) => number.parse().ok().map(Self::Number),
            (_, Some((x, y))) => Some(Self::Land(Square { x: x.parse().ok()?, y: y.trim().parse().ok()? })),
            _ => (text == "world").then_some(Self::World),
        }
    }
}

impl TryFrom<String> for Id {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).ok_or("expected an id, such as \"#12\", \"3,4\" or \"world\"")
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.to_string()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::World => formatter.write_str("world"),
            Self::Land(square) => square.fmt(formatter),
            Self::Number(number) => write!(formatter, "#{number}"),
            Self::Unborn(role) => write!(formatter, "+{role}"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Thing {
    pub id: Id,
    pub definition: DefinitionId,
    pub name: String,
    pub at: Square,
    pub born: i64,
    /// In the order of its definition.
    pub traits: Vec<Trait>,
    /// The oldest first.
    pub timed: Vec<Timed>,
    /// The site that it stands in, its leader or its holder. It is wherever that is.
    pub keeper: Option<Id>,
    pub bonds: BTreeMap<String, Id>,
    pub journey: Option<Journey>,
}

/// An attribute or an aspect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trait {
    pub id: TraitId,
    /// As it was rolled, with all lasting changes.
    pub base: i64,
    /// With its dynamic part, timed effects and what artifacts confer.
    pub value: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timed {
    pub id: TraitId,
    /// If not, the value stands in place of the base.
    pub adds: bool,
    pub value: i64,
    /// The first step that is without it.
    pub until: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Journey {
    pub to: Id,
    /// Time left over from earlier steps.
    pub spare: i64,
}

impl Thing {
    pub fn get(&self, id: TraitId) -> Option<&Trait> {
        self.traits.iter().find(|it| it.id == id)
    }
}

/// An event that has happened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub event: usize,
    pub text: Option<String>,
    pub is_minor: bool,
    /// The subject first.
    pub cast: Vec<Id>,
}

/// An event that the next step must hold, whatever its chance and conditions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forced {
    pub event: usize,
    /// By role. An object that is left out is looked for as usual.
    pub cast: Vec<Option<Id>>,
}

/// A clone shares every thing until it changes, so that old worlds are cheap to keep.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct World {
    pub seed: u64,
    pub step: i64,
    pub grid: Grid,
    /// The thing that stands for the world as a whole.
    pub whole: Rc<Thing>,
    /// By [`Grid::index`].
    pub land: Vec<Rc<Thing>>,
    /// All other things. Nothing depends on their order.
    pub things: IndexMap<Id, Rc<Thing>, FxBuildHasher>,
    pub next_number: u32,
    /// What happened in the step that made this world.
    pub news: Vec<Entry>,
    /// What that step destroyed, as it last was, by id.
    pub fallen: Vec<Rc<Thing>>,
    pub forced: Vec<Forced>,
}

impl World {
    pub fn get(&self, id: Id) -> Option<&Rc<Thing>> {
        match id {
            Id::World => Some(&self.whole),
            Id::Land(at) => self.grid.contains(at).then(|| self.land_at(at)),
            _ => self.things.get(&id),
        }
    }

    pub fn get_mut(&mut self, id: Id) -> Option<&mut Thing> {
        let shared = match id {
            Id::World => Some(&mut self.whole),
            Id::Land(at) => self.land.get_mut(self.grid.index(at)),
            _ => self.things.get_mut(&id),
        };
        shared.map(Rc::make_mut)
    }

    pub fn land_at(&self, at: Square) -> &Rc<Thing> {
        &self.land[self.grid.index(at)]
    }

    pub fn everything(&self) -> impl Iterator<Item = &Rc<Thing>> {
        std::iter::once(&self.whole).chain(&self.land).chain(self.things.values())
    }

    /// All but the ground, by id.
    pub fn sorted(&self) -> Vec<&Rc<Thing>> {
        let mut things = Vec::from_iter(self.things.values());
        things.sort_unstable_by_key(|thing| thing.id);
        things
    }

    pub fn new_id(&mut self) -> Id {
        self.next_number += 1;
        Id::Number(self.next_number - 1)
    }

    /// The thing with this id or name, here or among `others`.
    pub fn find<'a>(&'a self, text: &str, others: &'a [Rc<Thing>]) -> Result<&'a Rc<Thing>, String> {
        let mut all = self.sorted();
        all.extend(others);
        if let Some(id) = Id::parse(text) {
            let found = self.get(id).or(all.into_iter().find(|thing| thing.id == id));
            return found.ok_or_else(|| format!("there is no {id} at step {}", self.step));
        }
        let named =
            Vec::from_iter(all.iter().filter(|thing| thing.name.to_lowercase() == text.to_lowercase()));
        match named[..] {
            [] => Err(no_such(
                &format!("thing at step {} named", self.step),
                text,
                all.iter().map(|it| &it.name),
            )),
            [only] => Ok(only),
            _ => {
                let ids = Vec::from_iter(named.iter().take(10).map(|thing| thing.id.to_string()));
                Err(format!(
                    "{} things are named {text:?}; choose one by its id: {}",
                    named.len(),
                    ids.join(" ")
                ))
            }
        }
    }
}
