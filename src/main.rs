//! The `rado` program.

mod cli;
mod dungeon;

fn main() -> std::process::ExitCode {
    cli::run().into()
}
