//! Each message of the explanations that docs/explanations.md does not show, under the logic that brings it about.

use serde_json::json;

use crate::support::{Asker, Folder, expect_file};

/// A name, a logic, and commands on it with their exit codes.
type Scene = (&'static str, &'static str, &'static [(&'static str, i32)]);

const SCENES: &[Scene] = &[
    (
        "restrictions",
        "item Lamp  item Gem #loot  filler Moss
location Porch  location Shop #paid  location Stall #paid  location Cave needs Lamp
forbid Gem in Porch
setting stocked: bool = false
if stocked { restrict #paid to #loot }
goal Lamp",
        &[
            ("why-not", 0),
            ("why-not --place Porch=Gem", 1),
            ("why-not --place Porch=Lamp --place Shop=Lamp", 1),
            ("why-not --set stocked=true", 1),
        ],
    ),
    (
        "shadow",
        "item Hook  filler Moss
location Porch  location Ledge needs Hook  location Roof needs Hook
restrict Hook to [Ledge, Roof]
goal Hook",
        &[("why-not", 1), ("generate", 1)],
    ),
    (
        "deadlock",
        "item Sun  item Moon  item Star  filler Moss
location Porch  location Day needs Sun  location Night needs Moon
restrict Sun to Night
restrict Moon to Day
goal Sun and Star",
        &[("why-not", 1)],
    ),
    (
        "keys",
        "consumable Key * 2  item Crown  filler Moss
node Hall { location Urn  location Niche }
node East { location Shelf }
node West { location Altar }
lock Hall <-> East needs spend(Key)
lock East <-> West needs spend(Key)
node North { location Nook }
lock Hall <-> North needs spend(Key)
start at Hall
goal Crown",
        &[
            ("blocked --place Urn=Key --place Altar=Key --place Shelf=Crown", 0),
            ("why-not --place Altar=Crown", 1),
            ("contested --have Key=3", 0),
        ],
    ),
    (
        "toll",
        "consumable Coin * 2  item Crown  item Rope  filler Moss
node Bank { location Till }
node Isle { location Hut }
node Keep { location Throne  location Vault }
node Moon { location Crater }
link Bank -> Isle needs spend(Coin)
link Isle -> Keep needs spend(Coin)
start at Bank
goal Crown",
        &[
            ("blocked --target Throne --place Till=Coin --place Vault=Coin", 1),
            ("blocked --target Throne --have Coin=2 --at Moon", 1),
            ("blocked --target Crater", 1),
            ("blocked", 1),
            ("contested --have Coin=2", 0),
            ("spoiler --place Till=Coin --place Hut=Coin --place Vault=Crown --play", 0),
            ("spoiler --place Till=Coin", 1),
            ("hints --place Till=Coin", 1),
        ],
    ),
    (
        "drop",
        "node Top  node Left { event Lever }  node Right { location Chest needs Left.Lever }
link Top -> Left
link Top -> Right
link Left -> Right needs not Left.Lever
start at Top
goal collected(Right.Chest)",
        &[("blocked", 1)],
    ),
    (
        "ammunition",
        "item Bow  item Sling  item Arrow * 3  item Stone * 2  location A  location B  location C  location D
location E  location F  location G
goal (Bow or Sling) and (Arrow >= 3 or Arrow and Stone or Stone >= 2) or Arrow >= 3 and Stone >= 2",
        &[("formula", 0)],
    ),
    (
        "formulas",
        "item Harp  item Aria  item Dirge  item Ruby #gem  item Opal #gem  item Jade #gem  item Bomb  item Axe
rule plays(song: item) = Harp and song
rule can_break = Bomb or Axe
location Free  location Never needs false
location Choir needs plays(Aria) and plays(Dirge)
location Bridge needs count(#gem) >= 2 and can_break
location Maze needs (Ruby and Bomb) or (Bomb and Harp) or (Harp and Jade)
location A  location B  location C
goal true",
        &[
            ("formula --target Free", 0),
            ("formula --target Never", 1),
            ("formula --target Choir", 0),
            ("formula --target Bridge", 0),
            ("formula --target Maze", 0),
            ("formula --target Bridge --have Ruby --limit 1", 0),
            ("formula --region Nowhere", 2),
        ],
    ),
];

#[test]
fn each_message_reads_as_recorded() {
    let (folder, mut transcript) = (Folder::new(), String::new());
    for (name, logic, commands) in SCENES {
        folder.write(&format!("{name}.rado"), logic);
        transcript += &format!("=== {name}.rado\n{logic}\n\n");
        for &(command, code) in *commands {
            let ran = folder.rado(&format!("{command} {name}.rado")).exits(code);
            transcript += &format!("$ rado {command} {name}.rado\n{}{}\n", ran.out, ran.err);
        }
    }
    expect_file("tests/cli/snapshots/explanations.txt", &transcript);
}

#[test]
fn idle_restrictions_are_not_named() {
    let idle: String = (0..100).map(|n| format!("item I{n}  location L{n}  forbid I{n} in L{n}\n")).collect();
    let logic =
        format!("{idle}item Key * 3  location A  location B  location C\nrestrict Key to [A, B]\ngoal true");
    let reply = Asker::new(&logic).ask(json!({"query": "why_not"}));
    let lines: Vec<_> = reply["reasons"].as_array().unwrap().iter().map(|reason| &reason["line"]).collect();
    assert_eq!(lines, [102]);
    assert_eq!(reply["argument"]["items"], json!({"Key": 3}));
    assert_eq!(reply["argument"]["locations"], json!(["A", "B"]));
}

#[test]
fn copies_that_stand_in_for_each_other_are_not_useless() {
    let asker = Asker::new(
        "item Sword * 2  item Net  filler Moss
        region Cave { location Left  location Right }
        region Pond { location Bank  location Deep needs Net }
        goal Sword",
    );
    let items = json!({"Left": "Sword", "Right": "Sword", "Bank": "Net"});
    let reply = asker.ask(json!({"query": "hints", "placement": {"items": items}}));
    assert_eq!(
        reply["locations"],
        json!({"Cave.Left": "optional", "Cave.Right": "optional", "Pond.Bank": "useless", "Pond.Deep": "useless"})
    );
    assert_eq!((&reply["items"], &reply["barren"]), (&json!(["Sword"]), &json!(["Pond"])));
}

#[test]
fn questions_with_no_meaning_are_refused() {
    let asker = Asker::new("item Lamp  region Cave { location Pit needs Lamp }  goal Lamp");
    asker.refuses(json!({"query": "formula", "target": "Pit", "region": "Cave"}), "not both");
    asker.refuses(json!({"query": "formula", "region": "Cove"}), "did you mean `Cave`?");
    asker.refuses(json!({"query": "blocked", "target": "Pit", "skip": ["Pit"]}), "skip");
}

#[test]
fn a_circle_is_found_past_a_dead_end_and_a_long_chain() {
    let chain: String =
        (0..300).map(|n| format!("item I{n}  location L{n} needs Lost or I{}\n", n + 1)).collect();
    let asker = Asker::new(&format!(
        "item Lost  item Gone  location Pit needs Gone  location Spare  {chain}
        item I300  location L300 needs I299  goal I0"
    ));
    let mut items: serde_json::Value = (0..=300).map(|n| (format!("L{n}"), format!("I{n}"))).collect();
    items["Pit"] = json!("Lost");
    let reply = asker.ask(json!({"query": "blocked", "placement": {"items": items}}));
    assert_eq!(reply["cycle"], "I299 lies behind I300, which lies behind I299.");
}

/// Forty levers make far too many states to list.
#[test]
fn contested_lists_no_states_where_more_is_never_worse() {
    let levers: String = (0..40).map(|n| format!("event Lever{n} #lever\n")).collect();
    let asker = Asker::new(&format!(
        "consumable Key * 2  resource Air: 0 to 9
        node Hall {{ location Urn needs all(#lever)  action Breathe {{ refill Air }}  {levers} }}
        node East {{ location Shelf needs spend(Air, 5) }}  node West {{ location Altar }}
        lock Hall <-> East needs spend(Key)  lock Hall <-> West needs spend(Key)
        start at Hall  goal true"
    ));
    let contested =
        |keys: u32| asker.ask(json!({"query": "contested", "have": {"Key": keys}}))["locations"].clone();
    assert_eq!((contested(1), contested(2)), (json!(["East.Shelf", "West.Altar"]), json!([])));
}
