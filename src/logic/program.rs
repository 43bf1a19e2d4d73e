//! A checked logic: every declaration and statement of every branch, with names resolved.
//!
//! Names resolve in the same way under all settings, to a [`Symbol`]. Branches may each declare the name,
//! so a symbol has several declarations, of which the settings leave at most one.

use smallvec::SmallVec;

use super::term::{Term, TermId, Type};
use super::{Domain, Head, Preset, Setting};
use crate::ids::ids;
use crate::syntax::Span;
use crate::syntax::ast::{Kind, Way};

ids! {
    /// Numbered in load order.
    pub(crate) DeclId;
    pub(crate) SymbolId;
    /// Numbered after its parent.
    pub(crate) ScopeId;
    pub(crate) ForkId;
    pub(crate) TagId;
}

impl ScopeId {
    pub(crate) const TOP: Self = Self::new(0);
}

pub(crate) const SCOPES: &[Kind] = &[Kind::Region, Kind::Node];
pub(crate) const SPOTS: &[Kind] = &[Kind::Location, Kind::Event];
pub(crate) const ITEMS: &[Kind] = &[Kind::Item, Kind::Consumable, Kind::Filler, Kind::Event];
pub(crate) const PLACES: &[Kind] =
    &[Kind::Region, Kind::Node, Kind::Location, Kind::Event, Kind::Action, Kind::Lock, Kind::Shuffle];

#[derive(Debug, Default)]
pub(crate) struct Program {
    pub decls: Vec<Decl>,
    pub symbols: Vec<Symbol>,
    pub scopes: Vec<Scope>,
    pub forks: Vec<Fork>,
    /// What each tag marks.
    pub tags: Vec<Vec<DeclId>>,
    pub terms: Vec<(Term, Span)>,
    /// Each rule as declared, and then its overrides.
    pub rules: Vec<Vec<Version>>,
    /// In load order.
    pub statements: Vec<Statement>,
    pub settings: Vec<Setting>,
    pub presets: Vec<Preset>,
    /// The expressions that a caller gave on their own, in order. None is an item.
    pub lone: Vec<(TermId, Type)>,
    /// The start of the first file, for errors about the whole logic.
    pub origin: Option<Span>,
}

/// Where something is written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub scope: ScopeId,
    /// The innermost block of an `if` around it.
    pub branch: Option<Branch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Branch {
    pub fork: ForkId,
    /// A final `else` comes after the conditions.
    pub index: u32,
}

/// An `if` statement with its `else`s.
#[derive(Debug)]
pub(crate) struct Fork {
    pub site: Site,
    pub span: Span,
    pub conditions: Vec<TermId>,
}

/// The top, or the inside of the regions and nodes that share a path.
#[derive(Debug)]
pub(crate) struct Scope {
    /// The scope around it, and its name there.
    pub parent: Option<(ScopeId, SymbolId)>,
    pub decls: SmallVec<[DeclId; 2]>,
    pub members: Vec<DeclId>,
}

/// A name in one scope, among places or among values.
#[derive(Debug, Default)]
pub(crate) struct Symbol {
    pub decls: SmallVec<[DeclId; 2]>,
    pub inner: Option<ScopeId>,
}

/// A use of a name. Some declaration of it has one of `kinds`; whether the settings leave that one is open.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reference {
    pub symbol: SymbolId,
    pub kinds: &'static [Kind],
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Decl {
    pub kind: Kind,
    pub head: Head,
    pub site: Site,
    /// The whole statement.
    pub span: Span,
    pub clauses: Clauses,
    pub detail: Detail,
}

#[derive(Debug)]
pub(crate) enum Detail {
    None,
    Scope(ScopeId),
    Enum(Domain),
    /// Its position in [`Program::settings`].
    Setting(usize, Type),
    /// Its position in [`Program::presets`].
    Preset(usize),
    /// With its position in [`Program::rules`].
    Rule {
        index: usize,
        arity: usize,
    },
    /// A random or a state variable, with the items that a random picks from.
    Variable(Type, Vec<Reference>),
    Shuffle(Box<Shuffle>),
}

