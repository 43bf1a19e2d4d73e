//! A player who knows nothing but what the game has printed.

use std::collections::BTreeMap;
use std::io::{BufReader, PipeWriter, Write};
use std::sync::mpsc::{self, Receiver};

use super::{arguments, plain};
use crate::phone::Phone;

pub trait Terminal {
    /// Types a line, and gives what is printed up to and with the next prompt.
    fn enter(&mut self, line: &str) -> String;
}

impl Terminal for Phone<'_> {
    fn enter(&mut self, line: &str) -> String {
        self.input(line).unwrap() + &self.prompt()
    }
}

/// The whole program, at the other end of a pipe.
pub struct Program {
    input: PipeWriter,
    output: Receiver<String>,
}

impl Program {
    fn read(&mut self) -> String {
        let mut text = String::new();
        while !text.ends_with("> ") {
            text += &self.output.recv().unwrap();
        }
        text
    }
}

impl Terminal for Program {
    fn enter(&mut self, line: &str) -> String {
        writeln!(self.input, "{line}").unwrap();
        self.read()
    }
}

/// Runs the program while `play` plays it, and gives all that it printed.
pub fn play_program(words: &[&str], play: impl FnOnce(&mut Player<Program>)) -> String {
    let ((reader, input), (sender, output)) = (std::io::pipe().unwrap(), mpsc::channel());
    let arguments = arguments(words);
    let game = std::thread::spawn(move || {
        crate::run(arguments, BufReader::new(reader), false, |text| {
            sender.send(plain(text)).unwrap();
            Ok(())
        })
    });
    let mut terminal = Program { input, output };
    let mut player = Player::new(terminal.read(), terminal);
    play(&mut player);
    drop(player.terminal.input);
    assert_eq!(game.join().unwrap(), Ok(()));
    player.seen
}

pub struct Player<T> {
    pub terminal: T,
    pub seen: String,
    /// The lines seen that have a phone number, each with that number.
    entries: BTreeMap<String, String>,
}

impl<T: Terminal> Player<T> {
    pub fn new(opening: String, terminal: T) -> Self {
        let mut player = Self { terminal, seen: String::new(), entries: BTreeMap::new() };
        player.read(&opening);
        player
    }

    pub fn enter(&mut self, line: &str) -> String {
        let reply = self.terminal.enter(line);
        self.read(&format!("{line}\n{reply}"));
        reply
    }

    fn read(&mut self, text: &str) {
        self.seen += text;
        let is_number = |word: &&str| word.len() == 8 && word.replacen('-', "", 1).parse::<u32>().is_ok();
        let entry = |line: &str| Some((line.to_owned(), line.split(' ').find(is_number)?.to_owned()));
        self.entries
            .extend(text.lines().filter(|line| line.contains("  ") && line.contains('-')).filter_map(entry));
    }

    /// The number that the game has shown beside this name.
    pub fn number_of(&self, name: &str) -> Option<String> {
        let column = format!("  {name}");
        self.entries.iter().find(|(line, _)| line.contains(&column)).map(|(_, number)| number.clone())
    }

    /// Rings the contact at this hour, follows the game's advice, and tells whether that got through.
    pub fn get_through(&mut self, name: &str, hour: u32) -> bool {
        let Some(mut keys) = self.number_of(name) else { return false };
        loop {
            self.enter(&format!("wait {hour}:00"));
            let mut reply = self.enter(&keys);
            let mods: String = reply.lines().filter_map(|line| between(line, "! Dial ", " before")).collect();
            let is_blocked = reply.contains("blocks yours");
            if !mods.is_empty() {
                keys = mods + &keys;
                continue;
            }
            if reply.contains("! Key 1 to spend") {
                reply = self.enter("1");
            } else if reply.contains("! Key the whole code") && !reply.contains("not found yet") {
                let chart = self.enter("keypad");
                let riddles =
                    reply.lines().filter_map(|line| line.strip_prefix("! Noted: ")?.split_once(": "));
                reply = self
                    .enter(&riddles.map(|(kind, riddle)| solve(kind, riddle, &chart)).collect::<String>());
            }
            if reply.ends_with("keys> ") {
                reply += &self.enter("hangup");
            }
            let is_dead = reply.starts_with("! Your line is dead");
            if is_dead || is_blocked {
                self.enter("wait");
            } else if !reply.contains("Try `redial`") {
                let is_connected = reply.contains("[click]");
                return is_connected
                    && self
                        .enter("notes")
                        .split_once("\nDone\n")
                        .is_some_and(|(_, done)| done.contains(name));
            }
        }
    }
}

pub fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

/// Works out a riddle's digits from the chart that `keypad` prints.
fn solve(kind: &str, riddle: &str, chart: &str) -> String {
    let rows: Vec<_> = chart.lines().take(5).collect();
    let key_of_letter = |letter: char| {
        let words: Vec<_> = rows[1..].iter().flat_map(|row| row.split_whitespace()).collect();
        words.windows(2).find(|pair| pair[1].len() > 2 && pair[1].contains(letter)).unwrap()[0].to_owned()
    };
    let key_of_tones = |tones: &str| {
        let (low, high) = tones.split_once('+').unwrap();
        let column = rows[0].find(high).unwrap();
        rows.iter().find(|row| row.trim_start().starts_with(low)).unwrap()[column..=column].to_owned()
    };
    match kind.rsplit(' ').next().unwrap() {
        "backwards" => riddle.chars().rev().collect(),
        "clicks" => riddle.split_whitespace().map(|clicks| (clicks.len() % 10).to_string()).collect(),
        "letters" => riddle.chars().map(key_of_letter).collect(),
        "tones" => riddle.split_whitespace().map(key_of_tones).collect(),
        other => panic!("a riddle in {other}"),
    }
}
