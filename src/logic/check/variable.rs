//! The types of settings, randoms and state variables; defaults; presets.

use super::builtin::is_built_in;
use super::context::Previous;
use super::outline::Entry;
use super::{Checked, Checker, each};
use crate::logic::faults::domain_range;
use crate::logic::program::{DeclId, Detail, Reference};
use crate::logic::settings::PresetChoice;
use crate::logic::term::{Term, TermId, Type};
use crate::logic::{Domain, Preset, Range, Setting, cycle};
use crate::syntax::Problem;
use crate::syntax::ast::{Body, Clauses, ExprKind, ExprRef, Kind, Path, StatementKind};

const SETTINGS: &[Kind] = &[Kind::Setting, Kind::Trick];

impl<'a> Checker<'a> {
    /// Settles all that an expression can ask about a declaration without checking another expression.
    pub(super) fn declare_type(&mut self, entry: &Entry<'a>) -> Checked<()> {
        let StatementKind::Declare(kind, head, clauses, body) = &entry.statement.kind else { return Ok(()) };
        let head_of = |this: &Self| this.program.decls[entry.decl].head.clone();
        self.program.decls[entry.decl].detail = match (kind, body) {
            (_, Body::Rule(rule)) => {
                self.declare_rule(entry.decl, rule);
                let name = self.tree[*head].name;
                if !rule.parameters.is_empty() && is_built_in(&self.tree[name.name]) {
                    self.problems.error(name.span, format!("`{}` is built in", self.tree[name.name]));
                }
                return Ok(());
            }
            (Kind::Preset, _) => {
                self.program.presets.push(Preset { head: head_of(self), choices: Vec::new() });
                Detail::Preset(self.program.presets.len() - 1)
            }
            (Kind::Setting | Kind::Trick | Kind::Random | Kind::State, _) => {
                let (of, items) =
                    self.written_type(*kind, clauses, body).unwrap_or((Type::Unknown, Vec::new()));
                if SETTINGS.contains(kind) {
                    let is_trick = *kind == Kind::Trick;
                    self.program.settings.push(Setting {
                        head: head_of(self),
                        domain: Domain::Bool,
                        default: 0,
                        is_trick,
                    });
                    Detail::Setting(self.program.settings.len() - 1, of)
                } else {
                    Detail::Variable(of, items)
                }
            }
            _ => return Ok(()),
        };
        Ok(())
    }

    fn written_type(
        &mut self,
        kind: Kind,
        clauses: &Clauses,
        body: &Body,
    ) -> Checked<(Type, Vec<Reference>)> {
        let &Body::Type(written) = body else {
            return Ok((if clauses.bounds.is_some() { Type::Number } else { Type::Truth }, Vec::new()));
        };
        let tree = self.tree;
        let problem = match &tree[written].kind {
            ExprKind::Path(_) if tree.word(written) == Some("int") => {
                Problem::new(tree[written].span, "a number needs its bounds here")
                    .hint("write them as in `0 to 7`")
            }
            ExprKind::Path(path) => return Ok((self.named_type(*path)?, Vec::new())),
            ExprKind::List(items) if kind == Kind::Random && !items.is_empty() => {
                let kinds = &[Kind::Item, Kind::Consumable, Kind::Event];
                return Ok((Type::Item, each(items.iter().map(|&item| self.named(item, kinds)))?));
            }
            _ => Problem::new(tree[written].span, "this is not a type").hint(
                "write `bool`, an enum or a range such as `0 to 7`; a random can also have a list of items",
            ),
        };
        Err(self.problems.report(problem))
    }

    pub(super) fn named_type(&mut self, path: Path) -> Checked<Type> {
        match self.tree.bare(path).map(|name| &*self.tree[name]) {
            Some("bool") => Ok(Type::Truth),
            Some("int") => Ok(Type::Number),
            _ => self.reference(path, &[Kind::Enum]).map(|found| Type::Enum(self.meant(found))),
        }
    }

    pub(super) fn define_setting(&mut self, entry: &Entry<'a>) -> Checked<()> {
        let StatementKind::Declare(Kind::Setting | Kind::Trick, _, clauses, _) = &entry.statement.kind else {
            return Ok(());
        };
        let (index, of) = self.setting_of(entry.decl);
        let domain = match (clauses.bounds, of) {
            (Some((low, high)), _) => self.setting_range(low, high).map(Domain::Number),
            (None, Type::Enum(decl)) => Ok(self.program.enum_domain(decl).clone()),
            (None, _) => Ok(Domain::Bool),
        };
        // With no domain to go by, its uses are not judged.
        let domain = domain
            .inspect_err(|_| self.program.decls[entry.decl].detail = Detail::Setting(index, Type::Unknown))?;
        let setting = &mut self.program.settings[index];
        (setting.default, setting.domain) = (domain.range().low, domain);
        if let Some(default) = clauses.initial {
            self.program.settings[index].default = self.setting_value(entry.decl, default)?;
        }
        Ok(())
    }

