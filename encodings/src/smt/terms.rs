//! Formulas as z3 terms.
//!
//! Narrow variables are rows of booleans and sums of them are pseudo-boolean constraints; the rest is
//! linear integer arithmetic. Products are expanded over the bits of one factor, because z3 may give up on
//! nonlinear arithmetic even when it is bounded.

use z3::ast;

use crate::acyclic::{Acyclic, Clauses};
use crate::term::{Node, width};
use crate::{Bool, Budget, Formula, Int, Model, Unknown};

/// The widest span of a variable that is a row of booleans.
const UNARY_SPAN: i128 = 64;
/// Terms deeper than this are given a name, since parts of z3 recurse over them.
const DEEPEST: u8 = 32;

#[derive(Clone)]
enum Term {
    Bool(ast::Bool),
    /// The low bound plus one for each that holds. Each implies the one before it.
    Digits(Vec<ast::Bool>),
    Int(ast::Int),
    /// Written out where it is used, as a pseudo-boolean constraint if possible.
    Sum,
}

/// Translates one growing formula, each part once.
#[derive(Default)]
pub(super) struct Terms {
    /// By node, the term and its depth.
    terms: Vec<Option<(Term, u8)>>,
    variables: Vec<usize>,
    acyclic: Acyclic<ast::Bool>,
    /// How many constants have been named.
    named: u32,
    /// Everything that must hold: the assertions, the variables' bounds and the definitions of names.
    pub(super) facts: Vec<ast::Bool>,
}

impl Terms {
    pub(super) fn translate(
        &mut self,
        f: &Formula,
        roots: impl IntoIterator<Item = usize>,
        budget: &Budget,
    ) -> Result<(), Unknown> {
        self.terms.resize(f.len(), None);
        for node in f.pending(roots, |node| self.terms[node].is_some()) {
            budget.check()?;
            let mut depth = 0;
            f.node(node).for_each_operand(|operand| depth = depth.max(self.entry(operand).1 + 1));
            self.terms[node] = Some(match self.term_of(f, node) {
                Term::Bool(term) if depth > DEEPEST => {
                    let name = self.fresh();
                    self.facts.push(name.eq(term));
                    (Term::Bool(name), 0)
                }
                Term::Int(term) if depth > DEEPEST => {
                    let name = self.fresh_integer(f.range(Int::of(node)));
                    self.facts.push(name.eq(term));
                    (Term::Int(name), 0)
                }
                term => (term, depth),
            });
            self.variables.extend(f.node(node).is_variable().then_some(node));
        }
        let mut acyclic = std::mem::take(&mut self.acyclic);
        acyclic.encode(f, self, budget)?;
        self.acyclic = acyclic;
        Ok(())
    }

    /// A name that this solver has not used. z3 keeps every name until the process ends, so its own fresh ones,
    /// which never repeat, would leak.
    fn name(&mut self) -> String {
        self.named += 1;
        format!("v{}", self.named)
    }

    fn entry(&self, node: usize) -> &(Term, u8) {
        self.terms[node].as_ref().expect("operands are translated first")
    }

    fn term_of(&mut self, f: &Formula, node: usize) -> Term {
        let x = Int::of(node);
        match *f.node(node) {
            Node::True => Term::Bool(ast::Bool::from_bool(true)),
            Node::Boolean => Term::Bool(self.fresh()),
            Node::All(ref parts) => {
                Term::Bool(ast::Bool::and(&parts.iter().map(|&part| self.boolean(part)).collect::<Vec<_>>()))
            }
            Node::AtLeast(x, k) => Term::Bool(self.reaches(f, x, k)),
            Node::Integer if f.span(x) <= UNARY_SPAN => {
                let digits: Vec<_> = (0..f.span(x)).map(|_| self.fresh()).collect();
                self.facts.extend(digits.windows(2).map(|pair| pair[1].implies(&pair[0])));
                Term::Digits(digits)
            }
            Node::Integer => Term::Int(self.fresh_integer(f.range(x))),
            Node::Rank => Term::Int(ast::Int::new_const(self.name())),
            Node::Before(a, b) => {
                let chosen = self.fresh();
                self.acyclic.edges.push((a, b, chosen.clone()));
                Term::Bool(chosen)
            }
            Node::Indicator(b) => Term::Digits(vec![self.boolean(b)]),
            Node::Sum(..) => Term::Sum,
            Node::Choose(_, c, a, b) => {
                Term::Int(self.boolean(c).ite(&self.integer(f, a), &self.integer(f, b)))
            }
            Node::Product(a, b) => {
                let b = self.integer(f, b);
                Term::Int(self.times(f, a, &b))
            }
            Node::Quotient(a, b) => Term::Int(self.divide(f, a, b).0),
            Node::Remainder(a, b) => Term::Int(self.divide(f, a, b).1),
        }
    }

    pub(super) fn boolean(&self, b: Bool) -> ast::Bool {
        let Term::Bool(term) = &self.entry(b.node()).0 else { unreachable!("the node is boolean") };
        if b.is_negated() { term.not() } else { term.clone() }
    }

