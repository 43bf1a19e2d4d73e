//! Minimal and least models. Every bound is an assumption, so the solver stays fit for other questions.

use rustc_hash::FxHashSet;

use crate::{Bool, Formula, Int, Model, Solver, Unknown};

/// Cores raise the lower bound by one at a time. They are used while that takes at most this many steps
/// for each term of the sum.
const CORE_STEPS_PER_TERM: i128 = 8;

impl Solver {
    /// A model such that no other is at most as high on all of `over`, and lower on one.
    pub fn minimal_model(
        &mut self,
        f: &mut Formula,
        assuming: &[Bool],
        over: &[Int],
    ) -> Result<Option<Model>, Unknown> {
        let Some(mut best) = self.solve(f, assuming)? else { return Ok(None) };
        // The terms that may still fall. Each round settles one for good, since the caps only tighten.
        let mut open = over.to_vec();
        loop {
            let falls: Vec<Bool> = open.iter().map(|&x| !f.reaches(x, best.exact(f, x))).collect();
            let mut capped = caps(f, assuming, over, &best);
            capped.push(f.any(falls.iter().copied()));
            let Some(better) = self.solve(f, &capped)? else { return Ok(Some(best)) };
            let fallen = falls.iter().position(|&fell| better.boolean(f, fell)).expect("one was assumed");
            let capped = caps(f, assuming, over, &better);
            best = self.bisect(f, capped, open.swap_remove(fallen), better)?;
        }
    }

    /// A model with the least sum of `over`.
    pub fn minimize(
        &mut self,
        f: &mut Formula,
        assuming: &[Bool],
        over: &[Int],
    ) -> Result<Option<Model>, Unknown> {
        let total = f.sum(over.iter().map(|&x| (1, x)));
        let Some(first) = self.solve(f, assuming)? else { return Ok(None) };
        let excess: i128 = over.iter().map(|&x| first.exact(f, x) - f.low(x)).sum();
        if excess <= CORE_STEPS_PER_TERM * over.len() as i128 {
            return self.relax_cores(f, assuming, over);
        }
        let start = self.run(f, |backend| backend.optimize(f, assuming, total))?.unwrap_or(first);
        self.bisect(f, assuming.to_vec(), total, start).map(Some)
    }

    /// Improves `best` until `x` is as low as `assuming` allows.
    fn bisect(
        &mut self,
        f: &mut Formula,
        mut assuming: Vec<Bool>,
        x: Int,
        mut best: Model,
    ) -> Result<Model, Unknown> {
        let mut low = f.low(x);
        for round in 0.. {
            let high = best.exact(f, x);
            // The answer is most often at one of the ends.
            let probe = match round {
                _ if low == high => break,
                0 => high - 1,
                1 => low,
                _ => low + (high - low) / 2,
            };
            assuming.push(!f.reaches(x, probe + 1));
            match self.solve(f, &assuming)? {
                Some(better) => best = better,
                None => low = probe + 1,
            }
            assuming.pop();
        }
        Ok(best)
    }

    /// The OLL algorithm. Every term is capped at its low bound. A core shows that one of its terms must
    /// exceed its cap: each gets one more, and a new term, capped at one, counts those that use it. The
    /// sum is always the number of cores so far plus what the terms exceed their caps by, so the first
    /// model within the caps is a least one.
    fn relax_cores(
        &mut self,
        f: &mut Formula,
        assuming: &[Bool],
        over: &[Int],
    ) -> Result<Option<Model>, Unknown> {
        let mut capped: Vec<(Int, i128)> = over.iter().map(|&x| (x, f.low(x))).collect();
        // New terms wait until the others have a model: disjoint cores are small and quick to find.
        let mut waiting = Vec::new();
        loop {
            let within: Vec<Bool> = capped.iter().map(|&(x, cap)| !f.reaches(x, cap + 1)).collect();
            let Some(core) = self.core(f, &[assuming, &within].concat())? else {
                if waiting.is_empty() {
                    return self.run(f, |backend| backend.model(f)).map(Some);
                }
                capped.append(&mut waiting);
                continue;
            };
            let core: FxHashSet<Bool> = core.into_iter().collect();
            let mut exceeding = Vec::new();
            for ((_, cap), &within) in capped.iter_mut().zip(&within) {
                if within != Bool::TRUE && core.contains(&within) {
                    *cap += 1;
                    exceeding.push((1, f.indicator(!within)));
                }
            }
            if exceeding.is_empty() {
                return Ok(None);
            }
            waiting.push((f.sum(exceeding), 1));
        }
    }
}

/// The assumptions, and that no term of `over` is higher than in `model`.
fn caps(f: &mut Formula, assuming: &[Bool], over: &[Int], model: &Model) -> Vec<Bool> {
    assuming.iter().copied().chain(over.iter().map(|&x| !f.reaches(x, model.exact(f, x) + 1))).collect()
}
