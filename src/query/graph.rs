//! `graph`: a world or a playthrough as DOT.

use super::Answer;
use super::error::{Result, invalid};
use super::json::Fields;
use super::names::pick;
use super::session::Asked;
use crate::Zoom;
use crate::explain::regions_around;

/// What to draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Drawing {
    /// The nodes, what is in them, and the moves between them. The region is given by any of its names.
    World(Zoom),
    /// Which find of a minimal playthrough leads to which.
    Playthrough,
}

impl Drawing {
    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        let kinds = [("world", false), ("playthrough", true)];
        let of_play =
            fields.get::<String>("of", "a name")?.map_or(Ok(false), |name| pick("graph", &name, &kinds))?;
        let region = fields.get("region", "a region's name")?;
        let zoom = Zoom { region, depth: fields.get("depth", "a whole number from 1")? };
        match (of_play, zoom == Zoom::default()) {
            (false, _) => Ok(Self::World(zoom)),
            (true, true) => Ok(Self::Playthrough),
            (true, false) => invalid!("a playthrough is drawn whole, so it takes no `region` or `depth`"),
        }
    }

    pub(super) fn answer(&self, Asked { prepared, given, options }: &Asked) -> Result<Answer> {
        let world = prepared.world();
        Ok(Answer::Graph(match self {
            Self::World(Zoom { region, depth }) => {
                let nodes = world.nodes().iter().map(|node| &*node.head.path);
                let regions = nodes.flat_map(|path| regions_around(path).chain([path]));
                let region =
                    region.as_ref().map(|name| prepared.region(name, "region or node called", regions));
                Some(world.part_to_dot(
                    given,
                    &Zoom { region: region.transpose()?.map(str::to_owned), depth: *depth },
                ))
            }
            Self::Playthrough => prepared.game.spoiler(given, options)?.to_dot(world, given),
        }))
    }
}
