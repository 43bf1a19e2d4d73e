//! Puts the author's rules back into a list of alternatives.
//!
//! A rule that reads only items is itself a list of alternatives. Where `rest and way` is enough for each of its
//! ways, `rest and rule` stands for them all, so the meaning never changes.

use encodings::{Budget, Unknown};
use rustc_hash::FxHashSet;

use super::formula::Formula;
use super::sets::minimal_sets;
use crate::play::{Lean, Progress, Reads, Referee, State};
use crate::solve::Inventory;
use crate::world::{ItemId, Leaf, RuleUse, World};

/// A rule with more ways than this is not looked for.
const MOST_WAYS: usize = 64;
/// Among more terms than this, one is found only by its exact atoms.
const MOST_SCANNED: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Atom {
    Item(ItemId),
    /// By position in [`Namer::rules`].
    Rule(usize),
}

/// Atoms that all hold at least so many times, sorted.
pub(super) type Term = Vec<(Atom, u32)>;

pub(super) fn count_in(term: &Term, atom: Atom) -> u32 {
    term.binary_search_by_key(&atom, |entry| entry.0).map_or(0, |index| term[index].1)
}

fn implies(term: &Term, other: &Term) -> bool {
    other.iter().all(|&(atom, count)| count_in(term, atom) >= count)
}

/// Both terms at once.
fn both(first: &Term, second: &Term) -> Term {
    let mut term = [&first[..], second].concat();
    term.sort_unstable_by_key(|&(atom, count)| (atom, std::cmp::Reverse(count)));
    term.dedup_by_key(|entry| entry.0);
    term
}

struct Rule<'a> {
    source: &'a RuleUse,
    ways: Vec<Term>,
    /// What all its ways have.
    common: Term,
}

pub(super) struct Namer<'a> {
    pub budget: &'a Budget,
    pub stock: &'a Inventory,
    rules: Vec<Rule<'a>>,
}

impl<'a> Namer<'a> {
    pub fn new(
        world: &'a World,
        progress: &Progress,
        stock: &'a Inventory,
        sets: &[Inventory],
        budget: &'a Budget,
    ) -> Result<Self, Unknown> {
        let referee = Referee { world, placement: &world.blank_placement() };
        let start = referee.start(progress);
        let used: FxHashSet<Atom> = sets.iter().flatten().map(|&(item, _)| Atom::Item(item)).collect();
        let mut rules = Vec::new();
        for source in &world.rule_uses {
            let ways = ways_of(source, referee, &start, stock, budget)?;
            // Another name for one copy of one item explains nothing.
            let is_alias = matches!(&ways[..], [way] if matches!(way[..], [] | [(_, 1)]));
            let is_in_play = ways.iter().any(|way| way.iter().all(|entry| used.contains(&entry.0)));
            if is_in_play && !is_alias {
                let least = |atom| ways.iter().map(|way| count_in(way, atom)).min().unwrap_or(0);
                let common = ways[0].iter().map(|&(atom, _)| (atom, least(atom))).filter(|entry| entry.1 > 0);
                rules.push(Rule { source, common: common.collect(), ways });
            }
        }
        Ok(Self { budget, stock, rules })
    }

    pub fn formula(&self, (atom, count): (Atom, u32)) -> Formula {
        match atom {
            Atom::Item(item) => Formula::Item(item, count),
            Atom::Rule(rule) => {
                Formula::Rule(self.rules[rule].source.name.clone(), self.rules[rule].source.span)
            }
        }
    }

    /// The same alternatives, with the rule that stands for the most items put in, again and again.
    pub fn rewrite(&self, sets: &[Inventory]) -> Result<Vec<Term>, Unknown> {
        let term = |set: &Inventory| set.iter().map(|&(item, count)| (Atom::Item(item), count)).collect();
        let items =
            |terms: &[Term]| terms.iter().flatten().filter(|entry| matches!(entry.0, Atom::Item(_))).count();
        let mut terms: Vec<Term> = sets.iter().map(term).collect();
        let mut waiting: Vec<usize> = (0..self.rules.len()).collect();
        loop {
            let (known, before) = (terms.iter().collect(), items(&terms));
            let (mut best, mut useful) = (None::<(usize, Vec<Term>)>, Vec::new());
            for &rule in &waiting {
                self.budget.check()?;
                let Some(rewritten) = self.substitute(rule, &terms, &known) else { continue };
                useful.push(rule);
                let left = items(&rewritten);
                if left < best.as_ref().map_or(before, |best| best.0) {
                    best = Some((left, rewritten));
                }
            }
            let Some((_, rewritten)) = best else { return Ok(terms) };
            (terms, waiting) = (rewritten, useful);
        }
    }

