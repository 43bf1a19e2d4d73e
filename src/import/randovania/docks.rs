//! Where each dock leads, and which locks can be broken from where.

use rustc_hash::FxHashMap;

use super::input::{Input, find, required};
use super::schema::{FromBehind, NodeType, Weakness};
use super::sites::{SiteId, Sites};
use crate::import::Result;

/// The positions of a dock type and of one of its weaknesses.
pub(super) type WeaknessId = (usize, usize);

#[derive(Clone, Copy)]
pub(super) struct Dock {
    /// None if it is outside the active layers.
    pub target: Option<SiteId>,
    pub weakness: WeaknessId,
    /// Whether the setup leaves the weakness alone, so that the node's overrides count.
    pub is_default: bool,
    pub lock: Option<FromBehind>,
}

pub(super) struct Docks {
    /// By site.
    docks: Vec<Option<Dock>>,
    /// By the site of a lock: the docks at which it can be broken.
    breakers: FxHashMap<SiteId, Vec<SiteId>>,
}

impl Docks {
    pub fn new(input: &Input, sites: &Sites) -> Result<Self> {
        let setup = &input.setup;
        let (in_targets, in_weaknesses) = (input.in_setup("dock_targets"), input.in_setup("dock_weaknesses"));
        let check = |path: &String| sites.find_of_type(path, NodeType::Dock, "dock").map(drop);
        setup.dock_targets.keys().try_for_each(check).map_err(&in_targets)?;
        setup.dock_weaknesses.keys().try_for_each(check).map_err(&in_weaknesses)?;

        let mut docks = vec![None; sites.all.len()];
        for (id, site) in
            sites.all.iter().enumerate().filter(|(_, site)| site.node.node_type == NodeType::Dock)
        {
            let (node, changed) = (site.node, setup.dock_weaknesses.get(&site.path));
            let target = match setup.dock_targets.get(&site.path) {
                Some(path) => sites.find(path).map_err(&in_targets)?,
                None => required(&node.default_connection, "default_connection")
                    .and_then(|path| sites.find(&path.to_string()))
                    .map_err(sites.in_node(id))?,
            };
            let usual = || {
                let name = required(&node.default_dock_weakness, "default_dock_weakness")?;
                find_weakness(input, required(&node.dock_type, "dock_type")?, name)
            };
            let (weakness, contents) = match changed {
                Some(named) => find_weakness(input, &named.dock_type, &named.name).map_err(&in_weaknesses)?,
                None => usual().map_err(sites.in_node(id))?,
            };
            let lock = contents.lock.as_ref().map(|lock| lock.lock_type);
            docks[id] = Some(Dock { target, weakness, is_default: changed.is_none(), lock });
        }

        let mut this = Self { docks, breakers: FxHashMap::default() };
        for front in 0..sites.all.len() {
            let broken: Vec<_> =
                this.locks_on_the_way(front).filter(|&lock| this.breaks(front, lock)).collect();
            broken.into_iter().for_each(|lock| this.breakers.entry(lock).or_default().push(front));
        }
        Ok(this)
    }

    pub fn get(&self, site: SiteId) -> Option<Dock> {
        self.docks[site]
    }

    /// The sites whose locks must be broken to go through this dock.
    pub fn locks_on_the_way(&self, front: SiteId) -> impl Iterator<Item = SiteId> {
        let ends = self.docks[front].into_iter().flat_map(move |dock| [Some(front), dock.target]).flatten();
        ends.filter(|&end| self.docks[end].is_some_and(|dock| dock.lock.is_some()))
    }

    pub fn breakers(&self, lock: SiteId) -> &[SiteId] {
        self.breakers.get(&lock).map_or(&[], Vec::as_slice)
    }

    /// The locks whose requirements it takes to break any at this dock.
    pub fn locks_to_pay_for(&self, front: SiteId) -> impl Iterator<Item = SiteId> {
        self.locks_on_the_way(front).filter(move |&lock| {
            lock == front
                || (self.kind(lock) == Some(FromBehind::AsFromTheFront) && !self.matches(front, lock))
        })
    }

    fn breaks(&self, front: SiteId, lock: SiteId) -> bool {
        match self.kind(lock) {
            _ if lock == front => true,
            Some(FromBehind::Freely | FromBehind::AsFromTheFront) => true,
            Some(FromBehind::IfMatching) => self.matches(front, lock),
            Some(FromBehind::Never) | None => false,
        }
    }

    fn kind(&self, lock: SiteId) -> Option<FromBehind> {
        self.docks[lock]?.lock
    }

    fn matches(&self, a: SiteId, b: SiteId) -> bool {
        self.docks[a].map(|dock| dock.weakness) == self.docks[b].map(|dock| dock.weakness)
    }
}

fn find_weakness<'a>(input: &'a Input, kind: &str, name: &str) -> Result<(WeaknessId, &'a Weakness), String> {
    let types = &input.header.dock_type_database.types;
    let kind = find(types, "dock type", kind)?;
    let index = find(&types[kind].items, "dock weakness", name)?;
    Ok(((kind, index), &types[kind].items[index]))
}
