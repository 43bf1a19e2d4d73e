//! `where`: the locations that can take an item.

use super::error::{Result, invalid};
use super::json::Fields;
use super::session::Asked;
use super::so_far::{read_have, resolve_have};
use super::{Answer, Named};

/// Asks which undecided locations can take a copy of an item.
#[derive(Clone, Debug, Default)]
pub struct Where {
    /// An item of the pool, or the filler.
    pub item: String,
    /// Gives the quick, classic answer: what a player with all other unplaced copies can collect.
    pub assume: bool,
    /// With `assume`, more that this player starts with.
    pub have: Named<u32>,
}

impl Where {
    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        Ok(Self {
            item: fields.require("item", "an item's name")?,
            assume: fields.flag("assume")?,
            have: read_have(fields)?,
        })
    }

    pub(super) fn answer(&self, Asked { prepared, given, options }: &Asked) -> Result<Answer> {
        let item = prepared.item(&self.item)?;
        let have = resolve_have(&self.have, prepared)?;
        if self.assume {
            Ok(Answer::Where(prepared.game.assumed_locations_for(item, &have, given, options)?))
        } else if have.is_empty() {
            Ok(Answer::Where(prepared.game.locations_for(item, given, options)?))
        } else {
            invalid!("`where` takes `have` only together with `assume`")
        }
    }
}
