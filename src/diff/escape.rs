//! How far a change spreads, where the player can always get back in both games.
//!
//! Call an atom *ahead* once some inventory is known to get it in the first game and not in the second. If any
//! other atom can be, then in some play one of them is the first: a rule gives it from atoms that are ahead or
//! that both games have. A solver looks for such an *escape*, until there is none.
//!
//! That the second game lacks an atom is easy to say: a set that is closed under its rules lacks it. That the
//! first has it needs a loop not to support itself, which is learnt from each model in which one does.
//!
//! The second player pays for the doors that the first does, and can afford to while no key is ahead. Prices are
//! only added up, not paid in order, so with doors an atom may count as ahead that is not.

use encodings::{Bool, Budget, Engine, Formula, Int, Model, Solver, Unknown};
use fixedbitset::FixedBitSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;

use super::joint::Way;
use super::layout::Common;
use super::rules::{Language, Rules, Supply};
use super::search::{Probe, Search};
use crate::kit::Dice;
use crate::solve::{Encoding, Terms};
use crate::world::Leaf;

/// A rule that reads more atoms than this is counting, which solvers find hard, so it is asked about last.
const MANY_READS: usize = 24;
/// An inventory that escapes is tried again with all but one in this many of the other items added.
const FULLER: [usize; 5] = [2, 4, 8, 16, 32];

/// The targets that may be ahead, or `None` if the games are not of this kind. The search is given inventories that
/// show them, as far as doors allow.
pub(super) fn suspects(search: &mut Search, budget: &Budget) -> Option<FixedBitSet> {
    let (way, layouts) = (search.way, search.layouts);
    let mut language = Language::new(way.joint);
    let first = Rules::of(way.joint, way.from, &mut language)?;
    let second = Rules::of(way.joint, way.to, &mut language)?;
    let mut escapes = Escapes::new(way, &language, [&first, &second], layouts);
    let mut solver = Solver::new(Engine::Varisat, budget);
    let mut is_counting = false;
    let unsettled = loop {
        let (counting, plain): (Vec<usize>, Vec<usize>) =
            escapes.exposed().into_iter().partition(|&rule| first.reads[rule].len() > MANY_READS);
        if is_counting {
            let targets = |atoms: &mut dyn Iterator<Item = usize>| {
                let mut targets = way.joint.no_targets();
                targets.extend(atoms.filter(|&atom| atom <= way.joint.goal()));
                targets
            };
            let counted = targets(&mut counting.iter().flat_map(|&rule| &first.reads[rule]).copied());
            let heads = targets(&mut counting.iter().map(|&rule| first.list[rule].head));
            let shown = search.wander(&counted, &heads, budget);
            if shown.iter().any(|&target| !escapes.ahead[target]) {
                escapes.ahead.extend(shown);
                is_counting = false;
                continue;
            }
        }
        let found = &mut |probe: &Probe| search.probe(probe, budget);
        match (escapes.find(if is_counting { &counting } else { &plain }, &mut solver, found), is_counting) {
            (Ok(true), _) => is_counting = false,
            (Ok(false), false) => is_counting = true,
            (Ok(false), true) => break Vec::new(),
            (Err(_), false) => break [plain, counting].concat(),
            (Err(_), true) => break counting,
        }
    };
    if !unsettled.is_empty() {
        unsettled.into_iter().for_each(|rule| escapes.ahead.insert(first.list[rule].head));
        // With no solver left, whatever could follow is under suspicion.
        while let exposed = escapes.exposed()
            && !exposed.is_empty()
        {
            exposed.into_iter().for_each(|rule| escapes.ahead.insert(first.list[rule].head));
        }
    }
    Some(escapes.ahead.ones().take_while(|&atom| atom <= way.joint.goal()).collect())
}

/// The variables that both games read.
struct Shared<'a> {
    language: &'a Language,
    encoding: Encoding<'a>,
    /// By position in the stock.
    counts: Vec<Int>,
}

struct Escapes<'a> {
    way: Way<'a>,
    first: &'a Rules,
    second: &'a Rules,
    layouts: &'a Common<'a>,
    shared: Shared<'a>,
    /// By atom: whether the first player has it so far, and whether the second ever can.
    has: Vec<Bool>,
    can: Vec<Bool>,
    /// By price: whether the first player has paid it, and whether the second is known to afford it.
    paid: Vec<Bool>,
    affordable: Vec<Bool>,
    /// By rule of the first game: whether it applies, and whether the second game has it too.
    bodies: Vec<Bool>,
    is_common: Vec<bool>,
    ahead: FixedBitSet,
    dice: Dice,
}

