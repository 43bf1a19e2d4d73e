//! `rado graph`: a world or a playthrough as DOT.

use std::path::PathBuf;

use clap::Args;
use rado::query::{Answer, Drawing, Query};

use super::arguments::{Common, Given};
use super::outcome::{Exit, Result};
use super::{deliver, prepare, render, show};

#[derive(Args)]
pub struct Graphing {
    /// Draw the placement's playthrough instead of the world
    #[arg(long)]
    playthrough: bool,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    given: Given,
}

pub fn run(Graphing { playthrough, out, common, given }: Graphing) -> Result<Exit> {
    let drawing = if playthrough { Drawing::Playthrough } else { Drawing::World };
    let (session, request) = prepare(&common, &given, Query::Graph(drawing))?;
    let reply = session.ask(&request)?;
    match reply.answer() {
        Answer::Graph(None) => show(&reply, &common, false),
        _ => deliver(&render(&reply, &common, false), &common, out.as_deref()),
    }
}
