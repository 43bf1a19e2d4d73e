//! Negated items and events that can strand the player, under the settings that are checked.
//!
//! The proof is a valid placement and a play whose last step gains the item: the game could be won before that
//! step, and cannot after it. An item is cleared only once every play of every valid placement has been tried.

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::report::listed;
use super::{Context, Findings, Lint};
use crate::fill::{self, Means};
use crate::play::{
    Effort, FRESH, Guarantees, Outcome, Progress, Quest, Reads, Referee, State, Target, Trial, Turn,
};
use crate::solve::{Layouts, Problem as Filling};
use crate::syntax::{Problem, Span};
use crate::world::{
    ConstraintKind, Content, Item, ItemId, ItemKind, Leaf, LockId, Placement, SpotId, Step, StepKind, World,
};

/// The most ways to place the items that matter that are all tried, and how many are tried otherwise.
const PLACEMENT_LIMIT: usize = 1000;
const SAMPLES: u64 = 16;
/// The most states that one search may visit.
const STATE_LIMIT: usize = 10_000;

struct Hunt<'a, 'f> {
    context: &'a Context<'a>,
    findings: &'a mut Findings<'f>,
    /// The items that raise a count which some condition wants low, and have no warning yet.
    suspects: FixedBitSet,
}

pub(super) fn check(context: &Context, findings: &mut Findings) {
    let world = context.game.world();
    let reads = Reads::of(&world.exprs, world.conditions());
    let mut suspects = FixedBitSet::with_capacity(world.items.len());
    let fixed = world.spots.iter().filter_map(|spot| spot.fixed);
    let pool = ItemId::all(world.items.len()).filter(|&id| world.items[id].pool > 0);
    for id in pool.chain(fixed).chain(world.filler) {
        let item = &world.items[id];
        suspects.set(
            id.index(),
            wants_less(&reads, item) && !findings.allowed.at(Lint::Stranding, item.head.span),
        );
    }
    for constraint in &world.constraints {
        match &constraint.kind {
            ConstraintKind::NoSoftlockBy { items } => suspects.difference_with(items),
            ConstraintKind::NoSoftlockAt { nodes } if nodes.is_full() => suspects.clear(),
            _ => {}
        }
    }
    if suspects.is_clear() {
        return;
    }
    let mut hunt = Hunt { context, findings, suspects };
    if let Err(why) = hunt.run()
        && !hunt.suspects.is_clear()
    {
        let names: Vec<_> = hunt.suspects.ones().map(|item| &world.items[item].head.path).collect();
        findings.leave_open(
            Lint::Stranding,
            format!("whether gaining {} can strand the player", listed(&names)),
            why,
        );
    }
}

impl Hunt<'_, '_> {
    /// Fails unless the suspects that are left are cleared.
    fn run(&mut self) -> Result<(), Unknown> {
        let (game, budget) = (self.context.game, &self.context.budget);
        let all = self.every_arrangement()?;
        let blank = game.world().blank_placement();
        let starts: Vec<(&Placement, u64)> = match &all {
            Some(all) => all.iter().map(|given| (given, 0)).collect(),
            None => (0..SAMPLES).map(|seed| (&blank, seed)).collect(),
        };
        let mut listing = Ok(());
        for (given, seed) in starts {
            budget.check()?;
            let Some(filling) = Filling::new(&game.board, &game.rules, given) else { continue };
            let mut means = Means { budget, forced: None, engine: None };
            let Some((placement, _)) = fill::generate(&filling, seed, &mut means)? else { continue };
            // Once a placement has too many states to list, the others will too.
            listing = listing.and_then(|()| self.try_every_play(&placement));
            if listing.is_err() {
                self.try_hasty_plays(&placement);
            }
            if self.suspects.is_clear() {
                break;
            }
        }
        budget.check()?;
        match (all, listing) {
            (Some(_), Ok(())) => Ok(()),
            _ => Err(Unknown::GaveUp(
                "no play that was tried is stranded, but there are too many to try them all".into(),
            )),
        }
    }

    /// Every layout with every way to place the items that make a difference, unless there are many.
    fn every_arrangement(&self) -> Result<Option<Vec<Placement>>, Unknown> {
        let (game, world) = (self.context.game, self.context.game.world());
        let (blank, useful) = (world.blank_placement(), &game.board.hazards.useful);
        let layouts = Layouts::new(&game.board, &game.rules, &blank, None, &self.context.budget)?;
        let Some(layouts) = layouts else { return Ok(Some(Vec::new())) };
        if !layouts.is_listed || world.filler.is_some_and(|filler| useful[filler]) {
            return Ok(None);
        }
        let mut all: Vec<Placement> = layouts.known.iter().map(|layout| Placement::clone(layout)).collect();
        let pool = world.pool_without(std::iter::empty()).into_iter().filter(|entry| useful[entry.0]);
        let open: Vec<SpotId> = world.open_spots().collect();
        for item in pool.flat_map(|(item, copies)| std::iter::repeat_n(Content::Item(item), copies as usize))
        {
            let mut longer = Vec::new();
            for given in &all {
                // Copies are alike, so each goes after the one before it.
                let later = open.iter().copied().rev().take_while(|&spot| given.contents[spot] != item);
                for spot in later.filter(|&spot| {
                    given.contents[spot] == Content::Undecided && game.rules.allows(spot, item)
                }) {
                    if longer.len() == PLACEMENT_LIMIT {
                        return Ok(None);
                    }
                    let mut next = given.clone();
                    next.contents[spot] = item;
                    longer.push(next);
                }
            }
            all = longer;
        }
        Ok(Some(all))
    }

