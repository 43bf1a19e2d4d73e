//! Checks each statement, once all names are declared.

use super::clauses::Owner;
use super::context::Context;
use super::outline::Entry;
use super::{Checked, Checker, each};
use crate::logic::program::{
    DeclId, Detail, Ends, PLACES, Reference, Row, SCOPES, Shuffle, Statement, StatementKind,
};
use crate::logic::term::Type;
use crate::syntax::ast::{self, Body, ExprRef, Kind, Path, StatementKind as Written, Target, Way};
use crate::syntax::{Problem, Span};

const NODE: &[Kind] = &[Kind::Node];
const LOCATION: &[Kind] = &[Kind::Location];
const DETACHABLE: &[Kind] = &[Kind::Region, Kind::Node, Kind::Location, Kind::Event, Kind::Action];
const WITH_COPIES: &[Kind] = &[Kind::Item, Kind::Consumable];
const WITH_NEEDS: &[Kind] =
    &[Kind::Location, Kind::Region, Kind::Node, Kind::Event, Kind::Action, Kind::Lock];

impl<'a> Checker<'a> {
    pub(super) fn statement(&mut self, entry: &Entry<'a>) -> Checked<()> {
        let span = entry.statement.span;
        let kind = match &entry.statement.kind {
            Written::Include(_) | Written::Extend(..) | Written::OverrideRule(..) => return Ok(()),
            Written::OverrideSetting(setting, default) => return self.override_setting(*setting, *default),
            Written::Declare(_, _, clauses, Body::Ends(ends)) => {
                let clauses = self.clauses(clauses, owner(ends.way), false, span);
                StatementKind::Passage(self.ends(*ends, span)?, clauses, Some(entry.decl))
            }
            Written::Declare(_, _, clauses, body) => return self.define(entry.decl, clauses, body),
            Written::If(branches) => {
                let context = Context::fixed("a condition on statements");
                let conditions = branches.iter().filter_map(|&(condition, _)| condition);
                self.program.forks[entry.fork].conditions =
                    conditions.map(|condition| self.root(condition, Type::Truth, context, false)).collect();
                return Ok(());
            }
            Written::Passage(ends, clauses) => {
                let clauses = self.clauses(clauses, owner(ends.way), false, span);
                StatementKind::Passage(self.ends(*ends, span)?, clauses, None)
            }
            Written::OnEnter(effects) => StatementKind::OnEnter(self.effects(effects, false)),
            Written::Detach(path) => StatementKind::Detach(self.reference(*path, DETACHABLE)?),
            &Written::StartAt { node, overrides } => {
                StatementKind::StartAt { node: self.reference(node, NODE)?, overrides }
            }
            Written::StartWith(items) => StatementKind::StartWith(self.copies(items)?),
            &Written::Goal { needs, overrides } => StatementKind::Goal {
                needs: self.root(needs, Type::Truth, Context::play("a goal"), overrides),
                overrides,
            },
            &Written::Place { item, location } => {
                let item = self.reference(item, &[Kind::Item, Kind::Consumable, Kind::Filler]);
                StatementKind::Place { location: self.reference(location, LOCATION)?, item: item? }
            }
            Written::Constraint(constraint) => StatementKind::Constraint(self.constraint(*constraint)?),
            Written::Override(Target::Ends(ends), clauses) => {
                let clauses = self.clauses(clauses, owner(ends.way), true, span);
                StatementKind::OverridePassage(self.ends(*ends, span)?, clauses)
            }
            Written::Override(Target::Named(path), clauses) => {
                self.revision(*path, self.overridden_kinds(*path, clauses), clauses, span)?
            }
            Written::OverrideItem(_, clauses) if clauses.count.is_none() && clauses.effects.is_none() => {
                let problem = Problem::new(span, "this override changes nothing");
                return Err(self
                    .problems
                    .report(problem.hint("add a count, as in `* 2`, or a block of effects")));
            }
            Written::OverrideItem(path, clauses) => self.revision(*path, WITH_COPIES, clauses, span)?,
            Written::OverrideResource(path, clauses) => {
                self.revision(*path, &[Kind::Resource], clauses, span)?
            }
            Written::Remove(Target::Named(path)) => StatementKind::Remove(self.reference(*path, PLACES)?),
            Written::Remove(Target::Ends(ends)) => StatementKind::RemovePassage(self.ends(*ends, span)?),
            Written::RemovePlace(location) => {
                StatementKind::RemovePlace(self.reference(*location, LOCATION)?)
            }
        };
        self.program.statements.push(Statement { site: entry.site(), span, kind });
        Ok(())
    }

