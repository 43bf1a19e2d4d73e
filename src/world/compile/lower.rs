//! Terms to expressions: settings are folded and rules inlined.
//!
//! Every operand is lowered even where a setting makes it pointless, since arithmetic is judged whatever
//! guards it. This recurses as deep as terms and rules nest, so [`Compiler::lower`] only dispatches.

use smallvec::SmallVec;

use super::fold::item_of;
use super::{Compiled, Compiler};
use crate::logic::cycle;
use crate::logic::faults::{not_covered, too_deep};
use crate::logic::program::{DeclId, Detail, ForkId, ScopeId};
use crate::logic::term::{Call, Match, Term, TermId, Type};
use crate::syntax::ast::Kind;
use crate::syntax::{Problem, Span, limits};
use crate::world::{ExprId, RuleUse};

/// What a term's parameters and `previous` stand for.
#[derive(Clone, Copy)]
pub(super) struct Frame<'f> {
    pub arguments: &'f [ExprId],
    pub previous: ExprId,
}

impl Frame<'_> {
    pub const PLAIN: Self = Self { arguments: &[], previous: ExprId::TRUE };
}

/// A value that is worked out when first asked for, and may turn out to depend on itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Lazy {
    Fork(ForkId),
    Goal(ScopeId),
    Capacity(DeclId),
}

type Lowered = SmallVec<[ExprId; 4]>;

/// A rule, one of its versions, and the arguments.
pub(super) type RuleKey = (DeclId, usize, Lowered);

