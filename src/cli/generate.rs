//! `rado generate`: one seed, or a run of them on all cores.

use std::fs;
use std::path::Path;
use std::time::Instant;

use indicatif::ProgressBar;
use rado::query::{Query, QueryError, Reply, Request, Seed, Session};
use rayon::prelude::*;

use super::arguments::{Common, Run};
use super::outcome::{Exit, Result, about};
use super::output::{self, Pipe, Saver};
use super::render;

/// Results wait in memory for the rest of their batch, so that they are printed in order.
const BATCH_PER_THREAD: u64 = 32;

struct Job<'a> {
    session: &'a Session,
    request: Request,
    common: &'a Common,
    run: &'a Run,
    saver: Option<Saver>,
}

/// How one seed of a run ended, and what to print for it.
type Ended = (Exit, String);

pub fn run(session: &Session, request: Request, common: &Common, run: &Run) -> Result<Exit> {
    let saver = run.out.as_ref().map(|_| Saver::new()).transpose()?;
    let job = Job { session, request, common, run, saver };
    let seed = run.draw.seed.clone().unwrap_or_else(Seed::fresh);
    match run.count {
        Some(count) => job.many(&seed, count.get()),
        None => {
            let (exit, text) = job.one(&seed, run.out.as_deref())?;
            output::print(&text)?;
            Ok(exit)
        }
    }
}

impl Job<'_> {
    fn ask(&self, query: Query) -> Result<Reply> {
        self.session.ask(&Request { query, ..self.request.clone() })
    }

    fn one(&self, seed: &Seed, out: Option<&Path>) -> Result<Ended> {
        let began = Instant::now();
        let query = if self.run.draw.fair { Query::GenerateFair } else { Query::Generate };
        let reply = match self.ask(query(Some(seed.clone()))) {
            Err(unknown @ QueryError::Unknown(_)) if self.common.json => {
                return Ok((Exit::Unknown, unknown.to_json(began.elapsed()) + "\n"));
            }
            Err(QueryError::Unknown(why)) => {
                return Ok((Exit::Unknown, format!("Seed {seed}: unknown: {why}\n")));
            }
            reply => reply?,
        };
        if let Some((saver, path)) = self.saver.as_ref().zip(out)
            && let Some(file) = reply.placement_file()
        {
            saver.save(path, &file)?;
            if !(self.common.json || self.run.play) {
                return Ok((Exit::Yes, format!("Seed {seed}: wrote {}\n", path.display())));
            }
        }
        Ok((Exit::of(reply.answer()), render(&reply, self.common, self.run.play)))
    }

    fn many(&self, first: &Seed, count: u64) -> Result<Exit> {
        // Compiles the game once, and not on every thread.
        self.ask(Query::List)?;
        let folder = self.run.out.as_deref();
        if let Some(folder) = folder {
            if folder.is_file() {
                return Err(about(folder, "it is a file, but with --count, --out names a folder"));
            }
            fs::create_dir_all(folder).map_err(|error| about(folder, error))?;
        }
        let threads = self.run.threads.map_or(0, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(rado::STACK_BYTES).build();
        let pool = pool.map_err(|error| about("--threads", error))?;
        let bar = ProgressBar::new(count).with_finish(indicatif::ProgressFinish::AndClear);
        let generate = |index| {
            let seed = first.nth(index);
            let ended = self
                .one(&seed, folder.map(|folder| folder.join(format!("{}.json", seed.number()))).as_deref());
            bar.inc(1);
            ended
        };
        let spaced = !self.common.json && (folder.is_none() || self.run.play);
        let (mut overall, mut next) = (Exit::Yes, 0);
        while next < count {
            // The first seed goes alone: if it has no valid placement, then none has.
            let size = if next == 0 { 1 } else { BATCH_PER_THREAD * pool.current_num_threads() as u64 };
            let batch = next..count.min(next.saturating_add(size));
            let results: Vec<_> = pool.install(|| batch.into_par_iter().map(generate).collect());
            for ended in results {
                let (exit, text) = ended?;
                let gap = if spaced && next > 0 { "\n" } else { "" };
                let pipe = bar.suspend(|| output::print(&format!("{gap}{text}")))?;
                next += 1;
                if exit != Exit::Yes {
                    overall = exit;
                }
                // Files are still wanted when nobody reads about them.
                if exit == Exit::No || (pipe == Pipe::Closed && folder.is_none()) {
                    return Ok(overall);
                }
            }
        }
        Ok(overall)
    }
}
