//! Logics of any size that defeat a naive search, with answers that are known by construction.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use serde_json::{Map, Value, json};

pub const NAMES: [&str; 6] = ["cells", "chain", "change", "doors", "gate", "pigeons"];

/// Twice the size of the logics under `cases/hard`.
pub const SIZE: usize = 48;

/// A request, and fields of its reply.
pub type Case = (Value, Value);

type Family = (Vec<String>, Vec<Case>);

/// The logic of that family, with its statements in random order, and its cases.
pub fn generate(name: &str, size: usize, seed: u64) -> (String, Vec<Case>) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (mut statements, cases) = match name {
        "cells" => cells(size),
        "chain" => chain(2 * size),
        "change" => change(size),
        "doors" => doors(size, &mut rng),
        "gate" => gate(size),
        "pigeons" => pigeons(size),
        _ => panic!("no family is called {name}"),
    };
    statements.shuffle(&mut rng);
    (statements.join("\n"), cases)
}

fn lines(text: &str) -> Vec<String> {
    text.lines().map(String::from).collect()
}

fn needs_all(count: usize, name: impl Fn(usize) -> String) -> String {
    (0..count).fold("needs true".into(), |needs, index| format!("{needs} and {}", name(index)))
}

fn generates(mut request: Value, is_possible: bool) -> Case {
    request["query"] = json!("generate");
    request["seed"] = json!(1);
    (request, json!({"possible": is_possible}))
}

/// The cells can be opened in n! orders, and none may strand the player.
fn cells(n: usize) -> Family {
    let mut statements = lines(&format!(
        "setting keys: 0 to {n} = {n}\nconsumable Key * keys\nitem Prize\ngoal Prize\nstart at Hub\n\
         node Hub {{ location Chest }}"
    ));
    statements.extend((1..=n).map(|cell| format!("node Cell{cell} {{ location Chest }}")));
    statements.extend((1..=n).map(|cell| format!("lock Hub <-> Cell{cell} needs spend(Key)")));
    let mut items: Map<_, _> = (1..n).map(|cell| (format!("Cell{cell}.Chest"), json!("Key"))).collect();
    items.extend([("Hub.Chest".into(), json!("Key")), (format!("Cell{n}.Chest"), json!("Prize"))]);
    let safe = json!({"query": "verify", "placement": {"items": items}});
    items["Cell1.Chest"] = Value::Null;
    let risky = json!({"query": "verify", "settings": {"keys": n - 1}, "placement": {"items": items}});
    let cases = vec![
        (safe, json!({"valid": true, "completable": true})),
        (risky, json!({"valid": false, "completable": true})),
        generates(json!({}), true),
    ];
    (statements, cases)
}

/// One placement in n! is valid.
fn chain(n: usize) -> Family {
    let mut statements = lines("goal true\nrequire reachable everything");
    statements.extend((0..n).map(|link| format!("item I{link}")));
    statements
        .extend((0..n).map(|link| format!("location L{link} {}", needs_all(link, |i| format!("I{i}")))));
    let (item, location) = (format!("I{}", n / 2), format!("L{}", n / 2));
    let cases = vec![
        generates(json!({}), true),
        (json!({"query": "where", "item": item}), json!({"locations": [location]})),
        generates(json!({"placement": {"items": {location: format!("I{}", n / 2 + 1)}}}), false),
    ];
    (statements, cases)
}

/// The toll must be paid in exact change.
fn change(n: usize) -> Family {
    let toll = 13 * n + 5;
    let mut statements =
        lines(&format!("goal Toll\nevent Toll needs 7 * Coin7 + 11 * Coin11 + 13 * Coin13 == {toll}"));
    statements.extend([7, 11, 13].map(|coin| format!("item Coin{coin} * {n}")));
    statements.extend((0..3 * n).map(|location| format!("location L{location}")));
    let purses = (0..=n).flat_map(|a| (0..=n).flat_map(move |b| (0..=n).map(move |c| [a, b, c])));
    let exact: Vec<_> = purses.filter(|[a, b, c]| 7 * a + 11 * b + 13 * c == toll).collect();
    let fewest = exact.iter().map(|purse| purse.iter().sum::<usize>()).min();
    let sets = exact.iter().map(|purse| {
        let coins = ["Coin7", "Coin11", "Coin13"].into_iter().zip(purse).filter(|coin| *coin.1 > 0);
        Value::from_iter(coins.map(|(coin, &count)| (coin, count)))
    });
    let cases = vec![
        (json!({"query": "needs", "target": "goal", "minimum": true}), json!({"size": fewest})),
        (
            json!({"query": "needs", "target": "goal", "limit": exact.len()}),
            json!({"sets": Value::from_iter(sets), "complete": true}),
        ),
    ];
    (statements, cases)
}

/// One arrangement of the doors in n! can be finished.
fn doors(n: usize, rng: &mut Xoshiro256PlusPlus) -> Family {
    let mut rooms: Vec<_> = (0..n).collect();
    rooms.shuffle(rng);
    let rows: Vec<_> =
        rooms.iter().enumerate().map(|(door, room)| format!("Door{door} <-> Room{room}")).collect();
    let (rows, last) = (rows.join(", "), n - 1);
    let mut statements = lines(&format!(
        "node Hub\nstart at Hub\ngoal Room{last}.Switch and visited(Door{last})\nshuffle Doors {{ {rows} }}"
    ));
    for door in 0..n {
        let needs = needs_all(door, |room| format!("Room{room}.Switch"));
        statements.extend(lines(&format!(
            "node Door{door}\nnode Room{door} {{ event Switch }}\nlink Hub <-> Door{door} {needs}"
        )));
    }
    (statements, vec![generates(json!({}), true)])
}

/// The gems that open the gate barely fit in front of it, or do not.
fn gate(n: usize) -> Family {
    let mut statements =
        lines(&format!("setting gems: 1 to {} = {n}\nitem Map\ngoal collected(Back0)", n + 1));
    statements.extend((0..=n).map(|gem| format!("item G{gem} #gem")));
    statements.extend((0..n).map(|front| format!("location Front{front}")));
    statements.extend((0..2).map(|back| format!("location Back{back} needs count(#gem) >= gems")));
    let cases = vec![
        generates(json!({}), true),
        generates(json!({"settings": {"gems": n + 1}}), false),
        (json!({"query": "where", "item": "Map"}), json!({"locations": ["Back0", "Back1"]})),
    ];
    (statements, cases)
}

/// There is one more item than the dungeon has room for.
fn pigeons(n: usize) -> Family {
    let mut statements = lines("goal true\nlocation Out\nrestrict #local to #dungeon");
    statements.extend((0..=n).map(|item| format!("item I{item} #local")));
    statements.extend((0..n).map(|location| format!("location In{location} #dungeon")));
    (statements, vec![generates(json!({}), false)])
}
