//! A call, from the first key to the click at its end.
//!
//! What stands between a caller and a contact's secrets is decided here and never by a script, so these checks and
//! `logic.rs` are the two sides that must agree.

use crate::clock::HOUR;
use crate::keypad::{self, Number};
use crate::line::Flow;
use crate::logic::Secret;
use crate::phone::{Phone, TRACE_AT};
use crate::town::Character;

const CALL_TAKES: u32 = 5;
const TRACE_LASTS: u32 = 12 * HOUR;
const WRONG_CODE_HEAT: u32 = 2;

pub struct Call<'a> {
    character: Character<'a>,
    /// What is still to come, last first. Between two inputs, a question is next.
    agenda: Vec<Stage<'a>>,
    had_won: bool,
}

#[derive(Clone, Copy)]
enum Stage<'a> {
    Part(&'a str),
    /// A contact decides whether to let the caller through.
    Gate(usize),
    Question(Question<'a>),
}

#[derive(Clone, Copy)]
enum Question<'a> {
    Menu(&'a [(String, String)]),
    Token { token: &'a str, right: &'a str, wrong: &'a str },
    Toll(usize),
    Code(usize),
}

impl<'a> Call<'a> {
    fn follow(&mut self, flow: Option<&'a Flow>) {
        match flow {
            Some(Flow::Goto(part)) => self.agenda.push(Stage::Part(part)),
            Some(Flow::Menu(choices)) => self.ask(Question::Menu(choices)),
            Some(Flow::Ask { token, right, wrong }) => self.ask(Question::Token { token, right, wrong }),
            Some(Flow::HangUp) => self.agenda.clear(),
            None => {}
        }
    }

    fn ask(&mut self, question: Question<'a>) {
        self.agenda.push(Stage::Question(question));
    }
}

impl<'a> Phone<'a> {
    /// Dials a number, with the keys of any mods before it.
    pub fn dial(&mut self, keys: &str) {
        self.hang_up();
        let Some((mods, number)) = self.read_keys(keys) else {
            return self
                .show("! A number has seven digits. Only the keys of mods that you have can go before it.");
        };
        self.state.last_dialled = Some(keys.to_owned());
        let story = self.story();
        if self.state.time < self.state.dead_until {
            return self.tell_of_dead_line();
        }
        if self.is_curfew() && !mods.contains(&story.device(&story.curfew.unless)) {
            self.narrate(number, "curfew");
            self.tell_of_mod(&story.curfew.unless);
            return self.show(format_args!("! The curfew ends at {:02}:00.", story.curfew.hours.until));
        }
        self.show(format_args!("[dialling {number}]"));
        for &device in &mods {
            self.state.heat = self.state.heat.saturating_add(story.mods[device].heat.into());
        }
        match self.connect(number, &mods) {
            Some(call) => self.carry_on(call),
            None => self.put_down(number),
        }
    }

    /// The mods that are on for this call, and its number.
    fn read_keys(&self, mut keys: &str) -> Option<(Vec<usize>, Number)> {
        let keys_of = |device: usize| self.story().mods[device].keys.as_deref();
        let (mut on, mut off): (Vec<_>, Vec<_>) = self.mods().partition(|&device| keys_of(device).is_none());
        while let Some((at, rest)) =
            off.iter().enumerate().find_map(|(at, &device)| Some((at, keys.strip_prefix(keys_of(device)?)?)))
        {
            on.push(off.remove(at));
            keys = rest;
        }
        Some((on, Number::parse(keys)?))
    }

    /// The call, unless it fails before anyone picks up.
    fn connect(&mut self, number: Number, mods: &[usize]) -> Option<Call<'a>> {
        let (story, now) = (self.story(), self.state.time);
        let Some(character) = self.network.town.character(number) else {
            self.narrate(number, "unassigned");
            return None;
        };
        let blocked_until = self.memory(number).blocked_until;
        if now < blocked_until && !mods.contains(&story.device(&story.unblocks)) {
            self.narrate(number, "blocked");
            self.show(format_args!("! This number blocks yours until {blocked_until}."));
            self.tell_of_mod(&story.unblocks);
            return None;
        }
        let mut call = Call { character, agenda: Vec::new(), had_won: self.has_won() };
        if !character.hours.contain(now) {
            let flow = self.play(number, character.script, "closed");
            call.follow(flow);
            self.show(format_args!("! This number answers {}.", character.hours));
            return flow.map(|_| call);
        }
        self.memory_mut(number).probed = true;
        let needed = character.contact.iter().flat_map(|&contact| &story.contacts[contact].mods);
        let lacking: Vec<_> = needed.filter(|key| !mods.contains(&story.device(key))).collect();
        if let Some(&first) = lacking.first() {
            self.speak(&story.mods[first].without);
            lacking.into_iter().for_each(|key| self.tell_of_mod(key));
            return None;
        }
        self.show("[connected]");
        let memory = self.memory_mut(number);
        memory.calls = memory.calls.saturating_add(1);
        let unopened = character.contact.filter(|_| !memory.through);
        call.agenda = vec![
            Stage::Part("goodbye"),
            unopened.map_or(Stage::Part("middle"), Stage::Gate),
            Stage::Part("greeting"),
        ];
        Some(call)
    }

    /// Goes on until the next question, or the end of the call.
    fn carry_on(&mut self, mut call: Call<'a>) {
        while let Some(stage) = call.agenda.pop() {
            match stage {
                Stage::Part(part) => self.say(&mut call, part),
                Stage::Gate(contact) => self.gate(&mut call, contact),
                Stage::Question(question) => {
                    call.ask(question);
                    self.call = Some(call);
                    return;
                }
            }
        }
        self.end(call);
    }

    fn say(&mut self, call: &mut Call<'a>, part: &str) {
        let flow = self.play(call.character.number, call.character.script, part);
        call.follow(flow);
    }

    fn gate(&mut self, call: &mut Call<'a>, index: usize) {
        let contact = &self.story().contacts[index];
        if let Some(earlier) = self.awaited(index) {
            self.say(call, "early");
            self.show(format_args!("! First get through to {earlier}."));
        } else if self.memory(call.character.number).calls <= contact.wary {
            self.say(call, "coy");
            self.show("! There is more here. Try `redial`.");
        } else if contact.toll {
            self.say(call, "offer");
            match self.count(Secret::Card) {
                0 => self.show("! You need a calling card."),
                cards => {
                    self.show(format_args!(
                        "! Key 1 to spend a calling card (you have {cards}), or `hangup`."
                    ));
                    call.ask(Question::Toll(index));
                }
            }
        } else if contact.code_parts > 0 {
            self.say(call, "prompt");
            self.riddles(index).iter().for_each(|riddle| self.show(format_args!("! Noted: {riddle}")));
            self.show("! Key the whole code as digits, or `hangup`. `keypad` helps with riddles.");
            call.ask(Question::Code(index));
        } else {
            self.let_through(call, index);
        }
    }

    fn let_through(&mut self, call: &mut Call<'a>, contact: usize) {
        self.say(call, "reward");
        let mut pages = self.count(Secret::Page);
        self.memory_mut(call.character.number).through = true;
        for &secret in &self.network.secrets[contact] {
            self.gap();
            self.announce(secret, pages);
            pages += usize::from(secret == Secret::Page);
        }
        self.gap();
    }

    /// Takes keys during a call. A number that is no answer ends the call, and is dialled.
    pub fn answer(&mut self, mut call: Call<'a>, keys: &str) {
        let Some(Stage::Question(question)) = call.agenda.pop() else {
            unreachable!("a call waits only at a question");
        };
        let number = call.character.number;
        let passcode = |contact: usize| self.network.town.listings[contact].passcode();
        let digits = keys.trim_end_matches('#');
        match question {
            Question::Menu(choices)
                if let Some((_, part)) = choices.iter().find(|(known, _)| known == keys) =>
            {
                call.agenda.push(Stage::Part(part));
            }
            Question::Token { token, right, .. }
                if keypad::keys(&self.token(number, token))
                    .is_some_and(|value| value == keys || value == digits) =>
            {
                call.agenda.push(Stage::Part(right));
            }
            Question::Toll(contact) if keys == "1" => self.let_through(&mut call, contact),
            Question::Code(contact) if digits == passcode(contact) => self.let_through(&mut call, contact),
            Question::Code(contact) if digits.len() == passcode(contact).len() => {
                self.memory_mut(number).had_wrong_code = true;
                self.state.heat = self.state.heat.saturating_add(WRONG_CODE_HEAT);
                self.say(&mut call, "wrong");
                self.show("! If a riddle has you stuck, ask for a `hint`.");
            }
            _ if self.read_keys(keys).is_some() => {
                self.end(call);
                return self.dial(keys);
            }
            Question::Token { wrong, .. } => call.agenda.push(Stage::Part(wrong)),
            Question::Code(contact) => {
                self.show(format!("! The code has {} digits.", passcode(contact).len()));
                call.ask(question);
            }
            Question::Menu(_) | Question::Toll(_) => {
                self.show("! That key does nothing here. Try another, or `hangup`.");
                call.ask(question);
            }
        }
        self.carry_on(call);
    }

    pub fn hang_up(&mut self) {
        if let Some(call) = self.call.take() {
            self.end(call);
        }
    }

    fn end(&mut self, call: Call<'a>) {
        self.show("[click]");
        if self.has_won() && !call.had_won {
            self.gap();
            self.narrate(call.character.number, "ending");
            self.gap();
            self.tell_of_victory();
        }
        self.put_down(call.character.number);
    }

    /// A trace comes only between calls, so that no amount of heat cuts one short.
    fn put_down(&mut self, number: Number) {
        if self.has_won() {
            self.state.heat = 0;
        } else if self.state.heat >= TRACE_AT {
            self.narrate(number, "traced");
            (self.state.heat, self.state.dead_until) = (0, self.state.time.after(TRACE_LASTS));
            self.tell_of_dead_line();
        }
        self.pass(CALL_TAKES);
    }

    /// Plays a part of the phone's own script.
    pub fn narrate(&mut self, number: Number, part: &str) {
        self.play(number, &self.story().phone, part);
    }

    fn tell_of_dead_line(&mut self) {
        let until = self.state.dead_until;
        self.show(format_args!("! Your line is dead until {until}. Try `wait {}`.", until.of_day()));
    }

    fn tell_of_mod(&mut self, key: &str) {
        let (name, keys) = (&self.story().mods[key].name, &self.story().mods[key].keys);
        match keys.as_ref().filter(|_| self.count(Secret::Mod(self.story().device(key))) > 0) {
            Some(keys) => self.show(format_args!("! Dial {keys} before the number, to use your {name}.")),
            None => self.show(format_args!("! The {name} would get you past this, if you had it.")),
        }
    }
}
