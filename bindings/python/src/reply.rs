//! A reply to Python objects, with no JSON between.

use std::fmt::Display;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyList;
use serde::ser::{self, Impossible, Serialize};

use crate::kept::{Entry, Kept};

/// What `json.loads` would make of the value's JSON.
pub fn objects<'py>(py: Python<'py>, kept: &mut Kept, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    kept.forget_if_full();
    let _pause = CollectorPause::new(py);
    value.serialize(&mut Maker { py, kept, entries: Vec::new() }).map_err(|Failure(error)| *error)
}

/// Holds off the garbage collector, which would search a large reply for cycles many times as it grows.
struct CollectorPause<'py> {
    was_enabled: bool,
    _gil: Python<'py>,
}

impl<'py> CollectorPause<'py> {
    fn new(py: Python<'py>) -> Self {
        // SAFETY: the GIL is held.
        Self { was_enabled: unsafe { ffi::PyGC_Disable() } != 0, _gil: py }
    }
}

impl Drop for CollectorPause<'_> {
    fn drop(&mut self) {
        if self.was_enabled {
            // SAFETY: the GIL is held.
            unsafe { ffi::PyGC_Enable() };
        }
    }
}

#[derive(Debug)]
struct Failure(Box<PyErr>);

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(Box::new(error))
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Failure {}

impl ser::Error for Failure {
    fn custom<T: Display>(message: T) -> Self {
        PyTypeError::new_err(message.to_string()).into()
    }
}

type Made<'py> = Result<Bound<'py, PyAny>, Failure>;

struct Maker<'a, 'py> {
    py: Python<'py>,
    kept: &'a mut Kept,
    /// Those of the unfinished dicts, outermost first.
    entries: Vec<Entry<'py>>,
}

macro_rules! scalars {
    ($($method:ident $type:ty),*) => {$(
        fn $method(self, value: $type) -> Made<'py> {
            Ok(value.into_bound_py_any(self.py)?)
        }
    )*};
}

/// Shapes that no reply has.
macro_rules! refused {
    ($($method:ident($($argument:ty),*) -> $made:ident;)*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<Self::$made, Failure> {
            Err(ser::Error::custom(concat!("a reply cannot ", stringify!($method))))
        }
    )*};
}

impl<'m, 'a, 'py> ser::Serializer for &'m mut Maker<'a, 'py> {
    type Ok = Bound<'py, PyAny>;
    type Error = Failure;
    type SerializeSeq = List<'m, 'a, 'py>;
    type SerializeMap = Dict<'m, 'a, 'py>;
    type SerializeStruct = Dict<'m, 'a, 'py>;
    type SerializeTuple = Impossible<Self::Ok, Failure>;
    type SerializeTupleStruct = Impossible<Self::Ok, Failure>;
    type SerializeTupleVariant = Impossible<Self::Ok, Failure>;
    type SerializeStructVariant = Impossible<Self::Ok, Failure>;

    scalars!(serialize_bool bool, serialize_char char, serialize_f32 f32, serialize_f64 f64);
    scalars!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);
    scalars!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);

    refused! {
        serialize_bytes(&[u8]) -> Ok;
        serialize_unit_struct(&'static str) -> Ok;
        serialize_tuple(usize) -> SerializeTuple;
        serialize_tuple_struct(&'static str, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> SerializeTupleVariant;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> SerializeStructVariant;
    }

    fn serialize_str(self, text: &str) -> Made<'py> {
        Ok(self.kept.string(self.py, text).into_any())
    }

    fn serialize_unit(self) -> Made<'py> {
        Ok(self.py.None().into_bound(self.py))
    }

    fn serialize_none(self) -> Made<'py> {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Made<'py> {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Made<'py> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Made<'py> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Made<'py> {
        self.collect_map([(variant, value)])
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self::SerializeSeq, Failure> {
        Ok(List { list: PyList::empty(self.py), maker: self })
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self::SerializeMap, Failure> {
        Ok(Dict { start: self.entries.len(), key: None, maker: self })
    }

    fn serialize_struct(self, _: &'static str, length: usize) -> Result<Self::SerializeStruct, Failure> {
        self.serialize_map(Some(length))
    }
}

struct List<'m, 'a, 'py> {
    maker: &'m mut Maker<'a, 'py>,
    list: Bound<'py, PyList>,
}

impl<'py> ser::SerializeSeq for List<'_, '_, 'py> {
    type Ok = Bound<'py, PyAny>;
    type Error = Failure;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Failure> {
        Ok(self.list.append(value.serialize(&mut *self.maker)?)?)
    }

    fn end(self) -> Made<'py> {
        Ok(self.list.into_any())
    }
}

struct Dict<'m, 'a, 'py> {
    maker: &'m mut Maker<'a, 'py>,
    start: usize,
    key: Option<Bound<'py, PyAny>>,
}

impl<'py> ser::SerializeMap for Dict<'_, '_, 'py> {
    type Ok = Bound<'py, PyAny>;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Failure> {
        self.key = Some(key.serialize(&mut *self.maker)?);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Failure> {
        let key = self.key.take().expect("a value follows its key");
        let value = value.serialize(&mut *self.maker)?;
        self.maker.entries.push((key, value));
        Ok(())
    }

    fn end(self) -> Made<'py> {
        let Maker { py, kept, entries } = self.maker;
        let dict = kept.dict(*py, &entries[self.start..])?;
        entries.truncate(self.start);
        Ok(dict.into_any())
    }
}

impl<'py> ser::SerializeStruct for Dict<'_, '_, 'py> {
    type Ok = Bound<'py, PyAny>;
    type Error = Failure;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        key: &'static str,
        value: &T,
    ) -> Result<(), Failure> {
        ser::SerializeMap::serialize_entry(self, key, value)
    }

    fn end(self) -> Made<'py> {
        ser::SerializeMap::end(self)
    }
}
