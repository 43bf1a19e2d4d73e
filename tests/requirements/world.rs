//! Regions, links and shuffled entrances.

use serde_json::json;

use crate::game;

#[test]
fn region_requirements() {
    let game = game(
        "item Suit  item Bombs
         region Depths needs Suit {
           location Ledge
           region Maze needs Bombs { location Heart }
         }
         goal Suit",
    );
    game.assert_needs("Depths.Ledge", &[json!({"Suit": 1})]);
    game.assert_needs("Depths.Maze.Heart", &[json!({"Suit": 1, "Bombs": 1})]);
}

#[test]
fn nodes_and_links() {
    let game = game(
        "item Flippers  item Glove
         node Field { location Stump }  node River  node Island { location Chest }
         link Field <-> River needs Flippers
         link River -> Island needs Glove
         start at Field  goal Glove",
    );
    game.assert_needs("River", &[json!({"Flippers": 1})]);
    game.assert_needs("Island.Chest", &[json!({"Flippers": 1, "Glove": 1})]);
}

#[test]
fn shuffled_entrances() {
    let status = |statement: &str| {
        let game = game(&format!(
            "item Glove
             node Field  node Hut
             region Mountain needs Glove {{ node Summit  node Cave {{ location Chest }} }}
             link Field <-> Mountain.Summit
             shuffle Doors {{ Field <-> Hut, Mountain.Summit <-> Mountain.Cave }}
             start at Field  goal Glove  {statement}"
        ));
        let swapped = json!({"Doors": {"Field": "Mountain.Cave", "Mountain.Summit": "Hut"}});
        game.status("Mountain.Cave.Chest", json!({"placement": {"shuffles": swapped}}))
    };
    assert_eq!(status(""), "blocked");
    assert_eq!(status("detach Mountain.Cave"), "reachable");
}

#[test]
fn views() {
    let game = game(
        "item Boots  item Book
         node Woods { location Stump  view Cave.Ledge needs Book }  node Cave { location Ledge }
         link Woods <-> Cave needs Boots
         start at Woods  goal Boots",
    );
    assert_eq!(game.ask("needs", json!({"target": {"view": "Cave.Ledge"}}))["sets"], json!([{"Book": 1}]));
    game.assert_needs("Cave.Ledge", &[json!({"Boots": 1})]);
}

#[test]
fn links_in_tandem() {
    let game = game(
        "item Gem
         node Field  node Peak { location Cairn }  node Shore  node Lake { location Island }
         node PassIn { link <-> PassOut }  node PassOut
         node TunnelIn { link <-> TunnelOut }  node TunnelOut { location Niche }
         shuffle Connectors {
           (Field, Peak) <-> (PassIn, PassOut),
           (Shore, Lake) <-> (TunnelIn, TunnelOut),
         }
         start at Field  goal Gem",
    );
    // Whichever connector starts in the field, its far end comes out on the peak.
    let statuses = json!({"Peak.Cairn": "reachable", "Lake.Island": "blocked", "TunnelOut.Niche": "maybe"});
    assert_eq!(game.ask("reach", json!({}))["locations"], statuses);
}

#[test]
fn state_set_by_areas() {
    let game = game(
        "item Pearl
         state bunny: bool = false
         node Light { on enter { set bunny = false } }
         node Dark { on enter { set bunny = not Pearl } }
         node Hut  node Cave { location Pot needs not bunny }
         link Light <-> Dark
         shuffle Doors { Light <-> Cave, Dark <-> Hut }
         start at Light  goal Pearl",
    );
    let needs = |joins| {
        game.ask("needs", json!({"target": "Cave.Pot", "placement": {"shuffles": {"Doors": joins}}}))["sets"]
            .take()
    };
    assert_eq!(needs(json!({"Light": "Cave", "Dark": "Hut"})), json!([{}]));
    assert_eq!(needs(json!({"Light": "Hut", "Dark": "Cave"})), json!([{"Pearl": 1}]));
}
