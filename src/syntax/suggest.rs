//! Guessing what a misspelt name meant.

use super::limits;

/// The known name nearest to `wrong`, if one is near enough to be what was meant. Letter case is free, and
/// the order of `known` does not matter.
pub(crate) fn suggest<'a>(wrong: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    if wrong.len() > limits::NAME_LENGTH {
        return None;
    }
    let lower = wrong.to_lowercase();
    let length = lower.chars().count();
    let allowed = ((length + 1) / 3).min(4);
    known
        .filter(|name| name.chars().count().abs_diff(length) <= allowed)
        .filter(|name| unmatched_letters(wrong, name) <= 2 * allowed)
        .map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed && distance < length)
        .min()
        .map(|(_, name)| name)
}

/// Letters in one word that the other has none left for, roughly. An edit changes it by at most two, so it
/// rules out most names for much less than an edit distance costs.
fn unmatched_letters(a: &str, b: &str) -> usize {
    let mut surplus = [0_i32; 64];
    for (word, sign) in [(a, 1), (b, -1)] {
        word.chars().flat_map(char::to_lowercase).for_each(|letter| surplus[letter as usize % 64] += sign);
    }
    surplus.iter().map(|count| count.unsigned_abs() as usize).sum()
}
