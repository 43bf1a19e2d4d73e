//! Draws a small logic, and questions about it, from a seed.
//!
//! Each logic first draws which features it may use. A logic with few features lands on the engine's
//! shortcuts, which one with all of them never would.

mod constraints;
mod dice;
mod expressions;
mod map;
mod questions;
mod values;

use dice::Dice;

use crate::model::Logic;
use crate::question::Question;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    /// More is never worse, and the player can get back.
    Monotone,
    /// The same, with consumable keys.
    Keys,
    Anything,
}

pub struct Case {
    pub family: Family,
    pub logic: Logic,
    pub questions: Vec<Question>,
}

struct Features {
    warp_home: bool,
    one_way: bool,
    regions: bool,
    /// One variable that an action switches back and forth.
    age: bool,
    variables: bool,
    resources: bool,
    level_reads: bool,
    keys: bool,
    key_counts: bool,
    /// Consumables are also spent by steps that can be repeated.
    tolls: bool,
    locks: bool,
    negation: bool,
    arithmetic: bool,
    history: bool,
    events: bool,
    gives: bool,
    settings: bool,
    views: bool,
    randoms: bool,
    shuffles: bool,
    restrictions: bool,
    guarantees: bool,
}

impl Features {
    fn draw(dice: &mut Dice, family: Family) -> Self {
        let wildness = dice.pick(&[60, 100, 100, 150]);
        let mut chance = |monotone: u32, keys: u32, anything: u32| match family {
            Family::Monotone => dice.percent(monotone),
            Family::Keys => dice.percent(keys),
            Family::Anything => dice.percent(anything * wildness / 100),
        };
        Self {
            warp_home: chance(55, 55, 25),
            one_way: chance(0, 0, 55),
            regions: chance(35, 25, 40),
            age: chance(30, 15, 10),
            variables: chance(0, 0, 40),
            resources: chance(0, 0, 40),
            level_reads: chance(0, 0, 45),
            keys: chance(0, 100, 35),
            key_counts: chance(0, 20, 35),
            tolls: chance(0, 0, 35),
            locks: chance(10, 100, 35),
            negation: chance(0, 0, 45),
            arithmetic: chance(0, 0, 40),
            history: chance(25, 15, 35),
            events: chance(40, 25, 35),
            gives: chance(25, 20, 20),
            settings: chance(35, 20, 25),
            views: chance(30, 20, 25),
            randoms: chance(30, 15, 25),
            shuffles: chance(20, 10, 20),
            restrictions: chance(50, 35, 35),
            guarantees: chance(12, 15, 50),
        }
    }
}

struct Generator {
    dice: Dice,
    may: Features,
    logic: Logic,
    /// By resource: what its amounts are roughly multiples of.
    units: Vec<i64>,
    /// The steps that are written in full as they are laid out.
    settled: Vec<usize>,
}

pub fn case(seed: u64) -> Case {
    let mut dice = Dice::new(seed);
    let family = dice.weighted(&[(1, Family::Monotone), (1, Family::Keys), (2, Family::Anything)]);
    let may = Features::draw(&mut dice, family);
    case_with(dice, family, may)
}

/// Keys in a world where more is never worse, but moves are one-way and cost resources.
pub fn roaming_case(seed: u64) -> Case {
    let mut dice = Dice::new(seed);
    let resources = dice.percent(70);
    let may =
        Features { one_way: true, resources, key_counts: false, ..Features::draw(&mut dice, Family::Keys) };
    case_with(dice, Family::Anything, may)
}

fn case_with(dice: Dice, family: Family, may: Features) -> Case {
    let mut generator =
        Generator { dice, may, logic: Logic::default(), units: Vec::new(), settled: Vec::new() };
    generator.declare_values();
    generator.lay_out_map();
    generator.write_requirements();
    generator.write_constraints();
    let questions = questions::draw(&mut generator.dice, &generator.logic);
    Case { family, logic: generator.logic, questions }
}
