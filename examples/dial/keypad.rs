//! What can be keyed in: phone numbers, and passcodes with the riddles that hide them.

use std::fmt;

use rado::kit::Dice;
use serde::{Deserialize, Serialize};

/// The sixteen keys of DTMF. A key sounds the tones of its row and its column, in hertz.
const ROWS: [(u32, &str); 4] = [(697, "123A"), (770, "456B"), (852, "789C"), (941, "*0#D")];
const COLUMNS: [u32; 4] = [1209, 1336, 1477, 1633];
/// By digit.
const LETTERS: [&str; 10] = ["", "", "ABC", "DEF", "GHI", "JKL", "MNO", "PQRS", "TUV", "WXYZ"];

/// Seven digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Number(pub u32);

impl Number {
    pub fn draw(dice: &mut Dice) -> Self {
        Self(dice.below(10_000_000) as u32)
    }

    pub fn parse(keys: &str) -> Option<Self> {
        keys.parse().ok().filter(|_| keys.len() == 7).map(Self)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:03}-{:04}", self.0 / 10_000, self.0 % 10_000)
    }
}

/// The keys in the text without its punctuation, unless it has none, or has something that is no key.
pub fn keys(text: &str) -> Option<String> {
    let keys = text.replace([' ', '\t', '-', '–', '.', '(', ')'], "").to_ascii_uppercase();
    (!keys.is_empty() && keys.chars().all(|key| tones(key).is_some())).then_some(keys)
}

fn tones(key: char) -> Option<(u32, u32)> {
    ROWS.iter().find_map(|(row, keys)| Some((*row, COLUMNS[keys.find(key)?])))
}

/// The keypad with its letters and tones, which is all that a riddle takes.
pub fn chart() -> String {
    let mut lines = vec![format!("  Hz   {}", COLUMNS.map(|column| format!("{column:<8}")).concat())];
    for (row, keys) in ROWS {
        let letters = |key: char| key.to_digit(10).map_or("", |digit| LETTERS[digit as usize]);
        let cells: String = keys.chars().map(|key| format!("{key} {:<6}", letters(key))).collect();
        lines.push(format!("  {row}  {cells}"));
    }
    lines.push("A key sounds its row's tone and its column's together.".into());
    lines.push("A rotary dial clicks once for 1, twice for 2, and ten times for 0.".into());
    lines.join("\n")
}

/// Some digits of a passcode, and the riddle that the player gets in their place.
pub struct CodePart {
    pub digits: String,
    pub riddle: String,
}

impl CodePart {
    /// `words` are in capitals from A to Z, and there is at least one.
    pub fn draw(dice: &mut Dice, words: &[String]) -> Self {
        let mut digits: String = (0..3).map(|_| dice.below(10).to_string()).collect();
        let each = |spell: fn(char) -> String| digits.chars().map(spell).collect::<Vec<_>>().join("  ");
        let riddle = match dice.below(4) {
            0 => format!("backwards: {}", digits.chars().rev().collect::<String>()),
            1 => format!("in rotary clicks: {}", each(clicks)),
            2 => format!("in tones: {}", each(chord)),
            _ => {
                let word = &words[dice.below(words.len())];
                let digit = |letter| LETTERS.iter().position(|letters| letters.contains(letter));
                digits = word.chars().filter_map(digit).map(|digit| digit.to_string()).collect();
                format!("in keypad letters: {word}")
            }
        };
        Self { digits, riddle }
    }
}

fn clicks(digit: char) -> String {
    "|".repeat(digit.to_digit(10).filter(|&count| count > 0).unwrap_or(10) as usize)
}

fn chord(digit: char) -> String {
    let (row, column) = tones(digit).expect("a digit is a key");
    format!("{row}+{column}")
}