    fn try_every_play(&mut self, placement: &Placement) -> Result<(), Unknown> {
        while !self.suspects.is_clear() {
            let effort = Effort::of(&self.context.budget, STATE_LIMIT);
            let guarantees = Guarantees { picking_up: vec![(0, &self.suspects)], ..Guarantees::default() };
            let trap = Trial::new(&self.context.game.board, placement, &FRESH, &effort).trap(&guarantees)?;
            let Some(trap) = trap else { break };
            self.warn(placement, &trap.play);
        }
        Ok(())
    }

    /// Goes straight for each suspect, which is how a negation most often bites.
    fn try_hasty_plays(&mut self, placement: &Placement) {
        for spot in SpotId::all(placement.contents.len()) {
            if placement.contents[spot].item().is_some_and(|item| self.suspects[item.index()])
                && self.context.budget.check().is_ok()
                && let Ok(Some(play)) = self.fatal_haste(placement, spot)
            {
                self.warn(placement, &play);
            }
        }
    }

    fn fatal_haste(&self, placement: &Placement, spot: SpotId) -> Result<Option<Vec<Turn>>, Unknown> {
        let (board, world) = (&self.context.game.board, self.context.game.world());
        let effort = Effort::of(&self.context.budget, STATE_LIMIT);
        let outcome =
            Trial::new(board, placement, &FRESH, &effort).play(&Quest::of(world, Target::Spot(spot)))?;
        let Outcome::Won(mut play) = outcome else { return Ok(None) };
        let Some(last) = play.iter().position(|turn| turn.step == world.spots[spot].step) else {
            return Ok(None);
        };
        play.truncate(last + 1);
        let referee = Referee { world, placement };
        let can_win_after = |turns: &[Turn]| {
            let progress = referee.replay(&FRESH, turns).ok().and_then(|state| self.resumed(referee, &state));
            let goal = Quest::of(world, Target::Goal);
            progress.map(|progress| Trial::new(board, placement, &progress, &effort).can(&goal)).transpose()
        };
        let is_fatal = can_win_after(&play)? == Some(false) && can_win_after(&play[..last])? == Some(true);
        Ok(is_fatal.then_some(play))
    }

    /// The game in progress that starts in this state, if one does.
    fn resumed(&self, referee: Referee, state: &State) -> Option<Progress> {
        let world = referee.world;
        let done: Vec<SpotId> =
            SpotId::all(world.spots.len()).filter(|&spot| state.marks[world.collected(spot)]).collect();
        let mut progress = Progress {
            have: done
                .iter()
                .filter_map(|&spot| Some((referee.placement.contents[spot].item()?, 1)))
                .collect(),
            opened: LockId::all(world.locks.len()).filter(|&lock| state.marks[world.opened(lock)]).collect(),
            at: Some(state.node),
            done,
            skip: Vec::new(),
        };
        for (item, (unspent, held)) in referee.start(&progress).held.iter().zip(&state.held).enumerate() {
            let spent = progress.have.iter_mut().filter(|copy| copy.0.index() == item);
            spent.take((unspent - held).max(0) as usize).for_each(|copy| copy.1 = 0);
        }
        let start = referee.start(&progress);
        let mut differing = start.marks.symmetric_difference(&state.marks);
        let is_same = (&start.held, &start.levels, &start.variables)
            == (&state.held, &state.levels, &state.variables)
            && differing.all(|fact| !self.context.game.board.hazards.read[fact]);
        is_same.then_some(progress)
    }

    /// The last turn of `play` is the fatal one.
    fn warn(&mut self, placement: &Placement, play: &[Turn]) {
        let world = self.context.game.world();
        let found = play.iter().filter_map(|turn| match world.steps[turn.step].kind {
            StepKind::Collect(spot) => Some((spot, placement.contents[spot].item()?)),
            _ => None,
        });
        let found: Vec<(SpotId, ItemId)> = found.collect();
        let (&(spot, id), earlier) = found.split_last().expect("the last turn gains a suspect");
        self.suspects.remove(id.index());

        let (item, place) = (&world.items[id], &world.spots[spot].head.path);
        let earlier = earlier.iter().filter(|found| self.context.game.board.hazards.useful[found.1]);
        let earlier: Vec<_> = earlier.map(|found| &world.items[found.1].head.path).collect();
        let when =
            if earlier.is_empty() { "first".to_owned() } else { format!("after only {}", listed(&earlier)) };
        let path = &item.head.path;
        let seed =
            if item.kind == ItemKind::Event { String::new() } else { format!(" with it in `{place}`") };
        let hint = format!(
            "in one valid placement{seed}, a player who gains it {when} can no longer win; \
             `require no softlock by {path}` rules out such placements"
        );
        let problem =
            Problem::new(item.head.span, format!("gaining `{path}` can strand the player")).hint(hint);
        let reader = negation_of(world, item);
        self.findings.warn(Lint::Stranding, path, problem.label(reader, "gaining it can close this"));
    }
}

/// Whether what was read can be the worse for a gain of the item.
fn wants_less(reads: &Reads, item: &Item) -> bool {
    item.counts_as.iter().any(|gain| reads.harms(Leaf::Count(gain.0)))
}

/// The first statement that wants less of the item.
fn negation_of(world: &World, item: &Item) -> Span {
    let reads = |step: &Step| Reads::of(&world.exprs, [step.guard, step.needs, step.always]);
    world.steps.iter().find(|step| wants_less(&reads(step), item)).map_or(world.goal_span, |step| step.span)
}
