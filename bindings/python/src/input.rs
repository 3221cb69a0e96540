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

/// The text of a snarkjs file, if `value` is that text or the object that it was parsed to.
pub(crate) fn json(value: &Object<'_>) -> PyResult<Option<Bytes>> {
    let text = match value.cast::<PyString>() {
        // Hex stands for bytes, and is refused as it is everywhere else.
        Ok(text) if !text.to_string_lossy().starts_with("0x") => value.clone(),
        _ if value.cast::<PyMapping>().is_ok() => value.py().import("json")?.call_method1("dumps", (value,))?,
        _ => return Ok(None),
    };
    Ok(Some(text.call_method1("encode", ("utf-8", "replace"))?.cast_into::<PyBytes>()?.into()))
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

pub(crate) fn slices(list: &[Bytes]) -> impl Iterator<Item = &[u8]> {
    list.iter().map(|bytes| &**bytes)
}

/// One field of an item. `None` is the same as leaving it out.
pub(crate) struct Field<'a, 'py> {
    item: &'a dyn Display,
    name: &'static str,
    pub value: Option<Object<'py>>,
}

impl Display for Field<'_, '_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}[{:?}]", self.item, self.name)
    }
}

impl<'py> Field<'_, 'py> {
    pub fn optional_bytes(&self) -> PyResult<Option<Bytes>> {
        self.value.as_ref().map(|value| bytes(value, self)).transpose()
    }

    /// An absent field is empty, which is left to the verifier to judge.
    pub fn bytes(&self) -> PyResult<Bytes> {
        Ok(self.optional_bytes()?.unwrap_or_else(|| Python::attach(|py| PyBytes::new(py, &[]).into())))
    }

    pub fn list<T>(&self, read: impl Fn(&Object<'py>, &dyn Display) -> PyResult<T>) -> PyResult<Vec<T>> {
        self.value.as_ref().map_or(Ok(Vec::new()), |value| list(value, self, read))
    }

    pub fn byte_strings(&self) -> PyResult<Vec<Bytes>> {
        self.list(|entry, place| bytes(entry, place))
    }
}

/// The fields of an item. Any other key is an error: a misspelt `versioned_hash` must not pass silently.
pub(crate) fn fields<'a, 'py, const N: usize>(
    item: &Object<'py>,
    place: &'a dyn Display,
    names: [&'static str; N],
) -> PyResult<[Field<'a, 'py>; N]> {
    let mapping = item.cast::<PyMapping>().map_err(|_| wrong_type(item, place, "a dict"))?;
    let mut fields = names.map(|name| Field { item: place, name, value: None });
    for entry in mapping.items()? {
        let (key, value): (Object<'py>, Object<'py>) = entry.extract()?;
        let name = key.extract::<&str>().ok();
        let Some(field) = fields.iter_mut().find(|field| Some(field.name) == name) else {
            let message = format!("{place} has the unknown field {key:?}; accepted: {}", names.join(", "));
            return Err(PyValueError::new_err(message));
        };
        field.value = (!value.is_none()).then_some(value);
    }
    Ok(fields)
}
