//! Records which sources the module is built from.

#[path = "../stamp.rs"]
mod stamp;

fn main() -> std::io::Result<()> {
    println!("cargo::rustc-env=RADO_STAMP={}", stamp::of("../../..".as_ref())?.join(" "));
    Ok(())
}
