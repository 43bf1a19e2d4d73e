//! The game's three data files, read and checked.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;

use indexmap::IndexMap;
use rado::kit::{DataError, no_such, read_json};
use rado::{Files, Memory};
use serde::Deserialize;

use crate::clock::Hours;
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

/// Where something is wrong in a file, and what.
pub struct Fault {
    place: String,
    problem: String,
}

impl Fault {
    pub fn new(place: impl Display, problem: impl Display) -> Self {
        Self { place: place.to_string(), problem: problem.to_string() }
    }
}

pub fn ensure(holds: bool, place: impl Display, problem: impl Display) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::new(place, problem)) }
}

fn ensure_within(value: u32, least: u32, most: u32, place: impl Display) -> Result<(), Fault> {
    ensure((least..=most).contains(&value), place, format_args!("{value} is not from {least} to {most}"))
}

fn ensure_known<T>(
    table: &IndexMap<String, T>,
    noun: &str,
    key: &str,
    place: impl Display,
) -> Result<(), Fault> {
    if table.contains_key(key) { Ok(()) } else { Err(Fault::new(place, no_such(noun, key, table.keys()))) }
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
    pub fn built_in() -> Result<Self, DataError> {
        let files = BUILT_IN_FILES.iter().fold(Memory::new(), |files, (name, text)| files.with(name, text));
        Self::load(&files, Path::new(""))
    }

    pub fn load(files: &dyn Files, folder: &Path) -> Result<Self, DataError> {
        let paths = BUILT_IN_FILES.map(|(name, _)| folder.join(name));
        let (tokens, strangers, story): (Tokens, Strangers, Story) =
            (read_json(files, &paths[0])?, read_json(files, &paths[1])?, read_json(files, &paths[2])?);
        for (path, verdict) in
            paths.iter().zip([tokens.check(), strangers.check(&tokens), story.check(&tokens)])
        {
            verdict.map_err(|fault| DataError::at(path, fault.place, fault.problem))?;
        }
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
    fn check(&self, tokens: &Tokens) -> Result<(), Fault> {
        ensure_within(self.percent_in_service, 1, 100, "percent_in_service")?;
        ensure(!self.kinds.is_empty(), "kinds", "there must be at least one")?;
        self.kinds.iter().try_for_each(|(key, kind)| {
            ensure_within(kind.weight, 1, 100, format_args!("kinds.{key}.weight"))?;
            kind.script.check(&format!("kinds.{key}.script"), &STRANGER, tokens)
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

    fn check(&self, tokens: &Tokens) -> Result<(), Fault> {
        self.phone.check("phone", &PHONE, tokens)?;
        ensure_known(&self.mods, "mod", &self.curfew.unless, "curfew.unless")?;
        ensure_known(&self.mods, "mod", &self.unblocks, "unblocks")?;
        ensure_known(&self.contacts, "contact", &self.goal, "goal")?;
        ensure(
            self.contacts.len() <= MOST_CONTACTS,
            "contacts",
            format_args!("there are over {MOST_CONTACTS}"),
        )?;
        ensure(self.tolls() <= MOST_TOLLS, "contacts", format_args!("over {MOST_TOLLS} take a toll"))?;
        ensure(!self.logbook.is_empty(), "logbook", "there must be at least one page")?;
        ensure(!self.code_words.is_empty(), "code_words", "there must be at least one")?;
        for (index, word) in self.code_words.iter().enumerate() {
            let is_spelt = !word.is_empty() && word.chars().all(|letter| letter.is_ascii_uppercase());
            ensure(is_spelt, format_args!("code_words[{index}]"), "use only the capitals A to Z")?;
        }
        self.contacts.iter().try_for_each(|(key, contact)| self.check_contact(key, contact, tokens))?;
        self.check_keys()?;
        let places: u32 = self.contacts.values().map(|contact| contact.holds).sum();
        let clues = self.contacts.values().map(|contact| u32::from(!contact.listed) + contact.code_parts);
        let secrets = clues.sum::<u32>() as usize + self.mods.len() + self.tolls();
        let problem = format!(
            "they hold {places} secrets, but there are {secrets} numbers, code parts, mods and cards"
        );
        ensure(secrets <= places as usize, "contacts", problem)
    }

    fn check_contact(&self, key: &str, contact: &Contact, tokens: &Tokens) -> Result<(), Fault> {
        let at = |field| format!("contacts.{key}.{field}");
        let namesakes = self.contacts.values().filter(|other| other.name == contact.name);
        ensure(namesakes.count() == 1, at("name"), "another contact has this name")?;
        ensure_within(contact.holds, 0, 9, at("holds"))?;
        ensure_within(contact.wary, 0, 9, at("wary"))?;
        ensure_within(contact.code_parts, 0, 9, at("code_parts"))?;
        contact.mods.iter().try_for_each(|name| ensure_known(&self.mods, "mod", name, at("mods")))?;
        contact
            .after
            .iter()
            .try_for_each(|name| ensure_known(&self.contacts, "contact", name, at("after")))?;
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
        ensure(is_open || !contact.toll, at("toll"), problem)?;
        contact.script.check(&at("script"), &CONTACT, tokens)
    }

    /// A dialled line must split into mods' keys and a number in only one way.
    fn check_keys(&self) -> Result<(), Fault> {
        let keyed = || self.mods.iter().filter_map(|(key, device)| Some((key, device.keys.as_ref()?)));
        for (key, keys) in keyed() {
            let place = format!("mods.{key}.keys");
            let fits =
                keypad::keys(keys).as_ref() == Some(keys) && !keys.starts_with(|c: char| c.is_ascii_digit());
            ensure(fits, &place, "use 0 to 9, *, # and A to D, and do not start with a digit")?;
            if let Some((other, _)) = keyed().find(|(other, start)| *other != key && keys.starts_with(*start))
            {
                return Err(Fault::new(place, format_args!("they start with the keys of {other:?}")));
            }
        }
        Ok(())
    }
}
