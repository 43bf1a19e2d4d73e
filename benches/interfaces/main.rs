//! The Rust driver of `benches/interfaces/run.py`, which describes its input and output.

use std::time::Instant;
use std::{env, io};

use rado::Logic;
use rado::query::Session;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let session = Session::new(Logic::load(&env::args().skip(1).collect::<Vec<_>>())?);
    for line in io::stdin().lines() {
        let line = line?;
        let (repeats, request) = line.split_once(' ').ok_or("a line is a count and a request")?;
        let time = |_| {
            let began = Instant::now();
            drop(session.ask_json(request));
            began.elapsed().as_nanos()
        };
        let reply = session.ask_json(request);
        println!("{} {reply}", (0..repeats.parse::<u32>()?).map(time).min().unwrap_or(0));
    }
    Ok(())
}
