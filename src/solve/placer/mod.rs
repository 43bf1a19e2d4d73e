//! The placement problem, decided by a solver.
//!
//! An integer says how many copies of each kind lie in each class of slots. Every model is played. One that is
//! not valid teaches a constraint that rules it out and that every valid placement obeys, so the loop ends with
//! a valid placement or with a proof that there is none.

mod lessons;

use encodings::{Bool, Budget, Engine, Formula, Int, Solver, Unknown};

use super::encoding::{Encoding, Kind};
use super::problem::Problem;
use super::verify::{Judgement, judge};
use crate::play::{Effort, FRESH, Gate, Trial};
use crate::world::{Content, Placement, SpotId};

const TRADE_LIMIT: usize = 4;

pub(crate) struct Placer<'a> {
    problem: &'a Problem<'a>,
    budget: &'a Budget,
    pub encoding: Encoding<'a>,
    solver: Solver,
    pub classes: Vec<Vec<SpotId>>,
    /// By kind: one entry for each copy.
    pub kinds: Vec<Vec<Content>>,
    /// By kind and class.
    pub counts: Vec<Vec<Int>>,
    /// By kind of the stock: its index in `kinds`.
    stocked: Vec<usize>,
}

/// A valid placement, and its counts by kind and class.
#[derive(Clone)]
pub(crate) struct Witness {
    pub placement: Placement,
    pub counts: Vec<Vec<usize>>,
}

impl<'a> Placer<'a> {
    pub fn new(problem: &'a Problem<'a>, engine: Engine, budget: &'a Budget) -> Self {
        Self::build(problem, engine, budget, false)
    }

    /// The eager encoding, whatever its size, with its variables named.
    pub fn formula(problem: &Problem) -> Formula {
        Placer::build(problem, Engine::Varisat, &Budget::default(), true).encoding.formula
    }

    fn build(problem: &'a Problem<'a>, engine: Engine, budget: &'a Budget, is_eager: bool) -> Self {
        let (board, world) = (problem.board, &problem.board.world);
        let mut encoding = Encoding::new(board, &problem.given);
        let (classes, lots) = (problem.classes(), problem.kinds());
        let copies = |lots: &Vec<usize>| {
            lots.iter()
                .flat_map(|&lot| std::iter::repeat_n(problem.lots[lot].content, problem.lots[lot].copies))
                .collect()
        };
        let kinds: Vec<Vec<Content>> = lots.iter().map(copies).collect();
        let formula = &mut encoding.formula;
        let mut counts = Vec::new();
        for (lots, copies) in lots.iter().zip(&kinds) {
            let names = lots.iter().map(|&lot| {
                problem.lots[lot].content.item().map_or("nothing", |item| &world.items[item].head.path)
            });
            let names = if is_eager { names.collect::<Vec<_>>().join(", ") } else { String::new() };
            let row = classes.iter().map(|class| {
                let fits =
                    |&lot: &usize| class.iter().any(|slot| problem.fits(problem.lots[lot].content, *slot));
                if !lots.iter().any(fits) {
                    return formula.constant(0);
                }
                let places =
                    || class.iter().map(|&slot| &*world.spots[slot].head.path).collect::<Vec<_>>().join(", ");
                let name =
                    if is_eager { format!("copies of [{names}] in [{}]", places()) } else { String::new() };
                formula.integer(name, 0, copies.len().min(class.len()) as i64)
            });
            counts.push(row.collect::<Vec<Int>>());
        }
        let rows = counts.iter().zip(&kinds).map(|(row, copies)| (row.clone(), copies.len()));
        let columns = classes
            .iter()
            .enumerate()
            .map(|(at, class)| (counts.iter().map(|row| row[at]).collect(), class.len()));
        for (counts, total) in rows.chain(columns) {
            let sum = formula.sum(counts.into_iter().map(|count| (1, count)));
            let adds_up = formula.is(sum, total as i64);
            formula.assert(adds_up);
        }

        let stocked: Vec<usize> =
            (0..kinds.len()).filter(|&kind| problem.useful_item(kinds[kind][0]).is_some()).collect();
        for &kind in &stocked {
            let sources = counts[kind]
                .iter()
                .zip(&classes)
                .map(|(&count, class)| (count, board.circuit.established[class[0]]));
            let sources = sources.filter(|&(count, _)| encoding.formula.bounds(count).1 > 0).collect();
            encoding
                .stock
                .push(Kind { copies: kinds[kind].iter().filter_map(|copy| copy.item()).collect(), sources });
        }
        let mut placer = Self {
            problem,
            budget,
            encoding,
            solver: Solver::new(engine, budget),
            classes,
            kinds,
            counts,
            stocked,
        };
        placer.assert_requires();
        if is_eager || placer.encoding.is_small() {
            let also: Vec<(Bool, Gate)> = (0..placer.classes.len())
                .map(|class| (placer.holds_wanted(class), placer.gate(class)))
                .collect();
            let effort = Effort::unlimited(budget);
            let quest = problem.rules.quest(world, &problem.given);
            placer.encoding.assert_reachable(
                &Trial::new(board, &problem.given, &FRESH, &effort),
                &quest,
                &also,
            );
        }
        placer
    }

