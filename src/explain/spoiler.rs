//! The spheres of a placement, and a play that wins it and collects nothing that it could do without.

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::route::{Leg, legs};
use crate::play::{
    Board, Closure, Effort, FRESH, Mark, Outcome, Play, Progress, Quest, Target, Trial, Undecided, refused,
    shrink,
};
use crate::solve::indispensable;
use crate::world::{Content, Placement, SpotId};
use crate::{AskError, Game, Options};

/// How a placement unfolds.
#[derive(Clone, Debug)]
pub struct Spoiler {
    /// Each has the locations that come within reach when only those of earlier spheres yield their items.
    /// Events are triggered on the way.
    pub spheres: Vec<Vec<SpotId>>,
    /// The locations that no play collects.
    pub unreachable: Vec<SpotId>,
    /// A winning play, if there is one. No play wins that collects only some of its locations and events.
    pub playthrough: Option<Vec<Leg>>,
}

impl Spoiler {
    /// The position of the sphere that has this location.
    pub fn sphere_of(&self, location: SpotId) -> Option<usize> {
        self.spheres.iter().position(|sphere| sphere.contains(&location))
    }
}

impl Game {
    /// The spoiler of a placement whose randoms and shuffles are decided.
    pub fn spoiler(&self, placement: &Placement, options: &Options) -> Result<Spoiler, AskError> {
        options.budget.check()?;
        let (placement, effort) = (self.whole(placement)?, Effort::unlimited(&options.budget));
        let trial = Trial::new(&self.board, &placement, &FRESH, &effort);
        let (world, (reachable, unreachable)) = (self.world(), locations_by_reach(&trial)?);
        Ok(Spoiler {
            spheres: spheres(&trial, reachable)?,
            unreachable,
            playthrough: leanest_play(&trial)?.map(|play| legs(world, &placement, play)).transpose()?,
        })
    }

    /// The spheres alone, which cost much less than a playthrough.
    pub(crate) fn spheres(
        &self,
        placement: &Placement,
        options: &Options,
    ) -> Result<Vec<Vec<SpotId>>, AskError> {
        let (placement, effort) = (self.whole(placement)?, Effort::unlimited(&options.budget));
        let trial = Trial::new(&self.board, &placement, &FRESH, &effort);
        Ok(spheres(&trial, locations_by_reach(&trial)?.0)?)
    }
}

/// The locations that some play collects, and the others.
fn locations_by_reach(trial: &Trial) -> Result<(Vec<SpotId>, Vec<SpotId>), Unknown> {
    let (world, collectable) = (&trial.board.world, trial.survey()?.collected);
    let locations = SpotId::all(world.spots.len()).filter(|&spot| !world.spots[spot].is_event);
    Ok(locations.partition(|spot| collectable[spot.index()]))
}

fn spheres(whole: &Trial, mut waiting: Vec<SpotId>) -> Result<Vec<Vec<SpotId>>, Unknown> {
    let (board, mut known) = (whole.board, Placement::clone(&whole.placement));
    let locations = known.contents.iter_mut().zip(&board.world.spots).filter(|(_, spot)| !spot.is_event);
    locations.for_each(|(content, _)| *content = Content::Empty);
    let mut closure =
        board.is_plain().then(|| Trial::new(board, &known, &FRESH, whole.effort).closure(Undecided::Hinders));
    let mut spheres = Vec::new();
    while !waiting.is_empty() {
        let reached = match &closure {
            Some(closure) => closure.reached(),
            None => Trial::new(board, &known, &FRESH, whole.effort).survey()?.collected,
        };
        // A play to a waiting location passes a first one, and gets that far on earlier spheres alone.
        let sphere: Vec<SpotId> = waiting.extract_if(.., |spot| reached[spot.index()]).collect();
        if sphere.is_empty() {
            return Err(refused());
        }
        sphere.iter().for_each(|&spot| known.contents[spot] = whole.placement.contents[spot]);
        if let Some(closure) = &mut closure {
            sphere
                .iter()
                .filter_map(|&spot| known.contents[spot].item())
                .for_each(|item| closure.gain(item, 1));
            closure.run(&known.contents);
        }
        spheres.push(sphere);
    }
    Ok(spheres)
}

