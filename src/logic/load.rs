//! Reads and parses files and all that they include, each once.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{Files, cycle};
use crate::syntax::ast::{StatementKind, StatementRef, Tree};
use crate::syntax::{Digest, Parsed, Problem, Problems, Reported, Sources, Span, decode_text, limits, parse};

/// The parsed files of a logic.
#[derive(Clone, Debug, Default)]
pub(super) struct Library {
    pub sources: Sources,
    pub tree: Tree,
    /// The outermost statements of each file.
    pub files: Vec<Vec<StatementRef>>,
    /// The file that each `include` stands for.
    pub included: FxHashMap<StatementRef, u32>,
    /// The files that the caller named, in order.
    pub roots: Vec<u32>,
    pub digest: Digest,
    /// So far, counting a file at each `include`.
    size: Size,
}

#[derive(Clone, Copy, Debug, Default)]
struct Size {
    bytes: usize,
    tokens: usize,
}

impl Size {
    fn add(&mut self, other: Self) {
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.tokens = self.tokens.saturating_add(other.tokens);
    }

    /// The limit that it is past, if any.
    fn excess(self) -> Option<String> {
        let bytes = (self.bytes > limits::TOTAL_SIZE).then(|| format!("{} MiB", limits::TOTAL_SIZE >> 20));
        bytes
            .or_else(|| (self.tokens > limits::TOKENS).then(|| format!("{} words and signs", limits::TOKENS)))
    }
}

/// A file together with all that it includes.
#[derive(Clone, Copy)]
struct Loaded {
    file: u32,
    size: Size,
    depth: usize,
    digest: Digest,
}

pub(super) struct Loader<'a> {
    files: &'a dyn Files,
    library: &'a mut Library,
    problems: &'a mut Problems,
    done: FxHashMap<PathBuf, Result<Loaded, Reported>>,
    /// The files being loaded, outermost first, by identity.
    chain: Vec<(PathBuf, u32)>,
}

impl<'a> Loader<'a> {
    pub fn new(files: &'a dyn Files, library: &'a mut Library, problems: &'a mut Problems) -> Self {
        Self { files, library, problems, done: FxHashMap::default(), chain: Vec::new() }
    }

    pub fn add_file(&mut self, name: &Path) {
        let path = self.files.find(name).map_err(|error| self.unreadable(name, None, &error));
        if let Ok(loaded) = path.and_then(|path| self.load(&path, None)) {
            self.library.roots.push(loaded.file);
            self.library.digest.add(&loaded.digest.0.to_le_bytes());
        }
    }

    /// `at` is the `include` that asks for the file.
    fn load(&mut self, path: &Path, at: Option<Span>) -> Result<Loaded, Reported> {
        let identity = self.files.identify(path).map_err(|error| self.unreadable(path, at, &error))?;
        if let Some(first) = self.chain.iter().position(|(other, _)| *other == identity) {
            let name = |(_, file): &(PathBuf, u32)| self.library.sources.name(*file);
            let problem = Problem::new(at, format!("`{}` includes itself", name(&self.chain[first])));
            return Err(self
                .problems
                .report(problem.hint(cycle::hint(self.chain[first..].iter().map(name)))));
        }
        let known = self.done.get(&identity).copied().transpose()?;
        if self.chain.len() + known.map_or(0, |known| known.depth) > limits::INCLUDE_DEPTH {
            let message = format!("includes nest more than {} deep", limits::INCLUDE_DEPTH);
            return Err(self.problems.report(Problem::new(at, message)));
        }
        if let Some(known) = known {
            return self.grow(known.size, at).map(|()| known);
        }
        let loaded = self.read(path, at).and_then(|(file, parsed)| {
            self.chain.push((identity.clone(), file));
            let loaded = self.follow_includes(path, file, &parsed);
            self.chain.pop();
            loaded
        });
        self.done.insert(identity, loaded);
        loaded
    }

    fn read(&mut self, path: &Path, at: Option<Span>) -> Result<(u32, Parsed), Reported> {
        let name = path.display().to_string();
        let bytes = self.files.read(path).map_err(|error| self.unreadable(path, at, &error))?;
        if bytes.len() > limits::FILE_SIZE {
            let message = format!("`{name}` is larger than {} MiB", limits::FILE_SIZE >> 20);
            return Err(self.problems.report(Problem::new(at, message)));
        }
        let text = decode_text(&bytes)
            .map_err(|error| self.problems.report(Problem::new(at, format!("in `{name}`, {error}"))))?;
        self.grow(Size { bytes: text.len(), tokens: 0 }, at)?;
        let Library { sources, tree, files, .. } = &mut *self.library;
        let file = sources.add(name, text);
        let mut parsed = parse(file, sources.text(file), tree, self.problems);
        files.push(std::mem::take(&mut parsed.statements));
        self.grow(Size { bytes: 0, tokens: parsed.tokens }, at)?;
        Ok((file, parsed))
    }

    fn follow_includes(&mut self, path: &Path, file: u32, parsed: &Parsed) -> Result<Loaded, Reported> {
        let size = Size { bytes: self.library.sources.text(file).len(), tokens: parsed.tokens };
        let mut whole = Loaded { file, size, depth: 0, digest: parsed.digest };
        let mut outcome = Ok(());
        for &include in &parsed.includes {
            let statement = &self.library.tree[include];
            let StatementKind::Include(relative) = &statement.kind else { continue };
            let target = path.parent().unwrap_or(Path::new("")).join(&**relative);
            match self.load(&target, Some(statement.span)) {
                Ok(part) => {
                    self.library.included.insert(include, part.file);
                    whole.size.add(part.size);
                    whole.depth = whole.depth.max(part.depth + 1);
                    whole.digest.add(&part.digest.0.to_le_bytes());
                }
                Err(reported) if self.problems.is_full() || self.library.size.excess().is_some() => {
                    return Err(reported);
                }
                Err(reported) => outcome = Err(reported),
            }
        }
        outcome.map(|()| whole)
    }

    fn grow(&mut self, size: Size, at: Option<Span>) -> Result<(), Reported> {
        self.library.size.add(size);
        let Some(limit) = self.library.size.excess() else { return Ok(()) };
        let problem = Problem::new(at, format!("the logic is larger than {limit}"));
        Err(self.problems.report(problem.hint("a file counts each time that it is included")))
    }

    fn unreadable(&mut self, path: &Path, at: Option<Span>, error: &std::io::Error) -> Reported {
        let shown = path.display().to_string();
        let problem =
            Problem::new(at, format!("cannot read `{}`: {error}", shown.replace(char::is_control, "?")));
        match at {
            Some(_) if shown.contains(char::is_control) => {
                self.problems.report(problem.hint("a `\\` starts an escape; write `/` in paths"))
            }
            Some(_) => {
                self.problems.report(problem.hint(
                    "the path is relative to the file that includes it, and letter case and spaces count",
                ))
            }
            None => self.problems.unreadable(problem),
        }
    }
}
