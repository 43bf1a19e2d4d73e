//! A small logic as plain data. Things refer to each other by their position in a [`Table`].

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

pub const MOST_ITEMS: usize = 12;
pub const MOST_VARIABLES: usize = 3;
pub const MOST_RESOURCES: usize = 2;
/// The place that holds all others. In a logic with no nodes, the player stands in it.
pub const TOP: usize = 0;

/// A list whose entries keep their positions when others are dropped.
#[derive(Clone, Debug)]
pub struct Table<T> {
    entries: Vec<T>,
    dropped: u64,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), dropped: 0 }
    }
}

impl<T> Table<T> {
    pub fn push(&mut self, entry: T) -> usize {
        assert!(self.entries.len() < 64, "sets of positions are kept in one word");
        self.entries.push(entry);
        self.entries.len() - 1
    }

    pub fn drop(&mut self, id: usize) {
        self.dropped |= 1 << id;
    }

    pub fn has(&self, id: usize) -> bool {
        self.dropped >> id & 1 == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        self.entries.iter().enumerate().filter(|&(id, _)| self.has(id))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        let dropped = self.dropped;
        self.entries
            .iter_mut()
            .enumerate()
            .filter(move |(id, _)| dropped >> id & 1 == 0)
            .map(|(_, entry)| entry)
    }

    pub fn ids(&self) -> Vec<usize> {
        self.ids_where(|_| true)
    }

    pub fn ids_where(&self, wanted: impl Fn(&T) -> bool) -> Vec<usize> {
        self.iter().filter(|(_, entry)| wanted(entry)).map(|(id, _)| id).collect()
    }
}

impl<T> Index<usize> for Table<T> {
    type Output = T;

    fn index(&self, id: usize) -> &T {
        &self.entries[id]
    }
}

