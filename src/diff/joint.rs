//! Two games in one numbering, so that what is written alike has the same id.
//!
//! Items, spots, nodes and locks are matched by path. All else is matched by position. A *target* is a joint
//! spot, or the goal, which comes after them.

use std::sync::Arc;

use encodings::Unknown;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::Subject;
use crate::play::Progress;
use crate::world::{
    Content, Effect, Expr, ExprId, Exprs, ItemId, Leaf, LockId, NodeId, Placement, Purse, Range, SpotId,
    StepKind, World,
};
use crate::{Game, Target};

/// One game's part of a joint table.
pub(super) struct Table {
    /// By own position.
    pub joint: Vec<usize>,
    /// By joint position.
    pub own: Vec<Option<usize>>,
}

pub(super) struct Side<'a> {
    pub game: &'a Game,
    pub items: Table,
    pub spots: Table,
    pub nodes: Table,
    pub locks: Table,
    /// By expression of the game's map, which has the world's under their own ids.
    pub exprs: Vec<ExprId>,
    /// What the spots hold in a blank placement.
    contents: Vec<Content>,
}

/// An item that makes a difference in one of the games, and the most copies that a pool has.
#[derive(Clone, Copy)]
pub(super) struct Stock {
    pub item: usize,
    pub copies: u32,
}

pub(super) struct Joint<'a> {
    /// The old game and the new.
    pub sides: [Side<'a>; 2],
    pub exprs: Exprs,
    pub ranges: FxHashMap<Leaf, Range>,
    /// An inventory has a count for each of these.
    pub stock: Vec<Stock>,
}

/// The question whether `from` gives a player something that `to` does not.
#[derive(Clone, Copy)]
pub(super) struct Way<'a> {
    pub joint: &'a Joint<'a>,
    pub from: &'a Side<'a>,
    pub to: &'a Side<'a>,
}

fn tables(paths: [Vec<Arc<str>>; 2]) -> [Table; 2] {
    let mut known: FxHashMap<Arc<str>, usize> = FxHashMap::default();
    let mut number = |path| {
        let next = known.len();
        *known.entry(path).or_insert(next)
    };
    let joint: [Vec<usize>; 2] = paths.map(|paths| paths.into_iter().map(&mut number).collect());
    joint.map(|joint| {
        let mut own = vec![None; known.len()];
        joint.iter().enumerate().for_each(|(index, &joint)| own[joint] = Some(index));
        Table { joint, own }
    })
}

/// A lock with no name goes by its ends, and by how many locks before it have those.
fn lock_names(world: &World) -> Vec<Arc<str>> {
    let mut ends = vec![None; world.locks.len()];
    for step in &world.steps {
        if let StepKind::Move { to, lock: Some(lock) } = step.kind {
            ends[lock].get_or_insert([step.at[0], to].map(|node| &*world.nodes[node].head.path));
        }
    }
    let mut seen: FxHashMap<_, usize> = FxHashMap::default();
    let names = world.locks.iter().zip(ends).map(|(lock, ends)| match &lock.head {
        Some(head) => head.path.clone(),
        None => format!("{ends:?} {}", seen.entry(ends).and_modify(|count| *count += 1).or_default()).into(),
    });
    names.collect()
}

impl<'a> Joint<'a> {
    pub fn new(games: [&'a Game; 2]) -> Result<Self, Unknown> {
        let worlds = games.map(Game::world);
        let [items, new_items] =
            tables(worlds.map(|world| world.items.iter().map(|it| it.head.path.clone()).collect()));
        let [spots, new_spots] =
            tables(worlds.map(|world| world.spots.iter().map(|it| it.head.path.clone()).collect()));
        let [nodes, new_nodes] =
            tables(worlds.map(|world| world.nodes.iter().map(|it| it.head.path.clone()).collect()));
        let [locks, new_locks] = tables(worlds.map(lock_names));
        let side = |game: &'a Game, items, spots, nodes, locks| {
            let contents = game.world().blank_placement().contents;
            Side { game, items, spots, nodes, locks, exprs: Vec::new(), contents }
        };
        let mut sides = [
            side(games[0], items, spots, nodes, locks),
            side(games[1], new_items, new_spots, new_nodes, new_locks),
        ];

        let mut ranges: FxHashMap<Leaf, Range> = FxHashMap::default();
        for side in &sides {
            let own = &side.game.board.map.exprs;
            for id in ExprId::all(own.len()) {
                if let Expr::Read(leaf) = own[id] {
                    let range = ranges.entry(side.leaf(leaf)).or_insert(own.range(id));
                    *range = range.hull(own.range(id));
                }
            }
        }
        let mut exprs = Exprs::default();
        for side in &mut sides {
            side.import(&mut exprs, &ranges)?;
        }
        let mut joint = Self { sides, exprs, ranges, stock: Vec::new() };
        let stock = (0..joint.sides[0].items.own.len()).filter(|&item| joint.is_useful(item)).map(|item| {
            Stock { item, copies: joint.sides.iter().map(|side| side.pool(item)).max().unwrap_or(0) }
        });
        joint.stock = stock.filter(|stock| stock.copies > 0).collect();
        Ok(joint)
    }

