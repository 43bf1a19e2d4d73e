//! Asking questions of a shipped logic.

use std::path::Path;

use rado::Logic;
use rado::query::Session;
use serde_json::Value;

pub struct Shipped(Session);

impl Shipped {
    /// Loads a file under `logics/`.
    pub fn load(path: &str) -> Self {
        let logic = Logic::load(&[Path::new("logics").join(path)]);
        Self(Session::new(logic.unwrap_or_else(|error| panic!("{error}"))))
    }

    /// The same logic with more statements.
    pub fn with(&self, text: &str) -> Self {
        let logic = self.0.logic().with_text("test.rado", text);
        Self(Session::new(logic.unwrap_or_else(|error| panic!("{error}"))))
    }

    #[track_caller]
    pub fn ask(&self, request: Value) -> Value {
        let reply: Value = serde_json::from_str(&self.0.ask_json(&request.to_string())).unwrap();
        assert!(reply.get("error").is_none() && reply.get("unknown").is_none(), "{request}: {reply}");
        reply
    }
}

#[track_caller]
pub fn each(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().unwrap().iter()
}
