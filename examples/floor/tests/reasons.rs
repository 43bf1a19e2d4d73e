//! What is said of a floor that cannot be furnished.

use serde_json::{Value, json};

use super::{flat, floor, generate, interior, room};
use crate::common::Failure;

/// The reason, without the line that only says no.
fn reason(floor: &Value, library: &Value) -> String {
    let Err(Failure::No(reason)) = generate(floor, library, 0) else { panic!("the answer is not no") };
    reason.replace("No choice of interiors lets the player reach the bed.\n", "")
}

fn reason_after(edit: impl FnOnce(&mut Value, &mut Value)) -> String {
    let (mut floor, mut library) = flat();
    edit(&mut floor, &mut library["interiors"]);
    reason(&floor, &library)
}

#[test]
fn rooms_that_nothing_fits() {
    let reason = reason_after(|_, interiors| {
        interiors["kitchen"] = json!({ "small": interior(&[".."]), "large": interior(&["...."; 2]) });
        interiors["bedroom"] = json!({});
    });
    let expected = r#"No interior fits these rooms, however it is turned:
  "kitchen" (kitchen, 3x2): of that type, the library has 2x1 and 4x2
  "nook" (bedroom, 1x2): of that type, the library has none"#;
    assert_eq!(reason, expected);
}

#[test]
fn no_spawn_point_or_no_goal() {
    assert_eq!(
        reason_after(|floor, _| floor["spawnRoomTypes"] = json!(["garden"])),
        r#"There is no spawn point: no room has a type in spawnRoomTypes, ["garden"]."#
    );
    assert_eq!(
        reason_after(|_, interiors| interiors["living"]["bare"] = interior(&["aaa", "XXX"])),
        r#"There is no spawn point: entities fill every cell of "lounge" (living, 3x2)."#
    );
    assert_eq!(
        reason_after(|_, interiors| interiors["bedroom"]["cot"] = interior(&[".."])),
        "There is none in floorGrid, and none left showing in any interior that fits a room."
    );
}

#[test]
fn a_missing_door() {
    let expected = r#"Walls and floorGrid shut the way, even with no furniture.
  The player can get into "lounge" and "kitchen".
  The bed can only be in "nook"."#;
    assert_eq!(reason_after(|floor, _| floor["floorGrid"][1] = json!("#lll+kkk#n#")), expected);
}

#[test]
fn furniture_across_a_room() {
    let reason = reason_after(|_, interiors| {
        interiors["kitchen"] =
            json!({ "bar": interior(&[".X.", ".X."]), "larder": interior(&["X..", "X.."]) });
    });
    let expected = r#"This room is in the way:
  "kitchen" (kitchen, 3x2), with bar or larder
    never has a way from the opening at [1, 4] to the opening at [1, 8]"#;
    assert_eq!(reason, expected);
}

#[test]
fn a_room_that_must_be_crossed_twice() {
    let rooms =
        json!({ "lounge": room("living", [0, 0], [1, 1]), "kitchen": room("kitchen", [2, 2], [2, 3]) });
    let floor = floor(rooms, &["l+kk..", "##kk#.", "B+kk.."]);
    let library = json!({ "interiors": {
        "living": { "bare": interior(&["."]) },
        "kitchen": { "galley": interior(&["..", "XX", "XX"]) },
    }});
    let expected = r#"This room is in the way:
  "kitchen" (kitchen, 2x3), with galley
    has no one interior that opens all the ways needed. It can join:
      the opening at [0, 1] and the opening at [0, 4], with galley
      the bed and the opening at [0, 4], with galley turned 180°"#;
    assert_eq!(reason(&floor, &library), expected);
}
