//! Grammars that users write: good ones, bad ones, and ones whose dungeons break a promise.

use serde_json::{Value, json};

use super::options;
use super::player::{Figures, measure};
use crate::support::{Folder, Ran};

/// A folder, and the default grammar to edit.
struct Workshop(Folder, Value);

impl Workshop {
    fn new() -> Self {
        let folder = Folder::new();
        let grammar = serde_json::from_str(&folder.rado("dungeon --print-grammar").exits(0).out).unwrap();
        Self(folder, grammar)
    }

    /// Runs the grammar with the value at a JSON pointer replaced.
    fn run(&self, pointer: &str, value: Value, options: &str) -> Ran {
        let mut grammar = self.1.clone();
        *grammar.pointer_mut(pointer).unwrap() = value;
        self.0.write("g.json", serde_json::to_string_pretty(&grammar).unwrap());
        self.0.rado(&format!("dungeon --grammar g.json --seed 1 {options}"))
    }

    /// Runs a grammar that draws one whole dungeon.
    fn draw(&self, dungeon: &str, figures: &Figures) -> Ran {
        let rule = json!({"name": "all", "from": "s:start", "to": dungeon});
        self.run("/stages", json!([{"name": "all", "limit": 1, "rules": [rule]}]), &options(figures))
    }
}

#[test]
fn the_printed_grammar_is_the_default_one() {
    let shop = Workshop::new();
    let default = shop.0.rado("dungeon --seed 1").out;
    assert_eq!(shop.run("", shop.1.clone(), "--rooms 16").exits(0).out, default);
    assert_ne!(shop.0.rado("dungeon --seed 2").out, default);
}

#[test]
fn rules_obey_weights_limits_and_shared_limits() {
    let shop = Workshop::new();
    let rule = |kind: &str, limit: Value, weight: u32| {
        json!({"name": kind, "from": "a -path-> b", "to": format!("a -{kind}-> b"), "limit": limit,
            "weight": weight, "shares": "games"})
    };
    let last = format!("/stages/{}", shop.1["stages"].as_array().unwrap().len() - 1);
    for (limit, weight, fights) in
        [(json!(0), 60_000, 0), (json!("keys * 3 / 2 - 1"), 60_000, 3), (json!(9), 0, 0)]
    {
        let rules =
            [rule("fight", limit, weight), rule("riddle", json!(99), 1), rule("passage", json!(0), 1)];
        let stage = json!({"name": "games", "shared_limits": {"games": 4}, "rules": rules});
        let text = shop.run(&last, stage.clone(), "--minigames 4").exits(0).out;
        assert_eq!([text.matches("#fight").count(), text.matches("#riddle").count()], [fights, 4 - fights]);
        if fights > 0 {
            shop.run(&last, stage, "--minigames 5 --rooms 100")
                .exits(1)
                .complains("the minigames came to 4, not 5");
        }
    }
}

#[test]
fn the_proof_refuses_what_breaks_a_promise() {
    let shop = Workshop::new();
    let figures = |rooms, depth| Figures { rooms, keys: depth, depth, critical_path: 0, minigames: 0 };
    for (dungeon, wanted, reason) in [
        ("s+k -path+k-> g:goal, s -drop-> pit:hall", figures(3, 1), "the player can be stranded"),
        ("s+k -path+k-> v:vault, s -path-> g:goal", figures(3, 1), "the goal needs no key"),
        ("s+k -path+k-> g:goal", figures(3, 1), "the rooms came to 2, not 3"),
        ("s+k -path+k-> g:goal, s -path-> a:hall", figures(3, 2), "the keys came to 1, not 2"),
        ("s+k+j -path+k-> g:goal, s -path+j-> v:vault", figures(3, 2), "the depth came to 1, not 2"),
        ("s+k -path+k-> v:vault", figures(2, 1), "no room is of the kind \"goal\""),
        (
            "s+k -path+k-> g:goal, s -path-> a:hall",
            Figures { critical_path: 1, ..figures(3, 1) },
            "the critical path is not 1",
        ),
        // Whoever takes the drop without the key cannot fetch it.
        (
            "s+k -drop-> a:hall -path+k-> g:goal",
            Figures { critical_path: 1, ..figures(3, 1) },
            "the player can be stranded",
        ),
    ] {
        shop.draw(dungeon, &wanted).exits(1).complains(reason);
    }
    let giant = json!([{"name": "Giant", "damage": 999}]);
    shop.run("/monsters", giant, "--rooms 2 --minigames 1").exits(1).complains("it cannot be won");
}

