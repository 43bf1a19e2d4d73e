//! A question about a model, and its JSON.

use serde_json::{Map, Value, json};

use crate::model::{Domain, Logic, Multiset, Placement, Progress};
use crate::print::{random_name, shuffle_name};

#[derive(Clone, Debug)]
pub struct Question {
    pub query: Query,
    pub given: Placement,
    pub progress: Progress,
}

#[derive(Clone, Copy, Debug)]
pub enum Query {
    Verify,
    Required,
    Generate { seed: u64 },
    Where { item: usize },
    WhereAssuming { item: usize },
    Reach,
    Needs { target: Target, limit: Option<usize> },
    Minimum { target: Target },
}

#[derive(Clone, Copy, Debug)]
pub enum Target {
    Goal,
    Spot(usize),
    Node(usize),
    View(usize),
}

impl Query {
    pub fn label(self) -> &'static str {
        match self {
            Self::Verify => "verify",
            Self::Required => "required",
            Self::Generate { .. } => "generate",
            Self::Where { .. } => "where",
            Self::WhereAssuming { .. } => "where assuming",
            Self::Reach => "reach",
            Self::Needs { .. } => "needs",
            Self::Minimum { .. } => "needs minimum",
        }
    }

    pub fn takes_engine(self) -> bool {
        !matches!(self, Self::Verify | Self::Required | Self::Reach)
    }
}

/// An object of the fields that have something in them.
fn without_blanks<const N: usize>(fields: [(&str, Value); N]) -> Map<String, Value> {
    let is_blank = |value: &Value| [Value::Null, json!([]), json!({})].contains(value);
    fields
        .into_iter()
        .filter(|(_, value)| !is_blank(value))
        .map(|(name, value)| (name.into(), value))
        .collect()
}

impl Question {
    pub fn request(&self, logic: &Logic) -> Value {
        let target = |target| match target {
            Target::Goal => json!("goal"),
            Target::Spot(spot) => json!(logic.step_path(spot)),
            Target::Node(node) => json!(logic.place_path(node)),
            Target::View(location) => json!({"view": logic.step_path(location)}),
        };
        let mut request = match self.query {
            Query::Verify | Query::Required | Query::Reach => json!({"query": self.query.label()}),
            Query::Generate { seed } => json!({"query": "generate", "seed": seed}),
            Query::Where { item } => json!({"query": "where", "item": logic.item_path(item)}),
            Query::WhereAssuming { item } => {
                json!({"query": "where", "item": logic.item_path(item), "assume": true})
            }
            Query::Needs { target: to, limit: None } => json!({"query": "needs", "target": target(to)}),
            Query::Needs { target: to, limit } => {
                json!({"query": "needs", "target": target(to), "limit": limit})
            }
            Query::Minimum { target: to } => json!({"query": "needs", "target": target(to), "minimum": true}),
        };
        let changed =
            logic.settings.iter().filter(|(_, setting)| setting.chosen != setting.domain.bounds().0);
        let settings =
            changed.map(|(id, set)| (logic.setting_name(id), logic.value_json(&set.domain, set.chosen)));
        let steps = |ids: &[usize]| ids.iter().map(|&id| logic.step_path(id)).collect();
        for (name, value) in without_blanks([
            ("settings", settings.collect()),
            ("placement", logic.placement_json(&self.given)),
            ("have", logic.multiset_json(&self.progress.have)),
            ("done", steps(&self.progress.done)),
            ("skip", steps(&self.progress.skip)),
            ("at", json!(self.progress.at.map(|node| logic.place_path(node)))),
        ]) {
            request[name] = value;
        }
        request
    }
}

impl Logic {
    pub fn item_named(&self, name: &Value) -> Option<usize> {
        self.items.ids().into_iter().find(|&id| *name == self.item_path(id))
    }

    pub fn multiset_json(&self, set: &Multiset) -> Value {
        set.iter().map(|(&item, &count)| (self.item_path(item), count)).collect()
    }

    pub fn value_json(&self, domain: &Domain, value: i64) -> Value {
        match domain {
            Domain::Bool => json!(value != 0),
            Domain::Range(..) => json!(value),
            Domain::Mode => json!(format!("M{value}")),
            Domain::Items(items) => json!(self.item_path(items[value as usize])),
        }
    }

    fn placement_json(&self, placement: &Placement) -> Value {
        let items = placement.items.iter().map(|(&location, &content)| {
            // The filler has two spellings, and every other location uses `null`.
            let named = content.filter(|_| content != self.filler() || location % 2 == 0);
            (self.step_path(location), named.map(|item| self.item_path(item)))
        });
        let randoms = placement
            .randoms
            .iter()
            .map(|(&id, &value)| (random_name(id), self.value_json(&self.randoms[id], value)));
        let mut shuffles = Value::Null;
        for (&(id, end), &other) in &placement.joins {
            shuffles[shuffle_name(id)][self.end_path(id, end)] = self.end_path(id, other).into();
        }
        without_blanks([("items", items.collect()), ("random", randoms.collect()), ("shuffles", shuffles)])
            .into()
    }

    /// `None` if it names something that the logic does not have.
    pub fn read_placement(&self, json: &Value) -> Option<Placement> {
        let entries = |value: &Value| value.as_object().cloned().unwrap_or_default();
        let mut placement = Placement::default();
        for (path, content) in entries(&json["items"]) {
            let location = self.open_locations().into_iter().find(|&id| self.step_path(id) == path)?;
            let item = match content {
                Value::Null => self.filler(),
                name => Some(self.item_named(&name)?),
            };
            placement.items.insert(location, item);
        }
        for (name, value) in entries(&json["random"]) {
            let (id, domain) = self.randoms.iter().find(|&(id, _)| random_name(id) == name)?;
            let (low, high) = domain.bounds();
            placement.randoms.insert(id, (low..=high).find(|&n| self.value_json(domain, n) == value)?);
        }
        for (name, joins) in entries(&json["shuffles"]) {
            let (id, shuffle) = self.shuffles.iter().find(|&(id, _)| shuffle_name(id) == name)?;
            let end_named = |path: &str| (0..shuffle.ends.len()).find(|&end| self.end_path(id, end) == path);
            for (end, other) in entries(&joins) {
                placement.joins.insert((id, end_named(&end)?), end_named(other.as_str()?)?);
            }
        }
        Some(placement)
    }
}
