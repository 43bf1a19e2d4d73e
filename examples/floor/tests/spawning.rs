//! Which tiles, entities and spawn points a room ends up with.

use serde_json::{Value, json};

use super::{check_route, flat, floor, generate, room, with_plan};
use crate::draw::draw;
use crate::level::Level;

#[test]
fn the_floor_fills_in_and_overrides() {
    let mut lounge = room("living", [0, 0], [6, 1]);
    lounge["interior"] = json!({
        "tileMap": { "r": "rug" },
        "entityMap": { "X": "crate" },
        "tileGrid": ["r?rrr?"],
        "entityGrid": ["X?XXX?"],
    });
    let mut floor = floor(json!({ "lounge": lounge }), &["ll.+,l.B "]);
    floor["tileMap"] = json!({ ",": "grass" });
    floor["defaultExteriorTile"] = json!("gravel");
    let level = generate(&floor, &json!({}), 0).unwrap();
    assert_eq!(
        level["tiles"],
        json!([["rug", "boards", "rug", "rug", "grass", "boards", "gravel", "gravel", null]])
    );
    assert_eq!(level["entities"], json!([["crate", null, null, "door", null, null, null, "bed", null]]));
    assert_eq!(level["spawnPoints"], json!([[0, 1], [0, 2], [0, 4], [0, 5]]));
}

#[test]
fn a_hallway_has_walls_on_its_long_sides_unless_it_is_narrow() {
    let walls = |dimensions: [usize; 2], rows: &[&str]| {
        let mut floor = floor(json!({ "hall": room("hallway", [dimensions[1] - 1, 0], dimensions) }), rows);
        floor["spawnRoomTypes"] = json!(["hallway"]);
        let level = generate(&floor, &json!({}), 0).unwrap();
        let mark = |entity: &Value| if entity == "wall" { '#' } else { '.' };
        let rows = level["entities"].as_array().unwrap().iter();
        rows.map(|row| row.as_array().unwrap().iter().map(mark).collect()).collect::<Vec<String>>()
    };
    assert_eq!(walls([4, 3], &["h+hh", "hhhB", "hhhh"]), ["#.##", "....", "####"]);
    assert_eq!(walls([3, 4], &["hhh", "hhh", "hhh", "hBh"]), ["#.#"; 4]);
    assert_eq!(walls([3, 2], &["hhh", "hhB"]), ["..."; 2]);
}

#[test]
fn the_player_spawns_only_where_the_goal_can_be_reached() {
    let (mut floor, library) = flat();
    floor["floorGrid"] = json!(["###########", "#l#l+kkk+n#", "#l#l#kkk#n#", "###########"]);
    let spawns: std::collections::BTreeSet<String> =
        (0..20).map(|seed| generate(&floor, &library, seed).unwrap()["spawn"].to_string()).collect();
    assert_eq!(Vec::from_iter(spawns), ["[1,3]", "[2,3]"]);
}

#[test]
fn any_text_can_name_a_room_or_an_interior() {
    let (mut floor, mut library) = flat();
    let name = "k\" } goal true /* \\ \n\u{1b}[2J 台所";
    floor["roomMap"][name] = floor["roomMap"].as_object_mut().unwrap().remove("kitchen").unwrap();
    library["interiors"]["kitchen"] = json!({ name: library["interiors"]["kitchen"]["galley"] });
    check_route(&generate(&floor, &library, 0).unwrap(), "bed");
    let drawing =
        with_plan(&floor, &library, |plan| Ok(draw(&Level::generate(plan, 0, &Default::default())?)));
    assert!(!drawing.unwrap().contains("\u{1b}[2J"));
}
