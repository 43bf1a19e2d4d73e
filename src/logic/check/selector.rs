//! Tags and selectors.

use super::{Checked, Checker, each};
use crate::logic::program::{DeclId, ITEMS, Mixed, PLACES, SCOPES, Selector, Sort, TagId};
use crate::syntax::ast::{ExprKind, ExprRef, Ident, Kind, Name};
use crate::syntax::{Problem, Span, suggest};

/// A tag, and what it is known to mark. An event can stand among items or among places.
#[derive(Clone, Copy)]
pub(super) struct Tag {
    id: TagId,
    first_item: Option<Span>,
    first_place: Option<Span>,
    marks_scope: bool,
}

impl Sort {
    fn kinds(self) -> &'static [Kind] {
        match self {
            Self::Items => ITEMS,
            Self::Locations => &[Kind::Location, Kind::Event, Kind::Region, Kind::Node],
            Self::Nodes => &[Kind::Node, Kind::Region],
        }
    }
}

impl Checker<'_> {
    pub(super) fn mark_tags(&mut self, decl: DeclId, tags: &[Ident]) {
        let kind = self.program.decls[decl].kind;
        for ident in tags {
            let tag = self.tags.entry(ident.name).or_insert_with(|| {
                self.program.tags.push(Vec::new());
                let id = TagId::new(self.program.tags.len() - 1);
                Tag { id, first_item: None, first_place: None, marks_scope: false }
            });
            tag.marks_scope |= SCOPES.contains(&kind);
            let (own, clash) = match (ITEMS.contains(&kind), PLACES.contains(&kind)) {
                (false, false) => continue,
                (true, true) => (&mut None, None),
                (true, false) => (&mut tag.first_item, tag.first_place.zip(Some("a place"))),
                (false, true) => (&mut tag.first_place, tag.first_item.zip(Some("an item"))),
            };
            if clash.is_none() {
                own.get_or_insert(ident.span);
            }
            self.program.tags[tag.id].push(decl);
            if let Some((first, noun)) = clash {
                let message = format!("`#{}` marks both items and places", self.tree[ident.name]);
                let problem = Problem::new(ident.span, message).label(first, format!("here it marks {noun}"));
                self.problems.report(problem.hint("use one tag for the items and another for the places"));
            }
        }
    }

    pub(super) fn selector(&mut self, expr: ExprRef, sort: Sort) -> Checked<Selector> {
        let (tree, span) = (self.tree, self.tree[expr].span);
        match &tree[expr].kind {
            ExprKind::Path(path) => self.reference(*path, sort.kinds()).map(Selector::Named),
            ExprKind::Tag(name) => self.tagged(*name, span, sort),
            ExprKind::Everything => Ok(Selector::Everything(self.frame.site.scope)),
            ExprKind::List(list) => self.union(list, sort),
            ExprKind::Except(parts) => {
                let (kept, dropped) = (self.selector(parts[0], sort), self.union(&parts[1..], sort));
                Ok(Selector::Except(Box::new([kept?, dropped?])))
            }
            _ => {
                Err(self.problems.error(span, "a selector is wanted: a name, a tag, a list or `everything`"))
            }
        }
    }

    pub(super) fn union(&mut self, parts: &[ExprRef], sort: Sort) -> Checked<Selector> {
        each(self.elements(parts).into_iter().map(|part| self.selector(part, sort))).map(Selector::Union)
    }

    /// The selectors with every list opened up.
    pub(super) fn elements(&self, selectors: &[ExprRef]) -> Vec<ExprRef> {
        let (mut elements, mut pending) = (Vec::new(), selectors.iter().rev().collect::<Vec<_>>());
        while let Some(&expr) = pending.pop() {
            match &self.tree[expr].kind {
                ExprKind::List(list) => pending.extend(list.iter().rev()),
                _ => elements.push(expr),
            }
        }
        elements
    }

    fn tagged(&mut self, name: Name, span: Span, sort: Sort) -> Checked<Selector> {
        let text = &self.tree[name];
        let Some(&tag) = self.tags.get(&name) else {
            let problem = Problem::new(span, format!("nothing has the tag `#{text}`"));
            let known = self.tags.keys().map(|&name| &*self.tree[name]);
            let guess = self.problems.wants(&problem).then(|| suggest(text, known)).flatten();
            return Err(self.problems.report(problem.suggest(guess.map(|guess| format!("#{guess}")))));
        };
        let message = match sort {
            _ if self.program.tags[tag.id].is_empty() => "marks no items or places",
            Sort::Items if tag.first_place.is_some() => "marks places, where items are wanted",
            Sort::Locations if tag.first_item.is_some() => "marks items, where places are wanted",
            Sort::Nodes if !tag.marks_scope => "marks no nodes or regions",
            _ => return Ok(Selector::Tagged(tag.id, span)),
        };
        Err(self.problems.error(span, format!("`#{text}` {message}")))
    }

    /// Whether nothing in the selector rules out reading it as `sort`. An unknown name rules out nothing.
    pub(super) fn can_select(&self, expr: ExprRef, sort: Sort) -> bool {
        let other = if sort == Sort::Items { Sort::Locations } else { Sort::Items };
        match &self.tree[expr].kind {
            ExprKind::Path(path) => {
                self.nearness(*path, sort.kinds()).is_some() || self.nearness(*path, other.kinds()).is_none()
            }
            ExprKind::Tag(name) => self.tags.get(name).is_none_or(|tag| match sort {
                Sort::Items => tag.first_place.is_none(),
                _ => tag.first_item.is_none(),
            }),
            ExprKind::List(parts) | ExprKind::Except(parts) => {
                parts.iter().all(|&part| self.can_select(part, sort))
            }
            _ => true,
        }
    }

    /// Selectors where items and places can both stand. A name of both means the nearer, or else the place.
    pub(super) fn mixed(&mut self, selectors: &[ExprRef]) -> Checked<Mixed> {
        let (mut mixed, mut outcome) = (Mixed::default(), Ok(()));
        for expr in self.elements(selectors) {
            let is_items = match self.tree[expr].kind {
                ExprKind::Path(path) => {
                    self.nearness(path, ITEMS) > self.nearness(path, Sort::Locations.kinds())
                }
                _ => !self.can_select(expr, Sort::Locations) && self.can_select(expr, Sort::Items),
            };
            let (sort, list) = if is_items {
                (Sort::Items, &mut mixed.items)
            } else {
                (Sort::Locations, &mut mixed.locations)
            };
            outcome = self.selector(expr, sort).map(|selector| list.push(selector)).and(outcome);
        }
        outcome.map(|()| mixed)
    }
}
