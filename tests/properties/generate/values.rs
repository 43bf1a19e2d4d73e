//! Draws items, settings, randoms, variables and resources.

use super::Generator;
use crate::model::{Binary, Domain, Effect, Expr, Item, ItemKind, Op, Resource, Setting, Variable, number};
use crate::print::literal;

impl Generator {
    pub(super) fn declare_values(&mut self) {
        self.declare_items();
        for _ in 0..self.how_many(self.may.settings, 2) {
            let is_trick = self.dice.percent(75);
            let other = if is_trick { Domain::Bool } else { Domain::Mode };
            let domain = self.dice.pick(&[Domain::Bool, Domain::Range(0, 2), other]);
            let chosen = if is_trick && self.dice.percent(70) { 0 } else { self.value_in(&domain) };
            self.logic.settings.push(Setting { domain, is_trick, chosen });
        }
        for _ in 0..self.how_many(self.may.randoms, 2) {
            let (low, items) = (self.dice.between(-1, 1), self.dice.some(self.plain_items(), 3));
            let range = Domain::Range(low, low + self.dice.between(1, 3));
            self.logic.randoms.push(self.dice.pick(&[
                Domain::Bool,
                range,
                Domain::Mode,
                Domain::Items(items),
            ]));
        }
        if self.may.age {
            let domain = self.dice.pick(&[Domain::Bool, Domain::Mode]);
            self.logic.variables.push(Variable { initial: literal(&domain, 0), domain });
        }
        for _ in 0..self.how_many(self.may.variables, 2) {
            self.declare_variable();
        }
        for _ in 0..self.how_many(self.may.resources, 2) {
            self.declare_resource();
        }
    }

    /// None if the feature is off, else mostly one.
    pub(super) fn how_many(&mut self, feature: bool, most: i64) -> i64 {
        match feature {
            false => 0,
            true if self.dice.percent(45) => 1,
            true => self.dice.between(1, most),
        }
    }

    pub(super) fn value_in(&mut self, domain: &Domain) -> i64 {
        let (low, high) = domain.bounds();
        match high - low {
            0..10 => self.dice.between(low, high),
            wide => low + wide / 4 * self.dice.between(0, 3) + self.dice.between(0, 1),
        }
    }

    pub(super) fn plain_items(&self) -> Vec<usize> {
        self.logic.items.ids_where(|item| item.kind == ItemKind::Plain)
    }

    pub(super) fn keys(&self) -> Vec<usize> {
        self.logic.items.ids_where(|item| item.kind == ItemKind::Consumable)
    }

    fn declare_items(&mut self) {
        let key_kinds = self.how_many(self.may.keys, 3);
        for _ in 0..key_kinds {
            let copies = self.dice.between(1, 4 - key_kinds);
            self.logic.items.push(Item { kind: ItemKind::Consumable, copies, ..Item::default() });
        }
        if self.may.gives && self.dice.percent(40) {
            // A flag, which only `gives` raises.
            let flag = self.logic.items.push(Item::default());
            self.logic.items.push(Item { copies: 1, gives: vec![(flag, 1)], ..Item::default() });
        }
        let most_kinds = if self.may.keys { 2 } else { 4 };
        for _ in 0..self.dice.between(most_kinds / 2, most_kinds) {
            let placed: i64 = self.logic.items.iter().map(|(_, item)| item.copies).sum();
            if placed >= 5 && !self.plain_items().is_empty() {
                break;
            }
            let copies = self.dice.weighted(&[(12, 1), (4, 2), (1, 3)]).min(6 - placed).max(1);
            let gives = self.draw_gifts(35);
            self.logic.items.push(Item { copies, gives, ..Item::default() });
        }
        for id in self.dice.each_with(7, self.logic.items.ids()) {
            self.logic.items[id].starting = self.dice.weighted(&[(4, 1), (1, 2)]);
        }
        if self.dice.percent(50) {
            self.logic.items.push(Item { kind: ItemKind::Filler, ..Item::default() });
        }
    }

    /// Only items that are already declared, so that there is no cycle.
    pub(super) fn draw_gifts(&mut self, chance: u32) -> Vec<(usize, i64)> {
        let earlier = [self.plain_items(), self.keys()].concat();
        if !self.may.gives || earlier.is_empty() || !self.dice.percent(chance) {
            return Vec::new();
        }
        vec![(self.dice.pick(&earlier), self.dice.weighted(&[(3, 1), (1, 2)]))]
    }

