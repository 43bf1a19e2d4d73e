//! The commands, and the quests that they export.

use std::path::Path;

use clap::Parser;
use rado::Options;
use rado::world::Content;
use serde_json::json;

use super::Story;
use crate::common::{Failure, load_game};
use crate::scene::Moment;
use crate::{Arguments, quest, run};

const GUIDE: &str = include_str!("../../../docs/legends.md");

/// What the command prints. A word that starts with `./` is a path in `folder`.
fn legends(folder: &Path, command: &str) -> Result<String, Failure> {
    let word =
        |word: &str| word.strip_prefix("./").map_or(word.into(), |name| folder.join(name).into_os_string());
    let mut printed = String::new();
    run(Arguments::parse_from(["legends"].into_iter().chain(command.split(' ')).map(word)), |text| {
        printed += text;
        Ok(())
    })?;
    Ok(printed)
}

/// The guide's code blocks in this language.
fn blocks(language: &str) -> Vec<&'static str> {
    GUIDE.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_guide_shows_what_the_program_does() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let chronicle = legends(folder, "chronicle --seed 3").unwrap();
    for line in blocks("text")[0].lines() {
        assert!(chronicle.lines().any(|told| told == line), "{line}");
    }

    let [definitions, forced] = blocks("json")[..] else { panic!("the guide has two files") };
    std::fs::create_dir(folder.join("mine")).unwrap();
    std::fs::write(folder.join("mine/wolves.json"), definitions.replace('\n', "\r\n")).unwrap();
    std::fs::write(folder.join("mine/notes.txt"), "not a definition").unwrap();
    assert!(legends(folder, "chronicle --definitions ./mine").unwrap().contains(" took a sheep from "));
    std::fs::write(folder.join("mine/wolves.json"), definitions.replace("farm.sheep > 0", "farm.shep > 0"))
        .unwrap();
    let error = legends(folder, "check --definitions ./mine").unwrap_err().to_string();
    assert_eq!(
        error.replace(&*folder.join("").to_string_lossy(), "").replace('\\', "/"),
        blocks("text")[1].trim_end()
    );

    std::fs::write(folder.join("force.json"), forced).unwrap();
    let changed = legends(folder, "chronicle --seed 3 --step 41 --force ./force.json").unwrap();
    let (before, after) = changed.split_once("  41  ").unwrap();
    assert!(
        chronicle.starts_with(before) && after.contains("A stranger put Hartcote to the torch."),
        "{changed}"
    );
}

#[test]
fn a_history_goes_on_from_a_saved_world() {
    let folder = tempfile::tempdir().unwrap();
    let legends = |command: &str| legends(folder.path(), command);
    legends("save --width 20 --step 30 --out ./world.json").unwrap();
    let (early, whole) =
        (legends("chronicle --all --width 20 --step 30"), legends("chronicle --all --width 20 --step 60"));
    let late = legends("chronicle --all --from ./world.json --step 60").unwrap();
    assert!(!late.is_empty());
    assert_eq!(early.unwrap() + &late, whole.unwrap());
    assert!(legends("map --from ./world.json --step 29").unwrap_err().to_string().contains("is at step 30"));
}

#[test]
fn the_viewer_shows_any_step() {
    let legends = |command| legends(Path::new(""), command).unwrap();
    let (before, after) = (legends("map --seed 3 --step 0"), legends("map --seed 3 --step 1"));
    assert!(before.contains("the Vole clan (settlers, #") && !before.contains("Hartcote"), "{before}");
    assert!(after.starts_with("Step 1: Spring 1\n") && after.contains("Hartcote (village, #"), "{after}");
    let shown = legends("show hartcote --seed 3 --step 1");
    assert!(
        shown.contains("  ruler        Sigis (ruler, #") && shown.ends_with("and founded Hartcote.\n"),
        "{shown}"
    );
    assert!(legends("show #1 --seed 3 --step 20").contains("destroyed at"));
}

#[test]
fn an_exported_quest_is_completable_and_not_trivial() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 1..=4 {
        legends(folder.path(), &format!("quest --seed {seed} --step 150 --out ./quest.rado")).unwrap();
        let source = std::fs::read_to_string(folder.path().join("quest.rado")).unwrap();
        let game = load_game("quest.rado", &source).unwrap();
        let (world, options) = (game.world(), Options::default());
        let placement = world.blank_placement();
        assert!(game.verify(&placement, &options).unwrap().valid(), "{source}");
        assert!(source.contains("might >= "), "{source}");

        // With nothing placed but the artifacts, not one of them can be had.
        let bare = load_game("quest.rado", source.split("// Where Rado").next().unwrap()).unwrap();
        let blank = bare.world().blank_placement();
        let access = bare.reach(&Default::default(), &blank, &options).unwrap();
        let hoards =
            Vec::from_iter(blank.contents.iter().zip(access).filter(|it| *it.0 != Content::Undecided));
        assert!(hoards.len() >= 3 && hoards.iter().all(|it| it.1 == rado::Access::Blocked), "{source}");
    }
}

#[test]
fn a_quest_follows_the_land_and_any_names() {
    let things = [
        ("goal \"a\"\n", "fort", [0, 0]),
        ("Search", "fort", [2, 0]),
        ("Search", "fort", [4, 0]),
        ("¿", "sword", [2, 0]),
        ("¿", "sword", [5, 0]),
    ];
    let export = |things| {
        let story =
            Story::new(json!({}), &[".~.;.."], things, json!({ "Search": { "base": { "guards": 50 } } }));
        quest::export(Moment::of(&story.definitions, &story.world), &Default::default())
    };
    let quest = export(&things).unwrap();
    for line in
        ["link GoalA <-> Search2 needs Raft", "link Search2 <-> Search3 needs Stilts", "Key2 and might >= 2"]
    {
        assert!(quest.source.contains(line), "{}", quest.source);
    }
    assert_eq!(quest.finds.len(), 6);
    let refusal = |lack| Some(Failure::No(format!("There is no quest at step 0: {lack}.")));
    assert_eq!(export(&things[..3]).err(), refusal("the world has no artifact"));
    assert_eq!(export(&things[3..]).err(), refusal("the world has no site"));
    assert_eq!(export(&things[1..]).err(), refusal("every site has an artifact, so none can be the start"));
}
