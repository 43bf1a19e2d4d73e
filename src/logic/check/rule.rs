//! Rules and their overrides. A body is checked when its type is first asked for, which finds recursion.

use smallvec::SmallVec;

use super::context::{Frame, Parameters, Previous, Uses};
use super::outline::Entry;
use super::{Checked, Checker, Typed};
use crate::logic::cycle;
use crate::logic::faults::declared_twice;
use crate::logic::program::{DeclId, Detail, Version};
use crate::logic::term::{Call, Term, TermId, Type};
use crate::syntax::ast::{self, ExprRef, Kind, Name, StatementKind};
use crate::syntax::{Problem, Reported, Span, counted, limits};

/// A version of a rule while it is being checked.
pub(super) struct Draft<'a> {
    source: &'a ast::Rule,
    parameters: Parameters,
    /// Whether it applies under all settings, hiding the versions before it.
    is_final: bool,
    progress: Progress,
}

#[derive(Clone, Copy)]
enum Progress {
    Waiting,
    Open,
    Done(Type, Uses),
}

impl<'a> Checker<'a> {
    pub(super) fn declare_rule(&mut self, decl: DeclId, source: &'a ast::Rule) {
        let (rule, span) = (self.drafts.len(), self.program.decls[decl].head.span);
        self.program.decls[decl].detail = Detail::Rule { index: rule, arity: source.parameters.len() };
        self.program.rules.push(Vec::new());
        self.drafts.push(Vec::new());
        let parameters = self.parameters(source);
        self.add_version(rule, source, parameters, span);
    }

    pub(super) fn attach_override(&mut self, entry: &Entry<'a>) -> Checked<()> {
        let StatementKind::OverrideRule(path, source) = &entry.statement.kind else { return Ok(()) };
        let target = self.reference(*path, &[Kind::Rule])?;
        let parameters = self.parameters(source);
        for decl in self.fitting(target.symbol, target.kinds).collect::<Vec<_>>() {
            let rule = self.program.rule_index(decl);
            if !same_types(&parameters, self.parameters_of(decl)) {
                let problem =
                    Problem::new(target.span, "an override takes parameters of the same types as its rule");
                return Err(self
                    .problems
                    .report(problem.label(self.program.rules[rule][0].span, "declared here")));
            }
            if self.drafts[rule].len() > limits::VERSIONS {
                let message = format!("a rule can have at most {} overrides", limits::VERSIONS);
                return Err(self.problems.error(target.span, message));
            }
            self.add_version(rule, source, parameters.clone(), target.span);
        }
        Ok(())
    }

    fn add_version(&mut self, rule: usize, source: &'a ast::Rule, parameters: Parameters, span: Span) {
        let site = self.frame.site;
        let is_final = self.program.is_unconditional(site);
        self.drafts[rule].push(Draft { source, parameters, is_final, progress: Progress::Waiting });
        self.program.rules[rule].push(Version { site, span, body: Typed::UNKNOWN.term, of: Type::Unknown });
    }

    fn parameters(&mut self, source: &ast::Rule) -> Parameters {
        let mut parameters = SmallVec::new();
        for (index, &ast::Parameter { name, type_name }) in source.parameters.iter().enumerate() {
            if index == limits::PARAMETERS {
                self.problems.error(name.span, format!("a rule can have at most {index} parameters"));
                break;
            }
            if let Some(first) = source.parameters[..index].iter().find(|other| other.name.name == name.name)
            {
                self.problems.report(declared_twice(&self.tree[name.name], name.span, first.name.span));
            }
            let of = type_name.map_or(Ok(Type::Item), |path| self.named_type(path));
            parameters.push((name.name, of.unwrap_or(Type::Unknown)));
        }
        parameters
    }

    fn parameters_of(&self, decl: DeclId) -> &[(Name, Type)] {
        match self.program.decls[decl].detail {
            Detail::Rule { index, .. } => &self.drafts[index][0].parameters,
            _ => &[],
        }
    }

    /// Checks every version, used or not.
    pub(super) fn check_rule(&mut self, decl: DeclId) -> Checked<()> {
        let rule = self.program.rule_index(decl);
        let mut shared = Type::Item;
        for version in 0..self.drafts[rule].len() {
            let span = self.program.rules[rule][version].span;
            let (of, _) = self.version(decl, version, span)?;
            shared = match shared.join(of) {
                _ if version == 0 => of,
                Some(joined) => joined,
                None => {
                    let (found, wanted) = (self.describe(of), self.describe(shared));
                    let message = format!("this override is {found}, but the rule is {wanted}");
                    let problem =
                        Problem::new(span, message).label(self.program.rules[rule][0].span, "declared here");
                    return Err(self.problems.report(problem));
                }
            };
        }
        Ok(())
    }

    /// The type of one version and what it uses. `asker` is the use that wants to know.
    fn version(&mut self, decl: DeclId, version: usize, asker: Span) -> Checked<(Type, Uses)> {
        let rule = self.program.rule_index(decl);
        match self.drafts[rule][version].progress {
            Progress::Done(of, uses) => Ok((of, uses)),
            Progress::Open => Err(self.recursion(decl, version, asker)),
            Progress::Waiting => {
                let (body, hint) = self.enter_version(decl, version);
                let body = self.infer(body, hint);
                Ok(self.leave_version(body))
            }
        }
    }

