//! One [`Session`] as a WebAssembly module, spoken to in JSON. `../../lib/instance.js` is the other side.
//!
//! Each export takes the length of a message that the host holds ready, and gives one message back. The host makes
//! an instance for each logic, so nothing here is ever freed.
#![cfg(any(target_family = "wasm", clippy))]

mod host;
mod packed;

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::time::Duration;

use rado::query::{QueryError, Session};
use rado::{Logic, Memory, Shipped, ShippedLogic};
use serde::Deserialize;
use serde_json::json;

/// What `rado tracker` looks for in the module's bytes. Exporting it keeps it there.
#[unsafe(no_mangle)]
pub static STAMP: &str = env!("RADO_STAMP");

static SESSION: OnceLock<Session> = OnceLock::new();

#[derive(Deserialize)]
struct Source {
    names: Vec<String>,
    /// Texts by path. Without them, the host is asked for each file.
    files: Option<BTreeMap<String, String>>,
}

/// Loads the instance's logic. The reply has its `fingerprint`, or an `error`.
#[unsafe(no_mangle)]
pub extern "C" fn load(length: usize) {
    std::panic::set_hook(Box::new(|panic| host::give(&panic.to_string())));
    host::give(&match open(&host::take(length)) {
        Ok(logic) => {
            json!({"fingerprint": SESSION.get_or_init(|| Session::new(logic)).logic().fingerprint()})
                .to_string()
        }
        Err(error) => error.to_json(Duration::ZERO),
    });
}

fn open(message: &[u8]) -> Result<Logic, QueryError> {
    let Source { names, files } = serde_json::from_slice(message)
        .map_err(|error| QueryError::Invalid(format!("names and files must be texts: {error}")))?;
    Ok(match files {
        Some(files) => {
            let memory = files.iter().fold(Memory::new(), |memory, (path, text)| memory.with(path, text));
            Logic::load_from(&Shipped(memory), &names)?
        }
        None => Logic::load_from(&Shipped(host::Disk), &names)?,
    })
}

/// Answers a request.
#[unsafe(no_mangle)]
pub extern "C" fn ask(length: usize) {
    answer(length, Session::ask_json);
}

/// Answers a request, with the statuses of `reach` packed.
#[unsafe(no_mangle)]
pub extern "C" fn ask_packed(length: usize) {
    answer(length, packed::ask);
}

fn answer(length: usize, ask: fn(&Session, &str) -> String) {
    let request = String::from_utf8(host::take(length)).expect("the host writes UTF-8");
    host::give(&ask(SESSION.get().expect("the host has loaded a logic"), &request));
}

/// Gives the shipped logics.
#[unsafe(no_mangle)]
pub extern "C" fn logics(_length: usize) {
    host::give(&json!(ShippedLogic::all()).to_string());
}
