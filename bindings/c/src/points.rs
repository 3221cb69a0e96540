//! Points and pairing equations.

use crate::call::{Failure, Options, Status, answer, in_pool, shared_options};
use crate::input::{Bytes, Text, each, required};
use crate::report::Report;
use pointgate_core::Validator;
use std::mem::MaybeUninit;

/// What the points are. `curve` and `group` are required, and a zero in any other field gives its default.
#[repr(C)]
pub struct PointOptions {
    curve: Text,
    group: Text,
    encoding: Text,
    /// If given, the report holds the valid points in this encoding.
    output_encoding: Text,
    method: Text,
    /// Whether the identity is invalid. Set it for public keys and setups.
    reject_identity: bool,
    /// Whether to test only the curve equation, so that points outside the subgroup are valid.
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
    Ok(points.validator(shared_options(options))?)
}

/// Checks that each point is canonically encoded, on its curve and in the subgroup.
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
        in_pool(|| validator.validate(&points))
    })
}

/// The same for points that lie back to back. Leftover bytes are an error.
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
        in_pool(|| validator.validate_packed(packed))
    })
}

/// The arguments of one pairing.
#[repr(C)]
pub struct Pair {
    g1: Bytes,
    g2: Bytes,
}

/// The claim that a product of pairings is 1.
#[repr(C)]
pub struct Equation {
    pairs: *const Pair,
    pair_count: usize,
    /// Where `pairs` is NULL: the pairs back to back. With the encoding "evm", that is the precompile's call data.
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

/// What the equations are. `curve` is required, and a zero in any other field gives its default.
#[repr(C)]
pub struct EquationOptions {
    curve: Text,
    encoding: Text,
    algorithm: Text,
    /// Whether an equation that has the identity among its points is invalid.
    reject_identity: bool,
}

/// Validates the points of each equation, and checks that it holds.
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
        let checker = equation_options.checker(shared_options(options))?;
        // SAFETY: by the contract, `equations` is null or has `count` entries.
        let equations = unsafe { each(equations, count, "equations", Equation::read) }?;
        in_pool(|| checker.check(&equations))
    })
}
