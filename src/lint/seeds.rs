//! Settings under which no valid placement exists.
//!
//! The settings that are checked come first, then the presets, then ever more changes. Where tricks can only
//! help, a seed with none of them is a seed with any, so they need not be varied.

use encodings::Unknown;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::combinations::{self, Combinations, with_tricks};
use super::report::listed;
use super::{Context, Findings, Lint};
use crate::logic::program::{Constraint, StatementKind};
use crate::play::Reads;
use crate::syntax::Problem;
use crate::world::{ConstraintKind, Expr, ExprId, Leaf, RandomId, Value};
use crate::{AskError, Game, Generated, Options, Reason, Settings};

/// Settings, by position, and their values.
type Changes = Vec<(usize, i64)>;

/// Why there is no seed.
enum Cause {
    Conflict(Vec<Reason>),
    Error(String),
}

struct Failure {
    changes: Changes,
    preset: Option<usize>,
    cause: Cause,
}

struct Trials<'a> {
    context: &'a Context<'a>,
    /// For each combination that was tried: whether it is settled.
    tried: FxHashMap<Vec<i64>, Result<(), Unknown>>,
    failures: Vec<Failure>,
    /// The changes that were not settled in time, and why. More changes on top of them would fare no better.
    slow: Vec<(Changes, Unknown)>,
}

pub(super) fn check(context: &Context, findings: &mut Findings) {
    let mut trials = Trials { context, tried: FxHashMap::default(), failures: Vec::new(), slow: Vec::new() };
    if let Err(why) = trials.run() {
        findings.leave_open(Lint::NoSeed, trials.what_is_open(), why);
    }
    // Failures that differ only in the values of the same settings share one warning.
    let mut groups: IndexMap<_, Vec<&Failure>> = IndexMap::new();
    for failure in &trials.failures {
        let changed: Vec<usize> = failure.changes.iter().map(|change| change.0).collect();
        groups.entry((failure.preset, changed)).or_default().push(failure);
    }
    groups.values().for_each(|group| warn(context, findings, group));
}

