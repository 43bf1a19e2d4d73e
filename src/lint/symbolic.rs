//! Terms as expressions that hold under all settings at once.
//!
//! Settings, counts and parameters are free variables. So is whatever is hard to say exactly, with one variable
//! for each such thing. Every real situation is then some choice of values, so what holds for all choices is
//! proved; what fails for some is not disproved.

use rustc_hash::FxHashMap;

use crate::logic::program::{Copies, DeclId, Detail, Effect, Program, ScopeId, Site, StatementKind};
use crate::logic::term::{Call, Gather, ItemSet, Match, Term, TermId, Type};
use crate::syntax::ast::Kind;
use crate::world::{Expr, ExprId, Exprs, Leaf, Operator, Range, VariableId};

/// Rules are followed this deep, and beyond it stand for anything.
const DEPTH_LIMIT: u32 = 120;
/// The same for the number of different uses of rules.
const USE_LIMIT: usize = 200_000;
/// A solver is given arithmetic only on numbers within this of zero.
const LARGE: i64 = 1 << 20;
const ANY_NUMBER: Range = Range::new(i64::MIN, i64::MAX);
/// What a variable or an item reads as when it is not in the world.
const NOTHING: i64 = -1;
/// Item constants stay clear of 0 and 1, for which `choose` would take an `If` to be its condition.
const FIRST_ITEM: i64 = 2;

/// What a variable stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Meaning {
    Setting(usize),
    Parameter(usize),
    Value(DeclId),
    /// Of the item with this value.
    Count(ExprId),
    Truth(ExprId),
    Binary(Operator, ExprId, ExprId),
    /// `visited`, `collected` or `opened` of the place with this symbol.
    Done(usize),
    /// That what is written in this scope and branch exists.
    Exists(ScopeId, Option<(usize, u32)>),
    /// A term's value with these arguments, and whether the player pays.
    Term(TermId, Vec<ExprId>, bool),
}

#[derive(Clone, Copy)]
struct Frame<'a> {
    /// `None` outside a call, where parameters are free.
    arguments: Option<&'a [ExprId]>,
    /// Whether a `spend` can hold. If not, a requirement says what is to be had for free.
    pays: bool,
}

impl Frame<'_> {
    const FREE: Self = Self { arguments: None, pays: false };
}

/// Where copies come from: the item that gives them, if any, and how many.
type Source = (Option<DeclId>, Option<TermId>);

pub(super) struct Symbolic<'a> {
    program: &'a Program,
    pub exprs: Exprs,
    variables: FxHashMap<Meaning, ExprId>,
    /// By variable.
    pub ranges: Vec<Range>,
    calls: FxHashMap<(DeclId, usize, Vec<ExprId>, bool), ExprId>,
    /// By item.
    sources: FxHashMap<DeclId, Vec<Source>>,
    most: FxHashMap<DeclId, i64>,
    depth: u32,
    /// Whether a limit was passed.
    pub gave_up: bool,
}

