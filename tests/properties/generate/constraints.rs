//! Draws what a placement must obey.

use super::Generator;
use crate::model::{Binary, Constraint, Expr, ItemKind, Op, Pairing, Pick, Selector, Step, TOP, number};

impl Generator {
    pub(super) fn write_constraints(&mut self) {
        let mut all = Vec::new();
        for _ in 0..self.how_many(self.may.restrictions, 3) {
            all.push(self.restriction());
        }
        if self.may.randoms && self.dice.percent(35) {
            all.push(Constraint::Require(self.layout_test()));
        }
        if self.may.shuffles && self.dice.percent(30) {
            all.push(Constraint::Require(self.layout_test()));
        }
        let wants_reachable = self.dice.percent(35);
        for _ in 0..self.how_many(wants_reachable, 2) {
            all.push(self.reachable());
        }
        for _ in 0..self.how_many(self.may.guarantees, 2) {
            all.push(self.guarantee());
        }
        if self.may.keys && self.dice.percent(25) {
            all.push(Constraint::AllowSoftlockBy(
                self.dice.some(self.keys(), 2).into_iter().map(Pick::Item).collect(),
            ));
        }
        for constraint in all {
            self.logic.constraints.push(constraint);
        }
    }

    /// Items that locations can hold.
    fn item_selector(&mut self, most: i64) -> Selector {
        let placeable = self.logic.items.ids_where(|item| match item.kind {
            ItemKind::Plain | ItemKind::Consumable => item.copies > 0,
            ItemKind::Filler => true,
            ItemKind::Event(_) => false,
        });
        self.dice.some(placeable, most).into_iter().map(Pick::Item).collect()
    }

    fn location_selector(&mut self, most: i64) -> Selector {
        let logic = &self.logic;
        let locations = logic.steps.ids_where(Step::is_location);
        let holds_one =
            |place: &usize| locations.iter().any(|&id| logic.is_within(logic.steps[id].scope, *place));
        let places = logic.places.ids().into_iter().skip(1).filter(holds_one).map(Pick::Place);
        self.dice.some(places.chain(locations.iter().copied().map(Pick::Step)).collect(), most)
    }

    /// With this chance in percent, some nodes.
    fn node_selector(&mut self, chance: u32) -> Selector {
        let (logic, nodes) = (&self.logic, self.logic.nodes());
        let holds_one = |place: &usize| nodes.iter().any(|&node| logic.is_within(node, *place));
        let places = logic.places.ids().into_iter().skip(1).filter(holds_one).map(Pick::Place).collect();
        if self.dice.percent(chance) { self.dice.some(places, 2) } else { Vec::new() }
    }

    fn restriction(&mut self) -> Constraint {
        match self.dice.between(0, 9) {
            0..3 => Constraint::ItemsTo { items: self.item_selector(1), places: self.location_selector(5) },
            3..5 => Constraint::PlacesTo { places: self.location_selector(1), items: self.item_selector(4) },
            5..8 => Constraint::Forbid { items: self.item_selector(2), places: self.location_selector(2) },
            _ => {
                let tally = |this: &mut Self| {
                    Op::Placed { items: this.item_selector(3), places: this.location_selector(3) }.leaf()
                };
                let comparison =
                    self.dice.pick(&[Binary::AtMost, Binary::AtLeast, Binary::Equal, Binary::Unequal]);
                let bound = if self.dice.percent(20) { tally(self) } else { number(1) };
                let test = comparison.of(tally(self), bound);
                let has_layout = self.may.randoms || self.may.shuffles;
                Constraint::Require(match has_layout && self.dice.percent(50) {
                    true => Op::Or.of([self.layout_test(), test]),
                    false => test,
                })
            }
        }
    }

    /// A condition on randoms and shuffles, in a logic that has one or the other.
    fn layout_test(&mut self) -> Expr {
        let test = |this: &mut Self| {
            if !this.may.shuffles || this.may.randoms && this.dice.percent(50) {
                return this.random_test();
            }
            let shuffle = this.dice.pick(&this.logic.shuffles.ids());
            let ends = this.dice.shuffled((0..this.logic.shuffles[shuffle].ends.len()).collect());
            let ends = match this.logic.shuffles[shuffle].pairing {
                Pairing::Freely => [ends[0], ends[1]],
                _ => [ends[0] & !1, ends[1] | 1],
            };
            let joined = Op::Joined { shuffle, ends }.leaf();
            if this.dice.percent(60) { Op::Not.of([joined]) } else { joined }
        };
        if self.dice.percent(40) { Op::Or.of([test(self), test(self)]) } else { test(self) }
    }

    fn reachable(&mut self) -> Constraint {
        let events = self.logic.steps.ids_where(|step| step.is_spot() && !step.is_location());
        let chosen = match self.dice.between(0, 9) {
            0..2 => self.location_selector(3),
            2..4 => self.item_selector(3),
            4 if self.may.events => vec![Pick::Step(self.dice.pick(&events))],
            _ => vec![Pick::Place(TOP)],
        };
        let except = match self.dice.between(0, 9) {
            0..2 => self.location_selector(2),
            2..5 => self.item_selector(2),
            _ => Vec::new(),
        };
        Constraint::Reachable { chosen, except }
    }

    fn guarantee(&mut self) -> Constraint {
        match self.dice.between(0, 9) {
            0..4 => {
                let except = if self.dice.percent(30) { self.location_selector(1) } else { Vec::new() };
                Constraint::NoGamble { havens: self.node_selector(35), except }
            }
            4..8 => {
                Constraint::NoSoftlockAt { nodes: self.node_selector(55), except: self.node_selector(20) }
            }
            _ => Constraint::NoSoftlockBy(self.item_selector(3)),
        }
    }
}
