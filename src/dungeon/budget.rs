//! What a dungeon is to have, and which budgets no dungeon can meet.

use std::fmt;

use serde::Serialize;

use super::map::Keys;
use super::{Failure, unmet};

const MOST_ROOMS: usize = 1000;
const MOST_KEYS: usize = Keys::BITS as usize;

/// The figures that a user gives. Those left out are fitted to the others.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct Wishes {
    /// How many rooms there are, with the start and the goal [default: 16]
    #[arg(long, value_name = "N")]
    pub rooms: Option<usize>,
    /// How many keys there are, each with its own door [default: 3]
    #[arg(long, value_name = "N")]
    pub keys: Option<usize>,
    /// How many keys it takes to get into the deepest room [default: the square root of the keys]
    #[arg(long, visible_alias = "nesting-depth", value_name = "N")]
    pub depth: Option<usize>,
    /// How many rooms lie between the start and the goal on the shortest way [default: the square root of the rooms]
    #[arg(long, value_name = "N")]
    pub critical_path: Option<usize>,
    /// How many fights and riddles there are [default: one for every 8 rooms]
    #[arg(long, value_name = "N")]
    pub minigames: Option<usize>,
}

/// The figures of a dungeon, as [`Wishes`] describes them. Each is met exactly.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Budget {
    pub rooms: usize,
    pub keys: usize,
    pub depth: usize,
    pub critical_path: usize,
    pub minigames: usize,
}

impl Wishes {
    /// The budget, unless no dungeon can meet it. The default grammar meets every other at its first try.
    pub fn budget(self) -> Result<Budget, Failure> {
        let rooms = self.rooms.unwrap_or(16);
        if rooms < 2 {
            return unmet("a dungeon takes 2 rooms at least, the start and the goal");
        }
        if rooms > MOST_ROOMS {
            return unmet(format!("{rooms} rooms are over the limit of {MOST_ROOMS}"));
        }
        let others = rooms - 1;
        let too_many = |count: usize, what: &str, why: &str| {
            unmet(format!("{count} {what} take more than {rooms} rooms: {why}, and the start has none"))
        };
        let keys = self.keys.unwrap_or(self.depth.unwrap_or(0).max(3).min(others));
        if keys == 0 {
            return unmet("the goal must need a key, so it takes 1 key at least");
        }
        if keys > others {
            return too_many(keys, "keys", "each opens the door of another room");
        }
        if keys > MOST_KEYS {
            return unmet(format!("{keys} keys are over the limit of {MOST_KEYS}"));
        }
        let minigames = self.minigames.unwrap_or(rooms / 8);
        if minigames > others {
            return too_many(minigames, "minigames", "a room may have one at most");
        }
        let between = rooms - 2;
        if let Some(path) = self.critical_path.filter(|&path| path > between) {
            return unmet(format!(
                "the critical path cannot be {path}: {rooms} rooms leave {between} beside the start and the goal"
            ));
        }
        // The shortest way to the goal passes `depth` doors at most, and each other door leads to a room off it.
        let least_depth = keys.saturating_sub(between - self.critical_path.unwrap_or(0));
        let depth = self.depth.unwrap_or(((keys - 1).isqrt() + 1).max(least_depth));
        if depth == 0 {
            return unmet("the goal must need a key, so the depth is 1 at least");
        }
        if depth > keys {
            return unmet(format!("a depth of {depth} takes {depth} keys at least, not {keys}"));
        }
        let longest = between - (keys - depth);
        let critical_path = self.critical_path.unwrap_or(rooms.isqrt().min(longest));
        if critical_path > longest {
            return unmet(format!(
                "the critical path can be {longest} at most, not {critical_path}: at a depth of {depth} it passes \
                 no more than {depth} of the {keys} doors, and each of the others takes a room off it"
            ));
        }
        Ok(Budget { rooms, keys, depth, critical_path, minigames })
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { rooms, keys, depth, critical_path, minigames } = self;
        write!(
            formatter,
            "rooms {rooms}, keys {keys}, depth {depth}, critical path {critical_path}, minigames {minigames}"
        )
    }
}
