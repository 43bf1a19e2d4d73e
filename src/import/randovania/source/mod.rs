//! Writes the logic out.

mod energy;
mod fill;
mod items;
mod map;
mod symbols;

use super::needs::{Counted, Game, Leaf, Needs};
use super::schema::ResourceKind;
use super::sites::SiteId;
use super::steps::Steps;
use super::totals::Charge;
use crate::import::Result;
use crate::kit::{Formula, Writer, head};
use energy::Supply;
use symbols::Symbols;

/// Randovania's highest level of a trick.
const TRICK_LEVELS: u32 = 5;

type Text = Formula<String>;

struct Source<'a> {
    game: &'a Game<'a>,
    steps: &'a Steps,
    symbols: Symbols,
    /// None if nothing does damage.
    supply: Option<Supply>,
}

pub(super) fn write(game: &Game, steps: &Steps) -> Result<String> {
    let supply = (!steps.damage_types.is_empty()).then_some(Supply::new(game.input)?);
    let source = Source { game, steps, symbols: Symbols::new(game, steps, supply), supply };
    let mut out = Writer::default();
    out.comment(&format!(
        "{}, translated from Randovania's logic database and a setup.",
        game.input.header.game
    ));
    out.comment("The database serves every setup, so this one leaves much of it idle.");
    out.comment("allow-file(unused, idle-alternative)");
    source.write_settings(&mut out);
    source.write_pickups(&mut out)?;
    source.write_items(&mut out)?;
    source.write_energy(&mut out);
    source.write_events(&mut out);
    source.write_rules(&mut out);
    out.gap();
    out.line(format_args!("start at {}", source.symbols.path(game, steps.start, None)));
    out.formula("goal", &source.text(&steps.victory, Charge::Survived, None));
    source.write_fill(&mut out)?;
    source.write_map(&mut out);
    Ok(out.finish())
}

impl Source<'_> {
    /// The requirement as it is written in that site, or else at the top.
    fn text(&self, needs: &Needs, charge: Charge, within: Option<SiteId>) -> Text {
        needs.map(&|leaf| {
            Text::Leaf(match leaf {
                &Leaf::Has { what, amount, negate } => self.has(what, amount, negate),
                Leaf::Done(site) => self.done(*site, within),
                Leaf::Rule(rule) => self.symbols.rules[*rule].clone(),
                Leaf::Damage(hits) => self.damage(hits, charge),
            })
        })
    }

    fn has(&self, what: Counted, amount: u32, negate: bool) -> String {
        let (name, is_number) = match what {
            Counted::Item(item) => {
                (&self.symbols.items[item].name, amount > 1 || self.symbols.items[item].is_number)
            }
            Counted::Event(event) => (&self.symbols.events[event], false),
            Counted::Constant(constant) => (&self.symbols.constants[constant], self.highest(constant) > 1),
        };
        match (is_number, negate) {
            (true, false) => format!("{name} >= {amount}"),
            (true, true) => format!("{name} < {amount}"),
            (false, false) => name.clone(),
            (false, true) => format!("not {name}"),
        }
    }

    fn highest(&self, index: usize) -> u32 {
        let constant = &self.game.constants[index];
        let usual = if constant.kind == ResourceKind::Tricks { TRICK_LEVELS } else { 1 };
        usual.max(constant.value).max(self.steps.asked.get(&Counted::Constant(index)).copied().unwrap_or(0))
    }

    fn write_settings(&self, out: &mut Writer) {
        let mut last_kind = None;
        for (index, constant) in self.game.constants.iter().enumerate() {
            let (keyword, title) = match constant.kind {
                ResourceKind::Tricks => ("trick", "Tricks: 0 is disabled, 1 beginner and 5 ludicrous."),
                ResourceKind::Versions => ("setting", "Versions of the game."),
                _ => ("setting", "Options. Changing one here changes only the requirements that read it."),
            };
            if last_kind.replace(constant.kind) != Some(constant.kind) {
                out.section(title);
                out.gap();
            }
            out.comment(constant.resource.description.as_deref().unwrap_or_default());
            let head = head(&self.symbols.constants[index], &constant.resource.long_name);
            match self.highest(index) {
                1 => out.line(format_args!("{keyword} {head}: bool = {}", constant.value == 1)),
                highest => out.line(format_args!("{keyword} {head}: 0 to {highest} = {}", constant.value)),
            }
        }
    }

    fn write_rules(&self, out: &mut Writer) {
        if !self.game.rules.is_empty() {
            out.section("Templates, and what docks ask for.");
            out.gap();
        }
        for ((rule, needs), name) in self.game.rules.iter().zip(&self.steps.rules).zip(&self.symbols.rules) {
            out.formula(
                &format!("rule {} =", head(name, &rule.display_name)),
                &self.text(needs, Charge::Spent, None),
            );
        }
    }
}
