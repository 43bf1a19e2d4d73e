//! Proves a budget on a dungeon's text, by loading it and asking Rado.

use std::collections::BTreeSet;

use rado::world::{ItemId, SpotId};
use rado::{Access, AskError, Game, LoadError, Logic, Options, Progress, Target, Unknown, ViolationKind};
use rustc_hash::FxHashMap;

use super::map::{Keys, WayKind, keys_in};
use super::plan::Plan;
use super::{Failure, unmet};

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        AskError::Refused(format!("the dungeon's logic does not load:\n{error}")).into()
    }
}

fn game_of(logic: &Logic) -> Result<Game, LoadError> {
    Ok(Game::new(logic.configure(&logic.choose(&[], &[])?)?))
}

fn expect(figure: &str, found: usize, wanted: usize) -> Result<(), Failure> {
    if found == wanted { Ok(()) } else { unmet(format!("{figure} came to {found}, not {wanted}")) }
}

/// The game of `source`, if it meets the plan's budget.
pub fn prove(plan: &Plan, source: &str, options: &Options) -> Result<Game, Failure> {
    let logic = Logic::from_text("dungeon.rado", source)?;
    let game = game_of(&logic)?;
    let (world, budget) = (game.world(), plan.budget);
    let spots = || SpotId::all(world.spots().len()).zip(world.spots());
    let is_key = |item: ItemId| world.items()[item].head.tags.iter().any(|tag| &**tag == "key");
    let keys: Vec<_> = spots().filter(|(_, spot)| spot.fixed.is_some_and(is_key)).map(|(id, _)| id).collect();
    expect("the rooms", world.nodes().len(), budget.rooms)?;
    expect("the keys", keys.len(), budget.keys)?;
    expect("the minigames", spots().filter(|(_, spot)| spot.is_event).count(), budget.minigames)?;

    let blank = world.blank_placement();
    let keyless = Progress { skip: keys.clone(), ..Progress::default() };
    if !game.needs(Target::Goal, &keyless, &blank, 1, options)?.answer.sets.is_empty() {
        return unmet("the goal needs no key");
    }
    if !has_critical_path(plan, &logic, options)? {
        return unmet(format!("the critical path is not {}", budget.critical_path));
    }
    let verdict = game.verify(&blank, options).map_err(|why| {
        Unknown::GaveUp(format!("whether the dungeon can strand the player is not settled: {why}"))
    })?;
    // A softlock comes last, and is the cause of any other.
    if let Some(violation) = verdict.violations.last() {
        return unmet(match violation.kind {
            ViolationKind::NotCompletable => "it cannot be won",
            ViolationKind::Softlock => "the player can be stranded",
            _ => "no one play collects everything",
        });
    }
    let depth = Nesting { game: &game, options, keys, known: FxHashMap::default() }.depth()?;
    expect("the depth", depth, budget.depth)?;
    Ok(game)
}

/// Charges for every move, and lets a player for whom all is open pay for one move too few. The path is as long as
/// it should be if they need a spare move, and one is enough.
fn has_critical_path(plan: &Plan, logic: &Logic, options: &Options) -> Result<bool, Failure> {
    let mut race =
        format!("item SpareMove\nresource Moves: 0 to {} + SpareMove\n", plan.budget.critical_path);
    for room in &plan.rooms {
        for way in &room.ways {
            let (from, arrow, to) = (&room.name.id, way.kind.arrow(), &way.to);
            race += &match way.kind {
                // It leads only to where the player has been, so no shortest way takes it.
                WayKind::Shortcut => format!("remove link {from} -> {to}\n"),
                _ => format!("override link {from} {arrow} {to} needs spend(Moves)\n"),
            };
        }
    }
    let game = game_of(&logic.with_text("race.rado", &race)?)?;
    let world = game.world();
    let hurried = Progress { skip: SpotId::all(world.spots().len()).collect(), ..Progress::default() };
    let needed = game.needs(Target::Goal, &hurried, &world.blank_placement(), 1, options)?.answer;
    Ok(needed.sets.first().is_some_and(|items| !items.is_empty()))
}

/// Asks what can be reached by a player who takes only some of the keys.
struct Nesting<'a> {
    game: &'a Game,
    options: &'a Options,
    /// Their locations.
    keys: Vec<SpotId>,
    known: FxHashMap<Keys, Vec<Access>>,
}

impl Nesting<'_> {
    fn reaches(&mut self, taken: Keys, spot: SpotId) -> Result<bool, Failure> {
        if !self.known.contains_key(&taken) {
            let skip = self.keys.iter().enumerate().filter(|&(key, _)| taken >> key & 1 == 0);
            let progress = Progress { skip: skip.map(|(_, &spot)| spot).collect(), ..Progress::default() };
            let blank = self.game.world().blank_placement();
            self.known.insert(taken, self.game.reach(&progress, &blank, self.options)?);
        }
        Ok(self.known[&taken][spot] == Access::Reachable)
    }

    /// The most keys that any room takes. Each key must be one that some room cannot be reached without.
    fn depth(mut self) -> Result<usize, Failure> {
        let (mut depth, mut guarding): (usize, Keys) = (0, 0);
        // The open locations are the chests, one to a room.
        for chest in self.game.world().open_spots() {
            let mut needed = 0;
            for key in 0..self.keys.len() {
                needed |= Keys::from(!self.reaches(!(1 << key), chest)?) << key;
            }
            guarding |= needed;
            depth = depth.max(self.fewest(needed, chest)?);
        }
        expect("the keys that guard a room", guarding.count_ones() as usize, self.keys.len())?;
        Ok(depth)
    }

    /// The fewest keys that get to the chest. Those that it cannot do without are enough, unless there are several
    /// ways; then the sets are grown by a key at a time.
    fn fewest(&mut self, needed: Keys, chest: SpotId) -> Result<usize, Failure> {
        let mut sets = BTreeSet::from([(needed.count_ones(), needed)]);
        while let Some((size, taken)) = sets.pop_first() {
            if self.reaches(taken, chest)? {
                return Ok(size as usize);
            }
            sets.extend(
                keys_in(!taken)
                    .take_while(|&key| key < self.keys.len())
                    .map(|key| (size + 1, taken | 1 << key)),
            );
        }
        unmet("a room is out of reach")
    }
}
