//! The one call behind the typed function of every scheme.

use crate::call::{answer, exception};
use crate::input::{Object, bytes, bytes_or_text, given_fields, integer, integer_option, list, wrong_type};
use crate::key::{Key, KzgSetup};
use pointgate_bindings::bytes_or_json;
use pointgate_core::Options;
use pointgate_proofs::request::{Datum, Field, Kind, Member};
use pointgate_proofs::schemes::{self, Context};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyMapping, PyString};
use std::fmt::Display;

/// Verifies items of the scheme of this name. Call the scheme's own function instead.
#[pyfunction]
pub(crate) fn verify<'py>(
    scheme: &str,
    items: Object<'py>,
    options: Bound<'py, PyDict>,
    kzg_setup: Option<Bound<'py, KzgSetup>>,
) -> PyResult<Object<'py>> {
    let scheme = schemes::named(scheme).map_err(exception)?;
    let mut context = Context::new(kzg_setup.map(|setup| setup.get().0), None);
    let mut draft = scheme.draft();
    for (field, value) in given_fields(&options, "the call", &scheme.fields, |field| field.name)? {
        let value = match (field.kind, value.cast::<Key>()) {
            (_, Ok(key)) if scheme.key.is_some_and(|kind| kind.field.name == field.name) => {
                context.key = Some(key.get().0.clone());
                continue;
            }
            (Kind::Number, _) => integer_option::<u64>(&value, field.name)?.into(),
            (kind, _) => datum(&kind, &value, &field.name)?,
        };
        draft.options([field.with(value)]).map_err(exception)?;
    }
    let read_item = |item: &Object<'py>, place: &dyn Display| match scheme.item.fields() {
        [first, ..]
            if (scheme.takes_binary_body || scheme.item.fields().len() == 1) && item.cast::<PyMapping>().is_err() =>
        {
            Ok(vec![first.with(datum(&first.kind, item, place)?)])
        }
        fields => members(fields, item, place),
    };
    for item in list(&items, "items", read_item)? {
        draft.item(item).map_err(exception)?;
    }
    let request = draft.finish();
    answer(items.py(), || scheme.verify(&request, &context, Options::new()))
}

fn members(fields: &[Field], object: &Object<'_>, place: &dyn Display) -> PyResult<Vec<Member<'static>>> {
    let read = |(field, value): (&Field, Object<'_>)| {
        Ok(field.with(datum(&field.kind, &value, &format_args!("{place}[{:?}]", field.name))?))
    };
    given_fields(object, place, fields, |field| field.name)?.into_iter().map(read).collect()
}

fn datum(kind: &Kind, value: &Object<'_>, place: &dyn Display) -> PyResult<Datum<'static>> {
    Ok(match kind {
        // A list of texts holds public inputs, which are numbers.
        Kind::List(Kind::Text) => {
            Datum::list(list(value, place, |entry, place| match entry.is_instance_of::<PyInt>() {
                true => Ok(entry.call_method1("__format__", ("#x",))?.extract::<String>()?.into()),
                false => datum(&Kind::Text, entry, place),
            })?)
        }
        Kind::List(kind) => Datum::list(list(value, place, |entry, place| datum(kind, entry, place))?),
        Kind::Object(_, fields) => members(fields, value, place)?.into(),
        Kind::Name(_) | Kind::Text => {
            let text = value.cast::<PyString>().map_err(|_| wrong_type(value, place, "a str"))?;
            text.to_string_lossy().into_owned().into()
        }
        Kind::Flag { .. } => value.extract::<bool>().map_err(|_| wrong_type(value, place, "a bool"))?.into(),
        // A number that no `u64` holds is its item's fault: it reads as one that is too large.
        Kind::Number => integer(value, place)?.unwrap_or(u64::MAX).into(),
        Kind::Bytes => bytes(value, place)?.to_vec().into(),
        Kind::Json => Datum::Json(String::from_utf8_lossy(&bytes_or_text(value, place)?).into_owned().into()),
        Kind::BytesOrJson { .. } => {
            let file = bytes_or_text(value, place)?;
            match bytes_or_json(&file) {
                Datum::Json(text) => Datum::Json(text.into_owned().into()),
                _ => file.to_vec().into(),
            }
        }
    })
}
