//! Pickups as items, and the game's items as rules over them.

use super::super::inventory::{Gated, Holding, Share, Sum};
use super::fill::pickup_tag;
use super::{Source, Text};
use crate::import::Result;
use crate::kit::{Writer, head, inline, joined};

impl Source<'_> {
    pub(super) fn write_pickups(&self, out: &mut Writer) -> Result<()> {
        out.section("Pickups. Locations that are left over stay empty.");
        out.gap();
        for (index, (name, pickup)) in self.game.input.setup.pickups.iter().enumerate() {
            let mut line = format!("item {}", head(&self.symbols.pickups[index], name));
            if pickup.copies != 1 {
                line += &format!(" * {}", pickup.copies);
            }
            line += &format!(" {}", pickup_tag(pickup.category));
            line.extend(pickup.progression.then_some(" #progression"));
            line.extend(pickup.expansion.then_some(" #expansion"));
            let refill = self.refill(index).map_err(self.game.input.in_setup(format!("pickup {name:?}")))?;
            line.extend(refill.map(|effect| format!(" {{ {effect} }}")));
            out.line(line);
        }
        Ok(())
    }

    pub(super) fn write_items(&self, out: &mut Writer) -> Result<()> {
        let input = self.game.input;
        out.section("The game's items, from what the player starts with and the pickups found since.");
        out.gap();
        let items =
            input.header.resource_database.items.iter().zip(&self.game.holdings).zip(&self.symbols.items);
        for (((key, item), holding), symbol) in items.filter(|(_, symbol)| !symbol.name.is_empty()) {
            if let Some(problem) = &holding.problem {
                let problem =
                    format!("the count of {key:?} depends on the order of collection, as {problem}");
                return Err(input.in_setup("pickups")(problem));
            }
            let start = format!("rule {} =", head(&symbol.name, &item.long_name));
            if symbol.is_number {
                out.wrapped(&start, " ", joined("+", self.terms(holding)));
            } else if holding.same_as().is_none() {
                let gated = holding
                    .gated
                    .iter()
                    .map(|gated| Text::all([self.unlocked(gated), self.any_of(&gated.sum)]));
                out.formula(&start, &Text::any([self.any_of(&holding.sum)].into_iter().chain(gated)));
            }
        }
        Ok(())
    }

    /// Whether a sum that only rises is above 0.
    fn any_of(&self, sum: &Sum) -> Text {
        let shares = sum.shares.iter().map(|Share { pickup, amounts }| {
            let name = &self.symbols.pickups[*pickup];
            Text::Leaf(match amounts.iter().take_while(|&&amount| amount == 0).count() {
                0 => name.clone(),
                before => format!("{name} >= {}", before + 1),
            })
        });
        Text::any([Text::constant(sum.start > 0)].into_iter().chain(shares))
    }

    fn unlocked(&self, gated: &Gated) -> Text {
        Text::any(gated.unlockers.iter().map(|&pickup| Text::Leaf(self.symbols.pickups[pickup].clone())))
    }

    fn terms(&self, holding: &Holding) -> Vec<String> {
        let mut terms = self.terms_of(&holding.sum);
        for gated in &holding.gated {
            let (sum, unlocked) =
                (self.terms_of(&gated.sum).join(" + "), inline(&self.unlocked(gated), false));
            match gated.once_unlocked {
                _ if sum.is_empty() => {}
                true => terms.push(format!("(if {unlocked} then {sum} else 0)")),
                false => terms.push(format!("(if {unlocked} then 0 else {sum})")),
            }
        }
        if terms.is_empty() { vec!["0".to_owned()] } else { terms }
    }

    fn terms_of(&self, sum: &Sum) -> Vec<String> {
        let mut terms = Vec::from_iter((sum.start != 0).then(|| sum.start.to_string()));
        for Share { pickup, amounts } in &sum.shares {
            let name = &self.symbols.pickups[*pickup];
            for (before, amount) in amounts.iter().enumerate().filter(|&(_, &amount)| amount != 0) {
                let times = if *amount == 1 { String::new() } else { format!("{amount} * ") };
                terms.push(match before {
                    _ if before + 1 < amounts.len() => format!("(if {name} > {before} then {amount} else 0)"),
                    0 => format!("{times}{name}"),
                    _ => format!("{times}max(0, {name} - {before})"),
                });
            }
        }
        terms
    }
}
