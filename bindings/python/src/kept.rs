//! Parts of earlier replies, which make later ones cheap. No answer is kept, and nothing that a caller can change.
//!
//! A reply is mostly names, and a kept string needs no allocation and knows its hash. Its dicts have the same keys
//! again and again, and copying a dict is far quicker than growing one.

use std::collections::hash_map::Entry as Slot;
use std::hash::Hasher;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use rustc_hash::{FxHashMap, FxHasher};

/// Longer strings are messages and whole files, which do not come back.
const LONGEST: usize = 160;
/// The most strings, shapes and entries of templates, in all.
const MOST: usize = 1 << 17;

/// A key and its value.
pub type Entry<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>);

#[derive(Default)]
pub struct Kept {
    strings: FxHashMap<Box<str>, Py<PyString>>,
    /// By a hash of the addresses of the keys. Many are seen only once, so the second sight makes the template.
    shapes: FxHashMap<u64, Option<Template>>,
    template_entries: usize,
}

/// A dict whose values are short strings or `None`, and its entries.
struct Template {
    dict: Py<PyDict>,
    entries: Vec<(Py<PyAny>, Py<PyAny>)>,
}

impl Kept {
    pub fn forget_if_full(&mut self) {
        if self.strings.len() + self.shapes.len() + self.template_entries > MOST {
            *self = Self::default();
        }
    }

    pub fn string<'py>(&mut self, py: Python<'py>, text: &str) -> Bound<'py, PyString> {
        if let Some(kept) = self.strings.get(text) {
            return kept.bind(py).clone();
        }
        let string = PyString::new(py, text);
        if text.len() <= LONGEST {
            self.strings.insert(text.into(), string.clone().unbind());
        }
        string
    }

    pub fn dict<'py>(&mut self, py: Python<'py>, entries: &[Entry<'py>]) -> PyResult<Bound<'py, PyDict>> {
        let mut shape = FxHasher::default();
        entries.iter().for_each(|(key, _)| shape.write_usize(key.as_ptr().addr()));
        let template = match self.shapes.entry(shape.finish()) {
            Slot::Vacant(first_sight) => {
                first_sight.insert(None);
                return grow(py, entries);
            }
            Slot::Occupied(seen) => match seen.into_mut() {
                Some(template) => template,
                none => {
                    self.template_entries += entries.len();
                    none.insert(Template::of(py, entries)?)
                }
            },
        };
        let pairs = entries.iter().zip(&template.entries);
        if entries.len() != template.entries.len() || !pairs.clone().all(|((key, _), (kept, _))| key.is(kept))
        {
            return grow(py, entries);
        }
        let dict = template.dict.bind(py).copy()?;
        for ((key, value), _) in pairs.filter(|((_, value), (_, kept))| !value.is(kept)) {
            dict.set_item(key, value)?;
        }
        Ok(dict)
    }
}

impl Template {
    fn of<'py>(py: Python<'py>, entries: &[Entry<'py>]) -> PyResult<Self> {
        let harmless = |(key, value): &Entry<'py>| {
            let is_short = value.is_instance_of::<PyString>() && value.len().is_ok_and(|it| it <= LONGEST);
            (key.clone(), if is_short { value.clone() } else { py.None().into_bound(py) })
        };
        let entries: Vec<_> = entries.iter().map(harmless).collect();
        let dict = grow(py, &entries)?.unbind();
        Ok(Self {
            dict,
            entries: entries.into_iter().map(|(key, value)| (key.unbind(), value.unbind())).collect(),
        })
    }
}

fn grow<'py>(py: Python<'py>, entries: &[Entry<'py>]) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    entries.iter().try_for_each(|(key, value)| dict.set_item(key, value))?;
    Ok(dict)
}
