//! A world as constraints.
//!
//! The variables are the layout (each random's value, each shuffle's pairing) and a *stock*: how many copies
//! of each kind of item lie behind each gate of the circuit, or are in hand from the start. That the player
//! gets far enough is said in two ways, both of which every real play satisfies:
//!
//! - *eagerly*, by a variable for each gate and ranks that keep a loop from supporting itself (`gates`), with
//!   sums over the doors paid for and a level for each resource at each place (`levels`);
//! - *lazily*, by playing a model and, where the player gets stuck, learning that something more must lie
//!   within what was reached (`cut`).
//!
//! The first is complete in itself for some worlds, but grows fast, so large worlds use only the second.

mod cut;
mod gates;
mod levels;
mod terms;

use encodings::{Bool, Engine, Formula, Int, Model};

pub(crate) use self::terms::Terms;
use crate::play::{Board, Choice, Gate, GateKind, Join};
use crate::world::{Domain, ExprId, ItemId, Leaf, NodeId, Placement};

/// Worlds with at most this many gates, and this many gates times sources of items, are encoded eagerly too.
const EAGER_GATES: usize = 200;
const EAGER_SIZE: usize = 8000;

/// Copies that are as good as each other, and where they can come from.
pub(crate) struct Kind {
    /// One entry for each copy.
    pub copies: Vec<ItemId>,
    /// How many are behind each gate.
    pub sources: Vec<(Int, Gate)>,
}

pub(crate) struct Encoding<'a> {
    pub board: &'a Board,
    pub formula: Formula,
    pub randoms: Vec<Int>,
    /// By shuffle, left end and right end.
    pub joins: Vec<Vec<Vec<Bool>>>,
    pub stock: Vec<Kind>,
    /// Whether the stock is held from the start, rather than found.
    pub is_stock_in_hand: bool,
}

/// What a solver is to be given.
#[derive(Clone, Copy)]
pub(crate) enum Workload {
    /// The layout, and lessons about it.
    Layout,
    /// That and all that a play reads.
    Play,
    /// That and a sum to minimise.
    Objective,
}

impl Board {
    /// The solver to use unless one is forced: z3 where there is arithmetic, if it is built in.
    pub(crate) fn engine(&self, forced: Option<Engine>, workload: Workload) -> Engine {
        let is_sum = |kind: &GateKind| matches!(kind, GateKind::Sum(..) | GateKind::Gained(_, 2..));
        let reads_count = |(_, leaves): &(Gate, Vec<Leaf>)| {
            leaves.iter().any(|leaf| matches!(*leaf, Leaf::Count(item) if self.world.items[item].most > 1))
        };
        let has_arithmetic =
            self.world.randoms.iter().any(|random| matches!(random.domain, Domain::Number(_)))
                || match workload {
                    Workload::Layout => false,
                    Workload::Play => {
                        self.spends
                            || self.circuit.kinds.iter().any(is_sum)
                            || self.circuit.tests.iter().any(reads_count)
                    }
                    Workload::Objective => true,
                };
        forced.unwrap_or(if has_arithmetic && Engine::Z3.is_available() {
            Engine::Z3
        } else {
            Engine::Varisat
        })
    }
}

