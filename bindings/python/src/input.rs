//! Python's objects, as values that stay unchanged while the GIL is released.

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyByteArray, PyBytes, PyMapping, PyMemoryView, PyString};
use std::fmt::Display;

pub(crate) type Object<'py> = Bound<'py, PyAny>;
pub(crate) type Bytes = PyBackedBytes;

pub(crate) fn wrong_type(value: &Object<'_>, place: impl Display, wanted: &str) -> PyErr {
    match value.get_type().name() {
        Ok(given) => PyTypeError::new_err(format!("{place} must be {wanted}, not {given}")),
        Err(error) => error,
    }
}

/// The object's buffer, unless it has none or that holds the addresses of other objects.
pub(crate) fn view<'py>(value: &Object<'py>) -> Option<Bound<'py, PyMemoryView>> {
    PyMemoryView::from(value)
        .ok()
        .filter(|view| view.getattr("format").and_then(|format| format.ne("O")).unwrap_or(false))
}

/// `bytes` are shared. Any other buffer is copied, since another thread could write to it.
pub(crate) fn bytes(value: &Object<'_>, place: impl Display) -> PyResult<Bytes> {
    if let Ok(bytes) = value.cast::<PyBytes>() {
        return Ok(bytes.clone().into());
    }
    let view = view(value).ok_or_else(|| wrong_type(value, place, "bytes-like"))?;
    Ok(view.call_method0("tobytes")?.cast_into::<PyBytes>()?.into())
}

/// A file's contents: as bytes, as text, or as the object that its JSON was parsed to.
pub(crate) fn bytes_or_text(value: &Object<'_>, place: impl Display) -> PyResult<Bytes> {
    let text = match value.cast::<PyString>() {
        // Hex stands for bytes, and is refused as it is everywhere else.
        Ok(text) if !text.to_string_lossy().starts_with("0x") => value.clone(),
        _ if value.cast::<PyMapping>().is_ok() => value.py().import("json")?.call_method1("dumps", (value,))?,
        _ => return bytes(value, place),
    };
    Ok(text.call_method1("encode", ("utf-8", "replace"))?.cast_into::<PyBytes>()?.into())
}

/// `None` if the value is an integer that `T` cannot hold.
pub(crate) fn integer<T: TryFrom<u64>>(value: &Object<'_>, place: impl Display) -> PyResult<Option<T>> {
    match value.extract::<u64>() {
        Ok(integer) => Ok(integer.try_into().ok()),
        Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => Ok(None),
        Err(_) => Err(wrong_type(value, place, "an int")),
    }
}

pub(crate) fn integer_option<T: TryFrom<u64>>(value: &Object<'_>, name: &str) -> PyResult<T> {
    integer(value, name)?.ok_or_else(|| PyValueError::new_err(format!("{name} is negative or too large")))
}

/// `read` of each entry, which is also told its place.
pub(crate) fn list<'py, T>(
    value: &Object<'py>,
    place: impl Display,
    read: impl Fn(&Object<'py>, &dyn Display) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    // These can be iterated, and an empty one that was meant as an item would pass as a valid list of none.
    let is_one_value = value.is_instance_of::<PyBytes>()
        || value.is_instance_of::<PyByteArray>()
        || value.is_instance_of::<PyMemoryView>()
        || value.is_instance_of::<PyString>()
        || value.cast::<PyMapping>().is_ok();
    let entries = value.try_iter().ok().filter(|_| !is_one_value).ok_or_else(|| wrong_type(value, &place, "a list"))?;
    entries.enumerate().map(|(index, entry)| read(&entry?, &format_args!("{place}[{index}]"))).collect()
}

/// The entries of a dict, each with the field that it names. `None` is the same as leaving one out. Any other key is an
/// error: a misspelt `versioned_hash` must not pass silently.
pub(crate) fn given_fields<'a, 'py, F>(
    dict: &Object<'py>,
    place: impl Display,
    fields: &'a [F],
    name_of: impl Fn(&F) -> &str,
) -> PyResult<Vec<(&'a F, Object<'py>)>> {
    let mapping = dict.cast::<PyMapping>().map_err(|_| wrong_type(dict, &place, "a dict"))?;
    let mut given = Vec::new();
    for entry in mapping.items()? {
        let (key, value): (Object<'py>, Object<'py>) = entry.extract()?;
        let name = key.extract::<&str>().ok();
        let Some(field) = fields.iter().find(|field| Some(name_of(field)) == name) else {
            let accepted = Vec::from_iter(fields.iter().map(name_of)).join(", ");
            return Err(PyValueError::new_err(format!("{place} has the unknown field {key:?}; accepted: {accepted}")));
        };
        given.extend((!value.is_none()).then_some((field, value)));
    }
    Ok(given)
}
