//! What the parts of a [`Program`] refer to, in any branch.

use fixedbitset::FixedBitSet;

use super::program::{
    Clauses, DeclId, Detail, Effect, ForkId, Program, Reference, ScopeId, Selector, Site, StatementKind,
};
use super::term::{Term, TermId};
use crate::syntax::ast::Kind;

impl Term {
    /// The terms written inside this one.
    pub fn operands(&self) -> Vec<TermId> {
        match self {
            Self::Convert(only, _) | Self::Not(only) => vec![*only],
            Self::Either(options, _) => options.iter().map(|option| option.1).collect(),
            Self::Call(call) => call.arguments.clone(),
            Self::All(operands) | Self::Any(operands) => operands.clone(),
            Self::AtMost(a, b) | Self::Less(a, b) => vec![*a, *b],
            Self::Among(first, rest, _) => rest.iter().chain([first]).copied().collect(),
            Self::Arithmetic(first, rest) => rest.iter().map(|step| step.1).chain([*first]).collect(),
            Self::Cases(cases, last, _) => cases.iter().flat_map(|&(a, b)| [a, b]).chain([*last]).collect(),
            Self::Match(whole) => {
                let arms = whole.arms.iter().flat_map(|(patterns, value)| patterns.iter().chain([value]));
                arms.copied().chain([whole.subject]).chain(whole.otherwise).collect()
            }
            Self::Gather(_, items) => items.computed.clone(),
            Self::Placed(both) => both.0.computed.clone(),
            Self::Spend(item, amount) => amount.iter().chain([item]).copied().collect(),
            Self::Drain(_, amount) => amount.iter().copied().collect(),
            Self::Constant(_)
            | Self::Parameter(_)
            | Self::Previous { .. }
            | Self::Setting(_)
            | Self::Read(_)
            | Self::Item(_)
            | Self::Capacity(_)
            | Self::Done(_)
            | Self::Won(_)
            | Self::Joined(_) => Vec::new(),
        }
    }
}

impl Program {
    /// By term: the one that it is written in.
    pub fn parents(&self) -> Vec<Option<TermId>> {
        let mut parents = vec![None; self.terms.len()];
        for (id, (term, _)) in TermId::all(self.terms.len()).zip(&self.terms) {
            term.operands().into_iter().for_each(|operand| parents[operand] = Some(id));
        }
        parents
    }

    /// The terms in `pending`, and in every version of the rules that those use.
    pub fn terms_under(&self, mut pending: Vec<TermId>) -> Vec<&Term> {
        let (mut seen, mut found) = (FixedBitSet::with_capacity(self.terms.len()), Vec::new());
        while let Some(id) = pending.pop() {
            if seen.put(id.index()) {
                continue;
            }
            let term = &self.terms[id].0;
            pending.extend(term.operands());
            if let Term::Call(call) = term {
                pending.extend(self.versions(call.rule).iter().map(|version| version.body));
            }
            found.push(term);
        }
        found
    }

    /// Every declaration that a reference could mean.
    pub fn meanings(&self, reference: Reference) -> impl Iterator<Item = DeclId> {
        self.symbols[reference.symbol].decls.iter().copied()
    }

    /// The clauses of each declaration, and then those of each override with what it may apply to.
    pub fn all_clauses(&self) -> impl Iterator<Item = (DeclId, &Clauses)> {
        let overrides = self.statements.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Override(target, clauses) => {
                Some(self.meanings(*target).map(move |decl| (decl, clauses)))
            }
            _ => None,
        });
        DeclId::all(self.decls.len()).map(|id| (id, &self.decls[id].clauses)).chain(overrides.flatten())
    }

    /// The items that a selector stands for if they are in the world, sorted.
    pub fn items_in(&self, selector: &Selector) -> Vec<DeclId> {
        let mut items: Vec<DeclId> = match selector {
            Selector::Named(named) => self.meanings(*named).collect(),
            Selector::Tagged(tag, _) => self.tags[*tag].clone(),
            Selector::Everything(scope) => {
                let is_inside = |id: &DeclId| {
                    let decl = &self.decls[*id];
                    matches!(decl.kind, Kind::Item | Kind::Consumable | Kind::Filler)
                        && self.outwards(decl.site.scope).any(|around| around == *scope)
                };
                DeclId::all(self.decls.len()).filter(is_inside).collect()
            }
            Selector::Union(parts) => parts.iter().flat_map(|part| self.items_in(part)).collect(),
            Selector::Except(parts) => {
                let dropped = self.items_in(&parts[1]);
                self.items_in(&parts[0]).into_iter().filter(|id| dropped.binary_search(id).is_err()).collect()
            }
        };
        items.sort_unstable();
        items.dedup();
        items
    }

    /// Whether all settings declare what is written at `site`. It may still be removed.
    pub fn is_unconditional(&self, site: Site) -> bool {
        let is_declared = |scope: ScopeId| {
            let decls = &self.scopes[scope].decls;
            scope == ScopeId::TOP || decls.iter().any(|&decl| self.decls[decl].site.branch.is_none())
        };
        site.branch.is_none() && self.outwards(site.scope).all(is_declared)
    }

    /// The settings that these terms read, directly or through rules.
    pub fn settings_under(&self, roots: Vec<TermId>) -> FixedBitSet {
        let mut settings = FixedBitSet::with_capacity(self.settings.len());
        for term in self.terms_under(roots) {
            if let Term::Setting(index) = term {
                settings.insert(*index);
            }
        }
        settings
    }

    /// The settings that decide what a player finds in the world, rather than what things need: those read by a
    /// number of copies, a range, a shuffle's `when`, or an `if` that holds more than constraints.
    pub fn shaping_settings(&self) -> FixedBitSet {
        let mut roots = Vec::new();
        let mut sites: Vec<Site> = self.rules.iter().flatten().map(|version| version.site).collect();
        for (id, clauses) in self.all_clauses() {
            let decl = &self.decls[id];
            sites.push(decl.site);
            roots.extend(clauses.count);
            if decl.kind != Kind::Resource {
                roots.extend(clauses.low.into_iter().chain(clauses.high));
            }
            if let Detail::Shuffle(shuffle) = &decl.detail {
                roots.extend(shuffle.when);
            }
            for effect in clauses.effects.iter().flatten() {
                if let Effect::Gives(copies) = effect {
                    roots.extend(copies.count);
                }
            }
        }
        for statement in &self.statements {
            match &statement.kind {
                StatementKind::Constraint(_) => continue,
                StatementKind::StartWith(all) => roots.extend(all.iter().filter_map(|copies| copies.count)),
                _ => {}
            }
            sites.push(statement.site);
        }
        let mut forks = FixedBitSet::with_capacity(self.forks.len());
        while let Some(site) = sites.pop() {
            let fork = site.branch.map(|branch| branch.fork).filter(|fork| !forks.put(fork.index()));
            sites.extend(fork.map(|fork| self.forks[fork].site));
        }
        roots.extend(forks.ones().flat_map(|fork| &self.forks[ForkId::new(fork)].conditions));
        self.settings_under(roots)
    }
}
