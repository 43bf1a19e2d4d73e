//! Replies in words, for people.

mod declarations;
mod difference;
mod expectations;
mod obstacles;
mod page;
mod placements;
mod spoilers;
mod stats;

use rado::Inventory;
use rado::query::{Answer, Reply, Status};
use rado::world::{SpotId, World};

use page::{Page, copies, counted, joined};

pub fn reply(reply: &Reply, with_play: bool) -> String {
    let (mut page, world) = (Page::default(), reply.world());
    match reply.answer() {
        Answer::Check(report) => page.line(declarations::checked(world, report)),
        Answer::Diff(compared) => difference::compared(&mut page, reply, compared),
        Answer::List => declarations::list(&mut page, reply),
        Answer::Verify(verdict) => placements::verdict(&mut page, reply, verdict, with_play),
        Answer::Generate(seed, outcome) => {
            placements::generated(&mut page, reply, seed, &outcome.answer, with_play)
        }
        Answer::Stats(seed, counts) => stats::table(&mut page, world, seed, counts.as_ref()),
        Answer::Test(report) => expectations::report(&mut page, report),
        Answer::Graph(None) => page.paragraph("The placement cannot be completed, so it has no playthrough."),
        Answer::Where(spots) => {
            page.paragraph(format_args!("It can go in {}.", counted(spots.answer.len(), "location")));
            page.by_place(world, spots.answer.iter().copied(), |_| String::new());
        }
        Answer::Reach(statuses) => reach(&mut page, world, statuses),
        Answer::Needs(found) => {
            let (sets, complete) = (&found.answer.sets, found.answer.complete);
            needs(
                &mut page,
                world,
                if sets.len() == 1 && complete { "It needs" } else { "Any one of these sets is enough" },
                sets,
                complete,
            );
        }
        Answer::Minimum(least) => {
            needs(&mut page, world, "A smallest set that is enough", least.answer.as_slice(), true)
        }
        Answer::Required(spots) => {
            let has_fixed = world.spots().iter().any(|spot| spot.fixed.is_some() && !spot.is_event);
            let aside = if has_fixed { ", not counting those that the logic fills itself" } else { "" };
            page.paragraph(format_args!(
                "The player must collect {}{aside}.",
                counted(spots.len(), "location")
            ));
            page.by_place(world, spots.iter().copied(), |spot| placements::content(reply, spot));
        }
        Answer::WhyNot(why) => obstacles::why_not(&mut page, reply, why.as_ref()),
        Answer::Blocked(proof) => obstacles::blocked(&mut page, world, proof),
        Answer::Formula(requirement) => obstacles::formula(&mut page, world, requirement),
        Answer::Spoiler(spoiler) => spoilers::spoiler(&mut page, reply, spoiler, with_play),
        Answer::Hints(hints) => spoilers::hints(&mut page, reply, hints.as_ref()),
        Answer::Contested(spots) => {
            page.paragraph(format_args!("Spending could lose {}.", counted(spots.len(), "location")));
            page.by_place(world, spots.iter().copied(), |_| String::new());
        }
        Answer::Encode(_, text) | Answer::Graph(Some(text)) => page.0.clone_from(text),
    }
    page.0
}

fn reach(page: &mut Page, world: &World, statuses: &[Status]) {
    let locations = SpotId::all(statuses.len()).filter(|&spot| !world.spots()[spot].is_event);
    let mut sorted: Vec<_> = locations.clone().map(|spot| statuses[spot]).collect();
    sorted.sort_unstable();
    let totals = sorted.chunk_by(|a, b| a == b).map(|same| format!("{} {}", same.len(), same[0].name()));
    page.paragraph(
        if sorted.is_empty() { "There are no locations".to_owned() } else { joined(totals, ", ") } + ".",
    );
    page.by_place(world, locations, |spot| statuses[spot].name().to_owned());
}

fn needs(page: &mut Page, world: &World, title: &str, sets: &[Inventory], complete: bool) {
    let items = |set: &Inventory| {
        joined(set.iter().map(|&(item, count)| copies(&world.items()[item].head, count)), ", ")
    };
    match sets {
        [] if complete => page.paragraph("No items from the pool are enough."),
        [only] if only.is_empty() => page.paragraph("Nothing more is needed."),
        _ => page.table(format_args!("{title}:"), sets.iter().map(|set| (items(set), String::new()))),
    }
    if !complete {
        page.paragraph("There are more sets; raise --limit to see them.");
    }
}
