//! The player's phone: it takes a line of input, and gives what is heard and shown.

use std::fmt::Display;
use std::sync::LazyLock;

use rado::kit::Dice;

use crate::call::Call;
use crate::clock::{HOUR, Time};
use crate::common::Failure;
use crate::content::Story;
use crate::keypad::{self, Number};
use crate::logic::Secret;
use crate::network::Network;
use crate::state::{Memory, State};

/// The heat at which the line is traced.
pub const TRACE_AT: u32 = 6;
const COOLS_EVERY: u32 = 3 * HOUR;
const WIDTH: usize = 78;

const HELP: &str = "\
555-0123     Dial any seven digits. A mod's keys go first: *31 555-0123
redial       Dial the same again
random       Dial a number at random
hangup       End a call; so does an empty line
wait 22:30   Wait until that time; plain `wait` is an hour
notes        Your numbers, codes and mods
logbook      The pages and awards that you have found
keypad       The letters and tones of the keys, for riddles
hint         Whom you can get through to next
save         Keep this game in a file, from now on
quit         Stop playing

Wrong codes, loud mods and prank calls raise your heat, and time lowers it.
Too much gets your line traced, which costs half a day. Nothing is ever lost.";

pub struct Phone<'a> {
    pub network: &'a Network<'a>,
    pub state: State,
    pub call: Option<Call<'a>>,
    /// What is yet to be printed. A line starts with `[` for a noise, `+` for a find and `!` for advice.
    output: String,
}

impl<'a> Phone<'a> {
    pub fn new(network: &'a Network<'a>) -> Self {
        let mut phone = Self::resume(network, State { time: Time::START, ..State::default() });
        phone.narrate(Number(0), "intro");
        phone
    }

    pub fn resume(network: &'a Network<'a>, state: State) -> Self {
        Self { network, state, call: None, output: String::new() }
    }

    /// What a game begins with.
    pub fn opening(&mut self) -> String {
        self.gap();
        self.notes();
        self.show("\n! Type a number to dial it, or `help`.");
        std::mem::take(&mut self.output)
    }

    pub fn prompt(&self) -> String {
        match (&self.call, self.state.heat) {
            (Some(_), _) => "keys> ".into(),
            (None, 0) => format!("{}> ", self.state.time),
            (None, heat) => format!("{}, heat {heat}/{TRACE_AT}> ", self.state.time),
        }
    }

    /// The reply to a line in lower case.
    pub fn input(&mut self, line: &str) -> Result<String, Failure> {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["help" | "?"] => self.show(HELP),
            ["notes" | "n"] => self.notes(),
            ["logbook"] => self.logbook(),
            ["keypad"] => self.show(keypad::chart()),
            ["hint"] => self.hint()?,
            [] | ["hangup"] | ["hang", "up"] => self.hang_up(),
            ["wait"] => self.wait(None),
            ["wait", time] | ["wait", "until", time] => self.wait(Some(time)),
            ["redial" | "r"] => match self.state.last_dialled.clone() {
                Some(keys) => self.dial(&keys),
                None => self.show("! You have dialled nothing yet."),
            },
            ["random"] => {
                self.hang_up();
                let mut dice = Dice::at(self.network.town.seed, &[&"random", &self.state.time]);
                self.dial(&format!("{:07}", Number::draw(&mut dice).0));
            }
            ["dial" | "call", ref words @ ..] | ref words => self.press(&words.concat()),
        }
        Ok(std::mem::take(&mut self.output))
    }

    fn press(&mut self, text: &str) {
        let Some(keys) = keypad::keys(text) else {
            return self.show(match self.call {
                Some(_) => "! The line hears only keys: 0 to 9, *, # and A to D. See `keypad`, or `hangup`.",
                None => "! Type a seven-digit number, or `help`.",
            });
        };
        match self.call.take() {
            Some(call) => self.answer(call, &keys),
            None => self.dial(&keys),
        }
    }

    fn wait(&mut self, until: Option<&str>) {
        self.hang_up();
        match until.map_or(Some(HOUR), |time| self.state.time.minutes_until(time)) {
            Some(minutes) => self.pass(minutes),
            None => self.show("! Give a time on the 24-hour clock, as in `wait 22:30`."),
        }
    }

    pub fn pass(&mut self, minutes: u32) {
        let later = self.state.time.after(minutes);
        self.state.heat = self.state.heat.saturating_sub(later.ticks_since(self.state.time, COOLS_EVERY));
        self.state.time = later;
    }

    pub fn show(&mut self, line: impl Display) {
        self.output += &format!("{line}\n");
    }

    /// Ends a paragraph, unless none has begun.
    pub fn gap(&mut self) {
        if !self.output.is_empty() && !self.output.ends_with("\n\n") {
            self.output.push('\n');
        }
    }

    /// Shows a script's words, indented and broken into lines that fit.
    pub fn speak(&mut self, words: &str) {
        for paragraph in words.trim_end().lines() {
            let mut line = String::new();
            for word in paragraph.split_inclusive(' ') {
                if !line.is_empty() && 2 + line.chars().count() + word.chars().count() > WIDTH {
                    self.show(format_args!("  {}", std::mem::take(&mut line)));
                }
                line += word;
            }
            self.show(format_args!("  {line}"));
        }
    }

    pub fn story(&self) -> &'a Story {
        self.network.town.story()
    }

    pub fn memory(&self, number: Number) -> &Memory {
        static NONE: LazyLock<Memory> = LazyLock::new(Memory::default);
        self.state.memories.get(&number).unwrap_or(&NONE)
    }

    pub fn memory_mut(&mut self, number: Number) -> &mut Memory {
        self.state.memories.entry(number).or_default()
    }

    pub fn memory_of(&self, contact: usize) -> &Memory {
        self.memory(self.network.town.listings[contact].number)
    }

    /// The contacts that have given up their secrets.
    pub fn through(&self) -> Vec<usize> {
        (0..self.story().contacts.len()).filter(|&contact| self.memory_of(contact).through).collect()
    }

    /// What the player has: the secrets found and the numbers guessed, less the cards spent.
    pub fn secrets(&self) -> Vec<Secret> {
        let through = self.through();
        let mut secrets: Vec<_> =
            through.iter().flat_map(|&contact| &self.network.secrets[contact]).copied().collect();
        for (index, contact) in self.story().contacts.values().enumerate() {
            if self.memory_of(index).probed && !secrets.contains(&Secret::Number(index)) {
                secrets.push(Secret::Number(index));
            }
            let card = secrets.iter().position(|&secret| secret == Secret::Card);
            if let Some(card) = card.filter(|_| contact.toll && through.contains(&index)) {
                secrets.remove(card);
            }
        }
        secrets
    }

    pub fn count(&self, secret: Secret) -> usize {
        self.secrets().into_iter().filter(|&held| held == secret).count()
    }

    pub fn mods(&self) -> impl Iterator<Item = usize> + use<> {
        self.secrets()
            .into_iter()
            .filter_map(|secret| if let Secret::Mod(device) = secret { Some(device) } else { None })
    }

    pub fn has_won(&self) -> bool {
        self.memory_of(self.story().contact(&self.story().goal)).through
    }

    pub fn is_curfew(&self) -> bool {
        self.story().curfew.hours.contain(self.state.time) && !self.has_won()
    }
}
