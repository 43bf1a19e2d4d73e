//! `rado graph`.

use serde_json::json;

use crate::support::{Asker, Folder, expect_file};

#[test]
fn worlds_and_playthroughs_keep_their_pictures() {
    let folder = Folder::new();
    let placed = "--place Urn=Key --place Niche=Key --place Shelf=Mace --place Coffin=Crown";
    for (name, arguments) in [
        ("town", "town.rado".to_owned()),
        ("volcano", "volcano.rado".to_owned()),
        ("crypt", format!("crypt.rado {placed}")),
        ("crypt-playthrough", format!("crypt.rado {placed} --playthrough")),
    ] {
        let dot = folder.rado(&format!("graph logics/teaching/{arguments}")).exits(0).out;
        expect_file(format!("tests/cli/golden/{name}.dot"), &dot);
    }
}

#[test]
fn decided_joins_are_drawn_as_moves() {
    let logic =
        Asker::new("node A  node B  node C  node D  shuffle S { A <-> C, B <-> D }  start at A  goal true");
    let reply = logic.ask(json!({"query": "graph", "placement": {"shuffles": {"S": {"A": "D"}}}}));
    let edges: Vec<_> =
        reply["dot"].as_str().unwrap().lines().filter_map(|line| line.split_once(" [")).collect();
    let edges: Vec<_> = edges.iter().map(|edge| edge.0.trim()).filter(|edge| edge.contains("->")).collect();
    assert_eq!(edges, ["n0 -> n3", "n1 -> s0", "n2 -> s0"]);
}

#[test]
fn names_stay_text() {
    let logic = Asker::new(r#"item Gem "\"] \\N &lt;"  location Box  goal Gem"#);
    for of in ["world", "playthrough"] {
        let reply = logic.ask(json!({"query": "graph", "of": of, "placement": {"items": {"Box": "Gem"}}}));
        assert!(reply["dot"].as_str().unwrap().contains(r#"\"] \\N &amp;lt;\l""#), "{reply}");
    }
}

#[test]
fn a_find_that_paid_for_a_door_still_leads_to_where_its_other_gift_is_used() {
    let logic = Asker::new(
        "consumable Key * 0  item Lamp * 0  item Kit { gives Key; gives Lamp }  item Map  item Gem
        location Porch  location Box needs spend(Key)  location Cellar needs Lamp and collected(Box)
        goal Map and Gem",
    );
    let placement = json!({"items": {"Porch": "Kit", "Box": "Map", "Cellar": "Gem"}});
    let reply = logic.ask(json!({"query": "graph", "of": "playthrough", "placement": placement}));
    let dot = reply["dot"].as_str().unwrap();
    assert!(dot.contains("l0 -> l1 [label=\"\"]") && dot.contains("l0 -> l2 [label=\"\"]"), "{dot}");
}

#[test]
fn a_lost_game_has_no_playthrough() {
    let folder = Folder::new();
    let ran = folder.rado("graph cave.rado --playthrough --place Cave=Lamp --out lost.dot").exits(1);
    assert_eq!(ran.out, "The placement cannot be completed, so it has no playthrough.\n");
    assert!(!folder.path("lost.dot").exists());
}

#[test]
fn a_region_or_an_overview_can_be_drawn_alone() {
    let logic = Asker::new(
        "item Rope  item Axe
        region Wood { node Edge { location Stump }  node Glade  link Edge <-> Glade }
        region Cave { node Mouth  region Deep { node Pit { location Ore }  node Lake }  link Mouth -> Deep.Pit }
        link Wood.Edge -> Cave.Mouth needs Rope
        link Wood.Glade -> Cave.Deep.Lake needs Axe
        start at Wood.Edge  goal true",
    );
    for (name, request) in [
        ("overview", json!({"query": "graph", "depth": 1})),
        ("region", json!({"query": "graph", "region": "cave", "depth": 1})),
    ] {
        expect_file(format!("tests/cli/golden/{name}.dot"), logic.ask(request)["dot"].as_str().unwrap());
    }
    logic.refuses(json!({"query": "graph", "region": "Cove"}), "did you mean `Cave`?");
    logic.refuses(json!({"query": "graph", "of": "playthrough", "depth": 1}), "drawn whole");
}

#[test]
fn a_playthrough_has_no_arrow_that_others_imply() {
    let logic = Asker::new("item A  item B  location X  location Y needs A  goal A and B");
    let request =
        json!({"query": "graph", "of": "playthrough", "placement": {"items": {"X": "A", "Y": "B"}}});
    let reply = logic.ask(request);
    let arrows =
        reply["dot"].as_str().unwrap().lines().filter(|line| line.contains("->") && !line.contains("invis"));
    assert_eq!(arrows.collect::<Vec<_>>(), ["  l0 -> l1 [label=\"\"]", "  l1 -> goal [label=\"\"]"]);
}
