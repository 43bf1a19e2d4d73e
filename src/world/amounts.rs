//! The expressions of a world that are no conditions.

use super::{Effect, ExprId, World};

impl Effect {
    pub(crate) fn operand(self) -> Option<ExprId> {
        match self {
            Self::Set(_, value) => Some(value),
            Self::Refill(_, amount) => amount,
        }
    }
}

impl World {
    /// What effects, initial values, floors and capacities work out.
    pub(crate) fn amounts(&self) -> impl Iterator<Item = ExprId> {
        let blocks = self.steps.iter().map(|step| &step.effects);
        let blocks = blocks.chain(self.items.iter().map(|item| &item.effects)).chain(&self.entries);
        let effects = blocks.flatten().filter_map(|effect| effect.operand());
        let resources = self.resources.iter().flat_map(|it| [it.floor, it.capacity, it.initial]);
        effects.chain(resources).chain(self.variables.iter().map(|variable| variable.initial))
    }
}