/// A fresh game in which all other spots are left alone.
fn only(kept: &FixedBitSet) -> Progress {
    Progress { skip: kept.zeroes().map(SpotId::new).collect(), ..Progress::default() }
}

/// Leaving more spots alone never helps, even where items hurt, so one pass over them leaves a minimal set.
fn leanest_play(whole: &Trial) -> Result<Option<Play>, Unknown> {
    let (board, world) = (whole.board, &whole.board.world);
    let goal = Quest::of(world, Target::Goal);
    let Outcome::Won(mut play) = whole.play(&goal)? else { return Ok(None) };
    let may_win = |kept: &FixedBitSet| {
        goal.is_met(&Trial::new(board, &whole.placement, &only(kept), whole.effort).upper_bound())
    };
    let win = |kept: &FixedBitSet| {
        let outcome = Trial::new(board, &whole.placement, &only(kept), whole.effort).play(&goal)?;
        Ok(if let Outcome::Won(play) = outcome { Some(play) } else { None })
    };
    let mut suspects: Vec<SpotId> = world.collected_in(&play).collect();
    if board.is_plain() && suspects.iter().all(|spot| !board.hazards.read[spot.index()]) {
        let kept = world.spot_set(thin_by_closure(board, &whole.placement, &suspects)?);
        return win(&kept)?.ok_or_else(refused).map(Some);
    }
    let needed = world.spot_set(indispensable(board, &whole.placement, &suspects));
    suspects.retain(|spot| !needed[spot.index()]);
    // Locations go first, and late ones before early ones. One search tries a run of those that the bound lets go.
    suspects.sort_by_key(|&spot| !world.spots[spot].is_event);
    let mut run = 1;
    while !suspects.is_empty() {
        let (mut kept, mut rest, mut dropped) =
            (world.spot_set(world.collected_in(&play)), suspects.len(), 0);
        while rest > 0 && dropped < run {
            whole.effort.budget.check()?;
            rest -= 1;
            let suspect = suspects[rest].index();
            if kept[suspect] {
                kept.remove(suspect);
                if may_win(&kept) { dropped += 1 } else { kept.insert(suspect) }
            }
        }
        if dropped == 0 {
            break;
        }
        match win(&kept)? {
            Some(leaner) => {
                suspects.truncate(rest);
                (play, run) = (leaner, 2 * run);
            }
            None if run == 1 => suspects.truncate(rest),
            None => run = (dropped / 2).max(1),
        }
    }
    Ok(Some(play))
}

/// A minimal part of `spots` that wins, where they matter only by what they hold.
fn thin_by_closure(board: &Board, placement: &Placement, spots: &[SpotId]) -> Result<Vec<SpotId>, Unknown> {
    let mut contents = vec![Content::Empty; placement.contents.len()];
    let mut closure = Closure::new(board, placement, Undecided::Hinders);
    closure.resume(&only(&board.world.spot_set(spots.iter().copied())));
    closure.run(&contents);
    let mut added: Vec<(SpotId, Mark)> = Vec::new();
    shrink(&mut Vec::new(), spots, &mut |kept| {
        let shared = added.iter().zip(kept).take_while(|(added, spot)| added.0 == **spot).count();
        added.get(shared).into_iter().for_each(|&(_, mark)| closure.undo(mark));
        added.drain(shared..).for_each(|(spot, _)| contents[spot] = Content::Empty);
        for &spot in &kept[shared..] {
            added.push((spot, closure.mark()));
            contents[spot] = placement.contents[spot];
            if let Some(item) = contents[spot].item().filter(|_| closure.reaches(spot)) {
                closure.gain(item, 1);
                closure.run(&contents);
            }
        }
        Ok(closure.is_on(board.circuit.goal))
    })
}
