//! How far a change spreads, where the player can always get back in both games.
//!
//! Call an atom *ahead* once some inventory is known to get it in the first game and not in the second. If any
//! other atom can be, then in some play one of them is the first: a rule gives it from atoms that are ahead or
//! that both games have. A solver looks for such an *escape*, until there is none.
//!
//! The second player pays for the doors that the first does, and can afford to while no key is ahead. Prices are
//! only added up, not paid in order, so with doors an atom may count as ahead that is not.

mod plays;
mod rules;

use encodings::{Bool, Budget, Engine, Solver, Unknown};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use self::plays::{Claim, Plays};
use self::rules::{Language, Rules};
use super::joint::Way;
use super::layout::Common;
use super::player::Probe;
use super::search::Search;
use crate::kit::Dice;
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

struct Escapes<'a> {
    way: Way<'a>,
    language: &'a Language,
    first: &'a Rules,
    second: &'a Rules,
    plays: Plays<'a>,
    /// By rule of the first game: whether the second game has it too.
    is_common: Vec<bool>,
    ahead: FixedBitSet,
    dice: Dice,
}

impl<'a> Escapes<'a> {
    fn new(
        way: Way<'a>,
        language: &'a Language,
        [first, second]: [&'a Rules; 2],
        layouts: &'a Common<'a>,
    ) -> Self {
        let known: FxHashSet<_> = second.list.iter().collect();
        let counts_alike = |leaf: &Leaf| match *leaf {
            Leaf::Count(item) => first.supplies[item] == second.supplies[item],
            _ => true,
        };
        let rules = first.list.iter().zip(&first.leaves);
        let is_common = rules.map(|(rule, leaves)| known.contains(rule) && leaves.iter().all(counts_alike));
        Self {
            way,
            language,
            first,
            second,
            plays: Plays::new(way.joint, language, [first, second], layouts),
            is_common: is_common.collect(),
            ahead: FixedBitSet::with_capacity(language.atoms.len),
            dice: Dice::new(0),
        }
    }

    /// Whether the second player has the keys for the price whenever the first does.
    fn can_afford(&self, price: usize) -> bool {
        let key = self.language.prices[price].key;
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
        !self.is_common[rule] || !self.first.prices(rule).all(|price| self.can_afford(price))
    }

    /// The atoms that are ahead, of those that the rule depends on.
    fn leads(&self, rule: usize) -> impl Iterator<Item = usize> {
        self.first.inputs(rule).filter(|&atom| self.ahead[atom])
    }

    /// Whether an escape comes by the rule.
    fn escape_by(&mut self, rule: usize) -> Bool {
        let mut parts = vec![self.plays.outruns_by(rule)];
        // This follows, but to see that through two sums is a pigeonhole problem.
        if !self.differs(rule) {
            let leads: Vec<usize> = self.leads(rule).collect();
            let leads: Vec<Bool> = leads.into_iter().map(|atom| self.plays.is_lead(atom)).collect();
            parts.push(self.plays.formula().any(leads));
        }
        self.plays.formula().all(parts)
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
        self.plays.cover(rules.iter().map(|&rule| self.first.list[rule].head));
        let mut assumed = self.plays.affording(|price| self.can_afford(price));
        let escapes: Vec<Bool> = rules.iter().map(|&rule| self.escape_by(rule)).collect();
        assumed.extend(self.plays.leading_only_in(&self.ahead));
        assumed.push(self.plays.formula().any(escapes));
        assumed.retain(|&it| it != Bool::TRUE);

        while let Some(model) = solver.solve(self.plays.formula(), &assumed)? {
            let claim = self.plays.read(&model);
            let Claim { probe, paid, .. } = &claim;
            let got = self.first.closure(self.language, probe, paid);
            if !self.note(probe, paid, &got, found) {
                self.plays.break_loops(&claim, &got)?;
                continue;
            }
            for odds in FULLER {
                let mut fuller = probe.clone();
                let counts = fuller.counts.iter_mut().zip(&self.way.joint.stock);
                counts.filter(|_| !self.dice.one_in(odds)).for_each(|(count, stock)| *count = stock.copies);
                self.note(&fuller, paid, &self.first.closure(self.language, &fuller, paid), found);
            }
            return Ok(true);
        }
        Ok(false)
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
        news.difference_with(&self.second.closure(self.language, probe, &copied));
        news.difference_with(&self.ahead);
        self.ahead.union_with(&news);
        if news.minimum().is_some_and(|atom| atom <= self.way.joint.goal()) {
            found(probe);
        }
        !news.is_clear()
    }
}
