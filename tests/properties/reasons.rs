//! Checks that the reasons for an impossible placement conflict, and that none of them can be spared.

use serde_json::Value;

use crate::brute::{Brute, Tried};
use crate::check::{Checked, ensure, wrong};
use crate::model::{Constraint, Expr, Logic, Pick, Placement};
use crate::print::{Line, Source, random_name, shuffle_name};

#[derive(Clone, Copy, PartialEq)]
enum Demand {
    /// The goal, a constraint, or the declaration of a consumable that must be safe to spend.
    Statement(Line),
    Content(usize),
    Random(usize),
    Join(usize, usize),
}

pub fn check(logic: &Logic, source: &Source, given: &Placement, reasons: &[Value]) -> Checked {
    let demands: Option<Vec<_>> = reasons.iter().map(|reason| read(logic, source, given, reason)).collect();
    let demands =
        demands.ok_or_else(|| wrong("a reason is neither a statement that binds nor a given choice"))?;
    ensure(!can_meet(logic, given, &demands)?, "the reasons do not conflict")?;
    for spared in 0..demands.len() {
        let rest = [&demands[..spared], &demands[spared + 1..]].concat();
        ensure(can_meet(logic, given, &rest)?, "the reasons are not minimal")?;
    }
    Ok(())
}

fn read(logic: &Logic, source: &Source, given: &Placement, reason: &Value) -> Option<Demand> {
    match reason["kind"].as_str()? {
        "statement" => match source.line(reason["line"].as_u64()?)? {
            Line::Other => None,
            Line::Item(item) if !logic.safe_consumables().contains(&item) => None,
            line => Some(Demand::Statement(line)),
        },
        "item" => given
            .items
            .keys()
            .find(|&&id| reason["location"] == logic.step_path(id))
            .map(|&id| Demand::Content(id)),
        "random" => given
            .randoms
            .keys()
            .find(|&&id| reason["random"] == random_name(id))
            .map(|&id| Demand::Random(id)),
        _ => {
            let is_named = |&&(id, end): &&(usize, usize)| {
                reason["shuffle"] == shuffle_name(id) && reason["from"] == logic.end_path(id, end)
            };
            given.joins.keys().find(is_named).map(|&(id, end)| Demand::Join(id, end))
        }
    }
}

/// Whether the pool can be placed when only `demands` are made.
fn can_meet(logic: &Logic, given: &Placement, demands: &[Demand]) -> Tried<bool> {
    let is_made = |line| demands.contains(&Demand::Statement(line));
    let mut relaxed = logic.clone();
    if !is_made(Line::Goal) {
        relaxed.goal = Expr::default();
    }
    for (id, constraint) in logic.constraints.iter() {
        if !is_made(Line::Constraint(id)) && !matches!(constraint, Constraint::AllowSoftlockBy(_)) {
            relaxed.constraints.drop(id);
        }
    }
    let unsafe_keys = logic.safe_consumables().into_iter().filter(|&key| !is_made(Line::Item(key)));
    relaxed.constraints.push(Constraint::AllowSoftlockBy(unsafe_keys.map(Pick::Item).collect()));

    let mut kept = Placement::default();
    for demand in demands {
        match *demand {
            Demand::Statement(_) => {}
            Demand::Content(id) => _ = kept.items.insert(id, given.items[&id]),
            Demand::Random(id) => _ = kept.randoms.insert(id, given.randoms[&id]),
            Demand::Join(id, end) => kept.join(logic, id, end, given.joins[&(id, end)]),
        }
    }
    Brute::new(&relaxed).can_complete(&kept)
}
