//! Random floors, against a search that paints every choice of interiors onto the grid and walks it.
//!
//! The search works on characters and shares no code with the program.

use std::collections::BTreeMap;

use rado::Options;
use rado::kit::Dice;
use serde_json::{Map, Value, json};

use super::{check_route, floor, generate, interior, room, with_plan};
use crate::common::Failure;
use crate::logic;
use crate::passages::Passages;

type Picture = Vec<Vec<char>>;

struct Room {
    mark: char,
    is_living: bool,
    top: usize,
    left: usize,
    choices: Vec<Picture>,
}

struct Sample {
    grid: Picture,
    rooms: Vec<Room>,
    floor: Value,
    library: Value,
}

fn scatter(dice: &mut Dice, width: usize, height: usize, marks: &str) -> Picture {
    let marks: Vec<char> = marks.chars().collect();
    (0..height).map(|_| (0..width).map(|_| dice.pick(&marks).unwrap()).collect()).collect()
}

fn lines(picture: &Picture) -> Vec<String> {
    picture.iter().map(String::from_iter).collect()
}

fn turns(picture: &Picture) -> Vec<Picture> {
    let turn =
        |old: &Picture| (0..old[0].len()).map(|x| old.iter().rev().map(|row| row[x]).collect()).collect();
    std::iter::successors(Some(picture.clone()), |old| Some(turn(old))).take(4).collect()
}

/// Four rooms of up to 3x3, which may touch, among walls, doors and gaps.
fn sample(dice: &mut Dice) -> Sample {
    let mut grid = scatter(dice, 7, 7, "### ++++.");
    let (mut rooms, mut room_map, mut interiors) = (Vec::new(), Map::new(), Map::new());
    for (index, (name, own_type)) in
        [("l", "living"), ("k", "kitchen"), ("d", "dining"), ("s", "study")].into_iter().enumerate()
    {
        let (width, height) = (3 - usize::from(dice.one_in(5)), 3 - usize::from(dice.one_in(5)));
        let mut start =
            |is_second: bool, length: usize| if is_second { 3 + dice.below(2) } else { 3 - length };
        let (top, left) = (start(index >= 2, height), start(index % 2 == 1, width));
        let marks = if index == 3 { "XXXX...aBB" } else { "XXXXX.....a" };
        let room_type = match dice.below(10) {
            0 if index > 0 => "hallway",
            1 => "living",
            _ => own_type,
        };
        let mut entry = room(room_type, [top + height - 1, left], [width, height]);
        let choices = if dice.one_in(8) || (room_type == "living" && index > 0) {
            let fixed = scatter(dice, width, height, marks);
            entry["interior"] = interior(&lines(&fixed));
            vec![fixed]
        } else if room_type == "hallway" {
            let rows: &[&str] = if (width, height) == (3, 3) { &["###", "...", "###"] } else { &["..."; 3] };
            vec![rows[..height].iter().map(|row| row.chars().take(width).collect()).collect()]
        } else {
            let (a, b) = if dice.one_in(2) { (width, height) } else { (height, width) };
            let count = if width == height { 1 } else { 1 + dice.below(2) };
            let pictures: Vec<Picture> = (0..count).map(|_| scatter(dice, a, b, marks)).collect();
            let named =
                pictures.iter().enumerate().map(|(n, picture)| (n.to_string(), interior(&lines(picture))));
            interiors.insert(room_type.into(), named.collect());
            pictures
                .iter()
                .flat_map(turns)
                .filter(|turn| (turn[0].len(), turn.len()) == (width, height))
                .collect()
        };
        let mark = name.chars().next().unwrap();
        for cell in grid[top..top + height].iter_mut().flat_map(|row| &mut row[left..left + width]) {
            *cell = if dice.one_in(12) { dice.pick(&['#', '+', '.']).unwrap() } else { mark };
        }
        room_map.insert(name.into(), entry);
        rooms.push(Room { mark, is_living: room_type == "living", top, left, choices });
    }
    if dice.one_in(6) {
        grid[dice.below(7)][dice.below(7)] = 'B';
    }
    Sample {
        floor: floor(room_map.into(), &lines(&grid)),
        library: json!({ "interiors": interiors }),
        grid,
        rooms,
    }
}

impl Room {
    fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        let (width, height) = (self.choices[0][0].len(), self.choices[0].len());
        (0..height).flat_map(move |y| (0..width).map(move |x| (y, x)))
    }

    /// Cats for crates, and each bed and empty cell that any choice has. `b` is both a bed and a spawn point.
    fn cleared(&self) -> Picture {
        let mut picture = self.choices[0].clone();
        for (y, x) in self.cells() {
            let can_be = |mark| self.choices.iter().any(|choice| choice[y][x] == mark);
            picture[y][x] = match (can_be('B'), can_be('.')) {
                (true, true) => 'b',
                (true, false) => 'B',
                (false, true) => '.',
                (false, false) if can_be('#') => '#',
                (false, false) => 'a',
            };
        }
        picture
    }
}

impl Sample {
    fn paint(&self, pictures: &[&Picture]) -> Picture {
        let mut grid = self.grid.clone();
        for (room, picture) in self.rooms.iter().zip(pictures) {
            for (y, x) in room.cells().filter(|(y, x)| self.grid[room.top + y][room.left + x] == room.mark) {
                grid[room.top + y][room.left + x] = picture[y][x];
            }
        }
        grid
    }

