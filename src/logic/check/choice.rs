//! `if` and `match` as expressions.

use rustc_hash::FxHashSet;

use super::{Checked, Checker, Typed};
use crate::logic::Domain;
use crate::logic::faults::not_covered;
use crate::logic::term::{Match, Term, TermId, Type};
use crate::syntax::Span;
use crate::syntax::ast::{ExprKind, ExprRef};

impl Checker<'_> {
    /// A chain of `else if` is one term, however long.
    pub(super) fn cases(&mut self, whole: ExprRef, hint: Type) -> Typed {
        let (mut conditions, mut values, mut rest) = (Vec::new(), Vec::new(), whole);
        while let ExprKind::If([condition, then, otherwise]) = self.tree[rest].kind {
            conditions.push(self.without_spend("in a condition", |this| this.expect(condition, Type::Truth)));
            values.push(then);
            rest = otherwise;
        }
        values.push(rest);
        let (values, of) = self.alike(&values, hint);
        let last = values[conditions.len()];
        self.add(
            Term::Cases(conditions.into_iter().zip(values).collect(), last, of),
            self.tree[whole].span,
            of,
        )
    }

    pub(super) fn matching(
        &mut self,
        subject: ExprRef,
        arms: &[(ExprRef, ExprRef)],
        span: Span,
        hint: Type,
    ) -> Checked<Typed> {
        let (compared, counts) = self.patterns(subject, arms, span)?;
        let (compared, subject_type) =
            self.without_spend("in a condition", |this| this.alike(&compared, Type::Unknown));
        let values: Vec<ExprRef> = arms.iter().map(|&(_, value)| value).collect();
        let (values, of) = self.alike(&values, hint);
        self.assemble(&compared, subject_type, &counts, &values, of, span)
    }

    /// The subject followed by every pattern, and how many patterns each arm before `_` has.
    fn patterns(
        &mut self,
        subject: ExprRef,
        arms: &[(ExprRef, ExprRef)],
        span: Span,
    ) -> Checked<(Vec<ExprRef>, Vec<usize>)> {
        if arms.is_empty() {
            return Err(self.problems.error(span, "a `match` needs at least one arm"));
        }
        let (mut compared, mut counts) = (vec![subject], Vec::new());
        for (index, (pattern, _)) in arms.iter().enumerate() {
            let patterns = match &self.tree[*pattern].kind {
                _ if self.tree.word(*pattern) == Some("_") => match arms.get(index + 1) {
                    Some(&(next, _)) => {
                        return Err(self.problems.error(self.tree[next].span, "no arm can follow `_`"));
                    }
                    None => break,
                },
                ExprKind::List(several) => several,
                _ => std::slice::from_ref(pattern),
            };
            compared.extend(patterns);
            counts.push(patterns.len());
        }
        Ok((compared, counts))
    }

    fn assemble(
        &mut self,
        compared: &[TermId],
        subject_type: Type,
        counts: &[usize],
        values: &[TermId],
        of: Type,
        span: Span,
    ) -> Checked<Typed> {
        let (subject, mut patterns) = (compared[0], compared[1..].iter().copied());
        let otherwise = values.get(counts.len()).copied();
        if otherwise.is_none() {
            self.check_coverage(subject, subject_type, &compared[1..], span)?;
        }
        let arms = counts
            .iter()
            .zip(values)
            .map(|(&count, &value)| (patterns.by_ref().take(count).collect(), value));
        let whole = Match { subject, subject_type, arms: arms.collect(), otherwise, of };
        Ok(self.add(Term::Match(Box::new(whole)), span, of))
    }

    /// Other numbers, and items, have ranges that depend on the settings, and are judged under them.
    fn check_coverage(&mut self, subject: TermId, of: Type, patterns: &[TermId], span: Span) -> Checked<()> {
        let domain = match (of, &self.program.terms[subject].0) {
            (Type::Truth, _) => Some(&Domain::Bool),
            (Type::Enum(decl), _) => Some(self.program.enum_domain(decl)),
            (Type::Number, Term::Setting(index)) => Some(&self.program.settings[*index].domain),
            _ => None,
        };
        let Some(domain) = domain else { return Ok(()) };
        let covered: Option<FxHashSet<i64>> =
            patterns.iter().map(|&pattern| self.constant(pattern)).collect();
        let Some(covered) = covered else { return Ok(()) };
        let range = domain.range();
        let missing =
            (range.low..=range.high).filter(|value| !covered.contains(value)).map(|value| match domain {
                Domain::Bool => (value == 1).to_string(),
                Domain::Enum(values) => values[value as usize].0.to_string(),
                _ => value.to_string(),
            });
        not_covered(span, missing).map_or(Ok(()), |problem| Err(self.problems.report(problem)))
    }
}
