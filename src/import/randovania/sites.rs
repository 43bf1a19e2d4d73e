//! The nodes that exist under the setup. A *site* is a node in an active layer, along with the event node
//! that is fused into it, if any.

use std::fmt::Display;

use rustc_hash::FxHashMap;

use super::input::{Input, find, required};
use super::schema::{Area, Node, NodeType, Requirement};
use crate::import::Result;
use crate::kit::{DataError, no_such};

pub(super) type SiteId = usize;

pub(super) struct Site<'a> {
    pub region: usize,
    /// Counted within the region.
    pub area: usize,
    pub name: &'a str,
    /// `Region/Area/Node`.
    pub path: String,
    pub node: &'a Node,
    pub heals: bool,
    pub event: Option<usize>,
    pub exits: Vec<(SiteId, &'a Requirement)>,
}

pub(super) struct Sites<'a> {
    input: &'a Input,
    /// In the order of the files.
    pub all: Vec<Site<'a>>,
    /// Every node of the database. A fused event leads to its pickup's site.
    by_path: FxHashMap<String, Option<SiteId>>,
}

impl<'a> Sites<'a> {
    pub fn new(input: &'a Input) -> Result<Self> {
        if let Some(layer) = input.setup.layers.iter().find(|&layer| !input.header.layers.contains(layer)) {
            return Err(input.in_setup("layers")(no_such("layer", layer, &input.header.layers)));
        }
        let mut sites = Self { input, all: Vec::new(), by_path: FxHashMap::default() };
        for (region, (_, contents)) in input.regions.iter().enumerate() {
            for (area, (name, nodes)) in contents.areas.iter().enumerate() {
                sites.add_area(region, area, &format!("{}/{name}/", contents.name), nodes)?;
            }
        }
        Ok(sites)
    }

    /// None for a node outside the active layers.
    pub fn find(&self, path: &str) -> Result<Option<SiteId>, String> {
        self.by_path.get(path).copied().ok_or_else(|| no_such("node", path, self.by_path.keys()))
    }

    /// Like [`find`](Self::find), for a node that must be of this type.
    pub fn find_of_type(&self, path: &str, wanted: NodeType, noun: &str) -> Result<Option<SiteId>, String> {
        match self.find(path)? {
            Some(site) if self.all[site].node.node_type != wanted => Err(format!("{path:?} is not a {noun}")),
            found => Ok(found),
        }
    }

    /// Turns a problem into an error at this site.
    pub fn in_node(&self, site: SiteId) -> impl Fn(String) -> DataError {
        let Site { region, path, .. } = &self.all[site];
        move |problem| self.error(*region, path, problem)
    }

    fn error(&self, region: usize, path: &str, problem: impl Display) -> DataError {
        DataError::at(&self.input.regions[region].0, format_args!("node {path:?}"), problem)
    }

    fn add_area(&mut self, region: usize, area: usize, prefix: &str, Area { nodes }: &'a Area) -> Result<()> {
        let input = self.input;
        let mut entrances = vec![0; nodes.len()];
        let mut events = Vec::new();
        for (name, node) in nodes {
            let located = |problem| self.error(region, &format!("{prefix}{name}"), problem);
            for target in node.connections.keys() {
                entrances[find(nodes, "node in this area called", target).map_err(located)?] += 1;
            }
            let event = (node.node_type == NodeType::Event).then(|| {
                find(
                    &input.header.resource_database.events,
                    "event",
                    required(&node.event_name, "event_name")?,
                )
            });
            events.push(event.transpose().map_err(located)?);
        }
        let fused_into = |node: &Node| {
            let targets = node.connections.keys().filter_map(|target| nodes.get_index_of(target));
            match targets.filter(|&target| nodes[target].layers == node.layers).collect::<Vec<_>>()[..] {
                [only] if node.node_type == NodeType::Event && nodes[only].node_type == NodeType::Pickup => {
                    (entrances[only] == 1).then_some(only)
                }
                _ => None,
            }
        };
        let fused: Vec<_> = nodes.values().map(fused_into).collect();

        let first = self.all.len();
        let mut ids = vec![None; nodes.len()];
        for (index, (name, node)) in nodes.iter().enumerate() {
            if fused[index].is_none() && node.layers.iter().any(|layer| input.setup.layers.contains(layer)) {
                ids[index] = Some(self.all.len());
                let (path, heals, event) = (format!("{prefix}{name}"), node.heal, events[index]);
                self.all.push(Site { region, area, name, path, node, heals, event, exits: Vec::new() });
            }
        }
        for (index, name) in nodes.keys().enumerate() {
            if let Some(site) = fused[index].and_then(|pickup| ids[pickup]) {
                ids[index] = Some(site);
                self.all[site].heals |= nodes[index].heal;
                self.all[site].event = events[index];
            }
            let path = format!("{prefix}{name}");
            if self.by_path.insert(path.clone(), ids[index]).is_some() {
                return Err(self.error(region, &path, "an earlier node has the same name"));
            }
        }
        for site in &mut self.all[first..] {
            let exits = site.node.connections.iter();
            site.exits =
                exits.filter_map(|(to, needs)| Some((ids[nodes.get_index_of(to)?]?, needs))).collect();
        }
        Ok(())
    }
}
