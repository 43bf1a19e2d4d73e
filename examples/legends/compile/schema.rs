//! Definition files, as they are written.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use crate::definitions::Kind;

/// An expression. A plain number or truth value needs no quotes.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct Source(pub String);

impl TryFrom<Value> for Source {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::String(text) => Ok(Self(text)),
            Value::Number(_) | Value::Bool(_) => Ok(Self(value.to_string())),
            _ => Err("expected an expression in quotes, a number, true or false"),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    pub aspects: IndexMap<String, Vec<String>>,
    pub words: IndexMap<String, Vec<String>>,
    pub things: IndexMap<String, Thing>,
    pub events: IndexMap<String, Event>,
    pub start: Option<Start>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Thing {
    pub kind: Option<Kind>,
    pub inherits: Option<String>,
    pub name: Option<String>,
    pub symbol: Option<char>,
    pub max_events: Option<usize>,
    pub aspects: IndexMap<String, Source>,
    pub attributes: IndexMap<String, Attribute>,
    pub speed: Option<Source>,
    pub water_speed: Option<Source>,
    pub cost: Option<std::num::NonZeroU16>,
    pub water: Option<bool>,
    pub passage: Option<String>,
    pub confers: IndexMap<String, Source>,
    pub power: Option<Source>,
    pub danger: Option<Source>,
    pub date: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attribute {
    pub base: Option<Source>,
    pub dynamic: Option<Source>,
    pub min: Option<i32>,
    pub max: Option<i32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Event {
    pub subject: Vec<String>,
    pub when: Option<Source>,
    pub chance: Option<Source>,
    pub out_of: Option<std::num::NonZeroU32>,
    #[serde(default)]
    pub while_moving: bool,
    #[serde(default)]
    pub objects: IndexMap<String, Object>,
    #[serde(default)]
    pub results: Vec<Outcome>,
    pub text: Option<String>,
    #[serde(default)]
    pub minor: bool,
    #[serde(default)]
    pub effects: Vec<Effect>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Object {
    pub is: Vec<String>,
    pub of: Option<String>,
    pub within: Option<Source>,
    pub link: Option<String>,
    pub when: Option<Source>,
    pub maximize: Option<Source>,
    #[serde(default)]
    pub optional: bool,
    #[serde(default)]
    pub absent: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Outcome {
    pub when: Option<Source>,
    pub chance: Option<Source>,
    pub text: Option<String>,
    pub minor: bool,
    pub effects: Vec<Effect>,
}

/// One verb, and the fields that go with it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Effect {
    pub add: Option<String>,
    pub set: Option<String>,
    pub spawn: Option<String>,
    pub transform: Option<String>,
    pub rename: Option<String>,
    pub destroy: Option<String>,
    pub r#move: Option<String>,
    pub give: Option<String>,
    pub bond: Option<String>,

    pub amount: Option<Source>,
    pub to: Option<Source>,
    pub steps: Option<Source>,
    pub at: Option<String>,
    pub r#as: Option<String>,
    pub keeper: Option<String>,
    pub name: Option<String>,
    pub with: Option<IndexMap<String, Source>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    pub world: String,
    #[serde(default)]
    pub fields: IndexMap<String, std::num::NonZeroU16>,
    pub land: IndexMap<String, Source>,
    #[serde(default)]
    pub things: IndexMap<String, Scatter>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scatter {
    pub count: Source,
    pub r#where: Option<Source>,
}
