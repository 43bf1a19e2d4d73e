//! The tables that the search needs and the circuit does not.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::purses::always_tracked;
use super::tasks::{Task, tasks};
use super::zones::{Links, Zones};
use crate::ids::ids;
use crate::play::board::Board;
use crate::play::levels::Levels;
use crate::play::lists::Lists;
use crate::play::map::{Edge, EdgeId, EdgeKind};
use crate::play::polarity::Reads;
use crate::world::{Effect, Expr, ExprId, ItemId, ItemKind, Leaf, Purse, SpotId};

ids! {
    /// A distinct expression that an edge, a view or the goal needs.
    pub(crate) RuleId;
}

/// Stands among facts for all that is not one: variables, intricate levels and unspent consumables.
pub(crate) const VOLATILE: usize = usize::MAX;

/// What an expression may cost, at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    Nothing,
    /// It spends or reads walked resources.
    Levels,
    /// It spends consumables or intricate resources.
    Purses,
}

#[derive(Debug)]
pub(crate) struct Index {
    pub always_tracked: FixedBitSet,
    pub zones: Zones,
    pub links: Links,
    pub rules: Vec<ExprId>,
    /// By edge, by mode, and by view and mode.
    pub of_edge: Vec<RuleId>,
    pub of_goal: Vec<RuleId>,
    pub of_view: Vec<Vec<RuleId>>,
    /// By expression.
    pub weights: Vec<Weight>,
    /// By fact.
    watchers: Lists<RuleId>,
    /// The facts whose change can make a rule dearer: negated ones, and consumables, which also fall.
    unsteady: FixedBitSet,
    /// The rules that read something that can fall.
    volatile: Vec<RuleId>,
    /// By expression: whether it reads only what rises and never harms.
    pub is_steady: Vec<bool>,
    /// By rule: the negated facts that it reads.
    pub negations: Lists<usize>,
    /// The repeatable edges that a walk cannot always take by itself.
    pub forks: Vec<EdgeId>,
    pub tasks: Vec<Task>,
    /// The places with a step that spends and leads nowhere else.
    pub spends_in_place: FixedBitSet,
    /// By item and by spot: plenty of each walked resource that it refills.
    pub item_refills: Vec<Levels>,
    pub spot_refills: Vec<Levels>,
    /// The floors of the walked resources, and the least that they can be.
    pub floors: Levels,
    pub least: Levels,
}

impl Index {
    /// The rules that read the fact, and whether their prices can rise with it.
    #[inline]
    pub fn readers(&self, fact: usize) -> (&[RuleId], bool) {
        if fact == VOLATILE { (&self.volatile, true) } else { (self.watchers.get(fact), self.unsteady[fact]) }
    }

    pub fn new(board: &Board) -> Self {
        let (world, map, exprs) = (&board.world, &board.map, &board.map.exprs);
        let (mut rules, mut known) = (Vec::new(), FxHashMap::default());
        let mut rule = |&expr: &ExprId| {
            *known.entry(expr).or_insert_with(|| {
                rules.push(expr);
                RuleId::new(rules.len() - 1)
            })
        };
        let of_edge: Vec<RuleId> = map.edges.iter().map(|edge| rule(&edge.needs)).collect();
        let of_goal = map.goal.iter().map(&mut rule).collect();
        let of_view = map.views.iter().map(|by_mode| by_mode.iter().map(&mut rule).collect()).collect();

        let can_fall = |leaf: &Leaf| match *leaf {
            Leaf::Count(item) => world.items[item].kind == ItemKind::Consumable,
            Leaf::Level(resource) => map.roles.lane(resource).is_none(),
            _ => matches!(leaf, Leaf::Variable(_)),
        };
        let is_unsteady =
            |leaf: &Leaf| can_fall(leaf) || world.fact(*leaf).is_some_and(|fact| board.hazards.negated[fact]);
        let (mut weights, mut is_steady) = (Vec::with_capacity(exprs.len()), Vec::with_capacity(exprs.len()));
        for expr in ExprId::all(exprs.len()).map(|id| &exprs[id]) {
            let operands_are_steady = expr.operands().iter().all(|&operand| is_steady[operand]);
            is_steady.push(operands_are_steady && !matches!(expr, Expr::Read(leaf) if is_unsteady(leaf)));
            let own = match *expr {
                Expr::Spend(Purse::Resource(id), _) | Expr::Read(Leaf::Level(id))
                    if map.roles.lane(id).is_some() =>
                {
                    Weight::Levels
                }
                Expr::Spend(..) => Weight::Purses,
                _ => Weight::Nothing,
            };
            weights.push(expr.operands().iter().map(|&operand| weights[operand]).fold(own, Weight::max));
        }

        let (mut watchers, mut negations, mut volatile) = (Vec::new(), Vec::new(), Vec::new());
        for (id, &expr) in RuleId::all(rules.len()).zip(&rules) {
            let leaves = Reads::of(exprs, [expr]).leaves;
            for fact in leaves.iter().filter_map(|&leaf| world.fact(leaf)) {
                watchers.push((fact, id));
                negations.extend(board.hazards.negated.contains(fact).then_some((id.index(), fact)));
            }
            volatile.extend(leaves.iter().any(can_fall).then_some(id));
        }

        let forks = EdgeId::all(map.edges.len()).zip(&map.edges).filter(|(_, edge)| {
            let is_watched = board.hazards.pinned.contains(world.visited(map.node(edge.to)));
            edge.kind == EdgeKind::Repeat
                && (edge.intricate || is_watched || weights[edge.needs] == Weight::Purses)
        });
        let refills = |effects: &[Effect]| {
            let lanes = effects.iter().filter_map(|effect| match *effect {
                Effect::Refill(resource, _) => map.roles.lane(resource),
                Effect::Set(..) => None,
            });
            lanes.fold(Levels::ZERO, |refills, lane| refills.with(lane, i64::MAX))
        };
        let item_refills: Vec<Levels> = world.items.iter().map(|item| refills(&item.effects)).collect();
        let items_refill = item_refills.iter().any(|&refill| refill != Levels::ZERO);
        let may_refill =
            |edge: &Edge| items_refill || refills(&world.steps[edge.step].effects) != Levels::ZERO;
        let (zones, spots) = (Zones::new(board), SpotId::all(world.spots.len()));
        let mut spends_in_place = FixedBitSet::with_capacity(map.places);
        let stays = map.edges.iter().filter(|edge| edge.to == edge.from && exprs.spends(edge.needs));
        spends_in_place.extend(stays.map(|edge| edge.from.index()));
        let mut unsteady = board.hazards.negated.clone();
        let consumables = ItemId::all(world.items.len()).filter(|&item| can_fall(&Leaf::Count(item)));
        unsteady.extend(consumables.map(|item| world.gained(item)));
        Self {
            always_tracked: always_tracked(board),
            unsteady,
            is_steady,
            links: Links::new(board, &zones, &of_edge, may_refill),
            tasks: tasks(board, &zones),
            zones,
            watchers: Lists::group(board.hazards.read.len(), watchers),
            negations: Lists::group(rules.len(), negations),
            forks: forks.map(|(id, _)| id).collect(),
            spends_in_place,
            item_refills,
            spot_refills: spots.map(|spot| refills(&world.steps[world.spots[spot].step].effects)).collect(),
            floors: map.roles.levels(|id| exprs.range(world.resources[id].floor).low),
            least: map.roles.levels(|id| world.resources[id].range.low),
            rules,
            of_edge,
            of_goal,
            of_view,
            weights,
            volatile,
        }
    }
}
