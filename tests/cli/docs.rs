//! The snippets of the README and the docs. Their Rust runs as doctests.

use std::fs;
use std::path::{Path, PathBuf};

use rado::Logic;

use crate::support::files_in;

/// A page in order: fenced blocks, with their info strings, and the lines between them.
fn pieces(page: &Path) -> Vec<(Option<String>, String)> {
    let mut pieces = vec![(None, String::new())];
    for line in fs::read_to_string(page).unwrap().lines() {
        let (info, text) = pieces.last_mut().unwrap();
        match line.strip_prefix("```") {
            Some(opened) if info.is_none() => {
                *text += &format!("{line}\n");
                pieces.push((Some(opened.to_owned()), String::new()));
            }
            Some(_) => pieces.push((None, format!("{line}\n"))),
            None => *text += &format!("{line}\n"),
        }
    }
    pieces
}

fn pages() -> Vec<PathBuf> {
    let pages =
        files_in("docs").into_iter().filter(|file| file.extension().is_some_and(|found| found == "md"));
    pages.chain(["README.md".into()]).collect()
}

#[test]
fn every_logic_shown_loads() {
    let mut loaded = 0;
    for page in pages() {
        for (_, text) in pieces(&page).iter().filter(|(info, _)| info.as_deref() == Some("rado")) {
            let world =
                Logic::from_text("snippet", text).and_then(|logic| logic.configure(&logic.choose(&[], &[])?));
            world.unwrap_or_else(|error| panic!("{}: {error}", page.display()));
            loaded += 1;
        }
    }
    assert!(loaded > 0);
}

#[cfg(unix)]
mod console {
    use std::process::Command;

    use super::*;
    use crate::support::{Folder, RADO, expect_file};

    /// Runs a page's `console` blocks in one folder. A `rado` block that opens with `// NAME.rado` is saved there.
    fn run(page: &str) {
        let folder = Folder::new();
        let mut actual = String::new();
        for (info, text) in pieces(Path::new(page)) {
            let first_line = text.lines().next().unwrap_or_default();
            if let Some(name) = first_line.strip_prefix("// ").filter(|name| name.ends_with(".rado")) {
                folder.write(name, &text);
            }
            actual += &if info.as_deref() == Some("console") { transcript(&folder, &text) } else { text };
        }
        expect_file(page, &actual);
    }

    /// Each `$` line, followed by what it prints.
    fn transcript(folder: &Folder, block: &str) -> String {
        let mut script = String::from("exec 2>&1\nrado() { \"$RADO\" \"$@\"; }\n");
        for command in block.lines().filter_map(|line| line.strip_prefix("$ ")) {
            script += &format!("status=$?; cat <<'END'\n$ {command}\nEND\n(exit $status); {command}\n");
        }
        let mut shell = Command::new("sh");
        shell.args(["-c", &script]).current_dir(folder.path("")).env("RADO", RADO).env("NO_COLOR", "1");
        let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
        // Times vary, so the docs show none.
        let mut parts = printed.split("\"micros\":");
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |all, part| {
            all + "\"micros\":…" + part.trim_start_matches(|c: char| c.is_ascii_digit())
        })
    }

    #[test]
    fn readme() {
        run("README.md");
    }

    #[test]
    fn tutorial() {
        run("docs/tutorial.md");
    }

    #[test]
    fn commands() {
        run("docs/commands.md");
    }

    #[test]
    fn explanations() {
        run("docs/explanations.md");
    }

    #[test]
    fn fairness() {
        run("docs/fairness.md");
    }

    #[test]
    fn checks() {
        run("docs/checks.md");
    }

    #[test]
    fn dungeon() {
        run("docs/dungeon.md");
    }

    #[test]
    fn queries() {
        run("docs/queries.md");
    }
}
