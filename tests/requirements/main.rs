//! One test for each row of `docs/requirements.md`.

mod configuration;
mod library;
mod placements;
mod rules;
mod world;

use rado::Logic;
use rado::query::Session;
use serde_json::{Value, json};

/// A logic, asked through JSON.
struct Game(Session);

fn game(source: &str) -> Game {
    Game(Session::new(Logic::from_text("game.rado", source).unwrap_or_else(|error| panic!("{error}"))))
}

impl Game {
    fn ask(&self, query: &str, mut request: Value) -> Value {
        request["query"] = query.into();
        let reply: Value = serde_json::from_str(&self.0.ask_json(&request.to_string())).unwrap();
        assert!(reply["error"].is_null() && reply["unknown"].is_null(), "{request} got {reply}");
        reply
    }

    /// The status that `reach` gives a location.
    fn status(&self, location: &str, request: Value) -> String {
        self.ask("reach", request)["locations"][location].as_str().expect("a location's path").into()
    }

    fn reaches(&self, location: &str, have: Value) -> bool {
        self.status(location, json!({"have": have})) == "reachable"
    }

    fn verify(&self, items: Value) -> Value {
        self.ask("verify", json!({"placement": {"items": items}}))
    }

    fn accepts(&self, items: Value) -> bool {
        self.verify(items)["valid"] == true
    }

    /// The locations that `where` gives, sorted.
    fn homes(&self, request: Value) -> Vec<String> {
        let mut paths: Vec<String> =
            serde_json::from_value(self.ask("where", request)["locations"].take()).unwrap();
        paths.sort();
        paths
    }

    #[track_caller]
    fn assert_needs(&self, target: &str, expected: &[Value]) {
        let reply = self.ask("needs", json!({"target": target}));
        let sets = reply["sets"].as_array().unwrap();
        assert!(sets.len() == expected.len() && expected.iter().all(|set| sets.contains(set)), "got {reply}");
    }
}

#[test]
fn the_table_and_the_tests_match() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let table = std::fs::read_to_string(root.join("docs/requirements.md")).unwrap();
    let rows = table.lines().filter(|line| line.starts_with("| ") && !line.starts_with("| Requirement |"));
    let mut listed: Vec<_> =
        rows.map(|row| row.rsplit('|').nth(1).unwrap().trim().replace('`', "")).collect();

    let mut written = Vec::new();
    for file in std::fs::read_dir(root.join("tests/requirements")).unwrap() {
        let path = file.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if module != "main" {
            let code = std::fs::read_to_string(&path).unwrap();
            let names =
                code.split("#[test]").skip(1).filter_map(|test| test.split_once("fn ")?.1.split_once('('));
            written.extend(names.map(|(name, _)| format!("{module}::{name}")));
        }
    }
    listed.sort();
    written.sort();
    assert_eq!(listed, written);
}
