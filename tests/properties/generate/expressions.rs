//! Draws expressions. None can divide by zero or spend a negative amount, whatever its operands' ranges.

use super::Generator;
use crate::model::{Binary, Domain, Expr, ItemKind, Op, Step, number};
use crate::print::literal;

const COMPARISONS: [Binary; 6] =
    [Binary::Equal, Binary::Unequal, Binary::Less, Binary::AtMost, Binary::Greater, Binary::AtLeast];

type Draw = fn(&mut Generator) -> Expr;

impl Generator {
    /// Draws from one of the ways that are on, each as likely as its weight.
    fn one_of(&mut self, ways: &[(bool, u32, Draw)]) -> Expr {
        let weighted: Vec<_> =
            ways.iter().map(|&(on, weight, draw)| (u32::from(on) * weight, draw)).collect();
        self.dice.weighted(&weighted)(self)
    }

    /// A truth value with no `spend`.
    pub(super) fn condition(&mut self, depth: u32) -> Expr {
        if depth == 0 || self.dice.percent(40) {
            let test = self.test();
            return if self.may.negation && self.dice.percent(25) { Op::Not.of([test]) } else { test };
        }
        let [a, b] = [(); 2].map(|()| self.condition(depth - 1));
        match self.dice.between(0, 19) {
            0 | 1 if self.may.negation => Op::If.of([self.test(), a, b]),
            2 if self.may.negation => Op::Not.of([Op::And.of([a, b])]),
            3..6 if self.may.randoms => self.by_random(a, b),
            6 => Op::Rule(self.logic.rules.push(Op::Or.of([a, b]))).leaf(),
            0..14 => Op::Or.of([a, b]),
            _ => Op::And.of([a, b]),
        }
    }

    fn test(&mut self) -> Expr {
        let may = &self.may;
        self.one_of(&[
            (true, 10, Self::plain_item),
            (true, 4, Self::enough_items),
            (may.events, 4, Self::event),
            (may.settings, 5, Self::setting_test),
            (may.randoms, 5, Self::random_requirement),
            (may.age || may.variables, 9, Self::variable_test),
            (may.resources && may.level_reads, 12, Self::level_test),
            (may.keys && may.key_counts, 6, Self::key_test),
            (may.history, 5, Self::history),
            (may.arithmetic, 10, Self::comparison),
        ])
    }

    pub(super) fn plain_item(&mut self) -> Expr {
        Op::Item(self.dice.pick(&self.plain_items())).leaf()
    }

    fn event(&mut self) -> Expr {
        Op::Item(self.dice.pick(&self.logic.items.ids_where(|item| matches!(item.kind, ItemKind::Event(_)))))
            .leaf()
    }

    fn enough_items(&mut self) -> Expr {
        let items = self.dice.some(self.plain_items(), 3);
        let copies =
            |items: &[usize]| items.iter().map(|&id| self.logic.items[id].copies).sum::<i64>().max(1);
        let (first, of_first, of_all) = (Op::Item(items[0]).leaf(), copies(&items[..1]), copies(&items));
        match self.dice.between(0, 6) {
            0 => Op::Any(items).leaf(),
            1 => Op::All(items).leaf(),
            2 | 3 => Binary::AtLeast.of(Op::Count(items).leaf(), number(self.dice.between(1, of_all))),
            4 => {
                let sum = Binary::Add.of(Binary::Multiply.of(number(2), first), self.plain_item());
                Binary::Greater.of(sum, number(self.dice.between(0, 2)))
            }
            _ => Binary::AtLeast.of(first, number(of_first)),
        }
    }

    /// Compares something that has this domain with some of its values.
    fn domain_test(&mut self, subject: Op, domain: &Domain) -> Expr {
        let [first, second] = [(); 2].map(|()| literal(domain, self.value_in(domain)));
        match (domain, subject) {
            (Domain::Items(items), Op::Random(random)) => {
                Op::Picked { random, item: self.dice.pick(items) }.leaf()
            }
            (Domain::Bool, subject) if self.dice.percent(35) => Op::Not.of([subject.leaf()]),
            (Domain::Bool, subject) => subject.leaf(),
            (_, subject) if first != second && self.dice.percent(20) => {
                Op::In.of([subject.leaf(), first, second])
            }
            (Domain::Mode, subject) => self.dice.pick(&COMPARISONS[..2]).of(subject.leaf(), first),
            (_, subject) => self.dice.pick(&COMPARISONS).of(subject.leaf(), first),
        }
    }