impl Compiler<'_> {
    pub(super) fn lower(&mut self, id: TermId, frame: Frame) -> Compiled {
        let (term, span) = &self.program.terms[id];
        let span = *span;
        self.descend(span)?;
        let lowered = match term {
            Term::Constant(value) => Ok(self.world.exprs.constant(*value)),
            Term::Parameter(index) => Ok(frame.arguments[*index]),
            Term::Previous { may_spend } => self.previous(frame.previous, *may_spend, span),
            Term::Setting(index) => Ok(self.setting(*index)),
            Term::Read(decl) => Ok(self.read(*decl)),
            Term::Item(decl) => Ok(self.item_value(*decl)),
            Term::Convert(item, to) => self.conversion(*item, *to, frame),
            Term::Either(options, of) => self.either(options, *of, frame),
            Term::Call(call) => self.call(call, span, frame),
            Term::Not(operand) => self.lower(*operand, frame).map(|operand| self.world.exprs.not(operand)),
            Term::All(operands) => self.lower_all(operands, frame).map(|all| self.world.exprs.all(all)),
            Term::Any(operands) => self.lower_all(operands, frame).map(|all| self.world.exprs.any(all)),
            Term::AtMost(a, b) => {
                self.lower_all(&[*a, *b], frame).map(|ab| self.world.exprs.at_most(ab[0], ab[1]))
            }
            Term::Less(a, b) => self.lower_all(&[*a, *b], frame).map(|ab| self.less(ab[0], ab[1])),
            Term::Among(subject, options, of) => self.among(*subject, options, *of, span, frame),
            Term::Arithmetic(first, rest) => self.arithmetic(*first, rest, span, frame),
            Term::Cases(cases, otherwise, of) => self.cases(cases, *otherwise, *of, frame),
            Term::Match(whole) => self.matching_arm(whole, span, frame),
            _ => self.built_in(term, span, frame),
        };
        self.depth -= 1;
        self.within_limits(lowered?, span)
    }

    fn descend(&mut self, span: Span) -> Compiled<()> {
        self.charge(1, span)?;
        if self.depth >= limits::EXPRESSION_DEPTH {
            return self.fail(too_deep(span));
        }
        self.depth += 1;
        Ok(())
    }

    /// Counts other recursion against the same limit as terms.
    pub(super) fn nested<T>(
        &mut self,
        span: Span,
        run: impl FnOnce(&mut Self) -> Compiled<T>,
    ) -> Compiled<T> {
        self.descend(span)?;
        let outcome = run(self);
        self.depth -= 1;
        outcome
    }

    pub(super) fn within_limits(&mut self, expr: ExprId, span: Span) -> Compiled {
        if self.world.exprs.depth(expr) > limits::EXPRESSION_DEPTH {
            self.fail(too_deep(span))
        } else if self.world.exprs.size(expr) > limits::EXPRESSION_SIZE {
            let message =
                format!("with its rules written out, this has more than {} terms", limits::EXPRESSION_SIZE);
            self.fail(Problem::new(span, message))
        } else {
            Ok(expr)
        }
    }

    pub(super) fn lower_all(&mut self, terms: &[TermId], frame: Frame) -> Compiled<Lowered> {
        let mut lowered = Lowered::with_capacity(terms.len());
        for &term in terms {
            lowered.push(self.lower(term, frame)?);
        }
        Ok(lowered)
    }

    pub(super) fn once(
        &mut self,
        key: Lazy,
        span: Span,
        work_out: impl FnOnce(&mut Self) -> Compiled,
    ) -> Compiled {
        if let Some(&known) = self.lazy.get(&key) {
            return known;
        }
        if self.pending.contains(&key) {
            return self.circular(key, span);
        }
        self.pending.push(key);
        let value = self.nested(span, work_out);
        self.pending.pop();
        self.lazy.insert(key, value);
        value
    }

    fn circular(&mut self, key: Lazy, span: Span) -> Compiled {
        let program = self.program;
        let name = |key: &Lazy| match *key {
            Lazy::Fork(fork) => {
                format!("the `if` on line {}", self.world.locate(program.forks[fork].span).line)
            }
            Lazy::Goal(ScopeId::TOP) => "the goal".to_owned(),
            Lazy::Goal(scope) => format!("the goal of `{}`", program.scope_path(scope)),
            Lazy::Capacity(decl) => format!("the capacity of `{}`", program.decls[decl].head.path),
        };
        let members: Vec<String> = self.pending.iter().skip_while(|&&other| other != key).map(name).collect();
        let problem = Problem::new(span, format!("{} depends on itself", members[0]));
        self.fail(match key {
            Lazy::Fork(_) => problem.hint("its condition uses a rule that it declares or overrides"),
            _ => problem.hint(cycle::hint(members.iter().map(String::as_str))),
        })
    }

    fn previous(&mut self, previous: ExprId, may_spend: bool, span: Span) -> Compiled {
        if self.world.exprs.spends(previous) && !may_spend {
            return self.fail(Problem::new(span, "`previous` spends, and `spend` cannot stand here"));
        }
        Ok(previous)
    }

    fn conversion(&mut self, item: TermId, to: Type, frame: Frame) -> Compiled {
        let (term, span) = &self.program.terms[item];
        // An item by name is by far the most common, and is no level of its own.
        let value =
            if let Term::Item(decl) = term { self.item_value(*decl) } else { self.lower(item, frame)? };
        let converted = self.convert(value, to, *span)?;
        if let Term::Call(call) = term {
            self.name(call, converted, *span, frame);
        }
        Ok(converted)
    }

    fn either(&mut self, options: &[(DeclId, TermId)], of: Type, frame: Frame) -> Compiled {
        for &(decl, term) in options {
            if self.exists(self.program.decls[decl].site)? {
                return self.lower(term, frame);
            }
        }
        Ok(self.nothing(of))
    }

    fn call(&mut self, call: &Call, span: Span, frame: Frame) -> Compiled {
        let arguments = self.lower_all(&call.arguments, frame)?;
        let Some(version) = self.version_in_force(call.rule, call.versions)? else {
            return Ok(self.nothing(call.of));
        };
        let outer = self.caller;
        self.caller = outer.or(Some(span));
        let value = self.expand((call.rule, version, arguments));
        self.caller = outer;
        self.call_value(call, version, value?, span, frame)
    }

    fn call_value(
        &mut self,
        call: &Call,
        version: usize,
        value: ExprId,
        span: Span,
        frame: Frame,
    ) -> Compiled {
        let versions = self.program.versions(call.rule);
        let value = if versions[version].of == call.of { value } else { self.convert(value, call.of, span)? };
        if call.versions == versions.len() && call.of != Type::Item {
            self.name(call, value, span, frame);
        }
        Ok(value)
    }

    /// The last of the first `count` versions that exists, if the rule does.
    fn version_in_force(&mut self, rule: DeclId, count: usize) -> Compiled<Option<usize>> {
        let versions = &self.program.versions(rule)[..count];
        if !self.exists(versions[0].site)? {
            return Ok(None);
        }
        let mut version = count - 1;
        while version > 0 && !self.exists(versions[version].site)? {
            self.work += 1;
            version -= 1;
        }
        Ok(Some(version))
    }

    fn expand(&mut self, key: RuleKey) -> Compiled {
        if let Some(&known) = self.rules.get(&key) {
            return known;
        }
        let version = &self.program.versions(key.0)[key.1];
        if self.rules.len() >= limits::RULE_USES {
            let message =
                || format!("rules are used with more than {} different arguments", limits::RULE_USES);
            return Err(self.exhaust(version.span, message));
        }
        let value = self.lower(version.body, Frame { arguments: &key.2, ..Frame::PLAIN });
        self.rules.insert(key, value);
        value
    }

    /// A call with arguments is named as it is written, unless those could be another rule's parameters.
    fn name(&mut self, call: &Call, expr: ExprId, span: Span, frame: Frame) {
        let is_clear = call.arguments.is_empty() || frame.arguments.is_empty();
        if is_clear && self.world.exprs.range(expr).single().is_none() && self.named.insert((call.rule, expr))
        {
            let head = &self.program.decls[call.rule].head;
            let name = match call.arguments[..] {
                [] => head.path.clone(),
                _ => self.world.sources.text(span.file)[span.bytes()].into(),
            };
            self.world.rule_uses.push(RuleUse { expr, name, span: head.span });
        }
    }

    /// Judges the arithmetic of the rules that nothing uses, as far as they need no arguments.
    pub(super) fn check_unused_rules(&mut self) {
        let kept = (self.world.exprs.len(), self.world.rule_uses.len(), self.world.tallies.len());
        for (rule, decl) in self.alive(&[Kind::Rule]) {
            if let Detail::Rule { arity: 0, .. } = decl.detail
                && let Ok(Some(version)) = self.version_in_force(rule, self.program.versions(rule).len())
            {
                _ = self.expand((rule, version, Lowered::new()));
            }
        }
        self.world.exprs.truncate(kept.0);
        self.world.rule_uses.truncate(kept.1);
        self.world.tallies.truncate(kept.2);
    }

    fn among(&mut self, subject: TermId, options: &[TermId], of: Type, span: Span, frame: Frame) -> Compiled {
        let (subject, options) = (self.lower(subject, frame)?, self.lower_all(options, frame)?);
        self.is_among(subject, &options, of, span)
    }

    fn cases(&mut self, cases: &[(TermId, TermId)], otherwise: TermId, of: Type, frame: Frame) -> Compiled {
        let mut lowered = Vec::with_capacity(cases.len());
        for &(condition, value) in cases {
            lowered.push((self.lower(condition, frame)?, self.lower(value, frame)?));
        }
        let otherwise = self.lower(otherwise, frame)?;
        Ok(self.first_of(&lowered, otherwise, of))
    }

    fn matching_arm(&mut self, whole: &Match, span: Span, frame: Frame) -> Compiled {
        let subject = self.lower(whole.subject, frame)?;
        let (mut cases, mut all_patterns) = (Vec::new(), Vec::new());
        for (patterns, value) in &whole.arms {
            let patterns = self.lower_all(patterns, frame)?;
            cases.push((
                self.is_among(subject, &patterns, whole.subject_type, span)?,
                self.lower(*value, frame)?,
            ));
            all_patterns.extend(patterns);
        }
        let otherwise = match whole.otherwise {
            Some(otherwise) => self.lower(otherwise, frame)?,
            None => self.last_resort(whole, subject, &all_patterns, &mut cases, span)?,
        };
        Ok(self.first_of(&cases, otherwise, whole.of))
    }

    /// The value of a `match` with no `_` when no earlier arm fits. Fails if the arms miss a value.
    fn last_resort(
        &mut self,
        whole: &Match,
        subject: ExprId,
        patterns: &[ExprId],
        cases: &mut Vec<(ExprId, ExprId)>,
        span: Span,
    ) -> Compiled {
        let mut covered: Vec<i64> =
            patterns.iter().filter_map(|&it| self.world.exprs.range(it).single()).collect();
        covered.sort_unstable();
        let (range, of) = (self.world.exprs.range(subject), whole.subject_type);
        let is_missing =
            |value: &i64| covered.binary_search(value).is_err() && (*value >= 0 || of == Type::Number);
        let problem = if of == Type::Item {
            let missing = self.possible_items(subject).into_iter().filter(is_missing);
            not_covered(
                span,
                missing.filter_map(item_of).map(|it| self.program.decls[it].head.path.to_string()),
            )
        } else {
            not_covered(span, (range.low..=range.high).filter(is_missing).map(|value| value.to_string()))
        };
        match problem {
            Some(problem) => self.fail(problem),
            None if range.low < 0 && of != Type::Number => Ok(self.nothing(whole.of)),
            None => Ok(cases.pop().map_or_else(|| self.nothing(whole.of), |(_, last)| last)),
        }
    }
}
