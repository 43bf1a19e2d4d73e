//! Regions, areas and nodes, and the events in them.

use super::super::needs::Counted;
use super::super::schema::NodeType;
use super::super::sites::{Site, SiteId};
use super::super::steps::Link;
use super::super::totals::Charge;
use super::{Source, Text};
use crate::kit::{Writer, head};

impl Source<'_> {
    /// Each event is a rule over the sites that give it.
    pub(super) fn write_events(&self, out: &mut Writer) {
        let events = &self.game.input.header.resource_database.events;
        let mut givers = vec![Vec::new(); events.len()];
        for (id, site) in self.game.sites.all.iter().enumerate() {
            site.event.into_iter().for_each(|event| givers[event].push(id));
        }
        out.section("Events. Those that are simply true have happened before the game starts.");
        out.gap();
        for (event, resource) in events.values().enumerate() {
            if self.steps.asked.contains_key(&Counted::Event(event)) {
                let done = givers[event].iter().map(|&site| Text::Leaf(self.done(site, None)));
                let happened = Text::any([Text::constant(self.is_past(event))].into_iter().chain(done));
                out.formula(
                    &format!("rule {} =", head(&self.symbols.events[event], &resource.long_name)),
                    &happened,
                );
            }
        }
    }

    pub(super) fn write_map(&self, out: &mut Writer) {
        let (sites, symbols) = (&self.game.sites.all, &self.symbols);
        let ids: Vec<SiteId> = (0..sites.len()).collect();
        for in_region in ids.chunk_by(|&a, &b| sites[a].region == sites[b].region) {
            let index = sites[in_region[0]].region;
            let (_, region) = &self.game.input.regions[index];
            out.gap();
            out.block(format_args!("region {}", head(&symbols.regions[index], &region.name)), |out| {
                for in_area in in_region.chunk_by(|&a, &b| sites[a].area == sites[b].area) {
                    let area = sites[in_area[0]].area;
                    let name = region.areas.get_index(area).map_or("", |(name, _)| name);
                    out.gap();
                    out.block(format_args!("region {}", head(&symbols.areas[index][area], name)), |out| {
                        in_area.iter().for_each(|&site| self.write_node(out, site));
                    });
                }
            });
        }
    }

    /// Whether the site's spot is collected.
    pub(super) fn done(&self, site: SiteId, within: Option<SiteId>) -> String {
        let spot = spot_name(&self.game.sites.all[site]);
        match within == Some(site) {
            true => format!("collected({spot})"),
            false => format!("collected({}.{spot})", self.symbols.path(self.game, site, within)),
        }
    }

    fn is_past(&self, event: usize) -> bool {
        let input = self.game.input;
        let key = input.header.resource_database.events.get_index(event).map(|(key, _)| key);
        key.and_then(|key| input.setup.resources.events.get(key)).is_some_and(|&count| count > 0)
    }

    fn write_node(&self, out: &mut Writer, id: SiteId) {
        let site = &self.game.sites.all[id];
        out.comment(site.node.description.as_deref().unwrap_or_default());
        out.block(format_args!("node {}", head(&self.symbols.sites[id], site.name)), |out| {
            if site.heals && self.supply.is_some() {
                out.line("on enter { refill Energy }");
            }
            let spot = head(spot_name(site), &site.path);
            if site.node.node_type == NodeType::Pickup {
                out.line(self.tags(site).fold(format!("location {spot}"), |line, tag| line + " " + tag));
            } else if let Some(needs) = &self.steps.deeds[id] {
                out.step(&format!("event {spot}"), &self.text(needs, Charge::Survived, Some(id)));
            } else if site.event.is_some_and(|event| !self.is_past(event)) {
                out.line(format_args!("event {spot}"));
            }
            for link in &self.steps.links[id] {
                let arrow = match self.is_two_way(id, link) {
                    true if link.to < id => continue,
                    true => "<->",
                    false => "->",
                };
                let statement = format!("link {arrow} {}", self.symbols.path(self.game, link.to, Some(id)));
                out.step(&statement, &self.text(&link.needs, Charge::Spent, Some(id)));
            }
        });
    }

    fn is_two_way(&self, from: SiteId, link: &Link) -> bool {
        self.steps.links[link.to].iter().any(|back| back.to == from && back.needs == link.needs)
    }
}

fn spot_name(site: &Site) -> &'static str {
    match site.node.node_type {
        NodeType::Pickup => "Pickup",
        NodeType::Hint => "Hint",
        NodeType::Dock => "Unlock",
        _ => "Event",
    }
}
