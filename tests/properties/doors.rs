//! Worlds with several kinds of small keys and more doors than the general brute force can bear, against trying
//! every set of doors.

use std::collections::HashSet;
use std::fmt::Write;

use rado::kit::Dice;
use rado::world::{Content, ItemId, Placement};
use rado::{Access, Game, Options, Progress};

use crate::{load, seeds};

const RINGS: usize = 3;
const ROOMS: usize = 5;
const TOOLS: usize = 4;
const CHESTS: usize = 2;

type Rooms = [bool; 1 + RINGS * ROOMS];

/// The items are the keys, by ring, and then the tools.
#[derive(Clone)]
struct Link {
    ends: [usize; 2],
    key: Option<usize>,
    /// Any one of them will do.
    tools: Vec<usize>,
}

/// Room 0 is the hub. Each ring has the next few rooms.
struct Dungeons {
    links: Vec<Link>,
    /// By room and chest.
    chests: Vec<Option<usize>>,
}

impl Dungeons {
    fn new(dice: &mut Dice) -> Self {
        let (mut links, mut chests) = (Vec::new(), vec![None; (1 + RINGS * ROOMS) * CHESTS]);
        let mut place = |dice: &mut Dice, item, rooms: std::ops::Range<usize>| {
            let free: Vec<_> =
                (rooms.start * CHESTS..rooms.end * CHESTS).filter(|&at| chests[at].is_none()).collect();
            dice.pick(&free).into_iter().for_each(|at| chests[at] = Some(item));
        };
        for ring in 0..RINGS {
            let first = 1 + ring * ROOMS;
            for index in 0..ROOMS + 2 {
                let to = first + if index < ROOMS { index } else { 1 + dice.below(ROOMS - 1) };
                let from = if to == first || dice.one_in(12) { 0 } else { first + dice.below(to - first) };
                let key = (to != first && !dice.one_in(3)).then_some(ring);
                let tools = if dice.one_in(4) { 1 + dice.below(2) } else { 0 };
                let tools = (0..tools).map(|_| RINGS + dice.below(TOOLS)).collect();
                links.push(Link { ends: [from, to], key, tools });
                let rooms = if dice.one_in(8) {
                    0..1 + RINGS * ROOMS
                } else {
                    first..to + usize::from(dice.one_in(4))
                };
                key.into_iter().for_each(|key| place(dice, key, rooms.clone()));
            }
        }
        (RINGS..RINGS + TOOLS).for_each(|tool| place(dice, tool, 0..1 + RINGS * ROOMS));
        Self { links, chests }
    }

    fn source(&self) -> String {
        let mut text = String::new();
        for item in 0..RINGS + TOOLS {
            let copies = self.chests.iter().filter(|&&chest| chest == Some(item)).count();
            writeln!(text, "{} I{item} * {copies}", if item < RINGS { "consumable" } else { "item" })
                .unwrap();
        }
        for room in 0..=RINGS * ROOMS {
            let chests: String = (0..CHESTS).map(|chest| format!("location C{chest} ")).collect();
            writeln!(text, "node R{room} {{ {chests}}}").unwrap();
        }
        for Link { ends: [from, to], key, tools } in &self.links {
            let tools: Vec<String> = tools.iter().map(|tool| format!("I{tool}")).collect();
            let tools = if tools.is_empty() { "true".into() } else { tools.join(" or ") };
            match key {
                Some(key) => writeln!(text, "lock R{from} <-> R{to} needs spend(I{key}) and ({tools})"),
                None => writeln!(text, "link R{from} <-> R{to} needs {tools}"),
            }
            .unwrap();
        }
        text + &format!("warp R0  start at R0  goal I{RINGS} and I{}", RINGS + 1)
    }

    /// Whether a player who has opened these doors has won, the doors that they can open next, and the rooms they reach.
    fn play(&self, opened: u32) -> (bool, Vec<usize>, Rooms) {
        let mut reached = [false; 1 + RINGS * ROOMS];
        reached[0] = true;
        loop {
            let mut held = [0; RINGS + TOOLS];
            let found = self.chests.iter().enumerate().filter(|(at, _)| reached[at / CHESTS]);
            found.filter_map(|(_, chest)| *chest).for_each(|item| held[item] += 1);
            let is_open = |door: usize| opened >> door & 1 == 1;
            (0..self.links.len())
                .filter(|&door| is_open(door))
                .for_each(|door| held[self.links[door].key.unwrap()] -= 1);
            let (before, mut next) = (reached, Vec::new());
            for (door, link) in
                self.links.iter().enumerate().filter(|(_, link)| link.ends.iter().any(|&end| before[end]))
            {
                let has_tool = link.tools.is_empty() || link.tools.iter().any(|&tool| held[tool] > 0);
                if is_open(door) || (has_tool && link.key.is_none()) {
                    link.ends.iter().for_each(|&end| reached[end] = true);
                } else if has_tool && held[link.key.unwrap()] > 0 {
                    next.push(door);
                }
            }
            if reached == before {
                return (held[RINGS] > 0 && held[RINGS + 1] > 0, next, reached);
            }
        }
    }

