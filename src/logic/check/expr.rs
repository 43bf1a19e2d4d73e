//! The types of operators, and conversions between types.
//!
//! This recurses as deep as expressions nest, so [`Checker::infer`] only dispatches: its frame stays small.

use super::context::{Context, Frame, Previous, Uses};
use super::{Checker, Typed};
use crate::logic::faults::too_deep;
use crate::logic::program::{Decl, DeclId};
use crate::logic::term::{Term, TermId, Type};
use crate::logic::{Operator, Wanted};
use crate::syntax::ast::{Comparison, ExprKind, ExprRef, Kind, Sign};
use crate::syntax::{Problem, Reported, Span, limits};

impl Checker<'_> {
    /// Checks a whole expression of a statement. In an override, `previous` has the same type.
    pub(super) fn root(&mut self, expr: ExprRef, wanted: Type, context: Context, overrides: bool) -> TermId {
        self.frame.context = context;
        self.frame.previous = if overrides { Previous::Value(wanted) } else { Previous::Nothing };
        self.expect(expr, wanted)
    }

    pub(super) fn lone_expression(&mut self, expr: ExprRef, wanted: Wanted) {
        self.frame = Frame::default();
        self.frame.context = Context::LONE;
        let wanted = match wanted {
            Wanted::Truth => Type::Truth,
            Wanted::Number => Type::Number,
            Wanted::Any => Type::Unknown,
            Wanted::Enum(path) => {
                let is_it = |decl: &Decl| decl.kind == Kind::Enum && *decl.head.path == *path;
                let Some(decl) = self.program.decls.iter().position(is_it) else {
                    self.problems.error(self.tree[expr].span, format!("the logic has no enum `{path}`"));
                    return;
                };
                Type::Enum(DeclId::new(decl))
            }
        };
        let typed = self.infer(expr, wanted);
        let of = match (wanted, typed.of) {
            (Type::Unknown, Type::Item) => Type::Number,
            (Type::Unknown, of) | (of, _) => of,
        };
        let term = self.convert(typed, of);
        self.program.lone.push((term, of));
    }

    pub(super) fn expect(&mut self, expr: ExprRef, wanted: Type) -> TermId {
        let typed = self.infer(expr, wanted);
        self.convert(typed, wanted)
    }

    /// `hint` is the type expected, if known. It only settles which enum a bare value is from.
    pub(super) fn infer(&mut self, expr: ExprRef, hint: Type) -> Typed {
        let tree = self.tree;
        let span = tree[expr].span;
        self.depth += 1;
        let checked = match &tree[expr].kind {
            _ if self.depth > limits::EXPRESSION_DEPTH => Err(self.problems.report(too_deep(span))),
            ExprKind::Number(value) => Ok(self.add(Term::Constant(*value), span, Type::Number)),
            ExprKind::Truth(value) => Ok(self.add(Term::Constant(i64::from(*value)), span, Type::Truth)),
            ExprKind::Path(path) => self.value(*path, None, span, hint),
            ExprKind::Call(path, arguments) => self.call(*path, arguments, span),
            ExprKind::Previous(arguments) => self.previous(arguments.as_deref(), span),
            ExprKind::Not(operand) => Ok(self.negation(*operand, span)),
            ExprKind::Negate(operand) => Ok(self.negative(*operand, span)),
            ExprKind::All(operands) => Ok(self.connective(Term::All, operands, span)),
            ExprKind::Any(operands) => Ok(self.connective(Term::Any, operands, span)),
            ExprKind::Compare(how, left, right) => Ok(self.comparison(*how, *left, *right, span)),
            ExprKind::In(subject, options) => Ok(self.among(*subject, options, span)),
            ExprKind::Arithmetic(signed, last) => Ok(self.arithmetic(signed, *last, span)),
            ExprKind::If(_) => Ok(self.cases(expr, hint)),
            ExprKind::Match(subject, arms) => self.matching(*subject, arms, span, hint),
            ExprKind::Tag(_) | ExprKind::Everything | ExprKind::List(_) | ExprKind::Except(_) => {
                Err(self.selector_as_value(span))
            }
        };
        self.depth -= 1;
        checked.unwrap_or(Typed::UNKNOWN)
    }

    fn selector_as_value(&mut self, span: Span) -> Reported {
        let problem = Problem::new(span, "a selector is not a value");
        self.problems.report(problem.hint("put it in `any(..)`, `all(..)` or `count(..)`"))
    }

    pub(super) fn convert(&mut self, typed: Typed, wanted: Type) -> TermId {
        if typed.of == wanted || typed.of == Type::Unknown || wanted == Type::Unknown {
            return typed.term;
        }
        let span = self.span_of(typed);
        if typed.of.join(wanted) == Some(wanted) {
            _ = self.note(Uses::COUNT, span, None);
            return self.add(Term::Convert(typed.term, wanted), span, wanted).term;
        }
        self.mismatch(span, typed.of, wanted);
        typed.term
    }

    pub(super) fn mismatch(&mut self, span: Span, found: Type, wanted: Type) -> Reported {
        let message = format!("this is {}, where {} is wanted", self.describe(found), self.describe(wanted));
        let problem = Problem::new(span, message);
        self.problems.report(match (found, wanted) {
            (Type::Number, Type::Truth) => problem.hint("compare it with something, as in `x >= 1`"),
            (Type::Truth, Type::Number) => problem.hint("write `if x then 1 else 0`"),
            (Type::Enum(_), _) => problem.hint("test an enum with `==`, `in` or `match`"),
            _ => problem,
        })
    }

    pub(super) fn describe(&self, of: Type) -> String {
        match of {
            Type::Truth => "a truth value".to_owned(),
            Type::Number => "a number".to_owned(),
            Type::Item => "an item".to_owned(),
            Type::Enum(decl) => format!("a value of `{}`", self.path_of(decl)),
            Type::Unknown => "a value".to_owned(),
        }
    }

    /// Converts all of them to the one type that they share.
    pub(super) fn unify(&mut self, all: &[Typed]) -> (Vec<TermId>, Type) {
        let mut shared = all.first().map_or(Type::Unknown, |first| first.of);
        for &typed in all {
            shared = shared.join(typed.of).unwrap_or_else(|| {
                self.mismatch(self.span_of(typed), typed.of, shared);
                Type::Unknown
            });
        }
        (all.iter().map(|&typed| self.convert(typed, shared)).collect(), shared)
    }

    fn negation(&mut self, operand: ExprRef, span: Span) -> Typed {
        let operand = self.without_spend("under `not`", |this| this.expect(operand, Type::Truth));
        self.add(Term::Not(operand), span, Type::Truth)
    }

    fn negative(&mut self, operand: ExprRef, span: Span) -> Typed {
        let operand = self.expect(operand, Type::Number);
        let zero = self.add(Term::Constant(0), span, Type::Number).term;
        self.add(Term::Arithmetic(zero, vec![(Operator::Subtract, operand)]), span, Type::Number)
    }

    fn connective(&mut self, make: fn(Vec<TermId>) -> Term, operands: &[ExprRef], span: Span) -> Typed {
        let mut terms = Vec::with_capacity(operands.len());
        for &operand in operands {
            terms.push(self.expect(operand, Type::Truth));
        }
        self.add(make(terms), span, Type::Truth)
    }

    fn comparison(&mut self, how: Comparison, left: ExprRef, right: ExprRef, span: Span) -> Typed {
        let ordered: fn(TermId, TermId) -> Term = match how {
            Comparison::Equal => return self.among(left, &[right], span),
            Comparison::Unequal => {
                let equal = self.among(left, &[right], span).term;
                return self.add(Term::Not(equal), span, Type::Truth);
            }
            Comparison::Less => Term::Less,
            Comparison::AtMost => Term::AtMost,
            Comparison::Greater => |a, b| Term::Less(b, a),
            Comparison::AtLeast => |a, b| Term::AtMost(b, a),
        };
        let term = ordered(self.expect(left, Type::Number), self.expect(right, Type::Number));
        self.add(term, span, Type::Truth)
    }

    fn among(&mut self, subject: ExprRef, options: &[ExprRef], span: Span) -> Typed {
        let all = [&[subject], options].concat();
        let (mut terms, of) = self.without_spend("in a comparison", |this| this.alike(&all, Type::Unknown));
        let subject = terms.remove(0);
        self.add(Term::Among(subject, terms, of), span, Type::Truth)
    }

    /// Checks expressions that must share a type. One that needs no hint goes first, and is the others' hint.
    pub(super) fn alike(&mut self, exprs: &[ExprRef], hint: Type) -> (Vec<TermId>, Type) {
        let lead = exprs.iter().position(|&expr| !self.leans_on_hint(expr)).unwrap_or(0);
        let first = self.infer(exprs[lead], hint);
        let mut all = Vec::with_capacity(exprs.len());
        for (index, &expr) in exprs.iter().enumerate() {
            all.push(if index == lead { first } else { self.infer(expr, first.of) });
        }
        self.unify(&all)
    }

    /// Whether it starts from a name that may be a bare value of an enum.
    fn leans_on_hint(&self, mut expr: ExprRef) -> bool {
        for _ in 0..limits::EXPRESSION_DEPTH {
            expr = match &self.tree[expr].kind {
                ExprKind::If([_, then, _]) => *then,
                ExprKind::Match(_, arms) if !arms.is_empty() => arms[0].1,
                ExprKind::Path(path) => {
                    let name = self.tree.bare(*path).filter(|&name| self.frame.parameter(name).is_none());
                    return name.is_some_and(|name| self.enums_with.contains_key(&(None, name)));
                }
                _ => break,
            };
        }
        false
    }

    fn arithmetic(&mut self, signed: &[(ExprRef, Sign)], last: ExprRef, span: Span) -> Typed {
        let first = self.expect(signed[0].0, Type::Number);
        let mut rest = Vec::with_capacity(signed.len());
        for (index, &(_, sign)) in signed.iter().enumerate() {
            let operator = match sign {
                Sign::Plus => Operator::Add,
                Sign::Minus => Operator::Subtract,
                Sign::Times => Operator::Multiply,
                Sign::Divide => Operator::Divide,
                Sign::Remainder => Operator::Remainder,
            };
            let operand = signed.get(index + 1).map_or(last, |&(operand, _)| operand);
            rest.push((operator, self.expect(operand, Type::Number)));
        }
        self.add(Term::Arithmetic(first, rest), span, Type::Number)
    }
}
