//! Names in expressions.

use super::context::Uses;
use super::lookup::{Found, Space};
use super::{Checked, Checker, Typed};
use crate::logic::faults::{reads_filler, wrong_kind};
use crate::logic::program::{DeclId, Detail, SymbolId};
use crate::logic::term::{Term, TermId, Type};
use crate::syntax::ast::{ExprRef, Kind, Name, Path};
use crate::syntax::{Problem, Reported, Span, either};

/// What can be read by name.
const VALUES: &[Kind] = &[
    Kind::Item,
    Kind::Consumable,
    Kind::Event,
    Kind::Rule,
    Kind::Setting,
    Kind::Trick,
    Kind::Random,
    Kind::State,
    Kind::Resource,
];

impl Checker<'_> {
    /// A parameter comes first, then a value of the enum expected, then a declaration, then any enum's value.
    pub(super) fn value(
        &mut self,
        path: Path,
        arguments: Option<&[ExprRef]>,
        span: Span,
        hint: Type,
    ) -> Checked<Typed> {
        let bare = self.tree.bare(path).filter(|_| arguments.is_none());
        if let Some(typed) = bare.and_then(|name| self.local_value(name, span, hint)) {
            return Ok(typed);
        }
        match self.find(path, Space::Values) {
            Ok(Found::Symbol(symbol, _)) => self.symbol_value(symbol, arguments, span),
            Ok(Found::EnumValue(decl, position)) if arguments.is_none() => {
                Ok(self.add(Term::Constant(position), span, Type::Enum(decl)))
            }
            Ok(Found::EnumValue(..)) => Err(self.problems.error(span, "only a rule takes arguments")),
            Err(miss) => match bare.filter(|&name| self.enums_with.contains_key(&(None, name))) {
                Some(name) => self.bare_enum_value(name, span),
                None => Err(self.unknown(path, miss, VALUES)),
            },
        }
    }

    fn local_value(&mut self, name: Name, span: Span, hint: Type) -> Option<Typed> {
        if let Some((index, of)) = self.frame.parameter(name) {
            return Some(self.add(Term::Parameter(index), span, of));
        }
        let Type::Enum(decl) = hint else { return None };
        let position = *self.enum_values.get(&(decl, name))?;
        Some(self.add(Term::Constant(position), span, hint))
    }

    /// The value of that name in the nearest enum, or in the only one anywhere.
    fn bare_enum_value(&mut self, name: Name, span: Span) -> Checked<Typed> {
        let declared_in = |scope| self.enums_with.get(&(Some(scope), name));
        let nearest = self.program.outwards(self.frame.site.scope).find_map(declared_in);
        let enums = nearest.unwrap_or_else(|| &self.enums_with[&(None, name)]);
        if let [decl] = enums[..] {
            return Ok(self.add(Term::Constant(self.enum_values[&(decl, name)]), span, Type::Enum(decl)));
        }
        let name = &self.tree[name];
        let spellings = either(enums.iter().take(4).map(|&decl| format!("`{}.{name}`", self.path_of(decl))));
        let problem = Problem::new(span, format!("several enums have a value `{name}`"));
        Err(self.problems.report(problem.hint(format!("write {spellings}"))))
    }

    fn symbol_value(
        &mut self,
        symbol: SymbolId,
        arguments: Option<&[ExprRef]>,
        span: Span,
    ) -> Checked<Typed> {
        let decls = self.candidates(symbol);
        let arguments = self.arguments(&decls, arguments.unwrap_or_default(), span)?;
        if let [only] = decls[..] {
            return self.decl_value(only, arguments, span);
        }
        self.either(&decls, &arguments, span)
    }

    fn either(&mut self, decls: &[DeclId], arguments: &[TermId], span: Span) -> Checked<Typed> {
        let mut options = Vec::new();
        for &decl in decls {
            options.push(self.decl_value(decl, arguments.to_vec(), span)?);
        }
        self.join_options(decls, &options, span)
    }

    fn join_options(&mut self, decls: &[DeclId], options: &[Typed], span: Span) -> Checked<Typed> {
        if options.iter().try_fold(options[0].of, |shared, option| shared.join(option.of)).is_none() {
            let message = format!("`{}` has different types in different branches", self.path_of(decls[0]));
            let problem =
                decls.iter().zip(options).take(4).fold(Problem::new(span, message), |all, (&decl, one)| {
                    all.label(
                        self.program.decls[decl].head.span,
                        format!("here it is {}", self.describe(one.of)),
                    )
                });
            return Err(self.problems.report(problem));
        }
        let (terms, of) = self.unify(options);
        Ok(self.add(Term::Either(decls.iter().copied().zip(terms).collect(), of), span, of))
    }

    fn decl_value(&mut self, decl: DeclId, arguments: Vec<TermId>, span: Span) -> Checked<Typed> {
        match self.program.decls[decl].detail {
            Detail::Rule { index, .. } => self.apply(decl, self.drafts[index].len(), arguments, span),
            _ => self.read(decl, span),
        }
    }

    fn read(&mut self, decl: DeclId, span: Span) -> Checked<Typed> {
        let found = &self.program.decls[decl];
        let (term, of, uses) = match (found.kind, &found.detail) {
            (_, &Detail::Setting(index, of)) => (Term::Setting(index), of, Uses::NONE),
            (Kind::Random, &Detail::Variable(of, _)) => (Term::Read(decl), of, Uses::RANDOM),
            (_, &Detail::Variable(of, _)) => (Term::Read(decl), of, Uses::PROGRESS),
            (Kind::Resource, _) => (Term::Read(decl), Type::Number, Uses::LEVEL),
            (Kind::Item | Kind::Consumable | Kind::Event, _) => (Term::Item(decl), Type::Item, Uses::NONE),
            _ => return Err(self.not_a_value(decl, span)),
        };
        self.note(uses, span, None)?;
        Ok(self.add(term, span, of))
    }

    fn not_a_value(&mut self, decl: DeclId, span: Span) -> Reported {
        let found = &self.program.decls[decl];
        self.problems.report(match found.kind {
            Kind::Filler => reads_filler(span, &found.head.path),
            kind => wrong_kind(&found.head.path, span, kind.noun(), VALUES),
        })
    }
}
