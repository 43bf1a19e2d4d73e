//! Who is at each of the ten million numbers.
//!
//! Every fact is drawn from a stream of its own, named by the seed, the number and the question. So neighbouring
//! numbers are unrelated, and no answer depends on what was asked before it.

use rado::kit::Dice;

use crate::clock::Hours;
use crate::content::{Content, Story};
use crate::keypad::{CodePart, Number};
use crate::script::Script;

pub struct Town<'a> {
    pub seed: u64,
    pub content: &'a Content,
    /// By contact.
    pub listings: Vec<Listing>,
}

/// What the seed decides about a contact.
pub struct Listing {
    pub number: Number,
    pub hours: Hours,
    pub code: Vec<CodePart>,
}

#[derive(Clone, Copy)]
pub struct Character<'a> {
    pub number: Number,
    pub hours: Hours,
    pub script: &'a Script,
    /// Its position among the contacts, unless it is a stranger.
    pub contact: Option<usize>,
}

impl Listing {
    pub fn passcode(&self) -> String {
        self.code.iter().map(|part| part.digits.as_str()).collect()
    }
}

impl<'a> Town<'a> {
    pub fn new(seed: u64, content: &'a Content) -> Self {
        let mut town = Self { seed, content, listings: Vec::new() };
        for (key, contact) in &content.story.contacts {
            let number =
                first_number(Dice::at(seed, &[&"contact", key]), |number| town.contact_at(number).is_none());
            let part =
                |part| CodePart::draw(&mut Dice::at(seed, &[&"code", key, &part]), &content.story.code_words);
            let code = (0..contact.code_parts).map(part).collect();
            town.listings.push(Listing { number, hours: town.hours(number, &contact.hours), code });
        }
        town
    }

    pub fn story(&self) -> &'a Story {
        &self.content.story
    }

    /// The stream for one question about a number.
    pub fn dice(&self, number: Number, question: &str) -> Dice {
        Dice::at(self.seed, &[&number, &question])
    }

    /// Who answers the number, if it is in service.
    pub fn character(&self, number: Number) -> Option<Character<'a>> {
        if let Some(contact) = self.contact_at(number) {
            let (hours, script) = (self.listings[contact].hours, &self.story().contacts[contact].script);
            return Some(Character { number, hours, script, contact: Some(contact) });
        }
        let strangers = &self.content.strangers;
        if self.dice(number, "in service").below(100) >= strangers.percent_in_service as usize {
            return None;
        }
        // Each kind draws one ticket for each unit of weight, and the highest wins. A kind that is added takes
        // some numbers, and leaves all the others as they were.
        let (_, kind) = strangers.kinds.iter().max_by_key(|(key, kind)| {
            let mut dice = Dice::at(self.seed, &[&number, &"kind", key]);
            (0..kind.weight).map(|_| dice.below(1 << 30)).max()
        })?;
        Some(Character {
            number,
            hours: self.hours(number, &kind.hours),
            script: &kind.script,
            contact: None,
        })
    }

    /// A stranger whose number this one knows.
    pub fn friend(&self, of: Number) -> Number {
        let is_stranger =
            |number| self.character(number).is_some_and(|character| character.contact.is_none());
        first_number(self.dice(of, "friend"), is_stranger)
    }

    fn contact_at(&self, number: Number) -> Option<usize> {
        self.listings.iter().position(|listing| listing.number == number)
    }

    fn hours(&self, number: Number, choices: &[Hours]) -> Hours {
        self.dice(number, "hours").pick(choices).unwrap_or(Hours::ALWAYS)
    }
}

fn first_number(mut dice: Dice, fits: impl Fn(Number) -> bool) -> Number {
    loop {
        let number = Number::draw(&mut dice);
        if fits(number) {
            return number;
        }
    }
}
