//! Generates the parser from `src/syntax/grammar.lalrpop`, and watches the shipped logics.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=logics");
    lalrpop::Configuration::new().emit_rerun_directives(true).set_in_dir("src").process()
}
