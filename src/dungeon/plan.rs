//! A finished map with its names, monsters and riddles. Its JSON is this, field for field.

use rado::kit::{Dice, Scope, pascal_case};
use rado::query::Seed;
use serde::Serialize;

use super::grammar::{Grammar, Health, Monster, Riddle};
use super::map::{Map, WayKind, keys_in};
use super::{Budget, Failure, unmet};

/// The names that the logic and its proof use for themselves.
const RESERVED: [&str; 7] = ["Chest", "Coins", "Health", "Moves", "Potion", "Rest", "SpareMove"];
/// How many adjectives are tried for a room, before it gets a number instead.
const NAME_TRIES: usize = 8;

#[derive(Serialize)]
pub struct Plan {
    pub seed: Seed,
    pub budget: Budget,
    pub health: Health,
    pub start: String,
    pub goal: String,
    pub keys: Vec<Name>,
    /// Those that need fewer keys come first, and then the nearer ones.
    pub rooms: Vec<PlannedRoom>,
}

#[derive(Serialize)]
pub struct Name {
    /// What the logic calls it.
    pub id: String,
    pub name: String,
}

#[derive(Serialize)]
pub struct PlannedRoom {
    #[serde(flatten)]
    pub name: Name,
    pub kind: String,
    pub finds: Vec<Find>,
    pub ways: Vec<PlannedWay>,
}

/// A key or a potion.
#[derive(Serialize)]
pub struct Find {
    pub location: String,
    pub item: String,
}

#[derive(Serialize)]
pub struct PlannedWay {
    pub to: String,
    pub kind: WayKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(flatten)]
    pub minigame: Option<Minigame>,
}

#[derive(Serialize)]
pub struct Minigame {
    /// The event of winning it.
    pub event: String,
    #[serde(flatten)]
    pub challenge: Challenge,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Challenge {
    Monster(Monster),
    Riddle {
        #[serde(flatten)]
        riddle: Riddle,
        #[serde(skip)]
        mistakes: Vec<String>,
    },
}

/// Deals each entry once before it deals any again.
struct Deck<'a, T> {
    all: Vec<&'a T>,
    left: Vec<&'a T>,
}

impl<'a, T> Deck<'a, T> {
    fn new(entries: impl IntoIterator<Item = &'a T>) -> Self {
        Self { all: entries.into_iter().collect(), left: Vec::new() }
    }

    fn deal(&mut self, dice: &mut Dice) -> &'a T {
        if self.left.is_empty() {
            self.left.clone_from(&self.all);
        }
        dice.draw(&mut self.left).expect("a grammar has no empty list")
    }
}

/// A name that is free, with a number after it if need be.
fn claim(scope: &mut Scope, text: &str, ending: &str) -> Name {
    let wanted = pascal_case(text) + ending;
    let id = scope.claim(&wanted, "");
    let words = [text.trim(), ending, &id[wanted.len()..]];
    Name { name: words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "), id }
}

/// The monsters that can be beaten with the potions that no door or fight guards, or else the weakest.
fn fair_monsters<'a>(map: &Map, grammar: &'a Grammar) -> Deck<'a, Monster> {
    let unguarded = map.distances(|way| way.lock.is_none() && way.kind != WayKind::Fight);
    let rooms = map.graph.node_weights().zip(unguarded).filter(|(_, distance)| distance.is_some());
    let potions: usize = rooms.map(|(room, _)| room.potions).sum();
    let health = usize::from(grammar.health.base) + potions * usize::from(grammar.health.potion);
    let weakest = grammar.monsters.iter().map(|monster| monster.damage).min();
    let is_fair =
        |monster: &&Monster| usize::from(monster.damage) < health || Some(monster.damage) == weakest;
    Deck::new(grammar.monsters.iter().filter(is_fair))
}

impl Plan {
    pub fn new(
        map: &Map,
        grammar: &Grammar,
        budget: Budget,
        seed: &Seed,
        dice: &mut Dice,
    ) -> Result<Self, Failure> {
        let (Some(goal), Some(survey)) = (map.goals().next(), map.survey()) else {
            return unmet("no room is of the kind \"goal\"");
        };
        let (graph, mut scope) = (&map.graph, Scope::without(&RESERVED));
        let (mut adjectives, mut metals) = (Deck::new(&grammar.adjectives), Deck::new(&grammar.keys));
        let mut nouns: Vec<_> = grammar.rooms.values().map(Deck::new).collect();
        let keys: Vec<_> = (0..map.keys).map(|_| claim(&mut scope, &metals.deal(dice).0, "Key")).collect();
        let names = graph.node_weights().map(|room| {
            let noun = &nouns[room.kind].deal(dice).0;
            let mut texts = (0..NAME_TRIES).map(|_| format!("{} {noun}", adjectives.deal(dice).0));
            let text = texts.find(|text| !scope.has(&pascal_case(text)));
            claim(&mut scope, text.as_ref().unwrap_or(noun), "")
        });
        let names: Vec<_> = names.collect();
        let ids: Vec<_> = names.iter().map(|name| name.id.clone()).collect();
        let (mut monsters, mut riddles) = (fair_monsters(map, grammar), Deck::new(&grammar.riddles));

        let mut rooms = Vec::new();
        for (room, name) in graph.node_weights().zip(names) {
            let hooks = keys_in(room.keys).map(|key| (format!("{}Hook", keys[key].id), &*keys[key].id));
            let shelves = (0..room.potions).map(|_| ("Shelf".to_owned(), "Potion"));
            let finds = hooks.chain(shelves);
            let finds =
                finds.map(|(place, item)| Find { location: scope.claim(&place, ""), item: item.into() });
            let kind = grammar.rooms.keys()[room.kind].clone();
            rooms.push(PlannedRoom { name, kind, finds: finds.collect(), ways: Vec::new() });
        }
        for way in graph.raw_edges() {
            let minigame = match way.weight.kind {
                WayKind::Fight => Some(Minigame::fight(monsters.deal(dice), &mut scope)),
                WayKind::Riddle => Some(Minigame::riddle(riddles.deal(dice), &mut scope)),
                _ => None,
            };
            let (to, key) =
                (ids[way.target().index()].clone(), way.weight.lock.map(|key| keys[key].id.clone()));
            rooms[way.source().index()].ways.push(PlannedWay { to, kind: way.weight.kind, key, minigame });
        }

        let mut rooms: Vec<_> = rooms.into_iter().enumerate().collect();
        rooms.sort_by_key(|&(room, _)| {
            (survey.needs[room].count_ones(), survey.needs[room], survey.distances[room])
        });
        let [start, goal] = [map.start(), goal].map(|room| ids[room.index()].clone());
        let rooms = rooms.into_iter().map(|(_, room)| room).collect();
        Ok(Self { seed: seed.clone(), budget, health: grammar.health, start, goal, keys, rooms })
    }
}

impl Minigame {
    fn fight(monster: &Monster, scope: &mut Scope) -> Self {
        let event = scope.claim(&format!("Beat{}", pascal_case(&monster.name.0)), "");
        Self { event, challenge: Challenge::Monster(monster.clone()) }
    }

    fn riddle(riddle: &Riddle, scope: &mut Scope) -> Self {
        let mut answer = |text: &str| scope.claim(&format!("Answer{}", pascal_case(text)), "");
        let event = answer(&riddle.answer.0);
        let mistakes = riddle.wrong.iter().map(|wrong| answer(&wrong.0)).collect();
        Self { event, challenge: Challenge::Riddle { riddle: riddle.clone(), mistakes } }
    }
}
