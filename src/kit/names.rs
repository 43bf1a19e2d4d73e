//! Identifiers made from any text, and names that are not found.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::{is_name, suggest};

/// Characters that an identifier keeps, which leaves room for a suffix within the limit on names.
const LONGEST: usize = 56;

/// The identifiers of one scope.
pub struct Scope {
    taken: FxHashSet<String>,
    /// By stem: the last number tried, so that many alike names do not each count from the start.
    numbers: FxHashMap<String, usize>,
}

impl Scope {
    /// A scope in which only these names are taken.
    pub fn without(reserved: &[&str]) -> Self {
        Self { taken: reserved.iter().map(|&name| name.to_owned()).collect(), numbers: FxHashMap::default() }
    }

    /// Whether the name is taken.
    pub fn has(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    /// `text` itself, if it is an identifier and is free.
    pub fn claim_exactly(&mut self, text: &str) -> Option<String> {
        (is_name(text) && self.taken.insert(text.to_owned())).then(|| text.to_owned())
    }

    /// `wanted`, or else with the suffix, or else with a number too. Text that no number makes an identifier is
    /// put in [`pascal_case`].
    pub fn claim(&mut self, wanted: &str, suffix: &str) -> String {
        if let Some(name) = self.claim_exactly(wanted) {
            return name;
        }
        let stem = format!("{wanted}{suffix}");
        let stem = if is_name(&format!("{stem}{}", u32::MAX)) { stem } else { pascal_case(&stem) };
        if let Some(name) = self.claim_exactly(&stem) {
            return name;
        }
        let (number, name) = (self.numbers.get(&stem).map_or(2, |last| last + 1)..)
            .find_map(|number| Some((number, self.claim_exactly(&format!("{stem}{number}"))?)))
            .expect("some number is free");
        self.numbers.insert(stem, number);
        name
    }
}

/// Says that no `noun` has this name, and suggests the nearest that one has.
pub fn no_such<'a, S: AsRef<str> + ?Sized + 'a>(
    noun: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a S>,
) -> String {
    match suggest(name, known.into_iter().map(AsRef::as_ref)) {
        Some(near) => format!("there is no {noun} {name:?}; did you mean {near:?}?"),
        None => format!("there is no {noun} {name:?}"),
    }
}

/// `Missile+ Tank` as `MissilePlusTank`.
pub fn pascal_case(text: &str) -> String {
    identifier(text, "", |word| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    })
}

/// `Shoot Ice Beam` as `shoot_ice_beam`.
pub fn snake_case(text: &str) -> String {
    identifier(text, "_", str::to_lowercase)
}

fn identifier(text: &str, separator: &str, spell: impl Fn(&str) -> String) -> String {
    let fits = |c: char| c.is_ascii_alphanumeric() || (c.is_alphanumeric() && is_name(&c.to_string()));
    let text = text.replace(['\'', '’'], "").replace('+', " plus ");
    let words: Vec<_> = text.split(|c| !fits(c)).filter(|word| !word.is_empty()).map(spell).collect();
    let name: String = words.join(separator).chars().filter(|&c| c == '_' || fits(c)).take(LONGEST).collect();
    if name.starts_with(|c: char| !c.is_ascii_digit()) { name } else { format!("_{name}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alike_names_take_the_lowest_free_numbers() {
        let mut scope = Scope::without(&["HallRoom3"]);
        let names = [(); 5].map(|()| scope.claim("Hall", "Room"));
        assert_eq!(names, ["Hall", "HallRoom", "HallRoom2", "HallRoom4", "HallRoom5"]);
    }

    #[test]
    fn any_text_gets_a_name() {
        let mut scope = Scope::without(&[]);
        let names = ["great hall", "great hall", "", "node", "7"].map(|text| scope.claim(text, ""));
        assert_eq!(names, ["GreatHall", "GreatHall2", "_2", "node2", "_7"]);
    }
}
