//! What a path refers to, and what to say when it refers to nothing.

use smallvec::SmallVec;

use super::{Checked, Checker};
use crate::logic::faults::wrong_kind;
use crate::logic::program::{DeclId, PLACES, Reference, ScopeId, SymbolId};
use crate::syntax::ast::{Kind, Name, Path};
use crate::syntax::{Problem, Reported, suggest};

/// A guess looks at every name, so in a huge logic only the first few errors get one.
const SEARCH_BUDGET: usize = 1_000_000;

/// Places and values have separate names. An event is both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Space {
    Places,
    Values,
}

impl Space {
    pub fn of(kind: Kind) -> &'static [Self] {
        match kind {
            Kind::Event => &[Self::Places, Self::Values],
            _ if PLACES.contains(&kind) => &[Self::Places],
            _ => &[Self::Values],
        }
    }

    fn other(self) -> Self {
        if self == Self::Places { Self::Values } else { Self::Places }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Found {
    /// With the scope where the path's first part is.
    Symbol(SymbolId, ScopeId),
    EnumValue(DeclId, i64),
}

/// The part of a path that is unknown, and what it was looked for in.
#[derive(Clone, Copy)]
pub(super) struct Miss {
    part: usize,
    within: Within,
}

#[derive(Clone, Copy)]
enum Within {
    Surroundings,
    Scope(ScopeId),
    Enum(DeclId),
}

impl Checker<'_> {
    pub(super) fn find(&self, path: Path, space: Space) -> Result<Found, Miss> {
        let first = if path.from_top { ScopeId::TOP } else { self.frame.site.scope };
        for scope in self.program.outwards(first) {
            match self.find_from(scope, path, space) {
                Err(Miss { part: 0, .. }) => {}
                outcome => return outcome,
            }
        }
        Err(Miss { part: 0, within: Within::Surroundings })
    }

    fn find_from(&self, first: ScopeId, path: Path, space: Space) -> Result<Found, Miss> {
        let parts = self.tree.parts(path);
        let (last, mut scope) = (parts.len() - 1, first);
        for (part, ident) in parts[..last].iter().enumerate() {
            let named =
                |space| self.names.get(&(scope, ident.name, space)).map(|&at| &self.program.symbols[at]);
            let inner = named(Space::Places).and_then(|symbol| symbol.inner);
            let enumeration = (part + 1 == last && space == Space::Values).then(|| named(space)).flatten();
            let enumeration = enumeration.map(|symbol| symbol.decls[0]);
            if let Some(decl) = enumeration.filter(|&decl| self.program.decls[decl].kind == Kind::Enum) {
                match self.enum_values.get(&(decl, parts[last].name)) {
                    Some(&position) => return Ok(Found::EnumValue(decl, position)),
                    None if inner.is_none() => return Err(Miss { part: last, within: Within::Enum(decl) }),
                    None => {}
                }
            }
            scope = inner.ok_or(Miss { part, within: Within::Scope(scope) })?;
        }
        let symbol = self.names.get(&(scope, parts[last].name, space));
        symbol
            .map(|&symbol| Found::Symbol(symbol, first))
            .ok_or(Miss { part: last, within: Within::Scope(scope) })
    }

    /// The symbol of a path, with no error if there is none.
    pub(super) fn peek(&self, path: Path, space: Space) -> Option<SymbolId> {
        match self.find(path, space) {
            Ok(Found::Symbol(symbol, _)) => Some(symbol),
            _ => None,
        }
    }

    /// The scope where `path` starts, if it can be one of `kinds`. An inner scope has a greater id.
    pub(super) fn nearness(&self, path: Path, kinds: &[Kind]) -> Option<ScopeId> {
        match self.find(path, Space::of(kinds[0])[0]) {
            Ok(Found::Symbol(symbol, first)) if self.fitting(symbol, kinds).next().is_some() => Some(first),
            _ => None,
        }
    }

    /// A path that must be one of `kinds`, in the namespace of the first.
    pub(super) fn reference(&mut self, path: Path, kinds: &'static [Kind]) -> Checked<Reference> {
        let (space, span) = (Space::of(kinds[0])[0], self.tree.span(path));
        let found = match self.find(path, space) {
            Ok(Found::Symbol(symbol, _)) if self.fitting(symbol, kinds).next().is_some() => {
                return Ok(Reference { symbol, kinds, span });
            }
            Ok(Found::Symbol(symbol, _)) => self.program.decls[self.candidates(symbol)[0]].kind.noun(),
            Ok(Found::EnumValue(..)) => "a value of an enum",
            Err(miss) => return Err(self.unknown(path, miss, kinds)),
        };
        Err(self.problems.report(wrong_kind(&self.tree.spell(path), span, found, kinds)))
    }

    /// Those of `decls` that can exist together with the statement being checked; if none can, all of them.
    pub(super) fn possible(&self, decls: &[DeclId]) -> SmallVec<[DeclId; 2]> {
        let apart =
            |decl: DeclId| self.exclusive(self.frame.site.branch, self.program.decls[decl].site.branch);
        let together: SmallVec<_> =
            decls.iter().copied().filter(|&decl| decls.len() > 1 && !apart(decl)).collect();
        if together.is_empty() { decls.into() } else { together }
    }

    pub(super) fn candidates(&self, symbol: SymbolId) -> SmallVec<[DeclId; 2]> {
        self.possible(&self.program.symbols[symbol].decls)
    }

    pub(super) fn fitting(&self, symbol: SymbolId, kinds: &[Kind]) -> impl Iterator<Item = DeclId> {
        self.candidates(symbol).into_iter().filter(|&decl| kinds.contains(&self.program.decls[decl].kind))
    }

    /// The first declaration that a reference can mean.
    pub(super) fn meant(&self, reference: Reference) -> DeclId {
        self.fitting(reference.symbol, reference.kinds).next().expect("a reference has a fitting declaration")
    }

    pub(super) fn unknown(&mut self, path: Path, miss: Miss, kinds: &[Kind]) -> Reported {
        let ident = self.tree.parts(path)[miss.part];
        let name = &self.tree[ident.name];
        let problem = match miss.within {
            Within::Surroundings => Problem::new(ident.span, format!("unknown name `{name}`")),
            Within::Scope(scope) => {
                Problem::new(ident.span, format!("`{}` has no `{name}`", self.program.scope_path(scope)))
            }
            Within::Enum(decl) => {
                Problem::new(ident.span, format!("`{}` has no value `{name}`", self.path_of(decl)))
            }
        };
        let is_affordable = self.problems.wants(&problem) && self.names_searched < SEARCH_BUDGET;
        if !is_affordable {
            return self.problems.report(problem);
        }
        self.names_searched += self.names.len() + self.enum_values.len();
        let problem = self.guess(problem, path, miss, kinds);
        self.problems.report(problem)
    }

    fn guess(&self, problem: Problem, path: Path, miss: Miss, kinds: &[Kind]) -> Problem {
        let parts = self.tree.parts(path);
        let (wrong, is_last) = (parts[miss.part].name, miss.part + 1 == parts.len());
        let space = Space::of(kinds[0])[0];
        if let Some(symbol) = self.peek(path, space.other()) {
            let (spelling, found) =
                (self.tree.spell(path), self.program.decls[self.candidates(symbol)[0]].kind);
            let problem = wrong_kind(&spelling, self.tree.span(path), found.noun(), kinds);
            let reader = match found {
                Kind::Node => "visited",
                Kind::Location => "collected",
                Kind::Lock => "opened",
                _ => return problem,
            };
            return problem.suggest(kinds.contains(&Kind::Rule).then(|| format!("{reader}({spelling})")));
        }
        let fits = |symbol: SymbolId| {
            let mut found =
                self.program.symbols[symbol].decls.iter().map(|&decl| self.program.decls[decl].kind);
            let wanted = if is_last { kinds } else { &[Kind::Region, Kind::Node, Kind::Enum] };
            found.any(|kind| wanted.contains(&kind))
        };
        let symbols = || self.names.iter().filter(|&(_, &symbol)| fits(symbol));
        let values = |enumeration: Option<DeclId>| {
            let all =
                self.enum_values.keys().filter(move |&&(decl, _)| enumeration.is_none_or(|one| one == decl));
            all.map(|&(_, name)| name)
        };
        let in_scopes = |scopes: Vec<ScopeId>| {
            symbols().filter(move |((scope, ..), _)| scopes.contains(scope)).map(|(&(_, name, _), _)| name)
        };
        let near: Vec<Name> = match miss.within {
            Within::Enum(decl) => values(Some(decl)).collect(),
            Within::Scope(scope) => in_scopes(vec![scope]).collect(),
            Within::Surroundings => {
                let mut near: Vec<_> =
                    in_scopes(self.program.outwards(self.frame.site.scope).collect()).collect();
                if is_last && kinds.contains(&Kind::Rule) {
                    near.extend(values(None).chain(self.frame.parameters.iter().map(|&(name, _)| name)));
                }
                near
            }
        };
        let elsewhere = |name: &str| {
            let found = symbols().filter(|&(&(_, other, _), _)| *self.tree[other] == *name);
            found.map(|(_, &symbol)| self.program.symbol_path(symbol)).min()
        };
        let wrong = &*self.tree[wrong];
        let guess =
            elsewhere(wrong).or_else(|| suggest(wrong, near.iter().map(|&name| &*self.tree[name]))).or_else(
                || suggest(wrong, symbols().map(|(&(_, name, _), _)| &*self.tree[name])).and_then(elsewhere),
            );
        match (&*wrong.to_lowercase(), guess) {
            (word @ ("true" | "false" | "bool" | "int" | "everything" | "previous" | "not"), None)
                if word != wrong =>
            {
                problem.suggest(Some(word))
            }
            ("has" | "have", None) => problem.hint("an item's name is the test, as in `Bow` or `Key >= 2`"),
            ("all", None) => problem.suggest(Some("everything")),
            (_, guess) => problem.suggest(guess),
        }
    }
}