impl Shared<'_> {
    fn count(formula: &mut Formula, counts: &[Int], supply: &Supply, on: &[Bool]) -> Int {
        let mut terms = vec![(1, formula.constant(supply.starting))];
        for &(stock, most, each) in &supply.held {
            let most = formula.constant(most.into());
            terms.push((each, formula.min(counts[stock], most)));
        }
        terms.extend(supply.found.iter().map(|&(spot, each)| (each, formula.indicator(on[spot]))));
        formula.sum(terms)
    }

    /// Whether each of the `chosen` rules applies to a player who has the atoms `on` and pays `paid`.
    fn bodies(
        &mut self,
        rules: &Rules,
        chosen: impl Iterator<Item = usize>,
        on: &[Bool],
        paid: &[Bool],
    ) -> Vec<Bool> {
        let Encoding { formula, randoms, joins, .. } = &mut self.encoding;
        let atoms = self.language.atoms;
        let mut read = |formula: &mut Formula, leaf| {
            let truth = match leaf {
                Leaf::Count(item) => return Self::count(formula, &self.counts, &rules.supplies[item], on),
                Leaf::Random(random) => return randoms[random],
                Leaf::Visited(node) => formula.any(on[atoms.places(node.index())].iter().copied()),
                Leaf::Collected(spot) => on[spot],
                Leaf::Opened(lock) => on[atoms.lock(lock.index())],
                Leaf::Variable(price) => paid[price],
                Leaf::Joined(shuffle, left, right) => joins[shuffle][left as usize][right as usize],
                Leaf::Level(_) | Leaf::Placed(_) => unreachable!("no rule reads {leaf:?}"),
            };
            formula.indicator(truth)
        };
        let mut terms = Terms::new(&self.language.exprs, formula, &mut read);
        let bodies = chosen.map(|index| match rules.list[index].at.map_or(Bool::TRUE, |at| on[at]) {
            Bool::FALSE => Bool::FALSE,
            at => {
                let needs = terms.truth(rules.list[index].needs);
                terms.formula.all([at, needs])
            }
        });
        bodies.collect()
    }
}

