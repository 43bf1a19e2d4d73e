//! `rado tracker`: a web page that tracks a game of any logic.

mod engine;
mod server;
mod site;
mod sources;

use std::num::NonZeroU16;
use std::path::PathBuf;

use clap::{ArgGroup, Args};
use rado::query::{Query, Request};
use serde_json::{Map, Value, json};

use super::arguments::Common;
use super::outcome::{Exit, Result, about};
use super::output::Saver;
use super::{input, output};
use site::Site;
use sources::Sources;

#[derive(Args)]
#[command(group = ArgGroup::new("destination").args(["out", "serve"]).required(true).multiple(true))]
pub struct Tracking {
    /// Write a static site into this folder
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Serve the site to this machine alone
    #[arg(long)]
    serve: bool,
    /// The port to serve on; a browser keeps each port's progress apart
    #[arg(long, default_value = "7236", requires = "serve")]
    port: NonZeroU16,
    /// The page's heading [default: the logic's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    pub common: Common,
}

pub fn run(Tracking { out, serve, port, title, common }: Tracking) -> Result<Exit> {
    let session = input::load(&common.logic)?;
    let request @ Request { presets, settings, .. } = &common.request(Query::List);
    let reply = session.ask(request)?;
    let presets =
        presets.iter().map(|name| Ok(&*session.preset(name)?.head.path)).collect::<Result<Vec<_>>>()?;
    let chosen =
        settings.iter().map(|(name, _)| Ok(&session.setting(name)?.head.path)).collect::<Result<Vec<_>>>()?;
    let settings = reply.settings().filter(|(setting, _)| chosen.contains(&&setting.head.path));
    let settings: Map<_, _> =
        settings.map(|(setting, value)| (setting.head.path.to_string(), json!(value))).collect();

    let sources = Sources::gather(&common.logic, session.logic())?;
    let description = json!({
        "id": sources.name(),
        "title": title.unwrap_or_else(|| sources.name()),
        "presets": presets,
        "settings": settings,
        "source": sources,
    });
    let site = Site::new(engine::find()?, description.to_string());
    let announce =
        |reply: Value, text| output::print(&(if common.json { reply.to_string() } else { text } + "\n"));
    if let Some(folder) = out {
        site.write(&folder, &Saver::new()?)?;
        let folder = folder.to_string_lossy();
        announce(
            json!({"folder": folder}),
            format!("The tracker is in {folder}. Put that folder on any web server."),
        )?;
    }
    if serve {
        let server = server::start(site, port.get())?;
        let url = format!("http://127.0.0.1:{port}/");
        announce(json!({"url": url}), format!("The tracker is at {url} until you press Ctrl-C."))?;
        server.join().map_err(|error| about(url, error))?;
    }
    Ok(Exit::Yes)
}