    fn setting_test(&mut self) -> Expr {
        let id = self.dice.pick(&self.logic.settings.ids());
        let (setting, subject) = (self.logic.settings[id].clone(), Op::Setting(id));
        match setting.domain {
            _ if !setting.is_trick || self.dice.percent(10) => self.domain_test(subject, &setting.domain),
            Domain::Bool => subject.leaf(),
            _ => Binary::AtLeast.of(subject.leaf(), number(self.dice.between(1, 2))),
        }
    }

    fn some_random(&mut self) -> (Op, Domain) {
        let id = self.dice.pick(&self.logic.randoms.ids());
        (Op::Random(id), self.logic.randoms[id].clone())
    }

    /// Reads no item.
    pub(super) fn random_test(&mut self) -> Expr {
        let (random, domain) = self.some_random();
        self.domain_test(random, &domain)
    }

    fn random_requirement(&mut self) -> Expr {
        match self.some_random() {
            (random, Domain::Items(_)) => random.leaf(),
            (random, Domain::Range(..)) => {
                Binary::AtLeast.of(Op::Count(self.dice.some(self.plain_items(), 3)).leaf(), random.leaf())
            }
            _ => self.random_test(),
        }
    }

    fn by_random(&mut self, one: Expr, other: Expr) -> Expr {
        match self.some_random() {
            (random, domain @ (Domain::Mode | Domain::Range(..))) => {
                Op::Match.of([random.leaf(), literal(&domain, self.value_in(&domain)), one, other])
            }
            _ => Op::If.of([self.random_test(), one, other]),
        }
    }

    pub(super) fn variable_test(&mut self) -> Expr {
        let id = self.dice.pick(&self.logic.variables.ids());
        self.domain_test(Op::Variable(id), &self.logic.variables[id].domain.clone())
    }

    fn level_test(&mut self) -> Expr {
        let id = self.dice.pick(&self.logic.resources.ids());
        let bound = number(self.units[id] * self.dice.between(1, 3));
        match self.dice.between(0, 9) {
            0..4 => Binary::AtLeast.of(Op::Level(id).leaf(), bound),
            4 => Binary::AtLeast.of(Op::Capacity(id).leaf(), bound),
            5 => self.dice.pick(&COMPARISONS).of(Op::Level(id).leaf(), Op::Capacity(id).leaf()),
            _ => self.dice.pick(&COMPARISONS).of(Op::Level(id).leaf(), bound),
        }
    }

    fn key_test(&mut self) -> Expr {
        let key = Op::Item(self.dice.pick(&self.keys())).leaf();
        if self.dice.percent(60) { key } else { Binary::AtLeast.of(key, number(2)) }
    }

    pub(super) fn history(&mut self) -> Expr {
        let steps = &self.logic.steps;
        let mut facts: Vec<_> = steps.ids_where(Step::is_location).into_iter().map(Op::Collected).collect();
        facts.extend(self.logic.nodes().into_iter().map(Op::Visited));
        facts.extend(steps.ids_where(Step::is_named_lock).repeat(2).into_iter().map(Op::Opened));
        self.dice.pick(&facts).leaf()
    }

    fn comparison(&mut self) -> Expr {
        let left = self.quantity(2);
        let right = if self.dice.percent(65) { number(self.dice.between(0, 2)) } else { self.quantity(1) };
        self.dice.pick(&COMPARISONS).of(left, right)
    }

