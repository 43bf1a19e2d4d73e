//! Ways to decide the layout that a placement leaves open: all of them, a random one, or a telling few.

use crate::kit::Dice;
use crate::play::{Choice, Join};
use crate::world::{Placement, RandomId, ShuffleId, World};

const LIST_LIMIT: usize = 128;

impl Placement {
    /// What is decided of the layout, each free pairing once.
    pub(crate) fn choices(&self, world: &World) -> Vec<Choice> {
        let randoms =
            RandomId::all(self.randoms.len()).filter_map(|id| Some(Choice::Random(id, self.randoms[id]?)));
        let joins = ShuffleId::all(self.joins.len()).flat_map(|shuffle| {
            let joins = (0..).zip(&self.joins[shuffle]).filter_map(|(left, right)| Some((left, (*right)?)));
            let joins = joins.filter(move |(left, right)| left < right || !world.shuffles[shuffle].freely);
            joins.map(move |(left, right)| Choice::Join(Join { shuffle, left, right }))
        });
        randoms.chain(joins).collect()
    }

    pub(crate) fn choose(&mut self, world: &World, choice: Choice) {
        match choice {
            Choice::Random(random, value) => self.randoms[random] = Some(value),
            Choice::Join(Join { shuffle, left, right }) => self.join(world, shuffle, left, right),
        }
    }

    pub(super) fn with(&self, world: &World, choices: &[Choice]) -> Self {
        let mut longer = self.clone();
        choices.iter().for_each(|&choice| longer.choose(world, choice));
        longer
    }

    /// Decides what is left of the layout, uniformly.
    pub(crate) fn draw_layout(&mut self, world: &World, dice: &mut Dice) {
        for (value, random) in self.randoms.iter_mut().zip(&world.randoms) {
            value.get_or_insert_with(|| dice.within(random.domain.range()));
        }
        for shuffle in ShuffleId::all(self.joins.len()) {
            for left in 0..self.joins[shuffle].len() as u32 {
                if self.joins[shuffle][left as usize].is_none()
                    && let Some(right) = dice.pick(&self.free_ends(world, shuffle, left))
                {
                    self.join(world, shuffle, left, right);
                }
            }
        }
    }

    /// How many [rounds](Self::round) it takes for every free join to be made once.
    pub(super) fn rounds(&self) -> usize {
        self.joins.iter().map(|joins| joins.iter().filter(|right| right.is_none()).count()).max().unwrap_or(0)
    }

    /// A layout of a series in which the free ends meet as in a round-robin tournament.
    pub(super) fn round(&self, world: &World, round: usize) -> Self {
        let mut layout = self.clone();
        for shuffle in ShuffleId::all(self.joins.len()) {
            let mut lefts: Vec<u32> = (0..)
                .zip(&self.joins[shuffle])
                .filter_map(|(left, right)| right.is_none().then_some(left))
                .collect();
            let Some(&first) = lefts.first() else { continue };
            let mut rights = self.free_ends(world, shuffle, first);
            // Each tournament of a small shuffle is seated afresh.
            let turn = round % rights.len();
            Dice::new((round / rights.len()) as u64).shuffle(&mut rights);
            rights.rotate_left(turn);
            if world.shuffles[shuffle].freely {
                lefts = std::iter::once(first).chain(rights.drain(..lefts.len() / 2 - 1)).collect();
                rights.reverse();
            }
            lefts.into_iter().zip(rights).for_each(|(left, right)| layout.join(world, shuffle, left, right));
        }
        layout.draw_layout(world, &mut Dice::new(round as u64));
        layout
    }

    /// Every layout, unless there are many. A random that nothing reads has just one value.
    pub(super) fn layouts(&self, world: &World, is_read: impl Fn(RandomId) -> bool) -> Option<Vec<Self>> {
        let mut layouts = vec![self.clone()];
        let mut branch = |choices: &dyn Fn(&Self) -> Vec<Choice>| {
            let mut longer = Vec::new();
            for layout in &layouts {
                let choices = choices(layout);
                longer.extend(choices.is_empty().then(|| layout.clone()));
                (longer.len() + choices.len() <= LIST_LIMIT).then_some(())?;
                longer.extend(choices.into_iter().map(|choice| {
                    let mut layout = layout.clone();
                    layout.choose(world, choice);
                    layout
                }));
            }
            layouts = longer;
            Some(())
        };
        for random in RandomId::all(world.randoms.len()).filter(|&random| self.randoms[random].is_none()) {
            let range = world.randoms[random].domain.range();
            let values = if is_read(random) { LIST_LIMIT + 1 } else { 1 };
            branch(&|_| {
                (range.low..=range.high).take(values).map(|value| Choice::Random(random, value)).collect()
            })?;
        }
        for shuffle in ShuffleId::all(world.shuffles.len()) {
            for left in 0..self.joins[shuffle].len() as u32 {
                branch(&|layout| match layout.joins[shuffle][left as usize] {
                    Some(_) => Vec::new(),
                    None => (layout.free_ends(world, shuffle, left).into_iter())
                        .map(|right| Choice::Join(Join { shuffle, left, right }))
                        .collect(),
                })?;
            }
        }
        Some(layouts)
    }
}
