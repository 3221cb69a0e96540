//! A request whose options have been checked: what it asks, what it costs, and how it is cut into chunks.

use super::{Equations, Options, Points, findings::Finding};
use crate::{
    error::{ApiError, ErrorKind, Result},
    settings::Settings,
};
use bytes::Bytes;
use pointgate_core::{Arithmetic, Curve, Encoding, Group, Method, PairingChecker, Reason, Validator};
use std::{ops::Range, time::Duration};

/// The longest entry of `invalid` without its hint, in either transport.
pub(crate) const RENDERED_ENTRY_BYTES: usize = 96;
/// An answer's fixed fields.
pub(crate) const RENDERED_HEAD_BYTES: usize = 256;
/// What JSON puts around the digits of an output point: quotes, `0x` and a comma.
pub(crate) const RENDERED_POINT_FRAME: usize = 5;

/// The library call that a job needs, less its soundness and `identify`. Jobs with equal checks can be pooled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Check {
    Membership(Validator),
    Cofactor(Arithmetic),
    Pairing(PairingChecker),
}

pub(super) enum Items {
    Points { points: Points, group: Group },
    Equations { equations: Equations, widths: (usize, usize) },
}

/// Points as they arrived.
pub(crate) enum PointInput {
    List(super::ByteList),
    /// `bytes` is a part of a buffer of `held` bytes, which it keeps alive.
    Packed {
        bytes: Bytes,
        held: usize,
    },
}

pub(crate) struct Job {
    pub(super) check: Check,
    pub(super) items: Items,
    pub(super) curve: Curve,
    encoding: Encoding,
    pub(super) soundness_bits: u32,
    pub(super) identify: bool,
    /// The width of the points in the answer, if it has any.
    pub(super) output_width: Option<usize>,
    /// Points, or pairs: the unit in which cost and working memory grow.
    pub(super) weight: usize,
    /// The estimated time on one core, if every item is good.
    pub(super) cost: Duration,
}

impl Job {
    pub(crate) fn validate(options: &Options, input: PointInput, settings: &Settings) -> Result<Self> {
        let (curve, group) = (options.curve()?, options.group()?);
        let mut validator = validator(curve, group, options.encoding, settings)
            .method(options.method.unwrap_or(Method::Auto))
            .reject_identity(options.reject_identity.unwrap_or(false));
        if let Some(encoding) = options.output_encoding {
            validator = validator.output_encoding(encoding);
        }
        let points = points(input, validator.width()?, settings)?;
        let soundness_bits = options.soundness_bits(settings.min_soundness_bits)?;
        Ok(Self {
            check: Check::Membership(validator),
            curve,
            encoding: options.encoding.unwrap_or_else(|| curve.default_encoding(group)),
            soundness_bits,
            identify: options.identify.unwrap_or(true),
            output_width: options.output_encoding.and_then(|encoding| curve.width(group, encoding)),
            weight: points.len(),
            cost: Duration::from_nanos(validator.soundness_bits(soundness_bits).estimated_cost(points.len())?),
            items: Items::Points { points, group },
        })
    }

    pub(crate) fn clear_cofactor(options: &Options, input: PointInput, settings: &Settings) -> Result<Self> {
        let (curve, group) = (options.curve()?, options.group()?);
        let validator = validator(curve, group, options.encoding, settings);
        let width = validator.width()?;
        let encoding = options.encoding.unwrap_or_else(|| curve.default_encoding(group));
        let arithmetic = Arithmetic::new(curve, group).encoding(encoding).backend(settings.backend);
        let _ = arithmetic.clear_cofactor::<&[u8]>(&[])?;
        let points = points(input, width, settings)?;
        // No clearing map costs much more than the multiplication by r that the `order` method runs.
        let comparable = if curve.methods(group).contains(&Method::Order) { Method::Order } else { Method::Auto };
        Ok(Self {
            check: Check::Cofactor(arithmetic),
            curve,
            encoding,
            soundness_bits: 0,
            identify: true,
            output_width: Some(width),
            weight: points.len(),
            cost: Duration::from_nanos(validator.method(comparable).estimated_cost(points.len())?),
            items: Items::Points { points, group },
        })
    }

    pub(crate) fn check_pairings(options: &Options, equations: Equations, settings: &Settings) -> Result<Self> {
        let curve = options.curve()?;
        let encoding = options.encoding.unwrap_or_else(|| curve.default_encoding(Group::G1));
        let mut checker = PairingChecker::new(curve)
            .encoding(encoding)
            .reject_identity(options.reject_identity.unwrap_or(false))
            .backend(settings.backend);
        if let Some(algorithm) = options.algorithm {
            checker = checker.algorithm(algorithm);
        }
        let widths = checker.widths()?;
        let soundness_bits = options.soundness_bits(settings.min_soundness_bits)?;

        let (mut weight, mut point_count) = (0, 0);
        for index in 0..equations.len() {
            let pairs = equations.pair_count(index, widths);
            if pairs > settings.max_equation_pairs {
                let limit = settings.max_equation_pairs;
                let cause =
                    format_args!("equation {index} has {pairs} pairs; the limit is {limit} (--max-equation-pairs)");
                return Err(ErrorKind::TooLarge.because(cause).in_field(format_args!("equations[{index}]")));
            }
            weight += pairs.max(1);
            point_count += (2 * pairs).max(1);
        }
        check_point_count("equations", point_count, settings)?;
        Ok(Self {
            check: Check::Pairing(checker),
            items: Items::Equations { equations, widths },
            curve,
            encoding,
            soundness_bits,
            identify: options.identify.unwrap_or(true),
            output_width: None,
            weight,
            cost: Duration::from_nanos(checker.soundness_bits(soundness_bits).estimated_cost(weight)?),
        })
    }

