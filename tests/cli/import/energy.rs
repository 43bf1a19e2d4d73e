//! Damage, and what refills energy.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};
use serde_json::{Value, json};

use super::game::{Game, all, amount, any, burn, free, item, pickup, template};

/// Chests behind 1, 2 and more points of damage, which measure the energy left at a node.
fn add_gauge(game: &mut Game, node: &str) {
    game.chest(node, "Level", free());
    (1..=20)
        .for_each(|points| game.chest(node, &format!("Level{points}"), amount("damage", "Frost", points)));
}

fn level(reached: &str) -> Option<usize> {
    reached.matches("Level").count().checked_sub(1)
}

#[test]
fn strictness_is_rounded_down_and_no_energy_is_alive() {
    let mut game = Game::new(&[]);
    game.setup["damage"]["strictness"] = 1.5.into();
    game.chest("Start", "Ten", burn(7));
    game.chest("Start", "Eleven", all([burn(7), burn(1)]));
    game.chest("Ten", "Next", free());
    assert_eq!(game.load().reach(&[]), "Next Ten");
}

#[test]
fn the_lowest_base_row_counts_although_floats_are_inexact() {
    let mut game = Game::new(&["Coat", "Mail"]);
    game.setup["damage"]["base"] = json!([
        {"items": [], "multiplier": 1.0},
        {"items": ["Coat"], "multiplier": 0.6000000000000001},
        {"items": ["Coat", "Mail"], "multiplier": 0.19999999999999998},
    ]);
    [10, 16, 17, 50, 51]
        .into_iter()
        .for_each(|points| game.chest("Start", &format!("P{points}"), burn(points)));
    let logic = game.load();
    let found = [&["Mail"][..], &["Coat"], &["Coat", "Mail"]].map(|have| logic.reach(have));
    assert_eq!(found, ["P10", "P10 P16", "P10 P16 P17 P50"]);
}

#[test]
fn tanks_and_parts_refill_as_the_setup_says() {
    let after = |immediate: bool, held: usize, found: &str| {
        let mut game = Game::new(&["Heart"]);
        game.pool("Shard", pickup(4, json!([["Shard", 1]]), json!([])));
        game.setup["energy"]["parts_immediate"] = immediate.into();
        game.chest("Start", "Find", burn(8));
        add_gauge(&mut game, "Find");
        level(&game.load().reach_with(&vec!["Shard"; held], &[("Find", found)])).unwrap()
    };
    assert_eq!(after(true, 0, "Heart"), 20);
    assert_eq!([0, 1, 2, 3].map(|held| after(true, held, "Shard")), [4, 7, 9, 12]);
    assert_eq!([0, 1, 2, 3].map(|held| after(false, held, "Shard")), [2, 2, 2, 20]);
}

/// A requirement, with its damage in quarters for each subset of the rope and the coat.
fn random_requirement(game: &mut Game, dice: &mut ChaCha8Rng, depth: u32) -> (Value, [Option<u32>; 4]) {
    let roll = dice.next_u32();
    let points = 1 + roll / 16 % 5;
    let is_and = match if depth == 0 { roll % 4 } else { 3 + roll % 5 } {
        0 => return (item("Rope"), [None, Some(0), None, Some(0)]),
        1 => return (amount("damage", "Frost", points), [Some(4 * points); 4]),
        2 | 3 => return (burn(points), [4, 4, 3, 3].map(|quarters| Some(quarters * points))),
        kind => kind < 6,
    };
    let [(a, for_a), (b, for_b)] = [(); 2].map(|()| random_requirement(game, dice, depth - 1));
    let costs = [0, 1, 2, 3].map(|held| match is_and {
        true => Some(for_a[held]? + for_b[held]?),
        false => for_a[held].into_iter().chain(for_b[held]).min(),
    });
    let group = if is_and { all([a, b]) } else { any([a, b]) };
    if roll / 256 % 3 < 2 {
        return (group, costs);
    }
    game.template(&roll.to_string(), group);
    (template(&roll.to_string()), costs)
}

#[test]
fn damage_is_summed_exactly_and_rounded_once() {
    let mut dice = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..60 {
        let mut game = Game::new(&["Rope", "Coat"]);
        game.setup["damage"]["reductions"]["Fire"] =
            json!([{"item": "Coat", "quantity": 1, "multiplier": 0.75}]);
        let (needs, costs) = random_requirement(&mut game, &mut dice, 4);
        game.link("Start", "Beyond", needs.clone());
        add_gauge(&mut game, "Beyond");
        game.setup["victory"] = needs;
        let logic = game.load();
        for (have, quarters) in [&[][..], &["Rope"], &["Coat"], &["Rope", "Coat"]].into_iter().zip(costs) {
            let left = quarters.filter(|&quarters| quarters <= 40).map(|quarters| 10 - quarters as usize / 4);
            assert_eq!(level(&logic.reach(have)), left, "{have:?} in {}", game.translate().unwrap());
        }
        let wins = logic.0.ask(json!({"query": "verify", "placement": {}}))["completable"] == true;
        assert_eq!(wins, costs[0].is_some_and(|quarters| quarters < 40));
    }
}
