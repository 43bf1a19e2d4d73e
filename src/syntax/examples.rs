//! One use of each statement, for hints.

use super::token::Token;

const EXAMPLES: [(Token, &str); 26] = [
    (Token::Action, "action Rest needs Tent { refill Health }"),
    (Token::Consumable, "consumable Key * 2"),
    (Token::Enum, "enum Mode { Story, Open }"),
    (Token::Event, "event Lever needs Bow"),
    (Token::Forbid, "forbid Map in Crypt"),
    (Token::Gives, "gives Arrow * 10"),
    (Token::Include, r#"include "parts/swamp.rado""#),
    (Token::Item, r#"item Key "Small Key" * 3"#),
    (Token::Link, "link Hall <-> Vault needs Bow"),
    (Token::Location, r#"location Chest "Big Chest" needs Bow"#),
    (Token::Lock, "lock Hall <-> Vault needs spend(Key)"),
    (Token::Node, "node Hall { location Pot }"),
    (Token::Place, "place Bow at Chest"),
    (Token::Preset, "preset Expert { hearts = 1, dark_rooms = true }"),
    (Token::Random, "random toll: 0 to 3"),
    (Token::Refill, "refill Health by 10"),
    (Token::Region, "region Tower { node Foot  node Top }"),
    (Token::Resource, "resource Health: 0 to 100"),
    (Token::Restrict, "restrict Key to Tower"),
    (Token::Rule, "rule has_keys(n: int) = Key >= n"),
    (Token::Set, "set wet = true"),
    (Token::Setting, "setting hearts: 1 to 9 = 3"),
    (Token::Shuffle, "shuffle Caves { Door <-> Shop, Crack <-> Grotto }"),
    (Token::State, "state wet: bool = false"),
    (Token::Trick, "trick jumps: 0 to 5"),
    (Token::Warp, "warp Camp needs Flute"),
];

/// A statement or an effect that starts with this keyword.
pub(super) fn example(keyword: Token) -> Option<&'static str> {
    EXAMPLES.iter().find(|entry| entry.0 == keyword).map(|entry| entry.1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::ast::Tree;
    use crate::syntax::token::tokens;
    use crate::syntax::{Problems, parse};

    #[test]
    fn each_example_parses_and_starts_with_its_keyword() {
        for (keyword, text) in EXAMPLES {
            let whole = if keyword.starts_statement() { text.into() } else { format!("item A {{ {text} }}") };
            let mut problems = Problems::default();
            parse(0, &whole, &mut Tree::default(), &mut problems);
            assert_eq!((problems.count(), tokens(text).next().unwrap().1), (0, keyword), "{text}");
        }
    }
}
