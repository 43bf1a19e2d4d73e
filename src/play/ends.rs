//! Bounds on what a player reaches while some ends of shuffles are not yet joined.
//!
//! An end is *sealed* if the only way to it is through its own join, as a cave's is. A join is *at hand* once the
//! player is at one of its ends that is not sealed, and no play uses it earlier. So an upper bound that waits for
//! that never walks into a cave by one door and out by another.
//!
//! Each end has exactly one partner. So whatever follows from each of an end's possible joins is certain, which
//! gives a lower bound: a player who can get to every door can get to every cave. The same goes for a random's values.

use fixedbitset::FixedBitSet;

use super::circuit::{Closure, Gate};
use super::lists::Lists;
use super::referee::Progress;
use crate::world::{
    Content, Expr, ExprId, Leaf, NodeId, Placement, RandomId, Range, ShuffleId, Step, StepKind, World,
};

/// The most values of a random that are tried one by one.
const VALUE_LIMIT: u64 = 64;

/// One choice in a layout.
#[derive(Clone, Copy)]
pub(crate) enum Choice {
    Random(RandomId, i64),
    Join(Join),
}

/// A left end and a right end of a shuffle.
#[derive(Clone, Copy)]
pub(crate) struct Join {
    pub shuffle: ShuffleId,
    pub left: u32,
    pub right: u32,
}

#[derive(Debug)]
pub(crate) struct Ends {
    /// By shuffle: its sealed ends on the left, and on the right.
    sealed: Vec<[FixedBitSet; 2]>,
    /// The nodes of sealed ends, and those that lead to them.
    enclosed: FixedBitSet,
}

impl Ends {
    pub fn new(world: &World) -> Self {
        let moves = world.steps.iter().enumerate().filter_map(|(index, step)| match step.kind {
            StepKind::Move { to, .. } if step.guard != ExprId::FALSE && !is_shuffled(world, step) => {
                Some((to.index(), index))
            }
            _ => None,
        });
        let entrances = Lists::group(world.nodes.len(), moves);
        // By node: how many ways it has to be entered from nowhere.
        let mut openings = vec![0; world.nodes.len()];
        openings[world.start] += 1;
        for shuffle in &world.shuffles {
            let ends = shuffle.left.iter().chain(if shuffle.freely { &[][..] } else { &shuffle.right });
            ends.flatten().for_each(|&node| openings[node] += 1);
        }
        let mut enclosed = FixedBitSet::with_capacity(world.nodes.len());
        let mut is_sealed = |end: &[NodeId]| {
            let (mut inside, mut waiting) = (FixedBitSet::with_capacity(world.nodes.len()), end.to_vec());
            while let Some(node) = waiting.pop() {
                if openings[node] > end.iter().filter(|&&own| own == node).count() {
                    return false;
                }
                if !inside.put(node.index()) {
                    waiting
                        .extend(entrances.get(node.index()).iter().flat_map(|&step| &*world.steps[step].at));
                }
            }
            enclosed.union_with(&inside);
            true
        };
        let sealed = world.shuffles.iter().map(|shuffle| {
            [&shuffle.left, &shuffle.right].map(|ends| {
                let mut sealed = FixedBitSet::with_capacity(ends.len());
                sealed.extend((0..ends.len()).filter(|&end| is_sealed(&ends[end])));
                sealed
            })
        });
        Self { sealed: sealed.collect(), enclosed }
    }

    /// Whether the player of the closure, who began as in `progress`, could use the join next.
    pub fn is_at_hand(&self, closure: &Closure, progress: &Progress, join: Join) -> bool {
        let (shuffle, sealed) = (&closure.board.world.shuffles[join.shuffle], &self.sealed[join.shuffle]);
        let began_inside = progress.at.is_some_and(|node| self.enclosed[node.index()]);
        [(&shuffle.left, join.left), (&shuffle.right, join.right)].iter().zip(sealed).any(
            |(&(ends, end), sealed)| {
                (began_inside || !sealed[end as usize])
                    && ends[end as usize].iter().any(|&node| closure.reaches_node(node))
            },
        )
    }

    /// Runs the closure, and adds each of the joins as it comes to be at hand.
    pub fn run_through(
        &self,
        closure: &mut Closure,
        contents: &[Content],
        progress: &Progress,
        joins: &[Join],
    ) {
        loop {
            closure.run(contents);
            let before = closure.trail().len();
            for &join in joins {
                if !closure.has_join(join) && self.is_at_hand(closure, progress, join) {
                    closure.join(join);
                }
            }
            if closure.trail().len() == before {
                break;
            }
        }
    }

