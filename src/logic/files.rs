//! Where a logic's files come from.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use crate::syntax::limits;

/// The files that a logic can be loaded from and can `include`.
pub trait Files: Send + Sync {
    /// The bytes of a file.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// One name for all the paths to a file, by which include cycles are found. By default, the path with
    /// `.` and `..` worked out.
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(tidy(path))
    }

    /// The path of the logic that a caller calls `name`. By default, the name itself. Includes are not looked up.
    fn find(&self, name: &Path) -> io::Result<PathBuf> {
        Ok(name.to_owned())
    }
}

pub(super) fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match (part, tidied.components().next_back()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = tidied.pop(),
            _ => tidied.push(part),
        }
    }
    tidied
}

/// The ordinary files of this machine. Devices and pipes are refused, as they may never end.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // Opening a pipe would wait for a writer.
        let metadata = std::fs::metadata(path)?;
        if !metadata.is_file() {
            let (kind, what) = match metadata.is_dir() {
                true => (ErrorKind::IsADirectory, "a folder"),
                false => (ErrorKind::InvalidInput, "a device or a pipe"),
            };
            return Err(io::Error::new(kind, format!("it is {what}, not a file")));
        }
        // One byte past the limit is enough for the loader to refuse the file.
        let most = limits::FILE_SIZE as u64 + 1;
        let mut bytes = Vec::with_capacity(metadata.len().min(most) as usize);
        std::fs::File::open(path)?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        // A shell's pipe has no canonical path, and `read` has the better words for it.
        path.canonicalize().or_else(|error| if path.exists() { Ok(path.to_owned()) } else { Err(error) })
    }
}

/// The files inside one folder, for logics from strangers. Paths are relative to the folder, and neither
/// `..` nor a symbolic link leads out of it.
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
}

impl Folder {
    /// Fails if `root` does not exist.
    pub fn new(root: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self { root: root.as_ref().canonicalize()? })
    }

    fn confine(&self, path: PathBuf) -> io::Result<PathBuf> {
        if path.starts_with(&self.root) {
            Ok(path)
        } else {
            Err(io::Error::new(ErrorKind::NotFound, "it is outside the logic's folder"))
        }
    }
}

impl Files for Folder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Disk.read(&self.identify(path)?)
    }

    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        // Checked as written first, so that the error does not tell what exists outside.
        let written = self.confine(tidy(&self.root.join(path)))?;
        self.confine(written.canonicalize()?)
    }
}

/// Files held in memory.
///
/// ```
/// use rado::{Logic, Memory};
///
/// let files = Memory::new()
///     .with("main.rado", r#"include "parts/items.rado"  location Chest  goal Bow"#)
///     .with("parts/items.rado", "item Bow");
/// assert!(Logic::load_from(&files, &["main.rado"]).is_ok());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Memory {
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Memory {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces it.
    #[must_use]
    pub fn with(mut self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Self {
        self.files.insert(tidy(path.as_ref()), contents.as_ref().to_vec());
        self
    }
}

impl Files for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let missing = || io::Error::new(ErrorKind::NotFound, "it is not among the files given");
        self.files.get(&tidy(path)).cloned().ok_or_else(missing)
    }
}
