//! Why not, what blocks and what is needed, in words.

use rado::explain::{Argument, Blockage, Formula, Requirement};
use rado::query::{Chosen, Reply, WhyNot};
use rado::world::World;

use super::page::{Page, copies, counted, joined};
use super::placements::conflict;

/// A longer proof is cut short, and so is a longer list of the statements in one step of it.
const MOST_BLOCKAGES: usize = 20;
const MOST_BARRIERS: usize = 3;

pub fn why_not(page: &mut Page, reply: &Reply, why_not: Option<&WhyNot>) {
    let Some(WhyNot { refutation, settings, remedies, maybe_remedies }) = why_not else {
        return page.paragraph("A valid placement exists.");
    };
    conflict(page, reply, &refutation.reasons);
    match &refutation.argument {
        Some(Argument::Blocked(proof)) => blockages(page, reply.world(), proof),
        Some(argument) => page.paragraph(reply.argue(argument)),
        None => page.paragraph("No short argument was found: every placement fails one of these."),
    }
    let row = |&chosen: &Chosen| {
        let (setting, value) = reply.chosen(chosen);
        let position = reply.world().locate(setting.head.span);
        (format!("{} = {value}", setting.head.path), format!("{}:{}", position.file, position.line))
    };
    page.table("The chosen settings that cause it:", settings.iter().map(row));
    page.table("Any one of these changes makes it possible:", remedies.iter().map(row));
    page.table("There was no time to tell whether these do:", maybe_remedies.iter().map(row));
}

pub fn blocked(page: &mut Page, world: &World, proof: &[Blockage]) {
    if proof.is_empty() { page.paragraph("It is within reach.") } else { blockages(page, world, proof) }
}

fn blockages(page: &mut Page, world: &World, proof: &[Blockage]) {
    for blockage in proof.iter().take(MOST_BLOCKAGES) {
        page.paragraph(blockage.message(world));
        blockage.barriers.iter().take(MOST_BARRIERS).for_each(|&span| page.quote(world, span));
        if blockage.barriers.len() > MOST_BARRIERS {
            page.line(format_args!("  and {} more", blockage.barriers.len() - MOST_BARRIERS));
        }
    }
    if proof.len() > MOST_BLOCKAGES {
        let rest = counted(proof.len() - MOST_BLOCKAGES, "more location");
        page.paragraph(format_args!("The same goes for {rest}; --json lists all."));
    }
    if let Some(cycle) = Blockage::cycle(proof, world) {
        page.paragraph(format_args!("So {cycle}"));
    }
}

pub fn formula(page: &mut Page, world: &World, Requirement { formula, enough, always }: &Requirement) {
    if enough.is_some() {
        page.paragraph(
            "Incomplete: there are more ways than --limit and --budget-ms allow. This much is enough:",
        );
    }
    match formula.as_ref().or(enough.as_ref()) {
        Some(Formula::All(parts)) if parts.is_empty() => page.paragraph("Nothing more is needed."),
        Some(Formula::Any(parts)) if parts.is_empty() => page.paragraph("No items from the pool are enough."),
        Some(formula) => {
            page.paragraph(formula.text(world));
            formula.rules().into_iter().for_each(|span| page.quote(world, span));
        }
        None => {}
    }
    if !always.is_empty() {
        let items = always.iter().map(|&(item, count)| copies(&world.items()[item].head, count));
        page.paragraph(format_args!("Every way needs: {}", joined(items, ", ")));
    }
}
