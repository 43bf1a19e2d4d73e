//! Which locations a player needs, may need, or can ignore.
//!
//! A *way to win* is a minimal set of items such that the placement can be completed when the open locations
//! that hold any other item are emptied. All copies of an item are in it or out of it together, so of two that
//! can stand in for each other neither is called useless, and all that is useless can be ignored at once.

use encodings::Unknown;
use rustc_hash::FxHashMap;

use super::regions_around;
use super::sets::minimal_sets;
use crate::play::{Board, Effort, FRESH, Outcome, Quest, Target, Trial};
use crate::solve::required;
use crate::world::{Content, ItemId, Placement, SpotId, World};
use crate::{AskError, Game, Options};

/// What an open location is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    /// If it is emptied, the placement cannot be completed.
    Required,
    /// It can be done without, but it can be collected and its item is part of some way to win.
    Optional,
    /// It cannot be collected, or its item is part of no way to win.
    Useless,
}

/// The hints for a placement.
#[derive(Clone, Debug)]
pub struct Hints {
    /// Every open location.
    pub locations: Vec<(SpotId, Hint)>,
    /// The items of which some copy in an open location is needed, whichever that is.
    pub items: Vec<ItemId>,
    /// The paths of the regions and nodes that have open locations, all of them useless. Outer ones come first.
    pub barren: Vec<String>,
}

impl Game {
    /// The hints for a placement whose randoms and shuffles are decided, or `None` if it cannot be completed.
    pub fn hints(&self, placement: &Placement, options: &Options) -> Result<Option<Hints>, AskError> {
        options.budget.check()?;
        let (board, world) = (&self.board, self.world());
        let (placement, effort) = (self.whole(placement)?, Effort::unlimited(&options.budget));
        let whole = Trial::new(board, &placement, &FRESH, &effort);
        let Outcome::Won(play) = whole.play(&Quest::of(world, Target::Goal))? else { return Ok(None) };
        let collectable = whole.survey()?.collected;
        let find = |spot: SpotId| {
            placement.contents[spot]
                .item()
                .filter(|&item| collectable[spot.index()] && board.hazards.useful[item])
        };
        let mut found: Vec<ItemId> = world.open_spots().filter_map(find).collect();
        found.sort_unstable();
        found.dedup();
        let is_required = world.spot_set(required(board, &placement, &effort)?);
        let judge = Judge::new(board, &placement, &effort);
        // By item. Most are settled by a location that is required, or by a play that wins without them.
        let mut is_needed = vec![Some(false); world.items.len()];
        world.collected_in(&play).filter_map(find).for_each(|item| is_needed[item] = None);
        for spot in is_required.ones().map(SpotId::new).filter(|_| judge.burdens.is_empty()) {
            find(spot).into_iter().for_each(|item| is_needed[item] = Some(true));
        }
        let (mut items, mut others) = (Vec::new(), Vec::new());
        for item in found {
            let is_needed =
                is_needed[item].map_or_else(|| judge.wins_without(&[item]).map(|wins| !wins), Ok)?;
            if is_needed { items.push(item) } else { others.push(item) }
        }
        let mut is_helpful = vec![false; world.items.len()];
        judge.in_some_way(&others)?.iter().chain(&items).for_each(|&item| is_helpful[item] = true);
        let hint = |spot: SpotId| match find(spot) {
            _ if is_required[spot.index()] => Hint::Required,
            Some(item) if is_helpful[item] => Hint::Optional,
            _ => Hint::Useless,
        };
        let locations: Vec<_> = world.open_spots().map(|spot| (spot, hint(spot))).collect();
        Ok(Some(Hints { barren: barren(world, &locations), locations, items }))
    }
}

struct Judge<'a> {
    board: &'a Board,
    placement: &'a Placement,
    effort: &'a Effort<'a>,
    /// The items that it can help to drop: they can harm, and lie where a player cannot simply pass them by.
    burdens: Vec<ItemId>,
}

impl<'a> Judge<'a> {
    fn new(board: &'a Board, placement: &'a Placement, effort: &'a Effort<'a>) -> Self {
        let (world, hazards) = (&board.world, &board.hazards);
        let is_wanted_itself = |&spot: &SpotId| {
            hazards.read[spot.index()] || !world.steps[world.spots[spot].step].effects.is_empty()
        };
        let forced =
            world.open_spots().filter(is_wanted_itself).filter_map(|spot| placement.contents[spot].item());
        let mut burdens: Vec<ItemId> = forced.filter(|&item| hazards.can_harm(world, item)).collect();
        burdens.sort_unstable();
        burdens.dedup();
        Self { board, placement, effort, burdens }
    }

    /// Whether the placement can be completed without these items, and perhaps without others too.
    fn wins_without(&self, dropped: &[ItemId]) -> Result<bool, Unknown> {
        let world = &self.board.world;
        let burdens: Vec<ItemId> =
            self.burdens.iter().copied().filter(|item| !dropped.contains(item)).collect();
        let goal = Quest::of(world, Target::Goal);
        // A subset of the burdens. Recursion would go as deep as they are many.
        let mut chosen: Vec<usize> = Vec::new();
        loop {
            self.effort.budget.check()?;
            let mut is_dropped = vec![false; world.items.len()];
            let items = dropped.iter().chain(chosen.iter().map(|&index| &burdens[index]));
            items.for_each(|&item| is_dropped[item] = true);
            let mut emptied = self.placement.clone();
            for spot in world.open_spots() {
                if emptied.contents[spot].item().is_some_and(|item| is_dropped[item]) {
                    emptied.contents[spot] = Content::Empty;
                }
            }
            let trial = Trial::new(self.board, &emptied, &FRESH, self.effort);
            if trial.can(&goal)? {
                return Ok(true);
            }
            let deeper = chosen.last().map_or(0, |last| last + 1);
            let deeper = (deeper < burdens.len() && goal.is_met(&trial.upper_bound())).then_some(deeper);
            let mut siblings = std::iter::from_fn(|| chosen.pop()).map(|last| last + 1);
            let Some(next) = deeper.or_else(|| siblings.find(|&next| next < burdens.len())) else {
                return Ok(false);
            };
            chosen.push(next);
        }
    }

    /// Those of `items` that are part of some way to win, when every other item is part of all.
    fn in_some_way(&self, items: &[ItemId]) -> Result<Vec<ItemId>, Unknown> {
        let mut wins = |kept: &[u32]| {
            let dropped = items.iter().zip(kept).filter(|(_, kept)| **kept == 0);
            self.wins_without(&dropped.map(|(&item, _)| item).collect::<Vec<_>>())
        };
        let is_in = |ways: &[Vec<u32>], index: usize| ways.iter().any(|way| way[index] > 0);
        let mut may_be_new = |top: &[u32], ways: &[Vec<u32>]| {
            (0..top.len()).any(|index| top[index] > 0 && !is_in(ways, index))
        };
        let ways = minimal_sets(&vec![1; items.len()], self.effort.budget, &mut wins, &mut may_be_new)?;
        Ok((0..items.len()).filter(|&index| is_in(&ways, index)).map(|index| items[index]).collect())
    }
}

fn barren(world: &World, locations: &[(SpotId, Hint)]) -> Vec<String> {
    let (mut regions, mut is_barren) = (Vec::new(), FxHashMap::default());
    for &(spot, hint) in locations {
        for region in regions_around(&world.spots[spot].head.path) {
            *is_barren.entry(region).or_insert_with(|| {
                regions.push(region);
                true
            }) &= hint == Hint::Useless;
        }
    }
    regions.into_iter().filter(|region| is_barren[region]).map(str::to_owned).collect()
}
