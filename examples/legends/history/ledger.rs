//! Which proposals can happen together.
//!
//! A thing that is destroyed takes part in no other event of its step. And no two events decide the same matter,
//! so that the chronicle never tells of two thieves who got away with one crown. Additions never conflict.

use rustc_hash::FxHashSet;

use super::propose::Proposal;
use crate::definitions::TraitId;
use crate::world::Id;

/// Something about a thing that only one event of a step may decide.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Matter {
    Definition,
    Name,
    /// Its keeper and its journey.
    Whereabouts,
    Trait(TraitId),
    Bond(String),
    /// Of a square: which site is founded there.
    Founding,
}

#[derive(Default)]
pub struct Ledger {
    pub admitted: Vec<Proposal>,
    pub doomed: FxHashSet<Id>,
    engaged: FxHashSet<Id>,
    decided: FxHashSet<(Id, Matter)>,
}

impl Ledger {
    pub fn touches_doomed(&self, proposal: &Proposal) -> bool {
        proposal.entry.cast.iter().any(|id| self.doomed.contains(id))
    }

    /// Fails with the proposal's subject, if it conflicts with one that was admitted before.
    pub fn admit(&mut self, proposal: Proposal) -> Result<(), Id> {
        if self.touches_doomed(&proposal)
            || proposal.victims.iter().any(|victim| self.engaged.contains(victim))
            || proposal.matters.iter().any(|matter| self.decided.contains(matter))
        {
            return Err(proposal.subject());
        }
        // Unborn things of different proposals have the same ids, and nobody else can know of them.
        let is_known = |id: &Id| !matches!(id, Id::Unborn(_));
        self.doomed.extend(proposal.victims.iter().copied().filter(is_known));
        self.engaged.extend(proposal.entry.cast.iter().copied().filter(is_known));
        self.decided.extend(proposal.matters.iter().filter(|(id, _)| is_known(id)).cloned());
        self.admitted.push(proposal);
        Ok(())
    }
}
