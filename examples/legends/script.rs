//! Runs a history up to some step, with the events that a file forces along the way.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::Path;

use indexmap::IndexMap;
use rado::kit::{no_such, parse_json};
use serde::Deserialize;

use crate::common::{Checked, Failure, Place};
use crate::definitions::{DefinitionId, Definitions};
use crate::history;
use crate::world::{Forced, World};

/// A forced event. Things go by name or id, as they stand just before its step.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Order {
    step: NonZeroU32,
    event: String,
    subject: String,
    #[serde(default)]
    objects: IndexMap<String, String>,
}

#[derive(Default)]
pub struct Script {
    /// By step.
    orders: BTreeMap<i64, Vec<(Place, Order)>>,
}

impl Script {
    pub fn read(definitions: &Definitions, file: &Path, text: &str) -> Checked<Self> {
        let mut script = Self::default();
        for (index, order) in parse_json::<Vec<Order>>(file, text)?.into_iter().enumerate() {
            let place = Place::of(file).index(index);
            let unknown =
                || place.field("event").fault(no_such("event", &order.event, definitions.events.keys()));
            let objects = &definitions.events.get(&order.event).ok_or_else(unknown)?.objects;
            if let Some(name) = order.objects.keys().find(|&name| !objects.contains_key(name)) {
                return Err(place.field("objects").fault(no_such("object", name, objects.keys())));
            }
            script.orders.entry(order.step.get().into()).or_default().push((place, order));
        }
        Ok(script)
    }

    /// The world at step `last`. Each new world on the way is shown to `watch`.
    pub fn run(
        &self,
        definitions: &Definitions,
        mut world: World,
        last: i64,
        mut watch: impl FnMut(&World) -> Result<(), Failure>,
    ) -> Result<World, Failure> {
        while world.step < last {
            for (place, order) in self.orders.get(&(world.step + 1)).into_iter().flatten() {
                world.forced.push(place.locate(resolve(definitions, &world, order))?);
            }
            world = history::step(definitions, &world).map_err(Failure::BadInput)?;
            watch(&world)?;
        }
        Ok(world)
    }
}

fn resolve(definitions: &Definitions, world: &World, order: &Order) -> Result<Forced, String> {
    let (index, _, event) = definitions.events.get_full(&order.event).expect("the name was checked");
    let find = |role: &str, text: &str, is: &[DefinitionId]| {
        let thing = world.find(text, &[])?;
        if is.contains(&thing.definition) {
            return Ok(thing.id);
        }
        let definition = definitions.vocabulary.definition_name(thing.definition);
        Err(format!("{text:?} has the definition {definition:?}, which does not fit the role {role:?}"))
    };
    let mut cast = vec![Some(find("subject", &order.subject, &event.subject)?)];
    for (role, object) in &event.objects {
        cast.push(order.objects.get(role).map(|text| find(role, text, &object.is)).transpose()?);
    }
    Ok(Forced { event: index, cast })
}
