//! Ways across the grid, and how far along one a traveller gets in a step.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::scene::Moment;
use crate::world::{Grid, Journey, Square, Thing};

/// The time in one step. Every speed up to 10 divides it.
const STEP_TIME: i64 = 2520;
/// How far a way may stray beyond the rectangle between its ends. It keeps a search local on any grid.
const DETOUR: i64 = 8;

/// The quickest ways from some squares: the time to each square reached, and the square before it.
pub struct Ways(FxHashMap<Square, (i64, Option<Square>)>);

impl Ways {
    /// `time` is what it takes to enter a square, if that can be done. The search ends early at `goal`.
    pub fn from(
        grid: Grid,
        starts: &[Square],
        goal: Option<Square>,
        time: impl Fn(Square) -> Option<i64>,
    ) -> Self {
        let mut reached = FxHashMap::from_iter(starts.iter().map(|&start| (start, (0, None))));
        let mut pending = BinaryHeap::from_iter(starts.iter().map(|&start| Reverse((0, start))));
        // A square takes as long from any side, so the first way found to it is the quickest.
        while let Some(Reverse((so_far, at))) = pending.pop() {
            if goal.is_some_and(|goal| reached.contains_key(&goal)) {
                break;
            }
            for next in grid.around(at, 1) {
                if !reached.contains_key(&next)
                    && let Some(time) = time(next)
                {
                    reached.insert(next, (so_far + time, Some(at)));
                    pending.push(Reverse((so_far + time, next)));
                }
            }
        }
        Self(reached)
    }

    pub fn time(&self, to: Square) -> Option<i64> {
        Some(self.0.get(&to)?.0)
    }

    /// The way to a square that was reached, backwards: it begins with that square and ends at a start.
    pub fn back_from(&self, at: Square) -> impl Iterator<Item = Square> {
        std::iter::successors(Some(at), |at| self.0[at].1)
    }
}

/// The quickest way for this traveller, if there is one.
pub fn way(moment: Moment, traveller: &Rc<Thing>, to: Square) -> Option<Ways> {
    let (things, from) = (&moment.definitions.things, traveller.at);
    let scene = moment.own(traveller);
    let speeds = things[traveller.definition].speeds.map(|speed| scene.number(speed));
    let is_near = |at: i64, a: i64, b: i64| (a.min(b) - DETOUR..=a.max(b) + DETOUR).contains(&at);
    let ways = Ways::from(moment.world.grid, &[from], Some(to), |at| {
        let land = &things[moment.world.land_at(at).definition];
        let speed = speeds[usize::from(land.is_water)];
        let is_open = speed > 0 && is_near(at.x, from.x, to.x) && is_near(at.y, from.y, to.y);
        is_open.then(|| (land.cost * STEP_TIME / speed).max(1))
    });
    ways.time(to).map(|_| ways)
}

/// Where the traveller is a step later, and what is left of the journey. The way is found anew in each step,
/// so it follows a target that moves and land that changes. With no way or no target, the journey ends.
pub fn advance(moment: Moment, traveller: &Rc<Thing>, journey: Journey) -> (Square, Option<Journey>) {
    let target = moment.world.get(journey.to).map(|target| target.at);
    let Some((target, ways)) = target.and_then(|target| Some((target, way(moment, traveller, target)?)))
    else {
        return (traveller.at, None);
    };
    let time = journey.spare + STEP_TIME;
    let mut stops = ways.back_from(target).filter_map(|at| Some((at, time - ways.time(at)?)));
    let (at, spare) = stops.find(|&(_, spare)| spare >= 0).expect("the start takes no time");
    (at, (at != target).then_some(Journey { spare, ..journey }))
}
