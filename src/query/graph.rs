//! `graph`: a world or a playthrough as DOT.

use super::Answer;
use super::error::Result;
use super::json::Fields;
use super::names::pick;
use super::session::Asked;

/// What to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawing {
    /// The nodes, what is in them, and the moves between them.
    World,
    /// Which find of a minimal playthrough leads to which.
    Playthrough,
}

impl Drawing {
    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        let drawings = [("world", Self::World), ("playthrough", Self::Playthrough)];
        fields.get::<String>("of", "a name")?.map_or(Ok(Self::World), |name| pick("graph", &name, &drawings))
    }

    pub(super) fn answer(self, Asked { prepared, given, options }: &Asked) -> Result<Answer> {
        Ok(Answer::Graph(match self {
            Self::World => Some(prepared.world().to_dot(given)),
            Self::Playthrough => prepared.game.spoiler(given, options)?.to_dot(prepared.world(), given),
        }))
    }
}
