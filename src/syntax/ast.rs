//! The syntax tree. It lives in arenas, so that no depth of nesting makes a drop or a clone recurse.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Span;

/// The statements of every file of a logic.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    names: Vec<Arc<str>>,
    known_names: FxHashMap<Arc<str>, Name>,
    /// The parts of all paths, each path's side by side.
    pub(super) parts: Vec<Ident>,
    pub(super) heads: Vec<Head>,
    pub(super) exprs: Vec<Expr>,
    pub(super) statements: Vec<Statement>,
}

macro_rules! arenas {
    ($($reference:ident: $arena:ident[$entry:ty],)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $reference(pub(super) u32);

        impl std::ops::Index<$reference> for Tree {
            type Output = $entry;
            fn index(&self, reference: $reference) -> &$entry {
                &self.$arena[reference.0 as usize]
            }
        }
    )*};
}

arenas! {
    Name: names[Arc<str>],
    HeadRef: heads[Head],
    ExprRef: exprs[Expr],
    StatementRef: statements[Statement],
}

impl Tree {
    pub(super) fn intern(&mut self, text: &str) -> Name {
        if let Some(&name) = self.known_names.get(text) {
            return name;
        }
        let (name, text) = (Name(self.names.len() as u32), Arc::<str>::from(text));
        self.names.push(text.clone());
        self.known_names.insert(text, name);
        name
    }

    pub fn parts(&self, path: Path) -> &[Ident] {
        &self.parts[path.first as usize..][..path.len as usize]
    }

    /// The path's one name, if that is all it is.
    pub fn bare(&self, path: Path) -> Option<Name> {
        (path.len == 1 && !path.from_top).then(|| self.parts(path)[0].name)
    }

    /// The text of an expression that is just one name.
    pub fn word(&self, expr: ExprRef) -> Option<&str> {
        match self[expr].kind {
            ExprKind::Path(path) => self.bare(path).map(|name| &*self[name]),
            _ => None,
        }
    }

    pub fn span(&self, path: Path) -> Span {
        let parts = self.parts(path);
        parts[0].span.to(parts[parts.len() - 1].span)
    }

    pub fn spell(&self, path: Path) -> String {
        self.parts(path).iter().map(|part| &*self[part.name]).collect::<Vec<_>>().join(".")
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub(super) first: u32,
    pub(super) len: u32,
    /// Whether it starts with `::`.
    pub from_top: bool,
}

#[derive(Clone, Debug)]
pub struct Head {
    pub name: Ident,
    pub display: Option<Arc<str>>,
    pub aliases: Vec<Ident>,
    pub tags: Vec<Ident>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// Expressions and selectors, which only their position tells apart.
#[derive(Clone, Debug)]
pub enum ExprKind {
    Number(i64),
    Truth(bool),
    Path(Path),
    Call(Path, Vec<ExprRef>),
    Previous(Option<Vec<ExprRef>>),
    Not(ExprRef),
    Negate(ExprRef),
    All(Vec<ExprRef>),
    Any(Vec<ExprRef>),
    Compare(Comparison, ExprRef, ExprRef),
    In(ExprRef, Vec<ExprRef>),
    /// Operators of one precedence, each after its left operand, and then the last operand.
    Arithmetic(Vec<(ExprRef, Sign)>, ExprRef),
    If([ExprRef; 3]),
    Match(ExprRef, Vec<(ExprRef, ExprRef)>),
    Tag(Name),
    Everything,
    List(Vec<ExprRef>),
    /// The first selector, less each of the others.
    Except(Vec<ExprRef>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Plus,
    Minus,
    Times,
    Divide,
    Remainder,
}

/// What a declaration declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Region,
    Node,
    Location,
    Event,
    Action,
    Lock,
    Shuffle,
    Item,
    Consumable,
    Filler,
    Enum,
    Setting,
    Trick,
    Preset,
    Random,
    State,
    Resource,
    Rule,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Region => "a region",
            Self::Node => "a node",
            Self::Location => "a location",
            Self::Event => "an event",
            Self::Action => "an action",
            Self::Lock => "a lock",
            Self::Shuffle => "a shuffle",
            Self::Item => "an item",
            Self::Consumable => "a consumable",
            Self::Filler => "a filler",
            Self::Enum => "an enum",
            Self::Setting => "a setting",
            Self::Trick => "a trick",
            Self::Preset => "a preset",
            Self::Random => "a random",
            Self::State => "a state variable",
            Self::Resource => "a resource",
            Self::Rule => "a rule",
        }
    }
}

