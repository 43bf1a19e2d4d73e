//! Spoilers and hints, in words.

use rado::explain::{Hint, Hints, Leg, Spoiler};
use rado::query::Reply;
use rado::world::SpotId;
use rustc_hash::FxHashSet;

use super::page::{Page, copies, joined};
use super::placements::{content, steps};

const NOT_COMPLETABLE: &str = "The placement cannot be completed; `rado blocked` says why.";

pub fn spoiler(page: &mut Page, reply: &Reply, spoiler: &Spoiler, with_play: bool) {
    let row = |&spot: &SpotId| (reply.world().spots()[spot].head.shown().to_owned(), content(reply, spot));
    for (number, sphere) in spoiler.spheres.iter().enumerate() {
        page.table(format_args!("Sphere {number}"), sphere.iter().map(row));
    }
    page.table("Out of reach", spoiler.unreachable.iter().map(row));
    match &spoiler.playthrough {
        Some(legs) => playthrough(page, reply, spoiler, legs, with_play),
        None => page.paragraph(NOT_COMPLETABLE),
    }
}

fn playthrough(page: &mut Page, reply: &Reply, spoiler: &Spoiler, legs: &[Leg], with_play: bool) {
    let world = reply.world();
    let play: Vec<_> = legs.iter().flat_map(|leg| leg.route.iter().cloned()).collect();
    let mut steps = steps(reply, &play).into_iter();
    page.paragraph("Playthrough");
    for (number, leg) in (1..).zip(legs) {
        page.line(match leg.location {
            Some(spot) => {
                let sphere =
                    spoiler.sphere_of(spot).map(|sphere| format!(" (sphere {sphere})")).unwrap_or_default();
                format!("  {number}. {}{sphere}: {}", world.spots()[spot].head.shown(), content(reply, spot))
            }
            None => format!("  {number}. The goal"),
        });
        let uses =
            joined(leg.uses.iter().map(|&(item, count)| copies(&world.items()[item].head, count)), ", ");
        let spends =
            joined(leg.spends.iter().map(|&(purse, amount)| copies(world.purse(purse), amount)), ", ");
        for (verb, things) in
            [("uses", uses), ("spends", spends)].iter().filter(|(_, things)| !things.is_empty())
        {
            page.line(format_args!("       {verb} {things}"));
        }
        if with_play {
            page.rows(&steps.by_ref().take(leg.route.len()).collect::<Vec<_>>(), "       - ");
        }
    }
}

pub fn hints(page: &mut Page, reply: &Reply, hints: Option<&Hints>) {
    let Some(Hints { locations, items, barren }) = hints else { return page.paragraph(NOT_COMPLETABLE) };
    let world = reply.world();
    for (title, wanted) in
        [("Required", Hint::Required), ("Optional", Hint::Optional), ("Useless", Hint::Useless)]
    {
        let spots = locations.iter().filter(|&&(_, hint)| hint == wanted);
        page.table(
            title,
            spots.map(|&(spot, _)| (world.spots()[spot].head.shown().to_owned(), content(reply, spot))),
        );
    }
    if !items.is_empty() {
        let items = items.iter().map(|&item| world.items()[item].head.shown());
        page.paragraph(format_args!("Some copy is needed of: {}", joined(items, ", ")));
    }
    let all: FxHashSet<&str> = barren.iter().map(String::as_str).collect();
    let is_outermost =
        |region: &&String| region.rsplit_once('.').is_none_or(|(outer, _)| !all.contains(outer));
    page.table("Barren", barren.iter().filter(is_outermost).map(|region| (region.clone(), String::new())));
}
