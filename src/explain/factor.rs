//! Factors a list of alternatives.
//!
//! What all of them share is taken out. The rest is split into parts that are chosen independently, or else by the
//! most frequent literal. A formula that can be written with each atom once comes out that way.

use std::collections::BTreeMap;

use encodings::Unknown;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

use super::formula::Formula;
use super::naming::{Atom, Namer, Term, count_in};

type Literal = (Atom, u32);

/// Deeper than this, alternatives are listed as they are.
const MOST_NESTED: usize = 100;

pub(super) fn factor(terms: Vec<Term>, namer: &Namer) -> Result<Formula, Unknown> {
    alternatives(terms, namer, 0)
}

fn alternatives(mut terms: Vec<Term>, namer: &Namer, depth: usize) -> Result<Formula, Unknown> {
    namer.budget.check()?;
    let mut options = Vec::new();
    if terms.iter().any(Vec::is_empty) {
        return Ok(Formula::All(Vec::new()));
    }
    while !terms.is_empty() {
        if depth > MOST_NESTED {
            let all = |term: Term| all_of(term.into_iter().map(|literal| namer.formula(literal)).collect());
            options.extend(terms.drain(..).map(all));
        } else if let Some(whole) = as_count(&terms, namer) {
            options.push(whole);
            break;
        } else if let Some(parts) = as_product(&terms) {
            let part = |part: Vec<Term>| match &part[..] {
                [only] => Ok(all_of(only.iter().map(|&literal| namer.formula(literal)).collect())),
                _ => alternatives(part, namer, depth + 1),
            };
            options.push(all_of(parts.into_iter().map(part).collect::<Result<_, _>>()?));
            break;
        } else {
            options.push(alternatives(split_off(&mut terms), namer, depth + 1)?);
        }
    }
    Ok(any_of(with_brackets_shared(options)))
}

/// `(A and X) or (B and X)` as `X and (A or B)`, where `X` is in brackets.
fn with_brackets_shared(options: Vec<Formula>) -> Vec<Formula> {
    let mut shared: Vec<Formula> = Vec::new();
    let without = |parts: &[Formula], part: &Formula| {
        all_of(parts.iter().filter(|&other| other != part).cloned().collect())
    };
    for option in options {
        let mut brackets = conjuncts(&option).iter().filter(|part| matches!(part, Formula::Any(_)));
        let twin = brackets
            .find_map(|part| Some((part, shared.iter().position(|it| conjuncts(it).contains(part))?)));
        match twin {
            Some((part, index)) => {
                let rests = vec![without(conjuncts(&shared[index]), part), without(conjuncts(&option), part)];
                shared[index] = all_of(vec![part.clone(), any_of(rests)]);
            }
            None => shared.push(option),
        }
    }
    shared
}

fn conjuncts(formula: &Formula) -> &[Formula] {
    if let Formula::All(parts) = formula { parts } else { std::slice::from_ref(formula) }
}

fn any_of(options: Vec<Formula>) -> Formula {
    let flat = options.into_iter().flat_map(|option| match option {
        Formula::Any(inner) => inner,
        other => vec![other],
    });
    joined(flat.collect(), Formula::Any)
}

fn all_of(parts: Vec<Formula>) -> Formula {
    let flat = parts.into_iter().flat_map(|part| match part {
        Formula::All(inner) => inner,
        other => vec![other],
    });
    joined(flat.collect(), Formula::All)
}

/// Plain atoms come before brackets.
fn joined(mut parts: Vec<Formula>, join: fn(Vec<Formula>) -> Formula) -> Formula {
    parts.sort_by_key(|part| match part {
        Formula::Item(item, _) => (0, item.index()),
        Formula::Rule(..) | Formula::Count(..) => (1, 0),
        Formula::All(_) | Formula::Any(_) => (2, 0),
    });
    if parts.len() == 1 { parts.remove(0) } else { join(parts) }
}

fn atoms(terms: &[Term]) -> Vec<Atom> {
    let distinct: FxHashSet<Atom> = terms.iter().flatten().map(|entry| entry.0).collect();
    let mut atoms = Vec::from_iter(distinct);
    atoms.sort_unstable();
    atoms
}

