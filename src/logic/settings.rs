//! What the user chooses before a world is made.

use super::{Domain, Head, Logic};
use crate::syntax::{LoadError, Problem, Problems};

/// A `setting` or a `trick`.
#[derive(Clone, Debug)]
pub struct Setting {
    /// Its names.
    pub head: Head,
    /// Its values.
    pub domain: Domain,
    /// Its value when nothing is chosen, after any overrides.
    pub default: i64,
    /// Whether it is a `trick`.
    pub is_trick: bool,
}

/// A `preset`.
#[derive(Clone, Debug)]
pub struct Preset {
    /// Its names.
    pub head: Head,
    pub(super) choices: Vec<PresetChoice>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum PresetChoice {
    Value(usize, i64),
    Preset(usize),
}

/// A value for every setting of one logic, from [`Logic::choose`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Settings(pub(crate) Vec<i64>);

impl Settings {
    /// By position in [`Logic::settings`], each in the range of its [`Domain`].
    pub fn values(&self) -> &[i64] {
        &self.0
    }
}

impl Setting {
    /// What is wrong with giving it this value, if anything.
    pub(super) fn refusal(&self, value: i64) -> Option<String> {
        let range = self.domain.range();
        let (name, low, high) = (&self.head.path, range.low, range.high);
        (!range.contains(value))
            .then(|| format!("`{name}` goes from {low} to {high}, so it cannot be {value}"))
    }
}

impl Logic {
    /// The settings and tricks, in order of declaration.
    pub fn settings(&self) -> &[Setting] {
        &self.program.settings
    }

    /// The presets, in order of declaration.
    pub fn presets(&self) -> &[Preset] {
        &self.program.presets
    }

    /// Starts from the defaults, applies `presets` in order, and then `values`. Both go by position, in
    /// [`presets`](Self::presets) and [`settings`](Self::settings); a value is as in the setting's [`Domain`].
    pub fn choose(&self, presets: &[usize], values: &[(usize, i64)]) -> Result<Settings, LoadError> {
        let mut problems = Problems::default();
        for preset in presets.iter().filter(|&&preset| preset >= self.presets().len()) {
            problems.report(Problem::new(None, format!("this logic has no preset number {preset}")));
        }
        self.check_values(values.iter().copied(), problems)?;
        let values = self.chosen_by(presets, values).into_iter().zip(self.settings());
        Ok(Settings(values.map(|(value, setting)| value.unwrap_or(setting.default)).collect()))
    }

    /// By setting: the value that these valid choices give it, if any.
    pub(crate) fn chosen_by(&self, presets: &[usize], values: &[(usize, i64)]) -> Vec<Option<i64>> {
        // The last choice wins, so going backwards each setting and each preset matters only once.
        let mut pending: Vec<_> = presets.iter().map(|&preset| PresetChoice::Preset(preset)).collect();
        pending.extend(values.iter().map(|&(setting, value)| PresetChoice::Value(setting, value)));
        let mut chosen = vec![None; self.settings().len()];
        let mut applied = vec![false; self.presets().len()];
        while let Some(choice) = pending.pop() {
            match choice {
                PresetChoice::Value(setting, value) => _ = chosen[setting].get_or_insert(value),
                PresetChoice::Preset(preset) if std::mem::replace(&mut applied[preset], true) => {}
                PresetChoice::Preset(preset) => pending.extend(&self.presets()[preset].choices),
            }
        }
        chosen
    }

    /// Fails if `settings` cannot have come from this logic.
    pub(crate) fn check_settings(&self, settings: &Settings) -> Result<(), LoadError> {
        let mut problems = Problems::default();
        if settings.0.len() != self.settings().len() {
            problems.report(Problem::new(None, "these settings were chosen for another logic"));
            return problems.finish(self.sources());
        }
        self.check_values(settings.0.iter().copied().enumerate(), problems)
    }

    fn check_values(
        &self,
        values: impl Iterator<Item = (usize, i64)>,
        mut problems: Problems,
    ) -> Result<(), LoadError> {
        for (index, value) in values {
            let refusal = match self.settings().get(index) {
                Some(setting) => setting.refusal(value),
                None => Some(format!("this logic has no setting number {index}")),
            };
            if let Some(message) = refusal {
                problems.report(Problem::new(None, message));
            }
        }
        problems.finish(self.sources())
    }
}
