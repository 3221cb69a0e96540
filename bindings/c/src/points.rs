//! Points and pairing equations.

use crate::call::{Failure, Options, Status, answer, in_pool, library_options};
use crate::input::{Bytes, Text, each, required};
use crate::report::Report;
use pointgate_bindings::of_points;
use pointgate_core::Validator;
use std::mem::MaybeUninit;

#[repr(C)]
pub struct PointOptions {
    curve: Text,
    group: Text,
    encoding: Text,
    output_encoding: Text,
    method: Text,
    reject_identity: bool,
    skip_subgroup: bool,
}

fn validator(points: Option<&PointOptions>, options: Option<&Options>) -> Result<Validator, Failure> {
    let points = required(points, "point_options")?;
    let points = pointgate_bindings::PointOptions {
        curve: points.curve.required("curve")?,
        group: points.group.required("group")?,
        encoding: points.encoding.optional("encoding")?,
        output_encoding: points.output_encoding.optional("output_encoding")?,
        method: points.method.optional("method")?,
        reject_identity: points.reject_identity,
        subgroup: !points.skip_subgroup,
    };
    Ok(points.validator(library_options(options))?)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_validate(
    points: *const Bytes,
    count: usize,
    point_options: Option<&PointOptions>,
    options: Option<&Options>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> Status {
    answer(report, || {
        let validator = validator(point_options, options)?;
        // SAFETY: by the contract, `points` is null or has `count` entries.
        let points = unsafe { each(points, count, "points", |point| point.get("a point")) }?;
        in_pool(|| validator.validate(&points).map(of_points))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_validate_packed(
    packed: Bytes,
    point_options: Option<&PointOptions>,
    options: Option<&Options>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> Status {
    answer(report, || {
        let validator = validator(point_options, options)?;
        let packed = packed.get("packed")?;
        in_pool(|| validator.validate_packed(packed).map(of_points))
    })
}

#[repr(C)]
pub struct Pair {
    g1: Bytes,
    g2: Bytes,
}

#[repr(C)]
pub struct Equation {
    pairs: *const Pair,
    pair_count: usize,
    input: Bytes,
}

impl Equation {
    fn read(&self) -> Result<pointgate_core::Equation<'_>, Failure> {
        // SAFETY: by the contract, `pairs` is null or has `pair_count` entries.
        let pairs =
            unsafe { each(self.pairs, self.pair_count, "pairs", |pair| Ok((pair.g1.get("g1")?, pair.g2.get("g2")?))) }?;
        match self.input.optional("input")? {
            input if self.pairs.is_null() => Ok(pointgate_core::Equation::Input(input.unwrap_or_default())),
            None => Ok(pointgate_core::Equation::Pairs(pairs)),
            Some(_) => Err("an equation has both pairs and input".into()),
        }
    }
}

#[repr(C)]
pub struct EquationOptions {
    curve: Text,
    encoding: Text,
    algorithm: Text,
    reject_identity: bool,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_pairing_check(
    equations: *const Equation,
    count: usize,
    equation_options: Option<&EquationOptions>,
    options: Option<&Options>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> Status {
    answer(report, || {
        let given = required(equation_options, "equation_options")?;
        let equation_options = pointgate_bindings::EquationOptions {
            curve: given.curve.required("curve")?,
            encoding: given.encoding.optional("encoding")?,
            algorithm: given.algorithm.optional("algorithm")?,
            reject_identity: given.reject_identity,
        };
        let checker = equation_options.checker(library_options(options))?;
        // SAFETY: by the contract, `equations` is null or has `count` entries.
        let equations = unsafe { each(equations, count, "equations", Equation::read) }?;
        in_pool(|| checker.check(&equations).map(of_points))
    })
}
