//! Regroups a requirement so that, whichever alternatives the player picks, its damage is charged as one total.
//!
//! Whole amounts that are spent need no such care, because `spend`s add up. A fraction does, as the total is
//! rounded once. So does damage that must only be survived, as comparisons do not add up.

use super::needs::{Game, Harm, Leaf, Needs};
use super::rates::Hits;
use crate::kit::Joint;

/// Limits on one requirement: the parts visited, and the choices between damaging alternatives in a row.
const WORK: usize = 200_000;
const DEPTH: usize = 64;

/// What damage does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Charge {
    /// On a move, it is subtracted.
    Spent,
    /// On an action or the goal, the player must have more energy, and keeps it.
    Survived,
}

pub(super) fn with_totals(game: &Game, needs: &Needs, charge: Charge) -> Result<Needs, String> {
    Totals { game, charge, work: 0 }.regroup(needs)
}

struct Totals<'a> {
    game: &'a Game<'a>,
    charge: Charge,
    work: usize,
}

impl<'a> Totals<'a> {
    fn regroup(&mut self, needs: &'a Needs) -> Result<Needs, String> {
        match (needs, self.game.harm(needs), self.charge) {
            (_, Harm::None, _) | (_, Harm::Whole, Charge::Spent) | (Needs::Leaf(_), _, Charge::Spent) => {
                Ok(needs.clone())
            }
            (Needs::Group { joint, parts, comment }, ..)
                if *joint == Joint::Or || parts.iter().filter(|part| self.harms(part)).count() == 1 =>
            {
                let parts = parts.iter().map(|part| self.regroup(part)).collect::<Result<Vec<_>, _>>()?;
                Ok(Needs::group(*joint, parts, comment.clone()))
            }
            _ => self.carry(vec![needs], Hits::new(), 0),
        }
    }

    fn harms(&self, needs: &Needs) -> bool {
        self.game.harm(needs) != Harm::None
    }

    /// All of `pending` and the damage so far, which is carried into each alternative of the first choice.
    fn carry(&mut self, mut pending: Vec<&'a Needs>, mut total: Hits, depth: usize) -> Result<Needs, String> {
        let (mut conditions, mut choices) = (Vec::new(), Vec::new());
        let comment = match pending.last() {
            Some(Needs::Group { joint: Joint::And, comment, .. }) => comment.clone(),
            _ => None,
        };
        while let Some(needs) = pending.pop() {
            self.work += needs.leaves().count();
            if self.work > WORK || depth > DEPTH {
                return Err("it has too many combinations of damage to write out".to_owned());
            }
            match needs {
                Needs::Leaf(Leaf::Damage(hits)) => add(&mut total, hits),
                Needs::Leaf(Leaf::Rule(rule)) if self.harms(needs) => {
                    pending.push(&self.game.rules[*rule].needs)
                }
                Needs::Group { joint, parts, .. } if self.harms(needs) => match joint {
                    Joint::And => pending.extend(parts.iter().rev()),
                    Joint::Or => choices.push((needs, parts)),
                },
                _ => conditions.push(needs.clone()),
            }
        }
        let Some(((_, alternatives), later)) = choices.split_first() else {
            conditions.extend((!total.is_empty()).then_some(Needs::Leaf(Leaf::Damage(total))));
            return Ok(Needs::group(Joint::And, conditions, comment));
        };
        let (harmful, harmless): (Vec<_>, Vec<_>) = alternatives.iter().partition(|part| self.harms(part));
        let mut rest = |first: Option<&'a Needs>| {
            let pending = later.iter().rev().map(|(choice, _)| *choice).chain(first);
            self.carry(pending.collect(), total.clone(), depth + 1)
        };
        let mut ways = Vec::new();
        if !harmless.is_empty() {
            ways.push(Needs::all([Needs::any(harmless.into_iter().cloned()), rest(None)?]));
        }
        for alternative in harmful {
            ways.push(rest(Some(alternative))?);
        }
        conditions.push(Needs::any(ways));
        Ok(Needs::group(Joint::And, conditions, comment))
    }
}

fn add(total: &mut Hits, hits: &Hits) {
    for &(kind, amount) in hits {
        match total.iter_mut().find(|hit| hit.0 == kind) {
            Some(hit) => hit.1 += amount,
            None => total.push((kind, amount)),
        }
    }
}
