//! What each rule costs in the current state, worked out when first asked and kept until something it reads changes.

use encodings::Budget;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::index::{Index, RuleId, Weight};
use crate::ids::ids;
use crate::play::levels::{LANES, Levels};
use crate::play::map::Map;
use crate::play::referee::{Cost, add_costs};
use crate::play::roles::level_threshold;
use crate::world::{Expr, ExprId, Leaf, Purse, Range};

ids! {
    pub(crate) WayId;
    /// A set of ways, none better than another.
    pub(crate) Price;
}

impl Price {
    pub const BLOCKED: Self = Self::new(0);
    pub const FREE: Self = Self::new(1);
    pub const UNKNOWN: Self = Self::new(u32::MAX as usize);
}

impl WayId {
    pub const FREE: Self = Self::new(0);
}

/// One way to meet a rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Way {
    /// The walked levels that the player must have, and what is taken from them.
    pub need: Levels,
    pub cost: Levels,
    /// What is paid from other purses.
    pub other: Cost,
}

type Ways = SmallVec<[Way; 2]>;

impl Way {
    const FREE: Self = Self { need: Levels::LOWEST, cost: Levels::ZERO, other: Cost::new_const() };

    fn is_as_good_as(&self, other: &Self) -> bool {
        other.need.covers(self.need) && other.cost.covers(self.cost) && self.other == other.other
    }
}

fn add_way(ways: &mut Ways, way: Way) {
    if !ways.iter().any(|known| known.is_as_good_as(&way)) {
        ways.retain(|known| !way.is_as_good_as(known));
        ways.push(way);
    }
}

/// There can be exponentially many ways. Once the budget is spent, they are cut short, and the search's answer is void.
fn is_cut_short(ways: &Ways, budget: &Budget) -> bool {
    ways.len() > 64 && budget.check().is_err()
}

/// Every price met in one search.
pub(crate) struct Tariff {
    budget: Budget,
    pub ways: Vec<Way>,
    /// By price: where its ways start. One more entry ends the last.
    starts: Vec<usize>,
    known: FxHashMap<Ways, Price>,
}

impl Tariff {
    pub fn new(budget: &Budget) -> Self {
        Self {
            budget: budget.clone(),
            ways: vec![Way::FREE],
            starts: vec![0, 0, 1],
            known: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn ways_of(&self, price: Price) -> impl Iterator<Item = WayId> + use<> {
        (self.starts[price.index()]..self.starts[price.index() + 1]).map(WayId::new)
    }

    /// Whether the price has a way as good as this one.
    pub fn offers(&self, price: Price, way: WayId) -> bool {
        self.ways_of(price).any(|offered| self.ways[offered].is_as_good_as(&self.ways[way]))
    }

    /// The price of `expr`, as low as the ranges that `read` gives allow.
    pub fn assess(
        &mut self,
        map: &Map,
        index: &Index,
        memo: Option<&mut Memo>,
        expr: ExprId,
        read: &impl Fn(Leaf) -> Range,
    ) -> Price {
        let mut assessor = Assessor { map, index, memo, read, budget: &self.budget };
        if assessor.is_plain(expr) {
            return if assessor.holds(expr, true) { Price::FREE } else { Price::BLOCKED };
        }
        let mut ways = Ways::new();
        for mut way in assessor.ways(expr, true) {
            for lane in (0..LANES).filter(|&lane| way.cost.0[lane] > 0) {
                way.need.0[lane] = way.need.0[lane].max(index.floors.0[lane] + way.cost.0[lane]);
            }
            add_way(&mut ways, way);
            if is_cut_short(&ways, &self.budget) {
                break;
            }
        }
        match &ways[..] {
            [] => Price::BLOCKED,
            [only] if *only == Way::FREE => Price::FREE,
            _ => *self.known.entry(ways).or_insert_with_key(|ways| {
                self.ways.extend(ways.iter().cloned());
                self.starts.push(self.ways.len());
                Price::new(self.starts.len() - 2)
            }),
        }
    }
}

/// What is known of steady expressions, by expression and truth. Rules share most of theirs.
#[derive(Clone)]
pub(crate) struct Memo {
    /// These hold for good.
    holding: FixedBitSet,
    /// These fail until the state changes.
    failing: FixedBitSet,
}

impl Memo {
    pub fn new(index: &Index) -> Self {
        let nothing = FixedBitSet::with_capacity(2 * index.is_steady.len());
        Self { holding: nothing.clone(), failing: nothing }
    }

    pub fn forget_failures(&mut self) {
        self.failing.clear();
    }
}

struct Assessor<'a, R> {
    map: &'a Map,
    index: &'a Index,
    memo: Option<&'a mut Memo>,
    read: &'a R,
    budget: &'a Budget,
}

impl<R: Fn(Leaf) -> Range> Assessor<'_, R> {
    fn is_plain(&self, expr: ExprId) -> bool {
        self.index.weights[expr] == Weight::Nothing
    }

    /// Nothing is pretended about what a steady expression reads, so it has just one value.
    fn least(&self, expr: ExprId) -> i64 {
        match self.index.is_steady[expr] {
            true => self.map.exprs.value(expr, &|leaf| (self.read)(leaf).low),
            false => self.map.exprs.bounds(expr, self.read).low,
        }
    }

