//! A Link to the Past: the pool, seeds, key doors, and facts that its players know.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::support::{Shipped, each};

fn hyrule() -> Shipped {
    Shipped::load("alttp/main.rado")
}

/// A tracker's view of a game in which Agahnim is left alone.
struct Tracker {
    game: Shipped,
    request: Value,
}

impl Tracker {
    fn new(mut request: Value) -> Self {
        request["query"] = json!("reach");
        request["skip"] = json!(["DefeatAgahnim"]);
        Self { game: hyrule(), request }
    }

    /// With entrances shuffled, where two doors have traded caves and all others keep their own.
    fn with_doors_swapped(doors: [&str; 2]) -> Self {
        let settings = json!({"shuffle_entrances": true});
        let list = hyrule().ask(json!({"query": "list", "settings": settings}));
        let mut shuffles = json!({});
        for shuffle in each(&list["shuffles"]) {
            for (door, cave) in each(&shuffle["left"]).zip(each(&shuffle["right"])) {
                let door = door.as_str().unwrap();
                let door = doors.iter().position(|&swapped| swapped == door).map_or(door, |at| doors[1 - at]);
                shuffles[shuffle["id"].as_str().unwrap()][door] = cave.clone();
            }
        }
        Self::new(json!({"settings": settings, "placement": {"shuffles": shuffles}}))
    }

    /// The status of a location for a player who holds these items, one copy for each mention.
    fn status(&self, location: &str, items: &str) -> String {
        let copies = |item| items.split_whitespace().filter(|&other| other == item).count();
        let mut request = self.request.clone();
        request["have"] = items.split_whitespace().map(|item| (item, copies(item))).collect();
        self.game.ask(request)["locations"][location].as_str().unwrap().into()
    }

    #[track_caller]
    fn takes(&self, location: &str, held: &str, last: &str) {
        assert_ne!(self.status(location, held), "reachable", "{location} without {last}");
        assert_eq!(self.status(location, &format!("{held} {last}")), "reachable", "{location} with {last}");
    }
}

#[test]
fn the_pool_fills_216_locations_and_10_prizes_in_every_mode() {
    let game = hyrule();
    for mode in ["Standard", "Open", "Inverted"] {
        let list = game.ask(json!({"query": "list", "settings": {"mode": mode}}));
        let open: Vec<_> = each(&list["locations"]).filter(|location| location["fixed"].is_null()).collect();
        let prizes = open.iter().filter(|location| location["name"].as_str().unwrap().ends_with(" - Prize"));
        assert_eq!((open.len(), prizes.count()), (226, 10));
        assert_eq!(each(&list["items"]).map(|item| item["pool"].as_u64().unwrap()).sum::<u64>(), 226);
    }
}

#[test]
fn every_preset_gives_valid_seeds() {
    let game = hyrule();
    let list = game.ask(json!({"query": "list"}));
    assert_eq!(each(&list["presets"]).count(), 6);
    for preset in each(&list["presets"]) {
        for seed in 0..2 {
            let presets = [&preset["id"]];
            let reply = game.ask(json!({"query": "generate", "presets": presets, "seed": seed}));
            let verify = json!({"query": "verify", "presets": presets, "placement": reply["placement"]});
            assert_eq!(game.ask(verify)["valid"], true, "seed {seed} of {preset}");
        }
    }
}

#[test]
fn dungeon_items_leave_home_only_in_keysanity() {
    let game = hyrule();
    let strays = |keysanity: bool| {
        let reply = game.ask(json!({"query": "generate", "settings": {"keysanity": keysanity}, "seed": 0}));
        let items = reply["placement"]["items"].as_object().unwrap();
        let of_mire = items.iter().filter(|(_, item)| item.as_str().unwrap().ends_with("Mire"));
        of_mire.filter(|(location, _)| !location.starts_with("MiseryMire.")).count()
    };
    assert_eq!(strays(false), 0);
    assert_ne!(strays(true), 0);
}

#[test]
fn palace_of_darkness_keys_in_the_dark_maze_strand_a_careless_player() {
    let game = hyrule();
    let path = |name: &str| format!("PalaceOfDarkness.{name}");
    let safe = [
        ("Lobby.Shooter", "KeyDarkness"),
        ("Arena.Bridge", "KeyDarkness"),
        ("Arena.StalfosBasement", "KeyDarkness"),
        ("FallingBridge.CompassChest", "KeyDarkness"),
        ("BigKeyLanding.Chest", "KeyDarkness"),
        ("Hellway.Chest", "KeyDarkness"),
        ("Balcony.MapChest", "BigKeyDarkness"),
        ("DarkMaze.Top", "MapDarkness"),
        ("DarkMaze.Bottom", "CompassDarkness"),
        ("DarkMaze.BigChest", "TwentyRupees"),
        ("Helmasaur.Prize", "Crystal1"),
    ];
    let items: Map<_, _> = safe.iter().map(|&(location, item)| (path(location), json!(item))).collect();
    let mut seed = game.ask(json!({"query": "generate", "seed": 0, "placement": {"items": items}}));
    assert_eq!(seed["possible"], true);

    // Two keys move into the maze, so the two dead ends no longer give back the key that they take.
    let items = &mut seed["placement"]["items"];
    for (dead_end, maze) in [("BigKeyLanding.Chest", "DarkMaze.Top"), ("Hellway.Chest", "DarkMaze.Bottom")] {
        items[path(dead_end)] = std::mem::replace(&mut items[path(maze)], json!("KeyDarkness"));
    }
    let verdict = game.ask(json!({"query": "verify", "placement": seed["placement"]}));
    assert_eq!((&verdict["completable"], &verdict["valid"]), (&json!(true), &json!(false)));

    let [softlock] = verdict["violations"].as_array().unwrap().as_slice() else { panic!("{verdict}") };
    assert_eq!(softlock["kind"], "softlock");
    let opened = each(&softlock["play"]).filter(|step| step["paid"]["KeyDarkness"] == 1);
    let mut doors: Vec<_> = opened.map(|step| step["lock"].as_str().unwrap()).collect();
    // The stairs to the big key chest are as fatal at any point after the front door.
    assert_eq!(doors.iter().filter(|&&door| door == path("BigKeyStairs")).count(), 1);
    doors.retain(|&door| door != path("BigKeyStairs"));
    assert_eq!(doors, ["FrontDoor", "BridgeDoor", "HellwayDoor"].map(path));
}

