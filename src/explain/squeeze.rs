//! Counting arguments: more copies than locations that can take them, or the reverse (Hall's theorem).

use fixedbitset::FixedBitSet;

use crate::world::{Content, SpotId};

/// Copies and locations that are tied to each other, and differ in number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Squeeze {
    /// The contents that are left to place, with their numbers of copies.
    pub contents: Vec<(Content, u32)>,
    /// The undecided locations.
    pub locations: Vec<SpotId>,
    /// The locations where restrictions would leave more choice, but where what is chosen could never be collected
    /// though it has to be.
    pub out_of_reach: Vec<SpotId>,
}

impl Squeeze {
    /// The number of copies.
    pub fn copies(&self) -> usize {
        self.contents.iter().map(|&(_, copies)| copies as usize).sum()
    }

    /// True if the copies can go only in these locations, and are too many. False if the locations can hold only
    /// these copies, which are too few.
    pub fn is_crowded(&self) -> bool {
        self.copies() > self.locations.len()
    }
}

/// Copies of one content that are left to place.
pub(super) struct Lot {
    pub content: Content,
    pub copies: u32,
    /// The slots that restrictions allow it, and those of them that are still in question.
    pub allowed: FixedBitSet,
    pub domain: FixedBitSet,
}

/// The shortest squeeze that a largest matching shows. There are at least as many copies as slots.
pub(super) fn find(lots: &[Lot], slots: &FixedBitSet) -> Option<Squeeze> {
    let mut owners = vec![None; slots.len()];
    let mut squeezes = Vec::new();
    for lot in 0..lots.len() {
        if let Err(rivals) = (0..lots[lot].copies).try_for_each(|_| seat(lots, lot, &mut owners)) {
            let (mut locations, mut allowed) = (FixedBitSet::new(), FixedBitSet::new());
            for &rival in &rivals {
                locations.union_with(&lots[rival].domain);
                allowed.union_with(&lots[rival].allowed);
            }
            squeezes.push(squeeze(lots, rivals, &locations, allowed.difference(&locations)));
        }
    }
    let free = slots.ones().filter(|&slot| owners[slot].is_none());
    squeezes.extend(free.map(|slot| starved(lots, slot, &owners)));
    squeezes.into_iter().min_by_key(|squeeze| squeeze.contents.len() + squeeze.locations.len())
}

fn squeeze(
    lots: &[Lot],
    mut members: Vec<usize>,
    locations: &FixedBitSet,
    out_of_reach: impl Iterator<Item = usize>,
) -> Squeeze {
    members.sort_unstable();
    Squeeze {
        contents: members.into_iter().map(|lot| (lots[lot].content, lots[lot].copies)).collect(),
        locations: locations.ones().map(SpotId::new).collect(),
        out_of_reach: out_of_reach.map(SpotId::new).collect(),
    }
}

/// Gives the lot one more slot, moving others aside. The error has the lots that between them fill all their slots.
fn seat(lots: &[Lot], first: usize, owners: &mut [Option<usize>]) -> Result<(), Vec<usize>> {
    // By lot: the slot that it would give up, and to whom.
    let mut yields: Vec<Option<(usize, usize)>> = vec![None; lots.len()];
    let (mut rivals, mut next) = (vec![first], 0);
    while let Some(&lot) = rivals.get(next) {
        next += 1;
        if let Some(slot) = lots[lot].domain.ones().find(|&slot| owners[slot].is_none()) {
            let chain = std::iter::successors(Some((slot, lot)), |&(_, lot)| yields[lot]);
            chain.for_each(|(slot, lot)| owners[slot] = Some(lot));
            return Ok(());
        }
        for slot in lots[lot].domain.ones() {
            if let Some(owner) = owners[slot].filter(|&owner| owner != first && yields[owner].is_none()) {
                yields[owner] = Some((slot, lot));
                rivals.push(owner);
            }
        }
    }
    Err(rivals)
}

/// From a slot that is left free: the lots that could fill it, the slots that they fill instead, and so on.
fn starved(lots: &[Lot], free: usize, owners: &[Option<usize>]) -> Squeeze {
    let mut locations = FixedBitSet::with_capacity(owners.len());
    locations.insert(free);
    let (mut members, mut others) = (Vec::new(), (0..lots.len()).collect::<Vec<_>>());
    while let Some(index) = others.iter().position(|&lot| !lots[lot].domain.is_disjoint(&locations)) {
        let lot = others.swap_remove(index);
        locations.extend(lots[lot].domain.ones().filter(|&slot| owners[slot] == Some(lot)));
        members.push(lot);
    }
    let out_of_reach = locations.ones().filter(|&slot| others.iter().any(|&lot| lots[lot].allowed[slot]));
    squeeze(lots, members, &locations, out_of_reach)
}
