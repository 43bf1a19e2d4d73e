//! A town whose secrets Rado has placed, with the proof that its network can be retaken.

use std::collections::BTreeMap;

use rado::world::{Content, ItemId, Placement, SpotId, StepKind, World};
use rado::{Access, Game, Generated, Progress, Reason};

use crate::clock::{HOUR, Time};
use crate::common::{Failure, load_game, options};
use crate::logic::{Secret, source};
use crate::town::Town;

/// The item in each location, by their names in the logic.
pub type Hidden = BTreeMap<String, String>;

pub struct Network<'a> {
    pub town: Town<'a>,
    /// What each contact holds.
    pub secrets: Vec<Vec<Secret>>,
    /// Rado's winning play.
    pub proof: Vec<Appointment>,
    game: Game,
    placement: Placement,
    /// By item. The items of events come after these.
    meanings: Vec<Secret>,
    /// By contact: its event, and then its locations.
    spots: Vec<Vec<SpotId>>,
}

#[derive(Clone, Copy)]
pub struct Appointment {
    pub contact: usize,
    pub hour: u32,
}

impl<'a> Network<'a> {
    /// Places the secrets, leaving those of `kept` where they are.
    pub fn new(town: Town<'a>, kept: &Hidden) -> Result<Self, Failure> {
        let game = load_game("network.rado", &source(&town))?;
        let world = game.world();
        let given = placement_of(world, kept)?;
        let (placement, play) = match game.generate(town.seed, &given, &options(None))?.answer {
            Generated::Placed { placement, play, .. } => (placement, play),
            Generated::Impossible(reasons) => return Err(impossible(&town, &game, &reasons)?),
        };

        let all: Vec<_> = SpotId::all(world.spots().len()).collect();
        let spots: Vec<_> =
            all.chunk_by(|_, &next| !world.spots()[next].is_event).map(<[_]>::to_vec).collect();
        let meanings = Secret::all(town.story());
        let secret = |&spot: &SpotId| Some(meanings[placement.contents[spot].item()?]);
        let secrets = spots.iter().map(|spots| spots[1..].iter().filter_map(secret).collect()).collect();

        let (mut proof, mut time) = (Vec::new(), Time::START);
        for turn in play {
            if let StepKind::Collect(spot) = world.steps()[turn.step].kind {
                let contact = spots.iter().position(|spots| spots[0] == spot);
                proof.extend(contact.map(|contact| Appointment { contact, hour: time.hour() }));
            } else {
                time = time.after(HOUR);
            }
        }
        Ok(Self { town, secrets, proof, game, placement, meanings, spots })
    }

    pub fn hidden(&self) -> Hidden {
        let world = self.game.world();
        let held = world.spots().iter().zip(&self.placement.contents).filter(|(spot, _)| !spot.is_event);
        held.filter_map(|(spot, content)| {
            Some((spot.head.path.to_string(), world.items()[content.item()?].head.path.to_string()))
        })
        .collect()
    }

    /// The contacts that a player can get through to next, who has these secrets and is `through` to those contacts.
    pub fn next_contacts(&self, have: &[Secret], through: &[usize]) -> Result<Vec<usize>, Failure> {
        let blank = self.game.world().blank_placement();
        let story = self.town.story();
        let is_next = |&contact: &usize| {
            let mut earlier = story.contacts[contact].after.iter().map(|key| story.contact(key));
            !through.contains(&contact) && earlier.all(|earlier| through.contains(&earlier))
        };
        Ok(self.within_reach(have, through, &blank)?.into_iter().filter(is_next).collect())
    }

    /// Whether such a player can still win.
    pub fn is_winnable(&self, have: &[Secret], through: &[usize]) -> Result<bool, Failure> {
        let story = self.town.story();
        Ok(self.within_reach(have, through, &self.placement)?.contains(&story.contact(&story.goal)))
    }

    fn within_reach(
        &self,
        have: &[Secret],
        through: &[usize],
        placement: &Placement,
    ) -> Result<Vec<usize>, Failure> {
        let mut progress = Progress::default();
        for (item, &secret) in ItemId::all(self.meanings.len()).zip(&self.meanings) {
            let copies = have.iter().filter(|&&held| held == secret && secret != Secret::Page).count();
            progress.have.extend((copies > 0).then_some((item, copies as u32)));
        }
        for &contact in through {
            let event = &self.game.world().spots()[self.spots[contact][0]];
            progress.have.extend(event.fixed.map(|item| (item, 1)));
            progress.done.extend(&self.spots[contact]);
        }
        let access = self.game.reach(&progress, placement, &options(None))?;
        Ok((0..self.spots.len())
            .filter(|&contact| access[self.spots[contact][0]] == Access::Reachable)
            .collect())
    }

    /// The proof, a call to a line.
    pub fn spoiler(&self) -> String {
        let story = self.town.story();
        let mut text = String::new();
        for &Appointment { contact, hour } in &self.proof {
            let (name, listing) = (&story.contacts[contact].name, &self.town.listings[contact]);
            let code = if listing.code.is_empty() {
                String::new()
            } else {
                format!(", code {}", listing.passcode())
            };
            text += &format!("{hour:02}:00  {}  {name}{code}\n", listing.number);
            text.extend(
                self.secrets[contact].iter().map(|secret| format!("{:19}{}\n", "", secret.title(story))),
            );
        }
        text
    }
}

fn placement_of(world: &World, kept: &Hidden) -> Result<Placement, Failure> {
    let mut placement = world.blank_placement();
    for (location, name) in kept {
        let spot = world.spots().iter().position(|spot| !spot.is_event && *spot.head.path == **location);
        let item = world.items().iter().position(|item| *item.head.path == **name);
        let (Some(spot), Some(item)) = (spot, item) else {
            return Err(Failure::No(format!("the story has no {name:?} to hide at {location:?}")));
        };
        placement.contents[spot] = Content::Item(ItemId::new(item));
    }
    Ok(placement)
}

/// Why no placement will do, in the story's words where some contact is out of reach whatever the player has.
fn impossible(town: &Town, game: &Game, reasons: &[Reason]) -> Result<Failure, Failure> {
    let world = game.world();
    let pool = ItemId::all(world.items().len()).zip(world.items()).map(|(id, item)| (id, item.pool));
    let progress = Progress { have: pool.filter(|&(_, copies)| copies > 0).collect(), ..Progress::default() };
    let access = game.reach(&progress, &world.blank_placement(), &options(None))?;
    let events = world.spots().iter().zip(access).filter(|(spot, _)| spot.is_event);
    let cut_off =
        town.story().contacts.keys().zip(events).find(|(_, (_, access))| *access != Access::Reachable);
    let why = match cut_off {
        Some((key, _)) => format!("contacts.{key}.after leads round in a circle"),
        None => {
            let statements = reasons.iter().filter_map(|reason| match reason {
                Reason::Statement { message, .. } => Some(format!("\n  {message}")),
                _ => None,
            });
            format!(
                "no placement meets all of this; list more contacts, or let them hold more:{}",
                statements.collect::<String>()
            )
        }
    };
    Ok(Failure::No(format!("the network of seed {} cannot be retaken: {why}", town.seed)))
}
