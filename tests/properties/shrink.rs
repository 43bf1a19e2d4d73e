//! Makes a failing logic and question smaller, one greedy change at a time.
//!
//! A change may leave a name dangling or an expression ill typed. The library then refuses the logic, and the
//! change is not kept.

use crate::check::{Engine, Mismatch, Trial};
use crate::model::{Expr, ItemKind, Logic, Op, Place, StepKind, TOP, Table, number};
use crate::question::Question;

#[derive(Clone)]
pub struct Example {
    pub logic: Logic,
    pub question: Question,
}

/// A smaller example that has a mismatch of the same kind.
pub fn shrink(mut example: Example, mut mismatch: Mismatch, engines: &[Engine]) -> (Example, Mismatch) {
    // The second solver's placement is compared with the first's.
    let engines =
        if mismatch.kind.contains("the solvers") { engines.to_vec() } else { vec![mismatch.engine] };
    let mut shrank = true;
    while std::mem::take(&mut shrank) {
        let (mut candidates, mut next) = (smaller(&example), 0);
        while let Some(candidate) = candidates.get(next) {
            let trial = Trial::new(&candidate.logic).ok();
            let found = trial.and_then(|trial| trial.mismatches(&candidate.question, &engines).ok());
            match found.into_iter().flatten().find(|found| found.kind == mismatch.kind) {
                Some(same) => {
                    (example, mismatch, shrank) = (candidate.clone(), same, true);
                    candidates = smaller(&example);
                }
                None => next += 1,
            }
        }
    }
    (example, mismatch)
}

struct Changes<'a> {
    original: &'a Example,
    results: Vec<Example>,
}

impl Changes<'_> {
    fn add(&mut self, change: impl FnOnce(&mut Logic, &mut Question)) {
        let mut example = self.original.clone();
        change(&mut example.logic, &mut example.question);
        example.forget_what_is_gone();
        self.results.push(example);
    }

    fn drop_each<T>(&mut self, table: fn(&mut Logic) -> &mut Table<T>) {
        for id in table(&mut self.original.logic.clone()).ids() {
            self.add(|logic, _| table(logic).drop(id));
        }
    }
}

fn smaller(example: &Example) -> Vec<Example> {
    let mut changes = Changes { original: example, results: Vec::new() };
    changes.drop_each(|logic| &mut logic.constraints);
    changes.drop_each(|logic| &mut logic.steps);
    changes.drop_each(|logic| &mut logic.shuffles);
    changes.of_question();
    changes.of_items();
    changes.of_places();
    changes.of_code();
    changes.drop_each(|logic| &mut logic.rules);
    changes.drop_each(|logic| &mut logic.variables);
    changes.drop_each(|logic| &mut logic.resources);
    changes.drop_each(|logic| &mut logic.randoms);
    changes.drop_each(|logic| &mut logic.settings);
    changes.results.retain(|result| result.logic.pool().len() <= result.logic.open_locations().len());
    changes.results
}

impl Changes<'_> {
    fn of_question(&mut self) {
        let Question { given, progress, .. } = &self.original.question;
        for location in given.items.keys() {
            self.add(|_, question| _ = question.given.items.remove(location));
        }
        for item in progress.have.keys() {
            self.add(|_, question| _ = question.progress.have.remove(item));
        }
        for step in progress.done.iter().chain(&progress.skip) {
            self.add(|_, question| {
                question.progress.done.retain(|other| other != step);
                question.progress.skip.retain(|other| other != step);
            });
        }
        if progress.at.is_some() {
            self.add(|_, question| question.progress.at = None);
        }
    }

    fn of_items(&mut self) {
        for (id, item) in self.original.logic.items.iter() {
            if !matches!(item.kind, ItemKind::Event(_)) {
                self.add(|logic, _| logic.items.drop(id));
            }
            if item.copies > 1 {
                self.add(|logic, _| logic.items[id].copies -= 1);
            }
            if item.starting > 0 {
                self.add(|logic, _| logic.items[id].starting -= 1);
            }
            if !item.gives.is_empty() {
                self.add(|logic, _| logic.items[id].gives.clear());
            }
        }
    }

    fn of_places(&mut self) {
        let Example { logic: original, question } = self.original;
        for (id, place) in original.places.iter().filter(|&(id, _)| id != TOP) {
            if place.detached {
                self.add(|logic, _| logic.places[id].detached = false);
            }
            // What was written in it moves to the start, or to the region around it.
            let heir = if place.is_node { original.start } else { place.parent.unwrap_or(TOP) };
            if id != original.start && question.progress.at != Some(id) {
                self.add(|logic, _| {
                    let is_inside = |place: &&mut Place| place.parent == Some(id);
                    logic.places.values_mut().filter(is_inside).for_each(|place| place.parent = Some(heir));
                    logic
                        .steps
                        .values_mut()
                        .filter(|step| step.scope == id)
                        .for_each(|step| step.scope = heir);
                    logic.places.drop(id);
                });
            }
        }
        for (id, step) in original.steps.iter() {
            if let StepKind::Lock { ends, .. } = step.kind {
                self.add(|logic, _| logic.steps[id].kind = StepKind::Link(ends));
            }
        }
    }

    fn of_code(&mut self) {
        let mut copy = self.original.logic.clone();
        for (block, effects) in copy.blocks_mut().iter().enumerate() {
            for effect in 0..effects.len() {
                self.add(|logic, _| _ = logic.blocks_mut()[block].remove(effect));
            }
        }
        for (position, expr) in copy.expressions_mut().iter().enumerate() {
            for replacement in simpler(expr, &self.original.logic) {
                self.add(|logic, _| *logic.expressions_mut()[position] = replacement);
            }
        }
    }
}

fn simpler(expr: &Expr, logic: &Logic) -> Vec<Expr> {
    let mut all = match expr.op {
        Op::Truth(_) | Op::Number(_) | Op::Mode(_) => return Vec::new(),
        Op::Rule(id) => vec![Expr::default(), logic.rules[id].clone()],
        _ => vec![Expr::default(), Op::Truth(false).leaf(), number(1)],
    };
    all.extend(expr.args.iter().cloned());
    for (position, arg) in expr.args.iter().enumerate() {
        all.extend(simpler(arg, logic).into_iter().map(|replacement| {
            let mut changed = expr.clone();
            changed.args[position] = replacement;
            changed
        }));
    }
    all
}

impl Example {
    fn forget_what_is_gone(&mut self) {
        let (logic, Question { given, progress, .. }) = (&mut self.logic, &mut self.question);
        for id in
            logic.items.ids_where(|item| matches!(item.kind, ItemKind::Event(step) if !logic.steps.has(step)))
        {
            logic.items.drop(id);
        }
        given.items.retain(|&at, item| logic.steps.has(at) && item.is_none_or(|item| logic.items.has(item)));
        given.randoms.retain(|&id, _| logic.randoms.has(id));
        given.joins.retain(|&(id, _), _| logic.shuffles.has(id));
        progress.have.retain(|&item, _| logic.items.has(item));
        progress.done.retain(|&step| logic.steps.has(step));
        progress.skip.retain(|&step| logic.steps.has(step));
    }
}
