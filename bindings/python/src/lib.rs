//! `rado._native`: requests and replies as Python objects. The package around it adds types and exceptions.

mod interrupt;
mod kept;
mod reply;
mod request;

use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rado::query::{Newer, Query, QueryError, Request, Session};
use rado::{Budget, Files, Folder, LoadError, Logic, Memory, Shipped, ShippedLogic};
use serde::Serialize;

use kept::Kept;

pyo3::import_exception!(rado._errors, LogicError);
pyo3::import_exception!(rado._errors, ReadError);

/// Runs `job` on a new stack if this thread's is small.
fn with_room<T>(job: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(rado::STACK_BYTES / 2, rado::STACK_BYTES, job)
}

#[pyclass(frozen, name = "Session", module = "rado._native")]
struct Loaded {
    session: ManuallyDrop<Session>,
    kept: Mutex<Kept>,
}

impl Drop for Loaded {
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        with_room(|| unsafe { ManuallyDrop::drop(&mut self.session) });
    }
}

#[pymethods]
impl Loaded {
    #[staticmethod]
    fn from_disk(py: Python, paths: Vec<PathBuf>) -> PyResult<Self> {
        Self::load(py, || Logic::load(&paths))
    }

    #[staticmethod]
    fn from_folder(py: Python, folder: PathBuf, paths: Vec<PathBuf>) -> PyResult<Self> {
        let unreadable = |error| ReadError::new_err(format!("cannot read `{}`: {error}", folder.display()));
        Self::load_from(py, Folder::new(&folder).map_err(unreadable)?, &paths)
    }

    #[staticmethod]
    fn from_memory(py: Python, files: Vec<(PathBuf, PyBackedBytes)>, paths: Vec<PathBuf>) -> PyResult<Self> {
        Self::load_from(
            py,
            files.iter().fold(Memory::new(), |all, (path, bytes)| all.with(path, bytes)),
            &paths,
        )
    }

    fn with_text(&self, py: Python, name: &str, text: &str) -> PyResult<Self> {
        Self::load(py, || self.session.logic().with_text(name, text))
    }

    fn fingerprint(&self) -> String {
        self.session.logic().fingerprint()
    }

    /// The reply, which may hold `error` or `unknown`. `newer` is the logic that a `diff` compares with.
    fn ask<'py>(
        &self,
        request: &Bound<'py, PyAny>,
        is_main_thread: bool,
        newer: Option<&Self>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = request.py();
        let (json, began) = (request::to_json(request)?, Instant::now());
        with_room(|| {
            let answer = |switch: &Budget| {
                let mut request = Request::from_json(&json)?;
                if let (Query::Diff(diff), Some(newer)) = (&mut request.query, newer) {
                    diff.new = Newer::Logic(newer.session.logic().clone());
                }
                let left = Duration::from_millis(request.budget_ms).saturating_sub(began.elapsed());
                self.session.ask_within(&request, switch.at_most(left))
            };
            match interrupt::detach(py, is_main_thread, answer)? {
                Ok(reply) => self.objects(py, &reply),
                Err(error) => self.objects(py, &failure(&error, began.elapsed())),
            }
        })
    }
}

impl Loaded {
    fn load_from(py: Python, files: impl Files, paths: &[PathBuf]) -> PyResult<Self> {
        Self::load(py, || Logic::load_from(&Shipped(files), paths))
    }

    fn load(py: Python, load: impl FnOnce() -> Result<Logic, LoadError> + Send) -> PyResult<Self> {
        let error = match py.detach(|| with_room(|| load().map(Session::new))) {
            Ok(session) => {
                return Ok(Self { session: ManuallyDrop::new(session), kept: Mutex::default() });
            }
            Err(error) => error,
        };
        let (message, is_unreadable) = (error.to_string(), error.is_unreadable());
        let diagnostics = &failure(&error.into(), Duration::ZERO)["diagnostics"];
        let details = (message, reply::objects(py, &mut Kept::default(), diagnostics)?.unbind());
        Err(if is_unreadable { ReadError::new_err(details) } else { LogicError::new_err(details) })
    }

    fn objects<'py>(&self, py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
        // No Python code runs meanwhile, so the GIL stays here and nobody waits for the lock.
        reply::objects(py, &mut self.kept.lock().unwrap_or_else(PoisonError::into_inner), value)
    }
}

fn failure(error: &QueryError, spent: Duration) -> serde_json::Value {
    error.to_json(spent).parse().expect("a reply is JSON")
}

#[pymodule]
mod _native {
    use super::*;

    #[pymodule_export]
    use super::Loaded;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn shipped() -> Vec<(String, String)> {
        ShippedLogic::all().into_iter().map(|logic| (logic.name, logic.about)).collect()
    }
}
