//! Journeys.

use serde_json::json;

use super::Story;

/// Ann sets out for the fort in step 1, with a band that carries a sword.
fn journey(definition: &str, map: &[&str], goal: [u8; 2]) -> Story {
    let events = json!({
        "go": { "subject": ["man"], "when": "step == 1", "objects": { "fort": { "is": ["fort"], "within": 20 } },
                "text": "off", "effects": [{ "move": "subject", "to": "fort" }] },
        "rest": { "subject": ["man"], "when": "step > 1", "text": "rest" },
        "sing": { "subject": ["man"], "when": "step == 3", "while_moving": true, "text": "sing" }
    });
    let things = [
        ("Ann", definition, [0, 0]),
        ("Band", "band", [0, 0]),
        ("Edge", "sword", [0, 0]),
        ("Keep", "fort", goal),
    ];
    Story::new(events, map, &things, json!({ "Band": { "keeper": "#1" }, "Edge": { "keeper": "#2" } }))
}

/// Where Ann is after each step, until she stops.
fn stops(mut story: Story) -> Vec<String> {
    story.step();
    let mut stops = Vec::new();
    while story.thing("Ann").journey.is_some() {
        story.step();
        assert_eq!(story.thing("Edge").at, story.thing("Ann").at);
        stops.push(story.thing("Ann").at.to_string());
    }
    stops
}

#[test]
fn time_left_over_is_carried_forward() {
    assert_eq!(stops(journey("man", &["..;.."], [4, 0])), ["1,0", "1,0", "2,0", "4,0"]);
}

#[test]
fn the_quickest_way_is_taken() {
    assert_eq!(stops(journey("man", &[".;;;.", ".;;;.", "~...~"], [4, 0])), ["1,2", "3,2", "4,0"]);
}

#[test]
fn water_takes_a_speed_of_its_own() {
    assert_eq!(stops(journey("thief", &[".~~."], [3, 0])), ["1,0", "2,0", "3,0"]);
    assert_eq!(journey("man", &[".~~."], [3, 0]).step(), [""; 0]);
}

#[test]
fn a_traveller_has_only_the_events_of_the_road() {
    let mut story = journey("man", &["......."], [6, 0]);
    assert_eq!([(); 5].map(|()| story.step().join(" ")), ["off", "", "sing", "", "rest"]);
}

#[test]
fn a_journey_follows_its_target() {
    let things = [("Ann", "man", [0, 0]), ("Band", "band", [3, 0]), ("Keep", "fort", [5, 0])];
    let going = json!({ "Ann": { "journey": ["#2", 0] }, "Band": { "journey": ["#3", 0] } });
    let mut story = Story::new(json!({}), &["......"], &things, going);
    let stops = [(); 3].map(|()| {
        story.step();
        story.thing("Ann").at.x
    });
    assert_eq!(stops, [2, 4, 4]);
}
