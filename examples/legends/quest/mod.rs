//! A step's sites and artifacts as a Rado logic: gather every artifact, and search the most dangerous site.
//!
//! History decides the map, where the artifacts lie and which sites are dangerous. Rado decides where the keys
//! and the means of passage are found. Such a placement always exists: the start has room for every means of
//! passage and one key, each site has room for the key of the next in order of danger, and no site asks for more
//! might than the artifacts of those before it give.

mod source;
mod survey;

use rado::world::StepKind;
use rado::{Game, Generated, Play};
use rustc_hash::FxHashMap;

use crate::common::{Failure, load_game, options};
use crate::scene::Moment;
use crate::world::Id;

pub struct Quest {
    /// A logic with every item in place.
    pub source: String,
    /// What a winning play collects, in order, each as the item and its location.
    pub finds: Vec<(String, String)>,
}

/// `lore` has a line from the chronicle for some of the things.
pub fn export(moment: Moment, lore: &FxHashMap<Id, String>) -> Result<Quest, Failure> {
    let (places, roads) = survey::survey(moment)?;
    let mut source = source::write(moment, lore, &places, &roads);
    let (game, options) = (load_game("quest.rado", &source)?, options(None));
    let world = game.world();
    let Generated::Placed { placement, .. } =
        game.generate(moment.world.seed, &world.blank_placement(), &options)?.answer
    else {
        unreachable!("a quest is built to have a placement")
    };
    source += "\n// Where Rado has put the keys and the means of passage.\n";
    for spot in world.open_spots() {
        if let Some(item) = placement.contents[spot].item() {
            source +=
                &format!("place {} at {}\n", world.items()[item].head.path, world.spots()[spot].head.path);
        }
    }

    // The proof is of the very text that the user gets.
    let game = load_game("quest.rado", &source)?;
    let verdict = game.verify(&game.world().blank_placement(), &options)?;
    let play = verdict.play.as_ref().filter(|_| verdict.valid()).expect("Rado's own placement is valid");
    Ok(Quest { finds: finds(&game, play), source })
}

fn finds(game: &Game, play: &Play) -> Vec<(String, String)> {
    let world = game.world();
    let found = play.iter().filter_map(|turn| {
        let StepKind::Collect(spot) = world.steps()[turn.step].kind else { return None };
        let spot = &world.spots()[spot];
        Some((world.items()[spot.fixed?].head.name.to_string(), spot.head.name.to_string()))
    });
    found.collect()
}
