//! A world with all that is worked out about it before any question is asked.

use std::sync::OnceLock;

use super::circuit::Circuit;
use super::ends::Ends;
use super::hazards::Hazards;
use super::homeward::Homeward;
use super::keys::Rings;
use super::map::Map;
use super::polarity::Reads;
use super::quest::Quest;
use super::roles::ResourceRole;
use super::search::Index;
use crate::world::{ItemId, Leaf, Purse, World};

#[derive(Debug)]
pub(crate) struct Board {
    pub world: World,
    pub map: Map,
    pub hazards: Hazards,
    /// Whether some step spends anything, and the consumables that are spent, in order.
    pub spends: bool,
    pub keys: Vec<ItemId>,
    pub circuit: Circuit,
    /// Present when the circuit is exact: more is never worse, only doors cost anything, and the player can
    /// always get back.
    pub homeward: Option<Homeward>,
    rings: OnceLock<Rings>,
    index: OnceLock<Index>,
    ends: OnceLock<Ends>,
}

impl Board {
    pub fn new(world: World) -> Self {
        let conditions = Reads::of(&world.exprs, world.conditions());
        let map = Map::new(&world, &conditions);
        let hazards = Hazards::new(&world, &conditions, &map.roles);
        let is_counted =
            |purse: &Purse| purse.key().is_none_or(|key| conditions.lean(Leaf::Count(key)).is_some());
        let is_simple = hazards.negated.is_clear()
            && map.roles.mapped.iter().all(Option::is_some)
            && map.roles.resources.iter().all(|&role| role == ResourceRole::Idle)
            && !conditions.purses.iter().any(is_counted)
            && map.edges.iter().all(|edge| edge.kind.fact(&world).is_some() || !map.exprs.spends(edge.needs));
        let mut homeward = is_simple.then(|| Homeward::prove(&map)).flatten();
        let mut circuit = Circuit::new(&world, &map, &hazards, homeward.is_some());
        if homeward.take_if(|_| !circuit.faithful).is_some() {
            circuit = Circuit::new(&world, &map, &hazards, false);
        }
        let mut keys: Vec<ItemId> = conditions.purses.iter().filter_map(|purse| purse.key()).collect();
        keys.sort_unstable();
        Self {
            world,
            map,
            hazards,
            spends: !conditions.purses.is_empty(),
            keys,
            circuit,
            homeward,
            rings: OnceLock::new(),
            index: OnceLock::new(),
            ends: OnceLock::new(),
        }
    }

    /// Whether one closure answers everything.
    pub fn is_plain(&self) -> bool {
        self.homeward.is_some() && self.circuit.doors.is_empty()
    }

    /// Whether the circuit is exact for this quest: a player who can get back takes no gamble if home is a haven.
    pub fn is_exact_for(&self, quest: &Quest) -> bool {
        self.homeward.is_some() && quest.gambles.iter().all(|gamble| gamble.havens[self.world.start.index()])
    }

    pub fn rings(&self) -> &Rings {
        self.rings.get_or_init(|| Rings::new(self))
    }

    pub fn ends(&self) -> &Ends {
        self.ends.get_or_init(|| Ends::new(&self.world))
    }

    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self))
    }
}
