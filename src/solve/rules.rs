//! A world's constraints, or some of them, in the form that placing and judging need.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::play::{Board, Gamble, Guarantees, Quest};
use crate::world::{ConstraintKind, Content, ExprId, ItemId, Placement, Selection, SpotId, World};

/// Contents that no constraint tells apart.
#[derive(Debug)]
pub(crate) struct Group {
    /// The spots that may hold one, and those that must be collected if they do.
    pub allowed: FixedBitSet,
    pub wanted: FixedBitSet,
}

#[derive(Debug)]
pub(crate) struct Rules {
    /// The indices of the constraints in force.
    pub active: Vec<usize>,
    /// Whether the goal must be reached.
    pub goal: bool,
    pub groups: Vec<Group>,
    /// By item, and last for nothing.
    pub group_of: Vec<usize>,
    /// The spots that must be collected whatever they hold.
    pub always_wanted: FixedBitSet,
    /// With the index of each one's constraint.
    pub requires: Vec<(usize, ExprId)>,
}

impl ConstraintKind {
    fn item_sets(&self) -> impl Iterator<Item = &FixedBitSet> {
        let (first, second) = match self {
            Self::ItemsTo { items, .. }
            | Self::SpotsTo { items, .. }
            | Self::Forbid { items, .. }
            | Self::NoSoftlockBy { items } => (Some(items), None),
            Self::Reachable { chosen, except } => (Some(&chosen.items), Some(&except.items)),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// Takes out of `allowed` the spots where this constraint does not let the content go.
    pub(crate) fn restrict(&self, content: Content, allowed: &mut FixedBitSet) {
        match self {
            Self::ItemsTo { items, spots } if content.is_in(items) => allowed.intersect_with(spots),
            Self::SpotsTo { spots, items } if !content.is_in(items) => allowed.difference_with(spots),
            Self::Forbid { items, spots } if content.is_in(items) => allowed.difference_with(spots),
            _ => {}
        }
    }

    /// The spots that this constraint wants collected if they hold the content.
    pub(crate) fn wanted(&self, content: Content) -> Option<FixedBitSet> {
        let Self::Reachable { chosen, except } = self else { return None };
        let spots = |selection: &Selection| {
            let mut spots = selection.spots.clone();
            spots.insert_range(0..if content.is_in(&selection.items) { spots.len() } else { 0 });
            spots
        };
        let mut wanted = spots(chosen);
        wanted.difference_with(&spots(except));
        Some(wanted)
    }
}

impl Content {
    /// Its item's index, or one past the last item.
    #[inline]
    pub(crate) fn index(self, world: &World) -> usize {
        self.item().map_or(world.items.len(), ItemId::index)
    }

    pub(crate) fn is_in(self, items: &FixedBitSet) -> bool {
        self.item().is_some_and(|item| items.contains(item.index()))
    }
}

impl Rules {
    pub fn all(world: &World) -> Self {
        Self::new(world, (0..world.constraints.len()).collect(), true)
    }

    pub fn new(world: &World, active: Vec<usize>, goal: bool) -> Self {
        let kinds = || active.iter().map(|&index| &world.constraints[index].kind);
        let named = kinds().flat_map(|kind| kind.item_sets().map(move |items| (items, Some(kind))));
        let sets: Vec<_> = named.chain(world.tallies.iter().map(|tally| (&tally.items, None))).collect();
        let mut memberships = vec![Vec::new(); world.items.len() + 1];
        for (set, (items, _)) in sets.iter().enumerate() {
            items.ones().for_each(|item| memberships[item].push(set));
        }
        // The others bear only on the items that they name.
        let is_general =
            |kind: &&_| matches!(kind, ConstraintKind::SpotsTo { .. } | ConstraintKind::Reachable { .. });
        let general: Vec<_> = kinds().filter(is_general).collect();
        let mut everywhere = world.no_spots();
        everywhere.insert_range(..);
        let (mut groups, mut known) = (Vec::new(), FxHashMap::default());
        let contents = ItemId::all(world.items.len()).map(Content::Item).chain([Content::Empty]);
        let group_of = contents.zip(memberships).map(|(content, membership)| {
            *known.entry(membership).or_insert_with_key(|membership| {
                let mut group = Group { allowed: everywhere.clone(), wanted: world.no_spots() };
                for kind in membership.iter().filter_map(|&set| sets[set].1).chain(general.iter().copied()) {
                    kind.restrict(content, &mut group.allowed);
                    kind.wanted(content).iter().for_each(|wanted| group.wanted.union_with(wanted));
                }
                groups.push(group);
                groups.len() - 1
            })
        });
        let group_of = group_of.collect();
        groups.iter().for_each(|group| everywhere.intersect_with(&group.wanted));
        let requires = active.iter().filter_map(|&index| match world.constraints[index].kind {
            ConstraintKind::Require(expr) => Some((index, expr)),
            _ => None,
        });
        Self { requires: requires.collect(), active, goal, groups, group_of, always_wanted: everywhere }
    }

    #[inline]
    pub fn group_index(&self, content: Content) -> usize {
        self.group_of[content.item().map_or(self.group_of.len() - 1, ItemId::index)]
    }

    #[inline]
    pub fn allows(&self, spot: SpotId, content: Content) -> bool {
        self.groups[self.group_index(content)].allowed.contains(spot.index())
    }

    /// An undecided spot is wanted only if it would be whatever it held.
    #[inline]
    pub fn wants(&self, spot: SpotId, content: Content) -> bool {
        match content {
            Content::Undecided => self.always_wanted.contains(spot.index()),
            _ => self.groups[self.group_index(content)].wanted.contains(spot.index()),
        }
    }

    fn kinds<'a>(&self, world: &'a World) -> impl Iterator<Item = (usize, &'a ConstraintKind)> {
        self.active.iter().map(|&index| (index, &world.constraints[index].kind))
    }

    /// What one play on the placement must do.
    pub fn quest<'a>(&self, world: &'a World, placement: &Placement) -> Quest<'a> {
        let spots = SpotId::all(world.spots.len());
        let mut wanted = Vec::with_capacity(spots.len());
        wanted.extend(spots.filter(|&spot| self.wants(spot, placement.contents[spot])));
        Quest { goal: self.goal, wanted, gambles: self.gambles(world), ..Quest::default() }
    }

    pub fn gambles<'a>(&self, world: &'a World) -> Vec<Gamble<'a>> {
        self.kinds(world).filter_map(|(_, kind)| kind.gamble()).collect()
    }

    pub fn is_exact_on(&self, board: &Board) -> bool {
        board.is_exact_for(&Quest { gambles: self.gambles(&board.world), ..Quest::default() })
    }

    pub fn guarantees<'a>(&self, world: &'a World) -> Guarantees<'a> {
        let mut guarantees = Guarantees::default();
        for (index, kind) in self.kinds(world).filter(|_| self.goal) {
            match kind {
                ConstraintKind::NoSoftlockAt { nodes } => guarantees.at.push((index, nodes)),
                ConstraintKind::NoSoftlockBy { items } => guarantees.picking_up.push((index, items)),
                ConstraintKind::SafeSpending(key) => guarantees.spending.push((index, *key)),
                _ => {}
            }
        }
        guarantees
    }

    /// The constraints whose `require` the placement, in which all that they read is decided, does not meet.
    pub fn unmet(&self, world: &World, placement: &Placement) -> impl Iterator<Item = (usize, ExprId)> {
        self.requires.iter().copied().filter(move |&(_, expr)| !placement.meets(world, expr))
    }
}

impl ConstraintKind {
    pub(crate) fn gamble(&self) -> Option<Gamble<'_>> {
        match self {
            Self::NoGamble { havens, except } => Some(Gamble { havens, except }),
            _ => None,
        }
    }
}

impl Placement {
    pub(crate) fn meets(&self, world: &World, require: ExprId) -> bool {
        world.exprs.can_be(require, true, &|leaf| self.read(world, leaf))
    }
}