    pub fn way(&'a self, from_new: bool) -> Way<'a> {
        Way { joint: self, from: &self.sides[usize::from(from_new)], to: &self.sides[usize::from(!from_new)] }
    }

    pub fn is_useful(&self, item: usize) -> bool {
        self.sides.iter().any(|side| side.item(item).is_some_and(|own| side.game.board.hazards.useful[own]))
    }

    pub fn can_harm(&self, item: usize) -> bool {
        self.sides.iter().any(|side| {
            side.item(item).is_some_and(|own| side.game.board.hazards.can_harm(side.world(), own))
        })
    }

    pub fn item_path(&self, item: usize) -> Arc<str> {
        let mut items = self.sides.iter().filter_map(|side| Some(&side.world().items[side.item(item)?]));
        items.next().expect("a joint item is in some game").head.path.clone()
    }

    pub fn goal(&self) -> usize {
        self.sides[0].spots.own.len()
    }

    pub fn no_targets(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.goal() + 1)
    }
}

impl<'a> Way<'a> {
    /// The targets of `from` that `to` has too, in the order of `from`.
    pub fn shared(self) -> impl Iterator<Item = usize> + 'a {
        let spots =
            self.from.spots.joint.iter().copied().filter(move |&spot| self.to.spots.own[spot].is_some());
        spots.chain([self.joint.goal()])
    }

    pub fn unshared(self) -> impl Iterator<Item = usize> + 'a {
        self.from.spots.joint.iter().copied().filter(move |&spot| self.to.spots.own[spot].is_none())
    }
}

impl<'a> Side<'a> {
    pub fn world(&self) -> &'a World {
        self.game.world()
    }

    pub fn item(&self, joint: usize) -> Option<ItemId> {
        self.items.own[joint].map(ItemId::new)
    }

    pub fn pool(&self, item: usize) -> u32 {
        self.item(item).map_or(0, |own| self.world().items[own].pool)
    }

    /// For a target that the game has.
    pub fn target(&self, target: usize) -> Target {
        self.spots
            .own
            .get(target)
            .copied()
            .flatten()
            .map_or(Target::Goal, |spot| Target::Spot(SpotId::new(spot)))
    }

    pub fn subject(&self, target: usize) -> Subject {
        let Target::Spot(spot) = self.target(target) else { return Subject::Goal };
        let spot = &self.world().spots[spot];
        (if spot.is_event { Subject::Event } else { Subject::Location })(spot.head.path.clone())
    }

    /// The layout as a placement of this game, with the open locations undecided.
    pub fn placement(&self, layout: &Placement) -> Placement {
        Placement { contents: self.contents.clone(), ..layout.clone() }
    }

    /// A player who starts with as much of the inventory as this game's pool has.
    pub fn holding(&self, stock: &[Stock], counts: &[u32]) -> Progress {
        let have =
            stock.iter().zip(counts).map(|(stock, &count)| (stock.item, count.min(self.pool(stock.item))));
        let have = have.filter(|held| held.1 > 0).filter_map(|(item, count)| Some((self.item(item)?, count)));
        Progress { have: have.collect(), ..Progress::default() }
    }

    pub fn effects(&self, effects: &[Effect]) -> Vec<Effect> {
        let effect = |&effect: &Effect| match effect {
            Effect::Set(variable, value) => Effect::Set(variable, self.exprs[value]),
            Effect::Refill(resource, amount) => {
                Effect::Refill(resource, amount.map(|amount| self.exprs[amount]))
            }
        };
        effects.iter().map(effect).collect()
    }

    fn leaf(&self, leaf: Leaf) -> Leaf {
        match leaf {
            Leaf::Count(item) => Leaf::Count(ItemId::new(self.items.joint[item])),
            Leaf::Visited(node) => Leaf::Visited(NodeId::new(self.nodes.joint[node])),
            Leaf::Collected(spot) => Leaf::Collected(SpotId::new(self.spots.joint[spot])),
            Leaf::Opened(lock) => Leaf::Opened(LockId::new(self.locks.joint[lock])),
            _ => leaf,
        }
    }

    fn import(&mut self, joint: &mut Exprs, ranges: &FxHashMap<Leaf, Range>) -> Result<(), Unknown> {
        let own = &self.game.board.map.exprs;
        let unsafe_sum =
            |_| Unknown::GaveUp("one logic's arithmetic is not safe on the other's numbers".into());
        for id in ExprId::all(own.len()) {
            let operands: Vec<ExprId> =
                own[id].operands().iter().map(|&operand| self.exprs[operand]).collect();
            let imported = match own[id] {
                Expr::Constant(value) => joint.constant(value),
                Expr::Read(leaf) => joint.read(self.leaf(leaf), ranges[&self.leaf(leaf)]),
                Expr::Not(_) => joint.not(operands[0]),
                Expr::All(_) => joint.all(operands),
                Expr::Any(_) => joint.any(operands),
                Expr::If(_) => joint.choose(operands[0], operands[1], operands[2]),
                Expr::Binary(operator, _) => {
                    joint.binary(operator, operands[0], operands[1]).map_err(unsafe_sum)?
                }
                Expr::Spend(Purse::Consumable(item), _) => {
                    joint.spend(Purse::Consumable(ItemId::new(self.items.joint[item])), operands[0])
                }
                Expr::Spend(purse, _) => joint.spend(purse, operands[0]),
            };
            self.exprs.push(imported);
        }
        Ok(())
    }
}
