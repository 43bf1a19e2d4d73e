//! One side of a rule, such as `a+k -path+k-> b:goal, a -drop-> c`.

use indexmap::{IndexMap, IndexSet};

use super::formula::look_up;
use super::map::WayKind;

/// The most rooms, and the most keys, in one rule.
const MOST_NAMES: usize = 16;

#[derive(Default)]
pub struct ShapeRoom {
    /// Those written after `:`.
    pub kinds: Vec<String>,
    pub keys: Vec<usize>,
    pub potions: usize,
}

pub struct ShapeWay {
    pub ends: [usize; 2],
    pub kind: WayKind,
    pub lock: Option<usize>,
}

/// Its rooms and keys are positions among the rule's [`Names`].
#[derive(Default)]
pub struct Shape {
    pub rooms: IndexMap<usize, ShapeRoom>,
    pub ways: Vec<ShapeWay>,
}

/// The names in a rule, in order of their first use.
#[derive(Default)]
pub struct Names<'a> {
    pub rooms: IndexSet<&'a str>,
    pub keys: IndexSet<&'a str>,
}

fn position<'a>(names: &mut IndexSet<&'a str>, name: &'a str, noun: &str) -> Result<usize, String> {
    if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
        return Err(format!(
            "{name:?} cannot name a {noun}; write rooms and ways as in `a+k -path+k-> b:goal`"
        ));
    }
    match names.insert_full(name).0 {
        MOST_NAMES.. => Err(format!("a rule can name {MOST_NAMES} {noun}s at most")),
        position => Ok(position),
    }
}

impl Shape {
    pub fn parse<'a>(text: &'a str, names: &mut Names<'a>) -> Result<Self, String> {
        let mut shape = Self::default();
        for chain in text.split(',') {
            let mut words = chain.split_whitespace();
            let mut last = shape.room(words.next().ok_or("a room is missing")?, names)?;
            while let Some(arrow) = words.next() {
                let label = arrow.strip_prefix('-').and_then(|rest| rest.strip_suffix("->"));
                let label =
                    label.ok_or_else(|| format!("{arrow:?} stands where a way such as `-path->` should"))?;
                let next =
                    shape.room(words.next().ok_or_else(|| format!("`{arrow}` leads to no room"))?, names)?;
                shape.way([last, next], label, names)?;
                last = next;
            }
        }
        Ok(shape)
    }

    fn room<'a>(&mut self, word: &'a str, names: &mut Names<'a>) -> Result<usize, String> {
        let mut parts = word.split('+');
        let head = parts.next().unwrap_or(word);
        let (name, kinds) = head.split_once(':').map_or((head, None), |(name, kinds)| (name, Some(kinds)));
        let at = position(&mut names.rooms, name, "room")?;
        let room = self.rooms.entry(at).or_default();
        if let Some(kinds) = kinds {
            if !room.kinds.is_empty() {
                return Err(format!("the kind of `{name}` is given twice"));
            }
            room.kinds.extend(kinds.split('|').map(str::to_owned));
        }
        for item in parts {
            match item {
                "potion" => room.potions += 1,
                key => room.keys.push(position(&mut names.keys, key, "key")?),
            }
        }
        Ok(at)
    }

    fn way<'a>(&mut self, ends: [usize; 2], label: &'a str, names: &mut Names<'a>) -> Result<(), String> {
        let [from, to] = ends;
        if from == to {
            return Err(format!("a way cannot lead from `{}` to itself", names.rooms[from]));
        }
        if self.ways.iter().any(|way| way.ends == ends || way.ends == [to, from]) {
            return Err(format!("`{}` and `{}` are joined twice", names.rooms[from], names.rooms[to]));
        }
        let (kind, lock) = label.split_once('+').map_or((label, None), |(kind, key)| (kind, Some(key)));
        let lock = lock.map(|key| position(&mut names.keys, key, "key")).transpose()?;
        self.ways.push(ShapeWay { ends, kind: look_up("kind of way", kind, &WayKind::NAMED)?, lock });
        Ok(())
    }

    /// How often the key lies in a room, and how many ways it locks.
    pub fn uses(&self, key: usize) -> [usize; 2] {
        let held = self.rooms.values().flat_map(|room| &room.keys).filter(|&&held| held == key);
        [held.count(), self.ways.iter().filter(|way| way.lock == Some(key)).count()]
    }

    pub fn minigames(&self) -> usize {
        self.ways.iter().filter(|way| way.kind.is_minigame()).count()
    }
}
