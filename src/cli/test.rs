//! `rado test`: checks the expectations that are kept beside a logic.

use std::path::PathBuf;

use clap::Args;
use rado::query::{Expectations, Query};

use super::arguments::{Common, Given};
use super::outcome::{Exit, Result, about};
use super::{input, prepare, show};

#[derive(Args)]
pub struct Testing {
    /// The expectations [default: the logic's last file, with the extension .expect]
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    given: Given,
}

pub fn run(Testing { expect, common, given }: Testing) -> Result<Exit> {
    let (session, mut request) = prepare(&common, &given, Query::List)?;
    let beside = || common.logic.last().expect("a logic has a file").with_extension("expect");
    let path = expect.unwrap_or_else(beside);
    let text = input::read_text(&path).map_err(|error| about(&path, error))?;
    request.query = Query::Test(Expectations::parse(&path.to_string_lossy(), &text)?);
    show(&session.ask(&request)?, &common, false)
}
