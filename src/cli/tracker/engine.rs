//! Where the tracker's WebAssembly module comes from. `build.rs` decides whether it is embedded.

use crate::cli::outcome::Result;

#[cfg(embeds_wasm)]
pub fn find() -> Result<Vec<u8>> {
    Ok(include_bytes!(concat!(env!("OUT_DIR"), "/rado.wasm")).into())
}

/// The module beside the program, if it was built from the same sources. Otherwise the error says how to put it there.
#[cfg(not(embeds_wasm))]
pub fn find() -> Result<Vec<u8>> {
    use std::path::Path;

    use crate::cli::outcome::about;

    const SCRIPT: &str = "bindings/wasm/build.sh";

    let beside = std::env::current_exe().map_err(|error| about("rado", error))?.with_file_name("rado.wasm");
    let is_current = |module: &[u8]| {
        let module = String::from_utf8_lossy(module);
        env!("RADO_STAMP").split(' ').all(|word| module.contains(word))
    };
    let (trouble, afterwards) = match std::fs::read(&beside) {
        Ok(module) if is_current(&module) => return Ok(module),
        Ok(_) => (
            "the WebAssembly module beside this rado was built from other sources",
            "\nIf the sources have changed since rado was built, then build or install it again too.",
        ),
        Err(_) => ("this rado was built without the WebAssembly module that the tracker runs on", ""),
    };
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join(SCRIPT);
    let (place, script) = if script.is_file() {
        ("", script.as_path())
    } else {
        (concat!(" in a clone of Rado ", env!("CARGO_PKG_VERSION")), Path::new(SCRIPT))
    };
    let command = shlex::try_join(["sh", &script.to_string_lossy(), &beside.to_string_lossy()]);
    let command = command.expect("a path has no NUL");
    Err(rado::query::QueryError::Invalid(format!(
        "{trouble}.\nRun this once{place}, and try again. It gets its own compiler, and takes a few minutes:\n\n    \
         {command}\n{afterwards}"
    )))
}