/// For each two atoms, by position: the number of terms that have both.
fn meetings(terms: &[Term], atoms: &[Atom]) -> Vec<Vec<usize>> {
    let mut meetings = vec![vec![0; atoms.len()]; atoms.len()];
    for term in terms {
        let members: Vec<usize> =
            term.iter().filter_map(|entry| atoms.binary_search(&entry.0).ok()).collect();
        members.iter().for_each(|&a| members.iter().for_each(|&b| meetings[a][b] += 1));
    }
    meetings
}

/// The atoms, grouped by a relation between their positions.
fn groups(atoms: &[Atom], are_tied: impl Fn(usize, usize) -> bool) -> Vec<Vec<Atom>> {
    let mut ties = UnionFind::new(atoms.len());
    let pairs = (0..atoms.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.filter(|&(a, b)| are_tied(a, b)).for_each(|(a, b)| _ = ties.union(a, b));
    let mut groups = vec![Vec::new(); atoms.len()];
    atoms.iter().enumerate().for_each(|(index, &atom)| groups[ties.find(index)].push(atom));
    groups.retain(|group| !group.is_empty());
    groups.sort_unstable();
    groups
}

fn projected(terms: &[Term], keep: impl Fn(&Literal) -> bool) -> Vec<Term> {
    let mut parts: Vec<Term> =
        terms.iter().map(|term| term.iter().copied().filter(&keep).collect()).collect();
    parts.sort_unstable();
    parts.dedup();
    parts
}

/// Simpler lists of alternatives that must all hold, if there are such.
fn as_product(terms: &[Term]) -> Option<Vec<Vec<Term>>> {
    let least = |atom| terms.iter().map(|term| count_in(term, atom)).min().unwrap_or(0);
    let common: Term =
        terms[0].iter().map(|&(atom, _)| (atom, least(atom))).filter(|entry| entry.1 > 0).collect();
    if !common.is_empty() {
        let rest = projected(terms, |literal| common.binary_search(literal).is_err());
        return Some(vec![vec![common], rest]);
    }
    // In a product, atoms of different parts meet exactly as often as chance would have it.
    let atoms = atoms(terms);
    let met = meetings(terms, &atoms);
    groups(&atoms, |a, b| met[a][b] * terms.len() != met[a][a] * met[b][b]).into_iter().find_map(|group| {
        let part = projected(terms, |literal| group.contains(&literal.0));
        let rest = projected(terms, |literal| !group.contains(&literal.0));
        (group.len() < atoms.len() && part.len() * rest.len() == terms.len()).then(|| vec![part, rest])
    })
}

/// Takes out the terms of one group that shares no atom with the others, or else those with the most frequent literal.
fn split_off(terms: &mut Vec<Term>) -> Vec<Term> {
    let atoms = atoms(terms);
    let met = meetings(terms, &atoms);
    let group = groups(&atoms, |a, b| met[a][b] > 0).swap_remove(0);
    if group.len() < atoms.len() {
        return terms.extract_if(.., |term| term.iter().any(|literal| group.contains(&literal.0))).collect();
    }
    let mut uses: BTreeMap<Literal, usize> = BTreeMap::new();
    terms.iter().flatten().for_each(|&literal| *uses.entry(literal).or_default() += 1);
    let commonest = uses.into_iter().rev().max_by_key(|entry| entry.1).map(|entry| entry.0);
    terms.extract_if(.., |term| commonest.is_none_or(|literal| term.contains(&literal))).collect()
}

/// The terms as one count, if they are all the ways to draw some number of copies from the stock of their items.
fn as_count(terms: &[Term], namer: &Namer) -> Option<Formula> {
    let size = |term: &Term| term.iter().map(|literal| literal.1 as usize).sum::<usize>();
    let total = size(&terms[0]);
    if total < 2 || terms.len() < 3 || terms.iter().any(|term| size(term) != total) {
        return None;
    }
    let stocked = |atom| namer.stock.iter().copied().find(|entry| Atom::Item(entry.0) == atom);
    let stock: Vec<_> = atoms(terms).into_iter().map(stocked).collect::<Option<_>>()?;
    // By size: the number of ways to draw that many from the items so far.
    let mut ways: Vec<usize> = (0..=total).map(|size| usize::from(size == 0)).collect();
    for &(_, copies) in &stock {
        for size in (0..=total).rev() {
            let smaller = &ways[size.saturating_sub(copies as usize)..=size];
            ways[size] = smaller.iter().fold(0, |sum: usize, &ways| sum.saturating_add(ways));
        }
    }
    (ways[total] == terms.len())
        .then(|| Formula::Count(stock.iter().map(|entry| entry.0).collect(), total as u32))
}