    /// Whether some play wins, and whether some is stuck.
    fn outcomes(&self) -> (bool, bool) {
        let (mut seen, mut waiting, mut outcomes) = (HashSet::new(), vec![0], (false, false));
        while let Some(opened) = waiting.pop() {
            match self.play(opened) {
                (true, ..) => outcomes.0 = true,
                (false, next, _) if next.is_empty() => outcomes.1 = true,
                (false, next, _) => {
                    waiting.extend(next.iter().map(|door| opened | 1 << door).filter(|&set| seen.insert(set)))
                }
            }
        }
        outcomes
    }

    fn rooms_of_some_play(&self) -> Rooms {
        let (mut seen, mut waiting, mut rooms) = (HashSet::new(), vec![0], [false; _]);
        while let Some(opened) = waiting.pop() {
            let (_, next, reached) = self.play(opened);
            rooms.iter_mut().zip(reached).for_each(|(room, is_reached)| *room |= is_reached);
            waiting.extend(next.iter().map(|door| opened | 1 << door).filter(|&set| seen.insert(set)));
        }
        rooms
    }

    fn without(&self, chest: usize) -> Self {
        let mut chests = self.chests.clone();
        chests[chest] = None;
        Self { links: self.links.clone(), chests }
    }

    fn game(&self, more: &str) -> (Game, Placement) {
        let text = self.source() + more;
        let game = load(&text, &[]).unwrap_or_else(|error| panic!("{text}\n{error}"));
        let mut placement = game.world().blank_placement();
        for (spot, chest) in game.world().open_spots().zip(&self.chests) {
            placement.contents[spot] = chest.map_or(Content::Empty, |item| Content::Item(ItemId::new(item)));
        }
        (game, placement)
    }
}

/// A resource that changes nothing in the dungeons sends each question to the general search.
const WITH_RESOURCE: &str = "
    resource Breath: 0 to 3  node Pool  link R0 -> Pool needs spend(Breath, 1)  allow softlock by [I0, I1, I2]";

#[test]
fn both_searches_find_what_some_set_of_doors_gives() {
    let options = Options::default();
    for seed in seeds(20) {
        let dungeons = Dungeons::new(&mut Dice::new(seed));
        let (chests, rooms) = (0..dungeons.chests.len(), dungeons.rooms_of_some_play());
        let in_reach: Vec<bool> = chests.clone().map(|chest| rooms[chest / CHESTS]).collect();
        let wins = dungeons.outcomes().0;
        let is_required = |&chest: &usize| {
            !wins || dungeons.chests[chest].is_some() && !dungeons.without(chest).outcomes().0
        };
        let required: Vec<usize> = chests.filter(is_required).collect();
        for more in ["", WITH_RESOURCE] {
            let (game, placement) = dungeons.game(more);
            let accesses = game.reach(&Progress::default(), &placement, &options).unwrap();
            let found: Vec<bool> = accesses.iter().map(|&access| access == Access::Reachable).collect();
            assert_eq!(found, in_reach, "seed {seed} {more}");
            let found: Vec<usize> =
                game.required(&placement, &options).unwrap().iter().map(|it| it.index()).collect();
            assert_eq!(found, required, "seed {seed} {more}");
        }
    }
}

#[test]
fn keys_are_safe_exactly_when_no_set_of_doors_is_a_dead_end() {
    let mut seen = HashSet::new();
    for seed in seeds(150) {
        let dungeons = Dungeons::new(&mut Dice::new(seed));
        let (game, placement) = dungeons.game("");
        let (verdict, (wins, is_stuck)) =
            (game.verify(&placement, &Options::default()).unwrap(), dungeons.outcomes());
        let context = || format!("seed {seed}: {:?}\n{}", dungeons.chests, dungeons.source());
        assert_eq!((verdict.completable(), verdict.valid()), (wins, wins && !is_stuck), "{}", context());
        seen.insert((wins, is_stuck));
    }
    assert_eq!(seen.len(), 3);
}
