//! Items: their copies, where some are fixed, and the most that a player can come to hold.

use std::collections::BTreeMap;

use super::lower::Frame;
use super::{Compiled, Compiler};
use crate::logic::cycle;
use crate::logic::program::{Copies, Effect, ITEMS, Reference, ScopeId, StatementKind};
use crate::syntax::ast::Kind;
use crate::syntax::{Problem, Span, counted, limits};
use crate::world::{ExprId, Item, ItemId, ItemKind, SpotId};

impl Compiler<'_> {
    pub(super) fn number_items(&mut self) {
        for (id, decl) in self.alive(ITEMS) {
            let item = ItemId::new(self.world.items.len());
            let kind = match decl.kind {
                Kind::Item => ItemKind::Item,
                Kind::Consumable => ItemKind::Consumable,
                Kind::Filler => ItemKind::Filler,
                _ => ItemKind::Event,
            };
            self.item_ids[id] = Some(item);
            if let Some(spot) = self.positions[id] {
                self.world.spots[spot].fixed = Some(item);
            }
            let head = decl.head.clone();
            self.world.items.push(Item {
                head,
                kind,
                pool: 0,
                starting: 0,
                most: 0,
                counts_as: Vec::new(),
                effects: Vec::new(),
            });
        }
    }

    fn item(&mut self, reference: Reference) -> Option<ItemId> {
        self.resolve(reference).and_then(|decl| self.item_ids[decl])
    }

    /// Fails if the range of some count is unknown.
    pub(super) fn count_copies(&mut self) -> Compiled<()> {
        let errors = self.problems.count();
        let mut copies = Vec::new();
        for (id, decl) in self.alive(ITEMS) {
            let layers = self.layers(id);
            let written = layers.terms(|clauses| clauses.count).last();
            let span = written.map_or(decl.head.span, |term| self.program.terms[term].1);
            let count = self.layered(layers.terms(|clauses| clauses.count), ExprId::TRUE);
            copies
                .push((count.and_then(|count| self.copies(count, limits::COPIES, span)).unwrap_or(0), span));
        }
        self.add_starting_items();
        self.problems.none_since(errors)?;
        for (item, &(count, _)) in self.world.items.iter_mut().zip(&copies) {
            item.pool =
                if matches!(item.kind, ItemKind::Item | ItemKind::Consumable) { count as u32 } else { 0 };
        }
        self.fix_copies();
        self.choose_filler();
        self.check_pool(&copies);
        let counts = self.world.items.iter().zip(copies).map(|(item, (count, _))| {
            i64::from(item.starting)
                + if item.kind == ItemKind::Filler { self.world.spots.len() as i64 } else { count }
        });
        self.follow_gives(&counts.collect::<Vec<_>>())
    }

    fn copies(&mut self, count: ExprId, most: i64, span: Span) -> Compiled<i64> {
        match self.world.exprs.range(count).low {
            count @ ..0 => Err(self.problems.error(span, format!("a number of copies cannot be {count}"))),
            count if count > most => {
                Err(self.problems.error(span, format!("an item can have at most {most} copies")))
            }
            count => Ok(count),
        }
    }

    /// The item, if it is in the world, and how many.
    fn amount_of(&mut self, copies: &Copies, most: i64) -> Option<(ItemId, i64)> {
        let count = copies.count.map_or(Ok(1), |term| {
            let count = self.lower(term, Frame::PLAIN)?;
            self.copies(count, most, self.program.terms[term].1)
        });
        self.item(copies.item).zip(count.ok())
    }

    fn add_starting_items(&mut self) {
        for statement in self.live_statements() {
            let StatementKind::StartWith(all) = &statement.kind else { continue };
            for copies in all {
                let Some((item, count)) = self.amount_of(copies, limits::COPIES) else { continue };
                let total = self.world.exprs.constant(i64::from(self.world.items[item].starting) + count);
                self.world.items[item].starting =
                    self.copies(total, limits::COPIES, copies.item.span).unwrap_or(0) as u32;
            }
        }
    }

    fn fix_copies(&mut self) {
        let mut placed: BTreeMap<SpotId, (usize, Option<ItemId>, Span)> = BTreeMap::new();
        for (order, statement) in self.statements.clone().into_iter().enumerate() {
            let span = statement.span;
            match statement.kind {
                StatementKind::Place { item, location } if self.presence.has_scope(statement.site.scope) => {
                    let Some(spot) = self.position(location).map(SpotId::new) else { continue };
                    let item = self.item(item);
                    match placed.get(&spot) {
                        Some(&(_, Some(_), first)) if item.is_some() => {
                            let message =
                                format!("`{}` already holds an item", self.world.spots[spot].head.path);
                            let problem = Problem::new(span, message).label(first, "first placed here");
                            self.problems.report(problem.hint("`remove place at` empties a location"));
                        }
                        Some((_, Some(_), _)) => {}
                        _ => _ = placed.insert(spot, (order, item, span)),
                    }
                }
                StatementKind::RemovePlace(location) => {
                    let Some(spot) = self.position(location).map(SpotId::new) else { continue };
                    if placed.remove(&spot).is_none() {
                        self.problems.error(span, "nothing is placed there before this statement");
                    }
                }
                _ => {}
            }
        }
        let mut placed: Vec<_> = placed.into_iter().collect();
        placed.sort_unstable_by_key(|&(_, (order, ..))| order);
        for (spot, (_, fixed, span)) in placed {
            self.world.spots[spot].fixed = fixed;
            let Some(item) = fixed.map(|item| &mut self.world.items[item]) else { continue };
            if item.pool == 0 && item.kind != ItemKind::Filler {
                let problem = Problem::new(span, format!("`{}` has no copy left to place", item.head.path));
                self.problems.report(problem.label(item.head.span, "its copies are declared here"));
            }
            item.pool = item.pool.saturating_sub(1);
        }
    }

    fn choose_filler(&mut self) {
        let fillers = self.alive(&[Kind::Filler]).into_iter();
        let fillers = fillers.map(|(id, decl)| (decl.site.scope, decl.head.span, self.item_ids[id]));
        self.world.filler = self.one_for_the_game("filler", fillers.collect()).flatten();
    }

    /// Of things that each scope can have once: the one at the top, or else the only one.
    pub(super) fn one_for_the_game<T: Copy>(
        &mut self,
        what: &str,
        mut all: Vec<(ScopeId, Span, T)>,
    ) -> Option<T> {
        all.sort_by_key(|&(scope, ..)| scope);
        let &(scope, first, chosen) = all.first()?;
        let repeats = all.windows(2).filter(|pair| pair[0].0 == pair[1].0);
        repeats.for_each(|pair| self.repeated(what, pair[1].1, pair[0].1));
        if let Some(&(_, span, _)) = all.iter().find(|other| scope != ScopeId::TOP && other.0 != scope) {
            let problem =
                Problem::new(span, format!("several regions have a `{what}`, and the top has none"));
            let hint = format!("a `{what}` outside every region decides for the whole game");
            self.problems.report(problem.label(first, "another is here").hint(hint));
        }
        Some(chosen)
    }

    pub(super) fn repeated(&mut self, what: &str, span: Span, first: Span) {
        let problem = Problem::new(span, format!("this scope already has a `{what}`"));
        self.problems.report(problem.label(first, "first declared here"));
    }

    /// The error is at the item with which the pool first outgrows the open locations.
    fn check_pool(&mut self, copies: &[(i64, Span)]) {
        let open = self.world.open_spots().count() as u64;
        let sizes = self.world.items.iter().scan(0, |sum, item| {
            *sum += u64::from(item.pool);
            Some(*sum)
        });
        let (Some(first), Some(pool)) = (sizes.clone().position(|size| size > open), sizes.last()) else {
            return;
        };
        let message =
            format!("the pool has {} for {}", counted(pool, "item"), counted(open, "open location"));
        let hint = "every copy needs a location; add locations, lower a count, or use `filler` for junk";
        self.problems.report(Problem::new(copies[first].1, message).hint(hint));
    }

    /// `direct` is how many of each item the player can gain by name.
    fn follow_gives(&mut self, direct: &[i64]) -> Compiled<()> {
        let mut gives: Vec<Vec<(ItemId, i64)>> = Vec::new();
        for (id, _) in self.alive(ITEMS) {
            let given = self.layers(id).effects().iter().filter_map(|effect| match effect {
                Effect::Gives(copies) => self.amount_of(copies, i64::MAX),
                _ => None,
            });
            gives.push(given.filter(|&(_, count)| count > 0).collect());
        }
        let edges =
            gives.iter().enumerate().flat_map(|(from, to)| to.iter().map(move |(to, _)| (from, to.index())));
        let order = cycle::order(gives.len(), edges).map_err(|members| {
            let head = &self.world.items[members[0]].head;
            let hint = cycle::hint(members.iter().map(|&member| &*self.world.items[member].head.path));
            self.problems.report(Problem::new(head.span, format!("`{}` gives itself", head.path)).hint(hint))
        })?;
        for item in order.into_iter().rev().map(ItemId::new) {
            let span = self.world.items[item].head.span;
            self.charge(
                gives[item].iter().map(|&(given, _)| self.world.items[given].counts_as.len()).sum(),
                span,
            )?;
            if self.add_up(item, &gives[item], direct[item]).is_none() {
                return Err(self.problems.error(span, "what this gives can overflow 64 bits"));
            }
        }
        Ok(())
    }

    /// Works out what `item` counts as, from the items that it gives, and adds its copies to their `most`.
    fn add_up(&mut self, item: ItemId, gives: &[(ItemId, i64)], copies: i64) -> Option<()> {
        let mut all: BTreeMap<ItemId, i64> = BTreeMap::new();
        for &(given, times) in gives {
            for &(other, count) in &self.world.items[given].counts_as {
                let sum = all.entry(other).or_default();
                *sum = sum.checked_add(count.checked_mul(times)?)?;
            }
        }
        let counts_as: Vec<_> = std::iter::once((item, 1)).chain(all).collect();
        for &(other, count) in &counts_as {
            let most = &mut self.world.items[other].most;
            *most = most.checked_add(count.checked_mul(copies)?)?;
        }
        self.world.items[item].counts_as = counts_as;
        Some(())
    }

    pub(super) fn lower_item_effects(&mut self) {
        for (id, _) in self.alive(&[Kind::Item, Kind::Consumable]) {
            let effects = self.effects(self.layers(id).effects());
            self.world.items[self.item_ids[id].expect("it is in the world")].effects = effects;
        }
    }
}
