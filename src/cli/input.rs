//! Reading logics and placement files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rado::query::{PlacementFile, Request, Session};
use rado::{Logic, decode_text};

use super::outcome::{Result, about};
use super::output;

/// The session lives as long as the process, which ends sooner if nothing is torn down.
pub fn load(files: &[PathBuf]) -> Result<&'static Session> {
    Ok(Box::leak(Box::new(Session::new(Logic::load(files)?))))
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
