//! `rado stats`: where items land, as a table, CSV or a heat map.

use std::num::NonZeroU64;
use std::time::Duration;

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressFinish};
use rado::Budget;
use rado::query::{Answer, Query, Sample};

use super::arguments::{Common, Destination, Draw, Given};
use super::outcome::{Exit, Result};
use super::{deliver, prepare, render, show};

#[derive(Args)]
pub struct Counting {
    /// How many seeds to generate
    #[arg(long, value_name = "N", default_value_t = Sample::DEFAULT_COUNT)]
    count: NonZeroU64,
    #[command(flatten)]
    draw: Draw,
    /// Show only this item (repeatable)
    #[arg(long)]
    item: Vec<String>,
    /// How to show the counts [default: by the extension of --out, or else a table]
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "json")]
    format: Option<Form>,
    #[command(flatten)]
    destination: Destination,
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

pub fn run(Counting { count, draw, item, format, destination, common, given }: Counting) -> Result<Exit> {
    let (sample, out) = (Sample { seed: draw.seed, count, fair: draw.fair, items: item }, destination.out);
    let (session, request) = prepare(&common, &given, Query::Stats(sample))?;
    let budget = Budget::of(Duration::from_millis(request.budget_ms.saturating_mul(count.get())));
    let reply = {
        let bar = ProgressBar::new(count.get()).with_finish(ProgressFinish::AndClear);
        session.ask_watching(&request, budget, &|| bar.inc(1))?
    };
    let Answer::Stats(_, Some(stats)) = reply.answer() else { return show(&reply, &common, false) };
    let by_extension = || Form::from_str(out.as_ref()?.extension()?.to_str()?, true).ok();
    let text = match format.or_else(by_extension).filter(|_| !common.json) {
        Some(Form::Csv) => stats.to_csv(reply.world()),
        Some(Form::Html) => stats.to_html(reply.world()),
        Some(Form::Table) | None => render(&reply, &common, false),
    };
    deliver(&text, out.as_deref())
}
