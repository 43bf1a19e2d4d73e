//! Generates the parser from `src/syntax/grammar.lalrpop`, watches the shipped logics, and has the program embed the
//! WebAssembly module if there is one that was built from these sources.

#[path = "bindings/wasm/stamp.rs"]
mod stamp;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=logics");
    if std::env::var("CARGO_CFG_TARGET_ARCH")? != "wasm32" {
        offer_wasm()?;
    }
    lalrpop::Configuration::new().emit_rerun_directives(true).set_in_dir("src").process()
}

fn offer_wasm() -> Result<(), Box<dyn std::error::Error>> {
    let stamp = stamp::of(".".as_ref())?;
    println!("cargo::rustc-env=RADO_STAMP={}", stamp.join(" "));
    // The folder is watched, because a missing file would count as changed at every build.
    println!("cargo::rerun-if-changed=bindings/wasm/lib");
    if let Ok(module) = std::fs::read("bindings/wasm/lib/rado.wasm") {
        let text = String::from_utf8_lossy(&module);
        if stamp.iter().all(|word| text.contains(word)) {
            // The copy is the one that was checked, whatever becomes of the original.
            std::fs::write(std::path::Path::new(&std::env::var("OUT_DIR")?).join("rado.wasm"), &module)?;
            println!("cargo::rustc-cfg=embeds_wasm");
        } else {
            println!(
                "cargo::warning=bindings/wasm/lib/rado.wasm was built from other sources, so it is left out; \
                 run bindings/wasm/build.sh, or delete it"
            );
        }
    }
    Ok(())
}
