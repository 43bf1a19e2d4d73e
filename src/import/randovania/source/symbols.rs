//! The identifier of everything, and the shortest safe path to each site.

use super::super::needs::{Counted, Game};
use super::super::schema::ResourceKind;
use super::super::sites::SiteId;
use super::super::steps::Steps;
use super::energy::Supply;
use crate::kit::{Scope, pascal_case, snake_case};

/// The spots inside nodes. No other place or value has these names.
const SPOTS: [&str; 4] = ["Pickup", "Event", "Hint", "Unlock"];
/// The language's functions, and the values that every translation may declare.
const VALUES: [&str; 22] = [
    "all",
    "any",
    "capacity",
    "collected",
    "count",
    "joined",
    "max",
    "min",
    "opened",
    "placed",
    "spend",
    "visited",
    "won",
    "Energy",
    "armor",
    "lose",
    "lose_rounded",
    "survive",
    "amount",
    "ticks",
    "damage",
    "avoid_excluded",
];

/// How one of the game's items is read.
#[derive(Clone, Default)]
pub(super) struct ItemSymbol {
    /// Empty if nothing reads it.
    pub name: String,
    /// Whether it names a rule that gives a number. Otherwise it gives a truth, or names a pickup.
    pub is_number: bool,
}

pub(super) struct Symbols {
    pub pickups: Vec<String>,
    pub constants: Vec<String>,
    pub items: Vec<ItemSymbol>,
    pub events: Vec<String>,
    pub damage_types: Vec<String>,
    pub rules: Vec<String>,
    pub regions: Vec<String>,
    /// By region and area.
    pub areas: Vec<Vec<String>>,
    pub sites: Vec<String>,
    /// By region: its areas, and the sites of each.
    scopes: Vec<(Scope, Vec<Scope>)>,
}

impl Symbols {
    pub fn new(game: &Game, steps: &Steps, supply: Option<Supply>) -> Self {
        let (input, all) = (game.input, &game.input.header.resource_database);
        let mut values = Scope::without(&[&SPOTS[..], &VALUES].concat());
        // A request looks a name up as an identifier first, so a pickup's name must not be another's identifier.
        let exact: Vec<_> = input.setup.pickups.keys().map(|name| values.claim_exactly(name)).collect();
        let constants = game.constants.iter().map(|constant| {
            let suffix = if constant.kind == ResourceKind::Tricks { "Trick" } else { "Option" };
            values
                .claim_exactly(constant.key)
                .unwrap_or_else(|| values.claim(&pascal_case(constant.key), suffix))
        });
        let constants = constants.collect();
        let pickups: Vec<_> = (input.setup.pickups.keys().zip(exact))
            .map(|(name, exact)| exact.unwrap_or_else(|| values.claim(&pascal_case(name), "Pickup")))
            .collect();
        let items = all.items.values().zip(&game.holdings).enumerate().map(|(index, (item, holding))| {
            let is_summed = supply.is_some_and(|supply| [supply.tank, supply.part].contains(&Some(index)));
            let highest = steps.asked.get(&Counted::Item(index));
            if highest.is_none() && !is_summed {
                return ItemSymbol::default();
            }
            let is_number = is_summed || highest > Some(&1) || !holding.only_rises();
            let suffix = if is_number { "Count" } else { "Held" };
            match holding.same_as() {
                Some(pickup) => ItemSymbol { name: pickups[pickup].clone(), is_number: false },
                None => ItemSymbol { name: values.claim(&pascal_case(&item.long_name), suffix), is_number },
            }
        });
        let items = items.collect();
        let events =
            all.events.values().map(|event| values.claim(&pascal_case(&event.long_name), "Event")).collect();
        let damage_types =
            all.damage.values().map(|kind| values.claim(&snake_case(&kind.long_name), "_damage"));
        let damage_types = damage_types.collect();
        let rules = game.rules.iter().map(|rule| values.claim(&snake_case(&rule.key), "_rule")).collect();

        // A region does not share a name with a value, so that a selector can be read only one way.
        let (mut regions, mut areas, mut scopes) = (Vec::new(), Vec::new(), Vec::new());
        for (_, region) in &input.regions {
            regions.push(values.claim(&pascal_case(&region.name), "Region"));
            let mut scope = Scope::without(&SPOTS);
            areas.push(region.areas.keys().map(|name| scope.claim(&pascal_case(name), "Area")).collect());
            scopes.push((scope, region.areas.keys().map(|_| Scope::without(&SPOTS)).collect::<Vec<_>>()));
        }
        let sites = game.sites.all.iter();
        let sites = sites
            .map(|site| scopes[site.region].1[site.area].claim(&pascal_case(site.name), "Node"))
            .collect();
        Self { pickups, constants, items, events, damage_types, rules, regions, areas, sites, scopes }
    }

    /// The path to a site from within another, or else from the top.
    pub fn path(&self, game: &Game, to: SiteId, within: Option<SiteId>) -> String {
        let target = &game.sites.all[to];
        let (region, area) = (&self.regions[target.region], &self.areas[target.region][target.area]);
        let node = &self.sites[to];
        let Some(from) = within.map(|site| &game.sites.all[site]) else {
            return format!("{region}.{area}.{node}");
        };
        let (areas, nodes) = &self.scopes[from.region];
        if (from.region, from.area) == (target.region, target.area) {
            node.clone()
        } else if from.region == target.region && !nodes[from.area].has(area) {
            format!("{area}.{node}")
        } else {
            let is_hidden = areas.has(region) || nodes[from.area].has(region);
            format!("{}{region}.{area}.{node}", if is_hidden { "::" } else { "" })
        }
    }
}
