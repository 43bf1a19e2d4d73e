//! `rado query`: one reply for each line, whatever is in it.

use std::io::{self, BufRead, BufReader, Read};
use std::time::Duration;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use rado::query::{QueryError, Request, Session};

use super::outcome::{Exit, Result, about};
use super::output::{self, Pipe};

pub fn run(session: &Session) -> Result<Exit> {
    let unreadable = |error| about("standard input", error);
    let mut input = requests().map_err(unreadable)?;
    let mut line = Vec::new();
    while read_line(&mut input, &mut line).map_err(unreadable)? {
        let reply = match text_of(&line) {
            Ok(request) => session.ask_json(request),
            Err(error) => error.to_json(Duration::ZERO),
        };
        if output::print(&(reply + "\n"))? == Pipe::Closed {
            break;
        }
    }
    Ok(Exit::Yes)
}

/// Standard input as UTF-8.
fn requests() -> io::Result<Box<dyn BufRead>> {
    let mut stdin = io::stdin().lock();
    // The decoder waits for three bytes, which would leave a short first line unanswered.
    if Encoding::for_bom(stdin.fill_buf()?).is_none() {
        return Ok(Box::new(stdin));
    }
    Ok(Box::new(BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(stdin))))
}

/// Reads a line, but keeps only enough of a long one to refuse it. False at the end of the input.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    if input.take(Request::MAX_BYTES as u64 + 1).read_until(b'\n', line)? == 0 {
        return Ok(false);
    }
    if line.pop_if(|last| *last == b'\n').is_none() && line.len() > Request::MAX_BYTES {
        input.skip_until(b'\n')?;
    }
    Ok(true)
}

fn text_of(line: &[u8]) -> Result<&str> {
    Request::check_length(line.len(), "the request")?;
    if matches!(line.trim_ascii(), b"{" | b"[") {
        return Err(QueryError::Invalid(
            "each request is one object on one line, as `jq -c` writes it".into(),
        ));
    }
    str::from_utf8(line).map_err(|error| QueryError::Invalid(format!("the request is not UTF-8: {error}")))
}
