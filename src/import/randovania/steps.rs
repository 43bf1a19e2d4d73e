//! What the player can do at each site, and what all of that reads.

use rustc_hash::{FxHashMap, FxHashSet};

use super::input::required;
use super::needs::{Counted, Game, Leaf, Needs};
use super::schema::NodeType;
use super::sites::{Site, SiteId};
use super::totals::{Charge, with_totals};
use crate::import::Result;

/// A network has a link between each two of its nodes.
const MOST_TELEPORTERS: usize = 500;

pub(super) struct Link {
    pub to: SiteId,
    pub needs: Needs,
}

/// Every requirement of the logic, with its damage in totals.
pub(super) struct Steps {
    /// By site.
    pub links: Vec<Vec<Link>>,
    /// By site: what it takes to read the hint or break the locks, if anything depends on that.
    pub deeds: Vec<Option<Needs>>,
    /// The bodies of [`Game::rules`].
    pub rules: Vec<Needs>,
    pub start: SiteId,
    pub victory: Needs,
    /// The highest amount of each thing that is asked for.
    pub asked: FxHashMap<Counted, u32>,
    pub damage_types: FxHashSet<usize>,
}

impl Steps {
    pub fn new(game: &Game) -> Result<Self> {
        let (input, sites) = (game.input, &game.sites);
        let is_configurable = |path: &String| {
            sites.find_of_type(path, NodeType::ConfigurableNode, "configurable node").map(drop)
        };
        let mut configured = input.setup.configurable_nodes.keys();
        configured.try_for_each(is_configurable).map_err(input.in_setup("configurable_nodes"))?;

        let is_teleporter = |site: &Site| site.node.node_type == NodeType::TeleporterNetwork;
        if let Some(site) =
            (0..sites.all.len()).filter(|&site| is_teleporter(&sites.all[site])).nth(MOST_TELEPORTERS)
        {
            return Err(sites.in_node(site)(format!(
                "there are more than {MOST_TELEPORTERS} teleporter nodes"
            )));
        }

        let rules = game.rules.iter().map(|rule| {
            with_totals(game, &rule.needs, Charge::Spent).map_err(input.in_header(format!("{:?}", rule.key)))
        });
        let start = sites.find(&input.setup.start).and_then(|site| {
            site.ok_or_else(|| format!("{:?} is in none of the active layers", input.setup.start))
        });
        let victory = game.resolve(&input.setup.victory);
        let victory = victory.and_then(|needs| with_totals(game, &needs, Charge::Survived));
        let mut steps = Self {
            links: (0..sites.all.len()).map(|site| links(game, site)).collect::<Result<_>>()?,
            deeds: vec![None; sites.all.len()],
            rules: rules.collect::<Result<_>>()?,
            start: start.map_err(input.in_setup("start"))?,
            victory: victory.map_err(input.in_setup("victory"))?,
            asked: FxHashMap::default(),
            damage_types: FxHashSet::default(),
        };
        steps.survey(game)?;
        Ok(steps)
    }

    /// Notes what is read, and adds the deeds among that.
    fn survey(&mut self, game: &Game) -> Result<()> {
        let all =
            self.links.iter().flatten().map(|link| &link.needs).chain(&self.rules).chain([&self.victory]);
        let mut pending: Vec<Leaf> = all.flat_map(Needs::leaves).cloned().collect();
        let item = |(item, amount)| Leaf::Has { what: Counted::Item(item), amount, negate: false };
        while let Some(leaf) = pending.pop() {
            match leaf {
                Leaf::Has { what, amount, .. } => {
                    let highest = self.asked.entry(what).or_default();
                    *highest = amount.max(*highest);
                }
                Leaf::Damage(hits) => {
                    for (kind, _) in hits.into_iter().filter(|&(kind, _)| self.damage_types.insert(kind)) {
                        pending.extend(
                            game.rates.base.items().chain(game.rates.reductions[kind].items()).map(item),
                        );
                    }
                }
                Leaf::Done(site) if self.deeds[site].is_none() => {
                    let Some(needs) = deed(game, site)? else { continue };
                    let needs =
                        with_totals(game, &needs, Charge::Survived).map_err(game.sites.in_node(site))?;
                    pending.extend(needs.leaves().cloned());
                    self.deeds[site] = Some(needs);
                }
                Leaf::Done(_) | Leaf::Rule(_) => {}
            }
        }
        Ok(())
    }
}

