//! Playing a part of a script: choosing a line, filling in its tokens and running its commands.

use rado::kit::Dice;

use crate::clock::HOUR;
use crate::keypad::Number;
use crate::line::{Flow, Guard, Line, Piece, Step, Text};
use crate::logic::Secret;
use crate::phone::Phone;
use crate::script::Script;
use crate::state::Variables;
use crate::tokens::{BuiltIn, Per, built_in};

const BLOCK_LASTS: u32 = 24 * HOUR;
/// The characters that a token keeps of what it is set to, so that `{set A <A><A>}` cannot fill the memory.
const LONGEST_VALUE: usize = 200;

impl<'a> Phone<'a> {
    /// Plays the part of `script`, or else the phone's part of that name, as the character at `number`.
    pub fn play(&mut self, number: Number, script: &'a Script, part: &str) -> Option<&'a Flow> {
        let lines = script.0.get(part).or_else(|| self.story().phone.0.get(part))?;
        let line = self.choose(number, part, lines)?;
        let (mut words, mut awarded) = (String::new(), Vec::new());
        for step in &line.steps {
            match step {
                Step::Say(text) => words += &self.fill_in(number, text),
                Step::Set(token, text) => {
                    let value = self.fill_in(number, text).chars().take(LONGEST_VALUE).collect();
                    self.variables(number, token).insert(token.clone(), value);
                }
                Step::Add(token, amount) => {
                    let sum = self.token(number, token).parse().unwrap_or(0i32).saturating_add(*amount);
                    self.variables(number, token).insert(token.clone(), sum.to_string());
                }
                Step::Unset(token) => _ = self.variables(number, token).remove(token),
                Step::Heat(amount) => self.state.heat = self.state.heat.saturating_add_signed(*amount),
                Step::Block => self.memory_mut(number).blocked_until = self.state.time.after(BLOCK_LASTS),
                Step::Award(title) => {
                    awarded.extend(self.state.awards.insert(title.clone()).then_some(title))
                }
            }
        }
        self.speak(&words);
        awarded.into_iter().for_each(|title| self.show(format_args!("+ Award: {title}")));
        line.flow.as_ref()
    }

    /// The first line whose conditions hold takes turns with the others that have the same conditions. Lines with
    /// no condition come last.
    fn choose(&mut self, number: Number, part: &str, lines: &'a [Line]) -> Option<&'a Line> {
        let mut guarded = lines.iter().map(|line| &line.guards[..]).filter(|guards| !guards.is_empty());
        let guards =
            guarded.find(|guards| guards.iter().all(|guard| self.holds(number, guard))).unwrap_or(&[]);
        let mut choices: Vec<_> = lines.iter().filter(|line| line.guards == guards).collect();
        Dice::at(self.network.town.seed, &[&number, &"part", &part]).shuffle(&mut choices);
        let played = self.memory_mut(number).played.entry(part.to_owned()).or_default();
        *played = played.wrapping_add(1);
        Some(choices[(*played as usize).checked_rem(choices.len())?])
    }

    fn holds(&self, number: Number, guard: &Guard) -> bool {
        let value = self.token(number, &guard.token);
        let is_met = guard.comparison.as_ref().map_or(!value.is_empty(), |(wanted, text)| {
            let other = self.fill_in(number, text);
            let amount = |text: &str| if text.is_empty() { Some(0i64) } else { text.parse().ok() };
            *wanted
                == amount(&value).zip(amount(&other)).map_or_else(|| value.cmp(&other), |(a, b)| a.cmp(&b))
        });
        is_met == guard.wanted
    }

    fn fill_in(&self, number: Number, text: &Text) -> String {
        let pieces = text.0.iter().map(|piece| match piece {
            Piece::Words(words) => words.clone(),
            Piece::Token(name) => self.token(number, name),
        });
        pieces.collect()
    }

    /// The value of a token for the character at `number`. Asking changes nothing.
    pub fn token(&self, number: Number, name: &str) -> String {
        if let Some(token) = built_in(name) {
            return self.built_in(number, token);
        }
        let (town, memory) = (&self.network.town, self.memory(number));
        let variables = if self.is_shared(name) { &self.state.variables } else { &memory.variables };
        if let Some(value) = variables.get(name) {
            return value.clone();
        }
        let Some((per, values)) = town.content.tokens.table(name) else { return String::new() };
        let mut dice = match per {
            Per::Town => Dice::at(town.seed, &[&"token", &name]),
            Per::Number => Dice::at(town.seed, &[&number, &"token", &name]),
            Per::Call => Dice::at(town.seed, &[&number, &"token", &name, &memory.calls]),
        };
        self.fill_in(number, &values[dice.below(values.len())])
    }

    fn built_in(&self, number: Number, token: BuiltIn) -> String {
        let town = &self.network.town;
        match token {
            BuiltIn::Number => number.to_string(),
            BuiltIn::LastFour => format!("{:04}", number.0 % 10_000),
            BuiltIn::Hours => {
                town.character(number).map(|character| character.hours.to_string()).unwrap_or_default()
            }
            BuiltIn::Friend => town.friend(number).to_string(),
            BuiltIn::RumourWho => self.story().contacts[self.rumour(number).0].name.clone(),
            BuiltIn::RumourWhat => self.rumour(number).1.title(self.story()),
            BuiltIn::Calls => self.memory(number).calls.to_string(),
            BuiltIn::Time => self.state.time.of_day(),
            BuiltIn::Hour => self.state.time.hour().to_string(),
            BuiltIn::Heat => self.state.heat.to_string(),
            BuiltIn::Free => if self.has_won() { "yes" } else { "" }.into(),
        }
    }

    /// The true thing that this number has heard: a contact, and a secret that it holds.
    fn rumour(&self, number: Number) -> (usize, Secret) {
        let held = self.network.secrets.iter().enumerate();
        let facts = held.flat_map(|(contact, secrets)| secrets.iter().map(move |&secret| (contact, secret)));
        let facts: Vec<_> = facts.filter(|&(_, secret)| secret != Secret::Page).collect();
        self.network.town.dice(number, "rumour").pick(&facts).expect("the curfew's mod is somewhere")
    }

    fn is_shared(&self, token: &str) -> bool {
        self.network.town.content.tokens.table(token).is_some_and(|(per, _)| per == Per::Town)
    }

    fn variables(&mut self, number: Number, token: &str) -> &mut Variables {
        if self.is_shared(token) { &mut self.state.variables } else { &mut self.memory_mut(number).variables }
    }
}
