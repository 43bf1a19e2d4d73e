//! The varisat back end.

use std::io;

use rustc_hash::FxHashSet;
use varisat::{Lit, ProofFormat};

use crate::cnf::Encoder;
use crate::solver::Backend;
use crate::{Bool, Budget, Formula, Model, Unknown};

/// How many of varisat's cores are tried before settling for all the assumptions.
const CORE_ATTEMPTS: usize = 3;

pub(crate) struct Sat {
    solver: varisat::Solver<'static>,
    encoder: Encoder,
    /// The literal of each assumption of the last check.
    assumed: Vec<Lit>,
    budget: Budget,
}

/// varisat can't be interrupted, but it stops when it fails to write its proof.
struct Tripwire(Budget);

impl io::Write for Tripwire {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.check().map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sat {
    pub(crate) fn new(budget: &Budget) -> Self {
        let mut solver = varisat::Solver::new();
        solver.write_proof(Tripwire(budget.clone()), ProofFormat::Varisat);
        Self { solver, encoder: Encoder::default(), assumed: Vec::new(), budget: budget.clone() }
    }

    fn solve(&mut self, assumed: &[Lit]) -> Result<bool, Unknown> {
        self.solver.assume(assumed);
        self.solver.solve().map_err(|error| self.budget.explain(error))
    }
}

impl Backend for Sat {
    fn check(&mut self, f: &Formula, assuming: &[Bool]) -> Result<bool, Unknown> {
        let assumed = self.encoder.encode(f, assuming, &mut self.solver, &self.budget)?;
        let satisfiable = self.solve(&assumed)?;
        self.assumed = assumed;
        Ok(satisfiable)
    }

    fn model(&self, f: &Formula) -> Result<Model, Unknown> {
        let mut holds = vec![false; self.encoder.variable_count()];
        for literal in self.solver.model().expect("the last check said yes") {
            holds[literal.index()] = literal.is_positive();
        }
        let mut offsets = vec![0; f.len()];
        for digit in self.encoder.digits().iter().filter(|digit| holds[digit.variable.index()]) {
            offsets[digit.node] += digit.worth;
        }
        Ok(Model::new(offsets))
    }

    /// varisat 0.2.2 sometimes leaves a needed assumption out of a core, so each is solved again.
    fn core(&mut self, _: &Formula, assuming: &[Bool]) -> Result<Vec<Bool>, Unknown> {
        let assumed = std::mem::take(&mut self.assumed);
        for _ in 0..CORE_ATTEMPTS {
            let blamed: FxHashSet<Lit> =
                self.solver.failed_core().unwrap_or(&assumed).iter().copied().collect();
            let (core, literals): (Vec<Bool>, Vec<Lit>) =
                assuming.iter().zip(&assumed).filter(|(_, literal)| blamed.contains(literal)).unzip();
            if core.len() == assuming.len() || !self.solve(&literals)? {
                return Ok(core);
            }
            self.solve(&assumed)?;
        }
        Ok(assuming.to_vec())
    }
}
