//! Definitions that have been checked: every name is resolved, and every expression compiled.

use indexmap::IndexMap;
use rado::Calculator;
use rado::kit::no_such;
use rado::world::Range;
use serde::Deserialize;

/// Squares along a side of the grid.
pub const WIDEST: i64 = 1024;
/// The last step that can be made.
pub const LAST_STEP: i64 = 1_000_000;

/// In the order in which a square shows them, the uppermost first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Site,
    Structure,
    Person,
    Unit,
    Artifact,
    Land,
    World,
}

impl Kind {
    pub const ALL: [Self; 7] =
        [Self::Site, Self::Structure, Self::Person, Self::Unit, Self::Artifact, Self::Land, Self::World];

    pub fn name(self) -> &'static str {
        ["site", "structure", "person", "unit", "artifact", "land", "world"][self as usize]
    }

    /// Whether its things are there from the start to the end.
    pub fn is_ground(self) -> bool {
        matches!(self, Self::Land | Self::World)
    }

    pub fn travels(self) -> bool {
        matches!(self, Self::Person | Self::Unit)
    }

    /// A site has structures, a person leads units, and all four hold artifacts. So no thing keeps itself,
    /// however indirectly.
    pub fn can_keep(self, kept: Self) -> bool {
        match kept {
            Self::Structure => self == Self::Site,
            Self::Unit => self == Self::Person,
            Self::Artifact => self < Self::Artifact,
            _ => false,
        }
    }
}

/// A position in [`Vocabulary::shapes`] and [`Definitions::things`].
pub type DefinitionId = usize;
/// A position in [`Vocabulary::traits`].
pub type TraitId = usize;
/// A position in an event's cast: the subject, then the objects, then what one result spawns.
pub type Role = usize;
pub const SUBJECT: Role = 0;

pub struct Definitions {
    pub vocabulary: Vocabulary,
    pub things: Vec<ThingDefinition>,
    pub events: IndexMap<String, Event>,
    pub start: Start,
}

/// What expressions and effects can name. Definitions are sorted, so the order of the files means nothing.
#[derive(Default)]
pub struct Vocabulary {
    /// Attributes, and aspects with their values. Both are numbers: an aspect's is the position of its value.
    pub traits: IndexMap<String, Option<Vec<String>>>,
    pub shapes: IndexMap<String, Shape>,
    pub words: IndexMap<String, Vec<String>>,
    /// Smooth noise over the grid, each with the width of its features.
    pub fields: IndexMap<String, i64>,
}

pub struct Shape {
    pub kind: Kind,
    /// What it inherits from, the remotest first, and itself last.
    pub lineage: Vec<DefinitionId>,
    pub traits: IndexMap<TraitId, Range>,
}

impl Vocabulary {
    pub fn definition(&self, name: &str) -> Result<DefinitionId, String> {
        self.shapes.get_index_of(name).ok_or_else(|| no_such("thing definition", name, self.shapes.keys()))
    }

    pub fn definition_name(&self, definition: DefinitionId) -> &str {
        self.shapes.get_index(definition).expect("the id is from this vocabulary").0
    }

    pub fn trait_name(&self, id: TraitId) -> &str {
        self.traits.get_index(id).expect("the id is from this vocabulary").0
    }

    /// The traits that all of these definitions have, each with a range that covers theirs.
    pub fn shared_traits(&self, definitions: &[DefinitionId]) -> Vec<(TraitId, Range)> {
        let shared = (0..self.traits.len()).filter_map(|id| {
            let ranges = definitions.iter().map(|&it| self.shapes[it].traits.get(&id).copied());
            let hull = |a: Range, b: Range| Range { low: a.low.min(b.low), high: a.high.max(b.high) };
            Some((id, ranges.reduce(|a, b| Some(hull(a?, b?)))??))
        });
        shared.collect()
    }

    /// The trait of this name, which all of these definitions must have.
    pub fn shared_trait(&self, definitions: &[DefinitionId], name: &str) -> Result<TraitId, String> {
        let unknown = || no_such("attribute or aspect", name, self.traits.keys());
        let id = self.traits.get_index_of(name).ok_or_else(unknown)?;
        match definitions.iter().find(|&&it| !self.shapes[it].traits.contains_key(&id)) {
            Some(&lacking) => Err(format!("{:?} has no {name:?}", self.definition_name(lacking))),
            None => Ok(id),
        }
    }

