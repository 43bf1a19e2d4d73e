//! What a target needs, as a short formula.

use std::sync::Arc;

use super::factor::factor;
use super::naming::Namer;
use super::regions_around;
use crate::play::{Progress, Quest, Target};
use crate::solve::{Inventory, Needs};
use crate::syntax::Span;
use crate::world::{ItemId, Placement, SpotId, World};
use crate::{AskError, Game, Options};

/// How many sets [`Requirement::enough`] stands for, so that it stays short.
const SAMPLE_WAYS: usize = 16;

/// A condition on the copies that are added to what the player has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    /// At least this many copies of the item.
    Item(ItemId, u32),
    /// At least this many copies of these items in all.
    Count(Vec<ItemId>, u32),
    /// With the added copies, the rule of this name and declaration holds.
    Rule(Arc<str>, Span),
    /// Each of these. With none, nothing is needed.
    All(Vec<Formula>),
    /// One of these. With none, nothing is enough.
    Any(Vec<Formula>),
}

/// What a [`Requirement`] is for.
#[derive(Clone, Copy, Debug)]
pub enum Wanted<'a> {
    /// Getting one thing.
    Target(Target),
    /// Collecting, in one play, every location inside the region or node with this path that is not skipped.
    Region(&'a str),
}

/// Which pool copies get something, whatever is undecided.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    /// Its minimal solutions are the minimal sets of [`Game::needs`]. `None` if those are more than the limit, or
    /// more than half of the budget finds.
    pub formula: Option<Formula>,
    /// Where there is no `formula`: one for some of the smallest sets that were found. Other sets may do too.
    pub enough: Option<Formula>,
    /// The copies that every minimal set has.
    pub always: Inventory,
}

impl Game {
    /// What [`needs`](Self::needs) lists, factored and in the author's rules. It looks for at most `limit` sets.
    pub fn formula(
        &self,
        wanted: Wanted,
        progress: &Progress,
        given: &Placement,
        limit: usize,
        options: &Options,
    ) -> Result<Requirement, AskError> {
        let world = self.world();
        let quest = match wanted {
            Wanted::Target(target) => Quest::of(world, target),
            Wanted::Region(region) => {
                let is_inside = |id: &SpotId| {
                    let spot = &world.spots[*id];
                    !spot.is_event
                        && !progress.skip.contains(id)
                        && regions_around(&spot.head.path).any(|around| around == region)
                };
                Quest {
                    wanted: SpotId::all(world.spots.len()).filter(is_inside).collect(),
                    ..Quest::default()
                }
            }
        };
        let mut needs = Needs::new(self.layouts(given, None, &options.budget)?, quest, progress);
        let (mut found, outcome) = needs.some_sets(limit.max(1), &options.budget.share(2));
        if found.sets.is_empty() {
            outcome?;
        }
        let mut always = found.sets.first().cloned().unwrap_or_default();
        for (item, least) in &mut always {
            let count_in =
                |set: &Inventory| set.binary_search_by_key(item, |entry| entry.0).map_or(0, |at| set[at].1);
            *least = found.sets.iter().map(count_in).min().unwrap_or(0);
            // Most often the sets that were found have the fewest already, so that is tried first.
            let (mut floor, mut tried) = (0, least.saturating_sub(1));
            while !found.complete && floor < *least {
                if needs.can_do_with(*item, tried)? {
                    *least = tried
                } else {
                    floor = tried + 1
                }
                tried = floor.midpoint(*least);
            }
        }
        always.retain(|&(_, least)| least > 0);
        if !found.complete {
            found.sets.truncate(SAMPLE_WAYS);
        }
        let namer = Namer::new(world, progress, &needs.stock, &found.sets, &options.budget)?;
        let factored = Some(factor(namer.rewrite(&found.sets)?, &namer)?);
        let (formula, enough) = if found.complete { (factored, None) } else { (None, factored) };
        Ok(Requirement { formula, enough, always })
    }
}

impl Formula {
    /// The formula as an expression of the language.
    pub fn text(&self, world: &World) -> String {
        let path = |item: &ItemId| &*world.items[*item].head.path;
        let joined = |parts: &[Self], word: &str| {
            let texts = parts.iter().map(|part| match part {
                Self::All(_) | Self::Any(_) => format!("({})", part.text(world)),
                _ => part.text(world),
            });
            texts.collect::<Vec<_>>().join(word)
        };
        match self {
            Self::Item(item, 1) => path(item).to_owned(),
            Self::Item(item, count) => format!("{} >= {count}", path(item)),
            Self::Count(items, count) => {
                format!("count([{}]) >= {count}", items.iter().map(path).collect::<Vec<_>>().join(", "))
            }
            Self::Rule(name, _) => name.to_string(),
            Self::All(parts) if parts.is_empty() => "true".into(),
            Self::Any(parts) if parts.is_empty() => "false".into(),
            Self::All(parts) => joined(parts, " and "),
            Self::Any(parts) => joined(parts, " or "),
        }
    }

    /// The declarations of the rules that it names, each once.
    pub fn rules(&self) -> Vec<Span> {
        let (mut rules, mut work) = (Vec::new(), vec![self]);
        while let Some(formula) = work.pop() {
            match formula {
                Self::Rule(_, span) if !rules.contains(span) => rules.push(*span),
                Self::All(parts) | Self::Any(parts) => work.extend(parts.iter().rev()),
                _ => {}
            }
        }
        rules
    }
}
