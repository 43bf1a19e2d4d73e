//! Includes, encodings, folders and fingerprints.

use std::fs;

use rado::{Folder, LoadError, Logic, Memory};

use crate::configure;

fn first_message(outcome: Result<Logic, LoadError>) -> String {
    outcome.unwrap_err().diagnostics()[0].message.clone()
}

#[test]
fn an_include_is_relative_to_its_file_and_can_be_repeated() {
    let files = Memory::new()
        .with(
            "game/main.rado",
            r#"region A { include "parts/room.rado" }  region B { include "./parts/room.rado" }"#,
        )
        .with("game/parts/room.rado", r#"include "../../shared.rado"  goal collected(Chest)"#)
        .with("shared.rado", "location Chest");
    let world = configure(&Logic::load_from(&files, &["game/main.rado"]).unwrap()).unwrap();
    assert_eq!(world.spots().iter().map(|spot| &*spot.head.path).collect::<Vec<_>>(), ["A.Chest", "B.Chest"]);
}

#[test]
fn an_include_cycle_is_named() {
    let files =
        Memory::new().with("a.rado", "include \"b.rado\"").with("b.rado", "\ninclude \"x/../a.rado\"");
    let error = Logic::load_from(&files, &["a.rado"]).unwrap_err();
    let [only] = error.diagnostics() else { panic!("{error}") };
    assert_eq!(only.hint.as_deref(), Some("the cycle is a.rado -> b.rado -> a.rado"));
    assert_eq!(only.position.as_ref().unwrap().to_string(), "b.rado:2:1");
}

#[test]
fn only_a_file_that_the_caller_names_is_unreadable() {
    assert!(Logic::load_from(&Memory::new(), &["a.rado"]).unwrap_err().is_unreadable());
    assert!(!Logic::from_text("a.rado", "include \"b.rado\"").unwrap_err().is_unreadable());
}

#[test]
fn adding_a_file_equals_loading_both_and_leaves_the_first_alone() {
    let files = Memory::new()
        .with("a", "item Bow  location L  location M  goal Bow")
        .with("b", "override item Bow * 2");
    let base = Logic::load_from(&files, &["a"]).unwrap();
    let both = base.with_file(&files, "b").unwrap();
    assert_eq!([&base, &both].map(|logic| configure(logic).unwrap().items()[0].pool), [1, 2]);
    assert_eq!(both.fingerprint(), Logic::load_from(&files, &["a", "b"]).unwrap().fingerprint());
    assert_ne!(both.fingerprint(), Logic::load_from(&files, &["b", "a"]).unwrap().fingerprint());
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let clean = "item Épée\nlocation L // here\ngoal Épée\n";
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{FEFF}{clean}").encode_utf16().flat_map(order).collect();
    let variants: [Vec<u8>; 7] = [
        clean.into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        format!("\u{FEFF}{clean}").into(),
        clean.replace(' ', "\t\u{A0}/* ; */").replace("goal", "; goal").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in variants {
        let logic = Logic::load_from(&Memory::new().with("deep/a.rado", bytes), &["deep/a.rado"]).unwrap();
        assert_eq!(logic.fingerprint(), "136016ff76b0a178");
        let world = configure(&logic).unwrap();
        assert_eq!(world.locate(world.spots()[0].head.span).line, 2);
    }
}

#[test]
fn the_fingerprint_covers_included_files() {
    let fingerprint = |part| {
        let files = Memory::new().with("a", "include \"b\"").with("b", part);
        Logic::load_from(&files, &["a"]).unwrap().fingerprint()
    };
    assert_ne!(fingerprint("item A * 1"), fingerprint("item A * 2"));
}

#[test]
fn other_encodings_are_named() {
    let message =
        |bytes: &[u8]| Logic::load_from(&Memory::new().with("a", bytes), &["a"]).unwrap_err().to_string();
    assert!(message(b"goal true\nitem Caf\xe9").contains("line 2 is not valid UTF-8"));
    assert!(message(b"g\0o\0a\0l\0").contains("UTF-16"));
}

#[test]
fn a_folder_confines_includes() {
    let outer = tempfile::tempdir().unwrap();
    let root = outer.path().join("logic");
    fs::create_dir_all(root.join("parts")).unwrap();
    fs::write(outer.path().join("outside.rado"), "item Bow").unwrap();
    fs::write(root.join("inside.rado"), "item Bow").unwrap();
    let include = |path: &str| {
        fs::write(root.join("main.rado"), format!("include {path:?}")).unwrap();
        Logic::load_from(&Folder::new(&root).unwrap(), &["main.rado"])
    };
    assert!(include("parts/../inside.rado").is_ok());
    for path in ["../outside.rado", "../missing.rado", outer.path().join("outside.rado").to_str().unwrap()] {
        assert!(first_message(include(path)).ends_with("it is outside the logic's folder"));
    }
    assert!(first_message(include("parts")).ends_with("it is a folder, not a file"));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../outside.rado", root.join("link.rado")).unwrap();
        assert!(first_message(include("link.rado")).ends_with("it is outside the logic's folder"));
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting() {
    let folder = tempfile::tempdir().unwrap();
    assert!(std::process::Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success());
    fs::write(folder.path().join("main.rado"), "include \"pipe\"").unwrap();
    assert!(first_message(Logic::load(&[folder.path().join("main.rado")])).contains("a device or a pipe"));
}
