//! Items, locations and what they need.

use serde_json::json;

use crate::game;

#[test]
fn items_and_locations() {
    let game = game("item Lamp  location Porch  location Cellar needs Lamp  goal Lamp");
    let listed = game.ask("list", json!({}));
    assert_eq!(listed["items"][0]["id"], "Lamp");
    assert_eq!(listed["locations"].as_array().unwrap().len(), 2);
    game.assert_needs("Porch", &[json!({})]);
    game.assert_needs("Cellar", &[json!({"Lamp": 1})]);
}

#[test]
fn and_and_or() {
    let game = game(
        "item Bow  item Hammer  item Bombs  location A  location B
         location Boss needs Bow and (Hammer or Bombs)
         goal Bow",
    );
    game.assert_needs("Boss", &[json!({"Bow": 1, "Hammer": 1}), json!({"Bow": 1, "Bombs": 1})]);
}

#[test]
fn several_copies() {
    let game = game("item Sword * 3  location A  location B  location Tablet needs Sword >= 2  goal Sword");
    game.assert_needs("Tablet", &[json!({"Sword": 2})]);
}

#[test]
fn shared_rules() {
    let game = game(
        "item Bombs  item Spring  item Tank
         rule can_hop = Bombs or Spring
         rule climbs(tanks: int) = can_hop and Tank >= tanks
         location Start
         location Ledge needs can_hop
         location Shaft needs climbs(1)
         goal Tank",
    );
    game.assert_needs("Ledge", &[json!({"Bombs": 1}), json!({"Spring": 1})]);
    game.assert_needs("Shaft", &[json!({"Bombs": 1, "Tank": 1}), json!({"Spring": 1, "Tank": 1})]);
}

#[test]
fn arithmetic() {
    let game = game(
        "item Bottle * 3  item HalfMagic  location A  location B  location C
         location Cave needs (1 + Bottle) * (if HalfMagic then 2 else 1) >= 4
         goal Bottle",
    );
    game.assert_needs("Cave", &[json!({"Bottle": 3}), json!({"Bottle": 1, "HalfMagic": 1})]);
}

#[test]
fn random_item() {
    let game = game(
        "item Ether  item Quake  location Hut
         random medallion: [Ether, Quake]
         location Mire needs medallion
         goal Ether",
    );
    let with_ether =
        |random| game.status("Mire", json!({"have": {"Ether": 1}, "placement": {"random": random}}));
    assert_eq!(with_ether(json!({"medallion": "Ether"})), "reachable");
    assert_eq!(with_ether(json!({"medallion": "Quake"})), "blocked");
    assert_eq!(with_ether(json!({})), "maybe");
}

#[test]
fn random_values() {
    let game = game(
        "enum Boss { Worm, King }
         random raining: bool  random price: 1 to 3  random boss: Boss
         item Gem  location Hut
         goal raining and Gem >= price and boss == King",
    );
    let reply = game.ask("generate", json!({"seed": 1}));
    assert_eq!(reply["placement"]["random"], json!({"raining": true, "price": 1, "boss": "King"}));
}

#[test]
fn negative_requirement() {
    let game = game("item Gravity  location Hut  location Perch needs not Gravity  goal Gravity");
    assert!(game.reaches("Perch", json!({})));
    assert!(!game.reaches("Perch", json!({"Gravity": 1})));
}

#[test]
fn names_and_aliases() {
    let game = game(
        r#"item Hookshot "The Hook" aka Grapple
           random tide "High tide" aka flood: bool
           location Chest "Swamp Chest" aka Box needs Grapple and flood
           goal collected(Box)"#,
    );
    for (item, random, location) in
        [("Hookshot", "tide", "Chest"), ("Grapple", "flood", "Box"), ("the hook", "High tide", "Swamp Chest")]
    {
        let request = json!({"target": location, "have": {item: 1}, "placement": {"random": {random: true}}});
        assert_eq!(game.ask("needs", request)["sets"], json!([{}]));
    }
    assert_eq!(game.ask("list", json!({}))["locations"][0]["name"], "Swamp Chest");
}

#[test]
fn consumables() {
    let game = game(
        "consumable Key  item Pick  location Pot  location Shelf
         event Left needs spend(Key)
         event Right needs spend(Key) or Pick
         goal Left and Right",
    );
    game.assert_needs("Right", &[json!({"Key": 1}), json!({"Pick": 1})]);
    game.assert_needs("goal", &[json!({"Key": 1, "Pick": 1})]);
}

#[test]
fn levels_and_refills() {
    let run = |halfway: &str| {
        game(&format!(
            "item Tank  resource Energy: 1 to 99 + 100 * Tank
             node Lobby  node Farm {{ {halfway} }}  node Core {{ location Chest }}
             link Lobby -> Farm needs spend(Energy, 60)
             link Farm -> Core needs spend(Energy, 60)
             start at Lobby  goal Tank"
        ))
    };
    run("").assert_needs("Core.Chest", &[json!({"Tank": 1})]);
    run("action Graze { refill Energy }").assert_needs("Core.Chest", &[json!({})]);
}

#[test]
fn refill_on_pickup() {
    let game = game(
        "item Tank { refill Energy }  item Trophy  resource Energy: 1 to 99
         node Lobby { location Shelf }  node Lava { location Pit }  node Core { location Chest }
         link Lobby -> Lava needs spend(Energy, 60)
         link Lava -> Core needs spend(Energy, 60)
         start at Lobby  goal visited(Core)",
    );
    assert_eq!(game.homes(json!({"item": "Tank"})), ["Lava.Pit"]);
}

#[test]
fn goal() {
    let game = game("item Sword  item Bow  location Hut  location Tower needs Bow  goal Sword and Bow");
    assert_eq!(game.verify(json!({"Hut": "Bow", "Tower": "Sword"}))["completable"], true);
    assert_eq!(game.verify(json!({"Hut": "Sword", "Tower": "Bow"}))["completable"], false);
}

#[test]
fn named_rules() {
    let game = game(
        r#"item Lamp  item Rod  location Hut
           rule has_fire "A source of fire" = Lamp or Rod
           location Crypt needs has_fire
           goal Lamp"#,
    );
    game.assert_needs("Crypt", &[json!({"Lamp": 1}), json!({"Rod": 1})]);
    assert_eq!(game.ask("formula", json!({"target": "Crypt"}))["formula"], "has_fire");
}
