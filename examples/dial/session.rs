//! The input loop, and saving as it goes.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use clap::builder::styling::{AnsiColor, Style};
use rado::kit::DataError;

use crate::common::{Failure, printable};
use crate::phone::Phone;
use crate::state::Saved;

pub struct Session<'a> {
    pub phone: Phone<'a>,
    /// Where the game is saved after each line.
    pub file: Option<PathBuf>,
    /// Whether to print the input, as a terminal would have.
    pub echo: bool,
}

impl Session<'_> {
    /// Plays until `quit` or the end of the input.
    pub fn run(
        &mut self,
        input: impl BufRead,
        mut print: impl FnMut(&str) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.file.iter().try_for_each(|file| self.write(file))?;
        print(&styled(&format!(
            "Dial Tone, seed {}\n\n{}",
            self.phone.network.town.seed,
            self.phone.opening()
        )))?;
        let (mut lines, mut is_warned) = (input.split(b'\n'), false);
        loop {
            print(&format!("\n{}", self.phone.prompt()))?;
            let Some(bytes) = lines.next() else { return print("\n") };
            let bytes = bytes.map_err(|error| Failure::BadInput(format!("standard input: {error}")))?;
            let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_lowercase();
            if self.echo {
                print(&format!("{}\n", printable(&line)))?;
            }
            let is_quit = matches!(line.as_str(), "quit" | "exit" | "q");
            let reply = match line.as_str() {
                _ if is_quit && (is_warned || !self.has_much_to_lose()) => return Ok(()),
                _ if is_quit => "! This game is not saved. Type `save`, or `quit` again.".into(),
                "save" => self.start_saving(),
                _ => self.phone.input(&line)? + &self.save().err().unwrap_or_default(),
            };
            is_warned = is_quit;
            print(&styled(&reply))?;
        }
    }

    fn has_much_to_lose(&self) -> bool {
        self.file.is_none() && !self.phone.through().is_empty() && !self.phone.has_won()
    }

    /// Saves to a new file in the current folder, unless the game has one.
    fn start_saving(&mut self) -> String {
        let name = |copy| PathBuf::from(format!("dial-{copy}.json"));
        let file = self.file.take().or_else(|| (1..u32::MAX).map(name).find(|file| !file.exists()));
        let reply = file.as_ref().map(|file| {
            format!("! Saved, as it will be after each move. Resume with --save {}", file.display())
        });
        self.file = file;
        self.save().err().or(reply).unwrap_or_default()
    }

    /// A failure is told and the game goes on, unsaved: a full disk is no reason to throw it away.
    fn save(&mut self) -> Result<(), String> {
        let Some(file) = self.file.take() else { return Ok(()) };
        self.write(&file).map_err(|error| format!("! The game is not saved: {error}"))?;
        self.file = Some(file);
        Ok(())
    }

    fn write(&self, file: &Path) -> Result<(), DataError> {
        let network = self.phone.network;
        Saved { seed: network.town.seed, state: self.phone.state.clone(), hidden: network.hidden() }
            .write(file)
    }
}

/// Dims noises, and colours finds and advice.
pub fn styled(text: &str) -> String {
    let paint = |line: String| {
        let style = match line.chars().next() {
            Some('[') => Style::new().dimmed(),
            Some('+') => AnsiColor::Green.on_default(),
            Some('!') => AnsiColor::Yellow.on_default(),
            _ => Style::new(),
        };
        format!("{style}{line}{style:#}\n")
    };
    text.lines().map(str::trim_end).map(printable).map(paint).collect()
}