    pub fn of_kind(&self, kind: Kind) -> Vec<DefinitionId> {
        (0..self.shapes.len()).filter(|&it| self.shapes[it].kind == kind).collect()
    }
}

/// A position in the [`Formulas`] of the definition that it is written in.
pub type Formula = usize;

/// The expressions of one definition.
pub struct Formulas {
    pub calculator: Calculator,
    /// What each of the calculator's inputs stands for.
    pub inputs: Vec<Input>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Step,
    Width,
    Height,
    Die(i64),
    World(TraitId),
    Of(Role, Part),
    /// Of the land that the role stands on.
    Under(Role, Part),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Exists,
    Definition,
    X,
    Y,
    Age,
    Moving,
    Kept,
    Distance,
    Field(usize),
    Trait(TraitId),
}

pub type Template = Vec<Piece>;

pub enum Piece {
    Plain(String),
    /// One word from this list of the vocabulary.
    Word(usize),
    Name(Role),
    Value(Formula),
}

pub struct ThingDefinition {
    pub formulas: Formulas,
    pub name: Template,
    pub symbol: char,
    pub max_events: usize,
    /// In the order of [`Shape::traits`]. Each reads only those before it.
    pub traits: Vec<TraitDefinition>,
    /// On land, and on water.
    pub speeds: [Option<Formula>; 2],
    pub cost: i64,
    pub is_water: bool,
    pub passage: Option<String>,
    pub confers: Vec<(TraitId, Formula)>,
    pub power: Option<Formula>,
    pub danger: Option<Formula>,
    pub date: Option<Template>,
    /// The events that it can be the subject of.
    pub events: Vec<usize>,
}

pub struct TraitDefinition {
    pub id: TraitId,
    pub range: Range,
    pub base: Option<Formula>,
    pub dynamic: Option<Formula>,
}

pub struct Event {
    pub formulas: Formulas,
    pub subject: Vec<DefinitionId>,
    pub when: Option<Formula>,
    pub chance: Option<Formula>,
    pub out_of: usize,
    /// If it reads none, the roll can come before the search for them.
    pub chance_reads_objects: bool,
    pub while_moving: bool,
    pub objects: IndexMap<String, Object>,
    /// The first that fits happens.
    pub outcomes: Vec<Outcome>,
}

pub struct Object {
    pub is: Vec<DefinitionId>,
    pub of: Role,
    pub search: Search,
    pub when: Option<Formula>,
    pub maximize: Option<Formula>,
    pub presence: Presence,
}

/// Where an object is looked for, from the role that it is [`of`](Object::of).
pub enum Search {
    Within(Option<Formula>),
    Keeper,
    Kept,
    Bond(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
    Absent,
}

pub struct Outcome {
    pub when: Option<Formula>,
    pub chance: Option<Formula>,
    pub text: Option<Template>,
    pub is_minor: bool,
    /// Each with the role that it acts on, or for a spawn, the role at which it appears.
    pub effects: Vec<(Role, Effect)>,
}

pub enum Effect {
    Alter { id: TraitId, adds: bool, value: Formula, steps: Option<Formula> },
    Spawn { form: Form, is_kept: bool },
    Transform(Form),
    Rename(Template),
    Destroy,
    Move(Option<Role>),
    Give(Option<Role>),
    Bond(String, Option<Role>),
}

/// A definition, and what an event puts in place of the values that it would roll.
pub struct Form {
    pub definition: DefinitionId,
    pub name: Option<Template>,
    pub with: Vec<(TraitId, Formula)>,
}

pub struct Start {
    pub formulas: Formulas,
    pub world: DefinitionId,
    /// A square is the first of these whose condition holds. The last one's is true.
    pub land: Vec<(DefinitionId, Formula)>,
    pub things: Vec<Scatter>,
}

pub struct Scatter {
    pub definition: DefinitionId,
    pub count: Formula,
    pub fits: Option<Formula>,
}
