//! Minimal and least models. Every bound is an assumption, so the solver stays fit for other questions.

use rustc_hash::FxHashSet;

use crate::{Bool, Formula, Int, Model, Solver, Unknown};

/// Each core raises the lower bound by one. Past this many for each term of the sum, bisection is quicker.
const CORES_PER_TERM: i128 = 8;
/// Cores are drawn from one assumption for each step that a term can take, and from at most this many.
const MOST_STEPS: i128 = 20_000;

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

    /// A model with the least sum of `over`. Small sums are found by cores or z3's optimiser, large ones by
    /// bisection.
    pub fn minimize(
        &mut self,
        f: &mut Formula,
        assuming: &[Bool],
        over: &[Int],
    ) -> Result<Option<Model>, Unknown> {
        let total = f.sum(over.iter().map(|&x| (1, x)));
        let Some(minimal) = self.minimal_model(f, assuming, over)? else { return Ok(None) };
        let excess: i128 = over.iter().map(|&x| minimal.exact(f, x) - f.low(x)).sum();
        // No term of a least model is more than `excess` steps up, so one step more rules out the rest.
        let heights: Vec<i128> = over.iter().map(|&x| f.span(x).min(excess + 1)).collect();
        if excess <= 1
            || excess > CORES_PER_TERM * over.len() as i128
            || heights.iter().sum::<i128>() > MOST_STEPS
        {
            return self.bisect(f, assuming.to_vec(), total, minimal).map(Some);
        }
        let mut steps = Vec::new();
        for (&x, height) in over.iter().zip(heights) {
            steps.extend((1..=height).rev().map(|step| f.reaches(x, f.low(x) + step)));
        }
        if let Some(least) = self.run(f, |backend| backend.fewest(f, assuming, &steps))? {
            return Ok(Some(least));
        }
        // The counters that cores bring would slow every later question, so they go to another solver.
        Ok(Some(self.fresh().relax_cores(f, assuming, &steps, excess)?.unwrap_or(minimal)))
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

    /// A model in which as few of `steps` hold as can, or `None` if that is no fewer than `to_beat`.
    ///
    /// This is the OLL algorithm. Every step is capped at 0. A core shows that one of its terms must exceed
    /// its cap: each gets one more, and a new term, capped at 1, counts those that use it. The cost of a
    /// model is then the number of cores plus what the terms exceed their caps by, so the first model
    /// within the caps is a least one.
    fn relax_cores(
        &mut self,
        f: &mut Formula,
        assuming: &[Bool],
        steps: &[Bool],
        to_beat: i128,
    ) -> Result<Option<Model>, Unknown> {
        let mut capped: Vec<(Int, i128)> = steps.iter().map(|&step| (f.indicator(step), 0)).collect();
        // New terms wait until the others have a model: disjoint cores are small and quick to find.
        let mut waiting = Vec::new();
        let mut cores = 0;
        while cores < to_beat {
            capped.retain(|&(x, cap)| cap < f.range(x).1);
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
            for ((_, cap), within) in
                capped.iter_mut().zip(within).filter(|(_, within)| core.contains(within))
            {
                *cap += 1;
                exceeding.push((1, f.indicator(!within)));
            }
            waiting.push((f.sum(exceeding), 1));
            cores += 1;
        }
        Ok(None)
    }
}

/// The assumptions, and that no term of `over` is higher than in `model`.
fn caps(f: &mut Formula, assuming: &[Bool], over: &[Int], model: &Model) -> Vec<Bool> {
    assuming.iter().copied().chain(over.iter().map(|&x| !f.reaches(x, model.exact(f, x) + 1))).collect()
}