impl<'a> Symbolic<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut sources: FxHashMap<DeclId, Vec<_>> = FxHashMap::default();
        let mut add = |copies: &Copies, giver| {
            program
                .meanings(copies.item)
                .for_each(|item| sources.entry(item).or_default().push((giver, copies.count)));
        };
        for (giver, clauses) in program.all_clauses() {
            for effect in clauses.effects.iter().flatten() {
                if let Effect::Gives(copies) = effect {
                    add(copies, Some(giver));
                }
            }
        }
        for statement in &program.statements {
            match &statement.kind {
                StatementKind::StartWith(all) => all.iter().for_each(|copies| add(copies, None)),
                // Counting an override's copies on top of those it replaces keeps the sum an upper bound.
                StatementKind::Override(item, clauses) if clauses.count.is_some() => {
                    add(&Copies { item: *item, count: clauses.count }, None);
                }
                _ => {}
            }
        }
        Self {
            program,
            exprs: Exprs::default(),
            variables: FxHashMap::default(),
            ranges: Vec::new(),
            calls: FxHashMap::default(),
            sources,
            most: FxHashMap::default(),
            depth: 0,
            gave_up: false,
        }
    }

    /// When the requirement can be met, at some cost if the player `pays` and otherwise at none.
    pub fn requirement(&mut self, term: TermId, pays: bool) -> ExprId {
        self.truth(term, Frame { arguments: None, pays })
    }

    fn variable(&mut self, meaning: Meaning, range: Range) -> ExprId {
        *self.variables.entry(meaning).or_insert_with(|| {
            self.ranges.push(range);
            self.exprs.read(Leaf::Variable(VariableId::new(self.ranges.len() - 1)), range)
        })
    }

    /// A variable for whatever the term may be.
    fn opaque(&mut self, term: TermId, frame: Frame, range: Range) -> ExprId {
        self.variable(Meaning::Term(term, frame.arguments.unwrap_or_default().to_vec(), frame.pays), range)
    }

    fn truth(&mut self, term: TermId, frame: Frame) -> ExprId {
        let value = self.value(term, frame);
        if self.exprs.range(value).hull(Range::TRUTH) == Range::TRUTH {
            value
        } else {
            self.variable(Meaning::Truth(value), Range::TRUTH)
        }
    }

    fn typed(&mut self, term: TermId, of: Type, frame: Frame) -> ExprId {
        if of == Type::Truth { self.truth(term, frame) } else { self.value(term, frame) }
    }

    fn value(&mut self, term: TermId, frame: Frame) -> ExprId {
        if self.depth < DEPTH_LIMIT && self.calls.len() < USE_LIMIT {
            self.depth += 1;
            let value = self.translate(term, frame);
            self.depth -= 1;
            if self.exprs.depth(value) < DEPTH_LIMIT {
                return value;
            }
        }
        self.gave_up = true;
        self.opaque(term, frame, ANY_NUMBER)
    }

    fn translate(&mut self, id: TermId, frame: Frame) -> ExprId {
        let program = self.program;
        match &program.terms[id].0 {
            Term::Constant(value) => self.exprs.constant(*value),
            Term::Parameter(index) => match frame.arguments {
                Some(arguments) => arguments[*index],
                None => self.variable(Meaning::Parameter(*index), ANY_NUMBER),
            },
            Term::Setting(index) => {
                self.variable(Meaning::Setting(*index), program.settings[*index].domain.range())
            }
            Term::Read(decl) => self.read(*decl),
            Term::Item(item) => self.exprs.constant(FIRST_ITEM + item.index() as i64),
            Term::Convert(item, to) => {
                let item = self.value(*item, frame);
                self.convert(item, *to)
            }
            Term::Either(options, of) => options.iter().rfold(self.nothing(*of), |rest, &(decl, term)| {
                let (exists, value) = (self.exists(program.decls[decl].site), self.typed(term, *of, frame));
                self.exprs.choose(exists, value, rest)
            }),
            Term::Call(call) => self.call(call, frame),
            Term::Not(operand) => {
                let operand = self.truth(*operand, frame);
                self.exprs.not(operand)
            }
            term @ (Term::All(operands) | Term::Any(operands)) => {
                let operands: Vec<ExprId> = operands.iter().map(|&term| self.truth(term, frame)).collect();
                if matches!(term, Term::All(_)) { self.exprs.all(operands) } else { self.exprs.any(operands) }
            }
            Term::AtMost(a, b) => self.at_most(*a, *b, frame),
            Term::Less(a, b) => {
                let at_least = self.at_most(*b, *a, frame);
                self.exprs.not(at_least)
            }
            Term::Among(subject, options, of) => self.among(*subject, options, *of, frame),
            Term::Arithmetic(first, rest) => {
                rest.iter().fold(self.value(*first, frame), |a, &(operator, b)| {
                    let b = self.value(b, frame);
                    self.binary(operator, a, b)
                })
            }
            Term::Cases(cases, last, of) => {
                cases.iter().rfold(self.typed(*last, *of, frame), |rest, case| {
                    let (test, value) = (self.truth(case.0, frame), self.typed(case.1, *of, frame));
                    self.exprs.choose(test, value, rest)
                })
            }
            Term::Match(whole) => self.matching_arm(whole, frame),
            Term::Gather(how, items) if items.computed.is_empty() => self.gather(id, *how, items),
            Term::Done(place) => self.variable(Meaning::Done(place.symbol.index()), Range::TRUTH),
            // Spending nothing is free, so even for a player who does not pay it may hold.
            Term::Spend(..) | Term::Drain(..) | Term::Previous { may_spend: true } => {
                self.opaque(id, frame, ANY_NUMBER)
            }
            Term::Previous { .. }
            | Term::Gather(..)
            | Term::Capacity(_)
            | Term::Placed(_)
            | Term::Won(_)
            | Term::Joined(_) => self.opaque(id, Frame { pays: false, ..frame }, ANY_NUMBER),
        }
    }

    fn nothing(&mut self, of: Type) -> ExprId {
        self.exprs.constant(if matches!(of, Type::Item | Type::Enum(_)) { NOTHING } else { 0 })
    }

    fn exists(&mut self, site: Site) -> ExprId {
        if self.program.is_unconditional(site) {
            return ExprId::TRUE;
        }
        let branch = site.branch.map(|branch| (branch.fork.index(), branch.index));
        self.variable(Meaning::Exists(site.scope, branch), Range::TRUTH)
    }

    fn read(&mut self, id: DeclId) -> ExprId {
        let decl = &self.program.decls[id];
        let range = match (&decl.detail, decl.clauses.low.zip(decl.clauses.high)) {
            _ if decl.kind == Kind::Resource => ANY_NUMBER,
            (_, Some((low, high))) => self.range_of(low).hull(self.range_of(high)).hull(Range::exactly(0)),
            (Detail::Variable(Type::Enum(of), _), _) => {
                let is_always_there = decl.site.scope == ScopeId::TOP && decl.site.branch.is_none();
                self.program.enum_domain(*of).range().hull(Range::exactly(if is_always_there {
                    0
                } else {
                    NOTHING
                }))
            }
            (Detail::Variable(Type::Truth, _), _) => Range::TRUTH,
            _ => ANY_NUMBER,
        };
        self.variable(Meaning::Value(id), range)
    }

    fn range_of(&mut self, term: TermId) -> Range {
        let value = self.value(term, Frame::FREE);
        self.exprs.range(value)
    }

    /// No settings give more of the item than this.
    fn most(&mut self, item: DeclId) -> i64 {
        if let Some(&known) = self.most.get(&item) {
            return known;
        }
        let decl = &self.program.decls[item];
        // Until it is known, it stands at the top: branches that exclude each other may form a cycle.
        self.most.insert(item, i64::MAX);
        if decl.kind == Kind::Filler || self.depth >= DEPTH_LIMIT {
            return i64::MAX;
        }
        self.depth += 1;
        let sources = self.sources.remove(&item).unwrap_or_default();
        let most =
            sources.into_iter().chain([(None, decl.clauses.count)]).fold(0_i64, |sum, (giver, count)| {
                let each = count.map_or(1, |count| self.range_of(count).high.max(0));
                sum.saturating_add(each.saturating_mul(giver.map_or(1, |giver| self.most(giver))))
            });
        self.depth -= 1;
        self.most.insert(item, most);
        most
    }

    fn convert(&mut self, item: ExprId, to: Type) -> ExprId {
        let most = match self.exprs[item] {
            Expr::Constant(value @ FIRST_ITEM..) => self.most(DeclId::new((value - FIRST_ITEM) as usize)),
            _ => i64::MAX,
        };
        let count = self.variable(Meaning::Count(item), Range::new(0, most));
        if to == Type::Truth { self.binary(Operator::AtMost, ExprId::TRUE, count) } else { count }
    }

    fn binary(&mut self, operator: Operator, a: ExprId, b: ExprId) -> ExprId {
        let ranges = [a, b].map(|operand| self.exprs.range(operand));
        let range = ranges[0].apply(operator, ranges[1]).unwrap_or(ANY_NUMBER);
        let is_small = |range: &Range| -LARGE <= range.low && range.high <= LARGE;
        let is_linear = match operator {
            Operator::Multiply => ranges.iter().any(|range| range.single().is_some()),
            Operator::Divide | Operator::Remainder => ranges[1].single().is_some(),
            _ => true,
        };
        let exact =
            (is_linear && ranges.iter().all(is_small)).then(|| self.exprs.binary(operator, a, b).ok());
        exact.flatten().unwrap_or_else(|| self.variable(Meaning::Binary(operator, a, b), range))
    }

    fn at_most(&mut self, a: TermId, b: TermId, frame: Frame) -> ExprId {
        let (a, b) = (self.value(a, frame), self.value(b, frame));
        self.binary(Operator::AtMost, a, b)
    }

    fn among(&mut self, subject: TermId, options: &[TermId], of: Type, frame: Frame) -> ExprId {
        let subject = self.typed(subject, of, frame);
        let tests = options.iter().map(|&option| {
            let option = self.typed(option, of, frame);
            self.binary(Operator::Equal, subject, option)
        });
        let tests: Vec<ExprId> = tests.collect();
        self.exprs.any(tests)
    }

    fn matching_arm(&mut self, whole: &Match, frame: Frame) -> ExprId {
        let last = match whole.otherwise {
            Some(last) => self.typed(last, whole.of, frame),
            None => self.nothing(whole.of),
        };
        whole.arms.iter().rfold(last, |rest, (patterns, value)| {
            let test = self.among(whole.subject, patterns, whole.subject_type, frame);
            let value = self.typed(*value, whole.of, frame);
            self.exprs.choose(test, value, rest)
        })
    }

    fn gather(&mut self, term: TermId, how: Gather, items: &ItemSet) -> ExprId {
        let program = self.program;
        let items = program.items_in(&items.selected);
        let is_always_there = |&item: &DeclId| {
            let site = program.decls[item].site;
            site.scope == ScopeId::TOP && site.branch.is_none() && program.decls[item].kind != Kind::Event
        };
        let of = if let Gather::Count = how { Type::Number } else { Type::Truth };
        let each = items.iter().map(|item| {
            let item = self.exprs.constant(FIRST_ITEM + item.index() as i64);
            self.convert(item, of)
        });
        let each: Vec<ExprId> = each.collect();
        match how {
            Gather::Count => self.sum(&each),
            Gather::Any => self.exprs.any(each),
            Gather::All if items.iter().all(is_always_there) => self.exprs.all(each),
            // An absent item is left out if a tag selects it, and counts 0 if its name does.
            Gather::All => self.opaque(term, Frame::FREE, Range::TRUTH),
        }
    }

    fn sum(&mut self, terms: &[ExprId]) -> ExprId {
        if terms.len() <= 1 {
            return terms.first().copied().unwrap_or(ExprId::FALSE);
        }
        let (left, right) = terms.split_at(terms.len() / 2);
        let (left, right) = (self.sum(left), self.sum(right));
        self.binary(Operator::Add, left, right)
    }

    /// The last version that exists, if the rule does.
    fn call(&mut self, call: &Call, frame: Frame) -> ExprId {
        let arguments: Vec<ExprId> = call.arguments.iter().map(|&term| self.value(term, frame)).collect();
        let key = (call.rule, call.versions, arguments, frame.pays);
        if let Some(&known) = self.calls.get(&key) {
            return known;
        }
        let (versions, nothing) = (&self.program.versions(call.rule)[..call.versions], self.nothing(call.of));
        let last = versions.iter().fold(nothing, |earlier, version| {
            let value = self.typed(version.body, version.of, Frame { arguments: Some(&key.2), ..frame });
            let value = if version.of == call.of { value } else { self.convert(value, call.of) };
            let exists = self.exists(version.site);
            self.exprs.choose(exists, value, earlier)
        });
        let exists = self.exists(versions[0].site);
        let value = self.exprs.choose(exists, last, nothing);
        self.calls.insert(key, value);
        value
    }
}
