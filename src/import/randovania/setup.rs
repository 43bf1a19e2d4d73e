//! The setup file: all that a preset adds to the database. `docs/randovania.md` describes each field.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::schema::{Category, Requirement, Table};

pub(super) const FORMAT: u64 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Setup {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    #[serde(rename = "origin", default)]
    _origin: IgnoredAny,
    pub layers: Vec<String>,
    pub start: String,
    pub victory: Requirement,
    pub resources: Held,
    pub energy: Energy,
    pub damage: Damage,
    #[serde(default)]
    pub templates: Table<Requirement>,
    pub dock_targets: Table<String>,
    pub dock_weaknesses: Table<WeaknessName>,
    pub configurable_nodes: Table<Requirement>,
    pub pickups: Table<Pickup>,
    pub fill: Fill,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Held {
    pub items: Table<i32>,
    pub events: Table<u32>,
    pub tricks: Table<u32>,
    pub misc: Table<u32>,
    pub versions: Table<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Energy {
    pub base: u32,
    pub per_tank: u32,
    pub tank: Option<String>,
    pub part: Option<String>,
    pub parts_immediate: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Damage {
    pub strictness: f64,
    pub base: Vec<BaseRow>,
    pub reductions: Table<Vec<Reduction>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BaseRow {
    pub items: Vec<String>,
    pub multiplier: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Reduction {
    pub item: Option<String>,
    pub quantity: u32,
    pub multiplier: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WeaknessName {
    #[serde(rename = "type")]
    pub dock_type: String,
    pub name: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pickup {
    pub copies: u32,
    pub progression: bool,
    pub category: Category,
    pub expansion: bool,
    pub stages: Vec<(String, i32)>,
    pub extra: Vec<(String, i32)>,
    pub lock: Option<PickupLock>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PickupLock {
    pub key: String,
    pub item: String,
    pub temporary: String,
    pub unlocks: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Fill {
    pub fixed: Table<String>,
    pub preplace: Vec<Confined>,
    pub excluded: Vec<String>,
    pub major_minor: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Confined {
    pub pickups: Table<u32>,
    pub locations: Vec<String>,
}
