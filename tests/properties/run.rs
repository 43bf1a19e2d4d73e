//! Tries a range of seeds on all cores, and reports what failed.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use crate::brute::Skip;
use crate::check::{Engine, Mismatch, Trial, gist};
use crate::generate;
use crate::print::Source;
use crate::shrink::{Example, shrink};

pub struct Plan {
    pub seeds: Range<u64>,
    pub engines: Vec<Engine>,
    /// Go on after a failure, and show this many.
    pub keep_going: Option<usize>,
}

enum Fault {
    Refused(String),
    Mismatch(Box<(Example, Mismatch)>),
}

struct Failure {
    seed: u64,
    source: String,
    fault: Fault,
}

#[derive(Default)]
struct Kind {
    count: u64,
    smallest: Vec<Failure>,
}

#[derive(Default)]
pub struct Report {
    pub logics: u64,
    pub compared: u64,
    pub too_large: u64,
    pub undefined: u64,
    failures: BTreeMap<String, Kind>,
}

impl Plan {
    pub fn run(&self) -> Report {
        let (next, report) = (AtomicU64::new(self.seeds.start), Mutex::new(Report::default()));
        // Plain threads, since the library has the shared pool to itself.
        thread::scope(|scope| {
            for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
                scope.spawn(|| {
                    while let seed = next.fetch_add(1, Ordering::Relaxed)
                        && seed < self.seeds.end
                        && (self.keep_going.is_some() || report.lock().unwrap().passed())
                    {
                        self.try_seed(seed, &report);
                    }
                });
            }
        });
        report.into_inner().unwrap()
    }

    fn shown(&self) -> usize {
        self.keep_going.unwrap_or(1)
    }

    fn try_seed(&self, seed: u64, report: &Mutex<Report>) {
        let generate::Case { logic, questions, .. } = generate::case(seed);
        let report = || report.lock().unwrap();
        let fail = |kind: String, fault| {
            let mut report = report();
            let kind = report.failures.entry(kind).or_default();
            kind.count += 1;
            kind.smallest.push(Failure { seed, source: Source::new(&logic).text, fault });
            kind.smallest.sort_by_key(|failure| (failure.source.len(), failure.seed));
            kind.smallest.truncate(self.shown());
        };
        report().logics += 1;
        let trial = match Trial::new(&logic) {
            Ok(trial) => trial,
            Err(error) => return fail(format!("load: {}", gist(&error)), Fault::Refused(error)),
        };
        for question in questions {
            match trial.mismatches(&question, &self.engines) {
                Err(Skip::TooLarge) => report().too_large += 1,
                Err(Skip::Undefined) => report().undefined += 1,
                Ok(mismatches) => {
                    report().compared += 1;
                    for mismatch in mismatches {
                        let example = Example { logic: logic.clone(), question: question.clone() };
                        fail(mismatch.kind.clone(), Fault::Mismatch(Box::new((example, mismatch))));
                    }
                }
            }
        }
    }

    /// How often each kind of failure came up, then the smallest of each kind in turn, shrunk.
    pub fn describe_failures(&self, report: Report) -> String {
        let (mut text, mut failures) = (String::new(), Vec::new());
        for (name, kind) in report.failures {
            writeln!(text, "{:6} {name}", kind.count).unwrap();
            failures.extend(kind.smallest.into_iter().enumerate());
        }
        failures.sort_by_key(|(rank, failure)| (*rank, failure.source.len()));
        for (_, Failure { seed, source, fault }) in failures.into_iter().take(self.shown()) {
            text += &match fault {
                Fault::Refused(error) => {
                    format!("\n=== seed {seed}: the logic does not load\n{source}{error}\n")
                }
                Fault::Mismatch(found) => {
                    let (example, Mismatch { kind, request, expected, reply, .. }) =
                        if found.1.reply.get("unknown").is_some() {
                            *found
                        } else {
                            shrink(found.0, found.1, &self.engines)
                        };
                    let source = Source::new(&example.logic).text;
                    format!(
                        "\n=== seed {seed}: {kind}\n{source}request:     {request}\nbrute force: {expected}\nlibrary:     {reply}\n"
                    )
                }
            };
        }
        text
    }
}

impl Report {
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }
}
