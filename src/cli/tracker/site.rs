//! The files of a tracker's site.

use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use crate::cli::outcome::{Result, about};
use crate::cli::output::Saver;

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/bindings/wasm/tracker");
/// The logic and its first settings. It is written first, and marks a folder as a tracker's.
const DESCRIPTION: &str = "tracker/game.json";
pub const INDEX: &str = "index.html";

/// Contents by path.
pub struct Site(Vec<(PathBuf, Vec<u8>)>);

impl Site {
    pub fn new(module: Vec<u8>, description: String) -> Self {
        let mut files = vec![
            (DESCRIPTION.into(), description.into()),
            ("lib/rado.wasm".into(), module),
            ("lib/instance.js".into(), include_bytes!("../../../bindings/wasm/lib/instance.js").into()),
            ("lib/packed.js".into(), include_bytes!("../../../bindings/wasm/lib/packed.js").into()),
        ];
        let mut folders = vec![&PAGE];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                let within = if file.path() == Path::new(INDEX) { "" } else { "tracker" };
                files.push((Path::new(within).join(file.path()), file.contents().into()));
            }
        }
        Self(files)
    }

    pub fn get(&self, path: &Path) -> Option<&[u8]> {
        self.0.iter().find(|(own, _)| own == path).map(|(_, contents)| &contents[..])
    }

    /// It replaces an earlier tracker, and no other file.
    pub fn write(&self, folder: &Path, saver: &Saver) -> Result<()> {
        let files = self.0.iter().map(|(path, contents)| (folder.join(path), contents));
        if !folder.join(DESCRIPTION).exists()
            && let Some((taken, _)) = files.clone().find(|(path, _)| path.exists())
        {
            return Err(about(taken, "--out would replace this file, which is not a tracker's"));
        }
        for (path, contents) in files {
            let parent = path.parent().expect("a file is in a folder");
            fs::create_dir_all(parent).map_err(|error| about(parent, error))?;
            saver.save(&path, contents)?;
        }
        Ok(())
    }
}
