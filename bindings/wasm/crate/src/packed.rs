//! Replies of `reach` without their names. `../../lib/packed.js` unpacks them.
//!
//! Writing and parsing a name for every status takes several times as long as finding the statuses. So the host is
//! told a world's names once, and then gets a digit for each.

use std::cell::RefCell;
use std::ptr;
use std::time::Duration;

use encodings::Instant;
use rado::World;
use rado::query::{Answer, Reply, Request, Session, Status};
use serde::Serialize;

thread_local! {
    /// The last reply that was packed, whose names the host has. Keeping it keeps its world at one address.
    static LAST: RefCell<Option<Reply>> = const { RefCell::new(None) };
}

#[derive(Serialize)]
struct Packed<'a> {
    /// Each location's position in [`Status`], then each event's.
    digits: String,
    /// The paths of the locations and of the events, unless they are those of the last reply.
    names: Option<[Vec<&'a str>; 2]>,
    micros: u128,
}

/// As [`Session::ask_json`], but an answer to `reach` is packed.
pub fn ask(session: &Session, request: &str) -> String {
    let request = match Request::from_json(request) {
        Ok(request) => request,
        Err(error) => return error.to_json(Duration::ZERO),
    };
    let began = Instant::now();
    let (reply, spent) = (session.ask(&request), began.elapsed());
    let reply = match reply {
        Ok(reply) => reply,
        Err(error) => return error.to_json(spent),
    };
    let Answer::Reach(statuses) = reply.answer() else { return reply.to_json() };
    let world = reply.world();
    let is_named = LAST.with_borrow(|last| last.as_ref().is_some_and(|last| ptr::eq(last.world(), world)));
    let packed = Packed {
        digits: digits(world, statuses),
        names: (!is_named).then(|| names(world)),
        micros: spent.as_nanos().div_ceil(1000),
    };
    let json = serde_json::to_string(&packed).expect("every key is a text");
    LAST.set(Some(reply));
    json
}

fn digits(world: &World, statuses: &[Status]) -> String {
    let of_kind = |is_event| world.spots().iter().zip(statuses).filter(move |it| it.0.is_event == is_event);
    of_kind(false).chain(of_kind(true)).map(|(_, &status)| char::from(b'0' + status as u8)).collect()
}

fn names(world: &World) -> [Vec<&str>; 2] {
    [false, true].map(|is_event| {
        world.spots().iter().filter(|spot| spot.is_event == is_event).map(|spot| &*spot.head.path).collect()
    })
}
