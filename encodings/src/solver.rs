//! The questions that can be asked of a formula, whichever engine answers.

use rustc_hash::FxHashSet;

use crate::sat::Sat;
use crate::{Bool, Budget, Formula, Model, Unknown};

/// A solver back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// The pure-Rust SAT solver.
    Varisat,
    /// The SMT solver, present with the `z3` feature.
    Z3,
}

impl Engine {
    /// Whether this build has the engine.
    pub const fn is_available(self) -> bool {
        cfg!(feature = "z3") || matches!(self, Self::Varisat)
    }

    /// `"varisat"` or `"z3"`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Varisat => "varisat",
            Self::Z3 => "z3",
        }
    }
}

/// What an engine must do. After an error it is dropped.
pub(crate) trait Backend {
    /// Takes in the formula's new assertions, and says whether the assumptions can hold with them all.
    fn check(&mut self, f: &Formula, assuming: &[Bool]) -> Result<bool, Unknown>;

    /// The model of the last check, which said yes.
    fn model(&self, f: &Formula) -> Result<Model, Unknown>;

    /// The assumptions that the last check, which said no, rests on.
    fn core(&mut self, f: &Formula, assuming: &[Bool]) -> Result<Vec<Bool>, Unknown>;

    /// A model in which as few of `steps` hold as can, if the engine has an optimiser that finds one.
    fn fewest(&mut self, _: &Formula, _assuming: &[Bool], _steps: &[Bool]) -> Result<Option<Model>, Unknown> {
        Ok(None)
    }
}

/// Answers questions about one growing [`Formula`], and keeps what it learns between them.
///
/// Every call must pass the same formula; new terms and assertions are picked up. A call may add terms to
/// it, never assertions. After an [`Unknown`], every later call gives the same.
pub struct Solver {
    backend: Result<Box<dyn Backend>, Unknown>,
    engine: Engine,
    budget: Budget,
}

impl Solver {
    /// A solver whose calls all share `budget`. With an engine that isn't available, they give up.
    pub fn new(engine: Engine, budget: &Budget) -> Self {
        let backend: Result<Box<dyn Backend>, Unknown> = match engine {
            Engine::Varisat => Ok(Box::new(Sat::new(budget))),
            #[cfg(feature = "z3")]
            Engine::Z3 => Ok(Box::new(crate::smt::Smt::new(budget))),
            #[cfg(not(feature = "z3"))]
            Engine::Z3 => Err(Unknown::GaveUp("this build has no z3".into())),
        };
        Self { backend, engine, budget: budget.clone() }
    }

    /// A model of the assertions and of `assuming`, or `None` if there is none.
    pub fn solve(&mut self, f: &mut Formula, assuming: &[Bool]) -> Result<Option<Model>, Unknown> {
        self.run(f, |backend| backend.check(f, assuming)?.then(|| backend.model(f)).transpose())
    }

    /// Some of `assuming`, in their order and each once, that no model satisfies; `None` if one satisfies
    /// them all. The core need not be minimal.
    pub fn core(&mut self, f: &mut Formula, assuming: &[Bool]) -> Result<Option<Vec<Bool>>, Unknown> {
        self.run(f, |backend| {
            if backend.check(f, assuming)? {
                return Ok(None);
            }
            let mut core: FxHashSet<Bool> = backend.core(f, assuming)?.into_iter().collect();
            Ok(Some(assuming.iter().copied().filter(|b| core.remove(b)).collect()))
        })
    }

    /// A solver like this one that has seen nothing yet.
    pub(crate) fn fresh(&self) -> Self {
        Self::new(self.engine, &self.budget)
    }

    pub(crate) fn run<T>(
        &mut self,
        f: &Formula,
        job: impl FnOnce(&mut dyn Backend) -> Result<T, Unknown>,
    ) -> Result<T, Unknown> {
        let backend = self.backend.as_mut().map_err(|unknown| unknown.clone())?;
        let result = match f.fault {
            Some(fault) => Err(Unknown::GaveUp(fault.into())),
            None => self.budget.check().and_then(|()| job(backend.as_mut())),
        };
        result.inspect_err(|unknown| self.backend = Err(unknown.clone()))
    }
}
