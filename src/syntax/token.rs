//! Text to tokens. A token carries no data: the parser reads names and numbers from its span.

use logos::{Lexer, Logos};

use super::{Digest, limits};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[\s\u{FEFF}]+")]
#[logos(skip(r"//[^\r\n]*", allow_greedy = true))]
#[rustfmt::skip]
pub(super) enum Token {
    #[regex(r"[\p{XID_Start}_]\p{XID_Continue}*")]
    #[regex(r"`[0-9A-Za-z_]+`")] Name,
    #[regex(r"#\p{XID_Continue}+")] Tag,
    #[regex(r"[0-9][0-9A-Za-z_.]*")] Number,
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*""#)] Text,
    #[token("/*", close_comment)] Comment,
    /// Anything else. No rule of the grammar takes it.
    Bad,
    /// Put before a text that is to be one expression.
    Expression,

    #[token("action")] Action, #[token("consumable")] Consumable, #[token("detach")] Detach,
    #[token("enum")] Enum, #[token("event")] Event, #[token("extend")] Extend, #[token("filler")] Filler,
    #[token("forbid")] Forbid, #[token("goal")] Goal, #[token("include")] Include, #[token("item")] Item,
    #[token("link")] Link, #[token("location")] Location, #[token("lock")] Lock, #[token("node")] Node,
    #[token("override")] Override, #[token("place")] Place, #[token("preset")] Preset,
    #[token("random")] Random, #[token("region")] Region, #[token("remove")] Remove,
    #[token("require")] Require, #[token("resource")] Resource, #[token("restrict")] Restrict,
    #[token("rule")] Rule, #[token("setting")] Setting, #[token("shuffle")] Shuffle, #[token("state")] State,
    #[token("trick")] Trick, #[token("view")] View, #[token("warp")] Warp,

    #[token("and")] And, #[token("else")] Else, #[token("everything")] Everything, #[token("false")] False,
    #[token("if")] If, #[token("in")] In, #[token("match")] Match, #[token("needs")] Needs,
    #[token("not")] Not, #[token("or")] Or, #[token("previous")] Previous, #[token("then")] Then,
    #[token("true")] True,

    // The grammar also takes these as names.
    #[token("aka")] Aka, #[token("allow")] Allow, #[token("always")] Always, #[token("at")] At,
    #[token("by")] By, #[token("enter")] Enter, #[token("except")] Except, #[token("freely")] Freely,
    #[token("gamble")] Gamble, #[token("gives")] Gives, #[token("no")] No, #[token("on")] On,
    #[token("refill")] Refill, #[token("set")] Set, #[token("softlock")] Softlock, #[token("start")] Start,
    #[token("to")] To, #[token("when")] When, #[token("with")] With,
    /// A name, except after `require`.
    #[token("reachable")] Reachable,

    #[token("(")] OpenParen, #[token(")")] CloseParen, #[token("[")] OpenBracket, #[token("]")] CloseBracket,
    #[token("{")] OpenBrace, #[token("}")] CloseBrace, #[token(",")] Comma, #[token(";")] Semicolon,
    #[token(".")] Dot, #[token(":")] Colon, #[token("::")] Top, #[token("=")] Assign, #[token("=>")] Yields,
    #[token("->")] OneWay, #[token("<->")] BothWays, #[token("==")] Equal, #[token("!=")] Unequal,
    #[token("<")] Less, #[token("<=")] AtMost, #[token(">")] Greater, #[token(">=")] AtLeast,
    #[token("+")] Plus, #[token("-")] Minus, #[token("*")] Times, #[token("/")] Divide,
    #[token("%")] Remainder,
}

fn close_comment(lexer: &mut Lexer<Token>) -> bool {
    let end = lexer.remainder().find("*/");
    lexer.bump(end.map_or(lexer.remainder().len(), |at| at + 2));
    end.is_some()
}

impl Token {
    pub fn opens(self) -> bool {
        matches!(self, Self::OpenParen | Self::OpenBracket | Self::OpenBrace)
    }

    pub fn closes(self) -> bool {
        matches!(self, Self::CloseParen | Self::CloseBracket | Self::CloseBrace)
    }

    /// Whether it is a word that starts statements and is never a name.
    pub fn starts_statement(self) -> bool {
        (Self::Action as u8..=Self::Warp as u8).contains(&(self as u8))
    }

    /// Whether it is a word that is a name only in backticks.
    pub fn is_reserved(self) -> bool {
        (Self::Action as u8..=Self::True as u8).contains(&(self as u8))
    }
}

/// A token between its offsets.
pub(super) type Spanned = (u32, Token, u32);

/// The tokens of `text`, without comments.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Spanned> {
    let mut previous = Token::Bad;
    Token::lexer(text).spanned().filter_map(move |(token, bytes)| {
        previous = match token.unwrap_or(Token::Bad) {
            Token::Comment => return None,
            Token::Reachable if previous != Token::Require => Token::Name,
            token => token,
        };
        Some((bytes.start as u32, previous, bytes.end as u32))
    })
}

/// Whether `text` is a name as it stands, and no word of the language.
pub(crate) fn is_name(text: &str) -> bool {
    let is_plain = text.len() <= limits::NAME_LENGTH && text != "_" && !text.starts_with('`');
    is_plain && Token::lexer(text).spanned().next() == Some((Ok(Token::Name), 0..text.len()))
}

/// Why parsing ends before the file does.
#[derive(Clone, Copy, Debug)]
pub(super) enum Halt {
    /// The bracket at this offset is one too many.
    Brackets(u32),
    TooManyErrors,
    /// The loader reports it, as it does when files are too long together.
    TooManyTokens,
}

/// The tokens as the parser takes them: counted and hashed on the way, and cut off at the limits.
pub(super) fn feed(
    text: &str,
    count: &mut usize,
    digest: &mut Digest,
) -> impl Iterator<Item = Result<Spanned, Halt>> {
    let mut depth = 0_usize;
    tokens(text).map(move |(start, token, end)| {
        *count += 1;
        if *count > limits::TOKENS {
            return Err(Halt::TooManyTokens);
        }
        if token != Token::Semicolon {
            digest.add(&text.as_bytes()[start as usize..end as usize]);
        }
        depth = (depth + usize::from(token.opens())).saturating_sub(usize::from(token.closes()));
        if depth > limits::BRACKETS { Err(Halt::Brackets(start)) } else { Ok((start, token, end)) }
    })
}