    fn setting_range(&mut self, low: ExprRef, high: ExprRef) -> Checked<Range> {
        let span = self.tree[low].span.to(self.tree[high].span);
        let [low, high] = [low, high].map(|bound| self.plain_value(bound, Type::Number));
        domain_range(low?, high?, span).map_err(|problem| self.problems.report(problem))
    }

    pub(super) fn override_setting(&mut self, path: Path, default: ExprRef) -> Checked<()> {
        let target = self.reference(path, SETTINGS)?;
        self.forbid_in_branch(target.span, "the override of a setting")?;
        let decl = self.meant(target);
        let (index, of) = self.setting_of(decl);
        self.frame.previous = Previous::Default(of, self.program.settings[index].default);
        self.program.settings[index].default = self.setting_value(decl, default)?;
        Ok(())
    }

    fn setting_of(&self, decl: DeclId) -> (usize, Type) {
        match self.program.decls[decl].detail {
            Detail::Setting(index, of) => (index, of),
            _ => unreachable!("settings get their types first"),
        }
    }

    fn setting_value(&mut self, decl: DeclId, expr: ExprRef) -> Checked<i64> {
        let (index, of) = self.setting_of(decl);
        if of == Type::Unknown {
            return Ok(0);
        }
        let value = self.plain_value(expr, of)?;
        match self.program.settings[index].refusal(value) {
            Some(message) => Err(self.problems.error(self.tree[expr].span, message)),
            None => Ok(value),
        }
    }

    /// The value of an expression that reads nothing.
    fn plain_value(&mut self, expr: ExprRef, of: Type) -> Checked<i64> {
        let errors = self.problems.count();
        let term = self.expect(expr, of);
        self.problems.none_since(errors)?;
        self.constant(term).ok_or_else(|| {
            let problem = Problem::new(self.tree[expr].span, "a plain value is wanted here");
            self.problems.report(problem.hint("write a number, `true`, `false` or a value of an enum"))
        })
    }

    /// The value of a literal, or of arithmetic on literals.
    pub(super) fn constant(&self, term: TermId) -> Option<i64> {
        match &self.program.terms[term].0 {
            Term::Constant(value) => Some(*value),
            Term::Not(operand) => self.constant(*operand).map(|value| i64::from(value == 0)),
            Term::Arithmetic(first, rest) => {
                rest.iter().try_fold(self.constant(*first)?, |left, &(operator, right)| {
                    Range::exactly(left).apply(operator, Range::exactly(self.constant(right)?)).ok()?.single()
                })
            }
            _ => None,
        }
    }

    pub(super) fn define_preset(&mut self, index: usize, choices: &[(Path, Option<ExprRef>)]) -> Checked<()> {
        self.program.presets[index].choices =
            each(choices.iter().map(|&(path, value)| self.preset_choice(path, value)))?;
        Ok(())
    }

    fn preset_choice(&mut self, path: Path, value: Option<ExprRef>) -> Checked<PresetChoice> {
        let kinds = if value.is_some() { SETTINGS } else { &[Kind::Preset, Kind::Setting, Kind::Trick] };
        let target = self.reference(path, kinds)?;
        let decl = self.meant(target);
        match (&self.program.decls[decl].detail, value) {
            (&Detail::Preset(index), _) => Ok(PresetChoice::Preset(index)),
            (_, Some(value)) => {
                Ok(PresetChoice::Value(self.setting_of(decl).0, self.setting_value(decl, value)?))
            }
            (_, None) => {
                let problem = Problem::new(target.span, "a setting in a preset needs a value");
                Err(self.problems.report(problem.hint(format!("write `{} = VALUE`", self.tree.spell(path)))))
            }
        }
    }

    pub(super) fn check_presets(&mut self) {
        let presets = &self.program.presets;
        let edges = presets.iter().enumerate().flat_map(|(outer, preset)| {
            preset.choices.iter().filter_map(move |choice| match *choice {
                PresetChoice::Preset(inner) => Some((outer, inner)),
                PresetChoice::Value(..) => None,
            })
        });
        if let Err(members) = cycle::order(presets.len(), edges) {
            let head = &presets[members[0]].head;
            let hint = cycle::hint(members.iter().map(|&member| &*presets[member].head.path));
            self.problems.report(
                Problem::new(head.span, format!("the preset `{}` holds itself", head.path)).hint(hint),
            );
        }
    }
}
