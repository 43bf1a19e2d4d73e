//! The examples in the language reference.

/// The text of each `rado` block.
pub fn examples() -> impl Iterator<Item = &'static str> {
    include_str!("../../docs/language.md")
        .split("```")
        .filter_map(|block| block.strip_prefix("rado")?.strip_prefix(['\r', '\n']))
}

#[test]
fn every_example_is_a_whole_logic() {
    assert!(examples().count() >= 8);
    for example in examples() {
        let logic = rado::Logic::from_text("example.rado", example).unwrap();
        crate::configure(&logic).unwrap();
        for preset in 0..logic.presets().len() {
            logic.configure(&logic.choose(&[preset], &[]).unwrap()).unwrap();
        }
    }
}
