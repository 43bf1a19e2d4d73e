//! Requirements with their references resolved, and the named rules among them.

use rustc_hash::FxHashMap;

use super::docks::{Docks, WeaknessId};
use super::input::{Input, find};
use super::inventory::{Holding, holdings};
use super::rates::{Hits, Rates};
use super::schema::{Amount, NodeType, Operands, Requirement, Resource, ResourceKind, Table};
use super::sites::{SiteId, Sites};
use crate::import::Result;
use crate::kit::{Formula, Joint};
use crate::logic::cycle;

pub(super) type Needs = Formula<Leaf>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Leaf {
    /// At least this much, or with `negate`, less.
    Has {
        what: Counted,
        amount: u32,
        negate: bool,
    },
    /// The site's own deed is done: its pickup taken, its hint read, or its locks broken.
    Done(SiteId),
    Rule(usize),
    Damage(Hits),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Counted {
    Item(usize),
    Event(usize),
    /// A position in [`Game::constants`].
    Constant(usize),
}

/// A trick, a miscellaneous option or a version.
pub(super) struct Constant<'a> {
    pub kind: ResourceKind,
    pub key: &'a str,
    pub resource: &'a Resource,
    pub value: u32,
}

/// The most intricate damage in a requirement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Harm {
    #[default]
    None,
    Whole,
    Fractional,
}

/// A template, or a requirement of a dock weakness.
pub(super) struct Rule {
    /// What its identifier is made from.
    pub key: String,
    pub display_name: String,
    pub needs: Needs,
    harm: Harm,
    is_lasting: bool,
}

/// The database under one setup.
pub(super) struct Game<'a> {
    pub input: &'a Input,
    pub sites: Sites<'a>,
    pub docks: Docks,
    pub holdings: Vec<Holding>,
    pub rates: Rates,
    pub constants: Vec<Constant<'a>>,
    /// The templates come first, in their order.
    pub rules: Vec<Rule>,
    /// What it takes to open a dock, and to break its lock.
    pub weaknesses: FxHashMap<WeaknessId, [Needs; 2]>,
}

impl<'a> Game<'a> {
    pub fn new(input: &'a Input) -> Result<Self> {
        let sites = Sites::new(input)?;
        let mut game = Self {
            input,
            docks: Docks::new(input, &sites)?,
            sites,
            holdings: holdings(input)?,
            rates: Rates::new(input).map_err(input.in_setup("damage"))?,
            constants: constants(input).map_err(input.in_setup("resources"))?,
            rules: Vec::new(),
            weaknesses: FxHashMap::default(),
        };
        game.add_templates()?;
        game.add_weaknesses()?;
        game.judge_rules()?;
        Ok(game)
    }

    pub fn resolve(&self, requirement: &Requirement) -> Result<Needs, String> {
        let group = |joint, Operands { comment, items }: &Operands| {
            let parts = items.iter().map(|item| self.resolve(item)).collect::<Result<Vec<_>, _>>()?;
            let comment = comment.as_deref().filter(|text| !text.trim().is_empty());
            Ok(Needs::group(joint, parts, comment.map(Into::into)))
        };
        match requirement {
            Requirement::And(operands) => group(Joint::And, operands),
            Requirement::Or(operands) => group(Joint::Or, operands),
            Requirement::Template(name) => {
                let templates = &self.input.header.resource_database.requirement_template;
                Ok(Needs::Leaf(Leaf::Rule(find(templates, "template", name)?)))
            }
            Requirement::Node(path) => {
                let path = path.to_string();
                let site = self.sites.find(&path)?.filter(|&site| self.sites.all[site].path == path);
                Ok(site.map_or(Needs::constant(false), |site| self.marked(site)))
            }
            Requirement::Resource(amount) => self.resolve_amount(amount),
        }
    }

    pub fn harm(&self, needs: &Needs) -> Harm {
        let harms = needs.leaves().map(|leaf| match leaf {
            Leaf::Damage(hits) if self.rates.are_whole(hits) => Harm::Whole,
            Leaf::Damage(_) => Harm::Fractional,
            Leaf::Rule(rule) => self.rules[*rule].harm,
            Leaf::Has { .. } | Leaf::Done(_) => Harm::None,
        });
        harms.max().unwrap_or_default()
    }

    /// Whether, once it is met, it stays met.
    pub fn is_lasting(&self, needs: &Needs) -> bool {
        needs.leaves().all(|leaf| match *leaf {
            Leaf::Has { what: Counted::Constant(_), .. } | Leaf::Done(_) => true,
            Leaf::Has { what: Counted::Item(item), negate, .. } => {
                !negate && self.holdings[item].only_rises()
            }
            Leaf::Has { what: Counted::Event(_), negate, .. } => !negate,
            Leaf::Rule(rule) => self.rules[rule].is_lasting,
            Leaf::Damage(_) => false,
        })
    }

    fn marked(&self, site: SiteId) -> Needs {
        match self.sites.all[site].node.node_type {
            NodeType::Pickup | NodeType::Hint => Needs::Leaf(Leaf::Done(site)),
            _ => Needs::any(self.docks.breakers(site).iter().map(|&dock| Needs::Leaf(Leaf::Done(dock)))),
        }
    }

