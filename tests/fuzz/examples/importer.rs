//! A header, a region and a setup, on a line each, give an error or a logic that loads.

#![no_main]

use rado::import::randovania;
use rado::{Logic, Memory};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let lines = data.split(|&byte| byte == b'\n').zip(["header.json", "Isle.json", "setup.json"]);
    let files = lines.fold(Memory::new(), |files, (text, name)| files.with(name, text));
    let Ok(source) = randovania(&files, "".as_ref(), "setup.json".as_ref()) else { return };
    let world =
        Logic::from_text("isle.rado", &source).and_then(|logic| logic.configure(&logic.choose(&[], &[])?));
    if let Err(error) = world {
        panic!("{error}");
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    rado_fuzz::mutate(data, size, max_size, seed)
});