    pub(super) fn integer(&mut self, f: &Formula, x: Int) -> ast::Int {
        match (&self.entry(x.node()).0, f.node(x.node())) {
            (Term::Int(term), _) => term.clone(),
            (Term::Digits(digits), _) => {
                total(f.low(x), digits.iter().map(|digit| digit.ite(&numeral(1), &numeral(0))))
            }
            (_, Node::Sum(constant, terms)) => {
                total(*constant, terms.iter().map(|&(weight, x)| scaled(weight, self.integer(f, x))))
            }
            _ => unreachable!("the node is an integer"),
        }
    }

    fn reaches(&mut self, f: &Formula, x: Int, k: i128) -> ast::Bool {
        if let Term::Digits(digits) = &self.entry(x.node()).0 {
            return digits[(k - f.low(x)) as usize - 1].clone();
        }
        self.pseudo_boolean(f, x, k).unwrap_or_else(|| self.integer(f, x).ge(numeral(k)))
    }

    /// `sum >= k`, if every term is a row of booleans and z3's 32-bit weights are enough.
    fn pseudo_boolean(&self, f: &Formula, sum: Int, k: i128) -> Option<ast::Bool> {
        let Node::Sum(_, terms) = f.node(sum.node()) else { return None };
        i32::try_from(f.span(sum)).ok()?;
        let k = (k - f.low(sum)) as i32;
        let mut parts = Vec::new();
        for &(weight, x) in terms.iter() {
            let Term::Digits(digits) = &self.entry(x.node()).0 else { return None };
            parts.extend(
                digits.iter().map(|digit| (if weight < 0 { digit.not() } else { digit.clone() }, weight)),
            );
        }
        let parts: Vec<_> = parts.iter().map(|(digit, weight)| (digit, weight.abs() as i32)).collect();
        Some(ast::Bool::pb_ge(&parts, k))
    }

    fn fresh_integer(&mut self, (low, high): (i128, i128)) -> ast::Int {
        let variable = ast::Int::new_const(self.name());
        self.facts.extend([variable.ge(numeral(low)), variable.le(numeral(high))]);
        variable
    }

    /// `a * other`, as a sum over the bits of `a`.
    fn times(&mut self, f: &Formula, a: Int, other: &ast::Int) -> ast::Int {
        let bits: Vec<_> = (0..width(f.span(a))).map(|place| (1 << place, self.fresh())).collect();
        let spread = |unit: &ast::Int| {
            let parts = bits.iter().map(|(worth, bit)| bit.ite(&scaled(*worth, unit.clone()), &numeral(0)));
            total(0, parts.chain([scaled(f.low(a), unit.clone())]))
        };
        let a = self.integer(f, a);
        self.facts.push(a.eq(spread(&numeral(1))));
        spread(other)
    }

    fn divide(&mut self, f: &Formula, a: Int, b: Int) -> (ast::Int, ast::Int) {
        let (low, high) = f.range(a);
        let quotient = self.fresh_integer((low.min(0), high.max(0)));
        let remainder = self.fresh_integer((0, f.range(b).1 - 1));
        let whole = self.times(f, b, &quotient);
        let (a, b) = (self.integer(f, a), self.integer(f, b));
        self.facts.extend([a.eq(whole + &remainder), remainder.lt(b)]);
        (quotient, remainder)
    }

    pub(super) fn read(&self, f: &Formula, model: &z3::Model) -> Model {
        let holds =
            |b: &ast::Bool| u64::from(model.get_const_interp(b).and_then(|b| b.as_bool()) == Some(true));
        let mut offsets = vec![0; f.len()];
        for &node in &self.variables {
            offsets[node] = match &self.entry(node).0 {
                Term::Bool(b) => holds(b),
                Term::Digits(digits) => digits.iter().map(holds).sum(),
                Term::Int(x) => {
                    let value = model.get_const_interp(x).and_then(|value| value.as_i64());
                    value.map_or(0, |value| (i128::from(value) - f.low(Int::of(node))) as u64)
                }
                Term::Sum => unreachable!("a sum is no variable"),
            };
        }
        Model::new(offsets)
    }
}

impl Clauses for Terms {
    type Literal = ast::Bool;

    fn fresh(&mut self) -> ast::Bool {
        ast::Bool::new_const(self.name())
    }

    fn imply(&mut self, premises: &[&ast::Bool], conclusion: Option<ast::Bool>) {
        self.facts.push(ast::Bool::or(
            &premises.iter().map(|premise| premise.not()).chain(conclusion).collect::<Vec<_>>(),
        ));
    }

    fn rises(&mut self, f: &Formula, source: Int, target: Int) -> ast::Bool {
        self.integer(f, source).lt(self.integer(f, target))
    }
}

fn numeral(value: i128) -> ast::Int {
    i64::try_from(value).map_or_else(|_| ast::Int::from_i128(value), ast::Int::from_i64)
}

fn scaled(weight: i128, x: ast::Int) -> ast::Int {
    if weight == 1 { x } else { numeral(weight) * x }
}

fn total(constant: i128, parts: impl Iterator<Item = ast::Int>) -> ast::Int {
    ast::Int::add(&parts.chain([numeral(constant)]).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_solver_uses_the_same_names_again() {
        let [first, second] = [(); 2].map(|()| {
            let mut terms = Terms::default();
            [terms.fresh(), terms.fresh()].map(|constant| constant.to_string())
        });
        assert!(first == second && first[0] != first[1]);
    }
}
