//! Choosing settings by name.

use fixedbitset::FixedBitSet;

use super::Request;
use super::error::Result;
use super::names::{Names, given_twice};
use crate::{Logic, Settings};

/// A logic, with the names of its settings and presets.
pub(super) struct Loaded {
    pub logic: Logic,
    settings: Names<usize>,
    presets: Names<usize>,
}

impl Loaded {
    pub fn new(logic: Logic) -> Self {
        Self { logic, settings: Names::default(), presets: Names::default() }
    }

    pub fn setting(&self, name: &str) -> Result<usize> {
        self.settings.find(
            "setting",
            name,
            self.logic.settings().iter().map(|setting| &setting.head).enumerate(),
        )
    }

    pub fn preset(&self, name: &str) -> Result<usize> {
        self.presets.find("preset", name, self.logic.presets().iter().map(|preset| &preset.head).enumerate())
    }

    pub fn choose(&self, request: &Request) -> Result<Settings> {
        let presets = request.presets.iter().map(|name| self.preset(name)).collect::<Result<Vec<_>>>()?;
        let mut values: Vec<(usize, i64)> = Vec::with_capacity(request.settings.len());
        let mut seen = FixedBitSet::with_capacity(self.logic.settings().len());
        for (name, value) in &request.settings {
            let index = self.setting(name)?;
            let setting = &self.logic.settings()[index];
            if seen.put(index) {
                return given_twice(&setting.head, "settings");
            }
            values.push((index, value.number(&setting.head, &setting.domain)?));
        }
        Ok(self.logic.choose(&presets, &values)?)
    }

    /// `settings` with every trick at its highest, unless they already are.
    pub fn with_every_trick(&self, settings: &Settings) -> Result<Option<Settings>> {
        let raised = self.logic.settings().iter().zip(settings.values());
        let raised = raised
            .map(|(setting, &value)| if setting.is_trick { setting.domain.range().high } else { value });
        if raised.clone().eq(settings.values().iter().copied()) {
            return Ok(None);
        }
        Ok(Some(self.logic.choose(&[], &raised.enumerate().collect::<Vec<_>>())?))
    }
}
