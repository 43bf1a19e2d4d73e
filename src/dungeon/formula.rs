//! The sums and comparisons in a grammar's `limit` and `when`.

use std::cmp::Ordering;

use petgraph::graph::NodeIndex;
use rado::kit::no_such;
use serde::de::{self, Deserialize, Deserializer, Visitor};

use super::Budget;
use super::map::{Map, Survey};

/// What formulas read.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub map: &'a Map,
    pub survey: &'a Survey,
    pub budget: Budget,
}

type Test = fn(Ordering) -> bool;
type Figure = fn(&Scene) -> usize;
type Trait = fn(&Scene, NodeIndex) -> usize;

const FIGURES: [(&str, Figure); 8] = [
    ("rooms", |scene| scene.budget.rooms),
    ("keys", |scene| scene.budget.keys),
    ("depth", |scene| scene.budget.depth),
    ("critical_path", |scene| scene.budget.critical_path),
    ("minigames", |scene| scene.budget.minigames),
    ("rooms_left", |scene| scene.budget.rooms - scene.survey.spent.rooms),
    ("keys_left", |scene| scene.budget.keys - scene.survey.spent.keys),
    ("minigames_left", |scene| scene.budget.minigames - scene.survey.spent.minigames),
];

const TRAITS: [(&str, Trait); 5] = [
    ("depth", |scene, room| scene.survey.needs[room.index()].count_ones() as usize),
    ("zone", |scene, room| scene.survey.zones[room.index()]),
    ("distance", |scene, room| scene.survey.distances[room.index()]),
    ("ways", |scene, room| scene.map.graph.neighbors_undirected(room).count()),
    ("items", |scene, room| scene.map.graph[room].keys.count_ones() as usize + scene.map.graph[room].potions),
];

/// Each sign comes before those that it holds.
const COMPARISONS: [(&str, Test); 6] = [
    ("<=", Ordering::is_le),
    (">=", Ordering::is_ge),
    ("==", Ordering::is_eq),
    ("!=", Ordering::is_ne),
    ("<", Ordering::is_lt),
    (">", Ordering::is_gt),
];

/// The entry of this name, or else an error that lists the names.
pub fn look_up<T: Copy>(noun: &str, name: &str, table: &[(&str, T)]) -> Result<T, String> {
    let names = || table.iter().map(|entry| entry.0);
    let entry = table.iter().find(|entry| entry.0 == name).map(|entry| entry.1);
    entry.ok_or_else(|| {
        format!("{} (known: {})", no_such(noun, name, names()), names().collect::<Vec<_>>().join(", "))
    })
}

enum Factor {
    Number(i64),
    Figure(Figure),
    /// Of the room at this position in the rule.
    Trait(usize, Trait),
}

struct Term {
    factors: Vec<Factor>,
    /// Never zero, and negative in a term that is subtracted.
    divisor: i64,
}

/// Such as `keys * 2 / 3 - 1`.
pub struct Sum(Vec<Term>);

/// Such as `a.depth < depth`.
pub struct Condition {
    sides: [Sum; 2],
    test: Test,
    /// How many of the rule's rooms must be matched before it can be judged.
    pub rooms_read: usize,
}

impl Factor {
    fn parse(text: &str, rooms: &[&str]) -> Result<Self, String> {
        if text.is_empty() {
            return Err("a number or a name is missing".into());
        }
        if text.starts_with(|first: char| first.is_ascii_digit()) {
            let number = text.parse::<u32>().map(|number| Self::Number(number.into()));
            return number.map_err(|_| format!("{text:?} is not a whole number up to {}", u32::MAX));
        }
        let Some((room, name)) = text.split_once('.') else {
            return look_up("figure", text, &FIGURES).map(Self::Figure);
        };
        let position = rooms.iter().position(|&known| known == room);
        let position = position.ok_or_else(|| format!("{room:?} is not a room that is matched here"))?;
        Ok(Self::Trait(position, look_up("trait", name, &TRAITS)?))
    }
}

impl Term {
    fn parse(text: &str, rooms: &[&str]) -> Result<Self, String> {
        let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
        let (product, divisor) = text.split_once('/').unwrap_or((text, "1"));
        let divisor = divisor.trim().parse::<u32>().ok().filter(|&divisor| divisor > 0);
        let divisor = divisor.ok_or("`/` must be followed by a number from 1, which ends its term")?;
        let factors = product.split('*').map(|factor| Factor::parse(factor.trim(), rooms));
        Ok(Self { factors: factors.collect::<Result<_, _>>()?, divisor: sign * i64::from(divisor) })
    }
}

impl Sum {
    fn parse(text: &str, rooms: &[&str]) -> Result<Self, String> {
        text.replace('-', "+-")
            .split('+')
            .map(|term| Term::parse(term, rooms))
            .collect::<Result<_, _>>()
            .map(Self)
    }

    pub fn value(&self, scene: &Scene, rooms: &[NodeIndex]) -> i64 {
        let value = |factor: &Factor| match *factor {
            Factor::Number(number) => number,
            Factor::Figure(read) => read(scene) as i64,
            Factor::Trait(position, read) => read(scene, rooms[position]) as i64,
        };
        let terms = self
            .0
            .iter()
            .map(|term| term.factors.iter().map(value).fold(1, i64::saturating_mul) / term.divisor);
        terms.fold(0, i64::saturating_add)
    }
}

impl Condition {
    pub fn parse(text: &str, rooms: &[&str]) -> Result<Self, String> {
        let split = COMPARISONS.iter().find_map(|&(sign, test)| Some((text.split_once(sign)?, test)));
        let ((left, right), test) = split.ok_or("it compares nothing; use <, <=, ==, !=, >= or >")?;
        let sides = [Sum::parse(left, rooms)?, Sum::parse(right, rooms)?];
        let factors = sides.iter().flat_map(|side| &side.0).flat_map(|term| &term.factors);
        let read =
            factors.map(|factor| if let Factor::Trait(position, _) = factor { position + 1 } else { 0 });
        Ok(Self { rooms_read: read.max().unwrap_or(0), sides, test })
    }

    pub fn holds(&self, scene: &Scene, rooms: &[NodeIndex]) -> bool {
        (self.test)(self.sides[0].value(scene, rooms).cmp(&self.sides[1].value(scene, rooms)))
    }
}

impl<'de> Deserialize<'de> for Sum {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumberOrText)
    }
}

struct NumberOrText;

impl Visitor<'_> for NumberOrText {
    type Value = Sum;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a whole number from 0, or a sum such as \"keys - 1\"")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Sum, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Sum, E> {
        Sum::parse(text, &[]).map_err(E::custom)
    }
}
