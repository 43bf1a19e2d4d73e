//! The tables that `<TOKEN>`s take their values from.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rado::kit::no_such;
use serde::Deserialize;

use crate::common::{Checked, Place};
use crate::line::{Text, token_name};

/// The most tokens that one may stand for, with all that they use in turn.
const LARGEST: usize = 200;

/// A token that the game gives a value.
#[derive(Clone, Copy)]
pub enum BuiltIn {
    Number,
    LastFour,
    Hours,
    Friend,
    RumourWho,
    RumourWhat,
    Calls,
    Time,
    Hour,
    Heat,
    Free,
}

pub const BUILT_IN: [(&str, BuiltIn); 11] = [
    ("NUMBER", BuiltIn::Number),
    ("LAST_FOUR", BuiltIn::LastFour),
    ("HOURS", BuiltIn::Hours),
    ("FRIEND", BuiltIn::Friend),
    ("RUMOUR_WHO", BuiltIn::RumourWho),
    ("RUMOUR_WHAT", BuiltIn::RumourWhat),
    ("CALLS", BuiltIn::Calls),
    ("TIME", BuiltIn::Time),
    ("HOUR", BuiltIn::Hour),
    ("HEAT", BuiltIn::Heat),
    ("FREE", BuiltIn::Free),
];

pub fn built_in(name: &str) -> Option<BuiltIn> {
    BUILT_IN.iter().find(|(known, _)| *known == name).map(|&(_, token)| token)
}

/// What a token's value is drawn once for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Per {
    Town,
    Number,
    Call,
}

type Tables = IndexMap<String, Vec<Text>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tokens {
    town: Tables,
    number: Tables,
    call: Tables,
}

impl Tokens {
    fn sections(&self) -> [(&str, Per, &Tables); 3] {
        [
            ("town", Per::Town, &self.town),
            ("number", Per::Number, &self.number),
            ("call", Per::Call, &self.call),
        ]
    }

    pub fn table(&self, name: &str) -> Option<(Per, &[Text])> {
        self.sections().into_iter().find_map(|(_, per, tables)| Some((per, tables.get(name)?.as_slice())))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.sections().into_iter().flat_map(|(_, _, tables)| tables.keys().map(String::as_str))
    }

    /// A value may use only the tokens before it. That rules out cycles, and keeps what is drawn for a town or a
    /// number from changing with the call.
    pub fn check(&self, file: &Place) -> Checked<()> {
        let mut sizes = BTreeMap::new();
        for (section, _, tables) in self.sections() {
            for (name, values) in tables {
                let place = file.field(section).field(name);
                place.locate(token_name(name))?;
                place.require(built_in(name).is_none(), "the game has a token of this name")?;
                place.require(!sizes.contains_key(name.as_str()), "another section has this token")?;
                place.require(!values.is_empty(), "a token needs at least one value")?;
                let mut largest = 0;
                for (index, value) in values.iter().enumerate() {
                    let place = place.index(index);
                    let size = |used| sizes.get(used).ok_or_else(|| place.fault(self.unusable(used)));
                    largest = largest.max(1 + value.tokens().map(size).sum::<Checked<usize>>()?);
                    place.require(largest <= LARGEST, format_args!("it stands for over {LARGEST} tokens"))?;
                }
                sizes.insert(name.as_str(), largest);
            }
        }
        Ok(())
    }

    fn unusable(&self, name: &str) -> String {
        if self.table(name).is_none() && built_in(name).is_none() {
            return no_such("token", name, self.names());
        }
        format!("a value can use only the tables before its own, and <{name}> is not one")
    }
}
