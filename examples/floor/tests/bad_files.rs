//! Each fault in a file is reported with its room and field.

use serde_json::{Value, json};

use super::{flat, generate, interior};
use crate::common::Failure;

/// The error, after the value at `pointer` in the floor or the library is set.
fn error(file: &str, pointer: &str, value: Value) -> String {
    let (mut floor, mut library) = flat();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    let edited = if file == "floor.json" { &mut floor } else { &mut library };
    edited.pointer_mut(parent).unwrap()[key] = value;
    match generate(&floor, &library, 0) {
        Err(Failure::BadInput(message)) => message,
        other => panic!("{pointer}: {other:?}"),
    }
}

fn expect(file: &str, cases: impl IntoIterator<Item = (&'static str, Value, &'static str)>) {
    for (pointer, value, expected) in cases {
        let message = error(file, pointer, value);
        assert!(message.starts_with(file) && message.contains(expected), "{pointer}: {message}");
    }
}

#[test]
fn faults_in_a_room() {
    let uneven_tiles = json!({ "tileGrid": ["..."], "entityGrid": ["...", "..."] });
    let unknown_entity = json!({ "entityMap": { "S": "stoves" }, "entityGrid": ["...", "..."] });
    #[rustfmt::skip]
    expect("floor.json", [
        ("/roomMap/kitchen/type", json!("kitchn"), r#"kitchen.type: there is no room type "kitchn"; did you mean "kitchen"?"#),
        ("/roomMap/kitchen/type", json!(3), "roomMap.kitchen.type: "),
        ("/roomMap/kitchen/ofset", json!([1, 1]), "roomMap.kitchen.ofset: "),
        ("/roomMap/kitchen", json!({ "type": "kitchen" }), "roomMap.kitchen: "),
        ("/roomMap/kitchen/offset", json!([2]), "roomMap.kitchen.offset: "),
        ("/roomMap/kitchen/offset", json!([2, 5, 0]), "roomMap.kitchen.offset: expected two numbers, not 3"),
        ("/roomMap/kitchen/offset", json!([-1, 5]), "roomMap.kitchen.offset[0]: "),
        ("/roomMap/kitchen/offset", json!([5, 2]), "roomMap.kitchen.offset: [5, 2] is outside floorGrid"),
        ("/roomMap/kitchen/offset", json!([2, 3]), r#"kitchen.offset: the room (rows 1 to 2, columns 3 to 5) overlaps "lounge""#),
        ("/roomMap/kitchen/offset", json!([1, 5]), "roomMap.kitchen: its offset and dimensions give rows 0 to 1"),
        ("/roomMap/kitchen/dimensions", json!([2, 3]), "but floorGrid also has its mark 'k' at [1, 7]"),
        ("/roomMap/kitchen/dimensions", json!([0, 2]), "roomMap.kitchen.dimensions: a room of 0x2 has no cells"),
        ("/roomMap/kitchen/dimensions", json!([3, 4]), "roomMap.kitchen.dimensions: 4 rows from the offset [2, 5] go past"),
        ("/roomMap/kitchen/dimensions", json!([u32::MAX, 2]), "roomMap.kitchen.dimensions: 4294967295 columns"),
        ("/roomMap/kitchen/interior", interior(&[".."]), "roomMap.kitchen.interior: it is 2x1, but the room's dimensions are 3x2"),
        ("/roomMap/kitchen/interior", interior(&["...", ".."]), "roomMap.kitchen.interior.entityGrid: row 1 is 2 long"),
        ("/roomMap/kitchen/interior", interior(&[""]), "roomMap.kitchen.interior.entityGrid: it is 0x1"),
        ("/roomMap/kitchen/interior", uneven_tiles, "roomMap.kitchen.interior.tileGrid: it is 3x1, but entityGrid is 3x2"),
        ("/roomMap/kitchen/interior", unknown_entity, r#"kitchen.interior.entityMap.S: there is no entity "stoves"; did you"#),
        ("/entityMap/k", json!("cat"), "roomMap.kitchen: the name's first character"),
    ]);
}

#[test]
fn faults_in_the_floor() {
    #[rustfmt::skip]
    expect("floor.json", [
        ("/goal", json!("grail"), r#"goal: there is no entity "grail""#),
        ("/defaultInteriorTile", json!("lava"), r#"defaultInteriorTile: there is no tile "lava""#),
        ("/spawnRoomTypes", json!(["attic"]), r#"spawnRoomTypes[0]: there is no room type "attic""#),
        ("/tileMap", json!({ "ab": "rug" }), "tileMap"),
        ("/floorGrid", json!([]), "floorGrid: it is 0x0"),
        ("/floorGrid", json!(["#\t#"]), r"floorGrid: [0, 1] is '\t'"),
    ]);
}

#[test]
fn a_failure_cannot_drive_the_terminal() {
    let (mut floor, mut library) = flat();
    library["roomTypes"] = json!(["\u{1b}[2J"]);
    floor["roomMap"]["nook"]["type"] = json!("attic");
    let message = generate(&floor, &library, 0).unwrap_err().to_string();
    assert!(message.ends_with("study,  [2J)"), "{message:?}");
}

#[test]
fn faults_in_a_library() {
    #[rustfmt::skip]
    expect("library.json", [
        ("/interiors/attic", json!({}), r#"interiors.attic: there is no room type "attic""#),
        ("/interiors/hallway", json!({}), "interiors.hallway: hallways are generated"),
        ("/interiors/kitchen/galley/tileMap", json!({ "r": "rugs" }), "interiors.kitchen.galley.tileMap.r: there is no tile"),
        ("/entities", json!({ "harp": { "glyph": "H" } }), "entities.harp.glyph: a glyph is two printable characters"),
    ]);
}
