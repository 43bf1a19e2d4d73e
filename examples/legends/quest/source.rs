//! Writes a quest as Rado source, with the keys and the means of passage still to be placed.

use std::collections::{BTreeMap, BTreeSet};

use rado::kit::{Scope, Writer, head, needs_all, pascal_case};
use rustc_hash::FxHashMap;

use super::survey::{Place, Roads};
use crate::scene::Moment;
use crate::world::{Id, Thing};

/// The identifiers of a quest, which are all different.
struct Names<'a> {
    things: FxHashMap<Id, String>,
    /// By site.
    keys: FxHashMap<Id, String>,
    passages: BTreeMap<&'a str, String>,
    /// The start's locations, one for each means of passage.
    gifts: Vec<String>,
}

impl<'a> Names<'a> {
    fn new(places: &[Place], roads: &Roads<'a>) -> Self {
        let mut scope = Scope::without(&["Search"]);
        let mut name = |text: &str| scope.claim(&pascal_case(text), "");
        let (mut things, mut keys) = (FxHashMap::default(), FxHashMap::default());
        for Place { site, structures, artifacts, .. } in places {
            let here = [site].into_iter().chain(structures).chain(artifacts.iter().map(|it| &it.0));
            things.extend(here.map(|thing| (thing.id, name(&thing.name))));
            if !artifacts.is_empty() {
                keys.insert(site.id, name(&format!("{} key", site.name)));
            }
        }
        let passages = BTreeSet::from_iter(roads.values().flat_map(|road| &road.1));
        let gifts = passages.iter().map(|_| name("Gift")).collect();
        let passages = passages.into_iter().map(|&passage| (passage, name(passage))).collect();
        Self { things, keys, passages, gifts }
    }

    fn head(&self, thing: &Thing) -> String {
        head(&self.things[&thing.id], &thing.name)
    }
}

pub fn write(moment: Moment, lore: &FxHashMap<Id, String>, places: &[Place], roads: &Roads) -> String {
    let (mut source, names) = (Writer::default(), Names::new(places, roads));
    let tell =
        |source: &mut Writer, thing: &Thing| source.comment(lore.get(&thing.id).map_or("", |line| line));
    let (first, last) = (places[0].site, places[places.len() - 1].site);
    let (seed, step) = (moment.world.seed, moment.step);
    source.comment(&format!(
        "The world of seed {seed} at step {step}. Gather its artifacts, and search {}.",
        last.name
    ));
    source.line(format_args!("start at {}", names.things[&first.id]));
    source.line(format_args!("goal all(#artifact) and collected({}.Search)", names.things[&last.id]));
    source.line("require reachable everything");

    source.section("The artifacts. Together they give the might that dangerous sites ask for.");
    let artifacts = places.iter().flat_map(|place| &place.artifacts);
    let terms = artifacts.clone().enumerate().map(|(index, (artifact, power))| {
        format!("{}{power} * {}", if index == 0 { "" } else { "+ " }, names.things[&artifact.id])
    });
    source.wrapped("rule might =", " ", terms);
    for (artifact, _) in artifacts {
        tell(&mut source, artifact);
        source.line(format_args!("item {} #artifact", names.head(artifact)));
    }

    source.section("The means of passage, and the key to each site's artifacts, which is found elsewhere.");
    names
        .passages
        .iter()
        .for_each(|(passage, name)| source.line(format_args!("item {}", head(name, passage))));
    for (site, key) in places.iter().filter_map(|place| Some((place.site, names.keys.get(&place.site.id)?))) {
        source.line(format_args!("item {}", head(key, &format!("the key of {}", site.name))));
        source.line(format_args!("forbid {key} in {}", names.things[&site.id]));
    }

    for place in places {
        let definition = moment.definitions.vocabulary.definition_name(place.site.definition);
        source.section(&format!("The {definition} at {}.", place.site.at));
        tell(&mut source, place.site);
        let gifts = if place.site.id == first.id { &names.gifts[..] } else { &[] };
        source.block(format_args!("node {}", names.head(place.site)), |source| {
            locations(source, &names, place, gifts)
        });
    }

    source.section("Roads between neighbours.");
    let nodes =
        FxHashMap::from_iter(places.iter().map(|place| (place.site.at, &names.things[&place.site.id])));
    for ([a, b], (_, crossed)) in roads {
        let needs = needs_all(crossed.iter().map(|passage| &names.passages[passage]));
        source.line(format_args!("link {} <-> {}{needs}", nodes[a], nodes[b]));
    }
    source.finish()
}

fn locations(source: &mut Writer, names: &Names, place: &Place, gifts: &[String]) {
    let Place { site, danger, structures, artifacts } = place;
    let might = (*danger > 0).then(|| format!("might >= {danger}"));
    let named = |name: &str, what: &str| head(name, &format!("{what} {}", site.name));
    let open = gifts.iter().map(|gift| named(gift, "a gift from")).chain([named("Search", "a search of")]);
    for location in open.chain(structures.iter().map(|structure| names.head(structure))) {
        source.line(format_args!("location {location}{}", needs_all(&might)));
    }
    for name in artifacts.iter().map(|(artifact, _)| &names.things[&artifact.id]) {
        let needs = needs_all(names.keys.get(&site.id).into_iter().chain(&might));
        source.line(format_args!("location {}{needs}", named(name, "the hoard of")));
        source.line(format_args!("place {name} at {name}"));
    }
}
