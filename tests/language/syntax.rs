//! Errors of spelling and punctuation, and words that are not errors.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use crate::{fails, load};

#[test]
fn words_that_only_join_phrases_are_names() {
    let words = "aka allow always at by enter except freely gamble gives no on reachable refill set softlock \
                 start to when with bool int count min spend";
    for word in words.split(' ') {
        let text = format!(
            "item {word} {{ gives Other }}  item Other * 0  node {word} {{ location {word} needs {word} }}
             start at {word}  start with {word}  place {word} at {word}.{word}  goal {word} and not {word}
             restrict {word} to {word}  require reachable {word} except {word}  require no gamble to {word}"
        );
        assert_eq!(&*load(&text).unwrap().items()[0].head.path, word);
    }
}

#[test]
fn backticks_make_any_keyword_a_name() {
    let world =
        load("item `link`  location `needs` needs `link`  location `2F`  goal collected(`needs`)").unwrap();
    assert_eq!([&*world.spots()[0].head.path, &*world.spots()[1].head.path], ["needs", "2F"]);
    fails("item «link\ngoal true", &["backticks make it a name: `link`"]);
}

#[test]
fn several_errors_come_at_once_without_echoes() {
    fails(
        "item Bow
         node A «neds Bow {
           location L needs Bow and«
           location M { set x «1 }
         }
         enum E { One «Two }
         item Sword
         «itme Lamp
         goal Bow",
        &["did you mean `needs`", "expected an expression", "expected `=`", "`,`", "did you mean `item`"],
    );
}

#[test]
fn an_open_bracket_is_pointed_at() {
    fails("region R «{\n node A { location L }\ngoal true", &["never closed"]);
    fails("location L needs (true or false«\ngoal true", &["expected `)`, found `goal`"]);
    fails("goal true «}", &["no bracket is open"]);
    fails("goal«", &["found the end of the file"]);
}

#[test]
fn habits_from_elsewhere_are_named() {
    for (text, part) in [
        ("item Bow «“Bow”", "curly quote"),
        ("item Bow «'Bow'", "double quotes"),
        ("item Bow «\"Bow\ngoal Bow", "not closed on its line"),
        ("goal A «&& B", "write `and`"),
        ("goal A «|| B", "write `or`"),
        ("goal «!A", "write `not`"),
        ("goal A «= 1", "`==` compares"),
        ("goal 1 < A «< 3", "do not chain"),
        ("goal A > «1.5", "whole"),
        ("goal A > «99999999999999999999", "64 bits"),
        ("location «2F", "cannot start with a digit"),
        ("link A «→ B", "write `->`"),
        ("«# a comment", "comments start with `//`"),
        ("goal true «/* to do", "never closed"),
        ("item Fire «Rod", "a name has no spaces"),
        ("start with A, B,«\ngoal A", "comma"),
        ("item Bow «\"Bow \\ Arrow\"", "starts no escape"),
        ("setting hearts: «1..3 = 2", "as in `1 to 3`"),
        ("setting hard «= true", "an example is `setting hearts: 1 to 9 = 3`"),
        ("item Key«: 2", "an example is `item Key \"Small Key\" * 3`"),
        ("location «\"Tool Box\"", "an example is `location Chest \"Big Chest\" needs Bow`"),
        ("location Chest «requires Bow", "did you mean `needs`"),
        ("location Chest needs Bow«, Lamp", "with `and` or `or`"),
        ("location Boss«-Key", "only letters, digits and `_`"),
        ("item Link«'s", "add a display name"),
        ("item Bow«, Lamp", "declares one thing"),
        ("goal Key «=> 2", "did you mean `>=`"),
        ("override «location Chest needs Bow", "leave out `location`"),
        ("goal «True", "did you mean `true`"),
        ("goal «NOT true", "did you mean `not`"),
        ("goal «NOT(true)", "did you mean `not`"),
        ("event A  goal «If A then A else A", "did you mean `if`"),
        ("setting hard: «Bool = true", "did you mean `bool`"),
        ("goal true  require reachable «Everything", "did you mean `everything`"),
        ("item Bow «\"Bow”", "ends with a curly quote"),
        ("goal Key «≥ 2", "`>=`"),
        ("goal true\ni«\0t\0e\0m\0", "UTF-16"),
        ("item Key * 0  goal «has(Key, 2)", "`Key >= 2`"),
        ("goal true  require reachable «all", "did you mean `everything`"),
        ("«include \"parts\\new.rado\"", "write `/` in paths"),
        ("forbid Bow «at Chest", "expected `in`"),
    ] {
        fails(text, &[part]);
    }
}

#[test]
fn an_error_shows_its_line_its_cause_and_a_hint() {
    let error = load("item Key\n\nlocation Chest needs spend(Key)\ngoal Kye\n").unwrap_err();
    let expected = "\
error: `Key` is an item, which cannot be spent
 --> test.rado:3:28
  |
3 | location Chest needs spend(Key)
  |                            ^^^
  |
 ::: test.rado:1:6
  |
1 | item Key
  |      --- declared here
  |
  = help: only a `consumable` or a `resource` is used up

error: unknown name `Kye`
 --> test.rado:4:6
  |
4 | goal Kye
  |      ^^^
  |
  = help: did you mean `Key`?";
    assert_eq!(error.to_string(), expected);
    assert!(error.styled().contains('\u{1b}'));
    assert_eq!(
        error.diagnostics()[0].related().map(|(at, _)| at.to_string()).collect::<Vec<_>>(),
        ["test.rado:1:6"]
    );
}

/// The reference's examples, with words dropped and swapped.
#[test]
fn damaged_logics_load_or_fail_cleanly() {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let mut below = |bound: usize| (random.next_u64() % bound as u64) as usize;
    let (mut loaded, mut refused) = (0, 0);
    for example in crate::reference::examples() {
        let words: Vec<&str> = example.split_inclusive([' ', '\n', '(', ')', '.']).collect();
        for _ in 0..250 {
            let mut damaged = words.clone();
            for _ in 0..=below(2) {
                let at = below(words.len());
                damaged[at] = if below(4) == 0 { "" } else { words[below(words.len())] };
            }
            match load(&damaged.concat()) {
                Ok(_) => loaded += 1,
                Err(error) => {
                    assert!(error.to_string().contains("test.rado:"), "{error}");
                    refused += 1;
                }
            }
        }
    }
    assert!(loaded > 50 && refused > 50, "{loaded} loaded and {refused} were refused");
}
