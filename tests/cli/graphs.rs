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
fn a_lost_game_has_no_playthrough() {
    let folder = Folder::new();
    let ran = folder.rado("graph cave.rado --playthrough --place Cave=Lamp --out lost.dot").exits(1);
    assert_eq!(ran.out, "The placement cannot be completed, so it has no playthrough.\n");
    assert!(!folder.path("lost.dot").exists());
}
