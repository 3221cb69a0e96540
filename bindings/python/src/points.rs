//! Points and pairing equations.

use crate::call::{answer, exception, options};
use crate::input::{Bytes, Object, bytes, fields, list, view};
use pointgate_bindings::{EquationOptions, PointOptions};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::fmt::Display;

/// Checks that each point is canonically encoded, on its curve and in the subgroup.
///
/// `points` is a list of points, or one bytes-like object that holds them back to back. Set `reject_identity` for
/// public keys and setups. With `output_encoding`, the report's `points` holds the valid ones in that encoding.
#[pyfunction]
#[pyo3(signature = (points, *, curve, group, encoding=None, output_encoding=None, method=None, reject_identity=false,
    subgroup=true, soundness_bits=None, identify=true))]
pub(crate) fn validate<'py>(
    points: Object<'py>,
    curve: &str,
    group: &str,
    encoding: Option<&str>,
    output_encoding: Option<&str>,
    method: Option<&str>,
    reject_identity: bool,
    subgroup: bool,
    soundness_bits: Option<Object<'py>>,
    identify: bool,
) -> PyResult<Object<'py>> {
    let point_options = PointOptions { curve, group, encoding, output_encoding, method, reject_identity, subgroup };
    let validator = point_options.validator(options(soundness_bits, identify)?).map_err(exception)?;
    let py = points.py();
    // An array of two dimensions is a list of its rows.
    if view(&points).map_or(Ok(false), |view| view.getattr("ndim")?.eq(1))? {
        let packed = bytes(&points, "points")?;
        return answer(py, || validator.validate_packed(&packed));
    }
    let points = list(&points, "points", |point, place| bytes(point, place))?;
    answer(py, || validator.validate(&points))
}

enum Equation {
    Pairs(Vec<(Bytes, Bytes)>),
    Input(Bytes),
}

impl Equation {
    fn read(equation: &Object<'_>, place: &dyn Display) -> PyResult<Self> {
        let [pairs, input] = fields(equation, place, ["pairs", "input"])?;
        match (&pairs.value, input.optional_bytes()?) {
            (Some(_), None) => Ok(Self::Pairs(pairs.list(read_pair)?)),
            (None, Some(input)) => Ok(Self::Input(input)),
            _ => Err(PyValueError::new_err(format!("{place} must have either pairs or input"))),
        }
    }

    fn borrowed(&self) -> pointgate_core::Equation<'_> {
        match self {
            Self::Pairs(pairs) => {
                pointgate_core::Equation::Pairs(pairs.iter().map(|(g1, g2)| (&**g1, &**g2)).collect())
            }
            Self::Input(input) => pointgate_core::Equation::Input(input),
        }
    }
}

fn read_pair(pair: &Object<'_>, place: &dyn Display) -> PyResult<(Bytes, Bytes)> {
    let [g1, g2] = fields(pair, place, ["g1", "g2"])?;
    Ok((g1.bytes()?, g2.bytes()?))
}

/// Validates the points of each equation, and checks that its product of pairings is 1.
///
/// An equation is `{"pairs": [{"g1": ..., "g2": ...}, ...]}`, or `{"input": ...}` with the pairs back to back. With
/// the encoding `evm`, that is the precompile's call data.
#[pyfunction]
#[pyo3(signature = (equations, *, curve, encoding=None, algorithm=None, reject_identity=false, soundness_bits=None,
    identify=true))]
pub(crate) fn pairing_check<'py>(
    py: Python<'py>,
    equations: Object<'py>,
    curve: &str,
    encoding: Option<&str>,
    algorithm: Option<&str>,
    reject_identity: bool,
    soundness_bits: Option<Object<'py>>,
    identify: bool,
) -> PyResult<Object<'py>> {
    let equation_options = EquationOptions { curve, encoding, algorithm, reject_identity };
    let checker = equation_options.checker(options(soundness_bits, identify)?).map_err(exception)?;
    let equations = list(&equations, "equations", Equation::read)?;
    let equations: Vec<_> = equations.iter().map(Equation::borrowed).collect();
    answer(py, || checker.check(&equations))
}
