//! A [`Game`], with the names of what is in it.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::Value;
use super::error::Result;
use super::names::{Names, PathList};
use super::settings::Loaded;
use super::tricks::Twin;
use crate::syntax::ast::Kind;
use crate::world::{Head, ItemId, ItemKind, LockId, NodeId, Placement, RandomId, ShuffleId, SpotId, World};
use crate::{Game, Setting, Settings};

/// What a session keeps for one choice of settings.
pub(super) struct Prepared {
    pub loaded: Arc<Loaded>,
    pub settings: Settings,
    pub game: Game,
    /// The placement that decides nothing.
    pub blank: Placement,
    /// The same game with every trick, if that is another.
    pub twin: OnceLock<Option<Twin>>,
    open_paths: OnceLock<PathList<SpotId>>,
    // A table for each kind of field, so that a name is ambiguous only among what could stand there.
    items: Names<ItemId>,
    holdings: Names<ItemId>,
    locations: Names<SpotId>,
    spots: Names<SpotId>,
    nodes: Names<NodeId>,
    spots_and_nodes: Names<SpotOr<NodeId>>,
    spots_and_locks: Names<SpotOr<LockId>>,
    randoms: Names<RandomId>,
    shuffles: Names<ShuffleId>,
    ends: Vec<[Names<NodeId>; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SpotOr<T> {
    Spot(SpotId),
    Other(T),
}

#[derive(Clone, Copy)]
pub(super) enum Side {
    Left,
    Right,
}

/// The ids and heads of a table's entries.
macro_rules! heads {
    ($id:ident, $table:expr) => {
        $id::all($table.len()).zip($table.iter().map(|entry| &entry.head))
    };
}

impl Prepared {
    pub fn new(loaded: Arc<Loaded>, settings: Settings) -> Result<Self> {
        let world = loaded.logic.configure(&settings)?;
        Ok(Self {
            loaded,
            settings,
            blank: world.blank_placement(),
            twin: OnceLock::new(),
            open_paths: OnceLock::new(),
            items: Names::default(),
            holdings: Names::default(),
            locations: Names::default(),
            spots: Names::default(),
            nodes: Names::default(),
            spots_and_nodes: Names::default(),
            spots_and_locks: Names::default(),
            randoms: Names::default(),
            shuffles: Names::default(),
            ends: world.shuffles().iter().map(|_| Default::default()).collect(),
            game: Game::new(world),
        })
    }

    pub fn world(&self) -> &World {
        self.game.world()
    }

    /// Every setting, with its value here.
    pub fn setting_values(&self) -> impl Iterator<Item = (&Setting, Value)> + Clone {
        let chosen = self.loaded.logic.settings().iter().zip(self.settings.values());
        chosen.map(|(setting, &number)| (setting, Value::of(number, &setting.domain, self.world())))
    }

    /// The open locations, in the order in which placements are written.
    pub fn open_paths(&self) -> &PathList<SpotId> {
        let world = self.world();
        self.open_paths
            .get_or_init(|| PathList::new(world.open_spots().map(|id| (id, &world.spots()[id].head))))
    }

    /// What a location can hold.
    #[inline]
    pub fn item(&self, name: &str) -> Result<ItemId> {
        let items = self.world().items();
        self.items.find(
            "item",
            name,
            heads!(ItemId, items).filter(|&(id, _)| items[id].kind != ItemKind::Event),
        )
    }

    /// What a player can have.
    pub fn holding(&self, name: &str) -> Result<ItemId> {
        self.holdings.find("item or event", name, heads!(ItemId, self.world().items()))
    }

    #[inline]
    pub fn location(&self, name: &str) -> Result<SpotId> {
        let spots = self.world().spots();
        self.locations.find("location", name, heads!(SpotId, spots).filter(|&(id, _)| !spots[id].is_event))
    }

    pub fn spot(&self, name: &str) -> Result<SpotId> {
        self.spots.find("location or event", name, heads!(SpotId, self.world().spots()))
    }

    pub fn node(&self, name: &str) -> Result<NodeId> {
        self.nodes.find("node", name, self.named_nodes())
    }

    pub fn spot_or_node(&self, name: &str) -> Result<SpotOr<NodeId>> {
        self.spots_and_nodes.find("location, event or node", name, self.spots_and(self.named_nodes()))
    }

    pub fn spot_or_lock(&self, name: &str) -> Result<SpotOr<LockId>> {
        self.spots_and_locks.find("location, event or lock", name, self.spots_and(self.named_locks()))
    }

    pub fn random(&self, name: &str) -> Result<RandomId> {
        self.randoms.find("random", name, heads!(RandomId, self.world().randoms()))
    }

    pub fn shuffle(&self, name: &str) -> Result<ShuffleId> {
        self.shuffles.find("active shuffle", name, heads!(ShuffleId, self.world().shuffles()))
    }

    /// The path of the region or node that a request means by `name`, among `paths`.
    pub fn region<'a>(&self, name: &str, noun: &str, paths: impl Iterator<Item = &'a str>) -> Result<&str> {
        let paths: FxHashSet<&str> = paths.collect();
        let regions = self.loaded.logic.program.decls.iter();
        let regions = regions.filter(|decl| matches!(decl.kind, Kind::Region | Kind::Node));
        let heads =
            regions.map(|decl| (&*decl.head.path, &decl.head)).filter(|(path, _)| paths.contains(path));
        Names::default().find(noun, name, heads)
    }

    /// The first node of an end of `shuffle`.
    pub fn end(&self, shuffle: ShuffleId, side: Side, name: &str) -> Result<NodeId> {
        let world = self.world();
        let (noun, ends) = match (side, &world.shuffles()[shuffle]) {
            (_, shuffle) if shuffle.freely => ("end", &shuffle.left),
            (Side::Left, shuffle) => ("left end", &shuffle.left),
            (Side::Right, shuffle) => ("right end", &shuffle.right),
        };
        self.ends[shuffle][side as usize].find(
            noun,
            name,
            ends.iter().map(|end| (end[0], &world.nodes()[end[0]].head)),
        )
    }

    /// The one node of a logic that declares none has no name.
    pub fn named_nodes(&self) -> impl Iterator<Item = (NodeId, &Head)> + Clone {
        heads!(NodeId, self.world().nodes()).filter(|(_, head)| !head.path.is_empty())
    }

    pub fn named_locks(&self) -> impl Iterator<Item = (LockId, &Head)> + Clone {
        let locks = self.world().locks();
        LockId::all(locks.len()).filter_map(|id| Some((id, locks[id].head.as_ref()?)))
    }

    fn spots_and<'a, T>(
        &'a self,
        others: impl Iterator<Item = (T, &'a Head)> + Clone,
    ) -> impl Iterator<Item = (SpotOr<T>, &'a Head)> + Clone {
        let spots = heads!(SpotId, self.world().spots()).map(|(id, head)| (SpotOr::Spot(id), head));
        spots.chain(others.map(|(id, head)| (SpotOr::Other(id), head)))
    }
}
