//! What replies hold besides the bare answer.

use rado::query::{Answer, Query, Request};
use rado::{Game, Generated, Turn};
use serde_json::{Value, json};

use crate::support::{Asker, CAVE};

const VAULT: &str = "consumable Key
item Gem
node Hall { location Pot }
node Vault { location Chest }
node Closet
lock Door: Hall <-> Vault needs spend(Key)
start at Hall
goal Gem
";

fn without_step_numbers(play: &Value) -> Value {
    let mut play = play.clone();
    for step in play.as_array_mut().unwrap() {
        assert!(step.as_object_mut().unwrap().remove("step").unwrap().is_u64());
    }
    play
}

fn verify_vault() -> Value {
    json!({"query": "verify", "placement": {"items": {"Pot": "Key", "Chest": "Gem"}}})
}

#[test]
fn a_play_says_what_was_gained_and_paid() {
    let expected = json!([
        {"kind": "location", "name": "Hall.Pot", "gained": "Key"},
        {"kind": "move", "from": "Hall", "to": "Vault", "lock": "Door", "paid": {"Key": 1}},
        {"kind": "location", "name": "Vault.Chest", "gained": "Gem"},
    ]);
    assert_eq!(without_step_numbers(&Asker::new(VAULT).ask(verify_vault())["play"]), expected);
}

#[test]
fn a_violation_has_its_line_and_the_play_that_strands() {
    let reply = Asker::new(&format!("{VAULT}lock Hall <-> Closet needs spend(Key)")).ask(verify_vault());
    assert_eq!([&reply["valid"], &reply["completable"]], [false, true]);
    let violation = &reply["violations"][0];
    assert_eq!(
        json!([violation["kind"], violation["file"], violation["line"]]),
        json!(["softlock", "test.rado", 1])
    );
    assert_eq!(violation["play"].as_array().unwrap().last().unwrap()["to"], "Closet");
}

#[test]
fn a_generated_play_replays() {
    let volcano = Asker::new(include_str!("../../logics/teaching/volcano.rado")).0;
    let reply = volcano.ask(&Request::new(Query::Generate(Some(1.into())))).unwrap();
    let Answer::Generate(_, outcome) = reply.answer() else { panic!("{reply:?}") };
    let Generated::Placed { play, .. } = &outcome.answer else { panic!("{reply:?}") };
    let written: Value = serde_json::from_str(&reply.to_json()).unwrap();
    let steps = written["play"].as_array().unwrap().iter().zip(play).map(|(step, turn)| Turn {
        step: rado::world::StepId::new(step["step"].as_u64().unwrap() as usize),
        cost: turn.cost.clone(),
    });
    let logic = volcano.logic();
    let game = Game::new(logic.configure(&logic.choose(&[], &[]).unwrap()).unwrap());
    assert_eq!(game.replay(reply.placement(), &steps.collect::<Vec<_>>()), Ok(()));
}

#[test]
fn reasons_name_statements_and_given_choices() {
    let reply = Asker::new(CAVE).ask(json!({"query": "generate", "placement": {"items": {"Cave": "Lamp"}}}));
    let of_kind =
        |kind| reply["reasons"].as_array().unwrap().iter().find(|reason| reason["kind"] == kind).unwrap();
    let (statement, given) = (of_kind("statement"), of_kind("item"));
    assert_eq!(
        json!([statement["file"], statement["line"], statement["source"]]),
        json!(["test.rado", 7, "goal Lamp"])
    );
    assert_eq!([&given["location"], &given["item"]], ["Cave", "Lamp"]);
    assert!(statement["message"].is_string() && given["message"].is_string());
}

#[test]
fn replies_name_the_engine() {
    let cave = Asker::new(CAVE);
    for mut request in [
        json!({"query": "generate"}),
        json!({"query": "where", "item": "Lamp"}),
        json!({"query": "needs", "target": "goal"}),
    ] {
        assert!(["none", "varisat", "z3"].contains(&cave.ask(request.clone())["engine"].as_str().unwrap()));
        request["engine"] = json!("varisat");
        assert_eq!(cave.ask(request.clone())["engine"], "varisat");
        request["engine"] = json!("z3");
        if cfg!(feature = "z3") {
            assert_eq!(cave.ask(request)["engine"], "z3");
        } else {
            cave.refuses(request, "z3");
        }
    }
    assert_eq!(cave.ask(json!({"query": "reach", "engine": "z3"})).get("engine"), None);
}

#[test]
fn list_describes_each_declaration() {
    let list = Asker::new(include_str!("../../logics/teaching/town.rado")).ask(json!({"query": "list"}));
    let sun = json!({"id": "Sun", "name": "Sun Charm", "aliases": [], "tags": [], "kind": "item", "pool": 1, "starting": 0, "matters": true});
    assert_eq!(list["items"][0], sun);
    assert_eq!(json!([list["settings"][0]["type"], list["settings"][0]["value"]]), json!(["bool", true]));
    assert_eq!(list["randoms"][0]["values"], json!(["Sun", "Moon"]));
    assert_eq!(list["shuffles"][0]["right"], json!(["Inn", "Tower", "Shop"]));
    assert_eq!(Asker::new(CAVE).ask(json!({"query": "list"}))["nodes"], json!([]));
}

#[test]
fn list_tells_which_items_matter_what_presets_set_and_which_regions_exist() {
    let game = Asker::new(
        r#"setting a: bool = false  setting n: 0 to 5 = 0  preset P { n = 1 }  preset Q { P, a = false, n = 2 }
        item Read  item Giver { gives Read }  consumable Spent  item Idle  state s: bool = false  item Setter { set s = true }
        region Out "Outside" { region In { location A needs spend(Spent)  location B  location C  location D  location E } }
        if a { region Absent { location F } }
        goal Read"#,
    );
    let list = game.ask(json!({"query": "list"}));
    let each = |array: &str, field: &str| {
        json!(list[array].as_array().unwrap().iter().map(|it| &it[field]).collect::<Vec<_>>())
    };
    assert_eq!(each("items", "matters"), json!([true, true, true, false, true]));
    assert_eq!(each("presets", "settings"), json!([{"n": 1}, {"a": false, "n": 2}]));
    assert_eq!(each("regions", "name"), json!(["Outside", "In"]));
}