impl<'a> Encoding<'a> {
    /// Variables for what `given` leaves undecided of the layout, and an empty stock.
    pub fn new(board: &'a Board, given: &Placement) -> Self {
        let (world, mut formula) = (&board.world, Formula::default());
        let randoms = world.randoms.iter().zip(&given.randoms).map(|(random, value)| match value {
            Some(value) => formula.constant(*value),
            None => {
                let range = random.domain.range();
                formula.integer(format!("random {}", random.head.path), range.low, range.high)
            }
        });
        let randoms = randoms.collect();
        let joins = world.shuffles.iter().zip(&given.joins).map(|(shuffle, given)| {
            let ends = given.len();
            let mut joins = vec![vec![Bool::FALSE; ends]; ends];
            let name = |end: &[NodeId]| &world.nodes[end[0]].head.path;
            for (left, right) in (0..ends).flat_map(|left| (0..ends).map(move |right| (left, right))) {
                joins[left][right] = match given[left] {
                    Some(joined) => (joined as usize == right).into(),
                    None if given.contains(&Some(right as u32)) => Bool::FALSE,
                    None if shuffle.freely && right <= left => joins[right][left],
                    None => formula.boolean(format!(
                        "shuffle {} joins {} to {}",
                        shuffle.head.path,
                        name(&shuffle.left[left]),
                        name(&shuffle.right[right])
                    )),
                };
            }
            for end in 0..ends {
                formula.assert_exactly_one(&joins[end]);
                formula.assert_exactly_one(&joins.iter().map(|row| row[end]).collect::<Vec<_>>());
            }
            joins
        });
        Self { board, randoms, joins: joins.collect(), formula, stock: Vec::new(), is_stock_in_hand: false }
    }

    pub fn is_small(&self) -> bool {
        let (gates, sources) =
            (self.board.circuit.kinds.len(), self.stock.iter().map(|kind| kind.sources.len()));
        gates <= EAGER_GATES && gates * sources.sum::<usize>() <= EAGER_SIZE
    }

    /// The term for a `Random` or a `Joined` leaf.
    fn layout_term(
        randoms: &[Int],
        joins: &[Vec<Vec<Bool>>],
        formula: &mut Formula,
        leaf: Leaf,
    ) -> Option<Int> {
        match leaf {
            Leaf::Random(random) => Some(randoms[random]),
            Leaf::Joined(shuffle, left, right) => {
                Some(formula.indicator(joins[shuffle][left as usize][right as usize]))
            }
            _ => None,
        }
    }

    /// Asserts a `require`. `tallies` has a term for each `placed` that it reads.
    pub fn require(&mut self, require: ExprId, tallies: &[Int]) {
        let mut read = |formula: &mut Formula, leaf| match leaf {
            Leaf::Placed(tally) => tallies[tally],
            _ => Self::layout_term(&self.randoms, &self.joins, formula, leaf)
                .expect("a `require` reads no play"),
        };
        let holds = Terms::new(&self.board.world.exprs, &mut self.formula, &mut read).truth(require);
        self.formula.assert(holds);
    }

    /// Decides the layout of `placement` as the model has it.
    pub fn read_layout(&self, model: &Model, placement: &mut Placement) {
        placement.randoms =
            self.randoms.iter().map(|&value| Some(model.integer(&self.formula, value))).collect();
        let partner = |row: &Vec<Bool>| {
            row.iter().position(|&joined| model.boolean(&self.formula, joined)).map(|right| right as u32)
        };
        placement.joins = self.joins.iter().map(|rows| rows.iter().map(partner).collect()).collect();
    }

    /// One condition for each choice in the layout of `placement` that a player could notice: that it is made
    /// otherwise. They can notice only the joins of ends that are near.
    pub fn departures(&mut self, placement: &Placement, is_near: impl Fn(NodeId) -> bool) -> Vec<Bool> {
        let world = &self.board.world;
        let departures = placement.choices(world).into_iter().filter_map(|choice| match choice {
            Choice::Random(random, value) => {
                self.board.hazards.felt[random].then(|| !self.formula.is(self.randoms[random], value))
            }
            Choice::Join(Join { shuffle: id, left, right }) => {
                let (shuffle, left, right) = (&world.shuffles[id], left as usize, right as usize);
                let mut nodes = shuffle.left[left].iter().chain(&shuffle.right[right]);
                nodes.any(|&node| is_near(node)).then(|| !self.joins[id][left][right])
            }
        });
        departures.collect()
    }

    pub fn assert_any(&mut self, options: impl IntoIterator<Item = Bool>) {
        let any = self.formula.any(options);
        self.formula.assert(any);
    }
}
