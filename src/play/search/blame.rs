//! Keeping track of the way taken: its hops, and the hazards that had to be wished away for them.

use super::branches::Branch;
use super::index::RuleId;
use super::journal::Hop;
use super::prices::WayId;
use super::settle::Sight;
use super::walk::LabelId;
use super::{Position, Search, Tier};
use crate::play::map::EdgeKind;
use crate::world::ItemId;

impl Position {
    pub(super) fn accuse(&mut self, fact: usize) {
        if !self.blame.contains(&fact) {
            self.blame.push(fact);
        }
    }
}

impl Search<'_> {
    pub(super) fn go(&mut self, position: &mut Position, sight: &Sight, label: LabelId) {
        if let Some(journal) = &mut self.journal {
            journal.go(&self.index.zones, &sight.out, label);
        }
        if self.is_blaming(sight.tier) {
            sight.out.chain(label).for_each(|label| self.blame_hop(position, (label.edge, label.way)));
        }
    }

    pub(super) fn record(&mut self, position: &mut Position, sight: &Sight, branch: &Branch) {
        self.go(position, sight, branch.label);
        branch.blame.iter().for_each(|&fact| position.accuse(fact));
        let Some((edge, way)) = branch.hop else { return };
        self.journal.iter_mut().for_each(|journal| journal.hops.push((edge, way)));
        self.note_payment(position, (edge, way));
        if self.is_blaming(sight.tier) {
            self.blame_rule(position, self.index.of_edge[edge], way);
        }
    }

    /// For a hop of a hopeful walk.
    pub(super) fn blame_hop(&mut self, position: &mut Position, (edge, way): Hop) {
        match self.board.map.edges[edge].kind {
            EdgeKind::Collect(spot) => position.accuse(spot.index()),
            _ => self.blame_rule(position, self.index.of_edge[edge], way),
        }
    }

    pub(super) fn blame_rule(&mut self, position: &mut Position, rule: RuleId, way: WayId) {
        let negations = self.index.negations.get(rule.index());
        if negations.is_empty() {
            return;
        }
        let price = self.price(position, Tier::Real, rule);
        if self.tariff.offers(price, way) {
            return;
        }
        let (first_item, least) = (self.board.world.gained(ItemId::new(0)), self.terms.least);
        for &fact in negations.iter().filter(|&&fact| !self.terms.tracked[fact]) {
            let has_changed = match fact.checked_sub(first_item) {
                Some(item) => position.state.held[item] != least.held[item],
                None => position.state.marks[fact] != least.marks[fact],
            };
            if has_changed {
                position.accuse(fact);
            }
        }
    }
}