    pub(crate) fn count(&self) -> usize {
        match &self.items {
            Items::Points { points, .. } => points.len(),
            Items::Equations { equations, .. } => equations.len(),
        }
    }

    /// Whether the first invalid item settles the answer.
    pub(super) fn stops_early(&self) -> bool {
        !self.identify && self.output_width.is_none()
    }

    /// The chunk that starts at item `start`, and its weight: the fewest items that weigh `weight`, or all the rest.
    pub(super) fn chunk(&self, start: usize, weight: usize) -> (Range<usize>, usize) {
        let Items::Equations { equations, widths } = &self.items else {
            let items = start..self.count().min(start + weight);
            return (items.clone(), items.len());
        };
        let (mut end, mut taken) = (start, 0);
        while end < equations.len() && taken < weight {
            taken += equations.pair_count(end, *widths).max(1);
            end += 1;
        }
        (start..end, taken)
    }

    pub(super) fn input_memory(&self) -> usize {
        match &self.items {
            Items::Points { points, .. } => points.memory(),
            Items::Equations { equations, .. } => equations.memory(),
        }
    }

    /// An allowance for what the library decodes and reports for one unit of weight.
    pub(super) fn working_memory_per_unit(&self) -> usize {
        let affine = |group| self.curve.width(group, Encoding::Raw).unwrap_or(0);
        match &self.items {
            Items::Points { group, .. } => 2 * affine(*group) + 64 + 2 * self.output_width.unwrap_or(0),
            Items::Equations { .. } => 8 * (affine(Group::G1) + affine(Group::G2)),
        }
    }

    /// The most that the findings and their rendering can take. An item is either invalid or has an output point.
    pub(super) fn answer_memory(&self) -> usize {
        let entry = if self.stops_early() { 0 } else { size_of::<Finding>() + RENDERED_ENTRY_BYTES };
        let output = self.output_width.map_or(0, |width| 3 * width + RENDERED_POINT_FRAME);
        RENDERED_HEAD_BYTES + self.count() * (entry.max(output) + 16)
    }

    /// The library sees only bytes, so it takes text that was not hex for a wrong length.
    pub(super) fn reason(&self, index: usize, reported: Reason, place: Option<(usize, Group)>) -> Reason {
        let is_hex = match &self.items {
            Items::Points { points, .. } => points.is_hex(index),
            Items::Equations { equations, .. } => equations.is_hex(index, place),
        };
        if is_hex { reported } else { Reason::BadHex }
    }

    pub(super) fn hint(&self, finding: &Finding) -> Option<String> {
        let index = finding.index as usize;
        let (point, group) = match &self.items {
            _ if finding.reason == Reason::BadHex => return None,
            Items::Points { points, group } => (points.get(index), *group),
            Items::Equations { equations, widths } => {
                let (pair, group) = finding.place?;
                (equations.point(index, (pair as usize, group), *widths)?, group)
            }
        };
        Validator::new(self.curve, group).encoding(self.encoding).hint(point, finding.reason)
    }
}

/// Names the default encoding, so that callers who name it and callers who do not share a pool.
fn validator(curve: Curve, group: Group, encoding: Option<Encoding>, settings: &Settings) -> Validator {
    let encoding = encoding.unwrap_or_else(|| curve.default_encoding(group));
    Validator::new(curve, group).encoding(encoding).backend(settings.backend)
}

fn points(input: PointInput, width: usize, settings: &Settings) -> Result<Points> {
    let points = match input {
        PointInput::List(list) => Points::List(list),
        PointInput::Packed { bytes, .. } if bytes.len() % width != 0 => {
            let (length, left) = (bytes.len(), bytes.len() % width);
            let cause = format_args!("{length} bytes is not a whole number of {width}-byte points ({left} left over)");
            return Err(ApiError::bad_field("points", cause));
        }
        PointInput::Packed { bytes, held } => Points::Packed { bytes, width, held },
    };
    check_point_count("points", points.len(), settings)?;
    Ok(points)
}

pub(crate) fn check_point_count(field: &str, count: usize, settings: &Settings) -> Result<()> {
    let limit = settings.max_points;
    if count <= limit {
        return Ok(());
    }
    let cause = format_args!("the request has more than {limit} points (--max-points); send it in smaller parts");
    Err(ErrorKind::TooLarge.because(cause).in_field(field))
}
