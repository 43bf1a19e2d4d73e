//! The statements that a placement must obey.

use fixedbitset::FixedBitSet;

use super::lower::Frame;
use super::{Compiled, Compiler};
use crate::logic::program::{Constraint as Written, Mixed, Sort, StatementKind};
use crate::syntax::Span;
use crate::world::{Constraint, ConstraintKind, ItemId, ItemKind, Selection};

impl Compiler<'_> {
    pub(super) fn lower_constraints(&mut self) {
        let mut careful = FixedBitSet::with_capacity(self.world.items.len());
        for statement in self.live_statements() {
            let (StatementKind::Constraint(written), span) = (&statement.kind, statement.span) else {
                continue;
            };
            if let Ok(Some(kind)) = self.constraint(written, span, &mut careful) {
                self.world.constraints.push(Constraint { kind, span });
            }
        }
        for (index, item) in self.world.items.iter().enumerate() {
            if item.kind == ItemKind::Consumable && !careful.contains(index) {
                let kind = ConstraintKind::SafeSpending(ItemId::new(index));
                self.world.constraints.push(Constraint { kind, span: item.head.span });
            }
        }
    }

    /// `allow softlock` gives no constraint, and adds to `careful`.
    fn constraint(
        &mut self,
        written: &Written,
        span: Span,
        careful: &mut FixedBitSet,
    ) -> Compiled<Option<ConstraintKind>> {
        let mut select = |selector, sort| self.select(selector, sort, span);
        Ok(Some(match written {
            Written::ItemsTo { items, locations } => ConstraintKind::ItemsTo {
                items: select(items, Sort::Items)?,
                spots: select(locations, Sort::Locations)?,
            },
            Written::LocationsTo { locations, items } => ConstraintKind::SpotsTo {
                spots: select(locations, Sort::Locations)?,
                items: select(items, Sort::Items)?,
            },
            Written::Forbid { items, locations } => ConstraintKind::Forbid {
                items: select(items, Sort::Items)?,
                spots: select(locations, Sort::Locations)?,
            },
            Written::NoGamble { havens, except } => {
                let (mut havens, except) = (select(havens, Sort::Nodes)?, select(except, Sort::Locations)?);
                if havens.is_clear() {
                    havens.insert(self.world.start.index());
                }
                ConstraintKind::NoGamble { havens, except }
            }
            Written::NoSoftlockAt { nodes, except } => {
                let except = select(except, Sort::Nodes)?;
                let mut nodes = match nodes {
                    Some(nodes) => select(nodes, Sort::Nodes)?,
                    None => (0..except.len()).collect(),
                };
                nodes.difference_with(&except);
                ConstraintKind::NoSoftlockAt { nodes }
            }
            Written::NoSoftlockBy(items) => {
                ConstraintKind::NoSoftlockBy { items: select(items, Sort::Items)? }
            }
            Written::AllowSoftlockBy(items) => {
                careful.union_with(&select(items, Sort::Items)?);
                return Ok(None);
            }
            Written::Require(term) => ConstraintKind::Require(self.lower(*term, Frame::PLAIN)?),
            Written::Reachable { chosen, except } => ConstraintKind::Reachable {
                chosen: self.selection(chosen, span)?,
                except: self.selection(except, span)?,
            },
        }))
    }

    fn selection(&mut self, mixed: &Mixed, span: Span) -> Compiled<Selection> {
        let spots = self.select_any(&mixed.locations, Sort::Locations, span)?;
        Ok(Selection { spots, items: self.select_any(&mixed.items, Sort::Items, span)? })
    }
}