impl Trials<'_> {
    /// Fails unless every combination is settled.
    fn run(&mut self) -> Result<(), Unknown> {
        let Context { logic, program, settings, combinations: limit, .. } = *self.context;
        let mut outcome = self.settle(settings.values(), None);
        if !self.failures.is_empty() {
            return outcome;
        }
        let presets = (0..logic.presets().len())
            .filter_map(|preset| Some((preset, logic.choose(&[preset], &[]).ok()?)));
        for (preset, chosen) in presets {
            outcome = outcome.and(self.settle(chosen.values(), Some(preset)));
        }
        let all: Vec<usize> = (0..program.settings.len()).collect();
        let tricks = self.plain_tricks();
        if !tricks.is_empty() {
            let others: Vec<usize> = all.iter().copied().filter(|index| !tricks.contains(index)).collect();
            let lowest = with_tricks(&program.settings, settings.values(), false);
            let Combinations { list, is_complete } =
                Combinations::new(&program.settings, &lowest, &others, limit);
            let is_covered =
                |values: &Vec<i64>| self.settle(values, None).is_ok() && self.only_help(values, &tricks);
            if is_complete && list.iter().all(is_covered) && self.failures.is_empty() {
                return Ok(());
            }
        }
        let Combinations { list, is_complete } =
            Combinations::new(&program.settings, settings.values(), &all, limit);
        for values in &list {
            self.context.budget.check()?;
            outcome = outcome.and(self.settle(values, None));
        }
        if is_complete { outcome } else { Err(Unknown::GaveUp("there are too many to try them all".into())) }
    }

    fn what_is_open(&self) -> String {
        let Context { logic, program, settings, .. } = *self.context;
        let is_settled = |settings: &Settings| self.tried.get(settings.values()).is_some_and(Result::is_ok);
        if !is_settled(settings) {
            return "whether these settings have a seed".to_owned();
        }
        let presets = logic.presets().iter().enumerate();
        let open =
            presets.filter(|&(preset, _)| logic.choose(&[preset], &[]).is_ok_and(|it| !is_settled(&it)));
        let open: Vec<_> = open.map(|(_, preset)| &preset.head.path).collect();
        let all: Vec<usize> = (0..program.settings.len()).collect();
        let total = match combinations::count(&program.settings, &all) {
            total @ ..1_000_000 => total.to_string(),
            _ => "over a million".to_owned(),
        };
        let settled = self.tried.values().filter(|verdict| verdict.is_ok()).count();
        let presets = match &open[..] {
            [] if logic.presets().is_empty() => String::new(),
            [] => " and every preset".to_owned(),
            _ => format!(" but not {}", listed(&open)),
        };
        format!(
            "whether all other settings have a seed (checked {settled} of {total} combinations, with these \
             settings{presets})"
        )
    }

    /// The tricks that no `if`, `require` or number of copies reads.
    fn plain_tricks(&self) -> Vec<usize> {
        let program = self.context.program;
        let requires = program.statements.iter().filter_map(|statement| match statement.kind {
            StatementKind::Constraint(Constraint::Require(term)) => Some(term),
            _ => None,
        });
        let conditions = program.forks.iter().flat_map(|fork| fork.conditions.iter().copied());
        let read =
            &program.settings_under(conditions.chain(requires).collect()) | &program.shaping_settings();
        read.zeroes().filter(|&index| program.settings[index].is_trick).collect()
    }

    /// Whether a placement that is valid under these settings stays so when the tricks are raised. That holds if
    /// every play stays possible at the same cost, and nothing is promised about the plays that are added.
    fn only_help(&self, values: &[i64], tricks: &[usize]) -> bool {
        let logic = self.context.logic;
        let worlds = (logic.configure(&Settings(values.to_vec())), logic.configure_open(values, tricks));
        let (Ok(closed), Ok(open)) = worlds else { return false };
        let is_promise = |kind: &ConstraintKind| {
            matches!(
                kind,
                ConstraintKind::NoSoftlockAt { .. }
                    | ConstraintKind::NoSoftlockBy { .. }
                    | ConstraintKind::SafeSpending(_)
            )
        };
        let exprs = &open.exprs;
        let mut amounts: Vec<ExprId> = open.amounts().collect();
        amounts.extend(ExprId::all(exprs.len()).filter_map(|id| match exprs[id] {
            Expr::Spend(_, amount) => Some(amount),
            _ => None,
        }));
        let (conditions, amounts) = (Reads::of(exprs, open.conditions()), Reads::of(exprs, amounts));
        !closed.constraints.iter().any(|constraint| is_promise(&constraint.kind))
            && RandomId::all(tricks.len())
                .map(Leaf::Random)
                .all(|trick| amounts.lean(trick).is_none() && !conditions.harms(trick))
    }

    fn settle(&mut self, values: &[i64], preset: Option<usize>) -> Result<(), Unknown> {
        if let Some(known) = self.tried.get(values) {
            return known.clone();
        }
        let base = self.context.settings.values();
        let changes: Changes =
            values.iter().copied().enumerate().filter(|&(index, value)| value != base[index]).collect();
        let includes = |some: &Changes| some.iter().all(|change| changes.contains(change));
        // Settings that include some that fail are put down to those.
        if self.failures.iter().any(|failure| includes(&failure.changes)) {
            return Ok(());
        }
        if let Some((_, why)) = self.slow.iter().find(|slow| includes(&slow.0)) {
            return Err(why.clone());
        }
        let verdict = self.cause(values).inspect_err(|why| self.slow.push((changes.clone(), why.clone())));
        let verdict =
            verdict.map(|cause| self.failures.extend(cause.map(|cause| Failure { changes, preset, cause })));
        self.tried.insert(values.to_vec(), verdict.clone());
        verdict
    }

    /// Why these settings have no seed, unless they have one or the author rules them out.
    fn cause(&self, values: &[i64]) -> Result<Option<Cause>, Unknown> {
        let Context { logic, settings, game, budget, .. } = self.context;
        budget.check()?;
        let compiled;
        let (game, share) = if values == settings.values() {
            (*game, 1)
        } else {
            let world = match logic.configure(&Settings(values.to_vec())) {
                Ok(world) => world,
                Err(error) => {
                    let first = &error.diagnostics()[0];
                    let place = first.position.as_ref().map(|at| format!(" ({}:{})", at.file, at.line));
                    return Ok(Some(Cause::Error(format!("{}{}", first.message, place.unwrap_or_default()))));
                }
            };
            if world.constraints.iter().any(|it| matches!(it.kind, ConstraintKind::Require(ExprId::FALSE))) {
                return Ok(None);
            }
            compiled = Game::new(world);
            // One slow combination should leave time for the rest.
            (&compiled, 4)
        };
        let options = Options { budget: budget.share(share), engine: None };
        match game.generate(0, &game.world().blank_placement(), &options).map(|solved| solved.answer) {
            Ok(Generated::Placed { .. }) => Ok(None),
            Ok(Generated::Impossible(reasons)) => Ok(Some(Cause::Conflict(reasons))),
            Err(AskError::Unknown(why)) => Err(why),
            Err(AskError::Refused(why)) => Err(Unknown::GaveUp(why)),
        }
    }
}

fn warn(context: &Context, findings: &mut Findings, group: &[&Failure]) {
    let (settings, first) = (context.logic.settings(), group[0]);
    let describe = |&(index, value): &(usize, i64)| {
        let setting = &settings[index];
        format!("{} = {}", setting.head.path, Value::of(value, &setting.domain, context.game.world()))
    };
    let words = |failure: &Failure| failure.changes.iter().map(describe).collect::<Vec<_>>();
    let is_default = settings.iter().map(|setting| &setting.default).eq(context.settings.values());
    let (span, when) = match (first.preset, first.changes.last()) {
        (Some(preset), _) => {
            let head = &context.logic.presets()[preset].head;
            (head.span, format!(" with the preset `{}`", head.path))
        }
        (None, Some(&(last, _))) => (settings[last].head.span, format!(" with {}", listed(&words(first)))),
        (None, None) if settings.is_empty() => (context.game.world().goal_span, String::new()),
        (None, None) if is_default => {
            (context.game.world().goal_span, " with the default settings".to_owned())
        }
        (None, None) => (context.game.world().goal_span, " with these settings".to_owned()),
    };
    let mut problem = Problem::new(span, format!("no seed exists{when}"));
    let mut hints = Vec::new();
    match &first.cause {
        Cause::Error(message) => hints.push(format!("these settings are an error: {message}")),
        Cause::Conflict(reasons) => {
            for reason in reasons {
                if let Reason::Statement { span, message } = reason {
                    problem = problem.label(*span, message);
                }
            }
            hints.push(match reasons.len() {
                1 => "no placement can do this".to_owned(),
                _ => "no placement can do all of these at once".to_owned(),
            });
        }
    }
    let others: Vec<String> = group[1..].iter().map(|failure| words(failure).join(", ")).collect();
    hints.extend((!others.is_empty()).then(|| format!("there is none with {} either", listed(&others))));
    findings.warn(Lint::NoSeed, words(first).join(", "), problem.hint(hints.join("; ")));
}
