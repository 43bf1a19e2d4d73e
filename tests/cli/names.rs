//! The names that a request may use.

use serde_json::json;

use crate::support::Asker;

/// Each location needs an item of its own, which shows the one that a name was taken for.
const TOWN: &str = r#"
item A  item B  item C  item D  item Mushroom
region Town {
  location Chest "Link's Chest" needs A
  location Forge "Half-cold Forge" aka Smith needs B
  location Pot needs C
}
region Tower { location Pot needs D }
location Mushroom needs Mushroom
goal A and B
"#;

fn needs(target: &str) -> serde_json::Value {
    json!({"query": "needs", "target": target})
}

#[test]
fn any_unambiguous_spelling_will_do() {
    let town = Asker::new(TOWN);
    for (item, names) in [
        ("A", &["Town.Chest", "town.chest", "Link's Chest", "  link’s   CHEST ", "chest"][..]),
        ("B", &["Town.Smith", "smith", "Forge", "\u{200b}For\u{ad}ge\u{a0}"]),
        ("B", &["half-cold forge", "Half–Cold Forge"]),
        ("D", &["TOWER . POT"]),
    ] {
        for name in names {
            assert_eq!(town.ask(needs(name))["sets"], json!([{item: 1}]), "{name}");
        }
    }
    assert_eq!(town.ask(needs("Goal"))["sets"], json!([{"A": 1, "B": 1}]));
}

#[test]
fn a_doubtful_name_is_refused_with_the_candidates() {
    let town = Asker::new(TOWN);
    town.refuses(needs("Pot"), "it could be `Town.Pot` or `Tower.Pot`");
    town.refuses(needs("Town.Froge"), "did you mean `Town.Forge`?");
    town.refuses(needs("Links Chest"), "did you mean `Link's Chest`?");
}

#[test]
fn items_and_locations_are_named_apart() {
    let town = Asker::new(TOWN);
    let reply = town
        .ask(json!({"query": "reach", "have": {"mushroom": 1}, "placement": {"items": {"mushroom": "a"}}}));
    assert_eq!(reply["locations"]["Town.Chest"], "reachable");
    town.refuses(json!({"query": "where", "item": "Forge"}), "no item `Forge`");
}

#[test]
fn letter_case_decides_between_names_that_differ_only_in_it() {
    let game = Asker::new("item Key  item KEY  location Goal needs Key  location L  goal KEY");
    assert_eq!(game.ask(needs("Goal"))["sets"], json!([{"Key": 1}]));
    assert_eq!(game.ask(needs("goal"))["sets"], json!([{"KEY": 1}]));
    game.refuses(json!({"query": "where", "item": "key"}), "ambiguous");
}
