//! Where a JSON text goes wrong and why, in the words of someone who typed it.

use std::borrow::Cow;
use std::fmt;

use rustc_hash::FxHashSet;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::suggest;

/// `error`, which reading `text` gave, as a place and a problem.
pub(crate) fn explain(text: &str, error: &serde_json::Error) -> (String, String) {
    let start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = text.floor_char_boundary(start + error.column().saturating_sub(1));
    let place = format!("line {}, column {}", error.line().max(1), 1 + text[start..at].chars().count());

    let whole = error.to_string();
    let suffix = format!(" at line {} column {}", error.line(), error.column());
    let said = whole.strip_suffix(&suffix).unwrap_or(&whole);
    let problem = if error.is_data() {
        misspelling(said)
    } else {
        slip(said, &text[..at], &text[at..]).map(str::to_owned)
    };
    (place, problem.unwrap_or_else(|| said.to_owned()))
}

/// The cause of a syntax error between `before` and `after`, where the parser's own words hide it.
fn slip(said: &str, before: &str, after: &str) -> Option<&'static str> {
    const CURLY: [char; 5] = ['“', '”', '„', '‘', '’'];
    let in_string = said.starts_with("control character") || said == "EOF while parsing a string";
    let since_quote = before.rsplit('"').next().unwrap_or_default();
    Some(match after.chars().next() {
        _ if before.trim().is_empty() && after.trim().is_empty() => "it is empty",
        Some('\0') => "it has a zero byte, as UTF-16 without a byte-order mark does; save it as UTF-8",
        _ if said == "recursion limit exceeded" => "it nests more than 127 deep",
        _ if said == "invalid escape" => r"write a backslash as `\\`",
        _ if in_string && since_quote.contains(['“', '”']) => "replace the curly quotes with `\"`",
        _ if in_string => "the closing quote is missing, or a tab or line break is not escaped",
        _ if said.starts_with("EOF") => return None,
        Some('}' | ']') if before.trim_end().ends_with(',') => "remove the trailing comma",
        Some(',') if said == "trailing characters" => "remove the trailing comma",
        Some(next) if CURLY.contains(&next) => "replace the curly quotes with `\"`",
        Some('\'') => "replace the single quotes with `\"`",
        Some('/' | '#') => "JSON has no comments",
        Some(next) if next.is_whitespace() && !next.is_ascii() => {
            "replace the special space with a plain one"
        }
        _ if ["True", "False", "None", "Null", "TRUE", "FALSE", "NULL"]
            .iter()
            .any(|word| after.starts_with(word)) =>
        {
            "write `true`, `false` or `null`"
        }
        _ => return None,
    })
}

/// Serde's "unknown field `a`, expected `b` or `c`", with the nearest name in place of the list.
fn misspelling(said: &str) -> Option<String> {
    let (noun, rest) = [("field", "unknown field `"), ("choice", "unknown variant `")]
        .into_iter()
        .find_map(|(noun, opening)| Some((noun, said.strip_prefix(opening)?)))?;
    let (wrong, expected) = rest.rsplit_once("`, expected ")?;
    Some(match suggest(wrong.trim(), expected.split('`').skip(1).step_by(2)) {
        Some(near) => format!("there is no {noun} `{wrong}`; did you mean `{near}`?"),
        None => format!("there is no {noun} `{wrong}`; expected {expected}"),
    })
}

/// Any value in which no object has a key twice. Serde's maps would silently keep the last.
pub(crate) struct DistinctKeys;

#[derive(Deserialize)]
#[serde(transparent)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Deserialize<'a> for DistinctKeys {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($visit:ident($($value:ty)?))*) => {
        $(fn $visit<E>(self $(, _: $value)?) -> Result<Self, E> { Ok(self) })*
    };
}

impl<'a> Visitor<'a> for DistinctKeys {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value")
    }

    accept!(visit_unit() visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str));

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Self, A::Error> {
        while list.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self, A::Error> {
        let mut seen = FxHashSet::default();
        while let Some(Key(key)) = object.next_key()? {
            if let Some(key) = seen.replace(key) {
                return Err(A::Error::custom(format_args!("the key `{key}` is given twice")));
            }
            object.next_value::<Self>()?;
        }
        Ok(self)
    }
}
