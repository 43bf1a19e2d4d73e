//! Every way to finish a partial placement.

use super::{Brute, Game, Skip, Tried};
use crate::model::{Logic, Pairing, Placement};

/// The pool less what is given, one entry for each copy. `None` if more is given than the pool holds.
pub fn unplaced(logic: &Logic, given: &Placement) -> Option<Vec<usize>> {
    let mut left = logic.pool();
    for item in given.items.values().filter(|&&item| item != logic.filler()).flatten() {
        left.remove(left.iter().position(|copy| copy == item)?);
    }
    Some(left)
}

/// `given`, with its randoms and shuffles decided in every way.
pub fn layouts(logic: &Logic, given: &Placement) -> Vec<Placement> {
    let after = |choose: &dyn Fn(&mut Placement)| {
        let mut next = given.clone();
        choose(&mut next);
        layouts(logic, &next)
    };
    if let Some((id, domain)) = logic.randoms.iter().find(|(id, _)| !given.randoms.contains_key(id)) {
        let (low, high) = domain.bounds();
        return (low..=high).flat_map(|value| after(&|next| _ = next.randoms.insert(id, value))).collect();
    }
    for (id, shuffle) in logic.shuffles.iter() {
        let freely = shuffle.pairing == Pairing::Freely;
        let ends = || 0..shuffle.ends.len();
        let is_taken = |end| given.joins.iter().any(|(&(shuffle, _), &other)| shuffle == id && other == end);
        if let Some(end) =
            ends().find(|&end| (freely || end % 2 == 0) && !given.joins.contains_key(&(id, end)))
        {
            let others =
                ends().filter(|&other| other != end && (freely || other % 2 == 1) && !is_taken(other));
            return others.flat_map(|other| after(&|next| next.join(logic, id, end, other))).collect();
        }
    }
    vec![given.clone()]
}

impl Brute<'_> {
    /// The layouts that obey every `require` that does not read `placed`.
    pub(super) fn permitted_layouts(&self, given: &Placement) -> Tried<Vec<Placement>> {
        let mut all = layouts(self.logic, given);
        all.retain(|layout| Game::new(self, layout).obeys_requires(false));
        if all.is_empty() { Err(Skip::Undefined) } else { Ok(all) }
    }

    /// Whether some valid placement keeps what is given.
    pub fn can_complete(&self, given: &Placement) -> Tried<bool> {
        let mut free = self.logic.open_locations();
        free.retain(|location| !given.items.contains_key(location));
        let Some(copies) = unplaced(self.logic, given).filter(|copies| copies.len() <= free.len()) else {
            return Ok(false);
        };
        let mut contents: Vec<_> = copies.into_iter().map(Some).collect();
        contents.resize(free.len(), self.logic.filler());
        for mut layout in layouts(self.logic, given) {
            if self.can_fill(&mut layout, &free, &contents)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn can_fill(&self, placement: &mut Placement, free: &[usize], contents: &[Option<usize>]) -> Tried<bool> {
        let Some((&location, rest)) = free.split_first() else {
            self.count_state()?;
            return Ok(self.flaw(placement)?.is_none());
        };
        for (n, &content) in contents.iter().enumerate() {
            if !contents[..n].contains(&content) && self.logic.may_hold(location, content) {
                placement.items.insert(location, content);
                if self.can_fill(placement, rest, &[&contents[..n], &contents[n + 1..]].concat())? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
