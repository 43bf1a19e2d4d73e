//! Most tests have a few definitions of their own, on top of [`BASE`], and a world that is written out.

mod errors;
mod program;
mod steps;
mod travel;

use serde_json::{Value, json};

use crate::common::Failure;
use crate::compile::compile;
use crate::definitions::Definitions;
use crate::script::Script;
use crate::world::{Thing, World};
use crate::{history, saved};

const BASE: &str = r#"{
  "start": { "world": "realm", "land": { "grass": true } },
  "aspects": { "mood": ["calm", "grim", "far gone"] },
  "things": {
    "realm": { "kind": "world" },
    "grass": { "kind": "land", "symbol": "." },
    "bog": { "kind": "land", "symbol": ";", "cost": 5, "passage": "stilts" },
    "lake": { "kind": "land", "symbol": "~", "water": true, "passage": "raft" },
    "fort": { "kind": "site", "attributes": { "guards": {} }, "danger": "subject.guards" },
    "inn": { "kind": "structure" },
    "band": { "kind": "unit", "speed": 1 },
    "sword": { "kind": "artifact", "attributes": { "edge": { "base": 3 } }, "confers": { "might": "subject.edge" }, "power": 2 },
    "man": {
      "kind": "person", "speed": 2, "aspects": { "mood": "calm" },
      "attributes": { "gold": { "min": 0, "max": 100 }, "might": { "base": 1, "dynamic": "subject.gold / 10" } }
    },
    "thief": { "inherits": "man", "water_speed": 1, "attributes": { "loot": { "base": "subject.gold + 1" } } }
  }
}"#;

fn definitions(more: Value) -> Result<Definitions, Failure> {
    compile(&[("base.json", BASE), ("more.json", &more.to_string())])
}

struct Story {
    definitions: Definitions,
    world: World,
}

impl Story {
    /// Each thing is its name, its definition and its square, and is numbered from 1. `extra` adds fields by name.
    fn new(events: Value, map: &[&str], things: &[(&str, &str, [u8; 2])], extra: Value) -> Self {
        let definitions = definitions(json!({ "events": events })).unwrap_or_else(|error| panic!("{error}"));
        let things = things.iter().map(|(name, definition, at)| {
            let mut thing = extra.get(name).cloned().unwrap_or(json!({}));
            (thing["name"], thing["definition"], thing["at"]) = (json!(name), json!(definition), json!(at));
            thing
        });
        let text = json!({ "map": map, "things": Vec::from_iter(things) }).to_string();
        Self { world: saved::read(&definitions, "world.json".as_ref(), &text).unwrap(), definitions }
    }

    /// Makes a step, and gives its texts in alphabetical order.
    fn step(&mut self) -> Vec<String> {
        self.world = history::step(&self.definitions, &self.world).unwrap();
        texts(&self.world)
    }

    /// What the next step tells under each of many seeds.
    fn tellings(&self) -> impl Iterator<Item = Vec<String>> {
        (0..400).map(|seed| {
            texts(&history::step(&self.definitions, &World { seed, ..self.world.clone() }).unwrap())
        })
    }

    fn force(&mut self, orders: Value) -> Result<Vec<String>, String> {
        let script = Script::read(&self.definitions, "force.json".as_ref(), &orders.to_string());
        let script = script.map_err(|error| error.to_string())?;
        let next = script.run(&self.definitions, self.world.clone(), self.world.step + 1, |_| Ok(()));
        self.world = next.map_err(|error| error.to_string())?;
        Ok(texts(&self.world))
    }

    fn thing(&self, name: &str) -> &Thing {
        self.world.find(name, &[]).unwrap()
    }

    fn value(&self, name: &str, what: &str) -> Value {
        let id = self.definitions.vocabulary.shared_trait(&[], what).unwrap();
        saved::shown(&self.definitions, id, self.thing(name).get(id).unwrap().value)
    }
}

fn texts(world: &World) -> Vec<String> {
    let mut texts = Vec::from_iter(world.news.iter().filter_map(|entry| entry.text.clone()));
    texts.sort();
    texts
}
