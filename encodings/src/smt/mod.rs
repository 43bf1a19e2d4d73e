//! The z3 back end. All solvers of a thread share its z3 context, which is costly to make.

mod terms;
mod watchdog;

use rustc_hash::{FxHashMap, FxHashSet};
use z3::{Optimize, Params, SatResult, ast};

use self::terms::Terms;
use crate::acyclic::Clauses;
use crate::solver::Backend;
use crate::{Bool, Budget, Formula, Model, Unknown};

pub(crate) struct Smt {
    solver: z3::Solver,
    terms: Terms,
    /// z3 assumes only literals, so each assumption gets a variable that implies it.
    switches: FxHashMap<Bool, ast::Bool>,
    /// How many of the formula's assertions are among the facts.
    asserted: usize,
    /// How many of the facts the solver has.
    loaded: usize,
    budget: Budget,
}

/// Left alone, z3 takes over SIGINT while it runs, and Ctrl-C would end only the current check.
fn parameters() -> Params {
    let mut parameters = Params::new();
    parameters.set_bool("ctrl_c", false);
    parameters
}

/// Each problem gets its own. One that is used again after a `pop` is cheaper, but in 4.8.12 it sometimes says that
/// a satisfiable problem is not.
fn new_solver() -> z3::Solver {
    // Naming the logic makes a solver several times cheaper to create. It still takes pseudo-booleans.
    let solver = z3::Solver::new_for_logic("QF_LIA").unwrap_or_default();
    let mut parameters = parameters();
    // Go straight to the incremental solver, which keeps what it learns.
    parameters.set_bool("ignore_solver1", true);
    solver.set_params(&parameters);
    solver
}

impl Smt {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self {
            solver: new_solver(),
            terms: Terms::default(),
            switches: FxHashMap::default(),
            asserted: 0,
            loaded: 0,
            budget: budget.clone(),
        }
    }

    fn switch(&mut self, b: Bool) -> ast::Bool {
        let switch = self.switches.entry(b).or_insert_with(|| {
            let switch = self.terms.fresh();
            self.terms.facts.push(switch.implies(self.terms.boolean(b)));
            switch
        });
        switch.clone()
    }

    /// Runs a search under the budget.
    fn search(&self, job: impl FnOnce() -> SatResult) -> Result<SatResult, Unknown> {
        let result = watchdog::watched(&self.budget, job);
        // An interrupt stays pending in the shared context, where it would fail other solvers' calls,
        // until a check starts.
        self.budget.check().inspect_err(|_| _ = new_solver().check())?;
        Ok(result)
    }
}

impl Backend for Smt {
    fn check(&mut self, f: &Formula, assuming: &[Bool]) -> Result<bool, Unknown> {
        let assertions = &f.assertions[self.asserted..];
        self.asserted = f.assertions.len();
        self.terms.translate(f, assertions.iter().chain(assuming).map(|b| b.node()), &self.budget)?;
        for &assertion in assertions {
            self.terms.facts.push(self.terms.boolean(assertion));
        }
        let switches: Vec<_> = assuming.iter().map(|&b| self.switch(b)).collect();
        for fact in &self.terms.facts[self.loaded..] {
            self.budget.check()?;
            self.solver.assert(fact);
        }
        self.loaded = self.terms.facts.len();
        match self.search(|| self.solver.check_assumptions(&switches))? {
            SatResult::Sat => Ok(true),
            SatResult::Unsat => Ok(false),
            SatResult::Unknown => Err(Unknown::GaveUp(format!(
                "z3 gave up: {}",
                self.solver.get_reason_unknown().unwrap_or_default()
            ))),
        }
    }

    fn model(&self, f: &Formula) -> Result<Model, Unknown> {
        let model = self.solver.get_model().ok_or_else(|| self.budget.explain("z3 gave no model"))?;
        Ok(self.terms.read(f, &model))
    }

    fn core(&mut self, _: &Formula, assuming: &[Bool]) -> Result<Vec<Bool>, Unknown> {
        let blamed: FxHashSet<ast::Bool> = self.solver.get_unsat_core().into_iter().collect();
        Ok(assuming.iter().copied().filter(|b| blamed.contains(&self.switches[b])).collect())
    }

    fn fewest(&mut self, f: &Formula, assuming: &[Bool], steps: &[Bool]) -> Result<Option<Model>, Unknown> {
        self.terms.translate(f, steps.iter().map(|step| step.node()), &self.budget)?;
        let optimizer = Optimize::new();
        optimizer.set_params(&parameters());
        steps.iter().for_each(|&step| optimizer.assert_soft(&self.terms.boolean(!step), 1, None));
        for fact in &self.terms.facts {
            self.budget.check()?;
            optimizer.assert(fact);
        }
        assuming.iter().for_each(|&b| optimizer.assert(self.terms.boolean(b)));
        let found = self.search(|| optimizer.check(&[]))? == SatResult::Sat;
        Ok(found.then(|| optimizer.get_model()).flatten().map(|model| self.terms.read(f, &model)))
    }
}
