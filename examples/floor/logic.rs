//! The floor as a Rado logic, whose placements are the choices of interiors that let the player win.
//!
//! Each room with a choice is a `random`, and each part is a node that needs one of the fits that have it. All
//! spawn points are one node, as are all goals. Links go both ways, which is what Rado is fastest at, and is
//! still exact: between its last visit to `Spawn` and its first to `Goal`, a play is a walk on the floor.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use rado::kit::{Writer, head, needs_all};
use rado::world::RandomId;
use rado::{Game, Generated, Options, Reason};

use crate::common::{Failure, load_game};
use crate::passages::{End, Part, Passages, leads_on};
use crate::plan::Plan;

/// A room's randoms are named by one of these and its position.
const INTERIOR: &str = "interior";
const CLEARED: &str = "cleared";

/// The logic that chooses interiors.
pub fn source(plan: &Plan, passages: &Passages) -> String {
    let mut draft = Draft::new(plan, passages);
    (0..plan.rooms.len()).for_each(|room| draft.add_furnished(room));
    draft.writer.finish()
}

/// A fit for each room such that some spawn point leads to a goal, unless Rado proves that there is none.
pub fn choose(
    plan: &Plan,
    passages: &Passages,
    seed: u64,
    options: &Options,
) -> Result<Option<Vec<usize>>, Failure> {
    let game = load_game("floor.rado", &source(plan, passages))?;
    let Generated::Placed { placement, .. } =
        game.generate(seed, &game.world().blank_placement(), options)?.answer
    else {
        return Ok(None);
    };
    let mut chosen = vec![0; plan.rooms.len()];
    for (random, room) in randoms(&game, INTERIOR) {
        chosen[room] = placement.randoms[random].expect("a placement decides everything") as usize;
    }
    Ok(Some(chosen))
}

/// Where [`choose`] finds nothing: rooms that stop the player even if all others are cleared, with none to spare.
///
/// Each room gets a switch that clears it. With all switches given as off, Rado's minimal conflict is the answer.
pub fn blockers(plan: &Plan, passages: &Passages, options: &Options) -> Result<Vec<usize>, Failure> {
    let mut draft = Draft::new(plan, passages);
    for (room, own) in passages.rooms.iter().enumerate() {
        let switch = (!own.can_be_clear).then(|| format!("{CLEARED}{room}"));
        if let Some(switch) = &switch {
            draft.add_furnished(room);
            draft.writer.line(format_args!("random {switch}: bool"));
        }
        own.cleared.iter().for_each(|part| draft.add_part(part, switch.as_deref()));
    }
    let game = load_game("blockers.rado", &draft.writer.finish())?;
    let mut given = game.world().blank_placement();
    randoms(&game, CLEARED).for_each(|(switch, _)| given.randoms[switch] = Some(0));
    let Generated::Impossible(reasons) = game.generate(0, &given, options)?.answer else {
        unreachable!("only rooms that have a clear fit were cleared")
    };
    let blamed = randoms(&game, CLEARED).filter(|&(switch, _)| reasons.contains(&Reason::Random(switch)));
    Ok(blamed.map(|(_, room)| room).collect())
}

/// The randoms whose names have this prefix, each with its room.
fn randoms<'a>(game: &'a Game, prefix: &'a str) -> impl Iterator<Item = (RandomId, usize)> + 'a {
    let randoms = game.world().randoms();
    RandomId::all(randoms.len()).filter_map(move |random| {
        Some((random, randoms[random].head.path.strip_prefix(prefix)?.parse().ok()?))
    })
}

struct Draft<'a> {
    plan: &'a Plan<'a>,
    passages: &'a Passages,
    writer: Writer,
    /// The enum of each list of fits, by the list's address, since rooms share them.
    enums: HashMap<*const (), String>,
    declared: HashSet<usize>,
    parts: usize,
}

impl<'a> Draft<'a> {
    fn new(plan: &'a Plan, passages: &'a Passages) -> Self {
        let mut writer = Writer::default();
        writer.line("node Spawn");
        writer.line(format_args!("node {}", head("Goal", plan.goal_name())));
        writer.line("start at Spawn");
        writer.line("goal visited(Goal)");
        Self { plan, passages, writer, enums: HashMap::new(), declared: HashSet::new(), parts: 0 }
    }

    fn add_furnished(&mut self, index: usize) {
        let room = &self.plan.rooms[index];
        self.writer.section(&format!("{}: {}, {}", room.name, room.room_type, room.bounds.size));
        if room.fits.len() > 1 {
            let fresh = format!("Fits{}", self.enums.len());
            let name = self.enums.entry(Rc::as_ptr(&room.fits).cast()).or_insert_with(|| {
                self.writer.block(format_args!("enum {fresh}"), |writer| {
                    for (index, fit) in room.fits.iter().enumerate() {
                        writer.line(head(&format!("Fit{index}"), &fit.to_string()) + ",");
                    }
                });
                fresh
            });
            self.writer
                .line(format_args!("random {}: {name}", head(&format!("{INTERIOR}{index}"), &room.name)));
        }
        for (part, fits) in &self.passages.rooms[index].parts {
            let needs = (fits.len() < room.fits.len()).then(|| {
                let fits: Vec<_> = fits.iter().map(|fit| format!("Fit{fit}")).collect();
                format!("{INTERIOR}{index} in [{}]", fits.join(", "))
            });
            self.add_part(part, needs.as_deref());
        }
    }

    fn add_part(&mut self, part: &Part, needs: Option<&str>) {
        if !leads_on(part) {
            return;
        }
        let links: Vec<_> = part.iter().map(|&end| format!("link <-> {}", self.node(end))).collect();
        self.writer.block(format_args!("node Part{}{}", self.parts, needs_all(needs)), |writer| {
            links.iter().for_each(|link| writer.line(link));
        });
        self.parts += 1;
    }

    /// The end's name. An opening is declared at its first use.
    fn node(&mut self, end: End) -> String {
        match end {
            End::Spawn => "Spawn".into(),
            End::Goal => "Goal".into(),
            End::Opening(index) => {
                let name = format!("Opening{index}");
                if self.declared.insert(index) {
                    let place = self.passages.openings[index][0].to_string();
                    self.writer.line(format_args!("node {}", head(&name, &place)));
                }
                name
            }
        }
    }
}