    fn quantity(&mut self, depth: u32) -> Expr {
        if depth == 0 || self.dice.percent(25) {
            return self.reading();
        }
        let first = self.quantity(depth - 1);
        let second =
            if self.dice.percent(45) { number(self.dice.between(-1, 3)) } else { self.quantity(depth - 1) };
        match self.dice.between(0, 9) {
            0..3 => {
                let divisor = match self.dice.between(0, 5) {
                    0 => Binary::Add.of(self.plain_item(), number(1)),
                    1 => number(-2),
                    _ => number(self.dice.between(2, 3)),
                };
                self.dice.pick(&[Binary::Divide, Binary::Remainder]).of(first, divisor)
            }
            3 => Op::If.of([self.plain_item(), first, second]),
            4 if self.dice.percent(50) => Binary::Add.of(Op::Negate.of([first]), second),
            4 => Op::Match.of([Op::Count(self.plain_items()).leaf(), number(1), first, second]),
            _ => {
                let binaries = [Binary::Add, Binary::Subtract, Binary::Multiply, Binary::Min, Binary::Max];
                self.dice.pick(&binaries).of(first, second)
            }
        }
    }

    /// A number that the state or the placement gives.
    fn reading(&mut self) -> Expr {
        let logic = &self.logic;
        let is_number = |domain: &Domain| matches!(domain, Domain::Range(..));
        let mut readings: Vec<_> = self.plain_items().into_iter().map(Op::Item).collect();
        readings.push(Op::Count(self.dice.some(self.plain_items(), 3)));
        readings.extend(logic.randoms.ids_where(is_number).into_iter().map(Op::Random));
        readings.extend(logic.variables.ids_where(|it| is_number(&it.domain)).into_iter().map(Op::Variable));
        if self.may.key_counts {
            readings.extend(self.keys().into_iter().map(Op::Item));
        }
        if self.may.level_reads {
            readings.extend(logic.resources.ids().into_iter().map(Op::Level));
        }
        self.dice.pick(&readings).leaf()
    }

    /// A few units, never negative.
    pub(super) fn amount(&mut self, unit: i64) -> Expr {
        let whole = unit * self.dice.weighted(&[(5, 1), (3, 2), (1, 3)]);
        let item = self.plain_item();
        match self.dice.between(0, 15) {
            0 | 1 => Op::If.of([item, number(whole / 2), number(whole)]),
            2 => Binary::Divide.of(number(whole), Binary::Add.of(item, number(1))),
            3 => Binary::Max
                .of(number(0), Binary::Subtract.of(number(whole), Binary::Multiply.of(number(unit), item))),
            4 if self.may.negation => Binary::Multiply.of(number(unit), item),
            5 if self.may.randoms => self.by_random(number(unit), number(whole + unit)),
            6 if self.may.variables => Op::If.of([self.variable_test(), number(0), number(whole)]),
            7 if unit > 1 => number(whole - 1),
            _ => number(whole),
        }
    }

    pub(super) fn spend_key(&mut self) -> Expr {
        let amount = match self.dice.between(0, 19) {
            0 => number(2),
            1 | 2 if self.may.arithmetic => self.amount(1),
            _ => number(1),
        };
        Op::SpendItem(self.dice.pick(&self.keys())).of([amount])
    }

    pub(super) fn spend_level(&mut self) -> Expr {
        let id = self.dice.pick(&self.logic.resources.ids());
        Op::SpendLevel(id).of([self.amount(self.units[id])])
    }

    /// A `spend` from `draw`, alone or with other demands and other ways.
    pub(super) fn price(&mut self, draw: Draw) -> Expr {
        let spend = draw(self);
        let another = |this: &mut Self| if this.may.resources { this.spend_level() } else { draw(this) };
        match self.dice.between(0, 24) {
            0..4 => Op::Or.of([spend, self.condition(0)]),
            4..7 => Op::And.of([self.condition(0), spend]),
            7 => Op::Or.of([spend, another(self)]),
            8 => Op::And.of([spend, another(self)]),
            9 if self.may.negation => Op::If.of([self.test(), spend, self.price(draw)]),
            10 if self.may.randoms => {
                let other = self.price(draw);
                self.by_random(spend, other)
            }
            11 => {
                let body = Op::Or.of([self.plain_item(), spend]);
                Op::Rule(self.logic.rules.push(body)).leaf()
            }
            _ => spend,
        }
    }
}
