//! Each request gets one line of JSON, soon after its budget ends, and what is generated is valid.
//!
//! The lines that start with `{"` are the requests, and the others are the logic.

#![no_main]

use std::time::Duration;

use rado::query::{Answer, PlacementFile, Query, QueryError, Request, Session};
use rado::{Budget, Logic};

const BUDGET: Duration = Duration::from_millis(50);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (requests, source): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with("{\""));
    let Ok(logic) = Logic::from_text("fuzz.rado", &source.join("\n")) else { return };
    let session = Session::new(logic);
    for request in requests {
        let reply = answer(&session, request).unwrap_or_else(|error| error.to_json(Duration::ZERO));
        assert!(
            !reply.contains('\n') && serde_json::from_str::<&serde_json::value::RawValue>(&reply).is_ok()
        );
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    rado_fuzz::mutate(data, size, max_size, seed)
});

fn answer(session: &Session, request: &str) -> Result<String, QueryError> {
    let reply = session.ask_within(&Request::from_json(request)?, Budget::of(BUDGET))?;
    if let Some(file) = reply.placement_file() {
        let PlacementFile { settings, placement, .. } = PlacementFile::from_json(&file).unwrap();
        let verify = Request { settings, placement, ..Request::new(Query::Verify) };
        match session.ask_within(&verify, Budget::of(BUDGET)) {
            Ok(verdict) => assert!(matches!(verdict.answer(), Answer::Verify(verdict) if verdict.valid())),
            Err(error) => assert!(matches!(error, QueryError::Unknown(_)), "{error}"),
        }
    }
    Ok(reply.to_json())
}
