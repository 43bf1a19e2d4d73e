//! Logics from strangers.

use std::fs;

use serde_json::json;

use crate::support::{Asker, CAVE, Folder};

const OUTSIDE: &str = "it is outside the logic's folder";

/// A folder `up` with a logic whose second file is `part`.
fn upload(part: &str) -> Folder {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("up/parts")).unwrap();
    folder.write("up/main.rado", r#"include "parts/part.rado""#);
    folder.write("up/parts/part.rado", part);
    folder.write("up/own.rado", CAVE);
    folder
}

#[test]
fn a_confined_logic_reads_its_own_files_and_shipped_ones() {
    let folder = upload(r#"include "../own.rado""#);
    folder.write("up/oar.rado", "start with Oar");
    for command in ["list up --confine up", "--confine ./up/ list up/main.rado", "list cave --confine ."] {
        assert!(folder.rado(command).exits(0).out.contains("Lamp"));
    }
    folder.rado("list teaching/town up/oar.rado --confine up").exits(0);
    folder.rado("list up --confine absent").exits(2).complains("absent: ");
}

#[test]
fn no_command_lets_a_confined_logic_out() {
    let folder = upload(r#"include "../../cave.rado""#);
    folder.rado("list up").exits(0);
    for command in ["list up", "generate up", "query up", "diff up/own.rado up", "list cave.rado"] {
        folder.rado(&format!("{command} --confine up")).exits(2).complains(OUTSIDE);
    }
    folder.rado("import randovania . --setup up/setup.json --confine up").exits(2).complains(OUTSIDE);
    folder.write("up/main.rado", format!("include {:?}", folder.path("cave.rado")));
    folder.rado("list up --confine up").exits(2).complains(OUTSIDE);
}

#[test]
#[cfg(unix)]
fn nor_does_a_symbolic_link() {
    let folder = upload(r#"include "link.rado""#);
    for link in ["up/parts/link.rado", "up/own.expect"] {
        std::os::unix::fs::symlink(folder.path("cave.rado"), folder.path(link)).unwrap();
    }
    for command in ["list up", "test up/own.rado"] {
        folder.rado(&format!("{command} --confine up")).exits(2).complains(OUTSIDE);
    }
}

#[test]
#[cfg(unix)]
fn a_pipe_is_called_one() {
    Folder::new().rado("list /dev/stdin").exits(2).complains("it is a device or a pipe");
}

#[test]
fn a_problem_too_large_to_write_is_refused() {
    let parts: String = (0..1500).map(|n| format!("item I{n} location L{n} needs I{n} or I0\n")).collect();
    let logic = Asker::new(&format!("{parts} location Porch  goal all(everything)"));
    logic.refuses(json!({"query": "encode"}), "too large to write out");
}
