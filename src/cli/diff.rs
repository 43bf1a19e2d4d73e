//! `rado diff`: two logics compared.

use clap::Args;
use rado::query::{Diff, Newer, Query, Request};

use super::arguments::Common;
use super::outcome::{Exit, Result};
use super::{input, show};

#[derive(Args)]
#[command(mut_arg("logic", |files| {
    files.num_args(2).action(clap::ArgAction::Set).value_names(["OLD", "NEW"]).help("The main file of each logic")
}))]
pub struct Comparing {
    #[command(flatten)]
    pub common: Common,
    /// Leave the rest unknown after this many milliseconds
    #[arg(long, value_name = "MS", default_value_t = Request::DEFAULT_BUDGET_MS)]
    budget_ms: u64,
}

pub fn run(Comparing { common, budget_ms }: &Comparing) -> Result<Exit> {
    let (old, new) = common.logic.split_at(1);
    let (session, new) = (input::load(old)?, input::logic(new)?);
    let request = common.request(Query::List);
    let (settings, new_settings) =
        request.settings.into_iter().partition(|(name, _)| session.setting(name).is_ok());
    let query = Query::Diff(Diff { new: Newer::Logic(new), new_settings });
    show(&session.ask(&Request { query, settings, budget_ms: *budget_ms, ..request })?, common, false)
}
