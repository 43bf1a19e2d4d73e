//! Energy, its refills, and the rules for damage.

use super::super::input::Input;
use super::super::needs::Counted;
use super::super::rates::{Hits, Ladder};
use super::super::totals::Charge;
use super::Source;
use crate::import::Result;
use crate::kit::{Writer, head, joined};

const PARTS_PER_TANK: i128 = 4;

/// The items that raise the capacity.
#[derive(Clone, Copy)]
pub(super) struct Supply {
    pub tank: Option<usize>,
    pub part: Option<usize>,
}

impl Supply {
    pub fn new(input: &Input) -> Result<Self> {
        let item = |name: &Option<String>| {
            name.as_deref().map(|name| input.item(name)).transpose().map_err(input.in_setup("energy"))
        };
        Ok(Self { tank: item(&input.setup.energy.tank)?, part: item(&input.setup.energy.part)? })
    }
}

impl Source<'_> {
    pub(super) fn write_energy(&self, out: &mut Writer) {
        let Some(supply) = self.supply else { return };
        let (energy, rates) = (&self.game.input.setup.energy, &self.game.rates);
        let (per_tank, point) = (energy.per_tank, rates.ticks_per_point);
        let name = |item: usize| &self.symbols.items[item].name;
        let tanks = supply.tank.map(|tank| format!(" + {per_tank} * {}", name(tank)));
        let parts = supply.part.map(|part| match energy.parts_immediate {
            true => format!(" + {per_tank} * {} / {PARTS_PER_TANK}", name(part)),
            false => format!(" + {per_tank} * ({} / {PARTS_PER_TANK})", name(part)),
        });
        out.section("A player with no energy left is still alive.");
        let capacity: String = [energy.base.to_string()].into_iter().chain(tanks).chain(parts).collect();
        out.line(format_args!("resource Energy: 0 to {capacity}"));

        let strictness = self.game.input.setup.damage.strictness;
        out.section(&format!("Amounts of damage are the database's, times the strictness of {strictness}."));
        if point == 1 {
            out.line("rule lose(damage: int) = spend(Energy, damage)");
            out.line("rule survive(damage: int) = Energy >= damage + min(damage, 1)");
        } else {
            out.comment(&format!(
                "The rules for its types give ticks, {point} to a point of energy. A move needs its total rounded \
                 up, and takes it rounded down. `lose` is for ticks that always make whole points."
            ));
            out.line(format_args!("rule lose(ticks: int) = spend(Energy, ticks / {point})"));
            let needed = format!("(ticks + {}) / {point}", point - 1);
            out.line(format_args!("rule lose_rounded(ticks: int) = Energy >= {needed} and lose(ticks)"));
            out.line(format_args!("rule survive(ticks: int) = Energy >= ticks / {point} + min(ticks, 1)"));
        }
        let has_armor = !rates.base.rows.is_empty() || rates.base.otherwise != 1;
        if has_armor {
            out.wrapped("rule armor =", " ", self.ladder(&rates.base));
        }
        let types =
            self.game.input.header.resource_database.damage.values().zip(&rates.reductions).enumerate();
        for (kind, (resource, reduction)) in types.filter(|(kind, _)| self.steps.damage_types.contains(kind))
        {
            let head = head(&self.symbols.damage_types[kind], &resource.long_name);
            let start =
                format!("rule {head}(amount: int) = amount{}", if has_armor { " * armor" } else { "" });
            match reduction.rows.is_empty() && reduction.otherwise == 1 {
                true => out.line(start),
                false => out.wrapped(&format!("{start} *"), " ", self.ladder(reduction)),
            }
        }
    }

    pub(super) fn damage(&self, hits: &Hits, charge: Charge) -> String {
        let rule = match charge {
            Charge::Survived => "survive",
            Charge::Spent if self.game.rates.are_whole(hits) => "lose",
            Charge::Spent => "lose_rounded",
        };
        let each =
            hits.iter().map(|&(kind, amount)| format!("{}({amount})", self.symbols.damage_types[kind]));
        format!("{rule}({})", each.collect::<Vec<_>>().join(" + "))
    }

    /// The effect on energy of collecting the pickup.
    pub(super) fn refill(&self, pickup: usize) -> Result<Option<String>, String> {
        let Some(supply) = self.supply else { return Ok(None) };
        let gain = |item: Option<usize>| {
            let Some(holding) = item.map(|item| &self.game.holdings[item]) else { return Ok(0) };
            let is_gated = holding.gated.iter().any(|gated| gated.sum.share_of(pickup).is_some());
            match holding.sum.share_of(pickup).map_or(&[0][..], |share| &share.amounts) {
                &[amount] if amount >= 0 && !is_gated => Ok(amount),
                _ => Err("it must give the same energy each time, and take none away".to_owned()),
            }
        };
        let (energy, tanks, gained) = (&self.game.input.setup.energy, gain(supply.tank)?, gain(supply.part)?);
        let (per_tank, gained) = (i128::from(energy.per_tank), i128::from(gained));
        let parts = supply.part.map_or("", |part| &self.symbols.items[part].name);
        let amount = match energy.parts_immediate {
            _ if tanks > 0 => String::new(),
            _ if gained == 0 => return Ok(None),
            true if per_tank * gained % PARTS_PER_TANK == 0 => {
                format!(" by {}", per_tank * gained / PARTS_PER_TANK)
            }
            true => format!(
                " by max(0, {per_tank} * {parts} / {PARTS_PER_TANK} - {per_tank} * ({parts} - {gained}) / {PARTS_PER_TANK})"
            ),
            false if gained >= PARTS_PER_TANK => String::new(),
            false => format!(" by if {parts} % {PARTS_PER_TANK} < {gained} then capacity(Energy) else 0"),
        };
        Ok(Some(format!("refill Energy{amount}")))
    }

    /// The phrases of an `if` expression.
    fn ladder(&self, ladder: &Ladder) -> impl Iterator<Item = String> {
        let rows = ladder.rows.iter().map(|(items, value)| {
            let held = items.iter().map(|&(item, amount)| self.has(Counted::Item(item), amount, false));
            format!("if {} then {value}", held.collect::<Vec<_>>().join(" and "))
        });
        joined("else", rows.chain([ladder.otherwise.to_string()]))
    }
}
