//! One line of a script: words, `<TOKEN>`s and `{commands}`.

use std::cmp::Ordering;

use rado::kit::no_such;
use serde::Deserialize;

use crate::keypad;

/// How each command is written.
const COMMANDS: [(&str, &str); 12] = [
    ("if", "{if TOKEN} or {if TOKEN = text}, also with < or >"),
    ("unless", "{unless TOKEN} or {unless TOKEN = text}, also with < or >"),
    ("set", "{set TOKEN text}"),
    ("add", "{add TOKEN number}"),
    ("unset", "{unset TOKEN}"),
    ("heat", "{heat number}"),
    ("block", "{block}"),
    ("award", "{award title}"),
    ("goto", "{goto part}"),
    ("menu", "{menu 1=part 2=part}, with each key once"),
    ("ask", "{ask TOKEN part_if_right part_if_wrong}"),
    ("hangup", "{hangup}"),
];

#[derive(Debug, PartialEq, Eq)]
pub enum Piece {
    Words(String),
    Token(String),
}

/// Words and tokens.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Text(pub Vec<Piece>);

/// A condition for saying a line.
#[derive(Debug, PartialEq, Eq)]
pub struct Guard {
    pub wanted: bool,
    pub token: String,
    /// Without one, the condition is that the token is not empty.
    pub comparison: Option<(Ordering, Text)>,
}

#[derive(Debug)]
pub enum Step {
    Say(Text),
    Set(String, Text),
    Add(String, i32),
    Unset(String),
    Heat(i32),
    Block,
    Award(String),
}

/// Where a call goes after a line.
#[derive(Debug)]
pub enum Flow {
    Goto(String),
    /// Keys, each with its part.
    Menu(Vec<(String, String)>),
    Ask {
        token: String,
        right: String,
        wrong: String,
    },
    HangUp,
}

#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Line {
    pub guards: Vec<Guard>,
    pub steps: Vec<Step>,
    pub flow: Option<Flow>,
}

pub fn token_name(name: &str) -> Result<String, String> {
    let fits = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
    if name.is_empty() || !name.chars().all(fits) {
        return Err(format!("{name:?} cannot name a token: use capitals, digits and _"));
    }
    Ok(name.to_owned())
}

impl Text {
    fn parse(mut rest: &str) -> Result<Self, String> {
        let mut pieces = Vec::new();
        while let Some((words, after)) = rest.split_once('<') {
            pieces.push(Piece::Words(words.to_owned()));
            if let Some(after) = after.strip_prefix('<') {
                pieces.push(Piece::Words("<".into()));
                rest = after;
            } else {
                let (name, after) = after.split_once('>').ok_or("a < has no >; write << for a plain one")?;
                pieces.push(Piece::Token(token_name(name)?));
                rest = after;
            }
        }
        pieces.push(Piece::Words(rest.to_owned()));
        Ok(Self(pieces))
    }

    pub fn tokens(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Token(name) => Some(name.as_str()),
            Piece::Words(_) => None,
        })
    }
}

impl TryFrom<String> for Text {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text)
    }
}

impl TryFrom<String> for Line {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (mut line, mut rest) = (Self::default(), text.as_str());
        while !rest.trim().is_empty() {
            if line.flow.is_some() {
                return Err("nothing can follow {goto}, {menu}, {ask} or {hangup}".into());
            }
            if let Some(after) = rest.strip_prefix("{{") {
                line.steps.push(Step::Say(Text::parse("{")?));
                rest = after;
            } else if let Some(after) = rest.strip_prefix('{') {
                let closed = after.split_once('}').filter(|(command, _)| !command.contains('{'));
                let (command, after) = closed.ok_or("a { has no }; write {{ for a plain one")?;
                line.add_command(command)?;
                rest = after;
            } else {
                let (words, after) = rest.split_at(rest.find('{').unwrap_or(rest.len()));
                line.steps.push(Step::Say(Text::parse(words)?));
                rest = after;
            }
        }
        Ok(line)
    }
}

