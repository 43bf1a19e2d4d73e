//! What the module asks of JavaScript, besides the clock that budgets read.

use std::io::{self, ErrorKind};
use std::path::Path;

use rado::Files;

#[link(wasm_import_module = "rado")]
unsafe extern "C" {
    /// Copies the message that the host holds ready.
    fn take_message(into: *mut u8);
    /// Has the host copy a text.
    safe fn give_message(text: *const u8, length: usize);
    /// Has the host hold ready the file whose path it was last given, and returns the length of that message.
    safe fn read_file() -> usize;
}

/// The message that the host holds ready, whose length it has told.
pub fn take(length: usize) -> Vec<u8> {
    let mut message = vec![0; length];
    // SAFETY: the host writes exactly `length` bytes.
    unsafe { take_message(message.as_mut_ptr()) };
    message
}

pub fn give(text: &str) {
    give_message(text.as_ptr(), text.len());
}

/// The host's files. The last byte of its message says what the others are.
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        give(&path.to_string_lossy());
        let mut message = take(read_file());
        let kind = match message.pop() {
            Some(0) => return Ok(message),
            Some(1) => ErrorKind::NotFound,
            _ => ErrorKind::Other,
        };
        Err(io::Error::new(kind, String::from_utf8_lossy(&message)))
    }
}
