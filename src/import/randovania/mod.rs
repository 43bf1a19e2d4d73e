//! Randovania's logic databases. `docs/randovania.md` gives the rules that the translation follows.

mod docks;
mod input;
mod inventory;
mod needs;
mod rates;
mod schema;
mod setup;
mod sites;
mod source;
mod steps;
mod totals;

use std::path::Path;

use super::Result;
use crate::Files;

/// Translates the Randovania logic database in the folder `database`, under the setup file `setup`, to the
/// source of a logic.
pub fn randovania(files: &dyn Files, database: &Path, setup: &Path) -> Result<String> {
    let input = input::Input::read(files, database, setup)?;
    let game = needs::Game::new(&input)?;
    source::write(&game, &steps::Steps::new(&game)?)
}
