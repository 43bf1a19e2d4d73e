//! `rado check`: errors, and then warnings.

use clap::Args;
use rado::lint::{Limits, Report};
use rado::query::{Answer, Check, Query, Request};

use super::arguments::Common;
use super::outcome::{Exit, Result};
use super::{input, output, text};

/// How many warnings of each kind are shown without `--all`.
const SHOWN: usize = 10;

#[derive(Args)]
pub struct Checking {
    /// Exit with 1 if there is a warning
    #[arg(long)]
    deny_warnings: bool,
    /// Show every warning, not just the first ten of each kind
    #[arg(long)]
    all: bool,
    /// Try at most this many combinations of settings
    #[arg(long, value_name = "N", default_value_t = Limits::COMBINATIONS)]
    combinations: usize,
    /// Leave the rest undecided after this many milliseconds
    #[arg(long, value_name = "MS", default_value_t = 2000)]
    budget_ms: u64,
}

pub fn run(common: &Common, checking: &Checking) -> Result<Exit> {
    let request = common.request(Query::Check(Check { combinations: checking.combinations }));
    let reply = input::load(&common.logic)?.ask(&Request { budget_ms: checking.budget_ms, ..request })?;
    let Answer::Check(report) = reply.answer() else { unreachable!("a check has a report") };
    if !common.json {
        tell(report, checking.all);
    }
    output::print(&if common.json { reply.to_json() + "\n" } else { text::reply(&reply, false) })?;
    Ok(if checking.deny_warnings && !report.warnings.is_empty() { Exit::No } else { Exit::Yes })
}

fn tell(report: &Report, all: bool) {
    for same in report.warnings.chunk_by(|a, b| a.lint == b.lint) {
        let (shown, hidden) = same.split_at(if all { same.len() } else { same.len().min(SHOWN) });
        shown.iter().for_each(|warning| output::tell(format_args!("{}\n", warning.styled())));
        if let Some(first) = hidden.first() {
            output::tell(format_args!(
                "note[{}]: {} more; --all shows them\n",
                first.lint.name(),
                hidden.len()
            ));
        }
    }
    for open in &report.undecided {
        output::tell(format_args!("undecided[{}]: {}", open.lint.name(), open.message));
    }
}
