//! A folder of definition files to [`Definitions`], or to all that is wrong with them.

mod effects;
mod events;
mod schema;
mod sheet;
mod start;
mod template;
mod things;
mod vocabulary;

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use indexmap::{IndexMap, IndexSet};
use rado::kit::{DataError, parse_json, read_text};
use rado::{Disk, LoadError};

use self::sheet::Language;
use crate::common::{Checked, Failure, Place};
use crate::definitions::Definitions;

/// The name and text of each file in `definitions/`.
pub fn built_in() -> Vec<(&'static Path, &'static str)> {
    static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/legends/definitions");
    FOLDER
        .files()
        .filter_map(|file| Some((file.path(), file.contents_utf8()?)))
        .filter(|it| is_definition(it.0))
        .collect()
}

/// The definitions in this folder's `.json` and `.rado` files.
pub fn load(folder: &Path) -> Result<Definitions, Failure> {
    let paths =
        std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.map_err(|error| DataError::new(folder, error))?;
    paths.retain(|path| is_definition(path));
    paths.sort();
    let texts = paths.iter().map(|path| Ok((path, read_text(&Disk, path)?)));
    compile(&texts.collect::<Result<Vec<_>, DataError>>()?)
}

fn is_definition(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !is_hidden && (has_extension(path, "json") || has_extension(path, "rado"))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The definitions in these files, each a name and a text.
pub fn compile(files: &[(impl AsRef<Path>, impl AsRef<str>)]) -> Result<Definitions, Failure> {
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_ref(), text.as_ref())).collect();
    definitions(&files).map_err(|Fault(report)| {
        Failure::BadInput(report.strip_prefix("error: ").unwrap_or(&report).to_owned())
    })
}

fn definitions(files: &[(&Path, &str)]) -> Compiled<Definitions> {
    let (rules, data): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| has_extension(path, "rado"));
    let written = Written::read(&data)?;
    let (place, start) =
        written.start.as_ref().ok_or(Fault("error: no definition file has a \"start\"".into()))?;
    let vocabulary = vocabulary::compile(&written, place, start)?;
    let language = Language::new(&vocabulary, &rules)?;

    let bonds = events::bonds(&written);
    let things = each((0..written.things.len()).map(|id| things::compile(&language, &written, id)));
    let events =
        each(written.events.iter().map(|(name, (place, event))| {
            Ok((name.clone(), events::compile(&language, &bonds, place, event)?))
        }));
    let ((mut things, events), start) = both(both(things, events), start::compile(&language, place, start))?;
    for (index, (_, event)) in events.iter().enumerate() {
        event.subject.iter().for_each(|&subject| things[subject].events.push(index));
    }
    Ok(Definitions { vocabulary, things, events: events.into_iter().collect(), start })
}

/// Sorted by name.
type Named<T> = IndexMap<String, (Place, T)>;

/// All the files together.
#[derive(Default)]
struct Written {
    aspects: Named<Vec<String>>,
    words: Named<Vec<String>>,
    things: Named<schema::Thing>,
    events: Named<schema::Event>,
    start: Option<(Place, schema::Start)>,
}

impl Written {
    fn read(files: &[(&Path, &str)]) -> Compiled<Self> {
        let mut all = Self::default();
        each(files.iter().map(|&(path, text)| {
            let file: schema::File = parse_json(path, text)?;
            let place = |section| Place::of(path).field(section);
            merge(&mut all.aspects, &place("aspects"), file.aspects)?;
            merge(&mut all.words, &place("words"), file.words)?;
            merge(&mut all.things, &place("things"), file.things)?;
            merge(&mut all.events, &place("events"), file.events)?;
            match file.start.and_then(|start| all.start.replace((place("start"), start))) {
                Some((first, _)) => Err(defined_twice(&place("start"), &first).into()),
                None => Ok(()),
            }
        }))?;
        Ok(all)
    }
}

fn merge<T>(all: &mut Named<T>, section: &Place, more: IndexMap<String, T>) -> Checked<()> {
    for (name, value) in more {
        let place = section.field(&name);
        if let Some((first, _)) = all.insert(name, (place.clone(), value)) {
            return Err(defined_twice(&place, &first));
        }
    }
    all.sort_keys();
    Ok(())
}

fn defined_twice(place: &Place, first: &Place) -> DataError {
    place.fault(format_args!("it is already defined, in {first}"))
}

/// Errors as they are shown, with a blank line between them.
struct Fault(String);

type Compiled<T> = Result<T, Fault>;

impl From<DataError> for Fault {
    fn from(error: DataError) -> Self {
        Self(format!("error: {error}"))
    }
}

impl From<LoadError> for Fault {
    fn from(error: LoadError) -> Self {
        Self(error.to_string())
    }
}

/// Like `collect`, but with every error. One that many definitions inherit is told once.
fn each<T>(results: impl Iterator<Item = Compiled<T>>) -> Compiled<Vec<T>> {
    let (mut values, mut errors) = (Vec::new(), IndexSet::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(Fault(report)) => errors.extend(report.split("\n\n").map(str::to_owned)),
        }
    }
    if errors.is_empty() { Ok(values) } else { Err(Fault(Vec::from_iter(errors).join("\n\n"))) }
}

fn both<A, B>(a: Compiled<A>, b: Compiled<B>) -> Compiled<(A, B)> {
    match (a, b) {
        (Err(Fault(a)), Err(Fault(b))) => Err(Fault(format!("{a}\n\n{b}"))),
        (a, b) => Ok((a?, b?)),
    }
}
