//! Lowers the built-in functions.

use super::fold::item_of;
use super::lower::Frame;
use super::{Compiled, Compiler};
use crate::logic::faults::{not_spendable, reads_filler};
use crate::logic::program::{DeclId, Reference, Selector, Sort};
use crate::logic::term::{Gather, ItemSet, Term, TermId, Type};
use crate::syntax::Span;
use crate::syntax::ast::Kind;
use crate::world::{
    ExprId, Leaf, LockId, NodeId, Operator, Purse, Range, ResourceId, SpotId, Tally, TallyId,
};

impl Compiler<'_> {
    pub(super) fn built_in(&mut self, term: &Term, span: Span, frame: Frame) -> Compiled {
        match term {
            Term::Gather(how, items) => self.gather(*how, items, span, frame),
            Term::Spend(item, amount) => self.spend_item(*item, *amount, frame),
            Term::Drain(resource, amount) => self.spend_named(*resource, *amount, frame),
            Term::Capacity(resource) => {
                self.resolve(*resource).map_or(Ok(ExprId::FALSE), |it| self.capacity(it, span))
            }
            Term::Done(place) => Ok(self.done(*place)),
            Term::Won(scope) => self.goal_of(*scope, span),
            Term::Placed(both) => self.placed(&both.0, &both.1, span, frame),
            Term::Joined(ends) => self.joined(**ends, span),
            _ => unreachable!("`lower` deals with the rest"),
        }
    }

    fn done(&mut self, place: Reference) -> ExprId {
        let found =
            self.resolve(place).and_then(|decl| Some((self.program.decls[decl].kind, self.positions[decl]?)));
        let leaf = match found {
            None => return ExprId::FALSE,
            Some((Kind::Node, node)) => Leaf::Visited(NodeId::new(node)),
            Some((Kind::Lock, lock)) => Leaf::Opened(LockId::new(lock)),
            Some((_, spot)) => Leaf::Collected(SpotId::new(spot)),
        };
        self.world.exprs.read(leaf, Range::TRUTH)
    }

    fn spend_item(&mut self, item: TermId, amount: Option<TermId>, frame: Frame) -> Compiled {
        let span = self.program.terms[item].1;
        let amount = amount.map_or(Ok(ExprId::TRUE), |amount| self.amount(amount, frame))?;
        let item = self.lower(item, frame)?;
        self.map_item(item, Type::Truth, span, &mut |this, item| this.pay(item, amount, span))
    }

    fn spend_named(&mut self, purse: Reference, amount: Option<TermId>, frame: Frame) -> Compiled {
        let amount = amount.map_or(Ok(ExprId::TRUE), |amount| self.amount(amount, frame))?;
        let decl = self.resolve(purse);
        self.pay(decl, amount, purse.span)
    }

    /// What is not in the world can pay only nothing.
    fn pay(&mut self, purse: Option<DeclId>, amount: ExprId, span: Span) -> Compiled {
        let Some(decl) = purse.filter(|&decl| self.presence.alive[decl]) else {
            return Ok(self.world.exprs.at_most(amount, ExprId::FALSE));
        };
        let purse = match (self.program.decls[decl].kind, self.item_ids[decl], self.positions[decl]) {
            (Kind::Consumable, Some(item), _) => Purse::Consumable(item),
            (Kind::Resource, _, Some(resource)) => Purse::Resource(ResourceId::new(resource)),
            _ => return self.fail(not_spendable(span, &self.program.decls[decl])),
        };
        Ok(self.world.exprs.spend(purse, amount))
    }

    /// The items that are known now, sorted, and the values of those that are not.
    fn members(&mut self, set: &ItemSet, span: Span, frame: Frame) -> Compiled<(Vec<DeclId>, Vec<ExprId>)> {
        let (mut known, mut open) = (self.select_decls(&set.selected, Sort::Items, span)?, Vec::new());
        for value in self.lower_all(&set.computed, frame)? {
            match self.world.exprs.range(value).single().and_then(item_of) {
                Some(item) => known.push(item),
                None => open.push(value),
            }
        }
        known.sort_unstable();
        known.dedup();
        Ok((known, open))
    }

    /// What `measure` gives for each open member, or 0 where it is an item that is already counted.
    fn extras(
        &mut self,
        known: &[DeclId],
        open: &[ExprId],
        span: Span,
        measure: &mut dyn FnMut(&mut Self, DeclId) -> Compiled,
    ) -> Compiled<Vec<ExprId>> {
        let mut extras = Vec::new();
        for (index, &value) in open.iter().enumerate() {
            self.charge(index, span)?;
            let is_repeat = self.is_among(value, &open[..index], Type::Item, span)?;
            let amount = self.map_item(value, Type::Number, span, &mut |this, item| {
                item.filter(|item| known.binary_search(item).is_err())
                    .map_or(Ok(ExprId::FALSE), |it| measure(this, it))
            })?;
            extras.push(self.world.exprs.choose(is_repeat, ExprId::FALSE, amount));
        }
        Ok(extras)
    }

    fn gather(&mut self, how: Gather, set: &ItemSet, span: Span, frame: Frame) -> Compiled {
        let (known, open) = self.members(set, span, frame)?;
        self.gather_members(how, &known, &open, span)
    }

    fn gather_members(&mut self, how: Gather, known: &[DeclId], open: &[ExprId], span: Span) -> Compiled {
        let program = self.program;
        if let Some(&filler) = known.iter().find(|&&item| program.decls[item].kind == Kind::Filler) {
            return self.fail(reads_filler(span, &program.decls[filler].head.path));
        }
        let mut values: Vec<ExprId> = known.iter().map(|&item| self.item_value(item)).collect();
        if let Gather::Count = how {
            let mut counts = self.extras(known, open, span, &mut |this, item| Ok(this.count(Some(item))))?;
            counts.extend(known.iter().map(|&item| self.count(Some(item))));
            return self.balanced(Operator::Add, &counts, span);
        }
        values.extend(open);
        let held = values
            .into_iter()
            .map(|item| self.convert(item, Type::Truth, span))
            .collect::<Compiled<Vec<_>>>()?;
        Ok(if let Gather::All = how { self.world.exprs.all(held) } else { self.world.exprs.any(held) })
    }

    fn placed(&mut self, items: &ItemSet, locations: &Selector, span: Span, frame: Frame) -> Compiled {
        let (known, open) = self.members(items, span, frame)?;
        let spots: Vec<SpotId> =
            self.select(locations, Sort::Locations, span)?.ones().map(SpotId::new).collect();
        let mut counts =
            self.extras(&known, &open, span, &mut |this, item| this.tally(&[item], &spots, span))?;
        counts.push(self.tally(&known, &spots, span)?);
        self.balanced(Operator::Add, &counts, span)
    }

    fn tally(&mut self, items: &[DeclId], spots: &[SpotId], span: Span) -> Compiled {
        self.charge(spots.len(), span)?;
        let items = self.bits(items, Sort::Items, span)?;
        if items.is_clear() || spots.is_empty() {
            return Ok(ExprId::FALSE);
        }
        self.world.tallies.push(Tally { items, spots: spots.to_vec() });
        let leaf = Leaf::Placed(TallyId::new(self.world.tallies.len() - 1));
        Ok(self.world.exprs.read(leaf, Range::new(0, spots.len() as i64)))
    }
}
