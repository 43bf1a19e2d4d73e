//! A grammar file: its stages, and the words that dungeons are named with.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rado::kit::{DataError, no_such, parse_json, pascal_case};
use serde::{Deserialize, Serialize};

use super::formula::Sum;
use super::map::{GOAL, START};
use super::rule::Rule;

const MOST_WRONG_ANSWERS: usize = 9;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grammar {
    #[serde(skip)]
    pub file: PathBuf,
    pub stages: Vec<Stage>,
    /// The nouns for each kind of room.
    pub rooms: IndexMap<String, Vec<Word>>,
    pub adjectives: Vec<Word>,
    pub keys: Vec<Word>,
    pub health: Health,
    pub monsters: Vec<Monster>,
    pub riddles: Vec<Riddle>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    pub name: String,
    pub limit: Option<Sum>,
    #[serde(default)]
    pub shared_limits: IndexMap<String, Sum>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Health {
    /// The most that a player with no potion has.
    pub base: u16,
    /// What each potion adds to that.
    pub potion: u16,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Monster {
    pub name: Word,
    pub damage: u16,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Riddle {
    pub question: String,
    pub answer: Word,
    pub wrong: Vec<Word>,
}

/// A text that goes into names.
#[derive(Clone, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub struct Word(pub String);

impl TryFrom<String> for Word {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if !(1..=100).contains(&text.trim().chars().count()) {
            return Err("a word must have 1 to 100 characters".into());
        }
        if text.contains("Key") || pascal_case(&text).contains("Key") {
            return Err(format!("{text:?} would put \"Key\" in a name, which marks the locations of keys"));
        }
        Ok(Self(text))
    }
}

impl Grammar {
    /// The text of the default grammar.
    pub const DEFAULT: &str = include_str!("default.json");

    /// The grammar in `text`, which errors say came from `file`.
    pub fn parse(file: &Path, text: &str) -> Result<Self, DataError> {
        let mut grammar = Self { file: file.to_owned(), ..parse_json(file, text)? };
        for (kind, position) in [("start", START), ("goal", GOAL)] {
            let found = grammar.rooms.get_index_of(kind);
            let found =
                found.ok_or_else(|| DataError::at(file, "rooms", format!("the kind {kind:?} is missing")))?;
            grammar.rooms.swap_indices(found, position);
        }
        grammar.check_words()?;
        for (index, stage) in grammar.stages.iter().enumerate() {
            (0..stage.rules.len()).try_for_each(|rule| grammar.check_rule(index, rule))?;
        }
        Ok(grammar)
    }

    /// An error in a rule, given by its stage's position and its own.
    pub fn fault(&self, stage: usize, rule: usize, problem: String) -> DataError {
        let name = &self.stages[stage].rules[rule].name;
        DataError::at(&self.file, format_args!("stages[{stage}].rules[{rule}]: rule {name:?}"), problem)
    }

    fn check_words(&self) -> Result<(), DataError> {
        let lists = [
            ("adjectives", self.adjectives.len()),
            ("keys", self.keys.len()),
            ("monsters", self.monsters.len()),
            ("riddles", self.riddles.len()),
        ];
        let nouns =
            self.rooms.iter().find(|(_, nouns)| nouns.is_empty()).map(|(kind, _)| format!("rooms.{kind}"));
        if let Some(field) = nouns.or(lists.iter().find(|list| list.1 == 0).map(|list| list.0.to_owned())) {
            return Err(DataError::at(&self.file, field, "the list is empty"));
        }
        if let Some(riddle) = self.riddles.iter().position(|riddle| riddle.wrong.len() > MOST_WRONG_ANSWERS) {
            let problem = format!("there can be {MOST_WRONG_ANSWERS} wrong answers at most");
            return Err(DataError::at(&self.file, format_args!("riddles[{riddle}].wrong"), problem));
        }
        if self.health.base == 0 {
            return Err(DataError::at(&self.file, "health.base", "it must be 1 at least"));
        }
        Ok(())
    }

    fn check_rule(&self, stage: usize, index: usize) -> Result<(), DataError> {
        let Stage { rules, shared_limits, .. } = &self.stages[stage];
        let Rule { from, to, shares, .. } = &rules[index];
        let mut kinds = from.rooms.values().chain(to.rooms.values()).flat_map(|room| &room.kinds);
        if let Some(kind) = kinds.find(|&kind| !self.rooms.contains_key(kind)) {
            return Err(self.fault(stage, index, no_such("kind of room", kind, self.rooms.keys())));
        }
        match shares.as_ref().filter(|&name| !shared_limits.contains_key(name)) {
            Some(name) => Err(self.fault(stage, index, no_such("shared limit", name, shared_limits.keys()))),
            None => Ok(()),
        }
    }
}
