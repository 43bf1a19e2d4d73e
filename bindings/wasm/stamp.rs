//! Tells whether a WebAssembly module was built from the sources at hand. The module's build script writes the
//! stamp into it, and Rado's own looks for it there.

use std::path::{Path, PathBuf};
use std::{fs, io};

const FOLDERS: [&str; 4] = ["src", "logics", "encodings/src", "bindings/wasm/crate/src"];
const ONLY_IN_THE_PROGRAM: [&str; 3] = ["src/cli", "src/dungeon", "src/main.rs"];

/// A word for each folder of sources that `root` has. A packaged crate has only the first two.
pub fn of(root: &Path) -> io::Result<Vec<String>> {
    let stamp = |folder| {
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        for file in sources(root, Path::new(folder))? {
            println!("cargo::rerun-if-changed={}", file.display());
            // FNV-1a, since the two build scripts may not share a compiler. Git may add carriage returns.
            for byte in fs::read(file)?.into_iter().filter(|&byte| byte != b'\r') {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            }
        }
        Ok(format!("{folder}@{hash:016x}"))
    };
    FOLDERS.into_iter().filter(|folder| root.join(folder).is_dir()).map(stamp).collect()
}

fn sources(root: &Path, folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(root.join(folder))?.map(|entry| Ok(folder.join(entry?.file_name())));
    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !ONLY_IN_THE_PROGRAM.iter().any(|other| entry == Path::new(other)));
    entries.sort();
    let mut files = Vec::new();
    for entry in entries {
        if root.join(&entry).is_dir() {
            files.extend(sources(root, &entry)?);
        } else if entry.extension().is_some_and(|it| it == "rs" || it == "lalrpop" || it == "rado") {
            files.push(root.join(entry));
        }
    }
    Ok(files)
}