/// The parts of a statement that an override can replace.
#[derive(Clone, Debug, Default)]
pub struct Clauses {
    pub needs: Option<ExprRef>,
    pub always: Option<ExprRef>,
    pub count: Option<ExprRef>,
    /// `LOW to HIGH`.
    pub bounds: Option<(ExprRef, ExprRef)>,
    /// A default or an initial value.
    pub initial: Option<ExprRef>,
    pub effects: Option<Vec<Effect>>,
}

#[derive(Clone, Debug)]
pub enum Effect {
    Set(Path, ExprRef),
    Refill(Path, Option<ExprRef>),
    Gives(Vec<Copies>),
}

#[derive(Clone, Copy, Debug)]
pub struct Copies {
    pub item: Path,
    pub count: Option<ExprRef>,
}

/// What a declaration has besides its head and clauses.
#[derive(Clone, Debug)]
pub enum Body {
    None,
    Block(Vec<StatementRef>),
    Values(Vec<HeadRef>),
    Choices(Vec<(Path, Option<ExprRef>)>),
    /// `bool`, an enum or a list of items. A range is in [`Clauses::bounds`].
    Type(ExprRef),
    Rule(Rule),
    Shuffle {
        freely: bool,
        when: Option<ExprRef>,
        rows: Vec<Row>,
    },
    Ends(Ends),
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub parameters: Vec<Parameter>,
    pub body: ExprRef,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: Ident,
    /// None for `item`.
    pub type_name: Option<Path>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub left: Vec<Path>,
    pub both_ways: bool,
    pub right: Vec<Path>,
    pub needs: Option<ExprRef>,
    pub span: Span,
}

/// The statements that overrides match by their ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    Link,
    Lock,
    Warp,
    View,
}

impl Way {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Link => "link",
            Self::Lock => "lock",
            Self::Warp => "warp",
            Self::View => "view",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Ends {
    pub way: Way,
    pub from: Option<Path>,
    pub both_ways: bool,
    pub to: Path,
}

/// What an override or a `remove` applies to.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Named(Path),
    Ends(Ends),
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Include(Arc<str>),
    Declare(Kind, HeadRef, Clauses, Body),
    /// Each block with its condition, which a final `else` lacks.
    If(Vec<(Option<ExprRef>, Vec<StatementRef>)>),
    Extend(Path, Vec<StatementRef>),
    Passage(Ends, Clauses),
    OnEnter(Vec<Effect>),
    Detach(Path),
    StartAt {
        node: Path,
        overrides: bool,
    },
    StartWith(Vec<Copies>),
    Goal {
        needs: ExprRef,
        overrides: bool,
    },
    Place {
        item: Path,
        location: Path,
    },
    Constraint(Constraint),
    Override(Target, Clauses),
    OverrideItem(Path, Clauses),
    OverrideResource(Path, Clauses),
    OverrideSetting(Path, ExprRef),
    OverrideRule(Path, Rule),
    Remove(Target),
    RemovePlace(Path),
}

#[derive(Clone, Copy, Debug)]
pub enum Constraint {
    Restrict(ExprRef, ExprRef),
    Forbid(ExprRef, ExprRef),
    Require(ExprRef),
    Reachable(ExprRef),
    NoGamble(Scoped),
    NoSoftlockAt(Scoped),
    NoSoftlockBy(ExprRef),
    AllowSoftlockBy(ExprRef),
}

/// The optional ending of `no gamble` and `no softlock`.
#[derive(Clone, Copy, Debug)]
pub enum Scoped {
    Default,
    /// `to` or `at`, with any `except` in the selector.
    Nodes(ExprRef),
    Except(ExprRef),
}
