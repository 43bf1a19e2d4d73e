//! What a request may say, and what it is told when it says something else.

use std::thread;

use rado::query::{Query, QueryError, Request};
use rado::{Budget, Engine, Unknown};
use serde_json::json;

use crate::support::{Asker, CAVE};

#[test]
fn nothing_in_a_request_is_ignored() {
    let cave = Asker::new(CAVE);
    for (request, words) in [
        (r#"[]"#, "must be an object"),
        (r#"{}"#, "`query` is missing"),
        (r#"{"qeury": "list"}"#, "no field `qeury`; did you mean `query`?"),
        (r#"{"query": "lsit"}"#, "did you mean `list`?"),
        (r#"{"query": "list", "setings": {}}"#, "did you mean `settings`?"),
        (r#"{"query": "list", "seed": 1}"#, "no field `seed`"),
        (r#"{"query": "list", "query": "list"}"#, "`query` is given twice"),
        (r#"{"query": "list",}"#, "trailing comma"),
        ("{\"presets\": [\n\"é\",\n ]}", "trailing comma"),
        (r#"{"query": "list"},"#, "trailing comma"),
        (r#"{"query": "diff", "files": {"a": "", "a": ""}}"#, "`a` is given twice in `files`"),
        (r#"{"query": "where", "item": "\u001b[2J"}"#, r"no item `\u{1b}[2J`"),
        (r#"{“query”: “list”}"#, "curly quotes"),
        (r#"{"query": "list", "engine": "z4"}"#, "`z3`"),
        (r#"{"query": "list", "budget_ms": -1}"#, "`budget_ms` must be a whole number from 0, not -1"),
        (r#"{"query": "list", "presets": "Bright"}"#, "`presets` must be a list"),
        (r#"{"query": "list", "settings": {"dark": 1}}"#, "`dark` must be true or false"),
        (r#"{"query": "list", "settings": {"dark": true, "Dark": true}}"#, "`dark` is given twice"),
        (r#"{"query": "verify", "placement": {"item": {}}}"#, "did you mean `items`?"),
        (
            r#"{"query": "verify", "placement": {"items": {"Cave": null, "Cave": null}}}"#,
            "`Cave` is given twice",
        ),
        (r#"{"query": "reach", "have": {"Lamp": 1, "lamp": 0}}"#, "`Lamp` is given twice"),
        (r#"{"query": "reach", "have": {"Lamp": 0.5}}"#, "`Lamp` in `have` must be a count"),
        (r#"{"query": "needs", "target": {"veiw": "Cave"}}"#, "did you mean `view`?"),
        (r#"{"query": "where", "item": "Lamp", "have": {"Lamp": 1}}"#, "only together with `assume`"),
    ] {
        cave.refuses(request, words);
    }
}

#[test]
fn settings_take_only_values_of_their_type() {
    let game = Asker::new(
        r#"enum Mode { Open "Open world", Shut }  setting mode: Mode = Shut  setting n: 1 to 3 = 1  location L  goal true"#,
    );
    let list = |settings| json!({"query": "list", "settings": settings});
    let settings = &game.ask(list(json!({"mode": "open WORLD", "n": "3"})))["settings"];
    assert_eq!(json!([settings[0]["value"], settings[1]["value"]]), json!(["Open", 3]));
    game.refuses(list(json!({"mode": "Opne"})), "did you mean `Open`?");
    game.refuses(list(json!({"n": 4})), "from 1 to 3");
    game.refuses(list(json!({"n": true})), "from 1 to 3");
}

#[test]
fn null_is_the_filler_and_a_fixed_location_keeps_its_item() {
    let game = Asker::new(
        "item Lamp  item Map  filler Moss  location A  location B  location C  place Map at C  goal Lamp",
    );
    let generate = |items| json!({"query": "generate", "placement": {"items": items}});
    let reply = game.ask(generate(json!({"A": null, "C": "Map"})));
    assert_eq!(reply["placement"]["items"], json!({"A": "Moss", "B": "Lamp"}));
    game.refuses(generate(json!({"C": "Lamp"})), "`C` is fixed");
    game.refuses(generate(json!({"C": null})), "`C` is fixed");
}

#[test]
fn a_random_item_must_be_one_of_its_list() {
    let game = Asker::new("item A  item B  item C * 0  random r: [A, B]  location X  location Y  goal r");
    let generate = |value| json!({"query": "generate", "placement": {"random": {"r": value}}});
    assert_eq!(game.ask(generate("b"))["placement"]["random"], json!({"r": "B"}));
    game.refuses(generate("C"), "`r` must be `A` or `B`");
}

#[test]
fn joins_must_fit_together() {
    let nodes = "node A { location L }  node B  node C  node D  start at A  goal true";
    let generate = |joins| json!({"query": "generate", "placement": {"shuffles": {"S": joins}}});
    let sided = Asker::new(&format!("{nodes}  shuffle S {{ A <-> B, C <-> D }}"));
    assert_eq!(
        sided.ask(generate(json!({"a": "d"})))["placement"]["shuffles"]["S"],
        json!({"A": "D", "C": "B"})
    );
    sided.refuses(generate(json!({"B": "A"})), "no left end `B`");
    sided.refuses(generate(json!({"A": "B", "C": "B"})), "joins `B` to two different ends");

    let free = Asker::new(&format!("{nodes}  shuffle S freely {{ A <-> B, C <-> D }}"));
    for joins in [json!({"C": "A"}), json!({"C": "A", "A": "C"})] {
        let expected = json!({"A": "C", "B": "D", "C": "A", "D": "B"});
        assert_eq!(free.ask(generate(joins))["placement"]["shuffles"]["S"], expected);
    }
    free.refuses(generate(json!({"A": "A"})), "to itself");
    free.refuses(generate(json!({"A": "B", "B": "C"})), "joins `B` to two different ends");
    free.refuses(generate(json!({"A": "B", "C": "A"})), "joins `A` to two different ends");
}

#[test]
fn have_takes_events_and_done_takes_locks() {
    let game = Asker::new(
        "consumable Key * 0  event Flood needs false
         node Hall { location Float needs Flood }  node Vault { location Chest }
         lock Door: Hall <-> Vault needs spend(Key)  start at Hall  goal true",
    );
    let reply = game.ask(json!({"query": "reach", "have": {"Flood": 1}, "done": ["door"]}));
    assert_eq!(reply["locations"], json!({"Hall.Float": "reachable", "Vault.Chest": "reachable"}));
    assert_eq!(reply["events"], json!({"Flood": "blocked"}));
}

#[test]
fn assuming_starts_with_what_the_player_has() {
    let reply =
        Asker::new(CAVE).ask(json!({"query": "where", "item": "Lamp", "assume": true, "have": {"Lamp": 1}}));
    assert_eq!(reply["locations"], json!(["Porch", "Cave"]));
}

#[test]
fn a_cancelled_request_is_unknown() {
    let budget = Budget::default();
    budget.cancel();
    let request = Request { engine: Some(Engine::Varisat), ..Request::new(Query::Generate(None)) };
    let error = Asker::new(CAVE).0.ask_within(&request, budget).unwrap_err();
    assert!(matches!(error, QueryError::Unknown(Unknown::Cancelled)), "{error}");
}

#[test]
fn a_budget_ends_the_listing_of_ways_to_pay() {
    let coins: String = (0..40).map(|n| format!("consumable C{n} * 0  start with C{n}\n")).collect();
    let price: Vec<_> = (0..40).map(|n| format!("(spend(C{n}) or true)")).collect();
    let game = Asker::new(&format!("{coins} location L needs {}  goal true", price.join(" and ")));
    let reply = game.0.ask_json(r#"{"query": "reach", "budget_ms": 200}"#);
    assert!(reply.starts_with(r#"{"unknown":"the time budget ran out""#), "{reply}");
}

#[test]
fn threads_share_a_session() {
    let game = Asker::new("setting n: 0 to 39 = 0  location L needs n % 2 == 0  goal true");
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                for n in 0..40 {
                    let reply = game.ask(json!({"query": "reach", "settings": {"n": n}}));
                    assert_eq!(reply["locations"]["L"], ["reachable", "blocked"][n % 2]);
                }
            });
        }
    });
}
