//! Damage multipliers as whole numbers. A *tick* is the part of a point of energy in which all damage is whole.

use super::input::{Input, find};
use crate::import::Result;

/// The largest denominator of a multiplier, and the largest multiplier.
const FINEST: i64 = 100_000;
const HIGHEST: f64 = 1000.0;

/// Amounts of damage, by type. No type is listed twice.
pub(super) type Hits = Vec<(usize, i64)>;

/// A multiplier that depends on items: that of the first row whose items are held, or else `otherwise`.
#[derive(Default)]
pub(super) struct Ladder {
    /// Each with its items and their quantities, from the lowest multiplier.
    pub rows: Vec<(Vec<(usize, u32)>, i64)>,
    pub otherwise: i64,
}

pub(super) struct Rates {
    pub ticks_per_point: i64,
    /// Times a type's reduction, the ticks for one unit of its damage.
    pub base: Ladder,
    /// By type.
    pub reductions: Vec<Ladder>,
    strictness: f64,
}

type Rows = Vec<(Vec<(usize, u32)>, f64)>;

impl Rates {
    pub fn new(input: &Input) -> Result<Self, String> {
        let (damage, types) = (&input.setup.damage, &input.header.resource_database.damage);
        let mut base = Rows::new();
        for row in &damage.base {
            let items = row.items.iter().map(|name| Ok((input.item(name)?, 1)));
            base.push((items.collect::<Result<_, String>>()?, row.multiplier));
        }
        let mut reductions = vec![Rows::new(); types.len()];
        for (name, rows) in &damage.reductions {
            let kind = find(types, "damage type", name)?;
            for row in rows {
                let item = row.item.as_deref().map(|name| input.item(name)).transpose()?;
                let held = item.filter(|_| row.quantity > 0).map(|item| (item, row.quantity));
                reductions[kind].push((Vec::from_iter(held), row.multiplier));
            }
        }
        let multipliers = |rows: &[Rows]| rows.iter().flatten().map(|row| row.1).collect::<Vec<_>>();
        let of_base = denominator(&multipliers(std::slice::from_ref(&base)))?;
        let of_reductions = denominator(&multipliers(&reductions))?;
        Ok(Self {
            ticks_per_point: of_base * of_reductions,
            base: Ladder::new(base, of_base),
            reductions: reductions.into_iter().map(|rows| Ladder::new(rows, of_reductions)).collect(),
            strictness: in_range(damage.strictness)?,
        })
    }

    /// An amount of the database, under the setup's strictness.
    pub fn strict(&self, amount: u32) -> i64 {
        (f64::from(amount) * self.strictness) as i64
    }

    /// Whether they come to whole points of energy, whatever the player holds.
    pub fn are_whole(&self, hits: &Hits) -> bool {
        hits.iter().all(|&(kind, amount)| {
            let ticks = |base: i64, reduction: i64| i128::from(amount) * i128::from(base * reduction);
            self.base.values().all(|base| {
                let mut reductions = self.reductions[kind].values();
                reductions.all(|reduction| ticks(base, reduction) % i128::from(self.ticks_per_point) == 0)
            })
        })
    }
}

impl Ladder {
    fn new(mut rows: Rows, denominator: i64) -> Self {
        rows.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut ladder = Self { rows: Vec::new(), otherwise: denominator };
        for (items, multiplier) in rows {
            let scaled = (multiplier * denominator as f64).round() as i64;
            if items.is_empty() {
                ladder.otherwise = scaled;
                break;
            }
            ladder.rows.push((items, scaled));
        }
        while ladder.rows.pop_if(|row| row.1 == ladder.otherwise).is_some() {}
        ladder
    }

    fn values(&self) -> impl Iterator<Item = i64> {
        self.rows.iter().map(|row| row.1).chain([self.otherwise])
    }

    pub fn items(&self) -> impl Iterator<Item = (usize, u32)> {
        self.rows.iter().flat_map(|row| row.0.iter().copied())
    }
}

fn in_range(multiplier: f64) -> Result<f64, String> {
    let fits = (0.0..=HIGHEST).contains(&multiplier);
    fits.then_some(multiplier)
        .ok_or_else(|| format!("the multiplier {multiplier} is not from 0 to {HIGHEST}"))
}

/// The least that makes them all whole, allowing for floats such as 0.19999999999999998.
fn denominator(multipliers: &[f64]) -> Result<i64, String> {
    multipliers.iter().try_for_each(|&multiplier| in_range(multiplier).map(drop))?;
    let is_whole = |value: f64| (value - value.round()).abs() < 1e-7;
    (1..=FINEST)
        .find(|&candidate| multipliers.iter().all(|multiplier| is_whole(multiplier * candidate as f64)))
        .ok_or_else(|| format!("the multipliers have no common denominator up to {FINEST}"))
}
