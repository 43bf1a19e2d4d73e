//! Where a player's count of each item comes from, when the open locations are empty.

use super::joint::{Joint, Side};
use crate::world::ItemId;

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Supply {
    pub starting: i64,
    /// A position in the stock, how many of those the game has, and what each adds.
    pub held: Vec<(usize, u32, i64)>,
    /// A spot, and what it adds.
    pub found: Vec<(usize, i64)>,
}

impl Supply {
    /// What a player gains who starts with `counts` and collects the spots that pass the test.
    pub fn count(&self, counts: &[u32], is_collected: impl Fn(usize) -> bool) -> i64 {
        let held = self.held.iter().map(|&(stock, most, each)| i64::from(counts[stock].min(most)) * each);
        let found = self.found.iter().filter(|found| is_collected(found.0)).map(|found| found.1);
        self.starting + held.chain(found).sum::<i64>()
    }
}

/// By joint item.
pub(super) fn supplies(joint: &Joint, side: &Side) -> Vec<Supply> {
    let world = side.world();
    let mut supplies = vec![Supply::default(); side.items.own.len()];
    let gains = |item: ItemId| {
        world.items[item].counts_as.iter().map(|&(counted, each)| (side.items.joint[counted], each))
    };
    for item in ItemId::all(world.items.len()) {
        gains(item).for_each(|(counted, each)| {
            supplies[counted].starting += each * i64::from(world.items[item].starting)
        });
    }
    for (index, stock) in joint.stock.iter().enumerate() {
        for (counted, each) in side.item(stock.item).into_iter().flat_map(gains) {
            supplies[counted].held.push((index, side.pool(stock.item), each));
        }
    }
    for (spot, &atom) in world.spots.iter().zip(&side.spots.joint) {
        spot.fixed
            .into_iter()
            .flat_map(gains)
            .for_each(|(counted, each)| supplies[counted].found.push((atom, each)));
    }
    supplies.iter_mut().for_each(|supply| supply.found.sort_unstable());
    supplies
}
