//! A town as Rado source.
//!
//! Getting through to a contact is an event, and what it holds are the locations after that event. The logic has
//! all that can keep a caller out for good: numbers, codes, mods, cards, order, hours and the curfew. It leaves out
//! what waiting or calling again always cures: blocks, traces and wariness.

use rado::kit::{Scope, Writer, head, pascal_case};

use crate::clock::{Hours, Time};
use crate::content::Story;
use crate::town::Town;

/// Something that Rado places. The numbers are positions among the story's contacts or mods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secret {
    Number(usize),
    Code { contact: usize, part: usize },
    Mod(usize),
    Card,
    Page,
}

impl Secret {
    /// Each kind of secret, in the order in which the logic declares them.
    pub fn all(story: &Story) -> Vec<Self> {
        let mut secrets = vec![Self::Card, Self::Page];
        secrets.extend((0..story.mods.len()).map(Self::Mod));
        for contact in 0..story.contacts.len() {
            secrets.extend(Self::clues(story, contact));
        }
        secrets
    }

    /// What the player must learn about a contact.
    fn clues(story: &Story, contact: usize) -> impl Iterator<Item = Self> {
        let entry = &story.contacts[contact];
        let code = (0..entry.code_parts as usize).map(move |part| Self::Code { contact, part });
        (!entry.listed).then_some(Self::Number(contact)).into_iter().chain(code)
    }

    pub fn title(self, story: &Story) -> String {
        match self {
            Self::Number(contact) => format!("the number of {}", story.contacts[contact].name),
            Self::Code { contact, part } => match &story.contacts[contact] {
                entry if entry.code_parts == 1 => format!("the code of {}", entry.name),
                entry => format!("part {} of the code of {}", part + 1, entry.name),
            },
            Self::Mod(device) => format!("the {}", story.mods[device].name),
            Self::Card => "a calling card".into(),
            Self::Page => "a page of the logbook".into(),
        }
    }
}

/// The identifiers of the logic. They come from the story's keys, so a saved game outlives a change of wording.
struct Names {
    contacts: Vec<String>,
    mods: Vec<String>,
}

impl Names {
    fn new(story: &Story) -> Self {
        let mut scope = Scope::without(&["Card", "Page", "Wait", "Through"]);
        let mut claim = |key: &String| scope.claim(&pascal_case(key), "Line");
        let contacts = story.contacts.keys().map(&mut claim).collect();
        Self { contacts, mods: story.mods.keys().map(claim).collect() }
    }

    fn of(&self, secret: Secret) -> String {
        match secret {
            Secret::Number(contact) => format!("{}_number", self.contacts[contact]),
            Secret::Code { contact, part } => format!("{}_code{}", self.contacts[contact], part + 1),
            Secret::Mod(device) => self.mods[device].clone(),
            Secret::Card => "Card".into(),
            Secret::Page => "Page".into(),
        }
    }

    fn through(&self, contact: usize) -> String {
        format!("{}.Through", self.contacts[contact])
    }
}

pub fn source(town: &Town) -> String {
    let (story, names, mut out) = (town.story(), Names::new(town.story()), Writer::default());
    let device = |key: &String| names.of(Secret::Mod(story.device(key)));
    let between = |Hours { from, until }| format!("between({from}, {until})");

    out.comment(&format!("The telephone network of seed {}.", town.seed));
    for secret in Secret::all(story) {
        let head = head(&names.of(secret), &secret.title(story));
        out.line(match secret {
            Secret::Card => format!("consumable {head} * {}", story.tolls()),
            Secret::Page => format!("filler {head}"),
            _ => format!("item {head}"),
        });
    }

    out.section(
        "A call takes no time here, because a player can always wait for its hour to come round again.",
    );
    out.line(format_args!("state hour: 0 to 23 = {}", Time::START.hour()));
    out.line("action Wait { set hour = (hour + 1) % 24 }");
    out.line("rule between(from: int, until: int) =");
    out.line("  if from < until then hour >= from and hour < until else hour >= from or hour < until");
    let (curfew, exemption) = (between(story.curfew.hours), device(&story.curfew.unless));
    out.line(format_args!("rule dial_tone = not {curfew} or {exemption}"));

    for (index, contact) in story.contacts.values().enumerate() {
        let mut needs = vec!["dial_tone".to_owned(), between(town.listings[index].hours)];
        needs.extend(Secret::clues(story, index).map(|clue| names.of(clue)));
        needs.extend(contact.mods.iter().map(device));
        needs.extend(contact.after.iter().map(|key| names.through(story.contact(key))));
        needs.extend(contact.toll.then(|| "spend(Card)".to_owned()));
        out.gap();
        out.block(format_args!("region {}", head(&names.contacts[index], &contact.name)), |out| {
            out.wrapped("event Through needs", " ", needs.join(" and ").split(' '));
            (1..=contact.holds)
                .for_each(|place| out.line(format_args!("location Secret{place} needs Through")));
        });
    }

    out.gap();
    out.line(format_args!("goal {}", names.through(story.contact(&story.goal))));
    out.comment("Every contact can be reached, also one that holds nothing.");
    let events = (0..story.contacts.len()).map(|contact| format!("{},", names.through(contact)));
    out.wrapped("require reachable [", " ", events.chain(["everything ]".to_owned()]));
    out.finish()
}
