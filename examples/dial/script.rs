//! What a character says, in named parts, and the checks that make any script safe to run.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};
use rado::kit::no_such;
use serde::Deserialize;

use crate::common::{Checked, Place};
use crate::line::{Flow, Line};
use crate::tokens::{BUILT_IN, Tokens, built_in};

/// The parts that the game plays by name.
pub struct Roles {
    /// These can steer the call.
    free: &'static [&'static str],
    /// These cannot, so that no script keeps a player from what Rado proved that they can get.
    fixed: &'static [&'static str],
    required: &'static [&'static str],
}

const PHONE_PARTS: &[&str] = &[
    "intro",
    "unassigned",
    "closed",
    "blocked",
    "curfew",
    "traced",
    "early",
    "coy",
    "offer",
    "prompt",
    "wrong",
    "reward",
    "ending",
];

pub const PHONE: Roles = Roles { free: &[], fixed: PHONE_PARTS, required: PHONE_PARTS };
pub const STRANGER: Roles =
    Roles { free: &["greeting", "middle", "goodbye", "closed"], fixed: &[], required: &["greeting"] };
pub const CONTACT: Roles = Roles {
    free: &["reward", "middle", "goodbye", "closed"],
    fixed: &["greeting", "early", "coy", "offer", "prompt", "wrong"],
    required: &["greeting"],
};

/// Each part is a choice of lines.
#[derive(Deserialize)]
pub struct Script(pub IndexMap<String, Vec<Line>>);

impl Script {
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.0.values().flatten()
    }

    pub fn check(&self, place: &Place, roles: &Roles, tokens: &Tokens) -> Checked<()> {
        let mut known: BTreeSet<_> = tokens.names().chain(BUILT_IN.map(|(name, _)| name)).collect();
        known.extend(self.lines().flat_map(Line::writes));
        for (part, lines) in &self.0 {
            let (place, is_fixed) = (place.field(part), roles.fixed.contains(&part.as_str()));
            place.require(!lines.is_empty(), "a part needs at least one line")?;
            for (index, line) in lines.iter().enumerate() {
                place.index(index).locate(self.check_line(line, &known, is_fixed))?;
            }
        }
        let mut played: BTreeSet<_> = self.lines().flat_map(Line::targets).collect();
        played.extend(roles.free.iter().chain(roles.fixed));
        if let Some(part) = self.0.keys().find(|part| !played.contains(part.as_str())) {
            let problem = format!("nothing leads here, and {}", no_such("standard part", part, played));
            return Err(place.field(part).fault(problem));
        }
        for part in roles.required {
            place.require(self.0.contains_key(*part), format_args!("the part {part:?} is missing"))?;
        }
        match self.endless_part() {
            Some(part) => {
                Err(place.field(part).fault("{goto} leads back here with no {menu} or {ask} between"))
            }
            None => Ok(()),
        }
    }

    fn check_line(&self, line: &Line, known: &BTreeSet<&str>, is_fixed: bool) -> Result<(), String> {
        if let Some(token) = line.reads().into_iter().find(|token| !known.contains(token)) {
            return Err(no_such("token", token, known));
        }
        if let Some(token) = line.writes().find(|token| built_in(token).is_some()) {
            return Err(format!("only the game can change <{token}>"));
        }
        if is_fixed && line.flow.is_some() {
            let problem = "the game decides what follows this part, so it cannot have {goto}, {menu}, {ask} or {hangup}";
            return Err(problem.into());
        }
        let missing = line.targets().into_iter().find(|part| !self.0.contains_key(*part));
        missing.map_or(Ok(()), |part| Err(no_such("part", part, self.0.keys())))
    }

    /// A part on a cycle of `goto`s, where a call could run on without the player.
    fn endless_part(&self) -> Option<&String> {
        let jumps = self.0.values().enumerate().flat_map(|(from, lines)| {
            lines.iter().filter_map(move |line| match &line.flow {
                Some(Flow::Goto(part)) => {
                    Some((NodeIndex::new(from), NodeIndex::new(self.0.get_index_of(part)?)))
                }
                _ => None,
            })
        });
        let cycle = toposort(&DiGraph::<(), ()>::from_edges(jumps), None).err()?;
        self.0.get_index(cycle.node_id().index()).map(|(part, _)| part)
    }
}