fn links(game: &Game, id: SiteId) -> Result<Vec<Link>> {
    let (site, located) = (&game.sites.all[id], game.sites.in_node(id));
    let leaving = leaving(game, id, site)?;
    let mut exits = Vec::new();
    for &(to, requirement) in &site.exits {
        let towards = |problem| located(format!("connection to {:?}: {problem}", game.sites.all[to].name));
        exits.push((to, Needs::all([leaving.clone(), game.resolve(requirement).map_err(towards)?])));
    }
    if let Some(to) = game.docks.get(id).and_then(|dock| dock.target) {
        exits.push((to, passage(game, id)?));
    }
    if site.node.node_type == NodeType::TeleporterNetwork {
        let network = required(&site.node.network, "network").map_err(&located)?;
        for (to, other) in game.sites.all.iter().enumerate().filter(|&(to, _)| to != id) {
            if other.node.node_type == NodeType::TeleporterNetwork
                && other.node.network.as_ref() == Some(network)
            {
                exits.push((to, Needs::all([is_unlocked(game, id)?, is_unlocked(game, to)?])));
            }
        }
    }
    exits.retain(|(_, needs)| needs.truth() != Some(false));
    let link =
        |(to, needs)| Ok(Link { to, needs: with_totals(game, &needs, Charge::Spent).map_err(&located)? });
    exits.into_iter().map(link).collect()
}

/// What every connection out of the site needs.
fn leaving(game: &Game, id: SiteId, site: &Site) -> Result<Needs> {
    match (site.node.node_type, site.event) {
        (NodeType::Pickup, _) => Ok(Needs::Leaf(Leaf::Done(id))),
        (_, Some(event)) => {
            Ok(Needs::Leaf(Leaf::Has { what: Counted::Event(event), amount: 1, negate: false }))
        }
        (NodeType::Hint, _) => required(&site.node.requirement_to_collect, "requirement_to_collect")
            .and_then(|requirement| game.resolve(requirement))
            .map_err(game.sites.in_node(id)),
        (NodeType::ConfigurableNode, _) => (game.input.setup.configurable_nodes.get(&site.path))
            .map_or_else(|| Err("it is missing".to_owned()), |requirement| game.resolve(requirement))
            .map_err(game.input.in_setup(format!("configurable_nodes: {:?}", site.path))),
        _ => Ok(Needs::constant(true)),
    }
}

fn is_unlocked(game: &Game, teleporter: SiteId) -> Result<Needs> {
    required(&game.sites.all[teleporter].node.is_unlocked, "is_unlocked")
        .and_then(|requirement| game.resolve(requirement))
        .map_err(game.sites.in_node(teleporter))
}

/// What the optional action at a hint or a dock needs.
fn deed(game: &Game, id: SiteId) -> Result<Option<Needs>> {
    let site = &game.sites.all[id];
    match site.node.node_type {
        NodeType::Hint => leaving(game, id, site).map(Some),
        NodeType::Dock => breaking(game, id).map(Some),
        _ => Ok(None),
    }
}

/// What a dock itself asks: to be opened, and to have its lock broken.
fn weakness(game: &Game, site: SiteId) -> Result<[Needs; 2]> {
    let (node, dock) = (game.sites.all[site].node, game.docks.get(site).expect("only docks have weaknesses"));
    let mut needs = game.weaknesses[&dock.weakness].clone();
    let overrides = [&node.override_default_open_requirement, &node.override_default_lock_requirement];
    for (needs, replacement) in needs.iter_mut().zip(overrides) {
        if let Some(requirement) = replacement.as_ref().filter(|_| dock.is_default) {
            *needs = game.resolve(requirement).map_err(game.sites.in_node(site))?;
        }
    }
    Ok(needs)
}

fn breaking(game: &Game, front: SiteId) -> Result<Needs> {
    let each =
        game.docks.locks_to_pay_for(front).map(|lock| weakness(game, lock).map(|[_, breaking]| breaking));
    Ok(Needs::all(each.collect::<Result<Vec<_>>>()?))
}

/// What it takes to go through a dock.
///
/// Breaking a lock never hurts, and can be done on the spot. So if what it takes is lasting, the passage asks
/// for that instead of for the deed, and for another dock's deed only if that one takes something else. Most
/// doors then need no event at all.
fn passage(game: &Game, front: SiteId) -> Result<Needs> {
    let [opening, _] = weakness(game, front)?;
    let here = breaking(game, front)?;
    let mut locks = Vec::new();
    for lock in game.docks.locks_on_the_way(front) {
        let breakers = game.docks.breakers(lock);
        let on_the_spot = breakers.contains(&front) && game.is_lasting(&here);
        let mut ways = Vec::from_iter(on_the_spot.then(|| here.clone()));
        for &breaker in breakers {
            let there = breaking(game, breaker)?;
            if there.truth() != Some(false) && !(on_the_spot && there == here) {
                ways.push(Needs::Leaf(Leaf::Done(breaker)));
            }
        }
        locks.push(Needs::any(ways));
    }
    locks.dedup();
    Ok(Needs::all([opening].into_iter().chain(locks)))
}
