//! `list`: what a logic declares.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;
use serde::ser::SerializeMap;
use serde_json::{Value as Json, json};

use super::Value;
use super::json::{Array, Written};
use super::prepared::Prepared;
use crate::explain::regions_around;
use crate::syntax::ast::Kind;
use crate::world::{Domain, Expr, ExprId, Head, ItemKind, Leaf, NodeId, Purse, World};

pub(super) fn write<M: SerializeMap>(map: &mut M, prepared: &Prepared) -> Written<M> {
    let world = prepared.world();
    let locations = world.spots().iter().filter(|spot| !spot.is_event).map(|spot| {
        entry(&spot.head, [("fixed", json!(spot.fixed.map(|item| &*world.items()[item].head.path)))])
    });
    let events = world.spots().iter().filter(|spot| spot.is_event).map(|spot| entry(&spot.head, []));
    let is_read = items_read(world);
    let items = world.items().iter().filter_map(|item| {
        let kind = match item.kind {
            ItemKind::Item => "item",
            ItemKind::Consumable => "consumable",
            ItemKind::Filler => "filler",
            ItemKind::Event => return None,
        };
        let matters =
            item.counts_as.iter().any(|(other, _)| is_read[other.index()]) || !item.effects.is_empty();
        let facts = [
            ("kind", json!(kind)),
            ("pool", json!(item.pool)),
            ("starting", json!(item.starting)),
            ("matters", json!(matters)),
        ];
        Some(entry(&item.head, facts))
    });
    let settings = prepared.setting_values().map(|(setting, value)| {
        let facts = [("value", json!(value)), ("trick", json!(setting.is_trick))];
        entry(&setting.head, domain(&setting.domain, world).into_iter().chain(facts))
    });
    let logic = &prepared.loaded.logic;
    let presets = logic.presets().iter().enumerate().map(|(index, preset)| {
        let values = logic.settings().iter().zip(logic.chosen_by(&[index], &[]));
        let values = values.filter_map(|(setting, number)| {
            Some((&*setting.head.path, json!(Value::of(number?, &setting.domain, world))))
        });
        entry(&preset.head, [("settings", values.collect())])
    });
    let regions = logic.program.decls.iter().filter(|decl| decl.kind == Kind::Region).map(|decl| &decl.head);
    let inhabited =
        world.spots().iter().map(|spot| &spot.head).chain(world.nodes().iter().map(|node| &node.head));
    let mut inhabited: FxHashSet<&str> = inhabited.flat_map(|head| regions_around(&head.path)).collect();
    // Several branches can declare one region.
    let regions: Vec<_> =
        regions.filter(|head| inhabited.remove(&*head.path)).map(|head| entry(head, [])).collect();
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
    map.serialize_entry("regions", &regions)?;
    map.serialize_entry("locks", &Array(prepared.named_locks().map(|(_, head)| entry(head, []))))?;
    map.serialize_entry("items", &Array(items))?;
    map.serialize_entry("settings", &Array(settings))?;
    map.serialize_entry("presets", &Array(presets))?;
    map.serialize_entry("randoms", &Array(randoms))?;
    map.serialize_entry("shuffles", &Array(shuffles))?;
    map.serialize_entry("fingerprint", &logic.fingerprint())
}

/// By item: whether an expression counts or spends it.
fn items_read(world: &World) -> FixedBitSet {
    let mut read = FixedBitSet::with_capacity(world.items().len());
    for id in ExprId::all(world.exprs.len()) {
        if let Expr::Read(Leaf::Count(item)) | Expr::Spend(Purse::Consumable(item), _) = world.exprs[id] {
            read.insert(item.index());
        }
    }
    read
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
