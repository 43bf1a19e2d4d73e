//! Placements, by name.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::error::{Result, invalid, one_of};
use super::json::{self, Fields, Object};
use super::names::given_twice;
use super::prepared::{Prepared, Side};
use super::{Named, Value, value};
use crate::world::{Content, Domain, Placement, Random, ShuffleId, World};

/// A whole or partial placement, by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choices {
    /// What locations hold. `None` is the filler, or nothing if there is none.
    pub items: Named<Option<Arc<str>>>,
    /// The values of randoms.
    pub random: Named<Value>,
    /// For each shuffle, the right end that a left end is joined to. An end is named by its first node.
    pub shuffles: Named<Named<String>>,
}

impl Choices {
    /// Reads the field `placement`.
    pub(super) fn read_field(fields: &mut Fields) -> Result<Self> {
        fields
            .raw("placement")?
            .map_or(Ok(Self::default()), |object| Self::read(Fields::of(object, "`placement`")?))
    }

    pub(super) fn read(mut fields: Fields) -> Result<Self> {
        let ends = |(name, ends): (String, &RawValue)| {
            json::named(ends, &name, "a node's name").map(|ends| (name, ends))
        };
        let choices = Self {
            items: read_items(&mut fields)?,
            random: fields.named("random", value::EXPECTED)?,
            shuffles: fields.named("shuffles", "an object")?.into_iter().map(ends).collect::<Result<_>>()?,
        };
        fields.finish()?;
        Ok(choices)
    }

    pub(super) fn resolve(&self, prepared: &Prepared) -> Result<Placement> {
        let world = prepared.world();
        let mut placement = prepared.blank.clone();
        if !self.items.is_empty() {
            self.resolve_items(prepared, &mut placement.contents)?;
        }
        for (name, value) in &self.random {
            let id = prepared.random(name)?;
            let random = &world.randoms()[id];
            if placement.randoms[id].replace(random_value(prepared, random, value)?).is_some() {
                return given_twice(&random.head, "random");
            }
        }
        let mut seen = FixedBitSet::with_capacity(world.shuffles().len());
        for (name, joins) in &self.shuffles {
            let id = prepared.shuffle(name)?;
            if seen.put(id.index()) {
                return given_twice(&world.shuffles()[id].head, "shuffles");
            }
            resolve_joins(prepared, id, joins, &mut placement)?;
        }
        Ok(placement)
    }

    fn resolve_items(&self, prepared: &Prepared, contents: &mut [Content]) -> Result<()> {
        let world = prepared.world();
        let mut seen = FixedBitSet::with_capacity(contents.len());
        // Copies of an item share their name, so its address stands for it.
        let mut resolved = FxHashMap::with_capacity_and_hasher(world.items().len(), FxBuildHasher);
        let mut in_order = prepared.open_paths().iter();
        for (location, item) in &self.items {
            // A whole placement mostly comes back in the order that it was written in, which saves the probe.
            let spot = match in_order.next() {
                Some((spot, path)) if path == location.as_bytes() => spot,
                _ => prepared.location(location)?,
            };
            let content = match item {
                Some(name) => Content::Item(match resolved.entry(name.as_ptr()) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => *new.insert(prepared.item(name)?),
                }),
                None => world.leftover(),
            };
            if seen.put(spot.index()) {
                return given_twice(&world.spots()[spot].head, "items");
            }
            match contents[spot] {
                Content::Item(fixed) if content != contents[spot] => {
                    let (location, item) = (&world.spots()[spot].head.path, &world.items()[fixed].head.path);
                    return invalid!("`{location}` is fixed: the logic places `{item}` there");
                }
                _ => contents[spot] = content,
            }
        }
        Ok(())
    }
}