    /// For a plain expression, with the truth that its rule wants of it.
    #[inline]
    fn holds(&mut self, expr: ExprId, truth: bool) -> bool {
        let key = 2 * expr.index() + usize::from(truth);
        match &self.memo {
            Some(memo) if memo.holding[key] => true,
            Some(memo) if memo.failing[key] => false,
            _ => self.work_out(expr, truth),
        }
    }

    fn work_out(&mut self, expr: ExprId, truth: bool) -> bool {
        let exprs = &self.map.exprs;
        let holds = match (&exprs[expr], truth) {
            (Expr::Not(operand), _) => self.holds(*operand, !truth),
            (Expr::All(operands), true) | (Expr::Any(operands), false) => {
                operands.iter().all(|&id| self.holds(id, truth))
            }
            (Expr::All(operands) | Expr::Any(operands), _) => {
                operands.iter().any(|&id| self.holds(id, truth))
            }
            _ if self.index.is_steady[expr] => (self.least(expr) != 0) == truth,
            _ => exprs.can_be(expr, truth, self.read),
        };
        if let Some(memo) = self.memo.as_mut().filter(|_| self.index.is_steady[expr]) {
            if holds { &mut memo.holding } else { &mut memo.failing }
                .insert(2 * expr.index() + usize::from(truth));
        }
        holds
    }

    fn ways(&mut self, expr: ExprId, truth: bool) -> Ways {
        let (exprs, roles) = (&self.map.exprs, &self.map.roles);
        let weights = &self.index.weights;
        let is_costly = |operand: &&ExprId| weights[**operand] != Weight::Nothing;
        match (&exprs[expr], truth) {
            _ if self.is_plain(expr) => self.holds(expr, truth).then_some(Way::FREE).into_iter().collect(),
            (Expr::Not(operand), _) => self.ways(*operand, !truth),
            (Expr::All(operands), true) | (Expr::Any(operands), false) => {
                if !operands.iter().all(|&operand| !self.is_plain(operand) || self.holds(operand, truth)) {
                    return Ways::new();
                }
                let mut costly = operands.iter().filter(is_costly);
                let first =
                    costly.next().map_or_else(|| smallvec![Way::FREE], |&operand| self.ways(operand, truth));
                costly.fold(first, |ways, &operand| {
                    if ways.is_empty() { ways } else { both(&ways, &self.ways(operand, truth), self.budget) }
                })
            }
            (Expr::All(operands) | Expr::Any(operands), _) => {
                let mut ways = Ways::new();
                if operands.iter().any(|&operand| self.is_plain(operand) && self.holds(operand, truth)) {
                    ways.push(Way::FREE);
                }
                if ways.is_empty() || self.index.weights[expr] == Weight::Purses {
                    let costly = operands.iter().filter(is_costly);
                    costly
                        .flat_map(|&operand| self.ways(operand, truth))
                        .for_each(|way| add_way(&mut ways, way));
                }
                ways
            }
            (&Expr::If([test, then, otherwise]), _) => {
                let mut ways = Ways::new();
                for (tested, branch) in [(true, then), (false, otherwise)] {
                    if exprs.can_be(test, tested, self.read) {
                        self.ways(branch, truth).into_iter().for_each(|way| add_way(&mut ways, way));
                    }
                }
                ways
            }
            (&Expr::Spend(purse, amount), _) => smallvec![match (purse, self.least(amount)) {
                (_, 0) => Way::FREE,
                (Purse::Resource(id), amount) if let Some(lane) = roles.lane(id) => {
                    Way { cost: Levels::ZERO.with(lane, amount), ..Way::FREE }
                }
                paid => Way { other: smallvec![paid], ..Way::FREE },
            }],
            _ => {
                let threshold = level_threshold(exprs, expr, truth);
                let (lane, amount, more) = threshold
                    .and_then(|(id, amount, more)| Some((roles.lane(id)?, amount, more)))
                    .expect("a walked resource is read only as a threshold");
                smallvec![Way {
                    need: Levels::LOWEST.with(lane, self.least(amount).saturating_add(more)),
                    ..Way::FREE
                }]
            }
        }
    }
}

fn both(first: &[Way], second: &[Way], budget: &Budget) -> Ways {
    let mut ways = Ways::new();
    for (a, b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
        if is_cut_short(&ways, budget) {
            break;
        }
        add_way(
            &mut ways,
            Way { need: a.need.max(b.need), cost: a.cost.plus(b.cost), other: add_costs(&a.other, &b.other) },
        );
    }
    ways
}

/// The prices known in one state, by rule.
#[derive(Clone)]
pub(crate) struct Prices(Vec<Price>);

impl Prices {
    pub fn unknown(index: &Index) -> Self {
        Self(vec![Price::UNKNOWN; index.rules.len()])
    }

    #[inline]
    pub fn get(&mut self, rule: RuleId, assess: impl FnOnce() -> Price) -> Price {
        if self.0[rule] == Price::UNKNOWN {
            self.0[rule] = assess();
        }
        self.0[rule]
    }

    /// Forgets these rules. What is free stays free unless they `can_rise`.
    pub fn forget(&mut self, rules: &[RuleId], can_rise: bool) {
        for &rule in rules {
            if can_rise || self.0[rule] != Price::FREE {
                self.0[rule] = Price::UNKNOWN;
            }
        }
    }
}