    fn gate(&self, class: usize) -> Gate {
        self.problem.board.circuit.established[self.classes[class][0]]
    }

    fn cells(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let classes = self.classes.len();
        (0..self.kinds.len()).flat_map(move |kind| (0..classes).map(move |class| (kind, class)))
    }

    fn is_wanted(&self, kind: usize, class: usize) -> bool {
        self.problem.rules.wants(self.classes[class][0], self.kinds[kind][0])
    }

    /// Whether the class holds something that must be collected.
    fn holds_wanted(&mut self, class: usize) -> Bool {
        if self.problem.rules.wants(self.classes[class][0], Content::Undecided) {
            return Bool::TRUE;
        }
        let wanted: Vec<usize> = (0..self.kinds.len()).filter(|&kind| self.is_wanted(kind, class)).collect();
        let holds: Vec<Bool> = wanted
            .into_iter()
            .map(|kind| self.encoding.formula.at_least(self.counts[kind][class], 1))
            .collect();
        self.encoding.formula.any(holds)
    }

    fn assert_requires(&mut self) {
        let (world, given) = (&self.problem.board.world, &self.problem.given);
        let mut tallies = Vec::new();
        for tally in &world.tallies {
            let is_counted = |&(kind, class): &(usize, usize)| {
                self.kinds[kind][0].is_in(&tally.items) && tally.spots.contains(&self.classes[class][0])
            };
            let mut terms: Vec<_> =
                self.cells().filter(is_counted).map(|(kind, class)| (1, self.counts[kind][class])).collect();
            let decided =
                tally.spots.iter().filter(|&&spot| given.contents[spot].is_in(&tally.items)).count();
            terms.push((1, self.encoding.formula.constant(decided as i64)));
            tallies.push(self.encoding.formula.sum(terms));
        }
        self.problem.rules.requires.iter().for_each(|&(_, require)| self.encoding.require(require, &tallies));
    }

    /// A valid placement in which the assumptions hold, if there is one.
    pub fn solve(&mut self, assuming: &[Bool]) -> Result<Option<Witness>, Unknown> {
        while let Some(model) = self.solver.solve(&mut self.encoding.formula, assuming)? {
            let mut placement = self.problem.given.clone();
            self.encoding.read_layout(&model, &mut placement);
            let value = |&count: &Int| model.integer(&self.encoding.formula, count) as usize;
            let counts: Vec<Vec<usize>> =
                self.counts.iter().map(|row| row.iter().map(value).collect()).collect();
            let mut witness = Witness { placement, counts };
            self.lay_out(&mut witness);
            match self.lesson(&witness)? {
                Some(options) => self.encoding.assert_any(options),
                None => return Ok(Some(witness)),
            }
        }
        Ok(None)
    }

    /// Fills the witness's slots to match its counts.
    fn lay_out(&self, witness: &mut Witness) {
        let mut slots: Vec<_> = self.classes.iter().map(|class| class.iter()).collect();
        let mut copies: Vec<_> = self.kinds.iter().map(|kind| kind.iter()).collect();
        for (kind, class) in self.cells() {
            let pairs = slots[class].by_ref().take(witness.counts[kind][class]).zip(&mut copies[kind]);
            pairs.for_each(|(&slot, &copy)| witness.placement.contents[slot] = copy);
        }
    }

    /// Tries to get one more of the kind into the class by a single trade that keeps the witness valid and its
    /// counts at least `least`. That saves a call to the solver, and decides nothing by failing.
    pub fn trade(
        &self,
        witness: &mut Witness,
        least: &[Vec<usize>],
        kind: usize,
        class: usize,
    ) -> Result<bool, Unknown> {
        let (problem, world) = (self.problem, &self.problem.board.world);
        let is_spare = |kind: usize, class: usize| witness.counts[kind][class] > least[kind][class];
        let fits = |kind: usize, class: usize| self.encoding.formula.bounds(self.counts[kind][class]).1 > 0;
        let trades = self
            .cells()
            .filter(|&(other, from)| is_spare(other, class) && is_spare(kind, from) && fits(other, from));
        for (other, from) in trades.take(TRADE_LIMIT).collect::<Vec<_>>() {
            let mut traded = witness.clone();
            traded.counts[kind][from] -= 1;
            traded.counts[kind][class] += 1;
            traded.counts[other][class] -= 1;
            traded.counts[other][from] += 1;
            self.lay_out(&mut traded);
            if problem.rules.unmet(world, &traded.placement).next().is_none()
                && let Judgement::Valid(_) =
                    judge(problem.board, problem.rules, &traded.placement, &Effort::unlimited(self.budget))?
            {
                *witness = traded;
                return Ok(true);
            }
        }
        Ok(false)
    }
}
