//! Reading and writing a user's files.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::syntax::json::{DistinctKeys, explain};
use crate::syntax::limits;
use crate::{Files, decode_text};

/// What is wrong with a data file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {message}", file.display())]
pub struct DataError {
    /// The file at fault.
    pub file: PathBuf,
    /// The place in that file, and what is wrong there.
    pub message: String,
}

impl DataError {
    /// A problem with the file as a whole.
    pub fn new(file: &Path, message: impl Display) -> Self {
        Self { file: file.to_owned(), message: message.to_string() }
    }

    /// A problem at one place in the file.
    pub fn at(file: &Path, place: impl Display, problem: impl Display) -> Self {
        Self::new(file, format_args!("{place}: {problem}"))
    }
}

/// The text of a file in UTF-8 or UTF-16, within the limit on a logic's files.
pub fn read_text(files: &dyn Files, file: &Path) -> Result<String, DataError> {
    let bytes = files.read(file).map_err(|error| DataError::new(file, error))?;
    if bytes.len() > limits::FILE_SIZE {
        return Err(DataError::new(file, format_args!("it is over {} MiB", limits::FILE_SIZE >> 20)));
    }
    decode_text(&bytes).map_err(|error| DataError::new(file, error))
}

/// The value in a JSON file.
pub fn read_json<T: DeserializeOwned>(files: &dyn Files, file: &Path) -> Result<T, DataError> {
    parse_json(file, &read_text(files, file)?)
}

/// The value in `text`, which errors say came from `file`. An error has the line, the column and the path of
/// the field. A key that is given twice is an error, and so is a misspelt field of a type that has
/// `#[serde(deny_unknown_fields)]`.
///
/// ```
/// #[derive(Debug, serde::Deserialize)]
/// #[serde(deny_unknown_fields)]
/// struct Room {
///     chests: u32,
/// }
///
/// let rooms = rado::kit::parse_json::<Vec<Room>>("rooms.json".as_ref(), r#"[{"chest": 2}]"#);
/// assert_eq!(
///     rooms.unwrap_err().to_string(),
///     "rooms.json: line 1, column 9: [0].chest: there is no field `chest`; did you mean `chests`?"
/// );
/// ```
pub fn parse_json<T: DeserializeOwned>(file: &Path, text: &str) -> Result<T, DataError> {
    let text = text.trim_start_matches('\u{feff}');
    deserialize::<DistinctKeys>(file, text)?;
    deserialize(file, text)
}

fn deserialize<T: DeserializeOwned>(file: &Path, text: &str) -> Result<T, DataError> {
    serde_json::from_str(text).map_err(|error| {
        let (place, problem) = explain(text, &error);
        // Tracking the path is slow, so only a text that has failed is read that way.
        match serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(text)) {
            Err(again) if error.is_data() && again.path().iter().len() > 0 => {
                DataError::at(file, format_args!("{place}: {}", again.path()), problem)
            }
            _ => DataError::at(file, place, problem),
        }
    })
}

/// Replaces a file in one step, so that a failure leaves it as it was. Through a symbolic link, it is the target
/// that is replaced. A folder, a device or a pipe is refused.
pub fn write_whole(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let replaced = path.metadata().ok();
    if replaced.as_ref().is_some_and(|replaced| !replaced.is_file()) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "only a regular file can be replaced"));
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().unwrap_or(&target);
    // Unlike `tempfile_in`, this gives the file the user's usual permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    if let Some(replaced) = replaced {
        file.as_file().set_permissions(replaced.permissions())?;
    }
    file.as_file_mut().write_all(contents.as_ref())?;
    file.persist(target)?;
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_a_regular_file_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        write_whole(&link, "new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "new");
        assert_eq!(write_whole(folder.path(), "").unwrap_err().kind(), io::ErrorKind::InvalidInput);
    }
}
