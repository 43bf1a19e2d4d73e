//! Placement files.

use crate::support::{CAVE, Folder, files_in};

const VERSION_1: &str = include_str!("fixtures/version-1.json");

#[test]
fn a_version_1_file_stays_readable() {
    let folder = Folder::new();
    folder.write("old.json", VERSION_1);
    folder.write("old.rado", include_str!("fixtures/version-1.rado"));
    assert_eq!(folder.rado("verify old.rado -p old.json").exits(0).err, "");
}

#[test]
fn a_newer_format_is_refused_whatever_else_it_holds() {
    let folder = Folder::new();
    folder.write("new.json", r#"{"worlds": [], "placement": 7, "format_version": 2}"#);
    folder.rado("verify cave.rado -p new.json").exits(2).complains("new.json: the file has format version 2");
}

#[test]
fn a_file_brings_its_settings() {
    let folder = Folder::new();
    folder.rado("generate cave.rado --preset Bright --place Cave=Lamp --out seed.json").exits(0);
    assert_eq!(folder.rado("verify cave.rado -p seed.json").exits(0).err, "");
    assert!(folder.rado("required cave.rado -p seed.json").exits(0).out.contains("Cave  Lamp"));
    folder.rado("verify cave.rado -p seed.json --set DARK=true").exits(1);
    folder.rado("verify cave.rado -p seed.json --preset Bright").exits(2).complains("--set");
}

#[test]
fn a_changed_logic_is_pointed_out() {
    let folder = Folder::new();
    folder.rado("generate cave.rado --out seed.json").exits(0);
    folder.write("cave.rado", format!("{CAVE}location Attic"));
    for command in ["verify", "required"] {
        folder.rado(&format!("{command} cave.rado -p seed.json")).exits(0).complains("logic that differs");
    }
}

#[test]
fn a_saved_reply_and_a_bare_placement_serve_as_files() {
    let folder = Folder::new();
    folder.write("reply.json", folder.rado("generate cave.rado --json").exits(0).out);
    folder.rado("verify cave.rado -p reply.json").exits(0);
    folder.write("bare.json", r#"{"items": {"porch": "lamp"}}"#);
    folder.rado("verify cave.rado -p bare.json").exits(0);
    for (text, words) in [
        (r#"{"itmes": {}}"#, "did you mean `items`?"),
        (r#"{"seed": 1, "Placement": {}}"#, "did you mean `placement`?"),
        (r#"{"possible": false, "seed": 1}"#, "the field `placement` is missing"),
    ] {
        folder.write("wrong.json", text);
        folder.rado("verify cave.rado -p wrong.json").exits(2).complains(words);
    }
}

#[test]
fn a_file_reads_the_same_as_windows_saves_it() {
    let folder = Folder::new();
    let text = "\u{feff}{\r\n\t\"items\": {\"Porch\": \"Lamp\"}\r\n}\r\n";
    for bytes in [text.into(), text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()] {
        folder.write("seed.json", bytes);
        folder.rado("verify cave.rado -p seed.json").exits(0);
    }
}

#[test]
fn a_failure_to_generate_or_to_write_loses_nothing() {
    let folder = Folder::new();
    folder.write("seed.json", "earlier");
    let before = files_in(folder.path(""));
    folder.rado("generate cave.rado --place Cave=Lamp --out seed.json").exits(1);
    folder.rado("generate cave.rado --out ./cave.rado").exits(2).complains("would replace the logic");
    folder.rado("generate cave.rado --out logics").exits(2).complains("regular file");
    folder.rado("generate cave.rado --out absent/seed.json").exits(2).complains("absent/seed.json");
    folder.rado("generate cave.rado --out -").exits(2).complains("leave out --out");
    folder.rado("generate cave.rado --count 2 --out seed.json").exits(2).complains("names a folder");
    assert_eq!([folder.read("seed.json"), folder.read("cave.rado")], ["earlier", CAVE]);
    assert_eq!(files_in(folder.path("")), before);
}

#[test]
fn out_replaces_no_file_that_the_logic_includes() {
    let folder = Folder::new();
    folder.write("main.rado", r#"include "cave.rado""#);
    for command in ["generate main.rado", "graph main.rado --confine ."] {
        folder.rado(&format!("{command} --out cave.rado")).exits(2).complains("would replace the logic");
    }
    assert_eq!(folder.read("cave.rado"), CAVE);
}

#[test]
#[cfg(unix)]
fn ctrl_c_leaves_only_whole_files() {
    use std::io::{BufRead, BufReader};

    let folder = Folder::new();
    let mut child = folder.spawn("generate cave.rado --count 1000000000 --out run");
    BufReader::new(child.stdout.as_mut().unwrap()).lines().nth(3).unwrap().unwrap();
    let interrupt = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    crate::support::finish(child).exits(130);
    for file in files_in(folder.path("run")) {
        assert_eq!(file.extension().unwrap(), "json");
        rado::query::PlacementFile::from_json(&std::fs::read_to_string(file).unwrap()).unwrap();
    }
}

#[test]
#[cfg(unix)]
fn running_out_of_room_leaves_the_earlier_files() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("run")).unwrap();
    folder.write("run/1.json", "earlier");
    let mut shell = std::process::Command::new("sh");
    shell.args([
        "-c",
        r#"ulimit -f 0; exec "$0" generate cave.rado --seed 1 --count 9 --out run"#,
        crate::support::RADO,
    ]);
    let ran = shell.current_dir(folder.path("")).output().unwrap();
    assert!(ran.status.code() == Some(2) && ran.stderr.starts_with(b"error: run/1.json: "), "{ran:?}");
    assert_eq!((files_in(folder.path("run")).len(), &*folder.read("run/1.json")), (1, "earlier"));
}

#[test]
#[cfg(unix)]
fn a_replaced_file_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    folder.write("secret.json", "");
    std::fs::set_permissions(folder.path("secret.json"), PermissionsExt::from_mode(0o600)).unwrap();
    folder.rado("generate cave.rado --out secret.json").exits(0);
    assert_eq!(folder.path("secret.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn files_are_still_written_when_nobody_reads_about_them() {
    let folder = Folder::new();
    let mut child = folder.spawn("generate cave.rado --count 200 --out run");
    drop(child.stdout.take());
    crate::support::finish(child).exits(0);
    assert_eq!(files_in(folder.path("run")).len(), 200);
}