    fn declare_variable(&mut self) {
        let (low, wide) = (self.dice.pick(&[0, 0, 0, -1]), self.dice.pick(&[40, 300, 5000]));
        let small = Domain::Range(low, self.dice.between(1, 3));
        let domain = self.dice.pick(&[
            Domain::Bool,
            Domain::Bool,
            Domain::Mode,
            small.clone(),
            small,
            Domain::Range(0, wide),
        ]);
        let [first, second] = [(); 2].map(|()| literal(&domain, self.value_in(&domain)));
        let initial = match self.dice.percent(25) {
            true => Op::If.of([self.fixed_before_play(), first, second]),
            false if self.dice.percent(60) => literal(&domain, 0),
            false => first,
        };
        self.logic.variables.push(Variable { domain, initial });
    }

    /// A condition that an initial value may read.
    fn fixed_before_play(&mut self) -> Expr {
        if self.may.randoms && self.dice.percent(50) { self.random_test() } else { self.plain_item() }
    }

    fn declare_resource(&mut self) {
        let unit = self.dice.pick(&[1, 1, 5, 33]);
        let floor = self.dice.pick(&[0, 0, 1]);
        let base = number(floor + unit * self.dice.between(0, 3));
        let extra = match self.dice.between(0, 19) {
            0..4 => number(unit),
            4..16 => Binary::Multiply.of(number(unit * self.dice.between(1, 2)), self.plain_item()),
            16..18 => Op::If.of([self.fixed_before_play(), number(2 * unit), number(unit)]),
            // Capacities that can fall.
            18 if self.may.variables => Op::If.of([self.variable_test(), number(0), number(2 * unit)]),
            _ if self.may.key_counts && self.may.keys => Op::Item(self.dice.pick(&self.keys())).leaf(),
            _ if self.may.negation => Op::If.of([self.plain_item(), number(0), number(2 * unit)]),
            _ => self.plain_item(),
        };
        let initial = self.dice.percent(25).then(|| number(floor + unit * self.dice.between(0, 2)));
        let floor = match floor {
            1 if self.dice.percent(15) => Op::If.of([self.plain_item(), number(0), number(1)]),
            _ => number(floor),
        };
        self.logic.resources.push(Resource { floor, capacity: Binary::Add.of(base, extra), initial });
        self.units.push(unit);
    }

    /// With this chance in percent, one or two effects.
    pub(super) fn draw_effects(&mut self, chance: u32) -> Vec<Effect> {
        let wanted = (self.may.variables || self.may.resources) && self.dice.percent(chance);
        let effect =
            |this: &mut Self| match this.may.resources && (!this.may.variables || this.dice.percent(50)) {
                true => this.draw_refill(),
                false => this.draw_set(),
            };
        (0..self.how_many(wanted, 2)).map(|_| effect(self)).collect()
    }

    fn draw_refill(&mut self) -> Effect {
        let resource = self.dice.pick(&self.logic.resources.ids());
        Effect::Refill(resource, self.dice.percent(40).then(|| self.amount(self.units[resource])))
    }

    fn draw_set(&mut self) -> Effect {
        let id = self.dice.pick(&self.logic.variables.ids());
        let (domain, current) = (self.logic.variables[id].domain.clone(), Op::Variable(id).leaf());
        let [first, second] = [(); 2].map(|()| literal(&domain, self.value_in(&domain)));
        let high = domain.bounds().1;
        // Wide variables move in long strides, so that they take few of their values.
        let stride = number(if high < 10 { 1 } else { high / 4 + 1 });
        let value = match (&domain, self.dice.between(0, 9)) {
            (_, 0..3) => first,
            (Domain::Bool, 3..6) => Op::Not.of([current]),
            (Domain::Bool, _) => self.condition(0),
            (Domain::Mode, _) | (_, 3) => Op::If.of([self.condition(0), first, second]),
            (_, 4 | 5) => Binary::Add.of(current, stride),
            (_, 6) => Binary::Subtract.of(current, stride),
            (_, 7) => Binary::Min.of(Binary::Add.of(current, stride), number(high)),
            (_, 8) if high < 10 => Binary::Remainder.of(Binary::Add.of(current, stride), number(high + 1)),
            _ if self.may.resources && self.may.level_reads && self.dice.percent(30) => Op::Level(0).leaf(),
            _ => Binary::Multiply.of(self.plain_item(), stride),
        };
        Effect::Set(id, value)
    }
}