    /// Switches on what follows however the rest of the layout is decided. The closure's undecided must hinder.
    pub fn add_certain(&self, closure: &mut Closure, placement: &Placement, progress: &Progress) {
        let (dilemmas, contents) = (dilemmas(&closure.board.world, placement), &placement.contents);
        loop {
            let before = closure.trail().len();
            for choices in &dilemmas {
                let is_far = |choice: &Choice| match *choice {
                    Choice::Join(join) => !self.is_at_hand(closure, progress, join),
                    Choice::Random(..) => false,
                };
                if !choices.iter().any(is_far) {
                    common_gates(closure, contents, choices)
                        .into_iter()
                        .for_each(|gate| closure.switch_on(gate));
                    closure.run(contents);
                }
            }
            if closure.trail().len() == before {
                break;
            }
        }
    }
}

/// Lists of choices, of each of which every layout makes one.
fn dilemmas(world: &World, placement: &Placement) -> Vec<Vec<Choice>> {
    let mut dilemmas: Vec<Vec<Choice>> = Vec::new();
    for random in RandomId::all(world.randoms.len()).filter(|&random| placement.randoms[random].is_none()) {
        let Range { low, high } = world.randoms[random].domain.range();
        if high.abs_diff(low) < VALUE_LIMIT {
            dilemmas.push((low..=high).map(|value| Choice::Random(random, value)).collect());
        }
    }
    let (by_left, choices) =
        (placement.free_joins(world), |joins: &[Join]| joins.iter().copied().map(Choice::Join).collect());
    let mut by_right = by_left.clone();
    by_right.retain(|join| !world.shuffles[join.shuffle].freely);
    by_right.sort_by_key(|join| (join.shuffle, join.right));
    dilemmas.extend(by_left.chunk_by(|a, b| (a.shuffle, a.left) == (b.shuffle, b.left)).map(choices));
    dilemmas.extend(by_right.chunk_by(|a, b| (a.shuffle, a.right) == (b.shuffle, b.right)).map(choices));
    dilemmas
}

fn is_shuffled(world: &World, step: &Step) -> bool {
    let is_join = |expr: &ExprId| matches!(world.exprs[*expr], Expr::Read(Leaf::Joined(..)));
    is_join(&step.guard) || world.exprs[step.guard].operands().iter().any(is_join)
}

/// The gates that each of the choices would switch on.
fn common_gates(closure: &mut Closure, contents: &[Content], choices: &[Choice]) -> Vec<Gate> {
    let mut common: Option<Vec<Gate>> = None;
    for &choice in choices {
        let mark = closure.mark();
        match choice {
            Choice::Random(random, value) => closure.suppose(random, Some(value)),
            Choice::Join(join) => closure.join(join),
        }
        closure.run(contents);
        let common = common.get_or_insert_with(|| closure.since(mark).to_vec());
        common.retain(|&gate| closure.is_on(gate));
        closure.undo(mark);
        if common.is_empty() {
            break;
        }
    }
    common.unwrap_or_default()
}

impl Placement {
    /// The right ends that this left end could still be joined to.
    pub(crate) fn free_ends(&self, world: &World, shuffle: ShuffleId, left: u32) -> Vec<u32> {
        let joins = &self.joins[shuffle];
        let mut is_free = vec![true; joins.len()];
        joins.iter().flatten().for_each(|&right| is_free[right as usize] = false);
        is_free[left as usize] &= !world.shuffles[shuffle].freely;
        (0..).zip(is_free).filter_map(|(right, is_free)| is_free.then_some(right)).collect()
    }

    /// Every join that could still be made, in order. A free pairing is there both ways round.
    pub(crate) fn free_joins(&self, world: &World) -> Vec<Join> {
        let lefts = ShuffleId::all(self.joins.len()).flat_map(|shuffle| {
            (0..).zip(&self.joins[shuffle]).filter(|end| end.1.is_none()).map(move |end| (shuffle, end.0))
        });
        let joins = lefts.flat_map(|(shuffle, left)| {
            self.free_ends(world, shuffle, left).into_iter().map(move |right| Join { shuffle, left, right })
        });
        joins.collect()
    }
}