/// The parts of a statement that an override can replace.
#[derive(Debug, Default)]
pub(crate) struct Clauses {
    pub needs: Option<TermId>,
    pub always: Option<TermId>,
    pub count: Option<TermId>,
    pub low: Option<TermId>,
    pub high: Option<TermId>,
    pub initial: Option<TermId>,
    pub effects: Option<Vec<Effect>>,
}

#[derive(Debug)]
pub(crate) enum Effect {
    Set(Reference, TermId),
    Refill(Reference, Option<TermId>),
    Gives(Copies),
}

#[derive(Debug)]
pub(crate) struct Copies {
    pub item: Reference,
    pub count: Option<TermId>,
}

#[derive(Debug)]
pub(crate) struct Version {
    pub site: Site,
    pub span: Span,
    pub body: TermId,
    pub of: Type,
}

#[derive(Debug)]
pub(crate) struct Shuffle {
    pub freely: bool,
    pub both_ways: bool,
    pub when: Option<TermId>,
    pub rows: Vec<Row>,
}

/// Every end of a shuffle has the same number of nodes.
#[derive(Debug)]
pub(crate) struct Row {
    pub left: Vec<Reference>,
    pub right: Vec<Reference>,
    pub needs: Option<TermId>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ends {
    pub way: Way,
    /// Only links and locks have one.
    pub from: Option<Reference>,
    pub both_ways: bool,
    /// A node, or the location of a view.
    pub to: Reference,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Items,
    Locations,
    Nodes,
}

/// Its position says which [`Sort`] it selects.
#[derive(Debug)]
pub(crate) enum Selector {
    Named(Reference),
    Tagged(TagId, Span),
    Everything(ScopeId),
    Union(Vec<Selector>),
    Except(Box<[Selector; 2]>),
}

/// Locations, chosen by name and by the items that they hold.
#[derive(Debug, Default)]
pub(crate) struct Mixed {
    pub locations: Vec<Selector>,
    pub items: Vec<Selector>,
}

/// What a statement other than a declaration says.
#[derive(Debug)]
pub(crate) struct Statement {
    pub site: Site,
    pub span: Span,
    pub kind: StatementKind,
}

#[derive(Debug)]
pub(crate) enum StatementKind {
    /// With its declaration, if it is a named lock.
    Passage(Ends, Clauses, Option<DeclId>),
    OnEnter(Vec<Effect>),
    Detach(Reference),
    StartAt {
        node: Reference,
        overrides: bool,
    },
    StartWith(Vec<Copies>),
    Goal {
        needs: TermId,
        overrides: bool,
    },
    Place {
        item: Reference,
        location: Reference,
    },
    Constraint(Constraint),
    Override(Reference, Clauses),
    OverridePassage(Ends, Clauses),
    Remove(Reference),
    RemovePassage(Ends),
    RemovePlace(Reference),
}

#[derive(Debug)]
pub(crate) enum Constraint {
    ItemsTo { items: Selector, locations: Selector },
    LocationsTo { locations: Selector, items: Selector },
    Forbid { items: Selector, locations: Selector },
    Require(TermId),
    Reachable { chosen: Mixed, except: Mixed },
    NoGamble { havens: Selector, except: Selector },
    NoSoftlockAt { nodes: Option<Selector>, except: Selector },
    NoSoftlockBy(Selector),
    AllowSoftlockBy(Selector),
}

impl Program {
    /// `scope` and the scopes around it, innermost first.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent.map(|(parent, _)| parent))
    }

    /// The path of a region or node; empty at the top.
    pub fn scope_path(&self, scope: ScopeId) -> &str {
        self.scopes[scope].decls.first().map_or("", |&decl| &self.decls[decl].head.path)
    }

    pub fn rule_index(&self, rule: DeclId) -> usize {
        match self.decls[rule].detail {
            Detail::Rule { index, .. } => index,
            _ => unreachable!("only a rule is called"),
        }
    }

    pub fn versions(&self, rule: DeclId) -> &[Version] {
        &self.rules[self.rule_index(rule)]
    }

    pub fn enum_domain(&self, decl: DeclId) -> &Domain {
        match &self.decls[decl].detail {
            Detail::Enum(domain) => domain,
            _ => unreachable!("only an enum is the type of a value"),
        }
    }

    pub fn symbol_path(&self, symbol: SymbolId) -> &str {
        &self.decls[self.symbols[symbol].decls[0]].head.path
    }
}
