//! What a placement must obey.

use serde_json::json;

use crate::game;

#[test]
fn everything_reachable() {
    let source = "item Sword  item Lamp  location Hut  location Well  location Cave needs Lamp  goal Sword";
    let locked_in = json!({"Hut": "Sword", "Cave": "Lamp"});
    assert!(game(source).accepts(locked_in.clone()));
    let strict = game(&format!("{source}  require reachable everything"));
    assert!(!strict.accepts(locked_in));
    assert!(strict.accepts(json!({"Hut": "Lamp", "Cave": "Sword"})));
}

#[test]
fn restricted_items() {
    let game = game(
        "item Map #dungeon  item Compass #dungeon  item Pendant  item Bow
         location Hut
         region Palace { location Hall  location Vault  location Boss }
         restrict #dungeon to Palace
         forbid Map in Palace.Vault
         place Pendant at Palace.Boss
         goal Pendant",
    );
    assert_eq!(game.homes(json!({"item": "Map"})), ["Palace.Hall"]);
    assert_eq!(game.homes(json!({"item": "Compass"})), ["Palace.Vault"]);
    assert_eq!(game.homes(json!({"item": "Bow"})), ["Hut"]);
}

#[test]
fn exempt_from_reachable() {
    let game = game(
        "item Sword  item Lamp  item BigKey #keys
         location Hut  location Well  location Crypt needs Lamp  location BigChest needs BigKey
         location Bonus needs false
         require reachable everything except [#keys, Bonus]
         goal Sword",
    );
    assert!(game.accepts(json!({"Hut": "Sword", "Well": "Lamp", "BigChest": "BigKey"})));
    assert!(!game.accepts(json!({"Hut": "Sword", "Well": "BigKey", "Crypt": "Lamp"})));
}

#[test]
fn softlocks_and_gambles() {
    let lair = "item Jump  node Ship { location Crate }  node Lair { location Prize }
                link Ship -> Lair  link Lair -> Ship needs Jump
                start at Ship  goal Jump\n";
    let homes = |statement: &str| game(&format!("{lair}{statement}")).homes(json!({"item": "Jump"}));
    assert_eq!(homes(""), ["Lair.Prize", "Ship.Crate"]);
    assert_eq!(homes("require no gamble"), ["Ship.Crate"]);

    let palace = "consumable Key  item Prize
                  node Hall { location Pot }  node Closet  node Vault { location Chest }
                  lock Hall <-> Closet needs spend(Key)  lock Hall <-> Vault needs spend(Key)
                  start at Hall  goal Prize\n";
    let one_key = json!({"Hall.Pot": "Key", "Vault.Chest": "Prize"});
    let verdict = game(palace).verify(one_key.clone());
    assert_eq!(verdict["completable"], true);
    assert_eq!(verdict["violations"][0]["kind"], "softlock");
    assert!(game(&format!("{palace}allow softlock by Key")).accepts(one_key));
}

#[test]
fn cuts() {
    let game = game(
        "item Tank { refill Energy }  item Trophy  resource Energy: 1 to 99 + 100 * Tank
         node Lobby #save { location Shelf  location Locker  on enter { refill Energy } }
         node Cathedral { location Pit }
         node Bubble #save { on enter { refill Energy } }
         link Lobby <-> Cathedral needs spend(Energy, 90)
         link Cathedral <-> Bubble needs spend(Energy, 150)
         require no softlock at #save
         start at Lobby  goal Trophy",
    );
    assert!(game.accepts(json!({"Lobby.Shelf": "Trophy", "Lobby.Locker": "Tank"})));
    // The tank on the way carries the player to a save point that they cannot come back from.
    let verdict = game.verify(json!({"Lobby.Shelf": "Trophy", "Cathedral.Pit": "Tank"}));
    assert_eq!(verdict["completable"], true);
    assert_eq!(verdict["violations"][0]["kind"], "softlock");
}
