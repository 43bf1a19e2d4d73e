//! Any bytes load and configure as a logic, or give errors that can be shown. A form feed starts the next file.

#![no_main]

use rado::{LoadError, Logic, Memory};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let parts = data.split(|&byte| byte == b'\x0c').zip(["main", "part", "other"]);
    if let Err(error) = configure(&parts.fold(Memory::new(), |files, (text, name)| files.with(name, text))) {
        assert!(!error.diagnostics().is_empty() && !error.to_string().is_empty());
    }
});

fn configure(files: &Memory) -> Result<(), LoadError> {
    let logic = Logic::load_from(files, &["main"])?;
    logic.configure(&logic.choose(&[], &[])?)?;
    for preset in 0..logic.presets().len() {
        logic.configure(&logic.choose(&[preset], &[])?)?;
    }
    let highest = logic.settings().iter().map(|setting| setting.domain.range().high);
    logic.configure(&logic.choose(&[], &highest.enumerate().collect::<Vec<_>>())?).map(drop)
}