    fn resolve_amount(&self, &Amount { kind, ref name, amount, negate }: &Amount) -> Result<Needs, String> {
        let all = &self.input.header.resource_database;
        let what = match kind {
            ResourceKind::Damage if negate => return Err(format!("the damage {name:?} is negated")),
            ResourceKind::Damage => {
                let hit = (find(&all.damage, "damage type", name)?, self.rates.strict(amount));
                return Ok(if hit.1 == 0 {
                    Needs::constant(true)
                } else {
                    Needs::Leaf(Leaf::Damage(vec![hit]))
                });
            }
            ResourceKind::Items => Counted::Item(self.input.item(name)?),
            ResourceKind::Events => Counted::Event(find(&all.events, "event", name)?),
            ResourceKind::Tricks => Counted::Constant(find(&all.tricks, "trick", name)?),
            ResourceKind::Misc => {
                Counted::Constant(all.tricks.len() + find(&all.misc, "misc resource", name)?)
            }
            ResourceKind::Versions => {
                Counted::Constant(all.tricks.len() + all.misc.len() + find(&all.versions, "version", name)?)
            }
        };
        Ok(match (what, amount) {
            (_, 0) => Needs::constant(!negate),
            (Counted::Event(_), 2..) => Needs::constant(negate),
            _ => Needs::Leaf(Leaf::Has { what, amount, negate }),
        })
    }

    fn add_rule(&mut self, key: String, display_name: String, needs: Needs) -> Needs {
        self.rules.push(Rule { key, display_name, needs, harm: Harm::None, is_lasting: false });
        Needs::Leaf(Leaf::Rule(self.rules.len() - 1))
    }

    fn add_templates(&mut self) -> Result<()> {
        let input = self.input;
        let (templates, changed) =
            (&input.header.resource_database.requirement_template, &input.setup.templates);
        let check = |key: &String| find(templates, "template", key).map(drop);
        changed.keys().try_for_each(check).map_err(input.in_setup("templates"))?;
        for (key, template) in templates {
            let place = format!("template {key:?}");
            let needs = match changed.get(key) {
                Some(requirement) => self.resolve(requirement).map_err(input.in_setup(place))?,
                None => self.resolve(&template.requirement).map_err(input.in_header(place))?,
            };
            self.add_rule(key.clone(), template.display_name.clone(), needs);
        }
        Ok(())
    }

    fn add_weaknesses(&mut self) -> Result<()> {
        let input = self.input;
        for (kind, dock_type) in input.header.dock_type_database.types.values().enumerate() {
            for (index, (name, weakness)) in dock_type.items.iter().enumerate() {
                let mut named = |verb: &str, requirement: Option<&Requirement>| {
                    let needs = requirement.map_or(Ok(Needs::constant(true)), |needs| self.resolve(needs));
                    let needs = needs.map_err(input.in_header(format!("dock weakness {name:?}")))?;
                    let title = format!("{verb} {name}");
                    let is_plain = matches!(needs, Needs::Leaf(_)) || needs.truth().is_some();
                    Ok(if is_plain { needs } else { self.add_rule(title.clone(), title, needs) })
                };
                let opening = named("Open", Some(&weakness.requirement))?;
                let breaking = named("Unlock", weakness.lock.as_ref().map(|lock| &lock.requirement))?;
                self.weaknesses.insert((kind, index), [opening, breaking]);
            }
        }
        Ok(())
    }

    /// Works out what is known of each rule, after the rules that it uses.
    fn judge_rules(&mut self) -> Result<()> {
        let uses = self.rules.iter().enumerate().flat_map(|(user, rule)| {
            rule.needs
                .leaves()
                .filter_map(move |leaf| if let Leaf::Rule(used) = *leaf { Some((user, used)) } else { None })
        });
        let order = cycle::order(self.rules.len(), uses).map_err(|members| {
            let hint = cycle::hint(members.iter().map(|&rule| self.rules[rule].key.as_str()));
            self.input.in_header(format!("template {:?}", self.rules[members[0]].key))(format!(
                "it uses itself; {hint}"
            ))
        })?;
        for rule in order.into_iter().rev() {
            let needs = &self.rules[rule].needs;
            (self.rules[rule].harm, self.rules[rule].is_lasting) = (self.harm(needs), self.is_lasting(needs));
        }
        Ok(())
    }
}

fn constants(input: &Input) -> Result<Vec<Constant<'_>>, String> {
    let (all, held) = (&input.header.resource_database, &input.setup.resources);
    let check =
        |values: &Table<u32>, table, noun| values.keys().try_for_each(|key| find(table, noun, key).map(drop));
    check(&held.events, &all.events, "event")?;
    let mut constants = Vec::new();
    for (kind, noun, table, values) in [
        (ResourceKind::Tricks, "trick", &all.tricks, &held.tricks),
        (ResourceKind::Misc, "misc resource", &all.misc, &held.misc),
        (ResourceKind::Versions, "version", &all.versions, &held.versions),
    ] {
        check(values, table, noun)?;
        constants.extend(table.iter().map(|(key, resource)| Constant {
            kind,
            key,
            resource,
            value: values.get(key).copied().unwrap_or(0),
        }));
    }
    Ok(constants)
}
