//! Writing to the terminal and to files.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::RwLock;

use super::input;
use super::outcome::{Result, about};

/// Whether anyone still reads standard output.
#[derive(PartialEq)]
pub enum Pipe {
    Open,
    Closed,
}

/// Writes to standard output, and flushes. A reader that has left is no error.
pub fn print(text: &str) -> Result<Pipe> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Ok(()) => Ok(Pipe::Open),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(Pipe::Closed),
        Err(error) => Err(about("standard output", error)),
    }
}

/// Writes a line to standard error, with its colours if that is a terminal.
pub fn tell(message: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(anstream::stderr(), "{message}");
}

/// Each write holds it for reading, so that Ctrl-C can wait until no temporary file exists.
static SAVING: RwLock<()> = RwLock::new(());

/// Writes files whole or not at all, and never over a file of the logic.
pub struct Saver(());

impl Saver {
    /// The process's one saver.
    pub fn new() -> Result<Self> {
        ctrlc::set_handler(|| {
            let _no_write_is_under_way = SAVING.write();
            std::process::exit(130);
        })
        .map_err(|error| about("Ctrl-C", error))?;
        // Unhandled, a limit on file sizes would end the process in the middle of a write.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default())
            .map_err(|error| about("SIGXFSZ", error))?;
        Ok(Self(()))
    }

    pub fn save(&self, path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
        if path == "-" {
            return Err(about(path, "to write to standard output, leave out --out"));
        }
        if path.canonicalize().is_ok_and(|target| input::was_read(&target)) {
            return Err(about(path, "--out would replace the logic"));
        }
        let _saving = SAVING.read();
        rado::kit::write_whole(path, contents).map_err(|error| about(path, error))
    }
}
