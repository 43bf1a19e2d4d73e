//! What the game tells of the player's progress. No script words it, so no edit can hide a clue.

use crate::common::Failure;
use crate::logic::Secret;
use crate::phone::Phone;

impl Phone<'_> {
    /// Tells of a secret just found, by a player who had so many `pages` before it.
    pub fn announce(&mut self, secret: Secret, pages: usize) {
        let story = self.story();
        match secret {
            Secret::Number(contact) => self.show(format_args!("+ Number: {}", self.entry(contact))),
            Secret::Code { contact, part } => {
                self.show(format_args!("+ Code: {}", story.contacts[contact].name));
                self.speak(&self.riddle(contact, part));
            }
            Secret::Mod(device) => {
                self.show(format_args!("+ Mod: {}", self.manual(device)));
                self.speak(&story.mods[device].about);
            }
            Secret::Card => self.show("+ A calling card, good for one toll line"),
            Secret::Page => {
                let page = pages % story.logbook.len();
                self.show(format_args!("+ Logbook, page {}", page + 1));
                self.speak(&story.logbook[page]);
            }
        }
    }

    pub fn notes(&mut self) {
        let (story, secrets) = (self.story(), self.secrets());
        let is_known =
            |&contact: &usize| story.contacts[contact].listed || secrets.contains(&Secret::Number(contact));
        let (done, to_call): (Vec<_>, Vec<_>) =
            (0..story.contacts.len()).partition(|&contact| self.memory_of(contact).through);
        self.show("To call (* answers at this hour)");
        for contact in to_call {
            let has_code = secrets
                .iter()
                .any(|secret| matches!(*secret, Secret::Code { contact: of, .. } if of == contact));
            if is_known(&contact) {
                let mark = if self.is_in(contact) { '*' } else { ' ' };
                self.show(format_args!("{mark} {}{}", self.entry(contact), self.remarks(contact)));
            } else if has_code {
                self.show(format_args!("  ???-????  {:11}  {}", "", story.contacts[contact].name));
            }
            if has_code || self.memory_of(contact).probed {
                self.riddles(contact).iter().for_each(|riddle| self.show(format_args!("{:27}{riddle}", "")));
            }
        }
        let mods: Vec<_> = self.mods().map(|device| self.manual(device)).collect();
        self.section("Done", done.into_iter().map(|contact| self.entry(contact)).collect());
        self.section("Mods", mods);
        self.show(format_args!("Calling cards: {}", self.count(Secret::Card)));
        if !self.has_won() && !secrets.contains(&Secret::Mod(story.device(&story.curfew.unless))) {
            self.show(format_args!("Curfew, when no call goes out: {}", story.curfew.hours));
        }
    }

    pub fn logbook(&mut self) {
        let pages = self.story().logbook.iter().take(self.count(Secret::Page));
        for (index, page) in pages.enumerate() {
            self.show(format_args!("Page {}", index + 1));
            self.speak(page);
        }
        self.section("Awards", self.state.awards.iter().cloned().collect());
        self.show(self.score());
    }

    /// Asks Rado whom the player can get through to with what they have, and prefers one whose code they got
    /// wrong, and then one who is in.
    pub fn hint(&mut self) -> Result<(), Failure> {
        let (story, listings) = (self.story(), &self.network.town.listings);
        let next = self.network.next_contacts(&self.secrets(), &self.through())?;
        let Some(contact) = next
            .into_iter()
            .max_by_key(|&contact| (self.memory_of(contact).had_wrong_code, self.is_in(contact)))
        else {
            self.show("! There is nobody left for you to get through to.");
            return Ok(());
        };
        self.show(format_args!("! You have what it takes: {}", self.entry(contact)));
        let keys: String =
            story.contacts[contact].mods.iter().filter_map(|key| story.mods[key].keys.as_deref()).collect();
        if !keys.is_empty() {
            self.show(format_args!("! Dial {keys} before the number."));
        }
        if self.memory_of(contact).had_wrong_code {
            self.show(format_args!("! The code works out as {}.", listings[contact].passcode()));
        }
        Ok(())
    }

    pub fn tell_of_victory(&mut self) {
        self.show(format!("+ The network is retaken, on {}.", self.state.time));
        self.show(self.score());
        self.show("! The lines stay open. Call whomever you like, or `quit`.");
    }

    /// The names of the contacts that must come before this one, if any are left.
    pub fn awaited(&self, contact: usize) -> Option<String> {
        let story = self.story();
        let left =
            story.contacts[contact].after.iter().filter(|key| !self.memory_of(story.contact(key)).through);
        let names: Vec<_> = left.map(|key| story.contacts[key].name.as_str()).collect();
        (!names.is_empty()).then(|| names.join(", "))
    }

    /// Each part of a contact's code, as far as the player has it.
    pub fn riddles(&self, contact: usize) -> Vec<String> {
        (0..self.network.town.listings[contact].code.len()).map(|part| self.riddle(contact, part)).collect()
    }

    fn riddle(&self, contact: usize, part: usize) -> String {
        let code = &self.network.town.listings[contact].code;
        let is_found = self.count(Secret::Code { contact, part }) > 0;
        let riddle = if is_found { &code[part].riddle } else { "not found yet" };
        if code.len() == 1 {
            format!("code {riddle}")
        } else {
            format!("part {} of {}, {riddle}", part + 1, code.len())
        }
    }

    fn is_in(&self, contact: usize) -> bool {
        self.network.town.listings[contact].hours.contain(self.state.time)
    }

    fn entry(&self, contact: usize) -> String {
        let listing = &self.network.town.listings[contact];
        format!("{}  {:11}  {}", listing.number, listing.hours, self.story().contacts[contact].name)
    }

    /// What the player has found out that a contact asks for.
    fn remarks(&self, index: usize) -> String {
        let (story, contact) = (self.story(), &self.story().contacts[index]);
        let mut remarks: Vec<_> = contact.toll.then(|| "toll".to_owned()).into_iter().collect();
        if self.memory_of(index).probed {
            remarks.extend(contact.mods.iter().map(|key| story.mods[key].name.clone()));
            remarks.extend(self.awaited(index).map(|earlier| format!("after {earlier}")));
            remarks.extend(
                (1..=contact.wary).contains(&self.memory_of(index).calls).then(|| "keep calling".to_owned()),
            );
        }
        if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join("; ")) }
    }

    fn manual(&self, device: usize) -> String {
        let device = &self.story().mods[device];
        match &device.keys {
            Some(keys) => format!("{}; dial {keys} before a number", device.name),
            None => format!("{}; always on", device.name),
        }
    }

    fn section(&mut self, title: &str, lines: Vec<String>) {
        if !lines.is_empty() {
            self.show(format_args!("{title}\n  {}", lines.join("\n  ")));
        }
    }

    fn score(&self) -> String {
        let pages = self.network.secrets.iter().flatten().filter(|&&secret| secret == Secret::Page).count();
        let (contacts, awards) = (self.story().contacts.len(), self.network.town.content.awards().len());
        format!(
            "Contacts {} of {contacts}, pages {} of {pages}, awards {} of {awards}",
            self.through().len(),
            self.count(Secret::Page),
            self.state.awards.len()
        )
    }
}