impl<'a> Escapes<'a> {
    fn new(
        way: Way<'a>,
        language: &'a Language,
        [first, second]: [&'a Rules; 2],
        layouts: &'a Common<'a>,
    ) -> Self {
        let mut encoding = layouts.encoding();
        let formula = &mut encoding.formula;
        let counts: Vec<Int> =
            way.joint.stock.iter().map(|stock| formula.integer("", 0, stock.copies.into())).collect();
        let mut fresh = |len: usize| (0..len).map(|_| formula.boolean("")).collect::<Vec<_>>();
        let [mut has, can] = [(); 2].map(|()| fresh(language.atoms.len));
        let [paid, affordable] = [(); 2].map(|()| fresh(language.prices.len()));
        let keys: FxHashSet<usize> = language.prices.iter().map(|price| price.key).collect();
        let key_spots: FxHashSet<usize> =
            keys.iter().flat_map(|&key| &first.supplies[key].found).map(|it| it.0).collect();
        for (atom, has) in has.iter_mut().enumerate() {
            if first.giving[atom].is_empty() || (first.reading[atom].is_empty() && !key_spots.contains(&atom))
            {
                *has = Bool::FALSE;
            }
        }
        for key in keys {
            let prices = language.prices.iter().zip(&paid).filter(|(price, _)| price.key == key);
            let spent: Vec<_> =
                prices.map(|(price, &paid)| (price.amount, formula.indicator(paid))).collect();
            let (spent, gained) =
                (formula.sum(spent), Shared::count(formula, &counts, &first.supplies[key], &has));
            let is_enough = formula.le(spent, gained);
            formula.assert(is_enough);
        }
        let copied: Vec<Bool> =
            paid.iter().zip(&affordable).map(|(&paid, &may)| formula.all([paid, may])).collect();

        let mut shared = Shared { language, encoding, counts };
        let bodies = shared.bodies(first, 0..first.list.len(), &has, &paid);
        for (&has, giving) in has.iter().zip(&first.giving) {
            shared.encoding.assert_any(giving.iter().map(|&rule| bodies[rule]).chain([!has]));
        }
        for (rule, body) in second.list.iter().zip(shared.bodies(second, 0..second.list.len(), &can, &copied))
        {
            shared.encoding.assert_any([!body, can[rule.head]]);
        }
        let known: FxHashSet<_> = second.list.iter().collect();
        let counts_alike = |leaf: &Leaf| !matches!(*leaf, Leaf::Count(item) if first.supplies[item] != second.supplies[item]);
        let is_common = first.list.iter().zip(&first.leaves);
        let is_common =
            is_common.map(|(rule, leaves)| known.contains(rule) && leaves.iter().all(counts_alike)).collect();
        let (ahead, dice) = (FixedBitSet::with_capacity(language.atoms.len), Dice::new(0));
        Self {
            way,
            first,
            second,
            layouts,
            shared,
            has,
            can,
            paid,
            affordable,
            bodies,
            is_common,
            ahead,
            dice,
        }
    }

    /// Whether the second player has the keys for the price whenever the first does.
    fn can_afford(&self, price: usize) -> bool {
        let key = self.shared.language.prices[price].key;
        let supply = &self.first.supplies[key];
        *supply == self.second.supplies[key] && supply.found.iter().all(|found| !self.ahead[found.0])
    }

    /// The rules by which an escape could come.
    fn exposed(&self) -> Vec<usize> {
        let is_exposed = |&index: &usize| {
            let rule = &self.first.list[index];
            !self.ahead[rule.head] && (self.differs(index) || self.leads(index).next().is_some())
        };
        (0..self.first.list.len()).filter(is_exposed).collect()
    }

    /// Whether the rule could serve the first player and not a second who has the same atoms.
    fn differs(&self, rule: usize) -> bool {
        let is_dear = |leaf: &Leaf| matches!(*leaf, Leaf::Variable(price) if !self.can_afford(price.index()));
        !self.is_common[rule] || self.first.leaves[rule].iter().any(is_dear)
    }

    /// The atoms that are ahead, of those that the rule depends on.
    fn leads(&self, rule: usize) -> impl Iterator<Item = usize> {
        self.first.reads[rule]
            .iter()
            .chain(&self.first.list[rule].at)
            .copied()
            .filter(|&atom| self.ahead[atom])
    }

    /// Whether an escape comes by the rule.
    fn escape_by(&mut self, rule: usize) -> Bool {
        let mut parts = vec![self.bodies[rule], !self.can[self.first.list[rule].head]];
        let leads = (!self.differs(rule)).then(|| self.leads(rule).collect::<Vec<_>>());
        let formula = &mut self.shared.encoding.formula;
        // This follows, but to see that through two sums is a pigeonhole problem.
        if let Some(leads) = leads {
            let leads: Vec<Bool> =
                leads.into_iter().map(|atom| formula.all([self.has[atom], !self.can[atom]])).collect();
            parts.push(formula.any(leads));
        }
        formula.all(parts)
    }

    /// Looks for an escape by one of the rules, and notes what is ahead there.
    fn find(
        &mut self,
        rules: &[usize],
        solver: &mut Solver,
        found: &mut dyn FnMut(&Probe),
    ) -> Result<bool, Unknown> {
        if rules.is_empty() {
            return Ok(false);
        }
        let affordable = self.affordable.iter().enumerate();
        let mut assumed: Vec<Bool> =
            affordable.map(|(price, &it)| if self.can_afford(price) { it } else { !it }).collect();
        let escapes: Vec<Bool> = rules.iter().map(|&rule| self.escape_by(rule)).collect();
        let formula = &mut self.shared.encoding.formula;
        assumed.extend(self.ahead.zeroes().map(|atom| formula.implies(self.has[atom], self.can[atom])));
        assumed.push(formula.any(escapes));
        assumed.retain(|&it| it != Bool::TRUE);

        while let Some(model) = solver.solve(&mut self.shared.encoding.formula, &assumed)? {
            let (probe, paid) = (self.probe(&model), self.truths(&model, &self.paid));
            let got = self.first.closure(self.shared.language, &probe, &paid);
            if !self.note(&probe, &paid, &got, found) {
                self.break_loops(&self.truths(&model, &self.has), &got, &probe, &paid)?;
                continue;
            }
            for odds in FULLER {
                let mut fuller = probe.clone();
                let counts = fuller.counts.iter_mut().zip(&self.way.joint.stock);
                counts.filter(|_| !self.dice.one_in(odds)).for_each(|(count, stock)| *count = stock.copies);
                self.note(&fuller, &paid, &self.first.closure(self.shared.language, &fuller, &paid), found);
            }
            return Ok(true);
        }
        Ok(false)
    }

    fn truths(&self, model: &Model, variables: &[Bool]) -> FixedBitSet {
        let mut truths = FixedBitSet::with_capacity(variables.len());
        truths.extend(
            (0..variables.len()).filter(|&at| model.boolean(&self.shared.encoding.formula, variables[at])),
        );
        truths
    }

    fn probe(&self, model: &Model) -> Probe {
        let Shared { encoding, counts, .. } = &self.shared;
        let mut layout = self.layouts.listed[0].clone();
        encoding.read_layout(model, &mut layout);
        Probe {
            counts: counts.iter().map(|&count| model.integer(&encoding.formula, count) as u32).collect(),
            layout,
        }
    }

    /// Marks what the first player `got` and the second does not. False if none of it is news.
    fn note(
        &mut self,
        probe: &Probe,
        paid: &FixedBitSet,
        got: &FixedBitSet,
        found: &mut dyn FnMut(&Probe),
    ) -> bool {
        let mut copied = paid.clone();
        paid.ones().for_each(|price| copied.set(price, self.can_afford(price)));
        let mut news = got.clone();
        news.difference_with(&self.second.closure(self.shared.language, probe, &copied));
        news.difference_with(&self.ahead);
        self.ahead.union_with(&news);
        if news.minimum().is_some_and(|atom| atom <= self.way.joint.goal()) {
            found(probe);
        }
        !news.is_clear()
    }

    /// Learns that what a model `claimed` beyond what the player `got` needs support from outside itself.
    fn break_loops(
        &mut self,
        claimed: &FixedBitSet,
        got: &FixedBitSet,
        probe: &Probe,
        paid: &FixedBitSet,
    ) -> Result<(), Unknown> {
        let (first, language) = (self.first, self.shared.language);
        // An edge leads to what an atom could have come from, through a rule whose `needs` the model meets.
        let mut edges: Vec<(u32, u32)> = Vec::new();
        let mut pending: Vec<usize> = claimed.difference(got).collect();
        let mut seen = claimed.clone();
        while let Some(atom) = pending.pop() {
            edges.push((atom as u32, atom as u32));
            for &rule in first.giving[atom]
                .iter()
                .filter(|&&it| first.allows(language, first.list[it].needs, claimed, probe, paid))
            {
                let sources =
                    first.reads[rule].iter().filter(|&&read| claimed[read]).chain(&first.list[rule].at);
                for &source in sources.filter(|&&source| !got[source]) {
                    edges.push((atom as u32, source as u32));
                    pending.extend((!seen.put(source)).then_some(source));
                }
            }
        }
        let graph: DiGraph<(), ()> = DiGraph::from_edges(&edges);
        let mut rests_on_claim = FixedBitSet::with_capacity(language.atoms.len);
        let mut learnt = false;
        // Sources come before what rests on them, and only the lowest loops are worth a lesson.
        for component in kosaraju_scc(&graph) {
            let is_above =
                component.iter().flat_map(|&atom| graph.neighbors(atom)).any(|it| rests_on_claim[it.index()]);
            let is_claimed = component.iter().any(|atom| claimed[atom.index()] && !got[atom.index()]);
            rests_on_claim
                .extend(component.iter().filter(|_| is_above || is_claimed).map(|atom| atom.index()));
            if is_above || !is_claimed {
                continue;
            }
            let (mut without, mut members, mut pending) = (self.has.clone(), FxHashSet::default(), component);
            while let Some(atom) = pending.pop() {
                if members.insert(atom.index()) {
                    without[atom.index()] = Bool::FALSE;
                    pending.extend(graph.neighbors(atom));
                }
            }
            let giving = members.iter().flat_map(|&atom| &first.giving[atom]).copied();
            let support = self.shared.bodies(first, giving, &without, &self.paid);
            let any = self.shared.encoding.formula.any(members.iter().map(|&atom| self.has[atom]));
            self.shared.encoding.assert_any(support.into_iter().chain([!any]));
            learnt = true;
        }
        if learnt { Ok(()) } else { Err(crate::play::refused()) }
    }
}
