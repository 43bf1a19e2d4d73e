//! `rado graph`: a world or a playthrough as DOT.

use std::num::NonZeroUsize;

use clap::Args;
use rado::Zoom;
use rado::query::{Answer, Drawing, Query};

use super::arguments::{Common, Destination, Given};
use super::outcome::{Exit, Result};
use super::{deliver, output, prepare, render, show};

/// A picture of this many nodes is hard to read.
const MANY_NODES: usize = 80;

#[derive(Args)]
pub struct Graphing {
    /// Draw the placement's playthrough instead of the world
    #[arg(long)]
    playthrough: bool,
    /// Draw only this region or node, and the nodes that it links to
    #[arg(long, value_name = "NAME", conflicts_with = "playthrough")]
    region: Option<String>,
    /// Draw each region this many levels down as one box
    #[arg(long, value_name = "N", conflicts_with = "playthrough")]
    depth: Option<NonZeroUsize>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    given: Given,
}

pub fn run(Graphing { playthrough, region, depth, destination, common, given }: Graphing) -> Result<Exit> {
    let zoom = Zoom { region, depth };
    let is_whole = !playthrough && zoom == Zoom::default();
    let drawing = if playthrough { Drawing::Playthrough } else { Drawing::World(zoom) };
    let (session, request) = prepare(&common, &given, Query::Graph(drawing))?;
    let reply = session.ask(&request)?;
    if is_whole && let nodes @ MANY_NODES.. = reply.world().nodes().len() {
        output::tell(format_args!(
            "note: that is {nodes} nodes; --depth 1 draws an overview, and --region NAME one part"
        ));
    }
    match reply.answer() {
        Answer::Graph(None) => show(&reply, &common, false),
        _ => deliver(&render(&reply, &common, false), destination.out.as_deref()),
    }
}
