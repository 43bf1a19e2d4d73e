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
        .map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed && distance < length)
        .min()
        .map(|(_, name)| name)
}
