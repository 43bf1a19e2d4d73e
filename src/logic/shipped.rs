//! The logics that are built into the library, and finding a logic by name.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, File, include_dir};

use super::files::{Files, tidy};
use crate::syntax::suggest;

static LOGICS: Dir = include_dir!("$CARGO_MANIFEST_DIR/logics");

/// The folder that shipped files appear to be in, which keeps their includes apart from a user's files.
const FOLDER: &str = "<shipped>";
const MAIN: &str = "main.rado";

/// Some files, and behind them the logics that ship with Rado.
///
/// A logic called `x` is the first of the files `x`, `x.rado` and `x/main.rado`, or else the shipped one.
///
/// ```
/// use rado::{Logic, Memory, Shipped};
///
/// let files = Shipped(Memory::new().with("remix.rado", "start with Oar"));
/// assert!(Logic::load_from(&files, &["teaching/town", "remix.rado"]).is_ok());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Shipped<F>(pub F);

/// A logic that ships with Rado.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct ShippedLogic {
    /// What loads it.
    pub name: String,
    /// The first sentence of its opening comment.
    pub about: String,
}

impl ShippedLogic {
    /// All of them, in order of name.
    pub fn all() -> Vec<Self> {
        let mut all = Self::within(&LOGICS);
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all
    }

    fn within(folder: &Dir) -> Vec<Self> {
        if let Some(main) = folder.get_file(folder.path().join(MAIN)) {
            return vec![Self::of(folder.path(), main)];
        }
        let logics = folder.entries().iter().flat_map(|entry| match entry {
            DirEntry::Dir(inner) => Self::within(inner),
            DirEntry::File(file) if file.path().extension().is_some_and(|it| it == "rado") => {
                vec![Self::of(&file.path().with_extension(""), file)]
            }
            DirEntry::File(_) => Vec::new(),
        });
        logics.collect()
    }

    fn of(name: &Path, main: &File) -> Self {
        let lines = main.contents_utf8().unwrap_or_default().lines();
        let comment: String = lines.map_while(|line| line.strip_prefix("//")).collect();
        let sentence = comment.split(". ").next().unwrap_or_default();
        Self { name: name.display().to_string(), about: sentence.trim().trim_end_matches('.').to_owned() }
    }
}

fn spellings(name: &Path) -> [PathBuf; 3] {
    [name.to_owned(), name.with_added_extension("rado"), name.join(MAIN)]
}

impl<F: Files> Files for Shipped<F> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let Ok(inner) = path.strip_prefix(FOLDER) else { return self.0.read(path) };
        let missing = || io::Error::new(ErrorKind::NotFound, "no such file is shipped");
        LOGICS.get_file(tidy(inner)).map(|file| file.contents().to_vec()).ok_or_else(missing)
    }

    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        if path.starts_with(FOLDER) { Ok(tidy(path)) } else { self.0.identify(path) }
    }

    fn find(&self, name: &Path) -> io::Result<PathBuf> {
        if name.extension().is_some_and(|it| it == "rado") {
            return Ok(name.to_owned());
        }
        // A file that is there but unreadable still wins, so that its error is seen.
        let is_there = |path: &PathBuf| {
            let absent = [ErrorKind::NotFound, ErrorKind::IsADirectory, ErrorKind::NotADirectory];
            !self.read(path).is_err_and(|error| absent.contains(&error.kind()))
        };
        if let Some(own) = spellings(name).into_iter().find(is_there) {
            return Ok(own);
        }
        let (names, written): (Vec<_>, _) =
            (ShippedLogic::all().into_iter().map(|it| it.name).collect(), name.to_string_lossy());
        if let Some(shipped) = names.iter().find(|it| it.eq_ignore_ascii_case(written.trim())) {
            let paths = spellings(&Path::new(FOLDER).join(shipped));
            return Ok(paths.into_iter().find(is_there).expect("a shipped logic has a file"));
        }
        let by_last_part = names.iter().map(String::as_str).find(|it| Path::new(it).ends_with(name));
        let hint = match by_last_part.or_else(|| suggest(&written, names.iter().map(String::as_str))) {
            Some(nearest) => format!("did you mean the shipped logic `{nearest}`?"),
            None if name.extension().is_some() => return Ok(name.to_owned()),
            None => format!("the shipped logics are {}", names.join(", ")),
        };
        let error = self.read(name).err().unwrap_or_else(|| ErrorKind::NotFound.into());
        Err(io::Error::new(error.kind(), format!("{error}; {hint}")))
    }
}
