//! Mutations for inputs that have a JSON value on each line. Changing bytes alone seldom gets past the parser.

use libfuzzer_sys::fuzzer_mutate;
use rado::kit::Dice;
use serde_json::{Value, json};

/// Edits one of the JSON lines in `data[..size]`, or else any bytes, and returns the new size.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut dice = Dice::new(seed.into());
    let edited = if dice.one_in(3) { None } else { edit_a_line(&data[..size], &mut dice) };
    match edited {
        Some(text) if text.len() <= max_size => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        _ => fuzzer_mutate(data, size, max_size),
    }
}

fn edit_a_line(data: &[u8], dice: &mut Dice) -> Option<String> {
    let text = str::from_utf8(data).ok()?;
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let mut values: Vec<(usize, Value)> = lines
        .iter()
        .enumerate()
        .filter_map(|(at, line)| Some((at, serde_json::from_str(line).ok()?)))
        .collect();
    let mut donors = Vec::new();
    values.iter().for_each(|(_, value)| gather("", value, &mut donors));
    let donors: Vec<_> = donors.into_iter().map(|(key, part)| (key.to_owned(), part.clone())).collect();

    let (at, mut value) = dice.draw(&mut values)?;
    let mut parts = Vec::new();
    gather("", &value, &mut parts);
    let mut skipped = dice.below(parts.len());
    let key = parts[skipped].0.to_owned();
    let part = nth(&mut value, &mut skipped)?;
    // What stood under the same key is likely to have the right shape.
    let alike: Vec<_> = donors.iter().filter(|(other, _)| *other == key).collect();
    let (any_key, any_part) = donors[dice.below(donors.len())].clone();
    let word = dice.pick(&text.split(|c: char| !c.is_alphanumeric()).collect::<Vec<_>>())?;
    match (dice.below(4), part) {
        (0, part) => *part = dice.pick(&alike)?.1.clone(),
        (1, Value::Array(list)) => _ = dice.draw(list),
        (_, Value::Array(list)) => list.push(dice.pick(&alike)?.1.get(0).cloned().unwrap_or(any_part)),
        (1, Value::Object(map)) => _ = map.remove(&dice.pick(&map.keys().collect::<Vec<_>>())?.clone()),
        (2, Value::Object(map)) => _ = map.insert(any_key, any_part),
        (_, Value::Object(map)) => {
            let sibling = dice.pick(&map.values().collect::<Vec<_>>()).cloned().unwrap_or(json!(1));
            map.insert(if dice.one_in(2) { any_key } else { word.to_owned() }, sibling);
        }
        (_, Value::Bool(truth)) => *truth = !*truth,
        (_, part @ Value::Number(_)) => *part = number(dice),
        (1, part) => *part = any_part,
        (2, part) => *part = any_key.into(),
        (_, part) => *part = word.into(),
    }
    lines[at] = value.to_string();
    Some(lines.join("\n"))
}

/// Every part of `value`, outer ones first, with the nearest key above it.
fn gather<'a>(key: &'a str, value: &'a Value, parts: &mut Vec<(&'a str, &'a Value)>) {
    parts.push((key, value));
    match value {
        Value::Array(list) => list.iter().for_each(|part| gather(key, part, parts)),
        Value::Object(map) => map.iter().for_each(|(key, part)| gather(key, part, parts)),
        _ => {}
    }
}

/// The part that comes after `skipped` others in the order of [`gather`].
fn nth<'a>(value: &'a mut Value, skipped: &mut usize) -> Option<&'a mut Value> {
    let Some(fewer) = skipped.checked_sub(1) else { return Some(value) };
    *skipped = fewer;
    match value {
        Value::Array(list) => list.iter_mut().find_map(|part| nth(part, skipped)),
        Value::Object(map) => map.values_mut().find_map(|part| nth(part, skipped)),
        _ => None,
    }
}

/// A small number, a fraction, or one at the edge of some type.
fn number(dice: &mut Dice) -> Value {
    let edge = u64::MAX >> dice.below(64);
    match dice.below(6) {
        0 => json!(edge),
        1 => json!(-((edge >> 1) as i64) - 1),
        2 => json!(dice.below(1000) as f64 / 10_f64.powi(dice.below(20) as i32 - 9)),
        _ => json!(dice.below(6)),
    }
}
