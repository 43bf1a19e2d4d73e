//! `list`: what a logic declares.

use serde::ser::SerializeMap;
use serde_json::{Value as Json, json};

use super::Value;
use super::json::{Array, Written};
use super::prepared::Prepared;
use crate::world::{Domain, Head, ItemKind, NodeId, World};

pub(super) fn write<M: SerializeMap>(map: &mut M, prepared: &Prepared) -> Written<M> {
    let world = prepared.world();
    let locations = world.spots().iter().filter(|spot| !spot.is_event).map(|spot| {
        entry(&spot.head, [("fixed", json!(spot.fixed.map(|item| &*world.items()[item].head.path)))])
    });
    let events = world.spots().iter().filter(|spot| spot.is_event).map(|spot| entry(&spot.head, []));
    let items = world.items().iter().filter_map(|item| {
        let kind = match item.kind {
            ItemKind::Item => "item",
            ItemKind::Consumable => "consumable",
            ItemKind::Filler => "filler",
            ItemKind::Event => return None,
        };
        Some(entry(
            &item.head,
            [("kind", json!(kind)), ("pool", json!(item.pool)), ("starting", json!(item.starting))],
        ))
    });
    let settings = prepared.setting_values().map(|(setting, value)| {
        let facts = [("value", json!(value)), ("trick", json!(setting.is_trick))];
        entry(&setting.head, domain(&setting.domain, world).into_iter().chain(facts))
    });
    let presets = prepared.loaded.logic.presets().iter().map(|preset| entry(&preset.head, []));
    let randoms = world.randoms().iter().map(|random| entry(&random.head, domain(&random.domain, world)));
    let shuffles = world.shuffles().iter().map(|shuffle| {
        let ends = |ends: &[Vec<NodeId>]| ends.iter().map(|end| &*world.nodes()[end[0]].head.path).collect();
        let facts = [
            ("left", ends(&shuffle.left)),
            ("right", ends(&shuffle.right)),
            ("freely", json!(shuffle.freely)),
        ];
        entry(&shuffle.head, facts)
    });
    map.serialize_entry("locations", &Array(locations))?;
    map.serialize_entry("events", &Array(events))?;
    map.serialize_entry("nodes", &Array(prepared.named_nodes().map(|(_, head)| entry(head, []))))?;
    map.serialize_entry("locks", &Array(prepared.named_locks().map(|(_, head)| entry(head, []))))?;
    map.serialize_entry("items", &Array(items))?;
    map.serialize_entry("settings", &Array(settings))?;
    map.serialize_entry("presets", &Array(presets))?;
    map.serialize_entry("randoms", &Array(randoms))?;
    map.serialize_entry("shuffles", &Array(shuffles))?;
    map.serialize_entry("fingerprint", &prepared.loaded.logic.fingerprint())
}

fn entry(head: &Head, facts: impl IntoIterator<Item = (&'static str, Json)>) -> Json {
    let names = [
        ("id", json!(*head.path)),
        ("name", json!(*head.name)),
        ("aliases", head.aliases.iter().map(|alias| &**alias).collect()),
        ("tags", head.tags.iter().map(|tag| &**tag).collect()),
    ];
    names.into_iter().chain(facts).collect()
}

fn domain(domain: &Domain, world: &World) -> Vec<(&'static str, Json)> {
    let range = domain.range();
    let values = |names: Json| {
        let values = (0..=range.high).map(|number| json!(Value::of(number, domain, world))).collect();
        [("values", values), ("names", names)]
    };
    let (kind, facts) = match domain {
        Domain::Bool => return vec![("type", json!("bool"))],
        Domain::Number(_) => ("number", [("low", json!(range.low)), ("high", json!(range.high))]),
        Domain::Enum(names) => ("enum", values(names.iter().map(|(_, shown)| &**shown).collect())),
        Domain::Items(items) => {
            ("item", values(items.iter().map(|&item| &*world.items()[item].head.name).collect()))
        }
    };
    [("type", json!(kind))].into_iter().chain(facts).collect()
}
