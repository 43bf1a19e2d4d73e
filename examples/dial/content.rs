//! The game's three data files, read and checked.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::Path;

use indexmap::IndexMap;
use rado::kit::{no_such, read_json};
use rado::{Files, Memory};
use serde::Deserialize;

use crate::clock::Hours;
use crate::common::{Checked, Place};
use crate::keypad;
use crate::line::Step;
use crate::script::{CONTACT, PHONE, STRANGER, Script};
use crate::tokens::Tokens;

pub const BUILT_IN_FILES: [(&str, &str); 3] = [
    ("tokens.json", include_str!("content/tokens.json")),
    ("strangers.json", include_str!("content/strangers.json")),
    ("story.json", include_str!("content/story.json")),
];

const MOST_CONTACTS: usize = 100;
const MOST_TOLLS: usize = 8;

fn require_within(place: &Place, value: u32, range: RangeInclusive<u32>) -> Checked<()> {
    place.require(
        range.contains(&value),
        format_args!("{value} is not from {} to {}", range.start(), range.end()),
    )
}

fn require_known<T>(place: &Place, table: &IndexMap<String, T>, noun: &str, key: &str) -> Checked<()> {
    if table.contains_key(key) { Ok(()) } else { Err(place.fault(no_such(noun, key, table.keys()))) }
}

pub struct Content {
    pub tokens: Tokens,
    pub strangers: Strangers,
    pub story: Story,
}

/// Who answers the numbers that are no part of the story.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Strangers {
    pub percent_in_service: u32,
    pub kinds: IndexMap<String, Stranger>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stranger {
    pub weight: u32,
    /// The seed picks one. With none, the line is always answered.
    #[serde(default)]
    pub hours: Vec<Hours>,
    pub script: Script,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Story {
    /// What the game itself says, and what a contact says where its own script is silent.
    pub phone: Script,
    pub mods: IndexMap<String, Mod>,
    pub curfew: Curfew,
    /// The mod that gets past a caller-ID block.
    pub unblocks: String,
    pub contacts: IndexMap<String, Contact>,
    /// The contact to get through to.
    pub goal: String,
    pub code_words: Vec<String>,
    /// The pages that fill the places left over. They are read in order, wherever they are found.
    pub logbook: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mod {
    pub name: String,
    pub about: String,
    /// What a caller hears on a line that needs it.
    pub without: String,
    /// What to dial before a number to use it. A mod with no keys is always on.
    pub keys: Option<String>,
    #[serde(default)]
    pub heat: u8,
}

/// No call goes out in these hours, except with a mod.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Curfew {
    pub hours: Hours,
    pub unless: String,
}

/// A character of the story. Both the game and the logic take what it asks of a caller from here.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contact {
    pub name: String,
    /// How many secrets Rado places with it.
    pub holds: u32,
    /// Whether the player has its number from the start.
    #[serde(default)]
    pub listed: bool,
    #[serde(default)]
    pub hours: Vec<Hours>,
    #[serde(default)]
    pub mods: Vec<String>,
    /// The contacts to get through to first.
    #[serde(default)]
    pub after: Vec<String>,
    /// How many calls it puts off before it trusts the caller.
    #[serde(default)]
    pub wary: u32,
    #[serde(default)]
    pub code_parts: u32,
    /// Whether it takes a calling card.
    #[serde(default)]
    pub toll: bool,
    pub script: Script,
}

impl Content {
    pub fn built_in() -> Checked<Self> {
        let files = BUILT_IN_FILES.iter().fold(Memory::new(), |files, (name, text)| files.with(name, text));
        Self::load(&files, Path::new(""))
    }

    pub fn load(files: &dyn Files, folder: &Path) -> Checked<Self> {
        let paths = BUILT_IN_FILES.map(|(name, _)| folder.join(name));
        let (tokens, strangers, story): (Tokens, Strangers, Story) =
            (read_json(files, &paths[0])?, read_json(files, &paths[1])?, read_json(files, &paths[2])?);
        tokens.check(&Place::of(&paths[0]))?;
        strangers.check(&Place::of(&paths[1]), &tokens)?;
        story.check(&Place::of(&paths[2]), &tokens)?;
        Ok(Self { tokens, strangers, story })
    }

    /// The titles that any script can award.
    pub fn awards(&self) -> BTreeSet<&String> {
        let strangers = self.strangers.kinds.values().map(|kind| &kind.script);
        let contacts = self.story.contacts.values().map(|contact| &contact.script);
        let lines = strangers.chain(contacts).chain([&self.story.phone]).flat_map(Script::lines);
        let steps = lines.flat_map(|line| &line.steps);
        steps.filter_map(|step| if let Step::Award(title) = step { Some(title) } else { None }).collect()
    }
}

