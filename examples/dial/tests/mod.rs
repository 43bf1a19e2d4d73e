//! Tests of the whole game, by what a player sees.

mod characters;
mod faults;
mod player;
mod sessions;
mod winning;

use std::path::Path;

use clap::Parser;
use rado::Memory;
use rado::kit::DataError;
use serde_json::Value;

use crate::Arguments;
use crate::common::Failure;
use crate::content::{BUILT_IN_FILES, Content};
use crate::network::{Hidden, Network};
use crate::town::Town;

fn network(seed: u64, content: &Content) -> Network<'_> {
    Network::new(Town::new(seed, content), &Hidden::new()).unwrap()
}

/// The built-in files, with values set at paths such as `story/contacts/mabel/holds`. A null removes a field.
fn edited_files(edits: &[(&str, Value)]) -> [(&'static str, String); 3] {
    BUILT_IN_FILES.map(|(name, text)| {
        let mut root: Value = serde_json::from_str(text).unwrap();
        for (path, value) in edits {
            let Some(path) = path.strip_prefix(name.trim_end_matches(".json")) else { continue };
            let (parent, field) = path.rsplit_once('/').unwrap();
            let parent = root.pointer_mut(parent).unwrap().as_object_mut().unwrap();
            if value.is_null() {
                parent.shift_remove(field)
            } else {
                parent.insert(field.into(), value.clone())
            };
        }
        (name, serde_json::to_string_pretty(&root).unwrap())
    })
}

fn edited(edits: &[(&str, Value)]) -> Result<Content, DataError> {
    let files =
        edited_files(edits).into_iter().fold(Memory::new(), |files, (name, text)| files.with(name, text));
    Content::load(&files, Path::new(""))
}

fn arguments(words: &[&str]) -> Arguments {
    Arguments::parse_from(["dial"].iter().chain(words))
}

/// What the program prints, given these arguments and this input.
fn program(words: &[&str], input: impl AsRef<[u8]>) -> Result<String, Failure> {
    let mut output = String::new();
    crate::run(arguments(words), input.as_ref(), true, |text| {
        output += &plain(text);
        Ok(())
    })?;
    Ok(output)
}

fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}