impl Line {
    fn add_command(&mut self, command: &str) -> Result<(), String> {
        let words: Vec<_> = command.split_whitespace().collect();
        let (verb, arguments) = words.split_first().ok_or("there is no command between { and }")?;
        let usage = COMMANDS.iter().find(|(name, _)| name == verb).map(|(_, usage)| usage);
        let usage = usage.ok_or_else(|| no_such("command", verb, COMMANDS.map(|(name, _)| name)))?;
        let misuse = || format!("{{{command}}} should read {usage}");
        let amount = |text: &str| text.parse::<i32>().map_err(|_| misuse());
        match (*verb, arguments) {
            ("if" | "unless", [token, comparison @ ..]) => {
                let comparison = match comparison {
                    [] => None,
                    ["=", text @ ..] => Some((Ordering::Equal, Text::parse(&text.join(" "))?)),
                    ["<", text] => Some((Ordering::Less, Text::parse(text)?)),
                    [">", text] => Some((Ordering::Greater, Text::parse(text)?)),
                    _ => return Err(misuse()),
                };
                if !self.steps.is_empty() {
                    return Err(format!("{{{command}}} decides the whole line, so it must come first"));
                }
                self.guards.push(Guard { wanted: *verb == "if", token: token_name(token)?, comparison });
            }
            ("set", [token, text @ ..]) => {
                self.steps.push(Step::Set(token_name(token)?, Text::parse(&text.join(" "))?));
            }
            ("add", [token, number]) => self.steps.push(Step::Add(token_name(token)?, amount(number)?)),
            ("unset", [token]) => self.steps.push(Step::Unset(token_name(token)?)),
            ("heat", [number]) => self.steps.push(Step::Heat(amount(number)?)),
            ("block", []) => self.steps.push(Step::Block),
            ("award", [_, ..]) => self.steps.push(Step::Award(arguments.join(" "))),
            ("goto", [part]) => self.flow = Some(Flow::Goto(part.to_string())),
            ("menu", [_, ..]) => self.flow = Some(menu(arguments).ok_or_else(misuse)?),
            ("ask", [token, right, wrong]) => {
                let (right, wrong) = (right.to_string(), wrong.to_string());
                self.flow = Some(Flow::Ask { token: token_name(token)?, right, wrong });
            }
            ("hangup", []) => self.flow = Some(Flow::HangUp),
            _ => return Err(misuse()),
        }
        Ok(())
    }

    /// The tokens that it reads.
    pub fn reads(&self) -> Vec<&str> {
        let mut tokens = Vec::new();
        for Guard { token, comparison, .. } in &self.guards {
            tokens.push(token.as_str());
            tokens.extend(comparison.iter().flat_map(|(_, text)| text.tokens()));
        }
        for step in &self.steps {
            match step {
                Step::Say(text) | Step::Set(_, text) => tokens.extend(text.tokens()),
                Step::Unset(token) => tokens.push(token),
                _ => {}
            }
        }
        if let Some(Flow::Ask { token, .. }) = &self.flow {
            tokens.push(token);
        }
        tokens
    }

    /// The tokens that it gives a value.
    pub fn writes(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| match step {
            Step::Set(token, _) | Step::Add(token, _) => Some(token.as_str()),
            _ => None,
        })
    }

    /// The parts that it can lead to.
    pub fn targets(&self) -> Vec<&str> {
        match &self.flow {
            Some(Flow::Goto(part)) => vec![part],
            Some(Flow::Menu(choices)) => choices.iter().map(|(_, part)| part.as_str()).collect(),
            Some(Flow::Ask { right, wrong, .. }) => vec![right, wrong],
            Some(Flow::HangUp) | None => Vec::new(),
        }
    }
}

fn menu(entries: &[&str]) -> Option<Flow> {
    let mut choices: Vec<(String, String)> = Vec::new();
    for entry in entries {
        let (keys, part) = entry.split_once('=')?;
        let keys = keypad::keys(keys).filter(|keys| choices.iter().all(|(taken, _)| taken != keys))?;
        choices.push((keys, part.to_owned()));
    }
    Some(Flow::Menu(choices))
}