    fn define(&mut self, decl: DeclId, clauses: &ast::Clauses, body: &Body) -> Checked<()> {
        let found = &self.program.decls[decl];
        let owner = match (&found.detail, body) {
            (Detail::Setting(..), _) => return Ok(()),
            (Detail::Rule { .. }, _) => return self.check_rule(decl),
            (&Detail::Preset(index), Body::Choices(choices)) => return self.define_preset(index, choices),
            (_, Body::Shuffle { freely, when, rows }) => {
                return self.define_shuffle(decl, *freely, *when, rows);
            }
            (&Detail::Variable(of, _), _) => Owner::Variable(of),
            _ => Owner::Declared(found.kind),
        };
        self.program.decls[decl].clauses = self.clauses(clauses, owner, false, found.span);
        Ok(())
    }

    /// Effects alone can belong to an item or a place. The nearer one is meant, and `gives` breaks a tie.
    fn overridden_kinds(&self, path: Path, clauses: &ast::Clauses) -> &'static [Kind] {
        let (item, place) = (self.nearness(path, WITH_COPIES), self.nearness(path, WITH_NEEDS));
        let gives = clauses.effects.iter().flatten().any(|effect| matches!(effect, ast::Effect::Gives(_)));
        let fits_item = clauses.needs.is_none() && clauses.always.is_none();
        if fits_item && (item > place || (gives && item == place)) { WITH_COPIES } else { WITH_NEEDS }
    }

    fn revision(
        &mut self,
        path: Path,
        kinds: &'static [Kind],
        written: &ast::Clauses,
        span: Span,
    ) -> Checked<StatementKind> {
        let target = self.reference(path, kinds)?;
        // What is allowed for a scope is allowed for the rest, should branches differ.
        let decl = self.fitting(target.symbol, SCOPES).next().unwrap_or_else(|| self.meant(target));
        let owner = Owner::Declared(self.program.decls[decl].kind);
        Ok(StatementKind::Override(target, self.clauses(written, owner, true, span)))
    }

    fn ends(&mut self, written: ast::Ends, span: Span) -> Checked<Ends> {
        let ast::Ends { way, from, both_ways, to } = written;
        let from = match (way, from) {
            (Way::Warp | Way::View, _) => None,
            (_, Some(from)) => Some(self.reference(from, NODE)),
            (_, None) => Some(self.surrounding_node(span)),
        };
        let to = self.reference(to, if way == Way::View { LOCATION } else { NODE })?;
        Ok(Ends { way, from: from.transpose()?, both_ways, to })
    }

    fn surrounding_node(&mut self, span: Span) -> Checked<Reference> {
        match self.program.scopes[self.frame.site.scope].parent {
            Some((_, symbol)) if self.fitting(symbol, NODE).next().is_some() => {
                Ok(Reference { symbol, kinds: NODE, span })
            }
            _ => {
                let problem = Problem::new(span, "outside a node, both ends must be named");
                Err(self.problems.report(problem.hint("write the node that it leaves before the arrow")))
            }
        }
    }

    fn define_shuffle(
        &mut self,
        decl: DeclId,
        freely: bool,
        when: Option<ExprRef>,
        rows: &[ast::Row],
    ) -> Checked<()> {
        let when =
            when.map(|when| self.root(when, Type::Truth, Context::fixed("the `when` of a shuffle"), false));
        let Some(first) = rows.first() else {
            return Err(self
                .problems
                .error(self.program.decls[decl].head.span, "a shuffle needs at least one row"));
        };
        let rows = each(rows.iter().map(|row| self.row(row, first, freely)))?;
        let shuffle = Shuffle { freely, both_ways: first.both_ways, when, rows };
        self.program.decls[decl].detail = Detail::Shuffle(Box::new(shuffle));
        Ok(())
    }

    fn row(&mut self, row: &ast::Row, first: &ast::Row, freely: bool) -> Checked<Row> {
        let needs = row.needs.map(|needs| self.root(needs, Type::Truth, Context::STEP, false));
        let [left, right] =
            [&row.left, &row.right].map(|end| each(end.iter().map(|&node| self.shuffled_node(node))));
        let message = if freely && !row.both_ways {
            "the rows of a shuffle that pairs freely are all `<->`"
        } else if row.both_ways != first.both_ways {
            "the rows of a shuffle are all `<->` or all `->`"
        } else if row.left.len() != first.left.len() || row.right.len() != first.left.len() {
            "all ends of a shuffle have the same number of nodes"
        } else {
            return Ok(Row { left: left?, right: right?, needs, span: row.span });
        };
        Err(self.problems.error(row.span, message))
    }

    fn shuffled_node(&mut self, path: Path) -> Checked<Reference> {
        let node = self.reference(path, NODE)?;
        self.shuffled.extend(&self.program.symbols[node.symbol].decls);
        Ok(node)
    }
}

fn owner(way: Way) -> Owner {
    match way {
        Way::Link | Way::Warp => Owner::Declared(Kind::Action),
        Way::Lock => Owner::Declared(Kind::Lock),
        Way::View => Owner::View,
    }
}
