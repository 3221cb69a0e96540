//! What every call has in common: its options, its threads, its exceptions and its report.

use crate::input::{Object, integer_option};
use pointgate_bindings::{Pool, Report};
use pointgate_core::{Error, Options, Warning};
use pointgate_proofs::request::Datum;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyType};

const CLASSES: &str = "pointgate._report";

pub(crate) fn exception(error: Error) -> PyErr {
    match error {
        Error::Randomness(_) => PyOSError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

pub(crate) fn options(soundness_bits: Option<Object<'_>>, identify: bool) -> PyResult<Options> {
    let soundness_bits = soundness_bits.map(|bits| integer_option(&bits, "soundness_bits")).transpose()?;
    Ok(soundness_bits.into_iter().fold(Options::new().identify(identify), Options::soundness_bits))
}

/// Runs `work` on the library's threads, with the GIL released.
pub(crate) fn in_pool<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
    // This takes a lock. While the GIL is held, no other thread can fork and leave its child with that lock taken.
    let pool = Pool::current()?;
    py.detach(|| pool.run(work)).map_err(exception)
}

/// The `Report` of `work`.
pub(crate) fn answer(py: Python<'_>, work: impl FnOnce() -> Result<Report, Error> + Send) -> PyResult<Object<'_>> {
    static REPORT: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    static INVALID: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let report = in_pool(py, work)?;
    let invalid_class = INVALID.import(py, CLASSES, "Invalid")?;
    let invalid = report.invalid.iter().map(|entry| {
        let group = entry.group.map(|group| group.name());
        invalid_class.call1((entry.index, entry.reason.name(), &entry.field, entry.pair, group, &entry.hint))
    });
    let results = report.results.iter().map(|result| to_python(py, result.as_ref().unwrap_or(&Datum::Absent)));
    REPORT.import(py, CLASSES, "Report")?.call1((
        report.invalid.is_empty(),
        report.count,
        invalid.collect::<PyResult<Vec<_>>>()?,
        warnings(py, &report.warnings)?,
        report.soundness_bits,
        report.identities.len(),
        report.method.name(),
        report.points.as_ref().map(|points| points.iter().collect::<Vec<_>>()),
        results.collect::<PyResult<Vec<_>>>()?,
    ))
}

fn to_python<'py>(py: Python<'py>, value: &Datum<'_>) -> PyResult<Object<'py>> {
    match value {
        Datum::Absent | Datum::NotHex => Ok(py.None().into_bound(py)),
        Datum::Bytes(bytes) => (&**bytes).into_bound_py_any(py),
        Datum::Text(text) | Datum::Json(text) => (&**text).into_bound_py_any(py),
        Datum::Flag(flag) => flag.into_bound_py_any(py),
        Datum::Number(number) => number.into_bound_py_any(py),
        Datum::List(entries) => {
            entries.iter().map(|entry| to_python(py, entry)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Datum::Object(members) => {
            let dict = PyDict::new(py);
            for member in members.iter().filter(|member| member.value != Datum::Absent) {
                dict.set_item(member.name, to_python(py, &member.value)?)?;
            }
            Ok(dict.into_any())
        }
    }
}

pub(crate) fn warnings<'py>(py: Python<'py>, warnings: &[Warning]) -> PyResult<Vec<Object<'py>>> {
    static WARNING: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let class = WARNING.import(py, CLASSES, "KeyWarning")?;
    warnings.iter().map(|warning| class.call1((warning.code, &warning.detail))).collect()
}

/// Makes later calls share this many threads, up to 1024. The default, 0, means one for each core.
#[pyfunction]
pub(crate) fn set_threads(threads: Object<'_>) -> PyResult<()> {
    Pool::set_threads(integer_option(&threads, "threads")?).map_err(exception)
}
