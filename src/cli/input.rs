//! Reading logics and placement files.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf, absolute};
use std::sync::{Mutex, OnceLock};

use rado::query::{PlacementFile, Request, Session};
use rado::{Disk, Files, Folder, Logic, Shipped, decode_text};

use super::outcome::{Result, about};
use super::output;

/// Where every command finds logics. `--confine` holds for the whole process, so that no command can forget it.
pub static FILES: Shipped<Permitted> =
    Shipped(Permitted { confinement: OnceLock::new(), opened: Mutex::new(BTreeSet::new()) });

/// The disk, or else one folder. Paths are relative to the current folder.
pub struct Permitted {
    /// The folder, and its path as it was typed.
    confinement: OnceLock<(Folder, PathBuf)>,
    /// The canonical paths of the files that have been read.
    opened: Mutex<BTreeSet<PathBuf>>,
}

pub fn confine(path: PathBuf) -> Result<()> {
    let folder = Folder::new(&path).and_then(|folder| Ok((folder, absolute(&path)?)));
    let folder = folder.map_err(|error| about(&path, error))?;
    FILES.0.confinement.get_or_init(|| folder);
    Ok(())
}

/// Whether the file with this canonical path has been read through [`FILES`].
pub fn was_read(path: &Path) -> bool {
    FILES.0.opened.lock().expect("no holder panics").contains(path)
}

impl Permitted {
    fn with<T>(&self, path: &Path, act: impl Fn(&dyn Files, &Path) -> io::Result<T>) -> io::Result<T> {
        let Some((folder, typed)) = self.confinement.get() else { return act(&Disk, path) };
        let path = absolute(path)?;
        act(folder, path.strip_prefix(typed).unwrap_or(&path))
    }
}

impl Files for Permitted {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.with(path, |files, path| files.read(path))?;
        self.opened.lock().expect("no holder panics").insert(self.identify(path)?);
        Ok(bytes)
    }

    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        self.with(path, |files, path| files.identify(path))
    }
}

pub fn logic(names: &[PathBuf]) -> Result<Logic> {
    Ok(Logic::load_from(&FILES, names)?)
}

/// The session lives as long as the process, which ends sooner if nothing is torn down.
pub fn load(files: &[PathBuf]) -> Result<&'static Session> {
    Ok(Box::leak(Box::new(Session::new(logic(files)?))))
}

/// Gives the request the file's placement, and those of its settings that the request does not choose.
pub fn add_placement_file(request: &mut Request, path: &Path, session: &Session) -> Result<()> {
    let file = read(path).map_err(|error| about(path, error))?;
    if file.fingerprint.is_some_and(|fingerprint| fingerprint != session.logic().fingerprint()) {
        output::tell(format_args!(
            "note: {} was made for a logic that differs from this one",
            path.display()
        ));
    }
    if !file.settings.is_empty() && !request.presets.is_empty() {
        return Err(about(path, "its settings would override --preset; change them with --set"));
    }
    let chosen = request.settings.iter().map(|(name, _)| Ok(&session.setting(name)?.head.path));
    let chosen = chosen.collect::<Result<Vec<_>>>()?;
    for (name, value) in file.settings {
        let setting = session.setting(&name).map_err(|error| about(path, error))?;
        if !chosen.contains(&&setting.head.path) {
            request.settings.push((name, value));
        }
    }
    request.placement = file.placement;
    Ok(())
}

fn read(path: &Path) -> std::result::Result<PlacementFile, Box<dyn std::error::Error>> {
    Ok(PlacementFile::from_json(&read_text(path)?)?)
}

pub fn read_text(path: &Path) -> std::result::Result<String, Box<dyn std::error::Error>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(Request::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Request::check_length(bytes.len(), "the file")?;
    Ok(decode_text(&bytes)?)
}