/// Reads each item's name once, however many locations hold it.
fn read_items<'a>(fields: &mut Fields<'a>) -> Result<Named<Option<Arc<str>>>> {
    let Some(object) = fields.raw("items")? else { return Ok(Vec::new()) };
    let mut names = FxHashMap::<&str, Option<Arc<str>>>::default();
    let entry = |(location, item): (String, &'a RawValue)| {
        let name = match names.entry(item.get()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let name: Option<String> =
                    json::read(item, format_args!("`{location}` in `items`"), "a name or null")?;
                new.insert(name.map(Arc::from)).clone()
            }
        };
        Ok((location, name))
    };
    json::entries(object, "`items`")?.into_iter().map(entry).collect()
}

fn random_value(prepared: &Prepared, random: &Random, value: &Value) -> Result<i64> {
    let (Domain::Items(items), Value::Text(name)) = (&random.domain, value) else {
        return value.number(&random.head, &random.domain);
    };
    let item = prepared.holding(name)?;
    if let Some(position) = items.iter().position(|&other| other == item) {
        return Ok(position as i64);
    }
    let paths: Vec<_> = items.iter().map(|&item| &*prepared.world().items()[item].head.path).collect();
    invalid!("`{}` must be {}, not `{name}`", random.head.path, one_of(&paths))
}

fn resolve_joins(
    prepared: &Prepared,
    id: ShuffleId,
    joins: &Named<String>,
    placement: &mut Placement,
) -> Result<()> {
    let world = prepared.world();
    let shuffle = &world.shuffles()[id];
    let mut named = FixedBitSet::with_capacity(shuffle.left.len());
    let mut taken = FixedBitSet::with_capacity(shuffle.right.len());
    for (from, to) in joins {
        let (from, to) = (prepared.end(id, Side::Left, from)?, prepared.end(id, Side::Right, to)?);
        let (from_head, to_head) = (&world.nodes()[from].head, &world.nodes()[to].head);
        let Some(left) = named.zeroes().find(|&end| shuffle.left[end][0] == from) else {
            return given_twice(from_head, &shuffle.head.path);
        };
        named.insert(left);
        let twice = |path| invalid!("`{}` joins `{path}` to two different ends", shuffle.head.path);
        match placement.joins[id][left] {
            // A free pairing may be given from both of its sides.
            Some(right) if shuffle.right[right as usize][0] == to => continue,
            Some(_) => return twice(&from_head.path),
            None => {}
        }
        let Some(right) = taken.zeroes().find(|&end| shuffle.right[end][0] == to) else {
            return twice(&to_head.path);
        };
        if shuffle.freely {
            if left == right {
                return invalid!("`{}` cannot join `{}` to itself", shuffle.head.path, from_head.path);
            }
            taken.insert(left);
        }
        taken.insert(right);
        placement.join(world, id, left as u32, right as u32);
    }
    Ok(())
}

/// Writes what a placement decides, in the form that [`Choices`] reads.
pub(super) struct Decided<'a>(pub &'a World, pub &'a Placement);

impl Serialize for Decided<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let Self(world, placement) = *self;
        let items =
            world.open_spots().filter(|&spot| placement.contents[spot] != Content::Undecided).map(|spot| {
                let item = placement.contents[spot].item().map(|item| &*world.items()[item].head.path);
                (&*world.spots()[spot].head.path, item)
            });
        let randoms = world.randoms().iter().zip(&placement.randoms).filter_map(|(random, &number)| {
            Some((&*random.head.path, Value::of(number?, &random.domain, world)))
        });
        let shuffles = world.shuffles().iter().zip(&placement.joins).map(|(shuffle, joins)| {
            let ends = shuffle.left.iter().zip(joins).filter_map(|(left, &right)| {
                let [from, to] =
                    [left, &shuffle.right[right? as usize]].map(|end| &*world.nodes()[end[0]].head.path);
                Some((from, to))
            });
            (&*shuffle.head.path, Object(ends))
        });
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("items", &Object(items))?;
        map.serialize_entry("random", &Object(randoms))?;
        map.serialize_entry("shuffles", &Object(shuffles))?;
        map.end()
    }
}
