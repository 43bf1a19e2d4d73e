//! A mistake in the data is refused, with its place.

use serde_json::{Value, json};

use super::edited;

#[track_caller]
fn refused(path: &str, value: Value, place: &str, problem: &str) {
    let error = edited(&[(path, value)]).err().expect("it is accepted").to_string();
    let file = path.split('/').next().unwrap();
    assert!(
        error.starts_with(&format!("{file}.json")) && error.contains(place) && error.contains(problem),
        "{error}"
    );
}

#[test]
fn a_bad_line_is_located() {
    for (line, problem) in [
        ("Hello <FRIST>", r#"did you mean "FIRST"?"#),
        ("Hello <first>", "use capitals"),
        ("1 < 2", "a < has no >"),
        ("{heat 1", "a { has no }"),
        ("{}", "no command"),
        ("{blok}", r#"did you mean "block"?"#),
        ("{heat lots}", "should read {heat number}"),
        ("{if CALLS >= 2}", "should read {if TOKEN}"),
        ("Hi {if CALLS}", "must come first"),
        ("{hangup} Bye", "nothing can follow"),
        ("{menu 1=middle 1=greeting}", "each key once"),
        ("{goto greting}", r#"did you mean "greeting"?"#),
        ("{set CALLS 0}", "only the game can change"),
        ("{unset NEVER_SET}", "there is no token"),
    ] {
        refused(
            "strangers/kinds/fax/script/middle",
            json!(["Fine.", line]),
            "kinds.fax.script.middle[1]",
            problem,
        );
    }
}

#[test]
fn a_bad_script_is_located() {
    let part = |name: &str, lines, problem| {
        refused(
            &format!("strangers/kinds/fax/script/{name}"),
            lines,
            &format!("kinds.fax.script.{name}"),
            problem,
        );
    };
    part("midle", json!(["Hi."]), r#"did you mean "middle"?"#);
    part("middle", json!([]), "at least one line");
    part("middle", json!(["{goto middle}"]), "leads back here");
    refused("story/phone/ending", Value::Null, "phone", r#""ending" is missing"#);
    refused(
        "story/contacts/mabel/script/greeting",
        json!(["{hangup}"]),
        "mabel.script.greeting[0]",
        "game decides",
    );
}

#[test]
fn a_bad_token_is_located() {
    refused("tokens/number/FIRST", json!(["<NAME>"]), "number.FIRST[0]", "only the tables before");
    refused("tokens/number/PET", json!(["Rex", "<MOOD>"]), "number.PET[1]", "only the tables before");
    refused("tokens/number/PET", json!([]), "number.PET", "at least one value");
    refused("tokens/call/PET", json!(["Rex"]), "call.PET", "another section");
    refused("tokens/call/TIME", json!(["noon"]), "call.TIME", "the game has");
    refused("tokens/call/HUGE", json!(["<NAME>".repeat(70)]), "call.HUGE[0]", "over 200 tokens");
}

#[test]
fn a_bad_story_is_located() {
    for (path, value, problem) in [
        ("contacts/hill/mods", json!(["wistle"]), r#"did you mean "whistle"?"#),
        ("contacts/hill/after", json!(["nobody"]), "no contact"),
        ("contacts/hill/hours", json!(["9-25"]), "two different hours"),
        ("contacts/hill/holds", json!(4_000_000_000u32), "not from 0 to 9"),
        ("contacts/hill/toll", json!(true), "a toll line must be listed"),
        ("contacts/mabel/name", json!("Dial-a-Joke"), "another contact"),
        ("mods/mask/keys", json!("31"), "do not start with a digit"),
        ("mods/mask/keys", json!("#261"), r#"the keys of "whistle""#),
        ("code_words", json!(["moth"]), "capitals"),
        ("goal", json!("mastr"), r#"did you mean "master"?"#),
    ] {
        refused(&format!("story/{path}"), value, &path.replace('/', "."), problem);
    }
    refused("story/contacts/hill/code_parts", json!(9), "contacts", "they hold 35 secrets, but there are 36");
    refused("strangers/percent_in_service", json!(0), "percent_in_service", "not from 1 to 100");
}
