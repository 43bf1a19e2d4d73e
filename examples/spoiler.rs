//! Generates a seed through the library, and prints where its required items lie.
//!
//! `cargo run --example spoiler`

use rado::Logic;
use rado::query::{Answer, PlacementFile, Query, Request, Session, Value};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let logic = Logic::from_text("island.rado", include_str!("../logics/teaching/island.rado"))?;
    let session = Session::new(logic);

    let mut request = Request::new(Query::Generate(Some("high seas".into())));
    request.settings.push(("pearls".into(), Value::Number(3)));
    let saved = session.ask(&request)?.placement_file().ok_or("these settings allow no valid placement")?;

    // A placement file has all that a later question about the seed needs.
    let PlacementFile { settings, placement, .. } = PlacementFile::from_json(&saved)?;
    let reply = session.ask(&Request { settings, placement, ..Request::new(Query::Required) })?;
    let Answer::Required(locations) = reply.answer() else { unreachable!("the answer fits the query") };
    let world = reply.world();
    for &location in locations {
        if let Some(item) = reply.placement().contents[location].item() {
            println!("{}: {}", world.spots()[location].head.name, world.items()[item].head.name);
        }
    }
    Ok(())
}
