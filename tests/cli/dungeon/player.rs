//! Measures a dungeon by reading its text and listing every state of play. It shares no code with Rado.

use std::collections::{HashMap, VecDeque};

/// What a dungeon turns out to have.
#[derive(Debug, PartialEq, Eq)]
pub struct Figures {
    pub rooms: usize,
    pub keys: usize,
    pub depth: usize,
    pub critical_path: usize,
    pub minigames: usize,
}

/// The room, a bit for each fact that holds, and the health.
type State<'a> = (&'a str, u64, u32);

#[derive(Default)]
struct Step<'a> {
    to: &'a str,
    needs: u64,
    gives: u64,
    damage: u32,
    heals: bool,
}

#[derive(Default)]
struct Dungeon<'a> {
    /// By room.
    steps: HashMap<&'a str, Vec<Step<'a>>>,
    facts: HashMap<&'a str, u64>,
    start: &'a str,
    goal: &'a str,
    keys: u64,
    potions: u64,
    health: [u32; 2],
    minigames: usize,
}

impl<'a> Dungeon<'a> {
    fn fact(&mut self, name: &'a str) -> u64 {
        let next = 1 << self.facts.len();
        *self.facts.entry(name).or_insert(next)
    }

    fn add(&mut self, room: &'a str, step: Step<'a>) {
        self.steps.entry(room).or_default().push(step);
    }

    /// A room's name stands for having visited it.
    fn link(&mut self, from: &'a str, to: &'a str, needs: &[&'a str]) {
        let names = needs.iter().filter(|word| !["needs", "and", "visited"].contains(word));
        let needs = names.fold(0, |all, name| all | self.fact(name));
        self.add(from, Step { to, needs, ..Step::default() });
    }

    fn read(text: &'a str) -> Self {
        let (mut dungeon, mut room) = (Self::default(), "");
        for line in text.lines() {
            let words: Vec<_> =
                line.split([' ', '(', ')', ',', '.']).filter(|word| !word.is_empty()).collect();
            match words[..] {
                ["node", name, ..] => {
                    room = name;
                    dungeon.steps.entry(room).or_default();
                }
                ["link", "->", to, ref needs @ ..] => dungeon.link(room, to, needs),
                ["link", "<->", to, ref needs @ ..] => {
                    dungeon.link(room, to, needs);
                    dungeon.link(to, room, needs);
                }
                ["link", from, "->", to, ref needs @ ..] => dungeon.link(from, to, needs),
                ["event", name, .., last] => {
                    let (gives, damage) = (dungeon.fact(name), last.parse().unwrap_or(0));
                    dungeon.add(room, Step { to: room, gives, damage, ..Step::default() });
                    dungeon.minigames += 1;
                }
                ["action", "Rest", ..] => {
                    dungeon.add(room, Step { to: room, heals: true, ..Step::default() })
                }
                ["place", item, "at", to, location] => {
                    let heals = item == "Potion";
                    assert_eq!(location.contains("Key"), !heals, "{line}");
                    let gives = dungeon.fact(if heals { location } else { item });
                    *if heals { &mut dungeon.potions } else { &mut dungeon.keys } |= gives;
                    dungeon.add(to, Step { to, gives, heals, ..Step::default() });
                }
                ["resource", _, "1", "to", base, ref more @ ..] => {
                    dungeon.health = [base, more.get(1).unwrap_or(&"0")].map(|word| word.parse().unwrap());
                }
                ["start", "at", name] => dungeon.start = name,
                ["goal", "visited", name] => dungeon.goal = name,
                _ => {}
            }
        }
        dungeon
    }

    fn after(&self, (_, facts, health): State, step: &Step<'a>) -> Option<State<'a>> {
        if step.needs & !facts != 0 || step.gives & facts != 0 || (step.damage > 0 && step.damage >= health) {
            return None;
        }
        let facts = facts | step.gives | self.facts.get(step.to).unwrap_or(&0);
        let full = self.health[0] + self.health[1] * (facts & self.potions).count_ones();
        Some((step.to, facts, if step.heals { full } else { health - step.damage }))
    }

    /// Each state that a player can get into, with those that lead to it.
    fn states(&self) -> HashMap<State<'a>, Vec<State<'a>>> {
        let first = (self.start, self.facts.get(self.start).copied().unwrap_or(0), self.health[0]);
        let (mut sources, mut pending) = (HashMap::from([(first, Vec::new())]), vec![first]);
        while let Some(state) = pending.pop() {
            for next in self.steps[state.0].iter().filter_map(|step| self.after(state, step)) {
                pending.extend((!sources.contains_key(&next)).then_some(next));
                sources.entry(next).or_default().push(state);
            }
        }
        sources
    }

    /// The fewest moves to the goal, with every door open and every minigame won.
    fn moves_to_goal(&self) -> usize {
        let (mut moves, mut queue) = (HashMap::from([(self.start, 0)]), VecDeque::from([self.start]));
        while let Some(room) = queue.pop_front() {
            for step in &self.steps[room] {
                let is_shortcut = self.facts.get(step.to).is_some_and(|visit| step.needs & visit != 0);
                if !is_shortcut && !moves.contains_key(step.to) {
                    moves.insert(step.to, moves[room] + 1);
                    queue.push_back(step.to);
                }
            }
        }
        moves[self.goal]
    }
}

/// Panics unless every room can be reached, the goal needs a key, and every state of play can still be won.
pub fn measure(text: &str) -> Figures {
    let dungeon = Dungeon::read(text);
    let mut doomed = dungeon.states();
    let mut fewest_keys = HashMap::new();
    for &(room, facts, _) in doomed.keys() {
        let held = (facts & dungeon.keys).count_ones() as usize;
        fewest_keys.entry(room).and_modify(|fewest| *fewest = held.min(*fewest)).or_insert(held);
    }
    assert_eq!(fewest_keys.len(), dungeon.steps.len(), "a room is out of reach in\n{text}");
    assert!(fewest_keys[dungeon.goal] > 0, "no key is needed in\n{text}");
    let mut winnable: Vec<_> = doomed.keys().copied().filter(|state| state.0 == dungeon.goal).collect();
    while let Some(state) = winnable.pop() {
        winnable.extend(doomed.remove(&state).unwrap_or_default());
    }
    assert!(doomed.is_empty(), "the player is stranded at {:?} in\n{text}", doomed.keys().next());
    Figures {
        rooms: dungeon.steps.len(),
        keys: dungeon.keys.count_ones() as usize,
        depth: fewest_keys.into_values().max().unwrap(),
        critical_path: dungeon.moves_to_goal() - 1,
        minigames: dungeon.minigames,
    }
}
