//! Files to a [`Logic`]: names resolved and types checked in every branch, with the settings still open.

mod check;
pub(crate) mod cycle;
mod domain;
mod expression;
pub(crate) mod faults;
mod files;
mod head;
mod load;
pub(crate) mod program;
mod range;
mod settings;
mod shipped;
pub(crate) mod term;
mod walk;

use std::path::Path;
use std::sync::Arc;

pub use domain::Domain;
pub use expression::{Expression, Wanted};
pub use files::{Disk, Files, Folder, Memory};
pub use head::Head;
use load::{Library, Loader};
use program::Program;
pub use range::Range;
pub(crate) use range::{Fault, Operator};
pub use settings::{Preset, Setting, Settings};
pub use shipped::{Shipped, ShippedLogic};

use crate::syntax::{LoadError, Problems, Sources};

/// A game's logic, loaded and checked. Choosing its settings gives a [`World`](crate::World). Clones are cheap.
///
/// ```
/// use rado::Logic;
///
/// let logic = Logic::from_text(
///     "cave.rado",
///     "setting hearts: 0 to 2 = 1
///      item Lamp
///      item Heart * hearts
///      location Porch
///      location Shelf
///      location Cellar needs Lamp
///      goal collected(Cellar)",
/// )?;
/// let world = logic.configure(&logic.choose(&[], &[(0, 2)])?)?;
/// assert_eq!(world.items()[1].pool, 2);
///
/// let remix = logic.with_text("remix.rado", "override Cellar needs Lump");
/// assert_eq!(remix.unwrap_err().diagnostics()[0].hint.as_deref(), Some("did you mean `Lamp`?"));
/// # Ok::<(), rado::LoadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Logic {
    library: Arc<Library>,
    pub(crate) program: Arc<Program>,
}

impl Logic {
    /// Loads files from disk, or [shipped](Shipped) logics by name, in this order.
    pub fn load<P: AsRef<Path>>(paths: &[P]) -> Result<Self, LoadError> {
        Self::load_from(&Shipped(Disk), paths)
    }

    /// Loads these of `files`, in this order.
    pub fn load_from<P: AsRef<Path>>(files: &dyn Files, paths: &[P]) -> Result<Self, LoadError> {
        Self::extend(Library::default(), files, |loader| {
            paths.iter().for_each(|path| loader.add_file(path.as_ref()));
        })
    }

    /// Loads one text, which errors call `name`. It cannot `include`; for that, see [`Memory`].
    pub fn from_text(name: &str, text: &str) -> Result<Self, LoadError> {
        Self::load_from(&Memory::new().with(name, text), &[name])
    }

    /// This logic followed by another file, such as one of overrides.
    pub fn with_file(&self, files: &dyn Files, path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::extend(Library::clone(&self.library), files, |loader| loader.add_file(path.as_ref()))
    }

    /// This logic followed by more text, which errors call `name`.
    pub fn with_text(&self, name: &str, text: &str) -> Result<Self, LoadError> {
        self.with_file(&Memory::new().with(name, text), name)
    }

    /// A hash of the tokens in load order, as 16 hexadecimal digits. Comments, spacing, line endings, the
    /// platform and the folder that holds the files do not change it. It detects edits, not forgery.
    pub fn fingerprint(&self) -> String {
        format!("{:016x}", self.library.digest.0)
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.library.sources
    }

    fn extend(
        mut library: Library,
        files: &dyn Files,
        add: impl FnOnce(&mut Loader),
    ) -> Result<Self, LoadError> {
        let mut problems = Problems::default();
        add(&mut Loader::new(files, &mut library, &mut problems));
        // A statement lost to a syntax error would come back as an unknown name at each of its uses.
        problems.finish(&library.sources)?;
        let program = check::check(&library, &[])?;
        Ok(Self { library: Arc::new(library), program: Arc::new(program) })
    }
}
