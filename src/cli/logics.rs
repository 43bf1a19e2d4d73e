//! `rado logics`: the logics that load by name.

use rado::ShippedLogic;

use super::outcome::{Exit, Result};
use super::output;

pub fn run() -> Result<Exit> {
    let logics = ShippedLogic::all();
    let width = logics.iter().map(|logic| logic.name.len()).max().unwrap_or(0);
    let lines = logics.iter().map(|ShippedLogic { name, about }| format!("{name:width$}  {about}\n"));
    output::print(&lines.collect::<String>())?;
    Ok(Exit::Yes)
}
