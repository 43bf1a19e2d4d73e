//! Syntax trees to a [`Program`]: declares every name, then resolves and types every statement.

mod builtin;
mod choice;
mod clauses;
mod constraint;
mod context;
mod declare;
mod expr;
mod lookup;
mod outline;
mod rule;
mod selector;
mod statement;
mod value;
mod variable;

use rustc_hash::{FxHashMap, FxHashSet};

use self::context::Frame;
use self::lookup::Space;
use self::rule::Draft;
use self::selector::Tag;
use super::Wanted;
use super::load::Library;
use super::program::{DeclId, Program, Reference, ScopeId, SymbolId};
use super::term::{Term, TermId, Type};
use crate::syntax::ast::{ExprRef, Name, Tree};
use crate::syntax::{LoadError, Problems, Reported, Span};

type Checked<T> = Result<T, Reported>;

/// A term and its type.
#[derive(Clone, Copy, Debug)]
struct Typed {
    term: TermId,
    of: Type,
}

impl Typed {
    /// Stands for an expression whose error has been reported. A program with errors is never compiled.
    const UNKNOWN: Self = Self { term: TermId::new(0), of: Type::Unknown };
}

struct Checker<'a> {
    tree: &'a Tree,
    program: Program,
    problems: Problems,
    names: FxHashMap<(ScopeId, Name, Space), SymbolId>,
    /// The position of each value of each enum.
    enum_values: FxHashMap<(DeclId, Name), i64>,
    /// The enums that have a value of this name, in one scope and anywhere.
    enums_with: FxHashMap<(Option<ScopeId>, Name), Vec<DeclId>>,
    tags: FxHashMap<Name, Tag>,
    /// Beside [`Program::rules`].
    drafts: Vec<Vec<Draft<'a>>>,
    /// The rules whose bodies are being checked, outermost first, each with its version and the frame that
    /// it interrupted.
    open_rules: Vec<(DeclId, usize, Frame)>,
    frame: Frame,
    depth: u32,
    path_bytes: usize,
    names_searched: usize,
    /// The arguments of `won` and `joined`, which can be judged only when every statement is known.
    won: Vec<Reference>,
    joined: Vec<Reference>,
    shuffled: FxHashSet<DeclId>,
}

/// `lone` are expressions that stand at the top, outside any statement.
pub(super) fn check(library: &Library, lone: &[(ExprRef, Wanted)]) -> Result<Program, LoadError> {
    let mut checker = Checker {
        tree: &library.tree,
        program: Program::default(),
        problems: Problems::default(),
        names: FxHashMap::default(),
        enum_values: FxHashMap::default(),
        enums_with: FxHashMap::default(),
        tags: FxHashMap::default(),
        drafts: Vec::new(),
        open_rules: Vec::new(),
        frame: Frame::default(),
        depth: 0,
        path_bytes: 0,
        names_searched: 0,
        won: Vec::new(),
        joined: Vec::new(),
        shuffled: FxHashSet::default(),
    };
    checker.program.origin = library.roots.first().map(|&file| Span { file, start: 0, end: 0 });
    checker.add(Term::Constant(0), Span::default(), Type::Unknown);
    if checker.run(library).is_ok() {
        lone.iter().for_each(|&(expr, wanted)| checker.lone_expression(expr, wanted));
    }
    checker.problems.finish(&library.sources).map(|()| checker.program)
}

impl<'a> Checker<'a> {
    fn run(&mut self, library: &'a Library) -> Checked<()> {
        let mut outline = self.outline(library)?;
        self.declare_all(&mut outline)?;
        // Each pass settles what expressions in the later ones may ask about.
        let passes = [Self::declare_type, Self::attach_override, Self::define_setting, Self::statement];
        for pass in passes {
            for entry in &outline {
                if self.problems.is_full() {
                    return Ok(());
                }
                self.frame = Frame::at(entry.site());
                _ = pass(self, entry);
            }
        }
        self.check_presets();
        self.check_late_arguments();
        self.check_constrained_items();
        Ok(())
    }

    fn add(&mut self, term: Term, span: Span, of: Type) -> Typed {
        self.program.terms.push((term, span));
        Typed { term: TermId::new(self.program.terms.len() - 1), of }
    }

    fn span_of(&self, typed: Typed) -> Span {
        self.program.terms[typed.term].1
    }

    fn path_of(&self, decl: DeclId) -> &str {
        &self.program.decls[decl].head.path
    }
}

/// Like `collect`, but goes on after an error so that the others are reported too.
fn each<T>(results: impl Iterator<Item = Checked<T>>) -> Checked<Vec<T>> {
    let mut failure = None;
    let all = results.filter_map(|result| result.map_err(|reported| failure = Some(reported)).ok()).collect();
    failure.map_or(Ok(all), Err)
}
