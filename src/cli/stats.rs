//! `rado stats`: where items land, as a table, CSV or a heat map.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use rado::query::{Answer, Query, Sample, Seed};

use super::arguments::{Common, Given, seed};
use super::outcome::{Exit, Result};
use super::{deliver, prepare, render, show};

#[derive(Args)]
pub struct Counting {
    /// How many seeds to generate
    #[arg(long, value_name = "N", default_value_t = Sample::DEFAULT_COUNT)]
    count: NonZeroU64,
    /// The first seed: a number or any text [default: a fresh one]
    #[arg(long, allow_negative_numbers = true, value_parser = seed)]
    seed: Option<Seed>,
    /// Draw uniformly from the valid placements
    #[arg(long)]
    fair: bool,
    /// Show only this item (repeatable)
    #[arg(long)]
    item: Vec<String>,
    /// How to show the counts [default: by the extension of --out, or else a table]
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "json")]
    format: Option<Form>,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    given: Given,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    Table,
    Csv,
    Html,
}

pub fn run(Counting { count, seed, fair, item, format, out, common, given }: Counting) -> Result<Exit> {
    let sample = Sample { seed, count, fair, items: item };
    let (session, mut request) = prepare(&common, &given, Query::Stats(sample))?;
    request.budget_ms = request.budget_ms.saturating_mul(count.get());
    let reply = session.ask(&request)?;
    let Answer::Stats(_, Some(stats)) = reply.answer() else { return show(&reply, &common, false) };
    let by_extension = || Form::from_str(out.as_ref()?.extension()?.to_str()?, true).ok();
    let text = match format.or_else(by_extension).filter(|_| !common.json) {
        Some(Form::Csv) => stats.to_csv(reply.world()),
        Some(Form::Html) => stats.to_html(reply.world()),
        Some(Form::Table) | None => render(&reply, &common, false),
    };
    deliver(&text, &common, out.as_deref())
}