    fn spawn_points(&self, grid: &Picture) -> Vec<(usize, usize)> {
        let living = self.rooms.iter().filter(|room| room.is_living);
        let cells = living.flat_map(|room| room.cells().map(|(y, x)| (room.top + y, room.left + x)));
        cells.filter(|&(y, x)| matches!(grid[y][x], '.' | 'b')).collect()
    }

    fn is_won(&self, mut grid: Picture) -> bool {
        let mut pending = self.spawn_points(&grid);
        while let Some((y, x)) = pending.pop() {
            match grid.get_mut(y).and_then(|row| row.get_mut(x)).map(|cell| std::mem::replace(cell, '#')) {
                Some('B' | 'b') => return true,
                Some('.' | '+' | 'a') => {
                    pending.extend([(y + 1, x), (y.wrapping_sub(1), x), (y, x + 1), (y, x.wrapping_sub(1))]);
                }
                _ => {}
            }
        }
        false
    }

    /// The grid under every choice of interiors for the `furnished` rooms, with the others cleared.
    fn grids(&self, furnished: &[usize]) -> Vec<Picture> {
        let cleared: Vec<Picture> = self.rooms.iter().map(Room::cleared).collect();
        let mut combinations: Vec<Vec<&Picture>> = vec![Vec::new()];
        for (index, room) in self.rooms.iter().enumerate() {
            let choices =
                if furnished.contains(&index) { &room.choices[..] } else { &cleared[index..=index] };
            let longer = combinations
                .iter()
                .flat_map(|start| choices.iter().map(|choice| [&start[..], &[choice]].concat()));
            combinations = longer.collect();
        }
        combinations.iter().map(|pictures| self.paint(pictures)).collect()
    }

    fn can_win(&self, furnished: &[usize]) -> bool {
        self.grids(furnished).into_iter().any(|grid| self.is_won(grid))
    }

    fn check_level(&self, level: &Value, grids: &[Picture]) {
        let names = [("wall", '#'), ("door", '+'), ("bed", 'B'), ("crate", 'X'), ("cat", 'a')];
        let mark = |y: usize, x: usize| match names.iter().find(|(name, _)| level["entities"][y][x] == *name)
        {
            Some(&(_, mark)) => mark,
            None if level["tiles"][y][x].is_null() => ' ',
            None => '.',
        };
        let grid: Picture = (0..7).map(|y| (0..7).map(|x| mark(y, x)).collect()).collect();
        assert!(grids.contains(&grid), "no choice of interiors gives {:#?}", lines(&grid));
        assert_eq!(level["spawnPoints"], json!(self.spawn_points(&grid)));
        check_route(level, "bed");
    }

    /// The rooms that are blamed stop the player by themselves, and each is needed for that.
    fn check_blockers(&self) -> usize {
        let blockers = with_plan(&self.floor, &self.library, |plan| {
            logic::blockers(plan, &Passages::of(plan), &Options::default())
        });
        let blockers = blockers.unwrap();
        assert!(!self.can_win(&blockers), "{blockers:?} do not block {}", self.floor);
        for spared in &blockers {
            let others: Vec<usize> = blockers.iter().copied().filter(|room| room != spared).collect();
            assert!(self.can_win(&others), "room {spared} is blamed for nothing in {}", self.floor);
        }
        blockers.len()
    }
}

#[test]
fn a_floor_is_furnished_exactly_when_some_choice_wins() {
    let mut seen = BTreeMap::<&str, usize>::new();
    for seed in 0..500 {
        let sample = sample(&mut Dice::new(seed));
        let grids = sample.grids(&[0, 1, 2, 3]);
        let wins = grids.iter().filter(|&grid| sample.is_won(grid.clone())).count();
        let kind = match generate(&sample.floor, &sample.library, seed) {
            Ok(level) => {
                sample.check_level(&level, &grids);
                if wins * 4 <= grids.len() { "few choices win" } else { "many choices win" }
            }
            Err(Failure::No(reason)) => {
                assert_eq!(wins, 0, "seed {seed}: {reason}");
                ["no room is blamed", "one room is blamed", "several are blamed"]
                    [sample.check_blockers().min(2)]
            }
            Err(failure) => panic!("seed {seed}: {failure}"),
        };
        *seen.entry(kind).or_default() += 1;
    }
    assert!(seen.len() == 5 && seen.values().all(|&count| count >= 10), "{seen:?}");
}

#[test]
fn the_only_winning_choice_in_2_to_the_60_is_found() {
    const ROOMS: usize = 60;
    let mut rooms: Map<_, _> =
        (0..ROOMS).map(|n| (format!("k{n}"), room("kitchen", [1, 2 + 4 * n], [3, 2]))).collect();
    rooms.insert("lounge".into(), room("living", [0, 0], [1, 1]));
    let rows = [format!("l+{}B", "kkk+".repeat(ROOMS)), format!("##{}", "kkk#".repeat(ROOMS))];
    let library = json!({ "interiors": {
        "living": { "bare": interior(&["."]) },
        "kitchen": { "galley": interior(&["XXX", "..."]) },
    }});
    let level = generate(&floor(rooms.into(), &rows), &library, 1).unwrap();
    check_route(&level, "bed");
    assert!(level["rooms"].as_array().unwrap()[..ROOMS].iter().all(|room| room["turned"] == 180));
}
