//! Questions about the parts of a list, by halving. [`shrink`] is Junker's QuickXplain.

use encodings::Unknown;

/// The test must pass on `kept` with all of `parts`, and whatever passes must pass with more. The result passes
/// with `kept`, and without any one entry it does not. Earlier parts are preferred, and successive tests share
/// long prefixes.
pub(crate) fn shrink<T: Copy>(
    kept: &mut Vec<T>,
    parts: &[T],
    passes: &mut impl FnMut(&[T]) -> Result<bool, Unknown>,
) -> Result<Vec<T>, Unknown> {
    if parts.is_empty() || passes(kept)? { Ok(Vec::new()) } else { needed(kept, parts, passes) }
}

/// As [`shrink`], where `kept` alone is known to fail.
fn needed<T: Copy>(
    kept: &mut Vec<T>,
    parts: &[T],
    passes: &mut impl FnMut(&[T]) -> Result<bool, Unknown>,
) -> Result<Vec<T>, Unknown> {
    if parts.len() == 1 {
        return Ok(parts.to_vec());
    }
    let ((first, second), before) = (parts.split_at(parts.len() / 2), kept.len());
    kept.extend(first);
    let of_second = shrink(kept, second, passes)?;
    kept.truncate(before);
    kept.extend(&of_second);
    let of_first =
        if of_second.is_empty() { needed(kept, first, passes) } else { shrink(kept, first, passes) }?;
    kept.truncate(before);
    Ok([of_first, of_second].concat())
}

/// Visits `state` for each of `parts` with all the others added, sharing the work by halves. `visit` sees the parts
/// that are still missing, and says whether to look at them one by one. `undo` is given what `add` returned.
pub(crate) fn leave_one_out<S, T, M>(
    state: &mut S,
    parts: &[T],
    add: &impl Fn(&mut S, &[T]) -> M,
    undo: &impl Fn(&mut S, &[T], M),
    visit: &mut impl FnMut(&mut S, &[T]) -> bool,
) {
    if visit(state, parts) && parts.len() > 1 {
        let (first, second) = parts.split_at(parts.len() / 2);
        for (missing, added) in [(first, second), (second, first)] {
            let mark = add(state, added);
            leave_one_out(state, missing, add, undo, visit);
            undo(state, added, mark);
        }
    }
}