impl Strangers {
    fn check(&self, file: &Place, tokens: &Tokens) -> Checked<()> {
        require_within(&file.field("percent_in_service"), self.percent_in_service, 1..=100)?;
        file.field("kinds").require(!self.kinds.is_empty(), "there must be at least one")?;
        self.kinds.iter().try_for_each(|(key, kind)| {
            let place = file.field("kinds").field(key);
            require_within(&place.field("weight"), kind.weight, 1..=100)?;
            kind.script.check(&place.field("script"), &STRANGER, tokens)
        })
    }
}

impl Story {
    /// The position of a contact that a checked story names.
    pub fn contact(&self, key: &str) -> usize {
        self.contacts.get_index_of(key).expect("the story is checked")
    }

    /// The position of a mod that a checked story names.
    pub fn device(&self, key: &str) -> usize {
        self.mods.get_index_of(key).expect("the story is checked")
    }

    pub fn tolls(&self) -> usize {
        self.contacts.values().filter(|contact| contact.toll).count()
    }

    fn check(&self, file: &Place, tokens: &Tokens) -> Checked<()> {
        self.phone.check(&file.field("phone"), &PHONE, tokens)?;
        require_known(&file.field("curfew").field("unless"), &self.mods, "mod", &self.curfew.unless)?;
        require_known(&file.field("unblocks"), &self.mods, "mod", &self.unblocks)?;
        require_known(&file.field("goal"), &self.contacts, "contact", &self.goal)?;
        let (contacts, code_words) = (file.field("contacts"), file.field("code_words"));
        contacts
            .require(self.contacts.len() <= MOST_CONTACTS, format_args!("there are over {MOST_CONTACTS}"))?;
        contacts.require(self.tolls() <= MOST_TOLLS, format_args!("over {MOST_TOLLS} take a toll"))?;
        file.field("logbook").require(!self.logbook.is_empty(), "there must be at least one page")?;
        code_words.require(!self.code_words.is_empty(), "there must be at least one")?;
        for (index, word) in self.code_words.iter().enumerate() {
            let is_spelt = !word.is_empty() && word.chars().all(|letter| letter.is_ascii_uppercase());
            code_words.index(index).require(is_spelt, "use only the capitals A to Z")?;
        }
        for (key, contact) in &self.contacts {
            self.check_contact(&contacts.field(key), contact, tokens)?;
        }
        self.check_keys(&file.field("mods"))?;
        let held: u32 = self.contacts.values().map(|contact| contact.holds).sum();
        let clues = self.contacts.values().map(|contact| u32::from(!contact.listed) + contact.code_parts);
        let secrets = clues.sum::<u32>() as usize + self.mods.len() + self.tolls();
        let problem =
            format!("they hold {held} secrets, but there are {secrets} numbers, code parts, mods and cards");
        contacts.require(secrets <= held as usize, problem)
    }

    fn check_contact(&self, place: &Place, contact: &Contact, tokens: &Tokens) -> Checked<()> {
        let namesakes = self.contacts.values().filter(|other| other.name == contact.name);
        place.field("name").require(namesakes.count() == 1, "another contact has this name")?;
        require_within(&place.field("holds"), contact.holds, 0..=9)?;
        require_within(&place.field("wary"), contact.wary, 0..=9)?;
        require_within(&place.field("code_parts"), contact.code_parts, 0..=9)?;
        for key in &contact.mods {
            require_known(&place.field("mods"), &self.mods, "mod", key)?;
        }
        for key in &contact.after {
            require_known(&place.field("after"), &self.contacts, "contact", key)?;
        }
        // A player can guess a number or a code, and so get ahead of the logic. That must never open a way to
        // spend a card that Rado has not proved safe, so every toll line is open to them from the start.
        let is_open = contact.listed
            && contact.mods.is_empty()
            && contact.after.is_empty()
            && contact.code_parts == 0
            && contact.hours.iter().all(|hours| hours.outlast(self.curfew.hours))
            && Hours::ALWAYS.outlast(self.curfew.hours);
        let problem =
            "a toll line must be listed, answer outside the curfew, and have no mods, after or code_parts";
        place.field("toll").require(is_open || !contact.toll, problem)?;
        contact.script.check(&place.field("script"), &CONTACT, tokens)
    }

    /// A dialled line must split into mods' keys and a number in only one way.
    fn check_keys(&self, mods: &Place) -> Checked<()> {
        let keyed = || self.mods.iter().filter_map(|(key, device)| Some((key, device.keys.as_ref()?)));
        for (key, keys) in keyed() {
            let place = mods.field(key).field("keys");
            let fits =
                keypad::keys(keys).as_ref() == Some(keys) && !keys.starts_with(|c: char| c.is_ascii_digit());
            place.require(fits, "use 0 to 9, *, # and A to D, and do not start with a digit")?;
            if let Some((other, _)) = keyed().find(|(other, start)| *other != key && keys.starts_with(*start))
            {
                return Err(place.fault(format_args!("they start with the keys of {other:?}")));
            }
        }
        Ok(())
    }
}
