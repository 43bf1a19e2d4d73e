//! The parts of Randovania's logic database that bear on the logic.

use std::fmt;

use indexmap::IndexMap;
use serde::Deserialize;

pub(super) const SCHEMA_VERSION: u64 = 34;

/// A JSON object, in the file's order.
pub(super) type Table<T> = IndexMap<String, T, rustc_hash::FxBuildHasher>;

#[derive(Deserialize)]
pub(super) struct Header {
    pub game: String,
    pub resource_database: Resources,
    pub layers: Vec<String>,
    pub dock_type_database: DockTypes,
    pub regions: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Resources {
    pub items: Table<Resource>,
    pub events: Table<Resource>,
    pub tricks: Table<Resource>,
    pub damage: Table<Resource>,
    pub versions: Table<Resource>,
    pub misc: Table<Resource>,
    pub requirement_template: Table<Template>,
}

#[derive(Deserialize)]
pub(super) struct Resource {
    pub long_name: String,
    pub description: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub display_name: String,
    pub requirement: Requirement,
}

#[derive(Deserialize)]
pub(super) struct DockTypes {
    pub types: Table<DockType>,
}

#[derive(Deserialize)]
pub(super) struct DockType {
    pub items: Table<Weakness>,
}

#[derive(Deserialize)]
pub(super) struct Weakness {
    pub requirement: Requirement,
    pub lock: Option<Lock>,
}

#[derive(Deserialize)]
pub(super) struct Lock {
    pub lock_type: FromBehind,
    pub requirement: Requirement,
}

/// How a lock is broken from the other side of its dock.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub(super) enum FromBehind {
    #[serde(rename = "front-blast-back-free-unlock")]
    Freely,
    #[serde(rename = "front-blast-back-blast")]
    AsFromTheFront,
    #[serde(rename = "front-blast-back-if-matching")]
    IfMatching,
    #[serde(rename = "front-blast-back-impossible")]
    Never,
}

#[derive(Deserialize)]
#[serde(tag = "type", content = "data", rename_all = "lowercase")]
pub(super) enum Requirement {
    And(Operands),
    Or(Operands),
    Template(String),
    Node(Box<NodePath>),
    Resource(Amount),
}

#[derive(Deserialize)]
pub(super) struct Operands {
    pub comment: Option<String>,
    pub items: Vec<Requirement>,
}

#[derive(Deserialize)]
pub(super) struct Amount {
    #[serde(rename = "type")]
    pub kind: ResourceKind,
    pub name: String,
    pub amount: u32,
    pub negate: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ResourceKind {
    Items,
    Events,
    Tricks,
    Damage,
    Versions,
    Misc,
}

#[derive(Deserialize)]
pub(super) struct NodePath {
    region: String,
    area: String,
    node: String,
}

impl fmt::Display for NodePath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}/{}", self.region, self.area, self.node)
    }
}

#[derive(Deserialize)]
pub(super) struct Region {
    pub name: String,
    pub areas: Table<Area>,
}

#[derive(Deserialize)]
pub(super) struct Area {
    pub nodes: Table<Node>,
}

/// The fields of every type of node. As a tagged enum, serde would copy each node and lose its line numbers.
#[derive(Deserialize)]
pub(super) struct Node {
    pub node_type: NodeType,
    pub heal: bool,
    pub description: Option<String>,
    pub layers: Vec<String>,
    pub connections: Table<Requirement>,
    pub event_name: Option<String>,
    pub location_category: Option<Category>,
    pub requirement_to_collect: Option<Requirement>,
    pub network: Option<String>,
    pub is_unlocked: Option<Requirement>,
    pub dock_type: Option<String>,
    pub default_connection: Option<NodePath>,
    pub default_dock_weakness: Option<String>,
    pub override_default_open_requirement: Option<Requirement>,
    pub override_default_lock_requirement: Option<Requirement>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum NodeType {
    Generic,
    Dock,
    Pickup,
    Event,
    Hint,
    ConfigurableNode,
    TeleporterNetwork,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Category {
    Major,
    Minor,
}
