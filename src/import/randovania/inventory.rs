//! The count of each of the game's items, as a sum over the pickups that the player holds.
//!
//! That works when the order of collection makes no difference. Where it would, the item has a problem, which
//! is an error only if the logic reads the item.

use rustc_hash::FxHashMap;

use super::input::Input;
use super::setup::Pickup;
use crate::import::Result;

/// More stages than this are refused.
const STAGES: usize = 256;

/// What the copies of one pickup give of one item.
#[derive(Clone, Debug)]
pub(super) struct Share {
    pub pickup: usize,
    /// For the first copy, the second and so on. The last amount goes for all further copies.
    pub amounts: Vec<i64>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sum {
    pub start: i64,
    pub shares: Vec<Share>,
}

/// A part of a count that a pickup lock switches.
#[derive(Clone, Debug)]
pub(super) struct Gated {
    pub sum: Sum,
    pub unlockers: Vec<usize>,
    /// Whether it counts once one of `unlockers` is held, or only until then.
    pub once_unlocked: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Holding {
    pub sum: Sum,
    pub gated: Vec<Gated>,
    pub problem: Option<String>,
}

/// A pickup lock's key, item and temporary item.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Lock {
    key: usize,
    item: usize,
    temporary: usize,
}

impl Sum {
    fn only_rises(&self) -> bool {
        self.start >= 0 && self.shares.iter().flat_map(|share| &share.amounts).all(|&amount| amount >= 0)
    }

    pub fn share_of(&self, pickup: usize) -> Option<&Share> {
        self.shares.iter().find(|share| share.pickup == pickup)
    }
}

impl Holding {
    /// Whether no part of it is ever negative or taken back.
    pub fn only_rises(&self) -> bool {
        self.sum.only_rises() && self.gated.iter().all(|gated| gated.once_unlocked && gated.sum.only_rises())
    }

    /// The pickup whose count is this count.
    pub fn same_as(&self) -> Option<usize> {
        match &self.sum.shares[..] {
            [only] if only.amounts == [1] && self.sum.start == 0 && self.gated.is_empty() => {
                Some(only.pickup)
            }
            _ => None,
        }
    }
}

/// By item.
pub(super) fn holdings(input: &Input) -> Result<Vec<Holding>> {
    let mut holdings = vec![Holding::default(); input.header.resource_database.items.len()];
    for (name, &amount) in &input.setup.resources.items {
        holdings[input.item(name).map_err(input.in_setup("resources"))?].sum.start = amount.into();
    }
    let (mut chains, mut locks) = (Vec::new(), Vec::<(Lock, [Vec<usize>; 2])>::new());
    for (index, (name, pickup)) in input.setup.pickups.iter().enumerate() {
        let located = input.in_setup(format!("pickup {name:?}"));
        chains.push(add_shares(input, &mut holdings, index, pickup).map_err(&located)?);
        let Some(names) = &pickup.lock else { continue };
        let item = |name| input.item(name).map_err(&located);
        let lock =
            Lock { key: item(&names.key)?, item: item(&names.item)?, temporary: item(&names.temporary)? };
        let known = locks.iter().position(|(known, _)| *known == lock).unwrap_or_else(|| {
            locks.push((lock, Default::default()));
            locks.len() - 1
        });
        locks[known].1[usize::from(names.unlocks)].push(index);
    }
    for (lock, [locked, unlockers]) in locks.iter().filter(|(lock, _)| lock.item != lock.temporary) {
        apply_lock(input, &mut holdings, *lock, locked, unlockers);
    }
    for (index, chain) in chains.iter().enumerate() {
        let is_shared = |&item: &usize| {
            let Holding { sum, gated, .. } = &holdings[item];
            sum.start <= 0 && (!gated.is_empty() || sum.shares.iter().any(|share| share.pickup != index))
        };
        if chain.split_last().is_some_and(|(_, earlier)| earlier.iter().any(is_shared)) {
            let name = input.setup.pickups.get_index(index).map_or("", |(name, _)| name);
            let problem = format!("another pickup gives one of the stages of {name:?}");
            chain.iter().for_each(|&item| holdings[item].problem = Some(problem.clone()));
        }
    }
    Ok(holdings)
}

/// Plays through the pickup's copies until each gives the same. Returns the items of its stages.
fn add_shares(
    input: &Input,
    holdings: &mut [Holding],
    index: usize,
    pickup: &Pickup,
) -> Result<Vec<usize>, String> {
    let resolve = |list: &[(String, i32)]| -> Result<Vec<_>, String> {
        list.iter().map(|(name, amount)| Ok((input.item(name)?, i64::from(*amount)))).collect()
    };
    let (stages, extra) = (resolve(&pickup.stages)?, resolve(&pickup.extra)?);
    if stages.len() > STAGES {
        return Err(format!("it has more than {STAGES} stages"));
    }
    let mut gains = FxHashMap::<usize, Vec<i64>>::default();
    for copy in 0..=stages.len() {
        let held =
            |item: usize| holdings[item].sum.start + gains.get(&item).into_iter().flatten().sum::<i64>();
        let stage = stages.iter().find(|(item, _)| held(*item) <= 0).or(stages.last());
        for &(item, amount) in extra.iter().chain(stage) {
            gains.entry(item).or_insert_with(|| vec![0; stages.len() + 1])[copy] += amount;
        }
    }
    for (item, mut amounts) in gains {
        while matches!(amounts[..], [.., before, last] if before == last) {
            amounts.pop();
        }
        if amounts != [0] {
            holdings[item].sum.shares.push(Share { pickup: index, amounts });
        }
    }
    Ok(stages.iter().map(|&(item, _)| item).collect())
}

/// Moves what waits for the key into gated sums.
fn apply_lock(input: &Input, holdings: &mut [Holding], lock: Lock, locked: &[usize], unlockers: &[usize]) {
    let mut waiting =
        Sum { start: std::mem::take(&mut holdings[lock.temporary].sum.start), shares: Vec::new() };
    if holdings[lock.key].sum.start <= 0 {
        let shares = &mut holdings[lock.item].sum.shares;
        waiting.shares.extend(shares.extract_if(.., |share| locked.contains(&share.pickup)));
    }
    if waiting.start == 0 && waiting.shares.is_empty() && holdings[lock.temporary].sum.shares.is_empty() {
        return;
    }
    let key = &holdings[lock.key];
    let comes_with_unlocking = key.gated.is_empty()
        && key.sum.shares.len() == unlockers.len()
        && key.sum.shares.iter().all(|share| unlockers.contains(&share.pickup) && share.amounts[0] > 0);
    let temporary = &holdings[lock.temporary];
    let is_exact = (waiting.shares.is_empty() || comes_with_unlocking)
        && temporary.sum.shares.is_empty()
        && temporary.gated.is_empty();
    for (item, once_unlocked) in [(lock.item, true), (lock.temporary, false)] {
        holdings[item].gated.push(Gated {
            sum: waiting.clone(),
            unlockers: unlockers.to_vec(),
            once_unlocked,
        });
        if !is_exact {
            let key = &input.header.resource_database.items[lock.key].long_name;
            holdings[item].problem = Some(format!("its lock does not open exactly when {key:?} is gained"));
        }
    }
}