#[test]
fn standard_begins_with_four_locations_and_needs_a_weapon_to_go_on() {
    let game = hyrule();
    let reply = game.ask(json!({"query": "reach", "presets": ["Standard"]}));
    let statuses = reply["locations"].as_object().unwrap().iter();
    let reached: BTreeSet<_> =
        statuses.filter(|(_, status)| *status == "reachable").map(|(path, _)| path.as_str()).collect();
    let opening = [
        "Cave.LinksHouse.Chest",
        "HyruleCastle.SecretPassage.Uncle",
        "HyruleCastle.SecretPassage.Chest",
        "HyruleCastle.Hall.MapChest",
    ];
    assert_eq!(reached, opening.into());

    let tracker = Tracker::new(json!({"presets": ["Standard"]}));
    tracker.takes("Light.Kakariko.BottleMerchant", "KeyEscape", "ProgressiveSword");
    tracker.takes("Light.Kakariko.BottleMerchant", "ProgressiveSword", "KeyEscape");
}

#[test]
fn a_bunny_can_talk_and_walk_but_not_open_chests() {
    let open = Tracker::new(json!({}));
    open.takes("Dark.Pyramid.HeartPiece", "", "DefeatAgahnim");
    open.takes("Cave.MireShed.Left", "Flute ProgressiveGlove ProgressiveGlove", "MoonPearl");

    let inverted = Tracker::new(json!({"presets": ["Inverted"]}));
    assert_eq!(inverted.status("Cave.CShapedHouse.Chest", ""), "reachable");
    inverted.takes("Light.Kakariko.BottleMerchant", "", "DefeatAgahnim");
    inverted.takes("Cave.TavernBack.Chest", "DefeatAgahnim", "MoonPearl");
}

#[test]
fn the_cape_needs_a_second_bar_of_magic_for_the_spike_cave() {
    let tracker = Tracker::new(json!({}));
    for more_magic in ["Bottle", "HalfMagic"] {
        tracker.takes("Cave.SpikeCave.Chest", "Flute MoonPearl ProgressiveGlove Hammer Cape", more_magic);
    }
}

#[test]
fn misery_mire_opens_to_the_medallion_that_was_drawn() {
    let chest = "MiseryMire.Hub.Bridge";
    let held = "Flute MoonPearl ProgressiveGlove ProgressiveGlove ProgressiveSword Hookshot Ether";
    assert_eq!(Tracker::new(json!({})).status(chest, held), "maybe");
    Tracker::new(json!({"placement": {"random": {"mire_medallion": "Quake"}}})).takes(chest, held, "Quake");
}

#[test]
fn ganons_tower_counts_crystals() {
    let chest = "GanonsTower.HopeRoom.Left";
    let held = "Flute MoonPearl ProgressiveGlove ProgressiveGlove Hookshot Crystal7";
    Tracker::new(json!({"settings": {"tower_crystals": 2}})).takes(chest, held, "Crystal3");
    assert_eq!(Tracker::new(json!({"settings": {"random_crystals": true}})).status(chest, held), "maybe");
}

#[test]
fn the_lumberjack_tree_is_seen_long_before_it_falls() {
    let (tracker, tree) = (Tracker::new(json!({})), "Cave.LumberjackCave.Landing.HeartPiece");
    assert_eq!(tracker.status(tree, ""), "visible");
    tracker.takes(tree, "PegasusBoots", "DefeatAgahnim");
}

#[test]
fn boots_climb_death_mountain_only_with_glitches() {
    let rock = "Light.SpectacleRock.HeartPiece";
    assert_eq!(Tracker::new(json!({})).status(rock, "PegasusBoots"), "trick");
    Tracker::new(json!({"presets": ["OverworldGlitches"]})).takes(rock, "", "PegasusBoots");
}

#[test]
fn a_shuffled_cave_is_played_in_the_form_that_its_door_gives() {
    let tracker = Tracker::with_doors_swapped(["Door.PalaceHint", "Door.TavernBack"]);
    tracker.takes("Cave.TavernBack.Chest", "DefeatAgahnim", "MoonPearl");
    let tracker = Tracker::with_doors_swapped(["Door.Library", "Door.MireShed"]);
    assert_eq!(tracker.status("Cave.MireShed.Left", ""), "reachable");
}

#[test]
fn both_doors_of_a_connector_move_together() {
    let tracker = Tracker::with_doors_swapped(["Door.BrothersEast", "Door.BumperBottom"]);
    tracker.takes("Light.MazeRace.Prize", "", "Cape");
    tracker.takes("Dark.BumperLedge.HeartPiece", "MoonPearl ProgressiveGlove", "ProgressiveGlove");
}
