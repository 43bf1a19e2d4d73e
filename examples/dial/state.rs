//! All that changes in a game, and the file that keeps it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rado::kit::{DataError, write_whole};
use serde::{Deserialize, Serialize};

use crate::clock::Time;
use crate::keypad::Number;
use crate::network::Hidden;

pub type Variables = BTreeMap<String, String>;

/// What the player holds is not here: it follows from the contacts that they are through to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    pub time: Time,
    pub heat: u32,
    /// After a trace, the line is dead until then.
    pub dead_until: Time,
    pub last_dialled: Option<String>,
    pub memories: BTreeMap<Number, Memory>,
    /// The town's tokens that scripts have changed.
    pub variables: Variables,
    pub awards: BTreeSet<String>,
}

/// What a number remembers of the player.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Memory {
    /// Whether the player has rung it in its hours, and so found out what it asks of a caller.
    pub probed: bool,
    /// The calls that it has answered.
    pub calls: u32,
    pub blocked_until: Time,
    pub had_wrong_code: bool,
    /// Whether a contact has given up its secrets.
    pub through: bool,
    pub variables: Variables,
    /// How often each part was played, so that its lines take turns.
    pub played: BTreeMap<String, u32>,
}

/// A saved game. It names where the secrets are, as another release of Rado may place them differently.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Saved {
    pub seed: u64,
    pub state: State,
    pub hidden: Hidden,
}

impl Saved {
    pub fn write(&self, file: &Path) -> Result<(), DataError> {
        let text = serde_json::to_string(self).expect("the keys are text or numbers");
        write_whole(file, &text).map_err(|error| DataError::new(file, error))
    }
}
