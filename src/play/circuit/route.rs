//! Turns a trace into a play, in a world where the player can always get back.
//!
//! The player tours the trace's tree depth first, and leaves a branch only when no stop in it is ready.

use super::trace::{Stop, TaskId, Trace};
use crate::play::board::Board;
use crate::play::homeward::Homeward;
use crate::play::lists::Stacks;
use crate::play::map::{Edge, EdgeId, PlaceId};
use crate::play::referee::{Play, Turn};
use crate::world::ExprId;

/// Where a play must end.
#[derive(Clone, Copy)]
pub(crate) enum Ending {
    Anywhere,
    Goal,
}

impl Trace<'_> {
    /// The play through all stops.
    pub fn play(mut self, homeward: &Homeward, ending: Ending) -> Play {
        let board = self.closure.board;
        let last = if let Ending::Goal = ending { self.need_goal() } else { None };
        let (tree, tasks) = (std::mem::take(&mut self.tree), self.tasks.len());
        let mut walker = Walker {
            board,
            homeward,
            tree: &tree,
            at: homeward.start,
            path: Vec::with_capacity(64),
            ahead: Vec::with_capacity(64),
            play: Vec::with_capacity(2 * tasks),
        };
        let mut tour = Tour {
            ready: TaskId::all(tasks).filter(|&task| self.tasks[task].waits == 0).collect(),
            trace: self,
            tree: &tree,
            stops: Stacks::new(tree.len(), tasks),
            branches: Stacks::new(tree.len(), tasks),
            is_listed: vec![false; tree.len()],
        };
        let mut place = homeward.start;
        while let Some((task, stop)) = tour.next(&mut place) {
            walker.walk_to(place);
            if let Stop::Take(edge, payment) = stop {
                walker.establish(edge, payment);
            }
            tour.finish(task);
        }
        last.into_iter().for_each(|place| walker.walk_to(place));
        walker.play
    }
}

/// The order of the stops.
struct Tour<'a> {
    trace: Trace<'a>,
    tree: &'a [Option<EdgeId>],
    /// The tasks that wait for nothing, and are not yet among the `stops`.
    ready: Vec<TaskId>,
    /// By place: the stops that are ready there, and the next places of the branches that have any.
    stops: Stacks<(TaskId, Stop)>,
    branches: Stacks<PlaceId>,
    /// By place: whether it is among the `branches`, or the tour is in its branch.
    is_listed: Vec<bool>,
}

impl Tour<'_> {
    fn parent(&self, place: PlaceId) -> Option<PlaceId> {
        Some(self.trace.closure.board.map.edges[self.tree[place]?].from)
    }

    /// Moves on from `place` to the next stop.
    fn next(&mut self, place: &mut PlaceId) -> Option<(TaskId, Stop)> {
        while let Some(task) = self.ready.pop() {
            match self.trace.tasks[task].stop {
                Some(stop) => self.list(task, stop),
                None => self.finish(task),
            }
        }
        loop {
            if let Some(next) = self.stops.pop(place.index()) {
                return Some(next);
            }
            *place = self.branches.pop(place.index()).or_else(|| {
                self.is_listed[*place] = false;
                self.parent(*place)
            })?;
        }
    }

    fn list(&mut self, task: TaskId, stop: Stop) {
        let mut place = match stop {
            Stop::Visit(place) => place,
            Stop::Take(edge, _) => self.trace.closure.board.map.edges[edge].from,
        };
        self.stops.push(place.index(), (task, stop));
        while !std::mem::replace(&mut self.is_listed[place], true)
            && let Some(parent) = self.parent(place)
        {
            self.branches.push(parent.index(), std::mem::replace(&mut place, parent));
        }
    }

    #[inline]
    fn finish(&mut self, task: TaskId) {
        while let Some(later) = self.trace.waiting.pop(task.index()) {
            self.trace.tasks[later].waits -= 1;
            if self.trace.tasks[later].waits == 0 {
                self.ready.push(later);
            }
        }
    }
}

/// The steps between the stops.
struct Walker<'a> {
    board: &'a Board,
    homeward: &'a Homeward,
    tree: &'a [Option<EdgeId>],
    at: PlaceId,
    /// The edges by which the player came from the start to where they stand.
    path: Vec<EdgeId>,
    ahead: Vec<EdgeId>,
    play: Play,
}

impl Walker<'_> {
    fn take(&mut self, edge: EdgeId) {
        let edge = &self.board.map.edges[edge];
        self.play.push(Turn { step: edge.step, cost: Box::default() });
        self.at = edge.to;
    }

    fn establish(&mut self, edge: EdgeId, payment: Option<u32>) {
        let (map, payments) = (&self.board.map, &self.board.circuit.payments);
        let Edge { from, to, step, .. } = map.edges[edge];
        let cost = payment.map_or_else(Box::default, |payment| payments[payment as usize].cost[..].into());
        self.play.push(Turn { step, cost });
        if to != from {
            // Opening a lock takes the player through it, as its later passages do.
            let mut exits = map.exits.get(from.index()).iter();
            self.path.extend(exits.find(|&&id| (map.edges[id].step, map.edges[id].to) == (step, to)));
            self.at = to;
        }
    }

    fn walk_to(&mut self, mut place: PlaceId) {
        if place == self.at {
            return;
        }
        self.ahead.clear();
        while let Some(edge) = self.tree[place] {
            self.ahead.push(edge);
            place = self.board.map.edges[edge].from;
        }
        self.ahead.reverse();
        let shared = self.path.iter().zip(&self.ahead).take_while(|(a, b)| a == b).count();
        while self.path.len() > shared {
            self.step_back(shared);
        }
        for index in self.path.len()..self.ahead.len() {
            self.take(self.ahead[index]);
        }
        std::mem::swap(&mut self.path, &mut self.ahead);
    }

    /// Undoes the last edge of the path, or goes all the way home if that is the only or the shorter way.
    fn step_back(&mut self, shared: usize) {
        let (map, homeward) = (&self.board.map, self.homeward);
        let Some(id) = self.path.pop() else { return };
        let edge = &map.edges[id];
        if !homeward.is_free(self.at) {
            homeward.back[&id].iter().for_each(|&back| self.take(back));
        } else if self.path.len() <= 2 * shared {
            let is_reverse = |back: &Edge| {
                back.to == edge.from && (back.needs == ExprId::TRUE || back.needs == edge.needs)
            };
            let mut exits = map.exits.get(self.at.index()).iter();
            exits.find(|&&back| is_reverse(&map.edges[back])).into_iter().for_each(|&back| self.take(back));
        }
        if self.at != edge.from {
            while let Some(homeward) = homeward.free[self.at] {
                self.take(homeward);
            }
            self.path.clear();
        }
    }
}
