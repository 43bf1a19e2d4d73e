//! A tiny invented game in Randovania's format, which each test adds to.

use rado::Memory;
use rado::import::randovania;
use rado::kit::DataError;
use serde_json::{Value, json};

use crate::support::Asker;

pub const ITEMS: [&str; 11] =
    ["Rope", "Lamp", "Coat", "Mail", "Sling", "Stone", "Pouch", "Heart", "Shard", "Spare", "Key"];

pub fn amount(kind: &str, name: &str, amount: u32) -> Value {
    json!({"type": "resource", "data": {"type": kind, "name": name, "amount": amount, "negate": false}})
}

pub fn item(name: &str) -> Value {
    amount("items", name, 1)
}

pub fn event(name: &str) -> Value {
    amount("events", name, 1)
}

pub fn burn(points: u32) -> Value {
    amount("damage", "Fire", points)
}

pub fn not(mut requirement: Value) -> Value {
    requirement["data"]["negate"] = true.into();
    requirement
}

pub fn all(items: impl IntoIterator<Item = Value>) -> Value {
    json!({"type": "and", "data": {"comment": null, "items": Vec::from_iter(items)}})
}

pub fn any(items: impl IntoIterator<Item = Value>) -> Value {
    json!({"type": "or", "data": {"comment": null, "items": Vec::from_iter(items)}})
}

pub fn free() -> Value {
    all([])
}

pub fn template(name: &str) -> Value {
    json!({"type": "template", "data": name})
}

fn identifier(node: &str) -> Value {
    json!({"region": "Isle", "area": "Bay", "node": node})
}

pub fn marked(node: &str) -> Value {
    json!({"type": "node", "data": identifier(node)})
}

pub fn path(node: &str) -> String {
    format!("Isle/Bay/{node}")
}

pub fn pickup(copies: u32, stages: Value, extra: Value) -> Value {
    json!({"copies": copies, "progression": true, "category": "major", "expansion": false,
           "stages": stages, "extra": extra, "lock": null})
}

/// One area, where the player starts at "Start" with 10 energy.
#[derive(Clone)]
pub struct Game {
    pub header: Value,
    pub region: Value,
    pub setup: Value,
}

impl Game {
    /// With one pickup for each of these items, and as many locations that nothing leads to.
    pub fn new(pickups: &[&str]) -> Self {
        let table =
            |names: &[&str]| Value::from_iter(names.iter().map(|&name| (name, json!({"long_name": name}))));
        let mut game = Self {
            header: json!({
                "schema_version": 34, "game": "isle", "layers": ["default", "extra"], "regions": ["Isle.json"],
                "resource_database": {
                    "items": table(&ITEMS), "events": table(&["Bell", "Flood"]), "tricks": table(&["Leap"]),
                    "damage": table(&["Fire", "Frost"]), "versions": table(&["First"]), "misc": table(&["Night"]),
                    "requirement_template": {},
                },
                "dock_type_database": {"types": {"door": {"items": {"Open": {"requirement": free(), "lock": null}}}}},
            }),
            region: json!({"name": "Isle", "areas": {"Bay": {"nodes": {}}}}),
            setup: json!({
                "format": 1, "layers": ["default"], "start": path("Start"), "victory": free(), "resources": {},
                "energy": {"base": 10, "per_tank": 10, "tank": "Heart", "part": "Shard", "parts_immediate": true},
                "damage": {"strictness": 1.0, "base": [{"items": [], "multiplier": 1.0}], "reductions": {}},
                "dock_targets": {}, "dock_weaknesses": {}, "configurable_nodes": {}, "pickups": {}, "fill": {},
            }),
        };
        game.add("Start", "generic");
        pickups.iter().for_each(|name| game.pool(name, pickup(1, json!([[name, 1]]), json!([]))));
        game
    }

    pub fn pool(&mut self, name: &str, pickup: Value) {
        for copy in 0..pickup["copies"].as_u64().unwrap() {
            self.add(&format!("Shelf {name} {copy}"), "pickup");
        }
        self.setup["pickups"][name] = pickup;
    }

    pub fn node(&mut self, name: &str) -> &mut Value {
        &mut self.region["areas"]["Bay"]["nodes"][name]
    }

    pub fn add(&mut self, name: &str, node_type: &str) -> &mut Value {
        let node = self.node(name);
        *node = json!({"node_type": node_type, "heal": false, "layers": ["default"], "connections": {}});
        node
    }

    /// Adds `to` as a generic node if it is new.
    pub fn link(&mut self, from: &str, to: &str, needs: Value) {
        if self.node(to).is_null() {
            self.add(to, "generic");
        }
        self.node(from)["connections"][to] = needs;
    }

    /// A location with no way out.
    pub fn chest(&mut self, from: &str, name: &str, needs: Value) {
        self.add(name, "pickup");
        self.link(from, name, needs);
    }

    pub fn dock(&mut self, name: &str, target: &str, weakness: &str) {
        let node = self.add(name, "dock");
        node["dock_type"] = "door".into();
        node["default_connection"] = identifier(target);
        node["default_dock_weakness"] = weakness.into();
    }

    pub fn weakness(&mut self, name: &str, opening: Value, from_behind: &str, breaking: Value) {
        let lock = json!({"lock_type": format!("front-blast-back-{from_behind}"), "requirement": breaking});
        self.header["dock_type_database"]["types"]["door"]["items"][name] =
            json!({"requirement": opening, "lock": lock});
    }

    pub fn template(&mut self, name: &str, requirement: Value) {
        self.header["resource_database"]["requirement_template"][name] =
            json!({"display_name": name, "requirement": requirement});
    }

    pub fn files(&self) -> [(&str, String); 3] {
        [("isle/header.json", &self.header), ("isle/Isle.json", &self.region), ("setup.json", &self.setup)]
            .map(|(name, json)| (name, format!("{json:#}")))
    }

    pub fn memory(&self) -> Memory {
        self.files().into_iter().fold(Memory::new(), |files, (name, text)| files.with(name, text))
    }

    pub fn translate(&self) -> Result<String, DataError> {
        randovania(&self.memory(), "isle".as_ref(), "setup.json".as_ref())
    }

    #[track_caller]
    pub fn load(&self) -> Imported {
        Imported(Asker::new(&self.translate().unwrap_or_else(|error| panic!("{error}"))))
    }
}

pub struct Imported(pub Asker);

impl Imported {
    /// The nodes of the locations with this status, in order and with spaces between.
    #[track_caller]
    pub fn with_status(&self, status: &str, mut request: Value) -> String {
        request["query"] = "reach".into();
        let (statuses, listed) = (self.0.ask(request), self.0.ask(json!({"query": "list"})));
        let locations = listed["locations"].as_array().unwrap().iter();
        let found = locations.filter(|entry| statuses["locations"][entry["id"].as_str().unwrap()] == status);
        let mut names: Vec<_> =
            found.map(|entry| entry["name"].as_str().unwrap().replace(&path(""), "")).collect();
        names.sort();
        names.join(" ")
    }

    /// What a player who holds these pickups can collect.
    #[track_caller]
    pub fn reach(&self, have: &[&str]) -> String {
        self.reach_with(have, &[])
    }

    /// The same, with pickups lying in some locations.
    #[track_caller]
    pub fn reach_with(&self, have: &[&str], placed: &[(&str, &str)]) -> String {
        let have =
            Value::from_iter(have.iter().map(|name| (*name, have.iter().filter(|it| *it == name).count())));
        let items = Value::from_iter(placed.iter().map(|&(node, pickup)| (path(node), pickup)));
        self.with_status("reachable", json!({"have": have, "placement": {"items": items}}))
    }
}
