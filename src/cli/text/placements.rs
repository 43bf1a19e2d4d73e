//! Placements, verdicts and plays, in words.

use rado::query::{Conflict, Reply, Seed, Value};
use rado::world::{Domain, NodeId, SpotId, StepKind};
use rado::{Generated, Reason, Turn, Verdict};

use super::page::{Page, Row, copies, joined};

pub fn generated(page: &mut Page, reply: &Reply, seed: &Seed, outcome: &Generated, with_play: bool) {
    match outcome {
        Generated::Placed { play, fair, .. } => {
            let method = fair.map(|sampling| format!(", drawn fairly by {}", sampling.name()));
            page.paragraph(format_args!("Seed {seed}{}", method.unwrap_or_default()));
            placement(page, reply);
            if with_play {
                winning_play(page, reply, play);
            }
        }
        Generated::Impossible(reasons) => {
            conflict(page, reply, reasons);
            page.paragraph("`rado why-not` says how, and which settings take part.");
        }
    }
}

pub fn conflict(page: &mut Page, reply: &Reply, reasons: &[Reason]) {
    page.paragraph("No valid placement exists. These cannot all hold:");
    for reason in reasons {
        match reply.explain(reason) {
            Conflict::Statement { message, file, line, source } => {
                page.line(format_args!("  {file}:{line}: {message}\n      {source}"));
            }
            Conflict::Item { message, .. }
            | Conflict::Random { message, .. }
            | Conflict::Join { message, .. } => {
                page.line(format_args!("  {message}"));
            }
        }
    }
}

fn placement(page: &mut Page, reply: &Reply) {
    let (world, placement) = (reply.world(), reply.placement());
    let in_force = reply.settings().filter(|(setting, value)| {
        !setting.is_trick || *value != Value::of(setting.domain.range().low, &setting.domain, world)
    });
    page.table(
        "Settings",
        in_force.map(|(setting, value)| (setting.head.shown().to_owned(), value.to_string())),
    );
    let randoms = world.randoms().iter().zip(&placement.randoms).filter_map(|(random, &number)| {
        let value = match (&random.domain, number?) {
            (Domain::Items(items), number) => world.items()[items[number as usize]].head.shown().to_owned(),
            (Domain::Enum(values), number) => values[number as usize].1.to_string(),
            (domain, number) => Value::of(number, domain, world).to_string(),
        };
        Some((random.head.shown().to_owned(), value))
    });
    page.table("Chosen at random", randoms);
    let end = |end: &[NodeId]| world.nodes()[end[0]].head.shown().to_owned();
    for (shuffle, joins) in world.shuffles().iter().zip(&placement.joins) {
        let rows = shuffle.left.iter().zip(joins);
        let rows = rows.filter_map(|(left, &right)| {
            Some((end(left), format!("-> {}", end(&shuffle.right[right? as usize]))))
        });
        page.table(shuffle.head.shown(), rows);
    }
    page.by_place(world, world.open_spots(), |spot| content(reply, spot));
}

/// What a location holds. One that is undecided holds the leftover.
pub fn content(reply: &Reply, spot: SpotId) -> String {
    let world = reply.world();
    reply.holds(spot).map_or("(empty)", |item| world.items()[item].head.shown()).to_owned()
}

pub fn verdict(page: &mut Page, reply: &Reply, verdict: &Verdict, with_play: bool) {
    page.paragraph(match (verdict.valid(), verdict.completable()) {
        (true, _) => "The placement is valid.",
        (false, true) => "The placement can be completed, but is not valid:",
        (false, false) => "The placement cannot be completed:",
    });
    for violation in &verdict.violations {
        let position = reply.world().locate(violation.span);
        page.line(format_args!("  {}:{}: {}", position.file, position.line, violation.message));
        match violation.play.as_deref() {
            Some([]) => page.line("    The player is stranded from the start."),
            Some(play) => {
                page.line("    This play strands the player:");
                page.rows(&steps(reply, play), "      ");
            }
            None => {}
        }
    }
    if let Some(play) = verdict.play.as_ref().filter(|_| with_play) {
        winning_play(page, reply, play);
    }
}

fn winning_play(page: &mut Page, reply: &Reply, play: &[Turn]) {
    match play {
        [] => page.paragraph("The goal holds from the start."),
        _ => page.table("A winning play", steps(reply, play)),
    }
}

pub fn steps(reply: &Reply, play: &[Turn]) -> Vec<Row> {
    let world = reply.world();
    let rows = reply.follow(play).map(|played| {
        let (deed, gain) = match played.kind() {
            &StepKind::Collect(spot) => match &world.spots()[spot] {
                event if event.is_event => (format!("trigger {}", event.head.shown()), None),
                location => (format!("collect {}", location.head.shown()), played.gained),
            },
            StepKind::Action(head) => (format!("do {}", head.shown()), None),
            &StepKind::Move { to, .. } => (format!("go to {}", world.nodes()[to].head.shown()), None),
        };
        let paid = played.paid().map(|(head, amount)| format!("pay {}", copies(head, amount)));
        (deed, joined(paid.chain(gain.map(|item| format!("get {}", world.items()[item].head.shown()))), ", "))
    });
    rows.collect()
}
