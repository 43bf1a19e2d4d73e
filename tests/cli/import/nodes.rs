//! Each type of node but docks.

use serde_json::json;

use super::game::{Game, all, any, burn, event, free, item, marked, not, path};

fn add_event(game: &mut Game, from: &str, name: &str, gives: &str) {
    game.add(name, "event")["event_name"] = gives.into();
    game.link(from, name, free());
}

#[test]
fn a_node_cannot_be_left_without_its_event_or_pickup() {
    let mut game = Game::new(&["Rope"]);
    add_event(&mut game, "Start", "Sluice", "Flood");
    game.link("Sluice", "Yard", free());
    game.chest("Yard", "Dry", not(event("Flood")));
    game.chest("Yard", "Wet", event("Flood"));
    game.chest("Start", "Trap", free());
    game.chest("Trap", "Light", not(item("Rope")));
    let logic = game.load();
    assert_eq!(logic.reach(&[]), "Light Trap Wet");
    assert_eq!(logic.reach_with(&[], &[("Trap", "Rope")]), "Trap Wet");
}

#[test]
fn an_event_comes_from_any_of_its_nodes_or_from_the_setup() {
    let mut game = Game::new(&["Rope", "Lamp"]);
    for (name, needs) in [("East", "Rope"), ("West", "Lamp")] {
        add_event(&mut game, "Start", name, "Bell");
        game.link("Start", name, item(needs));
        game.link(name, "Start", free());
    }
    game.chest("Start", "Tower", event("Bell"));
    let logic = game.load();
    assert_eq!([logic.reach(&[]), logic.reach(&["Rope"]), logic.reach(&["Lamp"])], ["", "Tower", "Tower"]);
    game.setup["resources"]["events"] = json!({"Bell": 1});
    assert_eq!(game.load().reach(&[]), "Tower");
}

#[test]
fn an_event_that_only_leads_to_a_pickup_is_fused_with_it() {
    let mut game = Game::new(&[]);
    add_event(&mut game, "Start", "Boss", "Bell");
    game.link("Start", "Boss", burn(9));
    game.node("Boss")["heal"] = true.into();
    game.chest("Boss", "Prize", item("Key"));
    game.chest("Prize", "Exit", all([event("Bell"), burn(10)]));
    assert_eq!(game.load().reach(&[]), "Exit Prize");

    // A second way in keeps them apart, even from a layer that is not active.
    game.add("Ghost", "generic")["layers"] = json!(["extra"]);
    game.link("Ghost", "Prize", free());
    assert_eq!(game.load().reach(&[]), "");
}

#[test]
fn only_active_layers_exist() {
    let mut game = Game::new(&[]);
    game.chest("Start", "Bonus", free());
    game.node("Bonus")["layers"] = json!(["extra"]);
    game.chest("Bonus", "Behind", marked("Bonus"));
    assert_eq!(game.load().reach(&[]), "");
    game.setup["layers"] = json!(["default", "extra"]);
    assert_eq!(game.load().reach(&[]), "Behind Bonus");
}

#[test]
fn hints_and_configurable_nodes_guard_their_exits() {
    let mut game = Game::new(&["Rope", "Lamp"]);
    game.add("Sign", "hint")["requirement_to_collect"] = item("Lamp");
    game.add("Gate", "configurable_node");
    game.setup["configurable_nodes"][path("Gate")] = item("Rope");
    for node in ["Sign", "Gate"] {
        game.link("Start", node, free());
        game.link(node, "Start", free());
        game.chest(node, &format!("Past{node}"), free());
    }
    game.chest("Start", "Secret", any([marked("Sign"), marked("Gate")]));
    let logic = game.load();
    assert_eq!(
        [logic.reach(&[]), logic.reach(&["Rope"]), logic.reach(&["Lamp"])],
        ["", "PastGate", "PastSign Secret"]
    );
}

#[test]
fn teleporters_need_both_ends_unlocked_and_one_network() {
    let mut game = Game::new(&["Rope", "Lamp"]);
    for (name, network, needs) in
        [("A", 1, item("Rope")), ("B", 1, item("Lamp")), ("C", 1, free()), ("D", 2, free())]
    {
        let node = game.add(&format!("Pad {name}"), "teleporter_network");
        node["network"] = format!("Net {network}").into();
        node["is_unlocked"] = needs;
        game.chest(&format!("Pad {name}"), name, free());
    }
    game.link("Start", "Pad A", free());
    let logic = game.load();
    assert_eq!(
        [logic.reach(&["Lamp"]), logic.reach(&["Rope"]), logic.reach(&["Rope", "Lamp"])],
        ["A", "A C", "A B C"]
    );
}