#[test]
fn depth_counts_a_key_that_another_could_stand_in_for() {
    // The goal takes the key `z`, and either `j` or `k`.
    let dungeon = "s+j+k -path+j-> a:hall -drop-> c:hall+z -path+z-> g:goal, \
        s -path+k-> b:hall -drop-> c -shortcut-> s -path-> x:hall";
    let (shop, wanted) =
        (Workshop::new(), Figures { rooms: 6, keys: 3, depth: 2, critical_path: 2, minigames: 0 });
    assert_eq!(measure(&shop.draw(dungeon, &wanted).exits(0).out), wanted);
    shop.draw(dungeon, &Figures { depth: 1, ..wanted }).exits(1).complains("the depth came to 2, not 1");
}

#[test]
fn a_bad_rule_is_located() {
    let shop = Workshop::new();
    for (mut rule, words) in [
        (json!({"from": "a -pth-> b", "to": "a, b"}), "did you mean \"path\"?"),
        (json!({"from": "a path b", "to": "a, b"}), "\"path\" stands where a way"),
        (json!({"from": "a -path->", "to": "a"}), "leads to no room"),
        (json!({"from": "", "to": "a"}), "a room is missing"),
        (json!({"from": "a -path-> a", "to": "a"}), "to itself"),
        (json!({"from": "a, b", "to": "a"}), "rooms cannot be removed"),
        (json!({"from": "a", "to": "a -path-> b"}), "needs a kind"),
        (json!({"from": "a", "to": "a, b:hall"}), "no way joins"),
        (json!({"from": "a", "to": "a -path-> b:hal"}), "did you mean \"hall\"?"),
        (json!({"from": "a", "to": "a+k"}), "must lie in one room and lock one way"),
        (json!({"from": "a+k", "to": "a"}), "as in `from`"),
        (json!({"from": "a", "to": "a", "when": ["a.dept < 1"]}), "did you mean \"depth\"?"),
        (json!({"from": "a", "to": "a", "when": ["b.depth < 1"]}), "not a room that is matched"),
        (json!({"from": "a", "to": "a", "when": ["keys"]}), "compares nothing"),
        (json!({"from": "a", "to": "a", "limit": "keys / 0"}), "a number from 1"),
        (json!({"from": "a", "to": "a", "limit": -1}), "a whole number from 0"),
        (json!({"from": "a", "to": "a", "shares": "potion"}), "did you mean \"potions\"?"),
        (json!({"from": "a", "to": "a", "wieght": 1}), "did you mean `weight`?"),
        (json!({"from": "a", "to": format!("a{}", "+potion".repeat(300))}), "over the limit"),
        (json!({"from": "a", "to": "a"}), "still applies after"),
    ] {
        rule["name"] = "mine".into();
        let ran = shop.run("/stages/4/rules", json!([rule]), "--rooms 8").exits(2);
        assert!(ran.err.contains("g.json: ") && ran.err.contains("stages[4].rules[0]"), "{}", ran.err);
        ran.complains(words);
    }
}

#[test]
fn a_rule_with_countless_sites_is_refused() {
    let rooms = "a, b, c, d, e, f, g, h, i, j";
    let rule = json!({"name": "slow", "from": rooms, "to": rooms, "when": ["j.depth > 99"]});
    Workshop::new().run("/stages/5/rules/0", rule, "--rooms 16").exits(2).complains("too many sites");
}

#[test]
fn words_stay_text() {
    let shop = Workshop::new();
    shop.run("/adjectives", json!([]), "--rooms 8").exits(2).complains("adjectives: the list is empty");
    shop.run("/rooms/hall/0", json!("keystone"), "--rooms 8").exits(2).complains("rooms.hall[0]");
    shop.run("/rooms", json!({"start": ["Gate"]}), "--rooms 8").exits(2).complains("\"goal\" is missing");
    let odd = json!(["\"}\ngoal true", "7", "?", "node", "Überwölbt", "\\"]);
    let riddle = json!([{"question": "*/\n\u{2028}goal true", "answer": "?", "wrong": odd}]);
    for (pointer, value) in
        [("/adjectives", &odd), ("/keys", &odd), ("/rooms/hall", &odd), ("/riddles", &riddle)]
    {
        shop.run(pointer, value.clone(), "--rooms 40 --keys 7 --out d.rado").exits(0);
    }
}
