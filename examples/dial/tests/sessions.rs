//! The program as a whole: its input, its options and its saved games.

use std::fs;

use serde_json::json;

use super::player::play_program;
use super::{edited_files, network, program};
use crate::common::load_game;
use crate::content::Content;

#[test]
fn input_may_end_anywhere_and_hold_anything() {
    assert!(program(&["--seed", "1"], "").unwrap().ends_with("day 1, 16:00> \n"));
    let clean = program(&["--seed", "1"], "555 0123\nhangup\nwait 20:15\n").unwrap();
    assert_eq!(program(&["--seed", "1"], "\u{feff}555 0123\r\nHANGUP\r\nwait 20:15").unwrap(), clean);
    let noise = b"\xff\xfe\n\x07\n123\n*31 5550123\n+555012\nwait 99\nwait 4294967295:00\nredial\ndial\n";
    let output = program(&["--seed", "1"], noise).unwrap();
    assert!(output.ends_with("day 1, 16:00> \n") && !output.contains("[dialling"), "{output}");
}

#[test]
fn quitting_unsaved_progress_takes_two_tries() {
    let content = Content::built_in().unwrap();
    let mabel = network(1, &content).town.listings[0].number;
    assert!(program(&["--seed", "1"], "quit\nhelp\n").unwrap().ends_with("> quit\n"));
    let output = program(&["--seed", "1"], format!("{mabel}\nquit\nquit\nhelp\n")).unwrap();
    assert!(output.contains("not saved") && output.ends_with("> quit\n"), "{output}");
}

#[test]
fn a_game_can_be_resumed_after_every_call() {
    let (content, folder) = (Content::built_in().unwrap(), tempfile::tempdir().unwrap());
    let (network, file) = (network(4, &content), folder.path().join("game.json"));
    let mut seen = String::new();
    for call in &network.proof {
        seen += &play_program(&["--seed", "4", "--save", file.to_str().unwrap()], |player| {
            assert!(
                player.get_through(&content.story.contacts[call.contact].name, call.hour),
                "{}",
                player.seen
            );
        });
    }
    assert!(seen.contains("+ The network is retaken"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_file_that_does_not_fit_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.json");
    let refusal = |more: &[&str]| {
        let before = fs::read(&file).unwrap();
        let error = program(&[&["--save", file.to_str().unwrap()], more].concat(), "wait\n").unwrap_err();
        assert_eq!(fs::read(&file).unwrap(), before);
        error.to_string()
    };
    program(&["--seed", "4", "--save", file.to_str().unwrap()], "wait\n").unwrap();
    assert!(refusal(&["--seed", "5"]).contains("a game of seed 4"));
    for (name, text) in edited_files(&[("story/contacts/mabel/holds", json!(2))]) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    assert!(refusal(&["--content", folder.path().to_str().unwrap()]).contains("other --content"));
    fs::write(&file, "my diary").unwrap();
    assert!(refusal(&[]).contains("game.json"));
}

#[test]
fn the_logic_and_the_proof_can_be_printed() {
    let game = load_game("network.rado", &program(&["--seed", "2", "--logic"], "").unwrap()).unwrap();
    let contacts = game.world().spots().iter().filter(|spot| spot.is_event).count();
    assert_eq!(contacts, Content::built_in().unwrap().story.contacts.len());
    let proof = program(&["--seed", "2", "--proof"], "").unwrap();
    assert!(proof.lines().last().unwrap().contains("The Master Switch, code "), "{proof}");
}