impl<T> IndexMut<usize> for Table<T> {
    fn index_mut(&mut self, id: usize) -> &mut T {
        &mut self.entries[id]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Logic {
    pub settings: Table<Setting>,
    pub randoms: Table<Domain>,
    pub items: Table<Item>,
    pub variables: Table<Variable>,
    pub resources: Table<Resource>,
    pub rules: Table<Expr>,
    pub places: Table<Place>,
    pub steps: Table<Step>,
    pub shuffles: Table<Shuffle>,
    pub constraints: Table<Constraint>,
    pub start: usize,
    pub goal: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    Bool,
    Range(i64, i64),
    /// The one enum, `Mode`, which has three values.
    Mode,
    /// Its values are positions in this list.
    Items(Vec<usize>),
}

impl Domain {
    pub fn bounds(&self) -> (i64, i64) {
        match self {
            Self::Bool => (0, 1),
            Self::Range(low, high) => (*low, *high),
            Self::Mode => (0, 2),
            Self::Items(items) => (0, items.len() as i64 - 1),
        }
    }
}

/// It defaults to its lowest value, and requests set it to `chosen`.
#[derive(Clone, Debug)]
pub struct Setting {
    pub domain: Domain,
    pub is_trick: bool,
    pub chosen: i64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ItemKind {
    #[default]
    Plain,
    Consumable,
    Filler,
    /// The item of the event with this step.
    Event(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Item {
    pub kind: ItemKind,
    pub copies: i64,
    pub starting: i64,
    pub gives: Vec<(usize, i64)>,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub domain: Domain,
    pub initial: Expr,
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub floor: Expr,
    pub capacity: Expr,
    pub initial: Option<Expr>,
}

/// A region or a node.
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub parent: Option<usize>,
    pub is_node: bool,
    pub detached: bool,
    pub needs: Expr,
    pub on_enter: Vec<Effect>,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// The place that it is written in.
    pub scope: usize,
    pub kind: StepKind,
    pub needs: Expr,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    Location { fixed: Option<usize> },
    Event { item: usize },
    Action,
    Link(Ends),
    Lock { ends: Ends, named: bool, always: Expr },
    Warp { to: usize },
    View { location: usize },
}

#[derive(Clone, Copy, Debug)]
pub struct Ends {
    pub from: usize,
    pub to: usize,
    pub two_way: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pairing {
    OneWay,
    TwoWay,
    Freely,
}

/// Row `n` has the ends `2n` and `2n + 1`.
#[derive(Clone, Debug)]
pub struct Shuffle {
    pub pairing: Pairing,
    pub ends: Vec<End>,
}

#[derive(Clone, Debug)]
pub struct End {
    pub nodes: Vec<usize>,
    /// True for a right end.
    pub needs: Expr,
}

#[derive(Clone, Debug)]
pub enum Effect {
    Set(usize, Expr),
    Refill(usize, Option<Expr>),
}

/// One entry of a selector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick {
    /// The top stands for `everything`.
    Place(usize),
    Step(usize),
    Item(usize),
}

pub type Selector = Vec<Pick>;

/// An empty selector stands for a clause that is left out.
#[derive(Clone, Debug)]
pub enum Constraint {
    ItemsTo { items: Selector, places: Selector },
    PlacesTo { places: Selector, items: Selector },
    Forbid { items: Selector, places: Selector },
    Require(Expr),
    Reachable { chosen: Selector, except: Selector },
    NoGamble { havens: Selector, except: Selector },
    NoSoftlockAt { nodes: Selector, except: Selector },
    NoSoftlockBy(Selector),
    AllowSoftlockBy(Selector),
}

/// Truth values are 0 and 1, and any count but 0 is true.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub op: Op,
    pub args: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Truth(bool),
    Number(i64),
    Mode(i64),
    Setting(usize),
    /// For a list of items, the count of the one picked.
    Random(usize),
    /// Whether a random picked this item.
    Picked {
        random: usize,
        item: usize,
    },
    Item(usize),
    Variable(usize),
    Level(usize),
    Capacity(usize),
    Rule(usize),
    Visited(usize),
    Collected(usize),
    Opened(usize),
    Placed {
        items: Selector,
        places: Selector,
    },
    Joined {
        shuffle: usize,
        ends: [usize; 2],
    },
    Count(Vec<usize>),
    Any(Vec<usize>),
    All(Vec<usize>),
    Not,
    Negate,
    And,
    Or,
    Binary(Binary),
    If,
    /// The subject, then the values that it is compared with.
    In,
    /// The subject, a pattern and a result for each arm, and the result of `_`.
    Match,
    SpendItem(usize),
    SpendLevel(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Op {
    pub fn of(self, args: impl Into<Vec<Expr>>) -> Expr {
        Expr { op: self, args: args.into() }
    }

    pub fn leaf(self) -> Expr {
        self.of([])
    }
}

impl Binary {
    pub fn of(self, left: Expr, right: Expr) -> Expr {
        Op::Binary(self).of([left, right])
    }
}

pub fn number(value: i64) -> Expr {
    Op::Number(value).leaf()
}

impl Default for Expr {
    fn default() -> Self {
        Op::Truth(true).leaf()
    }
}

impl Expr {
    pub fn is_true(&self) -> bool {
        self.op == Op::Truth(true)
    }

    pub fn reads_placed(&self) -> bool {
        matches!(self.op, Op::Placed { .. }) || self.args.iter().any(Self::reads_placed)
    }
}

/// How many copies of each item. No entry is 0.
pub type Multiset = BTreeMap<usize, i64>;

/// Every multiset with at most so many copies of each of these items.
pub fn multisets(most: impl IntoIterator<Item = (usize, i64)>) -> Vec<Multiset> {
    let mut all = vec![Multiset::new()];
    for (item, most) in most {
        let without = all.clone();
        for count in 1..=most {
            all.extend(without.iter().map(|set| set.clone().into_iter().chain([(item, count)]).collect()));
        }
    }
    all
}

/// A whole or partial placement.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Placement {
    /// By open location. `None` is an empty one.
    pub items: BTreeMap<usize, Option<usize>>,
    pub randoms: BTreeMap<usize, i64>,
    /// From a shuffle and an end to the other end. Only a shuffle that pairs freely has right ends as keys.
    pub joins: BTreeMap<(usize, usize), usize>,
}

impl Placement {
    pub fn join(&mut self, logic: &Logic, shuffle: usize, end: usize, other: usize) {
        self.joins.insert((shuffle, end), other);
        if logic.shuffles[shuffle].pairing == Pairing::Freely {
            self.joins.insert((shuffle, other), end);
        }
    }
}

/// A game in progress.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub have: Multiset,
    pub done: Vec<usize>,
    pub skip: Vec<usize>,
    pub at: Option<usize>,
}

impl Step {
    pub fn is_location(&self) -> bool {
        matches!(self.kind, StepKind::Location { .. })
    }

    pub fn is_open(&self) -> bool {
        matches!(self.kind, StepKind::Location { fixed: None })
    }

    /// Whether it is a location or an event.
    pub fn is_spot(&self) -> bool {
        matches!(self.kind, StepKind::Location { .. } | StepKind::Event { .. })
    }

    pub fn is_named_lock(&self) -> bool {
        matches!(self.kind, StepKind::Lock { named: true, .. })
    }

    pub fn fixed_item(&self) -> Option<usize> {
        match self.kind {
            StepKind::Location { fixed } => fixed,
            StepKind::Event { item } => Some(item),
            _ => None,
        }
    }
}

impl Logic {
    pub fn filler(&self) -> Option<usize> {
        self.items.iter().find(|(_, item)| item.kind == ItemKind::Filler).map(|(id, _)| id)
    }

    pub fn nodes(&self) -> Vec<usize> {
        self.places.ids_where(|place| place.is_node)
    }

    pub fn open_locations(&self) -> Vec<usize> {
        self.steps.ids_where(Step::is_open)
    }

    /// The copies that are not fixed, one entry for each, sorted.
    pub fn pool(&self) -> Vec<usize> {
        let fixed =
            |item| self.steps.iter().filter(|(_, step)| step.fixed_item() == Some(item)).count() as i64;
        self.items.iter().flat_map(|(id, item)| (fixed(id)..item.copies).map(move |_| id)).collect()
    }

    /// Every list of effects.
    pub fn blocks_mut(&mut self) -> Vec<&mut Vec<Effect>> {
        let items = self.items.values_mut().map(|item| &mut item.effects);
        let places = self.places.values_mut().map(|place| &mut place.on_enter);
        items.chain(places).chain(self.steps.values_mut().map(|step| &mut step.effects)).collect()
    }

    /// Every expression that is not part of another.
    pub fn expressions_mut(&mut self) -> Vec<&mut Expr> {
        fn of_effect(effect: &mut Effect) -> Option<&mut Expr> {
            match effect {
                Effect::Set(_, value) => Some(value),
                Effect::Refill(_, by) => by.as_mut(),
            }
        }
        let mut all = vec![&mut self.goal];
        all.extend(self.rules.values_mut());
        all.extend(self.variables.values_mut().map(|variable| &mut variable.initial));
        all.extend(self.items.values_mut().flat_map(|item| &mut item.effects).filter_map(of_effect));
        all.extend(
            self.shuffles.values_mut().flat_map(|shuffle| &mut shuffle.ends).map(|end| &mut end.needs),
        );
        for resource in self.resources.values_mut() {
            all.extend(
                [&mut resource.floor, &mut resource.capacity].into_iter().chain(&mut resource.initial),
            );
        }
        for place in self.places.values_mut() {
            all.push(&mut place.needs);
            all.extend(place.on_enter.iter_mut().filter_map(of_effect));
        }
        for step in self.steps.values_mut() {
            all.push(&mut step.needs);
            all.extend(step.effects.iter_mut().filter_map(of_effect));
            if let StepKind::Lock { always, .. } = &mut step.kind {
                all.push(always);
            }
        }
        for constraint in self.constraints.values_mut() {
            if let Constraint::Require(condition) = constraint {
                all.push(condition);
            }
        }
        all
    }

    /// Whether `inner` is `outer` or is written inside it.
    pub fn is_within(&self, inner: usize, outer: usize) -> bool {
        inner == outer || self.places[inner].parent.is_some_and(|parent| self.is_within(parent, outer))
    }
}
