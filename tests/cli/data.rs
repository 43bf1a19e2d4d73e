//! What `kit::parse_json` says about a data file.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Room {
    size: Option<Size>,
    chests: Option<u32>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Size {
    Small,
    Large,
}

fn read(text: &str) -> Result<BTreeMap<String, Vec<Room>>, String> {
    rado::kit::parse_json("rooms.json".as_ref(), text).map_err(|error| error.message)
}

#[test]
fn a_mark_and_windows_line_endings_change_nothing() {
    let rooms = read("\u{feff}{\r\n\t\"a\": [{\"size\": \"small\"}]\r\n}\r\n").unwrap();
    assert_eq!(rooms["a"], [Room { size: Some(Size::Small), chests: None }]);
}

#[test]
fn errors_have_the_place_and_the_cause() {
    for (text, expected) in [
        (r#"{"é": [{}, {"Chest": 1}]}"#, "19: é[1].Chest: there is no field `Chest`; did you mean `chests`?"),
        (r#"{"a": [{"x": 1}]}"#, "11: a[0].x: there is no field `x`; expected `size` or `chests`"),
        (r#"{"a": [{"size": "Lage "}]}"#, "23: a[0].size: there is no choice `Lage `; did you mean `large`?"),
        (r#"{"a": [{"chests": -1}]}"#, "20: a[0].chests: invalid value: integer `-1`, expected u32"),
        (r#"{"a": [], "\u0061": []}"#, "18: the key `a` is given twice"),
        (r#"{"a": [{"chests": 1, "chests": 1}]}"#, "29: a[0]: the key `chests` is given twice"),
        (r#"{"a": [],}"#, "10: remove the trailing comma"),
        (r#"{"a": [{}, ]}"#, "12: remove the trailing comma"),
        ("{“a”: []}", "2: replace the curly quotes with `\"`"),
        ("{\"a”: []}", "9: replace the curly quotes with `\"`"),
        ("{'a': []}", "2: replace the single quotes with `\"`"),
        ("{} // none", "4: JSON has no comments"),
        ("{\u{a0}}", "2: replace the special space with a plain one"),
        (r#"{"a": None}"#, "7: write `true`, `false` or `null`"),
        (r#"{"C:\Users": []}"#, r"6: write a backslash as `\\`"),
        ("{\0}\0", "2: it has a zero byte, as UTF-16 without a byte-order mark does; save it as UTF-8"),
        ("", "1: it is empty"),
    ] {
        assert_eq!(read(text).unwrap_err(), format!("line 1, column {expected}"), "{text}");
    }
}
