//! Loading and configuring logics, through the public API.

mod calculator;
mod declarations;
mod errors;
mod files;
mod limits;
mod reference;
mod settings;
mod syntax;

use rado::{LoadError, Logic, World};

/// The world under the default settings.
fn configure(logic: &Logic) -> Result<World, LoadError> {
    logic.configure(&logic.choose(&[], &[])?)
}

fn load(text: &str) -> Result<World, LoadError> {
    configure(&Logic::from_text("test.rado", text)?)
}

/// Checks that `text` has exactly the errors that it marks. `«` stands where one starts, and `expected` has
/// a part of each one's message or hint, in order.
#[track_caller]
fn fails(text: &str, expected: &[&str]) {
    let Err(error) = load(&text.replace('«', "")) else { panic!("this loads:\n{text}") };
    let marks = (1..).zip(text.lines()).flat_map(|(line, text)| {
        let columns = (1..).zip(text.chars()).filter(|&(_, character)| character == '«');
        columns.zip(0..).map(move |((column, _), earlier)| (line, column - earlier))
    });
    let positions = error.diagnostics().iter().flat_map(|found| &found.position);
    assert_eq!(
        positions.map(|at| (at.line, at.column)).collect::<Vec<_>>(),
        marks.collect::<Vec<_>>(),
        "{error}"
    );
    assert_eq!(error.diagnostics().len(), expected.len(), "{error}");
    for (found, part) in error.diagnostics().iter().zip(expected) {
        let words = format!("{} / {}", found.message, found.hint.as_deref().unwrap_or_default());
        assert!(words.contains(part), "no `{part}` in:\n{error}");
    }
}
