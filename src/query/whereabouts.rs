//! `where`: the locations that can take an item.

use super::Answer;
use super::error::Result;
use super::json::Fields;
use super::session::Asked;

/// Asks which undecided locations can take a copy of an item.
#[derive(Clone, Debug, Default)]
pub struct Where {
    /// An item of the pool, or the filler.
    pub item: String,
    /// Gives the quick, classic answer: what a player with all other unplaced copies can collect.
    pub assume: bool,
}

impl Where {
    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        Ok(Self { item: fields.require("item", "an item's name")?, assume: fields.flag("assume")? })
    }

    pub(super) fn answer(&self, Asked { prepared, given, options }: &Asked) -> Result<Answer> {
        let item = prepared.item(&self.item)?;
        Ok(Answer::Where(if self.assume {
            prepared.game.assumed_locations_for(item, given, options)?
        } else {
            prepared.game.locations_for(item, given, options)?
        }))
    }
}