    /// What the rules in a term imply.
    fn implied(&self, term: &Term) -> Term {
        term.iter().fold(Term::new(), |all, entry| match entry.0 {
            Atom::Rule(rule) => both(&all, &self.rules[rule].common),
            Atom::Item(_) => all,
        })
    }

    /// `None` if the rule fits nowhere.
    fn substitute(&self, rule: usize, terms: &[Term], known: &FxHashSet<&Term>) -> Option<Vec<Term>> {
        let ways = &self.rules[rule].ways;
        let rest_of = |term: &Term| {
            let implied = self.implied(term);
            let is_enough = |rest: &Term, way: &Term| {
                let mut fresh = way.clone();
                fresh.retain(|&(atom, count)| count_in(&implied, atom) < count);
                known.contains(&both(rest, &fresh))
                    || terms.len() <= MOST_SCANNED && {
                        let whole = both(&both(rest, way), &implied);
                        terms.iter().any(|other| implies(&whole, other))
                    }
            };
            let has =
                |&(atom, count): &(Atom, u32)| count_in(term, atom).max(count_in(&implied, atom)) >= count;
            ways.iter().filter(|way| way.iter().all(has)).find_map(|way| {
                let mut rest = term.clone();
                rest.retain(|&(atom, count)| count_in(way, atom) < count);
                (rest.len() < term.len() && ways.iter().all(|way| is_enough(&rest, way))).then_some(rest)
            })
        };
        let rests: Vec<Option<Term>> = terms.iter().map(rest_of).collect();
        rests.iter().flatten().next()?;
        let named = vec![(Atom::Rule(rule), 1)];
        let rewritten = rests.iter().zip(terms);
        let mut rewritten: Vec<Term> = rewritten
            .map(|(rest, term)| rest.as_ref().map_or_else(|| term.clone(), |rest| both(rest, &named)))
            .collect();
        rewritten.sort_unstable();
        rewritten.dedup();
        Some(rewritten)
    }
}

/// The minimal sets of `stock` that make the rule hold. None unless it reads only such items, or items in hand,
/// and more of them is never worse.
fn ways_of(
    rule: &RuleUse,
    referee: Referee,
    start: &State,
    stock: &Inventory,
    budget: &Budget,
) -> Result<Vec<Term>, Unknown> {
    let world = referee.world;
    let (reads, range) = (Reads::of(&world.exprs, [rule.expr]), world.exprs.range(rule.expr));
    let raises =
        |item: ItemId, leaf: Leaf| world.items[item].counts_as.iter().any(|to| Leaf::Count(to.0) == leaf);
    let is_item = |&leaf: &Leaf| {
        reads.lean(leaf) == Some(Lean::Up)
            && matches!(leaf, Leaf::Count(read) if start.held[read] > 0 || stock.iter().any(|entry| raises(entry.0, leaf)))
    };
    if (range.low, range.high) != (0, 1) || world.exprs.spends(rule.expr) || !reads.leaves.iter().all(is_item)
    {
        return Ok(Vec::new());
    }
    let sources = stock.iter().filter(|entry| reads.leaves.iter().any(|&leaf| raises(entry.0, leaf)));
    let (items, top): (Vec<ItemId>, Vec<u32>) = sources.copied().unzip();
    let mut holds = |counts: &[u32]| {
        let mut state = start.clone();
        items.iter().zip(counts).for_each(|(&item, &count)| state.gain(world, item, count.into()));
        Ok(referee.holds(&state, rule.expr))
    };
    let ways = minimal_sets(&top, budget, &mut holds, &mut |_, ways| ways.len() <= MOST_WAYS)?;
    let term = |counts: &Vec<u32>| {
        items
            .iter()
            .zip(counts)
            .filter(|entry| *entry.1 > 0)
            .map(|(&item, &count)| (Atom::Item(item), count))
            .collect()
    };
    Ok(if ways.len() > MOST_WAYS { Vec::new() } else { ways.iter().map(term).collect() })
}
