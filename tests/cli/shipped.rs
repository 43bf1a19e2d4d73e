//! Shipped logics, by name, in a folder that has none of their files.

use std::fs;

use rado::{Logic, Memory, Shipped, ShippedLogic};

use crate::support::{CAVE, Folder};

#[test]
fn each_name_loads_what_is_in_the_logics_folder() {
    let listed = Folder::new().rado("logics").exits(0).out;
    assert!(listed.starts_with("alttp "), "{listed}");
    for ShippedLogic { name, about } in ShippedLogic::all() {
        let shipped = Logic::load_from(&Shipped(Memory::new()), &[&name]).unwrap();
        assert_eq!(shipped.fingerprint(), Logic::load(&[format!("logics/{name}")]).unwrap().fingerprint());
        assert!(!about.is_empty() && listed.contains(&about), "{name}");
    }
}

#[test]
fn a_users_file_wins_but_is_never_included_by_a_shipped_logic() {
    let folder = Folder::new();
    let first_item =
        |name: &str| folder.rado(&format!("list {name} --json")).exits(0).replies()[0]["items"][0].clone();
    let shipped = first_item("teaching/island-remix");
    fs::create_dir(folder.path("teaching")).unwrap();
    folder.write("teaching/island.rado", "not a logic");
    assert_eq!(first_item("Teaching/Island-Remix"), shipped);

    fs::create_dir(folder.path("combo")).unwrap();
    for (file, name) in
        [("alttp", "alttp"), ("super-metroid.rado", "super-metroid"), ("combo/main.rado", "combo")]
    {
        folder.write(file, CAVE);
        assert_eq!(first_item(name), first_item("cave.rado"));
    }
    folder.rado("generate cave --out cave.rado").exits(2).complains("would replace the logic");
}

#[test]
fn a_wrong_name_gets_a_suggestion() {
    let folder = Folder::new();
    folder.rado("generate altp").exits(2).complains("did you mean the shipped logic `alttp`?");
    folder.rado("generate town").exits(2).complains("did you mean the shipped logic `teaching/town`?");
    folder.rado("generate zelda").exits(2).complains("the shipped logics are alttp, combo, ");
    folder.rado("generate alttp.rado").exits(2).complains("cannot read `alttp.rado`");
}

#[test]
fn shipped_expectations_are_found() {
    let replies = Folder::new().rado("test teaching/town --json").exits(0).replies();
    assert!(replies[0]["passed"].as_u64().unwrap() > 0);
}
