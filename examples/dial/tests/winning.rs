//! The logic and the game agree.

use std::collections::BTreeSet;

use rado::kit::Dice;
use serde_json::json;

use super::player::{Player, Terminal, between, play_program};
use super::{edited, network};
use crate::content::Content;
use crate::logic::Secret;
use crate::network::{Hidden, Network};
use crate::phone::Phone;
use crate::town::Town;

fn sit_down<'a>(network: &'a Network) -> Player<Phone<'a>> {
    let mut terminal = Phone::new(network);
    Player::new(terminal.opening(), terminal)
}

fn follow_proof(player: &mut Player<impl Terminal>, network: &Network) {
    let story = network.town.story();
    for call in &network.proof {
        let name = &story.contacts[call.contact].name;
        assert!(player.get_through(name, call.hour), "{name}, after:\n{}", player.seen);
    }
    assert_eq!(player.seen.matches("+ The network is retaken").count(), 1);
}

fn at_any_hour(player: &mut Player<Phone>, name: &str) -> bool {
    player.number_of(name).is_some() && (0..24).any(|hour| player.get_through(name, hour))
}

#[test]
fn the_proof_wins_the_real_game() {
    let (content, mut orders) = (Content::built_in().unwrap(), BTreeSet::new());
    for seed in 0..100 {
        let network = network(seed, &content);
        let seen = play_program(&["--seed", &seed.to_string()], |player| follow_proof(player, &network));
        assert!(!seen.contains("Known to the Company"), "a careful player is traced:\n{seen}");
        orders.insert(network.secrets);
    }
    assert_eq!(orders.len(), 100);
}

/// The order is random, so this also spends the cards in orders that the proof does not.
#[test]
fn a_player_gets_through_exactly_where_rado_says() {
    let content = Content::built_in().unwrap();
    for seed in 100..104 {
        let (network, mut dice) = (network(seed, &content), Dice::new(seed));
        let mut player = sit_down(&network);
        for _ in &content.story.contacts {
            let (secrets, through) = (player.terminal.secrets(), player.terminal.through());
            let next = network.next_contacts(&secrets, &through).unwrap();
            for (index, contact) in content.story.contacts.values().enumerate() {
                // Winning lifts the curfew, which the logic does not count on.
                if !next.contains(&index) && !through.contains(&index) && !player.terminal.has_won() {
                    assert!(!at_any_hour(&mut player, &contact.name), "{}:\n{}", contact.name, player.seen);
                }
            }
            let name = &content.story.contacts[dice.pick(&next).expect("the player is stranded")].name;
            assert!(at_any_hour(&mut player, name), "{name}:\n{}", player.seen);
        }
    }
}

#[test]
fn hints_win_after_any_blunders() {
    let content = Content::built_in().unwrap();
    let mut traces = 0;
    for seed in 200..208 {
        let (network, mut dice) = (network(seed, &content), Dice::new(seed));
        let mut player = sit_down(&network);
        while !player.terminal.has_won() {
            for _ in 0..3 {
                // It also guesses numbers that it has not been given, and keys a wrong code or pays a toll.
                let listing = &network.town.listings[dice.below(network.town.listings.len())];
                let keys =
                    if listing.code.is_empty() { "1".into() } else { "*".repeat(listing.passcode().len()) };
                let number = if dice.one_in(3) { "random".into() } else { listing.number.to_string() };
                for line in [&number, &keys, "redial", &keys, "redial", &keys, "hangup"] {
                    player.enter(line);
                }
            }
            let hint = player.enter("hint");
            let name = between(&hint, "takes: ", "\n").unwrap().rsplit("  ").next().unwrap();
            assert!(at_any_hour(&mut player, name), "{name}:\n{}", player.seen);
        }
        traces += player.seen.matches("A grey van").count();
    }
    assert!(traces > 0);
}

#[test]
fn no_script_can_spoil_the_proof() {
    let spiteful = json!({ "greeting": ["{block}{heat 99}Go away."], "reward": ["{hangup}"] });
    let content = edited(&[
        ("story/contacts/mabel/script", spiteful.clone()),
        ("story/contacts/lineman/script", spiteful.clone()),
        ("story/contacts/joke/script", spiteful.clone()),
        ("story/contacts/master/script", spiteful),
    ])
    .unwrap();
    for seed in 0..3 {
        let network = network(seed, &content);
        follow_proof(&mut sit_down(&network), &network);
    }
}

#[test]
fn a_wrong_code_draws_heat_and_earns_a_hint() {
    let content = edited(&[("story/contacts/voicemail/listed", json!(true))]).unwrap();
    let network = network(1, &content);
    let mut player = sit_down(&network);
    let voicemail = content.story.contact("voicemail");
    while !network
        .next_contacts(&player.terminal.secrets(), &player.terminal.through())
        .unwrap()
        .contains(&voicemail)
    {
        let next = network.next_contacts(&player.terminal.secrets(), &player.terminal.through()).unwrap();
        assert!(at_any_hour(&mut player, &content.story.contacts[next[0]].name));
    }
    let listing = &network.town.listings[voicemail];
    player.enter("wait 12");
    player.enter(&listing.number.to_string());
    let heat = player.terminal.state.heat;
    assert!(player.enter("1").starts_with("! The code has"));
    player.enter(&"*".repeat(listing.passcode().len()));
    assert_eq!(player.terminal.state.heat, heat + 2);
    let code = between(&player.enter("hint"), "works out as ", ".").unwrap().to_owned();
    player.enter("redial");
    player.enter(&code);
    assert!(player.terminal.through().contains(&voicemail));
}

#[test]
fn hours_inside_the_curfew_need_its_mod() {
    let content = Content::built_in().unwrap();
    let (network, pier) = (network(1, &content), content.story.contact("pier"));
    let (number, clips) = (Secret::Number(pier), Secret::Mod(content.story.device("clips")));
    assert!(!network.next_contacts(&[number], &[]).unwrap().contains(&pier));
    assert!(network.next_contacts(&[number, clips], &[]).unwrap().contains(&pier));
}

#[test]
fn a_story_that_cannot_be_won_is_refused_with_a_reason() {
    let reason = |edits: &[_]| {
        let content = edited(edits).unwrap();
        Network::new(Town::new(1, &content), &Hidden::new()).err().unwrap().to_string()
    };
    let circle = reason(&[("story/contacts/hill/after", json!(["master"]))]);
    assert!(circle.ends_with("contacts.hill.after leads round in a circle"), "{circle}");
    let unlisted = ["mabel", "repair", "clock"].map(|key| format!("story/contacts/{key}/listed"));
    let no_start = reason(&unlisted.each_ref().map(|path| (path.as_str(), json!(false))));
    assert!(no_start.contains("no placement"), "{no_start}");
}
