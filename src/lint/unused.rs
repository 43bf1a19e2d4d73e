//! Items, rules, tricks and settings that nothing reads, in any branch. A use by an unused rule is none.

use fixedbitset::FixedBitSet;

use super::{Context, Findings, Lint};
use crate::logic::program::{DeclId, Detail, Effect, Program};
use crate::logic::term::{Term, TermId};
use crate::syntax::Problem;
use crate::syntax::ast::Kind;

/// The tag that says that an item is meant to do nothing.
const JUNK: &str = "junk";

pub(super) fn check(context: &Context, findings: &mut Findings) {
    let program = context.program;
    let parents = program.parents();
    let roots = || TermId::all(parents.len()).filter(|&term| parents[term].is_none());
    let mut bodies = FixedBitSet::with_capacity(parents.len());
    bodies.extend(program.rules.iter().flatten().map(|version| version.body.index()));
    let used = used_by(program, roots().filter(|term| !bodies[term.index()]).collect());
    let mentioned = used_by(program, roots().collect());

    for (index, decl) in program.decls.iter().enumerate().filter(|&(index, _)| !used[index]) {
        let (noun, hint) = match decl.kind {
            Kind::Item | Kind::Consumable if decl.head.tags.iter().any(|tag| &**tag == JUNK) => continue,
            Kind::Item | Kind::Consumable => ("item", "if it is meant to do nothing, tag it `#junk`"),
            Kind::Rule => ("rule", "use it, or delete it"),
            Kind::Trick => ("trick", "switching it on changes nothing"),
            Kind::Setting => ("setting", "its value changes nothing"),
            _ => continue,
        };
        let path = &decl.head.path;
        let message = if mentioned[index] {
            format!("only unused rules read the {noun} `{path}`")
        } else {
            format!("nothing reads the {noun} `{path}`")
        };
        findings.warn(Lint::Unused, path, Problem::new(decl.head.span, message).hint(hint));
    }
}

/// By declaration: whether these terms read it. An item is also used if it has effects or gives a used one.
fn used_by(program: &Program, roots: Vec<TermId>) -> FixedBitSet {
    let mut settings = FixedBitSet::with_capacity(program.settings.len());
    let mut pending: Vec<DeclId> = Vec::new();
    for term in program.terms_under(roots) {
        match term {
            Term::Setting(index) => settings.insert(*index),
            Term::Item(item) => pending.push(*item),
            Term::Call(call) => pending.push(call.rule),
            Term::Drain(purse, _) => pending.extend(program.meanings(*purse)),
            Term::Gather(_, items) => pending.extend(program.items_in(&items.selected)),
            Term::Placed(both) => pending.extend(program.items_in(&both.0.selected)),
            _ => {}
        }
    }
    let mut givers = vec![Vec::new(); program.decls.len()];
    for (id, clauses) in program.all_clauses() {
        match &program.decls[id].detail {
            Detail::Setting(index, _) if settings[*index] => pending.push(id),
            Detail::Variable(_, listed) => {
                pending.extend(listed.iter().flat_map(|&item| program.meanings(item)))
            }
            _ => {}
        }
        for effect in clauses.effects.iter().flatten() {
            match effect {
                Effect::Gives(copies) => {
                    program.meanings(copies.item).for_each(|given| givers[given].push(id))
                }
                Effect::Set(..) | Effect::Refill(..) => pending.push(id),
            }
        }
    }
    let mut used = FixedBitSet::with_capacity(program.decls.len());
    while let Some(decl) = pending.pop() {
        if !used.put(decl.index()) {
            pending.extend(&givers[decl]);
        }
    }
    used
}
