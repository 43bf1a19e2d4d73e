//! A logic's files, under names that hold wherever the site goes and tell nothing of this machine.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf, absolute};
use std::sync::Mutex;

use rado::query::QueryError;
use rado::{Files, Logic, Shipped, decode_text};
use serde::Serialize;

use crate::cli::input::FILES;
use crate::cli::outcome::{Result, about};

/// What the WebAssembly module loads. It has the shipped logics itself.
#[derive(Serialize)]
pub struct Sources {
    names: Vec<String>,
    files: BTreeMap<String, String>,
    #[serde(skip)]
    first: PathBuf,
}

impl Sources {
    /// The files of `logic`, which was loaded by these `names`.
    pub fn gather(names: &[PathBuf], logic: &Logic) -> Result<Self> {
        let locate =
            |name| FILES.find(name).and_then(|path| if path.exists() { absolute(path) } else { Ok(path) });
        let paths = names.iter().map(|name| locate(name).map_err(|error| about(name, error)));
        let paths = paths.collect::<Result<Vec<_>>>()?;
        let own = paths.iter().filter(|path| path.is_absolute());
        let holds_all = |folder: &&Path| own.clone().all(|path| path.starts_with(folder));
        let folder =
            own.clone().flat_map(|path| path.ancestors().skip(1)).find(holds_all).unwrap_or(Path::new(""));
        let names: Vec<_> =
            paths.iter().map(|path| portable(path.strip_prefix(folder).unwrap_or(path))).collect();

        let recorder = Shipped(Recorder { folder, texts: Mutex::default() });
        if Logic::load_from(&recorder, &names)?.fingerprint() != logic.fingerprint() {
            let why = "two of the logic's files have the same path but for a symbolic link, which a site cannot hold";
            return Err(QueryError::Invalid(why.into()));
        }
        let files = recorder.0.texts.into_inner().expect("recording does not panic");
        Ok(Self { names, files, first: paths[0].clone() })
    }

    /// What the logic is called: its first file, or the folder of a `main` one.
    pub fn name(&self) -> String {
        let stem = self.first.file_stem().unwrap_or_default();
        let folder = self.first.parent().and_then(Path::file_name).filter(|_| stem == "main");
        folder.unwrap_or(stem).to_string_lossy().into()
    }
}

/// The files from one folder, which keeps what is read. It tells paths apart as the module will: by their spelling.
struct Recorder<'a> {
    folder: &'a Path,
    texts: Mutex<BTreeMap<String, String>>,
}

impl Files for Recorder<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let text = decode_text(&FILES.read(&self.folder.join(path))?).map_err(io::Error::other)?;
        let mut texts = self.texts.lock().expect("recording does not panic");
        Ok(texts.entry(portable(&self.identify(path)?)).or_insert(text).clone().into())
    }
}

fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
