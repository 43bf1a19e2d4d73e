//! `rado test`: checks the expectations that are kept beside a logic.

use std::path::{Path, PathBuf};

use clap::Args;
use rado::Files;
use rado::kit::read_text;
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
    let (path, text) = match expect {
        Some(path) => (path.clone(), input::read_text(&path).map_err(|error| about(&path, error))?),
        None => beside(common.logic.last().expect("a logic has a file"))?,
    };
    request.query = Query::Test(Expectations::parse(&path.to_string_lossy(), &text)?);
    show(&session.ask(&request)?, &common, false)
}

/// The path and text of the expectations that are kept with a logic, which may be a shipped one.
fn beside(logic: &Path) -> Result<(PathBuf, String)> {
    let path = input::FILES.find(logic).map_err(|error| about(logic, error))?.with_extension("expect");
    let text = read_text(&input::FILES, &path).map_err(|error| about(error.file, error.message))?;
    Ok((path, text))
}
