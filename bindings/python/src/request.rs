//! Python objects to the JSON of a request, which the core then reads as strictly as any other.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyDict, PyFloat, PyList, PyMapping, PyString};
use pyo3::{PyErr, intern};
use rado::query::Request;

/// Far deeper than any request, and yet shallow enough for the smallest stack. It also ends cycles.
const MOST_DEPTH: usize = 12;

/// A text that passes the core's limit on length is cut short, and refused there.
pub fn to_json(request: &Bound<PyAny>) -> PyResult<String> {
    let mut writer = Writer(Vec::with_capacity(256));
    writer.value(request, 0)?;
    Ok(String::from_utf8(writer.0)?)
}

struct Writer(Vec<u8>);

impl Writer {
    fn value(&mut self, value: &Bound<PyAny>, depth: usize) -> PyResult<()> {
        let py = value.py();
        if let Ok(text) = value.cast::<PyString>() {
            self.scalar(text.to_str()?)
        } else if value.is_none() {
            self.scalar(())
        } else if let Ok(truth) = value.cast::<PyBool>() {
            self.scalar(truth.is_true())
        } else if depth > MOST_DEPTH {
            Err(PyValueError::new_err(format!("the request nests more than {MOST_DEPTH} deep")))
        } else if let Ok(dict) = value.cast_exact::<PyDict>() {
            self.each(*b"{}", dict.iter(), |writer, (key, value)| writer.entry(&key, &value, depth))
        } else if let Ok(list) = value.cast_exact::<PyList>() {
            self.each(*b"[]", list.iter(), |writer, item| writer.value(&item, depth + 1))
        } else if let Ok(number) = value.extract::<i64>() {
            self.scalar(number)
        } else if value.is_instance_of::<PyFloat>() || value.hasattr(intern!(py, "__index__"))? {
            // A seed may have any number of digits, and `nan` must not pass for `null`.
            self.0.extend(value.str()?.to_str()?.bytes());
            Ok(())
        } else if let Ok(mapping) = value.cast::<PyMapping>() {
            self.each(*b"{}", mapping.items()?.iter(), |writer, entry| {
                writer.entry(&entry.get_item(0)?, &entry.get_item(1)?, depth)
            })
        } else {
            let is_bytes = value.is_instance_of::<PyBytes>() || value.is_instance_of::<PyByteArray>();
            let items = value.try_iter().ok().filter(|_| !is_bytes).ok_or_else(|| misfit(value, "hold"))?;
            self.each(*b"[]", items, |writer, item| writer.value(&item?, depth + 1))
        }
    }

    fn scalar(&mut self, value: impl serde::Serialize) -> PyResult<()> {
        serde_json::to_writer(&mut self.0, &value).expect("a vector takes any scalar");
        Ok(())
    }

    fn entry(&mut self, key: &Bound<PyAny>, value: &Bound<PyAny>, depth: usize) -> PyResult<()> {
        self.scalar(key.cast::<PyString>().map_err(|_| misfit(key, "have as a key"))?.to_str()?)?;
        self.0.push(b':');
        self.value(value, depth + 1)
    }

    fn each<T>(
        &mut self,
        [open, close]: [u8; 2],
        parts: impl Iterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> PyResult<()>,
    ) -> PyResult<()> {
        self.0.push(open);
        for (index, part) in parts.enumerate() {
            if self.0.len() > Request::MAX_BYTES {
                break;
            }
            if index > 0 {
                self.0.push(b',');
            }
            write(self, part)?;
        }
        self.0.push(close);
        Ok(())
    }
}

fn misfit(value: &Bound<PyAny>, role: &str) -> PyErr {
    PyTypeError::new_err(format!("a request cannot {role} a value of {}", value.get_type()))
}
