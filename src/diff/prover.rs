//! Whether a step of one game can be taken whenever a step of the other can, at no more cost.

use encodings::{Bool, Budget, Engine, Formula, Solver, Unknown};

use crate::solve::Terms;
use crate::world::{Expr, ExprId, Exprs, Leaf, Purse, Range};

/// What a step asks for, in joint expressions: its `guard`, `always` and `needs`.
pub(super) type Asked = [ExprId; 3];

/// What a step asks for, beside what the other game's steps that do the same ask for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Pairing {
    pub asked: Asked,
    pub offers: Vec<Asked>,
    pub is_lock: bool,
}

pub(super) struct Prover<'a> {
    exprs: &'a Exprs,
    terms: Terms<'a>,
    solver: Solver,
    may_save: bool,
}

impl Prover<'_> {
    /// Proves things for the states in which each leaf is within its range. With `may_save`, a lower cost matches.
    pub fn within<T>(
        exprs: &Exprs,
        range: impl Fn(Leaf) -> Range,
        may_save: bool,
        budget: &Budget,
        prove: impl FnOnce(&mut Prover) -> T,
    ) -> T {
        let mut formula = Formula::default();
        let mut read = |formula: &mut Formula, leaf| formula.integer("", range(leaf).low, range(leaf).high);
        let terms = Terms::new(exprs, &mut formula, &mut read);
        prove(&mut Prover { exprs, terms, solver: Solver::new(Engine::Varisat, budget), may_save })
    }

    /// Whether some offer serves whenever the step can be taken. It may miss a match.
    pub fn matches(&mut self, Pairing { asked, offers, is_lock }: &Pairing) -> Result<bool, Unknown> {
        if offers.contains(asked) {
            return Ok(true);
        }
        // An open lock no longer asks for its `needs`.
        let passages = if *is_lock { &[3, 2][..] } else { &[3] };
        'offers: for offer in offers {
            for &parts in passages {
                if !self.covers_all(Bool::TRUE, &asked[..parts], &offer[..parts])? {
                    continue 'offers;
                }
            }
            return Ok(true);
        }
        let possible: Vec<Bool> = asked.iter().map(|&part| self.holds(part, true)).collect();
        let possible = self.terms.formula.all(possible);
        self.implies(possible, Bool::FALSE)
    }

    fn implies(&mut self, premise: Bool, conclusion: Bool) -> Result<bool, Unknown> {
        match self.terms.formula.all([premise, !conclusion]) {
            Bool::FALSE => Ok(true),
            Bool::TRUE => Ok(false),
            doubt => Ok(self.solver.solve(self.terms.formula, &[doubt])?.is_none()),
        }
    }

    /// Whether the requirement holds if every `spend` is as true as `paid`.
    fn holds(&mut self, expr: ExprId, paid: bool) -> Bool {
        let exprs = self.exprs;
        match &exprs[expr] {
            _ if !exprs.spends(expr) => self.terms.truth(expr),
            Expr::Spend(..) => paid.into(),
            &Expr::If([test, then, otherwise]) => {
                let (test, then, otherwise) =
                    (self.terms.truth(test), self.holds(then, paid), self.holds(otherwise, paid));
                let branches =
                    [[test, then], [!test, otherwise]].map(|branch| self.terms.formula.all(branch));
                self.terms.formula.any(branches)
            }
            whole => {
                let operands: Vec<Bool> =
                    whole.operands().iter().map(|&operand| self.holds(operand, paid)).collect();
                if matches!(whole, Expr::All(_)) {
                    self.terms.formula.all(operands)
                } else {
                    self.terms.formula.any(operands)
                }
            }
        }
    }

    /// Whether, where `given` holds, `b` offers a match for each cost of `a`. It may miss a match.
    fn covers(&mut self, given: Bool, a: ExprId, b: ExprId) -> Result<bool, Unknown> {
        let exprs = self.exprs;
        if a == b {
            return Ok(true);
        }
        let needed = self.holds(a, true);
        let premise = self.terms.formula.all([given, needed]);
        let free = if self.may_save || !exprs.spends(a) { self.holds(b, false) } else { Bool::FALSE };
        if self.implies(premise, free)? {
            return Ok(true);
        }
        let mut by_cases = |test: ExprId, cases: [(ExprId, ExprId); 2]| {
            let test = self.terms.truth(test);
            let [if_so, if_not] = [test, !test].map(|test| self.terms.formula.all([given, test]));
            Ok(self.covers(if_so, cases[0].0, cases[0].1)? && self.covers(if_not, cases[1].0, cases[1].1)?)
        };
        match (&exprs[a], &exprs[b]) {
            _ if !exprs.spends(a) || !exprs.spends(b) => Ok(false),
            (&Expr::If([test, then, otherwise]), _) => by_cases(test, [(then, b), (otherwise, b)]),
            (_, &Expr::If([test, then, otherwise])) => by_cases(test, [(a, then), (a, otherwise)]),
            (Expr::Any(ways), _) => {
                ways.iter().try_fold(true, |all, &way| Ok(all && self.covers(given, way, b)?))
            }
            (_, Expr::Any(ways)) => {
                ways.iter().try_fold(false, |any, &way| Ok(any || self.covers(given, a, way)?))
            }
            (&Expr::Spend(purse, price), &Expr::Spend(other, offer)) => {
                self.is_as_cheap(given, (purse, price), (other, offer))
            }
            _ => self.covers_all(given, &[a], &[b]),
        }
    }

    fn is_as_cheap(&mut self, given: Bool, a: (Purse, ExprId), b: (Purse, ExprId)) -> Result<bool, Unknown> {
        let (price, offer) = (self.terms.number(a.1), self.terms.number(b.1));
        let formula = &mut self.terms.formula;
        let is_as_cheap = if self.may_save { formula.le(offer, price) } else { formula.equal(offer, price) };
        Ok(a.0 == b.0 && self.implies(given, is_as_cheap)?)
    }

    /// The same for two conjunctions, whose parts that spend are paired off.
    fn covers_all(&mut self, given: Bool, a: &[ExprId], b: &[ExprId]) -> Result<bool, Unknown> {
        let ((premise, mut costs), (conclusion, offers)) = (self.split(a), self.split(b));
        let given = self.terms.formula.all([given, premise]);
        if !self.implies(given, conclusion)? {
            return Ok(false);
        }
        'offers: for offer in offers {
            costs.sort_by_key(|&cost| cost != offer);
            for index in 0..costs.len() {
                if self.covers(given, costs[index], offer)? {
                    costs.remove(index);
                    continue 'offers;
                }
            }
            if !self.covers(given, ExprId::TRUE, offer)? {
                return Ok(false);
            }
        }
        Ok(costs.is_empty() || self.may_save)
    }

    /// What a conjunction asks for, and its parts that spend.
    fn split(&mut self, parts: &[ExprId]) -> (Bool, Vec<ExprId>) {
        let (mut pending, mut conditions, mut costs) = (parts.to_vec(), Vec::new(), Vec::new());
        while let Some(part) = pending.pop() {
            match &self.exprs[part] {
                _ if !self.exprs.spends(part) => conditions.push(self.terms.truth(part)),
                Expr::All(parts) => pending.extend(parts),
                _ => costs.push(part),
            }
        }
        (self.terms.formula.all(conditions), costs)
    }
}
