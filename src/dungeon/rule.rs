//! A rule of a grammar, and what it does to a map.

use petgraph::graph::NodeIndex;
use serde::Deserialize;

use super::formula::{Condition, Scene, Sum};
use super::grammar::Grammar;
use super::map::{Map, Room, Way};
use super::shape::{Names, Shape};

/// The most bytes in a rule's `from`, `to` and `when`, which keeps each try of it short.
const LONGEST: usize = 2000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: String,
    from: String,
    to: String,
    #[serde(default)]
    when: Vec<String>,
    weight: Option<u16>,
    limit: Option<Sum>,
    shares: Option<String>,
}

/// The rooms and keys of `from` come first in the rule's numbering, and the new ones follow.
#[derive(Deserialize)]
#[serde(try_from = "Written")]
pub struct Rule {
    pub name: String,
    pub from: Shape,
    pub to: Shape,
    pub when: Vec<Condition>,
    pub weight: usize,
    pub limit: Option<Sum>,
    /// The name of a limit that it shares with other rules of its stage.
    pub shares: Option<String>,
    pub matched_keys: usize,
    new_keys: usize,
    new_rooms: usize,
}

/// Where the rooms and keys of a rule's `from` are in a map.
pub struct Site<'a> {
    pub rooms: &'a [NodeIndex],
    pub keys: Vec<usize>,
}

impl TryFrom<Written> for Rule {
    type Error = String;

    fn try_from(Written { name, from, to, when, weight, limit, shares }: Written) -> Result<Self, String> {
        let fault = |field: &str, problem: String| format!("rule {name:?}, `{field}`: {problem}");
        if when.iter().chain([&from, &to]).map(String::len).sum::<usize>() > LONGEST {
            return Err(format!("rule {name:?} is over the limit of {LONGEST} bytes"));
        }
        let mut names = Names::default();
        let from = Shape::parse(&from, &mut names).map_err(|problem| fault("from", problem))?;
        let (matched, matched_keys) = (Vec::from_iter(names.rooms.iter().copied()), names.keys.len());
        let condition = |text: &String| {
            Condition::parse(text, &matched)
                .map_err(|problem| fault("when", format!("in {text:?}, {problem}")))
        };
        let when = when.iter().map(condition).collect::<Result<_, _>>()?;
        let to = Shape::parse(&to, &mut names).map_err(|problem| fault("to", problem))?;
        check_rooms(&from, &to, &names).map_err(|problem| fault("to", problem))?;
        check_keys(&from, &to, &names, matched_keys).map_err(|(field, problem)| fault(field, problem))?;
        let (new_keys, new_rooms) = (names.keys.len() - matched_keys, names.rooms.len() - matched.len());
        let weight = weight.map_or(1, usize::from);
        Ok(Self { name, from, to, when, weight, limit, shares, matched_keys, new_keys, new_rooms })
    }
}

fn check_rooms(from: &Shape, to: &Shape, names: &Names) -> Result<(), String> {
    for (position, name) in names.rooms.iter().enumerate() {
        let room =
            to.rooms.get(&position).ok_or_else(|| format!("`{name}` is missing; rooms cannot be removed"))?;
        let is_new = position >= from.rooms.len();
        if room.kinds.len() > 1 {
            return Err(format!("`{name}` can be given only one kind"));
        }
        if is_new && room.kinds.is_empty() {
            return Err(format!("the new room `{name}` needs a kind, as in `{name}:hall`"));
        }
        if is_new && !to.ways.iter().any(|way| way.ends.contains(&position)) {
            return Err(format!("no way joins the new room `{name}`"));
        }
    }
    Ok(())
}

/// Each key must still lie in one room and lock one way after the rule. An error has the field at fault.
fn check_keys(from: &Shape, to: &Shape, names: &Names, matched: usize) -> Result<(), (&'static str, String)> {
    for (key, name) in names.keys.iter().enumerate() {
        let (before, after) = (from.uses(key), to.uses(key));
        if before.iter().any(|&uses| uses > 1) {
            return Err(("from", format!("the key `{name}` lies in one room and locks one way, no more")));
        }
        if key < matched && after != before {
            let problem =
                format!("the key `{name}` must be in as many rooms, and on as many ways, as in `from`");
            return Err(("to", problem));
        }
        if key >= matched && after != [1, 1] {
            return Err(("to", format!("the new key `{name}` must lie in one room and lock one way")));
        }
    }
    Ok(())
}

impl Rule {
    /// Whether the budget has the rooms, keys and minigames that it adds.
    pub fn is_affordable(&self, Scene { survey, budget, .. }: &Scene) -> bool {
        survey.spent.rooms + self.new_rooms <= budget.rooms
            && survey.spent.keys + self.new_keys <= budget.keys
            && survey.spent.minigames + self.to.minigames() <= budget.minigames + self.from.minigames()
    }

    /// The map with the ways and items of `from` taken out and those of `to` put in. There is none if that would
    /// join two rooms twice, or change the start's kind.
    pub fn apply(&self, grammar: &Grammar, before: &Map, site: &Site) -> Option<Map> {
        let mut map = before.clone();
        let (mut rooms, mut keys) = (site.rooms.to_vec(), site.keys.clone());
        rooms.extend((0..self.new_rooms).map(|_| map.graph.add_node(Room::default())));
        keys.extend(map.keys..map.keys + self.new_keys);
        map.keys += self.new_keys;
        for way in &self.from.ways {
            map.graph.remove_edge(map.graph.find_edge(rooms[way.ends[0]], rooms[way.ends[1]])?);
        }
        for (&position, taken) in &self.from.rooms {
            let room = &mut map.graph[rooms[position]];
            room.potions -= taken.potions;
            taken.keys.iter().for_each(|&key| room.keys &= !(1 << keys[key]));
        }
        for (&position, given) in &self.to.rooms {
            let room = &mut map.graph[rooms[position]];
            room.kind =
                given.kinds.first().and_then(|kind| grammar.rooms.get_index_of(kind)).unwrap_or(room.kind);
            room.potions += given.potions;
            given.keys.iter().for_each(|&key| room.keys |= 1 << keys[key]);
        }
        for way in &self.to.ways {
            let [from, to] = way.ends.map(|end| rooms[end]);
            if map.graph.find_edge_undirected(from, to).is_some() {
                return None;
            }
            map.graph.add_edge(from, to, Way { kind: way.kind, lock: way.lock.map(|key| keys[key]) });
        }
        (map.graph[map.start()].kind == before.graph[map.start()].kind).then_some(map)
    }
}
