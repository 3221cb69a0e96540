//! Points and pairing equations.

use crate::call::{answer, exception, options};
use crate::input::{Bytes, Object, bytes, given_fields, list, view};
use pointgate_bindings::{EquationOptions, PointOptions, of_points};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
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
        return answer(py, || validator.validate_packed(&packed).map(of_points));
    }
    let points = list(&points, "points", |point, place| bytes(point, place))?;
    answer(py, || validator.validate(&points).map(of_points))
}

enum Equation {
    Pairs(Vec<(Bytes, Bytes)>),
    Input(Bytes),
}

impl Equation {
    fn read(equation: &Object<'_>, place: &dyn Display) -> PyResult<Self> {
        match &given_fields(equation, place, &["pairs", "input"], |name| name)?[..] {
            [(name, pairs)] if **name == "pairs" => {
                Ok(Self::Pairs(list(pairs, format_args!("{place}[\"pairs\"]"), read_pair)?))
            }
            [(_, input)] => Ok(Self::Input(bytes(input, format_args!("{place}[\"input\"]"))?)),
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
    let given = given_fields(pair, place, &["g1", "g2"], |name| name)?;
    // An absent point is empty, which is left to the checker to judge.
    let point = |wanted: &str| match given.iter().find(|(name, _)| **name == wanted) {
        Some((_, point)) => bytes(point, format_args!("{place}[{wanted:?}]")),
        None => Ok(PyBytes::new(pair.py(), &[]).into()),
    };
    Ok((point("g1")?, point("g2")?))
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
    answer(py, || checker.check(&equations).map(of_points))
}
