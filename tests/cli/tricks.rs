//! The status `trick`.

use serde_json::json;

use crate::support::Asker;

#[test]
fn a_status_is_the_first_that_fits() {
    let game = Asker::new(
        "trick leap: 0 to 2  random dry: bool
         location Open  location Ford needs dry or leap == 2  location Ledge needs leap == 2 and dry
         location Case needs false  location Moon needs false
         view Ledge  view Case  goal true",
    );
    let expected =
        json!({"Open": "reachable", "Ford": "maybe", "Ledge": "trick", "Case": "visible", "Moon": "blocked"});
    assert_eq!(game.ask(json!({"query": "reach", "settings": {"leap": 1}}))["locations"], expected);
    assert_eq!(game.ask(json!({"query": "reach", "settings": {"leap": 2}}))["locations"]["Ledge"], "maybe");
    let wet = game.ask(json!({"query": "reach", "placement": {"random": {"dry": false}}}));
    assert_eq!([&wet["locations"]["Ford"], &wet["locations"]["Ledge"]], ["trick", "visible"]);
}

#[test]
fn games_that_declare_different_things_are_matched_by_path() {
    let game = Asker::new(
        "trick clip
         if clip { item Extra * 0  location Void  node Limbo } else { item Plain * 0  location Gone needs false }
         item Boots  item Bomb
         node Yard { location Shed  location Wall needs clip and Boots and Bomb  link <-> West  link <-> East needs false }
         node West  node East  node Hut { location Table needs clip }  node Barn { location Hay needs clip }
         shuffle Doors { West <-> Hut, East <-> Barn }
         start at Yard  goal true",
    );
    let reply = game.ask(json!({
        "query": "reach",
        "have": {"Boots": 1, "Plain": 1},
        "skip": ["Gone"],
        "placement": {"items": {"Shed": "Bomb"}, "shuffles": {"Doors": {"West": "Barn"}}},
    }));
    let expected = json!({
        "Gone": "blocked", "Yard.Shed": "reachable", "Yard.Wall": "trick", "Hut.Table": "blocked", "Barn.Hay": "trick",
    });
    assert_eq!(reply["locations"], expected);
}
