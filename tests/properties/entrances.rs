//! Questions with too many layouts for the library to list, against asking in each layout in turn.

use std::fmt::Write;

use rado::kit::Dice;
use rado::world::{Content, ItemId, NodeId, Placement, ShuffleId, SpotId, World};
use rado::{Access, Engine, Generated, Options, Progress};

use crate::{load, seeds};

const FIELDS: usize = 4;

fn needs(dice: &mut Dice) -> &'static str {
    let needs = [
        "",
        "",
        "",
        "needs A",
        "needs B",
        "needs Lever",
        "needs not dazed",
        "needs luck",
        "needs A and Lever",
    ];
    needs[dice.below(needs.len())]
}

/// Fields with doors, and caves with one mouth or two behind them.
fn source(dice: &mut Dice) -> String {
    let mut text =
        String::from("item A  item B  consumable Key  random luck: bool  state dazed: bool = false\n");
    let mut line = |line: String| writeln!(text, "{line}").unwrap();
    line("node F0 { on enter { set dazed = false } }  start at F0  allow softlock by Key".into());
    line(format!("{}  goal Lever and A and visited(C1)", if dice.one_in(4) { "" } else { "warp F0" }));
    for field in 1..FIELDS {
        let dazing = if dice.one_in(3) { "on enter { set dazed = not B }" } else { "" };
        line(format!("node F{field} {{ location Grass{field} {}  {dazing} }}", needs(dice)));
        match (dice.below(field), dice.below(5)) {
            (_, 0) => {}
            (from, 1) => line(format!("lock F{from} <-> F{field} needs spend(Key)")),
            (from, 2) => line(format!("link F{from} -> F{field} {}", needs(dice))),
            (from, _) => line(format!("link F{from} <-> F{field} {}", needs(dice))),
        }
    }
    let (freely, lever) = (dice.one_in(3), dice.below(8));
    line(format!("item Lever  place Lever at C{lever}.Wall"));
    let rooms = if freely { 4 } else { 5 };
    for index in 0..rooms + 4 {
        line(format!("node D{index} {{ link <-> F{} {} }}", dice.below(FIELDS), needs(dice)));
        let lever = if index == lever { "location Wall" } else { "" };
        line(format!("node C{index} {{ location Chest{index} {}  {lever} }}", needs(dice)));
        if dice.one_in(10) {
            let arrow = ["->", "<->"][dice.below(2)];
            line(format!("link C{index} {arrow} F{} {}", dice.below(FIELDS), needs(dice)));
        }
    }
    let rows: Vec<String> = (0..rooms).map(|room| format!("D{room} <-> C{room} {}", needs(dice))).collect();
    line(format!("shuffle Rooms {} {{ {} }}", if freely { "freely" } else { "" }, rows.join(", ")));
    let tunnels = [rooms, rooms + 2].map(|a| {
        line(format!("link C{a} {} C{} {}", ["->", "<->"][dice.below(2)], a + 1, needs(dice)));
        format!("(D{a}, D{b}) <-> (C{a}, C{b})", b = a + 1)
    });
    line(format!("shuffle Tunnels {{ {} }}", tunnels.join(", ")));
    // Enough gates that the solver gets only the lazy encoding.
    for step in 0..if dice.one_in(2) { 60 } else { 0 } {
        let from = if step == 0 { "F0".into() } else { format!("P{}", step - 1) };
        line(format!("node P{step} {{ link <-> {from} needs B }}"));
    }
    text
}

fn layouts(world: &World, given: &Placement) -> Vec<Placement> {
    let mut free = (0..).zip(&given.joins).flat_map(|(shuffle, joins)| {
        (0..).zip(joins).filter(|end| end.1.is_none()).map(move |(left, _)| (shuffle, left))
    });
    let Some((shuffle, left)) = free.next() else {
        return [0, 1].map(|luck| Placement { randoms: vec![Some(luck)], ..given.clone() }).into();
    };
    let is_free = |&right: &u32| {
        !(given.joins[shuffle].contains(&Some(right)) || (world.shuffles()[shuffle].freely && left == right))
    };
    let longer = (0..given.joins[shuffle].len() as u32).filter(is_free).flat_map(|right| {
        let mut longer = given.clone();
        longer.join(world, ShuffleId::new(shuffle), left, right);
        layouts(world, &longer)
    });
    longer.collect()
}

#[test]
fn undecided_entrances_give_what_the_layouts_do() {
    let (options, mut seen) = (Options::default(), [0; 3]);
    for seed in seeds(30) {
        let dice = &mut Dice::new(seed);
        let text = source(dice);
        let game = load(&text, &[]).unwrap_or_else(|error| panic!("{text}{error}"));
        let (world, items) = (game.world(), [0, 1, 2].map(ItemId::new));
        let (mut given, mut spots) = (world.blank_placement(), world.open_spots().collect::<Vec<_>>());
        for item in items {
            given.contents[dice.draw(&mut spots).unwrap()] = Content::Item(item);
        }
        let progress = Progress {
            have: items.into_iter().filter(|_| dice.one_in(2)).map(|item| (item, 1)).collect(),
            at: dice.one_in(5).then(|| NodeId::new(dice.below(20))),
            ..Progress::default()
        };

        let layouts = layouts(world, &given);
        let each: Vec<_> =
            layouts.iter().map(|layout| game.reach(&progress, layout, &options).unwrap()).collect();
        let expected = (0..world.spots().len()).map(SpotId::new).map(|spot| {
            match each.iter().filter(|accesses| accesses[spot] == Access::Reachable).count() {
                0 => Access::Blocked,
                count if count == each.len() => Access::Reachable,
                _ => Access::Maybe,
            }
        });
        let accesses = game.reach(&progress, &given, &options).unwrap();
        assert_eq!(accesses, expected.collect::<Vec<_>>(), "seed {seed}: {progress:?}\n{given:?}\n{text}");
        for (count, access) in seen.iter_mut().zip([Access::Blocked, Access::Maybe, Access::Reachable]) {
            *count += accesses.iter().filter(|&&own| own == access).count();
        }

        let is_possible = layouts.iter().any(|layout| game.verify(layout, &options).unwrap().valid());
        let by_solver = Options { engine: Some(Engine::Varisat), ..Options::default() };
        assert_eq!(
            game.is_possible(&given, &by_solver).unwrap(),
            is_possible,
            "seed {seed}: {given:?}\n{text}"
        );
        if is_possible {
            let generated = game.generate(seed, &given, &by_solver).unwrap().answer;
            assert!(matches!(generated, Generated::Placed { .. }), "seed {seed}");
        }
    }
    assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
}