    /// Gives the body and a hint for its type. The work around a body is kept out
    /// of [`Self::version`], whose stack frame is there once for each rule in a chain.
    fn enter_version(&mut self, decl: DeclId, version: usize) -> (ExprRef, Type) {
        let rule = self.program.rule_index(decl);
        let draft = &mut self.drafts[rule][version];
        draft.progress = Progress::Open;
        let frame = Frame {
            parameters: draft.parameters.clone(),
            previous: if version == 0 { Previous::Nothing } else { Previous::Rule(decl, version) },
            ..Frame::at(self.program.rules[rule][version].site)
        };
        self.open_rules.push((decl, version, std::mem::replace(&mut self.frame, frame)));
        (draft.source.body, self.program.rules[rule][0].of)
    }

    fn leave_version(&mut self, body: Typed) -> (Type, Uses) {
        let (decl, version, outer) = self.open_rules.pop().expect("a version was entered");
        let (rule, uses) = (self.program.rule_index(decl), std::mem::replace(&mut self.frame, outer).uses);
        self.drafts[rule][version].progress = Progress::Done(body.of, uses);
        let checked = &mut self.program.rules[rule][version];
        (checked.body, checked.of) = (body.term, body.of);
        (body.of, uses)
    }

    fn recursion(&mut self, decl: DeclId, version: usize, span: Span) -> Reported {
        let members = self.open_rules.iter().skip_while(|open| (open.0, open.1) != (decl, version));
        let mut hint = cycle::hint(members.map(|open| self.path_of(open.0)));
        if version > 0 && self.open_rules.last().is_some_and(|open| (open.0, open.1) == (decl, version)) {
            hint += "; in an override, `previous` is the old definition";
        }
        let problem = Problem::new(span, format!("the rule `{}` depends on itself", self.path_of(decl)));
        self.problems.report(problem.hint(hint))
    }

    /// Checks the arguments of a name, whose declarations must agree on what they take.
    pub(super) fn arguments(
        &mut self,
        decls: &[DeclId],
        given: &[ExprRef],
        span: Span,
    ) -> Checked<Vec<TermId>> {
        self.check_arity(decls, given.len(), span)?;
        let mut terms = Vec::with_capacity(given.len());
        for (index, &argument) in given.iter().enumerate() {
            let wanted = self.parameters_of(decls[0])[index].1;
            terms.push(self.without_spend("in an argument", |this| this.expect(argument, wanted)));
        }
        Ok(terms)
    }

    fn check_arity(&mut self, decls: &[DeclId], given: usize, span: Span) -> Checked<()> {
        let (first, parameters) = (&self.program.decls[decls[0]], self.parameters_of(decls[0]));
        let name = &first.head.path;
        let message = if !decls[1..].iter().all(|&other| same_types(parameters, self.parameters_of(other))) {
            format!("`{name}` takes different parameters in different branches")
        } else if given == parameters.len() {
            return Ok(());
        } else if first.kind == Kind::Rule {
            format!("`{name}` takes {}, not {given}", counted(parameters.len() as u64, "argument"))
        } else {
            format!("`{name}` is {}, and only a rule takes arguments", first.kind.noun())
        };
        Err(self.problems.report(Problem::new(span, message).label(first.head.span, "declared here")))
    }

    /// A use of the first `versions` versions of a rule.
    pub(super) fn apply(
        &mut self,
        decl: DeclId,
        versions: usize,
        arguments: Vec<TermId>,
        span: Span,
    ) -> Checked<Typed> {
        let (mut shared, mut uses, mut has_item) = (None, Uses::NONE, false);
        for version in (0..versions).rev() {
            let (of, more) = self.version(decl, version, span)?;
            // `check_rule` reports versions that disagree.
            shared = Some(shared.map_or(of, |shared: Type| shared.join(of).unwrap_or(Type::Unknown)));
            uses = uses | more;
            has_item |= of == Type::Item;
            if self.drafts[self.program.rule_index(decl)][version].is_final {
                break;
            }
        }
        let of = shared.unwrap_or(Type::Unknown);
        if has_item && of != Type::Item {
            uses = uses | Uses::COUNT;
        }
        self.note(uses, span, Some(decl))?;
        Ok(self.add(Term::Call(Box::new(Call { rule: decl, versions, arguments, of })), span, of))
    }

    /// In a rule, `previous` with no arguments passes on the rule's own.
    pub(super) fn previous(&mut self, arguments: Option<&[ExprRef]>, span: Span) -> Checked<Typed> {
        match (self.frame.previous, arguments) {
            (Previous::Rule(decl, version), Some(given)) => {
                let arguments = self.arguments(&[decl], given, span)?;
                self.apply(decl, version, arguments, span)
            }
            (Previous::Rule(decl, version), None) => {
                let own = 0..self.frame.parameters.len();
                let arguments =
                    own.map(|index| self.add(Term::Parameter(index), span, Type::Unknown).term).collect();
                self.apply(decl, version, arguments, span)
            }
            (Previous::Value(of), None) => {
                Ok(self.add(Term::Previous { may_spend: self.frame.may_spend() }, span, of))
            }
            (Previous::Default(of, value), None) => Ok(self.add(Term::Constant(value), span, of)),
            (Previous::Nothing, _) => {
                let problem = Problem::new(span, "`previous` has no meaning here");
                Err(self
                    .problems
                    .report(problem.hint("it stands for the expression that an override replaces")))
            }
            (_, Some(_)) => Err(self.problems.error(span, "only a rule takes arguments")),
        }
    }
}

fn same_types(a: &[(Name, Type)], b: &[(Name, Type)]) -> bool {
    let agree = |a: Type, b: Type| a == b || a == Type::Unknown || b == Type::Unknown;
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agree(a.1, b.1))
}
